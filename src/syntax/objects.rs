//! The objects file: triples of name, description and place.
//!
//! Blank lines between objects are optional, so only the content shows where an object with
//! too many or too few lines ends. Each triple is checked before it is believed.

use std::borrow::Cow;
use std::cell::LazyCell;

use nom::Parser;
use nom::combinator::verify;
use rustc_hash::FxHashSet;

use super::ast::{self, Form, Kind, Line, Object, Property};
use super::grammar::{Grammar, is_separator, split_comment};
use super::reader::{Reader, looks_like_a_line};
use super::recovery::stray_text;
use super::rooms::BLANK_LINE;
use super::story::HOW_TO_MAKE_A_STORY;
use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity, Sources, Span};
use crate::text::{self, brief, fold, is_number};

pub(crate) static BAD_OBJECT: Lint = Lint {
    code: "bad-object",
    severity: Severity::Error,
    about: "An object is exactly three lines: its name, its description, and the room where it \
        starts (or `PLAYER`, or `NOWHERE`). Some engines add lines for weight or score; advc \
        cannot know what those mean. In a story, rows with `is:`, `key:`, `called:`, `route:`, \
        `follows:` or `runs:` may follow.",
    bad: Example::ONE_ROOM.objects("KEY\na key\n1\n10\n\nLAMP\na lamp\n1\n25\n"),
    good: Example::ONE_ROOM.objects("KEY\na key\n1\n\nLAMP\na lamp\n1\n"),
    is_syntax: true,
    garbles: true,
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
    let grammar = reader.grammar;
    // `GOLD KEY`, `a gold key` and `Garden Shed` all read as lines without a colon.
    let is_prose = |line: &Line| match line.form {
        Form::Command { command, colon, .. } => !colon && !is_shouted(sources.slice(command)),
        _ => false,
    };
    let are_sound = |(objects, kinds): &(Vec<Object>, Vec<Kind>)| {
        let lines = objects.iter().map(|it| &it.lines).chain(kinds.iter().map(|it| &it.lines));
        let lacks_its_place = |object: &Object| {
            let place = object.place.map(|place| sources.slice(place));
            place.is_some_and(|place| place.contains(':') && grammar.object_row(place).is_some())
        };
        !lines.flatten().any(is_prose) && !objects.iter().any(lacks_its_place)
    };
    let objects =
        |grammar: Grammar<'a>, input| verify(|i| grammar.objects(i), are_sound).parse(input);
    match reader.strictly(&reader.file.text, objects) {
        Some((objects, kinds)) => {
            reader.ast.objects = objects;
            reader.ast.kinds.extend(kinds);
        }
        None => recover(reader, sources),
    }
}

/// A separator and the lines below it, which belong to the object above.
struct OwnLines {
    separator: Span,
    lines: Vec<Line>,
}

/// Gives each object the rows and the lines that follow it.
fn attach(reader: &mut Reader, rows: Vec<ast::Row>, all: Vec<OwnLines>) {
    for row in rows {
        let objects = &mut reader.ast.objects;
        let above = objects.partition_point(|object| object.name.start < row.span.start);
        match objects[..above].last_mut() {
            Some(object) => object.rows.push(row),
            None => reader.found.push(stray_text(row.span, "an object")),
        }
    }
    for own in all {
        let objects = &mut reader.ast.objects;
        let above = objects.partition_point(|object| object.name.start < own.separator.start);
        match objects[..above].last_mut() {
            Some(object) => {
                object.separator.get_or_insert(own.separator);
                object.lines.extend(own.lines);
            }
            None => reader.found.push(stray_text(own.separator, "an object")),
        }
    }
}

/// Reads the lines below `separator`. In a classic world they are passed over.
fn own_lines<'a>(reader: &mut Reader<'a>, separator: &'a str) -> OwnLines {
    let separator = reader.content(separator);
    let mut own = OwnLines { separator: reader.span(separator), lines: Vec::new() };
    loop {
        let mut ahead = reader.rows.clone();
        let Some(row) = ahead.next().filter(|_| !reader.is_overwhelmed()) else { return own };
        if row.is_empty() {
            let Some(next) = ahead.find(|row| !row.is_empty()).filter(|row| looks_like_a_line(row))
            else {
                return own;
            };
            let message = "a blank line stands among this object's lines";
            let found = Diagnostic::new(&BLANK_LINE, reader.span(next), message);
            reader.found.push(found.help("delete it: a blank line ends an object"));
        }
        match reader.rows.find(|row| !row.is_empty()) {
            Some(row) if row.starts_with('#') => reader.note_comment(Some(row)),
            Some(row) if !reader.grammar.is_story => reader.ast.skipped.push(reader.span(row)),
            Some(row) if is_misplaced_row(reader, row) => {
                let message = "this row stands among the object's lines";
                let found = Diagnostic::new(&BAD_OBJECT, reader.span(row), message);
                reader.found.push(found.help("move it up, between the place and the `-----`"));
            }
            Some(row) if starts_object(reader, row) => {
                let message = format!("no blank line stands before object `{}`", brief(row));
                let found = Diagnostic::new(&BLANK_LINE, reader.span(row), message);
                reader.found.push(found.help("add one: a blank line ends an object"));
                reader.reread(row);
                return own;
            }
            Some(row) => own.lines.push(reader.line(row)),
            None => return own,
        }
    }
}

/// `is: container, open`, which as a line would lead to a room of that name.
fn is_misplaced_row(reader: &Reader, row: &str) -> bool {
    row.starts_with(char::is_lowercase)
        && !row.contains('"')
        && reader.grammar.object_row(row).is_some()
}

