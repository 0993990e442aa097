//! Turns a plan into typed commands, by playing them.
//!
//! Each command goes through the same parser and rules as a player's, so a plan that rests on a
//! wrong shortcut fails here and is never shown.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::game::rpsls::Opponent;
use crate::game::{self, Action, Command, Directions, Event, Refusal, State, command};
use crate::prove::locks::handling::Step;
use crate::prove::locks::reduce::moves::{Input, Move, MoveId, Moves, Outcome};
use crate::prove::locks::reduce::task::Task;
use crate::prove::locks::reduce::zones::Zones;
use crate::text::fold;
use crate::world::{Ending, FactId, LineId, Place, RoomId, Trigger, World};

/// Commands that were played, and where they led.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) commands: Vec<String>,
    /// What each command did.
    pub(crate) actions: Vec<Action>,
    pub(crate) state: State,
    pub(crate) opponent: Opponent,
    /// Where the last command was typed.
    pub(crate) last_room: RoomId,
    pub(crate) last_events: Vec<Event>,
    /// Rooms that were searched to find the way.
    pub(crate) searched: usize,
}

impl Witness {
    pub(crate) fn new(state: State, opponent: Opponent) -> Self {
        let (commands, actions, last_events) = Default::default();
        Self {
            commands,
            actions,
            last_room: state.room(),
            state,
            opponent,
            last_events,
            searched: 0,
        }
    }

    pub(crate) fn has_won(&self, world: &World, goal: super::Goal) -> bool {
        self.last_events.iter().any(|event| match *event {
            Event::Entered(ref view) => goal.room == Some(view.room),
            Event::Ended(ending) => ending == Ending::Won,
            Event::Fired(line) => {
                goal.exit_from == Some(world[line].room)
                    && self.state.ending() == Some(Ending::Exit)
            }
            Event::Took(_) | Event::Dropped(_) => false,
        })
    }
}

/// Plays `steps` on from `from`. None if the rules disagree with the plan.
pub(crate) fn replay(
    world: &World,
    model: &Moves,
    task: &Task,
    mut from: Witness,
    steps: &[Step],
) -> Option<Witness> {
    let mut walker = Walker::new(world, model, task.zones, &mut from);
    let mut to_drop = Vec::new();
    for &step in steps {
        match step {
            Step::Take(variable) => {
                let object = task.variables[variable].fact;
                let Place::In(room) = walker.witness.state.place(object) else { return None };
                walker.walk_to(room)?;
                walker.handle(Action::Take(object), "TAKE", object)?.ok()?;
            }
            Step::Drop(variable) => to_drop.push(task.variables[variable].fact),
            Step::Go(edge) => {
                walker.walk_to(model[task[edge].source].from)?;
                for object in to_drop.drain(..) {
                    walker.handle(Action::Drop(object), "DROP", object)?.ok()?;
                }
                walker.make(task[edge].source)?;
            }
        }
    }
    Some(from)
}

/// Walks, with what is in hand and changing nothing, to the nearest wanted move, and makes it.
/// Returns whether there was one.
pub(crate) fn stroll(
    world: &World,
    model: &Moves,
    zones: &Zones,
    game: &mut Witness,
    is_wanted: impl Fn(&Move) -> bool,
) -> bool {
    let mut came_by: IndexMap<RoomId, Option<MoveId>> = IndexMap::from([(game.state.room(), None)]);
    let mut next = 0;
    while let Some((&room, _)) = came_by.get_index(next).filter(|_| game.state.ending().is_none()) {
        next += 1;
        let is_open = |&id: &MoveId| {
            matches!(model[id].input, Input::Fire(_) | Input::Say(_))
                && game.state.meets(&model[id].guard)
        };
        let open: Vec<MoveId> = model.moves_from(room).filter(is_open).collect();
        // What changes nothing comes first, lest a change put it out of reach.
        let upheaval = |&id: &MoveId| {
            (!model[id].changes.is_empty(), model[id].outcome != Outcome::Prompt(room))
        };
        if let Some(last) =
            open.iter().copied().filter(|&id| is_wanted(&model[id])).min_by_key(upheaval)
        {
            let path: Vec<MoveId> =
                std::iter::successors(Some(last), |&id| came_by[&model[id].from]).collect();
            let mut walker = Walker::new(world, model, zones, game);
            return path.into_iter().rev().all(|id| walker.make(id).is_some());
        }
        for id in open.into_iter().filter(|&id| model[id].changes.is_empty()) {
            if let Outcome::Prompt(to) = model[id].outcome {
                came_by.entry(to).or_insert(Some(id));
            }
        }
    }
    false
}

