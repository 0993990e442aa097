//! Sets of rooms: those that `region` entries name, and those in which one thing stands.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::destinations::unknown_room;
use super::suggest::Suggester;
use super::{RegionId, RoomId, World};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::Value;
use crate::syntax::story::BAD_STORY;
use crate::text::{brief, fold};

#[derive(Clone, Debug)]
pub(crate) struct Region {
    /// None for the rooms that an object lists.
    pub(crate) name: Option<Span>,
    /// In order.
    pub(crate) rooms: Vec<RoomId>,
    /// It has the region's name for its id, and holds lines for each of the rooms.
    pub(super) block: Option<RoomId>,
}

impl Region {
    pub(crate) fn contains(&self, room: RoomId) -> bool {
        self.rooms.binary_search(&room).is_ok()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct RegionIndex {
    named: FxHashMap<Box<str>, RegionId>,
    around: FxHashMap<RoomId, Vec<RegionId>>,
}

impl World {
    pub(crate) fn region_named(&self, name: &str) -> Option<RegionId> {
        self.region_index.named.get(&*fold(name)).copied()
    }

    pub(crate) fn regions_around(&self, room: RoomId) -> &[RegionId] {
        self.region_index.around.get(&room).map_or(&[], Vec::as_slice)
    }

    pub(super) fn add_region(&mut self, mut region: Region) -> RegionId {
        let id = RegionId::new(self.regions.len());
        region.rooms = region.rooms.into_iter().sorted().dedup().collect();
        for &room in &region.rooms {
            self.region_index.around.entry(room).or_default().push(id);
        }
        self.regions.push(region);
        id
    }
}

pub(super) fn declare(world: &mut World) {
    let (sources, ast) = (Arc::clone(&world.sources), Arc::clone(&world.ast));
    let entries = ast.entries().iter().filter_map(|entry| match entry.value {
        Value::Region { name, rooms } => Some((name, rooms)),
        _ => None,
    });
    let entries = entries.map(|(name, rooms)| (name, rooms, claim_block(world, name, rooms)));
    let entries = entries.collect_vec();
    if world.start.is_some_and(|room| !world[room].is_place) {
        let first = world.places().next();
        world.start = first;
    }
    let ids = world.places().map(|room| sources.slice(world.room_syntax(room).id));
    let mut suggester = Suggester::new(ids.take_while(|_| !entries.is_empty()).collect());
    for (name, listed, block) in entries {
        let bad = |message: String| Diagnostic::new(&BAD_STORY, name, message);
        let spelt = sources.slice(name);
        if let Some(earlier) = world.region_named(spelt).and_then(|it| world[it].name) {
            let found = bad(format!("region `{}` is given twice", brief(spelt)));
            let found = found.related(earlier, "first given here");
            world.diagnostics.push(found.help("list all its rooms in one entry"));
            continue;
        }
        let mut rooms = Vec::new();
        for span in sources.items(listed) {
            match world.room_named(sources.slice(span)) {
                Some(room) => rooms.push(room),
                None => {
                    let found = unknown_room(world, span).label(format!("in {}", brief(spelt)));
                    world.diagnostics.push(match suggester.closest(sources.slice(span)) {
                        Some(likely) => found.did_you_mean(likely),
                        None => found.help("a region lists the ids of rooms, with commas"),
                    });
                }
            }
        }
        if sources.items(listed).next().is_none() {
            let found = bad(format!("region `{}` names no room", brief(spelt)));
            world.diagnostics.push(found.help("list them: `region Mine: Adit, Stope`"));
        }
        let region = world.add_region(Region { name: Some(name), rooms, block });
        world.region_index.named.insert(fold(spelt).into(), region);
    }
}

/// The room with a region's name is no place, unless the region lists it.
fn claim_block(world: &mut World, name: Span, rooms: Span) -> Option<RoomId> {
    let block = world.room_named(world.slice(name))?;
    if world.sources.items(rooms).any(|it| world.room_named(world.slice(it)) == Some(block)) {
        let message = format!("`{}` is a room already", world.sources.quote(name));
        let found = Diagnostic::new(&BAD_STORY, name, message)
            .related(world.room_syntax(block).id, "declared here");
        world.diagnostics.push(found.help("give the region another name"));
        return None;
    }
    world.rooms[block.index()].is_place = false;
    Some(block)
}
