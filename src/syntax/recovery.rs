//! Recovery across blocks: finds the rooms hidden in a description.
//!
//! A description runs to the next separator, so one bad separator swallows the next room, and
//! a title becomes the first room's id. Both are told from honest prose by what the rest of the
//! file says: which ids are declared, and which are led to.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::ast::{Line, Room};
use super::grammar::{Grammar, split_comment};
use super::reader::Reader;
use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity, Span};
use crate::text::{self, brief, fold, is_number};

pub(crate) static BAD_SEPARATOR: Lint = Lint {
    code: "bad-separator",
    severity: Severity::Error,
    about: "A description ends at a line of five or more hyphens. This room's is too short, \
        glued to the last sentence, made of a word processor's long dashes, or missing, so a \
        course interpreter would read the next room as part of the description; or a row of \
        dashes inside the description ends it early.",
    bad: Example::rooms(
        "1\nHall\nA bare hall.\n----\nUP 2\n\n2\nLoft\nA low loft.\n-----\nDOWN 1\n",
    ),
    good: Example::TWO_ROOMS,
    is_syntax: true,
    ..Lint::PLAIN
};

pub(crate) static INCOMPLETE_ROOM: Lint = Lint {
    code: "incomplete-room",
    severity: Severity::Error,
    about: "A room is an id line, a name line, a description of any length, and `-----`. This \
        one stops early or lacks its id or its name. Write `-` for a room that has no name.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nUP 2\n\n2\nLoft\n"),
    good: Example::TWO_ROOMS,
    is_syntax: true,
    garbles: true,
};

pub(crate) static STRAY_TEXT: Lint = Lint {
    code: "stray-text",
    severity: Severity::Warning,
    about: "A title or a note stands where a room or an object should start. advc passes over \
        it, but course interpreters take it for data. Delete it, or start it with `#`.",
    bad: Example::rooms("My first adventure\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    good: Example::rooms("# My first adventure\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    ..Lint::PLAIN
};

/// A room whose header, the lines before its separator, needs a second look.
pub(super) struct Suspect<'a> {
    pub(super) room: usize,
    pub(super) header: Vec<&'a str>,
}

pub(super) fn is_suspect(reader: &Reader, header: &[&str], separator: Option<&str>) -> bool {
    separator.is_none()
        || header.len() < 2
        || header.contains(&"")
        || (reader.ast.rooms.is_empty() && !is_number(header[0]))
        || header[2..].iter().any(|line| near_separator(line).is_some())
}

pub(super) fn could_be_id(line: &str) -> bool {
    line.starts_with(char::is_alphanumeric)
        && line.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

pub(super) fn stray_text(span: Span, expected: &str) -> Diagnostic {
    Diagnostic::new(&STRAY_TEXT, span, format!("this title or note is not {expected}"))
        .label("passed over")
        .help("delete it, or start it with `#` to make it a comment")
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    Short,
    LongDashes,
    OtherCharacters,
    Glued,
    Missing,
}

/// What is wrong with a line that was meant as a separator, and the prose glued to it.
fn near_separator(line: &str) -> Option<(Flaw, &str)> {
    let dash = |c: char| matches!(c, '-' | '‐'..='―' | '−' | '─');
    let prose = line.trim_end_matches(dash);
    let row = &line[prose.len()..];
    let only = |mark: char| line.len() >= 5 && line.chars().all(|c| c == mark || c == ' ');
    let flaw = match (prose.is_empty(), row.is_ascii()) {
        (true, true) if row.len() >= 2 => Flaw::Short,
        (true, false) => Flaw::LongDashes,
        (false, true) if row.len() >= 4 => return Some((Flaw::Glued, text::trim(prose))),
        _ if only('_') || only('=') || only('-') => Flaw::OtherCharacters,
        _ => return None,
    };
    Some((flaw, &line[..0]))
}

pub(super) fn is_near_separator(row: &str) -> bool {
    // Most rows end as sentences do.
    !row.ends_with('.') && near_separator(row).is_some()
}

/// What the whole file says about ids.
struct Evidence<'a> {
    grammar: Grammar<'a>,
    declared: FxHashSet<Cow<'a, str>>,
    led_to: FxHashSet<Cow<'a, str>>,
    numbered: bool,
}

