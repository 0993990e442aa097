//! Text to tree. Parsing always gives a tree, and every fault that it met on the way.

pub(crate) mod ast;
mod ditto;
pub(crate) mod file;
mod grammar;
pub(crate) mod line;
pub(crate) mod objects;
mod reader;
pub(crate) mod recovery;
pub(crate) mod rooms;
pub(crate) mod story;
pub(crate) mod synonyms;
pub(crate) mod table;

use std::cell::RefCell;

use ast::{Ast, Value};
use grammar::Grammar;
pub(crate) use reader::looks_like_a_line;
use reader::{Reader, Rows};

use crate::diagnostic::{Diagnostic, Example, Lint, Role, Severity, SourceFile, Sources, Span};

pub(crate) static NO_ROOMS: Lint = Lint {
    code: "no-rooms",
    severity: Severity::Error,
    about: "The rooms file is empty, or nothing in it has the shape of a room. A world needs \
        at least one room to start in.",
    bad: Example::rooms("# Rooms go here.\n"),
    good: Example::ONE_ROOM,
    is_syntax: true,
    ..Lint::PLAIN
};

pub(crate) fn parse(sources: &Sources) -> (Ast, Vec<Diagnostic>) {
    let (mut ast, mut found) = (Ast::default(), Vec::new());
    let comments = RefCell::default();
    for (index, file) in sources.files.iter().enumerate() {
        if let Some(refusal) = file::refusal(file) {
            found.push(refusal);
            continue;
        }
        found.extend(file::undecodable(file));
        let passed_over = file::conflicts(file, &mut found);
        ast.skipped.extend(passed_over.iter().map(|gap| file.span_of(&file.text[gap.clone()])));
        let rows = Rows::new(&file.text, &passed_over);
        let grammar = Grammar::new(file, ast.story.is_some(), &comments);
        let reader = &mut Reader { file, rows, grammar, ast: &mut ast, found: &mut found };
        match file.role {
            Role::Rooms => apart(reader, |ast| &mut ast.rooms, rooms::parse),
            Role::Table => table::parse(reader),
            Role::Objects => {
                apart(reader, |ast| &mut ast.objects, |it| objects::parse(it, sources))
            }
            Role::Synonyms => synonyms::parse(reader),
        }
        let has_place = ast.rooms.iter().any(|room| sources.slice(room.id) != "*");
        let holds_rooms = |file: &SourceFile| matches!(file.role, Role::Rooms | Role::Table);
        let is_last = holds_rooms(file) && !sources.files[index + 1..].iter().any(holds_rooms);
        let awaits_more = further_files(&ast).any(|it| it.0 == Role::Rooms) && index == 0;
        if is_last && !has_place && !awaits_more {
            let shape = match file.role {
                Role::Table => "expected a row of id, name and description, with tabs between",
                _ => "expected an id line, a name line, a description, `-----`, and motion lines",
            };
            let start = Span::at(file.whole().start);
            found = vec![Diagnostic::new(&NO_ROOMS, start, "this file holds no room").help(shape)];
        }
    }
    if ast.story.is_some() {
        ditto::fill(&mut ast, &mut found);
    }
    ast.comments.extend(comments.take());
    ast.comments.sort_unstable();
    ast.comments.dedup();
    (ast, found)
}

/// Reads a file as if it were the first of its sort, so that no recovery reaches into another.
fn apart<'a, T>(
    reader: &mut Reader<'a>,
    blocks: fn(&mut Ast) -> &mut Vec<T>,
    parse: impl FnOnce(&mut Reader<'a>),
) {
    let mut all = std::mem::take(blocks(reader.ast));
    parse(reader);
    if !all.is_empty() {
        all.append(blocks(reader.ast));
        *blocks(reader.ast) = all;
    }
}

/// The `rooms:` and `objects:` entries, in order.
pub(crate) fn further_files(ast: &Ast) -> impl Iterator<Item = (Role, Span)> {
    ast.entries().iter().filter_map(|entry| match entry.value {
        Value::File { role, name } => Some((role, name)),
        _ => None,
    })
}

/// The `[story]` block alone, whatever is wrong with it.
pub(crate) fn story_block(file: &SourceFile) -> Ast {
    let (mut ast, comments) = (Ast::default(), &RefCell::default());
    let (rows, grammar) = (Rows::new(&file.text, &[]), Grammar::new(file, false, comments));
    story::parse(&mut Reader { file, rows, grammar, ast: &mut ast, found: &mut Vec::new() });
    ast
}

/// The kinds in a text of ours.
pub(crate) fn kinds_in(file: &SourceFile) -> Vec<ast::Kind> {
    let comments = RefCell::default();
    let grammar = Grammar::new(file, true, &comments);
    let (_, (_, kinds)) = grammar.objects(&file.text).expect("our own kinds are well formed");
    let mut ast = Ast { kinds, ..Ast::default() };
    ditto::fill(&mut ast, &mut Vec::new());
    ast.kinds
}

/// The number that all of `text` is.
pub(crate) fn number(text: &str) -> Option<i32> {
    grammar::whole_number(text).ok().filter(|it| it.0.is_empty()).map(|it| it.1)
}

/// Whether `text`, written as a destination or a key, reads back as itself.
pub(crate) fn is_name(text: &str, is_story: bool) -> bool {
    let (file, comments) = (&SourceFile::new("", Role::Rooms, text), &RefCell::default());
    let read = Grammar::new(file, is_story, comments).destination(&file.text);
    matches!(read, Ok(("", name)) if name == file.whole())
        && !text.starts_with('!')
        && !text.contains('=')
}

/// Whether a line of a classic world would place things, count or offer phrases in a story.
pub(crate) fn reads_as_story(file: &SourceFile, line: Span) -> bool {
    let (row, comments) = (file.slice(line), &RefCell::default());
    let head = row.split(grammar::QUOTES).next().unwrap_or(row);
    head.contains(['@', '|', '=', '<', '>'])
        && Grammar::new(file, true, comments).trial(row).is_some()
}
