//! The relaxation: a game in which every variable keeps each value that it ever had.
//!
//! Every real play is a play of it, so what it cannot reach is out of reach: it proves "no". Its
//! cheapest plan guides the planner. It is a graph in which a node is reached when all, or any,
//! of its inputs are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::{Assign, Exit, Model, MoveId, Rule, Test, Var};
use super::{Budget, Exhausted, Mark};
use crate::world::{LineId, Name, RoomId, dense_id};

dense_id!(Node);

const UNREACHED: u32 = u32::MAX;
/// A counter with more values than this is followed only as closely as it is tested.
const FINEST: u32 = 128;
/// How many earlier FORCED lines must fail for a later one. Heeding fewer rules out less.
const FORCED_RIVALS: usize = 8;
const RECKLESSNESS: u32 = 500;

#[derive(Default)]
struct Vertex {
    /// None if any one input will do.
    all: Option<Vec<Node>>,
    outputs: Vec<Node>,
    cost: u32,
    /// The move that it stands for, and the room if that matters.
    source: Option<(MoveId, Option<RoomId>)>,
    /// It is one step of this counter, up (true) or down, by the rule that is its first input.
    step: Option<(Var, bool)>,
    is_each_turn: bool,
}

pub(super) struct Relaxation<'m> {
    model: &'m Model,
    vertices: Vec<Vertex>,
    /// For each variable, its classes of values and the node of the first.
    atoms: Vec<(Vec<(u32, u32)>, usize)>,
    tests: FxHashMap<Test, Node>,
    moves: Vec<Node>,
    /// For the rooms that can kill, what entering them leads to first.
    thresholds: FxHashMap<u32, Node>,
    marks: Vec<(Mark, Node)>,
    /// The rules that step each counter up or down, and can fire only once.
    one_off_steps: FxHashMap<(Var, bool), Vec<(Node, LineId)>>,
    pub(super) win: Node,
    /// What the last call of `explore` found: each node's cost, and what reached it.
    costs: Vec<u32>,
    supporters: Vec<Node>,
    /// For each node, how many inputs it waits for and what they have cost; and that at the outset.
    pending: Vec<(u32, u32)>,
    outset: Vec<(u32, u32)>,
}

/// The cheapest way that the relaxation sees.
#[derive(Default)]
pub(super) struct RelaxedPlan {
    pub(super) cost: u32,
    pub(super) moves: Vec<(MoveId, Option<RoomId>)>,
    pub(super) lets_time_pass: bool,
    /// It counts on these being in hand as they are now.
    pub(super) kept: Vec<Var>,
}

const ALWAYS: Node = Node::new(0);

impl<'m> Relaxation<'m> {
    pub(super) fn new(model: &'m Model, budget: &mut Budget) -> Result<Self, Exhausted> {
        let (
            atoms,
            tests,
            moves,
            thresholds,
            marks,
            one_off_steps,
            costs,
            supporters,
            pending,
            outset,
        ) = Default::default();
        let (vertices, win) = (vec![Vertex::default(), Vertex::default()], Node::new(1));
        let mut it = Self {
            model,
            vertices,
            atoms,
            tests,
            moves,
            thresholds,
            marks,
            one_off_steps,
            win,
            costs,
            supporters,
            pending,
            outset,
        };
        for (index, variable) in model.variables.iter().enumerate() {
            let finely = variable.size <= FINEST && !variable.is_clock;
            let classes =
                if variable.is_live { model.classes(Var::new(index), finely) } else { Vec::new() };
            budget.spend(16 * classes.len() + if finely { 0 } else { model.moves.len() })?;
            let first = it.vertices.len();
            it.vertices.resize_with(first + classes.len(), Vertex::default);
            it.atoms.push((classes, first));
        }
        it.add_thresholds(budget)?;
        for id in model.move_ids() {
            let mut cases = Vec::new();
            for room in it.rooms_to_tell_apart(&model[id].rule, model[id].room) {
                let node = it.add_rule(&model[id].rule, room, &[], budget)?;
                // Deeds weigh more than steps, since it is they that bring a game on.
                it.vertices[node.index()].cost = if model[id].is_walk() { 1 } else { 4 };
                it.vertices[node.index()].source = Some((id, room));
                cases.push(node);
            }
            let node = if let [only] = cases[..] { only } else { it.join(cases, false) };
            it.moves.push(node);
        }
        for (room, rules) in model.forced.iter().enumerate() {
            for (at, rule) in rules.iter().enumerate() {
                let node = it.add_rule(
                    rule,
                    Some(RoomId::new(room)),
                    &rules[..at.min(FORCED_RIVALS)],
                    budget,
                )?;
                it.marks.extend(
                    rule.line
                        .filter(|line| model.may_loop.binary_search(line).is_ok())
                        .map(|line| (Mark::Looped(line), node)),
                );
            }
        }
        for rule in &model.each_turn {
            let node = it.add_rule(rule, None, &[], budget)?;
            it.vertices[node.index()].is_each_turn = true;
        }
        for var in model.live() {
            if let (Some(Name::Object(object)), Some(held)) =
                (model[var].name, it.atom(var, model.held))
            {
                it.marks.push((Mark::Held(object), held));
            }
        }
        it.outset = it
            .vertices
            .iter()
            .map(|it| (it.all.as_ref().map_or(0, Vec::len) as u32, it.cost))
            .collect();
        Ok(it)
    }

