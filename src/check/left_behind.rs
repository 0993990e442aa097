//! Traps that take a needless DROP or PUT: one finding for each way to lose things.

use indexmap::IndexMap;
use itertools::Itertools;

use super::retelling::shown_by;
use super::trap::{self, Likeness};
use crate::diagnostic::{Diagnostic, Lint, Severity};
use crate::game::{self, Action};
use crate::prove::LeftBehind;
use crate::text::{self, brief};
use crate::world::{Name, ObjectId, Place, RoomId, World};

const LAMP: &str = "LAMP\na lamp\nPLAYER\n";
const MOST_NAMED: usize = 12;

pub(super) static LEFT_BEHIND: Lint = Lint {
    code: "left-behind",
    severity: Severity::Warning,
    about: "A player who puts something down with a hand to spare can be unable to get it back, \
        and the game goes on although it can no longer be won. There is one finding for each point \
        of no return or other cause, with the things that were seen to be lost by it. Let the move \
        need those things, refuse to put them down there, or give a way to get them back. To accept \
        the loss, write `# advc: allow(left-behind)` on that line, or above `[story]` for the whole \
        story, or give `--allow left-behind`; the verdict then names the exception.",
    bad: trap::OPEN_PIT.objects(LAMP),
    good: trap::GUARDED_PIT.objects(LAMP),
    ..Lint::PLAIN
};

/// What makes several such traps one finding.
#[derive(PartialEq, Eq, Hash)]
enum Hazard<'w> {
    /// A thing lies in a dark room, where it cannot be found.
    Dark,
    /// The way back to these things needs them, by whichever way they were left.
    LockedOut(&'w [ObjectId]),
    Holder(ObjectId),
    Floor(RoomId),
    Move(Likeness<'w>),
}

impl<'w> Hazard<'w> {
    fn of(world: &'w World, each: &'w LeftBehind) -> Self {
        let (trap, state) = (&each.trap, &each.trap.witness.state);
        let lies_here = |&thing: &ObjectId| state.place(thing) == Place::In(state.room());
        match trap.action() {
            _ if trap.cause.timer.is_some() => Self::Move(Likeness::of(world, trap)),
            _ if game::is_dark(world, state) && each.things.iter().any(lies_here) => Self::Dark,
            _ if each.is_locked_out => Self::LockedOut(&each.things),
            Action::Put(_, holder) => Self::Holder(holder),
            Action::Drop(_) => Self::Floor(trap.room()),
            _ => Self::Move(Likeness::of(world, trap)),
        }
    }
}

pub(super) fn report<'w>(
    world: &'w World,
    traps: impl IntoIterator<Item = &'w LeftBehind>,
) -> Vec<Diagnostic> {
    let mut hazards: IndexMap<_, Vec<&LeftBehind>> = IndexMap::new();
    for each in traps.into_iter().sorted_by_key(|it| it.trap.witness.commands.len()) {
        hazards.entry(Hazard::of(world, each)).or_default().push(each);
    }
    hazards.iter().map(|(hazard, alike)| explain(world, hazard, alike)).collect()
}

fn names(world: &World, alike: &[&LeftBehind]) -> String {
    let things = alike.iter().flat_map(|it| &it.things).unique().sorted();
    let mut names = things.map(|&it| brief(world.object_name(it))).collect_vec();
    let more = names.split_off(names.len().min(MOST_NAMED)).len();
    names.extend((more > 0).then(|| format!("{more} more")));
    if names.is_empty() { "something".into() } else { text::and_list(names) }
}

fn explain(world: &World, hazard: &Hazard, alike: &[&LeftBehind]) -> Diagnostic {
    let (trap, things) = (&alike[0].trap, names(world, alike));
    let (command, state) = (trap::command(world, trap), &trap.witness.state);
    let here = trap::place(world, trap);
    let (span, circumstance, label, way_out) = match *hazard {
        Hazard::Dark => (
            game::darkness(world, state).map_or(here, |line| world.syntax(line).span),
            "in the dark".into(),
            "what lies here cannot be found without a light".into(),
            "refuse to put things down in the dark, or let the light be found by touch",
        ),
        Hazard::LockedOut(_) => (
            here,
            format!("by {command} here"),
            format!("the way back from {} needs what was put down", world.room_title(state.room())),
            "let the way there need it too, or add another way back",
        ),
        Hazard::Holder(holder) => (
            world[holder].name,
            world.inside_words(holder),
            "what is put here cannot be got back".into(),
            "refuse to put it there, or let it be taken out again",
        ),
        Hazard::Floor(room) => (
            trap.cause.culprit.map_or(world.room_syntax(room).id, |it| world.syntax(it).span),
            format!("in {}", world.room_title(room)),
            "what is put here cannot be got back".into(),
            "refuse to put it down there, or let it be taken again",
        ),
        Hazard::Move(_) => match trap.cause.timer {
            Some((clock, _)) => (
                trap::span(world, trap),
                format!("while {} runs", brief(world.spelling(clock))),
                "then it can get too late".into(),
                "allow more time, or refuse to put it down",
            ),
            None => (
                here,
                format!("by {command} here"),
                match trap.cause.is_one_way {
                    true => format!("there is no way back from {}", world.room_title(state.room())),
                    false => "this puts what was put down out of reach".into(),
                },
                "let this move need it, or add a way to get it back",
            ),
        },
    };
    let message = format!(
        "{things} can be left behind {circumstance}, and then the game can no longer be won"
    );
    let mut found = Diagnostic::new(&LEFT_BEHIND, span, message)
        .label(label)
        .subject(world.room_id(trap.room()));
    let is_a_thing = |name: Name| matches!(name, Name::Object(_));
    let losses = trap.cause.losses.iter().filter(|loss| is_a_thing(loss.name));
    found =
        losses.filter_map(|loss| trap::sentence(world, trap, loss)).fold(found, Diagnostic::help);
    let lines = alike.iter().filter_map(|it| it.trap.action().line());
    let others = lines.filter(|&line| Some(line) != trap.action().line()).sorted();
    let others = text::and_list(others.map(|line| world.line_title(line)).unique());
    if !others.is_empty() {
        found = found.help(format!("the same goes for {others}"));
    }
    if !trap.is_exact {
        found = found.help("the game is lost by here; the fatal move may be an earlier one");
    }
    found = found.help(format!("{way_out}; or accept it with `# advc: allow(left-behind)` here"));
    shown_by(found, world, &trap.witness)
}
