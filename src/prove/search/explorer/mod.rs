//! Wins a game of puzzles as a curious player with a saved game does.
//!
//! It keeps to the relaxed plan while that gets it on. Where the plan is blind it strays, a little and
//! then more, to states that show something new in their room (best-first width search). A relaxed plan
//! is dear, so a new one is made only after a step forward: one that brings about something which the
//! last plan wanted, or which the play has never seen. What kills it or strands it, it learns from.

mod lessons;
mod plateaus;
mod sights;

use std::cmp::Reverse;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::tree::{StateId, Tree};
use crate::prove::lower::{Model, MoveId};
use crate::prove::relax::{Class, DEED, Relaxation, RelaxedPlan};
use crate::prove::{Budget, Unsettled};
use lessons::Lessons;
use plateaus::{Entry, Height, Plateaus};
use sights::Sights;

/// It goes back to an earlier state after spending this much without coming nearer.
const PATIENCE: u64 = 5_000_000;
/// The same, with lessons that the estimates so far know nothing of.
const PATIENCE_WHEN_WISER: u64 = 500_000;
/// After so many setbacks its patience has doubled.
const SETBACKS_TO_DOUBLE: u64 = 6;

/// What is known of a play at its last step forward.
#[derive(Default)]
struct Stage {
    state: Option<StateId>,
    seen: FixedBitSet,
    plan: RelaxedPlan,
    /// The facts of the plan that do not hold yet.
    wanted: Vec<Class>,
}

impl Stage {
    fn plans(&self, id: MoveId) -> bool {
        self.plan.moves.iter().any(|it| it.0 == id)
    }

    /// How far a move strays from the plan.
    fn stray(&self, model: &Model, id: MoveId) -> u8 {
        let is_aside = !self.plans(id) && !model[id].is_idle();
        u8::from(is_aside) + u8::from(is_aside && self.plan.is_spoilt_by(&model[id].rule))
    }

    fn is_passed(&self, sights: &Sights, before: &[u64], after: &[u64]) -> bool {
        sights.model.changed(before, after).any(|var| {
            let value = sights.model.get(after, var);
            let is_met = |&(it, (low, high)): &Class| it == var && (low..=high).contains(&value);
            sights.of((var, value)).is_some_and(|it| !self.seen[it])
                || self.wanted.iter().any(is_met)
        })
    }
}

/// One search, whose estimates all rest on much the same lessons.
struct Expedition {
    tree: Tree,
    /// By state.
    stages: Vec<Rc<Stage>>,
    plateaus: Plateaus,
    /// The least estimate, the first state to have it, and what has been spent since.
    nearest: (u32, StateId),
    stalled: u64,
    /// How many facts had been learnt when it set out.
    lessons_known: usize,
}

impl Expedition {
    fn new(start: &[u64], lessons_known: usize) -> Self {
        Self {
            tree: Tree::new(start),
            stages: vec![Rc::default()],
            plateaus: Plateaus::default(),
            nearest: (u32::MAX, Tree::ROOT),
            stalled: 0,
            lessons_known,
        }
    }

    /// The state must be new. It is at its parent's stage.
    fn add(
        &mut self,
        state: &[u64],
        (parent, id): (StateId, MoveId),
        budget: &mut Budget,
    ) -> Result<StateId, Unsettled> {
        let (added, _) = self.tree.add(state, (parent, id), budget)?;
        self.stages.push(Rc::clone(&self.stages[parent.index()]));
        Ok(added)
    }
}

pub(in crate::prove) struct Explorer<'m> {
    model: &'m Model,
    sights: Sights<'m>,
    lessons: Lessons,
    rng: Xoshiro256PlusPlus,
    expedition: Expedition,
    /// How many expeditions have ended with nothing learnt.
    setbacks: u64,
}

impl<'m> Explorer<'m> {
    pub(in crate::prove) fn new(model: &'m Model, start: &[u64]) -> Self {
        Self {
            model,
            sights: Sights::new(model),
            lessons: Lessons::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            expedition: Expedition::new(start, 0),
            setbacks: 0,
        }
    }

