//! The exact search, for what lies between the relaxation's "no" and the greedy player's "yes".
//!
//! It holds, for each node, the set of all placements with which the player can be there, and
//! grows these sets until nothing is new. Nothing is approximated.
//!
//! Finished sets are small, but "wherever ten objects can be after so many moves" is huge. So the
//! objects are set free one at a time, and the sets are finished after each.

pub(crate) mod diagram;
pub(crate) mod transition;

use crate::prove::locks::agenda::Agenda;
use crate::prove::locks::exact::diagram::{Diagrams, Set};
use crate::prove::locks::exact::transition::{Activity, Drops, Transition};
use crate::prove::locks::reduce::task::{EdgeId, Position, Spot, Task, Variable};
use crate::prove::locks::reduce::zones::Node;
use crate::prove::{Budget, Unsettled, Unsuited};

/// With more objects than this, several are set free at once.
const MOST_STAGES: usize = 24;

/// One growth of a node's set, kept so that a member can be traced back to the start.
struct Growth {
    grown: Set,
    /// The set that was handled to make it.
    arrived: Set,
    /// The edge that `arrived` came by, and the set that it was taken from.
    by: Option<(EdgeId, Set)>,
}

/// Where everything is before the last edge, and all the edges.
type Trace = (Vec<Spot>, Vec<EdgeId>);

pub(crate) struct Reach {
    drops: Drops,
    history: Vec<Vec<Growth>>,
}

impl Reach {
    pub(crate) fn at(&self, node: Node) -> Set {
        self.history[node.index()].last().map_or(Set::EMPTY, |growth| growth.grown)
    }
}

pub(crate) struct Exact<'a> {
    task: &'a Task<'a>,
    start: &'a Position,
    sets: Diagrams,
    budget: &'a mut Budget,
}

impl<'a> Exact<'a> {
    pub(crate) fn new(
        task: &'a Task<'a>,
        start: &'a Position,
        budget: &'a mut Budget,
    ) -> Result<Self, Unsettled> {
        if task.variables.len() > Diagrams::MOST_VARIABLES {
            return Err(Unsuited);
        }
        Ok(Self { task, start, sets: Diagrams::new(), budget })
    }

    fn image(&mut self, set: Set, activity: Activity, drops: Drops) -> Result<Set, Unsettled> {
        self.budget.spend(4)?;
        self.sets.image(set, &Transition::new(self.task, activity, drops), self.budget)
    }

    fn preimage(
        &mut self,
        set: Set,
        activity: Activity,
        drops: Drops,
        target: Set,
    ) -> Result<Set, Unsettled> {
        self.budget.spend(4)?;
        self.sets.preimage(set, &Transition::new(self.task, activity, drops), target, self.budget)
    }

    /// The members of `set` from which `edge` can be taken.
    pub(crate) fn enabling(
        &mut self,
        set: Set,
        edge: EdgeId,
        drops: Drops,
    ) -> Result<Set, Unsettled> {
        let after = self.image(set, Activity::Along(edge), drops)?;
        self.preimage(set, Activity::Along(edge), drops, after)
    }

    /// Rising limits on the variables that are handled; the last is no limit.
    fn stages(&self, drops: Drops, is_staged: impl Fn(&Variable) -> bool) -> Vec<usize> {
        let variables = self.task.variables.iter().enumerate();
        let staged =
            variables.filter(|(_, it)| it.is_object && is_staged(it)).map(|(index, _)| index);
        let staged: Vec<usize> =
            staged.filter(|_| matches!(drops, Drops::Useful | Drops::Any)).collect();
        let stride = staged.len().div_ceil(MOST_STAGES).max(1);
        staged.into_iter().step_by(stride).chain([usize::MAX]).collect()
    }

    /// Everything that play can come to. With `until_wanted`, stops once a wanted edge is open.
    pub(crate) fn reach(&mut self, drops: Drops, until_wanted: bool) -> Result<Reach, Unsettled> {
        let task = self.task;
        let mut reach = Reach { drops, history: (0..task.nodes()).map(|_| Vec::new()).collect() };
        let first = self.sets.single(&self.start.spots);
        reach.history[self.start.node.index()].push(Growth {
            grown: first,
            arrived: first,
            by: None,
        });
        for limit in self.stages(drops, |variable| variable.hinders || drops == Drops::Any) {
            self.budget.spend(task.nodes())?;
            let mut agenda = Agenda::new(task.nodes());
            for node in (0..task.nodes()).map(Node::new) {
                let arrived = reach.at(node);
                if arrived != Set::EMPTY {
                    self.grow(&mut reach, node, arrived, None, limit)?;
                    agenda.add(node);
                }
            }
            while let Some(node) = agenda.next() {
                for (id, edge) in task.edges_from(node) {
                    let (goes_on, is_asked) = (edge.onward(), until_wanted && edge.wanted);
                    if (goes_on.is_none() && !is_asked) || (edge.is_drop() && drops == Drops::Never)
                    {
                        continue;
                    }
                    let source = reach.at(node);
                    let arrived = self.image(source, Activity::Along(id), drops)?;
                    if is_asked && arrived != Set::EMPTY {
                        return Ok(reach);
                    }
                    if let Some(to) = goes_on
                        && self.grow(&mut reach, to, arrived, Some((id, source)), limit)?
                    {
                        agenda.add(to);
                    }
                }
            }
        }
        Ok(reach)
    }

