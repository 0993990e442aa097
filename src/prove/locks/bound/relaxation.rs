//! The relaxation, which proves "no".
//!
//! For each node it collects every truth value that a fact might have there, forgetting which
//! values come together. Every real play stays inside these sets, so a move that they do not
//! allow can never be made.

use fixedbitset::FixedBitSet;

use crate::prove::locks::agenda::Agenda;
use crate::prove::locks::reduce::task::{Edge, Position, Spot, Task, Term, bit};
use crate::prove::locks::reduce::zones::Node;
use crate::prove::{Budget, Unsettled};

pub(crate) struct Relaxation {
    /// The terms that may be true at each node; None where the player never is.
    terms: Vec<Option<FixedBitSet>>,
    start: Vec<Spot>,
}

impl Relaxation {
    pub(crate) fn new(
        task: &Task,
        start: &Position,

        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        budget.spend(task.nodes() + start.spots.len())?;
        let mut lying = vec![Vec::new(); task.nodes()];
        let mut first = FixedBitSet::with_capacity(2 * start.spots.len());
        for (variable, &spot) in start.spots.iter().enumerate() {
            first.insert(bit((variable, spot == Spot::Held)));
            // An object can nearly always be put down.
            if task.variables[variable].is_object {
                first.insert(bit((variable, false)));
            }
            if let Spot::At(node) = spot
                && task.is_loose(variable, node)
            {
                lying[node.index()].push(variable);
            }
        }
        let mut relaxation = Self { terms: vec![None; task.nodes()], start: start.spots.clone() };
        let mut agenda = Agenda::new(task.nodes());
        let mut arrivals = vec![(start.node, first)];
        loop {
            for (node, mut terms) in arrivals.drain(..) {
                terms.extend(lying[node.index()].drain(..).map(|variable| bit((variable, true))));

                match &mut relaxation.terms[node.index()] {
                    Some(known) if terms.is_subset(known) => continue,
                    Some(known) => known.union_with(&terms),
                    unknown => *unknown = Some(terms),
                }
                agenda.add(node);
            }
            let Some(node) = agenda.next() else { return Ok(relaxation) };
            for (_, edge) in task.edges_from(node) {
                budget.spend(task.set_cost() + edge.guard.len() / 8)?;
                if let Some(to) = edge.onward().filter(|_| relaxation.allows(edge)) {
                    let mut terms = relaxation.terms[node.index()].clone().unwrap_or_default();
                    for &(variable, holds) in
                        edge.guard.iter().chain(&edge.transfer).chain(&edge.changes)
                    {
                        terms.insert(bit((variable, holds)));
                        terms.set(
                            bit((variable, !holds)),
                            holds && task.variables[variable].is_object,
                        );
                    }
                    arrivals.push((to, terms));
                }
            }
        }
    }

    pub(crate) fn reaches(&self, node: Node) -> bool {
        self.terms[node.index()].is_some()
    }

    pub(crate) fn may_be(&self, node: Node, term: Term) -> bool {
        self.terms[node.index()].as_ref().is_some_and(|terms| terms[bit(term)])
    }

    pub(crate) fn may_ever_hold(&self, variable: usize) -> bool {
        self.terms.iter().flatten().any(|terms| terms[bit((variable, true))])
    }

    pub(crate) fn allows(&self, edge: &Edge) -> bool {
        // Whatever lies here started here, or was once held here.
        let can_handle = |(variable, takes): Term| {
            self.may_be(edge.from, (variable, true))
                || (takes && self.start[variable] == Spot::At(edge.from))
        };
        self.reaches(edge.from)
            && edge.guard.iter().all(|&term| self.may_be(edge.from, term))
            && edge.transfer.is_none_or(can_handle)
    }

    pub(crate) fn allows_wanted(&self, task: &Task) -> bool {
        task.edges().any(|(_, edge)| edge.wanted && self.allows(edge))
    }
}
