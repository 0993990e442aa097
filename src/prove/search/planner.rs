//! Greedy best-first search, guided by relaxed plans.
//!
//! A preferred successor is "walk somewhere, and do there what the relaxed plan asks", so that
//! corridors are no plateaus. Every single move is a successor too, so nothing is out of its reach.
//! A search that is stuck behind a mistake is begun again, with its ties broken otherwise.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::tree::{StateId, Tree};
use super::{Aim, Attempt};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Rule, Var};
use crate::prove::relax::{Node, Relaxation, RelaxedPlan};
use crate::prove::{Budget, Exhausted};

/// The first search gives up after so many states in a row that come no nearer.
const FIRST_PATIENCE: usize = 60;
/// Added to the distance of a deed that is best left until nothing else remains.
const LAST_RESORT: u32 = 1000;
/// Added to the estimate: a little more than a deed, so that a lamp is put out between errands.
const RUNNING_CLOCK: u32 = 5;

/// A play from `start` that meets `aim`, for which `target` stands. None if there is surely none.
pub(crate) fn plan(
    model: &Model,
    relaxation: &mut Relaxation,
    start: &[u64],
    (aim, target): (Aim, Node),
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Exhausted> {
    for round in 0.. {
        let mut search = Search {
            model,
            aim,
            tree: Tree::new(start),
            expanded: FixedBitSet::new(),
            queues: Default::default(),
            seen: FxHashSet::default(),
            dice: Xoshiro256PlusPlus::seed_from_u64(round),
            noise: [1, 4, 12, 30][round as usize % 4],
        };
        // Short searches are tried often, and a long one now and then.
        let patience = FIRST_PATIENCE << (2 * (round + 1).trailing_zeros()).min(20);
        match search.run(relaxation, target, patience, budget) {
            Ok(true) => break,
            Ok(false) => {}
            Err(Halt::Found(path)) => return Ok(Some(path)),
            Err(Halt::Exhausted) => return Err(Exhausted),
        }
    }
    Ok(None)
}

enum Halt {
    Found(Vec<MoveId>),
    Exhausted,
}

impl From<Exhausted> for Halt {
    fn from(_: Exhausted) -> Self {
        Self::Exhausted
    }
}

/// The parent's estimate, and how far the state is from the parent.
type Rank = (u32, u32);

struct Search<'a> {
    model: &'a Model,
    aim: Aim<'a>,
    tree: Tree,
    expanded: FixedBitSet,
    /// Preferred successors; others that bring a value new to their estimate; and the rest.
    queues: [BinaryHeap<Reverse<(Rank, StateId)>>; 3],
    seen: FxHashSet<(u32, Var, u32)>,
    dice: Xoshiro256PlusPlus,
    noise: u32,
}

