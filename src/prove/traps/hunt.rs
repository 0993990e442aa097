//! The hunt for traps, in games that have too many states to know them all.
//!
//! A game that is lost stays lost, so it is enough to ask at the end of a long walk whether a
//! relaxation can still win. If not, `candidate` finds the move that did it. The hunt reports only what
//! is proved, and what it misses proves nothing.

use indexmap::IndexMap;
use itertools::Itertools;

use super::candidate::{Candidate, Examined};
use super::dead_ends::{Abstraction, DeadEndOracle};
use super::random_walk::RandomWalker;
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Exit, Model, MoveId, Rule, Var};
use crate::prove::relax::{Flow, Relaxation};
use crate::prove::search::{self, Problem};
use crate::prove::{Budget, Unsettled};
use crate::world::Name;

/// After so many plays through one move have been examined, it is left alone.
const MOST_EXAMINATIONS: u32 = 3;
const MOST_COUNTING_FLAGS: usize = 16;

pub(in crate::prove) struct Hunt<'m> {
    walker: RandomWalker<'m>,
    flow: Flow<'m>,
    /// The flows that take turns at judging a walk which the plain relaxation lets pass.
    abstractions: Vec<Abstraction>,
    /// How many of the known plays the walker has learnt.
    learnt: usize,
    /// Walking earns this. The flows spend it, and so do examinations that pin nothing down, so that
    /// neither crowds it out.
    credit_for_flows: i64,
    credit_for_examining: i64,
    /// By its last move: how often that has been examined, and the shortest play that waits to be.
    candidates: IndexMap<MoveId, (u32, Option<Candidate>)>,
    confirmed: Vec<MoveId>,
}

impl<'m> Hunt<'m> {
    pub(in crate::prove) fn new(inquiry: &Inquiry<'m, '_>) -> Self {
        let model = inquiry.model;
        let patterns = [Vec::new()].into_iter().chain(counting_flags(model));
        let flow = Flow::new(model);
        let zones = (0..model.held).map(|room| flow.zone_of(room)).collect();
        Self {
            walker: RandomWalker::new(model, inquiry.is_careful(), zones),
            flow,
            abstractions: patterns.map(Abstraction::Flow).collect(),
            learnt: 0,
            credit_for_flows: 0,
            credit_for_examining: 0,
            candidates: IndexMap::new(),
            confirmed: Vec::new(),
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
                self.walker.learn(play, budget)?;
                self.learnt += 1;
            }
            for lead in std::mem::take(&mut inquiry.leads) {
                self.walker.learn(&lead, budget)?;
                self.walker.leads.push(lead);
            }
            loop {
                budget.may_go_on()?;
                self.walk(inquiry, relaxation, budget)?;
                if self.credit_for_examining >= 0 {
                    self.examine_a_candidate(inquiry, relaxation, budget)?;
                }
            }
        })
    }

    fn walk(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let spent = |since: u64, budget: &Budget| (since - budget.left()) as i64;
        let outset = budget.left();
        let walk = self.walker.walk(relaxation, &self.confirmed, budget)?;
        inquiry.findings.coverage.cover(inquiry.model, &walk.moves, &walk.states);
        let mut oracle = DeadEndOracle::new(inquiry, relaxation, &self.flow);
        let mut abstraction = oracle
            .is_lost(&Abstraction::Relaxation, walk.end(), budget)?
            .then_some(Abstraction::Relaxation);
        self.credit_for_flows += spent(outset, budget) / 4;
        self.credit_for_examining += spent(outset, budget) / 2;
        if abstraction.is_none() && self.credit_for_flows > 0 {
            let outset = budget.left();
            self.abstractions.rotate_left(1);
            abstraction = oracle
                .is_lost(&self.abstractions[0], walk.end(), budget)?
                .then(|| self.abstractions[0].clone());
            self.credit_for_flows -= spent(outset, budget);
        }
        let Some(abstraction) = abstraction else { return self.walker.keep(&walk, budget) };
        let mut candidate = Candidate { play: self.walker.play(&walk), abstraction };
        candidate.cut(&mut oracle, budget)?;
        if let Some(&last) = candidate.play.last()
            && !candidate.is_known(inquiry, budget)?
        {
            let (examinations, waiting) = self.candidates.entry(last).or_default();
            let is_shorter = waiting.as_ref().is_none_or(|it| candidate.play.len() < it.play.len());
            if *examinations < MOST_EXAMINATIONS && is_shorter {
                *waiting = Some(candidate);
            }
        }
        Ok(())
    }

    fn examine_a_candidate(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let waiting = self.candidates.values_mut().filter(|it| it.1.is_some());
        let next = waiting
            .min_by_key(|(examinations, it)| (*examinations, it.as_ref().map(|it| it.play.len())));
        let Some((examinations, Some(candidate))) =
            next.map(|(examinations, it)| (examinations, it.take()))
        else {
            return Ok(());
        };
        *examinations += 1;
        let (outset, mut oracle) =
            (budget.left(), DeadEndOracle::new(inquiry, relaxation, &self.flow));
        match candidate.examine(inquiry, &mut oracle, budget)? {
            Examined::Trap(id) => self.confirmed.push(id),
            Examined::NothingExact => self.credit_for_examining -= (outset - budget.left()) as i64,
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
        let mut problem = Problem::win(relaxation, guide);
        problem.aim.is_careful = true;
        let found = budget.share(16, |it| search::plan(relaxation, &model.start(), problem, it));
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
