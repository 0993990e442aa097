//! Points of no return.

use indexmap::IndexMap;
use itertools::Itertools;

use super::retelling::shown_by;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::game::{Action, Event};
use crate::prove::{Identity, Lateness, Loss, Trap};
use crate::text::{self, brief};
use crate::world::{Destination, Effect, LineId, Name, Owner, Place, Trigger, World};

const LAMP: &str = "LAMP\na lamp\n1\n";
pub(super) const OPEN_PIT: Example = Example::rooms(
    "1\nHall\nA bare hall.\n-----\nDOWN 2\n\n2\nPit\nA dark pit.\n-----\nOUT WIN/LAMP\n",
);
pub(super) const GUARDED_PIT: Example = Example::rooms(
    "1\nHall\nA bare hall.\n-----\nDOWN 2/LAMP\n\n2\nPit\nA dark pit.\n-----\nOUT WIN/LAMP\n",
);

pub(super) static TRAP: Lint = Lint {
    code: "trap",
    severity: Severity::Warning,
    about: "The world can be won, but after this move it no longer can, and the game goes on: \
        the player is stuck without knowing it. Dying is no trap. One that takes a needless \
        DROP or PUT is reported as `left-behind`, unless `--drops` is given. Add a way back, or let the \
        move need what it would leave behind. A clock that can run out is one finding, on its \
        counter; `# advc: allow(trap)` there accepts the losses that come of its reaching its end. A \
        deadline short of that is a finding of its own, on the line that sets it. Where the message says \"lost by here\", it is \
        proved that the game is lost, but not which move lost it.",
    bad: OPEN_PIT.objects(LAMP),
    good: GUARDED_PIT.objects(LAMP),
    ..Lint::PLAIN
};

/// What makes several traps one finding.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Likeness<'w> {
    /// `DOWN 5` and `JUMP 5` are two words for one move.
    Move(Owner, Destination, &'w [Effect]),
    Culprit(LineId),
    Other(Identity),
}

impl<'w> Likeness<'w> {
    pub(super) fn of(world: &'w World, trap: &Trap) -> Self {
        let deadline = match trap.cause.timer {
            Some((_, Lateness::Deadline(line))) => line,
            _ => None,
        };
        match (trap.identity(), trap.cause.culprit.or(deadline)) {
            (_, Some(culprit)) => Self::Culprit(culprit),
            (Identity::Line(line), _) => {
                Self::Move(world[line].owner, world[line].destination, &world[line].effects)
            }
            (other, _) => Self::Other(other),
        }
    }
}

pub(super) fn report<'t>(
    world: &World,
    traps: impl IntoIterator<Item = &'t Trap>,
) -> Vec<Diagnostic> {
    let mut moves: IndexMap<_, Vec<&Trap>> = IndexMap::new();
    for trap in traps {
        moves.entry(Likeness::of(world, trap)).or_default().push(trap);
    }
    moves.into_values().map(|alike| explain(world, alike)).collect()
}

fn explain(world: &World, mut alike: Vec<&Trap>) -> Diagnostic {
    if alike[0].cause.culprit.is_none() {
        alike.sort_by_key(|trap| trap.line());
    }
    let trap = alike[0];
    let mut found = match trap.cause.timer {
        Some((clock, Lateness::RunsOut)) => out_of_time(world, trap, clock),
        Some((clock, Lateness::Deadline(line))) => missed_deadline(world, trap, clock, line),
        None => point_of_no_return(world, trap),
    };
    let others = text::and_list(alike.iter().map(|trap| command(world, trap)).unique().skip(1));
    if !others.is_empty() && trap.cause.timer.is_none() {
        found = found.help(format!("the same goes for {others}"));
    }
    if !trap.is_exact {
        found = found.help("the game is lost by here; the fatal move may be an earlier one");
    }
    shown_by(found, world, &trap.witness)
}

pub(super) fn command(world: &World, trap: &Trap) -> String {
    let typed = || brief(trap.witness.commands.last().map_or("", String::as_str));
    trap.action().line().map_or_else(typed, |line| match world[line].trigger {
        Trigger::Round { won: true } => "winning at RPSLS".into(),
        Trigger::Round { won: false } => "losing at RPSLS".into(),
        Trigger::Any | Trigger::Otherwise => "any other word".into(),
        _ => world.command_of(line),
    })
}

/// Where it is reported, and so where it can be allowed.
pub(super) fn span(world: &World, trap: &Trap) -> Span {
    match trap.cause.timer {
        Some((clock, Lateness::RunsOut)) => world.declaration(clock),
        Some((_, Lateness::Deadline(Some(line)))) => world.syntax(line).span,
        _ => place(world, trap),
    }
}

fn out_of_time(world: &World, trap: &Trap, clock: Name) -> Diagnostic {
    let name = world.spelling(clock);
    let (time, label) = match clock {
        Name::Counter(it) => (
            brief(name),
            format!("play can get to {}, which is too late", trap.witness.state.value(it)),
        ),
        _ => (
            format!("the time that {} and other flags keep", brief(name)),
            "FORCED lines count the turns".into(),
        ),
    };
    let spent = trap.cause.losses.iter().skip(1);
    let because = match &*names(world, spent.clone()) {
        "" => String::new(),
        names => format!(", because of {names}"),
    };
    let message = format!("{time} can run out, and then the game can no longer be won{because}");
    let found = Diagnostic::new(&TRAP, span(world, trap), message).subject(name).label(label);
    let needed = trap.cause.losses.first().and_then(|loss| loss.needed_for);
    let needed = needed.map(|line| format!("it must last for {}", world.line_title(line)));
    let way_out = "let it be wound back, end the game when it runs out, or accept it with `# advc: allow(trap)` here";
    let spent = spent.filter_map(|loss| sentence(world, trap, loss));
    needed.into_iter().chain(spent).fold(found, Diagnostic::help).help(way_out)
}

