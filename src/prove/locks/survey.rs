//! What some play reaches: rooms, objects, endings and loops.
//!
//! The relaxation lists what might be reached and the greedy player ticks it off. Only what is
//! left goes to the exact search, as a smaller question of its own.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Budget, Exhausted, Prover};
use crate::prove::locks::bound::greedy::{self, Player};
use crate::prove::locks::bound::relaxation::Relaxation;
use crate::prove::locks::exact::Exact;
use crate::prove::locks::exact::diagram::Set;
use crate::prove::locks::exact::transition::Drops;
use crate::prove::locks::reduce::moves::{Detail, Input, Move, Outcome, watched_objects};
use crate::prove::locks::reduce::task::{Edge, Targets, Task};
use crate::prove::locks::reduce::zones::Node;
use crate::world::{Destination, FactId, LineId, Place, RoomId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Entered(RoomId),
    Held(FactId),
    /// Kept for the lines that end the game, or with [`Detail::EveryLine`] for all.
    Fired(LineId),
    Looped(LineId),
}

#[derive(Clone, Debug)]
struct Marks {
    bits: FixedBitSet,
    count: usize,
    /// Where objects, fired lines and loops begin among the bits.
    offsets: [usize; 3],
}

impl Marks {
    fn new(world: &World) -> Self {
        let objects = world.rooms.len();
        let fired = objects + world.objects;
        let looped = fired + world.lines.len();
        let bits = FixedBitSet::with_capacity(looped + world.lines.len());
        Self { bits, count: 0, offsets: [objects, fired, looped] }
    }

    fn index(&self, mark: Mark) -> usize {
        match mark {
            Mark::Entered(room) => room.index(),
            Mark::Held(object) => self.offsets[0] + object.index(),
            Mark::Fired(line) => self.offsets[1] + line.index(),
            Mark::Looped(line) => self.offsets[2] + line.index(),
        }
    }

    fn has(&self, mark: Mark) -> bool {
        self.bits[self.index(mark)]
    }

    fn add(&mut self, marks: impl IntoIterator<Item = Mark>) {
        for mark in marks {
            self.count += usize::from(!self.bits.put(self.index(mark)));
        }
    }
}

#[derive(Debug)]
pub(crate) struct Survey {
    found: Marks,
    /// Whatever is not here is proved out of reach.
    possible: Marks,
}

impl Survey {
    pub(crate) fn is_reached(&self, mark: Mark) -> bool {
        self.found.has(mark)
    }

    pub(crate) fn is_impossible(&self, mark: Mark) -> bool {
        !self.possible.has(mark)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.found.count == self.possible.count
    }
}

impl Prover<'_> {
    /// What a move achieves on its way.
    pub(crate) fn marks_of<'a>(&'a self, step: &'a Move) -> impl Iterator<Item = Mark> + 'a {
        let world = self.world;
        let stands = matches!(step.outcome, Outcome::Prompt(_) | Outcome::End);
        // The rooms of a command that is taken back count as entered: the fault is reported.
        let on_the_way = step.lines().flat_map(move |id| {
            let line = &world[id];
            let entered = match line.destination {
                Destination::Room(room) => Some(Mark::Entered(room)),
                _ => None,
            };
            let is_kept =
                self.detail == Detail::EveryLine || matches!(line.destination, Destination::End(_));
            let given =
                line.effects.iter().filter(move |e| stands && e.holds && world.is_object(e.fact));
            given
                .map(|effect| Mark::Held(effect.fact))
                .chain(entered)
                .chain((stands && is_kept).then_some(Mark::Fired(id)))
        });
        let other = match (step.input, step.outcome) {
            (_, Outcome::Loop(line)) => Some(Mark::Looped(line)),
            (Input::Take(object) | Input::Hold(object), _) if stands => Some(Mark::Held(object)),
            _ => None,
        };
        on_the_way.chain(other)
    }

    pub(crate) fn survey(&self, budget: &mut Budget) -> Result<Survey, Exhausted> {
        let world = self.world;
        let mut found = Marks::new(world);
        found.add(
            self.marks_of(&self.model.opening).chain([Mark::Entered(self.model.opening.from)]),
        );
        found.add(
            world.object_ids().filter(|&object| world[object].start == Place::Held).map(Mark::Held),
        );

        // Being in a zone is being in all its rooms, with all that cannot vanish from them.
        let homes = world.object_ids().filter_map(|object| match world[object].start {
            Place::In(room) if !self.model.removable[object.index()] => {
                let is_loose = !watched_objects(world, room).contains(&object);
                Some((self.zones.node(room).filter(|_| is_loose)?, object))
            }
            _ => None,
        });
        let homes = homes.into_group_map();
        let in_zone = |node: Node| {
            let rooms = self.zones.rooms(node).iter().map(|&room| Mark::Entered(room));
            rooms.chain(homes.get(&node).into_iter().flatten().map(|&object| Mark::Held(object)))
        };
        let task_for = |is_open: &dyn Fn(Mark) -> bool| {
            let is_wanted = |step: &Move| {
                let is_just_a_step = step.chain.is_empty() && step.plain_destination().is_some();
                (self.detail == Detail::EveryLine || !is_just_a_step)
                    && self.marks_of(step).any(is_open)
            };
            Task::new(world, &self.model, &self.zones, Targets::All, is_wanted)
        };
        let task = task_for(&|_| true);
        let Some((state, start)) =
            self.start.as_ref().and_then(|state| Some((state, task.position(state)?)))
        else {
            return Ok(Survey { possible: found.clone(), found });
        };
        found.add(in_zone(start.node));
        let first_visit = FixedBitSet::with_capacity(task.nodes());
        let tick = |marks: &mut Marks, visited: &mut FixedBitSet, edge: &Edge| {
            marks.add(self.marks_of(&self.model[edge.source]));
            if let Some(to) = edge.to.filter(|to| !visited.put(to.index())) {
                marks.add(in_zone(to));
            }
        };

        let relaxation = Relaxation::new(&task, &start, None, budget)?;
        let (mut possible, mut visited) = (found.clone(), first_visit.clone());
        for (_, edge) in task.edges().filter(|(_, edge)| relaxation.allows(edge)) {
            tick(&mut possible, &mut visited, edge);
        }

        let mut visited = first_visit;
        let mut ticked = FixedBitSet::with_capacity(task.edges().count());
        if self.shortcuts && found.count < possible.count {
            let stop = |edge: crate::prove::locks::reduce::task::EdgeId| {
                if !ticked.put(edge.index()) {
                    tick(&mut found, &mut visited, &task[edge]);
                }
                found.count == possible.count
            };
            _ = budget
                .share(2, |budget| greedy::play(&task, &start, Player::GATHERER, budget, stop));
        }
        if found.count < possible.count {
            let task = task_for(&|mark| possible.has(mark) && !found.has(mark));
            let mut settle = || {
                let start = task.position(state).ok_or(Exhausted)?;
                let mut exact = Exact::new(&task, &start, budget)?;
                let reach = exact.reach(Drops::Useful, false)?;
                for (id, edge) in task.edges() {
                    if exact.enabling(reach.at(edge.from), id, Drops::Useful)? != Set::EMPTY {
                        tick(&mut found, &mut visited, edge);
                    }
                }
                Ok::<(), Exhausted>(())
            };
            if settle().is_ok() {
                possible = found.clone();
            }
        }
        Ok(Survey { found, possible })
    }
}
