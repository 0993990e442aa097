//! Destinations and keys. The line is half typed, so its text decides, not its tree.

use crate::diagnostic::{Role, SourceFile, Span};
use crate::text::{self, is_space};
use crate::world::World;
use crate::world::destinations::keywords;

/// The text that an offer replaces, and each offer with its explanation.
pub(crate) fn complete(
    world: &World,
    file: &SourceFile,
    offset: u32,
) -> Option<(Span, Vec<(String, String)>)> {
    let start = file.span_of(file.line(file.position(offset).0)).start;
    let typed = file.slice(Span { start, end: offset });
    if typed.contains(['"', '#']) {
        return None;
    }
    let word = typed.rsplit(|c| is_space(c) || ":/!".contains(c)).next()?;
    let before = typed[..typed.len() - word.len()].trim_end_matches(is_space);
    let rooms = |others: &[&str]| {
        let room =
            |room| (world.room_id(room).into(), world.room_name(room).unwrap_or_default().into());
        world
            .places()
            .map(room)
            .chain(others.iter().map(|&it| (it.into(), String::new())))
            .collect()
    };
    let names = || {
        let what = |fact| {
            if world.is_object(fact) { world.object_description(fact) } else { "flag".into() }
        };
        // The word being typed is itself a flag by now.
        let known = world.fact_ids().filter(|&fact| !world[fact].name.touches(offset));
        known.map(|fact| (world.fact_name(fact).into(), what(fact))).collect()
    };
    let above = &world.ast.rooms[..world.ast.rooms.partition_point(|room| room.id.start <= offset)];
    let is_motion = match file.role {
        Role::Objects if text::trim(before).is_empty() => {
            return Some((file.span_of(word), rooms(&["PLAYER", "NOWHERE"])));
        }
        Role::Rooms => above.last()?.separator.is_some_and(|separator| separator.end < start),
        role => role == Role::Table,
    };
    match word.strip_prefix(['+', '-']) {
        _ if !is_motion || before.is_empty() => None,
        Some(name) => Some((file.span_of(name), names())),
        None if before.ends_with(['/', '!']) => Some((file.span_of(word), names())),
        None => Some((file.span_of(word), rooms(&keywords().collect::<Vec<_>>()))),
    }
}
