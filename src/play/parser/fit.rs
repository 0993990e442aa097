//! Whether the things of a typed command answer to those of one phrase.
//!
//! Every typed word must be accounted for. A thing is named by the phrase, or concerns its line, or is
//! plainly beside the point; and each preposition must be one that the phrase would accept there.

use itertools::Itertools;

use super::Scene;
use super::offers::Offer;
use super::sketch::{Sketch, Thing};
use super::spelling::SHORTEST_PART;
use super::words::{
    BODY, FLOOR, IDLE_ADVERBS, LIGHT_RELATIONS, MARKED_RELATIONS, OFFERING, PARTS, SYMMETRIC,
    WORDY, stem,
};
use crate::text;
use crate::world::Place;

pub(super) struct Fit<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) typed: &'a Sketch,
    pub(super) offer: &'a Offer,
    /// For each typed thing, the place of the same thing in the phrase.
    partners: Vec<Option<usize>>,
}

fn is_same(scene: &Scene, typed: &Thing, written: &Thing) -> bool {
    if !typed.objects.is_empty() && !written.objects.is_empty() {
        return typed.objects.iter().any(|it| written.objects.contains(it));
    }
    let is_compound = typed.objects.is_empty()
        && written.head().len() >= SHORTEST_PART
        && typed.head().ends_with(written.head())
        && scene.shows(typed.head());
    typed.words.iter().any(|word| word == written.head())
        || typed.words.iter().all(|word| written.words.contains(word))
        || is_compound
}

impl<'a> Fit<'a> {
    /// None if something was typed that is foreign to the line.
    pub(super) fn new(scene: &'a Scene, typed: &'a Sketch, offer: &'a Offer) -> Option<Self> {
        let partner = |thing| offer.sketch.things.iter().position(|it| is_same(scene, thing, it));
        let fit =
            Self { scene, typed, offer, partners: typed.things.iter().map(partner).collect() };
        let is_accounted_for = |at: usize| match fit.partners[at] {
            Some(partner) => fit.relations_agree(at, partner),
            None if fit.is_concerned(at) => fit.stands_plainly(at),
            None => fit.is_beside_the_point(at),
        };
        let fits = (!typed.is_negated || offer.sketch.is_negated)
            && fit.adverbs_agree()
            && (0..typed.things.len()).all(is_accounted_for)
            && !fit.takes_from_it()
            && !fit.names_a_rival();
        fits.then_some(fit)
    }