/// A row below an object's place whose key is none of ours, or any such row in a classic world.
fn unknown_row(reader: &Reader, row: &str) -> Option<Diagnostic> {
    let key = text::trim(row.split_once(':')?.0);
    let is_known = Property::ALL.iter().any(|it| it.0 == key);
    if !reader.grammar.is_story {
        let found = Diagnostic::new(&BAD_OBJECT, reader.span(key), "this object says what it is");
        return is_known.then(|| found.help(HOW_TO_MAKE_A_STORY));
    }
    if key.is_empty() || !key.chars().all(|c| c.is_ascii_lowercase()) {
        return None;
    }
    let message = format!("`{}` is no key of an object", brief(key));
    let found = Diagnostic::new(&BAD_OBJECT, reader.span(key), message);
    Some(match Property::ALL.iter().find(|it| strsim::osa_distance(it.0, &brief(key)) <= 2) {
        Some((likely, _)) => found.did_you_mean(likely),
        None => found.help("the keys are `is`, `key`, `called`, `route`, `follows` and `runs`; lines go below a `-----`"),
    })
}

fn kind<'a>(reader: &mut Reader<'a>, row: &'a str, heading: Kind) -> Kind {
    if reader.rows.clone().next().is_some_and(is_separator) {
        reader.rows.next();
    }
    reader.grammar.has_parameters = !heading.parameters.is_empty();
    let lines = own_lines(reader, row).lines;
    reader.grammar.has_parameters = false;
    Kind { lines, ..heading }
}

fn is_shouted(text: &str) -> bool {
    !text.chars().any(char::is_lowercase)
}

/// Whether `row` and the two below it are plain, as no line is.
fn starts_object(reader: &Reader, row: &str) -> bool {
    let is_plain = |row: &&str| !row.is_empty() && !looks_like_a_line(row) && !row.contains('"');
    // `NORTH Hall` is a line too, but then so would the next row be.
    let is_described = reader.rows.clone().next().is_some_and(|next| {
        next == "-"
            || !is_shouted(text::words(next).next().unwrap_or_default())
            || next.starts_with("A ")
    });
    is_plain(&row)
        && (!row.contains(' ') || (is_shouted(row) && is_described))
        && reader.rows.clone().take(2).filter(is_plain).count() == 2
}

fn recover<'a>(reader: &mut Reader<'a>, sources: &'a Sources) {
    let (rows, properties, own) = rows(reader);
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
    while !rest.is_empty() && !reader.is_overwhelmed() {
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
        let place = place.map(|place| reader.span(place));
        reader.ast.objects.push(Object::plain(reader.span(name), reader.span(description), place));
    }
    reader.found.extend(diagnostic::once(overlong));
    if reader.grammar.is_story {
        return attach(reader, properties, own);
    }
    let refused = own.iter().map(|own| {
        Diagnostic::new(&BAD_OBJECT, own.separator, "this object has lines of its own")
            .help(HOW_TO_MAKE_A_STORY)
    });
    reader.found.extend(diagnostic::once(refused));
}

fn rows<'a>(reader: &mut Reader<'a>) -> (Vec<Row<'a>>, Vec<ast::Row>, Vec<OwnLines>) {
    let mut properties = Vec::new();
    let (mut rows, mut own, mut in_paragraph) = (Vec::new(), Vec::new(), 0);
    while let Some(text) = reader.rows.next() {
        // The line below a name is a description, unless a description follows it.
        let describes = || {
            let mut ahead = reader.rows.clone().take(2).filter(|line| !line.is_empty());
            let next = ahead.next().map(|line| split_comment(line).0);
            in_paragraph % 3 == 1
                && !text.starts_with("# ")
                && next.is_some_and(|l| !l.contains(' '))
        };
        let has_lines = || {
            let next = reader.rows.clone().find(|row| !row.starts_with('#'));
            reader.grammar.is_story || next.is_some_and(looks_like_a_line)
        };
        if is_separator(text) && in_paragraph > 0 && has_lines() {
            own.push(own_lines(reader, text));
            in_paragraph = 0;
        } else if let Ok((_, heading)) = reader.grammar.kind_heading(text) {
            let kind = kind(reader, text, heading);
            reader.ast.kinds.push(kind);
            in_paragraph = 0;
        } else if let Some(row) =
            reader.grammar.object_row(split_comment(text).0).filter(|_| in_paragraph % 3 != 1)
        {
            reader.content(text);
            properties.push(row);
            in_paragraph = in_paragraph.max(3);
        } else if let Some(found) =
            unknown_row(reader, text).filter(|_| in_paragraph > 0 && in_paragraph % 3 == 0)
        {
            reader.found.push(found);
        } else if text.is_empty() {
            in_paragraph = 0;
        } else if text.starts_with('#') && !describes() {
            reader.note_comment(Some(text));
        } else {
            rows.push(Row { text, opens_paragraph: in_paragraph == 0 });
            in_paragraph += 1;
        }
    }
    (rows, properties, own)
}

/// How many of `rows` belong to the object that starts there.
fn extent(rows: &[Row], is_place: &impl Fn(&str) -> bool) -> usize {
    let rows = &rows[..rows.len().min(LONGEST + 3)];
    let paragraph = 1 + rows[1..].iter().take_while(|row| !row.opens_paragraph).count();
    if paragraph == 3 {
        return 3;
    }
    let shouted = |at: usize| is_shouted(split_comment(rows[at].text).0);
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
