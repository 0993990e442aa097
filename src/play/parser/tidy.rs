//! What players put around a command, and what they leave out of a word.

use itertools::Itertools;

use crate::play::Game;
use crate::text::{self, fold};
use crate::world::Trigger;
use crate::world::command::{Command, Verb};

const MARKS: [char; 13] = ['"', '\'', '“', '”', '‘', '’', '«', '»', '„', '!', '?', '¡', '¿'];
const COURTESIES: [&str; 2] = ["PLEASE", "KINDLY"];

impl Game<'_> {
    /// In a story, the command without quotation marks, courtesies and elided articles, and with
    /// the accents that the story gives its words. One that a line has word for word stays as it is.
    pub(super) fn tidied(&self, typed: &str) -> String {
        let Some(command) = Command::read(self.world, typed) else { return typed.into() };
        let is_exact = matches!(self.line_for(&command), Some(Trigger::Phrase(_)))
            || command.noun().is_some_and(|noun| noun.object.is_some())
            || matches!(command.verb, Some(Verb::Save(_) | Verb::Restore(_) | Verb::GoTo(_)));
        if !self.world.is_story() || is_exact {
            return typed.into();
        }
        let tidy = text::words(typed).flat_map(|word| self.tidy_word(word)).join(" ");
        let answer = match &*fold(&tidy) {
            "Y" => "YES",
            "N" => "NO",
            "" => return typed.into(),
            _ => return tidy,
        };
        let has_line = |it: Command| matches!(self.line_for(&it), Some(Trigger::Phrase(_)));
        if Command::read(self.world, answer).is_some_and(has_line) { answer.into() } else { tidy }
    }

    fn tidy_word(&self, word: &str) -> Vec<String> {
        let vocabulary = &self.world.vocabulary;
        let knows = |word: &str| vocabulary.knows(&fold(word));
        let bare = if knows(word) { word } else { word.trim_matches(MARKS) };
        if knows(bare) {
            return vec![bare.into()];
        }
        if bare.is_empty() || COURTESIES.contains(&&*fold(bare)) {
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
