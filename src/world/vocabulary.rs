//! The words that a world gives a meaning.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Trigger, WordId};
use crate::diagnostic::Sources;
use crate::syntax::ast::Ast;
use crate::text::{self, fold};

/// These come before any line of a world.
pub(crate) const VERBS: [&str; 6] = ["QUIT", "HELP", "LOOK", "INVENTORY", "TAKE", "DROP"];

/// The words of motion that are no secret, each with its short form.
pub(crate) const DIRECTIONS: [(&str, &str); 12] = [
    ("NORTH", "N"),
    ("NORTHEAST", "NE"),
    ("EAST", "E"),
    ("SOUTHEAST", "SE"),
    ("SOUTH", "S"),
    ("SOUTHWEST", "SW"),
    ("WEST", "W"),
    ("NORTHWEST", "NW"),
    ("UP", "U"),
    ("DOWN", "D"),
    ("IN", "IN"),
    ("OUT", "OUT"),
];

/// The index in [`DIRECTIONS`] of a folded word.
pub(crate) fn direction(word: &str) -> Option<usize> {
    DIRECTIONS.iter().position(|&(long, short)| word == long || word == short)
}

/// Every word here is folded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    /// The words of motion lines and of objects' names.
    words: IndexSet<Box<str>, FxBuildHasher>,
    synonyms: IndexMap<Box<str>, Box<str>, FxBuildHasher>,
    /// For each meaning, the first word that stands for it.
    spellings: IndexMap<Box<str>, Box<str>, FxBuildHasher>,
}

impl Vocabulary {
    fn intern(&mut self, folded: &str) -> WordId {
        self.id(folded).unwrap_or_else(|| WordId::new(self.words.insert_full(folded.into()).0))
    }

    pub(super) fn trigger(&mut self, command: &str) -> Trigger {
        let command = fold(command);
        match &*command {
            "*" => Trigger::Any,
            "FORCED" => Trigger::Forced,
            "RPSLS_WON" => Trigger::Round { won: true },
            "RPSLS_LOST" => Trigger::Round { won: false },
            word => match word.bytes().position(|byte| byte == b' ') {
                Some(at) => Trigger::Pair(
                    self.intern(&fold(&word[..at])),
                    self.intern(&fold(&word[at + 1..])),
                ),
                None => Trigger::Word(self.intern(word)),
            },
        }
    }

    pub(super) fn learn_name(&mut self, name: &str) {
        for word in text::words(name) {
            self.intern(&fold(word));
        }
    }

    pub(super) fn learn_synonyms(&mut self, sources: &Sources, ast: &Ast) {
        for synonym in &ast.synonyms {
            let word = fold(sources.slice(synonym.word));
            // Every proof counts on being able to pick things up and put them down.
            if !matches!(&*word, "TAKE" | "DROP") {
                self.synonyms.insert(word.into(), fold(sources.slice(synonym.meaning)).into());
            }
        }
        for (word, meaning) in self.synonyms.iter().filter(|(word, _)| !word.contains(' ')) {
            self.spellings.entry(meaning.clone()).or_insert_with(|| word.clone());
        }
    }

    pub(crate) fn id(&self, word: &str) -> Option<WordId> {
        self.words.get_index_of(word).map(WordId::new)
    }

    pub(crate) fn word(&self, word: WordId) -> &str {
        &self.words[word.index()]
    }

    pub(crate) fn meaning(&self, word: &str) -> Option<&str> {
        self.synonyms.get(word).map(|meaning| &**meaning)
    }

    pub(crate) fn synonyms(&self) -> usize {
        self.synonyms.len()
    }

    pub(crate) fn knows(&self, word: &str) -> bool {
        self.words.contains(word) || self.synonyms.contains_key(word)
    }

    /// What to type to mean `words`, unless a synonym has taken a word and none gives it back.
    pub(crate) fn spell(&self, words: &[&str]) -> Option<String> {
        let spell = |word: &str| match self.meaning(word) {
            Some(meaning) if meaning != word => {
                self.spellings.get(word).map(|other| other.to_string())
            }
            _ => Some(word.to_string()),
        };
        let each: Option<Vec<String>> = words.iter().map(|word| spell(word)).collect();
        each.map(|each| each.join(" "))
            .or_else(|| self.spellings.get(&*words.join(" ")).map(|word| word.to_string()))
    }

    /// What to type to try the lines with this trigger. None if no command reaches them.
    pub(crate) fn command_for(&self, trigger: Trigger) -> Option<String> {
        let words = match trigger {
            Trigger::Word(word) => vec![self.word(word)],
            Trigger::Pair(verb, noun) => vec![self.word(verb), self.word(noun)],
            Trigger::Round { .. } => vec!["RPSLS"],
            Trigger::Any => {
                let idle =
                    ["WAIT".to_string()].into_iter().chain((2..).map(|n| format!("WAIT{n}")));
                return idle.into_iter().find(|word| !self.knows(word));
            }
            Trigger::Forced | Trigger::Remark | Trigger::Unreadable => return None,
        };
        self.spell(&words).filter(|_| !VERBS.contains(&words[0]))
    }
}
