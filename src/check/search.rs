//! How far the search for traps has gone, and what remains once the allowed clocks are set aside.

use itertools::Itertools;
use serde::Serialize;

use super::allow::Allowances;
use super::proof::{Proof, Traps};
use super::trap;
use crate::prove::{Budget, Detail, Goal, Prover, Trap};
use crate::text::{self, brief};
use crate::world::{Name, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Depth {
    /// Every trap is known.
    Complete,
    Thorough,
    Slight,
}

/// It serializes as `trap_search` in `advc check --format json`.
#[derive(Debug, Serialize)]
pub(crate) struct TrapSearch {
    pub(crate) depth: Depth,
    plays: usize,
    situations: usize,
    /// The clocks that can run out, and that the author allows to.
    pub(crate) allowed_clocks: Vec<String>,
    pub(crate) other_traps: Traps,
}

fn allowed_clock(world: &World, trap: &Trap, allowances: &Allowances) -> Option<Name> {
    // A clock of flags has no end that could be put off, so nothing is proved apart from it.
    let clock = trap.run_out().filter(|name| matches!(name, Name::Counter(_)));
    clock.filter(|_| trap::report(world, [trap]).iter().all(|it| allowances.cover(it)))
}

/// If the only traps that were found are allowed clocks, tries to prove that there are no others.
pub(super) fn look_past_clocks(
    world: &World,
    goal: &Goal,
    proof: &mut Proof,
    allowances: &Allowances,
    budget: &mut Budget,
) {
    let findings = &mut proof.findings;
    let clocks: Option<Vec<Name>> =
        findings.traps.iter().map(|it| allowed_clock(world, it, allowances)).collect();
    if let Some(clocks) = clocks.filter(|clocks| !clocks.is_empty() && !findings.has_every_trap) {
        let prover = Prover::new(world, goal.clone(), Detail::WhatChanges);
        findings.has_every_trap = prover.prove_safe_but_for(clocks, findings, budget).is_ok();
    }
}

impl TrapSearch {
    /// None unless the world can be won.
    pub(super) fn new(world: &World, proof: &Proof, allowances: &Allowances) -> Option<Self> {
        proof.traps()?;
        let (findings, ground) = (&proof.findings, &proof.findings.ground);
        let clocks =
            findings.traps.iter().map(|it| allowed_clock(world, it, allowances)).collect_vec();
        let depth = match () {
            () if findings.has_every_trap => Depth::Complete,
            () if ground.is_thorough() => Depth::Thorough,
            () => Depth::Slight,
        };
        let other_traps = match depth {
            _ if clocks.contains(&None) => Traps::Found,
            Depth::Complete => Traps::None,
            _ => Traps::Undecided,
        };
        let allowed_clocks =
            clocks.into_iter().flatten().unique().map(|it| brief(world.spelling(it))).collect();
        Some(Self {
            depth,
            plays: ground.plays,
            situations: ground.situations(),
            allowed_clocks,
            other_traps,
        })
    }

    /// "FUEL runs out", if a clock is allowed to.
    pub(super) fn exception(&self) -> Option<String> {
        let clocks = text::list(&self.allowed_clocks, "or");
        (!clocks.is_empty()).then(|| format!("{clocks} runs out"))
    }
}
