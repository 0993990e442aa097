//! What a player can tap. It holds only what they have been shown, and does not tell what works:
//! every thing has the same verbs, in every room, whatever its lines need.

use itertools::Itertools;
use serde::Serialize;

use super::Game;
use super::parser::words::{SPEAKING, Words, is_particle, stem, stems};
use super::parser::{Offer, Scene, Sketch};
use crate::text::{self, printable};
use crate::world::Trigger;
use crate::world::vocabulary::{DIRECTIONS, direction};

/// Offered first, for every thing of a story. USE reaches most other lines.
const USUAL_VERBS: [&str; 10] =
    ["USE", "TALK TO", "OPEN", "CLOSE", "PUSH", "PULL", "READ", "SEARCH", "LIGHT", "WEAR"];
/// So are these, in a story that has them, since nobody means them by USE.
const UNUSUAL_USES: [&str; 3] = ["BUY", "LISTEN", "SMELL"];
/// Each has a chip of its own.
const BUILT_IN: [&str; 6] = ["TAKE", "DROP", "EXAMINE", "LOOK", "WAIT", "INVENTORY"];
const MOST_WORDS: usize = 48;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Taps {
    /// People and parts of the scene, which no list of objects names.
    scenery: Vec<String>,
    verbs: Vec<String>,
    /// The story's other verbs: those of a family, and those that the player has read.
    more_verbs: Vec<String>,
    /// Each person here, with the topics that TOPICS would list.
    topics: Vec<(String, Vec<String>)>,
    /// Whole commands that no thing and verb make, and whose words the player has read.
    phrases: Vec<String>,
    /// The words of each command here that ends in a number.
    keypads: Vec<String>,
    /// Ways that the player knows of, and that are shut.
    blocked_exits: Vec<String>,
    /// To the question that is open; or the command that a hint has named.
    answers: Vec<String>,
    can_wait: bool,
}

/// The outline of each phrase that the author wrote, wherever it applies.
pub(super) struct Repertoire(Vec<(Words, Sketch)>);

fn shown(words: impl IntoIterator<Item = String>) -> Vec<String> {
    words.into_iter().map(|it| printable(&it)).unique().take(MOST_WORDS).collect()
}

