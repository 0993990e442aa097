//! Whether one state is lost, asked while a player waits. No win is looked for.

use super::relax::{Flow, Relaxation};
use super::search::graph::Graph;
use super::{Budget, Marks, Prover, Unsettled};
use crate::game::State;
use crate::world::Name;

impl Prover<'_> {
    /// True is proved. False says nothing.
    pub(crate) fn is_doomed(&self, state: &State, budget: &mut Budget) -> bool {
        self.dooms(state, budget) == Ok(true)
    }

    /// The cheapest proofs come first.
    fn dooms(&self, state: &State, budget: &mut Budget) -> Result<bool, Unsettled> {
        let model = self.model(state, budget)?;
        let (start, flow) = (model.start(), Flow::new(&model));
        if !Relaxation::new(&model, budget)?.may_win(&start, &[], budget)? {
            return Ok(true);
        }
        let mut graph = Graph::new(&model, Marks::new(self.world));
        let listed = budget.share(2, |budget| graph.grow(Graph::has_win, budget));
        if listed.is_ok() || graph.has_win() {
            return Ok(!graph.has_win());
        }
        let counters =
            model.live().filter(|&var| matches!(model[var].name, Some(Name::Counter(_))));
        let mut patterns = [Vec::new()].into_iter().chain(counters.map(|counter| vec![counter]));
        Ok(patterns.any(|it| {
            budget.share(2, |budget| flow.may_win(&start, (&it, &[]), budget)) == Ok(false)
        }))
    }
}
