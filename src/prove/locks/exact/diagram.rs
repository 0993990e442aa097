//! Sets of placements, as decision diagrams with one level for each variable.
//!
//! A set such as "any of ten objects in any of twenty zones" has one vertex a level. Every
//! operation is exact. A move acts on each variable by itself, so its image is one pass.

use indexmap::IndexSet;
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::prove::locks::reduce::task::Spot;
use crate::prove::{Budget, Unsettled};
use crate::world::dense_id;

dense_id!(Set);

impl Set {
    pub(crate) const EMPTY: Self = Self::new(0);
    /// The set below the last level, with the one placement of nothing.
    const UNIT: Self = Self::new(1);
}

/// What a move can do to each variable.
pub(crate) trait Relation {
    /// Equal keys mean equal relations, whose results are remembered.
    fn key(&self) -> u64;
    /// The variables from this one on are left alone.
    fn depth(&self) -> usize;
    fn successors(&self, variable: usize, spot: Spot) -> [Option<Spot>; 2];
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union,
    Intersection,
    Difference,
    Image(u64),
    Preimage(u64),
}

type Branches = Box<[(Spot, Set)]>;

pub(crate) struct Diagrams {
    vertices: IndexSet<Branches, FxBuildHasher>,
    results: FxHashMap<(Operation, Set, Set), Set>,
}

/// Units of budget for a result that has to be worked out and stored.
const COST: usize = 16;

impl Diagrams {
    /// The operations recurse once for each variable.
    pub(crate) const MOST_VARIABLES: usize = 1000;

    pub(crate) fn new() -> Self {
        let reserved: [Branches; 2] = [Box::new([]), Box::new([(Spot::Away, Set::EMPTY)])];
        Self { vertices: reserved.into_iter().collect(), results: FxHashMap::default() }
    }

    fn vertex(&mut self, branches: Vec<(Spot, Set)>) -> Set {
        Set::new(
            self.vertices
                .get_index_of(&*branches)
                .unwrap_or_else(|| self.vertices.insert_full(branches.into()).0),
        )
    }

    fn branches(&self, set: Set) -> &[(Spot, Set)] {
        &self.vertices[set.index()]
    }

    fn child(&self, set: Set, spot: Spot) -> Set {
        let branches = self.branches(set);
        branches
            .binary_search_by_key(&spot, |branch| branch.0)
            .map_or(Set::EMPTY, |at| branches[at].1)
    }

    pub(crate) fn single(&mut self, spots: &[Spot]) -> Set {
        spots.iter().rev().fold(Set::UNIT, |below, &spot| self.vertex(vec![(spot, below)]))
    }

    pub(crate) fn contains(&self, set: Set, spots: &[Spot]) -> bool {
        spots.iter().fold(set, |set, &spot| self.child(set, spot)) == Set::UNIT
    }

    /// One member, as near to `liked` as comes easily.
    pub(crate) fn pick(&self, mut set: Set, liked: &[Spot]) -> Option<Vec<Spot>> {
        let mut spots = Vec::new();
        for &liked in liked {
            let branches = self.branches(set);
            let &(spot, below) =
                branches.iter().find(|branch| branch.0 == liked).or(branches.first())?;
            spots.push(spot);
            set = below;
        }
        (set == Set::UNIT).then_some(spots)
    }

    pub(crate) fn union(&mut self, a: Set, b: Set, budget: &mut Budget) -> Result<Set, Unsettled> {
        self.combine(Operation::Union, a.min(b), a.max(b), budget)
    }

    pub(crate) fn intersection(
        &mut self,
        a: Set,
        b: Set,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        self.combine(Operation::Intersection, a.min(b), a.max(b), budget)
    }

    pub(crate) fn difference(
        &mut self,
        a: Set,
        b: Set,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        self.combine(Operation::Difference, a, b, budget)
    }

    fn combine(
        &mut self,
        operation: Operation,
        a: Set,
        b: Set,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        match operation {
            Operation::Difference if a == b || a == Set::EMPTY => return Ok(Set::EMPTY),
            Operation::Intersection if a == Set::EMPTY || b == Set::EMPTY => return Ok(Set::EMPTY),
            _ if a == b || b == Set::EMPTY => return Ok(a),
            _ if a == Set::EMPTY => return Ok(b),
            _ => {}
        }
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return Ok(known);
        }
        let pairs = self.branches(a).iter().merge_join_by(self.branches(b), |x, y| x.0.cmp(&y.0));
        let pairs: Vec<(Spot, Set, Set)> = pairs
            .map(|pair| match pair {
                EitherOrBoth::Both(x, y) => (x.0, x.1, y.1),
                EitherOrBoth::Left(x) => (x.0, x.1, Set::EMPTY),
                EitherOrBoth::Right(y) => (y.0, Set::EMPTY, y.1),
            })
            .collect();
        let mut branches = Vec::with_capacity(pairs.len());
        for (spot, x, y) in pairs {
            branches.push((spot, self.combine(operation, x, y, budget)?));
        }
        self.remember((operation, a, b), branches, budget)
    }

    fn remember(
        &mut self,
        question: (Operation, Set, Set),
        mut branches: Vec<(Spot, Set)>,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        budget.spend(COST + branches.len())?;
        branches.retain(|branch| branch.1 != Set::EMPTY);
        let set = self.vertex(branches);
        self.results.insert(question, set);
        Ok(set)
    }

    /// Where the members of `set` can go.
    pub(crate) fn image(
        &mut self,
        set: Set,
        by: &impl Relation,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        self.image_from(0, set, by, budget)
    }

    fn image_from(
        &mut self,
        level: usize,
        set: Set,
        by: &impl Relation,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        if level >= by.depth() || set == Set::EMPTY {
            return Ok(set);
        }
        let question = (Operation::Image(by.key()), set, set);
        if let Some(&known) = self.results.get(&question) {
            return Ok(known);
        }
        let mut branches: Vec<(Spot, Set)> = Vec::with_capacity(self.branches(set).len() + 1);
        for at in 0..self.branches(set).len() {
            let (spot, below) = self.branches(set)[at];
            for next in by.successors(level, spot).into_iter().flatten() {
                let below = self.image_from(level + 1, below, by, budget)?;
                match branches.binary_search_by_key(&next, |branch| branch.0) {
                    Ok(at) => branches[at].1 = self.union(branches[at].1, below, budget)?,
                    Err(at) => branches.insert(at, (next, below)),
                }
            }
        }
        self.remember(question, branches, budget)
    }

    /// The members of `set` that can go into `target`.
    pub(crate) fn preimage(
        &mut self,
        set: Set,
        by: &impl Relation,
        target: Set,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        self.preimage_from(0, set, by, target, budget)
    }

    fn preimage_from(
        &mut self,
        level: usize,
        set: Set,
        by: &impl Relation,
        target: Set,
        budget: &mut Budget,
    ) -> Result<Set, Unsettled> {
        if level >= by.depth() || set == Set::EMPTY || target == Set::EMPTY {
            return self.intersection(set, target, budget);
        }
        let question = (Operation::Preimage(by.key()), set, target);
        if let Some(&known) = self.results.get(&question) {
            return Ok(known);
        }
        let mut branches = self.branches(set).to_vec();
        for (spot, below) in &mut branches {
            let mut targets = Set::EMPTY;
            for next in by.successors(level, *spot).into_iter().flatten() {
                targets = self.union(targets, self.child(target, next), budget)?;
            }
            *below = self.preimage_from(level + 1, *below, by, targets, budget)?;
        }
        self.remember(question, branches, budget)
    }
}
