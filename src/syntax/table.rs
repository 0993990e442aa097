//! The one-file form: rows of rooms, of exits and of objects, with tabs between their cells.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::ast::{Form, Line, Object, Room};
use super::grammar::{self, Grammar};
use super::reader::Reader;
use super::recovery::stray_text;
use crate::diagnostic::{self, Diagnostic, Example, Lint, MOST_FAULTS, Severity, Span};
use crate::text::{self, brief, fold};

pub(crate) static BAD_ROW: Lint = Lint {
    code: "bad-row",
    severity: Severity::Error,
    about: "A `.dat` file has three sections with a blank line between them, and tabs between \
        the cells of a row: `id name description`, then `id WORD ROOM WORD ROOM/KEY ...`, then \
        `NAME description place`. Some editors turn tabs into spaces.",
    bad: Example::table("1\tHall\tA bare hall.\n2\tYard\tFree at last.\n\n1\tOUT\t2\tUP\n"),
    good: Example::table("1\tHall\tA bare hall.\n2\tYard\tFree at last.\n\n1\tOUT\t2\n"),
    is_syntax: true,
    garbles: true,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Rooms,
    Exits,
    Objects,
}

struct Table<'r, 'a> {
    reader: &'r mut Reader<'a>,
    rooms: FxHashMap<Cow<'a, str>, usize>,
    untabbed: Vec<Diagnostic>,
    unpaired: Vec<Diagnostic>,
}

pub(super) fn parse(reader: &mut Reader) {
    if strict(reader).is_none() {
        reader.reread(&reader.file.text);
        recover(reader);
    }
}

/// None unless the file is as the grammar says, and each row is in the section that fits its id.
fn strict(reader: &mut Reader) -> Option<()> {
    let file = reader.file;
    let mut table = reader.strictly(&file.text, Grammar::table)?;
    let ids = table.rooms.iter().map(|room| fold(file.slice(room.id)));
    let index: FxHashMap<Cow<str>, usize> = ids.zip(0..).collect();
    let room_of = |id: Span| index.get(&fold(file.slice(id))).copied();
    if index.len() < table.rooms.len() || table.objects.iter().any(|it| room_of(it.name).is_some())
    {
        return None;
    }
    let has_exits = table.exits.iter().map(|(id, _)| room_of(*id)).collect::<Option<Vec<_>>>()?;
    for (&room, (id, lines)) in has_exits.iter().zip(table.exits) {
        reader.ast.row_ids.push(id);
        table.rooms[room].lines.extend(lines);
    }
    (reader.ast.rooms, reader.ast.objects) = (table.rooms, table.objects);
    add_endings(&mut reader.ast.rooms, has_exits);
    Some(())
}

/// A room without a row of exits is an ending.
fn add_endings(rooms: &mut [Room], mut has_exits: Vec<usize>) {
    has_exits.sort_unstable();
    for (index, room) in rooms.iter_mut().enumerate() {
        if has_exits.binary_search(&index).is_err() {
            room.lines.push(Line::bare(room.id, Form::Ending));
        }
    }
}

fn recover(reader: &mut Reader) {
    let (rooms, untabbed, unpaired) = Default::default();
    let mut table = Table { reader, rooms, untabbed, unpaired };
    let (mut section, mut after_blank) = (Section::Rooms, false);
    let mut has_exits = Vec::new();
    while let Some(line) = table.reader.rows.next().filter(|_| !table.reader.is_overwhelmed()) {
        if line.is_empty() || line.starts_with('#') {
            after_blank |= line.is_empty();
            table.reader.content(line);
            continue;
        }
        let cells: Vec<&str> = line.split('\t').map(text::trim).filter(|c| !c.is_empty()).collect();
        let first = text::words(line).next().unwrap_or(line);
        let room = [cells[0], first].iter().find_map(|id| table.rooms.get(&fold(id)).copied());
        let ends_in_place = || {
            let place = fold(grammar::split_comment(cells[cells.len() - 1]).0);
            table.rooms.contains_key(&place) || matches!(&*place, "PLAYER" | "NOWHERE" | "0")
        };
        let is_object = room.is_none() && !text::is_number(first) && !table.rooms.is_empty();
        section = match section {
            Section::Rooms if room.is_some() && (after_blank || ends_in_place()) => Section::Exits,
            Section::Rooms if is_object && after_blank && ends_in_place() => Section::Objects,
            Section::Exits if is_object && (after_blank || cells.len() == 3) => Section::Objects,
            same => same,
        };
        after_blank = false;
        table.untabbed.truncate(MOST_FAULTS);
        table.unpaired.truncate(MOST_FAULTS);
        match section {
            Section::Rooms => table.room(line, &cells),
            Section::Exits => has_exits.extend(table.exits(line, room)),
            Section::Objects => table.object(line, &cells),
        }
    }
    add_endings(&mut table.reader.ast.rooms, has_exits);
    table.reader.found.extend(diagnostic::once(table.untabbed));
    table.reader.found.extend(diagnostic::once_if_habit(table.unpaired));
}

