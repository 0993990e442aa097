//! From a play that ends doomed to the move that doomed it.
//!
//! A trap needs a proof of doom after its move, and a win from before it. A sharper relaxation may show
//! that the game was lost earlier. If it does not, and yet the planner finds no win, all that is
//! claimed is that the game is lost by here.

use std::cell::RefCell;

use itertools::Itertools;

use super::Trap;
use super::cause::Scene;
use super::dead_ends::{Abstraction, DeadEndOracle};
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::search::{self, Aim, Attempt, Problem, shorten};
use crate::prove::{Budget, Unsettled};
use crate::world::Name;

/// The most that may go into the search for a win, and into the search for a sharper abstraction.
const FOR_A_WIN: u64 = 6_000_000;
const FOR_AN_ABSTRACTION: u64 = 1_000_000;
/// How many of a play's last deeds are asked whether they lost it.
const MOST_DEEDS: usize = 8;

pub(super) struct Candidate {
    pub(super) play: Vec<MoveId>,
    /// It proves that the play ends doomed.
    pub(super) abstraction: Abstraction,
}

pub(super) enum Examined {
    Trap(MoveId),
    NothingExact,
}

impl Candidate {
    fn states(&self, model: &Model, budget: &mut Budget) -> Result<Vec<Vec<u64>>, Unsettled> {
        model.states_along(&model.start(), &self.play, budget)
    }

    /// Cuts the play after the first move that its abstraction can show to be fatal.
    pub(super) fn cut(
        &mut self,
        oracle: &mut DeadEndOracle,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let states = self.states(oracle.model, budget)?;
        let (mut open, mut lost) = (0, self.play.len());
        while lost - open > 1 {
            let middle = open.midpoint(lost);
            if oracle.is_lost(&self.abstraction, &states[middle], budget)? {
                lost = middle
            } else {
                open = middle
            }
        }
        self.play.truncate(lost);
        Ok(())
    }

    /// Whether it ends in a trap that has been reported, and by a way that is not much shorter.
    pub(super) fn is_known(
        &self,
        inquiry: &Inquiry,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let scene = Scene::new(inquiry, &self.play, true, budget)?;
        let is_it = |trap: &&Trap| match trap.cause.culprit {
            Some(culprit) => scene.fired.contains(&culprit),
            None => self.play.last().is_some_and(|&id| inquiry.model[id].action == trap.action()),
        };
        let mut exact =
            inquiry.findings.traps.iter().filter(|it| it.is_exact && it.cause.timer.is_none());
        Ok(exact
            .find(is_it)
            .is_some_and(|trap| 3 * self.play.len() > 2 * trap.witness.commands.len()))
    }

    /// Adds what it shows to the findings.
    pub(super) fn examine(
        mut self,
        inquiry: &mut Inquiry,
        oracle: &mut DeadEndOracle,
        budget: &mut Budget,
    ) -> Result<Examined, Unsettled> {
        let model = oracle.model;
        let is_exact = loop {
            // A timer may have been excused since the play was found doomed.
            let is_doomed = oracle.is_lost(
                &self.abstraction,
                &self.states(model, budget)?[self.play.len()],
                budget,
            )?;
            if self.play.is_empty() || !is_doomed || self.is_known(inquiry, budget)? {
                return Ok(Examined::NothingExact);
            }
            let is_out_of_time = self.wait_out_the_clock(inquiry, oracle, budget)?;
            self.shorten(oracle, inquiry.is_careful(), budget)?;
            let (earlier, states) =
                (&self.play[..self.play.len() - 1], self.states(model, budget)?);
            let most = if is_out_of_time { 0 } else { FOR_AN_ABSTRACTION };
            if let Some(abstraction) =
                budget.attempt(most, |it| sharper_abstraction(oracle, &states, it))?.flatten()
            {
                self = Self { play: earlier.to_vec(), abstraction };
                self.cut(oracle, budget)?;
                continue;
            }
            let problem = Problem::win(oracle.relaxation, inquiry.guide());
            let most = if is_out_of_time {
                FOR_A_WIN / 8
            } else if inquiry.findings.traps.is_empty() {
                // The first trap is the one that the author will mend.
                3 * FOR_A_WIN
            } else {
                FOR_A_WIN
            };
            let plan =
                |it: &mut _| search::plan(oracle.relaxation, &states[earlier.len()], problem, it);
            let win = budget.attempt(most, plan)?.flatten();
            let replay = |win: Vec<_>| {
                inquiry.prover.replay_win(model, inquiry.game, &[earlier, &win].concat())
            };
            break win.map(replay).transpose()?.is_some();
        };
        let scene = Scene::new(inquiry, &self.play, is_exact, budget)?;
        // A lamp that has gone out where it lay is the same trap as its fuel.
        if oracle.excused.iter().any(|&clock| scene.follows_the_end_of(clock)) {
            return Ok(Examined::NothingExact);
        }
        let cause = scene.explain(oracle, &self.abstraction, budget)?;
        let witness = inquiry.prover.replay(model, inquiry.game, &self.play)?;
        let is_news = inquiry.report(Trap { witness, is_exact, cause });
        Ok(self
            .play
            .pop()
            .filter(|_| is_news && is_exact)
            .map_or(Examined::NothingExact, Examined::Trap))
    }

