//! The rooms file: blocks of id, name, description, separator and motion lines.

use super::ast::{Form, Motion, Room};
use super::grammar::{is_separator, split_comment};
use super::motion::evident_destination;
use super::reader::Reader;
use super::repair::{self, Suspect};
use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity, Span};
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
};

pub(super) fn parse(reader: &mut Reader) {
    let (mut suspects, mut glued, mut split) = (Vec::new(), Vec::new(), Vec::new());
    let (mut header, mut motions) = (Vec::new(), Vec::new());
    let mut next = reader.next_written();
    while let Some(first) = next {
        let continues = !reader.ast.rooms.is_empty() && continues_motions(reader, first);
        let mut room = if let Some(room) = reader.ast.rooms.pop_if(|_| continues) {
            let message = "a blank line stands among this room's motion lines";
            let found = Diagnostic::new(&BLANK_LINE, reader.span(first), message);
            split.push(found.help("delete it: course interpreters end the room there"));
            motions.push(reader.motion(first));
            room
        } else {
            let separator = read_header(reader, first, &mut header);
            if repair::is_suspect(reader, &header, separator) {
                suspects.push(Suspect { room: reader.ast.rooms.len(), header: header.clone() });
            }
            room_from(reader, &header, separator.map(|line| reader.span(line)))
        };
        next = read_motions(reader, &mut motions);
        if let Some(id) = next {
            let message = format!("no blank line stands before room `{}`", brief(id));
            let found = Diagnostic::new(&BLANK_LINE, reader.span(id), message);
            glued.push(found.help("add one: course interpreters take the id for a motion line"));
        }
        if room.motions.is_empty() {
            room.motions.reserve_exact(motions.len());
        }
        room.motions.append(&mut motions);
        reader.ast.rooms.push(room);
        next = next.or_else(|| reader.next_written());
    }
    reader.found.extend(diagnostic::once(glued).into_iter().chain(diagnostic::once(split)));
    repair::repair(reader, suspects);
}

/// Fills `header` with the lines up to the separator, and returns that.
fn read_header<'a>(
    reader: &mut Reader<'a>,
    first: &'a str,
    header: &mut Vec<&'a str>,
) -> Option<&'a str> {
    header.clear();
    let mut line = first;
    while !is_separator(line) {
        header.push(line);
        line = reader.lines.next()?;
    }
    Some(reader.content(line))
}

/// A room without its motions. `header` is the id, the name and the description.
pub(super) fn room_from<'a>(
    reader: &mut Reader<'a>,
    header: &[&'a str],
    separator: Option<Span>,
) -> Room {
    let id = match header.first() {
        Some(line) => {
            let id = reader.content(line);
            reader.span(id)
        }
        None => Span::at(separator.unwrap_or_default().start),
    };
    let name = header.get(1).map_or(Span::at(id.end), |line| reader.span(line));
    let description = reader.span_of_lines(header.get(2..).unwrap_or_default(), name.end);
    Room { id, name, description, separator, motions: Vec::new() }
}

/// Reads up to a blank line. If the next room starts without one, returns its id line.
fn read_motions<'a>(reader: &mut Reader<'a>, motions: &mut Vec<Motion>) -> Option<&'a str> {
    // Looking ahead once for each paragraph keeps a long run of junk linear.
    let mut separator_ahead = None;
    while let Some(line) = reader.lines.next().filter(|line| !line.is_empty()) {
        if line.starts_with('#') {
            reader.note_comment(Some(line));
            continue;
        }
        let motion = reader.motion(line);
        let content = || split_comment(line).0;
        if matches!(motion.form, Form::Unreadable) && repair::could_be_id(content()) {
            let ahead = || reader.lines.clone().take_while(|line| !line.is_empty());
            let named = || ahead().next().is_some_and(|name| evident_destination(name).is_none());
            if *separator_ahead.get_or_insert_with(|| ahead().any(is_separator))
                || (text::is_number(content()) && named())
            {
                reader.found.pop();
                reader.ast.skipped.pop();
                return Some(line);
            }
        }
        motions.push(motion);
    }
    None
}

/// Whether the paragraph that starts with `first` is more motion lines, and not a room.
fn continues_motions(reader: &Reader, first: &str) -> bool {
    let is_motion = |line: &str| super::grammar::motion(line).is_ok();
    let evident = || evident_destination(first).is_some() || first.contains('"');
    !text::is_number(first)
        && is_motion(first)
        && evident()
        && (reader.lines.clone().take_while(|line| !line.is_empty()))
            .all(|line| line.starts_with('#') || is_motion(line))
}
