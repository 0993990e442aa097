//! A command in a story: the lines that its standard words fit, then the built-in verbs.

use super::standard::{opening_synonym, standardize};
use super::{Command, Noun, Verb, meta_verb};
use crate::text::fold;
use crate::world::{Trigger, World};

pub(super) fn read(world: &World, typed: &[&str]) -> Command {
    let vocabulary = &world.vocabulary;
    let words: Vec<String> = typed.iter().map(|word| fold(word).into()).collect();
    let standard = match vocabulary.verbatim(&words.join(" ")) {
        Some(phrase) => vocabulary.text(phrase).split(' ').map(String::from).collect(),
        None => standardize(vocabulary, &words),
    };
    // A synonym of several words stands for the verb as a whole, and may bring what follows it.
    let (length, meaning) = opening_synonym(vocabulary, &words).unwrap_or((1, ""));
    let rest: Vec<&str> =
        meaning.split(' ').skip(1).chain(typed[length..].iter().copied()).collect();
    command(world, standard, &rest)
}

/// `rest` is what was typed after the first word.
pub(super) fn command(world: &World, words: Vec<String>, rest: &[&str]) -> Command {
    let (vocabulary, verb) = (&world.vocabulary, verb(world, &words, rest));
    let (mut triggers, mut start) = (Vec::new(), String::new());
    for (at, word) in words.iter().enumerate() {
        start.extend([if at == 0 { "" } else { " " }, word]);
        let Some(phrase) = vocabulary.phrase(&start) else { continue };
        triggers.push(Trigger::Prefix(phrase));
        triggers.extend((at + 1 == words.len()).then_some(Trigger::Phrase(phrase)));
    }
    triggers.retain(|&trigger| vocabulary.has(trigger));
    match verb {
        Some(Verb::Quit) => triggers.clear(),
        // These are about the game, or stand for other commands, which `ANY` then catches.
        Some(
            Verb::Help
            | Verb::Hint
            | Verb::Score
            | Verb::Exits
            | Verb::Undo
            | Verb::Restart
            | Verb::Save(_)
            | Verb::Restore(_)
            | Verb::Again,
        ) => {}
        _ => triggers.push(Trigger::Any),
    }
    Command { words, tiers: vec![triggers], verb }
}

fn verb(world: &World, words: &[String], rest: &[&str]) -> Option<Verb> {
    let noun = || {
        let standard = Noun::new(world, &[], &words[1..]);
        // Two names may differ only as numbers do, in `KEY 7` and `KEY 07`.
        let own = world.object_named(&rest.join(" "));
        let own = own.filter(|&object| world.vocabulary.noun(object) == words[1..].join(" "));
        Noun { object: own.or(standard.object), ..standard }
    };
    Some(match (words[0].as_str(), words.get(1).map(String::as_str)) {
        ("QUIT", None) => Verb::Quit,
        ("HELP", None) => Verb::Help,
        ("LOOK", None) => Verb::Look,
        ("LOOK", Some("AROUND")) if words.len() == 2 => Verb::Look,
        ("INVENTORY", None) => Verb::Inventory,
        ("WAIT", None) => Verb::Wait,
        ("SCORE", None) => Verb::Score,
        ("AGAIN", None) => Verb::Again,
        ("TAKE", _) => Verb::Take(noun()),
        ("DROP", _) => Verb::Drop(noun()),
        ("PUT", _) => {
            let (thing, holder) = world.vocabulary.putting(words)?;
            Verb::Put(thing, holder)
        }
        ("EXAMINE", _) => Verb::Examine(noun()),
        ("GO", Some("BACK")) if words.len() == 2 => Verb::Back,
        ("GO", Some("TO")) if rest.first().is_some_and(|word| fold(word) == "TO") => {
            Verb::GoTo(rest[1..].join(" "))
        }
        ("GO", Some("TO")) => Verb::GoTo(words[2..].join(" ")),
        _ => return meta_verb(words, rest),
    })
}
