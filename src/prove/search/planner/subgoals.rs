//! Wins a game one deed at a time, as a player does: picks something that the relaxed plan asks for,
//! pursues it, and keeps the result if fewer deeds are then left. When it is stuck it begins again,
//! in another order.

use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::subgoal_search::{Nogood, Scope, SubgoalSearch, Width};
use super::{Halt, Problem};
use crate::prove::lower::MoveId;
use crate::prove::relax::{Node, Relaxation, RelaxedPlan};
use crate::prove::{Budget, Unsettled};
use crate::world::LineId;

/// Each try at the deeds that are left: its scope, how many states a pursuit may look at, and for
/// how many deeds.
const TRIES: [(Width, usize, usize); 3] =
    [(Width::Narrow, 1_500, 8), (Width::Supporting, 4_000, 3), (Width::Whole, 8_000, 1)];
/// How often in a row it may go on from a state that is no nearer.
const MOST_DETOURS: usize = 4;
/// How many ways of losing the game one pursuit may learn to avoid.
const MOST_NOGOODS: usize = 3;
/// How many of the last deeds that it did by following the guide may be taken back.
const MOST_RETREATS: usize = 3;
/// How far back from a deed the guide is taken to be preparing for it.
const PREPARATIONS: usize = 16;

pub(super) struct SubgoalPlanner {
    /// How often it has had to begin again.
    attempts: usize,
    moves: Vec<MoveId>,
    /// The fewest deeds that have been left in this attempt, and the steps since then.
    fewest: usize,
    detours: usize,
    /// The deeds that have served as detours, so that a box is not tied and untied for ever.
    detoured: Vec<Option<LineId>>,
    /// A burnt cake must be thrown out and baked anew, which leaves more deeds than before. So each
    /// attempt may once count from a worse state.
    has_had_a_setback: bool,
    rng: Xoshiro256PlusPlus,
}

impl Default for SubgoalPlanner {
    fn default() -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(0);
        Self {
            attempts: 0,
            moves: Vec::new(),
            fewest: usize::MAX,
            detours: 0,
            detoured: Vec::new(),
            has_had_a_setback: false,
            rng,
        }
    }
}

/// None if the target is out of reach from `state`.
fn deeds_left(
    relaxation: &mut Relaxation,
    state: &[u64],
    target: Node,
    budget: &mut Budget,
) -> Result<Option<Vec<(LineId, Node)>>, Unsettled> {
    relaxation.explore_for(state, target, budget)?;
    Ok(relaxation.plan(target).map(|plan| plan.deeds.into_iter().unique_by(|it| it.0).collect()))
}

impl SubgoalPlanner {
    /// Does one more deed. False if it is stuck, and has gone back to `start`.
    pub(super) fn step(
        &mut self,
        relaxation: &mut Relaxation,
        start: &[u64],
        problem: &Problem,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        let model = relaxation.model;
        let state = model.states_along(start, &self.moves, budget)?.pop().unwrap_or_default();
        let deeds =
            deeds_left(relaxation, &state, problem.target, budget)?.ok_or(Halt::Unsolvable)?;
        let is_setback = deeds.len() > self.fewest.saturating_add(MOST_DETOURS / 2);
        if is_setback && !self.has_had_a_setback {
            (self.fewest, self.has_had_a_setback) = (usize::MAX, true);
        }
        if deeds.len() < self.fewest {
            (self.fewest, self.detours) = (deeds.len(), 0);
        }
        let is_following =
            problem.may_rejoin && !problem.guide.is_empty() && self.attempts.is_multiple_of(2);
        let next = match is_following.then(|| rejoin(relaxation, &state, &deeds, problem, budget)) {
            None | Some(Ok(None)) => self.next_step(relaxation, &state, deeds, problem, budget),
            Some(followed) => followed,
        };
        match next.map_err(|halt| halt.after(&self.moves))? {
            Some(play) if self.detours < MOST_DETOURS => {
                self.moves.extend(play);
                self.detours += 1;
                Ok(true)
            }
            _ => {
                let (attempts, rng) = (self.attempts + 1, self.rng.clone());
                *self = Self { attempts, rng, ..Self::default() };
                Ok(false)
            }
        }
    }

