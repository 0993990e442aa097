//! What some play reaches: rooms, objects, lines and loops.

use fixedbitset::FixedBitSet;

use crate::world::{LineId, ObjectId, RoomId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mark {
    Entered(RoomId),
    Held(ObjectId),
    /// Kept for the lines that end the game, or with [`Detail::EveryLine`] for all.
    Fired(LineId),
    Looped(LineId),
}

/// Whether lines that only print something are worth a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    WhatChanges,
    EveryLine,
}

#[derive(Clone, Debug)]
pub(crate) struct Marks {
    bits: FixedBitSet,
    count: usize,
    /// Where objects, fired lines and loops begin among the bits.
    offsets: [usize; 3],
}

impl Marks {
    pub(super) fn new(world: &World) -> Self {
        let objects = world.rooms.len();
        let fired = objects + world.objects.len();
        let looped = fired + world.lines.len();
        let bits = FixedBitSet::with_capacity(looped + world.lines.len());
        Self { bits, count: 0, offsets: [objects, fired, looped] }
    }

    fn index(&self, mark: Mark) -> usize {
        match mark {
            Mark::Entered(room) => room.index(),
            Mark::Held(object) => self.offsets[0] + object.index(),
            Mark::Fired(line) => self.offsets[1] + line.index(),
            Mark::Looped(line) => self.offsets[2] + line.index(),
        }
    }

    pub(super) fn has(&self, mark: Mark) -> bool {
        self.bits[self.index(mark)]
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn add(&mut self, marks: impl IntoIterator<Item = Mark>) {
        for mark in marks {
            self.count += usize::from(!self.bits.put(self.index(mark)));
        }
    }
}

#[derive(Debug)]
pub(crate) struct Survey {
    pub(super) found: Marks,
    /// Whatever is in neither is proved out of reach. None until something is.
    possible: Option<Marks>,
}

impl Survey {
    pub(super) fn new(world: &World) -> Self {
        Self { found: Marks::new(world), possible: None }
    }

    pub(super) fn confirm(&mut self, found: &Marks) {
        self.found.bits.union_with(&found.bits);
        self.found.count = self.found.bits.count_ones(..);
    }

    /// Rules out whatever is neither found nor among `possible`.
    pub(super) fn narrow(&mut self, mut possible: Marks) {
        self.possible.iter().for_each(|known| possible.bits.intersect_with(&known.bits));
        self.possible = Some(possible);
    }

    pub(crate) fn is_reached(&self, mark: Mark) -> bool {
        self.found.has(mark)
    }

    pub(crate) fn is_impossible(&self, mark: Mark) -> bool {
        !self.is_reached(mark) && self.possible.as_ref().is_some_and(|possible| !possible.has(mark))
    }

    pub(super) fn is_open(&self, mark: Mark) -> bool {
        !self.is_reached(mark) && !self.is_impossible(mark)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.possible.as_ref().is_some_and(|possible| possible.bits.is_subset(&self.found.bits))
    }
}
