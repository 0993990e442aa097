//! Begins the planner's search again and again, since one that is stuck behind a mistake stays
//! stuck. Each round breaks its ties otherwise.

use std::cmp::Reverse;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::best_first::Search;
use super::strategy::{Milestones, Strategy};
use super::{Halt, Problem};
use crate::prove::lower::{Model, MoveId};
use crate::prove::relax::{Node, Relaxation};
use crate::prove::search::{Aim, Attempt, width};
use crate::prove::{Budget, Unsettled};

/// The first search gives up after so many states in a row that come no nearer.
const FIRST_PATIENCE: usize = 60;
/// When so many goals in a row cannot be met, an earlier one has probably spoilt them.
const MOST_FAILURES: usize = 4;
/// What one search by novelty may spend.
const WIDTH_BUDGET: u64 = 8_000_000;

/// What one round leaves to the next.
#[derive(Default)]
pub(super) struct Restarts {
    /// By strategy.
    rounds: [usize; 3],
    /// The goals that earlier rounds could not meet.
    left_over: Vec<Node>,
}

impl Restarts {
    /// Searches once more from `start`, by the first of the `strategies` that suits the problem.
    pub(super) fn round(
        &mut self,
        relaxation: &mut Relaxation,
        start: &[u64],
        &Problem { aim, target, .. }: &Problem,
        strategies: &[Strategy],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        use Strategy::{Curious, Direct, OneByOne};
        let model = relaxation.model;
        relaxation.explore(start, budget)?;
        let suited = |&it: &Strategy| Some((it, it.milestones(model, relaxation, target)?));
        let (strategy, milestones) = strategies.iter().find_map(suited).ok_or(Halt::Exhausted)?;
        let number = self.rounds[strategy as usize];
        let so_far = Progress { moves: Vec::new(), state: start.to_vec(), milestones };
        let rng = Xoshiro256PlusPlus::seed_from_u64(number as u64);
        let mut round = Round { model, relaxation, aim, target, number, so_far, rng };
        let ended = match strategy {
            Direct => round.go_directly(budget),
            OneByOne => round.fetch_one_by_one(&mut self.left_over, budget),
            Curious => round.see_everything(budget),
        };
        self.rounds[strategy as usize] += 1;
        ended.map_err(|halt| halt.after(&round.so_far.moves))
    }
}

struct Round<'a, 'm> {
    model: &'a Model,
    relaxation: &'a mut Relaxation<'m>,
    aim: Aim<'a>,
    target: Node,
    /// How many rounds of its strategy came before.
    number: usize,
    so_far: Progress,
    rng: Xoshiro256PlusPlus,
}

impl Round<'_, '_> {
    /// The play that comes nearest from where the round stands, or None if every state was seen.
    fn search(
        &mut self,
        strategy: Strategy,
        milestones: Milestones,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Halt> {
        // Short searches are tried often, and a long one now and then.
        let patience = match strategy {
            Strategy::OneByOne => FIRST_PATIENCE / 2,
            Strategy::Direct if !self.so_far.moves.is_empty() => FIRST_PATIENCE,
            _ => FIRST_PATIENCE << (2 * (self.number + 1).trailing_zeros()).min(20),
        };
        let rng = Xoshiro256PlusPlus::from_rng(&mut self.rng);
        let (start, noise) =
            ((&self.so_far.state[..], milestones), [1, 4, 12, 30][self.number % 4]);
        let mut search = Search::new(self.model, self.aim, strategy, start, rng, noise);
        search.run(self.relaxation, self.target, patience, budget)
    }

    fn go_directly(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        match self.search(Strategy::Direct, Milestones::default(), budget)? {
            Some(_) => Ok(()),
            None => Err(Halt::Unsolvable),
        }
    }

    /// The goals that earlier rounds have `left_over` come first.
    fn fetch_one_by_one(
        &mut self,
        left_over: &mut Vec<Node>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (mut failed, mut failures_in_a_row) = (Vec::new(), 0);
        while failures_in_a_row < self.so_far.milestones.len().min(MOST_FAILURES) {
            self.relaxation.explore(&self.so_far.state, budget)?;
            let (relaxation, rng) = (&self.relaxation, &mut self.rng);
            let goals = self.so_far.milestones.nodes().filter(|&it| relaxation.reaches(it));
            let Some(goal) = goals.min_by_key(|goal| {
                let jitter = if left_over.is_empty() { 1 } else { 8 + rng.next_u64() % 32 };
                (
                    failed.iter().rposition(|it| it == goal),
                    Reverse(left_over.iter().filter(|&it| it == goal).count()),
                    u64::from(relaxation.cost(*goal)) * jitter,
                )
            }) else {
                break;
            };
            let mut further = self.so_far.clone();
            let nearest = self.search(Strategy::OneByOne, further.milestones.only(goal), budget)?;
            further.follow(self.model, &nearest.unwrap_or_default(), budget)?;
            if further.milestones.nodes().any(|it| it == goal) {
                failed.push(goal);
                failures_in_a_row += 1;
            } else {
                (self.so_far, failures_in_a_row) = (further, 0);
            }
        }
        left_over.extend(self.so_far.milestones.nodes());
        self.search(Strategy::Direct, Milestones::default(), budget).map(drop)
    }

    fn see_everything(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let model = self.model;
        while let Some(nearest) =
            self.search(Strategy::Curious, self.so_far.milestones.clone(), budget)?
        {
            self.so_far.follow(model, &nearest, budget)?;
            let Some(moves) = self.so_far.play_to_next_milestone(model, self.aim, budget) else {
                break;
            };
            self.so_far.follow(model, &moves, budget)?;
        }
        Ok(())
    }
}

/// The moves that a round has settled on, and where they lead.
#[derive(Clone)]
struct Progress {
    moves: Vec<MoveId>,
    state: Vec<u64>,
    milestones: Milestones,
}

impl Progress {
    fn follow(
        &mut self,
        model: &Model,
        moves: &[MoveId],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        for &id in moves {
            model.step(&mut self.state, id, budget)?;
            self.milestones = self.milestones.left_after(model, &self.state);
        }
        self.moves.extend(moves);
        Ok(())
    }

    fn play_to_next_milestone(
        &self,
        model: &Model,
        aim: Aim,
        budget: &mut Budget,
    ) -> Option<Vec<MoveId>> {
        if self.milestones.len() == 0 {
            return None;
        }
        let is_met =
            |it: &Attempt| it.outcome.goes_on() && self.milestones.has_one_in(model, it.after);
        let aim = Aim { is_met: &is_met, ..aim };
        budget.at_most(WIDTH_BUDGET, |it| width::novel_play(model, &self.state, aim, it)).ok()?
    }
}