struct Walker<'a> {
    world: &'a World,
    model: &'a Moves,
    zones: &'a Zones,
    witness: &'a mut Witness,
    spelled: FxHashMap<Trigger, (String, Directions)>,
    came_by: FxHashMap<RoomId, MoveId>,
}

/// None if the command is not understood as planned; otherwise what the rules said.
type Played = Option<Result<(), Refusal>>;

impl<'a> Walker<'a> {
    fn new(world: &'a World, model: &'a Moves, zones: &'a Zones, witness: &'a mut Witness) -> Self {
        Self {
            world,
            model,
            zones,
            witness,
            spelled: FxHashMap::default(),
            came_by: FxHashMap::default(),
        }
    }

    fn make(&mut self, id: MoveId) -> Option<()> {
        let step = &self.model[id];
        let played = match step.input {
            Input::Fire(line) if self.world[line].trigger == Trigger::Remark => {
                self.witness.commands.push(self.world.vocabulary.spell(&["LOOK"])?);
                self.witness.actions.push(Action::Fire(line));
                return Some(());
            }
            Input::Fire(line) | Input::Say(line) => self.say(line)?,
            Input::Take(object) => self.handle(Action::Take(object), "TAKE", object)?,
            Input::Drop(object) => self.handle(Action::Drop(object), "DROP", object)?,
            Input::Hold(_) | Input::Begin => Ok(()),
        };
        let state = &self.witness.state;
        let as_planned = match step.outcome {
            Outcome::Prompt(room) => {
                played.is_ok() && state.ending().is_none() && state.room() == room
            }
            Outcome::End => state.ending().is_some(),
            Outcome::Loop(_) => played == Err(Refusal::EndlessForcedMoves),
            Outcome::Refused => played == Err(Refusal::BrokenLine),
        };
        as_planned.then_some(())
    }

    fn say(&mut self, line: LineId) -> Played {
        let (world, trigger) = (self.world, self.world[line].trigger);
        let (typed, words) = match self.spelled.entry(trigger) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let typed = world.vocabulary.command_for(trigger)?;
                let words = Directions::parse(world, &typed)?;
                unknown.insert((typed, words))
            }
        };
        let state = &self.witness.state;
        let (typed, fired) = match trigger {
            Trigger::Round { won } => {
                let throws = self.witness.opponent.throw().answers(won);
                let is_ours = |typed: &String| {
                    Directions::parse(world, typed).is_some_and(|words| {
                        game::matching_line(world, state, Some(&words)).is_none()
                    })
                };
                let mut commands =
                    throws.map(|throw| format!("{typed} {}", throw.to_string().to_uppercase()));
                (commands.find(is_ours)?, game::round_line(world, state, won)?)
            }
            _ => {
                let fired = game::matching_line(world, state, Some(words));
                (typed.clone(), fired.or_else(|| game::matching_line(world, state, None))?)
            }
        };
        self.play(typed, Action::Fire(fired))
    }

    fn handle(&mut self, action: Action, verb: &str, object: FactId) -> Played {
        let typed = format!("{verb} {}", fold(self.world.fact_name(object)));
        let (Command::Take(words) | Command::Drop(words)) = Command::parse(self.world, &typed)?
        else {
            return None;
        };
        words.object(self.world).filter(|&named| named == object)?;
        self.play(typed, action)
    }

    fn play(&mut self, typed: String, action: Action) -> Played {
        let witness = &mut self.witness;
        if typed.len() > command::LIMIT || witness.state.ending().is_some() {
            return None;
        }
        witness.commands.push(typed);
        witness.actions.push(action);
        witness.last_room = witness.state.room();
        let turn = game::apply(self.world, &mut witness.state, action);
        Some(turn.map(|turn| witness.last_events = turn.events))
    }

    /// By the fewest plain moves, within the zone.
    fn walk_to(&mut self, target: RoomId) -> Option<()> {
        let (here, zones) = (self.witness.state.room(), self.zones);
        if here == target {
            return Some(());
        }
        self.came_by.clear();
        let mut queue = VecDeque::from([here]);
        while !self.came_by.contains_key(&target) {
            for id in self.model.moves_from(queue.pop_front()?) {
                if let Some(to) = self.model[id].plain_destination()
                    && (to != here && zones.node(to) == zones.node(here))
                    && let Entry::Vacant(unseen) = self.came_by.entry(to)
                {
                    unseen.insert(id);
                    queue.push_back(to);
                }
            }
        }
        self.witness.searched += self.came_by.len();
        let back = |room: RoomId| self.came_by.get(&room).copied();
        let path: Vec<MoveId> =
            std::iter::successors(back(target), |&id| back(self.model[id].from)).collect();
        path.into_iter().rev().try_for_each(|id| self.make(id))
    }
}
