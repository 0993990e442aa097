//! Which rooms and lines some transcript shows.

use fixedbitset::FixedBitSet;

use crate::game::Event;
use crate::world::{LineId, RoomId, World};

pub(crate) struct Coverage {
    rooms: FixedBitSet,
    lines: FixedBitSet,
}

impl Coverage {
    pub(crate) fn new(world: &World) -> Self {
        let empty = FixedBitSet::with_capacity;
        Self { rooms: empty(world.rooms.len()), lines: empty(world.lines.len()) }
    }

    /// Returns whether any line was new.
    pub(crate) fn add(&mut self, world: &World, events: &[(usize, Event)]) -> bool {
        let mut is_news = false;
        for (_, event) in events {
            let lines: Vec<LineId> = match event {
                Event::Fired(line, _) => vec![*line],
                Event::Entered(view) => {
                    self.rooms.insert(view.room.index());
                    let of_objects = view.objects.iter().filter_map(|entry| entry.remark);
                    of_objects
                        .chain(view.darkness)
                        .chain(view.shown_remarks(world).iter().copied())
                        .collect()
                }
                Event::Listed(entries) => entries.iter().filter_map(|entry| entry.remark).collect(),
                _ => Vec::new(),
            };
            lines.iter().for_each(|line| is_news |= !self.lines.put(line.index()));
        }
        is_news
    }

    pub(crate) fn has_room(&self, room: RoomId) -> bool {
        self.rooms[room.index()]
    }

    pub(crate) fn has_line(&self, line: LineId) -> bool {
        self.lines[line.index()]
    }
}
