//! Renaming, which is refused unless the world means the same afterwards.

use super::names;
use crate::diagnostic::{SourceFile, Sources, Span};
use crate::syntax;
use crate::text::brief;
use crate::world::{Line, Name, World};

/// The places to write `new`, or why not.
pub(crate) fn rename(world: &World, name: Name, new: &str) -> Result<Vec<Span>, String> {
    if !syntax::is_name(new, world.is_story()) {
        return Err(format!("`{}` cannot be written as a name", brief(new)));
    }
    let existing = match name {
        Name::Room(_) => world.room_named(new).map(Name::Room),
        _ => world.named(new),
    };
    if existing.is_some_and(|existing| existing != name) {
        return Err(format!("`{}` is already in use", brief(new)));
    }
    let uses = names::uses(world, name);
    let edited = |file: &SourceFile| {
        SourceFile::new(&file.name, file.role, file.edited(uses.iter().map(|&span| (span, new))))
    };
    let files = world.sources.files.iter().map(edited).collect();
    let renamed = World::from_sources(Sources::new(world.name(), files));
    let effect =
        |line: &Line| (line.owner, line.destination, line.needs.clone(), line.effects.clone());
    let starts = |world: &World| {
        (
            world.objects.iter().map(|it| it.start).collect::<Vec<_>>(),
            world.story.score,
            world.counters.len(),
        )
    };
    if renamed.start != world.start {
        Err("play would start in another room: room `1` comes before the first of the file".into())
    } else if starts(&renamed) != starts(world)
        || !renamed.lines.iter().map(effect).eq(world.lines.iter().map(effect))
    {
        Err(format!("`{}` would change what a line means", brief(new)))
    } else {
        Ok(uses)
    }
}
