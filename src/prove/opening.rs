//! What is settled before the first prompt.

use super::{Detail, Findings, Mark, Marks, Prover, Runaway, Witness};
use crate::game::{self, Event, Refusal, State};
use crate::world::{Destination, Effect, LineId, Location, Place};

impl Prover<'_> {
    /// Plays up to the first prompt. None if there is none, and so nothing more to ask.
    pub(super) fn open(&self, findings: &mut Findings) -> Option<Witness> {
        let (world, mut found) = (self.world, Marks::new(self.world));
        let held = world.object_ids().filter(|&object| world[object].start == Place::Held);
        found.add(held.map(Mark::Held));
        let game = self.new_game(0);
        let mut state = State::new(world, world.start?);
        found.add([Mark::Entered(state.room())]);
        // The rules keep no record of moves that they take back, so the FORCED lines are followed here.
        let mut fired: Vec<LineId> =
            game.iter().flat_map(|it| &it.last_events).filter_map(Event::line).collect();
        if game.is_none() {
            let (lines, runaway) = game::failed_opening(world, &mut state.clone());
            if let Some((line, refusal)) = runaway {
                let is_only_too_long = refusal == Refusal::TooManyForcedMoves;
                findings.loops.push(Runaway { line, commands: Some(Vec::new()), is_only_too_long });
                found.add([Mark::Looped(line)]);
            }
            fired = lines;
        }
        for line in fired {
            for &effect in world[line].effects.iter().filter(|_| game.is_some()) {
                state.change(state.change_for(world, effect));
                if let Effect::Move(object, Location::Fixed(Place::Held) | Location::With(_)) =
                    effect
                    && state.holds(object)
                {
                    found.add([Mark::Held(object)]);
                }
            }
            let is_kept = self.detail == Detail::EveryLine
                || matches!(world[line].destination, Destination::End(_));
            if is_kept && game.is_some() {
                found.add([Mark::Fired(line)]);
            }
            if let Destination::Room(room) = world[line].destination {
                found.add([Mark::Entered(room)]);
            }
        }
        findings.survey.confirm(&found);
        let has_won = game.as_ref().is_some_and(|game| game.has_won(world, &self.goal));
        let going_on = game.clone().filter(|game| game.state.ending().is_none());
        if has_won || going_on.is_none() {
            findings.decide(game.filter(|_| has_won));
            findings.has_every_trap = true;
        }
        if going_on.is_none() {
            findings.survey.narrow(found);
        }
        going_on
    }
}
