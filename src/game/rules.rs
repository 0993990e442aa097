//! What happens when a line fires or an object is moved.

use rustc_hash::FxHashSet;

use super::{Change, Directions, State};
use crate::world::{Destination, Ending, FactId, LineId, Place, RoomId, Trigger, World};

/// A command that sets off more FORCED moves than this is taken back.
pub(crate) const FORCED_LIMIT: usize = 1_000_000;

/// What a command comes down to, once its words are understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Fire(LineId),
    Take(FactId),
    Drop(FactId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Fired(LineId),
    Entered(View),
    Took(FactId),
    Dropped(FactId),
    Ended(Ending),
}

impl Event {
    pub(crate) fn line(&self) -> Option<LineId> {
        if let Self::Fired(line) = *self { Some(line) } else { None }
    }
}

/// A room as the player sees it at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub(crate) room: RoomId,
    /// The description and its remarks are shown, and not the name.
    pub(crate) in_full: bool,
    pub(crate) remarks: Vec<LineId>,
    pub(crate) objects: Vec<FactId>,
}

/// Why a command left the state as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    NotHere,
    NotHeld,
    BrokenLine,
    EndlessForcedMoves,
}

#[derive(Debug, Default)]
pub(crate) struct Turn {
    pub(crate) events: Vec<Event>,
    pub(crate) undo: Vec<Change>,
}

fn first_holding(world: &World, state: &State, trigger: Trigger) -> Option<LineId> {
    let mut lines = world.lines_in(state.room());
    lines.find(|&line| world[line].trigger == trigger && state.meets(&world[line].needs))
}

/// The line that these words fire: for both of them, or else for the first alone.
/// With no words, the `*` line.
pub(crate) fn matching_line(
    world: &World,
    state: &State,
    words: Option<&Directions>,
) -> Option<LineId> {
    let Some(words) = words else { return first_holding(world, state, Trigger::Any) };
    let word = |at: usize| world.vocabulary.id(words.meant.get(at)?);
    let verb = word(0)?;
    word(1)
        .and_then(|noun| first_holding(world, state, Trigger::Pair(verb, noun)))
        .or_else(|| first_holding(world, state, Trigger::Word(verb)))
}

/// The line that a round of RPSLS fires when the player has won it, or lost it.
pub(crate) fn round_line(world: &World, state: &State, won: bool) -> Option<LineId> {
    first_holding(world, state, Trigger::Round { won })
}

pub(crate) fn look(world: &World, state: &State) -> View {
    let room = state.room();
    let is_remark =
        |&line: &LineId| world[line].trigger == Trigger::Remark && state.meets(&world[line].needs);
    let remarks = world.lines_in(room).filter(is_remark).collect();
    View { room, in_full: true, remarks, objects: state.objects_at(world, Place::In(room)) }
}

/// Enters the room that a new state stands at.
pub(crate) fn begin(world: &World, state: &mut State) -> Result<Turn, Refusal> {
    let mut rules = Rules { world, state, turn: Turn::default(), entry: None };
    rules.enter(rules.state.room());
    rules.finish(Ok(()))
}

/// Shows the room of a restored state in full, and follows any FORCED line that holds there.
pub(crate) fn resume(world: &World, state: &mut State) -> Result<Turn, Refusal> {
    state.change(Change::Visited(state.room(), false));
    begin(world, state)
}

/// Does `action` and the FORCED moves that follow it. A refused action changes nothing.
pub(crate) fn apply(world: &World, state: &mut State, action: Action) -> Result<Turn, Refusal> {
    let here = Place::In(state.room());
    let mut rules = Rules { world, state, turn: Turn::default(), entry: None };
    let done = match action {
        Action::Fire(line) => rules.fire(line),
        Action::Take(object) if rules.state.place(object) != here => Err(Refusal::NotHere),
        Action::Drop(object) if !rules.state.holds(object) => Err(Refusal::NotHeld),
        Action::Take(object) => rules.shift(object, Place::Held, Event::Took(object)),
        Action::Drop(object) => rules.shift(object, here, Event::Dropped(object)),
    };
    rules.finish(done)
}

struct Rules<'a> {
    world: &'a World,
    state: &'a mut State,
    turn: Turn,
    /// The event in which this turn entered the current room.
    entry: Option<usize>,
}

impl Rules<'_> {
    fn change(&mut self, change: Change) {
        self.turn.undo.push(self.state.change(change));
    }

    fn shift(&mut self, object: FactId, to: Place, event: Event) -> Result<(), Refusal> {
        self.change(Change::Place(object, to));
        self.turn.events.push(event);
        Ok(())
    }

    fn enter(&mut self, room: RoomId) {
        self.change(Change::Room(room));
        let is_new = !self.state.has_visited(room);
        if is_new {
            self.change(Change::Visited(room, true));
        }
        let in_full = is_new || self.world.room_name(room).is_none();
        self.entry = Some(self.turn.events.len());
        self.turn.events.push(Event::Entered(View { in_full, ..look(self.world, self.state) }));
    }

    fn fire(&mut self, line: LineId) -> Result<(), Refusal> {
        let world = self.world;
        self.turn.events.push(Event::Fired(line));
        for &effect in &world[line].effects {
            self.change(Change::Place(effect.fact, Place::after(effect)));
        }
        match world[line].destination {
            Destination::Room(room) => self.enter(room),
            Destination::Here => {}
            Destination::End(ending) => {
                self.change(Change::Ending(Some(ending)));
                self.turn.events.push(Event::Ended(ending));
            }
            Destination::Broken => return Err(Refusal::BrokenLine),
        }
        Ok(())
    }

    fn finish(mut self, done: Result<(), Refusal>) -> Result<Turn, Refusal> {
        match done.and_then(|()| self.follow_forced_lines()) {
            Ok(()) => Ok(self.turn),
            Err(refusal) => {
                self.state.revert(&self.turn.undo);
                Err(refusal)
            }
        }
    }

    fn follow_forced_lines(&mut self) -> Result<(), Refusal> {
        let world = self.world;
        // Brent's method: a loop has come round when the room is the one at the last
        // checkpoint, and no fact differs from what it was there.
        let (mut checkpoint, mut differing) = (self.state.room(), FxHashSet::default());
        for step in 1.. {
            let mut forced = world.forced_lines(self.state.room());
            let line = forced.find(|&line| self.state.meets(&world[line].needs));
            let Some(line) = line.filter(|_| self.state.ending().is_none()) else { break };
            if step > FORCED_LIMIT {
                return Err(Refusal::EndlessForcedMoves);
            }
            if world[line].destination != Destination::Here {
                self.show_in_passing();
            }
            let facts: FxHashSet<_> =
                world[line].effects.iter().map(|e| (e.fact, self.state.holds(e.fact))).collect();
            self.fire(line)?;
            for (fact, held) in facts {
                if held != self.state.holds(fact) && !differing.insert(fact) {
                    differing.remove(&fact);
                }
            }
            if self.state.ending().is_none()
                && self.state.room() == checkpoint
                && differing.is_empty()
            {
                return Err(Refusal::EndlessForcedMoves);
            }
            if step.is_power_of_two() {
                checkpoint = self.state.room();
                differing.clear();
            }
        }
        Ok(())
    }

    /// A room that is left without a prompt shows its own description and nothing else.
    fn show_in_passing(&mut self) {
        if let Some(Event::Entered(view)) = self.entry.map(|entry| &mut self.turn.events[entry]) {
            view.in_full = true;
            view.objects.clear();
            view.remarks.retain(|&line| self.world[line].room == view.room);
        }
    }
}
