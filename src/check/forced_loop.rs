//! FORCED moves that never end.

use super::consequences::OwnFindings;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::prove::Runaway;
use crate::world::World;

pub(super) static FORCED_LOOP: Lint = Lint {
    code: "forced-loop",
    severity: Severity::Error,
    about: "Some play sets off FORCED lines that lead back to each other for ever, or for more \
        than a million moves. advc takes such a command back; course interpreters hang.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nUP 2\n\n2\n-\nYou slip.\n-----\nFORCED 2\n"),
    good: Example::rooms(
        "1\nHall\nA bare hall.\n-----\nUP 2\n\n2\n-\nYou slip.\n-----\nFORCED 1\n",
    ),
    ..Lint::PLAIN
};

pub(super) fn report(world: &World, own: &OwnFindings) -> Vec<Diagnostic> {
    let finding = |runaway: &Runaway| {
        let (span, room) = (world.syntax(runaway.line).span, world[runaway.line].owner);
        let (fault, label) = if runaway.is_only_too_long {
            ("pass the limit of 1,000,000 in one turn", "play keeps coming back to this line")
        } else {
            ("never end", "play comes back to this line with nothing changed")
        };
        let message = format!("the FORCED moves through {} {fault}", world.owner_title(room));
        let found = Diagnostic::new(&FORCED_LOOP, span, message)
            .label(label)
            .subject(world.owner_id(room))
            .help("lead one of these lines to a room with a prompt, or give it a need");
        runaway.commands.clone().into_iter().fold(found, Diagnostic::witness)
    };
    own.loops.iter().copied().map(finding).collect()
}
