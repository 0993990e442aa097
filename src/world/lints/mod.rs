//! The lints that read a resolved world without playing it.

pub(crate) mod case_mismatch;
pub(crate) mod comment_in_name;
pub(crate) mod dead_line;
pub(crate) mod free_wait;
pub(crate) mod missing_name;
pub(crate) mod story_syntax;
pub(crate) mod synonyms;
pub(crate) mod texts;
pub(crate) mod topic_list;

use super::World;

pub(super) fn run(world: &mut World) {
    let lints = [
        case_mismatch::run,
        dead_line::run,
        free_wait::run,
        missing_name::run,
        synonyms::run,
        texts::run,
        topic_list::run,
    ];
    let found: Vec<_> = lints.iter().flat_map(|run| run(world)).collect();
    world.diagnostics.extend(found);
    comment_in_name::explain(world);
    story_syntax::explain(world);
}