    fn written(&self) -> &'a Sketch {
        &self.offer.sketch
    }

    fn others(&self) -> impl Iterator<Item = &'a Offer> {
        self.scene.offers().iter().filter(|it| it.line != self.offer.line)
    }

    fn has_two(&self) -> bool {
        self.typed.things.iter().filter(|it| !it.is_measure).skip(1).any(|it| it.relation.is_some())
    }

    /// `PUMP UP THE LINE` has the adverb of `PUMP UP` before its noun.
    fn typed_adverb(&self) -> Option<&str> {
        let first = self.typed.things.first().and_then(|it| it.relation);
        self.typed.adverb.as_deref().or(first.filter(|_| first == self.written().adverb.as_deref()))
    }

    fn adverbs_agree(&self) -> bool {
        match (self.typed_adverb(), self.written().adverb.as_deref()) {
            (Some(typed), None) => {
                let is_rival = |it: &Offer| {
                    it.sketch.verb == self.written().verb
                        && it.sketch.adverb.as_deref() == Some(typed)
                };
                IDLE_ADVERBS.has(typed)
                    && !self.typed.things.is_empty()
                    && !self.others().any(is_rival)
            }
            (typed, written) => typed == written,
        }
    }

    /// Whether its preposition says no more than that the thing has a part in the deed.
    fn stands_plainly(&self, at: usize) -> bool {
        match self.typed.things[at].relation {
            None => true,
            _ if self.typed.is("SEARCH") => true,
            // To throw an egg at a baker is to give nobody anything.
            Some("AT") => !self.has_two() || self.typed.is("FILL"),
            Some("DOWN") => self.has_two(),
            Some("FROM") => !self.typed.is_any(OFFERING) && !self.typed.is("PUT"),
            Some(relation) => LIGHT_RELATIONS.has(relation),
        }
    }

    fn relations_agree(&self, at: usize, partner: usize) -> bool {
        let (thing, written) = (&self.typed.things[at], &self.written().things[partner]);
        match (thing.relation, written.relation) {
            (typed, written) if typed == written => true,
            // A door is no tool.
            (Some("WITH"), None) if self.has_two() && !self.typed.is("USE") => {
                written.objects.iter().any(|&it| !self.scene.world[it].is_fixed())
                    || self.typed.is_any(SYMMETRIC)
            }
            (_, None) => self.stands_plainly(at),
            _ if self.typed.is("USE") => self.stands_plainly(at),
            (None, Some(written)) => !MARKED_RELATIONS.has(written),
            (Some(typed), Some(relation)) => {
                let is_holder = written.objects.iter().any(|&it| self.scene.world[it].is_holder());
                let family =
                    self.scene.world.story.prepositions.iter().find(|it| it.name == relation);
                let is_accepted =
                    family.is_some_and(|it| it.with_two_things.iter().any(|it| it[0] == typed));
                let is_in_for_on = matches!((typed, relation), ("IN", "ON") | ("ON", "IN"));
                let suits_the_number =
                    if self.has_two() { typed != "AT" } else { !MARKED_RELATIONS.has(typed) };
                is_accepted && suits_the_number && !(is_holder && is_in_for_on)
            }
        }
    }

    /// As in `TURN DIAL TO 7` for `DIAL 7`, or `LOOSEN BOLT` for `UNBOLT COVER`.
    fn is_the_verb(&self, thing: &Thing) -> bool {
        let verb = stem(&self.written().verb[0]);
        thing.words.iter().any(|word| *word == verb || Some(&**word) == verb.strip_prefix("UN"))
    }

    /// Whether the line is about the thing in any way.
    fn is_concerned(&self, at: usize) -> bool {
        let thing = &self.typed.things[at];
        // A text that speaks of a key does not make every key the right one.
        let is_scenery = thing.objects.iter().all(|&it| self.scene.world[it].is_fixed());
        let is_gone = thing.objects.iter().all(|&it| self.scene.state.place(it) == Place::Nowhere);
        self.partners[at].is_some()
            || thing.objects.iter().any(|it| self.offer.objects.contains(it))
            || self.is_the_verb(thing)
            || (is_scenery && self.offer.told.iter().any(|word| word == thing.head()))
            || (is_gone && thing.words.iter().all(|word| self.offer.told.contains(word)))
    }

    /// Whether a thing that is nothing to the line may be passed over.
    fn is_beside_the_point(&self, at: usize) -> bool {
        let (scene, thing) = (self.scene, &self.typed.things[at]);
        let is_shown = scene.shows(thing.head());
        let is_scenery = thing.objects.iter().all(|&it| scene.world.is_fixture(it));
        let is_no_object = thing.objects.is_empty();
        let is_an_adjective = self.typed.things.get(at + 1).is_some_and(|it| it.is_adjacent)
            && self.is_concerned(at + 1)
            && !thing.objects.iter().any(|&it| scene.sees(it));
        if is_an_adjective || thing.is_measure {
            return !thing.objects.iter().any(|&it| scene.state.holds(it));
        } else if at > 0 && self.typed.things[at - 1].is_measure && self.is_concerned(at - 1) {
            return is_no_object;
        }
        match thing.relation {
            None if thing.is_adjacent => {
                is_scenery
                    && (is_shown
                        || PARTS.has(thing.head())
                        || thing.head().ends_with("LY")
                        || text::is_number(thing.head()))
            }
            None => is_no_object,
            relation if at == 0 && relation == self.written().adverb.as_deref() => is_no_object,
            _ if !self.stands_plainly(at) => false,
            Some("FROM") => is_shown && !thing.objects.iter().any(|&it| scene.state.holds(it)),
            Some("WITH") => {
                is_scenery && (is_shown || BODY.has(thing.head()) || self.may_be_what_fills_it())
            }
            _ if FLOOR.has(thing.head()) => {
                self.written().is("DROP")
                    || (self.written().is("POUR") && !self.offer.has_its_place)
            }
            // `DROP COIN IN SLOT` is no way of dropping it on the floor.
            _ if thing.is_target() => {
                is_scenery && !self.offer.has_its_place && (is_shown || BODY.has(thing.head()))
            }
            _ => is_scenery && (at > 0 || is_no_object),
        }
    }

    /// Water will do for a can at a tap, but not for a lamp whose line uses up the paraffin.
    fn may_be_what_fills_it(&self) -> bool {
        let is_named = |object| self.typed.things.iter().any(|it| it.objects.contains(object));
        self.typed.is("FILL")
            && self.offer.objects.iter().all(|it| is_named(it) || self.scene.world[*it].is_fixed())
    }

    /// `TAKE LID OFF TIN` does not take the tin.
    fn takes_from_it(&self) -> bool {
        let is_source = |at: usize| {
            matches!(self.typed.things[at].relation, Some("FROM" | "OFF"))
                && self.partners[at] == Some(0)
        };
        self.written().is("TAKE") && (1..self.partners.len()).any(is_source)
    }

    /// `BLUE` beside `PULL RED`: it is what tells another line with this verb from this one.
    fn names_a_rival(&self) -> bool {
        let written = self.written();
        let is_rival = |word: &String| {
            let mut others =
                self.others().filter(|it| it.line.is_some() && it.sketch.verb == written.verb);
            let is_another_number =
                text::is_number(word) && written.words().any(|it| text::is_number(it));
            !written.words().contains(word)
                && !self.offer.told.contains(word)
                && (is_another_number || others.any(|it| it.sketch.words().contains(word)))
        };
        let things = self.typed.things.iter().enumerate();
        let strays = things.filter(|&(at, it)| it.objects.is_empty() || !self.is_concerned(at));
        strays.flat_map(|it| &it.1.words).any(is_rival)
    }

    /// How many of the phrase's things were typed.
    pub(super) fn named(&self) -> usize {
        self.partners.iter().flatten().unique().count()
    }

    /// How many typed things the line is about in any way.
    pub(super) fn concerned(&self) -> usize {
        (0..self.partners.len()).filter(|&at| self.is_concerned(at)).count()
    }

    pub(super) fn names_the_verb(&self) -> bool {
        self.typed.things.iter().any(|it| self.is_the_verb(it))
    }

    /// The things of the phrase that were not typed.
    pub(super) fn missing(&self) -> Vec<&'a Thing> {
        let is_within =
            |one: &Thing, other: &Thing| one.words.iter().all(|it| other.words.contains(it));
        let is_typed = |thing: &Thing| {
            // `GREEN LEVER` may be the only lever, but is not the red one of two.
            let has_namesake = || {
                let mut others = self.others().filter(|it| it.words != self.offer.words);
                others.any(|it| it.sketch.words().any(|word| word == thing.head()))
            };
            let has_all = |it: &Thing| {
                !thing.objects.is_empty()
                    || is_within(thing, it)
                    || is_within(it, thing)
                    || !has_namesake()
            };
            thing.words == [stem(&self.typed.verb[0])]
                || self.typed.things.iter().any(|it| is_same(self.scene, it, thing) && has_all(it))
        };
        self.written().things.iter().filter(|it| !is_typed(it)).collect()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.missing().is_empty()
    }

    /// Whether each thing has the same preposition in both.
    pub(super) fn is_word_for_word(&self) -> bool {
        let agrees = |(at, partner): (usize, &Option<usize>)| {
            let typed = self.typed.things[at].relation;
            partner.is_some_and(|it| typed.is_none() || typed == self.written().things[it].relation)
        };
        self.partners.iter().enumerate().all(agrees)
    }

    /// Whether the phrase has a word that was not typed, and that the player is meant to find out.
    pub(super) fn holds_a_secret(&self) -> bool {
        // `TURN DIAL *` beside `TURN DIAL TO RED` is there for the wrong guesses.
        let expects_guesses = self.others().any(|it| {
            it.is_prefix
                && (it.words.len() > 1 || self.names_the_verb())
                && self.offer.words.starts_with(&it.words)
        });
        self.missing().iter().any(|thing| {
            let is_seen = thing.objects.iter().any(|&it| self.scene.sees(it));
            let is_shown =
                thing.words.iter().all(|it| self.scene.shows(it) && !text::is_number(it));
            self.written().is_any(WORDY) || !(is_seen || (is_shown && !expects_guesses))
        })
    }

    /// Whether what is the tool or the target in one is so in the other.
    pub(super) fn is_in_order(&self) -> bool {
        let agrees = |(at, partner): (usize, &Option<usize>)| {
            let roles = partner.and_then(|it| self.typed.role(at).zip(self.written().role(it)));
            roles.is_none_or(|(typed, written)| typed == written)
        };
        self.written().is_any(SYMMETRIC)
            || self.typed.is_any(SYMMETRIC)
            || self.partners.iter().enumerate().all(agrees)
    }

    /// Whether the two phrases differ only in which thing they name, and the player has not said.
    pub(super) fn is_fellow_of(&self, other: &Self) -> bool {
        let shape = |it: &Self| {
            let counts = (it.written().things.len(), it.named(), it.concerned());
            (counts, it.is_whole(), it.is_in_order(), it.offer.is_prefix, it.offer.line.is_some())
        };
        let (ours, theirs) = (self.written(), other.written());
        ours.verb == theirs.verb && ours.words().ne(theirs.words()) && shape(self) == shape(other)
    }
}
