//! Breadth-first search. Once it has every state it answers every question, with shortest plays.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::Attempt;
use super::tree::{StateId, Tree};
use crate::prove::lower::{Model, MoveId, Outcome};
use crate::prove::{Budget, Mark, Marks, Unsettled};
use crate::world::LineId;

pub(crate) struct Graph<'m> {
    model: &'m Model,
    pub(crate) tree: Tree,
    /// The moves that go on to another prompt, in the order of the states that they leave.
    edges: Vec<(MoveId, StateId)>,
    /// One more than there are states whose moves are known.
    first_edge: Vec<u32>,
    /// Each state with a move that wins, and one such move.
    wins: Vec<(StateId, MoveId)>,
    /// Those of them where a careful player has such a move.
    careful_wins: Vec<StateId>,
    pub(crate) marks: Marks,
    pub(crate) loops: IndexMap<LineId, (StateId, MoveId)>,
}

/// The states that a player reaches before winning, nearest first, each with the way there.
pub(crate) struct Played {
    order: Vec<StateId>,
    parents: Vec<Option<(StateId, MoveId)>>,
}

impl<'m> Graph<'m> {
    pub(crate) fn new(model: &'m Model, marks: Marks) -> Self {
        let (edges, wins, careful_wins, loops) = Default::default();
        Self {
            model,
            tree: Tree::new(&model.start()),
            edges,
            first_edge: vec![0],
            wins,
            careful_wins,
            marks,
            loops,
        }
    }

