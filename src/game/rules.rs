//! A turn: the command, FORCED lines, EACH_TURN lines, and FORCED lines again.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Action, Change, Entry, Gauges, State, View, is_dark, lines_for, look, sees};
use crate::world::{Destination, Ending, LineId, Name, ObjectId, Place, RoomId, Trigger, World};

/// A command that sets off more FORCED moves in a row than this is taken back.
pub(crate) const FORCED_LIMIT: usize = 1_000_000;

/// Once a turn has told of so many lines, things and counters, it repeats nothing: each further line
/// and room is told once, and last the room where it ends.
const MOST_TOLD: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// With the numbers as its effects left them.
    Fired(LineId, Gauges),
    Entered(View),
    Took(ObjectId),
    Dropped(ObjectId),
    /// The first in or on the second.
    Put(ObjectId, ObjectId),
    Waited,
    Scored(i32),
    /// The inventory was shown.
    Listed(Vec<Entry>),
    Ended(Ending),
}

impl Event {
    pub(crate) fn line(&self) -> Option<LineId> {
        if let Self::Fired(line, _) = *self { Some(line) } else { None }
    }
}

/// Why a command left the state as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    NotHere,
    NotHeld,
    AlreadyHeld,
    TooDark,
    Fixed,
    HandsFull,
    Closed(ObjectId),
    DoesNotFit,
    BrokenLine,
    EndlessForcedMoves,
    /// They may end, but not within [`FORCED_LIMIT`].
    TooManyForcedMoves,
}

impl Refusal {
    pub(crate) fn is_runaway(self) -> bool {
        matches!(self, Self::EndlessForcedMoves | Self::TooManyForcedMoves)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Turn {
    pub(crate) events: Vec<Event>,
    pub(crate) undo: Vec<Change>,
}

/// Enters the room that a new state stands at.
pub(crate) fn begin(world: &World, state: &mut State) -> Result<Turn, Refusal> {
    Rules::run(world, state, |rules| {
        rules.enter(rules.state.room());
        rules.follow_forced_lines()
    })
}

/// For a game that cannot start: the FORCED lines that fire, the first of those that repeat, and why.
pub(crate) fn failed_opening(
    world: &World,
    state: &mut State,
) -> (Vec<LineId>, Option<(LineId, Refusal)>) {
    let mut rules = Rules::new(world, state);
    let runaway = rules.follow_forced_lines().err().filter(|refusal| refusal.is_runaway());
    let lines = rules.turn.events.iter().filter_map(Event::line).collect();
    (lines, rules.first_repeating.zip(runaway))
}

/// Shows the room of a restored state in full, and follows any FORCED line that holds there.
pub(crate) fn resume(world: &World, state: &mut State) -> Result<Turn, Refusal> {
    if !is_dark(world, state) {
        state.change(Change::Visited(state.room(), false));
    }
    begin(world, state)
}

/// Does `action` and the rest of its turn. A refused action changes nothing.
pub(crate) fn apply(world: &World, state: &mut State, action: Action) -> Result<Turn, Refusal> {
    Rules::run(world, state, |rules| {
        rules.command(action)?;
        if action.line().is_some_and(|line| !world[line].takes_a_turn()) {
            return Ok(());
        }
        rules.follow_forced_lines()?;
        if world.is_story() {
            rules.each_turn()?;
            rules.follow_forced_lines()?;
        }
        Ok(())
    })
}

struct Rules<'a> {
    world: &'a World,
    state: &'a mut State,
    turn: Turn,
    /// The event in which this turn entered the current room.
    entry: Option<usize>,
    /// The player last saw the room dark.
    was_dark: bool,
    /// The size of the events so far.
    told: usize,
    /// What has been told since that passed [`MOST_TOLD`].
    told_lines: FxHashSet<LineId>,
    told_rooms: FxHashSet<RoomId>,
    /// The player has entered the room without being shown it.
    owes_view: bool,
    /// The first, in the file, of the FORCED lines since the last checkpoint.
    first_repeating: Option<LineId>,
}

impl<'a> Rules<'a> {
    fn new(world: &'a World, state: &'a mut State) -> Self {
        Self {
            was_dark: is_dark(world, state),
            world,
            state,
            turn: Turn::default(),
            entry: None,
            told: 0,
            told_lines: FxHashSet::default(),
            told_rooms: FxHashSet::default(),
            owes_view: false,
            first_repeating: None,
        }
    }
    fn run(
        world: &World,
        state: &mut State,
        work: impl FnOnce(&mut Rules) -> Result<(), Refusal>,
    ) -> Result<Turn, Refusal> {
        let mut rules = Rules::new(world, state);
        if let Err(refusal) = work(&mut rules) {
            rules.state.revert(&rules.turn.undo);
            return Err(refusal);
        }
        let is_changed = rules.owes_view || rules.was_dark != is_dark(world, rules.state);
        if rules.state.ending().is_none() && is_changed {
            rules.show_room();
        }
        Ok(rules.turn)
    }

