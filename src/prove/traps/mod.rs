//! Points of no return: moves from a prompt that can win to one that cannot.

mod cause;
mod hunt;
mod polish;

pub(super) use hunt::Hunt;

use super::Witness;
use crate::game::{Action, Event};
use crate::world::{LineId, Name, RoomId};

#[derive(Debug)]
pub(crate) struct Trap {
    /// Its last command crosses over.
    pub(crate) witness: Witness,
    pub(crate) cause: Cause,
    /// It is known that no shorter play crosses by this move.
    pub(in crate::prove) is_shortest: bool,
}

/// Why the game is lost. The trap is proved; this is only the plainest reason that was found.
#[derive(Debug, Default)]
pub(crate) struct Cause {
    /// With more time on this clock, the game could still be won. A clock of flags goes by its first.
    pub(crate) clock: Option<Name>,
    pub(crate) losses: Vec<Loss>,
    /// Surely the room cannot be reached again.
    pub(crate) is_one_way: bool,
}

/// An object, a flag or a counter that is no longer as a win needs it.
#[derive(Debug)]
pub(crate) struct Loss {
    pub(crate) name: Name,
    /// A line of a win that needs it otherwise.
    pub(crate) needed_for: Option<LineId>,
}

/// What makes two traps the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Clock(Name),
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
        match (self.cause.clock, self.action()) {
            (Some(clock), _) => Identity::Clock(clock),
            (None, Action::Fire(line)) => Identity::Line(line),
            (None, verb) => Identity::Verb(verb, self.line().map(|_| self.room())),
        }
    }
}
