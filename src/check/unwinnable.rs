//! A goal that no play reaches, and a `WIN` line that no play fires.

use super::obstacle::Obstacles;
use super::unreachable::Regions;
use super::what_if;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::prove::{Budget, Goal};
use crate::text::count;
use crate::world::{LineId, Owner, World};

const GATE: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nOUT WIN/KEY\n");

pub(super) static UNWINNABLE: Lint = Lint {
    code: "unwinnable",
    severity: Severity::Error,
    about: "The world has a goal, a `WIN` line or the room named by `--goal`, and it is proved \
        that no list of commands reaches it. The help names the first obstacle.",
    bad: GATE.objects("KEY\na key\nNOWHERE\n"),
    good: GATE.objects("KEY\na key\n1\n"),
    ..Lint::PLAIN
};

pub(super) static UNREACHABLE_WIN: Lint = Lint {
    code: "unreachable-win",
    severity: Severity::Warning,
    about: "The game can be won, but it is proved that no play fires this `WIN` line, so nobody \
        sees its ending. The help names the first obstacle.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT WIN\nUP WIN/KEY\n")
        .objects("KEY\na key\nNOWHERE\n"),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT WIN\nUP WIN/KEY\n")
        .objects("KEY\na key\n1\n"),
    ..Lint::PLAIN
};

/// A line in a room that nobody enters, or that has a fault of its own, is spoken for already.
pub(super) fn lost_endings(
    world: &World,
    lines: &[LineId],
    obstacles: &Obstacles,
    faults: &[Diagnostic],
    budget: &mut Budget,
) -> Vec<Diagnostic> {
    let is_news = |&&line: &&LineId| {
        let span = world.syntax(line).span;
        let marks_it = |it: &Diagnostic| {
            let mut spans = it.related.iter().map(|it| it.span).chain([it.span()]);
            spans.any(|it| span.touches(it.start))
        };
        obstacles.is_in_reach(line) && !faults.iter().any(marks_it)
    };
    let finding = |&line: &LineId| {
        Diagnostic::new(&UNREACHABLE_WIN, world.syntax(line).span, "no play wins by this line")
            .label("this never fires")
            .subject(world.owner_id(world[line].owner))
            .help(obstacles.reason_for_ending(line, budget))
    };
    lines.iter().filter(is_news).map(finding).collect()
}

pub(super) fn report(
    world: &World,
    goal: &Goal,
    obstacles: &Obstacles,
    regions: &mut Regions,
    budget: &mut Budget,
) -> Diagnostic {
    let win = world.win_lines().min_by_key(|&line| !obstacles.is_in_reach(line));
    let (owner, span, label) = match (goal.rooms.first().copied(), win) {
        (Some(room), _) => {
            (Owner::Room(room), world.room_syntax(room).id, "no play enters this room")
        }
        (None, Some(line)) => (world[line].owner, world.syntax(line).span, "this never fires"),
        (None, None) => unreachable!("a goal is a room or a WIN line"),
    };
    let found = Diagnostic::new(&UNWINNABLE, span, "no play wins this game")
        .label(label)
        .subject(world.owner_id(owner));
    if let Some(line) = win.filter(|&line| goal.rooms.is_empty() && obstacles.is_in_reach(line)) {
        return found.help(obstacles.reason_for_ending(line, budget));
    }
    let clock = what_if::too_short_a_clock(world, goal, budget);
    let Owner::Room(room) = owner else { return clock.into_iter().fold(found, Diagnostic::help) };
    let (found, reason) = match regions.around(room).map(|region| region.entrances.first()) {
        Some(Some(&line)) => (
            found.related(world.syntax(line).span, "play gets no further than this line"),
            obstacles.reason(line),
        ),
        Some(None) => (found, "no line leads to its room from a room that is reached".into()),
        None => (found, "another fault in this report cuts off its room".into()),
    };
    let mut found = found.help(clock.unwrap_or(reason));
    if let Some(region) = regions.around(room).filter(|region| !region.findings[0].subsumed) {
        found.message += &format!("; cut off on the way: {}", count(region.rooms.len(), "room"));
    }
    regions.subsume(room);
    found
}
