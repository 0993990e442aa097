//! Lays out a world's lines anew, with copies in the place of some.

use crate::world::{Expansion, Line, LineId, Owner, RoomId, World};

#[derive(Default)]
pub(super) struct Relay {
    pub(super) lines: Vec<Line>,
    /// For each old line, the first that stands in its place.
    new_ids: Vec<LineId>,
}

impl Relay {
    /// What is added from now on stands in the place of the next old line.
    pub(super) fn next_line(&mut self) {
        self.new_ids.push(LineId::new(self.lines.len()));
    }
}

/// `lay` is given each room and each object, and must go through all its lines in order.
pub(super) fn relay(world: &mut World, mut lay: impl FnMut(&mut World, Owner, &mut Relay)) {
    let rooms = (0..world.rooms.len()).map(|room| Owner::Room(RoomId::new(room)));
    let (mut relay, mut ranges) = (Relay::default(), Vec::new());
    for owner in rooms.chain(world.object_ids().map(Owner::Object)) {
        let first = relay.lines.len() as u32;
        lay(world, owner, &mut relay);
        ranges.push((owner, first..relay.lines.len() as u32));
    }
    for (owner, range) in ranges {
        match owner {
            Owner::Room(room) => world.rooms[room.index()].lines = range,
            Owner::Object(object) => world.objects[object.index()].lines = range,
        }
    }
    for reference in &mut world.references {
        reference.line = reference.line.and_then(|line| relay.new_ids.get(line.index()).copied());
    }
    world.lines = relay.lines;
}

impl World {
    /// What a copy of the line starts from.
    pub(super) fn as_expansion(&self, line: LineId) -> Expansion {
        self.expansion(line)
            .cloned()
            .unwrap_or_else(|| Expansion::written(self.syntax(line).clone(), None))
    }
}
