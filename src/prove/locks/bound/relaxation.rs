//! The relaxation, which proves "no".
//!
//! For each zone it collects every truth value that a fact might have there, forgetting which
//! values come together. Every real play stays inside these sets, so a move that they do not
//! allow can never be made.

use fixedbitset::FixedBitSet;

use crate::prove::locks::agenda::Agenda;
use crate::prove::locks::reduce::task::{Edge, Position, Spot, Task, Term, bit};
use crate::prove::lower::Zone;
use crate::prove::{Budget, Unsettled};

pub(crate) struct Relaxation {
    /// The terms that may be true at each zone; None where the player never is.
    terms: Vec<Option<FixedBitSet>>,
    start: Vec<Spot>,
}

impl Relaxation {
    pub(crate) fn new(
        task: &Task,
        start: &Position,

        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        budget.spend(task.zones() + start.spots.len())?;
        let mut lying = vec![Vec::new(); task.zones()];
        let mut first = FixedBitSet::with_capacity(2 * start.spots.len());
        for (variable, &spot) in start.spots.iter().enumerate() {
            first.insert(bit((variable, spot == Spot::Held)));
            // An object can nearly always be put down.
            if task.variables[variable].is_object {
                first.insert(bit((variable, false)));
            }
            if let Spot::At(zone) = spot
                && task.is_loose(variable, zone)
            {
                lying[zone.index()].push(variable);
            }
        }
        let mut relaxation = Self { terms: vec![None; task.zones()], start: start.spots.clone() };
        let mut agenda = Agenda::new(task.zones());
        let mut arrivals = vec![(start.zone, first)];
        loop {
            for (zone, mut terms) in arrivals.drain(..) {
                terms.extend(lying[zone.index()].drain(..).map(|variable| bit((variable, true))));

                match &mut relaxation.terms[zone.index()] {
                    Some(known) if terms.is_subset(known) => continue,
                    Some(known) => known.union_with(&terms),
                    unknown => *unknown = Some(terms),
                }
                agenda.add(zone);
            }
            let Some(zone) = agenda.next() else { return Ok(relaxation) };
            for (_, edge) in task.edges_from(zone) {
                budget.spend(task.set_cost() + edge.guard.len() / 8)?;
                if let Some(to) = edge.onward().filter(|_| relaxation.allows(edge)) {
                    let mut terms = relaxation.terms[zone.index()].clone().unwrap_or_default();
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

    pub(crate) fn reaches(&self, zone: Zone) -> bool {
        self.terms[zone.index()].is_some()
    }

    pub(crate) fn may_be(&self, zone: Zone, term: Term) -> bool {
        self.terms[zone.index()].as_ref().is_some_and(|terms| terms[bit(term)])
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
