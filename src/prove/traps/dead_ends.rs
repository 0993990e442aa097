//! Proofs of doom, by whichever relaxation is asked for.

use itertools::Itertools;

use super::Lateness;
use crate::prove::doom::FOR_A_PROOF;
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Clock, Model, Var};
use crate::prove::relax::{Flow, Node, Relaxation};
use crate::prove::{Budget, Unsettled};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Abstraction {
    Relaxation,
    /// With the variables that it tracks.
    Flow(Vec<Var>),
}

pub(super) struct DeadEndOracle<'a, 'm> {
    pub(super) model: &'m Model,
    pub(super) relaxation: &'a mut Relaxation<'m>,
    pub(super) flow: &'a Flow<'m>,
    /// The timers that are known to lose the game. They are taken to be set as suits the player, so
    /// that what else goes wrong can be seen. A state that is doomed even so is doomed.
    pub(super) excused: Vec<Var>,
    any_time: Vec<Node>,
}

impl<'a, 'm> DeadEndOracle<'a, 'm> {
    pub(super) fn new(
        inquiry: &Inquiry<'m, '_>,
        relaxation: &'a mut Relaxation<'m>,
        flow: &'a Flow<'m>,
    ) -> Self {
        let (model, mut excused, mut any_time) = (inquiry.model, Vec::new(), Vec::new());
        for timer in &model.timers {
            let known = inquiry.findings.traps.iter().filter_map(|it| it.cause.timer);
            let known = known.filter(|it| Some(it.0) == model[timer[0]].name).collect_vec();
            if known.is_empty() {
                continue;
            }
            excused.extend(timer);
            match Clock::of(model, timer[0]) {
                // Its earlier values are not given back, since those may be deadlines.
                Some(clock) if known.iter().all(|it| it.1 == Lateness::RunsOut) => {
                    any_time.extend(relaxation.atom(clock.var, clock.last_before_end()));
                }
                _ => any_time
                    .extend(timer.iter().flat_map(|&var| relaxation.atoms_of(var)).map(|it| it.1)),
            }
        }
        Self { model, relaxation, flow, excused, any_time }
    }

    pub(super) fn is_lost(
        &mut self,
        abstraction: &Abstraction,
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let may_win = budget.attempt(FOR_A_PROOF, |budget| match abstraction {
            Abstraction::Relaxation => self.relaxation.may_win(state, &self.any_time, budget),
            Abstraction::Flow(tracked) => {
                self.flow.may_win(state, (tracked, &self.excused), budget)
            }
        });
        Ok(may_win? == Some(false))
    }
}
