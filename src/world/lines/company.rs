//! What goes with the player, or holds them back. A line that leads to a room has copies above it:
//! for each seat or vehicle that the player may be on, and for each set of followers.

use itertools::Itertools;

use super::cases::Case;
use crate::syntax::ast::{self, Form};
use crate::world::replies::Reply;
use crate::world::{
    Condition, Destination, Effect, Expansion, FlagId, Kind, Line, LineId, Location, Need, Notice,
    ObjectId, Owner, Place, RoomId, Trigger, World,
};

pub(super) struct Follower {
    pub(super) object: ObjectId,
    /// In any of these it follows.
    pub(super) cases: Vec<Case>,
}

/// A seat or a vehicle.
pub(super) struct Perch {
    object: ObjectId,
    occupied: FlagId,
    is_vehicle: bool,
    /// None for everywhere.
    runs: Option<Vec<RoomId>>,
    /// Where the player may be on it. None for everywhere.
    rooms: Option<Vec<RoomId>>,
}

impl Perch {
    /// `is_anywhere` if something else than the player's own riding may move it, or seat them.
    pub(super) fn new(
        world: &World,
        object: ObjectId,
        occupied: FlagId,
        runs: Option<Vec<RoomId>>,
        is_anywhere: bool,
    ) -> Self {
        let is_vehicle = world[object].is(Kind::Vehicle);
        let rooms = match world[object].start {
            _ if is_anywhere => None,
            Place::In(_) if is_vehicle => runs.clone(),
            Place::In(room) => Some(vec![room]),
            Place::Across(region) => Some(world[region].rooms.clone()),
            _ => None,
        };
        Self { object, occupied, is_vehicle, runs, rooms }
    }

    fn is_occupied(&self) -> Need {
        Need::that(Condition::Flag(self.occupied))
    }

    fn may_meet(&self, other: &Self) -> bool {
        let rooms = self.rooms.as_ref().zip(other.rooms.as_ref());
        self.object != other.object
            && rooms.is_none_or(|(ours, theirs)| ours.iter().any(|it| theirs.contains(it)))
    }
}

/// A copy of a line, with what is said around its text.
#[derive(Clone)]
struct Variant {
    line: Line,
    /// None while it says what the line does.
    expansion: Option<Expansion>,
}

impl Variant {
    fn needing(&self, needs: &[Need]) -> Self {
        Self { line: self.line.needing(needs), ..self.clone() }
    }

    fn doing(mut self, effect: Effect) -> Self {
        self.line.effects = [&*self.line.effects, &[effect]].concat().into();
        self
    }

    fn words(&mut self, world: &World, id: LineId) -> &mut Expansion {
        self.expansion.get_or_insert_with(|| world.as_expansion(id))
    }

    fn refused(mut self, world: &World, id: LineId, vehicle: ObjectId) -> Self {
        let written = world.syntax(id);
        let form = Form::Command {
            command: written.command().unwrap_or(written.span),
            colon: true,
            destination: None,
        };
        let this = world.expansion(id).and_then(|it| it.this);
        let expansion = Expansion::standard(ast::Line::bare(written.span, form), this);
        self.expansion =
            Some(Expansion { before: vec![Notice::of(Reply::AlightFirst, vehicle)], ..expansion });
        (self.line.destination, self.line.effects) = (Destination::Stay, Box::default());
        self
    }

    fn into_line(self, world: &mut World) -> Line {
        Line { origin: self.expansion.map_or(self.line.origin, |it| world.expand(it)), ..self.line }
    }
}

/// The room that a line is used in, if it has only one.
fn setting(world: &World, line: &Line) -> Option<RoomId> {
    line.room().filter(|&room| world.everywhere != Some(room))
}

#[derive(Default)]
pub(super) struct Company {
    pub(super) perches: Vec<Perch>,
    pub(super) followers: Vec<Follower>,
}

