//! Turns actions into typed commands, by playing them.
//!
//! Each command goes through the same interpreter and rules as a player's, so a plan that rests on
//! a wrong shortcut fails here and is never shown.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Goal;
use crate::game::rpsls::{Opponent, THROWS, Throw};
use crate::game::{self, Action, Event, Refusal, State};
use crate::world::command::{Spelling, Spellings, Verb};
use crate::world::{Destination, Ending, LineId, ObjectId, Owner, RoomId, Trigger, World};

/// One open throw wins two rounds in five, so this many in vain is out of the question.
const MOST_IDLE_ROUNDS: usize = 100;

/// Commands that were played, and where they led.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) commands: Vec<String>,
    /// What was done and where, each with the number of commands typed by then.
    actions: Vec<(Action, RoomId, usize)>,
    pub(crate) state: State,
    pub(crate) opponent: Opponent,
    /// Where the last command was typed.
    pub(crate) last_room: RoomId,
    pub(crate) last_events: Vec<Event>,
    /// The last command was taken back, for setting off too many FORCED moves.
    pub(in crate::prove) is_past_the_limit: bool,
}

impl Witness {
    pub(crate) fn new(state: State, opponent: Opponent) -> Self {
        let (commands, actions, last_events) = Default::default();
        let last_room = state.room();
        Self {
            commands,
            actions,
            last_room,
            state,
            opponent,
            last_events,
            is_past_the_limit: false,
        }
    }

    pub(crate) fn actions(&self) -> impl DoubleEndedIterator<Item = Action> + ExactSizeIterator {
        self.actions.iter().map(|&(action, ..)| action)
    }

    /// Each action, with what was typed for it.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (&[String], Action)> {
        let starts = std::iter::once(0).chain(self.actions.iter().map(|&(.., typed)| typed));
        self.actions
            .iter()
            .zip(starts)
            .map(|(&(action, _, end), start)| (&self.commands[start..end], action))
    }

    /// Where each action was begun.
    pub(crate) fn rooms(&self) -> impl Iterator<Item = RoomId> {
        self.actions.iter().map(|&(_, room, _)| room)
    }

    /// Whether it never drops a thing with the built-in DROP or PUT.
    pub(super) fn drops_nothing(&self) -> bool {
        !self.actions().any(Action::is_drop)
    }

    /// What it puts down with a hand to spare. It must have been played from the start of the game.
    pub(crate) fn careless_drops(&self, world: &World) -> Vec<ObjectId> {
        let Some(mut state) = world.start.map(|room| State::new(world, room)) else {
            return vec![];
        };
        _ = game::begin(world, &mut state);
        let dropped = self.actions().filter_map(|action| {
            let carried = state.gauges().carried as usize;
            _ = game::apply(world, &mut state, action);
            action.put_down().filter(|_| world.story.carry.is_none_or(|limit| carried < limit))
        });
        dropped.collect()
    }

    pub(super) fn has_won(&self, world: &World, goal: &Goal) -> bool {
        self.last_events.iter().any(|event| match *event {
            Event::Entered(ref view) => goal.rooms.contains(&view.room),
            Event::Ended(ending) => ending == Ending::Won,
            Event::Fired(line, _) => {
                let is_aimed_at = goal.exit_from.is_some() && goal.exit_from == world[line].room();
                is_aimed_at && world[line].destination == Destination::End(Ending::Exit)
            }
            _ => false,
        })
    }
}

/// None if no command comes down to the action; otherwise what the rules said.
pub(super) type Played = Option<Result<(), Refusal>>;

pub(super) struct Typist<'w> {
    world: &'w World,
    spellings: Spellings<'w>,
    of_verbs: FxHashMap<Action, Rc<[Spelling]>>,
}

