//! Which thing some words mean: by its name, or as the game describes it.

use std::ops::Range;

use super::lists::has_plural;
use crate::game;
use crate::play::Game;
use crate::text::{self, without_accents};
use crate::world::ObjectId;
use crate::world::vocabulary::is_article;

const PARTICLES: [&str; 29] = [
    "OF", "AND", "WITH", "USING", "TO", "FROM", "IN", "INTO", "INSIDE", "ON", "ONTO", "OFF", "AT",
    "UNDER", "OVER", "BEHIND", "THROUGH", "AGAINST", "ABOUT", "FOR", "UP", "DOWN", "OUT", "AROUND",
    "ACROSS", "BY", "SOME", "MY", "THAT",
];

/// No description is longer in what a player would type of it.
const LONGEST_RUN: usize = 12;

pub(in crate::play) fn is_particle(word: &str) -> bool {
    PARTICLES.contains(&word) || is_article(word)
}

/// The words of a text as a player might type them. `keeper's` and `oil-can` give their parts too.
pub(in crate::play) fn words_in(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for word in text::folded_words(&text.replace('|', " ")) {
        let whole = without_accents(
            word.trim_matches(|c: char| c.is_ascii_punctuation() || "“”‘—…".contains(c)),
        );
        if whole.contains(['-', '\'']) {
            words.extend(whole.split(['-', '\'']).filter(|part| part.len() > 1).map(String::from));
        }
        words.extend((!whole.is_empty()).then_some(whole));
    }
    words
}

/// Words of a command that fit several things in sight.
pub(super) struct Ambiguity {
    pub(super) run: Range<usize>,
    pub(super) objects: Vec<ObjectId>,
}

impl Game<'_> {
    pub(super) fn name_words(&self, object: ObjectId) -> Vec<String> {
        self.world.vocabulary.noun(object).split(' ').map(String::from).collect()
    }

    /// Its name, its description and its further names.
    pub(super) fn words_for(&self, object: ObjectId) -> String {
        let (name, aliases) = (self.world.object_name(object), &self.world[object].nature.aliases);
        format!("{name} {} {}", self.describe(object), aliases.concat().join(" "))
    }

    /// The last word of each of its names, and the word that its description turns on.
    pub(super) fn heads(&self, object: ObjectId) -> Vec<String> {
        let described = words_in(&self.describe(object));
        let mut phrases = described.split(|word| is_particle(word)).filter_map(<[String]>::last);
        words_in(self.world.object_name(object))
            .pop()
            .into_iter()
            .chain(phrases.next().cloned())
            .chain(
                self.world[object]
                    .nature
                    .aliases
                    .iter()
                    .filter_map(|it| words_in(it.last()?).pop()),
            )
            .collect()
    }

    /// Those of `objects` whose name and description hold all these words; the likeliest, if some are.
    pub(super) fn narrowed(&self, words: &[String], mut objects: Vec<ObjectId>) -> Vec<ObjectId> {
        let words = words_in(&words.join(" "));
        let Some(last) = words.last().filter(|last| !is_particle(last)) else { return Vec::new() };
        objects.retain(|&object| {
            let own = words_in(&self.words_for(object));
            let mut spans_particle = words.iter().filter(|word| is_particle(word) && *word != "OF");
            let is_quoted = || own.windows(words.len()).any(|run| run == words);
            words.iter().all(|word| own.contains(word))
                && (spans_particle.next().is_none() || is_quoted())
        });
        let headed: Vec<_> =
            objects.iter().copied().filter(|&it| self.heads(it).contains(last)).collect();
        if headed.is_empty() { objects } else { headed }
    }

    /// An object's own name always names it, in sight or not.
    pub(in crate::play) fn things_called(&self, words: &[String]) -> Vec<ObjectId> {
        match self.world.vocabulary.object(&words.join(" ")) {
            Some(object) => vec![object],
            None if words.first().is_none_or(|first| is_particle(first)) => Vec::new(),
            None => self.narrowed(words, game::in_sight(self.world, &self.state)),
        }
    }

    /// The longest run of words from `at` that names something.
    pub(super) fn thing_at(&self, words: &[String], at: usize) -> Option<Ambiguity> {
        let ends = (at + 1
            ..=words.len().min(at + LONGEST_RUN.max(self.world.vocabulary.longest_run)))
            .rev();
        let mut runs = ends
            .map(|end| Ambiguity { run: at..end, objects: self.things_called(&words[at..end]) });
        runs.find(|it| !it.objects.is_empty())
    }

    /// The words of all that the player is shown here, in order.
    pub(in crate::play) fn scene(&self) -> Vec<String> {
        words_in(&self.shown().join(" "))
    }

    /// The room's name and description, the remarks, and each thing in sight.
    pub(in crate::play) fn shown(&self) -> Vec<String> {
        let (world, view) = (self.world, game::look(self.world, &self.state));
        let mut shown = vec![world.room_name(view.room).unwrap_or_default().to_string()];
        shown.extend(view.darkness.is_none().then(|| world.description(view.room)));
        let entries = view.objects.iter().copied().chain(game::inventory(world, &self.state));
        let remarks =
            entries.filter_map(|entry| entry.remark).chain(view.remarks).chain(view.darkness);
        shown.extend(remarks.filter_map(|line| Some(world.slice(world.syntax(line).text?).into())));
        for object in game::in_sight(world, &self.state) {
            shown.extend([world.object_name(object).into(), self.describe(object)]);
            shown.extend(world[object].nature.aliases.iter().map(|alias| alias.join(" ")));
        }
        shown
    }

    /// Whether these words might answer "Take what?".
    pub(super) fn could_be_noun(&self, words: &[String]) -> bool {
        let Some(first) = words.first() else { return false };
        let vocabulary = &self.world.vocabulary;
        let meant =
            vocabulary.meaning(first).map(|meaning| meaning.split(' ').map(String::from).collect());
        let is_in_scene = self.world.is_story()
            && !vocabulary.takes_a_noun(first)
            && self.scene().contains(first);
        self.thing_at(&meant.unwrap_or_else(|| words.to_vec()), 0).is_some()
            || has_plural(&words[..1])
            || matches!(&**first, "IT" | "ME")
            || is_in_scene
    }
}
