//! Tree to world: the order in which names are resolved.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Resolver, STANDARD_KINDS, doors};
use super::vocabulary::Vocabulary;
use super::{
    Origin, Owner, RoomId, Trigger, World, destinations, files, keys, nature, objects, regions,
    rooms, skipped, story, values,
};
use crate::diagnostic::{
    Circumstance, Diagnostic, Example, Lint, MOST_FAULTS, Severity, Sources, Span,
};
use crate::syntax;
use crate::syntax::ast::{self, Ast, Form, Property};
use crate::text::fold;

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

pub(super) fn resolve(mut sources: Sources) -> World {
    sources.prelude.text = STANDARD_KINDS.into();
    let (mut ast, diagnostics) = syntax::parse(&sources);
    ensure_everywhere(&sources, &mut ast);
    let (sources, ast) = (Arc::new(sources), Arc::new(ast));
    let mut world = World {
        sources: Arc::clone(&sources),
        ast: Arc::clone(&ast),
        object_lines: Default::default(),
        plays: Vec::new(),
        cover: None,
        pictures: Vec::new(),
        rooms: Vec::new(),
        lines: Vec::with_capacity(ast.lines().count()),
        objects: Vec::new(),
        flags: Vec::new(),
        counters: Vec::new(),
        regions: Vec::new(),
        region_index: Default::default(),
        joined: Default::default(),
        holders: Vec::new(),
        perches: Vec::new(),
        expansions: Vec::new(),
        latch: None,
        clues: clues(&ast),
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
    let is_whole = files::report(&mut world);
    let of_the_files = world.diagnostics.len();
    rooms::declare(&mut world);
    regions::declare(&mut world);
    objects::declare(&mut world);
    nature::declare(&mut world);
    objects::place_all(&mut world);
    let mut resolver = Resolver::new(&mut world, &sources, &ast, &skipped);
    story::declare(&mut resolver);
    add_lines(&mut resolver);
    doors::hang(resolver.world);
    resolver.add_travellers();
    // Without rooms, or without one of the files, many names are unknown, and that has one cause.
    if !is_whole {
        world.diagnostics.truncate(of_the_files);
    } else if world.start.is_some() && world.diagnostics.len() <= MOST_FAULTS {
        destinations::report(&mut world, &skipped);
        objects::report(&mut world, &skipped);
        keys::report(&mut world, &skipped);
    }
    let mut found = std::mem::take(&mut world.diagnostics);
    if found.len() <= MOST_FAULTS {
        world.forget_repeats(&mut found);
    }
    world.diagnostics = found;
    abandon_if_hopeless(&mut world);
    world
}

/// Routes and vehicles have lines in room `*`, which the author need not have written.
fn ensure_everywhere(sources: &Sources, ast: &mut Ast) {
    let names_a_perch = |row: &ast::Row| {
        let words = values::words_of(sources, row.value);
        words.iter().any(|it| matches!(&*fold(sources.slice(it.word)), "SEAT" | "VEHICLE"))
    };
    let mut rows = ast.objects.iter().flat_map(|object| &object.rows);
    let is_needed = rows.any(|row| row.property == Property::Route || names_a_perch(row));
    if is_needed && !ast.rooms.iter().any(|room| sources.slice(room.id) == "*") {
        let star =
            sources.prelude.text.matches('*').next().expect("the standard kinds speak of room `*`");
        let id = sources.prelude.span_of(star);
        let nothing = Span::at(id.end);
        ast.rooms.push(ast::Room {
            id,
            name: nothing,
            description: nothing,
            separator: None,
            lines: Vec::new(),
        });
    }
}

fn clues(ast: &Ast) -> FxHashMap<Span, Vec<Span>> {
    let (mut clues, mut above) = (FxHashMap::<Span, Vec<Span>>::default(), Span::default());
    for line in ast.lines().take_while(|_| ast.story.is_some()) {
        match line.form {
            Form::Clue => clues.entry(above).or_default().extend(line.text),
            _ => above = line.span,
        }
    }
    clues
}

/// Gives each room and each object its own lines, and then those of its regions or its kinds.
fn add_lines(resolver: &mut Resolver) {
    let ast = resolver.ast;
    let of_regions = resolver.world.regions.iter().filter_map(|it| it.block);
    let blocks: FxHashSet<RoomId> =
        of_regions.chain(resolver.world.joined.values().flatten().copied()).collect();
    for index in 0..ast.rooms.len() {
        let (room, first) = (RoomId::new(index), resolver.world.lines.len());
        if !blocks.contains(&room) {
            resolver.meet_scenery(Some(room));
            for block in resolver.world.blocks_of(room) {
                let origin = |at| Origin::InRoom(block, at);
                resolver.add_own_lines(Owner::Room(room), &ast.rooms[block.index()].lines, origin);
            }
            resolver.add_lines_of_regions(room);
        }
        let World { rooms, lines, .. } = resolver.world;
        rooms[index].has_forced = lines[first..].iter().any(|it| it.trigger == Trigger::Forced);
        rooms[index].lines = first as u32..lines.len() as u32;
    }
    resolver.meet_scenery(None);
    for object in resolver.world.object_ids() {
        let (written, first) = (resolver.world[object].syntax, resolver.world.lines.len());
        let origin = |at| Origin::InObject(object, at);
        resolver.add_own_lines(Owner::Object(object), &ast.objects[written].lines, origin);
        resolver.add_lines_of_kinds(object, first);
        resolver.world.objects[object.index()].lines =
            first as u32..resolver.world.lines.len() as u32;
    }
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
