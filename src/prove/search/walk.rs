//! Goes to where a deed is to be done, by the nearest way, and does it.

use rustc_hash::FxHashMap;

use super::tree::{StateId, Tree};
use super::{Aim, Attempt};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Test, Var};
use crate::prove::{Budget, Unsettled};

/// Where things tick, a way may open only later, so a walk may pass through one room up to this often.
const MOST_VISITS: usize = 32;

/// A move that changes more than the player's room, and the room where it was made.
pub(super) type Deed = (MoveId, u32);

/// The deeds of a play, each with its place in it. The last move counts as one.
pub(super) fn deeds_along(
    model: &Model,
    play: &[MoveId],
    states: &[Vec<u64>],
) -> Vec<(usize, Deed)> {
    let is_deed = |&at: &usize| {
        at + 1 == play.len()
            || !model[play[at]].is_idle()
            || !model.is_mere_walk(&states[at], &states[at + 1])
    };
    (0..play.len())
        .filter(is_deed)
        .map(|at| (at, (play[at], model.get(&states[at], Var::PLAYER))))
        .collect()
}

/// A play so far.
#[derive(Clone)]
pub(in crate::prove) struct Progress {
    pub(in crate::prove) state: Vec<u64>,
    pub(in crate::prove) moves: Vec<MoveId>,
    pub(in crate::prove) is_done: bool,
}

impl Progress {
    pub(in crate::prove) fn new(moves: &[MoveId], state: &[u64]) -> Self {
        Self { state: state.into(), moves: moves.into(), is_done: false }
    }

    /// Makes the move, if it is open and play goes on after it. Returns whether it did.
    pub(in crate::prove) fn make(
        &mut self,
        model: &Model,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let mut after = self.state.clone();
        let is_made = model.is_open(&after, id) && model.step(&mut after, id, budget)?.goes_on();
        if is_made {
            self.moves.push(id);
            self.state = after;
        }
        Ok(is_made)
    }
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
                // A ferry comes round again, but time brings no thing to a given place, or into the hand.
                let is_fixed = model.is_portable(var) && matches!(need, Test::Within { .. });
                may_change |= model[var].ticks && !is_fixed;
            });
            !may_change && !model.holds(need, &there)
        };
        model[deed].rule.test.conjuncts().iter().any(is_lacking)
    }

    /// TAKE has a move for each place that a thing may be taken from, and they stand together. Gives the
    /// one that is not hopeless, with a hand free if need be.
    pub(super) fn fitting(&self, state: &[u64], deed @ (id, room): Deed) -> Deed {
        let (model, mut lighter) = (self.model, state.to_vec());
        model.put(&mut lighter, Var::CARRIED, 0);
        let subject = |id: MoveId| (model[id].rule.line, model[id].rule.handled());
        let is_beside = |other: &MoveId| subject(*other) == subject(id);
        let before = (0..id.index()).rev().map(MoveId::new).take_while(is_beside);
        let after = (id.index()..model.moves.len()).map(MoveId::new).take_while(is_beside);
        let alike = after.chain(before).filter(|&other| model[other].action == model[id].action);
        alike.map(|other| (other, room)).find(|&it| !self.is_hopeless(&lighter, it)).unwrap_or(deed)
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
        if model.get(&progress.state, Var::PLAYER) == deed.1
            && !is_last
            && self.do_here(progress, deed.0)?
        {
            return Ok(true);
        }
        self.walk_or_wait(progress, Some(deed), is_last)
    }

    /// Returns whether a way was found.
    pub(super) fn walk_to(
        &mut self,
        progress: &mut Progress,
        room: u32,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        let is_there = |state: &[u64]| model.get(state, Var::PLAYER) == room;
        if !is_there(&progress.state) {
            let is_met = |it: &Attempt| it.outcome.goes_on() && is_there(it.after);
            let aim = Aim { is_met: &is_met, ..self.aim };
            Walker { model, aim, budget: self.budget }.walk_or_wait(progress, None, false)?;
            progress.is_done = false;
        }
        Ok(is_there(&progress.state))
    }

    fn walk_or_wait(
        &mut self,
        progress: &mut Progress,
        deed: Option<Deed>,
        is_last: bool,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        let cyclic = model.live().filter(|&var| model[var].ticks && !model[var].is_clock);
        let round = cyclic.map(|var| model[var].size as usize).sum::<usize>().min(MOST_VISITS);
        // Most ways are open at once, and are far cheaper to find as such.
        Ok(self.walk(progress, deed, is_last, 1)?
            || (round > 1 && self.walk(progress, deed, is_last, round)?))
    }

    /// Makes the move, if it is open and allowed, and either meets the aim or lets play go on.
    pub(super) fn do_here(
        &mut self,
        progress: &mut Progress,
        id: MoveId,
    ) -> Result<bool, Unsettled> {
        let (model, before) = (self.model, &progress.state);
        if !model.is_open(before, id) || self.aim.care.forbids(model, before, id) {
            return Ok(false);
        }
        let mut after = before.clone();
        self.budget.spend(4)?;
        let outcome = model.step(&mut after, id, self.budget)?;
        let is_done = (self.aim.is_met)(&Attempt { before, id, after: &after, outcome });
        if is_done || outcome.goes_on() {
            progress.moves.push(id);
            (progress.state, progress.is_done) = (after, is_done);
        }
        Ok(is_done || outcome.goes_on())
    }

    fn walk(
        &mut self,
        progress: &mut Progress,
        deed: Option<Deed>,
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
            let here = deed.filter(|it| model.get(&before, Var::PLAYER) == it.1).map(|it| it.0);
            self.budget.spend(4 + model.moves_at(&before).size_hint().0 / 8)?;
            // To wait reads better than to pace up and down, so it is tried first.
            let wait = (most_visits > 1).then(|| model.move_for(&before, Action::Wait)).flatten();
            let walks = model.moves_at(&before).filter(|&id| model[id].is_walk());
            let moves: Vec<MoveId> = here.into_iter().chain(wait).chain(walks).collect();
            for id in moves.into_iter().filter(|&id| model.is_open(&before, id)) {
                after.copy_from_slice(&before);
                let outcome = model.step(&mut after, id, self.budget)?;
                let is_done =
                    (self.aim.is_met)(&Attempt { before: &before, id, after: &after, outcome });
                if self.aim.care.forbids(model, &before, id) {
                    continue;
                } else if is_done || (here == Some(id) && outcome.goes_on() && !is_last) {
                    progress.moves.extend(tree.path(at, id));
                    (progress.state, progress.is_done) = (after, is_done);
                    return Ok(true);
                }
                let visits = visits.entry(model.get(&after, Var::PLAYER)).or_default();
                let is_waiting_it_out = is_last && here == Some(id) && most_visits == 1;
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
