//! One question, cut down to what bears on it. Every search runs on this.
//!
//! A move matters if it is asked about, leaves its zone, or changes a fact that matters; a fact
//! matters if such a move tests it. Nothing else can change the answer. An object that no
//! continuing move wants absent never has to be put down early: holding it is never worse.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::State;
use crate::prove::locks::facts::{FactId, Literal};
use crate::prove::locks::reduce::moves::{Input, Move, MoveId, Moves, Outcome};
use crate::prove::lower::{Zone, Zones};
use crate::world::{Place, World, dense_id};

dense_id!(EdgeId);

/// A place, with rooms seen as their zones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Spot {
    Held,
    /// Out of play or out of reach; for a flag, clear.
    Gone,
    At(Zone),
    /// Put down somewhere. Only the search for the shortest win is that vague.
    Away,
}

impl Spot {
    /// Where `+NAME` (true) or `-NAME` (false) puts a thing.
    pub(crate) fn after_change(holds: bool) -> Self {
        if holds { Self::Held } else { Self::Gone }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) zone: Zone,
    /// One for each variable.
    pub(crate) spots: Vec<Spot>,
}

/// A fact that matters. Elsewhere it is known by its index.
#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) fact: FactId,
    pub(crate) is_object: bool,
    /// Some move that wins or goes on needs it absent.
    pub(crate) hinders: bool,
    /// Some move needs it held.
    pub(crate) helps: bool,
    /// Somewhere, taking or dropping it is a move.
    pub(crate) is_watched: bool,
}

/// A variable and its truth value.
pub(crate) type Term = (usize, bool);

/// The index of a term in a set of terms.
pub(crate) fn bit((variable, holds): Term) -> usize {
    2 * variable + usize::from(holds)
}

#[derive(Debug)]
pub(crate) struct Edge {
    pub(crate) source: MoveId,
    pub(crate) from: Zone,
    /// None if play does not go on from here.
    pub(crate) to: Option<Zone>,
    /// It is what the question asks for.
    pub(crate) wanted: bool,
    /// The object that this move takes (true) or drops (false), before its changes.
    pub(crate) transfer: Option<Term>,
    pub(crate) guard: Box<[Term]>,
    pub(crate) changes: Box<[Term]>,
}

impl Edge {
    pub(crate) fn is_drop(&self) -> bool {
        matches!(self.transfer, Some((_, false)))
    }

    pub(crate) fn moves_nothing(&self) -> bool {
        self.transfer.is_none() && self.changes.is_empty()
    }

    /// Where it leads, unless play ends or everything stays as it was.
    pub(crate) fn onward(&self) -> Option<Zone> {
        self.to.filter(|&to| to != self.from || !self.moves_nothing())
    }

    /// Where the transferred object must be, and where it goes.
    pub(crate) fn transfer_spots(&self) -> Option<(usize, Spot, Spot)> {
        let here = Spot::At(self.from);
        let spots = |(variable, takes)| {
            if takes { (variable, here, Spot::Held) } else { (variable, Spot::Held, here) }
        };
        self.transfer.map(spots)
    }

    /// Carries out the move, whose guard the caller has seen to.
    pub(crate) fn apply(&self, spots: &mut [Spot]) {
        if let Some((variable, _, after)) = self.transfer_spots() {
            spots[variable] = after;
        }
        for &(variable, holds) in &self.changes {
            spots[variable] = Spot::after_change(holds);
        }
    }

    /// Every variable that it reads or writes.
    pub(crate) fn variables(&self) -> impl Iterator<Item = usize> {
        self.transfer.iter().chain(&self.guard).chain(&self.changes).map(|&(variable, _)| variable)
    }
}

/// Whether play ends at the first wanted move, or goes on in search of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Targets {
    First,
    All,
}

#[derive(Debug)]
pub(crate) struct Task<'z> {
    pub(crate) zones: &'z Zones,
    pub(crate) variables: Vec<Variable>,
    /// In the order of their zones.
    edges: Vec<Edge>,
    first_edge: Vec<u32>,
    watched: FxHashSet<(Zone, usize)>,
}

impl std::ops::Index<EdgeId> for Task<'_> {
    type Output = Edge;

    fn index(&self, edge: EdgeId) -> &Edge {
        &self.edges[edge.index()]
    }
}

