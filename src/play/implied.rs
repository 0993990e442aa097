//! A command that needs a thing in hand first takes it, by the command that a player could type.

use itertools::Itertools;

use super::Game;
use super::parser::{Meaning, Scene};
use crate::game::{self, Action, Change};
use crate::world::command::{Command, Verb};
use crate::world::replies::Reply;
use crate::world::{Condition, Destination, Need, ObjectId, Place};

/// More things than this are not tried.
const MOST_CANDIDATES: usize = 8;

impl Game<'_> {
    /// The fewest things with which in hand the command would do something, where now it is refused.
    pub(super) fn things_to_take_first(
        &mut self,
        read: &dyn Fn(&Scene) -> Meaning,
        meaning: &Meaning,
    ) -> Vec<ObjectId> {
        let Some(command) = meaning.command().filter(|it| self.may_imply_taking(it)) else {
            return Vec::new();
        };
        let candidates = self.candidates(command);
        let singles = candidates.iter().map(|&it| vec![it]);
        let mut choices = singles.chain(candidates.iter().copied().combinations(2));
        choices.find(|things| self.would_work_with(things, read)).unwrap_or_default()
    }

    /// An author's own words for the very command have the last word, as does whatever takes a turn.
    fn may_imply_taking(&self, command: &Command) -> bool {
        let (world, scene) = (self.world, self.scene());
        if !world.is_story() || scene.is_idle(&command.words) {
            return false;
        }
        match (game::interpret(world, &self.state, command), &command.verb) {
            (Some(Action::Fire(line)), _) => {
                !world[line].takes_a_turn()
                    && (world.is_standard(line) || !scene.has_its_words(command))
            }
            (Some(action), _) => action.put_down().is_some_and(|it| !self.state.holds(it)),
            (None, verb) => matches!(verb, None | Some(Verb::Drop(_))),
        }
    }

    /// What the command names, wherever in sight it lies; and what is carried in a bag, if a line wants it.
    fn candidates(&self, command: &Command) -> Vec<ObjectId> {
        let (world, scene) = (self.world, self.scene());
        let named = scene.mentions(&command.words).into_iter().flat_map(|it| it.objects);
        let is_wanted = |it: ObjectId| {
            scene
                .phrases()
                .iter()
                .any(|phrase| world[phrase.line].needs.contains(&Need::that(Condition::held(it))))
        };
        let is_stowed = |it: ObjectId| matches!(self.state.place(it), Place::Inside(bag) if self.state.holds(bag));
        let stowed = scene.in_sight().iter().copied().filter(|&it| is_stowed(it) && is_wanted(it));
        let candidates = named.chain(stowed).unique().filter(|&it| self.can_be_taken(it));
        candidates.take(MOST_CANDIDATES).collect()
    }

    fn taking(&self, thing: ObjectId) -> Option<Command> {
        Some(self.spellings.of_handling(thing, true)?.command)
    }

    /// To take it must not move the player, let alone end the game.
    fn can_be_taken(&self, thing: ObjectId) -> bool {
        let (world, state) = (self.world, &self.state);
        let is_safe = |command: Command| {
            game::line_for(world, state, &command).is_none_or(|line| {
                matches!(world[line].destination, Destination::Here | Destination::Stay)
            })
        };
        game::sees(world, state, thing)
            && !state.holds(thing)
            && !world[thing].is_fixed()
            && self.taking(thing).is_some_and(is_safe)
    }

    fn would_work_with(&mut self, things: &[ObjectId], read: &dyn Fn(&Scene) -> Meaning) -> bool {
        let places = things.iter().map(|&it| (it, self.state.place(it))).collect_vec();
        let undo = things
            .iter()
            .map(|&it| self.state.change(Change::Place(it, Place::Held)))
            .collect_vec();
        let (world, meaning) = (self.world, read(&self.scene()));
        let goes_elsewhere = |thing, place| things == [thing] && !places.contains(&(thing, place));
        let works = match meaning.command().and_then(|it| game::interpret(world, &self.state, it)) {
            Some(Action::Fire(line)) => things
                .iter()
                .all(|&it| world[line].needs.contains(&Need::that(Condition::held(it)))),
            Some(Action::Drop(thing)) => {
                // Only out of a bag: what lies on a table is put down already.
                things == [thing]
                    && matches!(places[0].1, Place::Inside(bag) if self.state.holds(bag))
            }
            Some(Action::Put(thing, holder)) => {
                goes_elsewhere(thing, Place::Inside(holder))
                    && game::sees(world, &self.state, holder)
                    && world[holder].can_hold(&world[thing])
                    && self.state.is_open(world, holder)
            }
            _ => false,
        };
        self.state.revert(&undo);
        works
    }

    /// Returns whether it is then in hand, and the player is still where the command was meant for.
    pub(super) fn take_first(&mut self, thing: ObjectId) -> bool {
        let (room, Some(command)) = (self.state.room(), self.taking(thing)) else { return false };
        self.reply(Reply::FirstTaking, &[&self.definite(thing)]);
        self.is_terse = true;
        self.carry_out(&command);
        self.is_terse = false;
        let is_ready =
            self.state.holds(thing) && self.state.room() == room && self.ending().is_none();
        self.has_failed |= !is_ready;
        is_ready
    }
}
