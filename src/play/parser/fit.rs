//! Whether a typed command may stand for one phrase.
//!
//! It must not play for the player: the verb has to be of the line's family, and every thing that
//! the line names has to be named.

use itertools::Itertools;

use super::sketch::{Sketch, Thing, stem, stems};
use crate::game;
use crate::play::Game;
use crate::text;
use crate::world::{LineId, ObjectId};

/// Doing one thing to another. They may stand for a verb that the table lacks.
const HANDLING: [&str; 9] =
    ["PUT", "JOIN", "MIX", "FILL", "POUR", "OPEN", "UNLOCK", "FORCE", "MEND"];
/// Ways to work a control, which are all one if it has no line for the other.
const WORKING: [&str; 5] = ["PUSH", "PULL", "TURN", "START", "STOP"];
const CONTROLS: [&str; 3] = ["SWITCH", "BUTTON", "LEVER"];
/// The order of their two things does not matter.
const SYMMETRIC: [&str; 3] = ["JOIN", "MIX", "SWAP"];
/// Their nouns are words or codes, and not things.
pub(super) const WORDY: [&str; 5] = ["SAY", "ASK", "TELL", "TYPE", "SEND"];
/// Nobody means these by USE.
const NO_USE: [&str; 8] = ["TAKE", "DROP", "SAY", "ASK", "TELL", "BYE", "SEARCH", "BUY"];

/// How well a verb fits a line's, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Guessed,
    Related,
    Family,
    Same,
}

/// A phrase, with all that its line is about.
pub(super) struct Offer {
    pub(super) words: Vec<String>,
    pub(super) sketch: Sketch,
    pub(super) line: Option<LineId>,
    /// It is written with a final `*`.
    pub(super) is_prefix: bool,
    /// What the line tests or changes, and whose it is.
    pub(super) objects: Vec<ObjectId>,
    /// The stems of its text, and of its other phrases.
    pub(super) told: Vec<String>,
    /// It is settled where its thing goes, or to whom.
    pub(super) has_its_place: bool,
}

impl Offer {
    fn is_a_control(&self) -> bool {
        self.sketch.words().any(|word| CONTROLS.contains(&&**word))
    }
}

/// How the things of a typed command answer to those of a phrase.
pub(super) struct Fit<'a> {
    typed: &'a Sketch,
    pub(super) offer: &'a Offer,
    /// How many typed things the phrase names, and how many its line is about in any way.
    pub(super) named: usize,
    pub(super) concerned: usize,
    /// Whether every thing of the phrase was typed; and whether all were but a tool in hand.
    pub(super) is_whole: bool,
    lacks_only_a_tool: bool,
    pub(super) is_in_order: bool,
    /// As in `TURN DIAL TO 7`, for `DIAL 7`.
    names_the_verb: bool,
    /// The phrase has a word that was not typed, and that the player is meant to find out.
    holds_a_secret: bool,
}

fn is_same(typed: &Thing, written: &Thing) -> bool {
    match (&typed.objects[..], &written.objects[..]) {
        ([_, ..], [_, ..]) => typed.objects.iter().any(|it| written.objects.contains(it)),
        _ => {
            written.words.last().is_some_and(|head| typed.words.contains(head))
                || typed.words.iter().all(|word| written.words.contains(word))
        }
    }
}