impl<'a> Table<'_, 'a> {
    fn fault(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&BAD_ROW, self.reader.span(part), message)
    }

    fn room(&mut self, line: &'a str, cells: &[&'a str]) {
        let (id, name) = match *cells {
            [id, name, ..] => (id, name),
            _ => {
                let id = text::words(line).next().unwrap_or(line);
                if self.rooms.is_empty() && !text::is_number(id) {
                    return self.reader.found.push(stray_text(self.reader.span(line), "a room"));
                }
                let found = self.fault(line, "this row has no tabs between its cells");
                self.untabbed.push(found.help("a room is `id`, tab, `name`, tab, `description`"));
                (id, &line[line.len()..])
            }
        };
        let (id_span, name) = (self.reader.span(id), self.reader.span(name));
        let description = self.reader.span_of_lines(cells.get(2..).unwrap_or_default(), name.end);
        self.rooms.insert(fold(id), self.reader.ast.rooms.len());
        let room = Room { id: id_span, name, description, separator: None, lines: Vec::new() };
        self.reader.ast.rooms.push(room);
    }

    /// Returns the room that the row is about.
    fn exits(&mut self, line: &'a str, room: Option<usize>) -> Option<usize> {
        let line = self.reader.content(line);
        let tabbed = line.contains('\t');
        let mut cells = (line.split(|c| if tabbed { c == '\t' } else { text::is_space(c) }))
            .map(text::trim)
            .filter(|cell| !cell.is_empty());
        let id = cells.next()?;
        let Some(room) = room else {
            let message = format!("these exits are for room `{}`, which has no row", brief(id));
            let found = self.fault(id, message).subject(id);
            self.reader.found.push(found.help("declare the room in the first section"));
            return None;
        };
        self.reader.ast.row_ids.push(self.reader.file.span_of(id));
        while let Some(word) = cells.next() {
            let (command, cell) = (self.reader.span(word), cells.next());
            let exit = cell.and_then(|cell| self.reader.grammar.exit(word, cell).ok());
            let motion = match exit {
                Some((_, line)) => line,
                _ => {
                    let found = self.fault(word, format!("`{}` has no destination", brief(word)));
                    let help = "exits come in pairs of cells: `WORD`, tab, `ROOM` or `ROOM/KEY`";
                    self.unpaired.push(found.help(help));
                    // The pairs after it may be shifted.
                    let rest = Span { start: command.start, end: self.reader.span(line).end };
                    self.reader.ast.skipped.push(rest);
                    cells.by_ref().for_each(drop);
                    Line::bare(rest, Form::Unreadable)
                }
            };
            self.reader.ast.rooms[room].lines.push(motion);
        }
        Some(room)
    }

    fn object(&mut self, line: &'a str, cells: &[&'a str]) {
        let cells = match cells.iter().skip(3).position(|cell| cell.starts_with('#')) {
            Some(extra) => {
                let comment = self.reader.span(cells[3 + extra]).to(self.reader.span(line));
                self.reader.ast.comments.push(comment);
                &cells[..3 + extra]
            }
            None => cells,
        };
        let (name, description, place) = match *cells {
            [name, description, place] => (name, description, Some(self.reader.content(place))),
            _ => {
                let found = self.fault(line, "this row is not three cells with tabs between them");
                let found = found.help("an object is `NAME`, tab, `description`, tab, `room`");
                if cells.len() == 1 { &mut self.untabbed } else { &mut *self.reader.found }
                    .push(found);
                let name = text::words(line).next().unwrap_or(line);
                (name, name, None)
            }
        };
        let span = |part| self.reader.span(part);
        let object = Object::plain(span(name), span(description), place.map(span));
        self.reader.ast.objects.push(object);
    }
}
