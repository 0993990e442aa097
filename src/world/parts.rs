//! What a resolved world is made of.

use std::ops::{Index, Range};

use itertools::Itertools;

use super::World;
use super::nature::Nature;
use super::regions::Region;
use super::replies::Reply;
use crate::diagnostic::Span;
use crate::syntax::ast;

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
dense_id!(PhraseId);
dense_id!(ObjectId);
dense_id!(FlagId);
dense_id!(CounterId);
dense_id!(RegionId);

#[derive(Clone, Debug)]
pub(crate) struct Room {
    pub(crate) lines: Range<u32>,
    /// False for the room `*`, for a region's block, and for a room that a later one with its id replaces.
    pub(crate) is_place: bool,
    pub(crate) has_forced: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub(crate) name: Span,
    /// Its index among the objects of the tree.
    pub(crate) syntax: usize,
    pub(crate) start: Place,
    pub(crate) lines: Range<u32>,
    pub(crate) is_scenery: bool,
    pub(crate) nature: Nature,
}

#[derive(Clone, Debug)]
pub(crate) struct Flag {
    /// Where it is first set, or else first named.
    pub(crate) name: Span,
    pub(crate) spelling: Box<str>,
    pub(crate) start: bool,
    /// The object whose standard kind brings it.
    pub(crate) state_of: Option<ObjectId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Counter {
    pub(crate) name: Span,
    pub(crate) spelling: Box<str>,
    pub(crate) low: i32,
    pub(crate) high: i32,
    pub(crate) start: i32,
}

/// Anything that an author declares and refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Room(RoomId),
    Object(ObjectId),
    Flag(FlagId),
    Counter(CounterId),
}

/// A name in a need, an effect or an entry of the `[story]` block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub(crate) span: Span,
    pub(crate) name: Name,
    pub(crate) usage: Usage,
    pub(crate) line: Option<LineId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    Tested,
    Given,
    Removed,
    Counted,
    /// After the `@` of an object.
    AsPlace,
}

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    Held,
    Nowhere,
    In(RoomId),
    /// In a container, or on a surface.
    Inside(ObjectId),
    /// In each of these rooms. A thing can start so, and no line puts it so.
    Across(RegionId),
}

/// A place as a line gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Fixed(Place),
    Here,
    /// Wherever this object is.
    With(ObjectId),
}

/// The numbers from the first to the second, both included.
pub(crate) type Interval = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Flag(FlagId),
    Object(ObjectId, Location),
    Near(ObjectId),
    PlayerIn(RoomId),
    PlayerWithin(RegionId),
    ObjectWithin(ObjectId, RegionId),
    Counter(CounterId, Interval),
    Carried(Interval),
    Dark,
}

impl Condition {
    pub(crate) fn held(object: ObjectId) -> Self {
        Self::Object(object, Location::Fixed(Place::Held))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Need {
    pub(crate) condition: Condition,
    pub(crate) holds: bool,
}

impl Need {
    pub(crate) fn that(condition: Condition) -> Self {
        Self { condition, holds: true }
    }

    pub(crate) fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }

    /// The object, flag or counter that it asks about.
    pub(crate) fn subject(self) -> Option<Name> {
        match self.condition {
            Condition::Flag(flag) => Some(Name::Flag(flag)),
            Condition::Object(object, _)
            | Condition::Near(object)
            | Condition::ObjectWithin(object, _) => Some(Name::Object(object)),
            Condition::Counter(counter, _) => Some(Name::Counter(counter)),
            Condition::PlayerIn(_)
            | Condition::PlayerWithin(_)
            | Condition::Carried(_)
            | Condition::Dark => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Flag(FlagId, bool),
    Move(ObjectId, Location),
    Set(CounterId, i32),
    Add(CounterId, i32),
}

impl Effect {
    pub(crate) fn subject(self) -> Name {
        match self {
            Self::Flag(flag, _) => Name::Flag(flag),
            Self::Move(object, _) => Name::Object(object),
            Self::Set(counter, _) | Self::Add(counter, _) => Name::Counter(counter),
        }
    }
}

/// The block that a line stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    Room(RoomId),
    Object(ObjectId),
}

/// Where a line comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// The block in which it is written, and its index there.
    InRoom(RoomId, u32),
    InObject(ObjectId, u32),
    /// Its index among the world's expansions.
    Expansion(u32),
}

/// A line that some shorthand stands for: a region, a kind, a door, a choice of needs or a route.
#[derive(Clone, Debug)]
pub(crate) struct Expansion {
    /// Its span is always something that the author wrote.
    pub(crate) syntax: ast::Line,
    /// The object of the kind, or the door.
    pub(crate) this: Option<ObjectId>,
    /// The author did not write it.
    pub(crate) is_standard: bool,
    /// What is said before the line's own text, and after it.
    pub(crate) before: Vec<Notice>,
    pub(crate) after: Vec<Notice>,
}

impl Expansion {
    pub(super) fn written(syntax: ast::Line, this: Option<ObjectId>) -> Self {
        Self { syntax, this, is_standard: false, before: Vec::new(), after: Vec::new() }
    }