impl Company {
    /// What stands in the place of a line. None if that would be more than `most` lines.
    pub(super) fn copies_of(
        &self,
        world: &mut World,
        id: LineId,
        most: usize,
    ) -> Option<Vec<Line>> {
        let mut line =
            Line { effects: self.with_dismounts(world, &world[id]), ..world[id].clone() };
        let (mut setters, mut variants) = (Vec::new(), self.variants(world, id, &line, most)?);
        let is_latched =
            world.latch.is_some_and(|it| line.effects.first() == Some(&Effect::Flag(it, false)));
        if line.trigger == Trigger::EachTurn && variants.len() > 1 && !is_latched {
            let (syntax, needs) = (world.syntax(id).clone(), line.needs.to_vec());
            (setters, line) = world.latched(line, &syntax, vec![needs]);
            variants = self.variants(world, id, &line, most)?;
        }
        if variants.len() > 1 {
            variants.iter_mut().for_each(|it| _ = it.words(world, id));
        }
        Some(
            setters.into_iter().chain(variants.into_iter().map(|it| it.into_line(world))).collect(),
        )
    }

    /// The player is on one thing at most, and not on one that is taken away.
    fn with_dismounts(&self, world: &World, line: &Line) -> Box<[Effect]> {
        let stays_near = |to: Location| match to {
            Location::Fixed(Place::In(room)) => {
                line.destination == Destination::Room(room)
                    || (setting(world, line) == Some(room)
                        && !matches!(line.destination, Destination::Room(_)))
            }
            to => to == Location::Here,
        };
        let ends = |perch: &Perch, effect: Effect| match effect {
            Effect::Flag(flag, true) => {
                self.perches.iter().any(|it| it.occupied == flag && it.may_meet(perch))
            }
            Effect::Move(object, to) => object == perch.object && !stays_near(to),
            _ => false,
        };
        let with_first = |&effect: &Effect| {
            let ended = self.perches.iter().filter(move |it| ends(it, effect));
            ended.map(|it| Effect::Flag(it.occupied, false)).chain([effect])
        };
        line.effects.iter().flat_map(with_first).collect()
    }

    fn variants(
        &self,
        world: &World,
        id: LineId,
        line: &Line,
        most: usize,
    ) -> Option<Vec<Variant>> {
        let plain = Variant { line: line.clone(), expansion: None };
        let to = match line.destination {
            Destination::Room(to) if setting(world, line) != Some(to) => to,
            _ => {
                return Some(
                    self.refusals_to_mount(world, id, &plain).chain([plain.clone()]).collect(),
                );
            }
        };
        let mut variants = self.by_perch(world, id, plain, to);
        for follower in &self.followers {
            variants =
                variants.into_iter().flat_map(|it| follower.variants(world, id, it, to)).collect();
            (variants.len() <= most).then_some(())?;
        }
        Some(variants)
    }

    /// To sit down elsewhere would go round whatever keeps the player in a vehicle.
    fn refusals_to_mount(
        &self,
        world: &World,
        id: LineId,
        plain: &Variant,
    ) -> impl Iterator<Item = Variant> {
        let is_mounted = move |it: &&Perch| {
            world.is_standard(id) && *world[id].effects == [Effect::Flag(it.occupied, true)]
        };
        let pairs = self.perches.iter().filter(is_mounted).cartesian_product(&self.perches);
        let vehicles = pairs.filter(|(mounted, other)| other.is_vehicle && other.may_meet(mounted));
        vehicles
            .map(move |(_, it)| plain.needing(&[it.is_occupied()]).refused(world, id, it.object))
    }

