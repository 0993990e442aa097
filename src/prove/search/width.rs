//! Breadth-first search that keeps a state only if it is novel. It needs no estimate, so it crosses
//! a plateau where the relaxation is blind.
//!
//! A state is novel if some fact holds in it that has not yet held in its situation: the player's
//! room, and the last few ticks of each timer.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tree::{StateId, Tree};
use super::{Aim, Attempt};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::{Budget, Unsettled};

/// The values of a counter from here up count as one.
const MOST_TICKS: u32 = 8;

/// A play from `start` that meets `aim`. None proves nothing.
pub(super) fn novel_play(
    model: &Model,
    start: &[u64],
    aim: Aim,
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Unsettled> {
    let (mut tree, mut novelty) = (Tree::new(start), Novelty::new(model));
    let (mut at, mut open, mut after) = (Tree::ROOT, Vec::new(), start.to_vec());
    novelty.admit(start, budget)?;
    while at.index() < tree.len() {
        let before = tree[at].to_vec();
        model.open_moves(&before, &mut open, budget)?;
        for &id in open.iter().filter(|&&id| !aim.care.forbids(model, &before, id)) {
            after.copy_from_slice(&before);
            let outcome = model.step(&mut after, id, budget)?;
            if (aim.is_met)(&Attempt { before: &before, id, after: &after, outcome }) {
                return Ok(Some(tree.path(at, id)));
            }
            if outcome.goes_on() && !model[id].is_probe && novelty.admit(&after, budget)? {
                tree.add(&after, (at, id), budget)?;
            }
        }
        at = StateId::new(at.index() + 1);
    }
    Ok(None)
}

struct Novelty<'a> {
    model: &'a Model,
    timers: Vec<Var>,
    /// Each variable, the number of its first fact, and whether it can be put down anywhere.
    variables: Vec<(Var, usize, bool)>,
    facts: usize,
    /// By the hash of a situation, the facts that have held in it.
    seen: FxHashMap<u64, FixedBitSet>,
}

impl<'a> Novelty<'a> {
    fn new(model: &'a Model) -> Self {
        let is_counter = |var: Var| model[var].places.is_none() && model[var].size > 2;
        let (timers, others): (Vec<Var>, Vec<Var>) = model
            .live()
            .filter(|&var| var != Var::PLAYER && var != Var::CARRIED)
            .partition(|&var| model[var].ticks && is_counter(var));
        let mut is_portable = FixedBitSet::with_capacity(model.variables.len());
        let drops = model.moves.iter().filter(|it| matches!(it.action, Action::Drop(_)));
        is_portable.extend(drops.flat_map(|it| &it.rule.assigns).map(|it| it.var().index()));
        let (mut variables, mut facts) = (Vec::new(), 1);
        for var in others {
            variables.push((var, facts, is_portable[var.index()]));
            facts += if is_portable[var.index()] { 3 } else { model[var].size as usize };
        }
        Self { model, timers, variables, facts, seen: FxHashMap::default() }
    }

    /// Notes the facts of `state`, and returns whether one is new.
    fn admit(&mut self, state: &[u64], budget: &mut Budget) -> Result<bool, Unsettled> {
        let model = self.model;
        let here = model.get(state, Var::PLAYER);
        let situation = self.timers.iter().fold(u64::from(here), |hash, &timer| {
            FxBuildHasher.hash_one((hash, model.get(state, timer).min(MOST_TICKS)))
        });
        let is_new = !self.seen.contains_key(&situation);
        budget
            .spend(1 + self.variables.len() / 16 + usize::from(is_new) * (8 + self.facts / 32))?;
        let seen =
            self.seen.entry(situation).or_insert_with(|| FixedBitSet::with_capacity(self.facts));
        let mut is_novel = !seen.put(0);
        for &(var, first, is_portable) in &self.variables {
            let fact = match model.get(state, var) {
                value if !is_portable => value as usize,
                place if place == here => 0,
                place if place == model.held => 1,
                _ => 2,
            };
            is_novel |= !seen.put(first + fact);
        }
        Ok(is_novel)
    }
}
