//! `fmt --classic`: applies every fix that `check --classic` offers.

use crate::check::classic::{COMMENT, slips};
use crate::diagnostic::{Fix, SourceFile, Sources, Span};
use crate::text;
use crate::world::World;

/// A row can have several slips, and a fix can uncover another.
const MOST_ROUNDS: usize = 8;

pub(crate) struct Mended {
    pub(crate) world: World,
    /// For each file, the rows that held a comment, as they were.
    pub(crate) comments: Vec<Vec<String>>,
}

pub(crate) fn mend(original: &World) -> Mended {
    let mut comments = vec![Vec::new(); original.sources.files.len()];
    for slip in slips(original).iter().filter(|slip| slip.subject.as_deref() == Some(COMMENT)) {
        let file = original.sources.file_at(slip.span().start);
        let (row, _) = file.position(slip.span().start);
        let kept = format!("line {}: {}", row + 1, text::trim(file.line(row)));
        comments[original.sources.index_at(slip.span().start)].push(kept);
    }
    let mut world = original.clone();
    for _ in 0..MOST_ROUNDS {
        let fix = |slip: crate::diagnostic::Diagnostic| match slip.fixes.first()? {
            Fix::Replace(text) => Some((slip.span(), text.clone())),
            Fix::CreateRoom => None,
        };
        let edits: Vec<(Span, String)> = slips(&world).into_iter().filter_map(fix).collect();
        if edits.is_empty() {
            break;
        }
        let files = world.sources.files.iter().map(|file| {
            SourceFile::new(
                &file.name,
                file.role,
                file.edited(edits.iter().map(|it| (it.0, &*it.1))),
            )
        });
        world = World::from_sources(Sources::new(world.name(), files.collect()));
    }
    Mended { world, comments }
}
