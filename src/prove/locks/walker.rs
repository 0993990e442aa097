//! Fills in the walks between the steps of a plan, and plays it.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::facts::FactId;
use super::handling::Step;
use super::reduce::moves::{Input, Move, MoveId, Moves, Outcome};
use super::reduce::task::Task;
use crate::game::{Action, Refusal};
use crate::prove::lower::Zones;
use crate::prove::witness::{Played, Typist, Witness};
use crate::world::{ObjectId, Place, RoomId, World};

/// Plays `steps` on from `from`, and counts the rooms that were searched to find the way.
/// None if the rules disagree with the plan.
pub(crate) fn replay(
    world: &World,
    model: &Moves,
    task: &Task,
    mut from: Witness,
    steps: &[Step],
) -> Option<(Witness, usize)> {
    let mut walker = Walker::new(world, model, task.zones, &mut from);
    let mut to_drop = Vec::new();
    for &step in steps {
        match step {
            Step::Take(variable) => {
                let object = task.variables[variable].fact;
                let Place::In(room) = object.place(world, &walker.witness.state) else {
                    return None;
                };
                walker.walk_to(room)?;
                walker.handle(Action::Take, object)?.ok()?;
            }
            Step::Drop(variable) => to_drop.push(task.variables[variable].fact),
            Step::Go(edge) => {
                walker.walk_to(model[task[edge].source].from)?;
                for object in to_drop.drain(..) {
                    walker.handle(Action::Drop, object)?.ok()?;
                }
                walker.make(task[edge].source)?;
            }
        }
    }
    let searched = walker.searched;
    Some((from, searched))
}

/// Walks, with what is in hand and changing nothing, to the nearest wanted move, and makes it.
/// Returns whether there was one.
pub(crate) fn stroll(
    world: &World,
    model: &Moves,
    zones: &Zones,
    game: &mut Witness,
    is_wanted: impl Fn(&Move) -> bool,
) -> bool {
    let mut came_by: IndexMap<RoomId, Option<MoveId>> = IndexMap::from([(game.state.room(), None)]);
    let mut next = 0;
    while let Some((&room, _)) = came_by.get_index(next).filter(|_| game.state.ending().is_none()) {
        next += 1;
        let is_open = |&id: &MoveId| {
            matches!(model[id].input, Input::Fire(_) | Input::Say(_))
                && model[id].guard.iter().all(|literal| literal.is_true(world, &game.state))
        };
        let open: Vec<MoveId> = model.moves_from(room).filter(is_open).collect();
        // What changes nothing comes first, lest a change put it out of reach.
        let upheaval = |&id: &MoveId| {
            (!model[id].changes.is_empty(), model[id].outcome != Outcome::Prompt(room))
        };
        if let Some(last) =
            open.iter().copied().filter(|&id| is_wanted(&model[id])).min_by_key(upheaval)
        {
            let path: Vec<MoveId> =
                std::iter::successors(Some(last), |&id| came_by[&model[id].from]).collect();
            let mut walker = Walker::new(world, model, zones, game);
            return path.into_iter().rev().all(|id| walker.make(id).is_some());
        }
        for id in open.into_iter().filter(|&id| model[id].changes.is_empty()) {
            if let Outcome::Prompt(to) = model[id].outcome {
                came_by.entry(to).or_insert(Some(id));
            }
        }
    }
    false
}

struct Walker<'a> {
    world: &'a World,
    model: &'a Moves,
    zones: &'a Zones,
    witness: &'a mut Witness,
    typist: Typist<'a>,
    searched: usize,
    came_by: FxHashMap<RoomId, MoveId>,
}

impl<'a> Walker<'a> {
    fn new(world: &'a World, model: &'a Moves, zones: &'a Zones, witness: &'a mut Witness) -> Self {
        Self {
            world,
            model,
            zones,
            witness,
            typist: Typist::new(world),
            searched: 0,
            came_by: FxHashMap::default(),
        }
    }

    fn make(&mut self, id: MoveId) -> Option<()> {
        let step = &self.model[id];
        let played = match step.input {
            Input::Fire(line) => self.typist.play(self.witness, Action::Fire(line))?,
            Input::Say(_) => {
                let is_open = |&other: &MoveId| {
                    let Move { redundant, outcome, guard, .. } = &self.model[other];
                    *redundant
                        && *outcome == step.outcome
                        && guard.iter().all(|it| it.is_true(self.world, &self.witness.state))
                };
                // The moves that it stands for come just before it.
                let earlier = self.model.moves_from(step.from).take_while(|&other| other < id);
                return self.make(earlier.filter(is_open).last()?);
            }
            Input::Take(object) => self.handle(Action::Take, object)?,
            Input::Drop(object) => self.handle(Action::Drop, object)?,
            Input::Hold(_) => Ok(()),
        };
        self.witness.is_past_the_limit = played == Err(Refusal::TooManyForcedMoves);
        let state = &self.witness.state;
        let as_planned = match step.outcome {
            Outcome::Prompt(room) => {
                played.is_ok() && state.ending().is_none() && state.room() == room
            }
            Outcome::End => state.ending().is_some(),
            Outcome::Loop(_) => played.is_err_and(Refusal::is_runaway),
            Outcome::Refused => played == Err(Refusal::BrokenLine),
        };
        as_planned.then_some(())
    }

    fn handle(&mut self, verb: fn(ObjectId) -> Action, object: FactId) -> Played {
        self.typist.play(self.witness, verb(object.object(self.world)?))
    }

    /// By the fewest plain moves, within the zone.
    fn walk_to(&mut self, target: RoomId) -> Option<()> {
        let (here, zones) = (self.witness.state.room(), self.zones);
        if here == target {
            return Some(());
        }
        self.came_by.clear();
        let mut queue = VecDeque::from([here]);
        while !self.came_by.contains_key(&target) {
            for id in self.model.moves_from(queue.pop_front()?) {
                if let Some(to) = self.model[id].plain_destination()
                    && (to != here && zones.of(to) == zones.of(here))
                    && let Entry::Vacant(unseen) = self.came_by.entry(to)
                {
                    unseen.insert(id);
                    queue.push_back(to);
                }
            }
        }
        self.searched += self.came_by.len();
        let back = |room: RoomId| self.came_by.get(&room).copied();
        let path: Vec<MoveId> =
            std::iter::successors(back(target), |&id| back(self.model[id].from)).collect();
        path.into_iter().rev().try_for_each(|id| self.make(id))
    }
}
