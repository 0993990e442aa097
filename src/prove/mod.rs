//! Questions about play: what can be reached, whether and how a world can be won, and where a
//! player gets stuck. `docs/prover.md` is the guide.
//!
//! Every answer is yes with a witness, no with a proof, or [`Exhausted`].

mod budget;
mod inquiry;
mod locks;
mod lower;
mod marks;
mod relax;
mod search;
mod symbolic;
mod tour;
mod traps;
mod win;
mod witness;

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;

pub(crate) use budget::{Budget, Exhausted};
pub(crate) use inquiry::Findings;
use locks::Locks;
use lower::{Model, MoveId, Question};
use marks::Marks;
pub(crate) use marks::{Detail, Mark, Survey};
pub(crate) use traps::{Cause, Loss, Trap};
use witness::Typist;
pub(crate) use witness::Witness;

use crate::game::rpsls::Opponent;
use crate::game::{self, State};
use crate::world::{RoomId, World};

/// What wins, besides a `WIN` line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Goal {
    /// Entering one of these.
    pub(crate) rooms: BTreeSet<RoomId>,
    /// A line of this room that leads to `0`.
    pub(crate) exit_from: Option<RoomId>,
}

impl Goal {
    /// None if the world has no `WIN` line and no room is named.
    pub(crate) fn of(world: &World, rooms: BTreeSet<RoomId>) -> Option<Self> {
        (!rooms.is_empty() || world.has_win_line()).then_some(Self { rooms, exit_from: None })
    }
}

/// Tests turn searches off, so that small worlds exercise each of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Searches {
    pub(crate) locks: bool,
    /// The greedy player and the test for safe moves, within `locks`.
    pub(crate) lock_shortcuts: bool,
    pub(crate) breadth_first: bool,
    pub(crate) planner: bool,
    pub(crate) loose: bool,
    pub(crate) symbolic: bool,
}

impl Searches {
    pub(crate) const ALL: Self = Self {
        locks: true,
        lock_shortcuts: true,
        breadth_first: true,
        planner: true,
        loose: true,
        symbolic: true,
    };
}

pub(crate) struct Prover<'w> {
    world: &'w World,
    goal: Goal,
    detail: Detail,
    pub(crate) searches: Searches,
    /// Built when first needed. None if the world is more than locks and keys.
    locks: OnceCell<Option<Locks<'w>>>,
    /// The rules have rejected a witness, which only a bug of ours can cause.
    is_faulty: Cell<bool>,
}

impl<'w> Prover<'w> {
    /// Does no work yet.
    pub(crate) fn new(world: &'w World, goal: Goal, detail: Detail) -> Self {
        Self {
            world,
            goal,
            detail,
            searches: Searches::ALL,
            locks: OnceCell::new(),
            is_faulty: Cell::new(false),
        }
    }

    /// A game at its first prompt, or already over. None if it never gets that far.
    pub(crate) fn new_game(&self, seed: u64) -> Option<Witness> {
        let mut state = State::new(self.world, self.world.start?);
        let opening = game::begin(self.world, &mut state).ok()?;
        let mut game = Witness::new(state, Opponent::new(seed));
        game.last_events = opening.events;
        Some(game)
    }

    pub(crate) fn is_faulty(&self) -> bool {
        self.is_faulty.get()
            || self.locks.get().is_some_and(|it| it.as_ref().is_some_and(Locks::is_faulty))
    }

    /// Does `work` with the search for locks and keys, within the share that such a world needs.
    fn with_locks<T>(
        &self,
        budget: &mut Budget,
        work: impl FnOnce(&Locks<'w>, &mut Budget) -> Result<T, Exhausted>,
    ) -> Result<T, Exhausted> {
        let (lines, objects) = (self.world.lines.len() as u64, self.world.objects.len() as u64);
        budget.at_most(2_000_000 + lines * (400 + 20 * objects), |budget| {
            let build = || {
                Locks::new(
                    self.world,
                    self.goal.clone(),
                    self.detail,
                    self.searches.lock_shortcuts,
                    budget,
                )
                .ok()
            };
            let locks =
                self.searches.locks.then(|| self.locks.get_or_init(build).as_ref()).flatten();
            work(locks.ok_or(Exhausted)?, budget)
        })
    }

    /// The same search with all that is left, if it was ever built.
    fn locks(&self) -> Result<&Locks<'w>, Exhausted> {
        self.locks.get().and_then(Option::as_ref).ok_or(Exhausted)
    }

    /// A small world of flags alone is a puzzle, whose states are quickest listed.
    fn is_puzzle(&self) -> bool {
        let world = self.world;
        self.searches.breadth_first
            && world.objects.is_empty()
            && world.flags.len() > 8
            && world.lines.len() < 5000
    }

    fn model(&self, start: &State, drops: bool, budget: &mut Budget) -> Result<Model, Exhausted> {
        Model::new(
            self.world,
            start,
            &Question { goal: self.goal.clone(), detail: self.detail, drops },
            budget,
        )
    }

    /// Plays moves of a model that starts where `game` stands. Only the last may be taken back.
    fn replay(
        &self,
        model: &Model,
        game: &Witness,
        moves: &[MoveId],
    ) -> Result<Witness, Exhausted> {
        let (mut witness, mut typist) = (game.clone(), Typist::new(self.world));
        for (at, &id) in moves.iter().enumerate() {
            match typist.play(&mut witness, model[id].action) {
                Some(Ok(())) => {}
                Some(Err(refusal)) if refusal.is_runaway() && at + 1 == moves.len() => {
                    witness.last_events.clear()
                }
                _ => return Err(rejected(&self.is_faulty)),
            }
        }
        Ok(witness)
    }

    fn replay_win(
        &self,
        model: &Model,
        game: &Witness,
        moves: &[MoveId],
    ) -> Result<Witness, Exhausted> {
        let win = self.replay(model, game, moves)?;
        Some(win)
            .filter(|win| win.has_won(self.world, &self.goal))
            .ok_or_else(|| rejected(&self.is_faulty))
    }
}

/// A witness that the rules reject proves nothing, and is our bug. It fails every test.
fn rejected(is_faulty: &Cell<bool>) -> Exhausted {
    debug_assert!(is_faulty.get(), "the rules rejected a witness");
    is_faulty.set(true);
    Exhausted
}
