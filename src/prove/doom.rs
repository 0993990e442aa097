//! Whether one state is lost. No win is looked for.

use itertools::Itertools;

use super::lower::Var;
use super::relax::{Flow, Relaxation};
use super::{Budget, Unsettled, balance};
use crate::world::Name;

/// The most that one proof may spend.
const FOR_A_PROOF: u64 = 400_000;

/// Tries counting; and then the flow, with nothing tracked and with each variable in turn.
#[derive(Default)]
pub(super) struct Tracker {
    has_counted: bool,
    tried: usize,
}

impl Tracker {
    /// Whether it proves that the model cannot be won. It goes on from where the budget ran out.
    pub(super) fn is_lost(
        &mut self,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let model = relaxation.model;
        let (start, flow) = (model.start(), Flow::new(model));
        if !self.has_counted {
            let proof = |it: &mut Budget| balance::may_win((relaxation, &flow), (&start, &[]), it);
            if budget.attempt(FOR_A_PROOF, proof)? == Some(false) {
                return Ok(true);
            }
            self.has_counted = true;
        }
        // What is spent, and what is left behind, are the usual ways to lose.
        let rank = |&var: &Var| match model[var].name {
            Some(Name::Counter(_)) => 0,
            Some(Name::Object(_)) if !model.is_portable(var) => 1,
            Some(Name::Object(_)) => 2,
            _ => 3,
        };
        let named = model.live().filter(|&var| model[var].name.is_some()).sorted_by_key(rank);
        for tracked in [None].into_iter().chain(named.map(Some)).skip(self.tried) {
            let proof = |it: &mut Budget| flow.may_win(&start, (tracked.as_slice(), &[]), it);
            if budget.attempt(FOR_A_PROOF, proof)? == Some(false) {
                return Ok(true);
            }
            self.tried += 1;
        }
        Ok(false)
    }
}
