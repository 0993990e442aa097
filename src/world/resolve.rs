//! Tree to world: the order in which names are resolved.

use std::sync::Arc;

use super::lines::Resolver;
use super::vocabulary::Vocabulary;
use super::{Owner, RoomId, Trigger, World, destinations, keys, objects, rooms, skipped, story};
use crate::diagnostic::{Circumstance, Diagnostic, Example, Lint, MOST_FAULTS, Severity, Sources};
use crate::syntax;

pub(crate) static TOO_MANY_FAULTS: Lint = Lint {
    code: "too-many-faults",
    severity: Severity::Error,
    about: "A world has more than 10,000 faults, so advc stopped looking. The first hundred are \
        reported. So many usually have one cause, or the file is no world at all.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nN 2\n").when(Circumstance::LastLineRepeated),
    good: Example::ONE_ROOM,
    is_syntax: true,
    garbles: true,
};

const FAULTS_KEPT: usize = 100;

pub(super) fn resolve(sources: Sources) -> World {
    let (ast, diagnostics) = syntax::parse(&sources);
    let (sources, ast) = (Arc::new(sources), Arc::new(ast));
    let mut world = World {
        sources: Arc::clone(&sources),
        ast: Arc::clone(&ast),
        object_lines: Default::default(),
        plays: Vec::new(),
        rooms: Vec::new(),
        lines: Vec::with_capacity(ast.lines().count()),
        objects: Vec::new(),
        flags: Vec::new(),
        counters: Vec::new(),
        story: story::Story::default(),
        start: None,
        everywhere: None,
        vocabulary: Vocabulary::new(&sources, &ast),
        room_index: Arc::default(),
        names: Default::default(),
        references: Vec::new(),
        diagnostics,
        repairs: Vec::new(),
    };
    let skipped = skipped::names(&sources, &ast);
    rooms::declare(&mut world);
    objects::declare(&mut world);
    let mut resolver = Resolver::new(&mut world, &sources, &skipped);
    story::declare(&mut resolver);
    for (index, room) in ast.rooms.iter().enumerate() {
        let lines = resolver.block(Owner::Room(RoomId::new(index)), &room.lines);
        let world = &mut *resolver.world;
        let own = &world.lines[lines.start as usize..];
        world.rooms[index].has_forced = own.iter().any(|line| line.trigger == Trigger::Forced);
        world.rooms[index].lines = lines;
    }
    for object in resolver.world.object_ids() {
        let written = &ast.objects[resolver.world[object].syntax].lines;
        resolver.world.objects[object.index()].lines =
            resolver.block(Owner::Object(object), written);
    }
    // Without rooms every name is unknown, and that has one cause.
    if world.start.is_some() && world.diagnostics.len() <= MOST_FAULTS {
        destinations::report(&mut world, &skipped);
        objects::report(&mut world, &skipped);
        keys::report(&mut world, &skipped);
    }
    abandon_if_hopeless(&mut world);
    world
}

pub(crate) fn is_abandoned(world: &World) -> bool {
    world.diagnostics.last().is_some_and(|found| found.is(&TOO_MANY_FAULTS))
}

pub(super) fn abandon_if_hopeless(world: &mut World) {
    if world.diagnostics.len() <= MOST_FAULTS {
        return;
    }
    world.diagnostics.sort_by_key(Diagnostic::span);
    let next = world.diagnostics[FAULTS_KEPT].span();
    world.diagnostics.truncate(FAULTS_KEPT);
    world.repairs.clear();
    let found = Diagnostic::new(&TOO_MANY_FAULTS, next, "this world has more than 10,000 faults");
    let help = "mend those above, which may be the cause of the rest, and check again";
    world.diagnostics.push(found.label("nothing from here on is reported").help(help));
}
