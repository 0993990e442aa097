//! The states that a search has met, each with the move that first led to it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::prove::lower::MoveId;
use crate::prove::{Budget, Unsettled};
use crate::world::dense_id;

dense_id!(StateId);

pub(crate) struct Tree {
    words: usize,
    /// The states, end to end.
    states: Vec<u64>,
    parents: Vec<(StateId, MoveId)>,
    index: HashTable<StateId>,
}

impl std::ops::Index<StateId> for Tree {
    type Output = [u64];

    fn index(&self, id: StateId) -> &[u64] {
        &self.states[id.index() * self.words..][..self.words]
    }
}

impl Tree {
    pub(crate) const ROOT: StateId = StateId::new(0);

    pub(crate) fn new(root: &[u64]) -> Self {
        let (parents, states) = (vec![(Self::ROOT, MoveId::new(0))], root.into());
        let (mut index, hash) = (HashTable::new(), FxBuildHasher.hash_one(root));
        index.insert_unique(hash, Self::ROOT, |_| hash);
        Self { words: root.len(), states, parents, index }
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    pub(crate) fn contains(&self, state: &[u64]) -> bool {
        self.index.find(FxBuildHasher.hash_one(state), |&id| self[id] == *state).is_some()
    }

    /// The state's id, and whether it is new.
    pub(crate) fn add(
        &mut self,
        state: &[u64],
        parent: (StateId, MoveId),
        budget: &mut Budget,
    ) -> Result<(StateId, bool), Unsettled> {
        let (states, words) = (&self.states, self.words);
        let stored = |id: &StateId| &states[id.index() * words..][..words];
        let hash = |state: &[u64]| FxBuildHasher.hash_one(state);
        match self.index.entry(hash(state), |id| stored(id) == state, |id| hash(stored(id))) {
            Entry::Occupied(known) => Ok((*known.get(), false)),
            Entry::Vacant(unknown) => {
                budget.spend(6 + 3 * words)?;
                let id = *unknown.insert(StateId::new(self.parents.len())).get();
                self.states.extend_from_slice(state);
                self.parents.push(parent);
                Ok((id, true))
            }
        }
    }

    pub(crate) fn parent(&self, id: StateId) -> (StateId, MoveId) {
        self.parents[id.index()]
    }

    /// `id` itself, its parent, and so on up to the root.
    pub(crate) fn ancestors(&self, id: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(id), |&it| {
            (it != Self::ROOT).then(|| self.parents[it.index()].0)
        })
    }

    /// The moves from the root to `id`, and then `last`.
    pub(crate) fn path(&self, id: StateId, last: MoveId) -> Vec<MoveId> {
        [self.path_to(id), vec![last]].concat()
    }

    pub(crate) fn path_to(&self, mut id: StateId) -> Vec<MoveId> {
        let mut path = Vec::new();
        while id != Self::ROOT {
            let (parent, by) = self.parents[id.index()];
            path.push(by);
            id = parent;
        }
        path.reverse();
        path
    }
}
