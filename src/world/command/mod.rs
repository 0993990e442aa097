//! What a typed command means, before anything about the state is known. Play, the witnesses and
//! the prover's lowering all read commands here.

mod classic;
mod spelling;
pub(super) mod standard;
mod story;

pub(crate) use spelling::{Spelling, Spellings, idle_word};

use super::vocabulary::is_article;
use super::{ObjectId, Trigger, World};
use crate::text::{self, fold};

/// Longer input is refused.
pub(crate) const LIMIT: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    /// Folded, with synonyms applied and filler skipped. Never empty.
    pub(crate) words: Vec<String>,
    /// Tried in turn. Within a tier, the first line from the top that has any of its triggers fires.
    pub(crate) tiers: Vec<Vec<Trigger>>,
    /// Answers if no line does. Without one, the `*` lines have their turn.
    pub(crate) verb: Option<Verb>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Take(Noun),
    Drop(Noun),
    /// The first into a container, or onto a surface.
    Put(ObjectId, ObjectId),
    Examine(Noun),
    /// Examines the thing if it is in sight, and otherwise looks around.
    LookAt(Noun),
    Look,
    Inventory,
    Wait,
    Score,
    Again,
    Exits,
    Back,
    GoTo(String),
    Undo,
    Restart,
    Save(String),
    Restore(String),
    Hint,
    Help,
    Rpsls(String),
    Quit,
}

impl Verb {
    pub(crate) fn looks_around(&self) -> bool {
        matches!(self, Self::Look) || matches!(self, Self::LookAt(noun) if noun.words.is_empty())
    }
}

/// The words after a verb.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Noun {
    pub(crate) words: Vec<String>,
    /// The object whose name they are.
    pub(crate) object: Option<ObjectId>,
}

impl Noun {
    /// An object's own name beats a synonym, so that every object can be taken and dropped.
    fn new(world: &World, typed: &[&str], words: &[String]) -> Self {
        let articles = typed.iter().take_while(|word| is_article(&fold(word))).count();
        let own = [typed, &typed[articles..]]
            .into_iter()
            .find_map(|it| world.object_named(&it.join(" ")));
        Self {
            words: words.into(),
            object: own.or_else(|| world.vocabulary.object(&words.join(" "))),
        }
    }
}

impl Command {
    /// None if there are no words.
    pub(crate) fn read(world: &World, typed: &str) -> Option<Self> {
        let typed: Vec<&str> = text::words(typed).filter(|word| !fold(word).is_empty()).collect();
        typed.first()?;
        Some(if world.is_story() {
            story::read(world, &typed)
        } else {
            classic::read(world, &typed)
        })
    }

    /// The words of a command, with its nouns still as the player gave them.
    pub(crate) fn plain_words(&self, world: &World, typed: &str) -> Vec<String> {
        match &self.verb {
            _ if world.is_story() => {
                standard::plain_words(&world.vocabulary, &text::folded_words(typed))
            }
            Some(Verb::Take(noun)) => [&["TAKE".into()], &*noun.words].concat(),
            Some(Verb::Drop(noun)) => [&["DROP".into()], &*noun.words].concat(),
            Some(Verb::Examine(noun) | Verb::LookAt(noun)) => {
                [&["EXAMINE".into()], &*noun.words].concat()
            }
            _ => self.words.clone(),
        }
    }

    /// The command that plain words make. There is at least one.
    pub(crate) fn of_plain_words(world: &World, words: &[String]) -> Self {
        if world.is_story() {
            return story::command(world, standard::with_full_names(&world.vocabulary, words), &[]);
        }
        classic::read(world, &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub(crate) fn noun(&self) -> Option<&Noun> {
        match self.verb.as_ref()? {
            Verb::Take(noun) | Verb::Drop(noun) | Verb::Examine(noun) | Verb::LookAt(noun) => {
                Some(noun)
            }
            _ => None,
        }
    }

    /// The other triggers of a story that fit every command which this one fits.
    pub(crate) fn wider_than(world: &World, trigger: Trigger) -> Vec<Trigger> {
        let words = |phrase| world.vocabulary.text(phrase).split(' ').map(String::from).collect();
        let mut wider = match trigger {
            Trigger::Phrase(phrase) | Trigger::Prefix(phrase) => {
                story::command(world, words(phrase), &[]).tiers.concat()
            }
            Trigger::Otherwise => vec![Trigger::Any],
            _ => Vec::new(),
        };
        wider.retain(|&other| other != trigger && !matches!(other, Trigger::Phrase(_)));
        wider
    }

    /// Every tier, the last being that of the `*` lines if they have a turn.
    pub(crate) fn all_tiers(&self) -> impl Iterator<Item = &[Trigger]> {
        let otherwise = self.verb.is_none().then_some(&[Trigger::Otherwise][..]);
        self.tiers.iter().map(Vec::as_slice).chain(otherwise)
    }
}

/// The verbs that mean the same in every world. `rest` is what was typed after the first word.
fn meta_verb(words: &[String], rest: &[&str]) -> Option<Verb> {
    Some(match (words[0].as_str(), words.len()) {
        ("EXITS", 1) => Verb::Exits,
        ("BACK", 1) => Verb::Back,
        ("UNDO", 1) => Verb::Undo,
        ("RESTART", 1) => Verb::Restart,
        ("HINT" | "HINTS", 1) => Verb::Hint,
        ("GOTO", _) => Verb::GoTo(rest.join(" ")),
        ("SAVE", _) => Verb::Save(rest.join(" ")),
        ("RESTORE", _) => Verb::Restore(rest.join(" ")),
        ("RPSLS", _) => Verb::Rpsls(rest.join(" ")),
        _ => return None,
    })
}
