//! Destinations and keys. The line is half typed, so its text decides, not its tree.

use crate::diagnostic::{Role, SourceFile, Span};
use crate::text::{self, is_space};
use crate::world::destinations::keywords;
use crate::world::nature::{KINDS, STATES};
use crate::world::{Name, World};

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
    let word = typed
        .rsplit(|c| is_space(c) || ":/!".contains(c) || (world.is_story() && "@|,".contains(c)))
        .next()?;
    let before = typed[..typed.len() - word.len()].trim_end_matches(is_space);
    let regions = world.regions.iter().filter_map(|region| region.name);
    let regions = regions.map(|name| (world.slice(name).to_string(), "region".to_string()));
    let rooms = |others: &[&str]| -> Vec<(String, String)> {
        let room =
            |room| (world.room_id(room).into(), world.room_name(room).unwrap_or_default().into());
        world
            .places()
            .map(room)
            .chain(regions.clone().filter(|_| !others.contains(&"WIN")))
            .chain(others.iter().map(|&it| (it.into(), String::new())))
            .collect()
    };
    let explained = |name: Name| {
        let what = match name {
            Name::Object(object) => world.object_description(object),
            Name::Counter(_) => "counter".into(),
            _ => "flag".into(),
        };
        (world.spelling(name).to_string(), what)
    };
    let counters = || world.counter_ids().map(Name::Counter);
    let objects = || world.object_ids().map(Name::Object);
    // The word being typed is itself a flag by now.
    let flags = world.flag_ids().filter(|&flag| !world[flag].name.touches(offset)).map(Name::Flag);
    let keys = objects().chain(flags);
    let block =
        world.ast.objects[..world.ast.objects.partition_point(|it| it.name.start <= offset)].last();
    let above = &world.ast.rooms[..world.ast.rooms.partition_point(|room| room.id.start <= offset)];
    let is_above = |span: Span| span.end < start && file.whole().touches(span.start);
    let is_below = |separator: Option<Span>| separator.is_some_and(is_above);
    let kind = world.ast.kinds.iter().rfind(|kind| is_above(kind.heading));
    let is_in_kind =
        kind.is_some_and(|it| block.is_none_or(|above| above.name.start < it.heading.start));
    let key = before.split_once(':').map(|it| text::trim(it.0)).filter(|_| world.is_story());
    let is_line = match file.role {
        Role::Objects if key == Some("is") => return Some((file.span_of(word), kinds(world))),
        Role::Objects if key == Some("key") => {
            return Some((file.span_of(word), objects().map(explained).collect()));
        }
        Role::Objects if is_in_kind => true,
        Role::Objects if text::trim(before).is_empty() => {
            let holders = world.holders.iter().map(|&it| explained(Name::Object(it))).collect();
            return Some((file.span_of(word), [rooms(&["PLAYER", "NOWHERE"]), holders].concat()));
        }
        Role::Objects => is_below(block?.separator),
        Role::Rooms if above.is_empty() => {
            world.is_story() && (before.contains('/') || before.starts_with("start"))
        }
        Role::Rooms => is_below(above.last()?.separator),
        role => role == Role::Table,
    };
    // In a story, what comes before the colon is a phrase.
    let is_in_phrase = world.is_story() && !before.contains([':', '/']);
    let offers: Vec<(String, String)> = match word.strip_prefix(['+', '-']) {
        _ if !is_line || before.is_empty() => return None,
        Some(name) => return Some((file.span_of(name), keys.map(explained).collect())),
        None if before.ends_with('@') => {
            [rooms(&["HERE", "PLAYER", "NOWHERE", "NEAR"]), objects().map(explained).collect()]
                .concat()
        }
        None if before.ends_with(['/', '!']) => keys.chain(counters()).map(explained).collect(),
        None if is_in_phrase => objects().map(explained).collect(),
        None => {
            [rooms(&keywords().collect::<Vec<_>>()), counters().map(explained).collect()].concat()
        }
    };
    Some((file.span_of(word), offers))
}

/// What may follow `is:`.
fn kinds(world: &World) -> Vec<(String, String)> {
    let own = world.ast.kinds.iter().map(|kind| world.slice(kind.name));
    let kinds = KINDS.iter().map(|it| it.0).chain(own).map(|word| (word, "kind"));
    let all = kinds.chain(STATES.iter().map(|it| (it.0, "state")));
    all.map(|(word, what)| (word.into(), what.into())).collect()
}