    pub(super) fn standard(syntax: ast::Line, this: Option<ObjectId>) -> Self {
        Self { is_standard: true, ..Self::written(syntax, this) }
    }
}

/// One of the game's own sentences about a thing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notice {
    pub(crate) reply: Reply,
    pub(crate) thing: ObjectId,
    /// The direction in which it comes or goes, or nothing.
    pub(crate) way: &'static str,
}

impl Notice {
    pub(crate) fn of(reply: Reply, thing: ObjectId) -> Self {
        Self { reply, thing, way: "" }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) owner: Owner,
    pub(crate) origin: Origin,
    pub(crate) trigger: Trigger,
    /// The phrases after a `|`.
    pub(crate) alternatives: Box<[Trigger]>,
    pub(crate) destination: Destination,
    pub(crate) needs: Box<[Need]>,
    pub(crate) effects: Box<[Effect]>,
}

impl Line {
    /// The same line, with further needs.
    pub(super) fn needing(&self, more: &[Need]) -> Self {
        Self { needs: self.needs.iter().chain(more).copied().unique().collect(), ..self.clone() }
    }

    /// One of its needs is that the thing be somewhere, or the flag set.
    pub(crate) fn asks_for(&self, name: Name) -> bool {
        self.needs.iter().any(|need| need.holds && need.subject() == Some(name))
    }

    pub(crate) fn room(&self) -> Option<RoomId> {
        if let Owner::Room(room) = self.owner { Some(room) } else { None }
    }

    pub(crate) fn triggers(&self) -> impl Iterator<Item = Trigger> + Clone {
        std::iter::once(self.trigger).chain(self.alternatives.iter().copied())
    }

    /// A line that only says something costs no turn.
    pub(crate) fn takes_a_turn(&self) -> bool {
        self.destination != Destination::Stay || !self.effects.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Trigger {
    Phrase(PhraseId),
    /// A phrase that ends in `*`.
    Prefix(PhraseId),
    /// `ANY`
    Any,
    /// A lone `*`
    Otherwise,
    Round {
        won: bool,
    },
    Forced,
    EachTurn,
    Dark,
    /// Never fires: adds its text to the description.
    Remark,
    /// A line with a syntax error. It never fires.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Destination {
    Room(RoomId),
    Here,
    /// None is written.
    Stay,
    End(Ending),
    /// No such room. The command that reaches this line is refused.
    Broken,
}

/// Everything by which a player can change the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Action {
    Fire(LineId),
    Take(ObjectId),
    Drop(ObjectId),
    /// The first into, or onto, the second.
    Put(ObjectId, ObjectId),
    Wait,
}

impl Action {
    pub(crate) fn line(self) -> Option<LineId> {
        if let Self::Fire(line) = self { Some(line) } else { None }
    }

    /// The built-in DROP or PUT, which a careful player does only with full hands.
    pub(crate) fn is_drop(self) -> bool {
        self.put_down().is_some()
    }

    pub(crate) fn put_down(self) -> Option<ObjectId> {
        if let Self::Drop(thing) | Self::Put(thing, _) = self { Some(thing) } else { None }
    }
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

macro_rules! index_world {
    ($($id:ty => $field:ident: $part:ty),*) => {$(
        impl Index<$id> for World {
            type Output = $part;

            fn index(&self, id: $id) -> &$part {
                &self.$field[id.index()]
            }
        }
    )*};
}

index_world!(
    RoomId => rooms: Room,
    LineId => lines: Line,
    ObjectId => objects: Object,
    FlagId => flags: Flag,
    CounterId => counters: Counter,
    RegionId => regions: Region
);
