//! What one step of play does to each variable, as the diagrams need it.

use crate::prove::locks::exact::diagram::Relation;
use crate::prove::locks::reduce::task::{EdgeId, Spot, Task};
use crate::prove::locks::reduce::zones::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drops {
    Never,
    /// Only what a move demands, where it demands it.
    Demanded,
    /// Only what can hinder, or what a move demands: enough for all that can be achieved.
    Useful,
    Any,
}

#[derive(Clone, Copy)]
pub(crate) enum Activity {
    Along(EdgeId),
    /// Any number of TAKEs and DROPs, of the variables below each limit.
    Handling {
        node: Node,
        takes: usize,
        drops: usize,
    },
}

impl Activity {
    pub(crate) fn handling(node: Node) -> Self {
        Self::Handling { node, takes: usize::MAX, drops: usize::MAX }
    }
}

pub(crate) struct Transition<'a> {
    task: &'a Task<'a>,
    activity: Activity,
    drops: Drops,
    depth: usize,
}

impl<'a> Transition<'a> {
    pub(crate) fn new(task: &'a Task<'a>, activity: Activity, drops: Drops) -> Self {
        let last = match activity {
            Activity::Along(edge) => task[edge].variables().max(),
            Activity::Handling { takes, drops, .. } => {
                let handled = &task.variables[..takes.max(drops).min(task.variables.len())];
                handled.iter().rposition(|variable| variable.is_object)
            }
        };
        Self { task, activity, drops, depth: last.map_or(0, |last| last + 1) }
    }
}

impl Relation for Transition<'_> {
    fn key(&self) -> u64 {
        // A limit is at most the depth, which fits in 12 bits.
        let (id, rest) = match self.activity {
            Activity::Along(edge) => (edge.index(), usize::from(self.drops == Drops::Never) << 3),
            Activity::Handling { node, takes, drops } => {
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
        let task = self.task;
        let edge = match self.activity {
            Activity::Along(edge) => &task[edge],
            Activity::Handling { node, takes, drops } => {
                let droppable = match self.drops {
                    Drops::Never | Drops::Demanded => false,
                    Drops::Useful => task.variables[variable].hinders,
                    Drops::Any => true,
                };
                let other = match spot {
                    Spot::Held if droppable && variable < drops => Some(Spot::At(node)),
                    Spot::At(at) if at == node && variable < takes => Some(Spot::Held),
                    _ => None,
                };
                return [Some(spot), other.filter(|_| task.is_loose(variable, node))];
            }
        };
        let value = |terms: &[(usize, bool)]| {
            terms.iter().find(|term| term.0 == variable).map(|term| term.1)
        };
        let can_drop = || self.drops != Drops::Never && task.is_loose(variable, edge.from);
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
