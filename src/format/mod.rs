//! `advc fmt`: aligns motion lines and evens out spacing, one line at a time.
//!
//! Names, descriptions and line ends are copied as they are, and no line is reordered.

pub(crate) mod classic;

use encoding_rs::{UTF_16BE, UTF_16LE};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Condition, Diagnostic, Role, SourceFile, Span};
use crate::syntax::ast::{Effect, Entry, Form, Line, Need, Object, Room, Row, Value};
use crate::syntax::file::NOT_UTF8;
use crate::text;
use crate::world::World;

/// A Java loader in use in courses wants two spaces after a word without a colon.
const CLASSIC_GAP: usize = 2;
/// Where the values of a `[story]` block start.
const VALUE_COLUMN: usize = 8;
/// Destinations start no further left, so that most rooms line up with each other.
const NARROWEST: usize = 7;
/// A longer command, or a longer line before its text, does not push the others to the right.
const WIDEST_COMMAND: usize = 24;
const WIDEST_HEAD: usize = 40;

/// The formatted text of one of the world's files, or the fault that forbids touching it.
pub(crate) fn format<'w>(world: &'w World, file: &SourceFile) -> Result<String, &'w Diagnostic> {
    let forbids = |found: &&Diagnostic| {
        let is_syntax = found.is_error() && found.lint.is_syntax;
        (is_syntax || found.is(&NOT_UTF8)) && file.whole().touches(found.span().start)
    };
    if let Some(fault) = world.diagnostics.iter().find(forbids) {
        return Err(fault);
    }
    let (ast, is_here) = (&world.ast, |span: Span| file.whole().touches(span.start));
    // Each span is either copied with its lines (None), or replaced.
    let edits: Vec<(Span, Option<String>)> = match file.role {
        _ if file.condition != Condition::Sound => return Ok(file.text.clone()),
        // Its tabs are its syntax, so there is nothing to align.
        Role::Table => return Ok(file.text.clone()),
        Role::Rooms => {
            let rooms = ast.rooms.iter().filter(|it| is_here(it.id));
            let entries = ast.entries().iter().filter(|it| is_here(it.span));
            let rooms = rooms.flat_map(|room| room_edits(world, file, room));
            entries.map(|entry| entry_edit(file, entry)).chain(rooms).collect()
        }
        Role::Objects => {
            let objects = ast.objects.iter().filter(|it| is_here(it.name));
            let objects = objects.flat_map(|object| object_edits(world, file, object));
            let kinds = ast.kinds.iter().filter(|it| is_here(it.heading));
            let kinds = kinds.flat_map(|kind| line_edits(world, file, &kind.lines));
            objects.chain(kinds).sorted_by_key(|edit| edit.0).collect()
        }
        Role::Synonyms => (ast.synonyms.iter())
            .map(|it| (it.word.to(it.meaning), [it.word, it.meaning].map(|side| file.slice(side))))
            .map(|(span, sides)| (span, Some(sides.join("="))))
            .collect(),
    };
    Ok(rewrite(file, edits))
}

fn rewrite(file: &SourceFile, edits: Vec<(Span, Option<String>)>) -> String {
    let (mut out, mut edits) = (String::new(), edits.into_iter().peekable());
    let (mut lines, mut blank) = (text::lines(&file.text), None);
    let newline = file.newline();
    while let Some((start, line)) = lines.next() {
        let ending = Some(&file.text[start + line.len()..lines.next]).filter(|it| !it.is_empty());
        let (ending, span) = (ending.unwrap_or(newline), file.span_of(line));
        while edits.next_if(|(edit, _)| edit.end < span.start).is_some() {}
        let new = match edits.peek().filter(|(edit, _)| edit.start <= span.end) {
            Some((_, None)) => line.into(),
            // A text that runs on is written whole when its last row is reached.
            Some((edit, Some(_))) if edit.end > span.end => continue,
            Some((edit, Some(new))) => {
                match text::trim(file.slice(Span { start: edit.end, ..span })) {
                    "" => new.clone(),
                    comment => format!("{new}  {comment}"),
                }
            }
            None if text::trim(line).is_empty() => {
                // After a lone CR, an LF would make one line end of the two.
                blank = Some(if out.ends_with('\r') { "\r" } else { ending })
                    .filter(|_| !out.is_empty());
                continue;
            }
            None => text::trim(line).to_string(),
        };
        out.extend([blank.take().unwrap_or_default(), &new, ending]);
    }
    out
}

type Edit = (Span, Option<String>);

fn room_edits(world: &World, file: &SourceFile, room: &Room) -> Vec<Edit> {
    let above_separator = room.separator.map_or(room.description.end, |separator| {
        let (line, _) = file.position(separator.start);
        file.span_of(file.line(line.saturating_sub(1))).end
    });
    let prose = Span { start: room.name.start, end: above_separator };
    std::iter::once((prose, None)).chain(line_edits(world, file, &room.lines)).collect()
}

fn object_edits(world: &World, file: &SourceFile, object: &Object) -> Vec<Edit> {
    let column = object.rows.iter().map(|row| file.slice(row.key).len() + 1).max().unwrap_or(0);
    let row = |row: &Row| {
        let key = padded(format!("{}:", file.slice(row.key)), column, 1);
        let (_, value) = file.slice(row.span).split_once(':').unwrap_or_default();
        (row.span, Some((key + text::trim(value)).trim_end().into()))
    };
    std::iter::once((object.description, None))
        .chain(object.rows.iter().map(row))
        .chain(line_edits(world, file, &object.lines))
        .collect()
}

