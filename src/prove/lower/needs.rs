//! Needs to tests: what is held, what is near, what is in sight, and darkness.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::build::{local_room, var_of};
use super::{Test, Var, place_value, rooms};
use crate::world::{
    Condition, Interval, LineId, Location, Name, Need, ObjectId, Owner, Place, RoomId, Trigger,
    World,
};

/// Wherever it takes a `room`, that is where the player is known to be.
#[derive(Clone, Copy)]
pub(super) struct Needs<'w>(pub(super) &'w World);

fn within(var: Var, (lowest, highest): Interval, (low, high): Interval) -> Test {
    let (low, high) = (low.max(lowest), high.min(highest));
    if low > high || (low, high) == (lowest, highest) {
        return Test::constant(low <= high);
    }
    Test::Within { var, low: (low - lowest) as u32, high: (high - lowest) as u32, holds: true }
}

impl Needs<'_> {
    pub(super) fn object(self, object: ObjectId) -> Var {
        var_of(self.0, Name::Object(object))
    }

    fn is_at(self, object: ObjectId, place: Place) -> Test {
        Test::is(self.object(object), place_value(self.0, place))
    }

    pub(super) fn held(self, object: ObjectId) -> Test {
        self.is_at(object, Place::Held)
    }

    fn player_among(self, among: &[RoomId], room: Option<RoomId>) -> Test {
        if let Some(room) = room {
            return Test::constant(among.contains(&room));
        }
        let mut set = FixedBitSet::with_capacity(rooms(self.0));
        set.extend(among.iter().map(|room| room.index()));
        Test::Among(Rc::new(set))
    }

    /// That it stands in the several rooms where it starts, and that those are as `asked`.
    fn is_spread(self, object: ObjectId, asked: impl FnOnce(&[RoomId]) -> Test) -> Test {
        match self.0[object].start {
            place @ Place::Across(region) => {
                Test::all([self.is_at(object, place), asked(&self.0[region].rooms)])
            }
            _ => Test::constant(false),
        }
    }

    pub(super) fn located(
        self,
        object: ObjectId,
        location: Location,
        room: Option<RoomId>,
    ) -> Test {
        let a = self.object(object);
        match (location, room) {
            (Location::Fixed(Place::In(room)), _) | (Location::Here, Some(room)) => Test::any([
                self.is_at(object, Place::In(room)),
                self.is_spread(object, |rooms| Test::constant(rooms.contains(&room))),
            ]),
            (Location::Fixed(place), _) => self.is_at(object, place),
            (Location::Here, None) => Test::any([
                Test::Same { a, b: Var::PLAYER, holds: true },
                self.is_spread(object, |rooms| self.player_among(rooms, None)),
            ]),
            (Location::With(other), _) if other == object => Test::constant(true),
            (Location::With(other), _) => Test::any([
                Test::Same { a, b: self.object(other), holds: true },
                self.is_spread(object, |rooms| {
                    Test::any(rooms.iter().map(|&it| self.is_at(other, Place::In(it))))
                }),
            ]),
        }
    }

    pub(super) fn holders_of(self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.0.holders.iter().copied().filter(move |&it| self.0[it].can_hold(&self.0[object]))
    }

    /// That a holder is open, and can be reached with this `light`.
    pub(super) fn is_accessible(
        self,
        holder: ObjectId,
        light: &Test,
        room: Option<RoomId>,
    ) -> Test {
        let lid = self.0[holder].lid().map(|open| Test::is(var_of(self.0, Name::Flag(open)), 1));
        Test::all(lid.into_iter().chain([self.is_reached(holder, light, room)]))
    }

    /// That it is held, lies here while `light` holds, or is in an open holder that is reached.
    fn is_reached(self, object: ObjectId, light: &Test, room: Option<RoomId>) -> Test {
        let lies_here = Test::all([self.located(object, Location::Here, room), light.clone()]);
        let inside = self.holders_of(object).map(|holder| {
            let is_inside = self.is_at(object, Place::Inside(holder));
            Test::all([is_inside, self.is_accessible(holder, light, room)])
        });
        Test::any([self.held(object), lies_here].into_iter().chain(inside))
    }

    fn carried(self, values: Interval) -> Test {
        within(Var::CARRIED, (0, self.0.objects.len() as i32), values)
    }

    pub(super) fn need(self, need: Need, room: Option<RoomId>) -> Test {
        let world = self.0;
        let test = match need.condition {
            Condition::Flag(flag) => Test::is(var_of(world, Name::Flag(flag)), 1),
            Condition::Object(object, location) => self.located(object, location, room),
            Condition::ObjectWithin(object, region) => {
                let lies_in = |&it: &RoomId| self.located(object, Location::Here, Some(it));
                Test::any(world[region].rooms.iter().map(lies_in))
            }
            Condition::Near(object) => self.is_reached(object, &Test::constant(true), room),
            Condition::PlayerIn(asked) => match room {
                Some(room) => Test::constant(room == asked),
                None => Test::is(Var::PLAYER, asked.index() as u32),
            },
            Condition::PlayerWithin(region) => self.player_among(&world[region].rooms, room),
            Condition::Counter(it, values) => {
                within(var_of(world, Name::Counter(it)), (world[it].low, world[it].high), values)
            }
            Condition::Carried(values) => self.carried(values),
            Condition::Dark => Test::Dark(true),
        };
        if need.holds { test } else { test.negated() }
    }

    pub(super) fn all(self, needs: &[Need], room: Option<RoomId>) -> Test {
        Test::all(needs.iter().map(|&need| self.need(need, room)))
    }

    /// When the lines of `owner` apply.
    pub(super) fn presence(self, owner: Owner, room: Option<RoomId>) -> Test {
        match owner {
            Owner::Room(own) if self.0.everywhere == Some(own) => Test::constant(true),
            Owner::Room(own) => self.need(Need::that(Condition::PlayerIn(own)), room),
            Owner::Object(object) => self.is_reached(object, &Test::Dark(false), room),
        }
    }

    pub(super) fn full_hands(self) -> Test {
        let limit = self.0.story.carry.map(|limit| limit as i32);
        limit.map_or(Test::constant(false), |limit| self.carried((limit, i32::MAX)))
    }

    pub(super) fn darkness(self) -> Test {
        let world = self.0;
        let lines = world.line_ids().filter(|&line| world[line].trigger == Trigger::Dark);
        let is_plain =
            |&line: &LineId| world[line].needs.is_empty() && local_room(world, line).is_some();
        let (plain, others): (Vec<_>, Vec<_>) = lines.partition(is_plain);
        let rooms: Vec<RoomId> = plain.iter().filter_map(|&line| world[line].room()).collect();
        let plain = (!rooms.is_empty()).then(|| self.player_among(&rooms, None));
        let applies = |line: LineId| {
            let needs = self.all(&world[line].needs, local_room(world, line));
            Test::all([self.presence(world[line].owner, None), needs])
        };
        let is_unlit = Test::any(plain.into_iter().chain(others.into_iter().map(applies)));
        let no_light = world.story.lights.iter().map(|light| self.all(light, None).negated());
        Test::all([is_unlit].into_iter().chain(no_light))
    }
}
