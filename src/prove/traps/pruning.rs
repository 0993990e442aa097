//! Makes the play through a trap as short as it can be made, so that it still ends with the fatal move.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

use super::candidate::{Examiner, FOR_A_GLANCE, FOR_A_WIN};
use super::dead_ends::Abstraction;
use crate::prove::lower::{MoveId, Var};
use crate::prove::search::{self, Aim, Attempt, Guide, Problem, shorten};
use crate::prove::{Budget, Unsettled};

/// A known win, as ways to another: what is left of it before the fatal move, and all of it.
pub(super) struct WayOn {
    rest: Rc<Guide>,
    whole: Rc<Guide>,
}

impl Examiner<'_, '_, '_, '_> {
    /// `win` makes all the moves of `play` but the last. A win from before that move stays known.
    pub(super) fn shorten(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
        win: &[MoveId],
    ) -> Result<(), Unsettled> {
        let model = self.oracle.model;
        self.bring_forward(play, abstraction)?;
        let shared = play.len().saturating_sub(1);
        let before = self.states(play)?.swap_remove(shared);
        let known = WayOn {
            rest: self.guide_of(&before, win.get(shared..).unwrap_or_default())?,
            whole: self.guide_of(&model.start(), win)?,
        };
        // Asking for a win at every try is dear, so it is first asked for only at the end.
        for way_on in [None, Some(&known)] {
            let mut shorter = play.clone();
            self.prune(&mut shorter, abstraction, way_on)?;
            if shorter == *play {
                break;
            }
            let earlier = &shorter[..shorter.len() - 1];
            let before = self.states(earlier)?.swap_remove(earlier.len());
            let found = match known.rest.win_from(model, &before, self.budget)? {
                None => self.find_win_near(&before, &known.whole, FOR_A_WIN / 3)?,
                found => found,
            };
            if let Some(found) = found {
                self.inquiry.prover.replay_win(
                    model,
                    self.inquiry.game,
                    &[earlier, &found].concat(),
                )?;
                *play = shorter;
                break;
            }
        }
        Ok(())
    }

    /// Makes the last move at the first chance where it is as fatal. What wins later wins from there.
    fn bring_forward(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
    ) -> Result<(), Unsettled> {
        let (model, states) = (self.oracle.model, self.states(play)?);
        let Some(&last) = play.last().filter(|&&id| model[id].has_effects()) else { return Ok(()) };
        let outset = self.budget.left();
        for (at, before) in states[..play.len() - 1].iter().enumerate() {
            let mut after = before.clone();
            if outset - self.budget.left() < shorten::allowance(play) / 4
                && model.is_open(before, last)
                && model.step(&mut after, last, self.budget)?.goes_on()
                && self.is_lost(abstraction, &after)?
            {
                play.splice(at.., [last]);
                break;
            }
        }
        Ok(())
    }

    /// Leaves out whatever the last move does not need in order to do the same harm. With a
    /// `way_on`, a win from just before the move must still be found.
    pub(super) fn prune(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
        way_on: Option<&WayOn>,
    ) -> Result<(), Unsettled> {
        let (model, states) = (self.oracle.model, self.states(play)?);
        let Some([before, after]) = states.last_chunk() else { return Ok(()) };
        let (mut after, mut waited) = (after, before.clone());
        // If the turn does the harm whatever is typed, WAIT shows that best.
        if let Some(wait) = model.wait(&mut waited, self.budget)?
            && self.is_lost(abstraction, &waited)?
        {
            play.splice(play.len() - 1.., [wait]);
            after = &waited;
        }
        let changed = |from: &[u64], to: &[u64]| {
            model.lasting_changes(from, to).into_iter().map(|it| it.0).collect_vec()
        };
        let (last, harm) = (play.last().copied(), changed(before, after));
        // Asking the abstraction is dear. So the same clocks must run out, and a turn that shows no harm
        // must end in the same room.
        let has_stopped = |&var: &Var| {
            model[var].is_clock && [0, model[var].size - 1].contains(&model.get(after, var))
        };
        let stopped = model.changed(before, after).filter(has_stopped);
        let alike = stopped.chain(harm.is_empty().then_some(Var::PLAYER)).collect_vec();
        let allowance = shorten::allowance(play);
        let asking = RefCell::new((&mut self.oracle, Budget::new(allowance)));
        let is_met = |attempt: &Attempt| {
            let (oracle, budget) = &mut *asking.borrow_mut();
            Some(attempt.id) == last
                && attempt.outcome.goes_on()
                && alike.iter().all(|&it| model.get(attempt.after, it) == model.get(after, it))
                && harm == changed(attempt.before, attempt.after)
                && oracle.is_lost(abstraction, attempt.after, budget) == Ok(true)
                && oracle.is_lost(abstraction, attempt.before, budget) == Ok(false)
                && way_on.is_none_or(|WayOn { rest, whole }| {
                    let problem = Problem::win(oracle.relaxation, Rc::clone(whole));
                    let wins = |it: &mut _| match rest.win_from(model, attempt.before, it)? {
                        None => search::plan(oracle.relaxation, attempt.before, problem, it),
                        found => Ok(found),
                    };
                    matches!(budget.at_most(FOR_A_GLANCE / 3, wins), Ok(Some(_)))
                })
        };
        let aim = Aim { is_met: &is_met, care: self.care };
        self.budget.at_most(allowance, |it| shorten::prune(model, aim, play, it));
        self.budget.spend((allowance - asking.into_inner().1.left()) as usize)
    }
}