fn missed_deadline(world: &World, trap: &Trap, clock: Name, line: Option<LineId>) -> Diagnostic {
    let name = brief(world.spelling(clock));
    let mishap = match line {
        Some(it) if matches!(world[it].trigger, Trigger::EachTurn | Trigger::Forced) => {
            "this can fire before the player is ready".into()
        }
        Some(it) => format!("it can get too late for {}", world.line_title(it)),
        None => "it can get too late".into(),
    };
    let message = format!("{mishap}, and then the game can no longer be won, because of {name}");
    let label = match clock {
        Name::Counter(it) => {
            format!("a player can be lost by {name}={}", trap.witness.state.value(it))
        }
        _ => format!("this depends on {name}"),
    };
    Diagnostic::new(&TRAP, span(world, trap), message).subject(world.spelling(clock)).label(label).help(format!(
        "this does not come of {name} running out, so more time at its end would not help"
    ))
    .help("give another chance, end the game here, or accept it with `# advc: allow(trap)` on this line")
}

fn names<'a>(world: &World, losses: impl Iterator<Item = &'a Loss>) -> String {
    text::and_list(losses.map(|loss| match loss.name {
        Name::Room(room) => world.room_title(room),
        name => brief(world.spelling(name)),
    }))
}

/// The line that the last command fires; failing that, the thing that it handles, or its room.
pub(super) fn place(world: &World, trap: &Trap) -> Span {
    let mut fired = trap.witness.last_events.iter().filter_map(Event::line);
    match (fired.find(|&line| world[line].trigger != Trigger::EachTurn), trap.action()) {
        (Some(line), _) => world.syntax(line).span,
        (None, Action::Take(object) | Action::Drop(object) | Action::Put(object, _)) => {
            world[object].name
        }
        (None, _) => world.room_syntax(trap.room()).id,
    }
}

fn point_of_no_return(world: &World, trap: &Trap) -> Diagnostic {
    let losses = &trap.cause.losses;
    let names = names(world, losses.iter());
    let mut message = if trap.is_exact {
        format!("after {} here, the game can no longer be won", command(world, trap))
    } else {
        "the game is lost by here, and can no longer be won".into()
    };
    if world.is_story() && !losses.is_empty() {
        message += &format!(", because of {names}");
    }
    let label = match losses.iter().any(|loss| is_touched(world, trap, loss.name)) {
        _ if trap.cause.is_one_way => {
            format!("there is no way back from {}", world.room_title(trap.witness.state.room()))
        }
        true => format!("this changes {names} for good"),
        false if losses.is_empty() => "no play wins from here on".into(),
        false => format!("this puts {names} out of reach"),
    };
    let mut found =
        Diagnostic::new(&TRAP, place(world, trap), message).subject(world.room_id(trap.room()));
    if let Some(culprit) = trap.cause.culprit {
        found = found.related(world.syntax(culprit).span, "this fires as the turn passes");
    }
    losses
        .iter()
        .filter_map(|loss| sentence(world, trap, loss))
        .fold(found.label(label), Diagnostic::help)
}

/// Whether the last command had an effect on it.
fn is_touched(world: &World, trap: &Trap, name: Name) -> bool {
    let mut lines = trap.witness.last_events.iter().filter_map(Event::line);
    lines.any(|line| world[line].effects.iter().any(|effect| effect.subject() == name))
}

pub(super) fn sentence(world: &World, trap: &Trap, loss: &Loss) -> Option<String> {
    let (state, name) = (&trap.witness.state, brief(world.spelling(loss.name)));
    let purpose =
        loss.needed_for.map(|line| format!(" for {}", world.line_title(line))).unwrap_or_default();
    Some(match loss.name {
        Name::Room(_) => return None,
        Name::Object(object) => match state.place(object) {
            Place::In(room) => {
                format!("{name} (in {}) is still needed{purpose}", world.room_aside(room))
            }
            Place::Inside(holder) => {
                format!("{name} ({}) is still needed{purpose}", world.inside_words(holder))
            }
            Place::Held if loss.needed_for.is_some_and(|line| world[line].asks_for(loss.name)) => {
                format!("{name} is in hand, but can no longer be used{purpose}")
            }
            Place::Held => format!("{name} stays in hand, and is in the way{purpose}"),
            _ if is_touched(world, trap, loss.name) => {
                format!("{name} (which this takes away) is still needed{purpose}")
            }
            _ => format!("{name} is still needed{purpose}, and can no longer be had"),
        },
        Name::Flag(flag) if state.is_set(flag) => {
            format!("{name} must be clear{purpose}, and can no longer be cleared")
        }
        Name::Counter(counter) => {
            format!("{name} is left at {}, which will not do{purpose}", state.value(counter))
        }
        Name::Flag(_) => format!("{name} is still needed{purpose}, and can no longer be set"),
    })
}
