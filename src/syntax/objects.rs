//! The objects file: triples of name, description and place.
//!
//! Blank lines between objects are optional, so only the content shows where an object with
//! too many or too few lines ends. Each triple is checked before it is believed.

use std::borrow::Cow;
use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::ast::Object;
use super::grammar::split_comment;
use super::reader::Reader;
use super::repair::stray_text;
use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity, Sources, Span};
use crate::text::{self, brief, fold, is_number};

pub(crate) static BAD_OBJECT: Lint = Lint {
    code: "bad-object",
    severity: Severity::Error,
    about: "An object is exactly three lines: its name, its description, and the room where it \
        starts (or `PLAYER`, or `NOWHERE`). Some engines add lines for weight or score; advc \
        cannot know what those mean.",
    bad: Example::ONE_ROOM.objects("KEY\na key\n1\n10\n\nLAMP\na lamp\n1\n25\n"),
    good: Example::ONE_ROOM.objects("KEY\na key\n1\n\nLAMP\na lamp\n1\n"),
};

/// The longest object that is still recognised as one.
const LONGEST: usize = 12;

#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a str,
    /// A blank line, or the start of the file, is above it.
    opens_paragraph: bool,
}

pub(super) fn parse<'a>(reader: &mut Reader<'a>, sources: &'a Sources) {
    let rows = rows(reader);
    let ids: Vec<Span> = reader.ast.rooms.iter().map(|room| room.id).collect();
    // Numbers need no look-up, and a large world is spared the table.
    let rooms: LazyCell<FxHashSet<Cow<str>>, _> =
        LazyCell::new(|| ids.iter().map(|&id| fold(sources.slice(id))).collect());
    let is_place = |line: &str| {
        let place = fold(split_comment(line).0);
        is_number(&place) || matches!(&*place, "PLAYER" | "NOWHERE") || rooms.contains(&place)
    };
    let mut overlong = Vec::new();
    let mut rest = rows.as_slice();
    while !rest.is_empty() {
        let (object, later) = rest.split_at(extent(rest, &is_place));
        let is_first = rest.len() == rows.len();
        rest = later;
        let whole = reader.span(object[0].text).to(reader.span(object[object.len() - 1].text));
        let is_prose = |line: &str| line.contains(' ') && line.chars().any(char::is_lowercase);
        if object.len() < 3
            && !later.is_empty()
            && (is_prose(object[0].text) || is_first && object.len() == 1)
            && !is_place(object[object.len() - 1].text)
        {
            reader.found.push(stray_text(whole, "an object"));
            continue;
        }
        let name = reader.content(object[0].text);
        let place = match object.len() {
            3 => Some(2),
            2 => is_place(object[1].text).then_some(1),
            _ => (2..object.len()).find(|&at| is_place(object[at].text)),
        };
        if object.len() != 3 {
            let lines = text::count(object.len(), "line");
            let message = format!("object `{}` has {lines}, where three are expected", brief(name));
            let found = Diagnostic::new(&BAD_OBJECT, reader.span(name), message)
                .subject(name)
                .help("an object is three lines: its name, its description and its room");
            if object.len() > 3 { &mut overlong } else { &mut *reader.found }.push(found);
            reader.ast.skipped.push(whole);
        }
        let description = object.get(1).filter(|_| place != Some(1)).map_or(name, |row| row.text);
        let place = place.map(|at| reader.content(object[at].text));
        reader.ast.objects.push(Object {
            name: reader.span(name),
            description: reader.span(description),
            place: place.map(|place| reader.span(place)),
        });
    }
    reader.found.extend(diagnostic::once(overlong));
}

fn rows<'a>(reader: &mut Reader<'a>) -> Vec<Row<'a>> {
    let (mut rows, mut in_paragraph) = (Vec::new(), 0);
    while let Some(text) = reader.lines.next() {
        // The line below a name is a description, unless a description follows it.
        let describes = || {
            let mut ahead = reader.lines.clone().take(2).filter(|line| !line.is_empty());
            let next = ahead.next().map(|line| split_comment(line).0);
            in_paragraph % 3 == 1
                && !text.starts_with("# ")
                && next.is_some_and(|l| !l.contains(' '))
        };
        if text.is_empty() {
            in_paragraph = 0;
        } else if text.starts_with('#') && !describes() {
            reader.note_comment(Some(text));
        } else {
            rows.push(Row { text, opens_paragraph: in_paragraph == 0 });
            in_paragraph += 1;
        }
    }
    rows
}

/// How many of `rows` belong to the object that starts there.
fn extent(rows: &[Row], is_place: &impl Fn(&str) -> bool) -> usize {
    let rows = &rows[..rows.len().min(LONGEST + 3)];
    let paragraph = 1 + rows[1..].iter().take_while(|row| !row.opens_paragraph).count();
    if paragraph == 3 {
        return 3;
    }
    let shouted = |at: usize| !split_comment(rows[at].text).0.chars().any(char::is_lowercase);
    let worded = |at: usize| {
        rows[at].text.chars().any(char::is_alphabetic)
            && !matches!(&*fold(rows[at].text), "TRUE" | "FALSE")
    };
    let has_heading = |at: usize| at + 2 < rows.len() && worded(at) && worded(at + 1);
    let is_triple = |at: usize| has_heading(at) && is_place(rows[at + 2].text);
    if paragraph < 3 {
        // Blank lines inside an object, unless a whole object follows them.
        let whole_object_follows = is_triple(paragraph) && !rows[paragraph + 1].opens_paragraph;
        return if is_triple(0) && !whole_object_follows { 3 } else { paragraph };
    }
    // A name is written like the first name, and unlike the description below it.
    let starts_object = |at: usize| {
        let styled = has_heading(at) && shouted(at) && !shouted(at + 1);
        let fits = paragraph - at >= 3;
        fits && if shouted(0) && !shouted(1) { styled } else { is_triple(at) }
    };
    if is_triple(1) && !is_place(rows[2].text) && !shouted(0) && shouted(1) {
        return 1;
    }
    let too_short = is_place(rows[1].text) || (shouted(2) && !is_place(rows[2].text));
    let from = if too_short { 2 } else { 3 };
    (from..paragraph.min(LONGEST + 1))
        .find(|&at| starts_object(at) || (at == 3 && paragraph >= 6 && is_triple(3) && !shouted(0)))
        .unwrap_or(if paragraph > LONGEST { 3 } else { paragraph })
}
