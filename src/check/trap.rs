//! Points of no return.

use indexmap::IndexMap;
use itertools::Itertools;

use super::consequences::OwnFindings;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::game::{Action, Event};
use crate::prove::Trap;
use crate::text::{self, brief};
use crate::world::{FactId, Place, Trigger, World};

const LAMP: &str = "LAMP\na lamp\n1\n";

pub(super) static TRAP: Lint = Lint {
    code: "trap",
    severity: Severity::Warning,
    about: "The world can be won, but after this move it no longer can, and the game goes on: \
        the player is stuck without knowing it. Dying is no trap. Only `--drops` counts players \
        who got stuck by putting something down. Add a way back, or let the move need what it \
        would leave behind.",
    bad: Example::rooms(
        "1\nHall\nA bare hall.\n-----\nDOWN 2\n\n2\nPit\nA dark pit.\n-----\nOUT WIN/LAMP\n",
    )
    .objects(LAMP),
    good: Example::rooms(
        "1\nHall\nA bare hall.\n-----\nDOWN 2/LAMP\n\n2\nPit\nA dark pit.\n-----\nOUT WIN/LAMP\n",
    )
    .objects(LAMP),
};

pub(super) fn report(world: &World, own: &OwnFindings) -> Vec<Diagnostic> {
    // `DOWN 5` and `JUMP 5` are two words for one move.
    let mut moves: IndexMap<_, Vec<&Trap>> = IndexMap::new();
    for &trap in &own.traps {
        let same = match trap.crossing() {
            (_, Some(Action::Fire(line))) => {
                Ok((world[line].room, world[line].destination, &world[line].effects))
            }
            handling => Err(handling),
        };
        moves.entry(same).or_default().push(trap);
    }
    moves.into_values().filter_map(|alike| explain(world, alike)).collect()
}

fn explain(world: &World, mut alike: Vec<&Trap>) -> Option<Diagnostic> {
    alike.sort_by_key(|trap| trap.line());
    let (trap, line) = (alike[0], alike[0].line()?);
    let command = |trap: &Trap| match trap.crossing().1 {
        Some(Action::Fire(line)) => match world[line].trigger {
            Trigger::Round { won: true } => "winning at RPSLS".into(),
            Trigger::Round { won: false } => "losing at RPSLS".into(),
            Trigger::Any => "any other word".into(),
            _ => world.command_of(line),
        },
        _ => brief(trap.witness.commands.last().map_or("", String::as_str)),
    };
    let message = format!("after {} here, the game can no longer be won", command(trap));
    let landing = world.room_title(trap.witness.state.room());
    let mut found = Diagnostic::new(&TRAP, world.motion(line).span, message)
        .subject(world.room_id(trap.room))
        .label(match trap.one_way {
            true => format!("there is no way back from {landing}"),
            false => "this cannot be undone".into(),
        });
    if !trap.needed.is_empty() {
        let names = text::and_list(trap.needed.iter().map(|&fact| whereabouts(world, trap, fact)));
        let verb = if trap.needed.len() == 1 { "is" } else { "are" };
        found = found.help(format!("{names} {verb} still needed"));
    }
    let others = text::and_list(alike.iter().map(|trap| command(trap)).unique().skip(1));
    if !others.is_empty() {
        found = found.help(format!("the same goes for {others}"));
    }
    Some(found.witness(trap.witness.commands.clone()))
}

fn whereabouts(world: &World, trap: &Trap, fact: FactId) -> String {
    let name = brief(world.fact_name(fact));
    let mut lines = trap.witness.last_events.iter().filter_map(Event::line);
    let is_removed = lines.any(|line| world[line].effects.iter().any(|it| it.fact == fact));
    match trap.witness.state.place(fact) {
        Place::In(room) => format!("{name} (in {})", world.room_aside(room)),
        _ if is_removed => format!("{name} (which this takes away)"),
        _ => name,
    }
}
