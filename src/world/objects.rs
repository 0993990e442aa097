//! Declares the objects, and finds where each starts.

use std::sync::Arc;

use super::destinations::unknown_room;
use super::repairs::{Guess, Repair};
use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{Name, Object, ObjectId, Place, World};
use crate::diagnostic::{Diagnostic, Example, Lint, MOST_FAULTS, Severity};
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
        let start = written.place.and_then(|span| place(world, sources.slice(span)));
        let object = Object {
            name: written.name,
            syntax,
            start: start.unwrap_or(Place::Nowhere),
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
        _ => None,
    })
}

pub(super) fn report(world: &mut World, skipped: &Skipped) {
    let sources = Arc::clone(&world.sources);
    let mut suggester = None;
    for object in world.object_ids() {
        let written = world.object_syntax(object).place;
        let Some(span) = written.filter(|&span| place(world, sources.slice(span)).is_none()) else {
            continue;
        };
        let suggester = suggester.get_or_insert_with(|| {
            let ids = world.places().map(|room| sources.slice(world.room_syntax(room).id));
            Suggester::new(ids.chain(["PLAYER", "NOWHERE"]).collect())
        });
        let likely = suggester.closest(sources.slice(span));
        let meant = likely.and_then(|name| place(world, name)).unwrap_or(Place::Held);
        world.repairs.push(Repair { cause: span, guess: Guess::Place(object, meant) });
        if !skipped.contains(&fold(sources.slice(span))) {
            let label = format!("the place of {}", brief(world.object_name(object)));
            let found = unknown_room(world, span).label(label);
            world.diagnostics.push(match likely {
                Some(likely) => found.did_you_mean(likely),
                None => found.help("an object starts in a room, at `PLAYER`, or `NOWHERE`"),
            });
        }
    }
}
