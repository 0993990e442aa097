//! The way back from a line to what a player types. Each guess is put through [`Command::read`],
//! so no rule of the reading is repeated here.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::classic::other_spelling;
use super::{Command, LIMIT, Verb};
use crate::text::fold;
use crate::world::vocabulary::DIRECTIONS;
use crate::world::{ObjectId, Trigger, World};

/// Real words that are none of our verbs, for a line that takes any other.
const IDLE_VERBS: [&str; 12] = [
    "WAIT", "THINK", "HUM", "SIGH", "YAWN", "PONDER", "BLINK", "SHRUG", "WHISTLE", "STRETCH",
    "FIDGET", "DAWDLE",
];
const THROWS: [&str; 5] = ["ROCK", "PAPER", "SCISSORS", "LIZARD", "SPOCK"];
const IDLE_NOUNS: [&str; 4] = ["SOMETHING", "ANYTHING", "STUFF", "WHATEVER"];

/// A word that means nothing in this world. As a noun, it follows a phrase that ends in `*`.
pub(crate) fn idle_word(world: &World, as_noun: bool) -> String {
    let real = if as_noun { &IDLE_NOUNS[..] } else { &IDLE_VERBS[usize::from(world.is_story())..] };
    let hums = (2..).map(|length| format!("H{}", "M".repeat(length)));
    let mut words = real.iter().map(|word| word.to_string()).chain(hums);
    words.find(|word| !world.vocabulary.knows(word)).unwrap_or_default()
}

#[derive(Debug)]
pub(crate) struct Spelling {
    pub(crate) typed: String,
    pub(crate) command: Command,
}

pub(crate) struct Spellings<'w> {
    world: &'w World,
    known: FxHashMap<Trigger, Rc<[Spelling]>>,
}

impl<'w> Spellings<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        Self { world, known: FxHashMap::default() }
    }

    /// Commands that try the lines with this trigger, plainest first. Whenever any command at all
    /// would fire such a line, one of these does. For a round, they start one.
    pub(crate) fn of(&mut self, trigger: Trigger) -> Rc<[Spelling]> {
        let world = self.world;
        Rc::clone(self.known.entry(trigger).or_insert_with(|| find(world, trigger).into()))
    }

    /// A command for one of our own verbs, whose word a synonym may have taken.
    pub(crate) fn of_verb(&self, word: &str, is_it: impl Fn(&Verb) -> bool) -> Option<Spelling> {
        let mut spellings =
            ways_to_say(self.world, word).filter_map(|typed| read(self.world, typed));
        spellings.find(|it| it.command.verb.as_ref().is_some_and(&is_it))
    }

    /// RPSLS and its synonyms, each followed by `throw`. Without a throw they start a match.
    pub(crate) fn of_round(&self, throw: &str) -> impl Iterator<Item = Spelling> {
        let typed = ways_to_say(self.world, "RPSLS").map(move |start| format!("{start} {throw}"));
        let read = typed.filter_map(|typed| read(self.world, typed.trim_end().into()));
        read.filter(move |it| it.command.verb == Some(Verb::Rpsls(throw.into())))
    }

    /// TAKE, or else DROP. None only if the name is too long to type.
    pub(crate) fn of_handling(&self, object: ObjectId, takes: bool) -> Option<Spelling> {
        let verb = if takes { "TAKE" } else { "DROP" };
        read(self.world, format!("{verb} {}", fold(self.world.object_name(object))))
    }

    /// None if the names are too long to type, or can be parted in another way.
    pub(crate) fn of_putting(&self, thing: ObjectId, holder: ObjectId) -> Option<Spelling> {
        let (world, nouns) = (self.world, &self.world.vocabulary);
        let preposition = world[holder].preposition();
        let typed = format!("PUT {} {preposition} {}", nouns.noun(thing), nouns.noun(holder));
        read(world, typed).filter(|it| it.command.verb == Some(Verb::Put(thing, holder)))
    }

    pub(crate) fn of_waiting(&self) -> Option<Spelling> {
        ["WAIT", "Z"].into_iter().find_map(|word| self.of_verb(word, |verb| *verb == Verb::Wait))
    }
}

fn read(world: &World, typed: String) -> Option<Spelling> {
    let command = Command::read(world, &typed).filter(|_| typed.len() <= LIMIT)?;
    Some(Spelling { typed, command })
}

