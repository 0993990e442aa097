//! Everything that events lead to, by saturation.
//!
//! Finished sets are small, but "wherever ten objects can be after so many moves" is huge. So each
//! vertex is finished, under the events that touch nothing above it, before its parent is built.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Diagrams, Set};
use crate::prove::{Unsettled, Unsuited};

/// Each value that an event accepts, with what it becomes.
pub(in crate::prove) type Pairs = Rc<[(u16, u16)]>;

/// What an event does from one level down. Events that end alike share their lower steps.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Step {
    level: usize,
    pairs: Pairs,
    next: Option<StepId>,
}

type StepId = u32;

/// An event in one direction, as its top step.
#[derive(Clone, Copy)]
pub(in crate::prove) struct Link(StepId);

/// Some links, of which it is asked where they lead.
pub(in crate::prove) struct Relation {
    /// Its operations are numbered from here: one to saturate, and one for each step.
    first_operation: u32,
    /// For each level and each of its values, the links that start there.
    starts: Vec<Vec<Vec<Start>>>,
}

impl Relation {
    /// Has no links, so firing under it saturates nothing.
    const NONE: Self = Self { first_operation: 0, starts: Vec::new() };

    fn saturating(&self) -> u32 {
        self.first_operation
    }

    /// `NONE` has the even numbers and the others share the odd, since steps go on being added while it is in use.
    fn firing(&self, step: StepId) -> u32 {
        if self.starts.is_empty() {
            Diagrams::FIRST_FREE_OPERATION + 2 * step
        } else {
            self.first_operation + 2 + 2 * step
        }
    }
}

/// The value that a link leads to, the rest of the link, and its number.
type Start = (usize, Option<StepId>, usize);

pub(in crate::prove) struct Saturator {
    pub(in crate::prove) sets: Diagrams,
    pub(in crate::prove) sizes: Vec<usize>,
    steps: IndexSet<Step, FxBuildHasher>,
    next_operation: u32,
}

impl Saturator {
    pub(in crate::prove) fn new(sizes: Vec<usize>) -> Self {
        Self {
            sets: Diagrams::new(),
            sizes,
            steps: IndexSet::default(),
            next_operation: Diagrams::FIRST_FREE_OPERATION + 1,
        }
    }

    /// `locals` are by level, from the top down. There is at least one.
    pub(in crate::prove) fn link(&mut self, locals: &[(usize, Pairs)], is_backward: bool) -> Link {
        let mut next = None;
        for (level, pairs) in locals.iter().rev() {
            let pairs = if is_backward {
                pairs.iter().map(|&(from, to)| (to, from)).collect()
            } else {
                Rc::clone(pairs)
            };
            next = Some(self.steps.insert_full(Step { level: *level, pairs, next }).0 as StepId);
        }
        Link(next.unwrap_or_default())
    }

    /// Each link comes with a number, by which a trace names it.
    pub(in crate::prove) fn relation(
        &mut self,
        links: impl IntoIterator<Item = (usize, Link)>,
    ) -> Result<Relation, Unsettled> {
        let mut starts: Vec<Vec<Vec<_>>> =
            self.sizes.iter().map(|&size| vec![Vec::new(); size]).collect();
        for (number, Link(top)) in links {
            let Step { level, pairs, next } = &self.steps[top as usize];
            for &(from, to) in pairs.iter() {
                starts[*level][usize::from(from)].push((usize::from(to), *next, number));
            }
        }
        let first_operation = self.next_operation;
        let operations = 2 + 2 * self.steps.len();
        self.sets.budget.spend(operations / 8)?;
        self.next_operation =
            u32::try_from(first_operation as usize + operations).or(Err(Unsuited))?;
        Ok(Relation { first_operation, starts })
    }

    /// All that `by` leads to from `set`, and that again, without leaving `within`.
    pub(in crate::prove) fn closure(
        &mut self,
        by: &Relation,
        set: Set,
        within: Set,
    ) -> Result<Set, Unsettled> {
        let set = self.sets.intersection(set, within)?;
        self.saturate(by, 0, set, within)
    }

