//! Names that text lost to a syntax error may have declared. None is reported as unknown.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::diagnostic::Sources;
use crate::syntax::ast::Ast;
use crate::text::{self, fold};

pub(super) type Skipped<'a> = FxHashSet<Cow<'a, str>>;

pub(super) fn names<'a>(sources: &'a Sources, ast: &Ast) -> Skipped<'a> {
    let lines = ast.skipped.iter().flat_map(|&span| text::lines(sources.slice(span)));
    let names = lines.flat_map(|(_, line)| {
        let given = text::words(line).filter_map(|word| word.strip_prefix('+'));
        // The second word of `counter: FUEL 30`.
        let is_entry = ast.story.is_some() && line.trim_start().starts_with(char::is_lowercase);
        let mut parts = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        let declared = parts.by_ref().filter(|part| !part.is_empty()).nth(1).filter(|_| is_entry);
        given.chain(line.split('\t').next().map(text::trim)).chain(declared)
    });
    names.map(fold).collect()
}
