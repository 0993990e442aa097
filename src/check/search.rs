//! How far the search for traps has gone, and what remains once the allowed clocks are set aside.

use itertools::Itertools;
use serde::Serialize;

use super::allow::Allowances;
use super::proof::{Proof, Traps};
use super::trap;
use crate::prove::Trap;
use crate::text::{self, brief};
use crate::world::World;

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

impl TrapSearch {
    /// None unless the world can be won.
    pub(super) fn new(world: &World, proof: &Proof, allowances: &Allowances) -> Option<Self> {
        proof.traps()?;
        let (findings, ground) = (&proof.findings, &proof.findings.ground);
        let allowed_clock = |it: &Trap| {
            let is_allowed = || trap::report(world, [it]).iter().all(|it| allowances.cover(it));
            it.cause.timer.filter(|_| is_allowed()).map(|clock| brief(world.spelling(clock)))
        };
        let clocks = findings.traps.iter().map(allowed_clock).collect_vec();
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
        let allowed_clocks = clocks.into_iter().flatten().unique().collect();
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
