//! Goes to where a deed is to be done, by the nearest way, and does it.

use rustc_hash::FxHashMap;

use super::tree::{StateId, Tree};
use super::{Aim, Attempt};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Test, Var};
use crate::prove::{Budget, Unsettled};

/// Where things tick, a way may open only later, so a walk may pass through one room this often.
const MOST_VISITS: usize = 12;

/// A move that changes more than the player's room, and the room where it was made.
pub(super) type Deed = (MoveId, u32);

/// A play so far.
#[derive(Clone)]
pub(super) struct Progress {
    pub(super) state: Vec<u64>,
    pub(super) moves: Vec<MoveId>,
    pub(super) is_done: bool,
}

pub(super) struct Walker<'a> {
    pub(super) model: &'a Model,
    pub(super) aim: Aim<'a>,
    pub(super) budget: &'a mut Budget,
}

impl Walker<'_> {
    /// Whether the deed lacks something that no walking and waiting can bring.
    pub(super) fn is_hopeless(&self, state: &[u64], (deed, room): Deed) -> bool {
        let (model, mut there) = (self.model, state.to_vec());
        model.put(&mut there, Var::PLAYER, room);
        let is_lacking = |need: &Test| {
            let mut may_change = false;
            need.each_variable(&model.dark, &mut |var| {
                may_change |= model[var].ticks
                    && (model[var].places.is_none() || !matches!(need, Test::Within { .. }))
            });
            !may_change && !model.holds(need, &there)
        };
        model[deed].rule.test.conjuncts().iter().any(is_lacking)
    }

    /// Returns whether the deed could be done. The last must meet the aim, which may take waiting.
    pub(super) fn walk_and_do(
        &mut self,
        progress: &mut Progress,
        deed: Deed,
        is_last: bool,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        if self.is_hopeless(&progress.state, deed) {
            return self.budget.spend(4).map(|()| false);
        }
        let may_wait = model.live().any(|var| model[var].ticks && !model[var].is_clock);
        // Most ways are open at once, and are far cheaper to find as such.
        Ok(self.walk(progress, deed, is_last, 1)?
            || (may_wait && self.walk(progress, deed, is_last, MOST_VISITS)?))
    }

    fn walk(
        &mut self,
        progress: &mut Progress,
        (deed, room): Deed,
        is_last: bool,
        most_visits: usize,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        self.budget.spend(8 + model.variables.len() / 8)?;
        let (mut tree, mut visits) =
            (Tree::new(&progress.state), FxHashMap::<u32, usize>::default());
        let (mut at, mut after) = (Tree::ROOT, progress.state.clone());
        while at.index() < tree.len() {
            let before = tree[at].to_vec();
            let is_there = model.get(&before, Var::PLAYER) == room;
            self.budget.spend(4 + model.moves_at(&before).size_hint().0 / 8)?;
            // To wait reads better than to pace up and down, so it is tried first.
            let wait = (most_visits > 1).then(|| model.move_for(&before, Action::Wait)).flatten();
            let walks = model.moves_at(&before).filter(|&id| model[id].is_walk());
            let moves: Vec<MoveId> =
                is_there.then_some(deed).into_iter().chain(wait).chain(walks).collect();
            for id in moves.into_iter().filter(|&id| model.is_open(&before, id)) {
                after.copy_from_slice(&before);
                let outcome = model.step(&mut after, id, self.budget)?;
                let is_done =
                    (self.aim.is_met)(&Attempt { before: &before, id, after: &after, outcome });
                if self.aim.is_careful && model.is_careless(&before, id) {
                    continue;
                } else if is_done || (id == deed && is_there && outcome.goes_on() && !is_last) {
                    progress.moves.extend(tree.path(at, id));
                    (progress.state, progress.is_done) = (after, is_done);
                    return Ok(true);
                }
                let visits = visits.entry(model.get(&after, Var::PLAYER)).or_default();
                let is_waiting_it_out = is_last && is_there && id == deed && most_visits == 1;
                let may_visit = *visits < most_visits || is_waiting_it_out;
                if outcome.goes_on() && model.is_mere_walk(&before, &after) && may_visit {
                    *visits += usize::from(tree.add(&after, (at, id), self.budget)?.1);
                }
            }
            at = StateId::new(at.index() + 1);
        }
        Ok(false)
    }
}