    /// Makes it dear, but never impossible, to enter a room unprepared for what kills there.
    fn add_thresholds(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let model = self.model;
        let deaths = model.each_turn.iter().filter(|rule| rule.exit == Exit::End { wins: false });
        for ((room, _), inside) in self.atoms_of(Var::PLAYER) {
            budget.spend(8 * deaths.clone().count())?;
            let here =
                deaths.clone().map(|rule| (rule.test.in_room(room, &model.dark), &rule.test));
            let survives = Test::all(
                here.filter(|(here, anywhere)| here != *anywhere).map(|(here, _)| here.negated()),
            );
            if !survives.is_always() {
                let (threshold, either) = (self.join(Vec::new(), false), self.advisable(&survives));
                let entered = self.join(vec![threshold, either], true);
                self.link(entered, [inside]);
                self.thresholds.insert(room, threshold);
            }
        }
        Ok(())
    }

    /// A node that is always reached, but dearly unless `test` can be met.
    fn advisable(&mut self, test: &Test) -> Node {
        let (prepared, recklessly) = (self.test(test), self.join(vec![ALWAYS], true));
        self.vertices[recklessly.index()].cost = RECKLESSNESS;
        self.join(vec![prepared, recklessly], false)
    }

    /// What the way back from a plain walk needs. A relaxed plan never has to come back, so it
    /// would go down without the rope.
    fn way_back(&self, rule: &Rule, room: Option<RoomId>) -> Option<Test> {
        let (Some(from), Exit::Room(to), []) = (room, rule.exit, &rule.assigns[..]) else {
            return None;
        };
        let model = self.model;
        let exits = model
            .moves_in(to)
            .map(|id| &model[id].rule)
            .filter(|rule| rule.exit == Exit::Room(from));
        let back = Test::any(exits.map(|rule| rule.test.in_room(to.index() as u32, &model.dark)));
        Some(back).filter(|back| !back.is_never() && !back.is_always() && *back != rule.test)
    }

    /// A rule of no one room is followed room by room if it speaks of what lies there.
    fn rooms_to_tell_apart(&self, rule: &Rule, room: Option<RoomId>) -> Vec<Option<RoomId>> {
        let lying_here = |part: &Test| {
            if let Test::Same { a, b: Var::PLAYER, holds: true } = *part { Some(a) } else { None }
        };
        let lying = rule.test.conjuncts().iter().find_map(lying_here);
        let mut is_local = lying.is_some()
            || rule.assigns.iter().any(|it| matches!(it, Assign::Copy(_, Var::PLAYER)));
        rule.test.each_leaf(&mut |leaf| is_local |= matches!(leaf, Test::Dark(_)));
        if room.is_some() || !is_local {
            return vec![room];
        }
        let rooms = self.atoms[Var::PLAYER.index()].0.iter().map(|&(room, _)| room);
        let rooms =
            rooms.filter(|&room| lying.is_none_or(|object| self.atom(object, room).is_some()));
        rooms.map(|room| Some(RoomId::new(room as usize))).collect()
    }

    fn atom(&self, var: Var, value: u32) -> Option<Node> {
        let (classes, first) = &self.atoms[var.index()];
        let at = classes.partition_point(|class| class.1 < value);
        classes.get(at).filter(|class| class.0 <= value).map(|_| Node::new(first + at))
    }

