//! The hunt for traps, in games that have too many states to know them all.
//!
//! A game that is lost stays lost, so it is enough to ask at the end of a long ramble whether a
//! relaxation can still win. If not, `suspect` finds the move that did it. The hunt reports only what
//! is proved, and what it misses proves nothing.

use indexmap::IndexMap;
use itertools::Itertools;

use super::court::{Court, Judge};
use super::ramble::Rambler;
use super::suspect::{Suspect, Verdict};
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Exit, Model, MoveId, Rule, Var};
use crate::prove::relax::{Flow, Relaxation};
use crate::prove::search::{self, Quest};
use crate::prove::{Budget, Unsettled};
use crate::world::Name;

/// After so many plays through one move have been examined, it is left alone.
const MOST_HEARINGS: u32 = 3;
const MOST_COUNTING_FLAGS: usize = 16;

pub(in crate::prove) struct Hunt<'m> {
    rambler: Rambler<'m>,
    flow: Flow<'m>,
    /// The flows that take turns at judging a ramble which the plain relaxation lets pass.
    judges: Vec<Judge>,
    /// How many of the known plays the rambler has learnt.
    learnt: usize,
    /// Rambling earns this. The flows spend it, and so do hearings that pin nothing down, so that
    /// neither crowds it out.
    credit_for_flows: i64,
    credit_for_hearings: i64,
    /// By its last move: how often that has been heard, and the shortest play that waits to be.
    docket: IndexMap<MoveId, (u32, Option<Suspect>)>,
    convicted: Vec<MoveId>,
}

impl<'m> Hunt<'m> {
    pub(in crate::prove) fn new(inquiry: &Inquiry<'m, '_>) -> Self {
        let model = inquiry.model;
        let patterns = [Vec::new()].into_iter().chain(counting_flags(model));
        let flow = Flow::new(model);
        let districts = (0..model.held).map(|room| flow.district_of(room)).collect();
        Self {
            rambler: Rambler::new(model, inquiry.is_careful(), districts),
            flow,
            judges: patterns.map(Judge::Flow).collect(),
            learnt: 0,
            credit_for_flows: 0,
            credit_for_hearings: 0,
            docket: IndexMap::new(),
            convicted: Vec::new(),
        }
    }

    /// Goes on for as long as its turn lasts.
    pub(in crate::prove) fn run(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        inquiry.with_relaxation(budget, |inquiry, relaxation, budget| {
            if self.learnt == 0 {
                seek_careful_win(inquiry, relaxation, budget)?;
            }
            while let Some(play) = inquiry.plays.get(self.learnt) {
                self.rambler.learn(play, budget)?;
                self.learnt += 1;
            }
            for lead in std::mem::take(&mut inquiry.leads) {
                self.rambler.learn(&lead, budget)?;
                self.rambler.leads.push(lead);
            }
            loop {
                budget.may_go_on()?;
                self.ramble(inquiry, relaxation, budget)?;
                if self.credit_for_hearings >= 0 {
                    self.hear_a_suspect(inquiry, relaxation, budget)?;
                }
            }
        })
    }

    fn ramble(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let spent = |since: u64, budget: &Budget| (since - budget.left()) as i64;
        let outset = budget.left();
        let ramble = self.rambler.ramble(relaxation, &self.convicted, budget)?;
        inquiry.findings.ground.cover(inquiry.model, &ramble.moves, &ramble.states);
        let mut court = Court::new(inquiry, relaxation, &self.flow);
        let mut judge =
            court.dooms(&Judge::Relaxation, ramble.end(), budget)?.then_some(Judge::Relaxation);
        self.credit_for_flows += spent(outset, budget) / 4;
        self.credit_for_hearings += spent(outset, budget) / 2;
        if judge.is_none() && self.credit_for_flows > 0 {
            let outset = budget.left();
            self.judges.rotate_left(1);
            judge =
                court.dooms(&self.judges[0], ramble.end(), budget)?.then(|| self.judges[0].clone());
            self.credit_for_flows -= spent(outset, budget);
        }
        let Some(judge) = judge else { return self.rambler.keep(&ramble, budget) };
        let mut suspect = Suspect { play: self.rambler.play(&ramble), judge };
        suspect.cut(&mut court, budget)?;
        if let Some(&last) = suspect.play.last()
            && !suspect.is_known(inquiry, budget)?
        {
            let (hearings, waiting) = self.docket.entry(last).or_default();
            let is_shorter = waiting.as_ref().is_none_or(|it| suspect.play.len() < it.play.len());
            if *hearings < MOST_HEARINGS && is_shorter {
                *waiting = Some(suspect);
            }
        }
        Ok(())
    }

    fn hear_a_suspect(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let waiting = self.docket.values_mut().filter(|it| it.1.is_some());
        let next =
            waiting.min_by_key(|(hearings, it)| (*hearings, it.as_ref().map(|it| it.play.len())));
        let Some((hearings, Some(suspect))) = next.map(|(hearings, it)| (hearings, it.take()))
        else {
            return Ok(());
        };
        *hearings += 1;
        let (outset, mut court) = (budget.left(), Court::new(inquiry, relaxation, &self.flow));
        match suspect.examine(inquiry, &mut court, budget)? {
            Verdict::Trap(id) => self.convicted.push(id),
            Verdict::NothingExact => self.credit_for_hearings -= (outset - budget.left()) as i64,
        }
        Ok(())
    }
}

/// A win that puts things down with a hand to spare leads where no careful player goes.
fn seek_careful_win(
    inquiry: &mut Inquiry,
    relaxation: &mut Relaxation,
    budget: &mut Budget,
) -> Result<(), Unsettled> {
    let (model, guide) = (inquiry.model, inquiry.guide());
    let play = model.moves_for(&guide.iter().map(|step| step.0).collect_vec(), budget)?;
    let states = model.states_along(&model.start(), &play, budget)?;
    if inquiry.is_careful()
        && play.iter().zip(&states).any(|(&id, state)| model.is_careless(state, id))
    {
        let mut quest = Quest::win(relaxation, guide);
        quest.aim.is_careful = true;
        let found = budget.share(16, |it| search::plan(relaxation, &model.start(), quest, it));
        inquiry.plays.extend(found.ok().flatten());
    }
    Ok(())
}

/// The flags with which lines that fire by themselves count towards a win, as a classic world must.
fn counting_flags(model: &Model) -> Option<Vec<Var>> {
    let flags_of = |rule: &Rule| {
        let mut flags = Vec::new();
        rule.test.each_variable(&model.dark, &mut |var| flags.push(var));
        flags.into_iter().filter(|&var| matches!(model[var].name, Some(Name::Flag(_))))
    };
    let wins = model.rules().filter(|rule| rule.exit == Exit::End { wins: true });
    let mut flags = wins.flat_map(flags_of).unique().collect_vec();
    let (asked, mut next) = (flags.len(), 0);
    while let Some(&flag) = flags.get(next).filter(|_| flags.len() <= MOST_COUNTING_FLAGS) {
        let setters = model.automatic().filter(|it| it.1.assigns.iter().any(|it| it.var() == flag));
        flags = flags.into_iter().chain(setters.flat_map(|it| flags_of(it.1))).unique().collect();
        next += 1;
    }
    Some(flags).filter(|flags| (asked + 1..=MOST_COUNTING_FLAGS).contains(&flags.len()))
}
