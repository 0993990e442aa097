//! `KEY #1` and `KEY #2`, which are both `KEY` and a comment.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::text::{self, brief, fold};
use crate::world::World;
use crate::world::lints::dead_line::DEAD_LINE;
use crate::world::objects::DUPLICATE_OBJECT;
use crate::world::rooms::DUPLICATE_ROOM;

pub(crate) static COMMENT_IN_NAME: Lint = Lint {
    code: "comment-in-name",
    severity: Severity::Warning,
    about: "A `#` after a space starts a comment, so `KEY #1` and `KEY #2` are both `KEY`, and \
        only the later one exists. Write them `KEY 1` and `KEY 2`, wherever they are named.",
    bad: Example::ONE_ROOM.objects("KEY #1\na key\n1\n\nKEY #2\na small key\n1\n"),
    good: Example::ONE_ROOM.objects("KEY 1\na key\n1\n\nKEY 2\na small key\n1\n"),
    garbles: true,
    ..Lint::PLAIN
};

/// The comment that follows a name and looks like part of it.
fn numbering(world: &World, name: Span) -> Option<Span> {
    let comments = &world.ast.comments;
    let comment = *comments.get(comments.partition_point(|it| it.start < name.end))?;
    let is_same_file = world.sources.index_at(comment.start) == world.sources.index_at(name.start);
    let gap = is_same_file.then(|| world.slice(Span { start: name.end, end: comment.start }))?;
    let is_next = text::trim(gap).is_empty() && !gap.contains(['\n', '\r']);
    (is_next && world.slice(comment)[1..].starts_with(char::is_alphanumeric)).then_some(comment)
}

/// Names the cause in place of the faults that follow from it.
pub(super) fn explain(world: &mut World) {
    let (mut found, mut merged) = (Vec::new(), FxHashSet::default());
    for fault in std::mem::take(&mut world.diagnostics) {
        let is_duplicate = fault.is(&DUPLICATE_OBJECT) || fault.is(&DUPLICATE_ROOM);
        let mut names = fault.related.iter().map(|label| label.span).chain([fault.span()]).rev();
        let numbered = names.find_map(|name| Some(name.to(numbering(world, name)?)));
        let Some(written) = numbered.filter(|_| is_duplicate) else {
            found.push(fault);
            continue;
        };
        let (name, whole) = (world.slice(fault.span()), world.sources.quote(written));
        let help =
            format!("a `#` after a space starts a comment; write `{}`", whole.replace('#', ""));
        if fault.is(&DUPLICATE_ROOM) {
            found.push(fault.help(help));
        } else if merged.insert(fold(name)) {
            let message = format!("`{whole}` is read as `{}`, like another object", brief(name));
            let cause = Diagnostic::new(&COMMENT_IN_NAME, written, message).subject(name);
            found.push(cause.label("the rest of this name is a comment").help(help));
        }
    }
    let has_merged = !merged.is_empty();
    found.retain(|fault| {
        !(has_merged && fault.is(&DEAD_LINE) && numbering(world, fault.span()).is_some())
    });
    world.diagnostics = found;
}
