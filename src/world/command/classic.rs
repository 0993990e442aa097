//! A command in a classic world: six verbs, then lines of two words and of one, then our verbs.

use super::{Command, Noun, Verb, meta_verb};
use crate::text::fold;
use crate::world::vocabulary::{DIRECTIONS, VERBS, is_article};
use crate::world::{Trigger, World};

const SHORT_VERBS: [(&str, &str); 5] =
    [("INVENTORY", "I"), ("INVENTORY", "INV"), ("LOOK", "L"), ("EXAMINE", "X"), ("QUIT", "Q")];

struct Reading<'a> {
    world: &'a World,
    typed: &'a [&'a str],
    /// With synonyms applied.
    literal: Vec<String>,
    /// The same without filler, and the typed word that each came from.
    words: Vec<String>,
    origins: Vec<usize>,
}

pub(super) fn read(world: &World, typed: &[&str]) -> Command {
    let reading = Reading::new(world, typed);
    let mut command = reading.command();
    if command.verb.is_none()
        && let Some(other) = other_spelling(world, &reading.words[0])
    {
        let respelt = [&[other], reading.typed_after(0)].concat();
        let respelt = Reading::new(world, &respelt).command();
        command.tiers.extend(respelt.tiers);
        command.verb = respelt.verb;
    }
    command
}

/// `NORTH` for `N` and `NE` for `NORTHEAST`, unless the world has its own use for the word.
pub(super) fn other_spelling(world: &World, word: &str) -> Option<&'static str> {
    let shorter = DIRECTIONS.iter().find(|pair| pair.0 == word).map(|pair| pair.1);
    let longer =
        || DIRECTIONS.iter().chain(&SHORT_VERBS).find(|pair| pair.1 == word).map(|pair| pair.0);
    shorter
        .or_else(longer)
        .filter(|&other| other != word && !world.vocabulary.is_command_word(word))
}

impl<'a> Reading<'a> {
    fn new(world: &'a World, typed: &'a [&'a str]) -> Self {
        let (literal, words, origins) = Default::default();
        let mut reading = Self { world, typed, literal, words, origins };
        for (at, word) in typed.iter().enumerate() {
            let word = fold(word);
            for word in world.vocabulary.meaning(&word).unwrap_or(&word).split(' ') {
                reading.literal.push(word.into());
                if !(is_article(word) || (word == "GO" && reading.words.is_empty())) {
                    reading.words.push(word.into());
                    reading.origins.push(at);
                }
            }
        }
        if reading.words.is_empty() {
            (reading.words, reading.origins) = (vec![reading.literal[0].clone()], vec![0]);
        }
        reading
    }

    fn typed_after(&self, word: usize) -> &'a [&'a str] {
        &self.typed[self.origins[word] + 1..]
    }

    fn noun_after(&self, word: usize) -> Noun {
        Noun::new(self.world, self.typed_after(word), &self.words[word + 1..])
    }

    /// `PICK CUP UP`
    fn noun_before_particle(&self) -> Noun {
        let typed = self.typed_after(0).split_last().map_or(&[][..], |(_, rest)| rest);
        Noun::new(self.world, typed, &self.words[1..self.words.len() - 1])
    }

    fn trigger(&self, words: &[String], length: usize) -> Option<Trigger> {
        self.world.vocabulary.phrase(&words.get(..length)?.join(" ")).map(Trigger::Phrase)
    }

    fn command(&self) -> Command {
        let (literal, words) = (&self.literal, &self.words);
        let mut triggers = Vec::new();
        let verb = if let Some(verb) = self.first_verb() {
            // `GO LOOK:` is the world's, since its first word is none of the six.
            if literal[0] != words[0] {
                triggers.extend([self.trigger(literal, 2), self.trigger(literal, 1)]);
            }
            if let Verb::LookAt(noun) = &verb {
                triggers.push(self.examining(noun));
            }
            Some(verb)
        } else {
            // The literal words first, then without filler.
            for length in [2, 1] {
                triggers.extend([self.trigger(literal, length), self.trigger(words, length)]);
            }
            if self.is_getting_somewhere() {
                triggers.extend([self.trigger(&words[1..], 2), self.trigger(&words[1..], 1)]);
            }
            self.added_verb()
        };
        triggers.dedup();
        let tiers = triggers.into_iter().flatten().map(|trigger| vec![trigger]).collect();
        Command { words: words.clone(), tiers, verb }
    }

    /// `LOOK AT WELL` tries the line `EXAMINE WELL`.
    fn examining(&self, noun: &Noun) -> Option<Trigger> {
        let verb = self.world.vocabulary.meaning("EXAMINE").unwrap_or("EXAMINE");
        let words: Vec<String> =
            verb.split(' ').map(String::from).chain(noun.words.clone()).collect();
        self.trigger(&words, 2).filter(|_| !VERBS.contains(&&*words[0]))
    }

    fn is_getting_somewhere(&self) -> bool {
        let is_way = |word: &String| matches!(&**word, "IN" | "OUT" | "UP" | "DOWN");
        self.words[0] == "GET" && self.words.get(1).is_some_and(is_way)
    }

    /// The six that come before a world's lines.
    fn first_verb(&self) -> Option<Verb> {
        Some(match (&*self.words[0], self.words.get(1).map(String::as_str)) {
            ("QUIT", _) => Verb::Quit,
            ("HELP", _) => Verb::Help,
            ("INVENTORY", _) => Verb::Inventory,
            ("LOOK", Some("AT")) => Verb::LookAt(self.noun_after(1)),
            ("LOOK", _) => Verb::LookAt(self.noun_after(0)),
            ("TAKE", _) => Verb::Take(self.noun_after(0)),
            ("DROP", _) => Verb::Drop(self.noun_after(0)),
            _ => return None,
        })
    }

    /// Never `WAIT`: walkthroughs type that to reach a `*` line.
    fn added_verb(&self) -> Option<Verb> {
        let [second, last] =
            [self.words.get(1), self.words.last()].map(|it| it.map(String::as_str));
        let after_go = self.literal[0] == "GO";
        Some(match (&*self.words[0], second, last) {
            _ if self.is_getting_somewhere() => return None,
            ("EXAMINE", None, _) => Verb::Look,
            ("EXAMINE", ..) => Verb::Examine(self.noun_after(0)),
            ("GET", ..) => Verb::Take(self.noun_after(0)),
            ("PICK", Some("UP"), _) => Verb::Take(self.noun_after(1)),
            ("PUT", Some("DOWN"), _) => Verb::Drop(self.noun_after(1)),
            ("PICK", _, Some("UP")) => Verb::Take(self.noun_before_particle()),
            ("PUT", _, Some("DOWN")) => Verb::Drop(self.noun_before_particle()),
            ("TO", ..) if after_go => Verb::GoTo(self.typed_after(0).join(" ")),
            ("AGAIN" | "G", ..) => Verb::Again,
            _ => return meta_verb(&self.words, self.typed_after(0)),
        })
    }
}