impl<'w> Typist<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        Self { world, spellings: Spellings::new(world), of_verbs: FxHashMap::default() }
    }

    pub(super) fn play(&mut self, witness: &mut Witness, action: Action) -> Played {
        let world = self.world;
        let trigger = action.line().map(|line| world[line].trigger);
        if witness.state.ending().is_some() {
            return None;
        }
        match action {
            Action::Fire(line) if matches!(trigger, Some(Trigger::Remark | Trigger::Dark)) => {
                witness.commands.push(self.to_show(&witness.state, line)?);
                witness.actions.push((action, witness.state.room(), witness.commands.len()));
                return Some(Ok(()));
            }
            // Only in a repaired world, whose witnesses nobody sees.
            Action::Fire(line) if trigger == Some(Trigger::Unreadable) => {
                witness.commands.push(world.command_of(line))
            }
            Action::Fire(line) => match self.command_that_fires(&witness.state, line) {
                Some(typed) => witness.commands.push(typed),
                None => self.play_round(witness, line)?,
            },
            _ => {
                let spellings = &self.spellings;
                let known = self.of_verbs.entry(action).or_insert_with(|| match action {
                    Action::Take(object) | Action::Drop(object) => spellings
                        .of_handling(object, action == Action::Take(object))
                        .into_iter()
                        .collect(),
                    Action::Put(thing, holder) => {
                        spellings.of_putting(thing, holder).into_iter().collect()
                    }
                    _ => spellings.of_waiting().into_iter().collect(),
                });
                witness.commands.push(first_for(world, &witness.state, known, action)?);
            }
        }
        witness.actions.push((action, witness.state.room(), witness.commands.len()));
        witness.last_room = witness.state.room();
        Some(
            game::apply(world, &mut witness.state, action)
                .map(|turn| witness.last_events = turn.events),
        )
    }

    fn command_that_fires(&mut self, state: &State, line: LineId) -> Option<String> {
        let world = self.world;
        world[line].triggers().find_map(|trigger| {
            first_for(world, state, &self.spellings.of(trigger), Action::Fire(line))
        })
    }

    fn to_show(&self, state: &State, line: LineId) -> Option<String> {
        let spelling = match self.world[line].owner {
            Owner::Object(object) if state.holds(object) => {
                self.spellings.of_verb("INVENTORY", |it| *it == Verb::Inventory)
            }
            _ => self.spellings.of_verb("LOOK", Verb::looks_around),
        };
        Some(spelling?.typed)
    }

    /// With the throw in the command if no line catches that, and else as the answer in a match.
    /// Where lines catch every throw that would do, rounds that fire nothing are played first.
    fn play_round(&mut self, witness: &mut Witness, line: LineId) -> Option<()> {
        let (world, state) = (self.world, &witness.state);
        let fired = |won: bool| game::round_line(world, state, won);
        let won = [true, false].into_iter().find(|&won| fired(won) == Some(line))?;
        let start = |throw: &str| {
            let mut spellings = self.spellings.of_round(throw);
            Some(spellings.find(|it| game::interpret(world, state, &it.command).is_none())?.typed)
        };
        let word = |throw: Throw| throw.to_string().to_uppercase();
        for _ in 0..MOST_IDLE_ROUNDS {
            let theirs = witness.opponent.throw();
            if let Some(round) = theirs.answers(won).find_map(|throw| start(&word(throw))) {
                witness.commands.push(round);
                return Some(());
            }
            if let Some(opening) = start("") {
                witness.commands.extend([opening, word(theirs.answers(won).next()?)]);
                return Some(());
            }
            let is_idle = |ours: &Throw| ours.against(theirs).and_then(|it| fired(it.0)).is_none();
            let mut idle = THROWS.into_iter().filter(is_idle);
            witness.commands.push(idle.find_map(|throw| start(&word(throw)))?);
        }
        None
    }
}

fn first_for(
    world: &World,
    state: &State,
    spellings: &[Spelling],
    action: Action,
) -> Option<String> {
    let fitting =
        spellings.iter().find(|it| game::interpret(world, state, &it.command) == Some(action));
    fitting.map(|spelling| spelling.typed.clone())
}
