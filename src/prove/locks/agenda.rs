//! The work list of a fixpoint.

use std::collections::BTreeSet;

use crate::prove::lower::Zone;

/// Zones waiting for their turn, each at most once.
///
/// It sweeps outwards, in the order in which zones were first added, and then back. So along a
/// corridor news travels each way once, where a queue would send it back from every door.
pub(crate) struct Agenda {
    ranks: Vec<Option<u32>>,
    by_rank: Vec<Zone>,
    waiting: BTreeSet<u32>,
    at: u32,
    is_outward: bool,
}

impl Agenda {
    pub(crate) fn new(zones: usize) -> Self {
        let (by_rank, waiting) = Default::default();
        Self { ranks: vec![None; zones], by_rank, waiting, at: 0, is_outward: true }
    }

    pub(crate) fn add(&mut self, zone: Zone) {
        let rank = self.ranks[zone.index()].get_or_insert_with(|| {
            self.by_rank.push(zone);
            self.by_rank.len() as u32 - 1
        });
        self.waiting.insert(*rank);
    }

    pub(crate) fn next(&mut self) -> Option<Zone> {
        let ahead = self.waiting.range(self.at + 1..).next();
        let behind = self.waiting.range(..=self.at).next_back();
        self.is_outward = behind.is_none() || (self.is_outward && ahead.is_some());
        self.at = *if self.is_outward { ahead } else { behind }?;
        self.waiting.remove(&self.at);
        Some(self.by_rank[self.at as usize])
    }
}
