//! Makes the play through a trap as short as it can be made, so that it still ends with the fatal move.

use std::cell::RefCell;

use itertools::Itertools;

use super::candidate::{Examiner, FOR_A_GLANCE, FOR_A_WIN};
use super::dead_ends::Abstraction;
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::search::{Aim, Attempt, Care, Draft, Guide, Progress, shorten};
use crate::prove::{Budget, Unsettled};

impl Examiner<'_, '_, '_, '_> {
    /// `win` makes all the moves of `play` but the last. A win from before that move stays known.
    pub(super) fn shorten(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
        win: &[MoveId],
    ) -> Result<(), Unsettled> {
        self.bring_forward(play, abstraction)?;
        let (earlier, rest) = win.split_at(play.len().saturating_sub(1).min(win.len()));
        let known = RefCell::new([earlier.to_vec(), rest.to_vec()]);
        self.prune(play, abstraction, |it, earlier, units| {
            let found = it.win_after(earlier, &known.borrow(), units)?;
            Ok(found.map(|rest| known.replace([earlier.into(), rest])).is_some())
        })?;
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

    /// Leaves out whatever the last move does not need in order to do the same harm. The moves before it
    /// must still be found hopeful, by a search of so many units.
    pub(super) fn prune(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
        is_hopeful: impl Fn(&mut Self, &[MoveId], u64) -> Result<bool, Unsettled>,
    ) -> Result<(), Unsettled> {
        self.end_with_waiting(play, abstraction)?;
        let will_do = |it: &mut Self, draft: &[MoveId], units: u64| {
            let (end, earlier) = (it.end_of(draft)?, &draft[..draft.len() - 1]);
            Ok::<_, Unsettled>(it.is_lost(abstraction, &end)? && is_hopeful(it, earlier, units)?)
        };
        if let Some(careful) = self.with_care(play)?
            && will_do(self, &careful, FOR_A_WIN / 3)?
        {
            *play = careful;
        }
        // Those tests are dear, so they are first put only to what is left after every cut.
        let outset = self.budget.left();
        let boldest = self.cut_down(play, abstraction, |_, _| true)?;
        if boldest == *play || will_do(self, &boldest, FOR_A_WIN / 3)? {
            *play = boldest;
        } else {
            // Each test gets a part of what is left, since those that fail use it all.
            let allowance = 4 * shorten::allowance(play);
            *play = self.cut_down(play, abstraction, |it, draft| {
                let units = allowance.saturating_sub(outset - it.budget.left()) / 16;
                units > FOR_A_GLANCE / 10 && will_do(it, draft, units) == Ok(true)
            })?;
        }
        Ok(())
    }

    /// The same play for one who puts things down only with full hands, if it differs. A thing that was
    /// dropped only to free a hand is then not thought to have been left behind.
    fn with_care(&mut self, play: &[MoveId]) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (model, care, states) = (self.oracle.model, Care::Careful(&[]), self.states(play)?);
        if care.forbidden(model, play, &states).next().is_none() {
            return Ok(None);
        }
        let mut careful = Progress::new(&[], &states[0]);
        Guide::of_moves(model, play, &states).go_on_regardless(
            model,
            &mut careful,
            0,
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
        let is_careful = Care::Careful(&[]).forbidden(model, play, &states).next().is_none();
        let care = if is_careful { Care::Careful(&[]) } else { self.care };
        let Some([before, after]) = states.last_chunk() else { return Ok(play.into()) };
        let (harm, is_plain) =
            (lasting_changes(model, before, after), *abstraction == Abstraction::Relaxation);
        let alike = to_keep_alike(model, [before, after], abstraction);
        let allowance = shorten::allowance(play).min(self.budget.left());
        let (examiner, asking) = (RefCell::new(self), RefCell::new(Budget::new(allowance)));
        let is_lost = |state: &[u64]| {
            let oracle = &mut examiner.borrow_mut().oracle;
            oracle.is_lost(&Abstraction::Relaxation, state, &mut asking.borrow_mut())
        };
        let is_part_of_the_harm = |changed: Vec<Var>| {
            changed.is_empty() == harm.is_empty() && changed.iter().all(|it| harm.contains(it))
        };
        let is_met = |attempt: &Attempt| {
            Some(&attempt.id) == play.last()
                && attempt.outcome.goes_on()
                && alike.iter().all(|&it| model.get(attempt.after, it) == model.get(after, it))
                && is_part_of_the_harm(lasting_changes(model, attempt.before, attempt.after))
                && (!is_plain || is_lost(attempt.after) == Ok(true))
                && is_lost(attempt.before) == Ok(false)
        };
        let will_do = |draft: &[MoveId]| will_do(&mut examiner.borrow_mut(), draft);
        let (mut draft, mut budget) =
            (Draft::new(model, play.into(), &will_do), Budget::new(allowance));
        shorten::prune_draft(
            (model, &model.start()),
            Aim { is_met: &is_met, care },
            &mut draft,
            &mut budget,
        );
        examiner
            .borrow_mut()
            .budget
            .spend((2 * allowance - budget.left() - asking.borrow().left()) as usize)?;
        Ok(draft.play)
    }
}

fn lasting_changes(model: &Model, before: &[u64], after: &[u64]) -> Vec<Var> {
    model.lasting_changes(before, after).into_iter().map(|fact| fact.0).collect()
}

/// What a shorter play must leave as the fatal step does. The same clocks must run out. A proof that is
/// too dear to ask for at every cut is likelier to hold if the harm, or else the room, and all that it
/// tracks are the same too.
fn to_keep_alike(
    model: &Model,
    [before, after]: [&[u64]; 2],
    abstraction: &Abstraction,
) -> Vec<Var> {
    let has_stopped = |&var: &Var| {
        model[var].is_clock && [0, model[var].size - 1].contains(&model.get(after, var))
    };
    let mut alike = model.changed(before, after).filter(has_stopped).collect_vec();
    if *abstraction != Abstraction::Relaxation {
        let harm = lasting_changes(model, before, after);
        alike.extend(if harm.is_empty() { vec![Var::PLAYER] } else { harm });
    }
    if let Abstraction::Flow(tracked) = abstraction {
        alike.extend(tracked.iter().filter(|&&var| !model.is_timer(var)));
    }
    alike
}