impl<'a> Fit<'a> {
    /// None if something was typed that is foreign to the line.
    pub(super) fn new(
        game: &Game,
        typed: &'a Sketch,
        offer: &'a Offer,
        (offers, scene): (&[Offer], &[String]),
    ) -> Option<Self> {
        let written = &offer.sketch;
        let partner = |thing: &Thing| written.things.iter().position(|it| is_same(thing, it));
        let is_verb = |thing: &Thing| thing.words.contains(&stem(&written.verb[0]));
        let is_told = |word: &String| offer.told.contains(word);
        let is_concerned = |thing: &Thing| {
            let is_its_object = thing.objects.iter().any(|it| offer.objects.contains(it));
            partner(thing).is_some()
                || is_its_object
                || is_verb(thing)
                || thing.words.last().is_some_and(is_told)
        };
        // `BLUE` beside `PULL RED`: it is what tells another line with this verb from this one.
        let is_rival = |word: &String| {
            let mut others = offers.iter().filter(|it| it.sketch.verb == written.verb);
            !written.words().contains(word)
                && (text::is_number(word) && written.words().any(|it| text::is_number(it))
                    || others.any(|it| {
                        it.line.is_some()
                            && it.line != offer.line
                            && it.sketch.words().contains(word)
                    }))
        };
        let is_harmless = |(at, thing): (usize, &Thing)| {
            let next = typed.things.get(at + 1).filter(|it| it.preposition.is_none());
            let is_beside_the_point =
                thing.is_measure || thing.preposition.as_deref() == Some("FROM");
            let is_held = thing.objects.iter().any(|&it| game.state.holds(it));
            let is_scenery = thing.objects.iter().all(|&it| game.world.is_fixture(it));
            let is_in_scene = thing.words.last().is_some_and(|it| scene.contains(it));
            let is_no_object =
                !thing.objects.iter().any(|&it| game::sees(game.world, &game.state, it));
            let describes_next = is_no_object && next.is_some_and(is_concerned);
            let is_floor = thing.words.iter().all(|word| word == "FLOOR" || word == "GROUND");
            // `DROP COIN IN SLOT` is no way of dropping it on the floor.
            let is_elsewhere =
                thing.is_target() && !is_floor && (offer.has_its_place || !is_in_scene);
            is_concerned(thing)
                || describes_next
                || (is_beside_the_point && !is_held && (thing.is_measure || is_in_scene))
                || (!is_elsewhere && (thing.objects.is_empty() || (is_scenery && at > 0)))
        };
        let strays = typed.things.iter().filter(|it| it.objects.is_empty() || !is_concerned(it));
        // `TAKE LID OFF TIN` does not take the tin.
        let is_taken_from = |it: &Thing| {
            matches!(it.preposition.as_deref(), Some("FROM" | "OFF")) && partner(it) == Some(0)
        };
        if !typed.things.iter().enumerate().all(is_harmless)
            || (written.is(&["TAKE"]) && typed.things.iter().skip(1).any(is_taken_from))
            || strays.flat_map(|it| &it.words).any(|word| is_rival(word) && !is_told(word))
        {
            return None;
        }
        let is_typed = |thing: &&Thing| {
            let is_the_verb = thing.words == [stem(&typed.verb[0])];
            // `GREEN LEVER` may be the only lever, but is not the red one of two.
            let has_namesake = || {
                let mut others =
                    offers.iter().filter(|it| it.line != offer.line && it.words != offer.words);
                others.any(|it| {
                    thing.words.last().is_some_and(|head| it.sketch.words().contains(head))
                })
            };
            let is_within =
                |one: &Thing, other: &Thing| one.words.iter().all(|it| other.words.contains(it));
            let has_all = |it: &Thing| {
                !thing.objects.is_empty()
                    || is_within(thing, it)
                    || is_within(it, thing)
                    || !has_namesake()
            };
            is_the_verb || typed.things.iter().any(|it| is_same(it, thing) && has_all(it))
        };
        let missing = written.things.iter().filter(|it| !is_typed(it)).collect_vec();
        let is_tool = |thing: &&Thing| {
            thing.preposition.as_deref() == Some("WITH")
                && thing.objects.iter().any(|&it| game.state.holds(it))
        };
        // `TURN DIAL *` beside `TURN DIAL TO RED` is there for the wrong guesses.
        let expects_guesses = offers.iter().any(|it| {
            let names_a_thing = it.words.len() > 1 || typed.things.iter().any(is_verb);
            it.is_prefix
                && it.line != offer.line
                && names_a_thing
                && offer.words.starts_with(&it.words)
        });
        let is_secret = |thing: &&Thing| {
            let is_seen = thing.objects.iter().any(|&it| game::sees(game.world, &game.state, it));
            let is_in_scene =
                thing.words.iter().all(|it| scene.contains(it) && !text::is_number(it));
            written.is(&WORDY) || !(is_seen || (is_in_scene && !expects_guesses))
        };
        let pairs = typed.things.iter().enumerate().filter_map(|(at, it)| Some((at, partner(it)?)));
        let agrees = |(one, other): (usize, usize)| {
            typed.role(one).zip(written.role(other)).is_none_or(|(one, other)| one == other)
        };
        Some(Self {
            typed,
            offer,
            named: pairs.clone().unique_by(|it| it.1).count(),
            concerned: typed.things.iter().filter(|it| is_concerned(it)).count(),
            is_whole: missing.is_empty(),
            holds_a_secret: missing.iter().any(is_secret),
            lacks_only_a_tool: missing.iter().all(is_tool),
            is_in_order: written.is(&SYMMETRIC) || typed.is(&SYMMETRIC) || { pairs }.all(agrees),
            names_the_verb: typed.things.iter().any(is_verb),
        })
    }

