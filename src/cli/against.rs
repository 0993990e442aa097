//! `test --against`: the same commands, typed into someone else's interpreter.

use std::path::Path;

use super::output::{self, Stop};
use crate::load::shown;
use crate::rubric::{self, Examiner};
use crate::text::brief;
use crate::transcript::Recording;
use crate::world::World;

/// Returns whether the program answered every command rightly.
pub(super) fn compare(
    mut examiner: Examiner,
    world: &World,
    recording: &Recording,
    path: &Path,
) -> Result<bool, Stop> {
    let Some((typed, failure)) = rubric::first_failure(world, recording, &mut examiner) else {
        output::say(format!("ok       {}", shown(path)))?;
        return Ok(true);
    };
    let when = match typed.checked_sub(1) {
        Some(last) => format!("after command {typed}, `{}`", brief(&recording.commands[last])),
        None => "at the start".into(),
    };
    output::say(format!("FAILED   {}: {when}", shown(path)))?;
    failure.lines().try_for_each(|line| output::say(format!("  {line}")))?;
    Ok(false)
}
