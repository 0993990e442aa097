//! What a resolved world is made of.

use std::ops::{Index, Range};

use super::World;
use crate::diagnostic::Span;

/// Declares a dense id: an index that cannot be mixed up with another kind.
macro_rules! dense_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use dense_id;

dense_id!(RoomId);
dense_id!(LineId);
dense_id!(WordId);
dense_id!(
    /// An object or a flag: anything that `/NAME` can test.
    FactId
);

#[derive(Clone, Debug)]
pub(crate) struct Room {
    pub(crate) lines: Range<u32>,
    /// False for the room `*`, and for a room that a later one with its id replaces.
    pub(crate) is_place: bool,
    pub(crate) has_forced: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Fact {
    /// Where an object is declared, or a flag is first set.
    pub(crate) name: Span,
    /// Its index among the objects of the tree.
    pub(crate) object: Option<usize>,
    pub(crate) start: Place,
}

/// Where an object is. A flag is `Held` while it is set, and otherwise `Nowhere`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    Held,
    Nowhere,
    In(RoomId),
}

impl Place {
    /// Where `+NAME` or `-NAME` puts a thing.
    pub(crate) fn after(effect: Literal) -> Self {
        if effect.holds { Self::Held } else { Self::Nowhere }
    }
}

/// A fact and a truth value: a need to test, or an effect to bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal {
    pub(crate) fact: FactId,
    pub(crate) holds: bool,
}

impl Literal {
    pub(crate) fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) room: RoomId,
    pub(crate) trigger: Trigger,
    pub(crate) destination: Destination,
    pub(crate) needs: Box<[Literal]>,
    pub(crate) effects: Box<[Literal]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Trigger {
    Word(WordId),
    Pair(WordId, WordId),
    /// `*`
    Any,
    Forced,
    Round {
        won: bool,
    },
    /// Never fires: adds its text to the description.
    Remark,
    /// A line with a syntax error. It never fires.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Destination {
    Room(RoomId),
    Here,
    End(Ending),
    /// No such room. The command that reaches this line is refused.
    Broken,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// By a `WIN` line.
    Won,
    /// By a `LOSE` line.
    Lost,
    /// By a line to `0` or `EXIT`, which classic worlds use for victory and death alike.
    Exit,
}

impl Index<RoomId> for World {
    type Output = Room;

    fn index(&self, room: RoomId) -> &Room {
        &self.rooms[room.index()]
    }
}

impl Index<LineId> for World {
    type Output = Line;

    fn index(&self, line: LineId) -> &Line {
        &self.lines[line.index()]
    }
}

impl Index<FactId> for World {
    type Output = Fact;

    fn index(&self, fact: FactId) -> &Fact {
        &self.facts[fact.index()]
    }
}
