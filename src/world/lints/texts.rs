//! Quoted texts that are not what their author meant to show.

use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity, Span};
use crate::syntax::ast::Value;
use crate::syntax::looks_like_a_line;
use crate::text::{self, brief, fold};
use crate::world::World;
use crate::world::replies::{Reply, placeholders};
use crate::world::suggest::Suggester;

pub(crate) static RUNAWAY_TEXT: Lint = Lint {
    code: "runaway-text",
    severity: Severity::Error,
    about: "A text lacks its closing quote, so it runs on and swallows the lines below it, up to \
        the next quote that ends a line. Close it.",
    bad: Example::rooms(
        "[story]\n\n1\nHall\nA bare hall.\n-----\nHUM: \"La la.\nOUT: 0 \"Bye.\"\n",
    ),
    good: Example::rooms(
        "[story]\n\n1\nHall\nA bare hall.\n-----\nHUM: \"La la.\"\nOUT: 0 \"Bye.\"\n",
    ),
    is_syntax: true,
    garbles: true,
};

pub(crate) static UNKNOWN_PLACEHOLDER: Lint = Lint {
    code: "unknown-placeholder",
    severity: Severity::Warning,
    about: "`{NAME}` in a story's text shows a counter, and in a reply one of its blanks. This \
        name is neither, so players see it with its braces.",
    bad: Example::rooms("[story]\ncounter: FUEL 0..9\n\n1\nHall\nOil: {FULE}.\n-----\nOUT 0\n"),
    good: Example::rooms("[story]\ncounter: FUEL 0..9\n\n1\nHall\nOil: {FUEL}.\n-----\nOUT 0\n"),
    ..Lint::PLAIN
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    if !world.is_story() {
        return Vec::new();
    }
    let runaway = quoted_texts(world).filter_map(|(span, _)| runaway(world, span));
    let counters = world.counters.iter().map(|counter| &*counter.spelling);
    let mut suggester = Suggester::new(counters.collect());
    let mut unknown = Vec::new();
    for (span, reply) in shown_texts(world) {
        for name in placeholders(world.slice(span)) {
            let mut blanks = reply.into_iter().flat_map(Reply::blanks);
            let is_known = world.counter_named(name).is_some() || fold(name) == "CARRIED";
            if is_known
                || is_of_a_kind(world, span, name)
                || blanks.any(|blank| blank.eq_ignore_ascii_case(name))
            {
                continue;
            }
            let span = world.sources.file_at(span.start).span_of(name);
            let message = format!("there is no counter `{}` to show", brief(name));
            let found = Diagnostic::new(&UNKNOWN_PLACEHOLDER, span, message).subject(name);
            unknown.push(match (suggester.closest(name), reply) {
                (Some(likely), _) => found.did_you_mean(likely),
                (None, Some(reply)) => {
                    found.help(format!("this reply is: {}", brief(reply.standard())))
                }
                (None, None) => {
                    found.help("declare it in the `[story]` block, or remove the braces")
                }
            });
        }
    }
    runaway.chain(diagnostic::once_if_habit(unknown)).collect()
}

/// Whether it is one of the names that only the texts of a kind can show.
fn is_of_a_kind(world: &World, text: Span, name: &str) -> bool {
    let kinds = &world.ast.kinds;
    let above = kinds[..kinds.partition_point(|kind| kind.heading.start < text.start)].last();
    let Some(kind) = above.filter(|kind| kind.holds(text)) else { return false };
    let is_parameter = kind.parameters.iter().any(|&it| fold(world.slice(it)) == fold(name));
    let is_ours = matches!(&*fold(name), "THIS" | "CONTENTS" | "INSIDE");
    is_ours || is_parameter || Reply::keyed(name).is_some()
}

/// Each text, and the reply that it replaces.
fn quoted_texts(world: &World) -> impl Iterator<Item = (Span, Option<Reply>)> {
    let entries = world.ast.entries().iter().filter_map(|entry| match entry.value {
        Value::Intro(text) => Some((text, None)),
        Value::Reply { key, text } => Some((text, Reply::keyed(world.slice(key)))),
        _ => None,
    });
    entries.chain(world.ast.lines().filter_map(|line| Some((line.text?, None))))
}

/// Everything in which `{NAME}` shows a counter.
pub(crate) fn shown_texts(world: &World) -> impl Iterator<Item = (Span, Option<Reply>)> {
    let rooms = world.ast.rooms.iter().map(|room| room.description);
    let descriptions = rooms.chain(world.ast.objects.iter().map(|object| object.description));
    quoted_texts(world).chain(descriptions.map(|span| (span, None)))
}

fn runaway(world: &World, span: Span) -> Option<Diagnostic> {
    let file = world.sources.file_at(span.start);
    let mut rows = text::lines(file.slice(span)).map(|(_, row)| text::trim(row));
    let (first, last) = (rows.next()?, rows.last()?);
    // The quote that closed it has a partner on its own row, after the head of a line.
    let (head, _) =
        last.split_once(['"', '“']).filter(|_| last.matches(['"', '“', '”']).count() % 2 == 1)?;
    let head = text::trim(head);
    let is_entry = head.starts_with("reply ") || head == "intro:";
    if !(head.is_empty()
        || head.starts_with(':')
        || is_entry
        || looks_like_a_line(&format!("{head}\"")))
    {
        return None;
    }
    let found =
        Diagnostic::new(&RUNAWAY_TEXT, file.span_of(first), "this text has no closing quote")
            .related(file.span_of(last), "so it runs on to here");
    Some(found.help("end it with `\"`"))
}
