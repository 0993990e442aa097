//! The search for worlds of locks and keys, which stays fast at any size. It rests on what is true
//! only of them: a command depends on nothing but the room and the hand, and walking changes nothing.

mod agenda;
mod bound;

mod exact;
mod facts;
mod handling;
mod reduce;
mod shortest;
mod survey;
mod traps;
mod walker;

use std::cell::{Cell, OnceCell};

use bound::greedy::{self, Player, Style};
use bound::relaxation::Relaxation;

use super::lower::{Model, Question, Zones};
use exact::{Drops, Exact};
use handling::Step;
use reduce::moves::{Move, Moves, Outcome, single_rooms};
use reduce::task::{EdgeId, Position, Targets, Task};

use super::findings::MOST_LOOP_WITNESSES;
use super::{Budget, Detail, Findings, Goal, Mark, Prover, Unsettled, Unsuited, Witness, rejected};
use crate::game::State;
use crate::game::rpsls::Opponent;
use crate::world::{LineId, Trigger, World};

/// Up to this many rooms times facts, the greedy player counts single rooms, and so walks less.
const ROOM_BY_ROOM: usize = 1 << 20;

pub(crate) struct Locks<'w> {
    world: &'w World,
    goal: Goal,
    detail: Detail,
    model: Moves,
    zones: Zones,
    single_rooms: OnceCell<Zones>,
    /// After the opening moves.
    start: State,
    has_bounds: bool,
    is_faulty: Cell<bool>,
}

/// How far a question is pursued.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// The relaxation, the greedy player and the test for safe moves.
    Bounds,
    /// Then decision diagrams, for what lies between them.
    Exact,
}

impl Effort {
    /// The exact search of a task, if that much effort is asked for.
    fn exact<'a>(
        self,
        task: &'a Task<'a>,
        start: &Position,
        drops: Drops,
        budget: &'a mut Budget,
    ) -> Result<Exact<'a>, Unsettled> {
        if self == Self::Exact { Exact::new(task, start, drops, budget) } else { Err(Unsuited) }
    }
}

impl<'w> Locks<'w> {
    /// Fails for a world that is more than locks and keys, or never comes to a prompt.
    pub(super) fn new(prover: &Prover<'w>, budget: &mut Budget) -> Result<Self, Unsettled> {
        let (world, goal, detail) = (prover.world, prover.goal.clone(), prover.detail);
        let start = prover.new_game(0).ok_or(Unsuited)?.state;
        let question = Question { room_by_room: true, ..prover.question() };
        let lowered = Model::unreduced(world, &start, &question, budget)?;
        if !facts::suffice(world, &lowered) {
            return Err(Unsuited);
        }
        let model = Moves::new(world, &lowered, budget)?;
        drop(lowered);
        let zones = model.zones(world);
        Ok(Self {
            world,
            goal,
            detail,
            model,
            zones,
            single_rooms: OnceCell::new(),
            start,
            has_bounds: prover.uses_lock_bounds,
            is_faulty: Cell::new(false),
        })
    }

    pub(super) fn is_faulty(&self) -> bool {
        self.is_faulty.get()
    }

    fn new_game(&self) -> Witness {
        Witness::new(self.start.clone(), Opponent::new(0))
    }

    pub(super) fn settle_by_bounds(
        &self,
        game: &Witness,
        findings: &mut Findings,
        budget: &mut Budget,
    ) {
        if self.has_bounds {
            _ = self.settle(game, findings, Effort::Bounds, budget);
        }
    }

    pub(super) fn settle_exactly(
        &self,
        game: &Witness,
        findings: &mut Findings,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        // Unless zones merge some rooms, they are only the whole model again.
        if self.has_bounds && self.zones.len() == self.single_rooms().len() {
            return Err(Unsuited);
        }
        self.settle(game, findings, Effort::Exact, budget)
    }

    /// Answers whichever questions are still open, sharing the budget between them.
    fn settle(
        &self,
        game: &Witness,
        findings: &mut Findings,
        effort: Effort,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let mut ended = Ok(());
        if findings.wants_verdict() {
            let win = |it: &mut _| {
                self.route(game.clone(), (Style::Gatherer, effort), |step| step.wins, it)
            };
            let win =
                budget.share(2, win).and_then(|win| win.map(|it| self.verified(it)).transpose());
            ended = win.map(|win| findings.decide(win));
        }
        if findings.wants_survey() {
            let parts = if findings.wants_traps() { 2 } else { 1 };
            ended =
                ended.and(budget.share(parts, |it| self.survey(&mut findings.survey, effort, it)));
        }
        let known: rustc_hash::FxHashSet<LineId> =
            findings.loops.iter().map(|it| it.line).collect();
        let forced =
            self.world.line_ids().filter(|&line| self.world[line].trigger == Trigger::Forced);
        for line in forced.filter(|line| !known.contains(line)) {
            if findings.survey.is_reached(Mark::Looped(line)) {
                let loops = |step: &Move| step.outcome == Outcome::Loop(line);
                let way = |it: &mut _| {
                    self.route(game.clone(), (Style::Direct, Effort::Exact), loops, it)
                };
                let is_shown = findings.loops.len() < MOST_LOOP_WITNESSES;
                findings.add_loop(line, is_shown.then(|| budget.share(8, way).ok()?).flatten());
            }
        }
        // Which drops count in a story depends on whether it can be won without any.
        let knows_player = !self.world.is_story()
            || findings.counts_drops
            || findings.win.as_ref().is_some_and(Witness::drops_nothing);
        if findings.wants_traps() && knows_player {
            let mut traps = Vec::new();
            let searched = self.traps(findings, effort, &mut traps, budget);
            findings.has_every_trap = searched.is_ok();
            if findings.has_every_trap || traps.len() > findings.traps.len() {
                findings.traps = traps;
            }
            ended = ended.and(searched);
        }
        ended
    }

