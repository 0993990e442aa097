//! The search for one deed, among only the moves that bear on it.
//!
//! It needs no estimate. It goes on from the state that has most of what the deed's relaxed plan calls
//! for, and first from those that show something new in their room. So it gets past what a relaxation
//! cannot see: a jug that must be emptied, a tide to wait out, a hand to free.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Halt;
use crate::game::Action;
use crate::prove::lower::{Assign, Fact, Model, MoveId, Rule, Var};
use crate::prove::relax::{Class, Node, Relaxation, RelaxedPlan};
use crate::prove::search::tree::{StateId, Tree};
use crate::prove::search::{Aim, Attempt, Care};
use crate::prove::{Budget, Unsettled};
use crate::world::{LineId, Name};

/// A timer with more values than this is told apart only roughly.
const MOMENTS: u32 = 16;
/// The same for one that comes round again, as a timetable does, where a single turn may matter.
const MOMENTS_OF_A_ROUND: u32 = 64;
/// How many states an errand may look at.
const SOON: usize = 400;

/// Which moves are tried, besides walking, waiting and those of the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    /// Those that fetch its things, or work its flags and counters.
    Narrow,
    /// Also those that they need in turn.
    Supporting,
    /// All, but for putting things down without a need.
    Whole,
}

/// What bears on a deed.
pub(super) struct Scope {
    /// What its plan calls for: at most as many facts as a word has bits.
    facts: Vec<Class>,
    variables: FixedBitSet,
    moves: FixedBitSet,
}

impl Scope {
    /// `others` are moves that may help, though the plan has no use for them.
    pub(super) fn new(model: &Model, plan: &RelaxedPlan, others: &[MoveId], width: Width) -> Self {
        let planned = plan.moves.iter().map(|it| it.0).chain(others.iter().copied()).collect_vec();
        let mut variables = FixedBitSet::with_capacity(model.variables.len());
        variables.extend(plan.facts.iter().map(|fact| fact.0.index()));
        let note = |variables: &mut FixedBitSet, id: MoveId| {
            model[id]
                .rule
                .test
                .each_variable(&model.dark, &mut |var| variables.insert(var.index()));
        };
        let helps = |variables: &FixedBitSet, id: MoveId| {
            model[id].rule.assigns.iter().any(|&it| {
                let is_thing = model[it.var()].places.is_some();
                variables[it.var().index()]
                    && (!is_thing || it == Assign::Set(it.var(), model.held))
            })
        };
        planned.iter().for_each(|&id| note(&mut variables, id));
        match width {
            Width::Narrow => {}
            Width::Supporting => {
                let helpers = model.move_ids().filter(|&id| helps(&variables, id)).collect_vec();
                helpers.into_iter().for_each(|id| note(&mut variables, id));
            }
            Width::Whole => variables.insert_range(..),
        }
        let is_relevant = |&id: &MoveId| match model[id].action {
            Action::Drop(_) | Action::Put(..) => false,
            _ => width == Width::Whole || model[id].is_idle() || helps(&variables, id),
        };
        let mut moves = FixedBitSet::with_capacity(model.moves.len());
        moves.extend(model.move_ids().filter(is_relevant).chain(planned).map(MoveId::index));
        let facts = plan.facts.iter().copied().unique().take(u64::BITS as usize).collect();
        Self { facts, variables, moves }
    }
}

/// A step that has been seen to lose the game: by what it changed, or else by its move.
#[derive(PartialEq, Eq)]
pub(super) enum Nogood {
    Changes(Vec<Fact>),
    Move(MoveId),
}

impl Nogood {
    pub(super) fn new(model: &Model, before: &[u64], id: MoveId, after: &[u64]) -> Self {
        let lasting_changes = model.lasting_changes(before, after);
        if lasting_changes.is_empty() { Self::Move(id) } else { Self::Changes(lasting_changes) }
    }

    fn is_repeated(&self, model: &Model, before: &[u64], id: MoveId, after: &[u64]) -> bool {
        match self {
            Self::Move(fatal) => id == *fatal,
            Self::Changes(facts) => {
                let is_made = |&(var, value): &Fact| {
                    model.get(after, var) == value && model.get(before, var) != value
                };
                facts.iter().all(is_made) && *facts == model.lasting_changes(before, after)
            }
        }
    }
}

/// A play that ends with `deed`, or no moves if none is soon found. The relaxation has explored `start`.
pub(in crate::prove) fn errand(
    relaxation: &Relaxation,
    start: &[u64],
    (deed, node): (LineId, Node),
    care: Care,
    budget: &mut Budget,
) -> Result<Vec<MoveId>, Unsettled> {
    let (model, aim) = (relaxation.model, Aim { is_met: &|_| false, care });
    budget.spend(2 * model.moves.len())?;
    let scope = Scope::new(model, &relaxation.plan_for_all(vec![node]), &[], Width::Narrow);
    let found = SubgoalSearch::new(model, aim, Some(deed), (&scope, &[]), start).run(SOON, budget);
    found.map(Option::unwrap_or_default).or(Err(Unsettled::Exhausted))
}