    /// A win from its start, going on from where it last paused. It never shows that there is none.
    pub(in crate::prove) fn find_win(
        &mut self,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Vec<MoveId>, Unsettled> {
        loop {
            budget.may_go_on()?;
            let (next, outset) = (self.expedition.plateaus.pop(budget)?, budget.left());
            let Some((height, entry)) = next.filter(|_| self.expedition.stalled < self.patience())
            else {
                self.set_out_again(relaxation, budget)?;
                continue;
            };
            if (entry.is_placed || self.place(entry.state, height, relaxation, budget)?)
                && let Some(win) = self.expand(height, entry, relaxation, budget)?
            {
                return Ok(win);
            }
            self.expedition.stalled += outset - budget.left();
            self.expedition.plateaus.charge(height, outset - budget.left());
        }
    }

    fn is_wiser(&self) -> bool {
        self.lessons.count > self.expedition.lessons_known
    }

    fn patience(&self) -> u64 {
        let grown = PATIENCE + PATIENCE / SETBACKS_TO_DOUBLE * self.setbacks;
        if self.is_wiser() { PATIENCE_WHEN_WISER } else { grown }
    }

    /// To give each fact a second look goes wider and less far, so each setback changes that.
    fn is_rare(&self, familiarity: u8) -> bool {
        u64::from(familiarity) <= (self.setbacks + 1) % 2
    }

    /// From each stage of the play that came nearest. With nothing learnt, only from those up to some
    /// point, since the mistake may lie anywhere.
    fn set_out_again(
        &mut self,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let mut play = self.expedition.tree.path_to(self.expedition.nearest.1);
        if !self.is_wiser() {
            play.truncate((self.rng.next_u64() % (play.len() as u64 + 1)) as usize);
            self.setbacks += 1;
        }
        let states = self.model.states_along(&self.expedition.tree[Tree::ROOT], &play, budget)?;
        self.expedition = Expedition::new(&states[0], self.lessons.count);
        let mut at = Tree::ROOT;
        let height = self.appraise(at, relaxation, budget)?.ok_or(Unsettled::Unsuited)?;
        self.enter(height, at, 0);
        for (id, (before, after)) in play.into_iter().zip(states.iter().tuple_windows()) {
            at = self.expedition.add(after, (at, id), budget)?;
            if self.expedition.stages[at.index()].is_passed(&self.sights, before, after)
                && let Some(height) = self.appraise(at, relaxation, budget)?
            {
                self.enter(height, at, 0);
            }
        }
        Ok(())
    }

    fn enter(&mut self, height: Height, state: StateId, familiarity: u8) {
        let entry = Entry { familiarity, strays: 0, is_placed: true, state };
        self.expedition.plateaus.push(height, entry);
    }

    /// Sends a state to the plateau where it belongs. Returns whether that is the one it is on.
    fn place(
        &mut self,
        at: StateId,
        plateau: Height,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let Some(height) = self.appraise(at, relaxation, budget)? else {
            return self.look_into_dead_end(at, relaxation, budget).map(|()| false);
        };
        if height != plateau {
            let Expedition { tree, plateaus, .. } = &mut self.expedition;
            let familiarity = plateaus.meet(height, (&self.sights, &tree[at]), budget)?;
            if self.is_rare(familiarity) {
                self.enter(height, at, familiarity);
            }
        }
        Ok(height == plateau)
    }

    /// Begins a new stage at this state. None if it is a dead end.
    fn appraise(
        &mut self,
        at: StateId,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Height>, Unsettled> {
        let (model, Expedition { tree, stages, nearest, stalled, .. }) =
            (self.model, &mut self.expedition);
        relaxation.explore_for(&tree[at], relaxation.win, budget)?;
        let Some(plan) = self.lessons.plan(relaxation) else { return Ok(None) };
        let mut seen = self.sights.seen_in(&tree[at]);
        seen.union_with(&stages[at.index()].seen);
        let is_lacking = |&(var, (low, high)): &Class| {
            !model.is_timer(var) && !(low..=high).contains(&model.get(&tree[at], var))
        };
        let wanted = plan.facts.iter().copied().filter(is_lacking).unique().collect();
        let estimate = (plan.cost - plan.walks) / DEED;
        if estimate < nearest.0 {
            (*nearest, *stalled) = ((estimate, at), 0);
        }
        let height = Height { estimate, sights_seen: Reverse(seen.count_ones(..)) };
        stages[at.index()] = Rc::new(Stage { state: Some(at), seen, plan, wanted });
        Ok(Some(height))
    }

    /// Finds the move that led into it, and if the plan asked for that move, learns from it.
    fn look_into_dead_end(
        &mut self,
        at: StateId,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (tree, stage) = (&self.expedition.tree, &self.expedition.stages[at.index()]);
        let since = tree.ancestors(at).take_while(|&it| Some(it) != stage.state).collect_vec();
        let is_lost = |&it: &StateId| relaxation.may_win(&tree[it], &[], budget) == Ok(false);
        let first_lost = since[since[1..].partition_point(is_lost)];
        let (before, id) = tree.parent(first_lost);
        if stage.plans(id) {
            let after = &tree[first_lost];
            self.lessons.learn_from_dead_end(relaxation, (&tree[before], id), after, budget)?;
        }
        Ok(())
    }

    /// Queues where each move leads, if that is rare. Returns a win if one of them makes it.
    fn expand(
        &mut self,
        height: Height,
        Entry { strays, state: at, .. }: Entry,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (model, stage) = (self.model, Rc::clone(&self.expedition.stages[at.index()]));
        let before = self.expedition.tree[at].to_vec();
        let (mut open, mut after) = (Vec::new(), before.clone());
        model.open_moves(&before, &mut open, budget)?;
        open.sort_by_cached_key(|_| self.rng.next_u32());
        for id in open {
            after.copy_from_slice(&before);
            let outcome = model.step(&mut after, id, budget)?;
            if outcome.wins() {
                return Ok(Some(self.expedition.tree.path(at, id)));
            } else if !outcome.goes_on() && stage.plans(id) {
                self.lessons.learn_from_death(relaxation, (&before, id), budget)?;
            }
            if !outcome.goes_on() || model[id].is_probe || self.expedition.tree.contains(&after) {
                continue;
            }
            let familiarity =
                self.expedition.plateaus.meet(height, (&self.sights, &after), budget)?;
            if self.is_rare(familiarity) {
                let entry = Entry {
                    familiarity,
                    strays: strays.saturating_add(stage.stray(model, id)),
                    is_placed: !stage.is_passed(&self.sights, &before, &after),
                    state: self.expedition.add(&after, (at, id), budget)?,
                };
                self.expedition.plateaus.push(height, entry);
            }
        }
        Ok(None)
    }
}
