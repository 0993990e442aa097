//! Everything that differs between two moments of one game.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use crate::world::{Ending, FactId, Literal, Place, RoomId, World};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    room: RoomId,
    ending: Option<Ending>,
    places: Vec<Place>,
    /// `places` the other way round, so that showing a room costs what is in it.
    contents: BTreeSet<(Place, FactId)>,
    visited: FixedBitSet,
}

/// One difference between two states. Making a change returns the change that undoes it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Room(RoomId),
    Ending(Option<Ending>),
    Place(FactId, Place),
    Visited(RoomId, bool),
}

impl State {
    /// The state in which `room` is about to be entered for the first time.
    pub(crate) fn new(world: &World, room: RoomId) -> Self {
        Self {
            room,
            ending: None,
            places: world.facts.iter().map(|fact| fact.start).collect(),
            contents: world.fact_ids().map(|fact| (world[fact].start, fact)).collect(),
            visited: FixedBitSet::with_capacity(world.rooms.len()),
        }
    }

    pub(crate) fn room(&self) -> RoomId {
        self.room
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub(crate) fn place(&self, fact: FactId) -> Place {
        self.places[fact.index()]
    }

    pub(crate) fn places(&self) -> &[Place] {
        &self.places
    }

    pub(crate) fn holds(&self, fact: FactId) -> bool {
        self.place(fact) == Place::Held
    }

    pub(crate) fn meets(&self, needs: &[Literal]) -> bool {
        needs.iter().all(|need| self.holds(need.fact) == need.holds)
    }

    pub(crate) fn has_visited(&self, room: RoomId) -> bool {
        self.visited[room.index()]
    }

    pub(crate) fn visited(&self) -> impl Iterator<Item = RoomId> {
        self.visited.ones().map(RoomId::new)
    }

    /// In the order of the objects file.
    pub(crate) fn objects_at(&self, world: &World, place: Place) -> Vec<FactId> {
        let objects = (place, FactId::new(0))..(place, FactId::new(world.objects));
        self.contents.range(objects).map(|&(_, object)| object).collect()
    }

    pub(crate) fn change(&mut self, change: Change) -> Change {
        match change {
            Change::Room(room) => Change::Room(std::mem::replace(&mut self.room, room)),
            Change::Ending(ending) => Change::Ending(std::mem::replace(&mut self.ending, ending)),
            Change::Place(fact, place) => {
                let before = std::mem::replace(&mut self.places[fact.index()], place);
                self.contents.remove(&(before, fact));
                self.contents.insert((place, fact));
                Change::Place(fact, before)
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
        let facts = (0..old.places.len()).map(FactId::new);
        let moved = facts.filter(|&fact| old.place(fact) != self.place(fact));
        let seen = old.visited.symmetric_difference(&self.visited).map(RoomId::new);
        [Change::Room(old.room), Change::Ending(old.ending)]
            .into_iter()
            .chain(moved.map(|fact| Change::Place(fact, old.place(fact))))
            .chain(seen.map(|room| Change::Visited(room, old.has_visited(room))))
            .collect()
    }
}
