//! Makes the play through a trap as short as it can be made, so that it still ends with the fatal move.

use std::cell::RefCell;

use super::candidate::{Examiner, FOR_A_WIN};
use super::dead_ends::Abstraction;
use crate::prove::Unsettled;
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::search::{Aim, Attempt, Draft, Guide, Progress, shorten};

impl Examiner<'_, '_, '_, '_> {
    /// `win` makes all the moves of `play` but the last. A win from before that move stays known.
    pub(super) fn shorten(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
        win: &[MoveId],
    ) -> Result<(), Unsettled> {
        _ = self.granting(shorten::allowance(play) / 4, |it| it.bring_forward(play, abstraction));
        let (earlier, rest) = win.split_at(play.len().saturating_sub(1).min(win.len()));
        let known = RefCell::new([earlier.to_vec(), rest.to_vec()]);
        self.prune(play, abstraction, |it, earlier, units| {
            let found = it.granting(units, |it| it.win_after(earlier, &known.borrow(), units));
            found.ok().flatten().map(|rest| known.replace([earlier.into(), rest])).is_some()
        });
        // From the start, the win is the game's own.
        if !win.is_empty() {
            self.inquiry.prover.replay_win(
                self.oracle.model,
                self.inquiry.game,
                &known.take().concat(),
            )?;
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
        for (at, before) in states[..play.len() - 1].iter().enumerate() {
            let mut after = before.clone();
            if model.is_open(before, last)
                && model.step(&mut after, last, self.budget)?.goes_on()
                && self.is_lost(abstraction, &after)?
            {
                play.splice(at.., [last]);
                break;
            }
        }
        Ok(())
    }

    /// Leaves out whatever the last move does not need in order to do the same harm. The moves before it
    /// must still be found hopeful, by a search of so many units. A trap that is found late gets as
    /// much for this as any other.
    pub(super) fn prune(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
        is_hopeful: impl Fn(&mut Self, &[MoveId], u64) -> bool,
    ) {
        let (allowance, is_fatal) =
            (shorten::allowance(play), |it: &mut Self, draft: &[MoveId]| {
                it.ends_fatally(draft, abstraction) == Ok(true)
            });
        let is_hopeful = |it: &mut Self, draft: &[MoveId], units: u64| {
            is_hopeful(it, &draft[..draft.len() - 1], units)
        };
        // Wherever it is stopped, the play is still one through the trap.
        _ = self.granting(6 * allowance, |it| -> Result<(), Unsettled> {
            it.end_with_waiting(play, abstraction)?;
            let careful = it.with_care(play)?;
            if let Some(careful) =
                careful.filter(|draft| is_fatal(it, draft) && is_hopeful(it, draft, allowance / 2))
            {
                *play = careful;
            }
            // A win is dear to find, so it is first sought only after what is left of every cut.
            let boldest =
                it.granting(2 * allowance, |it| it.cut_down(play, abstraction, is_fatal))?;
            if boldest == *play || is_hopeful(it, &boldest, allowance.max(FOR_A_WIN / 3)) {
                *play = boldest;
            } else {
                // Each search gets a part of what is left, since those that fail use it all.
                let will_do = |it: &mut Self, draft: &[MoveId]| {
                    is_fatal(it, draft) && is_hopeful(it, draft, it.budget.left() / 16)
                };
                *play = it.cut_down(play, abstraction, will_do)?;
            }
            Ok(())
        });
    }

    /// Whether the abstraction first sees the loss after the last move.
    fn ends_fatally(
        &mut self,
        play: &[MoveId],
        abstraction: &Abstraction,
    ) -> Result<bool, Unsettled> {
        let states = self.states(play)?;
        let Some([before, after]) = states.last_chunk() else { return Ok(false) };
        Ok(self.is_lost(abstraction, after)? && !self.is_lost(abstraction, before)?)
    }

    /// The same play for one who puts things down only with full hands, if it differs. A thing that was
    /// dropped only to free a hand is then not thought to have been left behind.
    fn with_care(&mut self, play: &[MoveId]) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (model, care, states) = (self.oracle.model, self.care.or_careful(), self.states(play)?);
        if care.allows(model, play, &states) {
            return Ok(None);
        }
        let mut careful = Progress::new(&[], &states[0]);
        Guide::of_moves(model, play, &states).go_on_regardless(
            model,
            &mut careful,
            ..,
            care,
            self.budget,
        )?;
        Ok((!careful.is_done && careful.moves.last() == play.last()).then_some(careful.moves))
    }

