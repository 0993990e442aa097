//! The player's parser: maps what was typed onto commands that exist, so it cannot change a proof.
//! A command that already says exactly what it means is left alone.

mod fit;
mod holders;
mod intent;
mod lists;
mod nouns;
mod people;
mod pieces;
mod rewording;
mod sketch;
mod tidy;
mod topics;
mod ways;

use std::collections::VecDeque;

use itertools::Itertools;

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
    /// The last commands that had a noun, for HIM and HER.
    recent: VecDeque<Vec<String>>,
    question: Option<Question>,
    /// The word of the last command that was not known.
    pub(super) unknown: Option<String>,
}

enum Question {
    /// The words that the answer follows.
    What(Vec<String>),
    Which(Vec<String>, Ambiguity),
    /// The commands that the player may have meant.
    Between(Vec<Vec<String>>),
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
        let (typed, unknown) = (&self.tidied(typed), self.context.unknown.take());
        let Some(command) = Command::read(self.world, typed) else { return };
        if command.words[0] == "OOPS" && self.world.is_story() && !self.is_command(&command) {
            return self.correct(unknown, typed);
        }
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
        let words = command.plain_words(self.world, typed);
        let is_exact = self.is_exact(&command, typed);
        let is_taken = is_exact && self.line_for(&command).is_some();
        if self.aside(&command) || (!is_taken && self.converse(&words, &command)) {
            return;
        }
        if !is_exact {
            self.understand(words, &command);
        } else if !self.guess_command(&words, &command) {
            self.obey(&command);
        }
    }

    fn obey(&mut self, command: &Command) {
        self.remember_noun(command);
        self.remember_words(&command.words);
        self.carry_out(command);
    }

    /// OOPS: the last command again, with other words for the one that was not known.
    fn correct(&mut self, unknown: Option<String>, typed: &str) {
        let meant = text::words(typed).skip(1).join(" ");
        let last = text::folded_words(self.last_command.as_deref().unwrap_or_default());
        match unknown.filter(|word| last.contains(word) && !meant.is_empty()) {
            Some(word) => {
                let words = last.iter().map(|it| if *it == word { &meant } else { it });
                self.command(&{ words }.join(" "));
            }
            None => self.reply(Reply::NothingToCorrect, &[]),
        }
    }

    /// Whether a story would refuse the command, or give it to a line with a `*`.
    fn falls_flat(&self, command: &Command) -> bool {
        let is_no_verb_of_ours = match &command.verb {
            None => true,
            Some(Verb::Take(noun) | Verb::Drop(noun)) => noun.object.is_none(),
            Some(Verb::GoTo(room)) => !room.is_empty() && self.rooms_called(room).is_empty(),
            Some(_) => false,
        };
        let is_idle =
            || [true, false].iter().any(|&it| command.words.contains(&idle_word(self.world, it)));
        // `PUT WICK *` that does something is no catch-all.
        let is_meant = |start| {
            let (start, line) = (
                self.world.vocabulary.text(start),
                game::line_for(self.world, &self.state, command),
            );
            start == command.words.join(" ")
                || (start.contains(' ') && line.is_some_and(|it| self.world[it].takes_a_turn()))
        };
        self.world.is_story()
            && is_no_verb_of_ours
            && match self.line_for(command) {
                Some(Trigger::Phrase(_)) => false,
                Some(Trigger::Prefix(start)) => !is_meant(start),
                _ => true,
            }
            && !is_idle()
    }

    /// If the command falls flat, does what its words were meant for. Returns whether it found that.
    fn guess_command(&mut self, words: &[String], command: &Command) -> bool {
        if !self.falls_flat(command) {
            return false;
        }
        match &self.readings_of(words)[..] {
            [] => return false,
            [reading] => {
                if !reading.is_obvious {
                    self.reply(Reply::Understood, &[&brief(&reading.words.join(" "))]);
                }
                self.obey(&Command::of_plain_words(self.world, &reading.words));
            }
            readings => self.ask_between(readings.iter().map(|it| it.words.clone()).collect()),
        }
        true
    }

    fn ask_between(&mut self, commands: Vec<Vec<String>>) {
        let listed = self.listed(commands.iter().map(|it| brief(&it.join(" "))), Reply::Or);
        self.reply(Reply::WhichCommand, &[&listed]);
        self.context.question = Some(Question::Between(commands));
    }

    /// What would answer the question that the last command left open.
    pub(super) fn answers(&self) -> Vec<String> {
        match &self.context.question {
            Some(Question::Which(_, it)) => {
                it.objects.iter().map(|&it| self.name_words(it).join(" ")).collect()
            }
            Some(Question::Between(commands)) => commands.iter().map(|it| it.join(" ")).collect(),
            _ => Vec::new(),
        }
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
        let is_ours = self.line_for(literal).is_none();
        if (is_ours && !self.resolve_source(&mut words)) || self.for_each_listed(&words, kept) {
            return;
        }
        let reworded = self.reworded(&words, kept);
        let command = reworded.as_ref().ok().and_then(Option::as_ref).unwrap_or(literal).clone();
        let is_open = reworded.is_ok() || self.readings_of(&words).len() == 1;
        if is_open && self.guess_command(&words, &command) {
            return;
        }
        match reworded {
            Ok(_) => self.obey(&command),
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
            |word: &str| matches!(word, "IT" | "HIM" | "HER") || (word == "THEM" && is_one);
        if !self.world.is_story() {
            let first = (from..words.len()).find(|&at| is_pronoun(&words[at]));
            if let Some(at) = first.filter(|_| !self.context.it.is_empty()) {
                words.splice(at..=at, self.context.it.iter().cloned());
            }
            return Ok(());
        }
        // From the end, so that each is replaced once.
        for at in (from..words.len().min(32)).rev() {
            let is_somebody = people::ANYBODY.contains(&&*words[at])
                && !self.world.vocabulary.knows(&words[at])
                && self.things_called(&words[at..=at]).is_empty();
            if let Some(person) = is_somebody.then(|| self.person_meant()).flatten() {
                words.splice(at..=at, person);
                continue;
            } else if !is_pronoun(&words[at]) {
                continue;
            }
            let is_person = matches!(&*words[at], "HIM" | "HER");
            match is_person.then(|| self.person_meant()).flatten() {
                Some(person) => _ = words.splice(at..=at, person),
                None if !self.context.it.is_empty() => {
                    words.splice(at..=at, self.context.it.iter().cloned());
                }
                None => return Err(words[at].clone()),
            }
        }
        Ok(())
    }

    fn remember_noun(&mut self, command: &Command) {
        let after_verb = command.noun().map_or(&command.words[1..], |noun| &noun.words);
        let mut nouns = after_verb
            .split(|word| is_particle(word) && word != "OF")
            .filter(|run| !run.is_empty());
        let put = if let Some(Verb::Put(thing, _)) = command.verb { Some(thing) } else { None };
        let words = match (command.noun().and_then(|noun| noun.object).or(put), nouns.next()) {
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
            Question::Between(mut commands) => {
                answer.retain(|word| word != "ONE");
                commands
                    .retain(|it| !answer.is_empty() && answer.iter().all(|word| it.contains(word)));
                match &commands[..] {
                    [] => return false,
                    [words] => words.clone(),
                    _ => {
                        self.ask_between(commands);
                        return true;
                    }
                }
            }
            Question::Which(words, ambiguity)
                if self.world.is_story() && lists::is_every(&answer) =>
            {
                self.for_each_of(&words, &ambiguity);
                return true;
            }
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
