//! A saved game: JSON that names rooms, objects and flags, so that it outlives the author's edits.
//!
//! Only what the player changed is stored. Whatever was left alone follows the world as it is now.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::rpsls::Opponent;
use super::{Change, State};
use crate::text::brief;
use crate::world::{Place, RoomId, World};

const FORMAT: u64 = 1;
/// Resuming replays the throws, so a damaged count must not take for ever.
const MOST_THROWS: u32 = 10_000_000;

/// What the player has learnt. Undoing a move does not unlearn it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// Commands that fired a line.
    pub(crate) words: BTreeSet<String>,
    /// From a room, where each command last led.
    pub(crate) routes: BTreeMap<RoomId, BTreeMap<String, RoomId>>,
}

#[derive(Serialize, Deserialize)]
struct Save {
    format: u64,
    world: String,
    room: String,
    carried: Vec<String>,
    /// Objects that lie elsewhere than at the start, with their rooms.
    moved: BTreeMap<String, String>,
    out_of_play: Vec<String>,
    flags: Vec<String>,
    visited: Vec<String>,
    words: BTreeSet<String>,
    routes: BTreeMap<String, BTreeMap<String, String>>,
    seed: u64,
    throws: u32,
}

pub(crate) fn write(world: &World, state: &State, opponent: &Opponent, memory: &Memory) -> String {
    let id = |room: RoomId| world.room_id(room).to_string();
    let (seed, throws) = opponent.progress();
    let routes = memory.routes.iter().map(|(&from, ways)| {
        (id(from), ways.iter().map(|(command, &to)| (command.clone(), id(to))).collect())
    });
    let mut save = Save {
        format: FORMAT,
        world: world.name().into(),
        room: id(state.room()),
        carried: Vec::new(),
        moved: BTreeMap::new(),
        out_of_play: Vec::new(),
        flags: Vec::new(),
        visited: state.visited().map(id).collect(),
        words: memory.words.clone(),
        routes: routes.collect(),
        seed,
        throws,
    };
    for fact in world.fact_ids() {
        let name = world.fact_name(fact).to_string();
        match state.place(fact) {
            Place::Held if world.is_object(fact) => save.carried.push(name),
            Place::Held => save.flags.push(name),
            place if place == world[fact].start => {}
            Place::Nowhere => save.out_of_play.push(name),
            Place::In(room) => _ = save.moved.insert(name, id(room)),
        }
    }
    serde_json::to_string_pretty(&save).expect("strings and numbers always serialize") + "\n"
}

pub(crate) struct Restored {
    pub(crate) state: State,
    pub(crate) opponent: Opponent,
    pub(crate) memory: Memory,
    /// What the save names and the world no longer has.
    pub(crate) missing: Vec<String>,
}

/// The error is a clause for the player: "it is damaged".
pub(crate) fn read(world: &World, text: &str) -> Result<Restored, String> {
    let damaged = |error: serde_json::Error| format!("it is damaged ({error})");
    let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    if let Some(format) = json["format"].as_u64().filter(|&format| format != FORMAT) {
        return Err(format!(
            "it has format version {format}, and this advc reads version {FORMAT}"
        ));
    }
    let save = Save::deserialize(json).map_err(damaged)?;
    if save.throws > MOST_THROWS {
        return Err("it is damaged (too many throws)".into());
    }
    let room = world.room_named(&save.room).ok_or_else(|| {
        format!("it was made in room {}, which no longer exists", brief(&save.room))
    })?;

    let (mut state, mut missing) = (State::new(world, room), Vec::new());
    let held = save.carried.iter().chain(&save.flags).map(|name| (name, Ok(Place::Held)));
    let gone = save.out_of_play.iter().map(|name| (name, Ok(Place::Nowhere)));
    let lying = (save.moved.iter())
        .map(|(name, room)| (name, world.room_named(room).map(Place::In).ok_or(room)));
    for (name, place) in held.chain(gone).chain(lying) {
        let fits = |&fact: &_| world.is_object(fact) || !matches!(place, Ok(Place::In(_)));
        match (world.fact_named(name).filter(fits), place) {
            (Some(fact), Ok(place)) => _ = state.change(Change::Place(fact, place)),
            (Some(_), Err(room)) => missing.push(format!(
                "room {} (so {} is back where it starts)",
                brief(room),
                brief(name)
            )),
            (None, _) => missing.push(brief(name)),
        }
    }
    for id in &save.visited {
        match world.room_named(id) {
            Some(room) => _ = state.change(Change::Visited(room, true)),
            None if save.moved.values().any(|room| room == id) => {}
            None => missing.push(format!("room {}", brief(id))),
        }
    }
    let routes = save.routes.into_iter().filter_map(|(from, ways)| {
        let ways =
            ways.into_iter().filter_map(|(command, to)| Some((command, world.room_named(&to)?)));
        Some((world.room_named(&from)?, ways.collect()))
    });
    let memory = Memory { words: save.words, routes: routes.collect() };
    Ok(Restored { state, opponent: Opponent::resume(save.seed, save.throws), memory, missing })
}
