//! Searches that visit one real state at a time. What they find is true; what they miss proves
//! nothing, unless they have seen every state.

mod by_the_rules;
pub(super) mod graph;
mod planner;
mod retrace;
pub(super) mod shorten;
pub(super) mod tree;
mod walk;
mod width;

pub(super) use planner::{Planner, Problem, errand, plan};

use super::lower::{MoveId, Outcome};

/// One move that was tried.
pub(super) struct Attempt<'a> {
    pub(super) before: &'a [u64],
    pub(super) id: MoveId,
    pub(super) after: &'a [u64],
    pub(super) outcome: Outcome,
}

/// What a search is after.
#[derive(Clone, Copy)]
pub(super) struct Aim<'a> {
    /// Whether this move is the last of the play.
    pub(super) is_met: &'a dyn Fn(&Attempt) -> bool,
    /// Things are dropped only with full hands.
    pub(super) is_careful: bool,
}

impl Aim<'_> {
    pub(super) const WIN: Aim<'static> =
        Aim { is_met: &|attempt| attempt.outcome.wins(), is_careful: false };
}
