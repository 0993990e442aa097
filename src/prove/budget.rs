//! Work is counted, never timed, so that a proof gives the same answer on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The budget ran out, so the question stays open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted;

#[derive(Debug)]
pub(crate) struct Budget {
    left: u64,
    cancelled: Option<Arc<AtomicBool>>,
}

impl Budget {
    pub(crate) const DEFAULT: u64 = 100_000_000;
    /// What a move or a command costs when it is kept, so that the budget bounds memory too.
    pub(crate) const STORED_STEP: usize = 32;
    /// The most memory that a unit of work can keep.
    pub(crate) const BYTES_PER_UNIT: u64 = 5;

    pub(crate) fn new(units: u64) -> Self {
        Self { left: units, cancelled: None }
    }

    /// A budget that also runs out as soon as `cancelled` is set.
    pub(crate) fn cancellable(units: u64, cancelled: Arc<AtomicBool>) -> Self {
        Self { left: units, cancelled: Some(cancelled) }
    }

    pub(crate) fn spend(&mut self, units: usize) -> Result<(), Exhausted> {
        let cancelled = self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        let left = self.left.checked_sub(units as u64).filter(|_| !cancelled);
        self.left = left.unwrap_or(0);
        left.map(drop).ok_or(Exhausted)
    }

    pub(crate) fn left(&self) -> u64 {
        self.left
    }

    /// Takes out one of so many `parts` of what is left, to be spent side by side with the rest.
    pub(crate) fn split_off(&mut self, parts: u64) -> Self {
        let part = self.left / parts;
        self.left -= part;
        Self { left: part, cancelled: self.cancelled.clone() }
    }

    pub(crate) fn absorb(&mut self, unspent: Self) {
        self.left += unspent.left;
    }

    pub(crate) fn at_most<T>(&mut self, units: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(self.left.saturating_sub(units), work)
    }

    /// Lets `work` spend at most one of so many `parts` of what is left.
    pub(crate) fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(self.left - self.left / parts, work)
    }

    /// Lets `work` spend all but one of so many `parts` of what is left.
    pub(crate) fn leaving<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping(self.left / parts, work)
    }

    fn keeping<T>(&mut self, kept: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.left -= kept;
        let result = work(self);
        self.left += kept;
        result
    }
}
