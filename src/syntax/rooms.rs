//! The rooms file: blocks of id, name, description, separator and motion lines.

use nom::Parser;
use nom::combinator::{success, verify};

use super::ast::{Form, Line, Room};
use super::grammar::{is_separator, split_comment};
use super::reader::{Reader, looks_like_a_line};
use super::recovery::{self, BAD_SEPARATOR, Suspect};
use super::story;
use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};

pub(crate) static BLANK_LINE: Lint = Lint {
    code: "blank-line",
    severity: Severity::Warning,
    about: "A blank line ends a room. Here one is missing between two rooms, or stands among a \
        room's motion lines. advc reads what was meant, but course interpreters do not.",
    bad: Example::rooms(
        "1\nHall\nA bare hall.\n-----\nUP 2\n2\nLoft\nA low loft.\n-----\nDOWN 1\n",
    ),
    good: Example::TWO_ROOMS,
    ..Lint::PLAIN
};

/// What the blocks that the grammar refused have left to report or to look at again.
#[derive(Default)]
struct Findings<'a> {
    suspects: Vec<Suspect<'a>>,
    glued: Vec<Diagnostic>,
    split: Vec<Diagnostic>,
}

/// rooms = \[story\] room {blank-line room}
pub(super) fn parse(reader: &mut Reader) {
    story::parse(reader);
    let mut findings = Findings::default();
    let mut next = reader.next_written();
    while let Some(first) = next {
        next = match strict_room(reader, first) {
            Some(room) => {
                reader.ast.rooms.push(room);
                None
            }
            None => recover_room(reader, first, &mut findings),
        };
        next = next.or_else(|| reader.next_written()).filter(|_| !reader.is_overwhelmed());
    }
    reader.found.extend(diagnostic::once(findings.glued));
    reader.found.extend(diagnostic::once(findings.split));
    recovery::find_hidden_rooms(reader, findings.suspects);
}

fn strict_room<'a>(reader: &mut Reader<'a>, first: &'a str) -> Option<Room> {
    // A first id that is no number may be a title, which only the whole file can show.
    if reader.ast.rooms.is_empty() && !text::is_number(first) {
        return None;
    }
    reader.strictly(first, |grammar, input| {
        let (rest, room) = grammar.room(input, |row| !recovery::is_near_separator(row))?;
        let next_row = || text::lines(rest).map(|row| text::trim(row.1)).find(|it| !it.is_empty());
        let goes_on = room.lines.is_empty() && next_row().is_some_and(is_sentence);
        verify(success(()), |()| !goes_on).parse(rest).map(|(rest, ())| (rest, room))
    })
}

fn is_sentence(row: &str) -> bool {
    row.contains(' ') && row.ends_with(['.', '!', '?']) && !row.starts_with('#')
}

/// Reads a block as well as it can. If the next room starts without a blank line, returns its id.
fn recover_room<'a>(
    reader: &mut Reader<'a>,
    first: &'a str,
    findings: &mut Findings<'a>,
) -> Option<&'a str> {
    let continues = !reader.ast.rooms.is_empty() && continues_lines(reader, first);
    let mut room = if let Some(mut room) = reader.ast.rooms.pop_if(|_| continues) {
        let message = "a blank line stands among this room's motion lines";
        let found = Diagnostic::new(&BLANK_LINE, reader.span(first), message);
        findings.split.push(found.help("delete it: course interpreters end the room there"));
        room.lines.push(reader.line(first));
        room
    } else {
        let mut header = Vec::new();
        let separator = read_header(reader, first, &mut header);
        let room = reader.room_from(&header, separator.map(|row| reader.span(row)));
        if recovery::is_suspect(reader, &header, separator) {
            findings.suspects.push(Suspect { room: reader.ast.rooms.len(), header });
        }
        room
    };
    let next = read_lines(reader, &mut room.lines);
    if let Some(id) = next {
        let message = format!("no blank line stands before room `{}`", brief(id));
        let found = Diagnostic::new(&BLANK_LINE, reader.span(id), message);
        findings
            .glued
            .push(found.help("add one: course interpreters take the id for a motion line"));
    }
    reader.ast.rooms.push(room);
    next
}

