//! Which of the rooms that the player has seen some words mean.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Scene;
use crate::text::{self, fold};
use crate::world::RoomId;
use crate::world::vocabulary::is_article;

/// A room's name as it is compared: without case, punctuation or articles.
pub(in crate::play) fn plain_name(name: &str) -> String {
    let name = fold(name).replace('\'', "");
    let words = name.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !is_article(word)).join(" ")
}

impl<'a> Scene<'a> {
    /// The rooms that the player has been in, lit or not.
    pub(in crate::play) fn seen_rooms(&self) -> BTreeSet<RoomId> {
        let walked = self.memory.routes.values().flat_map(|ways| ways.values().copied());
        let in_the_dark = walked.chain([self.state.room()]).filter(|_| self.world.is_story());
        self.state.visited().chain(in_the_dark).collect()
    }

    pub(in crate::play) fn named_rooms_seen(&self) -> Vec<RoomId> {
        let is_named =
            |&room: &RoomId| !self.world.is_passage(room) && self.world.room_name(room).is_some();
        self.seen_rooms().into_iter().filter(is_named).collect()
    }

    fn name_of(&self, room: RoomId) -> String {
        plain_name(self.world.room_name(room).unwrap_or_default())
    }

    /// Whether the line is one GO TO, though the room's name holds a comma or a full stop.
    pub(super) fn names_a_room_to_go_to(&self, line: &str) -> bool {
        let typed = if line.contains([',', '.']) { plain_name(line) } else { String::new() };
        typed
            .strip_prefix("GO TO ")
            .is_some_and(|name| self.state.visited().any(|it| self.name_of(it) == name))
    }

    pub(in crate::play) fn rooms_called(&self, typed: &str) -> Vec<RoomId> {
        let (seen, wanted) = (self.named_rooms_seen(), plain_name(typed));
        let exact = seen.iter().copied().filter(|&room| self.name_of(room) == wanted).collect_vec();
        if !exact.is_empty() {
            return exact;
        }
        let fits = |&room: &RoomId| {
            let (name, part) = (format!(" {}", self.name_of(room)), format!(" {wanted}"));
            // Church Lane is a lane, and nobody who stands in it means it by the church.
            let is_here = self.world.is_story() && room == self.state.room();
            (if is_here { name.ends_with(&part) } else { name.contains(&part) })
                || (!text::is_number(&wanted) && plain_name(self.world.room_id(room)) == wanted)
        };
        seen.into_iter().filter(fits).collect()
    }

    /// Whether GO TO has somewhere to go, or the player is in the very room that is named.
    pub(super) fn knows_the_way_to(&self, typed: &str) -> bool {
        let is_meant =
            |room: RoomId| room != self.state.room() || self.name_of(room) == plain_name(typed);
        self.rooms_called(typed).into_iter().any(is_meant)
    }
}