    /// Lets it grow from this state too. Paths to what only that leads to mean nothing.
    pub(crate) fn add_root(
        &mut self,
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<StateId, Unsettled> {
        Ok(self.tree.add(state, (Tree::ROOT, MoveId::new(0)), budget)?.0)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.first_edge.len() > self.tree.len()
    }

    /// False if there are more ways to strew things about than units to list them with.
    pub(crate) fn may_be_finished(&self, units: u64) -> bool {
        units.checked_shr(self.model.scatter()).is_some_and(|it| it > 0)
    }

    pub(crate) fn has_win(&self) -> bool {
        !self.wins.is_empty()
    }

    /// The shortest win among the states that are known.
    pub(crate) fn win(&self) -> Option<Vec<MoveId>> {
        self.wins.first().map(|&(state, last)| self.tree.path(state, last))
    }

    /// Goes on from where it stopped, until it has every state or is `done`.
    pub(crate) fn grow(
        &mut self,
        done: impl Fn(&Self) -> bool,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let model = self.model;
        let (mut open, mut made, mut before) = (Vec::new(), Vec::new(), vec![0; model.words]);
        let mut after = before.clone();
        while !self.is_complete() && !done(self) {
            let at = StateId::new(self.first_edge.len() - 1);
            self.edges.truncate(self.first_edge[at.index()] as usize);
            before.copy_from_slice(&self.tree[at]);
            model.open_moves(&before, &mut open, budget)?;
            for &id in &open {
                after.copy_from_slice(&before);
                let outcome =
                    model.step_noting(&mut after, id, budget, &mut |_, mark| made.extend(mark))?;
                self.marks.add(made.drain(..).filter(|&mark| outcome.keeps(mark)));
                self.record(at, &Attempt { before: &before, id, after: &after, outcome }, budget)?;
            }
            self.first_edge.push(self.edges.len() as u32);
        }
        Ok(())
    }

    fn record(
        &mut self,
        at: StateId,
        attempt: &Attempt,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let &Attempt { before, id, after, outcome } = attempt;
        if let Outcome::Loop(line) = outcome {
            self.marks.add([Mark::Looped(line)]);
            self.loops.entry(line).or_insert((at, id));
        }
        if self.model[id].is_probe {
            return Ok(());
        }
        if outcome.wins() {
            self.wins.push((at, id));
            if !self.model.is_careless(before, id) {
                self.careful_wins.push(at);
            }
        }
        if matches!(outcome, Outcome::Prompt { .. }) && after != before {
            budget.spend(3)?;
            let (to, _) = self.tree.add(after, (at, id), budget)?;
            if outcome.goes_on() {
                self.edges.push((id, to));
            }
        }
        Ok(())
    }

    fn edges_from(&self, state: StateId) -> &[(MoveId, StateId)] {
        &self.edges
            [self.first_edge[state.index()] as usize..self.first_edge[state.index() + 1] as usize]
    }

    /// The states from which the game can be won. The graph must be complete.
    pub(crate) fn winning(&self) -> FixedBitSet {
        let states = self.tree.len();
        let mut first = vec![0u32; states + 2];
        self.edges.iter().for_each(|(_, to)| first[to.index() + 2] += 1);
        (2..first.len()).for_each(|at| first[at] += first[at - 1]);
        let mut sources = vec![Tree::ROOT; self.edges.len()];
        for from in (0..states).map(StateId::new) {
            for (_, to) in self.edges_from(from) {
                sources[first[to.index() + 1] as usize] = from;
                first[to.index() + 1] += 1;
            }
        }
        let mut winning = FixedBitSet::with_capacity(states);
        let mut waiting: Vec<StateId> = self.wins.iter().map(|win| win.0).collect();
        while let Some(state) = waiting.pop() {
            if !winning.put(state.index()) {
                let before =
                    &sources[first[state.index()] as usize..first[state.index() + 1] as usize];
                waiting.extend(before.iter().filter(|it| !winning[it.index()]));
            }
        }
        winning
    }

    /// The graph must be complete.
    pub(crate) fn played(&self, is_careful: bool) -> Played {
        let mut played = Played { order: vec![Tree::ROOT], parents: vec![None; self.tree.len()] };
        let mut next = 0;
        while let Some(&from) = played.order.get(next) {
            next += 1;
            for (id, to) in self.allowed_from(from, is_careful) {
                if !played.has(to) {
                    played.parents[to.index()] = Some((from, id));
                    played.order.push(to);
                }
            }
        }
        played
    }

    pub(crate) fn allowed_from(
        &self,
        from: StateId,
        is_careful: bool,
    ) -> impl Iterator<Item = (MoveId, StateId)> {
        let edges = self.edges_from(from).iter().copied();
        edges.filter(move |&(id, _)| !(is_careful && self.model.is_careless(&self.tree[from], id)))
    }

    pub(crate) fn is_won_carefully(&self, careful: &Played) -> bool {
        self.careful_wins.iter().any(|&state| careful.has(state))
    }
}

impl Played {
    fn has(&self, state: StateId) -> bool {
        state == Tree::ROOT || self.parents[state.index()].is_some()
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = StateId> {
        self.order.iter().copied()
    }

    pub(crate) fn path(&self, state: StateId, last: MoveId) -> Vec<MoveId> {
        let back =
            std::iter::successors(Some((state, last)), |(state, _)| self.parents[state.index()]);
        let mut path: Vec<MoveId> = back.map(|(_, id)| id).collect();
        path.reverse();
        path
    }
}

/// The shortest play whose last move `is_met`, or None if there is none.
pub(crate) fn nearest(
    model: &Model,
    is_met: &dyn Fn(&Attempt) -> bool,
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Unsettled> {
    let (mut tree, mut open) = (Tree::new(&model.start()), Vec::new());
    let (mut before, mut after, mut at) = (model.start(), model.start(), Tree::ROOT);
    while at.index() < tree.len() {
        before.copy_from_slice(&tree[at]);
        model.open_moves(&before, &mut open, budget)?;
        for &id in &open {
            after.copy_from_slice(&before);
            let outcome = model.step(&mut after, id, budget)?;
            if is_met(&Attempt { before: &before, id, after: &after, outcome }) {
                return Ok(Some(tree.path(at, id)));
            } else if outcome.goes_on() && !model[id].is_probe {
                tree.add(&after, (at, id), budget)?;
            }
        }
        at = StateId::new(at.index() + 1);
    }
    Ok(None)
}
