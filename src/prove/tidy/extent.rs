//! Cuts the states of a game into chapters, none of which can be entered again once it is left.

use itertools::Itertools;

use super::cube::{self, Cube, Literal, bit, singles};
use crate::prove::lower::{Assign, Exit, Model, Var, Zones};
use crate::prove::relax::{Bits, Reader, Values};
use crate::world::RoomId;

/// The states of one chapter. A *turning point* is a fact that stays true once it is.
#[derive(Clone)]
pub(super) struct Extent {
    pub(super) rooms: Bits,
    to_come: Vec<Literal>,
    past: Vec<Literal>,
}

impl Extent {
    /// Every state is in one of these.
    pub(super) fn all(model: &Model) -> Vec<Self> {
        Self { rooms: cube::everything(model)[Var::PLAYER], to_come: Vec::new(), past: Vec::new() }
            .parts(model)
    }

    pub(super) fn facts(&self) -> Cube {
        let to_come = self.to_come.iter().map(|&(var, bits)| (var, !bits));
        to_come.chain(self.past.iter().copied()).chain([(Var::PLAYER, self.rooms)]).collect()
    }

    pub(super) fn turning_points(&self) -> Cube {
        self.to_come.iter().chain(&self.past).copied().sorted().collect()
    }

    /// A play that sets out from here, and makes one of these true, is in a later chapter.
    pub(super) fn exits(&self) -> Vec<Literal> {
        self.to_come.iter().copied().chain([(Var::PLAYER, !self.rooms)]).collect()
    }

    pub(super) fn narrowed(&self, mut values: Values) -> Values {
        self.facts().into_iter().for_each(|(var, bits)| values[var] &= bits);
        values
    }

    /// The chapters before and after a turning point that shuts a way for good, if there is one.
    pub(super) fn split(&self, model: &Model) -> Option<Vec<Self>> {
        let is_open = |fact: &Literal| !self.to_come.contains(fact) && !self.past.contains(fact);
        turning_points(model).into_iter().filter(is_open).find_map(|fact| {
            let (mut before, mut after) = (self.clone(), self.clone());
            before.to_come.push(fact);
            after.past.push(fact);
            let after = after.parts(model);
            (after.len() > 1).then(|| [before.parts(model), after].concat())
        })
    }

    /// By rooms that all lead to each other.
    fn parts(&self, model: &Model) -> Vec<Self> {
        let (mut ways, all) = (Vec::new(), self.narrowed(cube::everything(model)));
        let commands = model.moves.iter().map(|each| (each.room, &each.rule));
        for (room, rule) in commands.chain(model.automatic()) {
            let Exit::Room(to) = rule.exit else { continue };
            let mut there = all.clone();
            for from in
                singles(room.map_or(self.rooms, |room| self.rooms & bit(room.index() as u32)))
            {
                there[Var::PLAYER] = from;
                if Reader(model).may(&rule.test, true, &there) {
                    ways.push((RoomId::new(from.trailing_zeros() as usize), to));
                }
            }
        }
        let bit_of = |room: RoomId| bit(room.index() as u32);
        let zones = Zones::new(model.forced.len(), ways, |room| self.rooms & bit_of(room) != 0);
        let part = |rooms: &Vec<RoomId>| Self {
            rooms: rooms.iter().copied().map(bit_of).sum(),
            ..self.clone()
        };
        zones.all().iter().map(part).collect()
    }
}

/// What some line makes true, and no rule can then make false: a value, or any but the first.
fn turning_points(model: &Model) -> Vec<Literal> {
    let made = model.rules().flat_map(|rule| &rule.assigns).filter_map(|&assign| match assign {
        Assign::Set(var, value) if value != model[var].start && model[var].name.is_some() => {
            Some([(var, bit(value)), (var, !bit(model[var].start))])
        }
        _ => None,
    });
    let all = cube::everything(model);
    let stays = |&(var, bits): &Literal| {
        let mut after = all.clone();
        after[var] = bits;
        let undoes = |it: &Assign| {
            it.var() == var && !matches!(*it, Assign::Set(_, value) if bits & bit(value) != 0)
        };
        let mut undoers = model.rules().filter(|rule| rule.assigns.iter().any(undoes));
        !undoers.any(|rule| Reader(model).may(&rule.test, true, &after))
    };
    made.flatten().map(|(var, bits)| (var, bits & all[var])).unique().filter(stays).collect()
}
