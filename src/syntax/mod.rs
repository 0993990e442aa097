//! Text to tree. Parsing always gives a tree, and every fault that it met on the way.

pub(crate) mod ast;
pub(crate) mod file;
mod grammar;
pub(crate) mod motion;
pub(crate) mod objects;
mod reader;
pub(crate) mod repair;
pub(crate) mod rooms;
pub(crate) mod synonyms;
pub(crate) mod table;

use ast::Ast;
pub(crate) use grammar::is_name;
use reader::{Lines, Reader};

use crate::diagnostic::{Diagnostic, Example, Lint, Role, Severity, Sources, Span};

pub(crate) static NO_ROOMS: Lint = Lint {
    code: "no-rooms",
    severity: Severity::Error,
    about: "The rooms file is empty, or nothing in it has the shape of a room. A world needs \
        at least one room to start in.",
    bad: Example::rooms("# Rooms go here.\n"),
    good: Example::ONE_ROOM,
};

pub(crate) fn parse(sources: &Sources) -> (Ast, Vec<Diagnostic>) {
    let (mut ast, mut found) = (Ast::default(), Vec::new());
    for file in &sources.files {
        if let Some(refusal) = file::refusal(file) {
            found.push(refusal);
            continue;
        }
        found.extend(file::undecodable(file));
        let passed_over = file::conflicts(file, &mut found);
        ast.skipped.extend(passed_over.iter().map(|gap| file.span_of(&file.text[gap.clone()])));
        let lines = Lines::new(&file.text, &passed_over);
        let reader = &mut Reader { file, lines, ast: &mut ast, found: &mut found };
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
    ast.comments.sort_unstable();
    ast.comments.dedup();
    (ast, found)
}
