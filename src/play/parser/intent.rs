//! Which of the few commands that do something here the player's own words were meant for.

use itertools::Itertools;

use super::fit::{Fit, Likeness, Offer};
use super::sketch::{stem, stems};
use crate::game;
use crate::play::Game;
use crate::text;
use crate::world::command::Command;
use crate::world::vocabulary::direction;
use crate::world::{Destination, Ending, LineId, Name, ObjectId, Owner, Trigger};

/// Longer commands, and places with more phrases or things than this, are taken only at their word.
const MOST_WORDS: usize = 24;
const MOST_PHRASES: usize = 500;
const MOST_THINGS: usize = 200;

/// A command that does something here.
pub(super) struct Reading {
    pub(super) words: Vec<String>,
    /// None for the built-in TAKE, DROP and PUT.
    pub(super) line: Option<LineId>,
    pub(super) is_obvious: bool,
}

impl Game<'_> {
    /// The readings that fit best, each for another line.
    /// Where a line with a `*` has taken the first words, only longer phrases count.
    pub(super) fn readings_of(&self, words: &[String]) -> Vec<Reading> {
        if words.len() > MOST_WORDS || !self.world.is_story() {
            return Vec::new();
        }
        let (typed, offers) = (self.sketch(words), self.offers());
        let scene = self.scene().iter().map(|word| stem(word)).collect_vec();
        let does_something =
            |it: &Offer| it.line.is_none_or(|line| self.world[line].takes_a_turn());
        let taken = match self.line_for(&Command::of_plain_words(self.world, words)) {
            Some(Trigger::Prefix(start)) => self.world.vocabulary.text(start).split(' ').count(),
            _ => 0,
        };
        let fitting = offers
            .iter()
            .filter(|it| it.words.len() > taken && self.is_open(it))
            .filter_map(|offer| {
                let fit = Fit::new(self, &typed, offer, (&offers, &scene))?;
                // Things count for more than the verb, and so a line such as `FILL *` comes last.
                let is_useful = typed.is(&["USE"]) && offer.line.is_some() && does_something(offer);
                let is_about_both = is_useful && fit.concerned > 1;
                let is_putting = typed.is(&["USE"]) && offer.line.is_none() && fit.named > 1;
                let is_to_the_point =
                    (is_about_both, is_putting, is_useful, fit.named.min(2), fit.concerned > 0);
                let likeness = fit.likeness(self)?;
                let detail = (fit.is_in_order, does_something(offer), fit.named, fit.is_whole);
                Some(((is_to_the_point, likeness, detail), fit, likeness))
            })
            .collect_vec();
        let best = fitting.iter().max_set_by_key(|it| it.0);
        // To choose the lever that works would solve the puzzle, so its fellows are named with it.
        let chosen = fitting.iter().filter(|it| {
            best.iter().any(|best| best.0 == it.0 || (best.2 == it.2 && best.1.is_fellow_of(&it.1)))
        });
        let reading = |(_, fit, likeness): &(_, Fit, Likeness)| Reading {
            words: fit.offer.words.clone(),
            line: fit.offer.line,
            is_obvious: *likeness >= Likeness::Family && fit.is_whole,
        };
        let readings = chosen.map(reading).unique_by(|it| it.line.ok_or_else(|| it.words.clone()));
        let readings = readings.collect_vec();
        let mut readings =
            if readings.is_empty() { self.ways_named(words, &typed) } else { readings };
        // No guess may cost the player the game.
        let is_fatal = |line: LineId| matches!(self.world[line].destination, Destination::End(it) if it != Ending::Won);
        readings.retain(|it| it.is_obvious || !it.line.is_some_and(is_fatal));
        readings
    }

    /// Whether a line here is about the very things that these words name, which are at least two.
    pub(in crate::play) fn is_near(&self, words: &[String]) -> bool {
        if words.len() > MOST_WORDS || words.len() < 3 {
            return false;
        }
        let (typed, offers) = (self.sketch(words), self.offers());
        let mut fits = offers.iter().filter_map(|it| Fit::new(self, &typed, it, (&offers, &[])));
        fits.any(|fit| fit.is_whole && fit.concerned > 1 && fit.offer.line.is_some())
    }

    fn is_open(&self, offer: &Offer) -> bool {
        let command = Command::of_plain_words(self.world, &offer.words);
        game::line_for(self.world, &self.state, &command) == offer.line
    }

    /// The phrases of the lines in reach, less any final `*`, each with its line.
    pub(in crate::play) fn phrases_in_reach(&self) -> Vec<(Vec<String>, LineId)> {
        let world = self.world;
        if game::in_sight(world, &self.state).len() > MOST_THINGS {
            return Vec::new();
        }
        let words = |trigger| match trigger {
            Trigger::Phrase(id) | Trigger::Prefix(id) => {
                Some(text::folded_words(world.vocabulary.text(id)))
            }
            _ => None,
        };
        let lines = game::lines_in_reach(world, &self.state);
        let phrases = lines
            .flat_map(|line| world[line].triggers().filter_map(words).map(move |it| (it, line)));
        phrases.take(MOST_PHRASES).collect()
    }

    fn offers(&self) -> Vec<Offer> {
        let (world, phrases) = (self.world, self.phrases_in_reach());
        let mut offers = Vec::new();
        for (words, line) in phrases.iter().filter(|it| direction(&it.0[0]).is_none()) {
            // A line that fails is about the same things as the one that would succeed.
            let kin = phrases.iter().filter(|it| it.0 == *words).map(|it| it.1).collect_vec();
            let phrasings = phrases.iter().filter(|it| it.1 == *line).map(|it| it.0[1..].join(" "));
            let told = kin.iter().map(|&it| self.text_of(it).into()).chain(phrasings).join(" ");
            let sketch = self.sketch(self.label_of(words).as_ref().unwrap_or(words));
            let names_somebody =
                phrases.iter().any(|it| it.1 == *line && it.0.iter().any(|it| it == "TO"));
            offers.push(Offer {
                has_its_place: sketch.is(&["GIVE", "SHOW"]) && names_somebody,
                sketch,
                words: words.clone(),
                line: Some(*line),
                is_prefix: world[*line].triggers().any(|it| {
                    matches!(it, Trigger::Prefix(id) if world.vocabulary.text(id) == words.join(" "))
                }),
                objects: kin.iter().flat_map(|&it| self.objects_of(it)).collect(),
                told: stems(&told),
            });
        }
        offers.extend(self.handling_offers());
        offers
    }

    /// The built-in TAKE, DROP and PUT, for each thing that they could be tried on.
    fn handling_offers(&self) -> Vec<Offer> {
        let (world, in_sight) = (self.world, game::in_sight(self.world, &self.state));
        if in_sight.len() > MOST_THINGS {
            return Vec::new();
        }
        let offer = |parts: &[&str], objects: Vec<ObjectId>| {
            let words = text::folded_words(&parts.join(" "));
            let (sketch, told) = (self.sketch(&words), Vec::new());
            Offer {
                words,
                sketch,
                line: None,
                is_prefix: false,
                objects,
                told,
                has_its_place: true,
            }
        };
        let handling = in_sight.iter().map(|&it| {
            let verb = if self.state.holds(it) { "DROP" } else { "TAKE" };
            offer(&[verb, world.vocabulary.noun(it)], vec![it])
        });
        let holders = in_sight.iter().filter(|&&it| world[it].is_holder());
        let pairs = holders.cartesian_product(in_sight.iter().filter(|&&it| self.state.holds(it)));
        let putting =
            pairs.filter(|(holder, it)| holder != it).take(MOST_THINGS).map(|(&holder, &it)| {
                let [thing, place] = [it, holder].map(|it| world.vocabulary.noun(it));
                offer(&["PUT", thing, world[holder].preposition(), place], vec![it, holder])
            });
        handling.chain(putting).collect()
    }

    pub(super) fn text_of(&self, line: LineId) -> &str {
        self.world.syntax(line).text.map_or("", |text| self.world.slice(text))
    }

    pub(super) fn objects_of(&self, line: LineId) -> Vec<ObjectId> {
        let line = &self.world[line];
        let needed = line.needs.iter().filter_map(|need| need.subject());
        let names = needed.chain(line.effects.iter().map(|effect| effect.subject()));
        let owning = |name| if let Name::Flag(it) = name { self.world[it].state_of } else { None };
        let names = names.map(|name| owning(name).map_or(name, Name::Object));
        let owner = if let Owner::Object(object) = line.owner { Some(object) } else { None };
        let objects =
            names.filter_map(|it| if let Name::Object(it) = it { Some(it) } else { None });
        objects.chain(owner).collect()
    }

    /// For the answer `2`, the words of `2. Ask for the chalice`.
    pub(in crate::play) fn label_of(&self, words: &[String]) -> Option<Vec<String>> {
        let [number] = words else { return None };
        let is_marker =
            |word: &str| word.strip_suffix(['.', ')', ':']).is_some_and(text::is_number);
        self.shown().iter().find_map(|shown| {
            let mut words = text::words(shown);
            words.find(|word| is_marker(word) && word[..word.len() - 1] == **number)?;
            let label = words.take_while(|word| !is_marker(word)).take(MOST_WORDS).join(" ");
            let label = super::words_in(&label).join(" ");
            Some(Command::read(self.world, &label)?.plain_words(self.world, &label))
        })
    }
}
