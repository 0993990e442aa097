//! `# advc: allow(code)` and `--allow`.

use rustc_hash::FxHashMap;

use super::directive::directive;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::error::Error;
use crate::text::{self, brief};
use crate::world::World;

pub(super) static UNKNOWN_ALLOW: Lint = Lint {
    code: "unknown-allow",
    severity: Severity::Warning,
    about: "`# advc: allow(...)` takes the codes of warnings, with commas between them. It \
        silences them on its own line or, alone on a line, on the next; on or above an id or an \
        object's name it covers that whole room or object, and on or above `[story]` the whole \
        story. Errors cannot be allowed.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/DAWN # advc: allow(unknown-kye)\n"),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/DAWN # advc: allow(unknown-key)\n"),
    ..Lint::PLAIN
};

const WHOLE_STORY: Span = Span { start: 0, end: u32::MAX };

/// Finds the warning that has a code.
type Lookup = fn(&str) -> Result<&'static Lint, Error>;

/// Where each code is allowed.
pub(super) struct Allowances<'a> {
    everywhere: &'a [String],
    scopes: FxHashMap<&'static str, Vec<Span>>,
}

impl<'a> Allowances<'a> {
    /// Adds to `found` the comments that allow what cannot be.
    pub(super) fn new(
        world: &World,
        everywhere: &'a [String],
        warning: Lookup,
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        Self { everywhere, scopes: scopes(world, warning, found) }
    }

    pub(super) fn cover(&self, found: &Diagnostic) -> bool {
        self.cover_at(found.lint, found.span()) && !found.is_error()
    }

    pub(super) fn cover_at(&self, lint: &Lint, Span { start, .. }: Span) -> bool {
        let spans = self.scopes.get(lint.code).map_or(&[][..], Vec::as_slice);
        let before = &spans[..spans.partition_point(|span| span.start <= start)];
        before.last().is_some_and(|span| span.touches(start)) || self.cover_all(lint)
    }

    pub(super) fn cover_all(&self, lint: &Lint) -> bool {
        self.everywhere.iter().any(|allowed| allowed == lint.code)
            || self.scopes.get(lint.code).is_some_and(|spans| spans.contains(&WHOLE_STORY))
    }

    pub(super) fn cover_some(&self, lint: &Lint) -> bool {
        self.scopes.contains_key(lint.code)
    }

    pub(super) fn apply(&self, found: &mut Vec<Diagnostic>) {
        let mut lead_is_allowed = false;
        found.retain(|each| {
            let allowed = self.cover(each);
            lead_is_allowed = if each.follows { lead_is_allowed } else { allowed };
            !allowed && !lead_is_allowed
        });
    }
}

fn scopes(
    world: &World,
    warning: Lookup,
    found: &mut Vec<Diagnostic>,
) -> FxHashMap<&'static str, Vec<Span>> {
    let mut scopes: FxHashMap<&str, Vec<Span>> = FxHashMap::default();
    let mut last_scope: Option<Span> = None;
    for &comment in &world.ast.comments {
        let file = world.sources.file_at(comment.start);
        for code in codes(file.slice(comment)) {
            let lint = match warning(code) {
                Ok(lint) => lint,
                Err(why) => {
                    let message = format!("`{}` cannot be allowed", brief(code));
                    let unknown = Diagnostic::new(&UNKNOWN_ALLOW, file.span_of(code), message);
                    found.push(unknown.help(why.to_string()));
                    continue;
                }
            };
            // A run of comments shares the line below it, and is walked once.
            let shared = last_scope.filter(|scope| comment.end < scope.start);
            let scope = *last_scope.insert(shared.unwrap_or_else(|| scope(world, comment)));
            scopes.entry(lint.code).or_default().push(scope);
        }
    }
    for spans in scopes.values_mut() {
        spans.sort_by_key(|span| (span.start, u32::MAX - span.end));
        spans.dedup_by(|inner, outer| inner.end <= outer.end);
    }
    scopes
}

fn codes(comment: &str) -> impl Iterator<Item = &str> {
    let list = directive(comment, "allow").and_then(|inside| inside.split(')').next());
    list.into_iter().flat_map(|list| list.split(',')).map(text::trim).filter(|it| !it.is_empty())
}

fn scope(world: &World, comment: Span) -> Span {
    let file = world.sources.file_at(comment.start);
    let (first, _) = file.position(comment.start);
    let lines = (first..).map(|number| file.line(number));
    let mut lines = lines.take_while(|line| file.span_of(line).start < file.whole().end);
    let is_written = |line: &&str| !matches!(text::trim(line).chars().next(), None | Some('#'));
    let line = lines.find(is_written).map_or(Span::at(file.whole().end), |it| file.span_of(it));
    if world.is_story() && text::fold(text::trim(file.slice(line))).starts_with("[STORY]") {
        return WHOLE_STORY;
    }

    let (rooms, objects) = (&world.ast.rooms, &world.ast.objects);
    let room = rooms.get(rooms.partition_point(|room| room.id.start < line.start));
    let object = objects.get(objects.partition_point(|object| object.name.start < line.start));
    let blocks = room.map(|room| room.span()).into_iter().chain(object.map(|object| object.span()));
    let mut blocks = blocks.filter(|block| line.touches(block.start));
    blocks.next().map_or(line, |block| Span { start: line.start, end: block.end.max(line.end) })
}
