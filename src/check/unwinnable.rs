//! A goal that no play reaches.

use super::obstacle::Obstacles;
use super::unreachable::Regions;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::prove::Goal;
use crate::world::{Destination, Ending, LineId, World};

const GATE: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nOUT WIN/KEY\n");

pub(super) static UNWINNABLE: Lint = Lint {
    code: "unwinnable",
    severity: Severity::Error,
    about: "The world has a goal, a `WIN` line or the room named by `--goal`, and it is proved \
        that no list of commands reaches it. The help names the first obstacle.",
    bad: GATE.objects("KEY\na key\nNOWHERE\n"),
    good: GATE.objects("KEY\na key\n1\n"),
};

pub(super) fn report(
    world: &World,
    goal: Goal,
    obstacles: &Obstacles,
    regions: &mut Regions,
) -> Diagnostic {
    let wins = |&line: &LineId| world[line].destination == Destination::End(Ending::Won);
    let win = world.line_ids().filter(wins).min_by_key(|&line| !obstacles.is_in_reach(line));
    let (room, span, label) = match (goal.room, win) {
        (Some(room), _) => (room, world.room_syntax(room).id, "no play enters this room"),
        (None, Some(line)) => (world[line].room, world.motion(line).span, "this never fires"),
        (None, None) => unreachable!("a goal is a room or a WIN line"),
    };
    let found = Diagnostic::new(&UNWINNABLE, span, "no play wins this game")
        .label(label)
        .subject(world.room_id(room));
    if let Some(line) = win.filter(|&line| goal.room.is_none() && obstacles.is_in_reach(line)) {
        return found.help(obstacles.reason(line));
    }
    let found = match regions.around(room).map(|region| region.entrances.first()) {
        Some(Some(&line)) => found
            .related(world.motion(line).span, "play gets no further than this line")
            .help(obstacles.reason(line)),
        Some(None) => found.help("no line leads to its room from a room that is reached"),
        None => found.help("another fault in this report cuts off its room"),
    };
    regions.subsume(room);
    found
}
