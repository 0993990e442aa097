//! A command with each thing under each of its names, tried until a line or a built-in verb takes one.

use itertools::Itertools;

use super::Scene;
use super::nouns::Mention;
use super::words::{Words, is_particle};
use crate::game;
use crate::text::without_accents;
use crate::world::command::Command;
use crate::world::{ObjectId, Trigger};

/// More nouns than this in one command are left as they are.
const MOST_NOUNS: usize = 3;

impl Scene<'_> {
    /// The command with its nouns resolved, or None if that is no better. The error fits several things.
    pub(super) fn named(&self, words: &[String], kept: usize) -> Result<Option<Command>, Mention> {
        let taken = |words: &Words| Some(self.command(words)).filter(|it| self.is_taken(it));
        let plainer = std::iter::once_with(|| self.without_adjectives(words, kept));
        let mut first = None;
        for words in std::iter::once(words.to_vec()).chain(plainer.filter(|it| it != words)) {
            match self.namings(&words, kept) {
                Ok(namings) => {
                    if let Some(command) = namings.iter().find_map(taken) {
                        return Ok(Some(command));
                    }
                    first = first.or(namings.into_iter().next());
                }
                // A line for the very words that were typed needs no question.
                Err(_) if let Some(command) = taken(&words) => return Ok(Some(command)),
                Err(ambiguity) if first.is_none() && self.wants_a_thing(&words[0]) => {
                    return Err(ambiguity);
                }
                Err(_) => break,
            }
        }
        // A story refuses in terms of the things that were meant.
        Ok(first.filter(|_| self.world.is_story()).map(|words| self.command(&words)))
    }

    fn wants_a_thing(&self, verb: &str) -> bool {
        self.world.is_story()
            || matches!(verb, "TAKE" | "DROP" | "EXAMINE")
            || self.world.vocabulary.takes_a_noun(verb)
    }

    fn is_taken(&self, command: &Command) -> bool {
        let is_for_a_line = match self.trigger_for(command) {
            Some(Trigger::Phrase(_)) => true,
            Some(Trigger::Prefix(start)) => self.world.vocabulary.text(start).contains(' '),
            _ => false,
        };
        is_for_a_line
            || (command.verb.is_some() && command.noun().is_none_or(|noun| noun.object.is_some()))
    }

    /// The words with each noun as its object's name, then as each other word for it.
    fn namings(&self, words: &[String], kept: usize) -> Result<Vec<Words>, Mention> {
        let (mut namings, mut at, mut nouns) = (vec![words[..kept].to_vec()], kept, 0);
        while at < words.len() {
            let thing = (nouns < MOST_NOUNS && at < 32).then(|| self.thing_at(words, at)).flatten();
            let Some(mut thing) = thing else {
                if !matches!(&*words[at], "SOME" | "MY" | "THAT") || at + 1 == words.len() {
                    namings.iter_mut().for_each(|naming| naming.push(words[at].clone()));
                }
                at += 1;
                continue;
            };
            self.prefer_what_the_verb_can_use(&words[0], &mut thing);
            let [object] = thing.objects[..] else { return Err(thing) };
            let names = self.names_for(object, &words[thing.run.clone()]);
            namings = namings
                .iter()
                .cartesian_product(&names)
                .map(|(a, b)| [&a[..], b].concat())
                .collect();
            (at, nouns) = (thing.run.end, nouns + 1);
        }
        Ok(namings)
    }

    fn names_for(&self, object: ObjectId, typed: &[String]) -> Vec<Words> {
        // Another object's name would mean that object.
        let heads = self.lexicon.names(object).heads.iter();
        let heads = heads.filter(|head| self.world.vocabulary.object(head).is_none());
        let aliases = self.world[object].nature.aliases.iter().filter(|it| it.len() > 1).cloned();
        let own = [self.name_words(object), typed.to_vec()].into_iter();
        own.chain(heads.map(|head| vec![head.clone()])).chain(aliases).unique().collect()
    }

    pub(super) fn prefer_what_the_verb_can_use(&self, verb: &str, thing: &mut Mention) {
        let can_use = |&object: &ObjectId| match verb {
            "TAKE" => game::is_near(self.world, self.state, object) && !self.state.holds(object),
            "DROP" => self.state.holds(object),
            _ => false,
        };
        if thing.objects.iter().any(can_use) {
            thing.objects.retain(can_use);
        }
    }

    /// `PUSH IRON DOOR` as `PUSH DOOR`, where the room speaks of an iron door.
    fn without_adjectives(&self, words: &[String], kept: usize) -> Words {
        let scene = self.words();
        let describes_next = |at: usize| {
            let (word, next) =
                (without_accents(&words[at]), words.get(at + 1).map(|it| without_accents(it)));
            let Some(next) = next.filter(|next| !is_particle(next) && !is_particle(&word)) else {
                return false;
            };
            let mut after = scene.iter().positions(|it| *it == word).map(|at| &scene[at + 1..]);
            after
                .any(|after| after.iter().take(3).take_while(|it| !is_particle(it)).contains(&next))
        };
        let needed = (0..words.len()).filter(|&at| at < kept || at > 32 || !describes_next(at));
        needed.map(|at| words[at].clone()).collect()
    }
}