impl<'z> Task<'z> {
    pub(crate) fn new(
        world: &World,
        model: &Moves,
        zones: &'z Zones,
        targets: Targets,
        is_wanted: impl Fn(&Move) -> bool,
    ) -> Self {
        let next = |step: &Move, wanted: bool| match step.outcome {
            Outcome::Prompt(room) if !(step.redundant || (wanted && targets == Targets::First)) => {
                zones.of(room)
            }
            _ => None,
        };
        let moves = relevant(world, model, zones, &is_wanted);

        let mut index = FxHashMap::default();
        let mut variables = Vec::new();
        // What opens doors comes before what only the goal asks for: diagrams stay smaller.
        let by_kind = moves.iter().sorted_by_key(|&&id| is_wanted(&model[id]));
        for fact in by_kind.flat_map(|&id| tested(&model[id])) {
            index.entry(fact).or_insert_with(|| {
                let is_object = fact.object(world).is_some();
                variables.push(Variable {
                    fact,
                    is_object,
                    hinders: false,
                    helps: false,
                    is_watched: false,
                });
                variables.len() - 1
            });
        }
        let terms = |literals: &[Literal]| -> Box<[Term]> {
            literals.iter().filter_map(|each| Some((*index.get(&each.fact)?, each.holds))).collect()
        };

        let (mut edges, mut shared) = (Vec::new(), FxHashSet::default());
        for source in moves {
            let step = &model[source];
            let Some(from) = zones.of(step.from) else { continue };
            let (wanted, guard) = (is_wanted(step), terms(&step.guard));
            let to = next(step, wanted);
            // A line of room `*` does the same in every room of a zone that does not shadow it.
            if let Input::Fire(line) = step.input
                && world[line].room() != Some(step.from)
                && !shared.insert((from, to, line, &step.guard, &step.chain))
            {
                continue;
            }
            let transfer = match step.input {
                Input::Take(object) => Some((index[&object], true)),
                Input::Drop(object) => Some((index[&object], false)),
                _ => None,
            };
            edges.push(Edge {
                source,
                from,
                to,
                wanted,
                transfer,
                guard,
                changes: terms(&step.changes),
            });
        }
        edges.sort_by_key(|edge| edge.from);

        let mut watched = FxHashSet::default();
        for edge in &edges {
            let goes_on = edge.onward().is_some();
            for &(variable, holds) in &edge.guard {
                variables[variable].helps |= holds;
                variables[variable].hinders |= !holds && (goes_on || targets == Targets::First);
            }
            if let Some((variable, _)) = edge.transfer {
                watched.insert((edge.from, variable));
                let variable = &mut variables[variable];
                (variable.hinders, variable.helps, variable.is_watched) = (true, true, true);
            }
        }
        let first = |zone| edges.partition_point(|edge| edge.from.index() < zone) as u32;
        let first_edge = (0..=zones.len()).map(first).collect();
        Self { zones, variables, edges, first_edge, watched }
    }

    pub(crate) fn zones(&self) -> usize {
        self.zones.len()
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (EdgeId, &Edge)> {
        self.edges.iter().enumerate().map(|(id, edge)| (EdgeId::new(id), edge))
    }

    pub(crate) fn edges_from(&self, zone: Zone) -> impl ExactSizeIterator<Item = (EdgeId, &Edge)> {
        let ids =
            self.first_edge[zone.index()] as usize..self.first_edge[zone.index() + 1] as usize;
        ids.map(|id| (EdgeId::new(id), &self.edges[id]))
    }

    /// Whether the object can be taken and dropped at `zone` with nothing else happening.
    pub(crate) fn is_loose(&self, variable: usize, zone: Zone) -> bool {
        let Variable { is_object, is_watched, .. } = self.variables[variable];
        is_object && !(is_watched && self.watched.contains(&(zone, variable)))
    }

    /// None if the game is over, or the state is at no prompt.
    pub(crate) fn position(&self, world: &World, state: &State) -> Option<Position> {
        let spot = |variable: &Variable| match variable.fact.place(world, state) {
            Place::Held => Spot::Held,
            Place::Nowhere | Place::Inside(_) | Place::Across(_) => Spot::Gone,
            Place::In(room) => self.zones.of(room).map_or(Spot::Gone, Spot::At),
        };
        let zone = self.zones.of(state.room()).filter(|_| state.ending().is_none())?;
        Some(Position { zone, spots: self.variables.iter().map(spot).collect() })
    }

    /// What handling one set of terms costs, in units of budget.
    pub(crate) fn set_cost(&self) -> usize {
        2 + self.variables.len() / 64
    }
}

fn tested(step: &Move) -> impl Iterator<Item = FactId> {
    let handled = match step.input {
        Input::Take(object) | Input::Drop(object) => Some(object),
        _ => None,
    };
    step.guard.iter().map(|need| need.fact).chain(handled)
}

/// The moves that matter, in order.
fn relevant(
    world: &World,
    model: &Moves,
    zones: &Zones,
    is_wanted: &impl Fn(&Move) -> bool,
) -> Vec<MoveId> {
    let (mut moves, mut changers) = (Vec::new(), FxHashMap::<FactId, Vec<MoveId>>::default());
    for id in model.ids() {
        let step = &model[id];
        let to = match step.outcome {
            Outcome::Prompt(room) if !step.redundant => zones.of(room),
            _ => None,
        };
        let leaves = to.is_some() && to != zones.of(step.from);
        if leaves || matches!(step.input, Input::Take(_) | Input::Drop(_)) || is_wanted(step) {
            moves.push(id);
        } else if to.is_some() {
            step.changes
                .iter()
                .for_each(|change| changers.entry(change.fact).or_default().push(id));
        }
    }
    let (mut matters, mut added) = (vec![false; FactId::count(world)], FxHashSet::default());
    let mut next = 0;
    while let Some(&id) = moves.get(next) {
        next += 1;
        for fact in tested(&model[id]) {
            if !std::mem::replace(&mut matters[fact.index()], true) {
                let changers = changers.remove(&fact).unwrap_or_default();
                moves.extend(changers.into_iter().filter(|&id| added.insert(id)));
            }
        }
    }
    moves.into_iter().sorted().collect()
}
