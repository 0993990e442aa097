//! A saved game: JSON that names rooms, objects and flags, so that it outlives the author's edits.
//!
//! Only what the player changed is stored. Whatever was left alone follows the world as it is now.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::error::Category;

use super::rpsls::Opponent;
use super::{Change, State};
use crate::text::{brief, fold};
use crate::world::{Effect, Ending, FlagId, Name, ObjectId, Place, RoomId, World};

const FORMAT: u64 = 1;
/// Resuming replays the throws, so a damaged count must not take for ever.
const MOST_THROWS: u32 = 10_000_000;

/// From a room, where each command last led.
pub(crate) type Routes = BTreeMap<RoomId, BTreeMap<String, RoomId>>;

/// What the player has learnt. Undoing a move does not unlearn it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// Commands that fired a line.
    pub(crate) words: BTreeSet<String>,
    pub(crate) routes: Routes,
    /// The words of people's topics that have been read, as their stems.
    pub(crate) topics: BTreeSet<String>,
    /// The words of the world's commands that a page has shown, the latest last.
    pub(crate) words_read: IndexSet<String>,
}

impl Memory {
    pub(crate) fn learn(&mut self, other: Self) {
        self.words.extend(other.words);
        self.topics.extend(other.topics);
        self.words_read.extend(other.words_read);
        for (from, ways) in other.routes {
            self.routes.entry(from).or_default().extend(ways);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Save {
    format: u64,
    world: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ifid: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    room: String,
    carried: Vec<String>,
    /// Objects that lie elsewhere than at the start, with their rooms.
    moved: BTreeMap<String, String>,
    /// The same, for those that are in or on something.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    inside: BTreeMap<String, String>,
    out_of_play: Vec<String>,
    flags: Vec<String>,
    /// Flags that start set, and are not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cleared: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    counters: BTreeMap<String, i32>,
    visited: Vec<String>,
    words: BTreeSet<String>,
    routes: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    topics: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    words_read: Vec<String>,
    seed: u64,
    throws: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ending: Option<SavedEnding>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedEnding {
    Won,
    Lost,
    Exit,
}

pub(crate) fn write(world: &World, state: &State, opponent: &Opponent, memory: &Memory) -> String {
    let id = |room: RoomId| world.room_id(room).to_string();
    let (seed, throws) = opponent.progress();
    let routes = memory.routes.iter().map(|(&from, ways)| {
        (id(from), ways.iter().map(|(command, &to)| (command.clone(), id(to))).collect())
    });
    let flag_name = |flag| world.spelling(Name::Flag(flag)).to_string();
    let set = world.flag_ids().filter(|&flag| !world[flag].start && state.is_set(flag));
    let cleared = world.flag_ids().filter(|&flag| world[flag].start && !state.is_set(flag));
    let counted =
        world.counter_ids().filter(|&counter| state.value(counter) != world[counter].start);
    let mut save = Save {
        format: FORMAT,
        world: world.name().into(),
        ifid: world.story.ifid.clone(),
        title: world.story.title.clone(),
        room: id(state.room()),
        carried: Vec::new(),
        moved: BTreeMap::new(),
        inside: BTreeMap::new(),
        topics: memory.topics.clone(),
        words_read: memory.words_read.iter().cloned().collect(),
        out_of_play: Vec::new(),
        flags: set.map(flag_name).collect(),
        cleared: cleared.map(flag_name).collect(),
        counters: counted
            .map(|it| (world.spelling(Name::Counter(it)).into(), state.value(it)))
            .collect(),
        visited: state.visited().map(id).collect(),
        words: memory.words.clone(),
        routes: routes.collect(),
        seed,
        throws,
        ending: state.ending().map(|ending| match ending {
            Ending::Won => SavedEnding::Won,
            Ending::Lost => SavedEnding::Lost,
            Ending::Exit => SavedEnding::Exit,
        }),
    };
    for object in world.object_ids() {
        let name = world.object_name(object).to_string();
        match state.place(object) {
            place if place == world[object].start => {}
            Place::Held => save.carried.push(name),
            Place::Nowhere | Place::Across(_) => save.out_of_play.push(name),
            Place::Inside(holder) => _ = save.inside.insert(name, world.object_name(holder).into()),
            Place::In(room) => _ = save.moved.insert(name, id(room)),
        }
    }
    serde_json::to_string_pretty(&save).expect("strings and numbers always serialize") + "\n"
}

impl Save {
    /// An author may rename the files, or the story, and still the save must open.
    fn is_of_another(&self, world: &World) -> bool {
        if let Some((ours, theirs)) = world.story.ifid.as_ref().zip(self.ifid.as_ref()) {
            return ours != theirs;
        }
        let titles = world.story.title.as_ref().zip(self.title.as_ref());
        let things = self.carried.iter().chain(&self.flags).chain(self.moved.keys());
        let things =
            things.map(|name| world.named(name).is_some() || former_flag(world, name).is_some());
        let rooms = self.visited.iter().map(|id| world.room_named(id).is_some());
        let (known, unknown): (Vec<bool>, Vec<bool>) = things.chain(rooms).partition(|&it| it);
        let is_strange = world.room_named(&self.room).is_none() || unknown.len() > known.len();
        match titles {
            // It may be from before the story had its identity, under any name.
            _ if world.story.ifid.is_some() => is_strange,
            Some((ours, theirs)) => ours != theirs && (self.world != world.name() || is_strange),
            None => self.world != world.name() && is_strange,
        }
    }
}

fn former_flag<'w>(world: &'w World, name: &str) -> Option<&'w [Effect]> {
    world.story.former_flags.get(&*fold(name)).map(|effects| &**effects)
}

/// The holder of that name; or the one that has replaced a room such as `InChest`.
fn holder_named(world: &World, name: &str) -> Option<Place> {
    let folded = fold(name).replace([' ', '_', '-'], "");
    let parted = ["INSIDE", "IN", "ON"].into_iter().filter_map(|it| folded.strip_prefix(it));
    let mut named = [name].into_iter().chain(parted).filter_map(|it| world.object_named(it));
    named.find(|&holder| world[holder].is_holder()).map(Place::Inside)
}

pub(crate) struct Restored {
    pub(crate) state: State,
    pub(crate) opponent: Opponent,
    pub(crate) memory: Memory,
    /// What the save names and the world no longer has.
    pub(crate) missing: Vec<String>,
    /// Things that can no longer be in the holder where they were, and lie beside it.
    pub(crate) displaced: Vec<(ObjectId, ObjectId)>,
}

/// The IFID of the story that `text` is a save of.
pub(crate) fn ifid_of(text: &str) -> Option<String> {
    serde_json::from_str::<Save>(text).ok()?.ifid
}

/// Takes each thing out of a holder that cannot hold it. Returns those, with their holders.
fn displace(world: &World, state: &mut State) -> Vec<(ObjectId, ObjectId)> {
    let mut displaced = Vec::new();
    for object in world.object_ids() {
        if let Place::Inside(holder) = state.place(object)
            && !world[holder].can_hold(&world[object])
        {
            let place = match state.place_beside(world, object, holder) {
                Place::Nowhere | Place::Across(_) => Place::In(state.room()),
                place => place,
            };
            state.change(Change::Place(object, place));
            displaced.push((object, holder));
        }
    }
    displaced
}

/// Undoes the states that play cannot bring about, and an edit of the world can.
fn reconcile_states(world: &World, state: &mut State) {
    let effects: Vec<&Effect> = world.lines.iter().flat_map(|line| &line.effects).collect();
    let can_be_locked =
        |flag: FlagId| world[flag].start || effects.contains(&&Effect::Flag(flag, true));
    for object in world.object_ids() {
        let nature = &world[object].nature;
        if let Some(worn) = nature.worn.filter(|_| !state.holds(object)) {
            state.change(Change::Flag(worn, false));
        }
        if let Some(locked) = nature.locked.filter(|&it| state.is_set(it)) {
            let is_open = nature.open.is_some_and(|it| state.is_set(it));
            if (is_open && world[locked].start) || !can_be_locked(locked) {
                state.change(Change::Flag(locked, false));
            }
        }
    }
}

/// Whether `text` is a whole save of this format, whatever its world.
pub(crate) fn is_sound(text: &str) -> bool {
    serde_json::from_str::<Save>(text)
        .is_ok_and(|save| save.format == FORMAT && save.throws <= MOST_THROWS)
}

/// The error is a clause for the player: "it is damaged".
pub(crate) fn read(world: &World, text: &str) -> Result<Restored, String> {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(9).collect();
    if !(text.starts_with('{') && text.contains("\"format\"")
        || "{\"format\"".starts_with(&opening))
    {
        return Err("it is not a saved game".into());
    }
    let damaged = |error: serde_json::Error| match error.classify() {
        Category::Eof => "it is damaged: its end is missing".to_string(),
        _ => "it is damaged".to_string(),
    };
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
    if save.is_of_another(world) {
        let game = brief(save.title.as_ref().unwrap_or(&save.world));
        return Err(format!("it is a save of another game, \"{game}\""));
    }
    let room = world.room_named(&save.room).ok_or_else(|| {
        format!("it was made in room {}, which no longer exists", brief(&save.room))
    })?;

    let (mut state, mut missing) = (State::new(world, room), Vec::new());
    let held = save.carried.iter().chain(&save.flags).map(|name| (name, Ok(Place::Held)));
    let gone = save.out_of_play.iter().chain(&save.cleared).map(|name| (name, Ok(Place::Nowhere)));
    let in_room =
        |id: &str| world.room_named(id).map(Place::In).or_else(|| holder_named(world, id));
    let lying = save.moved.iter().map(|(name, room)| (name, in_room(room).ok_or(room)));
    let inside = save.inside.iter().map(|(name, it)| (name, holder_named(world, it).ok_or(it)));
    let mut stand_ins = Vec::new();
    for (name, place) in held.chain(gone).chain(lying).chain(inside) {
        match (world.named(name), place) {
            (None, Ok(place)) if let Some(effects) = former_flag(world, name) => {
                stand_ins.extend(effects.iter().filter_map(|&effect| match effect {
                    _ if place == Place::Held => Some(effect),
                    Effect::Flag(flag, is_set) => Some(Effect::Flag(flag, !is_set)),
                    _ => None,
                }));
            }
            (Some(Name::Object(object)), Ok(place)) => {
                _ = state.change(Change::Place(object, place))
            }
            (Some(Name::Flag(flag)), Ok(place @ (Place::Held | Place::Nowhere))) => {
                state.change(Change::Flag(flag, place == Place::Held));
            }
            (Some(Name::Object(_)), Err(room)) => missing.push(format!(
                "room {} (so {} is back where it starts)",
                brief(room),
                brief(name)
            )),
            _ => missing.push(brief(name)),
        }
    }
    for (name, &value) in &save.counters {
        let Some(counter) = world.counter_named(name) else {
            missing.push(brief(name));
            continue;
        };
        let nearest = value.clamp(world[counter].low, world[counter].high);
        state.change(Change::Counter(counter, nearest));
        missing.extend(
            (nearest != value).then(|| format!("{}={value} (so it is {nearest})", brief(name))),
        );
    }
    for effect in stand_ins {
        state.change(state.change_for(world, effect));
    }
    let displaced = displace(world, &mut state);
    reconcile_states(world, &mut state);
    for id in &save.visited {
        match world.room_named(id) {
            Some(room) => _ = state.change(Change::Visited(room, true)),
            // A story tells its opening in its `intro`, where a classic world needed a room.
            None if world.is_story() => {}
            None if save.moved.values().any(|room| room == id) => {}
            None => missing.push(format!("room {}", brief(id))),
        }
    }
    state.change(Change::Ending(save.ending.map(|ending| match ending {
        SavedEnding::Won => Ending::Won,
        SavedEnding::Lost => Ending::Lost,
        SavedEnding::Exit => Ending::Exit,
    })));
    let routes = save.routes.into_iter().filter_map(|(from, ways)| {
        let ways =
            ways.into_iter().filter_map(|(command, to)| Some((command, world.room_named(&to)?)));
        Some((world.room_named(&from)?, ways.collect()))
    });
    let memory = Memory {
        words: save.words,
        routes: routes.collect(),
        topics: save.topics,
        words_read: save.words_read.into_iter().collect(),
    };
    let opponent = Opponent::resume(save.seed, save.throws);
    Ok(Restored { state, opponent, memory, missing, displaced })
}