    fn change(&mut self, change: Change) {
        self.turn.undo.push(self.state.change(change));
    }

    fn command(&mut self, action: Action) -> Result<(), Refusal> {
        let (world, state) = (self.world, &*self.state);
        let unseen = if self.was_dark { Refusal::TooDark } else { Refusal::NotHere };
        let (moved, event) = match action {
            Action::Fire(line) => return self.fire(line),
            Action::Wait => (None, Event::Waited),
            Action::Take(object) if state.holds(object) => return Err(Refusal::AlreadyHeld),
            Action::Take(object) if !sees(world, state, object) => return Err(unseen),
            Action::Take(object) if world[object].is_fixed() => return Err(Refusal::Fixed),
            Action::Take(_) if state.has_full_hands(world) => return Err(Refusal::HandsFull),
            Action::Take(object) => (Some((object, Place::Held)), Event::Took(object)),
            Action::Drop(object) | Action::Put(object, _) if !state.holds(object) => {
                return Err(Refusal::NotHeld);
            }
            Action::Drop(object) => {
                (Some((object, Place::In(state.room()))), Event::Dropped(object))
            }
            Action::Put(_, holder) if !sees(world, state, holder) => return Err(unseen),
            Action::Put(object, holder) if !world[holder].can_hold(&world[object]) => {
                return Err(Refusal::DoesNotFit);
            }
            Action::Put(_, holder) if !state.is_open(world, holder) => {
                return Err(Refusal::Closed(holder));
            }
            Action::Put(object, holder) => {
                (Some((object, Place::Inside(holder))), Event::Put(object, holder))
            }
        };
        if let Some((object, place)) = moved {
            world[object]
                .nature
                .worn
                .into_iter()
                .for_each(|it| self.change(Change::Flag(it, false)));
            self.change(Change::Place(object, place));
        }
        self.turn.events.push(event);
        Ok(())
    }

    fn enter(&mut self, room: RoomId) {
        self.change(Change::Room(room));
        self.owes_view = self.told > MOST_TOLD && !self.told_rooms.insert(room);
        self.entry = (!self.owes_view).then_some(self.turn.events.len());
        if !self.owes_view {
            self.show_room();
        }
    }

    /// A room counts as visited once it has been seen, so its description waits for light.
    fn show_room(&mut self) {
        let mut view = look(self.world, self.state);
        self.was_dark = view.darkness.is_some();
        let is_new = !self.state.has_visited(view.room);
        if is_new && !self.was_dark {
            self.change(Change::Visited(view.room, true));
        }
        view.in_full = is_new || self.world.room_name(view.room).is_none();
        self.told += 1 + view.objects.len() + view.remarks.len();
        self.turn.events.push(Event::Entered(view));
    }

    fn score(&self) -> i32 {
        self.world.story.score.map_or(0, |score| self.state.value(score))
    }