impl<'a> Evidence<'a> {
    fn gather(reader: &Reader<'a>, suspects: &[Suspect<'a>]) -> Self {
        let (file, rooms) = (reader.file, &reader.ast.rooms);
        let written = rooms.iter().flat_map(|room| &room.lines).filter_map(Line::destination);
        let swallowed = suspects.iter().flat_map(|suspect| &suspect.header);
        let led_to: FxHashSet<_> = (written.map(|span| file.slice(span)))
            .chain(swallowed.skip(2).filter_map(|line| reader.grammar.evident_destination(line)))
            .map(fold)
            .collect();
        let declared: FxHashSet<_> = rooms.iter().map(|room| fold(file.slice(room.id))).collect();
        let ids = || declared.iter().chain(&led_to);
        let numbered = 2 * ids().filter(|id| is_number(id)).count() >= ids().count();
        Self { grammar: reader.grammar, declared, led_to, numbered }
    }

    /// Some line leads to this id, and no room has it.
    fn is_wanted(&self, line: &str) -> bool {
        let id = fold(split_comment(line).0);
        self.led_to.contains(&id) && !self.declared.contains(&id) && !is_ending(&id)
    }

    fn is_plausible(&self, line: &str) -> bool {
        let id = split_comment(line).0;
        is_number(id) || self.led_to.contains(&fold(id)) || (!self.numbered && could_be_id(id))
    }

    /// Whether a room starts at `rest`, given the lines `before` it.
    fn starts_room(&self, before: &[&'a str], rest: &[&str]) -> bool {
        let mut above = before.iter().rev().filter(|line| !line.starts_with('#'));
        let after_blank = before.iter().rev().take(8).find(|l| !l.starts_with('#')) == Some(&"");
        let id = split_comment(rest[0]).0;
        if id.is_empty() || rest.get(1).is_none_or(|name| name.is_empty()) {
            return false;
        }
        let Some(last) = above.find(|line| !line.is_empty()) else { return false };
        let after_motion = self.grammar.evident_destination(last).is_some_and(|destination| {
            let id = fold(destination);
            is_number(&id) || is_ending(&id) || self.declared.contains(&id) || id == fold(rest[0])
        });
        let new_number = self.numbered && is_number(id) && !self.declared.contains(&fold(id));
        let unlikely_id = || !self.is_plausible(before[0]);
        if after_blank {
            self.is_wanted(id)
                || (after_motion && (could_be_id(id) || id == "*"))
                || (new_number && near_separator(last).is_some())
                || (self.is_plausible(id) && unlikely_id())
        } else {
            (after_motion && self.is_wanted(id))
                || (before.len() <= 3 && (new_number || self.is_wanted(id)) && unlikely_id())
        }
    }
}

fn is_ending(folded: &str) -> bool {
    matches!(folded, "0" | "EXIT" | "WIN" | "LOSE" | "HERE")
}

pub(super) fn find_hidden_rooms<'a>(reader: &mut Reader<'a>, suspects: Vec<Suspect<'a>>) {
    if suspects.is_empty() {
        return;
    }
    let evidence = Evidence::gather(reader, &suspects);
    let mut splitter = Splitter { reader, evidence, flaws: Vec::new() };
    let mut suspects = suspects.into_iter().peekable();
    let first_reading = std::mem::take(&mut splitter.reader.ast.rooms);
    splitter.reader.ast.rooms.reserve(first_reading.len());
    for (index, room) in first_reading.into_iter().enumerate() {
        match suspects.next_if(|suspect| suspect.room == index) {
            Some(suspect) => splitter.split(&suspect.header, room),
            None => splitter.reader.ast.rooms.push(room),
        }
    }
    let Splitter { reader, mut flaws, .. } = splitter;
    flaws.sort_by_key(|(flaw, _)| *flaw);
    for (_, alike) in &flaws.into_iter().chunk_by(|(flaw, _)| *flaw) {
        reader.found.extend(diagnostic::once_if_habit(alike.map(|(_, found)| found).collect()));
    }
}

struct Splitter<'r, 'a> {
    reader: &'r mut Reader<'a>,
    evidence: Evidence<'a>,
    flaws: Vec<(Flaw, Diagnostic)>,
}

