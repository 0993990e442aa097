//! What a story's player has met and read, so that a hint gives away nothing else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::parser::words::stem;
use crate::world::{LineId, ObjectId, RoomId};

#[derive(Default)]
pub(super) struct Experience {
    met: FxHashSet<ObjectId>,
    /// For the stem of each word that has been shown, where it first was.
    read: FxHashMap<String, RoomId>,
    heard: FxHashSet<LineId>,
}

impl Experience {
    pub(super) fn meet(&mut self, objects: impl IntoIterator<Item = ObjectId>) {
        self.met.extend(objects);
    }

    pub(super) fn has_met(&self, object: ObjectId) -> bool {
        self.met.contains(&object)
    }

    pub(super) fn read(&mut self, stems: &[String], room: RoomId) {
        for stem in stems {
            if !self.read.contains_key(stem) {
                self.read.insert(stem.clone(), room);
            }
        }
    }

    pub(super) fn has_read(&self, word: &str) -> bool {
        self.read.contains_key(&stem(word))
    }

    /// Where the first of these words that has been read was.
    pub(super) fn where_read<'a>(
        &self,
        mut words: impl Iterator<Item = &'a String>,
    ) -> Option<RoomId> {
        words.find_map(|word| self.read.get(&stem(word)).copied())
    }

    /// Returns whether it is news.
    pub(super) fn hear(&mut self, line: LineId) -> bool {
        self.heard.insert(line)
    }
}
