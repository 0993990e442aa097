//! What one step of play does to each variable, as the diagrams need it.

use super::diagram::Relation;
use super::puzzle::{EdgeId, Puzzle, Spot};
use super::zones::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Drops {
    Never,
    /// Only what a move demands, where it demands it.
    Demanded,
    /// Only what can hinder, or what a move demands: enough for all that can be achieved.
    Useful,
    Any,
}

#[derive(Clone, Copy)]
pub(super) enum Motion {
    Along(EdgeId),
    /// Any number of TAKEs and DROPs, of the variables below each limit.
    Rummage {
        node: Node,
        takes: usize,
        drops: usize,
    },
}

impl Motion {
    pub(super) fn rummage(node: Node) -> Self {
        Self::Rummage { node, takes: usize::MAX, drops: usize::MAX }
    }
}

pub(super) struct Transition<'a> {
    puzzle: &'a Puzzle<'a>,
    motion: Motion,
    drops: Drops,
    depth: usize,
}

impl<'a> Transition<'a> {
    pub(super) fn new(puzzle: &'a Puzzle<'a>, motion: Motion, drops: Drops) -> Self {
        let last = match motion {
            Motion::Along(edge) => puzzle[edge].variables().max(),
            Motion::Rummage { takes, drops, .. } => {
                let handled = &puzzle.variables[..takes.max(drops).min(puzzle.variables.len())];
                handled.iter().rposition(|variable| variable.is_object)
            }
        };
        Self { puzzle, motion, drops, depth: last.map_or(0, |last| last + 1) }
    }
}

impl Relation for Transition<'_> {
    fn key(&self) -> u64 {
        // A limit is at most the depth, which fits in 12 bits.
        let (id, rest) = match self.motion {
            Motion::Along(edge) => (edge.index(), usize::from(self.drops == Drops::Never) << 3),
            Motion::Rummage { node, takes, drops } => {
                let limits = takes.min(self.depth) << 12 | drops.min(self.depth);
                (node.index(), limits << 3 | (self.drops as usize) << 1 | 1)
            }
        };
        (id as u64) << 32 | rest as u64
    }

    fn depth(&self) -> usize {
        self.depth
    }

    fn successors(&self, variable: usize, spot: Spot) -> [Option<Spot>; 2] {
        let puzzle = self.puzzle;
        let edge = match self.motion {
            Motion::Along(edge) => &puzzle[edge],
            Motion::Rummage { node, takes, drops } => {
                let droppable = match self.drops {
                    Drops::Never | Drops::Demanded => false,
                    Drops::Useful => puzzle.variables[variable].hinders,
                    Drops::Any => true,
                };
                let other = match spot {
                    Spot::Held if droppable && variable < drops => Some(Spot::At(node)),
                    Spot::At(at) if at == node && variable < takes => Some(Spot::Held),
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
        let changed = value(&edge.changes).map(Spot::after_change);
        [next.map(|next| changed.unwrap_or(next)), None]
    }
}