impl Game<'_> {
    /// The player has read this.
    pub(crate) fn note_words(&mut self, text: &str) {
        let vocabulary = &self.world.vocabulary;
        let forms = stems(text).into_iter().flat_map(|word| [format!("{word}S"), word]);
        self.memory
            .words_read
            .extend(forms.filter(|word| vocabulary.is_command_word(word) || word == "RPSLS"));
    }

    /// `exits` are those that have a chip already.
    pub(crate) fn taps(&self, exits: &[String]) -> Taps {
        let scene = self.scene();
        let answers = scene.answers().into_iter().chain(self.hinted.clone());
        if !self.world.is_story() {
            return Taps { answers: shown(answers), ..Taps::default() };
        }
        let phrases = scene.phrases().iter().map(|it| &it.words);
        let choices = phrases
            .filter(|it| matches!(&*it.join(" "), "YES" | "NO") || scene.label_of(it).is_some());
        let (scenery, verbs) = (self.scenery(&scene), self.story_verbs());
        let (first, more): (Vec<_>, Vec<_>) =
            verbs.into_iter().partition(|it| UNUSUAL_USES.contains(&&**it));
        let topics = |person| {
            (
                printable(&self.label(person)),
                shown(scene.known_topics(person).iter().map(|it| it.join(" "))),
            )
        };
        Taps {
            verbs: shown(USUAL_VERBS.map(String::from).into_iter().chain(first)),
            more_verbs: shown(more),
            topics: scene.persons_in_sight().into_iter().map(topics).collect(),
            phrases: shown(
                self.whole_commands(&scene, &scenery).into_iter().filter(|it| !exits.contains(it)),
            ),
            keypads: shown(scene.offers().iter().filter_map(|it| self.keypad(it))),
            scenery: shown(scenery.iter().map(|it| it.join(" "))),
            blocked_exits: shown(self.blocked_exits(&scene, exits)),
            answers: shown(answers.chain(choices.map(|it| it.join(" ")))),
            can_wait: true,
        }
    }

    fn repertoire(&self) -> &[(Words, Sketch)] {
        let outline = || {
            let (world, scene) = (self.world, self.scene());
            let triggers = world.lines.iter().flat_map(|line| line.triggers()).unique();
            let words = triggers.filter_map(|trigger| match trigger {
                Trigger::Phrase(id) | Trigger::Prefix(id) => {
                    Some(text::folded_words(world.vocabulary.text(id)))
                }
                _ => None,
            });
            let words = words.filter(|it| {
                it.first()
                    .is_some_and(|first| direction(first).is_none() && !text::is_number(first))
            });
            Repertoire(words.map(|words| (words.clone(), scene.sketch(&words))).collect())
        };
        &self.repertoire.get_or_init(outline).0
    }

    fn has_read(&self, word: &str) -> bool {
        is_particle(word) || self.memory.words_read.contains(word) || self.experience.has_read(word)
    }

    /// A verb of no family may be a magic word.
    fn knows_the_verb(&self, sketch: &Sketch) -> bool {
        !sketch.families.is_empty() || sketch.verb.iter().all(|word| self.has_read(word))
    }

    /// One for each family that no usual verb is of.
    fn story_verbs(&self) -> Vec<String> {
        let scene = self.scene();
        let usual = USUAL_VERBS
            .iter()
            .chain(&BUILT_IN)
            .map(|it| scene.sketch(&text::folded_words(it)))
            .collect_vec();
        let is_covered = |sketch: &Sketch| usual.iter().any(|it| it.verb == sketch.verb);
        let sketches = self.repertoire().iter().map(|it| &it.1);
        let with_a_thing =
            sketches.filter(|it| !it.things.is_empty() && !it.is_wordy() && !it.is_any(SPEAKING));
        let verbs = with_a_thing.filter(|it| !is_covered(it) && self.knows_the_verb(it));
        verbs.map(|it| it.verb.join(" ")).sorted().dedup().collect()
    }

    /// What the scene mentions, of the scenery and of the nouns of the lines in reach. Each has one name.
    fn scenery(&self, scene: &Scene) -> Vec<Words> {
        let world = self.world;
        let is_shown = |noun: &Words| {
            noun.last().is_some_and(|head| {
                scene.shows_in_prose(head) && direction(head).is_none() && !text::is_number(head)
            })
        };
        let objects =
            scene.in_sight().iter().filter(|&&it| world[it].is_scenery).filter_map(|&it| {
                [scene.name_words(it)]
                    .into_iter()
                    .chain(world[it].nature.aliases.iter().cloned())
                    .find(is_shown)
            });
        let mut nouns = objects.collect_vec();
        // `EXAMINE CRAB | EXAMINE POTS` is about one thing.
        let offers = scene
            .offers()
            .iter()
            .filter(|it| it.line.is_some() && (!it.sketch.is_wordy() || it.sketch.is("ASK")));
        let mut spoken_for: Vec<Words> = Vec::new();
        let line_and_verb = |it: &&Offer| (it.line, it.sketch.verb.clone());
        for (_, alike) in &offers.sorted_by_key(line_and_verb).chunk_by(line_and_verb) {
            let alike = alike.collect_vec();
            for at in 0..if alike[0].sketch.is("ASK") { 1 } else { 2 } {
                let things = alike.iter().filter_map(|it| it.sketch.things.get(at));
                let things =
                    things.filter(|it| !it.objects.iter().any(|it| scene.in_sight().contains(it)));
                let names = things.map(|it| it.written.clone()).filter(is_shown).collect_vec();
                let is_known = |name: &Words| {
                    spoken_for
                        .iter()
                        .any(|it| it.last().map(|it| stem(it)) == name.last().map(|it| stem(it)))
                };
                let is_an_adjective = |name: &&Words| {
                    names.iter().any(|other| {
                        scene.words().array_windows().any(|[first, next]| {
                            name.last() == Some(first) && other.first() == Some(next)
                        })
                    })
                };
                nouns.extend(
                    names
                        .iter()
                        .find(|name| !is_an_adjective(name))
                        .filter(|name| !is_known(name))
                        .cloned(),
                );
                spoken_for.extend(names);
            }
        }
        nouns.into_iter().sorted().collect()
    }

    /// Words that stand alone or are said, wherever they apply; and the phrases here about something
    /// that has no chip, such as a lamp in the dark.
    fn whole_commands(&self, scene: &Scene, scenery: &[Words]) -> Vec<String> {
        let is_read = |words: &Words, sketch: &Sketch| {
            let mut nouns = words.iter().skip(sketch.verb.len());
            self.knows_the_verb(sketch)
                && nouns.all(|word| {
                    self.has_read(word) || scene.shows(word) || self.has_met_by_name(word)
                })
        };
        let is_whole = |words: &Words, sketch: &Sketch| {
            let is_complete = self.world.vocabulary.verbatim(&words.join(" ")).is_some();
            is_complete
                && !BUILT_IN.contains(&&*words.join(" "))
                && !sketch
                    .things
                    .iter()
                    .any(|it| it.written.iter().any(|word| text::is_number(word)))
        };
        let anywhere = self.repertoire().iter().filter(|(words, sketch)| {
            let is_said = sketch.is("SAY") && !sketch.is("TALK");
            (sketch.things.is_empty() || is_said)
                && !matches!(&*words[0], "YES" | "NO")
                && is_whole(words, sketch)
                && is_read(words, sketch)
        });
        let has_a_chip = |objects: &[_], written: &Words| {
            objects.iter().any(|it| scene.in_sight().contains(it)) || scenery.contains(written)
        };
        let is_beyond_chips = |offer: &&Offer| {
            let Offer { words, sketch, line, .. } = offer;
            let is_a_topic = words.iter().any(|it| it == "ABOUT")
                && sketch.things.first().is_some_and(|it| {
                    it.objects.iter().any(|it| scene.persons_in_sight().contains(it))
                });
            let lacks_a_chip = sketch.is_wordy()
                || !sketch.things.iter().all(|it| {
                    has_a_chip(&it.objects, &it.written)
                        || scene.shows_in_prose(it.written.last().map_or("", |it| it))
                });
            line.is_some()
                && lacks_a_chip
                && !is_a_topic
                && !sketch.is("EXAMINE")
                && (is_whole(words, sketch)
                    || line.is_some_and(|it| self.world[it].takes_a_turn()) && !sketch.is_wordy())
                && is_read(&scene.as_spoken(words), sketch)
                && scene.is_open(offer)
        };
        let here = scene
            .offers()
            .iter()
            .filter(is_beyond_chips)
            .unique_by(|it| it.line)
            .map(|it| scene.as_spoken(&it.words));
        let game = self.memory.words_read.get("RPSLS").cloned();
        anywhere
            .map(|it| it.0.clone())
            .chain(here)
            .map(|it| it.join(" "))
            .chain(game)
            .sorted()
            .collect()
    }

    fn has_met_by_name(&self, word: &str) -> bool {
        self.world.vocabulary.object(word).is_some_and(|it| self.experience.has_met(it))
    }

    fn keypad(&self, offer: &Offer) -> Option<String> {
        let (last, start) = offer.words.split_last()?;
        (text::is_number(last) && !start.is_empty() && self.knows_the_verb(&offer.sketch))
            .then(|| self.scene().as_spoken(start).join(" "))
    }

    fn blocked_exits(&self, scene: &Scene, exits: &[String]) -> Vec<String> {
        let walked = self.memory.routes.get(&self.state.room());
        let is_known = |way: &String| {
            (way != "IN" && scene.shows(way)) || walked.is_some_and(|ways| ways.contains_key(way))
        };
        let has_a_line = |way: &String| scene.phrases().iter().any(|it| it.words[0] == *way);
        let ways = DIRECTIONS.iter().map(|it| it.0.to_string());
        ways.filter(|way| has_a_line(way) && !exits.contains(way) && is_known(way)).collect()
    }
}
