//! What keeps a state from a goal, as far as the relaxation can see.

use itertools::Itertools;

use super::bounds::{AS_IT_IS, Bounds};
use super::cube::{self, Cube, Literal, singles};
use super::invariants::Invariants;
use crate::prove::lower::Var;
use crate::prove::relax::{Reader, Values};
use crate::prove::{Budget, Unsettled};

impl Invariants<'_> {
    /// Whether the relaxation lets play get from `start` to where `goal` holds, or else to a win.
    pub(super) fn may_reach(
        &self,
        start: &Values,
        goal: Option<Literal>,
        budget: &mut Budget,
    ) -> Result<(bool, Values), Unsettled> {
        let mut start = start.clone();
        self.junk.iter().for_each(|&var| start[var] = self.domain[var]);
        let mut bounds = Bounds::new(
            (self.model, &self.moves_apart_from(&self.junk)),
            &start,
            &[],
            AS_IT_IS,
            budget,
        )?;
        let reached = bounds.prompts.pop().unwrap_or(start);
        Ok((goal.map_or(bounds.may_win, |(var, bits)| reached[var] & bits != 0), reached))
    }

    /// Adds as many of the `values` as leave the goal out of reach.
    fn widen(
        &self,
        stuck: &Values,
        values: Vec<Literal>,
        goal: Option<Literal>,
        budget: &mut Budget,
    ) -> Result<Values, Unsettled> {
        let (mut stuck, mut runs) = (stuck.clone(), vec![&values[..]]);
        while let Some(run) = runs.pop().filter(|run| !run.is_empty()) {
            let mut wider = stuck.clone();
            run.iter().for_each(|&(var, bits)| wider[var] |= bits);
            match self.may_reach(&wider, goal, budget)? {
                (false, reached) => stuck = reached,
                _ if run.len() > 1 => runs.extend([&run[run.len() / 2..], &run[..run.len() / 2]]),
                _ => {}
            }
        }
        Ok(stuck)
    }

    /// If the relaxation sees that `state` cannot get to `goal`, as few facts as are enough for that.
    pub(super) fn obstacle(
        &self,
        state: &[u64],
        goal: Option<Literal>,
        budget: &mut Budget,
    ) -> Result<Option<Cube>, Unsettled> {
        let model = self.model;
        let (false, mut stuck) = self.may_reach(&Reader(model).single(state), goal, budget)? else {
            return Ok(None);
        };
        stuck[Var::CARRIED] = self.domain[Var::CARRIED];
        let floors = self.domain[Var::PLAYER];
        let others = |stuck: &Values| {
            let facts = cube::literals(model, stuck, &self.domain).into_iter();
            facts.map(|(var, bits)| (var, self.domain[var] & !bits)).collect_vec()
        };

        stuck = self.widen(&stuck, others(&stuck), goal, budget)?;
        // A thing is as badly placed in most other rooms that cannot be reached.
        for (var, places) in others(&stuck)
            .into_iter()
            .filter(|it| it.0 != Var::PLAYER && model[it.0].places.is_some())
        {
            let (near, is_on_a_floor) = (stuck[Var::PLAYER], stuck[var] & floors != 0);
            for places in
                [places & floors & !near, places & near].into_iter().filter(|_| is_on_a_floor)
            {
                stuck = self.widen(
                    &stuck,
                    singles(places).map(|it| (var, it)).collect(),
                    goal,
                    budget,
                )?;
            }
        }
        Ok(Some(cube::literals(model, &stuck, &self.domain)))
    }
}
