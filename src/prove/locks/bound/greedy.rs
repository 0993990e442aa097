//! A greedy player, who proves "yes".
//!
//! It takes all that it sees, drops a thing only when a move demands it, and gives up on a
//! state that brings nothing new to its zone. Every state that it visits is real, so what it
//! finds is true; what it misses proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::prove::locks::reduce::task::{Edge, EdgeId, Position, Spot, Task, bit};
use crate::prove::lower::Zone;
use crate::prove::{Budget, Unsettled};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Goes on from the state that has gained most: fast, and wanders.
    Gatherer,
    /// Goes on from the state that is fewest moves away: slower, and direct.
    Direct,
}

#[derive(Clone, Copy)]
pub(crate) struct Player {
    pub(crate) style: Style,
    pub(crate) may_drop: bool,
}

impl Player {
    pub(crate) const GATHERER: Self = Self { style: Style::Gatherer, may_drop: true };
}

/// Where everything is. Most moves leave it alone, so visits share it.
#[derive(Clone)]
struct Placement {
    spots: Vec<Spot>,
    /// What is held, and which flags are clear.
    terms: FixedBitSet,
    ever_held: FixedBitSet,
    gained: usize,
}

impl Placement {
    fn new(task: &Task, spots: Vec<Spot>, mut ever_held: FixedBitSet) -> Self {
        let mut terms = FixedBitSet::with_capacity(2 * spots.len());
        for (variable, &spot) in spots.iter().enumerate() {
            if spot == Spot::Held {
                terms.insert(bit((variable, true)));
                ever_held.insert(variable);
            } else if !task.variables[variable].is_object {
                terms.insert(bit((variable, false)));
            }
        }
        Self { spots, terms, gained: ever_held.count_ones(..), ever_held }
    }
}

struct Visit {
    zone: Zone,
    placement: Rc<Placement>,
    came_by: Option<(usize, EdgeId)>,
}

/// Shows `stop` each edge that can be taken, until it says so; returns the edges that lead
/// through that one.
pub(crate) fn play(
    task: &Task,
    start: &Position,
    player: Player,
    budget: &mut Budget,
    mut stop: impl FnMut(EdgeId) -> bool,
) -> Result<Option<Vec<EdgeId>>, Unsettled> {
    let mut search = Search { task, littered: FixedBitSet::with_capacity(task.zones()) };
    search.littered.extend(start.spots.iter().filter_map(|spot| match spot {
        Spot::At(zone) => Some(zone.index()),
        _ => None,
    }));
    let none = FixedBitSet::with_capacity(start.spots.len());
    let placement = Rc::new(Placement::new(task, start.spots.clone(), none));
    let placement = search.gather(start.zone, placement);
    let mut visits = vec![Visit { zone: start.zone, placement, came_by: None }];
    let mut queue = BinaryHeap::from([(0, Reverse(0), Reverse(0))]);
    let mut seen: FxHashMap<(Zone, usize), Rc<Placement>> = FxHashMap::default();

    while let Some((_, Reverse(distance), Reverse(at))) = queue.pop() {
        let (zone, placement) = (visits[at].zone, Rc::clone(&visits[at].placement));
        let is_old = |seen: &FxHashMap<_, Rc<Placement>>, zone, placement: &Placement| {
            seen.get(&(zone, placement.gained))
                .is_some_and(|old| placement.terms.is_subset(&old.terms))
        };
        if is_old(&seen, zone, &placement) {
            continue;
        }
        (seen.entry((zone, placement.gained)))
            .and_modify(|old| Rc::make_mut(old).terms.union_with(&placement.terms))
            .or_insert_with(|| Rc::clone(&placement));
        budget.spend(8 + 2 * task.edges_from(zone).len())?;
        for (id, edge) in
            task.edges_from(zone).filter(|(_, edge)| can_take(task, player, edge, &placement))
        {
            if stop(id) {
                let back = std::iter::successors(Some((at, id)), |&(at, _)| visits[at].came_by);
                let mut path: Vec<EdgeId> = back.map(|(_, edge)| edge).collect();
                path.reverse();
                return Ok(Some(path));
            }
            let Some(to) = edge.onward() else { continue };
            let after = search.cross(edge, &placement);
            let after = search.gather(to, after);
            let copied = if Rc::ptr_eq(&after, &placement) { 0 } else { after.spots.len() / 2 };
            budget.spend(task.set_cost() + copied)?;
            if !is_old(&seen, to, &after) {
                let priority = if player.style == Style::Gatherer { after.gained } else { 0 };
                queue.push((priority, Reverse(distance + 1), Reverse(visits.len())));
                visits.push(Visit { zone: to, placement: after, came_by: Some((at, id)) });
            }
        }
    }
    Ok(None)
}

fn can_take(task: &Task, player: Player, edge: &Edge, placement: &Placement) -> bool {
    let can_meet = |&(variable, holds): &(usize, bool)| {
        (placement.spots[variable] == Spot::Held) == holds
            || (!holds && player.may_drop && task.is_loose(variable, edge.from))
    };
    edge.guard.iter().all(can_meet)
        && (player.may_drop || !edge.is_drop())
        && edge
            .transfer_spots()
            .is_none_or(|(variable, before, _)| placement.spots[variable] == before)
}

struct Search<'a> {
    task: &'a Task<'a>,
    /// Zones where something may lie.
    littered: FixedBitSet,
}

impl Search<'_> {
    fn repack(&self, placement: &Placement, edit: impl FnOnce(&mut [Spot])) -> Rc<Placement> {
        let mut spots = placement.spots.clone();
        edit(&mut spots);
        Rc::new(Placement::new(self.task, spots, placement.ever_held.clone()))
    }

    fn cross(&mut self, edge: &Edge, placement: &Rc<Placement>) -> Rc<Placement> {
        let in_the_way = |&&(variable, holds): &&(usize, bool)| {
            !holds && placement.spots[variable] == Spot::Held
        };
        if edge.moves_nothing() && !edge.guard.iter().any(|term| in_the_way(&term)) {
            return Rc::clone(placement);
        }
        self.littered.insert(edge.from.index());
        self.repack(placement, |spots| {
            for &(variable, _) in edge.guard.iter().filter(in_the_way) {
                spots[variable] = Spot::At(edge.from);
            }
            edge.apply(spots);
        })
    }

    fn gather(&self, zone: Zone, placement: Rc<Placement>) -> Rc<Placement> {
        let is_worth_taking = |variable: usize| {
            let helps = self.task.variables[variable].helps;
            placement.spots[variable] == Spot::At(zone)
                && helps
                && self.task.is_loose(variable, zone)
        };
        let mut lying =
            (0..placement.spots.len()).filter(|&variable| is_worth_taking(variable)).peekable();
        if !self.littered[zone.index()] || lying.peek().is_none() {
            return Rc::clone(&placement);
        }
        self.repack(&placement, |spots| lying.for_each(|variable| spots[variable] = Spot::Held))
    }
}
