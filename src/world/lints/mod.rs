//! The lints that read a resolved world without playing it.

pub(crate) mod case_mismatch;
pub(crate) mod dead_line;
pub(crate) mod missing_name;
pub(crate) mod synonyms;

use super::World;
use crate::diagnostic::Diagnostic;

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    [case_mismatch::run, dead_line::run, missing_name::run, synonyms::run]
        .iter()
        .flat_map(|run| run(world))
        .collect()
}
