//! What every win from the explored state must bring about, sooner or later.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{ALWAYS, Class, Node, Reader, Relaxation, Values};
use crate::prove::lower::Var;
use crate::prove::{Budget, Unsettled};

/// A bit for each fact that is asked about.
type Label = u128;

impl Relaxation<'_> {
    /// Every value that each variable may come to have.
    pub(in crate::prove) fn reached_values(&self) -> Values {
        let (reader, mut values) =
            (Reader(self.model), Reader(self.model).single(&self.model.start()));
        for var in self.model.live() {
            let reached = self.atoms_of(var).into_iter().filter(|it| self.reaches(it.1));
            values[var] =
                reached.fold(0, |bits, ((low, high), _)| bits | reader.between(var, low, high));
        }
        values
    }

    /// Facts that do not hold yet, and that no win does without. There may be others.
    ///
    /// Each node is labelled with what it cannot be reached without: all that any of its inputs needs
    /// or, where one input will do, what they all need.
    pub(in crate::prove) fn landmarks(&self, budget: &mut Budget) -> Result<Vec<Class>, Unsettled> {
        let Some(plan) = self.plan(self.win) else { return Ok(Vec::new()) };
        let is_given = |node: Node| {
            self.reaches(node)
                && self.vertices[node.index()].all.is_none()
                && self.supporters[node.index()] == ALWAYS
        };
        let rooms = self.atoms_of(Var::PLAYER).into_iter().map(|(room, _)| (Var::PLAYER, room));
        let facts = plan.facts.iter().copied().unique().chain(rooms);
        let with_node =
            facts.filter_map(|fact @ (var, (low, _))| Some((fact, self.atom(var, low)?)));
        let candidates =
            with_node.filter(|it| !is_given(it.1)).take(Label::BITS as usize).collect_vec();
        let mut own: Vec<Label> = vec![0; self.vertices.len()];
        candidates.iter().enumerate().for_each(|(bit, it)| own[it.1.index()] = 1 << bit);

        let mut labels = vec![Label::MAX; self.vertices.len()];
        let mut changed: VecDeque<Node> =
            (0..labels.len()).map(Node::new).filter(|&it| is_given(it)).collect();
        changed.iter().for_each(|node| labels[node.index()] = 0);
        while let Some(node) = changed.pop_front() {
            let outputs = &self.vertices[node.index()].outputs;
            budget.spend(1 + outputs.len() / 2)?;
            for &output in outputs {
                let label = match &self.vertices[output.index()].all {
                    Some(inputs) => inputs.iter().fold(0, |all, it| all | labels[it.index()]),
                    None => labels[output.index()] & (labels[node.index()] | own[output.index()]),
                };
                if std::mem::replace(&mut labels[output.index()], label) != label {
                    changed.push_back(output);
                }
            }
        }
        let is_needed = |node: Node| labels[self.win.index()] & own[node.index()] != 0;
        Ok(candidates.into_iter().filter(|it| is_needed(it.1)).map(|it| it.0).collect())
    }
}