    fn shorten(
        &mut self,
        oracle: &mut DeadEndOracle,
        is_careful: bool,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, abstraction) = (oracle.model, &self.abstraction);
        let states = self.states(model, budget)?;
        let Some([before, after]) = states.last_chunk() else { return Ok(()) };
        let (mut after, mut waited) = (after, before.clone());
        // If the turn does the harm whatever is typed, WAIT shows that best.
        if let Some(wait) = model.wait(&mut waited, budget)?
            && oracle.is_lost(abstraction, &waited, budget)?
        {
            self.play.splice(self.play.len() - 1.., [wait]);
            after = &waited;
        }
        let changed = |from: &[u64], to: &[u64]| {
            model.lasting_changes(from, to).into_iter().map(|it| it.0).collect_vec()
        };
        let (last, harm) = (self.play.last().copied(), changed(before, after));
        // Asking the abstraction is dear. So the same clocks must run out, and a turn that shows no harm
        // must end in the same room.
        let has_stopped = |&var: &Var| {
            model[var].is_clock && [0, model[var].size - 1].contains(&model.get(after, var))
        };
        let stopped = model.changed(before, after).filter(has_stopped);
        let alike = stopped.chain(harm.is_empty().then_some(Var::PLAYER)).collect_vec();
        let allowance = shorten::allowance(&self.play);
        let asking = RefCell::new((oracle, Budget::new(allowance / 2)));
        let is_met = |attempt: &Attempt| {
            let (oracle, budget) = &mut *asking.borrow_mut();
            Some(attempt.id) == last
                && attempt.outcome.goes_on()
                && alike.iter().all(|&it| model.get(attempt.after, it) == model.get(after, it))
                && harm == changed(attempt.before, attempt.after)
                && oracle.is_lost(abstraction, attempt.after, budget) == Ok(true)
                && oracle.is_lost(abstraction, attempt.before, budget) == Ok(false)
        };
        let aim = Aim { is_met: &is_met, is_careful };
        budget.at_most(allowance, |it| shorten::prune(model, aim, &mut self.play, it));
        budget.spend((allowance / 2 - asking.into_inner().1.left()) as usize)
    }

    /// Returns whether a clock has run out. If so, the play is best one that starts it and then waits.
    fn wait_out_the_clock(
        &mut self,
        inquiry: &Inquiry,
        oracle: &mut DeadEndOracle,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, scene) = (oracle.model, Scene::new(inquiry, &self.play, true, budget)?);
        let Some(timer) = scene.timer_to_blame(oracle, &self.abstraction, budget)? else {
            return Ok(false);
        };
        let (clock, states) = (timer[0], self.states(model, budget)?);
        let ticks =
            |[before, after]: &[Vec<u64>; 2]| model.get(before, clock) != model.get(after, clock);
        let started = states.array_windows().position(ticks).map_or(0, |at| at + 1);
        let (mut state, mut play) = (states[started].clone(), self.play[..started].to_vec());
        while play.len() < self.play.len()
            && let Some(wait) = model.wait(&mut state, budget)?
        {
            play.push(wait);
        }
        if model[clock].is_clock && oracle.is_lost(&self.abstraction, &state, budget)? {
            self.play = play;
            self.cut(oracle, budget)?;
        }
        Ok(model[clock].is_clock)
    }
}

/// An abstraction that proves the game lost before the last step along `states`. It tracks one counter, or
/// what one of the last deeds changed.
fn sharper_abstraction(
    oracle: &mut DeadEndOracle,
    states: &[Vec<u64>],
    budget: &mut Budget,
) -> Result<Option<Abstraction>, Unsettled> {
    let model = oracle.model;
    let Some([before, _]) = states.last_chunk() else { return Ok(None) };
    let changed = |[from, to]: &[Vec<u64>; 2]| -> Vec<Var> {
        let clocks = model.changed(from, to).filter(|&var| model[var].is_clock);
        model
            .lasting_changes(from, to)
            .into_iter()
            .map(|(var, _)| var)
            .chain(clocks)
            .unique()
            .collect()
    };
    let steps = states.array_windows().rev().enumerate();
    let deeds = steps.filter(|(back, [from, to])| *back == 0 || !model.is_mere_walk(from, to));
    let changes = deeds.take(MOST_DEEDS).map(|(_, step)| changed(step)).collect_vec();
    let is_counter =
        |&var: &Var| matches!(model[var].name, Some(Name::Counter(_))) && !model[var].ticks;
    let counters = model.live().filter(is_counter).map(|var| vec![var]);
    let patterns = [Vec::new()].into_iter().chain(counters).chain(changes.iter().cloned());
    for abstraction in patterns.unique().map(Abstraction::Flow) {
        if oracle.is_lost(&abstraction, before, budget)? {
            return Ok(Some(abstraction));
        }
    }
    Ok(None)
}

impl Inquiry<'_, '_> {
    /// Returns whether it was news. A game that is only known to be lost by some point says nothing
    /// beside a trap that has the same cause, or that lies on its way.
    fn report(&mut self, trap: Trap) -> bool {
        let names = |it: &Trap| it.cause.losses.iter().map(|loss| loss.name).collect_vec();
        let explains = |one: &Trap, late: &Trap| {
            let is_on_its_way = one.is_exact
                && late.cause.timer.is_none()
                && late.witness.actions().contains(&one.action());
            let is_alike = one.identity() == late.identity()
                || names(one).iter().any(|it| names(late).contains(it));
            !late.is_exact && (is_alike || is_on_its_way)
        };
        let is_same = |other: &Trap| {
            other.identity() == trap.identity()
                || (trap.cause.culprit.is_some() && other.cause.culprit == trap.cause.culprit)
        };
        let is_as_good = |other: &Trap| {
            explains(other, &trap)
                || (other.is_exact
                    && is_same(other)
                    && other.witness.commands.len() <= trap.witness.commands.len())
        };
        let is_news = !self.findings.traps.iter().any(is_as_good);
        if is_news {
            self.findings.traps.retain(|other| !is_same(other) && !explains(&trap, other));
            self.findings.traps.push(trap);
            self.prover.observer.inspect(|observer| observer(self.findings));
        }
        is_news
    }
}