    /// The plan for each deed, the nearest first, give or take; and last the plan for the target.
    fn agenda(
        &mut self,
        relaxation: &Relaxation,
        deeds: Vec<(LineId, Node)>,
        problem: &Problem,
    ) -> Vec<(Option<LineId>, RelaxedPlan)> {
        let mut agenda = Vec::new();
        for (line, node) in deeds {
            let plan = relaxation.plan_for_all(vec![node]);
            let jitter = 16 + if self.attempts == 0 { 0 } else { self.rng.next_u32() % 32 };
            // Every other attempt keeps to the order of the guide.
            let place = problem.guide.place_of(line);
            let place = place.filter(|_| self.attempts.is_multiple_of(2)).unwrap_or(usize::MAX);
            agenda.push(((place, plan.cost.saturating_mul(jitter)), Some(line), plan));
        }
        agenda.sort_by_key(|it| it.0);
        let last = (None, relaxation.plan_for_all(vec![problem.target]));
        agenda.into_iter().map(|(_, line, plan)| (line, plan)).chain([last]).collect()
    }

    /// A play that does the deed and leaves the target within reach, and how many deeds are then left.
    fn pursue(
        &mut self,
        relaxation: &mut Relaxation,
        start: &[u64],
        (deed, problem): (Option<LineId>, &Problem),
        (scope, states): (&Scope, usize),
        budget: &mut Budget,
    ) -> Result<Option<(Vec<MoveId>, usize)>, Halt> {
        let (model, mut nogoods) = (relaxation.model, Vec::new());
        while nogoods.len() <= MOST_NOGOODS {
            let mut pursuit =
                SubgoalSearch::new(model, problem.aim, deed, (scope, &nogoods), start);
            let Some(play) = pursuit.run(states, budget)? else { break };
            let along = model.states_along(start, &play, budget)?;
            if let Some(left) = deeds_left(relaxation, &along[play.len()], problem.target, budget)?
            {
                return Ok(Some((play, left.len())));
            }
            let may_go_on = |state: &Vec<u64>| {
                deeds_left(relaxation, state, problem.target, budget) != Ok(None)
            };
            let fatal = along.partition_point(may_go_on).clamp(1, play.len());
            nogoods.push(Nogood::new(model, &along[fatal - 1], play[fatal - 1], &along[fatal]));
        }
        Ok(None)
    }

    /// A play after which fewer deeds are left than ever; failing that, the best detour.
    fn next_step(
        &mut self,
        relaxation: &mut Relaxation,
        start: &[u64],
        deeds: Vec<(LineId, Node)>,
        problem: &Problem,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Halt> {
        let model = relaxation.model;
        let mut agenda = self.agenda(relaxation, deeds, problem);
        budget.spend(agenda.iter().map(|(_, plan)| 8 + 2 * plan.facts.len()).sum())?;
        let mut detours = Vec::new();
        for (width, states, most) in TRIES {
            let mut failed: Vec<(Option<LineId>, RelaxedPlan)> = Vec::new();
            for (deed, plan) in agenda.into_iter().take(most) {
                if plan.deeds.iter().any(|it| failed.iter().any(|failed| failed.0 == Some(it.0))) {
                    continue;
                }
                budget.spend(4 * model.moves.len())?;
                let most = if width == Width::Narrow { 0 } else { PREPARATIONS };
                let scope = Scope::new(
                    model,
                    &plan,
                    &problem.guide.preparations(deed).take(most).collect_vec(),
                    width,
                );
                let effort = states << (self.attempts / 4).min(4);
                let Some((play, left)) =
                    self.pursue(relaxation, start, (deed, problem), (&scope, effort), budget)?
                else {
                    failed.push((deed, plan));
                    continue;
                };
                if left < self.fewest {
                    return Ok(Some(play));
                }
                detours.push((deed, left, play));
            }
            agenda = failed;
        }
        let best = detours.into_iter().rev().min_by_key(|it| (self.detoured.contains(&it.0), it.1));
        self.detoured.extend(best.as_ref().map(|it| it.0));
        Ok(best.map(|it| it.2))
    }
}

/// As much of the guide as can be followed from `start` and leaves fewer deeds, if any can.
fn rejoin(
    relaxation: &mut Relaxation,
    start: &[u64],
    deeds: &[(LineId, Node)],
    problem: &Problem,
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Halt> {
    let (model, lines) = (relaxation.model, deeds.iter().map(|deed| deed.0).collect_vec());
    let (mut play, stops) = problem.guide.rejoin((model, problem.aim), start, &lines, budget)?;
    if play.is_done {
        return Err(Halt::Found(play.moves));
    }
    let states = model.states_along(start, &play.moves, budget)?;
    for &stop in stops.iter().rev().take(MOST_RETREATS) {
        let left = deeds_left(relaxation, &states[stop], problem.target, budget)?;
        if left.is_some_and(|left| left.len() < deeds.len()) {
            play.moves.truncate(stop);
            return Ok(Some(play.moves));
        }
    }
    relaxation.explore_for(start, problem.target, budget)?;
    Ok(None)
}
