//! What a command does when it is taken at its word.

use super::Scene;
use super::lists::has_plural;
use crate::game;
use crate::text;
use crate::world::command::{Command, Verb, idle_word};
use crate::world::vocabulary::direction;
use crate::world::{LineId, Place, Trigger};

impl Scene<'_> {
    pub(super) fn command(&self, words: &[String]) -> Command {
        Command::of_plain_words(self.world, words)
    }

    pub(in crate::play) fn line_for(&self, command: &Command) -> Option<LineId> {
        game::line_for(self.world, self.state, command)
    }

    /// The trigger by which a line would take this command.
    pub(in crate::play) fn trigger_for(&self, command: &Command) -> Option<Trigger> {
        let triggers = self.world[self.line_for(command)?].triggers();
        triggers.filter(|it| command.tiers.iter().any(|tier| tier.contains(it))).min()
    }

    pub(super) fn has_phrase(&self, command: &Command) -> bool {
        matches!(self.trigger_for(command), Some(Trigger::Phrase(_)))
    }

    /// Whether a line has the very words of the command, with or without a `*` after them.
    pub(in crate::play) fn has_its_words(&self, command: &Command) -> bool {
        match self.trigger_for(command) {
            Some(Trigger::Phrase(_)) => true,
            Some(Trigger::Prefix(start)) => {
                self.world.vocabulary.text(start) == command.words.join(" ")
            }
            _ => false,
        }
    }

    /// Whether it does something by itself, and so is no answer and no part of a list.
    pub(in crate::play) fn is_command(&self, command: &Command) -> bool {
        let is_for_a_line =
            self.trigger_for(command).is_some_and(|trigger| trigger != Trigger::Any);
        is_for_a_line || command.verb.is_some() || direction(&command.words[0]).is_some()
    }

    /// The prover types such a word to reach a line with a `*`, so it must mean nothing else.
    pub(in crate::play) fn is_idle(&self, words: &[String]) -> bool {
        [true, false].iter().any(|&as_noun| words.last() == Some(&idle_word(self.world, as_noun)))
    }

    /// Whether it already says exactly what it means.
    pub(super) fn is_exact(&self, command: &Command, typed: &str) -> bool {
        let world = self.world;
        if command.verb.is_some() && command.noun().is_none() {
            return true;
        } else if !world.is_story() {
            let is_whole =
                command.noun().is_some_and(|noun| noun.object.is_some() || noun.words.is_empty());
            return is_whole || game::interpret(world, self.state, command).is_some();
        }
        let words = text::folded_words(typed);
        let own_name =
            command.noun().and_then(|noun| noun.object).map(|it| world.vocabulary.noun(it));
        self.has_phrase(command)
            || self.is_idle(&words)
            || own_name == Some(&words[1..].join(" "))
            || (self.has_its_words(command) && !has_plural(&words))
    }

    /// Whether a story would refuse the command, or give it to a line with a `*`.
    pub(super) fn falls_flat(&self, command: &Command) -> bool {
        let is_no_verb_of_ours = match &command.verb {
            None => true,
            // A nettle that is still to be picked is nowhere.
            Some(Verb::Take(noun)) => {
                noun.object.is_none_or(|it| self.state.place(it) == Place::Nowhere)
            }
            Some(Verb::Drop(noun)) => noun.object.is_none(),
            Some(Verb::Examine(noun)) => noun.object.is_none() && !noun.words.is_empty(),
            Some(Verb::GoTo(room)) => !room.is_empty() && !self.knows_the_way_to(room),
            Some(_) => false,
        };
        // `PUT WICK *` that does something is no catch-all.
        let is_meant = || match self.trigger_for(command) {
            Some(Trigger::Prefix(start)) if self.world.vocabulary.text(start).contains(' ') => {
                self.line_for(command).is_some_and(|it| self.world[it].takes_a_turn())
            }
            _ => false,
        };
        self.world.is_story()
            && is_no_verb_of_ours
            && !self.has_its_words(command)
            && !is_meant()
            && !self.is_idle(&command.words)
    }

    /// The verb, and whatever else a phrase that ends in `*` has matched.
    pub(super) fn words_to_keep(&self, literal: &Command) -> usize {
        let Some(Trigger::Prefix(start)) = self.trigger_for(literal) else { return 1 };
        match self.world.vocabulary.text(start).split_once(' ') {
            Some((_, rest)) if self.world.vocabulary.object(rest).is_none() => {
                1 + rest.split(' ').count()
            }
            _ => 1,
        }
    }
}
