//! Declares the objects, and finds where each starts.

use std::sync::Arc;

use super::destinations::unknown_room;
use super::nature::{self, Nature};
use super::regions::Region;
use super::repairs::{Guess, Repair};
use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{Name, Object, ObjectId, Place, World};
use crate::diagnostic::{Diagnostic, Example, Lint, MOST_FAULTS, Severity, Span};
use crate::text::{brief, fold};

pub(crate) static DUPLICATE_OBJECT: Lint = Lint {
    code: "duplicate-object",
    severity: Severity::Warning,
    about: "Two objects have the same name. A name is all that `TAKE` and `/NAME` go by, so only \
        the later one exists.",
    bad: Example::ONE_ROOM.objects("LAMP\na lamp\n1\n\nLAMP\na lantern\n1\n"),
    good: Example::ONE_ROOM.objects("LAMP\na lamp\n1\n\nLANTERN\na lantern\n1\n"),
    ..Lint::PLAIN
};

pub(super) fn declare(world: &mut World) {
    let (sources, ast) = (Arc::clone(&world.sources), Arc::clone(&world.ast));
    for (syntax, written) in ast.objects.iter().enumerate() {
        let name = sources.slice(written.name);
        let object = Object {
            name: written.name,
            syntax,
            start: Place::Nowhere,
            nature: Nature::default(),
            lines: 0..0,
            is_scenery: world.is_story() && sources.slice(written.description) == "-",
        };
        let Some(earlier) = world.object_named(name) else {
            let id = ObjectId::new(world.objects.len());
            world.names.insert(fold(name).into(), Name::Object(id));
            world.objects.push(object);
            world.vocabulary.learn_name(id, name);
            continue;
        };
        let message = format!("object `{}` is declared twice", brief(name));
        let found = Diagnostic::new(&DUPLICATE_OBJECT, written.name, message)
            .label("this one counts")
            .related(world[earlier].name, "first declared here")
            .subject(name)
            .help("give one of them another name");
        if world.diagnostics.len() <= MOST_FAULTS {
            world.diagnostics.push(found);
        }
        world.objects[earlier.index()] = object;
    }
}

pub(super) fn place(world: &World, name: &str) -> Option<Place> {
    world.room_named(name).map(Place::In).or_else(|| match &*fold(name) {
        "PLAYER" => Some(Place::Held),
        "NOWHERE" | "0" => Some(Place::Nowhere),
        _ => world.object_named(name).filter(|&it| world[it].is_holder()).map(Place::Inside),
    })
}

/// The parts of an object's place: itself, or in a story each room of a list.
pub(crate) fn parts_of_place(world: &World, span: Span) -> Vec<Span> {
    let parts: Vec<Span> = world.sources.items(span).collect();
    let is_list = world.is_story() && parts.len() > 1 && place(world, world.slice(span)).is_none();
    if is_list { parts } else { vec![span] }
}

/// The parts that name no place.
fn unknown_parts(world: &World, span: Span) -> Vec<Span> {
    let mut parts = parts_of_place(world, span);
    let is_list = parts.len() > 1;
    parts.retain(|&part| match place(world, world.slice(part)) {
        Some(place) => is_list && !matches!(place, Place::In(_)),
        None => world.region_named(world.slice(part)).is_none(),
    });
    parts
}

pub(super) fn place_all(world: &mut World) {
    for object in world.object_ids() {
        let Some(span) = world.object_syntax(object).place else { continue };
        if !unknown_parts(world, span).is_empty() {
            continue;
        }
        let name = world.slice(span);
        let single = place(world, name).or(world.region_named(name).map(Place::Across));
        world.objects[object.index()].start = single.unwrap_or_else(|| {
            let rooms_in = |part: Span| match world.region_named(world.slice(part)) {
                Some(region) => world[region].rooms.clone(),
                None => Vec::from_iter(world.room_named(world.slice(part))),
            };
            let rooms = parts_of_place(world, span).into_iter().flat_map(rooms_in).collect();
            Place::Across(world.add_region(Region { name: None, rooms, block: None }))
        });
        if let Some(found) = nature::misplaced(world, object, span) {
            world.diagnostics.extend((world.diagnostics.len() <= MOST_FAULTS).then_some(found));
        }
    }
}

pub(super) fn report(world: &mut World, skipped: &Skipped) {
    let sources = Arc::clone(&world.sources);
    let mut suggester = None;
    let has_unknown_kind = world.diagnostics.iter().any(|it| it.is(&nature::UNKNOWN_KIND));
    for object in world.object_ids() {
        let written = world.object_syntax(object).place;
        let Some(span) = written.and_then(|it| unknown_parts(world, it).first().copied()) else {
            continue;
        };
        if world.diagnostics.len() > MOST_FAULTS {
            break;
        }
        // Its place is then only the consequence of a misspelt kind.
        let holder = world.object_named(sources.slice(span)).filter(|_| world.is_story());
        if holder.is_some() && has_unknown_kind {
            continue;
        }
        let suggester = suggester.get_or_insert_with(|| {
            let ids = world.places().map(|room| sources.slice(world.room_syntax(room).id));
            let holders = world.holders.iter().map(|&it| world[it].name);
            let others = holders.chain(world.regions.iter().filter_map(|it| it.name));
            let others = others.map(|name| sources.slice(name));
            Suggester::new(ids.chain(others).chain(["PLAYER", "NOWHERE"]).collect())
        });
        let likely = suggester.closest(sources.slice(span));
        let meant = likely.and_then(|name| place(world, name)).unwrap_or(Place::Held);
        world.repairs.push(Repair { cause: span, guess: Guess::Place(object, meant) });
        if !skipped.contains(&fold(sources.slice(span))) {
            let label = format!("the place of {}", brief(world.object_name(object)));
            let found = unknown_room(world, span).label(label);
            world.diagnostics.push(match likely {
                _ if written != Some(span) && place(world, sources.slice(span)).is_some() => {
                    found.help("a list of places holds only rooms and regions")
                }
                _ if holder.is_some() => found.help(format!(
                    "{} holds nothing: give it `is: container` or `is: surface`",
                    sources.quote(span)
                )),
                Some(likely) => found.did_you_mean(likely),
                None => found.help("an object starts in a room, at `PLAYER`, or `NOWHERE`"),
            });
        }
    }
}
