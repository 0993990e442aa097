//! What IT, HIM and HER stand for.

use itertools::Itertools;

use super::Scene;
use super::words::{
    ANYBODY, OFFERING, PERSONS_JUST_NAMED, SPEAKING, THINGS_JUST_NAMED, Words, is_link, is_particle,
};
use crate::world::command::{Command, Verb};
use crate::world::{Kind, ObjectId};

impl Scene<'_> {
    pub(in crate::play) fn persons_in_sight(&self) -> Vec<ObjectId> {
        self.in_sight().iter().copied().filter(|&it| self.world[it].is(Kind::Person)).collect()
    }

    /// The persons in sight, and those whom a line in reach talks to, or gives or shows something to.
    pub(super) fn people(&self) -> Vec<Words> {
        let persons = self.persons_in_sight();
        let addressed = self.offers().iter().filter_map(|offer| {
            let sketch = &offer.sketch;
            let is_addressed = |relation: Option<&str>| match relation {
                Some("TO" | "WITH") => sketch.is("TALK") || sketch.is_any(OFFERING),
                None => sketch.is_any(SPEAKING) && !sketch.is("SAY"),
                _ => false,
            };
            let thing = sketch.things.iter().find(|it| is_addressed(it.relation))?;
            let is_another =
                !thing.objects.iter().any(|it| persons.contains(it) || !self.sees(*it));
            is_another.then(|| thing.written.clone())
        });
        persons.iter().map(|&it| self.name_words(it)).chain(addressed).unique().collect()
    }

    /// The last of those here who was named, or else the only one.
    pub(super) fn person_meant(&self) -> Option<Words> {
        let people = self.people();
        let named_in = |words: &Words| {
            people.iter().find(|person| person.last().is_some_and(|it| words.contains(it))).cloned()
        };
        let named = self.context.recent.iter().rev().find_map(named_in);
        named.or_else(|| people.into_iter().exactly_one().ok())
    }

    /// The error is a pronoun that stands for nothing yet.
    pub(super) fn replace_pronouns(&self, words: &mut Words, from: usize) -> Result<(), String> {
        let it = &self.context.it;
        let is_pronoun = |word: &str| {
            THINGS_JUST_NAMED.has(word) || (word == "THEM" && self.context.them.len() < 2)
        };
        if !self.world.is_story() {
            let first = (from..words.len()).find(|&at| is_pronoun(&words[at]));
            if let Some(at) = first.filter(|_| !it.is_empty()) {
                words.splice(at..=at, it.iter().cloned());
            }
            return Ok(());
        }
        // From the end, so that each is replaced once.
        for at in (from..words.len().min(32)).rev() {
            let word = words[at].clone();
            let meant = if self.is_possessive(words, at) {
                Some(Vec::new())
            } else if PERSONS_JUST_NAMED.has(&word) {
                // With nobody here, it may be a goat that is no `person`.
                let creature =
                    || Some(it.clone()).filter(|it| !it.is_empty() && self.people().is_empty());
                Some(self.person_meant().or_else(creature).ok_or(word)?)
            } else if is_pronoun(&word) {
                Some(Some(it.clone()).filter(|it| !it.is_empty()).ok_or(word)?)
            } else if ANYBODY.has(&word)
                && !self.world.vocabulary.knows(&word)
                && self.things_called(&words[at..=at]).is_empty()
            {
                self.person_meant()
            } else {
                None
            };
            if let Some(meant) = meant {
                words.splice(at..=at, meant);
            }
        }
        Ok(())
    }

    /// `TAKE HER SHAWL`, but not `GIVE HER SHAWL`.
    fn is_possessive(&self, words: &[String], at: usize) -> bool {
        let takes_two = || {
            let verb = self.sketch(&words[..1]);
            at == 1 && (verb.is_any(OFFERING) || verb.is_any(SPEAKING) || verb.families.is_empty())
        };
        words[at] == "HER" && words.get(at + 1).is_some_and(|next| !is_link(next)) && !takes_two()
    }

    /// What IT is to stand for after this command. A person is HIM or HER, and leaves IT as it was.
    pub(in crate::play) fn subject_of(&self, command: &Command) -> Option<Words> {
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
            _ => return None,
        };
        let is_person = self
            .world
            .vocabulary
            .object(&words.join(" "))
            .is_some_and(|it| self.world[it].is(Kind::Person));
        (!is_person || self.context.it.is_empty()).then_some(words)
    }
}
