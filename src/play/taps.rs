//! What a player can tap. It holds only what they have been shown, and does not tell what works.

use itertools::Itertools;
use serde::Serialize;

use super::Game;
use super::parser::words::{WORDY, words_in};
use crate::game;
use crate::text::{fold, printable};
use crate::world::vocabulary::{DIRECTIONS, direction};

/// Offered for every thing of a story.
const USUAL_VERBS: [&str; 10] =
    ["USE", "TALK TO", "OPEN", "CLOSE", "PUSH", "PULL", "READ", "SEARCH", "LIGHT", "WEAR"];
/// Each has a chip of its own.
const BUILT_IN: [&str; 7] = ["TAKE", "DROP", "EXAMINE", "LOOK", "WAIT", "TALK", "GO"];
const MOST_WORDS: usize = 24;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Taps {
    /// People and parts of the scene, which no list of objects names.
    scenery: Vec<String>,
    /// For any thing: the usual ones, and those of the story that the player has read.
    verbs: Vec<String>,
    /// Whole commands whose words the player has read.
    phrases: Vec<String>,
    /// Ways that the player knows of, and that are shut.
    blocked_exits: Vec<String>,
    /// To the question that is open; or the command that a hint has named.
    answers: Vec<String>,
    can_wait: bool,
}

impl Game<'_> {
    /// The player has read this.
    pub(crate) fn note_words(&mut self, text: &str) {
        let vocabulary = &self.world.vocabulary;
        let is_a_command = |word: &String| vocabulary.is_command_word(word) || word == "RPSLS";
        self.memory.words_read.extend(words_in(text).into_iter().filter(is_a_command));
    }

    /// `exits` are those that have a chip already.
    pub(crate) fn taps(&self, exits: &[String]) -> Taps {
        let shown = |words: Vec<String>| words.iter().map(|it| printable(it)).unique().collect();
        let here = self.scene();
        let answers = here.answers().into_iter().chain(self.hinted.clone());
        if !self.world.is_story() {
            return Taps { answers: shown(answers.collect()), ..Taps::default() };
        }
        let (vocabulary, scene) = (&self.world.vocabulary, here.words());
        let phrases = here.phrases().iter().map(|it| it.words.clone()).unique().collect_vec();
        let is_answer = |it: &&Vec<String>| {
            matches!(&*it.join(" "), "YES" | "NO") || here.label_of(it).is_some()
        };
        let is_mentioned = |way: &str| {
            let walked = self.memory.routes.get(&self.state.room());
            (way != "IN" && scene.iter().any(|word| word == way))
                || walked.is_some_and(|ways| ways.contains_key(way))
        };
        let blocked = DIRECTIONS.iter().map(|it| it.0.to_string()).filter(|way| {
            phrases.iter().any(|it| it[0] == *way) && !exits.contains(way) && is_mentioned(way)
        });
        let is_unusual = |word: &&String| {
            direction(word).is_none() && !BUILT_IN.iter().chain(&USUAL_VERBS).contains(&&***word)
        };
        let read = self.memory.words_read.iter().rev().filter(is_unusual);
        let verbs = read.clone().filter(|it| vocabulary.takes_a_noun(it)).take(MOST_WORDS);
        let words = read.filter(|it| vocabulary.phrase(it).is_some() || *it == "RPSLS");
        let spoken = phrases.iter().filter(|it| {
            it.len() > 1
                && here.sketch(it).is_any(WORDY)
                && here
                    .sketch(it)
                    .things
                    .iter()
                    .flat_map(|it| &it.written)
                    .all(|it| self.memory.words_read.contains(it))
        });
        let spoken = spoken.map(|it| it.join(" ")).take(MOST_WORDS);
        Taps {
            scenery: shown(self.scenery(&phrases, scene)),
            verbs: shown(
                USUAL_VERBS.map(String::from).into_iter().chain(verbs.cloned().sorted()).collect(),
            ),
            phrases: shown(words.take(MOST_WORDS).cloned().chain(spoken).sorted().collect()),
            blocked_exits: shown(blocked.collect()),
            answers: shown(
                answers.chain(phrases.iter().filter(is_answer).map(|it| it.join(" "))).collect(),
            ),
            can_wait: true,
        }
    }

    /// What the scene mentions, of the scenery and of the nouns of the lines in reach.
    fn scenery(&self, phrases: &[Vec<String>], scene: &[String]) -> Vec<String> {
        let (world, in_sight) = (self.world, game::in_sight(self.world, &self.state));
        let objects = in_sight.iter().filter(|&&it| world[it].is_scenery);
        let objects = objects.map(|&it| words_in(&fold(world.object_name(it))));
        let nouns = phrases
            .iter()
            .flat_map(|it| self.scene().sketch(it).things)
            .map(|it| it.written)
            .filter(|noun| {
                let is_listed = |it| in_sight.contains(it) && !world[*it].is_scenery;
                noun.first().is_some_and(|it| direction(it).is_none())
                    && !self.scene().things_called(noun).iter().any(is_listed)
            });
        let is_mentioned = |noun: &Vec<String>| noun.last().is_some_and(|it| scene.contains(it));
        objects.chain(nouns).filter(is_mentioned).map(|it| it.join(" ")).sorted().collect()
    }
}
