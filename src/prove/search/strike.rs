//! Strikes from a play what it does in one room, or between two visits to it, and keeps the rest move
//! for move. That takes no search, and where waiting stands in for what is struck it keeps the timing.

use super::{Aim, Attempt, Draft};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::{Budget, Unsettled};

/// A stretch may take in so many returns to its room, or moves there other than waiting.
const MOST_RETURNS: usize = 4;

struct Striker<'a, 'd> {
    model: &'a Model,
    aim: Aim<'a>,
    draft: &'a mut Draft<'d>,
    /// Before each move.
    states: Vec<Vec<u64>>,
    budget: &'a mut Budget,
}

/// Goes on until nothing more can be struck. Whenever it stops, the draft meets the aim with its last move.
pub(super) fn strike_out(
    (model, start): (&Model, &[u64]),
    aim: Aim,
    draft: &mut Draft,
    budget: &mut Budget,
) -> Result<(), Unsettled> {
    let play = &draft.play;
    let states = model.states_along(start, &play[..play.len().saturating_sub(1)], budget)?;
    let mut striker = Striker { model, aim, draft, states, budget };
    while striker.pass()? {}
    Ok(())
}

impl Striker<'_, '_> {
    fn is_wait(&self, at: usize) -> bool {
        self.model[self.draft.play[at]].action == Action::Wait
    }

    /// From the end back, since a deed is needed only for later ones. Returns whether any was struck.
    fn pass(&mut self) -> Result<bool, Unsettled> {
        let mut has_struck = false;
        for from in (0..self.draft.play.len().saturating_sub(1)).rev() {
            if from > 0 && self.is_wait(from) && self.is_wait(from - 1) {
                continue;
            }
            for to in self.ends_of_stretches(from).into_iter().rev() {
                let only_waits = (from..to).all(|at| self.is_wait(at));
                if self.strike(from, to, false)? || (!only_waits && self.strike(from, to, true)?) {
                    has_struck = true;
                    break;
                }
            }
        }
        Ok(has_struck)
    }

    fn ends_of_stretches(&self, from: usize) -> Vec<usize> {
        let room = |at: usize| self.model.get(&self.states[at], Var::PLAYER);
        // From here on, the room may make no difference.
        let anywhere = self
            .draft
            .play
            .iter()
            .rposition(|&id| self.model[id].room.is_some())
            .map_or(0, |at| at + 1);
        let mut returns = 0;
        let is_near = |&to: &usize| {
            returns += usize::from(!self.is_wait(to - 1));
            returns <= MOST_RETURNS
        };
        (from + 1..self.draft.play.len())
            .filter(|&to| room(to) == room(from) || to >= anywhere)
            .take_while(is_near)
            .collect()
    }

    /// What can then no longer be done is struck as well, unless it is a walk or the last move.
    fn strike(&mut self, from: usize, to: usize, keeps_time: bool) -> Result<bool, Unsettled> {
        let (model, last) = (self.model, self.draft.play.len() - 1);
        let (mut state, mut moves, mut states) =
            (self.states[from].clone(), Vec::new(), Vec::new());
        let wait = model.move_for(&state, Action::Wait).filter(|_| keeps_time);
        if keeps_time && wait.is_none() {
            return Ok(false);
        }
        for at in if keeps_time { from } else { to }..=last {
            let is_possible = |&id: &MoveId| {
                model.is_open(&state, id) && !self.aim.care.forbids(model, &state, id)
            };
            let kept = Some(self.draft.play[at]).filter(|_| at >= to).filter(is_possible);
            let is_vital = at == last || (at >= to && model[self.draft.play[at]].is_walk());
            let id = match kept {
                None if is_vital => return Ok(false),
                _ if let Some(id) = kept.or(wait.filter(is_possible)) => id,
                _ => continue,
            };
            let before = state.clone();
            self.budget.spend(2)?;
            let outcome = model.step(&mut state, id, self.budget)?;
            let attempt = Attempt { before: &before, id, after: &state, outcome };
            if !(if at == last { (self.aim.is_met)(&attempt) } else { outcome.goes_on() }) {
                return Ok(false);
            }
            moves.push(id);
            states.push(before);
        }
        let is_taken = self.draft.offer([&self.draft.play[..from], &moves].concat());
        if is_taken {
            self.states.splice(from.., states);
        }
        Ok(is_taken)
    }
}
