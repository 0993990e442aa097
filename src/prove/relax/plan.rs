//! Reads the cheapest plan off an explored relaxation.

use rustc_hash::FxHashSet;

use super::{Class, Node, Relaxation};
use crate::prove::lower::{Fact, MoveId, Rule, Var};
use crate::world::{LineId, RoomId};

/// The cheapest way that the relaxation sees.
#[derive(Default)]
pub(crate) struct RelaxedPlan {
    pub(crate) cost: u32,
    /// The part of the cost that is for walking.
    pub(crate) walks: u32,
    pub(crate) moves: Vec<(MoveId, Option<RoomId>)>,
    /// What it makes true, or counts on being so already.
    pub(crate) facts: Vec<Class>,
    pub(crate) lines: Vec<LineId>,
    /// Those of them that bring the game on.
    pub(crate) deeds: Vec<(LineId, Node)>,
    /// Moves for other goals, which may have to come first after all.
    pub(crate) other_moves: Vec<(MoveId, Option<RoomId>)>,
    pub(crate) lets_time_pass: bool,
    /// It counts on these being in hand as they are now.
    pub(crate) kept: Vec<Var>,
    /// The most things that one of its rules, or one of its counters, is waiting for.
    pub(crate) goals: Vec<(Fact, Node)>,
}

impl RelaxedPlan {
    pub(crate) fn is_spoilt_by(&self, drop: &Rule) -> bool {
        drop.assigns.iter().any(|it| self.kept.contains(&it.var()))
    }
}

impl Relaxation<'_> {
    /// None if `target` is out of reach from the state that was explored.
    pub(crate) fn plan(&self, target: Node) -> Option<RelaxedPlan> {
        self.reaches(target).then(|| self.plan_for_all(vec![target]))
    }

    /// Whether it is so in the state that was explored.
    fn holds(&self, (var, value): Fact) -> bool {
        self.atom(var, value).is_some_and(|node| self.cost(node) == 0)
    }

    /// The fact that it stands for, if that stays true while the player goes about other things.
    fn lasting_fact(&self, node: Node) -> Option<Fact> {
        let after = self.atoms.partition_point(|(_, first)| *first <= node.index());
        let var = Var::new(after.checked_sub(1)?);
        let ((classes, first), variable) = (&self.atoms[var.index()], &self.model[var]);
        let lasts = var != Var::PLAYER && (!variable.ticks || variable.places.is_some());
        let (low, high) = *classes.get(node.index() - first)?;
        (lasts && low == high).then_some((var, low))
    }

    /// The targets must be within reach.
    pub(crate) fn plan_for_all(&self, targets: Vec<Node>) -> RelaxedPlan {
        let (mut plan, mut waiting) = (RelaxedPlan::default(), targets);
        let (mut used, mut spent) =
            (fixedbitset::FixedBitSet::with_capacity(self.vertices.len()), FxHashSet::default());
        let mut steps = Vec::new();
        while let Some(node) = waiting.pop() {
            let vertex = &self.vertices[node.index()];
            if used.put(node.index()) {
                continue;
            }
            plan.cost += vertex.cost;
            if vertex.source.is_some_and(|(id, _)| self.model[id].is_walk()) {
                plan.walks += vertex.cost;
            }
            plan.moves.extend(vertex.source);
            plan.facts.extend(vertex.fact);
            plan.lines.extend(vertex.line);
            plan.deeds
                .extend(vertex.line.filter(|it| self.deeds.contains(it)).map(|line| (line, node)));
            plan.lets_time_pass |= vertex.is_each_turn;
            match (vertex.all.as_deref(), vertex.step) {
                // A treasure is paid in once, so each further step wants another.
                (Some(&[rule, value]), Some(tally)) => {
                    let awards =
                        self.model.tallies[tally].awards.iter().zip(&self.counts[tally].awards);
                    let open = awards.filter(|&(award, &node)| {
                        let is_given = self.holds(award.fact) && !award.may_be_renewed();
                        self.reaches(node) && !is_given && !spent.contains(&node)
                    });
                    let next = open
                        .map(|(award, &node)| (award.fact, node))
                        .min_by_key(|it| self.cost(it.1));
                    spent.extend(next.map(|(_, node)| node));
                    steps.extend(next);
                    waiting.extend([value, next.map_or(rule, |(_, node)| node)]);
                }
                (Some(inputs), _) => {
                    let unmet = inputs.iter().copied().filter(|it| self.costs[it.index()] > 0);
                    let unmet = unmet.filter_map(|it| Some((self.lasting_fact(it)?, it)));
                    if unmet.clone().count() > plan.goals.len() {
                        plan.goals = unmet.collect();
                    }
                    waiting.extend(inputs);
                }
                (None, _) => waiting.push(self.supporters[node.index()]),
            }
        }
        if steps.len() > plan.goals.len() {
            plan.goals = steps;
        }
        let is_kept = |&var: &Var| {
            let held = self.atom(var, self.model.held).filter(|_| self.model[var].places.is_some());
            let locally = self.local_facts.get(&(var, self.model.held)).into_iter().flatten();
            held.iter()
                .chain(locally)
                .any(|held| used[held.index()] && self.costs[held.index()] == 0)
        };
        plan.kept = self.model.live().filter(is_kept).collect();
        plan
    }
}