    /// Where one link leads from `set`, inside `within`.
    pub(in crate::prove) fn image(
        &mut self,
        Link(top): Link,
        set: Set,
        within: Set,
    ) -> Result<Set, Unsettled> {
        self.fire(&Relation::NONE, 0, set, Some(top), within)
    }

    fn saturate(
        &mut self,
        by: &Relation,
        level: usize,
        set: Set,
        within: Set,
    ) -> Result<Set, Unsettled> {
        if set <= Set::ALL || set == within || by.starts.is_empty() {
            return Ok(set);
        }
        let query = (by.saturating(), set, within);
        if let Some(known) = self.sets.recall(query) {
            return Ok(known);
        }
        let mut children = self.saturated_children(by, level, set, within)?;
        let closed = self.finish(by, level, &mut children, within)?;
        Ok(self.sets.remember(query, closed))
    }

    fn saturated_children(
        &mut self,
        by: &Relation,
        level: usize,
        set: Set,
        within: Set,
    ) -> Result<Vec<Set>, Unsettled> {
        let values = 0..self.sizes[level];
        values
            .map(|value| {
                self.saturate(
                    by,
                    level + 1,
                    self.sets.child(set, value),
                    self.sets.child(within, value),
                )
            })
            .collect()
    }

    /// Fires the links that start at this level until they add nothing.
    fn finish(
        &mut self,
        by: &Relation,
        level: usize,
        children: &mut [Set],
        within: Set,
    ) -> Result<Set, Unsettled> {
        let unfinished = self.sets.vertex(children)?;
        let Some(starts) =
            by.starts.get(level).filter(|_| unfinished != Set::EMPTY && unfinished != within)
        else {
            return Ok(unfinished);
        };
        // Many links lead to the same children, as a thing does that is dropped in one room or the next.
        let query = |set: Set| (by.saturating(), set, within);
        if let Some(known) = self.sets.recall(query(unfinished)) {
            return Ok(known);
        }
        // What each child was when its links last fired.
        let mut fired = vec![Set::EMPTY; children.len()];
        let mut is_news = true;
        while std::mem::take(&mut is_news) {
            for (from, links) in starts.iter().enumerate().filter(|(_, links)| !links.is_empty()) {
                if std::mem::replace(&mut fired[from], children[from]) == children[from] {
                    continue;
                }
                self.sets.budget.spend(1 + links.len() / 2)?;
                for &(to, rest, _) in links {
                    let unknown = self.unknown(within, to, children[to])?;
                    let gain = self.fire(by, level + 1, children[from], rest, unknown)?;
                    let grown = self.sets.union(children[to], gain)?;
                    is_news |= std::mem::replace(&mut children[to], grown) != grown;
                }
            }
        }
        let finished = self.sets.vertex(children)?;
        self.sets.remember(query(finished), finished);
        Ok(self.sets.remember(query(unfinished), finished))
    }

    /// Where a link can still add to `known`, the saturated child for `value`. No way need go
    /// through `known`, since all that it leads to is in it already.
    fn unknown(&mut self, within: Set, value: usize, known: Set) -> Result<Set, Unsettled> {
        match self.sets.child(within, value) {
            allowed if allowed == known => Ok(Set::EMPTY),
            Set::ALL => Ok(Set::ALL),
            allowed => self.sets.difference(allowed, known),
        }
    }