fn entry_edit(file: &SourceFile, entry: &Entry) -> Edit {
    let (key, value) = file.slice(entry.span).split_once(':').unwrap_or_default();
    let key = padded(text::words(key).join(" ") + ":", VALUE_COLUMN, 1);
    let value = match &entry.value {
        Value::Light(needs) => needs.iter().map(|it| need(file, it)).collect(),
        _ => hung(file, text::trim(value), key.width() + 1),
    };
    (entry.span, Some((key + &value).trim_end().into()))
}

/// A text whose later rows start at `column`.
fn hung(file: &SourceFile, text: &str, column: usize) -> String {
    let mut rows = text::lines(text).map(|(_, row)| row);
    let first = rows.next().unwrap_or_default();
    let later = rows.map(|row| {
        format!(
            "{}{}{}",
            file.newline(),
            " ".repeat(column),
            row.trim_start_matches(text::is_space)
        )
    });
    std::iter::once(first.to_string()).chain(later).collect()
}

fn line_edits(world: &World, file: &SourceFile, lines: &[Line]) -> Vec<Edit> {
    let commands = lines.iter().map(|line| command(world, file, line)).collect_vec();
    let gap =
        |command: &str| if command.ends_with(':') || world.is_story() { 1 } else { CLASSIC_GAP };
    let widths = commands.iter().flatten().map(|command| command.width() + gap(command) - 1);
    let column = widths.filter(|&width| width <= WIDEST_COMMAND).fold(NARROWEST, usize::max);
    let head = |(line, command): (&Line, Option<String>)| {
        let start = command.map(|it| padded(it.clone(), column, gap(&it))).unwrap_or_default();
        let mut rest = line.destination().map_or("", |span| file.slice(span)).to_string();
        rest.extend(line.needs.iter().map(|it| need(file, it)));
        let parts = Some(rest).filter(|rest| !rest.is_empty()).into_iter();
        start + &parts.chain(line.effects.iter().map(|&it| effect(file, it))).join(" ")
    };
    let heads = lines.iter().zip(commands).map(head).collect_vec();
    let speaking = heads.iter().zip(lines).filter(|(_, line)| line.text.is_some());
    let widths = speaking.map(|(head, _)| head.trim_end().width());
    let text_column = widths
        .filter(|&width| width <= WIDEST_HEAD)
        .max()
        .unwrap_or(0)
        .max(column * usize::from(world.is_story()));
    let edit = |(line, head): (&Line, String)| {
        let head = head.trim_end_matches(' ').to_string();
        let Some(said) = line.text else { return (line.span, Some(head)) };
        let quote = file.text.floor_char_boundary(file.local(said.start) - 1);
        let text_column = if matches!(line.form, Form::Clue) { 0 } else { text_column };
        let head = if head.is_empty() { head } else { padded(head, text_column, 1) };
        let column = if head.width() > WIDEST_HEAD + 1 { 4 } else { head.width() + 1 };
        let said = hung(file, &file.text[quote..file.local(line.span.end)], column);
        (line.span, Some(head + &said))
    };
    lines.iter().zip(heads).map(edit).collect()
}

fn command(world: &World, file: &SourceFile, line: &Line) -> Option<String> {
    let (command, colon) = match line.form {
        Form::Command { command, colon, .. } => (command, colon),
        Form::Scenery { names } => return Some(format!("[{}]", text::trim(file.slice(names)))),
        Form::Clue => return Some("?".into()),
        _ => return None,
    };
    if line.is_ditto() {
        return Some(":".into());
    }
    let phrases = file.slice(command).split(|c| c == '|' && world.is_story());
    Some(
        { phrases }.map(|phrase| text::words(phrase).join(" ")).join(" | ")
            + if colon { ":" } else { "" },
    )
}

fn at(file: &SourceFile, place: Option<Span>) -> String {
    place.map(|place| format!("@{}", file.slice(place))).unwrap_or_default()
}

fn need(file: &SourceFile, need: &Need) -> String {
    format!("/{}", test(file, need))
}

fn test(file: &SourceFile, need: &Need) -> String {
    let not = |negated| if negated { "!" } else { "" };
    match *need {
        Need::Name { negated, name, place } => {
            format!("{}{}{}", not(negated), file.slice(name), at(file, place))
        }
        Need::Room { negated, room } => format!("{}@{}", not(negated), file.slice(room)),
        Need::Compare { counter, comparison, number } => {
            formula(file.slice(counter), comparison.symbol(), file.slice(number.span))
        }
        Need::Either(ref choices) => choices.iter().map(|it| test(file, it)).join("|"),
    }
}

fn effect(file: &SourceFile, effect: Effect) -> String {
    match effect {
        Effect::Give { name, place } => format!("+{}{}", file.slice(name), at(file, place)),
        Effect::Remove { name } => format!("-{}", file.slice(name)),
        Effect::Count { counter, operator, number } => {
            formula(file.slice(counter), operator.symbol(), file.slice(number.span))
        }
    }
}

/// `SCORE+ =1` keeps its space, or it would come to mean `SCORE+=1`.
fn formula(counter: &str, symbol: &str, number: &str) -> String {
    let gap = if counter.ends_with(['+', '-', '<', '>', '!', '=']) { " " } else { "" };
    format!("{counter}{gap}{symbol}{number}")
}

/// `text`, then spaces up to `width` and one more, but no fewer than `gap`.
fn padded(text: String, width: usize, gap: usize) -> String {
    let spaces = " ".repeat((width + 1).saturating_sub(text.width()).max(gap));
    text + &spaces
}

/// `text` in the encoding that `file` was saved in.
pub(crate) fn encode(file: &SourceFile, text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match file.mark {
        Some(mark) if mark == UTF_16LE => {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(mark) if mark == UTF_16BE => {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        Some(_) => marked.into(),
        None => text.into(),
    }
}
