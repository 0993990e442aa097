//! The preferred successors: walk somewhere, make light or room in the hands if need be, and do there
//! what the relaxed plan asks.

use rustc_hash::FxHashSet;

use super::Halt;
use super::best_first::Search;
use crate::game::Action;
use crate::prove::Budget;
use crate::prove::lower::{MoveId, Var};
use crate::prove::relax::RelaxedPlan;
use crate::prove::search::tree::StateId;

/// Added to the distance of a deed that is best left until nothing else remains.
const LAST_RESORT: u32 = 1000;
/// Added to the distance of a deed that does nothing for the goal at hand.
const OTHER_GOAL: u32 = 2 * LAST_RESORT;

impl Search<'_> {
    /// Walks to each room in turn, and there tries the deeds of the plan.
    pub(super) fn queue_errands(
        &mut self,
        from: StateId,
        plan: &RelaxedPlan,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let model = self.model;
        let others = plan.other_moves.iter().filter(|it| !plan.moves.contains(it));
        let moves = plan.moves.iter().map(|&it| (it, 0)).chain(others.map(|&it| (it, OTHER_GOAL)));
        let deeds: Vec<_> = moves.filter(|&((id, _), _)| !model[id].is_walk()).collect();
        let is_planned = |id| plan.moves.iter().chain(&plan.other_moves).any(|it| it.0 == id);
        let mut rooms = FxHashSet::from_iter([model.get(&self.tree[from], Var::PLAYER)]);
        let (mut walk, mut next) = (vec![(from, 0)], 0);
        while let Some(&(at, distance)) = walk.get(next) {
            next += 1;
            let ways: Vec<MoveId> =
                model.moves_at(&self.tree[at]).filter(|&id| model[id].is_walk()).collect();
            budget.spend(
                4 + (model.moves_at(&self.tree[at]).size_hint().0 + 4 * (ways.len() + deeds.len()))
                    / 16,
            )?;
            for id in ways {
                let to = if model.is_open(&self.tree[at], id) {
                    self.make(at, id, budget)?
                } else if is_planned(id) {
                    self.unload_and_walk(at, id, plan, budget)?
                } else {
                    None
                };
                let Some(to) = to else { continue };
                let is_deed = !model.is_mere_walk(&self.tree[at], &self.tree[to]);
                if is_deed {
                    self.queue(usize::from(!is_planned(id)), (plan.cost, distance + 1), to);
                }
                if (!is_deed || is_planned(id))
                    && rooms.insert(model.get(&self.tree[to], Var::PLAYER))
                {
                    walk.push((to, distance + 1));
                }
            }
            let here = model.get(&self.tree[at], Var::PLAYER) as usize;
            for &((id, _), delay) in
                deeds.iter().filter(|((_, room), _)| room.is_none_or(|room| room.index() == here))
            {
                self.queue_deed(at, id, plan, distance + delay, budget)?;
            }
        }
        let wait = model.move_for(&self.tree[from], Action::Wait).filter(|_| plan.lets_time_pass);
        wait.map_or(Ok(()), |wait| self.queue_deed(from, wait, plan, LAST_RESORT / 2, budget))
    }

    /// Puts down all that the plan has no use for, in case the errand is one for empty hands.
    pub(super) fn queue_unloading(
        &mut self,
        from: StateId,
        plan: &RelaxedPlan,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (model, mut at) = (self.model, from);
        for drop in
            self.open_drops(from).into_iter().filter(|&it| !plan.is_spoilt_by(&model[it].rule))
        {
            if model.is_open(&self.tree[at], drop) {
                at = self.make(at, drop, budget)?.unwrap_or(at);
            }
        }
        self.unloaded.insert(at, plan.cost);
        self.queue(0, (plan.cost, LAST_RESORT / 4), at);
        Ok(())
    }

    /// Where a way admits only so much luggage, drops things until it does.
    fn unload_and_walk(
        &mut self,
        mut at: StateId,
        walk: MoveId,
        plan: &RelaxedPlan,
        budget: &mut Budget,
    ) -> Result<Option<StateId>, Halt> {
        let model = self.model;
        if !model.reads(&model[walk].rule.test, Var::CARRIED) {
            return Ok(None);
        }
        let (needed, spare): (Vec<MoveId>, Vec<MoveId>) =
            self.open_drops(at).into_iter().partition(|&it| plan.is_spoilt_by(&model[it].rule));
        for drop in spare.into_iter().chain(needed) {
            if model.is_open(&self.tree[at], drop) {
                at = self.make(at, drop, budget)?.unwrap_or(at);
            }
            if model.is_open(&self.tree[at], walk) {
                return self.make(at, walk, budget);
            }
        }
        Ok(None)
    }

    fn open_drops(&self, at: StateId) -> Vec<MoveId> {
        let (model, state) = (self.model, &self.tree[at]);
        let is_drop = |&id: &MoveId| matches!(model[id].action, Action::Drop(_));
        model.moves_at(state).filter(is_drop).filter(|&id| model.is_open(state, id)).collect()
    }

    fn queue_deed(
        &mut self,
        at: StateId,
        id: MoveId,
        plan: &RelaxedPlan,
        distance: u32,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let model = self.model;
        if model.is_open(&self.tree[at], id) {
            if let Some(to) = self.make(at, id, budget)? {
                let delay = if self.running_clocks(to, budget)? > self.running_clocks(at, budget)? {
                    LAST_RESORT
                } else {
                    0
                };
                self.queue(0, (plan.cost, distance + delay), to);
            }
            return Ok(());
        }
        if model.holds(&model.dark, &self.tree[at]) {
            return self.queue_deed_by_lamplight(at, id, plan, distance, budget);
        }
        let is_in_reach =
            |var| model.get(&self.tree[at], var) == model.get(&self.tree[at], Var::PLAYER);
        let is_take = matches!(model[id].action, Action::Take(_))
            && model[id].rule.assigns.iter().any(|it| is_in_reach(it.var()));
        if !is_take || !model.holds(&model.hands_are_full, &self.tree[at]) {
            return Ok(());
        }
        // Something must go: best what the plan has no use for.
        for drop in self.open_drops(at) {
            let is_needed = plan.is_spoilt_by(&model[drop].rule);
            if let Some(freed) =
                self.make(at, drop, budget)?.filter(|&freed| model.is_open(&self.tree[freed], id))
                && let Some(to) = self.make(freed, id, budget)?
            {
                self.queue(
                    0,
                    (plan.cost, distance + 1 + if is_needed { LAST_RESORT } else { 0 }),
                    to,
                );
            }
        }
        Ok(())
    }

    /// Makes light only where it is needed, which spares the lamp on the way there.
    fn queue_deed_by_lamplight(
        &mut self,
        at: StateId,
        id: MoveId,
        plan: &RelaxedPlan,
        distance: u32,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let model = self.model;
        let is_line =
            |&it: &MoveId| matches!(model[it].action, Action::Fire(_)) && !model[it].is_walk();
        for lighting in plan.moves.iter().map(|it| it.0).filter(is_line) {
            if model.is_open(&self.tree[at], lighting)
                && let Some(lit) = self.make(at, lighting, budget)?
                && !model.holds(&model.dark, &self.tree[lit])
            {
                return self.queue_deed(lit, id, plan, distance + 1, budget);
            }
        }
        Ok(())
    }
}