    /// Takes `set`, which is saturated, through the rest of a link, and saturates what comes out.
    fn fire(
        &mut self,
        by: &Relation,
        level: usize,
        set: Set,
        rest: Option<StepId>,
        within: Set,
    ) -> Result<Set, Unsettled> {
        if set == Set::EMPTY || within == Set::EMPTY {
            return Ok(Set::EMPTY);
        }
        let Some(id) = rest else {
            let inside = self.sets.intersection(set, within)?;
            return if within == Set::ALL {
                Ok(inside)
            } else {
                self.saturate(by, level, inside, within)
            };
        };
        let query = (by.firing(id), set, within);
        if let Some(known) = self.sets.recall(query) {
            return Ok(known);
        }
        let (step, mut children) = (&self.steps[id as usize], vec![Set::EMPTY; self.sizes[level]]);
        if step.level == level {
            let (pairs, next) = (Rc::clone(&step.pairs), step.next);
            for (from, to) in pairs.iter().map(|&(from, to)| (usize::from(from), usize::from(to))) {
                let gain = self.fire(
                    by,
                    level + 1,
                    self.sets.child(set, from),
                    next,
                    self.sets.child(within, to),
                )?;
                children[to] = self.sets.union(children[to], gain)?;
            }
        } else {
            let mut last = ((Set::EMPTY, Set::EMPTY), Set::EMPTY);
            for (value, child) in children.iter_mut().enumerate() {
                let pair = (self.sets.child(set, value), self.sets.child(within, value));
                if pair != last.0 {
                    last = (pair, self.fire(by, level + 1, pair.0, rest, pair.1)?);
                }
                *child = last.1;
            }
        }
        let fired = self.finish(by, level, &mut children, within)?;
        Ok(self.sets.remember(query, fired))
    }

    /// The numbers of the events that lead `state` into `target`, which must be possible inside `within`.
    /// `back` is their reverse, and `locals` gives what each does.
    pub(in crate::prove) fn trace(
        &mut self,
        back: &Relation,
        (target, within): (Set, Set),
        state: &mut [usize],
        locals: impl Fn(usize) -> Vec<(usize, Pairs)>,
    ) -> Result<Vec<usize>, Unsettled> {
        let mut events = Vec::new();
        let mut take = |number: usize, state: &mut [usize]| {
            events.push(number);
            for (level, pairs) in locals(number) {
                if let Some(pair) = pairs.iter().find(|it| usize::from(it.0) == state[level]) {
                    state[level] = pair.1.into();
                }
            }
        };
        self.lead(back, (0, target, within), state, &mut take)?;
        Ok(events)
    }

    /// From one level down. `take` moves the state along the link with a number.
    fn lead(
        &mut self,
        back: &Relation,
        (level, target, within): (usize, Set, Set),
        state: &mut [usize],
        take: &mut impl FnMut(usize, &mut [usize]),
    ) -> Result<(), Unsettled> {
        if self.sets.contains(target, &state[level..]) {
            return Ok(());
        }
        let is_in = |it: &Self, children: &[Set], state: &[usize]| {
            it.sets.contains(children[state[level]], &state[level + 1..])
        };
        // Each layer holds the states that need one more link of this level.
        let mut layers = vec![self.saturated_children(back, level, target, within)?];
        while let Some(last) = layers.last().filter(|last| !is_in(self, last, state)).cloned() {
            let mut next = last.clone();
            for (from, links) in back.starts[level].iter().enumerate() {
                self.sets.budget.spend(2 + links.len() / 2)?;
                for &(to, rest, _) in links {
                    let gain =
                        self.fire(back, level + 1, last[from], rest, self.sets.child(within, to))?;
                    next[to] = self.sets.union(next[to], gain)?;
                }
            }
            layers.push(Some(next).filter(|next| *next != last).ok_or(Unsuited)?);
        }
        while let Some(nearer) = layers
            .iter()
            .position(|layer| is_in(self, layer, state))
            .and_then(|at| at.checked_sub(1))
        {
            let below = self.sets.child(within, state[level]);
            let mut found = None;
            for (from, links) in back.starts[level].iter().enumerate() {
                for &(_, rest, number) in links.iter().filter(|link| link.0 == state[level]) {
                    if found.is_none() {
                        let sources =
                            self.fire(back, level + 1, layers[nearer][from], rest, below)?;
                        found = self
                            .sets
                            .contains(sources, &state[level + 1..])
                            .then_some((from, rest, number));
                    }
                }
            }
            let (from, rest, number) = found.ok_or(Unsuited)?;
            let ready = self.fire(&Relation::NONE, level + 1, layers[nearer][from], rest, below)?;
            self.lead(back, (level + 1, ready, below), state, take)?;
            self.sets.budget.spend(16)?;
            take(number, state);
        }
        let below = (
            level + 1,
            self.sets.child(target, state[level]),
            self.sets.child(within, state[level]),
        );
        self.lead(back, below, state, take)
    }
}
