//! What a command comes down to in one state.

use super::{Action, State, lines_for};
use crate::world::command::{Command, Verb};
use crate::world::{LineId, Trigger, World};

/// None if no line fits and the verb, if there is one, leaves the state alone.
pub(crate) fn interpret(world: &World, state: &State, command: &Command) -> Option<Action> {
    let line = command.all_tiers().find_map(|tier| first_holding(world, state, tier));
    line.map(Action::Fire).or(match &command.verb {
        Some(Verb::Take(noun)) => noun.object.map(Action::Take),
        Some(Verb::Drop(noun)) => noun.object.map(Action::Drop),
        &Some(Verb::Put(thing, holder)) => Some(Action::Put(thing, holder)),
        Some(Verb::Wait) => Some(Action::Wait),
        _ => None,
    })
}

/// The line that comes before the built-in verbs, if one holds.
pub(crate) fn line_for(world: &World, state: &State, command: &Command) -> Option<LineId> {
    command.tiers.iter().find_map(|tier| first_holding(world, state, tier))
}

/// The line that a round of RPSLS fires when the player has won it, or lost it.
pub(crate) fn round_line(world: &World, state: &State, won: bool) -> Option<LineId> {
    first_holding(world, state, &[Trigger::Round { won }])
}

fn first_holding(world: &World, state: &State, triggers: &[Trigger]) -> Option<LineId> {
    lines_for(world, state, triggers).find(|&line| state.meets(world, &world[line].needs))
}
