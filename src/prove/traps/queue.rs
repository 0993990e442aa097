//! The plays that wait for a closer look: one for each move that seems fatal.

use indexmap::IndexMap;

use super::candidate::Candidate;
use crate::prove::lower::{Model, MoveId};

/// After so many plays through one move have been looked at, it is left alone.
const MOST_TRIES: u32 = 3;

#[derive(Default)]
struct Entry {
    tries: u32,
    waiting: Option<Candidate>,
}

/// By the last move of a play that is proved doomed. All others share one entry.
#[derive(Default)]
pub(super) struct CandidateQueue(IndexMap<Option<MoveId>, Entry>);

/// A play with one slip is nearer to a win than a random one, and a short one is cheaper.
fn rank(candidate: &Candidate) -> (bool, usize) {
    (!candidate.is_a_slip, candidate.play.len())
}

impl CandidateQueue {
    pub(super) fn is_empty(&self) -> bool {
        self.0.values().all(|entry| entry.waiting.is_none())
    }

    pub(super) fn is_closed(&self, last: MoveId) -> bool {
        self.0.get(&Some(last)).is_some_and(|entry| entry.tries >= MOST_TRIES)
    }

    pub(super) fn count_a_try(&mut self, last: Option<MoveId>) {
        self.0.entry(last).or_default().tries += 1;
    }

    pub(super) fn add(&mut self, candidate: Candidate) {
        let last = candidate.play.last().copied().filter(|_| candidate.abstraction.is_some());
        let waiting = &mut self.0.entry(last).or_default().waiting;
        if waiting.as_ref().is_none_or(|other| rank(&candidate) < rank(other)) {
            *waiting = Some(candidate);
        }
    }

    /// Those that are proved doomed go first, and a deed is likelier to be at fault than a walk.
    pub(super) fn next(&mut self, model: &Model) -> Option<Candidate> {
        let urgency = |entry: &Entry| {
            let it = entry.waiting.as_ref()?;
            let ends_in_a_deed = it.play.last().is_some_and(|&id| model[id].has_effects());
            Some((it.abstraction.is_none(), entry.tries, !ends_in_a_deed, rank(it)))
        };
        let entry =
            self.0.values_mut().filter(|it| it.waiting.is_some()).min_by_key(|it| urgency(it))?;
        entry.tries += 1;
        entry.waiting.take()
    }
}