    fn atoms_of(&self, var: Var) -> Vec<((u32, u32), Node)> {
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

    fn test(&mut self, test: &Test) -> Node {
        if let Some(&known) = self.tests.get(test) {
            return known;
        }
        let among = |it: &Self, var, fits: &dyn Fn((u32, u32)) -> bool| {
            it.atoms_of(var).into_iter().filter(|atom| fits(atom.0)).map(|atom| atom.1).collect()
        };
        let (inputs, needs_all): (Vec<Node>, bool) = match *test {
            Test::Within { var: Var::CARRIED, .. } | Test::Same { holds: false, .. } => {
                return ALWAYS;
            }
            _ if test.is_always() => return ALWAYS,
            Test::Within { var, low, high, holds: true } if low == high => {
                (Vec::from_iter(self.atom(var, low)), false)
            }
            Test::Within { var, low, high, holds } => (
                among(self, var, &|(from, to)| {
                    if holds { from <= high && low <= to } else { from < low || high < to }
                }),
                false,
            ),
            Test::Among(ref rooms) => {
                (among(self, Var::PLAYER, &|(room, _)| rooms[room as usize]), false)
            }
            Test::Same { a, b, .. } => {
                let pairs: Vec<_> = self
                    .atoms_of(a)
                    .into_iter()
                    .filter_map(|(at, a)| Some(vec![a, self.atom(b, at.0)?]))
                    .collect();
                (pairs.into_iter().map(|pair| self.join(pair, true)).collect(), false)
            }
            Test::Dark(true) => (vec![self.test(&self.model.dark)], false),
            Test::Dark(false) => (vec![self.test(&self.model.dark.negated())], false),
            Test::All(ref parts) => (parts.iter().map(|part| self.test(part)).collect(), true),
            Test::Any(ref parts) => (parts.iter().map(|part| self.test(part)).collect(), false),
        };
        let node = if let [only] = inputs[..] { only } else { self.join(inputs, needs_all) };
        self.tests.insert(test.clone(), node);
        node
    }

    fn add_rule(
        &mut self,
        rule: &Rule,
        room: Option<RoomId>,
        rivals: &[Rule],
        budget: &mut Budget,
    ) -> Result<Node, Exhausted> {
        let before = self.vertices.len();
        let mut inputs = Vec::new();
        inputs.extend(room.map(|room| self.test(&Test::is(Var::PLAYER, room.index() as u32))));
        let test = room.map_or_else(
            || rule.test.clone(),
            |room| rule.test.in_room(room.index() as u32, &self.model.dark),
        );
        inputs.extend(test.conjuncts().iter().map(|part| self.test(part)));
        inputs.extend(rivals.iter().map(|rival| self.test(&rival.test.negated())));
        inputs.retain(|&input| input != ALWAYS);
        inputs.extend(inputs.is_empty().then_some(ALWAYS));
        inputs.sort();
        inputs.dedup();
        budget.spend(8 * inputs.len())?;
        let plain = self.join(inputs, true);
        let advice = self.way_back(rule, room).map(|back| self.advisable(&back));
        let node = advice.map_or(plain, |advice| self.join(vec![plain, advice], true));
        for &assign in &rule.assigns {
            match (assign, room) {
                (Assign::Copy(var, Var::PLAYER), Some(room)) => {
                    self.link(node, self.atom(var, room.index() as u32))
                }
                _ => self.add_assign(rule, node, assign),
            }
        }
        self.marks.extend(rule.mark.map(|mark| (mark, node)));
        if let Exit::Room(room) = rule.exit {
            let index = room.index() as u32;
            self.link(node, self.thresholds.get(&index).copied().or(self.atom(Var::PLAYER, index)));
            self.marks.push((Mark::Entered(room), node));
        }
        if rule.exit == (Exit::End { wins: true })
            || matches!(rule.exit, Exit::Room(room) if self.model.goal.contains(&room))
        {
            self.link(node, [self.win]);
        }
        budget.spend(24 * (self.vertices.len() - before))?;
        Ok(plain)
    }

    fn add_assign(&mut self, rule: &Rule, node: Node, assign: Assign) {
        match assign {
            Assign::Set(var, value) => self.link(node, self.atom(var, value)),
            Assign::Copy(var, from) => {
                for ((place, _), source) in self.atoms_of(from) {
                    let both = self.join(vec![node, source], true);
                    self.link(both, self.atom(var, place));
                }
            }
            Assign::Add(var, amount) => {
                let (atoms, last) = (self.atoms_of(var), self.model[var].size - 1);
                let shifted = |value: u32| value.saturating_add_signed(amount).min(last);
                for &((low, high), source) in &atoms {
                    let both = self.join(vec![node, source], true);
                    (self.vertices[both.index()].cost, self.vertices[both.index()].step) =
                        (1, Some((var, amount > 0)));
                    let from = atoms.partition_point(|atom| atom.0.1 < shifted(low));
                    self.link(
                        both,
                        atoms[from..]
                            .iter()
                            .take_while(|atom| atom.0.0 <= shifted(high))
                            .map(|atom| atom.1),
                    );
                }
                let spoils_need = |part: &Test| matches!(*part, Test::Within { var, .. } if rule.assigns.iter().any(|it| matches!(*it, Assign::Set(set, _) if set == var)));
                if let Some(line) =
                    rule.line.filter(|_| rule.test.conjuncts().iter().any(spoils_need))
                {
                    self.one_off_steps.entry((var, amount > 0)).or_default().push((node, line));
                }
            }
        }
    }

    pub(super) fn node_of(&self, id: MoveId) -> Node {
        self.moves[id.index()]
    }

    /// Works out what can be reached from `state`, and at what cost.
    pub(super) fn explore(&mut self, state: &[u64], budget: &mut Budget) -> Result<(), Exhausted> {
        self.costs.clear();
        self.costs.resize(self.vertices.len(), UNREACHED);
        self.supporters.resize(self.vertices.len(), ALWAYS);
        self.pending.clone_from(&self.outset);
        let facts = self.model.live().filter_map(|var| self.atom(var, self.model.get(state, var)));
        let mut ready: Vec<Node> = facts.chain([ALWAYS]).collect();
        for &node in &ready {
            (self.costs[node.index()], self.supporters[node.index()]) = (0, ALWAYS);
        }
        let (mut later, mut work) = (BinaryHeap::new(), self.vertices.len() / 4);
        while let Some(node) = ready.pop().or_else(|| later.pop().map(|Reverse((_, node))| node)) {
            let (cost, outputs) = (self.costs[node.index()], &self.vertices[node.index()].outputs);
            work += 3 + outputs.len();
            for &output in outputs {
                let (waits_for, sum) = &mut self.pending[output.index()];
                if *waits_for > 0 {
                    (*waits_for, *sum) =
                        (*waits_for - 1, sum.saturating_add(cost).min(UNREACHED - 1));
                    if *waits_for == 0 {
                        self.costs[output.index()] = *sum;
                        if *sum == cost {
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
        budget.spend(work / 6)
    }

    pub(super) fn reaches(&self, node: Node) -> bool {
        self.costs[node.index()] != UNREACHED
    }

    /// Whether the variable may come to have a value from `low` to `high`; unless `holds`, another.
    pub(super) fn may_be(&self, var: Var, (low, high): (u32, u32), holds: bool) -> bool {
        let fits = |(from, to): (u32, u32)| {
            if holds { from <= high && low <= to } else { from < low || high < to }
        };
        var == Var::CARRIED
            || self.atoms_of(var).into_iter().any(|(class, node)| fits(class) && self.reaches(node))
    }

    pub(super) fn possible_marks(&self) -> impl Iterator<Item = Mark> {
        self.marks.iter().filter(|mark| self.reaches(mark.1)).map(|mark| mark.0)
    }

    /// The cheapest node that makes a mark which `is_wanted`.
    pub(super) fn nearest(&self, is_wanted: impl Fn(Mark) -> bool) -> Option<(Mark, Node)> {
        let wanted = self
            .marks
            .iter()
            .copied()
            .filter(|&(mark, node)| self.reaches(node) && is_wanted(mark));
        wanted.min_by_key(|(_, node)| self.costs[node.index()])
    }

    /// None if `target` is out of reach from the state that was explored.
    pub(super) fn plan(&self, target: Node) -> Option<RelaxedPlan> {
        let (mut plan, mut waiting) =
            (RelaxedPlan::default(), vec![Some(target).filter(|&it| self.reaches(it))?]);
        let (mut used, mut spent) =
            (fixedbitset::FixedBitSet::with_capacity(self.vertices.len()), FxHashSet::default());
        while let Some(node) = waiting.pop() {
            let vertex = &self.vertices[node.index()];
            if used.put(node.index()) {
                continue;
            }
            plan.cost += vertex.cost;
            plan.moves.extend(vertex.source);
            plan.lets_time_pass |= vertex.is_each_turn;
            match (
                vertex.all.as_deref(),
                vertex.step.and_then(|step| self.one_off_steps.get(&step)),
            ) {
                // A treasure is paid in once, so each further step wants another.
                (Some(&[rule, value]), Some(rules)) if rules.iter().any(|it| it.0 == rule) => {
                    let unspent =
                        rules.iter().filter(|it| self.reaches(it.0) && !spent.contains(&it.1));
                    let next = unspent.min_by_key(|it| self.costs[it.0.index()]);
                    spent.extend(next.map(|it| it.1));
                    waiting.extend([value, next.map_or(rule, |it| it.0)]);
                }
                (Some(inputs), _) => waiting.extend(inputs),
                (None, _) => waiting.push(self.supporters[node.index()]),
            }
        }
        let is_kept = |&var: &Var| {
            let held = self.atom(var, self.model.held).filter(|_| self.model[var].places.is_some());
            held.is_some_and(|held| used[held.index()] && self.costs[held.index()] == 0)
        };
        plan.kept = self.model.live().filter(is_kept).collect();
        Some(plan)
    }
}
