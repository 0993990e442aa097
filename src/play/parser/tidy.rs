//! What players put around a command, and what they leave out of a word.

use itertools::Itertools;

use super::Scene;
use super::words::{COURTESIES, WORDY};
use crate::text::{self, fold};
use crate::world::command::{Command, Verb};

const MARKS: [char; 13] = ['"', '\'', '“', '”', '‘', '’', '«', '»', '„', '!', '?', '¡', '¿'];

impl Scene<'_> {
    /// In a story, the command without quotation marks, courtesies and elided articles, with
    /// the accents that the story gives its words, and with the scene's own word for each thing. One that a line has word for word stays as it is.
    pub(in crate::play) fn tidied(&self, typed: &str) -> String {
        let Some(command) = Command::read(self.world, typed) else { return typed.into() };
        let is_exact = self.has_phrase(&command)
            || command.noun().is_some_and(|noun| noun.object.is_some())
            || matches!(command.verb, Some(Verb::Save(_) | Verb::Restore(_) | Verb::GoTo(_)));
        if !self.world.is_story() || is_exact {
            return typed.into();
        }
        let mut words = text::words(typed).flat_map(|word| self.tidy_word(word)).collect_vec();
        // What is said is said to the letter.
        let is_to_the_letter =
            self.is_idle(&command.words) || self.sketch(&command.words[..1]).is_any(WORDY);
        if !is_to_the_letter && !words.is_empty() && self.falls_flat(&command) {
            self.respell_nouns(&mut words);
        }
        let tidy = words.join(" ");
        let answer = match &*fold(&tidy) {
            "Y" => "YES",
            "N" => "NO",
            "" => return typed.into(),
            _ => return tidy,
        };
        let has_line = |it: Command| self.has_phrase(&it);
        if Command::read(self.world, answer).is_some_and(has_line) { answer.into() } else { tidy }
    }

    /// With the scene's own word for each noun.
    fn respell_nouns(&self, words: &mut Vec<String>) {
        let mut at = self.sketch(&text::folded_words(&words.join(" "))).verb.len();
        while at < words.len().min(32) {
            let word = fold(&words[at]).into_owned();
            if let Some(whole) =
                words.get(at + 1).and_then(|next| self.compound_of(&word, &fold(next)))
            {
                words.splice(at..at + 2, [whole]);
            } else if let Some(meant) = self.word_meant_by(&word) {
                words[at] = meant;
            }
            at += 1;
        }
    }

    fn tidy_word(&self, word: &str) -> Vec<String> {
        let vocabulary = &self.world.vocabulary;
        let knows = |word: &str| vocabulary.knows(&fold(word));
        let bare = if knows(word) { word } else { word.trim_matches(MARKS) };
        if knows(bare) {
            return vec![bare.into()];
        }
        if bare.is_empty() || COURTESIES.has(&fold(bare)) {
            return Vec::new();
        }
        let accented = |word: &str| vocabulary.with_accents(&fold(word)).map(String::from);
        let elided = bare.split_once(['\'', '’']).filter(|it| it.0.chars().count() <= 2);
        match elided.and_then(|(article, noun)| Some((format!("{article}'"), accented(noun)?))) {
            Some((article, noun)) if knows(&article) => vec![article, noun],
            Some((_, noun)) => vec![noun],
            None => vec![accented(bare).unwrap_or_else(|| bare.into())],
        }
    }
}
