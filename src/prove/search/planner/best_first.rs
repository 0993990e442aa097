//! Greedy best-first search, guided by relaxed plans.
//!
//! A preferred successor is "walk somewhere, and do there what the relaxed plan asks", so that
//! corridors are no plateaus. Every single move is a successor too, so nothing is out of its reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Halt;
use super::strategy::{Milestones, Strategy};
use crate::prove::lower::{Model, MoveId, Rule, Var};
use crate::prove::relax::{Node, Relaxation};
use crate::prove::search::tree::{StateId, Tree};
use crate::prove::search::{Aim, Attempt};
use crate::prove::{Budget, Unsettled};

/// On a plateau, newer successors wait so much longer for each state that came no nearer.
const AGEING: u32 = 4;
/// Added to the estimate: a little more than a deed, so that a lamp is put out between errands.
const RUNNING_CLOCK: u32 = 5;

/// The parent's estimate, and how far the state is from the parent.
type Rank = (u32, u32);

pub(super) struct Search<'a> {
    pub(super) model: &'a Model,
    aim: Aim<'a>,
    pub(super) tree: Tree,
    /// For each state, those that the play to it has left.
    milestones: Vec<Milestones>,
    expanded: FixedBitSet,
    /// Preferred successors; others that bring a value new to their estimate; and the rest.
    queues: [BinaryHeap<Reverse<(Rank, StateId)>>; 3],
    seen: FxHashSet<(u32, Var, u32)>,
    rng: Xoshiro256PlusPlus,
    noise: u32,
    /// How many states in a row have come no nearer.
    stalled: usize,
    /// States with emptied hands, and the estimate from before.
    pub(super) unloaded: FxHashMap<StateId, u32>,
    strategy: Strategy,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        model: &'a Model,
        aim: Aim<'a>,
        strategy: Strategy,
        (start, milestones): (&[u64], Milestones),
        rng: Xoshiro256PlusPlus,
        noise: u32,
    ) -> Self {
        Self {
            model,
            aim,
            tree: Tree::new(start),
            milestones: vec![milestones.left_after(model, start)],
            expanded: FixedBitSet::new(),
            queues: Default::default(),
            seen: FxHashSet::default(),
            rng,
            noise,
            stalled: 0,
            unloaded: FxHashMap::default(),
            strategy,
        }
    }

    /// Returns the play that came nearest, or None if every state was seen.
    pub(super) fn run(
        &mut self,
        relaxation: &mut Relaxation,
        target: Node,
        patience: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Halt> {
        self.queues[0].push(Reverse(((0, 0), Tree::ROOT)));
        let mut best = (u32::MAX, Tree::ROOT);
        while self.stalled < patience {
            let first = if self.stalled < 16 { 0 } else { [0, 1, 0, 1, 0, 2][self.stalled % 6] };
            let Some(Reverse((_, at))) =
                (0..3).find_map(|queue| self.queues[(first + queue) % 3].pop())
            else {
                return Ok(None);
            };
            self.expanded.grow(self.tree.len());
            if self.expanded.put(at.index()) {
                continue;
            }
            self.stalled += 1;
            relaxation.explore_for(&self.tree[at], target, budget)?;
            let left = &self.milestones[at.index()];
            let Some(mut plan) = self.strategy.plan(relaxation, target, left) else { continue };
            if target == relaxation.win {
                plan.cost += RUNNING_CLOCK * self.running_clocks(at, budget)?;
            }
            if plan.cost < best.0 {
                (best, self.stalled) = ((plan.cost, at), 0);
                if self.strategy == Strategy::OneByOne && left.len() == 0 {
                    break;
                }
            }
            plan.cost = self.unloaded.get(&at).map_or(plan.cost, |&before| before.min(plan.cost));
            self.queue_single_moves(at, plan.cost, budget)?;
            self.queue_errands(at, &plan, budget)?;
            if self.strategy == Strategy::OneByOne {
                self.queue_unloading(at, &plan, budget)?;
            }
        }
        Ok(Some(self.tree.path_to(best.1)))
    }

    /// The state after an open move, if play goes on.
    pub(super) fn make(
        &mut self,
        at: StateId,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Option<StateId>, Halt> {
        let (model, before) = (self.model, &self.tree[at]);
        if self.aim.care.forbids(model, before, id) {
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
        let (to, _) = self.tree.add(&after, (at, id), budget)?;
        let left = self.milestones[at.index()].left_after(model, &after);
        budget.spend(left.len() / 8)?;
        self.milestones.resize(self.tree.len(), left);
        Ok(Some(to))
    }

    pub(super) fn queue(&mut self, queue: usize, (estimate, distance): Rank, state: StateId) {
        let distance = distance + AGEING * self.stalled as u32 + self.rng.next_u32() % self.noise;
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
            let saves_time = self.running_clocks(to, budget)? < running;
            let queue = if saves_time { 0 } else { 2 - usize::from(is_novel) };
            self.queue(queue, (estimate.saturating_sub(saves_time.into()), 1), to);
        }
        Ok(())
    }

    pub(super) fn running_clocks(
        &self,
        at: StateId,
        budget: &mut Budget,
    ) -> Result<u32, Unsettled> {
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
