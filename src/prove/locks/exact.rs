//! The exact search of a task, for what lies between the relaxation's "no" and the greedy player's
//! "yes". Its diagrams have a level for each variable, and the lowest for the player's zone.
//!
//! Nothing is approximated. Zones and whole turns make these far smaller than a model's would be.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::reduce::task::{EdgeId, Position, Spot, Task};
use crate::prove::diagram::{MOST_LEVELS, MOST_VALUES, Pairs, Relation, Saturator, Set};
use crate::prove::lower::Zone;
use crate::prove::{Budget, Unsettled, Unsuited};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drops {
    Never,
    /// Only what a move demands, where it demands it.
    Demanded,
    /// Only what can hinder, or what a move demands: enough for all that can be achieved.
    Useful,
    Any,
}

impl Drops {
    fn allows_anywhere(self, task: &Task, variable: usize) -> bool {
        let variable = &task.variables[variable];
        variable.is_object && (self == Self::Any || (self == Self::Useful && variable.hinders))
    }
}

/// What an event does to each level, from the top down.
type Locals = Vec<(usize, Pairs)>;

/// The edge that it takes, if any, and what it does.
type Event = (Option<EdgeId>, Locals);

/// Where everything is before the last edge, and all the edges.
type Trace = (Vec<Spot>, Vec<EdgeId>);

/// All that a player can come to.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    drops: Drops,
    pub(crate) states: Set,
}

pub(crate) struct Exact<'a> {
    task: &'a Task<'a>,
    /// The values of each variable's level. The first is where it starts.
    spots: Vec<IndexSet<Spot>>,
    start: Vec<usize>,
    saturator: Saturator,
    /// Lent to the diagrams for as long as they live.
    budget: &'a mut Budget,
}

impl Drop for Exact<'_> {
    fn drop(&mut self) {
        std::mem::swap(self.budget, &mut self.saturator.sets.budget);
    }
}

impl<'a> Exact<'a> {
    /// It can be asked about players who drop at most what `drops` allows.
    pub(crate) fn new(
        task: &'a Task<'a>,
        start: &Position,
        drops: Drops,
        budget: &'a mut Budget,
    ) -> Result<Self, Unsettled> {
        if task.variables.len() > MOST_LEVELS || task.zones() > MOST_VALUES {
            return Err(Unsuited);
        }
        budget.spend(task.variables.len() * task.zones())?;
        let mut spots =
            start.spots.iter().map(|&it| IndexSet::from([it, Spot::Held])).collect_vec();
        for (variable, spots) in spots.iter_mut().enumerate() {
            if drops.allows_anywhere(task, variable) {
                spots.extend((0..task.zones()).map(|zone| Spot::At(Zone::new(zone))));
            }
        }
        for (_, edge) in task.edges() {
            for &(variable, _) in edge.guard.iter().chain(&edge.transfer).filter(|it| !it.1) {
                if task.variables[variable].is_object {
                    spots[variable].insert(Spot::At(edge.from));
                }
            }
            for &(variable, holds) in &edge.changes {
                spots[variable].insert(Spot::after_change(holds));
            }
        }
        let sizes = spots.iter().rev().map(IndexSet::len).chain([task.zones()]);
        let mut saturator = Saturator::new(sizes.collect());
        std::mem::swap(budget, &mut saturator.sets.budget);
        let start = spots.iter().map(|_| 0).chain([start.zone.index()]).collect();
        Ok(Self { task, spots, start, saturator, budget })
    }

    /// What opens doors comes first among the variables, and so lies next to the player.
    fn local(&self, variable: usize, next: impl Fn(Spot) -> Option<Spot>) -> (usize, Pairs) {
        let spots = &self.spots[variable];
        let pair = |(from, &spot): (usize, &Spot)| {
            Some((from as u16, spots.get_index_of(&next(spot)?)? as u16))
        };
        (self.spots.len() - 1 - variable, spots.iter().enumerate().filter_map(pair).collect())
    }

    fn walk(&self, from: Zone, to: Zone) -> (usize, Pairs) {
        (self.spots.len(), [(from.index() as u16, to.index() as u16)].into())
    }

    fn along(&self, id: EdgeId, drops: Drops) -> Locals {
        let edge = &self.task[id];
        let next = |variable: usize, spot: Spot| {
            let value = |terms: &[(usize, bool)]| terms.iter().find(|it| it.0 == variable).copied();
            let can_drop = drops != Drops::Never && self.task.is_loose(variable, edge.from);
            let next = match (edge.transfer_spots(), value(&edge.guard)) {
                (Some((handled, before, after)), _) if handled == variable => {
                    (spot == before).then_some(after)?
                }
                (_, Some((_, false))) if spot == Spot::Held && can_drop => Spot::At(edge.from),
                (_, Some((_, holds))) if holds != (spot == Spot::Held) => return None,
                _ => spot,
            };
            Some(value(&edge.changes).map_or(next, |it| Spot::after_change(it.1)))
        };
        let variables = edge.variables().sorted().dedup().collect_vec();
        let locals = variables.into_iter().rev().map(|it| self.local(it, |spot| next(it, spot)));
        locals.chain([self.walk(edge.from, edge.to.unwrap_or(edge.from))]).collect()
    }

