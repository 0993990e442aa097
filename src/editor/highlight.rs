//! What each stretch of a file is, told from the tree.

use itertools::Itertools;

use super::names;
use crate::diagnostic::{SourceFile, Span};
use crate::syntax::ast::{Effect, Entry, Form, Line, Need, Property, Value};
use crate::text;
use crate::world::{Destination, LineId, Name, Trigger, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Style {
    Comment,
    Keyword,
    Room,
    Object,
    Flag,
    Counter,
    Command,
    Text,
    Number,
    Title,
    Separator,
}

type Styled = (Span, Style);

/// In order, never overlapping, and each within one row.
pub(crate) fn highlight(world: &World, file: &SourceFile) -> Vec<Styled> {
    let named = names::all(world).map(|(name, span)| match name {
        Name::Room(_) => (span, Style::Room),
        Name::Object(_) => (span, Style::Object),
        Name::Flag(_) => (span, Style::Flag),
        Name::Counter(_) => (span, Style::Counter),
    });
    let written = world.line_ids().filter(|&line| !world.is_standard(line));
    // Of two that start together the earlier counts, so a name beats the guess of a keyword.
    let all = (written.flat_map(|line| of_line(world, line)))
        .chain(world.ast.lines().flat_map(|line| of_text(world, line)))
        .chain(named)
        .chain(of_blocks(world))
        .chain(world.ast.entries().iter().flat_map(of_entry))
        .chain(heading(world, file))
        .filter(|(span, _)| file.whole().touches(span.start) && !span.is_empty());
    let (mut styled, mut reached) = (Vec::new(), 0);
    for (span, style) in all.sorted_by_key(|(span, _)| span.start) {
        if span.start >= reached {
            reached = span.end;
            let rows = text::lines(file.slice(span)).map(|(_, row)| text::trim(row));
            styled.extend(rows.filter(|row| !row.is_empty()).map(|row| (file.span_of(row), style)));
        }
    }
    styled
}

fn of_line(world: &World, id: LineId) -> Vec<Styled> {
    let (line, written) = (&world[id], world.syntax(id));
    let is_typed = matches!(line.trigger, Trigger::Phrase(_) | Trigger::Prefix(_));
    let command =
        written.command().map(|it| (it, if is_typed { Style::Command } else { Style::Keyword }));
    let is_keyword = matches!(line.destination, Destination::End(_) | Destination::Here);
    let destination = written.destination().filter(|_| is_keyword).map(|it| (it, Style::Keyword));
    let tested = written.needs.iter().flat_map(Need::choices).filter_map(|need| match need {
        Need::Compare { number, .. } => Some(number.span),
        _ => None,
    });
    let counted = written.effects.iter().filter_map(|effect| match effect {
        Effect::Count { number, .. } => Some(number.span),
        _ => None,
    });
    let numbers = tested.chain(counted).map(|number| (number, Style::Number));
    numbers.chain(command).chain(destination).collect()
}

/// A line's text with its quotes, and what marks it as scenery or a clue.
fn of_text(world: &World, line: &Line) -> Vec<Styled> {
    let file = world.sources.file_at(line.span.start);
    let with_quotes = |said: Span| {
        let quote = file.text.floor_char_boundary(file.local(said.start) - 1);
        (file.span_of(&file.text[quote..file.local(line.span.end)]), Style::Text)
    };
    let marker = match line.form {
        Form::Scenery { names } => Some((names, Style::Command)),
        Form::Clue => Some((Span { end: line.span.start + 1, ..line.span }, Style::Keyword)),
        _ => None,
    };
    marker.into_iter().chain(line.text.map(with_quotes)).collect()
}

fn of_blocks(world: &World) -> impl Iterator<Item = Styled> {
    let ast = &world.ast;
    let rooms = ast.rooms.iter().flat_map(|room| {
        let separator = room.separator.map(|it| (it, Style::Separator));
        [Some((room.id, Style::Keyword)), Some((room.name, Style::Title)), separator]
    });
    let objects = ast.objects.iter().flat_map(|object| {
        let is_keyword = |place: &Span| world.room_named(world.slice(*place)).is_none();
        let place = object.place.filter(is_keyword).map(|it| (it, Style::Keyword));
        [place, object.separator.map(|it| (it, Style::Separator))]
    });
    let rows = ast.objects.iter().flat_map(|object| &object.rows).flat_map(|row| {
        let style = match row.property {
            Property::Is => Some(Style::Keyword),
            Property::Key | Property::Called => Some(Style::Command),
            Property::Route | Property::Follows | Property::Runs => None,
        };
        [(row.key, Style::Keyword)].into_iter().chain(style.map(|it| (row.value, it)))
    });
    let kinds = ast.kinds.iter().map(|kind| (kind.heading, Style::Keyword));
    let synonyms = ast.synonyms.iter().map(|synonym| (synonym.word, Style::Command));
    let comments = ast.comments.iter().map(|&comment| (comment, Style::Comment));
    rooms.chain(objects).flatten().chain(rows).chain(kinds).chain(synonyms).chain(comments)
}

fn of_entry(entry: &Entry) -> Vec<Styled> {
    let mut styled = vec![(entry.key, Style::Keyword)];
    match entry.value {
        Value::Title(said)
        | Value::Author(said)
        | Value::Intro(said)
        | Value::Ifid(said)
        | Value::Release(said)
        | Value::Blurb(said)
        | Value::Cover(said)
        | Value::Mercy(said)
        | Value::Markup(said)
        | Value::File { name: said, .. }
        | Value::Language(said) => {
            styled.push((said, Style::Text));
        }
        Value::Reply { key, text } | Value::Verb { family: key, verbs: text } => {
            styled.extend([(key, Style::Command), (text, Style::Text)])
        }
        Value::Region { name, .. } => styled.push((name, Style::Room)),
        Value::Formerly { name, .. } => styled.push((name, Style::Flag)),
        Value::Carry(number) => styled.push((number.span, Style::Number)),
        Value::Counter { low, high, start, .. } => {
            styled.extend([low, high].into_iter().chain(start).map(|it| (it.span, Style::Number)));
        }
        Value::Start(_) | Value::Flag(_) | Value::Light(_) => {}
    }
    styled
}

fn heading(world: &World, file: &SourceFile) -> Option<Styled> {
    let rows = text::lines(&file.text).map(|(_, row)| text::trim(row));
    let mut rows = rows.take_while(|_| world.is_story() && file.whole().start == 0);
    let row = rows.find(|row| row.starts_with('['))?;
    Some((file.span_of(&row[..=row.find(']')?]), Style::Keyword))
}
