//! What a person can be asked about. `ABOUT BEES:` is the phrase `ASK NAN ABOUT BEES`, and this finds
//! it among the player's own words.

use itertools::Itertools;

use super::sketch::{stem, stems};
use super::{is_particle, words_in};
use crate::game;
use crate::play::Game;
use crate::text::{self, brief};
use crate::world::command::Command;
use crate::world::replies::Reply;
use crate::world::{Kind, LineId, ObjectId, Owner, Trigger};

/// Longer commands are taken only at their word.
const MOST_WORDS: usize = 48;

struct Topic {
    words: Vec<String>,
    line: LineId,
}

impl Game<'_> {
    pub(super) fn persons_in_sight(&self) -> Vec<ObjectId> {
        let mut objects = game::in_sight(self.world, &self.state);
        objects.retain(|&it| self.world[it].is(Kind::Person));
        objects
    }

    fn asking(&self, person: ObjectId, subject: &[String]) -> Vec<String> {
        [&["ASK".into()], &*self.name_words(person), &["ABOUT".into()], subject].concat()
    }

    /// Those that would be answered now, in the order of their lines.
    fn topics(&self, person: ObjectId) -> Vec<Topic> {
        let mut topics = self.all_topics(person);
        topics.retain(|topic| self.state.meets(self.world, &self.world[topic.line].needs));
        topics
    }

    fn all_topics(&self, person: ObjectId) -> Vec<Topic> {
        let world = self.world;
        let opening = Command::read(world, &self.asking(person, &[]).join(" ")).map(|it| it.words);
        let topic = |(trigger, line): (Trigger, LineId)| {
            let (Trigger::Phrase(id) | Trigger::Prefix(id)) = trigger else { return None };
            let phrase = text::folded_words(world.vocabulary.text(id));
            let words = phrase.strip_prefix(opening.as_deref()?)?.to_vec();
            (!words.is_empty()).then_some(Topic { words, line })
        };
        let lines = world.lines_of(Owner::Object(person));
        lines
            .flat_map(|line| world[line].triggers().map(move |it| (it, line)))
            .filter_map(topic)
            .collect()
    }

    /// The stems of `subject`, and of every name of each thing that it names, in sight or not.
    fn stems_about(&self, person: ObjectId, subject: &[String]) -> Vec<String> {
        let world = self.world;
        let standard = Command::of_plain_words(world, &self.asking(person, subject)).words;
        let standard = standard.into_iter().skip_while(|word| word != "ABOUT").join(" ");
        let mut said = stems(&format!("{} {standard}", subject.join(" ")));
        let names = |it: ObjectId| {
            let aliases = world[it].nature.aliases.iter().map(|alias| stems(&alias.join(" ")));
            aliases.chain([stems(world.vocabulary.noun(it))]).collect_vec()
        };
        let is_said =
            |name: &Vec<String>| !name.is_empty() && name.iter().all(|it| said.contains(it));
        let named = world.object_ids().map(names).filter(|names| names.iter().any(is_said));
        let described = (0..subject.len()).filter_map(|at| self.thing_at(subject, at));
        let described = described.flat_map(|it| it.objects).map(names);
        let others = named.chain(described).flatten().concat();
        said.extend(others);
        said
    }

    /// Whom some words address, and what about. Nothing is about nothing, as in `TALK TO NAN`.
    fn addressee<'a>(&self, words: &'a [String]) -> Option<(ObjectId, &'a [String])> {
        let persons = self.persons_in_sight();
        let is_speech = |it: &[String]| self.sketch(it).is(&["ASK", "TELL", "TALK"]);
        if persons.is_empty() || words.len() > MOST_WORDS || !is_speech(&words[..1]) {
            return None;
        }
        let from = 1 + words[1..].iter().take_while(|it| *it == "TO" || *it == "WITH").count();
        let is_person = |it: &ObjectId| persons.contains(it);
        let (person, rest) = match words.get(from).map(String::as_str) {
            None | Some("ABOUT" | "FOR") => (*persons.iter().exactly_one().ok()?, from),
            Some(word)
                if super::people::stands_for_a_person(word)
                    && self.things_called(&words[from..=from]).is_empty() =>
            {
                let meant = self.things_called(&self.person_meant()?).into_iter().find(is_person);
                (meant?, from + 1)
            }
            Some(_) => {
                let thing = self.thing_at(words, from)?;
                (thing.objects.into_iter().filter(is_person).exactly_one().ok()?, thing.run.end)
            }
        };
        let links = words[rest..].iter().take_while(|word| is_particle(word)).count();
        Some((person, &words[rest + links..]))
    }

    /// Returns whether the words were put to a person, and have been answered.
    pub(super) fn converse(&mut self, words: &[String], literal: &Command) -> bool {
        let Some((person, subject)) = self.addressee(words) else { return false };
        let is_about_it = subject == ["IT"] && !self.context.it.is_empty();
        let subject = if is_about_it { self.context.it.clone() } else { subject.to_vec() };
        let (said, topics) = (self.stems_about(person, &subject), self.topics(person));
        let is_raised = |topic: &&Topic| {
            let needed = stems(&topic.words.join(" "));
            !needed.is_empty() && needed.iter().all(|word| said.contains(word))
        };
        // Of equals, the last would be chosen.
        let topic = topics.iter().rev().filter(is_raised).max_by_key(|topic| topic.words.len());
        let is_another_line = |line: LineId| !topics.iter().any(|topic| topic.line == line);
        let is_taken = || {
            self.line_for(literal).is_some_and(|_| self.takes_more_than_topics(person, literal))
                || self
                    .readings_of(words)
                    .iter()
                    .filter_map(|it| it.line)
                    .any(|line| is_another_line(line) && !self.is_catch_all(person, line))
        };
        let all_topics = self.all_topics(person);
        let above =
            all_topics.iter().take_while(|it| topic.is_none_or(|ours| ours.line != it.line));
        let held_back = self.held_back(above.filter(is_raised).map(|it| it.line));
        let answer = self.page.next_place();
        match topic {
            Some(topic) => self.obey(&self.question_to(person, &topic.words)),
            None if is_taken() => return false,
            None if subject.is_empty() => self.list_topics(&[person]),
            None => match self.question_to(person, &subject) {
                question if self.line_for(&question).is_some() => self.obey(&question),
                _ => self.reply(Reply::Talk, &[]),
            },
        }
        self.page.add_held_back(answer, held_back);
        true
    }

    fn question_to(&self, person: ObjectId, subject: &[String]) -> Command {
        let opening = Command::read(self.world, &self.asking(person, &[]).join(" "));
        let opening = opening.map_or_else(|| self.asking(person, &[]), |it| it.words);
        Command::of_plain_words(self.world, &[&opening, subject].concat())
    }

    /// Whether it is the person's `ABOUT *`.
    fn is_catch_all(&self, person: ObjectId, line: LineId) -> bool {
        game::line_for(self.world, &self.state, &self.question_to(person, &[])) == Some(line)
    }

    fn takes_more_than_topics(&self, person: ObjectId, command: &Command) -> bool {
        let line = game::line_for(self.world, &self.state, command);
        line.is_some_and(|line| !self.is_catch_all(person, line))
    }

    /// TOPICS.
    pub(in crate::play) fn show_topics(&mut self) {
        match &self.persons_in_sight()[..] {
            [] => self.reply(Reply::Nobody, &[]),
            persons => self.list_topics(persons),
        }
    }

    fn list_topics(&mut self, persons: &[ObjectId]) {
        let known = persons.iter().map(|&it| (it, self.known_topics(it))).collect_vec();
        if known.iter().all(|it| it.1.is_empty()) {
            self.reply(Reply::NoTopics, &[]);
        }
        for (person, topics) in known.into_iter().filter(|it| !it.1.is_empty()) {
            let topics = self.listed(topics, Reply::Or);
            match persons {
                [_] => self.reply(Reply::Topics, &[&topics]),
                _ => {
                    let name = brief(self.world.object_name(person));
                    self.reply(Reply::TopicsOf, &[&name, &topics]);
                }
            }
        }
    }

    /// For each answer, its first topic whose words the player has read.
    fn known_topics(&self, person: ObjectId) -> Vec<String> {
        let in_sight = game::in_sight(self.world, &self.state).into_iter();
        let listed = in_sight.filter(|&it| !self.world[it].is_scenery);
        let seen = listed.flat_map(|it| stems(self.world.vocabulary.noun(it))).collect_vec();
        let is_read = |topic: &Topic| {
            let is_known = |it: &String| self.memory.topics.contains(it) || seen.contains(it);
            stems(&topic.words.join(" ")).iter().all(is_known)
        };
        let topics = self.topics(person).into_iter().unique_by(|topic| topic.words.clone());
        let topics = topics.filter(is_read).unique_by(|topic| topic.line);
        topics.map(|topic| brief(&topic.words.join(" "))).collect()
    }

    /// The player has been shown this.
    pub(in crate::play) fn note_topics(&mut self, text: &str) {
        let read = words_in(text).into_iter().map(|word| stem(&word));
        self.memory.topics.extend(read.filter(|word| self.topic_words.contains(word)));
    }

    /// The stems of the words of every person's phrases.
    pub(in crate::play) fn topic_words_of(world: &crate::world::World) -> Vec<String> {
        let persons = world.object_ids().filter(|&it| world[it].is(Kind::Person));
        let lines = persons.flat_map(|person| world.lines_of(Owner::Object(person)));
        let phrase = |trigger| match trigger {
            Trigger::Phrase(id) | Trigger::Prefix(id) => {
                Some(stems(world.vocabulary.text(id).split_once(" ABOUT ")?.1))
            }
            _ => None,
        };
        lines.flat_map(|line| world[line].triggers()).filter_map(phrase).concat()
    }
}
