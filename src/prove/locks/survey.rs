//! What some play reaches: rooms, objects, endings and loops.
//!
//! The relaxation lists what might be reached and the greedy player ticks it off. Only what is
//! left goes to the exact search, as a smaller question of its own.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::bound::greedy::{self, Player};
use super::bound::relaxation::Relaxation;
use super::exact::Drops;
use super::{Effort, Locks};

use super::facts::FactId;
use super::reduce::moves::{Input, Move, Outcome};
use super::reduce::task::{Edge, EdgeId, Targets, Task};
use crate::prove::diagram::Set;
use crate::prove::lower::Zone;
use crate::prove::{Budget, Detail, Mark, Marks, Survey, Unsettled, Unsuited};
use crate::world::{Destination, Effect, Location, Place};

impl Locks<'_> {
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
            let given = line.effects.iter().filter_map(move |effect| match *effect {
                Effect::Move(object, Location::Fixed(Place::Held)) if stands => {
                    Some(Mark::Held(object))
                }
                _ => None,
            });
            given.chain(entered).chain((stands && is_kept).then_some(Mark::Fired(id)))
        });
        let other = match (step.input, step.outcome) {
            (_, Outcome::Loop(line)) => Some(Mark::Looped(line)),
            (Input::Take(object) | Input::Hold(object), _) if stands => {
                object.object(world).map(Mark::Held)
            }
            _ => None,
        };
        on_the_way.chain(other)
    }

    /// `survey` holds the marks of the opening already.
    pub(super) fn survey(
        &self,
        survey: &mut Survey,
        effort: Effort,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (world, state) = (self.world, &self.start);
        let mut found = survey.found.clone();

        // Being in a zone is being in all its rooms, with all that cannot vanish from them.
        let homes = world.object_ids().filter_map(|object| match world[object].start {
            Place::In(room)
                if !self.model.removable[object.index()] && !world[object].is_fixed() =>
            {
                let watched = self.model.watched.get(&room);
                let is_loose = watched.is_none_or(|it| !it.contains(&FactId::of(object)));
                Some((self.zones.of(room).filter(|_| is_loose)?, object))
            }
            _ => None,
        });
        let homes = homes.into_group_map();
        let in_zone = |zone: Zone| {
            let rooms = self.zones.rooms(zone).iter().map(|&room| Mark::Entered(room));
            rooms.chain(homes.get(&zone).into_iter().flatten().map(|&object| Mark::Held(object)))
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
        let start = task.position(world, state).ok_or(Unsuited)?;
        found.add(in_zone(start.zone));
        let first_visit = FixedBitSet::with_capacity(task.zones());
        let tick = |marks: &mut Marks, visited: &mut FixedBitSet, edge: &Edge| {
            marks.add(self.marks_of(&self.model[edge.source]));
            if let Some(to) = edge.to.filter(|to| !visited.put(to.index())) {
                marks.add(in_zone(to));
            }
        };

        let relaxation = Relaxation::new(&task, &start, budget)?;
        let (mut possible, mut visited) = (found.clone(), first_visit.clone());
        for (_, edge) in task.edges().filter(|(_, edge)| relaxation.allows(edge)) {
            tick(&mut possible, &mut visited, edge);
        }

        let mut visited = first_visit;
        let mut ticked = FixedBitSet::with_capacity(task.edges().count());
        if self.has_bounds && found.count() < possible.count() {
            let stop = |edge: EdgeId| {
                if !ticked.put(edge.index()) {
                    tick(&mut found, &mut visited, &task[edge]);
                }
                found.count() == possible.count()
            };
            _ = budget
                .share(2, |budget| greedy::play(&task, &start, Player::GATHERER, budget, stop));
        }
        let mut ended = Ok(());
        if found.count() < possible.count() {
            let task = task_for(&|mark| possible.has(mark) && !found.has(mark));
            let start = task.position(world, state).ok_or(Unsuited)?;
            ended = effort.exact(&task, &start, Drops::Useful, budget).and_then(|mut exact| {
                let reach = exact.reach(Drops::Useful)?;
                for (id, edge) in task.edges() {
                    if exact.enabling(reach, id)? != Set::EMPTY {
                        tick(&mut found, &mut visited, edge);
                    }
                }
                possible = found.clone();
                Ok(())
            });
        }
        survey.confirm(&found);
        survey.narrow(possible);
        ended
    }
}
