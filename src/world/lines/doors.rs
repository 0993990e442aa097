//! A door stands in the way of each line that leads from one of its rooms to the other.
//!
//! Such a line needs the door open. Copies of it open the door on the way, wherever `OPEN DOOR` would;
//! and after all the room's own lines, others say why it did not.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::relay::relay;
use crate::syntax::ast::{self, Form};
use crate::text::brief;
use crate::world::command::Command;
use crate::world::nature::{Kind, bad_kind};
use crate::world::replies::Reply;
use crate::world::{
    Condition, Destination, Effect, Expansion, FlagId, Line, LineId, Location, Name, Need, Notice,
    ObjectId, Origin, Owner, Place, RoomId, Trigger, World,
};

#[derive(Clone, Copy)]
struct Door {
    object: ObjectId,
    open: FlagId,
    locked: FlagId,
    /// Some line takes it away, which leaves the way free.
    may_go: bool,
}

fn flag(flag: FlagId, holds: bool) -> Need {
    Need { condition: Condition::Flag(flag), holds }
}

/// By the room that a way leaves, and the one that it enters.
fn doors(world: &mut World) -> FxHashMap<(RoomId, RoomId), Door> {
    let mut doors = FxHashMap::default();
    let effects = world.lines.iter().flat_map(|line| &line.effects);
    let changed: FxHashSet<Name> = effects.map(|effect| effect.subject()).collect();
    for object in world.object_ids() {
        let (nature, is_door) = (&world[object].nature, world[object].is(Kind::Door));
        let (true, Place::Across(region), Some(open), Some(locked)) =
            (is_door, world[object].start, nature.open, nature.locked)
        else {
            continue;
        };
        let [one, other] = world[region].rooms[..] else { continue };
        let door = Door { object, open, locked, may_go: changed.contains(&Name::Object(object)) };
        doors.insert((other, one), door);
        if let Some(earlier) = doors.insert((one, other), door) {
            let name = brief(world.object_name(object));
            let message = format!("{name} is a second door between the same two rooms");
            let found = bad_kind(world[object].name, message, "put a room between the two")
                .related(world[earlier.object].name, "the first");
            world.diagnostics.push(found);
        }
    }
    doors
}

pub(in crate::world) fn hang(world: &mut World) {
    let doors = if world.regions.is_empty() { FxHashMap::default() } else { doors(world) };
    if doors.is_empty() {
        return;
    }
    relay(world, |world, owner, relay| {
        let (mut refusals, mut touched) = (Vec::new(), Vec::new());
        for id in world.lines_of(owner) {
            relay.next_line();
            let lines = &mut relay.lines;
            let door = match (owner, world[id].destination) {
                (Owner::Room(from), Destination::Room(to)) => doors.get(&(from, to)),
                _ => None,
            };
            let Some(&door) = door else {
                lines.push(world[id].clone());
                continue;
            };
            let mut way = Way { world, id, door };
            lines.push(way.world[way.id].needing(&[flag(door.open, true)]));
            lines.extend(door.may_go.then(|| way.without_the_door()));
            if !matches!(way.world[id].trigger, Trigger::Forced | Trigger::EachTurn) {
                lines.extend(way.openings());
                refusals.push(way.refusal(&[flag(door.locked, true)], Reply::Locked));
                refusals.push(way.refusal(&[], Reply::Closed));
                if !touched.contains(&door.object) {
                    touched.push(door.object);
                    refusals.extend(way.opening_by_touch());
                }
            }
        }
        relay.lines.extend(refusals);
    });
}

/// A line that leads through a door.
struct Way<'w> {
    world: &'w mut World,
    id: LineId,
    door: Door,
}

