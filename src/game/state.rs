//! Everything that differs between two moments of one game.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{is_dark, is_near};
use crate::world::{
    Condition, CounterId, Effect, Ending, FlagId, Location, Need, ObjectId, Place, RoomId, World,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    room: RoomId,
    ending: Option<Ending>,
    places: Vec<Place>,
    /// `places` the other way round, so that showing a room costs what is in it.
    contents: BTreeSet<(Place, ObjectId)>,
    flags: FixedBitSet,
    /// The flags that say a thing is worn. Each that is set frees a hand.
    wearing: Arc<FixedBitSet>,
    gauges: Gauges,
    visited: FixedBitSet,
}

/// The numbers that a text can show. A copy is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gauges {
    pub(crate) counters: Arc<Vec<i32>>,
    /// What is held and not worn.
    pub(crate) carried: i32,
}

/// One difference between two states. Making a change returns the change that undoes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Room(RoomId),
    Ending(Option<Ending>),
    Place(ObjectId, Place),
    Flag(FlagId, bool),
    Counter(CounterId, i32),
    Visited(RoomId, bool),
}

impl State {
    /// The state in which `room` is about to be entered for the first time.
    pub(crate) fn new(world: &World, room: RoomId) -> Self {
        let mut flags = FixedBitSet::with_capacity(world.flags.len());
        flags.extend(world.flag_ids().filter(|&flag| world[flag].start).map(FlagId::index));
        let mut wearing = FixedBitSet::with_capacity(world.flags.len());
        wearing.extend(world.objects.iter().filter_map(|it| it.nature.worn).map(FlagId::index));
        let held = world.objects.iter().filter(|object| object.start == Place::Held).count();
        let carried = held as i32 - wearing.intersection_count(&flags) as i32;
        Self {
            wearing: Arc::new(wearing),
            room,
            ending: None,
            places: world.objects.iter().map(|object| object.start).collect(),
            contents: world.object_ids().map(|object| (world[object].start, object)).collect(),
            flags,
            gauges: Gauges {
                counters: Arc::new(world.counters.iter().map(|counter| counter.start).collect()),
                carried,
            },
            visited: FixedBitSet::with_capacity(world.rooms.len()),
        }
    }

    pub(crate) fn room(&self) -> RoomId {
        self.room
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub(crate) fn place(&self, object: ObjectId) -> Place {
        self.places[object.index()]
    }

    pub(crate) fn holds(&self, object: ObjectId) -> bool {
        self.place(object) == Place::Held
    }

    pub(crate) fn wears(&self, world: &World, object: ObjectId) -> bool {
        world[object].nature.worn.is_some_and(|worn| self.is_set(worn))
    }

    /// Whether nothing shuts in what it holds.
    pub(crate) fn is_open(&self, world: &World, holder: ObjectId) -> bool {
        world[holder].lid().is_none_or(|open| self.is_set(open))
    }

    /// By itself, and not in or on something.
    pub(crate) fn lies_in(&self, world: &World, object: ObjectId, room: RoomId) -> bool {
        match self.place(object) {
            Place::Across(region) => world[region].contains(room),
            place => place == Place::In(room),
        }
    }

    pub(crate) fn is_set(&self, flag: FlagId) -> bool {
        self.flags[flag.index()]
    }

    pub(crate) fn value(&self, counter: CounterId) -> i32 {
        self.gauges.counters[counter.index()]
    }

    pub(crate) fn gauges(&self) -> Gauges {
        self.gauges.clone()
    }

    pub(crate) fn has_full_hands(&self, world: &World) -> bool {
        world.story.carry.is_some_and(|limit| self.gauges.carried >= limit as i32)
    }

    /// Whether play goes on alike from both. Where the player has been makes no difference.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        (self.room, self.ending, &self.places, &self.flags, &self.gauges)
            == (other.room, other.ending, &other.places, &other.flags, &other.gauges)
    }

    pub(crate) fn meets(&self, world: &World, needs: &[Need]) -> bool {
        needs.iter().all(|need| self.satisfies(world, need.condition) == need.holds)
    }

    fn satisfies(&self, world: &World, condition: Condition) -> bool {
        match condition {
            Condition::Flag(flag) => self.is_set(flag),
            Condition::Object(object, location) => match self.locate(location) {
                Place::In(room) => self.lies_in(world, object, room),
                place => self.place(object) == place,
            },
            Condition::ObjectWithin(object, region) => match self.place(object) {
                Place::In(room) => world[region].contains(room),
                Place::Across(own) => world[own].rooms.iter().any(|&it| world[region].contains(it)),
                _ => false,
            },
            Condition::Near(object) => is_near(world, self, object),
            Condition::PlayerIn(room) => self.room == room,
            Condition::PlayerWithin(region) => world[region].contains(self.room),
            Condition::Counter(counter, (low, high)) => (low..=high).contains(&self.value(counter)),
            Condition::Carried((low, high)) => (low..=high).contains(&self.gauges.carried),
            Condition::Dark => is_dark(world, self),
        }
    }

