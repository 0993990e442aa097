//! HINT: a win from the present state, given away a little at a time.

use super::Game;
use super::history::Step;
use crate::game::rpsls::Opponent;
use crate::game::{self, Action, State};
use crate::prove::{Budget, Detail, Goal, Prover, Unsettled, Witness};
use crate::text::{self, brief};
use crate::world::replies::Reply;
use crate::world::vocabulary::direction;
use crate::world::{Condition, LineId, Location, ObjectId, Place, RoomId, Trigger, World};

/// Spent on making a hint's route short: a few hundredths of a second.
const POLISH: u64 = 3_000_000;

/// A win, and the moment of play where it starts. It is kept while the player follows it, since
/// the first steps of ever new plans need not lead anywhere.
struct Plan {
    state: State,
    opponent: Opponent,
    steps: Vec<(String, Action)>,
}

impl Plan {
    fn is_at(&self, state: &State, opponent: &Opponent) -> bool {
        self.state.plays_like(state) && self.opponent.progress() == opponent.progress()
    }

    /// What is left of the plan, if it passes through this moment.
    fn resumed(mut self, world: &World, state: &State, opponent: &Opponent) -> Option<Self> {
        let mut done = 0;
        while !self.is_at(state, opponent) {
            let &(_, action) = self.steps.get(done)?;
            game::apply(world, &mut self.state, action).ok()?;
            if matches!(action, Action::Fire(line) if is_round(world, line)) {
                self.opponent.throw();
            }
            done += 1;
        }
        self.steps.drain(..done);
        Some(self).filter(|plan| !plan.steps.is_empty())
    }
}

fn is_round(world: &World, line: LineId) -> bool {
    matches!(world[line].trigger, Trigger::Round { .. })
}

pub(super) struct Adviser<'w> {
    world: &'w World,
    goal: Option<Goal>,
    budget: u64,
    /// It does no work until the first HINT.
    prover: Prover<'w>,
    plan: Option<Plan>,
    /// The last state from which there was no plan, and what was said instead.
    dead_end: Option<(State, String)>,
    /// Hints given since the state last changed.
    given: usize,
}

impl<'w> Adviser<'w> {
    pub(super) fn new(world: &'w World, goal: Option<Goal>, budget: u64) -> Self {
        let prover = Prover::new(world, goal.clone().unwrap_or_default(), Detail::WhatChanges);
        Self { world, goal, budget, prover, plan: None, dead_end: None, given: 0 }
    }

    pub(super) fn start_over(&mut self) {
        self.given = 0;
        self.dead_end = None;
    }

    /// Whether it is proved that a game which goes on can no longer be won.
    pub(super) fn is_doomed(&self, state: &State, budget: &mut Budget) -> bool {
        let is_reached = |&room: &RoomId| state.has_visited(room) || state.room() == room;
        let is_open = self.goal.as_ref().is_some_and(|goal| !goal.rooms.iter().any(is_reached));
        is_open && state.ending().is_none() && self.prover.is_doomed(state, budget)
    }

    fn win(&self, game: &Witness) -> Result<Option<Witness>, Unsettled> {
        self.prover.win_from(game, &mut Budget::new(self.budget))
    }

    fn plan(&mut self, state: &State, opponent: &Opponent) -> Result<Option<&Plan>, Unsettled> {
        self.plan = self.plan.take().and_then(|plan| plan.resumed(self.world, state, opponent));
        let game = Witness::new(state.clone(), opponent.clone());
        if self.plan.is_none()
            && let Some(mut win) = self.win(&game)?
        {
            self.prover.shorten(&game, &mut win, &mut Budget::new(POLISH));
            let steps =
                win.steps().map(|(typed, action)| (typed.join(", then "), action)).collect();
            self.plan = Some(Plan { state: state.clone(), opponent: opponent.clone(), steps });
        }
        Ok(self.plan.as_ref())
    }

    /// The fewest UNDOs after which the game can be won.
    fn undos(&self, now: &State, history: &[Step]) -> Result<Option<usize>, Unsettled> {
        let can_win_after = |undos: usize| {
            let mut state = now.clone();
            history.iter().rev().take(undos).for_each(|step| state.revert(&step.undo));
            self.win(&Witness::new(state, Opponent::new(0))).map(|win| win.is_some())
        };
        // Between two leaps, a game that is lost stays lost, so halving finds the move.
        let leaps = history.iter().rev().enumerate().filter(|(_, step)| step.left_trail.is_some());
        let mut lost = 0;
        for mut winnable in leaps.map(|(undos, _)| undos).chain([history.len()]) {
            if !can_win_after(winnable)? {
                lost = winnable;
                continue;
            }
            while winnable - lost > 1 {
                let middle = lost.midpoint(winnable);
                if can_win_after(middle)? { winnable = middle } else { lost = middle }
            }
            return Ok(Some(winnable));
        }
        Ok(None)
    }
}