    /// The edges on which play goes on; and without an edge, each TAKE and DROP of a loose object.
    fn events(&mut self, drops: Drops) -> Result<Vec<Event>, Unsettled> {
        let (task, mut events) = (self.task, Vec::new());
        for (id, edge) in task.edges() {
            if edge.onward().is_some() && !(edge.is_drop() && drops == Drops::Never) {
                let values: usize = edge.variables().map(|it| self.spots[it].len()).sum();
                self.saturator.sets.budget.spend(Budget::STORED_STEP + values)?;
                events.push((Some(id), self.along(id, drops)));
            }
        }
        for (variable, zone) in iproduct!(0..self.spots.len(), (0..task.zones()).map(Zone::new)) {
            let here = Spot::At(zone);
            if task.is_loose(variable, zone) && self.spots[variable].contains(&here) {
                self.saturator
                    .sets
                    .budget
                    .spend(Budget::STORED_STEP + self.spots[variable].len())?;
                let handled = self.local(variable, |spot| match spot {
                    Spot::Held if drops.allows_anywhere(task, variable) => Some(here),
                    _ => (spot == here).then_some(Spot::Held),
                });
                events.push((None, vec![handled, self.walk(zone, zone)]));
            }
        }
        Ok(events)
    }

    fn relation(&mut self, events: &[Event], is_backward: bool) -> Result<Relation, Unsettled> {
        let links = events.iter().map(|(_, locals)| self.saturator.link(locals, is_backward));
        let links = links.enumerate().collect_vec();
        self.saturator.relation(links)
    }

    fn image(&mut self, set: Set, edge: EdgeId, drops: Drops) -> Result<Set, Unsettled> {
        let link = self.saturator.link(&self.along(edge, drops), false);
        self.saturator.image(link, set, Set::ALL)
    }

    /// The members of `set` that `edge` takes into `target`.
    fn preimage(
        &mut self,
        set: Set,
        edge: EdgeId,
        drops: Drops,
        target: Set,
    ) -> Result<Set, Unsettled> {
        let link = self.saturator.link(&self.along(edge, drops), true);
        self.saturator.image(link, target, set)
    }

    pub(crate) fn reach(&mut self, drops: Drops) -> Result<Reach, Unsettled> {
        let Saturator { sets, sizes, .. } = &mut self.saturator;
        let first = sets.product(sizes, |level, value| self.start[level] == value)?;
        let events = self.events(drops)?;
        let forward = self.relation(&events, false)?;
        Ok(Reach { drops, states: self.saturator.closure(&forward, first, Set::ALL)? })
    }

    /// The members of `reach` from which `edge` can be taken.
    pub(crate) fn enabling(&mut self, reach: Reach, edge: EdgeId) -> Result<Set, Unsettled> {
        let after = self.image(reach.states, edge, reach.drops)?;
        self.preimage(reach.states, edge, reach.drops, after)
    }

    /// The members of `reach` from which a wanted edge can be reached without leaving it. If it allows
    /// the useful drops, these are all its members that can win.
    pub(crate) fn winning(&mut self, reach: Reach) -> Result<Set, Unsettled> {
        let mut wins = Set::EMPTY;
        for (id, _) in self.task.edges().filter(|(_, edge)| edge.wanted) {
            let ready = self.enabling(reach, id)?;
            wins = self.saturator.sets.union(wins, ready)?;
        }
        let events = self.events(reach.drops)?;
        let back = self.relation(&events, true)?;
        self.saturator.closure(&back, wins, reach.states)
    }

    /// The members of `set` that `edge` takes out of `winning`, or keeps out of it.
    pub(crate) fn losing(
        &mut self,
        set: Set,
        edge: EdgeId,
        winning: Set,
    ) -> Result<Set, Unsettled> {
        let after = self.image(set, edge, Drops::Never)?;
        let lost = self.saturator.sets.difference(after, winning)?;
        self.preimage(set, edge, Drops::Never, lost)
    }

    pub(crate) fn intersection(&mut self, a: Set, b: Set) -> Result<Set, Unsettled> {
        self.saturator.sets.intersection(a, b)
    }

    /// A member of `set`, which is part of `reach`, and the edges that lead to it and on through `last`.
    /// None if the set is empty.
    pub(crate) fn trace(
        &mut self,
        reach: Reach,
        set: Set,
        last: EdgeId,
    ) -> Result<Option<Trace>, Unsettled> {
        if set == Set::EMPTY {
            return Ok(None);
        }
        let events = self.events(reach.drops)?;
        let back = self.relation(&events, true)?;
        let (mut state, locals) = (self.start.clone(), |number: usize| events[number].1.clone());
        let numbers = self.saturator.trace(&back, (set, reach.states), &mut state, locals)?;
        let edges = numbers.into_iter().filter_map(|number| events[number].0).chain([last]);
        let end = self.spots.iter().rev().zip(state).rev().map(|(spots, value)| spots[value]);
        Ok(Some((end.collect(), edges.collect())))
    }
}
