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
use exact::Exact;
use exact::transition::Drops;
use handling::Step;
use reduce::moves::{Move, Moves, Outcome};
use reduce::task::{EdgeId, Position, Targets, Task};
use reduce::zones::Zones;

use super::inquiry::MOST_LOOP_WITNESSES;
use super::{Budget, Detail, Exhausted, Findings, Goal, Mark, Witness, rejected};
use crate::game::rpsls::Opponent;
use crate::game::{self, State};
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
    shortcuts: bool,
    is_faulty: Cell<bool>,
}

impl<'w> Locks<'w> {
    /// Fails for a world that is more than locks and keys, or never comes to a prompt.
    pub(crate) fn new(
        world: &'w World,
        goal: Goal,
        detail: Detail,
        shortcuts: bool,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let mut start = State::new(
            world,
            world.start.filter(|_| facts::suffice(world, detail)).ok_or(Exhausted)?,
        );
        game::begin(world, &mut start).or(Err(Exhausted))?;
        let model = Moves::new(world, &goal, detail, budget)?;
        let zones = Zones::new(world, &model);
        Ok(Self {
            world,
            goal,
            detail,
            model,
            zones,
            single_rooms: OnceCell::new(),
            start,
            shortcuts,
            is_faulty: Cell::new(false),
        })
    }

    pub(super) fn is_faulty(&self) -> bool {
        self.is_faulty.get()
    }

    fn new_game(&self) -> Witness {
        Witness::new(self.start.clone(), Opponent::new(0))
    }

    /// Answers whichever questions are still open, sharing the budget between them.
    pub(super) fn settle(
        &self,
        findings: &mut Findings,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        if findings.wants_verdict()
            && let Ok(win) = budget.share(2, |budget| self.win_from(self.new_game(), budget))
        {
            findings.decide(win);
        }
        if !findings.survey.is_complete() {
            let parts = if findings.wants_traps() { 2 } else { 1 };
            _ = budget.share(parts, |budget| self.survey(&mut findings.survey, budget));
        }
        let known: rustc_hash::FxHashSet<LineId> =
            findings.loops.iter().map(|known| known.0).collect();
        for line in
            self.world.line_ids().filter(|&line| self.world[line].trigger == Trigger::Forced)
        {
            if findings.survey.is_reached(Mark::Looped(line)) && !known.contains(&line) {
                let way = |budget: &mut Budget| {
                    self.reach_from(self.new_game(), Mark::Looped(line), budget)
                };
                let way = (findings.loops.len() < MOST_LOOP_WITNESSES)
                    .then(|| budget.share(8, way).ok()?);
                findings.loops.push((line, way.flatten().map(|way| way.commands)));
            }
        }
        // Which drops count in a story depends on whether it can be won without any.
        let knows_player = !self.world.is_story()
            || findings.counts_drops
            || findings.win.as_ref().is_some_and(Witness::drops_nothing);
        if findings.wants_traps() && knows_player {
            let mut traps = Vec::new();
            findings.has_every_trap = self
                .traps(findings.counts_drops, findings.win.as_ref(), &mut traps, budget)
                .is_ok();
            if findings.has_every_trap || traps.len() > findings.traps.len() {
                findings.traps = traps;
            }
        }
        Ok(())
    }

    pub(crate) fn win_from(
        &self,
        game: Witness,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Exhausted> {
        let win = self.route(game, Style::Gatherer, |step| step.wins, budget)?;
        win.map(|win| self.verified(win)).transpose()
    }

    /// Plays on from `game` until `mark` is made, by a fairly direct way.
    fn reach_from(
        &self,
        game: Witness,
        mark: Mark,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Exhausted> {
        self.route(game, Style::Direct, |step| self.marks_of(step).any(|made| made == mark), budget)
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
            && let Ok(Some(further)) = self.route(game.clone(), Style::Direct, is_wanted, budget)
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
                Err(Exhausted) => return false,
            }
        }
        proved.is_ok()
    }

    fn single_rooms(&self) -> &Zones {
        self.single_rooms.get_or_init(|| Zones::single_rooms(self.world))
    }

    fn task_for<'z>(&self, zones: &'z Zones, is_wanted: impl Fn(&Move) -> bool) -> Task<'z> {
        Task::new(self.world, &self.model, zones, Targets::First, is_wanted)
    }

    /// Plays on from `game` through a wanted move.
    fn route(
        &self,
        game: Witness,
        style: Style,
        is_wanted: impl Fn(&Move) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Exhausted> {
        let task = self.task_for(&self.zones, &is_wanted);
        let Some(start) = task.position(self.world, &game.state) else { return Ok(None) };
        if !Relaxation::new(&task, &start, None, budget)?.allows_wanted(&task) {
            return Ok(None);
        }
        let is_small = self.world.rooms.len() * (task.variables.len() + 1) <= ROOM_BY_ROOM;
        let by_room = is_small.then(|| self.task_for(self.single_rooms(), &is_wanted));
        let attempts = by_room.iter().map(|task| (task, style)).chain([(&task, Style::Gatherer)]);
        for (task, style) in attempts.filter(|_| self.shortcuts) {
            let start = task.position(self.world, &game.state).ok_or(Exhausted)?;
            let (player, stop) = (Player { style, may_drop: true }, |edge| task[edge].wanted);
            if let Ok(Some(edges)) =
                budget.share(3, |budget| greedy::play(task, &start, player, budget, stop))
            {
                return self.play_out(task, &start, game, &edges).map(Some);
            }
        }
        let mut exact = Exact::new(&task, &start, budget)?;
        let reach = exact.reach(Drops::Useful, true)?;
        for (id, edge) in task.edges().filter(|(_, edge)| edge.wanted) {
            let ready = exact.enabling(reach.at(edge.from), id, Drops::Useful)?;
            if let Some((_, edges)) = exact.trace(&reach, ready, id)? {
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
    ) -> Result<Witness, Exhausted> {
        let steps =
            handling::fit(task, start, edges, None, true).map_err(|_| rejected(&self.is_faulty))?;
        self.replay(task, game, &steps)
    }

    fn replay(&self, task: &Task, game: Witness, steps: &[Step]) -> Result<Witness, Exhausted> {
        walker::replay(self.world, &self.model, task, game, steps)
            .map(|(witness, _)| witness)
            .ok_or_else(|| rejected(&self.is_faulty))
    }

    fn verified(&self, win: Witness) -> Result<Witness, Exhausted> {
        Some(win)
            .filter(|win| win.has_won(self.world, &self.goal))
            .ok_or_else(|| rejected(&self.is_faulty))
    }
}
