//! The word of the scene that a player means by another: a short form, a compound or a common synonym.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Scene;
use super::words::{Words, is_classed, is_link, stem};

/// Fewer letters than this are no part of another word.
pub(super) const SHORTEST_PART: usize = 4;

/// For each word of `nouns.txt`, those that it may stand for.
static SYNONYMS: LazyLock<FxHashMap<String, Words>> = LazyLock::new(|| {
    let mut synonyms = FxHashMap::<String, Words>::default();
    for row in include_str!("nouns.txt").lines().filter(|row| !row.starts_with('#')) {
        let words = row.split([',', ':']).map(|word| word.trim().to_uppercase()).collect_vec();
        let typed = if row.contains(':') { &words[..1] } else { &words[..] };
        for word in typed {
            synonyms.entry(word.clone()).or_default().extend_from_slice(&words);
        }
    }
    synonyms
});

impl Scene<'_> {
    /// None if the word means something here as it is, or may mean several things.
    pub(super) fn word_meant_by(&self, word: &str) -> Option<String> {
        let typed = stem(word);
        let is_in_a_phrase =
            || self.phrases().iter().any(|it| it.words.iter().any(|word| stem(word) == typed));
        if is_link(word)
            || self.shows(word)
            || is_in_a_phrase()
            || self.world.vocabulary.meaning(word).is_some()
        {
            return None;
        }
        // A word that the story has for something else is no part of a word here.
        let is_unknown = !self.is_known(word) && !is_classed(word);
        let is_part =
            |part: &str, whole: &str| part.len() >= SHORTEST_PART && whole.ends_with(part);
        let is_like = |shown: &&String| {
            let shown = stem(shown);
            let is_short_for = typed.len() >= SHORTEST_PART && shown.starts_with(&typed);
            is_unknown && (is_short_for || is_part(&shown, &typed) || is_part(&typed, &shown))
        };
        let synonyms =
            SYNONYMS.get(&typed).filter(|_| self.things_called(&[word.into()]).is_empty());
        let is_a_synonym = |other: &&String| synonyms.is_some_and(|all| all.contains(&stem(other)));
        let in_phrases = self.phrases().iter().flat_map(|it| &it.words[1..]);
        let meant = self
            .words()
            .iter()
            .filter(is_like)
            .chain(self.words().iter().chain(in_phrases).filter(is_a_synonym));
        meant.filter(|it| !is_link(it)).unique_by(|it| stem(it)).exactly_one().ok().cloned()
    }

    /// `GLOVE BOX` for the glovebox.
    pub(super) fn compound_of(&self, first: &str, second: &str) -> Option<String> {
        let is_apart =
            is_link(first) || is_link(second) || (self.shows(first) && self.shows(second));
        Some(format!("{first}{second}")).filter(|whole| !is_apart && self.shows(whole))
    }
}