/// Most to show for itself first; then a reading of the counters that is new; then nearest.
type Rank = (u32, bool, Reverse<StateId>);

pub(super) struct SubgoalSearch<'a> {
    model: &'a Model,
    aim: Aim<'a>,
    deed: Option<LineId>,
    scope: &'a Scope,
    nogoods: &'a [Nogood],
    /// The variables of the scope and the timers, each with how many of its values count as one.
    watched: Vec<(Var, u32)>,
    /// The counters that the player works, and a bit for each fact that is about none of them.
    counters: Vec<Var>,
    lasting: u64,
    tree: Tree,
    /// For each state, the facts of the scope that the play to it has made true at some time.
    achieved: Vec<u64>,
    novel: BinaryHeap<Rank>,
    others: BinaryHeap<Rank>,
    seen: FxHashSet<u64>,
    done: Option<Vec<MoveId>>,
}

impl<'a> SubgoalSearch<'a> {
    /// Without a deed it is after the aim alone.
    pub(super) fn new(
        model: &'a Model,
        aim: Aim<'a>,
        deed: Option<LineId>,
        (scope, nogoods): (&'a Scope, &'a [Nogood]),
        start: &[u64],
    ) -> Self {
        let is_watched = |&var: &Var| {
            model[var].name.is_some() && (scope.variables[var.index()] || model.is_timer(var))
        };
        let grain = |var: Var| match model[var].size {
            size if size <= MOMENTS_OF_A_ROUND && !model[var].is_clock => (var, 1),
            size if size > MOMENTS && model.is_timer(var) => (var, size / 4),
            _ => (var, 1),
        };
        let is_worked = |var: Var| {
            let is_written =
                |id: usize| model.moves[id].rule.assigns.iter().any(|it| it.var() == var);
            let is_counter =
                matches!(model[var].name, Some(Name::Counter(_))) && model[var].size <= MOMENTS;
            is_counter
                && !model[var].is_clock
                && scope.variables[var.index()]
                && scope.moves.ones().any(is_written)
        };
        let counters = model.live().filter(|&var| is_worked(var)).collect_vec();
        Self {
            lasting: scope
                .facts
                .iter()
                .fold(0, |bits, fact| bits << 1 | u64::from(!counters.contains(&fact.0))),
            counters,
            model,
            aim,
            deed,
            scope,
            nogoods,
            watched: model.live().filter(is_watched).map(grain).collect(),
            tree: Tree::new(start),
            achieved: vec![0],
            novel: BinaryHeap::from([(0, true, Reverse(Tree::ROOT))]),
            others: BinaryHeap::new(),
            seen: FxHashSet::default(),
            done: None,
        }
    }

