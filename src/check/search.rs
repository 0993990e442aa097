//! How far the search for traps has gone, and what remains once the allowed ones are set aside.

use itertools::Itertools;
use serde::Serialize;

use super::allow::Allowances;
use super::left_behind;
use super::passes::allowed_clock;
use super::proof::{Drops, Proof, Traps};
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

/// Where the author accepts that things are left behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Acceptance {
    Nowhere,
    Somewhere,
    Everywhere,
}

/// It serializes as `trap_search` in `advc check --format json`.
#[derive(Debug, Serialize)]
pub(crate) struct TrapSearch {
    pub(crate) depth: Depth,
    plays: usize,
    situations: usize,
    /// The clocks that can run out, and that the author allows to.
    allowed_clocks: Vec<String>,
    allowed_left_behind: Acceptance,
    /// Apart from both of those.
    pub(crate) other_traps: Traps,
    /// The same for a player who puts things down only with full hands.
    pub(crate) careful_traps: Traps,
}

impl TrapSearch {
    /// None unless the world can be won.
    pub(super) fn new(world: &World, proof: &Proof, allowances: &Allowances) -> Option<Self> {
        proof.traps()?;
        let findings = &proof.findings;
        let clocks =
            findings.traps.iter().map(|it| allowed_clock(world, it, allowances)).collect_vec();
        let left_behind = left_behind::report(world, proof.left_behind());
        let accepted = left_behind.iter().filter(|it| allowances.cover(it)).count();
        let has_other = clocks.contains(&None) || accepted < left_behind.len();
        // Whoever has something to mend is not promised every way to leave a thing behind.
        let unfinished = proof.unfinished().filter(|_| !has_other || !findings.has_every_trap);
        let depth = match unfinished {
            None => Depth::Complete,
            Some(search) if search.coverage.is_thorough() => Depth::Thorough,
            Some(_) => Depth::Slight,
        };
        let coverage = &unfinished.unwrap_or(findings).coverage;
        Some(Self {
            depth,
            plays: coverage.plays,
            situations: coverage.situations(),
            allowed_left_behind: match proof.drops {
                Drops::Uncounted => Acceptance::Everywhere,
                _ if accepted > 0 => Acceptance::Somewhere,
                _ => Acceptance::Nowhere,
            },
            other_traps: Traps::new(has_other, depth == Depth::Complete),
            careful_traps: Traps::new(clocks.contains(&None), findings.has_every_trap),
            allowed_clocks: (clocks.into_iter().flatten().unique())
                .map(|clock| brief(world.spelling(clock)))
                .collect(),
        })
    }

    /// Only a careful player is proved safe, and no finding says why.
    pub(super) fn are_drops_undecided(&self) -> bool {
        (self.careful_traps, self.other_traps) == (Traps::None, Traps::Undecided)
    }

    /// " unless FUEL runs out", if a clock is allowed to.
    pub(super) fn unless_clocks(&self) -> String {
        let clocks = text::list(&self.allowed_clocks, "or");
        if clocks.is_empty() { clocks } else { format!(" unless {clocks} runs out") }
    }

    /// Every exception that the author has made.
    pub(super) fn unless(&self) -> String {
        let clocks = self.unless_clocks();
        let joint = if clocks.is_empty() { " unless" } else { " or" };
        match self.allowed_left_behind {
            Acceptance::Nowhere => clocks,
            Acceptance::Somewhere => {
                format!("{clocks}{joint} something is left behind where that is allowed")
            }
            Acceptance::Everywhere => format!("{clocks}{joint} something is left behind"),
        }
    }
}
