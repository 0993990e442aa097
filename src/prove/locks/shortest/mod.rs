//! The shortest win, by A*.
//!
//! Where to put a thing down is what makes this search explode. So at first a dropped object is
//! only "away", and can be picked up anywhere: that game is never longer than the real one. If
//! its best play can be made real at the same length, it is the shortest. If not, the object that
//! spoilt it is followed exactly, and the search runs again.

mod estimate;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::prove::locks::handling::{self, Step};
use crate::prove::locks::reduce::task::{Edge, EdgeId, Position, Spot, Task};
use crate::prove::lower::Zone;
use crate::prove::{Budget, Unsettled, Unsuited};
use estimate::{Estimate, Key};

/// Puts a win of fewer than `known` commands into `best`, if there is one. On success, no win is
/// shorter than the shorter of the two. The task's zones must be single rooms.
pub(crate) fn improve(
    task: &Task,
    start: &Position,
    mut known: usize,
    best: &mut Option<Vec<Step>>,
    budget: &mut Budget,
) -> Result<(), Unsettled> {
    let estimate = Estimate::new(task, start, budget)?;
    let mut exact: Vec<bool> = task.variables.iter().map(|variable| variable.is_watched).collect();
    loop {
        let mut search = Search {
            task,
            estimate: &estimate,
            exact: &exact,
            bound: known as u32,
            placements: IndexSet::default(),
            keys: Vec::new(),
            visits: IndexMap::default(),
            queue: BinaryHeap::new(),
        };
        let Some((length, edges)) = search.run(start, budget)? else { return Ok(()) };
        match handling::fit(task, start, &edges, None, true) {
            Ok(steps) => {
                let is_shortest = steps.len() == length as usize;
                if steps.len() < known {
                    known = steps.len();
                    *best = Some(steps);
                }
                if is_shortest {
                    return Ok(());
                }
                if !exact.contains(&false) {
                    return Err(Unsuited);
                }
                exact.fill(true);
            }
            Err(spoiler) if !exact[spoiler] => exact[spoiler] = true,
            Err(_) => return Err(Unsuited),
        }
    }
}

struct Visit {
    length: u32,
    /// The visit before, and the edge from it, if that was no TAKE or DROP.
    came_by: Option<(u32, Option<EdgeId>)>,
}

struct Search<'a> {
    task: &'a Task<'a>,
    estimate: &'a Estimate,
    /// The variables whose place is followed when they are dropped.
    exact: &'a [bool],
    bound: u32,
    placements: IndexSet<Box<[Spot]>, FxBuildHasher>,
    keys: Vec<Key>,
    /// By zone and placement. The zone None is the win.
    visits: IndexMap<(Option<Zone>, u32), Visit, FxBuildHasher>,
    /// The least total first, and of those the furthest along.
    queue: BinaryHeap<(Reverse<u32>, u32, u32)>,
}

impl Search<'_> {
    fn run(
        &mut self,
        start: &Position,
        budget: &mut Budget,
    ) -> Result<Option<(u32, Vec<EdgeId>)>, Unsettled> {
        let task = self.task;
        let first = self.placement(&start.spots);
        self.visit(Some(start.zone), first, Visit { length: 0, came_by: None });
        let (mut spots, mut next) = (Vec::new(), Vec::new());
        while let Some((_, length, at)) = self.queue.pop() {
            let Some((&(zone, placement), visit)) = self.visits.get_index(at as usize) else {
                break;
            };
            if visit.length < length {
                continue;
            }
            let Some(zone) = zone else { return Ok(Some((length, self.edges_to(at)))) };
            spots.clear();
            spots.extend_from_slice(&self.placements[placement as usize]);
            budget.spend((task.edges_from(zone).len() + 2) * (24 + spots.len() / 4))?;
            for (id, edge) in
                task.edges_from(zone).filter(|(_, edge)| edge.wanted || edge.onward().is_some())
            {
                next.clone_from(&spots);
                if let Some(commands) = self.cross(edge, &mut next) {
                    let placement = if next == spots { placement } else { self.placement(&next) };
                    self.visit(
                        edge.to,
                        placement,
                        Visit { length: length + commands, came_by: Some((at, Some(id))) },
                    );
                }
            }
            for (index, variable) in task.variables.iter().enumerate() {
                let spot = match spots[index] {
                    Spot::At(place) if place == zone && variable.helps => Spot::Held,
                    Spot::Held if self.exact[index] && variable.hinders => Spot::At(zone),
                    _ => continue,
                };
                if task.is_loose(index, zone) {
                    budget.spend(24 + spots.len())?;
                    next.clone_from(&spots);
                    next[index] = spot;
                    let placement = self.placement(&next);
                    self.visit(
                        Some(zone),
                        placement,
                        Visit { length: length + 1, came_by: Some((at, None)) },
                    );
                }
            }
        }
        Ok(None)
    }

    /// Takes `edge` if it can be taken, and returns how many commands that is.
    fn cross(&self, edge: &Edge, spots: &mut [Spot]) -> Option<u32> {
        let mut commands = 1;
        for &(variable, holds) in &edge.guard {
            let is_vague = !self.exact[variable] && self.task.variables[variable].is_object;
            spots[variable] = match spots[variable] {
                spot if (spot == Spot::Held) == holds => continue,
                Spot::Away => Spot::Held,
                Spot::Held if is_vague => Spot::Away,
                _ => return None,
            };
            commands += 1;
        }
        if edge.transfer_spots().is_some_and(|(variable, before, _)| spots[variable] != before) {
            return None;
        }
        edge.apply(spots);
        Some(commands)
    }

    fn placement(&mut self, spots: &[Spot]) -> u32 {
        let index = self.placements.get_index_of(spots).unwrap_or_else(|| {
            self.keys.push(self.estimate.key(spots));
            self.placements.insert_full(spots.into()).0
        });
        index as u32
    }

    fn visit(&mut self, zone: Option<Zone>, placement: u32, visit: Visit) {
        let length = visit.length;
        let to_go =
            zone.map_or(Some(0), |zone| self.estimate.at(&self.keys[placement as usize], zone));
        let Some(total) = to_go.map(|to_go| length + to_go).filter(|&total| total < self.bound)
        else {
            return;
        };
        let entry = self.visits.entry((zone, placement));
        if !matches!(&entry, Entry::Occupied(old) if old.get().length <= length) {
            let at = entry.insert_entry(visit).index();
            self.queue.push((Reverse(total), length, at as u32));
        }
    }

    fn edges_to(&self, last: u32) -> Vec<EdgeId> {
        let came_by = |at: u32| self.visits[at as usize].came_by;
        let back = std::iter::successors(came_by(last), |&(at, _)| came_by(at));
        let mut edges: Vec<EdgeId> = back.filter_map(|(_, edge)| edge).collect();
        edges.reverse();
        edges
    }
}