    /// If the turn does the harm whatever is typed, WAIT shows that best.
    fn end_with_waiting(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
    ) -> Result<(), Unsettled> {
        let Some((_, earlier)) = play.split_last() else { return Ok(()) };
        let mut state = self.end_of(earlier)?;
        if let Some(wait) = self.oracle.model.wait(&mut state, self.budget)?
            && self.is_lost(abstraction, &state)?
        {
            play.splice(play.len() - 1.., [wait]);
        }
        Ok(())
    }

    /// Makes each cut after which the last move seems to do the same harm, and that `will_do`.
    fn cut_down(
        &mut self,
        play: &[MoveId],
        abstraction: &Abstraction,
        will_do: impl Fn(&mut Self, &[MoveId]) -> bool,
    ) -> Result<Vec<MoveId>, Unsettled> {
        let (model, states) = (self.oracle.model, self.states(play)?);
        // No cut may make a careful play careless.
        let care = Some(self.care.or_careful())
            .filter(|it| it.allows(model, play, &states))
            .unwrap_or(self.care);
        let Some([before, after]) = states.last_chunk() else { return Ok(play.into()) };
        let (harm, is_plain) =
            (harm_of(model, before, after), *abstraction == Abstraction::Relaxation);
        let alike = stopped_clocks(model, before, after);
        let allowance = shorten::allowance(play);
        let (mut budget, examiner) = (self.budget.apart(allowance), RefCell::new(self));
        let is_lost =
            |state: &[u64]| examiner.borrow_mut().is_lost(&Abstraction::Relaxation, state);
        let is_part_of_the_harm = |changed: Vec<Var>| {
            changed.is_empty() == harm.is_empty() && changed.iter().all(|it| harm.contains(it))
        };
        let is_met = |attempt: &Attempt| {
            Some(&attempt.id) == play.last()
                && attempt.outcome.goes_on()
                && alike.iter().all(|&it| model.get(attempt.after, it) == model.get(after, it))
                && is_part_of_the_harm(harm_of(model, attempt.before, attempt.after))
                && (!is_plain || is_lost(attempt.after) == Ok(true))
                && is_lost(attempt.before) == Ok(false)
        };
        let will_do = |draft: &[MoveId]| will_do(&mut examiner.borrow_mut(), draft);
        let mut draft = Draft::new(model, play.into(), &will_do);
        shorten::prune_draft(
            (model, &model.start()),
            Aim { is_met: &is_met, care },
            &mut draft,
            &mut budget,
        );
        _ = examiner.borrow_mut().budget.spend((allowance - budget.left()) as usize);
        Ok(draft.play)
    }
}

/// What a step changes for good, and the player if it moves them.
fn harm_of(model: &Model, before: &[u64], after: &[u64]) -> Vec<Var> {
    let moved = model.changed(before, after).filter(|&var| var == Var::PLAYER);
    model.lasting_changes(before, after).into_iter().map(|fact| fact.0).chain(moved).collect()
}

/// The same clocks must run out in a shorter play.
fn stopped_clocks(model: &Model, before: &[u64], after: &[u64]) -> Vec<Var> {
    let has_stopped = |&var: &Var| {
        model[var].is_clock && [0, model[var].size - 1].contains(&model.get(after, var))
    };
    model.changed(before, after).filter(has_stopped).collect()
}
