//! What a typed command means, before anything about the state is known.

use itertools::Itertools;

use crate::text::{self, fold};
use crate::world::{FactId, World};

/// Longer input is refused.
pub(crate) const LIMIT: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Quit,
    Help,
    Look(Directions),
    Inventory,
    Take(Directions),
    Drop(Directions),
    /// For the world's lines first, then for the verbs that we add, then for `*`.
    Other(Directions),
}

/// The words of a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Directions {
    /// Folded, with synonyms applied and filler skipped. Never empty.
    pub(crate) meant: Vec<String>,
    /// What was typed after the verb.
    pub(crate) typed: Vec<String>,
    /// It began with a `GO` that was skipped.
    pub(crate) go: bool,
}

pub(crate) fn is_article(word: &str) -> bool {
    matches!(word, "THE" | "A" | "AN")
}

impl Command {
    /// None if there are no words.
    pub(crate) fn parse(world: &World, input: &str) -> Option<Self> {
        let vocabulary = &world.vocabulary;
        let typed: Vec<String> = text::words(input).map(String::from).collect();
        let (mut meant, mut go, mut verb_at) = (Vec::new(), false, 0);
        for (at, word) in typed.iter().enumerate() {
            let word = fold(word);
            for word in vocabulary.meaning(&word).unwrap_or(&word).split(' ') {
                let is_go = word == "GO" && meant.is_empty();
                if (is_go || is_article(word)) && vocabulary.id(word).is_none() {
                    go |= is_go;
                } else {
                    verb_at = if meant.is_empty() { at } else { verb_at };
                    meant.push(word.to_string());
                }
            }
        }
        if meant.is_empty() {
            meant.push(fold(typed.first()?).into());
        }
        let words = Directions { meant, typed: typed[verb_at + 1..].to_vec(), go };
        Some(match words.verb() {
            "QUIT" => Self::Quit,
            "HELP" => Self::Help,
            "INVENTORY" => Self::Inventory,
            "LOOK" => Self::Look(words),
            "TAKE" => Self::Take(words),
            "DROP" => Self::Drop(words),
            _ => Self::Other(words),
        })
    }
}

impl Directions {
    /// None unless `input` is a command for the world's lines.
    pub(crate) fn parse(world: &World, input: &str) -> Option<Self> {
        if let Command::Other(words) = Command::parse(world, input)? { Some(words) } else { None }
    }

    /// The command without its verb: `UP LAMP`, of `PICK UP LAMP`. There must be a second word.
    pub(crate) fn rest(&self) -> Self {
        let typed = self.typed.iter().skip(1).cloned().collect();
        Self { meant: self.meant[1..].to_vec(), typed, go: false }
    }

    pub(crate) fn verb(&self) -> &str {
        &self.meant[0]
    }

    /// The words after the verb.
    pub(crate) fn noun(&self) -> String {
        self.meant[1..].join(" ")
    }

    /// The object that the words after the verb name. Its own name beats a synonym, so that
    /// every object can be taken and dropped.
    pub(crate) fn object(&self, world: &World) -> Option<FactId> {
        let bare = self.typed.iter().skip_while(|word| is_article(&fold(word))).join(" ");
        [self.typed.join(" "), bare, self.noun()].iter().find_map(|name| world.object_named(name))
    }
}

/// Cuts a line into commands at `.` and `,`, but never inside a word of the world or the name of
/// a saved game.
pub(crate) fn split(world: &World, line: &str) -> Vec<String> {
    const STOPS: [char; 2] = ['.', ','];
    let knows = |word: &str| world.vocabulary.knows(&fold(word));
    let mut commands: Vec<Vec<&str>> = vec![Vec::new()];
    for token in text::words(line) {
        let verb = commands.last().and_then(|words| words.first()).map(|verb| fold(verb));
        let is_name = matches!(verb.as_deref(), Some("SAVE" | "RESTORE"));
        let stem = token.trim_end_matches(STOPS);
        let parts = if !token.contains(STOPS)
            || knows(token)
            || (is_name && stem.is_empty() && token.len() > 1)
        {
            vec![token]
        } else if is_name || knows(stem) {
            [stem, ""][..1 + usize::from(stem != token)].to_vec()
        } else {
            token.split(STOPS).collect()
        };
        for (at, part) in parts.into_iter().enumerate() {
            if at > 0 {
                commands.push(Vec::new());
            }
            if let Some(words) = commands.last_mut().filter(|_| !part.is_empty()) {
                words.push(part);
            }
        }
    }
    commands.iter().filter(|words| !words.is_empty()).map(|words| words.join(" ")).collect()
}
