//! `ABOUT HIVE, BEES:` and `ABOUT HIVE | BEES:`, in which BEES is no topic.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Example, Fix, Lint, Severity};
use crate::text::{self, brief, folded_words};
use crate::world::{Kind, LineId, Owner, World};

const HALL: &str = "[story]\n\n1\nHall\nA bare hall.\n-----\nOUT: 0\n";

pub(crate) static TOPIC_LIST: Lint = Lint {
    code: "topic-list",
    severity: Severity::Warning,
    about: "Each topic of a line needs its own `ABOUT`. With a comma, `ABOUT HIVE, BEES` is one topic \
        of two words; and in `ABOUT HIVE | BEES`, the second is the bare command BEES.",
    bad: Example::rooms(HALL)
        .objects("NAN\nNan\n1\nis: person\n-----\nABOUT HIVE | BEES: \"Busy.\"\n"),
    good: Example::rooms(HALL)
        .objects("NAN\nNan\n1\nis: person\n-----\nABOUT HIVE | ABOUT BEES: \"Busy.\"\n"),
    ..Lint::PLAIN
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let lines = world.line_ids().filter(|&line| world.is_story() && !world.is_standard(line));
    lines.filter_map(|line| finding(world, line)).unique_by(Diagnostic::span).collect()
}

/// `ABOUT`, or `ASK NAN ABOUT`, as it is written.
fn opening(phrase: &str) -> Option<String> {
    let at = folded_words(phrase).iter().position(|word| word == "ABOUT")?;
    Some(text::words(phrase).take(at + 1).join(" "))
}

/// Whether the phrase is a command in its own right, such as `SHOW HIVE` or `GREET NAN`.
fn is_command(world: &World, owner: Owner, phrase: &str) -> bool {
    let words = folded_words(phrase);
    let is_person = |word: &String| {
        let object = world.vocabulary.object(word);
        word == "THIS" || object.is_some_and(|it| Owner::Object(it) == owner)
    };
    let mut verbs = world.story.families.iter().flat_map(|family| &family.verbs);
    words.len() > 1 && (words.iter().any(is_person) || verbs.any(|verb| words.starts_with(verb)))
}

fn finding(world: &World, line: LineId) -> Option<Diagnostic> {
    let (span, owner) = (world.syntax(line).command()?, world[line].owner);
    let is_persons = matches!(owner, Owner::Object(it) if world[it].is(Kind::Person));
    let is_asking = |opening: &String| is_persons || opening.contains(' ');
    let (mut asking, mut phrases, mut missed) = (None, Vec::new(), None);
    for written in world.slice(span).split('|').map(text::trim) {
        let own = opening(written).filter(is_asking);
        let is_own_phrase = own.is_none() && is_command(world, owner, written);
        asking = own.or(asking);
        let Some(asking) = asking.as_ref().filter(|_| !is_own_phrase) else {
            phrases.push(written.to_string());
            continue;
        };
        for part in written.split(',').map(text::trim).filter(|part| !part.is_empty()) {
            if opening(part).is_none() {
                missed.get_or_insert(part);
                phrases.push(format!("{asking} {part}"));
            } else {
                missed = missed.or((!written.starts_with(part)).then_some(part));
                phrases.push(part.into());
            }
        }
    }
    let (message, mended) =
        (format!("asking about `{}` is not answered here", brief(missed?)), phrases.join(" | "));
    let found = Diagnostic::new(&TOPIC_LIST, span, message).subject(world.owner_id(owner));
    Some(found.help(format!("write `{}`", text::clip(&mended, 200))).fix(Fix::Replace(mended)))
}
