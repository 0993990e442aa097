//! Every place where a room, an object or a flag is named.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::syntax::ast::Value;
use crate::text::{self, fold};
use crate::world::lints::texts::shown_texts;
use crate::world::objects::parts_of_place;
use crate::world::replies::placeholders;
use crate::world::{Name, Place, Reference, World};

/// The name under the cursor, and where it stands.
pub(crate) fn at(world: &World, offset: u32) -> Option<(Name, Span)> {
    all(world).find(|(_, span)| span.touches(offset))
}

pub(crate) fn uses(world: &World, name: Name) -> Vec<Span> {
    all(world).filter(|it| it.0 == name).map(|(_, span)| span).sorted().dedup().collect()
}

/// Plain text, since a description is not Markdown.
pub(crate) fn describe(world: &World, name: Name) -> String {
    let spelt = text::brief(world.spelling(name));
    match name {
        Name::Room(room) => {
            let name = world.room_name(room).unwrap_or(world.room_id(room));
            format!("{}\n\n{}", text::printable(name), world.description(room))
        }
        Name::Object(object) => {
            let place = match world[object].start {
                Place::Held => "in the player's hand".into(),
                Place::Nowhere => "out of play".into(),
                Place::In(room) => format!("in {}", world.room_title(room)),
                Place::Inside(holder) => world.inside_words(holder),
                Place::Across(region) => format!("in {}", world.region_title(region)),
            };
            format!("{}\n\nIt starts {place}.", world.object_description(object))
        }
        Name::Flag(flag) => format!(
            "{spelt}: a flag, {} at the start",
            if world[flag].start { "set" } else { "clear" }
        ),
        Name::Counter(id) => {
            let counter = &world[id];
            format!(
                "{spelt}: a counter from {} to {}, {} at the start",
                counter.low, counter.high, counter.start
            )
        }
    }
}

pub(crate) fn all(world: &World) -> impl Iterator<Item = (Name, Span)> {
    let ast = &world.ast;
    let places = || ast.objects.iter().filter_map(|object| object.place);
    let of_regions = ast.entries().iter().filter_map(|entry| match entry.value {
        Value::Region { rooms, .. } => Some(world.sources.items(rooms)),
        _ => None,
    });
    let is_holder =
        |&span: &Span| world.is_story() && world.room_named(world.slice(span)).is_none();
    let is_spelt = |it: &&Reference| fold(world.slice(it.span)) == fold(world.spelling(it.name));
    // In a kind, THIS stands for a name and is none.
    let references = world.references.iter().filter(move |it| ast.kinds.is_empty() || is_spelt(it));
    let rooms = (ast.rooms.iter().map(|room| room.id))
        .chain(ast.row_ids.iter().copied())
        .chain(world.written_destinations().map(|(_, span)| span))
        .chain(places().flat_map(|place| parts_of_place(world, place)))
        .chain(of_regions.flatten())
        .filter_map(|span| Some((Name::Room(world.room_named(world.slice(span))?), span)));
    let objects = (ast.objects.iter().map(|object| object.name))
        .chain(typed_names(world))
        .chain(places().filter(is_holder))
        .chain(references.clone().filter_map(|it| owner_of_state(world, it)))
        .filter_map(|span| Some((Name::Object(world.object_named(world.slice(span))?), span)));
    let shown = shown_texts(world).filter(|_| world.is_story()).flat_map(|(text, _)| {
        let file = world.sources.file_at(text.start);
        placeholders(file.slice(text)).map(|name| file.span_of(name))
    });
    let counters = (world.counters.iter().map(|counter| counter.name).chain(shown))
        .filter_map(|span| Some((Name::Counter(world.counter_named(world.slice(span))?), span)));
    rooms.chain(objects).chain(counters).chain(references.map(|it| (it.name, it.span)))
}

/// In `CHEST.OPEN`, what stands before the dot.
fn owner_of_state(world: &World, reference: &Reference) -> Option<Span> {
    let file = world.sources.file_at(reference.span.start);
    let (owner, _) = file.slice(reference.span).rsplit_once('.')?;
    (world.is_story() && matches!(reference.name, Name::Flag(_))).then(|| file.span_of(owner))
}

/// The player types an object's name too: in `RUB LAMP:`, and through `LANTERN=LAMP`.
fn typed_names(world: &World) -> Vec<Span> {
    let (mut names, mut verbs) = (Vec::new(), rustc_hash::FxHashSet::default());
    for command in world.ast.lines().filter_map(|line| line.command()).dedup() {
        let file = world.sources.file_at(command.start);
        for phrase in file.slice(command).split(|c| c == '|' && world.is_story()) {
            let words = text::words(phrase).map(|word| file.span_of(word)).collect_vec();
            verbs.extend(words.first().map(|&verb| fold(file.slice(verb))));
            let mut at = 1;
            while at < words.len() {
                let is_name = |&last: &usize| {
                    world.object_named(file.slice(words[at].to(words[last]))).is_some()
                };
                let last = (at..words.len().min(at + world.vocabulary.longest_run)).rfind(is_name);
                names.extend(last.map(|last| words[at].to(words[last])));
                at = last.unwrap_or(at) + 1;
            }
        }
    }
    let meanings = world.ast.synonyms.iter().map(|synonym| synonym.meaning);
    names.extend(meanings.filter(|&span| !verbs.contains(&fold(world.slice(span)))));
    names
}
