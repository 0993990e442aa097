//! Where a line leads, and what is said when that is no room.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::repairs::{Guess, Repair};
use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{Condition, Destination, Ending, Line, LineId, Name, Need, Trigger, World};
use crate::diagnostic::{Diagnostic, Example, Fix, Lint, MOST_FAULTS, Severity, Span};
use crate::syntax::ast::Property;
use crate::syntax::line::BAD_LINE;
use crate::text::{self, brief, fold};

pub(crate) static UNKNOWN_ROOM: Lint = Lint {
    code: "unknown-room",
    severity: Severity::Error,
    about: "A motion line leads to a room that is not declared, or an object is placed in one. \
        Besides a room's id, a line may lead to `0`, `EXIT`, `WIN`, `LOSE` or `HERE`, and an \
        object may start at `PLAYER` or `NOWHERE`.",
    bad: Example::rooms(
        "Hall\nHall\nA bare hall.\n-----\nUP: Lfot\n\nLoft\nLoft\nA low loft.\n-----\nDOWN: Hall\n",
    ),
    good: Example::NAMED_ROOMS,
    ..Lint::PLAIN
};

const KEYWORDS: [(&str, Destination); 5] = [
    ("EXIT", Destination::End(Ending::Exit)),
    ("WIN", Destination::End(Ending::Won)),
    ("LOSE", Destination::End(Ending::Lost)),
    ("HERE", Destination::Here),
    ("0", Destination::End(Ending::Exit)),
];

pub(crate) fn keywords<'a>() -> impl Iterator<Item = &'a str> {
    KEYWORDS.iter().map(|&(keyword, _)| keyword)
}

/// A declared room comes first, so that our keywords never change what a classic file means.
pub(super) fn resolve(world: &World, name: &str) -> Destination {
    if let Some(room) = world.room_named(name) {
        return Destination::Room(room);
    }
    let name = fold(name);
    let keyword = KEYWORDS.iter().find(|(keyword, _)| *keyword == name);
    keyword.map_or(Destination::Broken, |&(_, destination)| destination)
}

pub(super) fn unknown_room(world: &World, span: Span) -> Diagnostic {
    let name = world.slice(span);
    Diagnostic::new(&UNKNOWN_ROOM, span, format!("there is no room `{}`", brief(name)))
        .subject(name)
}

pub(super) fn report(world: &mut World, skipped: &Skipped) {
    let sources = Arc::clone(&world.sources);
    let broken: Vec<_> =
        world.line_ids().filter(|&line| world[line].destination == Destination::Broken).collect();
    if broken.is_empty() {
        return;
    }
    let ids = world.places().map(|room| sources.slice(world.room_syntax(room).id));
    let mut suggester = Suggester::new(ids.chain(keywords()).collect());
    let mut by_name: IndexMap<_, Vec<_>> = IndexMap::new();
    for line in broken.into_iter().take(MOST_FAULTS + 1) {
        let written = world.syntax(line);
        match written.destination() {
            None => world.repairs.push(Repair::line(written.span, world, line, |_| {})),
            Some(_) if world[line].trigger == Trigger::Unreadable => {}
            Some(span) if misplaced_words(world, line, span) => {}
            Some(span) => by_name.entry(fold(sources.slice(span))).or_default().push((line, span)),
        }
    }
    for (name, uses) in by_name {
        let likely = suggester.closest(sources.slice(uses[0].1));
        let destination = likely.map_or(Destination::Broken, |name| resolve(world, name));
        for (number, &(line, span)) in uses.iter().enumerate() {
            let repair =
                Repair::line(uses[0].1, world, line, |line| line.destination = destination);
            world.repairs.push(repair);
            if skipped.contains(&name) {
                continue;
            }
            let mut found = unknown_room(world, span).label(match (number, uses.len() - 1) {
                (0, more @ 1..) => format!("this line and {more} more lead there"),
                _ => "no room has this id".into(),
            });
            found.subsumed = number > 0;
            let is_row = |it: &(&str, Property)| it.0 == world.command_of(line);
            let found = match likely {
                _ if world[line].room().is_none() && Property::ALL.iter().any(is_row) => {
                    found.help("if this row says what the object is, move it up, above the `-----`")
                }
                Some(likely) => found.did_you_mean(likely),
                None if name.starts_with('-') => found.help("to end the game, lead to `0`"),
                None => found.help(
                    "declare that room, lead to another, or end the game with `0`, `WIN` or `LOSE`",
                ),
            };
            world.diagnostics.push(found.fix(Fix::CreateRoom));
        }
    }
}

