//! Questions about play. `docs/prover.md` is the guide.

mod budget;
mod locks;

pub(crate) use budget::{Budget, Exhausted};
pub(crate) use locks::{Detail, Goal, Mark, Prover, Survey, Trap, Witness};
