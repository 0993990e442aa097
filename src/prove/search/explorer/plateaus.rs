//! The states that wait to be explored, and whose turn it is.
//!
//! Plays that have come equally far share a plateau. There a state is kept only if some fact of it is
//! still rare in its room. The furthest plateau gets most of the effort but never all, since the game
//! may be lost there in a way that no estimate sees.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sights::Sights;
use crate::prove::lower::Var;
use crate::prove::search::tree::StateId;
use crate::prove::{Budget, Unsettled};

/// Each counts as having had this much effort, so that a new one does not jump the queue by being new.
const EFFORT_AT_FIRST: u64 = 100_000;

/// How far a play has come. The least is the furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Height {
    /// Roughly how many things are still to be done.
    pub(super) estimate: u32,
    pub(super) sights_seen: Reverse<usize>,
}

/// A state in its queue. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    /// How often its rarest fact had been met before.
    pub(super) familiarity: u8,
    /// How far the play has strayed from its plan since it came to the plateau.
    pub(super) strays: u8,
    /// Unless it is, the last move was a step forward, and the state may belong elsewhere.
    pub(super) is_placed: bool,
    pub(super) state: StateId,
}

#[derive(Default)]
struct Plateau {
    effort: u64,
    open: BinaryHeap<Reverse<Entry>>,
    /// Only the facts in which a state differs from this one are counted.
    first_state: Vec<u64>,
    /// By the hash of a room and a fact.
    meetings: FxHashMap<u64, u8>,
}

/// The plateaus of one estimate.
#[derive(Default)]
struct Level {
    effort: u64,
    plateaus: BTreeMap<Reverse<usize>, Plateau>,
}

#[derive(Default)]
pub(super) struct Plateaus {
    levels: BTreeMap<u32, Level>,
}

impl Plateaus {
    fn at(&mut self, height: Height) -> &mut Plateau {
        let level = self.levels.entry(height.estimate).or_default();
        level.plateaus.entry(height.sights_seen).or_default()
    }

    pub(super) fn push(&mut self, height: Height, entry: Entry) {
        self.at(height).open.push(Reverse(entry));
    }

    pub(super) fn pop(
        &mut self,
        budget: &mut Budget,
    ) -> Result<Option<(Height, Entry)>, Unsettled> {
        budget.spend(4 + self.levels.len() / 4)?;
        let Some(height) = self.most_neglected() else { return Ok(None) };
        Ok(self.at(height).open.pop().map(|Reverse(entry)| (height, entry)))
    }

    fn most_neglected(&self) -> Option<Height> {
        let is_open = |it: &Plateau| !it.open.is_empty();
        let levels = self.levels.iter().filter(|it| it.1.plateaus.values().any(is_open));
        let (&estimate, level) = most_neglected(levels, |it| it.1.effort)?;
        let plateaus = level.plateaus.iter().filter(|it| is_open(it.1));
        let (&sights_seen, _) = most_neglected(plateaus, |it| it.1.effort)?;
        Some(Height { estimate, sights_seen })
    }

    pub(super) fn charge(&mut self, height: Height, effort: u64) {
        self.at(height).effort += effort;
        self.levels.entry(height.estimate).or_default().effort += effort;
    }

    /// Counts the facts of a state. Returns how often the rarest had been met in its room before.
    pub(super) fn meet(
        &mut self,
        height: Height,
        (sights, state): (&Sights, &[u64]),
        budget: &mut Budget,
    ) -> Result<u8, Unsettled> {
        let (model, Plateau { first_state, meetings, .. }) = (sights.model, self.at(height));
        if first_state.is_empty() {
            first_state.extend(state);
        }
        let here = model.get(state, Var::PLAYER);
        let reading = |var| Some((var, sights.reading((var, model.get(state, var)), here)?));
        let facts = model.changed(first_state, state).filter_map(reading);
        let facts = facts.chain([(Var::PLAYER, here)]).collect_vec();
        budget.spend(2 + model.variables.len() / 32 + facts.len() / 4)?;
        let meet = |fact| {
            let count = meetings.entry(FxBuildHasher.hash_one((here, fact))).or_default();
            std::mem::replace(count, count.saturating_add(1))
        };
        Ok(facts.into_iter().map(meet).min().unwrap_or(0))
    }
}

/// The second is due a quarter of the effort of the first, the third a ninth, and so on.
fn most_neglected<T>(ranked: impl Iterator<Item = T>, effort: impl Fn(&T) -> u64) -> Option<T> {
    let due = |(it, rank): &(T, u64)| (effort(it) + EFFORT_AT_FIRST).saturating_mul(rank * rank);
    ranked.zip(1..).min_by_key(due).map(|(it, _)| it)
}
