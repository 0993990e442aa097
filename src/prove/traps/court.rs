//! Proofs of doom, by whichever relaxation is asked for.

use itertools::Itertools;

use crate::prove::doom::FOR_A_PROOF;
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Model, Var};
use crate::prove::relax::{Flow, Node, Relaxation};
use crate::prove::{Budget, Unsettled};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Judge {
    Relaxation,
    /// With the variables that it tracks.
    Flow(Vec<Var>),
}

pub(super) struct Court<'a, 'm> {
    pub(super) model: &'m Model,
    pub(super) relaxation: &'a mut Relaxation<'m>,
    pub(super) flow: &'a Flow<'m>,
    /// The timers that are known to run out. They are taken to be set however suits the player, so
    /// that what else goes wrong can be seen. A state that is doomed even so is doomed.
    pub(super) excused: Vec<Var>,
    any_time: Vec<Node>,
}

impl<'a, 'm> Court<'a, 'm> {
    pub(super) fn new(
        inquiry: &Inquiry<'m, '_>,
        relaxation: &'a mut Relaxation<'m>,
        flow: &'a Flow<'m>,
    ) -> Self {
        let (model, traps) = (inquiry.model, &inquiry.findings.traps);
        let is_known =
            |timer: &&Vec<Var>| traps.iter().any(|it| it.cause.timer == model[timer[0]].name);
        let excused = model.timers.iter().filter(is_known).flatten().copied().collect_vec();
        let any_time =
            excused.iter().flat_map(|&var| relaxation.atoms_of(var)).map(|it| it.1).collect();
        Self { model, relaxation, flow, excused, any_time }
    }

    pub(super) fn dooms(
        &mut self,
        judge: &Judge,
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let may_win = budget.attempt(FOR_A_PROOF, |budget| match judge {
            Judge::Relaxation => self.relaxation.may_win(state, &self.any_time, budget),
            Judge::Flow(tracked) => self.flow.may_win(state, (tracked, &self.excused), budget),
        });
        Ok(may_win? == Some(false))
    }
}
