//! Which rooms and lines some transcript shows.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::game::Event;
use crate::world::{LineId, RoomId, World};

pub(crate) struct Coverage {
    rooms: FixedBitSet,
    lines: FixedBitSet,
    /// For each line, the first of its copies, which stands for all. None if the author did not write it.
    originals: Vec<Option<LineId>>,
}

impl Coverage {
    pub(crate) fn new(world: &World) -> Self {
        let empty = FixedBitSet::with_capacity;
        let mut firsts = FxHashMap::default();
        let original = |line| match world.expansion(line) {
            Some(copy) if copy.is_standard => None,
            Some(copy) => Some(*firsts.entry(copy.syntax.span).or_insert(line)),
            None => Some(line),
        };
        let originals = world.line_ids().map(original).collect();
        Self { rooms: empty(world.rooms.len()), lines: empty(world.lines.len()), originals }
    }

    /// Each line that the author wrote, once.
    pub(crate) fn written_lines(&self) -> Vec<LineId> {
        self.originals.iter().flatten().copied().unique().collect()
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
            for line in lines.iter().filter_map(|line| self.originals[line.index()]) {
                is_news |= !self.lines.put(line.index());
            }
        }
        is_news
    }

    pub(crate) fn has_room(&self, room: RoomId) -> bool {
        self.rooms[room.index()]
    }

    pub(crate) fn has_line(&self, line: LineId) -> bool {
        self.originals[line.index()].is_none_or(|line| self.lines[line.index()])
    }
}
