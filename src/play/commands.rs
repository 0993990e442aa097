//! From a typed line to its commands, each of which is read, carried out and remembered.

use itertools::Itertools;

use super::parser::words::{EVERYTHING, NOTICING, stems};
use super::parser::{self, Answer, List, Meaning, Question, Scene};
use super::{Game, Mode};
use crate::game;
use crate::text::{self, brief};
use crate::world::command::{Command, Verb};
use crate::world::replies::Reply;
use crate::world::vocabulary::direction;
use crate::world::{Destination, Effect, LineId, ObjectId};

/// A person who was named longer ago than so many commands is forgotten.
const MOST_REMEMBERED: usize = 32;

impl Game<'_> {
    pub(super) fn scene(&self) -> Scene<'_> {
        Scene::new(&self.lexicon, &self.state, &self.memory, &self.context)
    }

    pub(super) fn commands(&mut self, line: &str) {
        let mut pieces = self.scene().pieces(line);
        if pieces.is_empty() && self.ending().is_some() {
            self.mode = Mode::Over;
        }
        while let Some(typed) = self.scene().next_command(&mut pieces) {
            self.has_failed = false;
            if self.ending().is_some() {
                self.after_the_end(&typed);
            } else {
                self.as_one_step(&typed, |game| game.command(&typed));
            }
            if self.ending().is_some() || !matches!(self.mode, Mode::Commands) {
                break;
            }
            // What follows was typed for a game in which this had worked.
            let is_cut_short = self.has_failed || self.context.question.is_some();
            if is_cut_short && self.world.is_story() && !pieces.is_empty() {
                return self.reply(Reply::Halted, &[]);
            }
        }
    }

    fn command(&mut self, typed: &str) {
        let (typed, unknown) = (&self.scene().tidied(typed), self.context.unknown.take());
        let Some(command) = Command::read(self.world, typed) else { return };
        let is_command = self.scene().is_command(&command);
        if command.words[0] == "OOPS" && self.world.is_story() && !is_command {
            return self.correct(unknown, typed);
        }
        let question = self.context.question.take().filter(|_| !is_command);
        if let Some(answer) = question.and_then(|it| self.scene().answer(it, typed)) {
            return self.take_answer(answer, typed);
        }
        let is_again =
            command.verb == Some(Verb::Again) && self.scene().line_for(&command).is_none();
        let last = self.last_command.clone().filter(|_| is_again);
        if !is_again {
            self.last_command = Some(typed.into());
        }
        let typed = last.as_deref().unwrap_or(typed);
        let Some(command) = Command::read(self.world, typed) else { return };
        if !self.aside(&command) {
            self.read_and_obey(&|scene| parser::read(scene, typed, &command));
        }
    }

    fn take_answer(&mut self, answer: Answer, typed: &str) {
        match answer {
            Answer::Typed(whole) => self.command(&whole),
            Answer::Plain(words) => {
                self.last_command = Some(words.join(" "));
                self.read_and_obey(&|scene| parser::read_plain(scene, &words));
            }
            Answer::Room => self.go_to(typed),
            Answer::Meaning(meaning) => self.obey(meaning),
        }
    }

    /// OOPS: the last command again, with other words for the one that was not known.
    fn correct(&mut self, unknown: Option<String>, typed: &str) {
        let meant = text::words(typed).skip(1).join(" ");
        let last = text::folded_words(self.last_command.as_deref().unwrap_or_default());
        match unknown.filter(|word| last.contains(word) && !meant.is_empty()) {
            Some(word) => {
                self.command(&last.iter().map(|it| if *it == word { &meant } else { it }).join(" "))
            }
            None => self.refuse_with(Reply::NothingToCorrect, &[]),
        }
    }

    fn read_and_obey(&mut self, read: &dyn Fn(&Scene) -> Meaning) {
        let meaning = read(&self.scene());
        let things = self.things_to_take_first(read, &meaning);
        if things.is_empty() {
            self.obey(meaning);
        } else if things.into_iter().all(|thing| self.take_first(thing)) {
            let meaning = read(&self.scene());
            self.obey(meaning);
        }
    }

    fn obey(&mut self, meaning: Meaning) {
        match meaning {
            Meaning::Command { command, is_a_guess, passed_over } => {
                if is_a_guess {
                    self.reply(Reply::Understood, &[&self.spoken(&command.words)]);
                }
                let (answer, held_back) =
                    (self.page.next_place(), self.held_back(passed_over.into_iter()));
                self.remember(&command);
                self.has_failed |= self
                    .scene()
                    .line_for(&command)
                    .is_some_and(|line| self.only_refuses(&command, line));
                self.carry_out(&command);
                self.page.add_held_back(answer, held_back);
            }
            Meaning::List(list) => self.for_each(&list),
            Meaning::Question(question) => self.ask(question),
            Meaning::Topics(person) => {
                self.remember_words(self.scene().name_words(person));
                self.list_topics(&[person]);
            }
            Meaning::Refusal(reply, thing) => self.refuse_about(reply, thing),
            Meaning::Unclear(pronoun) => self.refuse_with(Reply::NoIt, &[&pronoun.to_lowercase()]),
        }
    }

    /// Whether the line says no to a command that would otherwise have changed something.
    fn only_refuses(&self, command: &Command, line: LineId) -> bool {
        let (world, scene) = (self.world, self.scene());
        let does_something = |line: LineId| {
            !world[line].effects.is_empty()
                || !matches!(world[line].destination, Destination::Here | Destination::Stay)
        };
        if !world.is_story() || does_something(line) {
            return false;
        } else if direction(&command.words[0]).is_some()
            || matches!(command.verb, Some(Verb::Take(_) | Verb::Drop(_) | Verb::Put(..)))
        {
            return true;
        }
        // A door that is open already is as good as opened.
        let is_done = |line: LineId| {
            let mut flags = world[line]
                .effects
                .iter()
                .filter_map(|effect| match *effect {
                    Effect::Flag(flag, is_set) => Some(self.state.is_set(flag) == is_set),
                    _ => None,
                })
                .peekable();
            flags.peek().is_some() && flags.all(|is_so| is_so)
        };
        let tried = command.tiers.iter().flat_map(|tier| game::lines_for(world, &self.state, tier));
        let others = tried.filter(|&it| does_something(it)).collect_vec();
        let is_a_catch_all = !scene.has_its_words(command) && command.verb.is_none();
        let has_failed = is_a_catch_all || (!others.is_empty() && !others.into_iter().any(is_done));
        has_failed && !scene.sketch(&command.words[..1]).is_any(NOTICING)
    }

    fn remember(&mut self, command: &Command) {
        if let Some(subject) = self.scene().subject_of(command) {
            (self.context.it, self.context.them) = (subject, Vec::new());
        }
        if command.words.len() > 1 {
            self.remember_words(command.words.clone());
        }
    }

    /// Whom they name is worked out only when a pronoun asks.
    fn remember_words(&mut self, words: Vec<String>) {
        let recent = &mut self.context.recent;
        recent.push_back(words);
        recent.drain(..recent.len().saturating_sub(MOST_REMEMBERED));
    }

    /// The player has been shown this.
    pub(super) fn note_text(&mut self, text: &str) {
        let read = stems(text);
        self.memory
            .topics
            .extend(read.iter().filter(|word| self.lexicon.topic_words.contains(*word)).cloned());
        self.experience.read(&read, self.state.room());
        self.context.mentioned.extend(read);
    }

    fn for_each(&mut self, list: &List) {
        let (room, mut them) = (self.state.room(), Vec::new());
        for noun in &list.nouns {
            if self.state.room() != room
                || self.ending().is_some()
                || self.context.question.is_some()
            {
                break;
            }
            let object = self.scene().things_called(noun).into_iter().exactly_one().ok();
            // A FORCED line may have moved the next object.
            let is_at_hand = |it: ObjectId| {
                game::is_near(self.world, &self.state, it)
                    && self.state.holds(it) != (list.words[0] == "TAKE")
            };
            if EVERYTHING.has(&list.words[list.run.start])
                && object.is_some_and(|it| !is_at_hand(it))
            {
                continue;
            }
            let label = object.map_or_else(|| noun.join(" "), |it| self.label(it));
            self.page.lead_with(format!("{}: ", brief(&label)));
            self.read_and_obey(&|scene| parser::read_item(scene, list, noun));
            self.page.lead_with(String::new());
            them.extend(object);
        }
        self.context.it = them.last().map(|&it| self.scene().name_words(it)).unwrap_or_default();
        self.context.them = them;
    }

    pub(super) fn ask(&mut self, question: Question) {
        match &question {
            Question::What(words) => {
                let said = words.join(" ").to_lowercase();
                match &*said {
                    "take" => self.reply(Reply::TakeWhat, &[]),
                    "drop" => self.reply(Reply::DropWhat, &[]),
                    _ => self.reply(Reply::What, &[&brief(&text::capitalized(&said))]),
                }
            }
            Question::Which(words, things) => {
                let described = things.objects.iter().map(|&object| brief(&self.describe(object)));
                let noun = brief(&words[things.run.clone()].join(" ").to_lowercase());
                self.reply(Reply::Which, &[&noun, &self.listed(described, Reply::Or)]);
            }
            Question::Between(commands) => {
                let listed = self.listed(commands.iter().map(|it| self.spoken(it)), Reply::Or);
                self.reply(Reply::WhichCommand, &[&listed]);
            }
            Question::Room => {}
        }
        self.context.question = Some(question);
    }

    fn spoken(&self, words: &[String]) -> String {
        brief(&self.scene().as_spoken(words).join(" "))
    }

    /// A command that the prover has typed, with its things as a player knows them, if that does the same.
    pub(crate) fn in_a_players_words(&self, typed: &str) -> String {
        let (world, scene) = (self.world, self.scene());
        let spoken = scene.as_spoken(&text::folded_words(typed)).join(" ");
        let action = |command: &Command| game::interpret(world, &self.state, command);
        let meant = Command::read(world, &spoken)
            .and_then(|it| action(parser::read(&scene, &spoken, &it).command()?));
        let is_alike =
            meant.is_some() && meant == Command::read(world, typed).and_then(|it| action(&it));
        if is_alike && scene.pieces(&spoken).len() == 1 && world.is_story() {
            spoken
        } else {
            typed.into()
        }
    }

    /// TOPICS.
    pub(super) fn show_topics(&mut self) {
        match &self.scene().persons_in_sight()[..] {
            [] => self.reply(Reply::Nobody, &[]),
            persons => self.list_topics(persons),
        }
    }

    fn list_topics(&mut self, persons: &[ObjectId]) {
        let known = persons.iter().map(|&it| (it, self.scene().known_topics(it))).collect_vec();
        if known.iter().all(|it| it.1.is_empty()) {
            self.reply(Reply::NoTopics, &[]);
        }
        for (person, topics) in known.into_iter().filter(|it| !it.1.is_empty()) {
            let topics = self.listed(topics.iter().map(|it| brief(&it.join(" "))), Reply::Or);
            match persons {
                [_] => self.reply(Reply::Topics, &[&topics]),
                _ => self.reply(Reply::TopicsOf, &[&brief(&self.label(person)), &topics]),
            }
        }
    }
}
