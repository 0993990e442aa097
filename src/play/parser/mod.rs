//! The player's parser: a pure function from a scene and some words to what they mean.
//!
//! It only chooses among commands that exist, so it cannot change a proof. A command that already says
//! exactly what it means is left alone. Its English is in `words.txt`, `nouns.txt`, `idioms.txt` and the
//! world's families of verbs and prepositions.

mod answers;
mod diagnosis;
mod fit;
mod idioms;
mod intent;
mod lexicon;
mod likeness;
mod lists;
mod literal;
mod naming;
mod nouns;
mod offers;
mod pieces;
mod pronouns;
mod rooms;
mod scene;
mod sketch;
mod spelling;
mod tidy;
mod topics;
mod ways;
pub(super) mod words;

pub(super) use answers::Answer;
pub(super) use diagnosis::Diagnosis;
pub(super) use lexicon::Lexicon;
pub(super) use lists::List;
use nouns::Mention;
pub(super) use offers::{Offer, choices_in};
pub(super) use rooms::plain_name;
pub(super) use scene::{Context, Scene};
pub(super) use sketch::Sketch;
use words::Words;

use crate::world::command::{Command, Verb};
use crate::world::replies::Reply;
use crate::world::{LineId, ObjectId};

pub(super) enum Meaning {
    Command {
        command: Command,
        /// The player should be told how their words were taken.
        is_a_guess: bool,
        /// For an author: the lines that had the words first, and did not hold.
        passed_over: Vec<LineId>,
    },
    List(List),
    Question(Question),
    /// The player wants to talk to this person, about nothing in particular.
    Topics(ObjectId),
    /// With the thing that it speaks of.
    Refusal(Reply, Option<ObjectId>),
    /// This pronoun stands for nothing yet.
    Unclear(String),
}

pub(super) enum Question {
    /// The words that the answer follows.
    What(Words),
    Which(Words, Mention),
    /// The commands that the player may have meant.
    Between(Vec<Words>),
    Room,
}

impl Meaning {
    fn plainly(command: Command) -> Self {
        Self::Command { command, is_a_guess: false, passed_over: Vec::new() }
    }

    fn guessed(command: Command) -> Self {
        Self::Command { command, is_a_guess: true, passed_over: Vec::new() }
    }

    pub(super) fn command(&self) -> Option<&Command> {
        if let Self::Command { command, .. } = self { Some(command) } else { None }
    }
}

/// What one command means. `literal` is what it says, word for word.
pub(super) fn read(scene: &Scene, typed: &str, literal: &Command) -> Meaning {
    if !scene.is_exact(literal, typed) {
        let words = offers::with_its_get(literal.plain_words(scene.world, typed), typed);
        return understand(scene, words, literal);
    }
    let words = literal.plain_words(scene.world, typed);
    let speech =
        || scene.conversation(&words, literal).filter(|_| scene.line_for(literal).is_none());
    speech()
        .or_else(|| guess(scene, &words, literal))
        .unwrap_or_else(|| Meaning::plainly(literal.clone()))
}

/// The same for words that need no respelling.
pub(super) fn read_plain(scene: &Scene, words: &[String]) -> Meaning {
    understand(scene, words.into(), &scene.command(words))
}

fn understand(scene: &Scene, mut words: Words, literal: &Command) -> Meaning {
    if let Some(speech) = scene.conversation(&words, literal) {
        return speech;
    }
    let kept = scene.words_to_keep(literal).min(words.len());
    if let Err(pronoun) = scene.replace_pronouns(&mut words, kept) {
        return Meaning::Unclear(pronoun);
    }
    if scene.line_for(literal).is_none()
        && let Err(refusal) = scene.resolve_source(&mut words)
    {
        return refusal;
    }
    scene.list(&words, kept).unwrap_or_else(|| read_single(scene, &words, kept, literal))
}

