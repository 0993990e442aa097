//! The words that a world gives a meaning.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::command::standard::standardize;
use super::{ObjectId, PhraseId, Trigger};
use crate::diagnostic::Sources;
use crate::syntax::ast::Ast;
use crate::text::{self, fold};

/// These come before any line of a classic world.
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

pub(crate) fn is_article(word: &str) -> bool {
    matches!(word, "THE" | "A" | "AN")
}

/// Every word here is folded, and words are joined by one space.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    /// In a story, in their standard words.
    phrases: IndexSet<Box<str>, FxBuildHasher>,
    command_words: FxHashSet<Box<str>>,
    synonyms: IndexMap<Box<str>, Box<str>, FxBuildHasher>,
    /// For each word of a meaning, the synonyms that bring it in.
    bringers: FxHashMap<Box<str>, Vec<usize>>,
    /// The name of each object.
    nouns: Vec<Box<str>>,
    objects: FxHashMap<Box<str>, ObjectId>,
    /// The last word of each name, with its object unless that word ends several.
    heads: FxHashMap<Box<str>, Option<ObjectId>>,
    /// For each container and surface, IN or ON.
    holders: IndexMap<ObjectId, &'static str, FxBuildHasher>,
    /// The words of names, and of a story's synonyms.
    other_words: FxHashSet<Box<str>>,
    /// The most words in a name or on the left of a synonym.
    pub(crate) longest_run: usize,
    /// Each whole phrase of a story as it is written.
    written: FxHashMap<Box<str>, PhraseId>,
    /// How each trigger of a story is first written, less its `*`.
    spellings: FxHashMap<Trigger, Box<str>>,
}

impl Vocabulary {
    pub(super) fn new(sources: &Sources, ast: &Ast) -> Self {
        let mut vocabulary = Self { longest_run: 1, ..Self::default() };
        for synonym in &ast.synonyms {
            let [word, meaning] =
                [synonym.word, synonym.meaning].map(|side| text::folded_words(sources.slice(side)));
            if ast.story.is_some() {
                vocabulary.learn_run(&word);
            }
            let word = word.join(" ");
            // Every proof counts on being able to pick things up and put them down.
            if !matches!(&*word, "TAKE" | "DROP") && !meaning.is_empty() {
                vocabulary.synonyms.insert(word.into(), meaning.join(" ").into());
            }
        }
        for (index, meaning) in vocabulary.synonyms.values().enumerate() {
            for word in meaning.split(' ') {
                vocabulary.bringers.entry(word.into()).or_default().push(index);
            }
        }
        vocabulary
    }

    pub(super) fn learn_holder(&mut self, holder: ObjectId, preposition: &'static str) {
        self.holders.insert(holder, preposition);
    }

    /// The thing and the holder in `PUT COIN IN BOX`, if those are their own names.
    pub(super) fn putting(&self, words: &[String]) -> Option<(ObjectId, ObjectId)> {
        words.first().filter(|verb| *verb == "PUT" && !self.holders.is_empty())?;
        (2..words.len().min(2 + self.longest_run)).find_map(|at| {
            let holder = self.object(&words[at + 1..].join(" "))?;
            self.holders.get(&holder).filter(|&&preposition| preposition == words[at])?;
            Some((self.object(&words[1..at].join(" "))?, holder))
        })
    }

    pub(super) fn learn_run(&mut self, words: &[String]) {
        /// Longer runs are not looked for inside a command, which would cost their square.
        const LONGEST: usize = 16;
        self.longest_run = self.longest_run.max(words.len().min(LONGEST));
        self.other_words.extend(words.iter().map(|word| word.as_str().into()));
    }

    pub(super) fn learn_name(&mut self, object: ObjectId, name: &str) {
        let words = text::folded_words(name);
        self.learn_run(&words);
        if let Some(head) = words.last() {
            self.heads
                .entry(head.as_str().into())
                .and_modify(|it| *it = None)
                .or_insert(Some(object));
        }
        self.nouns.push(words.join(" ").into());
        self.objects.entry(words.join(" ").into()).or_insert(object);
    }

    fn intern(&mut self, phrase: &str) -> PhraseId {
        self.phrase(phrase).unwrap_or_else(|| {
            self.command_words.extend(phrase.split(' ').map(Box::from));
            PhraseId::new(self.phrases.insert_full(phrase.into()).0)
        })
    }

    pub(super) fn classic_trigger(&mut self, command: &str) -> Trigger {
        match &*fold(command) {
            "*" => Trigger::Otherwise,
            "FORCED" => Trigger::Forced,
            "RPSLS_WON" => Trigger::Round { won: true },
            "RPSLS_LOST" => Trigger::Round { won: false },
            word if !word.contains(' ') => Trigger::Phrase(self.intern(word)),
            _ => Trigger::Phrase(self.intern(&text::folded_words(command).join(" "))),
        }
    }