impl<'a> Splitter<'_, 'a> {
    /// Reads `header` as one or more rooms. The last keeps `read`'s separator and motions.
    fn split(&mut self, header: &[&'a str], read: Room) {
        let mut start = 0;
        for at in 1..header.len() {
            if self.evidence.starts_room(&header[start..at], &header[at..]) {
                self.without_separator(&header[start..at], false);
                start = at;
            }
        }
        let header = &header[start..];
        let Some(separator) = read.separator else {
            return self.without_separator(header, true);
        };
        if header.len() < 2 {
            let is_title = header.first().is_none_or(|line| !self.evidence.is_plausible(line));
            if is_title && read.lines.is_empty() {
                return self.reader.found.push(stray_text(read.id.to(separator), "a room"));
            }
            let lacks = if header.is_empty() { "id and no name" } else { "name line" };
            let found =
                Diagnostic::new(&INCOMPLETE_ROOM, read.id, format!("this room has no {lacks}"));
            let help = "a room is an id, a name (`-` for none), a description and `-----`";
            self.reader.found.push(found.help(help));
        }
        if !header.is_empty() {
            let room = self.reader.room_from(header, Some(separator));
            self.reader.ast.rooms.push(Room { lines: read.lines, ..room });
        }
    }

    fn without_separator(&mut self, block: &[&'a str], at_end: bool) {
        let filler = |line: &&&str| line.is_empty() || line.starts_with('#');
        let (block, tail) =
            block.split_at(block.len() - block.iter().rev().take_while(filler).count());
        for comment in tail.iter().filter(|line| !line.is_empty()) {
            self.reader.note_comment(Some(comment));
        }
        let Some(&last) = block.last() else { return };
        let near = (1..block.len()).rev().find_map(|at| Some((at, near_separator(block[at])?)));
        let grammar = self.reader.grammar;
        let is_line = |line: &&&'a str| {
            let quoted =
                || line.contains('"') && grammar.trial(line).is_some_and(|m| m.text.is_some());
            line.starts_with('#') || grammar.evident_destination(line).is_some() || quoted()
        };
        let evident = block.iter().skip(2).rev().take_while(is_line).count();
        let has_exits = evident > 0 || near.is_some_and(|(at, _)| at > 1 && at + 1 < block.len());
        if !has_exits && !self.evidence.is_plausible(block[0]) {
            let span = self.reader.span_of_lines(block, 0);
            return self.reader.found.push(stray_text(span, "a room"));
        }

        let id = split_comment(block[0]).0;
        let lines_from = near.map_or(block.len() - evident, |(at, _)| at + 1);
        let mut header = block[..lines_from].to_vec();
        let (flaw, span) = match near {
            Some((at, (flaw, prose))) => {
                header[at] = prose;
                (flaw, self.reader.span(text::trim(&block[at][prose.len()..])))
            }
            None => (Flaw::Missing, self.reader.span(block.get(lines_from).unwrap_or(&last))),
        };
        if at_end && near.is_none() && evident == 0 {
            let message = format!("the file ends in the middle of room `{}`", brief(id));
            let found = Diagnostic::new(&INCOMPLETE_ROOM, span, message).subject(id);
            let help = "expected a name, a description, a line of `-----`, and the motion lines";
            self.reader.found.push(found.label("the last line").help(help));
        } else {
            self.flaws.push((flaw, describe(flaw, id, span, evident > 0)));
        }
        let mut room = self.reader.room_from(&header, None);
        for line in block[lines_from..].iter().filter(|line| !line.is_empty()) {
            if line.starts_with('#') {
                self.reader.note_comment(Some(line));
            } else {
                room.lines.push(self.reader.lone_line(line));
            }
        }
        self.reader.ast.rooms.push(room);
    }
}

fn describe(flaw: Flaw, id: &str, span: Span, has_lines: bool) -> Diagnostic {
    let (fault, label) = match flaw {
        Flaw::Short => ("is too short", "fewer than five hyphens"),
        Flaw::LongDashes => ("is made of long dashes", "a word processor does this to hyphens"),
        Flaw::OtherCharacters => ("is not a row of hyphens", "meant as the separator"),
        Flaw::Glued => ("is glued to the description", "this needs a line of its own"),
        Flaw::Missing if has_lines => ("is missing", "expected `-----` above this line"),
        Flaw::Missing => ("is missing", "expected `-----` below this line"),
    };
    Diagnostic::new(&BAD_SEPARATOR, span, format!("the separator of room `{}` {fault}", brief(id)))
        .label(label)
        .subject(id)
        .help("end the description with `-----`: five hyphens, alone on a line")
}
