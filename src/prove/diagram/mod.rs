//! Sets of states as decision diagrams, with one level for each variable.
//!
//! A set such as "any of twenty objects in any of forty rooms" has one vertex a level. Equal sets
//! are the same vertex, and every operation is exact.

mod saturate;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
pub(super) use saturate::{Link, Pairs, Relation, Saturator};

use crate::prove::{Budget, Unsettled};
use crate::world::dense_id;

dense_id!(Set);

impl Set {
    pub(in crate::prove) const EMPTY: Self = Self::new(0);
    /// Every state, at whichever level.
    pub(in crate::prove) const ALL: Self = Self::new(1);
}

/// What was asked: the number of an operation, and the two sets that it was asked of.
pub(in crate::prove) type Query = (u32, Set, Set);

/// Aligned, so that looking one up reads a single cache line. That is most of a large search's time.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Answer {
    query: Query,
    set: Set,
}

const NO_ANSWER: Answer = Answer { query: (0, Set::EMPTY, Set::EMPTY), set: Set::EMPTY };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Union = 1,
    Intersection,
    Difference,
}

/// The operations recurse once for each level.
pub(super) const MOST_LEVELS: usize = 600;
/// No variable with more values than this gets a level.
pub(super) const MOST_VALUES: usize = 2048;
const MOST_REMEMBERED: usize = 1 << 22;

pub(in crate::prove) struct Diagrams {
    /// The children of every vertex, end to end: one for each value of its level.
    children: Vec<Set>,
    first_child: Vec<u32>,
    index: HashTable<Set>,
    /// Forgets an answer when another wants its slot.
    answers: Vec<Answer>,
    remembered: usize,
    pub(in crate::prove) budget: Budget,
}

impl Diagrams {
    /// Queries of others start from this.
    pub(in crate::prove) const FIRST_FREE_OPERATION: u32 = 4;

    /// It has no budget until it is lent one.
    pub(in crate::prove) fn new() -> Self {
        let answers = vec![NO_ANSWER; 1 << 10];
        Self {
            children: Vec::new(),
            first_child: vec![0; 3],
            index: HashTable::new(),
            answers,
            remembered: 0,
            budget: Budget::new(0),
        }
    }

    fn range(first_child: &[u32], set: Set) -> std::ops::Range<usize> {
        first_child[set.index()] as usize..first_child[set.index() + 1] as usize
    }

    pub(in crate::prove) fn child(&self, set: Set, value: usize) -> Set {
        if set <= Set::ALL {
            set
        } else {
            self.children[self.first_child[set.index()] as usize + value]
        }
    }

    /// The set with these children. Only the sets below the last level are [`Set::ALL`].
    pub(in crate::prove) fn vertex(&mut self, children: &[Set]) -> Result<Set, Unsettled> {
        self.budget.spend(6 + children.len() / 8)?;
        if children.iter().all(|&child| child == Set::EMPTY) {
            return Ok(Set::EMPTY);
        }
        let (hash, stored) = (FxBuildHasher.hash_one(children), |set| {
            &self.children[Self::range(&self.first_child, set)]
        });
        if let Some(&known) = self.index.find(hash, |&set| stored(set) == children) {
            return Ok(known);
        }
        self.budget.spend(4 + children.len() / 2)?;
        let set = Set::new(self.first_child.len() - 1);
        self.index.insert_unique(hash, set, |&set| FxBuildHasher.hash_one(stored(set)));
        self.children.extend_from_slice(children);
        self.first_child.push(self.children.len() as u32);
        Ok(set)
    }

    /// Sets that were made together are asked about together, so their answers lie side by side.
    fn slot(&self, (operation, a, b): Query) -> usize {
        let start = FxBuildHasher.hash_one(u64::from(operation) << 32 | b.index() as u64);
        (start as usize).wrapping_add(a.index()) & (self.answers.len() - 1)
    }

    pub(in crate::prove) fn recall(&self, query: Query) -> Option<Set> {
        let answer = &self.answers[self.slot(query)];
        (answer.query == query).then_some(answer.set)
    }

    pub(in crate::prove) fn remember(&mut self, query: Query, set: Set) -> Set {
        self.remembered += 1;
        if 2 * self.remembered > self.answers.len() && self.answers.len() < MOST_REMEMBERED {
            let larger = vec![NO_ANSWER; 4 * self.answers.len()];
            let answers = std::mem::replace(&mut self.answers, larger);
            for answer in answers.into_iter().filter(|it| it.query != NO_ANSWER.query) {
                let slot = self.slot(answer.query);
                self.answers[slot] = answer;
            }
        }
        let slot = self.slot(query);
        self.answers[slot] = Answer { query, set };
        set
    }

    /// Every state whose value at each level `fits`, given the size of each level.
    pub(in crate::prove) fn product(
        &mut self,
        sizes: &[usize],
        fits: impl Fn(usize, usize) -> bool,
    ) -> Result<Set, Unsettled> {
        sizes.iter().enumerate().rev().try_fold(Set::ALL, |below, (level, &size)| {
            let children: Vec<Set> = (0..size)
                .map(|value| if fits(level, value) { below } else { Set::EMPTY })
                .collect();
            self.vertex(&children)
        })
    }

    /// `values` are those of the set's own level and all below it.
    pub(in crate::prove) fn contains(&self, set: Set, values: &[usize]) -> bool {
        values.iter().fold(set, |set, &value| self.child(set, value)) == Set::ALL
    }

    pub(in crate::prove) fn union(&mut self, a: Set, b: Set) -> Result<Set, Unsettled> {
        self.combine(Operation::Union, a, b)
    }

    pub(in crate::prove) fn intersection(&mut self, a: Set, b: Set) -> Result<Set, Unsettled> {
        self.combine(Operation::Intersection, a, b)
    }

    pub(in crate::prove) fn difference(&mut self, a: Set, b: Set) -> Result<Set, Unsettled> {
        self.combine(Operation::Difference, a, b)
    }

    #[inline]
    fn combine(&mut self, operation: Operation, a: Set, b: Set) -> Result<Set, Unsettled> {
        let (low, high) = (a.min(b), a.max(b));
        match operation {
            Operation::Difference if a == b || a == Set::EMPTY => Ok(Set::EMPTY),
            Operation::Difference if b == Set::EMPTY => Ok(a),
            Operation::Difference => self.combine_children(operation, a, b),
            Operation::Union if a == b || low == Set::EMPTY => Ok(high),
            Operation::Intersection if a == b || low == Set::EMPTY => Ok(low),
            Operation::Intersection if low == Set::ALL => Ok(high),
            _ => self.combine_children(operation, low, high),
        }
    }

    fn combine_children(&mut self, operation: Operation, a: Set, b: Set) -> Result<Set, Unsettled> {
        let query = (operation as u32, a, b);
        if let Some(known) = self.recall(query) {
            return Ok(known);
        }
        let size = Self::range(&self.first_child, a).len();
        let (mut children, mut last) =
            (Vec::with_capacity(size), ((Set::EMPTY, Set::EMPTY), Set::EMPTY));
        for value in 0..size {
            let pair = (self.child(a, value), self.child(b, value));
            // Most rooms are alike to most objects.
            if pair != last.0 {
                last = (pair, self.combine(operation, pair.0, pair.1)?);
            }
            children.push(last.1);
        }
        let set = self.vertex(&children)?;
        Ok(self.remember(query, set))
    }
}