impl Way<'_> {
    fn origin(&mut self, syntax: ast::Line, preface: Option<Reply>) -> Origin {
        let before = Vec::from_iter(preface.map(|reply| Notice::of(reply, self.door.object)));
        self.world.expand(Expansion { before, ..Expansion::standard(syntax, None) })
    }

    /// The line once more, for when the door is not open.
    fn variant(&mut self, needs: &[Need], first: &[Effect], preface: Option<Reply>) -> Line {
        let line = self.world[self.id].needing(&[&[flag(self.door.open, false)], needs].concat());
        let origin = self.origin(self.world.syntax(self.id).clone(), preface);
        Line { origin, effects: [first, &line.effects].concat().into(), ..line }
    }

    fn without_the_door(&mut self) -> Line {
        let is_here = Need::that(Condition::Object(self.door.object, Location::Here));
        self.variant(&[is_here.negated()], &[], None)
    }

    fn refusal(&mut self, needs: &[Need], reply: Reply) -> Line {
        let line = self.world[self.id].needing(&[&[flag(self.door.open, false)], needs].concat());
        let written = self.world.syntax(self.id);
        let command = written.command().unwrap_or(written.span);
        let form = Form::Command { command, colon: true, destination: None };
        let origin = self.origin(ast::Line::bare(written.span, form), Some(reply));
        Line { origin, destination: Destination::Stay, effects: Box::default(), ..line }
    }

    fn openings(&mut self) -> Vec<Line> {
        let Door { object, open, locked, .. } = self.door;
        let rivals = self.lines_that_take_over();
        if rivals.iter().any(|needs| needs.is_empty()) {
            return Vec::new();
        }
        let (single, several): (Vec<_>, Vec<_>) = rivals.into_iter().partition(|it| it.len() == 1);
        let mut lines = several.iter().map(|it| self.refusal(it, Reply::Closed)).collect_vec();
        let could = single.iter().map(|needs| needs[0].negated()).collect_vec();
        let (opens, unlocks) = (Effect::Flag(open, true), Effect::Flag(locked, false));
        let needs = [&could[..], &[flag(locked, false)]].concat();
        lines.push(self.variant(&needs, &[opens], Some(Reply::FirstOpening)));
        if let Some(key) = self.world[object].nature.key {
            // A handle can be found by touch, and a keyhole cannot.
            let has_key = [
                flag(locked, true),
                Need::that(Condition::held(key)),
                Need::that(Condition::Dark).negated(),
            ];
            let needs = [&could[..], &has_key].concat();
            lines.push(self.variant(&needs, &[unlocks, opens], Some(Reply::FirstUnlocking)));
        }
        lines
    }

    /// In the dark a door's own lines are out of reach, so the room has one for `OPEN DOOR`.
    fn opening_by_touch(&self) -> Option<Line> {
        let (world, Door { object, open, locked, .. }) = (&*self.world, self.door);
        let room = world[self.id].room()?;
        let can_be_dark = world.lines_in(room).any(|line| world[line].trigger == Trigger::Dark);
        let opens = |&line: &LineId| {
            world.is_standard(line) && *world[line].effects == [Effect::Flag(open, true)]
        };
        let line = world.lines_of(Owner::Object(object)).find(opens).filter(|_| can_be_dark)?;
        let rivals = self.lines_that_take_over();
        let could =
            rivals.iter().map(|needs| needs.iter().exactly_one().ok().map(|it| it.negated()));
        let needs = [Condition::Dark, Condition::Near(object)]
            .map(Need::that)
            .into_iter()
            .chain([flag(open, false), flag(locked, false)]);
        let needs = needs.map(Some).chain(could).collect::<Option<_>>()?;
        Some(Line { owner: Owner::Room(room), needs, ..world[line].clone() })
    }

    /// The needs of each of the author's lines that would have `OPEN DOOR` first.
    fn lines_that_take_over(&self) -> Vec<Box<[Need]>> {
        let (world, door) = (&*self.world, self.door.object);
        let command = Command::read(world, &format!("OPEN {}", world.object_name(door)));
        let triggers = command.map(|it| it.tiers.concat()).unwrap_or_default();
        let lines = world.lines_of(world[self.id].owner).chain(world.lines_of(Owner::Object(door)));
        let takes_over = |&line: &LineId| {
            !world.is_standard(line) && world[line].triggers().any(|it| triggers.contains(&it))
        };
        lines.filter(takes_over).map(|line| world[line].needs.clone()).collect()
    }
}
