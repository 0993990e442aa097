//! The world as the prover sees it: moves from prompt to prompt.

use crate::prove::locks::facts::{self, FactId, Literal};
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
}

impl std::ops::Index<MoveId> for Moves {
    type Output = Move;

    fn index(&self, id: MoveId) -> &Move {
        &self.moves[id.index()]
    }
}

/// The objects that a FORCED line of `room` tests.
pub(crate) fn watched_objects(world: &World, room: RoomId) -> impl Iterator<Item = FactId> {
    let needs = world.forced_lines(room).flat_map(|line| facts::needs(world, &world[line]));
    needs.map(|need| need.fact).filter(|&fact| fact.object(world).is_some())
}

impl Moves {
    pub(crate) fn ids(&self) -> impl Iterator<Item = MoveId> + use<> {
        (0..self.moves.len()).map(MoveId::new)
    }

    pub(crate) fn moves_from(&self, room: RoomId) -> impl Iterator<Item = MoveId> + use<> {
        let (first, end) = (self.first_move[room.index()], self.first_move[room.index() + 1]);
        (first as usize..end as usize).map(MoveId::new)
    }
}