impl Search<'_> {
    /// Returns whether every state was seen.
    fn run(
        &mut self,
        relaxation: &mut Relaxation,
        target: Node,
        patience: usize,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        self.queues[0].push(Reverse(((0, 0), Tree::ROOT)));
        let (mut best, mut stalled) = (u32::MAX, 0);
        while stalled < patience {
            let first = if stalled < 16 { 0 } else { [0, 1, 0, 1, 0, 2][stalled % 6] };
            let Some(Reverse((_, at))) =
                (0..3).find_map(|queue| self.queues[(first + queue) % 3].pop())
            else {
                return Ok(true);
            };
            self.expanded.grow(self.tree.len());
            if self.expanded.put(at.index()) {
                continue;
            }
            stalled += 1;
            relaxation.explore(&self.tree[at], budget)?;
            let Some(mut plan) = relaxation.plan(target) else { continue };
            if target == relaxation.win {
                plan.cost += RUNNING_CLOCK * self.running_clocks(at, budget)?;
            }
            if plan.cost < best {
                (best, stalled) = (plan.cost, 0);
            }
            self.queue_single_moves(at, plan.cost, budget)?;
            self.queue_errands(at, &plan, budget)?;
        }
        Ok(false)
    }

    /// The state after an open move, if play goes on.
    fn make(
        &mut self,
        at: StateId,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Option<StateId>, Halt> {
        let (model, before) = (self.model, &self.tree[at]);
        if self.aim.is_careful && model.is_careless(before, id) {
            return Ok(None);
        }
        let mut after = before.to_vec();
        let outcome = model.step(&mut after, id, budget)?;
        budget.spend(2)?;
        if (self.aim.is_met)(&Attempt { before, id, after: &after, outcome }) {
            return Err(Halt::Found(self.tree.path(at, id)));
        }
        if !outcome.goes_on() || model[id].is_probe {
            return Ok(None);
        }
        Ok(Some(self.tree.add(&after, (at, id), budget)?.0))
    }

    fn queue(&mut self, queue: usize, (estimate, distance): Rank, state: StateId) {
        let distance = distance + self.dice.next_u32() % self.noise;
        self.queues[queue].push(Reverse(((estimate, distance), state)));
    }

    fn queue_single_moves(
        &mut self,
        at: StateId,
        estimate: u32,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (model, mut open) = (self.model, Vec::new());
        model.open_moves(&self.tree[at], &mut open, budget)?;
        let running = self.running_clocks(at, budget)?;
        for id in open {
            let Some(to) = self.make(at, id, budget)? else { continue };
            budget.spend(4 + model.variables.len() / 8)?;
            let changed = model.live().filter(|&var| {
                !model[var].ticks
                    && model.get(&self.tree[at], var) != model.get(&self.tree[to], var)
            });
            let values: Vec<_> =
                changed.map(|var| (estimate, var, model.get(&self.tree[to], var))).collect();
            let is_novel = values.into_iter().filter(|&value| self.seen.insert(value)).count() > 0;
            let saves_time = self.running_clocks(to, budget)? < running
                && !model.holds(&model.dark, &self.tree[to]);
            let queue = if saves_time { 0 } else { 2 - usize::from(is_novel) };
            self.queue(queue, (estimate.saturating_sub(saves_time.into()), 1), to);
        }
        Ok(())
    }

    /// Walks to each room in turn, and there tries the deeds of the plan.
    fn queue_errands(
        &mut self,
        from: StateId,
        plan: &RelaxedPlan,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let model = self.model;
        let deeds: Vec<_> =
            plan.moves.iter().copied().filter(|&(id, _)| !model[id].is_walk()).collect();
        let is_planned = |id| plan.moves.iter().any(|it| it.0 == id);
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
            for &(id, _) in
                deeds.iter().filter(|(_, room)| room.is_none_or(|room| room.index() == here))
            {
                self.queue_deed(at, id, plan, distance, budget)?;
            }
        }
        let wait = model.move_for(&self.tree[from], Action::Wait).filter(|_| plan.lets_time_pass);
        wait.map_or(Ok(()), |wait| self.queue_deed(from, wait, plan, LAST_RESORT / 2, budget))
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
        let is_in_reach =
            |var| model.get(&self.tree[at], var) == model.get(&self.tree[at], Var::PLAYER);
        let is_take = matches!(model[id].action, Action::Take(_))
            && model[id].rule.assigns.iter().any(|it| is_in_reach(it.var()));
        if !is_take || !model.holds(&model.hands_are_full, &self.tree[at]) {
            return Ok(());
        }
        // Something must go: best what the plan has no use for.
        let is_drop = |&drop: &MoveId| {
            matches!(model[drop].action, Action::Drop(_)) && model.is_open(&self.tree[at], drop)
        };
        let drops: Vec<MoveId> = model.moves_at(&self.tree[at]).filter(is_drop).collect();
        for drop in drops {
            let is_needed = model[drop].rule.assigns.iter().any(|it| plan.kept.contains(&it.var()));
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

    fn running_clocks(&self, at: StateId, budget: &mut Budget) -> Result<u32, Exhausted> {
        let model = self.model;
        budget.spend(model.each_turn.len() / 16)?;
        let ticks = |rule: &&Rule| rule.assigns.iter().any(|it| model[it.var()].is_clock);
        Ok(model
            .each_turn
            .iter()
            .filter(ticks)
            .filter(|rule| model.holds(&rule.test, &self.tree[at]))
            .count() as u32)
    }
}
