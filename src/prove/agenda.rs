//! The work list of a fixpoint.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::zones::Node;

/// Nodes waiting for their turn, each at most once.
pub(super) struct Agenda {
    queue: VecDeque<Node>,
    queued: FixedBitSet,
}

impl Agenda {
    pub(super) fn new(nodes: usize) -> Self {
        Self { queue: VecDeque::new(), queued: FixedBitSet::with_capacity(nodes) }
    }

    pub(super) fn add(&mut self, node: Node) {
        if !self.queued.put(node.index()) {
            self.queue.push_back(node);
        }
    }

    pub(super) fn next(&mut self) -> Option<Node> {
        self.queue.pop_front().inspect(|node| self.queued.remove(node.index()))
    }
}
