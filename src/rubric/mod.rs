//! Tests for somebody else's interpreter, derived from a world.
//!
//! Its prompts and wording are unknown, so its output cannot be cut into answers. Instead it is run
//! twice, with a command and without, and what counts is how much oftener one of the world's own
//! texts appears. Printing the data files gains nothing by that.

mod derive;
mod examiner;
mod handling;
mod moving;
mod printout;
mod steps;
mod walks;

pub(crate) use derive::{derive, opening};
pub(crate) use examiner::{End, Examiner, Run};
pub(crate) use steps::first_failure;
use walks::Walk;

/// One line of a rubric.
pub(crate) struct Test {
    pub(crate) name: &'static str,
    checks: Vec<Check>,
}

/// Keeps one bug from failing the tests that only use its feature to look.
#[derive(Clone)]
struct Check {
    /// Ways of seeing the same thing. One is enough.
    any_of: Vec<Probe>,
    /// If one fails, the way there or the way of looking is broken, and the check is passed over.
    controls: Vec<Probe>,
    /// The other tests whose features it uses on the way.
    relies_on: Vec<&'static str>,
}

/// Of the last command of `walk`.
fn probe(walk: &Walk, expectation: Expectation) -> Probe {
    Probe { commands: walk.commands.clone(), from: walk.commands.len().checked_sub(1), expectation }
}

fn always(probe: Probe) -> Check {
    Check::any_of(vec![probe])
}

fn given(control: &Probe, probe: Probe) -> Check {
    Check { controls: vec![control.clone()], ..always(probe) }
}

impl Check {
    fn any_of(any_of: Vec<Probe>) -> Self {
        Self { any_of, controls: Vec::new(), relies_on: Vec::new() }
    }
}

/// What the commands from `from` on should add to the output.
#[derive(Clone)]
struct Probe {
    commands: Vec<String>,
    /// None if the opening counts too.
    from: Option<usize>,
    expectation: Expectation,
}

#[derive(Clone)]
enum Expectation {
    /// The first text, or any of the others in its place.
    Shows {
        what: String,
        texts: Vec<String>,
        times: usize,
    },
    Hides {
        what: String,
        text: String,
    },

    /// Short of a crash or a hang.
    Anything,
    CleanEnd,
}

impl Expectation {
    fn shows(what: String, texts: impl IntoIterator<Item = String>) -> Self {
        Self::Shows { what, texts: texts.into_iter().collect(), times: 1 }
    }

    /// What a player must see, this one must not.
    fn reversed(self) -> Self {
        match self {
            Self::Shows { what, mut texts, .. } => Self::Hides { what, text: texts.swap_remove(0) },
            other => other,
        }
    }
}

/// The texts of a world that every interpreter shows as they are.
mod texts {
    use super::Expectation;
    use crate::text::brief;
    use crate::world::{ObjectId, RoomId, World};

    pub(super) fn description(world: &World, room: RoomId) -> Expectation {
        let what = format!("the description of room {}", world.room_title(room));
        Expectation::shows(what, [world.description(room)])
    }

    pub(super) fn short_description(world: &World, room: RoomId) -> Expectation {
        let what = format!("the short description of room {}", world.room_title(room));
        Expectation::shows(what, [world.room_name(room).unwrap_or_default().into()])
    }

    pub(super) fn either_description(world: &World, room: RoomId) -> Expectation {
        let texts =
            [world.description(room)].into_iter().chain(world.room_name(room).map(Into::into));
        Expectation::shows(format!("room {}", world.room_title(room)), texts)
    }

    pub(super) fn lying(world: &World, object: ObjectId) -> Expectation {
        let what = format!("{} lying in the room", brief(world.object_name(object)));
        Expectation::shows(what, [world.object_description(object)])
    }

    /// Some inventories give names.
    pub(super) fn carried(world: &World, object: ObjectId) -> Expectation {
        let what = format!("{} in the inventory", brief(world.object_name(object)));
        Expectation::shows(
            what,
            [world.object_description(object), world.object_name(object).into()],
        )
    }
}
