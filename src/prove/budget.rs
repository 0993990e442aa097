//! Work is counted, never timed, so that a proof gives the same answer on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Why a question stays open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unsettled {
    /// The budget ran out. With more, the same search may get further.
    Exhausted,
    /// The search does not apply to this world, or has nothing more to try.
    Unsuited,
    /// The rules rejected a play that a search found, or the checker a proof, which only a bug of ours can cause.
    Rejected,
}

#[derive(Debug)]
pub(crate) struct Budget {
    left: u64,
    /// With less than this left, a search should pause where it loses nothing by that.
    pause_below: u64,
    cancelled: Option<Arc<AtomicBool>>,
}

impl Budget {
    pub(crate) const DEFAULT: u64 = 100_000_000;
    /// What a move or a command costs when it is kept, so that the budget bounds memory too.
    pub(crate) const STORED_STEP: usize = 32;

    pub(crate) fn new(units: u64) -> Self {
        Self { left: units, pause_below: 0, cancelled: None }
    }

    /// A budget that also runs out as soon as `cancelled` is set.
    pub(crate) fn cancellable(units: u64, cancelled: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(cancelled), ..Self::new(units) }
    }

    /// Another budget, which is cancelled with this one.
    pub(crate) fn apart(&self, units: u64) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::new(units) }
    }

    pub(crate) fn spend(&mut self, units: usize) -> Result<(), Unsettled> {
        let cancelled = self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        let left = self.left.checked_sub(units as u64).filter(|_| !cancelled);
        self.left = left.unwrap_or(0);
        left.map(drop).ok_or(Unsettled::Exhausted)
    }

    pub(crate) fn extend(&mut self, units: u64) {
        self.left = self.left.saturating_add(units).min(u64::MAX / 2);
    }

    pub(crate) fn left(&self) -> u64 {
        self.left
    }

    /// For work that is bounded by other means.
    pub(crate) fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    pub(crate) fn at_most<T>(&mut self, units: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(self.left.saturating_sub(units), work)
    }

    /// Runs `work` on at most so many `units`. None if those were too few; the error if nothing is left.
    pub(crate) fn attempt<T>(
        &mut self,
        units: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Unsettled>,
    ) -> Result<Option<T>, Unsettled> {
        let result = self.at_most(units, work).ok();
        if result.is_none() && self.left == 0 { Err(Unsettled::Exhausted) } else { Ok(result) }
    }

    /// Lets `work` spend at most one of so many `parts` of what is left.
    pub(crate) fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(self.left - self.left / parts, work)
    }

    /// Asks `work` to pause after so many `units`.
    pub(crate) fn turn<T>(&mut self, units: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(0, |budget| {
            budget.pause_below = budget.left.saturating_sub(units);
            work(budget)
        })
    }

    /// Fails once the turn is over.
    pub(crate) fn may_go_on(&self) -> Result<(), Unsettled> {
        if self.left > self.pause_below { Ok(()) } else { Err(Unsettled::Exhausted) }
    }

    /// For `work` that has no point at which to pause: stops it when the turn is over.
    pub(crate) fn within_turn<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(self.pause_below.min(self.left), work)
    }

    fn keeping<T>(&mut self, kept: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let pause_below = std::mem::take(&mut self.pause_below);
        self.left -= kept;
        let result = work(self);
        (self.left, self.pause_below) = (self.left.saturating_add(kept), pause_below);
        result
    }
}
