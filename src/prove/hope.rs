//! The optimistic fixpoint, which proves "no".
//!
//! For each node it collects every truth value that a fact might have there, forgetting which
//! values come together. Every real play stays inside these sets, so a move that they do not
//! allow can never be made.

use fixedbitset::FixedBitSet;

use super::agenda::Agenda;
use super::puzzle::{Edge, Position, Puzzle, Spot, Term, bit};
use super::zones::Node;
use super::{Budget, Exhausted};

pub(super) struct Hope {
    /// The terms that may be true at each node; None where the player never is.
    terms: Vec<Option<FixedBitSet>>,
    start: Vec<Spot>,
}

impl Hope {
    /// With `banned`, as if that variable could never be held.
    pub(super) fn new(
        puzzle: &Puzzle,
        start: &Position,
        banned: Option<usize>,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        budget.spend(puzzle.nodes() + start.spots.len())?;
        let mut lying = vec![Vec::new(); puzzle.nodes()];
        let mut first = FixedBitSet::with_capacity(2 * start.spots.len());
        for (variable, &spot) in start.spots.iter().enumerate() {
            first.insert(bit((variable, spot == Spot::Held)));
            // An object can nearly always be put down.
            if puzzle.variables[variable].is_object {
                first.insert(bit((variable, false)));
            }
            if let Spot::At(node) = spot
                && puzzle.is_loose(variable, node)
            {
                lying[node.index()].push(variable);
            }
        }
        let mut hope = Self { terms: vec![None; puzzle.nodes()], start: start.spots.clone() };
        let mut agenda = Agenda::new(puzzle.nodes());
        let mut arrivals = vec![(start.node, first)];
        loop {
            for (node, mut terms) in arrivals.drain(..) {
                terms.extend(lying[node.index()].drain(..).map(|variable| bit((variable, true))));
                banned.inspect(|&variable| terms.remove(bit((variable, true))));
                match &mut hope.terms[node.index()] {
                    Some(known) if terms.is_subset(known) => continue,
                    Some(known) => known.union_with(&terms),
                    unknown => *unknown = Some(terms),
                }
                agenda.add(node);
            }
            let Some(node) = agenda.next() else { return Ok(hope) };
            for (_, edge) in puzzle.edges_from(node) {
                budget.spend(puzzle.set_cost() + edge.guard.len() / 8)?;
                if let Some(to) = edge.onward().filter(|_| hope.allows(edge)) {
                    let mut terms = hope.terms[node.index()].clone().unwrap_or_default();
                    for &(variable, holds) in
                        edge.guard.iter().chain(&edge.transfer).chain(&edge.changes)
                    {
                        terms.insert(bit((variable, holds)));
                        terms.set(
                            bit((variable, !holds)),
                            holds && puzzle.variables[variable].is_object,
                        );
                    }
                    arrivals.push((to, terms));
                }
            }
        }
    }

    pub(super) fn reaches(&self, node: Node) -> bool {
        self.terms[node.index()].is_some()
    }

    pub(super) fn may_be(&self, node: Node, term: Term) -> bool {
        self.terms[node.index()].as_ref().is_some_and(|terms| terms[bit(term)])
    }

    pub(super) fn may_ever_hold(&self, variable: usize) -> bool {
        self.terms.iter().flatten().any(|terms| terms[bit((variable, true))])
    }

    pub(super) fn allows(&self, edge: &Edge) -> bool {
        // Whatever lies here started here, or was once held here.
        let can_handle = |(variable, takes): Term| {
            self.may_be(edge.from, (variable, true))
                || (takes && self.start[variable] == Spot::At(edge.from))
        };
        self.reaches(edge.from)
            && edge.guard.iter().all(|&term| self.may_be(edge.from, term))
            && edge.transfer.is_none_or(can_handle)
    }

    pub(super) fn allows_wanted(&self, puzzle: &Puzzle) -> bool {
        puzzle.edges().any(|(_, edge)| edge.wanted && self.allows(edge))
    }
}
