//! Words as they are compared, and the classes that `words.txt` puts them in.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::{self, without_accents};

pub(in crate::play) type Words = Vec<String>;

static CLASSES: LazyLock<FxHashMap<&str, Words>> = LazyLock::new(|| {
    let rows = include_str!("words.txt").lines().filter(|row| !row.starts_with('#'));
    let members = |list: &str| list.split(',').map(|word| word.trim().to_uppercase()).collect();
    rows.filter_map(|row| row.split_once(':')).map(|(name, list)| (name, members(list))).collect()
});

#[derive(Clone, Copy)]
pub(in crate::play) struct Class(&'static str);

impl Class {
    pub(in crate::play) fn has(self, word: &str) -> bool {
        self.position(word).is_some()
    }

    fn position(self, word: &str) -> Option<usize> {
        CLASSES[self.0].iter().position(|member| member == word)
    }
}

macro_rules! classes {
    ($($class:ident $name:literal,)*) => {
        $(pub(in crate::play) const $class: Class = Class($name);)*

        #[cfg(test)]
        const ALL: &[&str] = &[$($name),*];
    };
}

classes! {
    PARTICLES "PARTICLES",
    DETERMINERS "DETERMINERS",
    FILLERS "FILLERS",
    COURTESIES "COURTESIES",
    NEGATIONS "NEGATIONS",
    ADVERBS "ADVERBS",
    IDLE_ADVERBS "IDLE ADVERBS",
    NUMBERS "NUMBERS",
    THINGS_JUST_NAMED "THINGS JUST NAMED",
    PERSONS_JUST_NAMED "PERSONS JUST NAMED",
    ANYBODY "ANYBODY",
    MYSELF "MYSELF",
    BODY "BODY",
    FLOOR "FLOOR",
    THIS_PLACE "THIS PLACE",
    EVERYTHING "EVERYTHING",
    EXCEPT "EXCEPT",
    PARTS "PARTS",
    CONTROLS "CONTROLS",
    LEVERS "LEVERS",
    STAIRS "STAIRS",
    CLIMBABLES "CLIMBABLES",
    PATHS "PATHS",
    UPWARD "UPWARD",
    DOWNWARD "DOWNWARD",
    INWARD "INWARD",
    OUTWARD "OUTWARD",
    MOVING_VERBS "MOVING VERBS",
    STEERING_VERBS "STEERING VERBS",
    STEADFAST_VERBS "STEADFAST VERBS",
    FILLING_VERBS "FILLING VERBS",
    LIGHT_RELATIONS "LIGHT RELATIONS",
    TARGET_RELATIONS "TARGET RELATIONS",
    MARKED_RELATIONS "MARKED RELATIONS",
    TRAVELLING_RELATIONS "TRAVELLING RELATIONS",
    HANDLING "HANDLING",
    WORKING "WORKING",
    SYMMETRIC "SYMMETRIC",
    WORDY "WORDY",
    SPEAKING "SPEAKING",
    OFFERING "OFFERING",
    TRAVELLING "TRAVELLING",
    NOTICING "NOTICING",
    NO_USE "NO USE",
    INTRANSITIVE "INTRANSITIVE",
}

pub(in crate::play) fn is_particle(word: &str) -> bool {
    PARTICLES.has(word)
}

/// Whether any class has it.
pub(super) fn is_classed(word: &str) -> bool {
    CLASSES.values().flatten().any(|member| member == word)
}

/// It names nothing.
pub(super) fn is_link(word: &str) -> bool {
    [PARTICLES, DETERMINERS, FILLERS, MARKED_RELATIONS].iter().any(|class| class.has(word))
}

pub(super) fn without_punctuation(word: &str) -> &str {
    word.trim_matches(|c: char| c.is_ascii_punctuation() || "“”‘—…".contains(c))
}

/// The words of a text as a player might type them. `keeper's` and `oil-can` give their parts too.
pub(in crate::play) fn words_in(text: &str) -> Words {
    let mut words = Vec::new();
    for word in text::folded_words(&text.replace('|', " ")) {
        let whole = without_accents(without_punctuation(&word));
        if whole.contains(['-', '\'']) {
            words.extend(whole.split(['-', '\'']).filter(|part| part.len() > 1).map(String::from));
        }
        words.extend((!whole.is_empty()).then_some(whole));
    }
    words
}

/// A word as it is compared: without accents or a plural's ending, and a number in figures.
pub(in crate::play) fn stem(word: &str) -> String {
    let word = without_accents(word);
    if let Some(number) = NUMBERS.position(&word) {
        return number.to_string();
    }
    let is_hissing = |it: &&str| ["CH", "SH", "X", "SS"].iter().any(|end| it.ends_with(end));
    let singular = (word.strip_suffix("'S"))
        .or_else(|| word.strip_suffix("ES").filter(is_hissing))
        .or_else(|| word.strip_suffix('S').filter(|it| it.len() > 2 && !it.ends_with('S')))
        .unwrap_or(&word);
    // POPPIES meets POPPY, and COOKIES still meets COOKIE.
    match singular.strip_suffix("IE").filter(|start| start.len() > 2) {
        Some(start) => format!("{start}Y"),
        None => singular.into(),
    }
}

/// The stems of the words of a text that say something.
pub(in crate::play) fn stems(text: &str) -> Words {
    words_in(text).iter().filter(|word| !is_link(word)).map(|word| stem(word)).collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn the_code_and_the_file_have_the_same_classes() {
        let in_the_file = super::CLASSES.keys().sorted().collect_vec();
        assert_eq!(super::ALL.iter().sorted().collect_vec(), in_the_file);
    }
}