    /// Plays on from `game` until a line that `is_open` fires, if one still can.
    pub(crate) fn explore(
        &self,
        game: &mut Witness,
        is_open: impl Fn(LineId) -> bool,
        may_end: bool,
        budget: &mut Budget,
    ) {
        let is_wanted = |step: &Move| {
            let stands = matches!(step.outcome, Outcome::Prompt(_))
                || (may_end && step.outcome == Outcome::End);
            stands && step.lines().any(&is_open)
        };
        // Most lines are a short walk away, and that needs no search.
        if !walker::stroll(self.world, &self.model, &self.zones, game, is_wanted)
            && let Ok(Some(further)) =
                self.route(game.clone(), (Style::Direct, Effort::Exact), is_wanted, budget)
        {
            *game = further;
        }
    }

    /// Replaces `win`, which was played from `game`, with the shortest that the budget finds.
    /// Returns whether it is proved that none is shorter.
    pub(crate) fn shorten(&self, game: Witness, win: &mut Witness, budget: &mut Budget) -> bool {
        if budget.spend(4 * self.model.moves.len()).is_err() {
            return false;
        }
        let task = self.task_for(self.single_rooms(), |step| step.wins);
        let Some(start) = task.position(self.world, &game.state) else { return false };
        let mut better = None;
        let proved = shortest::improve(&task, &start, win.actions().len(), &mut better, budget);
        if let Some(steps) = better {
            match self.replay(&task, game, &steps).and_then(|shorter| self.verified(shorter)) {
                Ok(shorter) => *win = shorter,
                Err(_) => return false,
            }
        }
        proved.is_ok()
    }

    fn single_rooms(&self) -> &Zones {
        self.single_rooms.get_or_init(|| single_rooms(self.world))
    }

    fn task_for<'z>(&self, zones: &'z Zones, is_wanted: impl Fn(&Move) -> bool) -> Task<'z> {
        Task::new(self.world, &self.model, zones, Targets::First, is_wanted)
    }

    /// Plays on from `game` through a wanted move.
    fn route(
        &self,
        game: Witness,
        (style, effort): (Style, Effort),
        is_wanted: impl Fn(&Move) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Unsettled> {
        let task = self.task_for(&self.zones, &is_wanted);
        let Some(start) = task.position(self.world, &game.state) else { return Ok(None) };
        if !Relaxation::new(&task, &start, budget)?.allows_wanted(&task) {
            return Ok(None);
        }
        let is_small = self.world.rooms.len() * (task.variables.len() + 1) <= ROOM_BY_ROOM;
        let by_room = is_small.then(|| self.task_for(self.single_rooms(), &is_wanted));
        let attempts = by_room.iter().map(|task| (task, style)).chain([(&task, Style::Gatherer)]);
        for (task, style) in attempts.filter(|_| self.has_bounds) {
            let start = task.position(self.world, &game.state).ok_or(Unsuited)?;
            let (player, stop) = (Player { style, may_drop: true }, |edge| task[edge].wanted);
            if let Ok(Some(edges)) =
                budget.share(3, |budget| greedy::play(task, &start, player, budget, stop))
            {
                return self.play_out(task, &start, game, &edges).map(Some);
            }
        }
        let mut exact = effort.exact(&task, &start, Drops::Useful, budget)?;
        let reach = exact.reach(Drops::Useful)?;
        for (id, _) in task.edges().filter(|(_, edge)| edge.wanted) {
            let ready = exact.enabling(reach, id)?;
            if let Some((_, edges)) = exact.trace(reach, ready, id)? {
                return self.play_out(&task, &start, game, &edges).map(Some);
            }
        }
        Ok(None)
    }

    fn play_out(
        &self,
        task: &Task,
        start: &Position,
        game: Witness,
        edges: &[EdgeId],
    ) -> Result<Witness, Unsettled> {
        let steps =
            handling::fit(task, start, edges, None, true).map_err(|_| rejected(&self.is_faulty))?;
        self.replay(task, game, &steps)
    }

    fn replay(&self, task: &Task, game: Witness, steps: &[Step]) -> Result<Witness, Unsettled> {
        walker::replay(self.world, &self.model, task, game, steps)
            .map(|(witness, _)| witness)
            .ok_or_else(|| rejected(&self.is_faulty))
    }

    fn verified(&self, win: Witness) -> Result<Witness, Unsettled> {
        Some(win)
            .filter(|win| win.has_won(self.world, &self.goal))
            .ok_or_else(|| rejected(&self.is_faulty))
    }
}
