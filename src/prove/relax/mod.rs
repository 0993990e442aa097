//! The relaxation: a game in which every variable keeps each value that it ever had.
//!
//! Every real play is a play of it, so what it cannot reach is out of reach: it proves "no". Its
//! cheapest plan guides the planner. It is a graph in which a node is reached when all, or any,
//! of its inputs are. A tally goes no further than the awards that are reached can take it.
//!
//! `fixpoint` is the same idea for each part of the states: it proves more, and costs more.

mod advice;
mod build;
mod deeds;
mod fixpoint;
mod flow;
mod landmarks;
mod local;
mod plan;
mod values;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::{Assign, Fact, Model, MoveId, Test, Var};
use super::{Budget, Mark, Unsettled};
use crate::world::{LineId, RoomId, dense_id};
pub(super) use fixpoint::{Fixpoint, Part, Partition};
pub(super) use flow::Flow;
pub(super) use plan::RelaxedPlan;
pub(super) use values::{Bits, Reader, Values};

dense_id!(Node);

/// A variable, and its values from the first to the last.
pub(super) type Class = (Var, (u32, u32));

const UNREACHED: u32 = u32::MAX;
/// The cost of a move that is no walk. A walk costs one, since it is deeds that bring a game on.
pub(super) const DEED: u32 = 4;
/// The cost of going against advice.
pub(super) const PENALTY: u32 = 500;

#[derive(Default)]
struct Vertex {
    /// None if any one input will do.
    all: Option<Vec<Node>>,
    outputs: Vec<Node>,
    cost: u32,
    /// The move that it stands for, and the room if that matters.
    source: Option<(MoveId, Option<RoomId>)>,
    /// It is one step of this tally, by the rule that is its first input.
    step: Option<usize>,
    is_each_turn: bool,
    /// The line that it stands for.
    line: Option<LineId>,
    /// The values that it stands for, unless they are the player's place.
    fact: Option<Class>,
}

/// One of the model's tallies.
#[derive(Default)]
struct Count {
    /// For each award, its being given.
    awards: Vec<Node>,
    /// By progress, what a step to it waits for. Each opens once enough awards can be had.
    gates: BTreeMap<u32, Node>,
}

pub(crate) struct Relaxation<'m> {
    pub(crate) model: &'m Model,
    vertices: Vec<Vertex>,
    /// For each variable, its classes of values and the node of the first.
    atoms: Vec<(Vec<(u32, u32)>, usize)>,
    tests: FxHashMap<(Test, Option<RoomId>), Node>,
    /// For an assignment that has many cases, and the tally that it steps, any rule that makes it.
    doers: FxHashMap<(Assign, Option<usize>), Node>,
    /// For a test that speaks of the player's room, its holding in some room.
    somewheres: FxHashMap<Test, Node>,
    moves: Vec<Node>,
    /// The lines that fire by themselves, and do a deed or move a thing that can be held.
    pub(crate) automatic_deeds: Vec<(LineId, Node)>,
    /// For the rooms where the player may not last, what entering them leads to first.
    thresholds: FxHashMap<u32, Node>,
    /// For each fact that does not travel freely, the node of its holding in each room.
    local_facts: FxHashMap<Fact, Vec<Node>>,
    marks: Vec<(Mark, Node)>,
    counts: Vec<Count>,
    deeds: FxHashSet<LineId>,
    pub(crate) win: Node,
    /// What the last call of `explore` found: each node's cost, and what reached it.
    costs: Vec<u32>,
    supporters: Vec<Node>,
    /// For each node, how many inputs it waits for and what they have cost; and that at the outset.
    pending: Vec<(u32, u32)>,
    outset: Vec<(u32, u32)>,
    /// The same, with the drops that only free a hand waiting for ever. Hands are never full here, so
    /// those bring nothing within reach but their own things' lying about, and they are most of the work.
    outset_without_drops: Vec<(u32, u32)>,
}

/// How nodes are reached. Only the first gives costs that mean anything.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    CheapestFirst,
    UntilWon,
}

const ALWAYS: Node = Node::new(0);

impl<'m> Relaxation<'m> {
    pub(crate) fn atom(&self, var: Var, value: u32) -> Option<Node> {
        let (classes, first) = &self.atoms[var.index()];
        let at = classes.partition_point(|class| class.1 < value);
        classes.get(at).filter(|class| class.0 <= value).map(|_| Node::new(first + at))
    }

    pub(crate) fn atoms_of(&self, var: Var) -> Vec<((u32, u32), Node)> {
        let (classes, first) = &self.atoms[var.index()];
        classes.iter().copied().zip((*first..).map(Node::new)).collect()
    }

    fn link(&mut self, from: Node, to: impl IntoIterator<Item = Node>) {
        self.vertices[from.index()].outputs.extend(to);
    }

    fn join(&mut self, inputs: Vec<Node>, needs_all: bool) -> Node {
        let node = Node::new(self.vertices.len());
        inputs.iter().for_each(|&input| self.link(input, [node]));
        self.vertices.push(Vertex { all: needs_all.then_some(inputs), ..Vertex::default() });
        node
    }

    pub(crate) fn node_of(&self, id: MoveId) -> Node {
        self.moves[id.index()]
    }

