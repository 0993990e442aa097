//! Questions about play: what can be reached, whether and how a world can be won, and where a
//! player gets stuck. `docs/prover.md` is the guide.
//!
//! Every answer is yes with a witness, no with a proof, or [`Exhausted`].

mod agenda;
mod bound;
mod exact;
mod handling;
mod reduce;
mod shortest;
mod survey;
mod traps;
mod walker;

use std::cell::OnceCell;

use bound::greedy::{self, Player, Style};
use bound::relaxation::Relaxation;
use exact::Exact;
use exact::transition::Drops;
use handling::Step;
pub(crate) use reduce::moves::Detail;
use reduce::moves::{Move, Moves, Outcome};
use reduce::task::{EdgeId, Position, Targets, Task};
use reduce::zones::Zones;
pub(crate) use survey::{Mark, Survey};
pub(crate) use traps::Trap;
pub(crate) use walker::Witness;

use super::{Budget, Exhausted};
use crate::game::rpsls::Opponent;
use crate::game::{self, State};
use crate::world::{LineId, RoomId, World};

/// Up to this many rooms times facts, the greedy player counts single rooms, and so walks less.
const ROOM_BY_ROOM: usize = 1 << 20;

/// What wins, besides a `WIN` line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goal {
    /// Entering this room.
    pub(crate) room: Option<RoomId>,
    /// A line of this room that leads to `0`.
    pub(crate) exit_from: Option<RoomId>,
}

impl Goal {
    /// None if the world has no `WIN` line and no room is named.
    pub(crate) fn of(world: &World, room: Option<RoomId>) -> Option<Self> {
        (room.is_some() || world.has_win_line()).then_some(Self { room, exit_from: None })
    }
}

pub(crate) struct Prover<'w> {
    world: &'w World,
    goal: Goal,
    detail: Detail,
    model: Moves,
    zones: Zones,
    single_rooms: OnceCell<Zones>,
    /// After the opening moves; None if those never end.
    start: Option<State>,
    /// Tests turn the shortcuts off, so that small worlds exercise the exact search too.
    pub(crate) shortcuts: bool,
}

impl<'w> Prover<'w> {
    /// A world without rooms leaves every question open.
    pub(crate) fn new(
        world: &'w World,
        goal: Goal,
        detail: Detail,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let room = world.start.ok_or(Exhausted)?;
        let model = Moves::new(world, room, goal, detail, budget)?;
        let mut state = State::new(world, room);
        let start = game::begin(world, &mut state).is_ok().then_some(state);
        let zones = Zones::new(world, &model);
        Ok(Self {
            world,
            goal,
            detail,
            model,
            zones,
            single_rooms: OnceCell::new(),
            start,
            shortcuts: true,
        })
    }

    /// A game at its first prompt. None if it never gets there.
    pub(crate) fn new_game(&self, seed: u64) -> Option<Witness> {
        Some(Witness::new(self.start.clone()?, Opponent::new(seed)))
    }

    /// Some win from the start, or None if there is none.
    pub(crate) fn first_win(
        &self,
        seed: u64,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Exhausted> {
        match self.new_game(seed) {
            Some(game) if !self.model.opening.wins => self.win_from(game, budget),
            settled => Ok(settled),
        }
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
    pub(crate) fn reach_from(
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
        if win.commands.len() <= 1 {
            return true;
        }
        if budget.spend(4 * self.model.moves.len()).is_err() {
            return false;
        }
        let task = self.task_for(self.single_rooms(), |step| step.wins);
        let Some(start) = task.position(&game.state) else { return false };
        let mut better = None;
        let proved = shortest::improve(&task, &start, win.commands.len(), &mut better, budget);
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
        let Some(start) = task.position(&game.state) else { return Ok(None) };
        if !Relaxation::new(&task, &start, None, budget)?.allows_wanted(&task) {
            return Ok(None);
        }
        let is_small = self.world.rooms.len() * (task.variables.len() + 1) <= ROOM_BY_ROOM;
        let by_room = is_small.then(|| self.task_for(self.single_rooms(), &is_wanted));
        let attempts = by_room.iter().map(|task| (task, style)).chain([(&task, Style::Gatherer)]);
        for (task, style) in attempts.filter(|_| self.shortcuts) {
            let start = task.position(&game.state).ok_or(Exhausted)?;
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
        let steps = handling::fit(task, start, edges, None, true).or(Err(Exhausted))?;
        self.replay(task, game, &steps)
    }

    /// A plan that the rules reject proves nothing, so it leaves the question open.
    fn replay(&self, task: &Task, game: Witness, steps: &[Step]) -> Result<Witness, Exhausted> {
        walker::replay(self.world, &self.model, task, game, steps).ok_or(Exhausted)
    }

    fn replay_from_start(&self, task: &Task, steps: &[Step]) -> Result<Witness, Exhausted> {
        self.replay(task, self.new_game(0).ok_or(Exhausted)?, steps)
    }

    fn verified(&self, win: Witness) -> Result<Witness, Exhausted> {
        Some(win).filter(|win| win.has_won(self.world, self.goal)).ok_or(Exhausted)
    }
}