fn find(world: &World, trigger: Trigger) -> Vec<Spelling> {
    let tries_it = |spelling: &Spelling| match trigger {
        Trigger::Round { .. } => matches!(spelling.command.verb, Some(Verb::Rpsls(_))),
        _ => spelling.command.all_tiers().any(|tier| tier.contains(&trigger)),
    };
    // Most words mean themselves, and need no guessing.
    let plain = if let Trigger::Phrase(phrase) = trigger {
        Some(world.vocabulary.text(phrase).to_string())
    } else {
        None
    };
    let guesses = plain
        .filter(|_| !world.is_story())
        .into_iter()
        .chain(std::iter::once_with(|| guesses(world, trigger)).flatten());
    let mut found: Vec<Spelling> = Vec::new();
    for spelling in guesses.filter_map(|typed| read(world, typed)).filter(tries_it) {
        if found.iter().any(|known| known.command.tiers == spelling.command.tiers) {
            continue;
        }
        // Nothing can come before a first tier that holds it alone.
        let is_unrivalled = spelling.command.all_tiers().next() == Some(&[trigger]);
        if is_unrivalled {
            return vec![spelling];
        }
        found.push(spelling);
    }
    found
}

fn guesses(world: &World, trigger: Trigger) -> Box<dyn Iterator<Item = String> + '_> {
    let written = world.vocabulary.as_written(trigger).map(String::from);
    match trigger {
        Trigger::Phrase(_) if world.is_story() => Box::new(written.into_iter()),
        Trigger::Phrase(phrase) => Box::new(classic_guesses(world, world.vocabulary.text(phrase))),
        Trigger::Prefix(_) => {
            let longer =
                written.as_ref().map(|start| format!("{start} {}", idle_word(world, true)));
            Box::new(written.into_iter().chain(longer))
        }
        Trigger::Any | Trigger::Otherwise => Box::new([idle_word(world, false)].into_iter()),
        Trigger::Round { .. } => Box::new(ways_to_say(world, "RPSLS").flat_map(|start| {
            let rounds = THROWS.map(|throw| format!("{start} {throw}"));
            std::iter::once(start).chain(rounds)
        })),
        _ => Box::new(std::iter::empty()),
    }
}

/// The word itself, and whatever else may come to hold it.
fn ways_to_say<'a>(world: &'a World, word: &'a str) -> impl Iterator<Item = String> + 'a {
    let others =
        DIRECTIONS.iter().flat_map(|&(long, short)| [long, short]).chain(["X", "L", "I", "Z"]);
    let respelt = others.filter(move |other| other_spelling(world, other) == Some(word));
    let direct = std::iter::once(word).chain(respelt);
    direct
        .flat_map(|word| std::iter::once(word).chain(world.vocabulary.bringing(word)))
        .map(String::from)
}

fn classic_guesses<'a>(world: &'a World, phrase: &'a str) -> impl Iterator<Item = String> + 'a {
    let (verb, noun) = phrase.split_once(' ').unzip();
    let verb = verb.unwrap_or(phrase);
    let is_examine =
        world.vocabulary.meaning("EXAMINE").unwrap_or("EXAMINE").split(' ').next() == Some(verb);
    let looks = ways_to_say(world, "LOOK").filter(move |_| is_examine);
    let looks = looks.flat_map(|look| [format!("{look} AT"), look]);
    // A synonym may stand for `GET IN`, or for nothing but `IN`.
    let gets = std::iter::once(verb)
        .chain(world.vocabulary.bringing(verb))
        .map(|way| format!("GET {way}"));
    let starts = ways_to_say(world, verb).chain(looks).chain(gets);
    // Filler in front keeps the literal words from meaning another line.
    let starts = starts.collect_vec();
    let starts = ["", "THE ", "A ", "AN ", "GO "]
        .into_iter()
        .cartesian_product(starts)
        .map(|(filler, start)| format!("{filler}{start}"));
    starts.flat_map(move |start| {
        let nouns = noun.into_iter().flat_map(|noun| ways_to_say(world, noun));
        let whole = nouns.map(|noun| format!("{start} {noun}")).collect_vec();
        whole.into_iter().chain([start])
    })
}
