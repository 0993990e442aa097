//! A WAIT line that only speaks, in a story where turns matter.

use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::world::{LineId, Trigger, World};

pub(crate) static FREE_WAIT: Lint = Lint {
    code: "free-wait",
    severity: Severity::Warning,
    about: "A line that only speaks costs no turn, even if its command is WAIT. So this one stops \
        the clock: no `EACH_TURN` line fires however long the player waits. Give it the destination \
        `HERE`, or replace the usual answer with `reply waited: \"…\"`.",
    bad: Example::rooms(
        "[story]\ncounter: HOUR 0..2\n\n1\nHall\nA bare hall.\n-----\nWAIT: \"You wait.\"\nEACH_TURN: HOUR+=1\nOUT: 0/HOUR=2\n",
    ),
    good: Example::rooms(
        "[story]\ncounter: HOUR 0..2\n\n1\nHall\nA bare hall.\n-----\nWAIT: HERE \"You wait.\"\nEACH_TURN: HOUR+=1\nOUT: 0/HOUR=2\n",
    ),
    ..Lint::PLAIN
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let Some(wait) = world.vocabulary.phrase("WAIT").filter(|_| world.is_story()) else {
        return Vec::new();
    };
    let has_clock =
        world.lines.iter().any(|it| it.trigger == Trigger::EachTurn && it.takes_a_turn());
    let is_free = |&line: &LineId| {
        let is_wait = |it| it == Trigger::Phrase(wait) || it == Trigger::Prefix(wait);
        has_clock && !world[line].takes_a_turn() && world[line].triggers().any(is_wait)
    };
    let finding = |line: LineId| {
        Diagnostic::new(
            &FREE_WAIT,
            world.syntax(line).span,
            "no time passes while the player waits here",
        )
        .label("a line that only speaks costs no turn")
        .subject(world.owner_id(world[line].owner))
        .help("give it the destination `HERE`, as in `WAIT: HERE \"You wait.\"`")
    };
    world.line_ids().filter(is_free).map(finding).collect()
}
