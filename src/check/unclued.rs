//! A word that every win needs, and that no text can have shown by then.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::game::{self, Event, State};
use crate::prove::{Budget, Detail, Goal, Mark, Prover, Questions, Witness};
use crate::text::{self, brief, fold, without_accents};
use crate::world::command::Command;
use crate::world::vocabulary::{direction, is_article};
use crate::world::{Condition, Destination, LineId, Location, Need, Place, RoomId, Trigger, World};

pub(super) static UNCLUED: Lint = Lint {
    code: "unclued",
    severity: Severity::Warning,
    about: "It is proved that no play wins without a certain word, and that no text can show it before it \
        is needed. It may be a password, a topic, a code of three digits or more, or a verb outside every \
        family. Mention it in a text that can be read in time, or give the line another phrase. If it is the \
        answer to a riddle, write `# advc: allow(unclued)` on the line.",
    bad: Example::rooms("[story]\n\n1\nHall\nA door with no handle.\n-----\nSAY FRIEND: WIN\n"),
    good: Example::rooms("[story]\n\n1\nHall\nA door, marked FRIEND.\n-----\nSAY FRIEND: WIN\n"),
    ..Lint::PLAIN
};

/// A shorter number can be found by trying.
const SHORTEST_CODE: usize = 3;

pub(super) fn report(
    world: &World,
    goal: &Goal,
    win: &Witness,
    budget: &mut Budget,
) -> Vec<Diagnostic> {
    let Some(mut state) =
        world.start.filter(|_| world.is_story()).map(|room| State::new(world, room))
    else {
        return Vec::new();
    };
    let mut read = Reading::new(world);
    read.note(game::begin(world, &mut state).unwrap_or_default().events);
    let mut suspects = Vec::new();
    for action in win.actions() {
        suspects
            .extend(action.line().and_then(|line| Some((line, secrets(world, line, &read.text)?))));
        read.note(game::apply(world, &mut state, action).unwrap_or_default().events);
    }
    let finding = |(line, words): (LineId, Vec<String>)| {
        let words = text::list(words.iter().map(|word| brief(word)), "or");
        Diagnostic::new(&UNCLUED, world.syntax(line).span, format!("a win needs the word {words}, and no text shows it in time"))
            .subject(world.owner_id(world[line].owner))
            .label("nothing that can be read before this mentions it")
            .help("mention it, give the line another phrase, or accept a riddle with `# advc: allow(unclued)` here")
    };
    let suspects = suspects.into_iter().unique_by(|it| it.1.clone());
    suspects
        .filter(|(_, words)| is_proved_unclued(world, goal, words, budget))
        .map(finding)
        .collect()
}

/// All that has been printed along a play, or that only had to be looked at.
struct Reading<'w> {
    world: &'w World,
    text: String,
    rooms: Vec<bool>,
}

fn comparable(text: &str) -> String {
    // A code may be written 7-4-2.
    without_accents(&fold(text)).replace(['-', ' ', ',', '.', '\n'], "")
}

fn mentions(text: &str, word: &str) -> bool {
    let word = comparable(word);
    let root = word.trim_end_matches(['S', 'E', 'Y']);
    text.contains(if root.len() < 3 { &word } else { root })
}

fn text_of(world: &World, line: LineId) -> &str {
    world.syntax(line).text.map_or("", |span| world.slice(span))
}

fn room_text(world: &World, room: RoomId) -> String {
    format!("{}\0{}", world.room_name(room).unwrap_or_default(), world.description(room))
}

impl<'w> Reading<'w> {
    fn new(world: &'w World) -> Self {
        let story = &world.story;
        let opening =
            [story.title.as_deref(), story.blurb.as_deref(), story.intro.map(|it| world.slice(it))];
        // A thing's names are taken to be known wherever it is, so that a doubt is never an alarm.
        let things = world.object_ids().flat_map(|it| {
            [
                world.object_name(it).into(),
                world.object_description(it),
                world[it].nature.aliases.concat().join(" "),
            ]
        });
        let texts = opening
            .into_iter()
            .flatten()
            .chain(story.replies.replacements())
            .map(String::from)
            .chain(things);
        Self {
            world,
            text: comparable(&{ texts }.join("\0")),
            rooms: vec![false; world.rooms.len()],
        }
    }

    fn note(&mut self, events: Vec<Event>) {
        let world = self.world;
        for event in events {
            let texts = match event {
                Event::Fired(line, _) => text_of(world, line).into(),
                Event::Entered(view)
                    if !std::mem::replace(&mut self.rooms[view.room.index()], true) =>
                {
                    let plain = world.own_lines(view.room).filter(|&line| {
                        world[line].needs.is_empty() && !world[line].takes_a_turn()
                    });
                    plain
                        .map(|line| text_of(world, line).into())
                        .chain([room_text(world, view.room)])
                        .join("\0")
                }
                _ => continue,
            };
            self.text.extend(["\0", &comparable(&texts)]);
        }
    }
}

