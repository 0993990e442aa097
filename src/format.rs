//! `advc fmt`: aligns motion lines and evens out spacing, one line at a time.
//!
//! Names, descriptions and line ends are copied as they are, and no line is reordered.

use encoding_rs::{UTF_16BE, UTF_16LE};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Condition, Diagnostic, Role, SourceFile, Span};
use crate::syntax::ast::{Form, Motion, Room};
use crate::syntax::file::NOT_UTF8;
use crate::text;
use crate::world::World;
use crate::world::destinations::UNKNOWN_ROOM;
use crate::world::rooms::DUPLICATE_ROOM;

/// Destinations start no further left, so that most rooms line up with each other.
const NARROWEST: usize = 7;
/// A longer command, or a longer line before its text, does not push the others to the right.
const WIDEST_COMMAND: usize = 24;
const WIDEST_HEAD: usize = 40;

/// The formatted text of one of the world's files, or the fault that forbids touching it.
pub(crate) fn format<'w>(world: &'w World, file: &SourceFile) -> Result<String, &'w Diagnostic> {
    let forbids = |found: &&Diagnostic| {
        let is_syntax = found.is_error() && !found.is(&UNKNOWN_ROOM) && !found.is(&DUPLICATE_ROOM);
        (is_syntax || found.is(&NOT_UTF8)) && file.whole().touches(found.span().start)
    };
    if let Some(fault) = world.diagnostics.iter().find(forbids) {
        return Err(fault);
    }
    let ast = &world.ast;
    // Each span is either copied with its lines (None), or replaced.
    let edits: Vec<(Span, Option<String>)> = match file.role {
        _ if file.condition != Condition::Sound => return Ok(file.text.clone()),
        // Its tabs are its syntax, so there is nothing to align.
        Role::Table => return Ok(file.text.clone()),
        Role::Rooms => ast.rooms.iter().flat_map(|room| room_edits(file, room)).collect(),
        Role::Objects => ast.objects.iter().map(|object| (object.description, None)).collect(),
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

fn room_edits(file: &SourceFile, room: &Room) -> Vec<(Span, Option<String>)> {
    let commands = room.motions.iter().map(|motion| command(file, motion)).collect_vec();
    let widths = commands.iter().flatten().map(|command| command.width());
    let column = widths.filter(|&width| width <= WIDEST_COMMAND).fold(NARROWEST, usize::max);
    let head = |(motion, command): (&Motion, Option<String>)| {
        let mut head = command.map(|command| padded(command, column)).unwrap_or_default();
        head += motion.destination().map_or("", |span| file.slice(span));
        for mention in &motion.mentions {
            let space = if mention.sign.is_need() { "" } else { " " };
            head.extend([space, mention.sign.symbol(), file.slice(mention.name)]);
        }
        head
    };
    let heads = room.motions.iter().zip(commands).map(head).collect_vec();
    let speaking = heads.iter().zip(&room.motions).filter(|(_, motion)| motion.text.is_some());
    let widths = speaking.map(|(head, _)| head.width());
    let text_column = widths.filter(|&width| width <= WIDEST_HEAD).max().unwrap_or(0);
    let line = |(motion, head): (&Motion, String)| {
        let Some(said) = motion.text else { return (motion.span, Some(head)) };
        let quote = file.text.floor_char_boundary(file.local(said.start) - 1);
        let head = if head.is_empty() { head } else { padded(head, text_column) };
        (motion.span, Some(head + &file.text[quote..file.local(motion.span.end)]))
    };
    let above_separator = room.separator.map_or(room.description.end, |separator| {
        let (line, _) = file.position(separator.start);
        file.span_of(file.line(line.saturating_sub(1))).end
    });
    let prose = Span { start: room.name.start, end: above_separator };
    std::iter::once((prose, None)).chain(room.motions.iter().zip(heads).map(line)).collect()
}

fn command(file: &SourceFile, motion: &Motion) -> Option<String> {
    let Form::Exit { command, colon, .. } = motion.form else { return None };
    Some(text::words(file.slice(command)).join(" ") + if colon { ":" } else { "" })
}

/// `text`, then spaces up to `width`, then one more.
fn padded(text: String, width: usize) -> String {
    let spaces = " ".repeat(1 + width.saturating_sub(text.width()));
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