/// What a command means that is no list. Its first `kept` words name no thing.
fn read_single(scene: &Scene, words: &[String], kept: usize, literal: &Command) -> Meaning {
    match scene.named(words, kept) {
        Ok(named) => {
            let command = named.unwrap_or_else(|| literal.clone());
            guess(scene, words, &command).unwrap_or(Meaning::plainly(command))
        }
        // Only one of the two keys may have anything to do with the door.
        Err(ambiguity) => guess(scene, words, literal)
            .filter(|it| it.command().is_some() && !matches!(literal.verb, Some(Verb::Examine(_))))
            .unwrap_or_else(|| Meaning::Question(Question::Which(words.into(), ambiguity))),
    }
}

/// The command for one noun of a list.
pub(super) fn read_item(scene: &Scene, list: &List, noun: &[String]) -> Meaning {
    let mut words = [&list.words[..list.run.start], noun, &list.words[list.run.end..]].concat();
    if scene.line_for(&scene.command(&words)).is_none()
        && let Err(refusal) = scene.resolve_source(&mut words)
    {
        return refusal;
    }
    read_single(scene, &words, list.run.start.min(words.len()), &scene.command(&words))
}

/// If the command falls flat, what its words were meant for: by an idiom, or by the lines in reach.
fn guess(scene: &Scene, words: &[String], command: &Command) -> Option<Meaning> {
    if !scene.falls_flat(command) {
        return None;
    }
    let paraphrase = idioms::paraphrase(words);
    if let Some(it) = &paraphrase
        && let Some(meaning) = by_idiom(scene, &it.words, it.needs_a_line)
    {
        return Some(meaning);
    }
    by_lines_in_reach(scene, words).or_else(|| by_another_verb(scene, words)).or_else(|| {
        let paraphrase = paraphrase?;
        let named = scene.named(&paraphrase.words, 1).ok().flatten();
        // `CHECK WALL` is refused as `EXAMINE WALL` is, unless the story has a refusal for it.
        let refused =
            named.filter(|_| !paraphrase.needs_a_line && scene.line_for(command).is_none());
        let is_to_move = paraphrase.words.len() == 1;
        by_lines_in_reach(scene, &paraphrase.words)
            .filter(|_| !is_to_move)
            .or(refused.map(Meaning::plainly))
    })
}

/// None unless the words do something as they are.
fn by_idiom(scene: &Scene, words: &[String], needs_a_line: bool) -> Option<Meaning> {
    if let Some(list @ Meaning::List(_)) = scene.list(words, 1) {
        return Some(list);
    }
    match scene.named(words, 1) {
        Ok(named) => {
            let is_taken = |it: &Command| {
                if needs_a_line { scene.has_phrase(it) } else { !scene.falls_flat(it) }
            };
            named.filter(is_taken).map(Meaning::plainly)
        }
        Err(ambiguity) => {
            (!needs_a_line).then(|| Meaning::Question(Question::Which(words.into(), ambiguity)))
        }
    }
}

fn by_lines_in_reach(scene: &Scene, words: &[String]) -> Option<Meaning> {
    Some(match &intent::readings(scene, words)[..] {
        [] => return None,
        [reading] if reading.is_obvious => Meaning::plainly(scene.command(&reading.words)),
        [reading] => Meaning::guessed(scene.command(&reading.words)),
        several => Meaning::Question(Question::Between(
            several.iter().map(|it| it.words.clone()).collect(),
        )),
    })
}

/// `ASK DOT FOR STOUT` as `BUY STOUT`, and `TAPE UP SUIT` as `USE TAPE ON SUIT`.
fn by_another_verb(scene: &Scene, words: &[String]) -> Option<Meaning> {
    let typed = scene.sketch(words);
    if typed.is("ASK") && !typed.is_negated {
        return scene.purchase(&words[words.iter().position(|word| word == "FOR")? + 1..]);
    }
    let is_held = scene.things_called(&words[..1]).iter().any(|&it| scene.state.holds(it));
    let [thing] = &typed.things[..] else { return None };
    let using = [&["USE".into(), words[0].clone(), "ON".into()], &*thing.written].concat();
    let is_plain = typed.families.is_empty()
        && !typed.is_negated
        && matches!(thing.relation, None | Some("UP"));
    // The built-in PUT is no use of a tool.
    let is_a_line = |it: &Meaning| it.command().is_some_and(|it| scene.line_for(it).is_some());
    (is_held && is_plain).then(|| by_lines_in_reach(scene, &using)).flatten().filter(is_a_line)
}
