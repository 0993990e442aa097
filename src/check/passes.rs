//! The proof that `check` makes: for a careful player first, then apart from the clocks that may run
//! out, and then for a player who puts down anything anywhere.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::allow::Allowances;
use super::left_behind::LEFT_BEHIND;
use super::options::Options;
use super::proof::{Drops, Proof, Verdict};
use super::trap::{self, Likeness};
use crate::prove::{Budget, Detail, Findings, Goal, Prover, Questions, Trap};
use crate::world::{Effect, Location, Name, Place, World};

pub(super) struct Passes<'a> {
    pub(super) goal: &'a Option<Goal>,
    pub(super) options: &'a Options,
    pub(super) allowances: &'a Allowances<'a>,
    pub(super) cancelled: &'a Arc<AtomicBool>,
}

/// The clock that the trap is the running out of, if the author allows that. A clock of flags has no
/// end that could be put off, so nothing is proved apart from it.
pub(super) fn allowed_clock(world: &World, trap: &Trap, allowances: &Allowances) -> Option<Name> {
    let clock = trap.run_out().filter(|name| matches!(name, Name::Counter(_)));
    clock.filter(|_| allowances.cover_at(&trap::TRAP, trap::span(world, trap)))
}

/// A line can put even a fixed thing into the hand.
fn has_anything_to_drop(world: &World) -> bool {
    let may_give = |it: &Effect| {
        matches!(it, Effect::Move(_, Location::Fixed(Place::Held) | Location::With(_)))
    };
    world.objects.iter().any(|object| !object.is_fixed() || object.start == Place::Held)
        || world.lines.iter().flat_map(|line| &line.effects).any(may_give)
}

impl Passes<'_> {
    /// The `observer` is shown a careful player's traps as they are found.
    pub(super) fn prove(&self, world: &World, observer: Option<&dyn Fn(&Findings)>) -> Proof {
        let goal = self.goal.clone().unwrap_or_default();
        let mut prover = Prover::new(world, goal, Detail::WhatChanges);
        prover.observer = observer;
        let (has_goal, drops) = (self.goal.is_some(), self.options.drops);
        let mut proof = Proof::by(&prover, has_goal, drops, &mut self.budget(1));
        if proof.verdict() != Verdict::Winnable {
            return proof;
        }
        if let Some(observer) = prover.observer.take().filter(|_| !proof.findings.traps.is_empty())
        {
            observer(&proof.findings);
        }
        self.look_past_clocks(world, &prover, &mut proof.findings);
        let Findings { counts_drops, covers_drops, win, .. } = &proof.findings;
        let is_won_at_once = win.as_ref().is_some_and(|win| win.commands.is_empty());
        if *counts_drops || *covers_drops || is_won_at_once || !has_anything_to_drop(world) {
            proof.drops = Drops::Covered;
        } else if !self.allowances.cover_all(&LEFT_BEHIND) {
            proof.drops = self.count_drops(world, &prover, &mut proof.findings);
        }
        proof.is_faulty = prover.is_faulty();
        proof
    }

    /// One of so many parts of the budget that was asked for.
    pub(super) fn budget(&self, parts: u64) -> Budget {
        Budget::cancellable(self.options.budget / parts, Arc::clone(self.cancelled))
    }

    /// None unless every trap is a clock that may run out.
    fn allowed_clocks(&self, world: &World, findings: &Findings) -> Option<Vec<Name>> {
        findings.traps.iter().map(|trap| allowed_clock(world, trap, self.allowances)).collect()
    }

    fn look_past_clocks(&self, world: &World, prover: &Prover, findings: &mut Findings) {
        let clocks = self.allowed_clocks(world, findings).unwrap_or_default();
        if !clocks.is_empty() && !findings.has_every_trap {
            _ = prover.prove_safe_but_for(clocks, findings, &mut self.budget(1));
        }
    }

    /// Traps that turn out to need no careless drop are added to those of the `careful` player.
    fn count_drops(&self, world: &World, prover: &Prover, careful: &mut Findings) -> Drops {
        let is_careful_safe =
            careful.has_every_trap && self.allowed_clocks(world, careful).is_some();
        if is_careful_safe {
            let mut findings = careful.with_drops(world, Questions::Traps);
            self.look_past_clocks(world, prover, &mut findings);
            if findings.has_every_trap {
                return Drops::Covered;
            }
        }
        // An author who accepts some losses must be told of all the others.
        let accepts_some = self.allowances.cover_some(&LEFT_BEHIND);
        let questions = if accepts_some { Questions::Traps } else { Questions::SomeTraps };
        let budget = &mut self.budget(if is_careful_safe { 1 } else { 4 });
        let mut findings = prover.inquire_with_drops(careful, questions, budget);

        let known: FxHashSet<_> = careful.traps.iter().map(|it| Likeness::of(world, it)).collect();
        let (careless, others): (Vec<Trap>, Vec<Trap>) = (findings.traps.drain(..))
            .filter(|trap| !known.contains(&Likeness::of(world, trap)))
            .partition(|trap| {
                !trap.witness.careless_drops(world).is_empty()
                    && allowed_clock(world, trap, self.allowances).is_none()
            });
        careful.traps.extend(others);
        let careless = careless.into_iter().sorted_by_key(|it| it.witness.commands.len()).collect();
        let left_behind = prover.left_behind(careless, &mut self.budget(10));
        Drops::Searched { findings: Box::new(findings), left_behind }
    }
}