    /// None if it has a `*` in the middle.
    pub(super) fn story_trigger(&mut self, phrase: &str) -> Option<Trigger> {
        let mut words = text::folded_words(phrase);
        match &*words.join(" ") {
            "ANY" => return Some(Trigger::Any),
            "EACH_TURN" => return Some(Trigger::EachTurn),
            "DARK" => return Some(Trigger::Dark),
            "*" | "FORCED" | "RPSLS_WON" | "RPSLS_LOST" => {
                return Some(self.classic_trigger(phrase));
            }
            _ if words.iter().rev().skip(1).any(|word| word == "*") => return None,
            _ => {}
        }
        // A final `*` is read with the rest, as any further word would be.
        let mut standard = standardize(self, &words);
        let is_prefix = words.pop_if(|word| word == "*").is_some();
        if is_prefix {
            standard.pop();
        } else if standard == ["QUIT"] {
            standard.clone_from(&words);
        }
        let id = self.intern(&standard.join(" "));
        let trigger = if is_prefix { Trigger::Prefix(id) } else { Trigger::Phrase(id) };
        self.spellings.entry(trigger).or_insert_with(|| words.join(" ").into());
        if !is_prefix {
            self.written.insert(words.join(" ").into(), id);
        }
        self.other_words.extend(words.into_iter().map(Box::from));
        Some(trigger)
    }

    pub(crate) fn phrase(&self, phrase: &str) -> Option<PhraseId> {
        self.phrases.get_index_of(phrase).map(PhraseId::new)
    }

    pub(crate) fn text(&self, phrase: PhraseId) -> &str {
        &self.phrases[phrase.index()]
    }

    /// The whole phrase of a story's line that these very words are.
    pub(crate) fn verbatim(&self, words: &str) -> Option<PhraseId> {
        let standard = || self.phrase(words).filter(|&id| self.has(Trigger::Phrase(id)));
        self.written.get(words).copied().or_else(standard)
    }

    /// Whether a line of a story has this phrase or prefix.
    pub(crate) fn has(&self, trigger: Trigger) -> bool {
        self.spellings.contains_key(&trigger)
    }

    pub(crate) fn as_written(&self, trigger: Trigger) -> Option<&str> {
        self.spellings.get(&trigger).map(|words| &**words)
    }

    /// The object's name, in the words of a command.
    pub(crate) fn noun(&self, object: ObjectId) -> &str {
        &self.nouns[object.index()]
    }

    pub(crate) fn object(&self, noun: &str) -> Option<ObjectId> {
        self.objects.get(noun).copied()
    }

    /// The one object whose name ends in this word.
    pub(super) fn headed_by(&self, word: &str) -> Option<ObjectId> {
        *self.heads.get(word)?
    }

    pub(crate) fn meaning(&self, words: &str) -> Option<&str> {
        self.synonyms.get(words).map(|meaning| &**meaning)
    }

    pub(crate) fn synonyms(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.synonyms.iter().map(|(word, meaning)| (&**word, &**meaning))
    }

    /// The synonyms whose meaning holds `word`.
    pub(super) fn bringing(&self, word: &str) -> impl Iterator<Item = &str> {
        let synonyms = self.bringers.get(word).into_iter().flatten();
        synonyms.filter_map(|&index| Some(&**self.synonyms.get_index(index)?.0))
    }

    /// Whether some phrase starts with this word and goes on.
    pub(crate) fn takes_a_noun(&self, verb: &str) -> bool {
        self.phrases
            .iter()
            .any(|phrase| phrase.split_once(' ').is_some_and(|(first, _)| first == verb))
    }

    pub(crate) fn is_command_word(&self, word: &str) -> bool {
        self.command_words.contains(word)
    }

    /// The one word of the world that is this word but for its accents.
    pub(crate) fn with_accents(&self, word: &str) -> Option<&str> {
        if let Some(known) = self.other_words.get(word).or(self.command_words.get(word)) {
            return Some(known);
        }
        let bare = text::without_accents(word);
        let plain = self.other_words.get(&*bare).map(|it| &**it);
        let alike = self.other_words.iter().map(|it| &**it).filter(|it| !it.is_ascii());
        alike.filter(|it| text::without_accents(it) == bare).exactly_one().ok().or(plain)
    }

    pub(crate) fn knows(&self, word: &str) -> bool {
        self.is_command_word(word)
            || self.other_words.contains(word)
            || self.synonyms.contains_key(word)
    }
}
