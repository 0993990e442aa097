//! The people and things that phrases name. HIM and HER keep their person.

use itertools::Itertools;

use super::fit::WORDY;
use super::sketch::{Thing, stem};
use crate::play::Game;

/// A person who was named longer ago than so many commands is forgotten.
const MOST_REMEMBERED: usize = 32;
/// What a player may call a person whom the story calls something else.
pub(super) const ANYBODY: [&str; 6] = ["MAN", "WOMAN", "LADY", "GIRL", "BOY", "PERSON"];

pub(super) fn stands_for_a_person(word: &str) -> bool {
    matches!(word, "HIM" | "HER" | "THEM") || ANYBODY.contains(&word)
}

fn as_written(thing: &Thing, phrase: &[String]) -> Vec<String> {
    phrase[1..].iter().filter(|it| thing.words.contains(&stem(it))).cloned().collect()
}

impl Game<'_> {
    /// Whether a phrase is speech or a code, whose nouns are words and not things.
    pub(in crate::play) fn is_about_words(&self, phrase: &[String]) -> bool {
        self.sketch(phrase).is(&WORDY)
    }

    /// The words of each thing that a phrase names, as it writes them.
    pub(in crate::play) fn nouns_of(&self, phrase: &[String]) -> Vec<Vec<String>> {
        let things = self.sketch(phrase).things.into_iter();
        things.map(|it| as_written(&it, phrase)).filter(|it| !it.is_empty()).collect()
    }

    /// The persons in sight, and those whom a line in reach talks to, or gives or shows something to.
    pub(in crate::play) fn people(&self) -> Vec<Vec<String>> {
        let person = |words: Vec<String>| {
            let sketch = self.sketch(&words);
            let is_addressed = |preposition: Option<&str>| match preposition {
                Some("TO" | "WITH") => sketch.is(&["TALK", "GIVE", "SHOW"]),
                None => sketch.is(&["TALK", "ASK", "TELL"]) && !sketch.is(&["SAY"]),
                _ => false,
            };
            let thing = sketch.things.iter().find(|it| is_addressed(it.preposition.as_deref()))?;
            Some(as_written(thing, &words))
        };
        let persons = self.persons_in_sight();
        let is_another =
            |words: &Vec<String>| !self.things_called(words).iter().any(|it| persons.contains(it));
        let addressed = self.phrases_in_reach().into_iter().filter_map(|it| person(it.0));
        let named = persons.iter().map(|&it| self.name_words(it));
        named.chain(addressed.filter(is_another)).unique().collect()
    }

    /// Whom HIM or HER stands for: the last person named, or else the only one here.
    pub(super) fn person_meant(&self) -> Option<Vec<String>> {
        let people = self.people();
        let named_in = |words: &Vec<String>| {
            people.iter().find(|person| person.last().is_some_and(|it| words.contains(it))).cloned()
        };
        let named = self.context.recent.iter().rev().find_map(named_in);
        named.or_else(|| people.into_iter().exactly_one().ok())
    }

    /// Whom they name is worked out only when a pronoun asks.
    pub(super) fn remember_words(&mut self, words: &[String]) {
        if self.world.is_story() && words.len() > 1 {
            let recent = &mut self.context.recent;
            recent.push_back(words.into());
            recent.drain(..recent.len().saturating_sub(MOST_REMEMBERED));
        }
    }
}
