//! The exact search, for what lies between the optimist's "no" and the greedy player's "yes".
//!
//! It holds, for each node, the set of all placements with which the player can be there, and
//! grows these sets until nothing is new. Nothing is approximated.

use super::agenda::Agenda;
use super::diagram::{Diagrams, Relation, Set};
use super::puzzle::{EdgeId, Position, Puzzle, Spot};
use super::zones::Node;
use super::{Budget, Exhausted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Drops {
    Never,
    /// Only what can hinder, or what a move demands: enough for all that can be achieved.
    Useful,
    Any,
}

#[derive(Clone, Copy)]
enum Motion {
    Along(EdgeId),
    /// Any number of TAKEs and DROPs.
    Rummage(Node),
}

struct Transition<'a> {
    puzzle: &'a Puzzle<'a>,
    motion: Motion,
    drops: Drops,
    depth: usize,
}

impl<'a> Transition<'a> {
    fn new(puzzle: &'a Puzzle<'a>, motion: Motion, drops: Drops) -> Self {
        let last = match motion {
            Motion::Along(edge) => puzzle[edge].variables().max(),
            Motion::Rummage(_) => puzzle.variables.iter().rposition(|variable| variable.is_object),
        };
        Self { puzzle, motion, drops, depth: last.map_or(0, |last| last + 1) }
    }
}

impl Relation for Transition<'_> {
    fn key(&self) -> u32 {
        let motion = match self.motion {
            Motion::Along(edge) => 2 * edge.index(),
            Motion::Rummage(node) => 2 * node.index() + 1,
        };
        3 * motion as u32 + self.drops as u32
    }

    fn depth(&self) -> usize {
        self.depth
    }

    fn successors(&self, variable: usize, spot: Spot) -> [Option<Spot>; 2] {
        let puzzle = self.puzzle;
        let edge = match self.motion {
            Motion::Along(edge) => &puzzle[edge],
            Motion::Rummage(node) => {
                let droppable = match self.drops {
                    Drops::Never => false,
                    Drops::Useful => puzzle.variables[variable].hinders,
                    Drops::Any => true,
                };
                let other = match spot {
                    Spot::Held if droppable => Some(Spot::At(node)),
                    Spot::At(at) if at == node => Some(Spot::Held),
                    _ => None,
                };
                return [Some(spot), other.filter(|_| puzzle.is_loose(variable, node))];
            }
        };
        let value = |terms: &[(usize, bool)]| {
            terms.iter().find(|term| term.0 == variable).map(|term| term.1)
        };
        let can_drop = || self.drops != Drops::Never && puzzle.is_loose(variable, edge.from);
        let next = match (edge.transfer_spots(), value(&edge.guard)) {
            (Some((handled, before, after)), _) if handled == variable => {
                (spot == before).then_some(after)
            }
            (_, Some(false)) if spot == Spot::Held => can_drop().then_some(Spot::At(edge.from)),
            (_, Some(true)) if spot != Spot::Held => None,
            _ => Some(spot),
        };
        let changed = value(&edge.changes).map(|holds| if holds { Spot::Held } else { Spot::Gone });
        [next.map(|next| changed.unwrap_or(next)), None]
    }
}

/// One growth of a node's set, kept so that a member can be traced back to the start.
struct Growth {
    grown: Set,
    /// The edge, the set that it was taken from, and the set that came out of it.
    by: Option<(EdgeId, Set, Set)>,
}

pub(super) struct Reach {
    drops: Drops,
    history: Vec<Vec<Growth>>,
}

impl Reach {
    pub(super) fn at(&self, node: Node) -> Set {
        self.history[node.index()].last().map_or(Set::EMPTY, |growth| growth.grown)
    }
}

pub(super) struct Exact<'a> {
    puzzle: &'a Puzzle<'a>,
    start: &'a Position,
    sets: Diagrams,
    budget: &'a mut Budget,
}

