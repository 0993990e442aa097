//! Why a story's command does nothing: for the word, the thing, the verb or the way.

use super::sketch::{Sketch, Thing};
use super::words::{
    BODY, EVERYTHING, FLOOR, INTRANSITIVE, MYSELF, NEGATIONS, OFFERING, SPEAKING, is_link,
    is_particle, stem,
};
use super::{Scene, intent};
use crate::game;
use crate::world::replies::Reply;
use crate::world::vocabulary::{VERBS, direction, is_article};
use crate::world::{Kind, ObjectId};

pub(in crate::play) enum Diagnosis {
    UnknownVerb,
    UnknownNoun(String),
    LacksNoun,
    /// With the thing or the person that it speaks of.
    Reply(Reply, Option<ObjectId>),
    /// It speaks of somebody who is only a word in the room's lines, and whether that word is a name.
    ReplyOfExtra(Reply, String, bool),
    /// Several people are here, and the command does not say which.
    LacksPerson,
}

impl Scene<'_> {
    /// Of a command that no line and no built-in verb has taken.
    pub(in crate::play) fn diagnose(&self, words: &[String]) -> Diagnosis {
        let (typed, first) = (self.sketch(words), &*words[0]);
        let is_a_verb = !typed.families.is_empty()
            || self.world.vocabulary.takes_a_noun(first)
            || self.opens_a_verb(first);
        let is_a_thing = !is_a_verb && (self.thing_at(words, 0).is_some() || self.shows(first));
        if direction(first).is_some() || (typed.is("GO") && typed.things.is_empty()) {
            return Diagnosis::Reply(Reply::NoWay, None);
        } else if typed.is_negated
            && !typed.is("YES")
            && !typed.is_any(SPEAKING)
            && !typed.is("SAY")
        {
            return Diagnosis::Reply(Reply::Refrain, None);
        } else if !is_a_verb && !is_a_thing && !self.is_known(first) {
            return Diagnosis::UnknownVerb;
        } else if typed.things.is_empty()
            && is_a_verb
            && !typed.is_any(INTRANSITIVE)
            && typed.adverb.is_none()
        {
            let wants_a_noun =
                !typed.families.is_empty() || self.world.vocabulary.phrase(first).is_none();
            if wants_a_noun {
                return Diagnosis::LacksNoun;
            }
        }
        // What is said need name nothing here.
        let about =
            words.iter().position(|word| word == "ABOUT").filter(|_| typed.is_any(SPEAKING));
        let end = if typed.is("SAY") { 0 } else { about.unwrap_or(words.len()) };
        if let Some(fault) =
            self.fault_in_nouns(words.get(typed.verb.len()..end).unwrap_or_default())
        {
            return fault;
        }
        match self.particular_refusal(words, &typed) {
            Some((reply, thing)) => Diagnosis::Reply(reply, thing),
            None if let Some(diagnosis) = self.unanswered(&typed) => diagnosis,
            None if is_a_thing && words.len() == 1 || self.is_one_thing(words) => {
                Diagnosis::Reply(Reply::NoVerb, None)
            }
            None => Diagnosis::Reply(
                family_reply(&typed).unwrap_or(if is_a_verb {
                    Reply::NoEffect
                } else {
                    Reply::NotAVerb
                }),
                None,
            ),
        }
    }

    fn is_one_thing(&self, words: &[String]) -> bool {
        !self.things_called(words).is_empty() && self.sketch(words).families.is_empty()
    }

    /// As SET does, in `SET FIRE TO`.
    fn opens_a_verb(&self, word: &str) -> bool {
        self.world
            .story
            .families
            .iter()
            .flat_map(|family| &family.verbs)
            .any(|verb| verb[0] == word)
    }

    /// A reply that knows the things that were named.
    fn particular_refusal(
        &self,
        words: &[String],
        typed: &Sketch,
    ) -> Option<(Reply, Option<ObjectId>)> {
        let world = self.world;
        let objects =
            typed.things.iter().filter_map(|it| Some((it.relation, *it.objects.first()?)));
        let first = objects.clone().next().map(|it| it.1);
        let tool = objects
            .clone()
            .find(|it| it.0 == Some("WITH"))
            .map(|it| it.1)
            .filter(|&it| Some(it) != first);
        let named_person = objects.clone().map(|it| it.1).find(|&it| world[it].is(Kind::Person));
        let is_locked =
            first.and_then(|it| world[it].nature.locked).is_some_and(|it| self.state.is_set(it));
        let works_a_lock =
            typed.is("UNLOCK") || typed.is("LOCK") || (typed.is("OPEN") && is_locked);
        let has_a_lock = is_locked || first.is_some_and(|it| world[it].nature.key.is_some());
        let without_tool = || {
            let end =
                words.iter().position(|word| self.relation_of(word) == Some("WITH")).unwrap_or(0);
            end > 0
                && (self.line_for(&self.command(&words[..end])).is_some()
                    || !intent::readings(self, &words[..end]).is_empty())
        };
        Some(if works_a_lock && has_a_lock {
            match tool {
                Some(_) => (Reply::WrongKey, tool),
                None if typed.is("LOCK") && is_locked => (Reply::AlreadyLocked, None),
                None => (Reply::NoKey, None),
            }
        } else if tool.is_some() && without_tool() {
            (Reply::WrongTool, tool)
        } else if intent::is_near(self, words) {
            (Reply::Near, None)
        } else if named_person.is_some()
            && named_person == first
            && !typed.is_any(INTRANSITIVE)
            && !typed.is_any(OFFERING)
        {
            (if typed.is("GO") { Reply::RightHere } else { Reply::Unwelcome }, named_person)
        } else if first.is_some_and(|it| !world[it].is_fixed())
            && ["PUSH", "PULL", "TURN", "LIFT"].iter().any(|it| typed.is(it))
        {
            (Reply::Handled, first)
        } else {
            return None;
        })
    }

    /// What is given, shown or said comes to nothing with somebody, who is named.
    fn unanswered(&self, typed: &Sketch) -> Option<Diagnosis> {
        let is_an_offer = typed.is_any(OFFERING) && !typed.is("PUT");
        let reply = match () {
            () if is_an_offer && typed.is("GIVE") => Reply::Unwanted,
            () if is_an_offer => Reply::Unimpressed,
            () if typed.is_any(SPEAKING) || typed.is("SAY") => Reply::NoAnswer,
            () if typed.is("THANK") => Reply::Thanked,
            () => return None,
        };
        let people = self.people();
        let is_addressed = |thing: &&Thing| {
            thing.objects.iter().any(|&it| self.world[it].is(Kind::Person))
                || people.contains(&thing.written)
                || (thing.relation == Some("TO") && !thing.objects.is_empty())
        };
        let hearer = match (typed.things.iter().find(is_addressed), &people[..]) {
            (Some(thing), _) => &thing.written,
            (None, _) if typed.things.iter().any(|it| it.relation == Some("TO")) => return None,
            (None, [only]) => only,
            (None, [_, _, ..]) if is_an_offer => return Some(Diagnosis::LacksPerson),
            (None, _) => return None,
        };
        if let Some(&object) = self.things_called(hearer).first() {
            return Some(Diagnosis::Reply(reply, Some(object)));
        }
        let has_an_article = self
            .words()
            .array_windows()
            .any(|[before, word]| is_article(before) && hearer.contains(word));
        Some(Diagnosis::ReplyOfExtra(reply, hearer.join(" ").to_lowercase(), !has_an_article))
    }

    /// A word that is unknown, or that names what is out of sight.
    pub(in crate::play) fn fault_in_nouns(&self, words: &[String]) -> Option<Diagnosis> {
        let words = words
            .iter()
            .filter(|word| words.len() == 1 || !(EVERYTHING.has(word) || *word == "BOTH"));
        let words: Vec<String> = words.cloned().collect();
        if let Some(unknown) = words.iter().find(|word| !self.is_known(word)) {
            return Some(Diagnosis::UnknownNoun(unknown.clone()));
        }
        let is_of_a_line_here = |word: &String| {
            let mut own = self
                .phrases()
                .iter()
                .filter(|it| self.world[it.line].room() == Some(self.state.room()));
            own.any(|phrase| phrase.words.iter().any(|it| stem(it) == stem(word)))
        };
        let is_here = |word: &String| {
            self.is_everywhere(word)
                || self.shows(word)
                || self.context.mentioned.contains(&stem(word))
                || is_of_a_line_here(word)
        };
        let runs = words
            .split(|word| is_particle(word))
            .filter(|run| !run.iter().all(|word| self.shows(word)))
            .map(|run| self.things_called(run));
        let mut named = runs.filter(|objects| !objects.is_empty());
        let is_absent = named.any(|objects| !objects.iter().any(|&it| self.sees(it)))
            || !words.iter().all(is_here);
        let is_dark = game::is_dark(self.world, self.state);
        is_absent.then_some(Diagnosis::Reply(
            if is_dark { Reply::TooDark } else { Reply::NotHere },
            None,
        ))
    }

    fn is_everywhere(&self, word: &str) -> bool {
        is_link(word)
            || self.relation_of(word).is_some()
            || direction(word).is_some()
            || [MYSELF, BODY, FLOOR, NEGATIONS].iter().any(|class| class.has(&stem(word)))
    }

    pub(in crate::play) fn is_known(&self, word: &str) -> bool {
        self.is_everywhere(word)
            || self.world.vocabulary.knows(word)
            || self.lexicon.is_printed(word)
            || VERBS.contains(&word)
    }
}

/// Each family's own refusal has the family's name for its key.
fn family_reply(typed: &Sketch) -> Option<Reply> {
    let own = typed.families.iter().find(|&&family| family == typed.verb[0]);
    let reply = |family: &&str| match *family {
        "TAKE" => Some(Reply::Fixed),
        "DROP" if !typed.is("LEAVE") => Some(Reply::NotHeld),
        _ => Reply::keyed(family),
    };
    own.into_iter().chain(&typed.families).find_map(reply)
}
