//! Which thing some words mean: by its name, or as the game describes it.

use std::ops::Range;

use itertools::Itertools;

use super::Scene;
use super::lists::has_plural;
use super::words::{MYSELF, Words, is_particle, stem, words_in};
use crate::game;
use crate::world::ObjectId;

/// No description is longer in what a player would type of it.
const LONGEST_RUN: usize = 12;

/// Some words of a command, and the things that they fit.
#[derive(Clone)]
pub(in crate::play) struct Mention {
    pub(in crate::play) run: Range<usize>,
    pub(in crate::play) objects: Vec<ObjectId>,
}

impl Scene<'_> {
    pub(in crate::play) fn name_words(&self, object: ObjectId) -> Words {
        self.world.vocabulary.noun(object).split(' ').map(String::from).collect()
    }

    /// Those of `objects` whose name and description hold all these words; the likeliest, if some are.
    pub(super) fn narrowed(&self, words: &[String], mut objects: Vec<ObjectId>) -> Vec<ObjectId> {
        let words = words_in(&words.join(" "));
        let Some(last) = words.last().filter(|last| !is_particle(last)) else { return Vec::new() };
        let spans_particle = words.iter().any(|word| is_particle(word) && word != "OF");
        objects.retain(|&object| {
            let own = &self.lexicon.names(object).words;
            let is_quoted = || own.windows(words.len()).any(|run| run == words);
            words.iter().all(|word| own.contains(word)) && (!spans_particle || is_quoted())
        });
        let is_headed = |it: &ObjectId| self.lexicon.names(*it).heads.contains(last);
        if objects.iter().any(is_headed) {
            objects.retain(is_headed);
        }
        objects
    }

    /// An object's own name always names it. Other words name what is in sight, if they can.
    pub(in crate::play) fn things_called(&self, words: &[String]) -> Vec<ObjectId> {
        if let Some(object) = self.world.vocabulary.object(&words.join(" ")) {
            return vec![object];
        } else if words.first().is_none_or(|first| is_particle(first)) {
            return Vec::new();
        }
        let seen = self.narrowed(words, self.in_sight().into());
        if seen.is_empty() && self.world.is_story() {
            self.unseen_things_called(words)
        } else {
            seen
        }
    }

    /// What lies here in the dark, what a line here speaks of, and what is described too closely to be
    /// anything here: a padlock key is not the iron key.
    fn unseen_things_called(&self, words: &[String]) -> Vec<ObjectId> {
        let mut objects =
            self.narrowed(words, self.lexicon.headed_by(&words[words.len() - 1]).into());
        let is_particular = words.len() > 1 && !words.iter().all(|word| self.shows(word));
        objects.retain(|&it| {
            let name = self.name_words(it);
            let is_spoken_of = || {
                self.phrases()
                    .iter()
                    .any(|phrase| phrase.words[1..].windows(name.len()).contains(&&name[..]))
            };
            is_particular || game::is_near(self.world, self.state, it) || is_spoken_of()
        });
        objects
    }

    /// `MATCH` for the matches, and `BUNS` for a bun.
    fn called_in_other_number(&self, words: &[String]) -> Vec<ObjectId> {
        let Some((head, before)) = words.split_last().filter(|_| self.world.is_story()) else {
            return Vec::new();
        };
        let fits = |&it: &ObjectId| {
            self.sees(it)
                && before
                    .iter()
                    .all(|word| !is_particle(word) && self.lexicon.names(it).words.contains(word))
        };
        self.lexicon.headed_by(head).iter().copied().filter(fits).collect()
    }

    /// The longest run of words from `at` that names something.
    pub(super) fn thing_at(&self, words: &[String], at: usize) -> Option<Mention> {
        let longest = LONGEST_RUN.max(self.world.vocabulary.longest_run);
        (at + 1..=words.len().min(at + longest)).rev().find_map(|end| {
            let called = Some(self.things_called(&words[at..end])).filter(|it| !it.is_empty());
            let objects = called.unwrap_or_else(|| self.called_in_other_number(&words[at..end]));
            (!objects.is_empty()).then_some(Mention { run: at..end, objects })
        })
    }

    /// Each thing that the words after the verb name.
    pub(in crate::play) fn mentions(&self, words: &[String]) -> Vec<Mention> {
        let (mut mentions, mut at) = (Vec::new(), 1);
        while at < words.len().min(32) {
            let mention = self.thing_at(words, at);
            at = mention.as_ref().map_or(at + 1, |it| it.run.end);
            mentions.extend(mention);
        }
        mentions
    }

    /// Whether these words might answer "Take what?".
    pub(super) fn could_be_noun(&self, words: &[String]) -> bool {
        let Some(first) = words.first() else { return false };
        let vocabulary = &self.world.vocabulary;
        let meant =
            vocabulary.meaning(first).map(|meaning| meaning.split(' ').map(String::from).collect());
        let meant: Words = meant.unwrap_or_else(|| words.to_vec());
        let thing = self.thing_at(&meant, 0);
        // `LIGHT LAMP` is a command, though there is a light here.
        let goes_on = thing
            .as_ref()
            .is_none_or(|it| meant.get(it.run.end).is_some_and(|next| !is_particle(next)));
        if words.len() > 1 && goes_on && !self.sketch(words).families.is_empty() {
            return false;
        }
        let is_in_scene =
            self.world.is_story() && !vocabulary.takes_a_noun(first) && self.shows(&stem(first));
        thing.is_some()
            || has_plural(&words[..1])
            || first == "IT"
            || MYSELF.has(first)
            || is_in_scene
    }

    /// The words with each thing's id replaced by what a player knows it as.
    pub(in crate::play) fn as_spoken(&self, words: &[String]) -> Words {
        let mut spoken = words.to_vec();
        for Mention { run, objects } in self.mentions(words).into_iter().rev() {
            if let [object] = objects[..]
                && words[run.clone()] == self.name_words(object)
            {
                spoken.splice(run, self.lexicon.spoken_name(object).split(' ').map(String::from));
            }
        }
        spoken
    }
}