    fn by_perch(&self, world: &World, id: LineId, plain: Variant, to: RoomId) -> Vec<Variant> {
        let (line, mut variants) = (&plain.line, Vec::new());
        let is_typed = !matches!(line.trigger, Trigger::Forced | Trigger::EachTurn);
        let may_be_here = |it: &&Perch| {
            it.rooms
                .as_ref()
                .zip(setting(world, line))
                .is_none_or(|(rooms, here)| rooms.contains(&here))
        };
        for perch in self.perches.iter().filter(may_be_here) {
            let set_to = line.effects.iter().rev().find_map(|effect| match *effect {
                Effect::Flag(flag, is_set) if flag == perch.occupied => Some(is_set),
                _ => None,
            });
            let needed =
                line.needs.iter().find(|it| it.condition == Condition::Flag(perch.occupied));
            let is_sure = match set_to.or(needed.map(|it| it.holds)) {
                Some(false) => continue,
                known => known.is_some(),
            };
            let mut variant =
                if is_sure { plain.clone() } else { plain.needing(&[perch.is_occupied()]) };
            let (arrives, dismounts) =
                (Location::Fixed(Place::In(to)), Effect::Flag(perch.occupied, false));
            if line.effects.contains(&Effect::Move(perch.object, arrives))
                || (set_to.is_some() && !perch.is_vehicle)
            {
                // The author's own line sees to it.
            } else if perch.is_vehicle
                && perch.runs.as_ref().is_none_or(|rooms| rooms.contains(&to))
            {
                variant = variant.doing(Effect::Move(perch.object, arrives));
            } else if !is_typed || set_to.is_some() {
                variant = variant.doing(dismounts);
            } else if perch.is_vehicle {
                variant = variant.refused(world, id, perch.object);
            } else {
                variant = variant.doing(dismounts);
                variant
                    .words(world, id)
                    .before
                    .insert(0, Notice::of(Reply::FirstStanding, perch.object));
            }
            if is_sure {
                return vec![variant];
            }
            variants.push(variant);
        }
        variants.push(plain);
        variants
    }

    /// In the dark a thing's own lines are out of reach, so room `*` has those for getting off it.
    pub(super) fn ways_off_in_the_dark(&self, world: &mut World) -> Vec<Line> {
        let can_be_dark = world.lines.iter().any(|line| line.trigger == Trigger::Dark);
        let (Some(everywhere), mut copies) = (world.everywhere.filter(|_| can_be_dark), Vec::new())
        else {
            return Vec::new();
        };
        for perch in &self.perches {
            let lines = world.lines_of(Owner::Object(perch.object));
            let gets_off = |&line: &LineId| {
                world.is_standard(line)
                    && *world[line].effects == [Effect::Flag(perch.occupied, false)]
            };
            let Some(trigger) = lines.clone().find(gets_off).map(|line| world[line].trigger) else {
                continue;
            };
            for id in
                lines.filter(|&line| world[line].triggers().any(|it| it == trigger)).collect_vec()
            {
                let line = Line {
                    owner: Owner::Room(everywhere),
                    trigger,
                    alternatives: Box::default(),
                    ..world[id].clone()
                };
                // Only a refusal of the author's is copied: any other line of theirs is for the light.
                let is_plain = world.is_standard(id) || !line.takes_a_turn();
                let variant = Variant { line, expansion: Some(world.as_expansion(id)) };
                let variant = variant.needing(&[Need::that(Condition::Dark), perch.is_occupied()]);
                copies.extend(is_plain.then(|| variant.into_line(world)));
            }
        }
        copies
    }
}

impl Follower {
    /// The variant with this follower in each case, and then without.
    fn variants(&self, world: &World, id: LineId, alone: Variant, to: RoomId) -> Vec<Variant> {
        let placed = alone.line.effects.iter().rev().find_map(|effect| match *effect {
            Effect::Move(object, place) if object == self.object => Some(place),
            _ => None,
        });
        let is_here = match placed {
            _ if alone.line.destination == Destination::Stay => return vec![alone],
            None => Some(Need::that(Condition::Object(self.object, Location::Here))),
            Some(Location::Here) => None,
            Some(Location::Fixed(Place::In(room))) if setting(world, &alone.line) == Some(room) => {
                None
            }
            Some(_) => return vec![alone],
        };
        let leaves = setting(world, &alone.line)
            .is_none()
            .then(|| Need::that(Condition::PlayerIn(to)).negated());
        let followed = |case: &Case| {
            let needs = is_here.into_iter().chain(leaves).chain(case.iter().copied()).collect_vec();
            let mut variant = alone
                .needing(&needs)
                .doing(Effect::Move(self.object, Location::Fixed(Place::In(to))));
            variant.words(world, id).after.push(Notice::of(Reply::Follows, self.object));
            variant
        };
        self.cases.iter().map(followed).chain([alone.clone()]).collect()
    }
}
