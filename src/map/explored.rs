//! The map as far as a player has walked. It is made of what the player knows, and of no line.

use indexmap::{IndexMap, IndexSet};

use super::chart::{Chart, Link, Room};
use super::{MOST_ROOMS, svg};
use crate::play::Game;
use crate::text::brief;
use crate::world::{RoomId, World};

/// In the order of their boxes.
fn boxed_rooms(world: &World, game: &Game) -> IndexSet<RoomId> {
    let seen = game.seen_rooms().into_iter().filter(|&room| !world.is_passage(room));
    let walked = game.routes().iter().flat_map(|(from, ways)| ways.values().chain([from]).copied());
    let stands = game.ending().is_none().then(|| game.state().room());
    let mut boxed: IndexSet<RoomId> = seen.chain(walked).chain(stands).collect();
    boxed.sort();
    boxed
}

/// The room whose box comes after so many others in the picture.
pub(crate) fn explored_room(world: &World, game: &Game, number: usize) -> Option<RoomId> {
    boxed_rooms(world, game).get_index(number).copied()
}

/// An SVG picture; empty if the player has seen too much to draw.
pub(crate) fn explored(world: &World, game: &Game) -> String {
    let (here, routes, boxed) = (game.state().room(), game.routes(), boxed_rooms(world, game));
    if boxed.len() > MOST_ROOMS {
        return String::new();
    }
    let mut links: IndexMap<[usize; 2], Link> = IndexMap::new();
    for (from, room) in boxed.iter().enumerate() {
        for (command, to) in routes.get(room).into_iter().flatten() {
            let Some(to) = boxed.get_index_of(to).filter(|&to| to != from) else { continue };
            let empty = || Link { ends: [from, to], ways: [None, None] };
            let link = links.entry([from.min(to), from.max(to)]).or_insert_with(empty);
            link.ways[usize::from(link.ends[0] != from)]
                .get_or_insert_default()
                .add_word(brief(command));
        }
    }
    // An id may give something away, and would tell the rooms of a maze apart.
    let room = |&room: &RoomId| Room {
        name: brief(world.room_name(room).unwrap_or("?")),
        is_current: room == here,
        ..Room::default()
    };
    let (rooms, links) = (boxed.iter().map(room).collect(), links.into_values().collect());
    svg::sketch(&Chart { world, boxed, rooms, links, caveat: None, shows_numbers: false })
}