impl Game<'_> {
    pub(super) fn hint(&mut self) {
        let hint = match &mut self.earlier_advice {
            Some(earlier) => {
                self.adviser.given += 1;
                earlier.hints.pop_front()
            }
            None => Some(self.new_hint()),
        };
        if let Some(hint) = hint {
            self.advice.hints.push_back(hint.clone());
            self.page.note(hint);
        }
    }

    fn new_hint(&mut self) -> String {
        match &self.adviser.dead_end {
            Some((state, said)) if state.plays_like(&self.state) => said.clone(),
            _ => self.advice().unwrap_or_else(|said| {
                self.adviser.dead_end = Some((self.state.clone(), said.clone()));
                said
            }),
        }
    }

    /// The error is what to say when there is no plan.
    fn advice(&mut self) -> Result<String, String> {
        let Some(goal) = &self.adviser.goal else { return Ok(self.worded(Reply::HintNoGoal, &[])) };
        if goal.rooms.iter().any(|&room| self.state.has_visited(room) || self.state.room() == room)
        {
            return Ok(self.worded(Reply::HintDone, &[]));
        }
        let given = self.adviser.given;
        self.adviser.given += 1;
        let world = self.world;
        let (typed, (room, action)) = match self.adviser.plan(&self.state, &self.opponent) {
            Ok(Some(plan)) => (plan.steps[0].0.clone(), milestone(world, plan)),
            Ok(None) => return Err(self.way_out()),
            Err(_) => return Err(self.worded(Reply::HintTooHard, &[])),
        };
        if given >= 2 {
            let typed = self.in_a_players_words(&typed);
            self.hinted = Some(typed.clone());
            return Ok(self.worded(Reply::HintType, &[&typed]));
        }
        let place = match world.room_name(room) {
            _ if room == self.state.room() => self.worded(Reply::HintHere, &[]),
            Some(name) => self.worded(Reply::HintAt, &[&brief(name)]),
            None => self.worded(Reply::HintFurther, &[]),
        };
        let (nudge, detail, object) = describe(world, action);
        let thing = object.map(|object| brief(&self.describe(object)));
        let values: Vec<&str> = thing.iter().chain([&place]).map(String::as_str).collect();
        let hint = if given == 0 { self.worded(nudge, &[]) } else { self.worded(detail, &values) };
        Ok(self.worded(Reply::HintMore, &[&hint]))
    }

    fn way_out(&self) -> String {
        match self.adviser.undos(&self.state, &self.history) {
            Ok(Some(undos)) => self.worded(Reply::HintLost, &[&text::count(undos, "UNDO")]),
            Ok(None) => self.worded(Reply::HintHopeless, &[]),
            // That it is lost is proved, though not since when.
            Err(_) => self.worded(Reply::Doomed, &[]),
        }
    }
}

/// The first step of the plan that is more than walking, and where it is taken.
fn milestone(world: &World, plan: &Plan) -> (RoomId, Action) {
    let mut state = plan.state.clone();
    let mut last = (state.room(), plan.steps[0].1);
    for (command, action) in &plan.steps {
        last = (state.room(), *action);
        let is_walk = direction(command).is_some();
        if !is_walk || game::apply(world, &mut state, *action).is_err() {
            break;
        }
    }
    last
}

/// A nudge, a plainer hint, and the object that it names. None gives away a hidden word.
fn describe(world: &World, action: Action) -> (Reply, Reply, Option<ObjectId>) {
    let line = match action {
        Action::Take(object) => return (Reply::HintTake, Reply::HintTakeThis, Some(object)),
        Action::Drop(object) => return (Reply::HintDrop, Reply::HintDropThis, Some(object)),
        Action::Put(object, _) => return (Reply::HintUse, Reply::HintUseThis, Some(object)),
        Action::Wait => return (Reply::HintWait, Reply::HintWaitThere, None),
        Action::Fire(line) => line,
    };
    let tool = world[line].needs.iter().find_map(|need| match need.condition {
        Condition::Object(object, Location::Fixed(Place::Held)) if need.holds => Some(object),
        _ => None,
    });
    match tool {
        _ if is_round(world, line) => (Reply::HintGame, Reply::HintGameThere, None),
        Some(tool) => (Reply::HintUse, Reply::HintUseThis, Some(tool)),
        None => (Reply::HintExplore, Reply::HintExploreThere, None),
    }
}