    fn locate(&self, location: Location) -> Place {
        match location {
            Location::Fixed(place) => place,
            Location::Here => Place::In(self.room),
            Location::With(object) => self.place(object),
        }
    }

    /// Where `other` is; or, if `object` cannot go in there, where that holder is.
    pub(crate) fn place_beside(&self, world: &World, object: ObjectId, other: ObjectId) -> Place {
        let mut place = self.place(other);
        // A thing in a container on a surface, and then what is around that.
        for _ in 0..3 {
            match place {
                Place::Inside(holder) if !world[holder].can_hold(&world[object]) => {
                    place = self.place(holder);
                }
                _ => return place,
            }
        }
        Place::In(self.room)
    }

    /// What an effect would do now.
    pub(crate) fn change_for(&self, world: &World, effect: Effect) -> Change {
        match effect {
            Effect::Flag(flag, is_set) => Change::Flag(flag, is_set),
            Effect::Move(object, Location::With(other)) => {
                Change::Place(object, self.place_beside(world, object, other))
            }
            Effect::Move(object, location) => Change::Place(object, self.locate(location)),
            Effect::Set(counter, value) => Change::Counter(counter, value),
            Effect::Add(counter, amount) => {
                let sum = self.value(counter) + amount;
                Change::Counter(counter, sum.clamp(world[counter].low, world[counter].high))
            }
        }
    }

    pub(crate) fn has_visited(&self, room: RoomId) -> bool {
        self.visited[room.index()]
    }

    pub(crate) fn visited(&self) -> impl Iterator<Item = RoomId> {
        self.visited.ones().map(RoomId::new)
    }

    /// In the order of the objects file.
    pub(crate) fn objects_at(&self, place: Place) -> Vec<ObjectId> {
        let objects = (place, ObjectId::new(0))..(place, ObjectId::new(self.places.len()));
        self.contents.range(objects).map(|&(_, object)| object).collect()
    }

    pub(crate) fn change(&mut self, change: Change) -> Change {
        use std::mem::replace;
        match change {
            Change::Room(room) => Change::Room(replace(&mut self.room, room)),
            Change::Ending(ending) => Change::Ending(replace(&mut self.ending, ending)),
            Change::Place(object, place) => {
                let before = replace(&mut self.places[object.index()], place);
                self.contents.remove(&(before, object));
                self.contents.insert((place, object));
                self.gauges.carried += i32::from(place == Place::Held);
                self.gauges.carried -= i32::from(before == Place::Held);
                Change::Place(object, before)
            }
            Change::Flag(flag, is_set) => {
                let before = self.is_set(flag);
                self.flags.set(flag.index(), is_set);
                if self.wearing[flag.index()] {
                    self.gauges.carried += i32::from(before) - i32::from(is_set);
                }
                Change::Flag(flag, before)
            }
            Change::Counter(counter, value) => {
                let counters = Arc::make_mut(&mut self.gauges.counters);
                Change::Counter(counter, replace(&mut counters[counter.index()], value))
            }
            Change::Visited(room, visited) => {
                let before = self.has_visited(room);
                self.visited.set(room.index(), visited);
                Change::Visited(room, before)
            }
        }
    }

    /// Takes back changes, given the list of what undoes each.
    pub(crate) fn revert(&mut self, undo: &[Change]) {
        for &change in undo.iter().rev() {
            self.change(change);
        }
    }

    /// Becomes `other`, and returns what undoes that: as long as their differences, no longer.
    pub(crate) fn replace(&mut self, other: Self) -> Vec<Change> {
        let old = std::mem::replace(self, other);
        let moved =
            (0..old.places.len()).map(ObjectId::new).filter(|&it| old.place(it) != self.place(it));
        let flipped = old.flags.symmetric_difference(&self.flags).map(FlagId::new);
        let counters = (0..old.gauges.counters.len()).map(CounterId::new);
        let counted = counters.filter(|&counter| old.value(counter) != self.value(counter));
        let seen = old.visited.symmetric_difference(&self.visited).map(RoomId::new);
        [Change::Room(old.room), Change::Ending(old.ending)]
            .into_iter()
            .chain(moved.map(|object| Change::Place(object, old.place(object))))
            .chain(flipped.map(|flag| Change::Flag(flag, old.is_set(flag))))
            .chain(counted.map(|counter| Change::Counter(counter, old.value(counter))))
            .chain(seen.map(|room| Change::Visited(room, old.has_visited(room))))
            .collect()
    }
}
