//! Gets ready for a deed, in a state where things lie elsewhere and hands are fuller than they were.

use itertools::Itertools;

use super::walk::{Deed, Progress, Walker};
use crate::game::Action;
use crate::prove::Unsettled;
use crate::prove::lower::{Model, MoveId, Test, Var};

/// The built-in TAKE of a thing, where it now lies.
fn taking(model: &Model, state: &[u64], var: Var) -> Option<Deed> {
    let room = Some(model.get(state, var)).filter(|&place| place < model.held)?;
    Some((model.takings(var).next()?, room))
}

impl Walker<'_> {
    /// Goes for what the deed lacks, if that only lies elsewhere.
    pub(super) fn fetch_for(
        &mut self,
        progress: &mut Progress,
        deed: Deed,
        rest: &[Deed],
    ) -> Result<(), Unsettled> {
        for var in self.strayed(&progress.state, deed) {
            if let Some(take) =
                taking(self.model, &progress.state, var).filter(|_| !progress.is_done)
            {
                self.make_room(progress, take, (rest, &[]))?;
                if !progress.is_done {
                    self.walk_and_do(progress, take, false)?;
                }
            }
        }
        Ok(())
    }

    /// The things that lie about, if to hold them is all that the deed lacks.
    fn strayed(&self, state: &[u64], deed: Deed) -> Vec<Var> {
        let model = self.model;
        let lacking = |need: &Test| match *need {
            Test::Within { var, low, holds: true, .. } if low == model.held => {
                (model.is_portable(var) && model.get(state, var) < model.held).then_some(var)
            }
            _ => None,
        };
        let needs = model[deed.0].rule.test.conjuncts();
        let (things, mut holding) =
            (needs.iter().filter_map(lacking).collect_vec(), state.to_vec());
        things.iter().for_each(|&var| model.put(&mut holding, var, model.held));
        let is_worth_it = !model[deed.0].action.is_drop() && !self.is_hopeless(&holding, deed);
        if is_worth_it { things } else { Vec::new() }
    }

    /// If full hands are all that is in the way, makes a drop that was `put_off`, or else drops what the
    /// `rest` can longest do without.
    pub(super) fn make_room(
        &mut self,
        progress: &mut Progress,
        deed: Deed,
        (rest, put_off): (&[Deed], &[MoveId]),
    ) -> Result<(), Unsettled> {
        let (model, state) = (self.model, &progress.state);
        if model[deed.0].counts_hands && !progress.is_done && self.is_hopeless(state, deed) {
            let mut lighter = state.clone();
            model.put(&mut lighter, Var::CARRIED, model.get(state, Var::CARRIED).saturating_sub(1));
            let is_drop = |&id: &MoveId| {
                matches!(model[id].action, Action::Drop(_)) && model.is_open(state, id)
            };
            let spared_for = |&drop: &MoveId| {
                let var = model[drop].rule.handled().filter(|&it| !model.reads(&model.dark, it))?;
                let needs_it = |it: &Deed| model.reads(&model[it.0].rule.test, var);
                Some(rest.iter().position(needs_it).unwrap_or(usize::MAX))
            };
            let overdue = put_off.iter().copied().find(|&id| model.is_open(state, id));
            if !self.is_hopeless(&lighter, deed)
                && let Some(drop) =
                    overdue.or_else(|| model.moves_at(state).filter(is_drop).max_by_key(spared_for))
            {
                self.budget.spend(4 * rest.len())?;
                let here = model.get(state, Var::PLAYER);
                self.walk_and_do(progress, (drop, here), false)?;
            }
        }
        Ok(())
    }
}