impl<'a> Exact<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle<'a>,
        start: &'a Position,
        budget: &'a mut Budget,
    ) -> Result<Self, Exhausted> {
        if puzzle.variables.len() > Diagrams::MOST_VARIABLES {
            return Err(Exhausted);
        }
        Ok(Self { puzzle, start, sets: Diagrams::new(), budget })
    }

    fn image(&mut self, set: Set, motion: Motion, drops: Drops) -> Result<Set, Exhausted> {
        self.budget.spend(4)?;
        self.sets.image(set, &Transition::new(self.puzzle, motion, drops), self.budget)
    }

    fn preimage(
        &mut self,
        set: Set,
        motion: Motion,
        drops: Drops,
        target: Set,
    ) -> Result<Set, Exhausted> {
        self.budget.spend(4)?;
        self.sets.preimage(set, &Transition::new(self.puzzle, motion, drops), target, self.budget)
    }

    /// The members of `set` from which `edge` can be taken.
    pub(super) fn enabling(
        &mut self,
        set: Set,
        edge: EdgeId,
        drops: Drops,
    ) -> Result<Set, Exhausted> {
        let after = self.image(set, Motion::Along(edge), drops)?;
        self.preimage(set, Motion::Along(edge), drops, after)
    }

    /// Everything that play can come to. With `until_wanted`, stops once a wanted edge is open.
    pub(super) fn reach(&mut self, drops: Drops, until_wanted: bool) -> Result<Reach, Exhausted> {
        let puzzle = self.puzzle;
        let mut reach = Reach { drops, history: (0..puzzle.nodes()).map(|_| Vec::new()).collect() };
        let first = self.sets.single(&self.start.spots);
        let grown = self.image(first, Motion::Rummage(self.start.node), drops)?;
        reach.history[self.start.node.index()].push(Growth { grown, by: None });
        let mut agenda = Agenda::new(puzzle.nodes());
        agenda.add(self.start.node);
        while let Some(node) = agenda.next() {
            for (id, edge) in puzzle.edges_from(node) {
                let goes_on = edge.onward();
                let is_asked = until_wanted && edge.wanted;
                if (goes_on.is_none() && !is_asked) || (edge.is_drop() && drops == Drops::Never) {
                    continue;
                }
                let source = reach.at(node);
                let arrived = self.image(source, Motion::Along(id), drops)?;
                if is_asked && arrived != Set::EMPTY {
                    return Ok(reach);
                }
                let Some(to) = goes_on else { continue };
                let settled = self.image(arrived, Motion::Rummage(to), drops)?;
                let grown = self.sets.union(reach.at(to), settled, self.budget)?;
                if grown != reach.at(to) {
                    reach.history[to.index()]
                        .push(Growth { grown, by: Some((id, source, arrived)) });
                    agenda.add(to);
                }
            }
        }
        Ok(reach)
    }

    /// For each node, the members of `reach` from which a wanted edge can be reached.
    /// `reach` must allow the useful drops.
    pub(super) fn winning(&mut self, reach: &Reach) -> Result<Vec<Set>, Exhausted> {
        let (puzzle, drops) = (self.puzzle, Drops::Useful);
        let incoming = puzzle.incoming();
        let mut winning = vec![Set::EMPTY; puzzle.nodes()];
        let mut agenda = Agenda::new(puzzle.nodes());
        let mut gains = Vec::new();
        for (id, edge) in puzzle.edges().filter(|(_, edge)| edge.wanted) {
            gains.push((edge.from, self.enabling(reach.at(edge.from), id, drops)?));
        }
        loop {
            for (node, gain) in gains.drain(..) {
                let gain = self.preimage(reach.at(node), Motion::Rummage(node), drops, gain)?;
                let grown = self.sets.union(winning[node.index()], gain, self.budget)?;
                if std::mem::replace(&mut winning[node.index()], grown) != grown {
                    agenda.add(node);
                }
            }
            let Some(node) = agenda.next() else { return Ok(winning) };
            for &edge in &incoming[node.index()] {
                let (from, target) = (puzzle[edge].from, winning[node.index()]);
                gains.push((
                    from,
                    self.preimage(reach.at(from), Motion::Along(edge), drops, target)?,
                ));
            }
        }
    }

    /// The members of `set` that can still win, and no longer can after `edge`.
    pub(super) fn crossing(
        &mut self,
        set: Set,
        edge: EdgeId,
        winning: &[Set],
    ) -> Result<Set, Exhausted> {
        let (from, to) = (self.puzzle[edge].from, self.puzzle[edge].to);
        let Some(to) = to else { return Ok(Set::EMPTY) };
        let before = self.sets.intersection(set, winning[from.index()], self.budget)?;
        let after = self.image(before, Motion::Along(edge), Drops::Never)?;
        let lost = self.sets.difference(after, winning[to.index()], self.budget)?;
        self.preimage(before, Motion::Along(edge), Drops::Never, lost)
    }

    /// A member of `set`, which `reach` holds at the start of `last`, and the edges that lead to
    /// it and on through `last`. None if the set is empty.
    pub(super) fn trace(
        &mut self,
        reach: &Reach,
        set: Set,
        last: EdgeId,
    ) -> Result<Option<(Vec<Spot>, Vec<EdgeId>)>, Exhausted> {
        let mut node = self.puzzle[last].from;
        let mut end = None;
        // The earliest member has the shortest history.
        for growth in &reach.history[node.index()] {
            let early = self.sets.intersection(set, growth.grown, self.budget)?;
            end = self.sets.pick(early, &self.start.spots);
            if end.is_some() {
                break;
            }
        }
        let Some(end) = end else { return Ok(None) };
        let (mut spots, mut edges) = (end.clone(), vec![last]);
        loop {
            let history = &reach.history[node.index()];
            let first = history.partition_point(|growth| !self.sets.contains(growth.grown, &spots));
            let Some((edge, source, arrived)) = history[first].by else { break };
            let this = self.sets.single(&spots);
            let arrived = self.preimage(arrived, Motion::Rummage(node), reach.drops, this)?;
            let source = self.preimage(source, Motion::Along(edge), reach.drops, arrived)?;
            spots = self.sets.pick(source, &self.start.spots).ok_or(Exhausted)?;
            node = self.puzzle[edge].from;
            edges.push(edge);
        }
        edges.reverse();
        Ok(Some((end, edges)))
    }
}
