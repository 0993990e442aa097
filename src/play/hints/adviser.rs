//! The win that hints are taken from, and the search for it.

use super::dawdling::with_waits_put_off;
use super::ladder::Ladder;
use crate::game::rpsls::Opponent;
use crate::game::{self, Action, State};
use crate::prove::{Budget, Detail, Goal, Lookout, Outlook, Prover, Unsettled, Witness};
use crate::world::{LineId, RoomId, Trigger, World};

/// Spent on making a hint's route short: a few hundredths of a second.
const POLISH: u64 = 3_000_000;
/// A story's player can be offered REWIND, so need not wait for the whole of the budget.
const PARTS_FOR_A_STORY: u64 = 3;

#[derive(Clone)]
pub(super) struct Step {
    pub(super) typed: String,
    pub(super) action: Action,
}

/// A win, and the moment of play where it starts. It is kept while the player follows it, since
/// the first steps of ever new plans need not lead anywhere.
pub(super) struct Plan {
    pub(super) state: State,
    opponent: Opponent,
    pub(super) steps: Vec<Step>,
    /// Nothing needless is known to come before its next deed.
    is_polished: bool,
}

impl Plan {
    fn new(game: &Witness, win: &Witness) -> Self {
        let step =
            |(typed, action): (&[String], Action)| Step { typed: typed.join(", then "), action };
        let steps = win.steps().map(step).collect();
        Self {
            state: game.state.clone(),
            opponent: game.opponent.clone(),
            steps,
            is_polished: false,
        }
    }

    fn is_at(&self, state: &State, opponent: &Opponent) -> bool {
        self.state.plays_like(state) && self.opponent.progress() == opponent.progress()
    }

    /// What is left of the plan, if it passes through this moment.
    fn resumed(mut self, world: &World, state: &State, opponent: &Opponent) -> Option<Self> {
        let mut done = 0;
        while !self.is_at(state, opponent) {
            let action = self.steps.get(done)?.action;
            game::apply(world, &mut self.state, action).ok()?;
            if matches!(action, Action::Fire(line) if is_round(world, line)) {
                self.opponent.throw();
            }
            // A long story has more to polish than one budget reaches.
            self.is_polished &= !world.is_story()
                || action.line().is_some_and(|it| world.has_no_effect_of_its_own(it));
            done += 1;
        }
        self.steps.drain(..done);
        Some(self).filter(|plan| !plan.steps.is_empty())
    }
}

pub(super) fn is_round(world: &World, line: LineId) -> bool {
    matches!(world[line].trigger, Trigger::Round { .. })
}

pub(in crate::play) struct Adviser<'w> {
    world: &'w World,
    pub(super) goal: Option<Goal>,
    pub(super) budget: u64,
    /// It does no work until it is first asked.
    prover: Prover<'w>,
    plan: Option<Plan>,
    /// The last state from which there was no plan, and whether it is proved lost.
    dead_end: Option<(State, bool)>,
    lookout: Option<Result<Lookout, Unsettled>>,
    pub(super) ladder: Ladder,
}

impl<'w> Adviser<'w> {
    pub(in crate::play) fn new(world: &'w World, goal: Option<Goal>, budget: u64) -> Self {
        let prover = Prover::new(world, goal.clone().unwrap_or_default(), Detail::WhatChanges);
        let budget = if world.is_story() { budget / PARTS_FOR_A_STORY } else { budget };
        Self {
            world,
            goal,
            budget,
            prover,
            plan: None,
            dead_end: None,
            lookout: None,
            ladder: Ladder::default(),
        }
    }

    /// The state has changed. A story's hints are about a deed, and go on while that is still to do.
    pub(in crate::play) fn note_a_move(&mut self, is_leap: bool) {
        if is_leap || !self.world.is_story() {
            self.ladder = Ladder::default();
        }
        if is_leap {
            self.lookout = None;
        }
    }

    pub(super) fn has_reached_the_goal(&self, state: &State) -> bool {
        let is_reached = |&room: &RoomId| state.has_visited(room) || state.room() == room;
        self.goal.as_ref().is_some_and(|goal| goal.rooms.iter().any(is_reached))
    }

    /// Whether it is worth asking if a game that goes on is lost. This takes no search to speak of.
    pub(in crate::play) fn outlook(&mut self, state: &State) -> Outlook {
        if self.goal.is_none() || self.has_reached_the_goal(state) || state.ending().is_some() {
            return Outlook::Fine;
        }
        let begin = || Lookout::new(&self.prover, state, &mut Budget::new(self.budget / 4));
        match self.lookout.get_or_insert_with(begin) {
            Ok(lookout) => lookout.outlook(&self.prover, state),
            Err(_) => Outlook::Doubtful,
        }
    }

    pub(super) fn win(&self, game: &Witness, budget: u64) -> Result<Option<Witness>, Unsettled> {
        self.prover.win_from(game, &mut Budget::new(budget))
    }

    /// Whether a win from here is known. False is proved.
    pub(in crate::play) fn can_win(
        &mut self,
        state: &State,
        opponent: &Opponent,
    ) -> Result<bool, Unsettled> {
        self.plan = self.plan.take().and_then(|plan| plan.resumed(self.world, state, opponent));
        match &self.dead_end {
            _ if self.plan.is_some() => return Ok(true),
            Some((known, true)) if known.plays_like(state) => return Ok(false),
            Some((known, false)) if known.plays_like(state) => return Err(Unsettled::Exhausted),
            _ => {}
        }
        let game = Witness::new(state.clone(), opponent.clone());
        let found = self.win(&game, self.budget);
        match &found {
            Ok(Some(win)) => {
                self.plan = Some(Plan::new(&game, win));
                if let Some(Ok(lookout)) = &mut self.lookout {
                    lookout.follow(&self.prover, state.clone(), win);
                }
            }
            _ => self.dead_end = Some((state.clone(), found.is_ok())),
        }
        found.map(|win| win.is_some())
    }

    /// The plan that `can_win` has found, made short.
    pub(super) fn polished_plan(&mut self) -> Option<&Plan> {
        let plan = self.plan.as_mut()?;
        let game = Witness::new(plan.state.clone(), plan.opponent.clone());
        if !plan.is_polished {
            let actions: Vec<Action> = plan.steps.iter().map(|step| step.action).collect();
            if let Some(mut win) = self.prover.follow_to_a_win(&game, &actions) {
                self.prover.shorten(&game, &mut win, &mut Budget::new(POLISH));
                *plan = Plan::new(&game, &win);
            }
            if let Some(steps) = self
                .world
                .is_story()
                .then(|| with_waits_put_off(self.world, &plan.state, &plan.steps))
                .flatten()
            {
                plan.steps = steps;
            }
            plan.is_polished = true;
        }
        Some(plan)
    }
}
