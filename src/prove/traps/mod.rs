//! Points of no return: moves from a prompt that can win to one that cannot.

mod amends;
mod candidate;
mod careful_win;
mod cause;
mod clocks;
mod coverage;
mod dead_ends;
mod exact;
mod hunt;
mod novelty;
mod pruning;
mod queue;
mod random_walk;
mod slips;

pub(crate) use coverage::{Doubt, HuntCoverage};
pub(super) use hunt::Hunt;

use super::Witness;
use crate::game::{Action, Event};
use crate::world::{LineId, Name, RoomId};

#[derive(Clone, Debug)]
pub(crate) struct Trap {
    /// It is proved that no play wins from where this ends.
    pub(crate) witness: Witness,
    /// A win is known from before its last command. Otherwise the game may have been lost earlier.
    pub(crate) is_exact: bool,
    pub(crate) cause: Cause,
}

/// Why the game is lost. The trap is proved; this is only the plainest reason that was found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cause {
    /// The loss comes of the passing of this time. A clock of flags goes by its first.
    pub(crate) timer: Option<(Name, Lateness)>,
    pub(crate) losses: Vec<Loss>,
    /// The EACH_TURN line that does the harm, whichever command lets the turn pass.
    pub(crate) culprit: Option<LineId>,
    /// Surely the room cannot be reached again.
    pub(crate) is_one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lateness {
    /// The clock reaches its end too soon.
    RunsOut,
    /// It passes a value short of its end, and no overtime would help. With the line that asks for it.
    Deadline(Option<LineId>),
}

/// An object, a flag or a counter that is no longer as a win needs it; or a room with no way out.
#[derive(Clone, Debug)]
pub(crate) struct Loss {
    pub(crate) name: Name,
    /// A line that needs it otherwise.
    pub(crate) needed_for: Option<LineId>,
}

/// What makes two traps the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Timer(Name, Lateness),
    Line(LineId),
    /// TAKE, DROP or WAIT, with the room if a line of it answers.
    Verb(Action, Option<RoomId>),
}

impl Trap {
    /// Where the last command is typed.
    pub(crate) fn room(&self) -> RoomId {
        self.witness.last_room
    }

    pub(crate) fn action(&self) -> Action {
        self.witness.actions().next_back().unwrap_or(Action::Wait)
    }

    /// The first line that the last command fired.
    pub(crate) fn line(&self) -> Option<LineId> {
        self.witness.last_events.iter().find_map(Event::line)
    }

    pub(crate) fn identity(&self) -> Identity {
        match (self.cause.timer, self.action()) {
            (Some((timer, lateness)), _) => Identity::Timer(timer, lateness),
            (None, Action::Fire(line)) => Identity::Line(line),
            (None, verb) => Identity::Verb(verb, self.line().map(|_| self.room())),
        }
    }

    /// The clock whose running out it is.
    pub(crate) fn run_out(&self) -> Option<Name> {
        self.cause.timer.filter(|it| it.1 == Lateness::RunsOut).map(|it| it.0)
    }

    pub(super) fn is_explained(&self) -> bool {
        !self.cause.losses.is_empty()
    }
}
