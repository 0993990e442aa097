//! Moves from prompt to prompt, and the zones that they make.

use rustc_hash::FxHashMap;

use crate::prove::locks::facts::{FactId, Literal};
use crate::prove::lower::Zones;
use crate::world::{LineId, RoomId, World, dense_id};

dense_id!(MoveId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    Fire(LineId),
    /// The command of this line, where every line that it can fire comes to the same.
    Say(LineId),
    /// Only where a FORCED line watches the object. Elsewhere, handling things is no move.
    Take(FactId),
    Drop(FactId),
    /// Does nothing: asks whether an object that may vanish can be held first.
    Hold(FactId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outcome {
    Prompt(RoomId),
    End,
    /// Taken back. The line is the first, in the file, of those that repeat.
    Loop(LineId),
    /// Taken back, at a broken line.
    Refused,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) from: RoomId,
    pub(crate) input: Input,
    pub(crate) outcome: Outcome,
    pub(crate) wins: bool,
    /// A `Say` move goes the same way, so this one only tells which lines fire.
    pub(crate) redundant: bool,
    pub(crate) guard: Box<[Literal]>,
    pub(crate) changes: Box<[Literal]>,
    /// The FORCED lines that fire.
    pub(crate) chain: Box<[LineId]>,
}

impl Move {
    pub(crate) fn lines(&self) -> impl Iterator<Item = LineId> {
        let first = if let Input::Fire(line) = self.input { Some(line) } else { None };
        first.into_iter().chain(self.chain.iter().copied())
    }

    /// Where it leads, if it does so whatever is held and changes nothing.
    pub(crate) fn plain_destination(&self) -> Option<RoomId> {
        let typed = matches!(self.input, Input::Fire(_) | Input::Say(_));
        let plain = typed && self.guard.is_empty() && self.changes.is_empty() && !self.wins;
        match self.outcome {
            Outcome::Prompt(room) if plain => Some(room),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Moves {
    /// In the order of their rooms.
    pub(crate) moves: Vec<Move>,
    pub(crate) first_move: Vec<u32>,
    /// Objects that some line takes out of play.
    pub(crate) removable: Vec<bool>,
    /// By room, the objects that one of its FORCED lines tests.
    pub(crate) watched: FxHashMap<RoomId, Vec<FactId>>,
}

impl std::ops::Index<MoveId> for Moves {
    type Output = Move;

    fn index(&self, id: MoveId) -> &Move {
        &self.moves[id.index()]
    }
}

impl Moves {
    /// By the moves that need nothing and change nothing. Within such a zone the player can fetch or
    /// leave anything anywhere, so only the zone of a thing matters. A room that watches an object is a
    /// zone of its own.
    pub(crate) fn zones(&self, world: &World) -> Zones {
        let ways =
            self.moves.iter().filter_map(|step| Some((step.from, step.plain_destination()?)));
        let is_calm = |room: &RoomId| !self.watched.contains_key(room);
        let ways = ways.filter(|(from, to)| is_calm(from) && is_calm(to));
        Zones::new(world.rooms.len(), ways, |room| has_a_prompt(world, room))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = MoveId> + use<> {
        (0..self.moves.len()).map(MoveId::new)
    }

    pub(crate) fn moves_from(&self, room: RoomId) -> impl Iterator<Item = MoveId> + use<> {
        let (first, end) = (self.first_move[room.index()], self.first_move[room.index() + 1]);
        (first as usize..end as usize).map(MoveId::new)
    }
}

/// Each room by itself, for the searches that count commands.
pub(crate) fn single_rooms(world: &World) -> Zones {
    Zones::new(world.rooms.len(), [], |room| has_a_prompt(world, room))
}

pub(super) fn has_a_prompt(world: &World, room: RoomId) -> bool {
    world[room].is_place && !world.is_passage(room)
}