/// For each phrase of the line, a word that must be known and is not in what was `read`. None if some
/// phrase has none.
fn secrets(world: &World, line: LineId, read: &str) -> Option<Vec<String>> {
    let is_clued = |word: &str| {
        mentions(read, word)
            || world.vocabulary.synonyms().any(|(other, meaning)| {
                meaning == word && (mentions(read, other) || is_of_a_family(world, other))
            })
    };
    let secret =
        |trigger| secret_words(world, line, trigger).into_iter().find(|word| !is_clued(word));
    world[line]
        .triggers()
        .map(secret)
        .collect::<Option<Vec<_>>>()
        .map(|words| words.into_iter().unique().collect())
}

fn is_of_a_family(world: &World, verb: &str) -> bool {
    let mut verbs =
        world.story.families.iter().flat_map(|it| it.verbs.iter().chain(&it.with_two_things));
    verbs.any(|it| it[0] == without_accents(verb))
}

/// The words of a phrase that no parser could supply.
fn secret_words(world: &World, line: LineId, trigger: Trigger) -> Vec<String> {
    let (Trigger::Phrase(id) | Trigger::Prefix(id)) = trigger else { return Vec::new() };
    let words = text::folded_words(world.vocabulary.text(id));
    let Some(verb) = words.first().filter(|_| !world.is_standard(line)) else { return Vec::new() };
    let is_speech = world
        .story
        .families
        .iter()
        .any(|it| it.name == "SAY" && it.verbs.contains(&vec![verb.clone()]));
    let said = words
        .iter()
        .position(|word| word == "ABOUT")
        .or(is_speech.then_some(0))
        .map_or(&[][..], |at| &words[at + 1..]);
    let said = said
        .iter()
        .take_while(|word| *word != "TO")
        .filter(|word| !is_article(word) && !is_of_a_family(world, word));
    let codes = words.iter().filter(|word| text::is_number(word) && word.len() >= SHORTEST_CODE);
    // USE reaches a line that is about two things.
    let needs_a_tool = |need: &Need| {
        need.holds
            && matches!(need.condition, Condition::Object(it, Location::Fixed(Place::Held)) if !words.ends_with(&text::folded_words(world.vocabulary.noun(it))))
    };
    let is_a_use =
        words.len() > 3 || (words.len() > 1 && world[line].needs.iter().any(needs_a_tool));
    let is_ours = direction(verb).is_some()
        || text::is_number(verb)
        || Command::of_plain_words(world, &words).verb.is_some();
    let verb = Some(verb).filter(|verb| !is_ours && !is_a_use && !is_of_a_family(world, verb));
    verb.into_iter()
        .chain(said.filter(|word| !text::is_number(word)))
        .chain(codes)
        .cloned()
        .collect()
}

/// Without the lines that take one of the words, the game cannot be won and no text with one is reached.
fn is_proved_unclued(world: &World, goal: &Goal, words: &[String], budget: &mut Budget) -> bool {
    if budget.spend(20 * world.lines.len()).is_err() {
        return false;
    }
    let takes_one = |line: LineId| {
        world[line]
            .triggers()
            .all(|it| secret_words(world, line, it).iter().any(|word| words.contains(word)))
    };
    let mut ignorant = world.clone();
    ignorant.plays.clear();
    for line in world.line_ids().filter(|&line| takes_one(line)) {
        let line = &mut ignorant.lines[line.index()];
        (line.destination, line.effects) = (Destination::Stay, Box::default());
    }
    let has_one = |text: &str| words.iter().any(|word| mentions(&comparable(text), word));
    let rooms = world.places().filter(|&room| has_one(&room_text(world, room))).map(Mark::Entered);
    let lines = world
        .line_ids()
        .filter(|&line| !takes_one(line) && has_one(text_of(world, line)))
        .collect_vec();
    let prover = Prover::new(&ignorant, goal.clone(), Detail::WhatChanges);
    if !matches!(budget.share(4, |it| prover.first_win(0, it)), Ok(None)) {
        return false;
    }
    let mut clues = rooms.chain(lines.iter().map(|&line| Mark::Fired(line))).peekable();
    if clues.peek().is_none() {
        return true;
    }
    let prover = Prover::new(&ignorant, Goal::default(), Detail::EveryLine);
    let survey = budget.share(3, |it| prover.inquire(Questions::Reach, true, it)).survey;
    clues.all(|clue| survey.is_impossible(clue))
}