    fn fire(&mut self, line: LineId) -> Result<(), Refusal> {
        let (world, score) = (self.world, self.score());
        for &effect in &world[line].effects {
            self.change(self.state.change_for(world, effect));
        }
        if self.told <= MOST_TOLD || self.told_lines.insert(line) {
            self.told += 1 + world.counters.len() / 8;
            self.turn.events.push(Event::Fired(line, self.state.gauges()));
            if self.score() != score {
                self.turn.events.push(Event::Scored(self.score() - score));
            }
        }
        match world[line].destination {
            Destination::Room(room) => self.enter(room),
            Destination::Here | Destination::Stay => {}
            Destination::End(ending) => {
                self.change(Change::Ending(Some(ending)));
                self.turn.events.push(Event::Ended(ending));
            }
            Destination::Broken => return Err(Refusal::BrokenLine),
        }
        Ok(())
    }

    fn holds(&self, line: LineId) -> bool {
        self.state.ending().is_none() && self.state.meets(self.world, &self.world[line].needs)
    }

    fn each_turn(&mut self) -> Result<(), Refusal> {
        let listed: Vec<LineId> = lines_for(self.world, self.state, &[Trigger::EachTurn]).collect();
        for line in listed {
            if self.holds(line) {
                self.fire(line)?;
            }
        }
        Ok(())
    }

    fn follow_forced_lines(&mut self) -> Result<(), Refusal> {
        let world = self.world;
        // Brent's method: a loop has come round when nothing differs from the last checkpoint.
        let mut differences = Differences::default();
        self.first_repeating = None;
        for step in 1.. {
            let line = world.forced_lines(self.state.room()).find(|&line| self.holds(line));
            let Some(line) = line else { break };
            self.first_repeating = self.first_repeating.into_iter().chain([line]).min();
            if step > FORCED_LIMIT {
                return Err(Refusal::TooManyForcedMoves);
            }
            if world[line].destination != Destination::Here && !world.is_story() {
                self.show_in_passing();
            }
            let done = self.turn.undo.len();
            self.fire(line)?;
            differences.note(self.state, &self.turn.undo[done..]);
            if self.state.ending().is_none() && differences.0.is_empty() {
                return Err(Refusal::EndlessForcedMoves);
            }
            if step.is_power_of_two() {
                differences.0.clear();
                self.first_repeating = None;
            }
        }
        Ok(())
    }

    /// A classic room that is left without a prompt shows its own description and nothing else.
    fn show_in_passing(&mut self) {
        if let Some(Event::Entered(view)) = self.entry.map(|entry| &mut self.turn.events[entry]) {
            view.in_full = true;
            view.objects.clear();
            view.remarks.retain(|&line| self.world[line].room() == Some(view.room));
        }
    }
}

/// For whatever differs from a checkpoint, the change that would put it back. None is the player.
#[derive(Default)]
struct Differences(FxHashMap<Option<Name>, Change>);

impl Differences {
    fn note(&mut self, state: &State, undo: &[Change]) {
        let now = |change: &Change| match *change {
            Change::Room(_) => Some((None, Change::Room(state.room()))),
            Change::Place(it, _) => {
                Some((Some(Name::Object(it)), Change::Place(it, state.place(it))))
            }
            Change::Flag(it, _) => Some((Some(Name::Flag(it)), Change::Flag(it, state.is_set(it)))),
            Change::Counter(it, _) => {
                Some((Some(Name::Counter(it)), Change::Counter(it, state.value(it))))
            }
            Change::Ending(_) | Change::Visited(..) => None,
        };
        for change in undo {
            if let Some(Vacant(first)) = now(change).map(|(name, _)| self.0.entry(name)) {
                first.insert(*change);
            }
        }
        for (name, now) in undo.iter().filter_map(now) {
            if let Occupied(original) = self.0.entry(name)
                && *original.get() == now
            {
                original.remove();
            }
        }
    }
}