    /// Returns whether anything was new at `node`.
    fn grow(
        &mut self,
        reach: &mut Reach,
        node: Node,
        arrived: Set,
        by: Option<(EdgeId, Set)>,
        limit: usize,
    ) -> Result<bool, Unsettled> {
        let handling = Activity::Handling { node, takes: usize::MAX, drops: limit };
        let settled = self.image(arrived, handling, reach.drops)?;
        let grown = self.sets.union(reach.at(node), settled, self.budget)?;
        let is_news = grown != reach.at(node);
        if is_news {
            reach.history[node.index()].push(Growth { grown, arrived, by });
        }
        Ok(is_news)
    }

    /// For each node, the members of `reach` from which a wanted edge can be reached without
    /// leaving `reach`. If that allows the useful drops, these are all its members that can win.
    pub(crate) fn winning(&mut self, reach: &Reach) -> Result<Vec<Set>, Unsettled> {
        let (task, drops) = (self.task, reach.drops);
        let incoming = task.incoming();
        let mut winning = vec![Set::EMPTY; task.nodes()];
        let mut agenda = Agenda::new(task.nodes());
        let mut gains = Vec::new();
        for (id, edge) in task.edges().filter(|(_, edge)| edge.wanted) {
            gains.push((edge.from, self.enabling(reach.at(edge.from), id, drops)?));
        }
        for limit in self.stages(drops, |_| true) {
            gains.extend(winning.iter().enumerate().map(|(node, &set)| (Node::new(node), set)));
            loop {
                for (node, gain) in gains.drain(..) {
                    let handling = Activity::Handling { node, takes: limit, drops: limit };
                    let gain = self.preimage(reach.at(node), handling, drops, gain)?;
                    let grown = self.sets.union(winning[node.index()], gain, self.budget)?;
                    if std::mem::replace(&mut winning[node.index()], grown) != grown {
                        agenda.add(node);
                    }
                }
                let Some(node) = agenda.next() else { break };
                for &edge in &incoming[node.index()] {
                    let (from, target) = (task[edge].from, winning[node.index()]);
                    gains.push((
                        from,
                        self.preimage(reach.at(from), Activity::Along(edge), drops, target)?,
                    ));
                }
            }
        }
        Ok(winning)
    }

    /// Whether every member of `set` that takes `edge` lands in `winning`.
    pub(crate) fn lands_safely(
        &mut self,
        set: Set,
        edge: EdgeId,
        winning: &[Set],
    ) -> Result<bool, Unsettled> {
        let Some(to) = self.task[edge].to else { return Ok(true) };
        let after = self.image(set, Activity::Along(edge), Drops::Never)?;
        Ok(self.sets.difference(after, winning[to.index()], self.budget)? == Set::EMPTY)
    }

    /// The members of `set` that can still win, and no longer can after `edge`.
    pub(crate) fn crossing(
        &mut self,
        set: Set,
        edge: EdgeId,
        winning: &[Set],
    ) -> Result<Set, Unsettled> {
        let (from, to) = (self.task[edge].from, self.task[edge].to);
        let Some(to) = to else { return Ok(Set::EMPTY) };
        let before = self.sets.intersection(set, winning[from.index()], self.budget)?;
        let after = self.image(before, Activity::Along(edge), Drops::Never)?;
        let lost = self.sets.difference(after, winning[to.index()], self.budget)?;
        self.preimage(before, Activity::Along(edge), Drops::Never, lost)
    }

    /// A member of `set`, which `reach` holds at the start of `last`, and the edges that lead to
    /// it and on through `last`. None if the set is empty.
    pub(crate) fn trace(
        &mut self,
        reach: &Reach,
        set: Set,
        last: EdgeId,
    ) -> Result<Option<Trace>, Unsettled> {
        let mut node = self.task[last].from;
        let mut end = None;
        // The earliest member has the shortest history.
        for growth in &reach.history[node.index()] {
            let early = self.sets.intersection(set, growth.grown, self.budget)?;
            end = self.sets.pick(early, &self.start.spots);
            if end.is_some() {
                break;
            }
        }
        let Some(end) = end else { return Ok(None) };
        let (mut spots, mut edges) = (end.clone(), vec![last]);
        loop {
            let history = &reach.history[node.index()];
            let first = history.partition_point(|growth| !self.sets.contains(growth.grown, &spots));
            if first == 0 && node == self.start.node {
                break;
            }
            self.budget.spend(Budget::STORED_STEP + spots.len())?;
            let Growth { arrived, by, .. } = history[first];
            let this = self.sets.single(&spots);
            let mut before = self.preimage(arrived, Activity::handling(node), reach.drops, this)?;
            if let Some((edge, source)) = by {
                before = self.preimage(source, Activity::Along(edge), reach.drops, before)?;
                node = self.task[edge].from;
                edges.push(edge);
            }
            spots = self.sets.pick(before, &self.start.spots).ok_or(Unsuited)?;
        }
        edges.reverse();
        Ok(Some((end, edges)))
    }
}