/// Fills `header` with the rows up to the separator, and returns that.
fn read_header<'a>(
    reader: &mut Reader<'a>,
    first: &'a str,
    header: &mut Vec<&'a str>,
) -> Option<&'a str> {
    let (mut row, mut inner) = (first, None);
    loop {
        if !is_separator(row) {
            header.push(row);
        } else if header.len() >= 2 && description_goes_on(reader) {
            inner.get_or_insert(row);
        } else {
            break;
        }
        row = reader.rows.next()?;
    }
    if let Some(inner) = inner {
        let message = "this row of dashes ends the description early";
        let found = Diagnostic::new(&BAD_SEPARATOR, reader.span(inner), message)
            .label("five or more hyphens are always a separator")
            .related(reader.span(row), "the description was meant to end here")
            .subject(split_comment(header[0]).0)
            .help("draw it with other characters, such as `* * *`");
        reader.found.push(found);
    }
    Some(reader.content(row))
}

/// Whether prose, and then another separator, follow the separator that was just read.
fn description_goes_on(reader: &Reader) -> bool {
    const LOOKED_AT: usize = 60;
    let mut after_blank = false;
    for (number, row) in reader.rows.clone().take(LOOKED_AT).enumerate() {
        let id = split_comment(row).0;
        let may_be_id = text::is_number(id) || (after_blank && !is_sentence(row));
        let is_line = || {
            let ends_in_a_mark = row.ends_with(['.', '!', '?', ',']);
            reader.grammar.trial(row).is_some_and(|line| line.text.is_some())
                || (reader.grammar.evident_destination(row).is_some() && !ends_in_a_mark)
        };
        let opens_room = || {
            number == 0
                && recovery::could_be_id(id)
                && !reader.rows.clone().nth(1).is_some_and(is_separator)
        };
        match row {
            "" => {}
            _ if is_separator(row) => return number > 0 && !after_blank,
            _ if may_be_id || is_line() || opens_room() => return false,
            _ => {}
        }
        after_blank = row.is_empty();
    }
    false
}

/// Reads up to a blank line. If the next room starts without one, returns its id row.
fn read_lines<'a>(reader: &mut Reader<'a>, lines: &mut Vec<Line>) -> Option<&'a str> {
    // Looking ahead once for each paragraph keeps a long run of junk linear.
    let mut separator_ahead = None;
    while let Some(row) =
        reader.rows.next().filter(|row| !row.is_empty() && !reader.is_overwhelmed())
    {
        if row.starts_with('#') {
            reader.note_comment(Some(row));
            continue;
        }
        let line = reader.line(row);
        let content = || split_comment(row).0;
        if matches!(line.form, Form::Unreadable) && recovery::could_be_id(content()) {
            let ahead = || reader.rows.clone().take_while(|row| !row.is_empty());
            let is_name = |name| reader.grammar.evident_destination(name).is_none();
            if *separator_ahead.get_or_insert_with(|| ahead().any(is_separator))
                || (text::is_number(content()) && ahead().next().is_some_and(is_name))
            {
                reader.found.pop();
                reader.ast.skipped.pop();
                return Some(row);
            }
        }
        lines.push(line);
    }
    None
}

/// Whether the paragraph that starts with `first` is more lines, and not a room.
fn continues_lines<'a>(reader: &Reader<'a>, first: &'a str) -> bool {
    let grammar = reader.grammar;
    let is_line = |row| grammar.trial(row).is_some();
    let mut rest = reader.rows.clone().take_while(|row| !row.is_empty());
    if grammar.is_story && looks_like_a_line(first) {
        return !rest.any(is_separator);
    }
    !text::is_number(first)
        && is_line(first)
        && (grammar.evident_destination(first).is_some() || first.contains('"'))
        && rest.all(|row| row.starts_with('#') || is_line(row))
}
