//! The player's parser: maps what was typed onto commands that exist, so it cannot change a proof.
//! A command that already says exactly what it means is left alone.

mod lists;
mod nouns;
mod pieces;
mod rewording;

use nouns::Ambiguity;
pub(super) use nouns::{is_particle, words_in};

use super::Game;
use crate::game;
use crate::text::{self, brief};
use crate::world::command::{Command, Verb, idle_word};
use crate::world::replies::Reply;
use crate::world::vocabulary::{direction, is_article};
use crate::world::{ObjectId, Trigger};

/// What the last commands leave for the next.
#[derive(Default)]
pub(super) struct Context {
    /// The words that IT stands for.
    it: Vec<String>,
    them: Vec<ObjectId>,
    question: Option<Question>,
}

enum Question {
    /// The words that the answer follows.
    What(Vec<String>),
    Which(Vec<String>, Ambiguity),
    Room,
}

impl Context {
    pub(super) fn ask_what(&mut self, words: &[String]) {
        self.question = Some(Question::What(words.into()));
    }

    pub(super) fn ask_for_room(&mut self) {
        self.question = Some(Question::Room);
    }
}

impl Game<'_> {
    pub(super) fn command(&mut self, typed: &str) {
        let Some(command) = Command::read(self.world, typed) else { return };
        let question = self.context.question.take().filter(|_| !self.is_command(&command));
        if question.is_some_and(|question| self.answer_question(question, typed)) {
            return;
        }
        let is_again = command.verb == Some(Verb::Again) && self.line_for(&command).is_none();
        let last = self.last_command.clone().filter(|_| is_again);
        if !is_again {
            self.last_command = Some(typed.into());
        }
        let typed = last.as_deref().unwrap_or(typed);
        let Some(command) = Command::read(self.world, typed) else { return };
        if self.is_exact(&command, typed) {
            self.remember_noun(&command);
            return self.carry_out(&command);
        }
        self.understand(command.plain_words(self.world, typed), &command);
    }

    /// The trigger by which a line would take this command.
    fn line_for(&self, command: &Command) -> Option<Trigger> {
        let line = game::line_for(self.world, &self.state, command)?;
        self.world[line]
            .triggers()
            .filter(|it| command.tiers.iter().any(|tier| tier.contains(it)))
            .min()
    }

    /// Whether it does something by itself, and so is no answer and no part of a list.
    fn is_command(&self, command: &Command) -> bool {
        let is_for_a_line = self.line_for(command).is_some_and(|trigger| trigger != Trigger::Any);
        is_for_a_line || command.verb.is_some() || direction(&command.words[0]).is_some()
    }

    fn is_exact(&self, command: &Command, typed: &str) -> bool {
        let world = self.world;
        if command.verb.is_some() && command.noun().is_none() {
            return true;
        }
        if !world.is_story() {
            return game::interpret(world, &self.state, command).is_some()
                || command
                    .noun()
                    .is_some_and(|noun| noun.object.is_some() || noun.words.is_empty());
        }
        let words = text::folded_words(typed);
        let is_verbatim = world.vocabulary.verbatim(&words.join(" ")).is_some();
        let is_bare_prefix = |it| matches!(it, Trigger::Prefix(start) if world.vocabulary.text(start) == command.words.join(" "));
        let is_idle =
            [true, false].iter().any(|&as_noun| words.last() == Some(&idle_word(world, as_noun)));
        let own_name =
            command.noun().and_then(|noun| noun.object).map(|it| world.vocabulary.noun(it));
        match self.line_for(command) {
            Some(Trigger::Phrase(_)) => true,
            Some(trigger) if is_bare_prefix(trigger) && !lists::has_plural(&words) => true,
            _ => {
                is_idle
                    || own_name == Some(&words[1..].join(" "))
                    || (is_verbatim && !lists::has_plural(&words))
            }
        }
    }

    /// `literal` is what to fall back on.
    fn understand(&mut self, mut words: Vec<String>, literal: &Command) {
        let kept = self.words_to_keep(literal).min(words.len());
        if let Err(pronoun) = self.replace_it(&mut words, kept) {
            return self.reply(Reply::NoIt, &[&pronoun.to_lowercase()]);
        }
        if self.for_each_listed(&words, kept) {
            return;
        }
        match self.reworded(&words, kept) {
            Ok(command) => {
                let command = command.as_ref().unwrap_or(literal);
                self.remember_noun(command);
                self.carry_out(command);
            }
            Err(ambiguity) => self.ask_which(words, ambiguity),
        }
    }

    /// The verb, and whatever else a phrase that ends in `*` has matched.
    fn words_to_keep(&self, literal: &Command) -> usize {
        match self.line_for(literal) {
            Some(Trigger::Prefix(start)) => {
                let start = self.world.vocabulary.text(start).split(' ').skip(1);
                let is_name = self
                    .world
                    .vocabulary
                    .object(&start.clone().collect::<Vec<_>>().join(" "))
                    .is_some();
                if is_name { 1 } else { 1 + start.count() }
            }
            _ => 1,
        }
    }

    /// The error is a pronoun that stands for nothing yet.
    fn replace_it(&self, words: &mut Vec<String>, from: usize) -> Result<(), String> {
        let is_one = self.context.them.len() < 2;
        let is_pronoun =
            |word: &String| matches!(&**word, "IT" | "HIM" | "HER") || (word == "THEM" && is_one);
        let Some(at) = (from..words.len()).find(|&at| is_pronoun(&words[at])) else {
            return Ok(());
        };
        if self.context.it.is_empty() {
            return if self.world.is_story() { Err(words[at].clone()) } else { Ok(()) };
        }
        words.splice(at..=at, self.context.it.iter().cloned());
        Ok(())
    }

    fn remember_noun(&mut self, command: &Command) {
        let after_verb = command.noun().map_or(&command.words[1..], |noun| &noun.words);
        let mut nouns = after_verb
            .split(|word| is_particle(word) && word != "OF")
            .filter(|run| !run.is_empty());
        let words = match (command.noun().and_then(|noun| noun.object), nouns.next()) {
            (Some(object), _) => self.name_words(object),
            (None, Some(words)) if command.verb.is_none() || command.noun().is_some() => {
                words.into()
            }
            _ => return,
        };
        (self.context.it, self.context.them) = (words, Vec::new());
    }

    fn ask_which(&mut self, words: Vec<String>, ambiguity: Ambiguity) {
        let things = ambiguity.objects.iter().map(|&object| brief(&self.describe(object)));
        let noun = brief(&words[ambiguity.run.clone()].join(" ").to_lowercase());
        self.reply(Reply::Which, &[&noun, &self.listed(things, Reply::Or)]);
        self.context.question = Some(Question::Which(words, ambiguity));
    }

    /// Returns whether `typed` was an answer.
    fn answer_question(&mut self, question: Question, typed: &str) -> bool {
        let mut answer = text::folded_words(typed);
        answer.retain(|word| !is_article(word));
        let words = match question {
            Question::Room => {
                self.go_to(typed);
                return true;
            }
            Question::What(start) if self.could_be_noun(&answer) => {
                self.command(&format!("{} {typed}", start.join(" ")));
                return true;
            }
            Question::What(_) => return false,
            Question::Which(mut words, Ambiguity { run, objects }) => {
                answer.retain(|word| word != "ONE");
                match self.narrowed(&answer, objects)[..] {
                    [] => return false,
                    [object] => _ = words.splice(run, self.name_words(object)),
                    ref objects => {
                        self.ask_which(words, Ambiguity { run, objects: objects.into() });
                        return true;
                    }
                }
                words
            }
        };
        let literal = Command::of_plain_words(self.world, &words);
        self.last_command = Some(words.join(" "));
        self.understand(words, &literal);
        true
    }
}
