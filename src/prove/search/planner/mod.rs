//! The planner, which has two kinds of step.
//!
//! It does one deed at a time, which is quick in a long game, until it is stuck. Best-first search sees
//! further: it makes for the goal, and then tries to see everything. Then all three begin again.

mod best_first;
mod errands;
mod restarts;
mod strategy;
mod subgoal_search;
mod subgoals;

use std::rc::Rc;

use restarts::Restarts;
use strategy::Strategy;
pub(in crate::prove) use subgoal_search::errand;
use subgoals::SubgoalPlanner;

use super::{Aim, Guide};
use crate::prove::lower::MoveId;
use crate::prove::relax::{Node, Relaxation};
use crate::prove::{Budget, Unsettled};

/// What a planner is after.
pub(in crate::prove) struct Problem<'a> {
    pub(in crate::prove) aim: Aim<'a>,
    /// Stands for the aim in the relaxation.
    target: Node,
    /// What met the aim from another state.
    guide: Rc<Guide>,
    /// Any play will do, even one that repeats all that the guide does.
    may_rejoin: bool,
}

impl<'a> Problem<'a> {
    pub(in crate::prove) fn new(aim: Aim<'a>, target: Node) -> Self {
        Self { aim, target, guide: Rc::default(), may_rejoin: false }
    }

    /// The guide only orders the deeds. A proof makes more of a play that does nothing needless.
    pub(in crate::prove) fn guided(self, guide: Rc<Guide>) -> Self {
        Self { guide, ..self }
    }

    /// Any play will do, even one that repeats what the guide does.
    pub(in crate::prove) fn following(self, guide: Rc<Guide>) -> Self {
        Self { guide, may_rejoin: true, ..self }
    }

    pub(in crate::prove) fn win(relaxation: &Relaxation, guide: Rc<Guide>) -> Self {
        Self::new(Aim::WIN, relaxation.win).following(guide)
    }
}

#[derive(Clone, Copy, Default)]
enum Method {
    #[default]
    Deeds,
    Goal,
    Sights,
}

#[derive(Default)]
pub(in crate::prove) struct Planner {
    by_deeds: SubgoalPlanner,
    best_first: Restarts,
    method: Method,
}

impl Planner {
    /// A play from `start` that solves the problem, going on from where it last paused. None if there is
    /// surely none.
    pub(in crate::prove) fn plan(
        &mut self,
        relaxation: &mut Relaxation,
        start: &[u64],
        problem: &Problem,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        loop {
            budget.may_go_on()?;
            match self.step(relaxation, start, problem, budget) {
                Ok(()) => {}
                Err(Halt::Found(play)) => return Ok(Some(play)),
                Err(Halt::Unsolvable) => return Ok(None),
                Err(Halt::Exhausted) => return Err(Unsettled::Exhausted),
            }
        }
    }

    fn step(
        &mut self,
        relaxation: &mut Relaxation,
        start: &[u64],
        problem: &Problem,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        use Strategy::{Curious, Direct, OneByOne};
        let (strategies, next): (&[Strategy], Method) = match self.method {
            Method::Deeds => {
                if !self.by_deeds.step(relaxation, start, problem, budget)? {
                    self.method = Method::Goal;
                }
                return Ok(());
            }
            Method::Goal if problem.target == relaxation.win => {
                (&[OneByOne, Direct], Method::Sights)
            }
            Method::Goal => (&[Direct], Method::Deeds),
            Method::Sights => (&[Curious], Method::Deeds),
        };
        self.best_first.round(relaxation, start, problem, strategies, budget)?;
        self.method = next;
        Ok(())
    }
}

/// A play from `start` that solves the problem. None if there is surely none.
pub(in crate::prove) fn plan(
    relaxation: &mut Relaxation,
    start: &[u64],
    problem: Problem,
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Unsettled> {
    // It cannot be resumed, so it does not pause when its caller's turn is over.
    budget.turn(u64::MAX, |budget| Planner::default().plan(relaxation, start, &problem, budget))
}

/// Why the planner stops.
enum Halt {
    Found(Vec<MoveId>),
    Unsolvable,
    Exhausted,
}

impl Halt {
    /// The same, of a search that set out after these moves.
    fn after(self, moves: &[MoveId]) -> Self {
        match self {
            Self::Found(play) => Self::Found([moves, &play].concat()),
            other => other,
        }
    }
}

impl From<Unsettled> for Halt {
    fn from(_: Unsettled) -> Self {
        Self::Exhausted
    }
}
