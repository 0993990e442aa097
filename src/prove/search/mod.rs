//! Searches that visit one real state at a time. What they find is true; what they miss proves
//! nothing, unless they have seen every state.

mod by_the_rules;
mod draft;
mod explorer;
mod fetch;
pub(super) mod graph;
mod guide;
mod planner;
pub(super) mod shorten;
mod strike;
pub(super) mod tree;
mod walk;
mod width;

pub(super) use draft::Draft;
pub(super) use explorer::Explorer;
pub(super) use guide::Guide;
pub(super) use planner::{Planner, Problem, errand, plan};
pub(super) use walk::Progress;

use super::lower::{Model, MoveId, Outcome};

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
    pub(super) care: Care<'a>,
}

/// When a player puts things down.
#[derive(Clone, Copy)]
pub(super) enum Care<'a> {
    Careless,
    /// Only with full hands, or by one of these moves.
    Careful(&'a [MoveId]),
}

impl Care<'_> {
    /// Those moves of a play that it forbids, given the states along it.
    pub(super) fn forbidden(
        self,
        model: &Model,
        play: &[MoveId],
        states: &[Vec<u64>],
    ) -> impl Iterator<Item = MoveId> {
        let steps = play.iter().zip(states);
        steps.filter(move |&(&id, state)| self.forbids(model, state, id)).map(|(&id, _)| id)
    }

    /// The same, unless it is careless.
    pub(super) fn or_careful(self) -> Self {
        if let Self::Careless = self { Self::Careful(&[]) } else { self }
    }

    pub(super) fn allows(self, model: &Model, play: &[MoveId], states: &[Vec<u64>]) -> bool {
        self.forbidden(model, play, states).next().is_none()
    }

    pub(super) fn forbids(self, model: &Model, state: &[u64], id: MoveId) -> bool {
        matches!(self, Self::Careful(excused) if model.is_careless(state, id) && !excused.contains(&id))
    }
}

impl Aim<'_> {
    pub(super) const WIN: Aim<'static> =
        Aim { is_met: &|attempt| attempt.outcome.wins(), care: Care::Careless };
}
