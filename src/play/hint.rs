//! HINT: a win from the present state, given away a little at a time.

use std::cell::OnceCell;

use super::Game;
use super::history::Step;
use crate::game::rpsls::Opponent;
use crate::game::{self, Action, State};
use crate::prove::{Budget, Detail, Exhausted, Goal, Prover, Witness};
use crate::text::{self, brief};
use crate::world::vocabulary::direction;
use crate::world::{LineId, RoomId, Trigger, World};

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
        (self.state.room(), self.state.places(), self.opponent.progress())
            == (state.room(), state.places(), opponent.progress())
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
    /// Built at the first HINT: play never waits for the prover.
    prover: OnceCell<Result<Prover<'w>, Exhausted>>,
    plan: Option<Plan>,
    /// Hints given since the state last changed.
    given: usize,
}

impl<'w> Adviser<'w> {
    pub(super) fn new(world: &'w World, goal: Option<Goal>) -> Self {
        Self { world, goal, prover: OnceCell::new(), plan: None, given: 0 }
    }

    pub(super) fn start_over(&mut self) {
        self.given = 0;
    }

    fn prover(&self) -> Result<&Prover<'w>, Exhausted> {
        let (goal, budget) = (self.goal.unwrap_or_default(), &mut Budget::new(Budget::DEFAULT));
        let build = || Prover::new(self.world, goal, Detail::WhatChanges, budget);
        self.prover.get_or_init(build).as_ref().map_err(|&exhausted| exhausted)
    }

    fn win(&self, game: &Witness) -> Result<Option<Witness>, Exhausted> {
        self.prover()?.win_from(game.clone(), &mut Budget::new(Budget::DEFAULT))
    }

    fn plan(&mut self, state: &State, opponent: &Opponent) -> Result<Option<&Plan>, Exhausted> {
        self.plan = self.plan.take().and_then(|plan| plan.resumed(self.world, state, opponent));
        let game = Witness::new(state.clone(), opponent.clone());
        if self.plan.is_none()
            && let Some(mut win) = self.win(&game)?
        {
            self.prover()?.shorten(game, &mut win, &mut Budget::new(POLISH));
            let steps = win.commands.into_iter().zip(win.actions).collect();
            self.plan = Some(Plan { state: state.clone(), opponent: opponent.clone(), steps });
        }
        Ok(self.plan.as_ref())
    }

    /// The fewest UNDOs after which the game can be won.
    fn undos(&self, now: &State, history: &[Step]) -> Result<Option<usize>, Exhausted> {
        let can_win_after = |undos: usize| {
            let mut state = now.clone();
            history.iter().rev().take(undos).for_each(|step| state.revert(&step.undo));
            self.win(&Witness::new(state, Opponent::new(0))).map(|win| win.is_some())
        };
        // Between two leaps, a game that is lost stays lost, so halving finds the move.
        let leaps = history.iter().rev().enumerate().filter(|(_, step)| step.is_leap);
        let mut lost = 0;
        for mut winnable in leaps.map(|(undos, _)| undos).chain([history.len()]) {
            if !can_win_after(winnable)? {
                lost = winnable;
                continue;
            }
            while winnable - lost > 1 {
                let middle = lost.midpoint(winnable);
                *(if can_win_after(middle)? { &mut winnable } else { &mut lost }) = middle;
            }
            return Ok(Some(winnable));
        }
        Ok(None)
    }
}

impl Game<'_> {
    pub(super) fn hint(&mut self) {
        let advice = self.advice();
        self.page.note(advice.unwrap_or_else(|Exhausted| {
            "This world is too intricate to work out a hint from here.".into()
        }));
    }

    fn advice(&mut self) -> Result<String, Exhausted> {
        let Some(goal) = self.adviser.goal else {
            return Ok("This world has no goal to hint at. Name one with `--goal ROOM`.".into());
        };
        if goal.room.is_some_and(|room| self.state.has_visited(room)) {
            return Ok("You have already reached the goal.".into());
        }
        let given = self.adviser.given;
        self.adviser.given += 1;
        let Some(plan) = self.adviser.plan(&self.state, &self.opponent)? else {
            return Ok(match self.adviser.undos(&self.state, &self.history)? {
                Some(undos) => format!(
                    "The game can no longer be won. {} will take you back to where it can.",
                    text::count(undos, "UNDO")
                ),
                None => "This game cannot be won, from here or from its start.".into(),
            });
        };
        if given >= 2 {
            return Ok(format!("Type: {}", plan.steps[0].0));
        }
        let (room, action) = milestone(self.world, plan);
        let place = match self.world.room_name(room) {
            _ if room == self.state.room() => "here".into(),
            Some(name) => format!("at \"{}\"", brief(name)),
            None => "further on".into(),
        };
        let (nudge, detail) = describe(self.world, action, &place);
        Ok(format!("{} (HINT again for more.)", if given == 0 { nudge.into() } else { detail }))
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

/// A nudge, and the object or the place. Neither gives away a hidden word.
fn describe(world: &World, action: Action, place: &str) -> (&'static str, String) {
    let thing = |object| brief(&world.object_description(object));
    let line = match action {
        Action::Take(object) => {
            let detail = format!("You need {}, {place}.", thing(object));
            return ("Something that you will need is still lying about.", detail);
        }
        Action::Drop(object) => {
            let detail = format!("Put down {}, {place}.", thing(object));
            return ("Something that you carry will be in the way.", detail);
        }
        Action::Fire(line) => line,
    };
    let tool = world[line].needs.iter().find(|need| need.holds && world.is_object(need.fact));
    match tool {
        _ if is_round(world, line) => {
            ("Someone is waiting for a game.", format!("Play RPSLS {place}."))
        }
        Some(tool) => (
            "One of your things has a use.",
            format!("Having {} matters {place}.", thing(tool.fact)),
        ),
        None => ("There is more to do or to explore.", format!("The way forward is {place}.")),
    }
}