    /// A play that ends with the deed, unless none is found among so many states.
    pub(super) fn run(
        &mut self,
        states: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Halt> {
        let model = self.model;
        let relevant = |id: &MoveId| self.scope.moves[id.index()] && !model[*id].is_probe;
        let roaming = model.roaming_moves().filter(relevant).collect_vec();
        for count in 0..states {
            let stale = if count % 4 == 3 { self.others.pop() } else { None };
            let Some((.., Reverse(at))) =
                stale.or_else(|| self.novel.pop()).or_else(|| self.others.pop())
            else {
                break;
            };

            let local = model.moves_here(&self.tree[at]).filter(relevant);
            budget.spend(3 + roaming.len() / 4)?;
            for id in local.chain(roaming.iter().copied()) {
                if model.is_open(&self.tree[at], id) {
                    self.visit(at, id, budget)?;
                } else if model[id].counts_hands {
                    self.make_room(at, id, budget)?;
                }
                if self.done.is_some() {
                    return Ok(self.done.take());
                }
            }
        }
        Ok(None)
    }

    /// Puts things down until a move is open: what is spare, and failing that each of the others.
    fn make_room(&mut self, mut at: StateId, id: MoveId, budget: &mut Budget) -> Result<(), Halt> {
        let (model, mut state) = (self.model, self.tree[at].to_vec());
        model.put(&mut state, Var::CARRIED, 0);
        if !model.is_open(&state, id) {
            return Ok(());
        }
        loop {
            budget.spend(model.moves.len() / 16)?;
            let is_drop = |&it: &MoveId| {
                matches!(model[it].action, Action::Drop(_)) && model.is_open(&self.tree[at], it)
            };
            let need = |drop: &MoveId| {
                let var = model[*drop].rule.handled().unwrap_or(Var::PLAYER);
                (
                    self.scope.facts.contains(&(var, (model.held, model.held))),
                    self.scope.variables[var.index()],
                )
            };
            let drops = model.moves_at(&self.tree[at]).filter(is_drop).min_set_by_key(need);
            let choices = if drops.first().is_some_and(|it| need(it).1) { drops.len() } else { 1 };
            let mut lighter = None;
            for drop in drops.into_iter().take(choices) {
                let Some(next) = self.make(at, drop, budget)? else { continue };
                if model.is_open(&self.tree[next], id) {
                    self.visit(next, id, budget)?;
                } else {
                    lighter = lighter.or(Some(next));
                }
            }
            let Some(next) = lighter.filter(|&it| {
                model.get(&self.tree[it], Var::CARRIED) < model.get(&self.tree[at], Var::CARRIED)
            }) else {
                return Ok(());
            };
            at = next;
        }
    }

    /// The state after an open move, if play goes on and the deed is not done by it.
    fn step(
        &mut self,
        at: StateId,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u64>>, Halt> {
        let (model, before) = (self.model, &self.tree[at]);
        if self.aim.care.forbids(model, before, id) {
            return Ok(None);
        }
        let (mut after, mut is_done) = (before.to_vec(), false);
        let mut note = |rule: &Rule, _| is_done |= rule.line.is_some() && rule.line == self.deed;
        let outcome = model.step_noting(&mut after, id, budget, &mut note)?;
        if (self.aim.is_met)(&Attempt { before, id, after: &after, outcome }) {
            return Err(Halt::Found(self.tree.path(at, id)));
        }
        if self.nogoods.iter().any(|it| it.is_repeated(model, before, id, &after)) {
            return Ok(None);
        }
        if is_done && outcome.goes_on() {
            self.done = self.done.take().or_else(|| Some(self.tree.path(at, id)));
        }
        Ok((outcome.goes_on() && !is_done).then_some(after))
    }

    fn holding(&self, state: &[u64]) -> u64 {
        let holds = self
            .scope
            .facts
            .iter()
            .map(|&(var, (low, high))| (low..=high).contains(&self.model.get(state, var)));
        holds.fold(0, |bits, holds| bits << 1 | u64::from(holds))
    }

    fn add(
        &mut self,
        state: &[u64],
        (at, id): (StateId, MoveId),
        budget: &mut Budget,
    ) -> Result<StateId, Halt> {
        let (to, _) = self.tree.add(state, (at, id), budget)?;
        self.achieved.resize(
            self.tree.len(),
            self.achieved[at.index()] | self.holding(state) | self.holding(&self.tree[at]),
        );
        Ok(to)
    }

    fn make(
        &mut self,
        at: StateId,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Option<StateId>, Halt> {
        self.step(at, id, budget)?.map(|after| self.add(&after, (at, id), budget)).transpose()
    }

    /// Makes a move, and queues where it leads unless the scope has seen the like.
    fn visit(&mut self, at: StateId, id: MoveId, budget: &mut Budget) -> Result<(), Halt> {
        let model = self.model;
        let Some(after) = self.step(at, id, budget)? else { return Ok(()) };
        let here = model.get(&after, Var::PLAYER);
        let seen_as = |&(var, grain): &(Var, u32)| match model.get(&after, var) {
            value if grain == 1 => (var, value),
            time => (var, time.div_ceil(grain)),
        };
        budget.spend(2 + (self.watched.len() + self.scope.facts.len()) / 8)?;
        let whole = self
            .watched
            .iter()
            .map(seen_as)
            .fold(here.into(), |hash: u64, it| FxBuildHasher.hash_one((hash, it)));
        if !self.seen.insert(whole) {
            return Ok(());
        }
        let to = self.add(&after, (at, id), budget)?;
        // One fact may have to be given up for another, and that is still a step forward.
        let merit = 2 * self.achieved[to.index()].count_ones()
            + (self.holding(&after) & self.lasting).count_ones();
        let readings = self.counters.iter().map(|&var| model.get(&after, var));
        let is_fresh = self.seen.insert(
            readings.fold(merit.into(), |hash: u64, it| FxBuildHasher.hash_one((hash, it))),
        );
        budget.spend(4 + self.watched.len() / 2)?;
        let mut is_novel =
            self.seen.insert(FxBuildHasher.hash_one((merit, here, here))) || is_fresh;
        for fact in self.watched.iter().map(seen_as) {
            is_novel |= self.seen.insert(FxBuildHasher.hash_one((merit, here, fact)));
        }
        let queue = if is_novel { &mut self.novel } else { &mut self.others };
        queue.push((merit, is_fresh, Reverse(to)));
        Ok(())
    }
}
