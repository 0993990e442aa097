//! A greedy player, who proves "yes".
//!
//! It takes all that it sees, drops a thing only when a move demands it, and gives up on a
//! state that brings nothing new to its node. Every state that it visits is real, so what it
//! finds is true; what it misses proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::puzzle::{Edge, EdgeId, Position, Puzzle, Spot, bit};
use super::zones::Node;
use super::{Budget, Exhausted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Goes on from the state that has gained most: fast, and wanders.
    Gatherer,
    /// Goes on from the state that is fewest moves away: slower, and direct.
    Direct,
}

#[derive(Clone, Copy)]
pub(super) struct Player {
    pub(super) style: Style,
    pub(super) may_drop: bool,
}

impl Player {
    pub(super) const GATHERER: Self = Self { style: Style::Gatherer, may_drop: true };
}

/// Where everything is. Most moves leave it alone, so visits share it.
#[derive(Clone)]
struct Luggage {
    spots: Vec<Spot>,
    /// What is held, and which flags are clear.
    terms: FixedBitSet,
    ever_held: FixedBitSet,
    gained: usize,
}

impl Luggage {
    fn new(puzzle: &Puzzle, spots: Vec<Spot>, mut ever_held: FixedBitSet) -> Self {
        let mut terms = FixedBitSet::with_capacity(2 * spots.len());
        for (variable, &spot) in spots.iter().enumerate() {
            if spot == Spot::Held {
                terms.insert(bit((variable, true)));
                ever_held.insert(variable);
            } else if !puzzle.variables[variable].is_object {
                terms.insert(bit((variable, false)));
            }
        }
        Self { spots, terms, gained: ever_held.count_ones(..), ever_held }
    }
}

struct Visit {
    node: Node,
    luggage: Rc<Luggage>,
    came_by: Option<(usize, EdgeId)>,
}

/// Shows `stop` each edge that can be taken, until it says so; returns the edges that lead
/// through that one.
pub(super) fn play(
    puzzle: &Puzzle,
    start: &Position,
    player: Player,
    budget: &mut Budget,
    mut stop: impl FnMut(EdgeId) -> bool,
) -> Result<Option<Vec<EdgeId>>, Exhausted> {
    let mut search = Search { puzzle, littered: FixedBitSet::with_capacity(puzzle.nodes()) };
    search.littered.extend(start.spots.iter().filter_map(|spot| match spot {
        Spot::At(node) => Some(node.index()),
        _ => None,
    }));
    let none = FixedBitSet::with_capacity(start.spots.len());
    let luggage = Rc::new(Luggage::new(puzzle, start.spots.clone(), none));
    let luggage = search.gather(start.node, luggage);
    let mut visits = vec![Visit { node: start.node, luggage, came_by: None }];
    let mut queue = BinaryHeap::from([(0, Reverse(0), Reverse(0))]);
    let mut seen: FxHashMap<(Node, usize), Rc<Luggage>> = FxHashMap::default();

    while let Some((_, Reverse(distance), Reverse(at))) = queue.pop() {
        let (node, luggage) = (visits[at].node, Rc::clone(&visits[at].luggage));
        let is_old = |seen: &FxHashMap<_, Rc<Luggage>>, node, luggage: &Luggage| {
            seen.get(&(node, luggage.gained)).is_some_and(|old| luggage.terms.is_subset(&old.terms))
        };
        if is_old(&seen, node, &luggage) {
            continue;
        }
        (seen.entry((node, luggage.gained)))
            .and_modify(|old| Rc::make_mut(old).terms.union_with(&luggage.terms))
            .or_insert_with(|| Rc::clone(&luggage));
        budget.spend(8 + 2 * puzzle.edges_from(node).len())?;
        for (id, edge) in
            puzzle.edges_from(node).filter(|(_, edge)| can_take(puzzle, player, edge, &luggage))
        {
            if stop(id) {
                let back = std::iter::successors(Some((at, id)), |&(at, _)| visits[at].came_by);
                let mut path: Vec<EdgeId> = back.map(|(_, edge)| edge).collect();
                path.reverse();
                return Ok(Some(path));
            }
            let Some(to) = edge.onward() else { continue };
            let after = search.cross(edge, &luggage);
            let after = search.gather(to, after);
            let copied = if Rc::ptr_eq(&after, &luggage) { 0 } else { after.spots.len() / 2 };
            budget.spend(puzzle.set_cost() + copied)?;
            if !is_old(&seen, to, &after) {
                let priority = if player.style == Style::Gatherer { after.gained } else { 0 };
                queue.push((priority, Reverse(distance + 1), Reverse(visits.len())));
                visits.push(Visit { node: to, luggage: after, came_by: Some((at, id)) });
            }
        }
    }
    Ok(None)
}

fn can_take(puzzle: &Puzzle, player: Player, edge: &Edge, luggage: &Luggage) -> bool {
    let can_meet = |&(variable, holds): &(usize, bool)| {
        (luggage.spots[variable] == Spot::Held) == holds
            || (!holds && player.may_drop && puzzle.is_loose(variable, edge.from))
    };
    edge.guard.iter().all(can_meet)
        && (player.may_drop || !edge.is_drop())
        && edge
            .transfer_spots()
            .is_none_or(|(variable, before, _)| luggage.spots[variable] == before)
}

struct Search<'a> {
    puzzle: &'a Puzzle<'a>,
    /// Nodes where something may lie.
    littered: FixedBitSet,
}

impl Search<'_> {
    fn repack(&self, luggage: &Luggage, edit: impl FnOnce(&mut [Spot])) -> Rc<Luggage> {
        let mut spots = luggage.spots.clone();
        edit(&mut spots);
        Rc::new(Luggage::new(self.puzzle, spots, luggage.ever_held.clone()))
    }

    fn cross(&mut self, edge: &Edge, luggage: &Rc<Luggage>) -> Rc<Luggage> {
        let in_the_way =
            |&&(variable, holds): &&(usize, bool)| !holds && luggage.spots[variable] == Spot::Held;
        if edge.moves_nothing() && !edge.guard.iter().any(|term| in_the_way(&term)) {
            return Rc::clone(luggage);
        }
        self.littered.insert(edge.from.index());
        self.repack(luggage, |spots| {
            for &(variable, _) in edge.guard.iter().filter(in_the_way) {
                spots[variable] = Spot::At(edge.from);
            }
            edge.apply(spots);
        })
    }

    fn gather(&self, node: Node, luggage: Rc<Luggage>) -> Rc<Luggage> {
        let is_worth_taking = |variable: usize| {
            let helps = self.puzzle.variables[variable].helps;
            luggage.spots[variable] == Spot::At(node)
                && helps
                && self.puzzle.is_loose(variable, node)
        };
        let mut lying =
            (0..luggage.spots.len()).filter(|&variable| is_worth_taking(variable)).peekable();
        if !self.littered[node.index()] || lying.peek().is_none() {
            return Rc::clone(&luggage);
        }
        self.repack(&luggage, |spots| lying.for_each(|variable| spots[variable] = Spot::Held))
    }
}