    /// Works out what can be reached from `state`, and at what cost.
    pub(crate) fn explore(&mut self, state: &[u64], budget: &mut Budget) -> Result<(), Unsettled> {
        self.reach(state, &[], (Order::CheapestFirst, true), budget)
    }

    /// The same, but for what has no bearing on the `target`.
    pub(crate) fn explore_for(
        &mut self,
        state: &[u64],
        target: Node,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let is_a_fact = self.vertices[target.index()].fact.is_some();
        self.reach(state, &[], (Order::CheapestFirst, is_a_fact), budget)
    }

    /// False proves that no play from `state` wins, and only then is all that it reaches known.
    pub(crate) fn may_win(
        &mut self,
        state: &[u64],
        granted: &[Node],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        self.reach(state, granted, (Order::UntilWon, false), budget)
            .map(|()| self.reaches(self.win))
    }

    /// What could be reached if the `granted` nodes held as well.
    pub(crate) fn explore_granting(
        &mut self,
        state: &[u64],
        granted: &[Node],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        self.reach(state, granted, (Order::CheapestFirst, true), budget)
    }

    fn reach(
        &mut self,
        state: &[u64],
        granted: &[Node],
        (order, makes_every_drop): (Order, bool),
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        budget.spend(1 + self.vertices.len() / 32)?;
        self.costs.clear();
        self.costs.resize(self.vertices.len(), UNREACHED);
        self.supporters.resize(self.vertices.len(), ALWAYS);
        self.pending.clone_from(if makes_every_drop {
            &self.outset
        } else {
            &self.outset_without_drops
        });
        let facts = self.model.live().filter_map(|var| self.atom(var, self.model.get(state, var)));
        let mut ready: Vec<Node> = facts.chain([ALWAYS]).collect();
        ready.extend(self.local_facts_in(state));
        ready.extend(granted.iter().filter(|node| !ready.contains(node)).collect_vec());
        let mut work = 0;
        while !ready.is_empty() {
            work += self.spread(ready, order);
            ready = self.gates_to_open(state);
        }
        budget.spend(work / if order == Order::CheapestFirst { 4 } else { 10 })
    }

    fn gates_to_open(&self, state: &[u64]) -> Vec<Node> {
        let tallies = self.model.tallies.iter().zip(&self.counts);
        let gates = tallies.flat_map(|(tally, count)| {
            let ceiling = tally.ceiling(self.model, state, |at| self.reaches(count.awards[at]));
            count.gates.range(..=ceiling).map(|(_, &gate)| gate)
        });
        gates.filter(|&gate| !self.reaches(gate)).collect()
    }

    /// Reaches all that follows once the `ready` nodes hold. Returns the work done.
    fn spread(&mut self, mut ready: Vec<Node>, order: Order) -> usize {
        for &node in &ready {
            (self.costs[node.index()], self.supporters[node.index()]) = (0, ALWAYS);
        }
        let (mut later, mut work) = (BinaryHeap::new(), 0);
        while let Some(node) = ready.pop().or_else(|| later.pop().map(|Reverse((_, node))| node)) {
            if order == Order::UntilWon && node == self.win {
                break;
            }
            let (cost, outputs) = (self.costs[node.index()], &self.vertices[node.index()].outputs);
            work += 3 + outputs.len();
            for &output in outputs {
                let (waits_for, sum) = &mut self.pending[output.index()];
                if *waits_for > 0 {
                    (*waits_for, *sum) =
                        (*waits_for - 1, sum.saturating_add(cost).min(UNREACHED - 1));
                    if *waits_for == 0 {
                        self.costs[output.index()] = *sum;
                        if *sum == cost || order != Order::CheapestFirst {
                            ready.push(output)
                        } else {
                            later.push(Reverse((*sum, output)))
                        }
                    }
                } else if self.costs[output.index()] == UNREACHED {
                    (self.costs[output.index()], self.supporters[output.index()]) = (cost, node);
                    ready.push(output);
                }
            }
        }
        work
    }

    pub(crate) fn reaches(&self, node: Node) -> bool {
        self.costs[node.index()] != UNREACHED
    }

    /// The sum of what its inputs cost, however much they share.
    pub(crate) fn cost(&self, node: Node) -> u32 {
        self.costs[node.index()]
    }

    /// Whether the variable may come to have a value from `low` to `high`; unless `holds`, another.
    pub(crate) fn may_be(&self, var: Var, (low, high): (u32, u32), holds: bool) -> bool {
        let fits = |(from, to): (u32, u32)| {
            if holds { from <= high && low <= to } else { from < low || high < to }
        };
        var == Var::CARRIED
            || self.atoms_of(var).into_iter().any(|(class, node)| fits(class) && self.reaches(node))
    }

    pub(crate) fn possible_marks(&self) -> impl Iterator<Item = Mark> {
        self.marks.iter().filter(|mark| self.reaches(mark.1)).map(|mark| mark.0)
    }

    /// The cheapest node that makes a mark which `is_wanted`.
    pub(crate) fn nearest(&self, is_wanted: impl Fn(Mark) -> bool) -> Option<(Mark, Node)> {
        let wanted = self
            .marks
            .iter()
            .copied()
            .filter(|&(mark, node)| self.reaches(node) && is_wanted(mark));
        wanted.min_by_key(|(_, node)| self.costs[node.index()])
    }
}