/// The names in `needs the KEY and no LAMP`, each with whether it must hold. None in other prose.
fn keys_among(world: &World, words: &str) -> Vec<(String, bool)> {
    const CONDITIONS: &str =
        "NEEDS NEED NEEDING REQUIRES REQUIRE REQUIRING WITH USING IF WHEN ONLY";
    const FILLERS: &str = "A AN THE YOU HAVE HAS HOLD HOLDING CARRY CARRYING IS ARE SET HELD AND";
    const DENIALS: &str = "NO NOT UNLESS WITHOUT";
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == fold(word));
    if world.named(words).is_some() || !words.contains(text::is_space) {
        return vec![(words.into(), true)];
    }
    let words = text::words(words).map(|it| it.trim_matches([',', '(', ')', '.'])).collect_vec();
    let is_condition = is_in(CONDITIONS, words[0]) || is_in(DENIALS, words[0]);
    let is_link = |word: &&&str| [CONDITIONS, FILLERS, DENIALS].iter().any(|it| is_in(it, word));
    let (mut keys, mut holds) = (Vec::new(), true);
    for (is_link, mut run) in &words.iter().chunk_by(is_link) {
        if is_link {
            holds = !run.any(|word| is_in(DENIALS, word));
            continue;
        }
        let run = run.copied().collect_vec();
        let whole = run.join(" ");
        let is_meant =
            |name: &&str| world.named(name).is_some() || (is_condition && fold(name) == *name);
        match world.named(&whole) {
            Some(_) => keys.push((whole, holds)),
            None if run.iter().all(is_meant) => {
                keys.extend(run.iter().map(|it| (it.to_string(), holds)))
            }
            None => return Vec::new(),
        }
    }
    keys
}

/// Ids may hold spaces, so `DOWN 8 KEYS` parses. Only here do we learn that `8 KEYS` is no room,
/// and can tell a missing slash from a missing colon. Returns whether the line was such a slip.
fn misplaced_words(world: &mut World, line: LineId, span: Span) -> bool {
    let sources = Arc::clone(&world.sources);
    let written = sources.slice(span);
    let mut cuts =
        written.match_indices(text::is_space).take(8).map(|(at, _)| written.split_at(at));
    let after_a_room = cuts.clone().filter(|it| resolve(world, it.0) != Destination::Broken).last();
    let Some((first, rest)) = after_a_room.or_else(|| cuts.next()) else { return false };
    let rest = text::trim(rest);
    let mut meant = world[line].clone();
    let (message, replacement) = match (resolve(world, first), resolve(world, rest)) {
        (Destination::Broken, Destination::Broken) => return false,
        (Destination::Broken, destination) => {
            meant = Line { trigger: Trigger::Unreadable, destination, ..meant };
            if first.chars().any(char::is_alphanumeric) {
                ("a command of two words ends in a colon", format!("{first}: {rest}"))
            } else {
                ("only a space or a colon follows the command", rest.into())
            }
        }
        (destination, _) => {
            let keys = keys_among(world, rest);
            let need = |(name, holds): &(String, bool)| match world.named(name)? {
                Name::Object(object) => {
                    Some(Need { condition: Condition::held(object), holds: *holds })
                }
                Name::Flag(flag) => Some(Need { condition: Condition::Flag(flag), holds: *holds }),
                _ => None,
            };
            let needs = keys.iter().filter_map(need).chain(meant.needs).collect();
            meant = Line { destination, needs, ..meant };
            if !keys.is_empty() {
                let keys = keys
                    .iter()
                    .map(|(name, holds)| format!("/{}{name}", if *holds { "" } else { "!" }));
                ("a key needs a slash before it", format!("{first}{}", keys.collect::<String>()))
            } else {
                ("words follow the destination", format!("{first} \"{rest}\""))
            }
        }
    };
    let command = Span { start: world.syntax(line).span.start, end: span.start };
    let form = format!("{} {}", text::trim(&sources.quote(command)), brief(&replacement));
    let found = Diagnostic::new(&BAD_LINE, span, message).help(format!("write `{form}`"));
    world.diagnostics.push(found.fix(Fix::Replace(replacement)));
    world.repairs.push(Repair { cause: span, guess: Guess::Line(line, meant) });
    let line = &mut world.lines[line.index()];
    (line.trigger, line.alternatives) = (Trigger::Unreadable, Box::default());
    true
}
