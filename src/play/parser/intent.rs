//! Which of the commands that do something here the player's own words were meant for.

use itertools::Itertools;

use super::Scene;
use super::fit::Fit;
use super::likeness::Likeness;
use super::sketch::Thing;
use super::words::Words;
use crate::world::{Destination, Ending, LineId, Trigger};

/// A longer command is taken only at its word.
const MOST_WORDS: usize = 24;

/// A command that does something here.
pub(super) struct Reading {
    pub(super) words: Words,
    /// None for the built-in TAKE, DROP and PUT.
    pub(super) line: Option<LineId>,
    /// The player need not be told of it.
    pub(super) is_obvious: bool,
    /// It is obvious, and no word was passed over.
    pub(super) is_certain: bool,
}

/// The greater is the likelier. Things count for more than the verb, so `FILL *` comes last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    uses_both_things: bool,
    puts_one_in_the_other: bool,
    uses_a_thing: bool,
    names_up_to_two: usize,
    concerns_a_thing: bool,
    likeness: Likeness,
    is_in_order: bool,
    does_something: bool,
    names: usize,
    is_whole: bool,
}

impl Rank {
    fn of(fit: &Fit) -> Option<Self> {
        let (likeness, line, is_use) = (fit.likeness()?, fit.offer.line, fit.typed.is("USE"));
        let does_something = line.is_none_or(|line| fit.scene.world[line].takes_a_turn());
        let uses_a_thing = is_use && line.is_some() && does_something;
        Some(Self {
            uses_both_things: uses_a_thing && fit.concerned() > 1,
            puts_one_in_the_other: is_use && line.is_none() && fit.named() > 1,
            uses_a_thing,
            names_up_to_two: fit.named().min(2),
            concerns_a_thing: fit.concerned() > 0,
            likeness,
            is_in_order: fit.is_in_order(),
            does_something,
            names: fit.named(),
            is_whole: fit.is_whole(),
        })
    }
}

/// The readings that fit best, each for another line.
pub(super) fn readings(scene: &Scene, words: &[String]) -> Vec<Reading> {
    if words.len() > MOST_WORDS || !scene.world.is_story() {
        return Vec::new();
    }
    // Where a line with a `*` has taken the first words, only longer phrases count.
    let taken = match scene.trigger_for(&scene.command(words)) {
        Some(Trigger::Prefix(start)) => scene.world.vocabulary.text(start).split(' ').count(),
        _ => 0,
    };
    let typed = scene.sketch(words);
    let fits = scene
        .offers()
        .iter()
        .filter(|it| it.words.len() > taken)
        .filter_map(|it| Fit::new(scene, &typed, it));
    let ranked = fits
        .filter_map(|fit| Some((Rank::of(&fit)?, fit)))
        .filter(|it| scene.is_open(it.1.offer))
        .collect_vec();
    let best = ranked.iter().max_set_by(|one, other| one.0.cmp(&other.0));
    // To choose the lever that works would solve the puzzle, so its fellows are named with it.
    let chosen = ranked.iter().filter(|(rank, fit)| {
        best.iter().any(|best| {
            best.0 == *rank || (best.0.likeness == rank.likeness && best.1.is_fellow_of(fit))
        })
    });
    let reading = |(rank, fit): &(Rank, Fit)| {
        // `FILL LAMP WITH OIL` is plainly `FILL LAMP`, though it is more like the line's `POUR OIL IN LAMP`.
        let names_a_tool =
            typed.things.iter().any(|it| it.relation == Some("WITH") && !it.objects.is_empty());
        let is_its_verb = |it: &(Rank, Fit)| {
            it.1.offer.line == fit.offer.line && it.0.likeness == Likeness::Same && it.0.is_whole
        };
        let is_obvious = (rank.likeness >= Likeness::Family && rank.is_whole)
            || (names_a_tool && ranked.iter().any(is_its_verb));
        let is_certain = is_obvious && fit.is_word_for_word();
        Reading { words: fit.offer.words.clone(), line: fit.offer.line, is_obvious, is_certain }
    };
    let mut readings =
        chosen.map(reading).unique_by(|it| it.line.ok_or_else(|| it.words.clone())).collect_vec();
    if readings.is_empty() {
        readings = scene.ways_named(words, &typed);
    }
    readings.retain(|it| it.is_certain || !it.line.is_some_and(|line| is_fatal(scene, line)));
    readings
}

/// No guess may cost the player the game, at once or by the FORCED line of the room that it leads to.
fn is_fatal(scene: &Scene, line: LineId) -> bool {
    let world = scene.world;
    let kills =
        |line: LineId| matches!(world[line].destination, Destination::End(it) if it != Ending::Won);
    let forced = match world[line].destination {
        Destination::Room(room) => {
            world.forced_lines(room).find(|&it| scene.state.meets(world, &world[it].needs))
        }
        _ => None,
    };
    kills(line) || forced.is_some_and(kills)
}

/// Whether a line here would do something with the very things that these words name, which are two.
pub(super) fn is_near(scene: &Scene, words: &[String]) -> bool {
    if words.len() > MOST_WORDS {
        return false;
    }
    let typed = scene.sketch(words);
    let is_about_both = |fit: &Fit| {
        let is_tested = |it: &&Thing| it.objects.iter().any(|it| fit.offer.objects.contains(it));
        fit.named().max(typed.things.iter().filter(is_tested).count()) > 1
    };
    let does_something = |line: LineId| scene.world[line].takes_a_turn();
    let offers =
        scene.offers().iter().filter(|it| it.line.is_some_and(does_something) && scene.is_open(it));
    offers
        .filter_map(|it| Fit::new(scene, &typed, it))
        .any(|fit| fit.is_whole() && is_about_both(&fit))
}
