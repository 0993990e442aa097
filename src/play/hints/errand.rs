//! The start of a plan: its next deed, and the walking, waiting and putting down that come first.

use itertools::Itertools;

use super::adviser::Plan;
use crate::game::{self, Action, State};
use crate::play::Game;
use crate::play::parser::plain_name;
use crate::text;
use crate::world::command::Command;
use crate::world::vocabulary::direction;
use crate::world::{Condition, Destination, Location, Need, ObjectId, Place, RoomId, World};

/// Fewer steps than this are as short to type as a GO TO.
const SHORTEST_TRIP: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gait {
    Walk,
    Wait,
    Other,
}

struct Move {
    typed: String,
    gait: Gait,
    before: State,
}

pub(super) struct Errand {
    /// The last is the deed.
    moves: Vec<Move>,
    pub(super) deed: Action,
}

fn gait(world: &World, typed: &str, action: Action) -> Gait {
    match action {
        Action::Wait => Gait::Wait,
        // A door that opens on the way is no deed.
        Action::Fire(line)
            if direction(typed).is_some()
                && world.clues(line).is_empty()
                && (!world.is_story()
                    || world.has_no_effect_of_its_own(line)
                    || world.is_standard(line)) =>
        {
            if matches!(world[line].destination, Destination::End(_)) {
                Gait::Other
            } else {
                Gait::Walk
            }
        }
        _ => Gait::Other,
    }
}

/// Whether it puts a thing down, or into a bag, where no line looks for it.
fn only_frees_a_hand(world: &World, state: &State, action: Action) -> bool {
    let (thing, place) = match action {
        Action::Drop(thing) => (thing, Place::In(state.room())),
        Action::Put(thing, bag) if state.holds(bag) => (thing, Place::Inside(bag)),
        _ => return false,
    };
    let looks_for_it = |need: &Need| match need.condition {
        Condition::Object(object, Location::Fixed(there)) => object == thing && there == place,
        Condition::Object(object, _) | Condition::ObjectWithin(object, _) => object == thing,
        _ => false,
    };
    world.story.carry.is_some()
        && !world.lines.iter().flat_map(|line| &line.needs).any(looks_for_it)
}

impl Errand {
    pub(super) fn new(world: &World, plan: &Plan) -> Self {
        let (mut state, mut moves, mut deed) =
            (plan.state.clone(), Vec::new(), plan.steps[0].action);
        for step in &plan.steps {
            let gait = gait(world, &step.typed, step.action);
            let frees_a_hand = only_frees_a_hand(world, &state, step.action);
            moves.push(Move { typed: step.typed.clone(), gait, before: state.clone() });
            deed = step.action;
            let is_on_the_way =
                gait == Gait::Walk || (world.is_story() && (gait == Gait::Wait || frees_a_hand));
            if !is_on_the_way || game::apply(world, &mut state, step.action).is_err() {
                break;
            }
        }
        Self { moves, deed }
    }

    pub(super) fn first_command(&self) -> &str {
        &self.moves[0].typed
    }

    /// The game as it stands just before the deed.
    pub(super) fn setting(&self) -> &State {
        &self.moves[self.moves.len() - 1].before
    }

    /// Where the way first leads into a room that is not `seen`, and by which command.
    pub(super) fn frontier(&self, is_seen: impl Fn(RoomId) -> bool) -> Option<(RoomId, &str)> {
        let (last, _) =
            self.moves.iter().tuple_windows().find(|(_, next)| !is_seen(next.before.room()))?;
        Some((last.before.room(), &last.typed))
    }

    /// The first wait on the way.
    pub(super) fn wait(&self, world: &World) -> Option<Wait> {
        let first = self.moves.iter().position(|it| it.gait == Gait::Wait)?;
        let next = self.moves[first..]
            .iter()
            .find(|it| it.gait != Gait::Wait)
            .unwrap_or(&self.moves[first]);
        let (before, after) = (&self.moves[first].before, &next.before);
        let arrival = game::in_sight(world, after)
            .into_iter()
            .find(|&it| !game::sees(world, before, it) && !world[it].is_scenery);
        let way = (next.gait == Gait::Walk).then(|| next.typed.clone());
        Some(Wait { room: before.room(), arrival, way })
    }
}

pub(super) struct Wait {
    pub(super) room: RoomId,
    /// What comes into sight by its end, and the way that is taken next.
    pub(super) arrival: Option<ObjectId>,
    pub(super) way: Option<String>,
}

impl Game<'_> {
    /// One line that does the whole errand.
    pub(super) fn commands_for(&mut self, errand: &Errand) -> String {
        let (now, mut commands, mut rest) = (self.state.clone(), Vec::new(), &errand.moves[..]);
        while let [first, ..] = rest {
            self.state.clone_from(&first.before);
            let alike = rest.iter().take_while(|it| it.gait == first.gait).count();
            let (command, length) = match first.gait {
                Gait::Wait if alike > 1 => (format!("{} {alike}", first.typed), alike),
                Gait::Walk
                    if let Some(trip) = self.trip_along(&rest[..rest.len().min(alike + 1)]) =>
                {
                    trip
                }
                _ => (self.in_a_players_words(&first.typed), 1),
            };
            commands.push(command);
            rest = &rest[length..];
        }
        self.state = now;
        commands.join(", ")
    }

    /// The GO TO that does most of these moves, and how many.
    fn trip_along(&mut self, moves: &[Move]) -> Option<(String, usize)> {
        let seen = self.seen_rooms();
        let known = moves.iter().take_while(|it| seen.contains(&it.before.room())).count();
        (SHORTEST_TRIP..known).rev().take(4).find_map(|length| {
            let goal = &moves[length].before;
            let name = plain_name(self.world.room_name(goal.room())?);
            let mut there = self.state.clone();
            let is_clear = self.go_to_means(&name) == Some(goal.room());
            // In a story that keeps time, another way there may not do as well.
            for typed in self.route_to(goal.room()).filter(|_| is_clear)? {
                let action =
                    game::interpret(self.world, &there, &Command::read(self.world, &typed)?)?;
                game::apply(self.world, &mut there, action).ok()?;
            }
            there.plays_like(goal).then(|| (format!("GO TO {}", text::printable(&name)), length))
        })
    }
}
