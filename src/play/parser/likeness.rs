//! Whether a typed verb may stand for a line's. It must not play for the player: the verb has to be of
//! the line's family, and every thing that the line names has to be named.

use super::fit::Fit;
use super::sketch::{Sketch, Thing};
use super::words::{
    BODY, CONTROLS, FILLING_VERBS, HANDLING, LEVERS, NO_USE, OFFERING, STEERING_VERBS, WORKING,
    stems,
};

/// How well a verb fits a line's, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Guessed,
    Related,
    Family,
    Same,
}

impl Fit<'_> {
    pub(super) fn likeness(&self) -> Option<Likeness> {
        let (typed, written) = (self.typed, &self.offer.sketch);
        let is_same = typed.verb == written.verb;
        // To enter a boat is not to type it.
        let is_boarding =
            written.is("RIDE") && written.things.first().is_some_and(|it| !it.objects.is_empty());
        let throws_a_lever = typed.verb == ["THROW"]
            && written.is("PULL")
            && written.words().any(|it| LEVERS.has(it));
        let is_shared = |family: &&str| typed.is(family) && !(is_boarding && *family == "TYPE");
        let is_family = is_same || throws_a_lever || written.families.iter().any(is_shared);
        let likeness = if is_same { Likeness::Same } else { Likeness::Family };
        if written.is("SAY") && !written.is("TALK") {
            // A password is exact.
            return (is_family && typed.spoken == written.spoken).then_some(likeness);
        }
        // `LAUNCH HOPPER` is `LAUNCH`, for a player who stands in the hopper.
        let names_the_place = is_same
            && written.things.is_empty()
            && typed.things.iter().all(|it| self.scene.names_this_place(&it.words));
        let has_subject = self.concerned() > 0
            || typed.things.is_empty()
            || written.adverb.is_some()
            || names_the_place;
        if is_family && self.is_in_order() && has_subject {
            if self.lacks_only_a_tool() {
                return Some(likeness);
            } else if self.lacks_only_what_goes_without_saying() {
                return Some(Likeness::Guessed);
            }
        }
        // Of the built-in verbs, only PUT is guessed at, and only from both its things.
        if self.offer.line.is_none() && (written.things.len() < 2 || !self.is_whole()) {
            None
        } else if typed.is("USE") {
            self.is_a_use().then_some(Likeness::Guessed)
        } else if self.is_whole() && self.is_in_order() && self.concerned() > 0 {
            self.likeness_of_another_verb()
        } else {
            None
        }
    }

    fn lacks_only_a_tool(&self) -> bool {
        let is_in_hand = |thing: &Thing| thing.objects.iter().any(|&it| self.scene.state.holds(it));
        self.missing().iter().all(|thing| thing.relation == Some("WITH") && is_in_hand(thing))
    }

    /// The one person who is there to be given it; the seat or the boat; or the cover, when the bolts are to be undone.
    fn lacks_only_what_goes_without_saying(&self) -> bool {
        let [missing] = self.missing()[..] else { return false };
        let is_the_hearer = self.offer.sketch.is_any(OFFERING)
            && missing.relation == Some("TO")
            && self.typed.things.len() == 1
            && self.scene.people().len() == 1;
        let is_undone = self.offer.sketch.verb[0].starts_with("UN")
            && self.names_the_verb()
            && !self.typed.is("UNLOCK");
        let (world, written) = (self.scene.world, &self.offer.sketch);
        let occupied = missing.objects.iter().find_map(|&it| world[it].nature.occupied);
        let is_the_perch = self.typed.things.is_empty()
            && occupied.is_some_and(|flag| {
                written.is("SIT")
                    || written.is("RIDE")
                    || (written.is("LEAVE") && self.scene.state.is_set(flag))
            });
        is_the_hearer || is_the_perch || (is_undone && !self.holds_a_secret())
    }

    /// Whether the line is what one would do with these things, and gives nothing away.
    fn is_a_use(&self) -> bool {
        let written = &self.offer.sketch;
        // A verb that no family has may be a magic word.
        let is_known = !written.families.is_empty();
        let is_tested = |it: &Thing| it.objects.iter().any(|it| self.offer.objects.contains(it));
        let is_meant = match &self.typed.things[..] {
            [thing] => is_known && (self.named() == 1 || is_tested(thing) || self.names_the_verb()),
            things => {
                (self.concerned() > 1 || (self.named() > 0 && things.iter().any(is_tested)))
                    && (self.is_whole() || self.named() > 0)
                    && (is_known || !written.things.is_empty())
            }
        };
        let is_useful = !written.is_any(NO_USE) || written.is("FORCE") || written.is("LIFT");
        is_meant && is_useful && written.verb[0] != "LOOK" && !self.holds_a_secret()
    }

    /// The things are the line's own, but the verb is of another family.
    fn likeness_of_another_verb(&self) -> Option<Likeness> {
        let (typed, written) = (self.typed, &self.offer.sketch);
        let (has_two, is_known) = (self.concerned() > 1, !written.families.is_empty());
        // The author's own text may call the deed by the player's verb.
        let told = self.offer.line.map(|line| stems(self.scene.text_of(line))).unwrap_or_default();
        let is_its_object =
            |word: &String| word == "IT" || word == "THEM" || typed.words().any(|it| it == word);
        let is_told = (0..told.len()).any(|at| match &told[at..] {
            [you, verb, rest @ ..] => {
                you == "YOU"
                    && typed.verb == [verb.clone()]
                    && rest.iter().take(3).any(is_its_object)
            }
            _ => false,
        });
        let has_tool = typed.things.iter().skip(1).any(|it| it.relation == Some("WITH"));
        let has_target = typed.things.iter().skip(1).any(Thing::is_target);
        // To break a box with a mallet is not to put the mallet in it.
        let is_related = typed.loose_families.iter().any(|&family| {
            written.is(family)
                && (family != "PUT" || has_target || FILLING_VERBS.has(&typed.verb[0]))
        }) && (has_two
            || has_tool
            || typed.things[0].is_measure
            || (has_target && self.offer.is_prefix));
        let is_bound_for =
            |it: &Sketch| it.things.first().is_some_and(|it| it.relation == Some("TO"));
        let steers = (typed.is("GO") || STEERING_VERBS.has(&typed.verb[0]))
            && STEERING_VERBS.has(&written.verb[0])
            && is_bound_for(typed)
            && is_bound_for(written);
        let applies_it = written.is("APPLY")
            && (typed.is_any(HANDLING) || typed.is("CLEAN"))
            && typed.things.iter().any(|it| BODY.has(it.head()));
        // `PRESS SWITCH`, for `PULL SWITCH`; but on is not off.
        let is_switching = |it: &Sketch| it.is("START") || it.is("STOP");
        let works_a_control = typed.is_any(WORKING)
            && (written.is_any(WORKING) && written.words().any(|word| CONTROLS.has(word))
                || written.things.is_empty() && self.names_the_verb() && typed.words().count() > 1)
            && !(is_switching(typed) && is_switching(written));
        let is_handling = typed.is_any(HANDLING) && !written.things.is_empty();
        if is_related
            || steers
            || applies_it
            || (is_told && (is_known || !written.things.is_empty()))
        {
            Some(Likeness::Related)
        } else if works_a_control
            || (has_two && is_handling && (self.names_the_verb() || !is_known))
        {
            Some(Likeness::Guessed)
        } else {
            None
        }
    }
}