    /// Whether the two phrases differ only in which thing they name, and the player has not said.
    pub(super) fn is_fellow_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.offer.sketch, &other.offer.sketch);
        let shape = |it: &Self| {
            let counts = (it.offer.sketch.things.len(), it.named, it.concerned);
            (counts, it.is_whole, it.is_in_order, it.offer.is_prefix, it.offer.line.is_some())
        };
        ours.verb == theirs.verb && shape(self) == shape(other) && ours.words().ne(theirs.words())
    }

    /// None if the typed verb cannot stand for the line's.
    pub(super) fn likeness(&self, game: &Game) -> Option<Likeness> {
        let (typed, written) = (self.typed, &self.offer.sketch);
        let is_same = typed.verb == written.verb;
        let is_family = is_same || typed.is(&written.families);
        let likeness = if is_same { Likeness::Same } else { Likeness::Family };
        if written.is(&["SAY"]) && !written.is(&["TALK"]) {
            // A password is exact.
            let is_exact = typed.spoken == written.spoken;
            return (is_family && is_exact).then_some(likeness);
        }
        let has_subject = self.concerned > 0 || typed.things.is_empty();
        if is_family && self.lacks_only_a_tool && self.is_in_order && has_subject {
            return Some(likeness);
        }
        // Of the built-in verbs, only PUT is guessed at, and only from both its things.
        if self.offer.line.is_none() && (written.things.len() < 2 || !self.is_whole) {
            return None;
        }
        let (has_two, is_known) = (self.concerned > 1, !written.families.is_empty());
        if typed.is(&["USE"]) {
            let is_a_use = !written.is(&NO_USE) || written.is(&["FORCE", "LIFT"]);
            let is_tested =
                |it: &Thing| it.objects.iter().any(|it| self.offer.objects.contains(it));
            let is_meant = match &typed.things[..] {
                // A verb that the table lacks may be a magic word.
                [thing] => is_known && (self.named == 1 || is_tested(thing) || self.names_the_verb),
                things => {
                    (has_two || self.named > 0 && things.iter().any(is_tested))
                        && (self.is_whole || self.named > 0)
                        && (is_known || !written.things.is_empty())
                }
            };
            let is_looking = written.verb[0] == "EXAMINE" || written.verb[0] == "LOOK";
            let is_fair = !is_looking && !self.holds_a_secret;
            return (is_a_use && is_meant && is_fair).then_some(Likeness::Guessed);
        }
        let is_related = typed.loose_families.iter().any(|it| written.families.contains(it));
        // The author's own text may call the deed by the player's verb.
        let told = self.offer.line.map(|line| stems(game.text_of(line))).unwrap_or_default();
        let is_told =
            told.array_windows().any(|[you, verb]| you == "YOU" && *verb == typed.verb[0]);
        let is_handling = typed.is(&HANDLING) && !written.things.is_empty();
        let has_tool =
            typed.things.iter().skip(1).any(|it| it.preposition.as_deref() == Some("WITH"));
        let has_object = self.is_whole && self.is_in_order && self.concerned > 0;
        match () {
            () if !has_object => None,
            () if is_told && (is_known || !written.things.is_empty()) => Some(Likeness::Related),
            () if is_related && (has_two || has_tool || typed.things[0].is_measure) => {
                Some(Likeness::Related)
            }
            // `PRESS SWITCH`, for `PULL SWITCH`.
            () if typed.is(&WORKING) && written.is(&WORKING) && self.offer.is_a_control() => {
                Some(Likeness::Guessed)
            }
            () if has_two && (self.names_the_verb || !is_known) && is_handling => {
                Some(Likeness::Guessed)
            }
            () => None,
        }
    }
}
