//! For an author: which line gave each reply, and what held back the lines above it.

use std::collections::VecDeque;

use super::Game;
use crate::diagnostic::Span;
use crate::game::{self, Change, Event, State};
use crate::world::command::Command;
use crate::world::{Destination, LineId, Need, Place, Trigger, World};

/// A line that was tried, and the first of its needs that failed.
pub(crate) type HeldBack = (LineId, Need);

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// A line, or the id of a room. None for a reply of the game's own.
    pub(crate) span: Option<Span>,
    pub(crate) held_back: Vec<HeldBack>,
}

/// The lines that this turn fires, in order, each with those that were tried before it.
#[derive(Default)]
pub(super) struct Trials(VecDeque<(LineId, Vec<HeldBack>)>);

/// The lines that fail, and then the first that holds.
fn try_in_turn(
    world: &World,
    state: &State,
    lines: impl Iterator<Item = LineId>,
) -> (Vec<HeldBack>, Option<LineId>) {
    let mut held_back = Vec::new();
    for line in lines {
        match world[line].needs.iter().find(|&&need| !state.meets(world, &[need])) {
            Some(&need) => held_back.push((line, need)),
            None => return (held_back, Some(line)),
        }
    }
    (held_back, None)
}

impl Game<'_> {
    /// Before a command is carried out.
    pub(super) fn trace_command(&mut self, command: &Command) {
        let Some(debugger) = &mut self.debugger else { return };
        let (world, state) = (self.world, &self.state);
        let lines = command.all_tiers().flat_map(|tier| game::lines_for(world, state, tier));
        match try_in_turn(world, state, lines) {
            (held_back, Some(line)) => debugger.trials.0 = [(line, held_back)].into(),
            (held_back, None) => self.page.source = Some(Source { span: None, held_back }),
        }
    }

    /// Those of `lines` that a need holds back, for an author.
    pub(super) fn held_back(&self, lines: impl Iterator<Item = LineId>) -> Vec<HeldBack> {
        let lines = lines.take_while(|_| self.debugger.is_some());
        lines.flat_map(|line| try_in_turn(self.world, &self.state, [line].into_iter()).0).collect()
    }

    /// Goes through a turn again from the `state` before it, to ask about each FORCED line.
    pub(super) fn trace_turn(&mut self, mut state: State, events: &[Event]) {
        let (world, Some(debugger)) = (self.world, &mut self.debugger) else { return };
        for event in events {
            match *event {
                Event::Fired(line, _) => {
                    if world[line].trigger == Trigger::Forced {
                        let tried = try_in_turn(world, &state, world.forced_lines(state.room()));
                        debugger.trials.0.push_back((line, tried.0));
                    }
                    for &effect in &world[line].effects {
                        state.change(state.change_for(world, effect));
                    }
                    if let Destination::Room(room) = world[line].destination {
                        state.change(Change::Room(room));
                    }
                }
                Event::Took(it) => _ = state.change(Change::Place(it, Place::Held)),
                Event::Dropped(it) => _ = state.change(Change::Place(it, Place::In(state.room()))),
                Event::Put(it, holder) => {
                    state.change(Change::Place(it, Place::Inside(holder)));
                }
                _ => {}
            }
        }
    }

    /// Whatever is said next comes from this line.
    pub(super) fn credit_line(&mut self, line: LineId, speaks: bool) {
        let Some(debugger) = &mut self.debugger else { return };
        let trial = debugger.trials.0.pop_front_if(|trial| trial.0 == line);
        let is_heard = speaks
            || !matches!(self.world[line].destination, Destination::Here | Destination::Stay);
        if is_heard {
            let held_back = trial.map(|trial| trial.1).unwrap_or_default();
            let span = Some(self.world.syntax(line).span);
            self.page.source = Some(Source { span, held_back });
        }
    }

    /// Whatever is said next comes from here, unless a line has led to it.
    pub(super) fn credit(&mut self, span: Span) {
        if self.debugger.is_some() {
            self.page.source.get_or_insert(Source { span: Some(span), held_back: Vec::new() });
        }
    }
}
