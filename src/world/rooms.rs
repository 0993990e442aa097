//! Declares the rooms, and finds them by id.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Room, RoomId, World};
use crate::diagnostic::{Diagnostic, Example, Lint, MOST_FAULTS, Severity};
use crate::syntax::ast::{Entry, Value};
use crate::text::{self, brief, fold};

pub(crate) static DUPLICATE_ROOM: Lint = Lint {
    code: "duplicate-room",
    severity: Severity::Error,
    about: "Two rooms have the same id, which is compared without regard to case. Give one of \
        them another. With `play --keep-going` the later one counts.",
    bad: Example::rooms(
        "1\nHall\nA bare hall.\n-----\nUP 1\n\n1\nLoft\nA low loft.\n-----\nDOWN 1\n",
    ),
    good: Example::TWO_ROOMS,
    garbles: true,
    ..Lint::PLAIN
};

#[derive(Debug, Default)]
pub(super) struct RoomIndex {
    /// Small numbers index a table: most worlds use nothing else, and hashing them shows.
    numbered: Vec<Option<RoomId>>,
    named: FxHashMap<Box<str>, RoomId>,
}

impl RoomIndex {
    fn slot(&self, id: &str) -> Option<usize> {
        let number = text::is_number(id).then(|| id.parse().ok()).flatten();
        number.filter(|&number| number < self.numbered.len())
    }

    pub(super) fn get(&self, id: &str) -> Option<RoomId> {
        match self.slot(id) {
            Some(slot) => self.numbered[slot],
            None => self.named.get(&*fold(id)).copied(),
        }
    }

    fn insert(&mut self, id: &str, room: RoomId) -> Option<RoomId> {
        match self.slot(id) {
            Some(slot) => self.numbered[slot].replace(room),
            None => self.named.insert(fold(id).into(), room),
        }
    }
}

impl World {
    /// The blocks that hold the lines of this one, in order.
    pub(super) fn blocks_of(&self, room: RoomId) -> Vec<RoomId> {
        self.joined.get(&room).into_iter().flatten().copied().chain([room]).collect()
    }
}

/// Room `*` and a region may have a block in each file.
fn goes_on(world: &World, earlier: RoomId, room: RoomId) -> bool {
    let file = |it| world.sources.index_at(world.room_syntax(it).id.start);
    let id = fold(world.room_id(room));
    let is_region = |entry: &Entry| matches!(entry.value, Value::Region { name, .. } if fold(world.slice(name)) == id);
    file(earlier) != file(room) && (id == "*" || world.ast.entries().iter().any(is_region))
}

pub(super) fn declare(world: &mut World) {
    let count = world.ast.rooms.len();
    let mut index = RoomIndex { numbered: vec![None; 2 * count], ..RoomIndex::default() };
    world.rooms = vec![Room { lines: 0..0, is_place: true, has_forced: false }; count];
    for room in (0..count).map(RoomId::new) {
        let Some(earlier) = index.insert(world.room_id(room), room) else { continue };
        world.rooms[earlier.index()].is_place = false;
        if goes_on(world, earlier, room) {
            let mut blocks = world.joined.remove(&earlier).unwrap_or_default();
            blocks.push(earlier);
            world.joined.insert(room, blocks);
            continue;
        }
        let id = world.room_id(room);
        let message = format!("room `{}` is declared twice", brief(id));
        let found = Diagnostic::new(&DUPLICATE_ROOM, world.room_syntax(room).id, message)
            .label("declared again here")
            .related(world.room_syntax(earlier).id, "first declared here")
            .subject(id)
            .help("give one of them another id");
        if world.diagnostics.len() <= MOST_FAULTS {
            world.diagnostics.push(found);
        }
    }
    world.everywhere = index.get("*");
    if let Some(everywhere) = world.everywhere {
        world.rooms[everywhere.index()].is_place = false;
    }
    let first = (0..count).map(|room| world.room_id(RoomId::new(room))).find(|&id| id != "*");
    world.start = index.get("1").or_else(|| index.get(first?));
    world.room_index = Arc::new(index);
}
