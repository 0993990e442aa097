//! All that a page shows around the text of a game.

use itertools::Itertools;
use serde::Serialize;

use crate::game::{self, save};
use crate::play::{self, Dialogue, Game, Inspection, Taps};
use crate::text::{brief, fold, printable};
use crate::world::World;

const MOST_INSPECTED: usize = 500;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Scene {
    title: String,
    ifid: Option<String>,
    /// The first room's description, by which an earlier release knew a game.
    opening: String,
    room: Option<String>,
    room_id: String,
    /// Now, and at most.
    score: Option<(i32, i32)>,
    /// The prompt, if it asks for something other than a command.
    question: Option<&'static str>,
    has_ended: bool,
    exits: Vec<String>,
    things: Vec<Thing>,
    taps: Taps,
    words: Vec<String>,
    save: String,
    /// Only for an author.
    inspection: Option<Inspection>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Thing {
    name: String,
    is_held: bool,
}

impl Scene {
    pub(super) fn new(world: &World, game: &mut Game) -> Self {
        let is_roaming = game.prompt() == Some(play::COMMAND_PROMPT) && game.ending().is_none();
        let exits = if is_roaming { game.visible_exits() } else { Vec::new() };
        let exits = exits.into_iter().map(|exit| exit.0).collect_vec();
        let in_sight = game::in_sight(world, game.state()).into_iter();
        let things =
            in_sight.filter(|&it| is_roaming && !world[it].is_scenery).map(|object| Thing {
                name: printable(&fold(&game.label(object))),
                is_held: game.state().holds(object),
            });
        Self {
            title: world.title(),
            ifid: world.story.ifid.clone(),
            opening: world.start.map(|room| world.description(room)).unwrap_or_default(),
            room: game.heading(game.state().room(), crate::game::perch(world, game.state())),
            room_id: brief(world.room_id(game.state().room())),
            score: game.score(),
            question: game.prompt().filter(|&prompt| prompt != play::COMMAND_PROMPT),
            has_ended: game.ending().is_some(),
            things: things.collect(),
            taps: if is_roaming { game.taps(&exits) } else { Taps::default() },
            exits: exits.iter().map(|exit| printable(exit)).collect(),
            words: game.offered(),
            save: game.saved(),
            inspection: game.debugger.is_some().then(|| game.inspection(MOST_INSPECTED)),
        }
    }
}

/// Where a saved game stands.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Preview {
    room: Option<String>,
    score: Option<(i32, i32)>,
}

impl Preview {
    /// None if it cannot be restored.
    pub(super) fn new(world: &World, text: &str) -> Option<Self> {
        let state = save::read(world, text).ok()?.state;
        let score = world.story.score.map(|score| (state.value(score), world[score].high));
        Some(Self { room: world.room_name(state.room()).map(printable), score })
    }
}
