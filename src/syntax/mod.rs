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

use ast::Ast;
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
    for file in &sources.files {
        if let Some(refusal) = file::refusal(file) {
            found.push(refusal);
            continue;
        }
        found.extend(file::undecodable(file));
        let passed_over = file::conflicts(file, &mut found);
        ast.skipped.extend(passed_over.iter().map(|gap| file.span_of(&file.text[gap.clone()])));
        let rows = Rows::new(&file.text, &passed_over);
        let grammar = Grammar { file, is_story: ast.story.is_some(), comments: &comments };
        let reader = &mut Reader { file, rows, grammar, ast: &mut ast, found: &mut found };
        match file.role {
            Role::Rooms => rooms::parse(reader),
            Role::Table => table::parse(reader),
            Role::Objects => objects::parse(reader, sources),
            Role::Synonyms => synonyms::parse(reader),
        }
        let has_place = ast.rooms.iter().any(|room| sources.slice(room.id) != "*");
        if matches!(file.role, Role::Rooms | Role::Table) && !has_place {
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

/// The kinds in a text of ours.
pub(crate) fn kinds_in(file: &SourceFile) -> Vec<ast::Kind> {
    let grammar = Grammar { file, is_story: true, comments: &RefCell::default() };
    let (_, (_, kinds)) = grammar.objects(&file.text).expect("our own kinds are well formed");
    let mut ast = Ast { kinds, ..Ast::default() };
    ditto::fill(&mut ast, &mut Vec::new());
    ast.kinds
}

/// Whether `text`, written as a destination or a key, reads back as itself.
pub(crate) fn is_name(text: &str, is_story: bool) -> bool {
    let (file, comments) = (&SourceFile::new("", Role::Rooms, text), &RefCell::default());
    let read = Grammar { file, is_story, comments }.destination(&file.text);
    matches!(read, Ok(("", name)) if name == file.whole())
        && !text.starts_with('!')
        && !text.contains('=')
}

/// Whether a line of a classic world would place things, count or offer phrases in a story.
pub(crate) fn reads_as_story(file: &SourceFile, line: Span) -> bool {
    let (row, comments) = (file.slice(line), &RefCell::default());
    let head = row.split(grammar::QUOTES).next().unwrap_or(row);
    head.contains(['@', '|', '=', '<', '>'])
        && Grammar { file, is_story: true, comments }.trial(row).is_some()
}
