//! Other ways of putting one command, tried until a line or a verb takes one.

use itertools::Itertools;

use super::nouns::{Ambiguity, is_particle};
use crate::game;
use crate::play::Game;
use crate::text::without_accents;
use crate::world::command::Command;
use crate::world::vocabulary::{DIRECTIONS, direction};
use crate::world::{Name, ObjectId, Trigger};

type Words = Vec<String>;

/// More nouns than this in one command are left as they are.
const MOST_NOUNS: usize = 3;

impl Game<'_> {
    /// The command with its nouns resolved. None if rewording finds nothing better.
    pub(super) fn reworded(
        &self,
        words: &[String],
        kept: usize,
    ) -> Result<Option<Command>, Ambiguity> {
        let mut first_ambiguity = None;
        let mut named = None;
        let plainer = std::iter::once_with(|| self.without_adjectives(words, kept));
        for words in std::iter::once(words.to_vec()).chain(plainer.filter(|it| it != words)) {
            let (readings, ambiguity) = self.readings(&words, kept);
            let fitting =
                |reading: &Words| self.variants(reading).into_iter().find(|it| self.fits(it));
            if let Some(ambiguity) = ambiguity {
                // A line for the very words that were typed needs no question.
                if let Some(command) = fitting(&words) {
                    return Ok(Some(command));
                }
                first_ambiguity = first_ambiguity.or(Some(ambiguity));
                break;
            }
            if let Some(command) = readings.iter().find_map(fitting) {
                return Ok(Some(command));
            }
            named = named.or(readings.into_iter().next());
        }
        if let Some(ambiguity) = first_ambiguity.filter(|_| named.is_none()) {
            let wants_thing =
                matches!(&*words[0], "TAKE" | "DROP" | "EXAMINE") || self.world.is_story();
            return if wants_thing || self.world.vocabulary.takes_a_noun(&words[0]) {
                Err(ambiguity)
            } else {
                Ok(None)
            };
        }
        // A story refuses in terms of the things that were meant.
        Ok(named
            .filter(|_| self.world.is_story())
            .map(|words| Command::of_plain_words(self.world, &words)))
    }

    fn fits(&self, command: &Command) -> bool {
        let names_object = command.noun().is_some_and(|noun| noun.object.is_some());
        let is_for_a_line = match self.line_for(command) {
            Some(Trigger::Phrase(_)) => true,
            Some(Trigger::Prefix(start)) => self.world.vocabulary.text(start).contains(' '),
            _ => false,
        };
        is_for_a_line || names_object || (command.verb.is_some() && command.noun().is_none())
    }

    /// The words with each noun as its object's name, then as each other word for it.
    fn readings(&self, words: &[String], kept: usize) -> (Vec<Words>, Option<Ambiguity>) {
        let (mut readings, mut at, mut nouns) = (vec![words[..kept].to_vec()], kept, 0);
        while at < words.len() {
            let thing = (nouns < MOST_NOUNS && at < 32).then(|| self.thing_at(words, at)).flatten();
            let Some(mut thing) = thing else {
                if !matches!(&*words[at], "SOME" | "MY" | "THAT") || at + 1 == words.len() {
                    readings.iter_mut().for_each(|reading| reading.push(words[at].clone()));
                }
                at += 1;
                continue;
            };
            self.prefer_what_the_verb_can_use(&words[0], &mut thing);
            let [object] = thing.objects[..] else { return (Vec::new(), Some(thing)) };
            let heads = self.heads(object).into_iter().map(|head| vec![head]);
            // Another object's name would mean that object.
            let heads = heads.filter(|head| self.world.vocabulary.object(&head[0]).is_none());
            let ways = [self.name_words(object), words[thing.run.clone()].to_vec()]
                .into_iter()
                .chain(heads)
                .chain(self.world[object].nature.aliases.iter().filter(|it| it.len() > 1).cloned());
            let ways = ways.unique().collect_vec();
            readings = readings
                .iter()
                .cartesian_product(&ways)
                .map(|(a, b)| [&a[..], b].concat())
                .collect();
            (at, nouns) = (thing.run.end, nouns + 1);
        }
        (readings, None)
    }

    pub(super) fn prefer_what_the_verb_can_use(&self, verb: &str, thing: &mut Ambiguity) {
        let can_use = |&object: &ObjectId| match verb {
            "TAKE" => game::is_near(self.world, &self.state, object) && !self.state.holds(object),
            "DROP" => self.state.holds(object),
            _ => false,
        };
        if thing.objects.iter().any(can_use) {
            thing.objects.retain(can_use);
        }
    }

    /// `PUSH IRON DOOR` as `PUSH DOOR`, where the room speaks of an iron door.
    fn without_adjectives(&self, words: &[String], kept: usize) -> Words {
        let scene = self.scene();
        let describes_next = |at: usize| {
            let (word, next) =
                (without_accents(&words[at]), words.get(at + 1).map(|it| without_accents(it)));
            let Some(next) = next.filter(|next| !is_particle(next) && !is_particle(&word)) else {
                return false;
            };
            let after = scene.iter().positions(|it| *it == word).map(|at| &scene[at + 1..]);
            { after }
                .any(|after| after.iter().take(3).take_while(|it| !is_particle(it)).contains(&next))
        };
        (0..words.len())
            .filter(|&at| at < kept || at > 32 || !describes_next(at))
            .map(|at| words[at].clone())
            .collect()
    }

    /// The command itself, and in a story the other ways in which players put it.
    fn variants(&self, words: &Words) -> Vec<Command> {
        let mut variants = vec![words.clone()];
        if self.world.is_story() {
            variants
                .extend(datives(words).chain(as_direction(words)).chain(self.without_tail(words)));
        }
        variants.iter().map(|words| Command::of_plain_words(self.world, words)).collect()
    }

    /// `TAKE CLOAK FROM HOOK` as `TAKE CLOAK`; `UNLOCK DOOR WITH KEY` as `UNLOCK DOOR`, if that needs it.
    fn without_tail(&self, words: &[String]) -> Option<Words> {
        let at =
            words.iter().rposition(|word| matches!(&**word, "WITH" | "USING" | "FROM" | "OFF"))?;
        let head = Some(&words[..at]).filter(|head| !head.is_empty())?;
        if matches!(&*words[at], "FROM" | "OFF") {
            return (words[0] == "TAKE" && at > 1 && at + 1 < words.len()).then(|| head.into());
        }
        let tool = Name::Object(self.world.vocabulary.object(&words[at + 1..].join(" "))?);
        let line =
            game::line_for(self.world, &self.state, &Command::of_plain_words(self.world, head))?;
        self.world[line]
            .needs
            .iter()
            .any(|need| need.holds && need.subject() == Some(tool))
            .then(|| head.into())
    }
}

/// `GIVE CAT HERRING` as `GIVE HERRING TO CAT`, for each way of parting the two.
fn datives(words: &[String]) -> impl Iterator<Item = Words> {
    let is_plain = words.len() <= 8 && !words.iter().any(|word| word == "TO");
    let splits = (2..words.len()).filter(move |_| is_plain);
    splits.map(|at| [&words[..1], &words[at..], &["TO".into()], &words[1..at]].concat())
}

/// `GET OUT`, `CLIMB UP`, `ENTER` and the like.
fn as_direction(words: &[String]) -> Option<Words> {
    let moving = ["TAKE", "CLIMB", "WALK", "RUN", "STEP", "HEAD", "MOVE"];
    let way = match (&*words[0], words.get(1).map(String::as_str), words.len()) {
        ("ENTER" | "INSIDE", None, _) | ("GO", Some("INSIDE"), 2) => "IN",
        ("EXIT" | "LEAVE" | "OUTSIDE", None, _) | ("GO", Some("OUTSIDE"), 2) => "OUT",
        ("UPSTAIRS", None, _) | ("GO", Some("UPSTAIRS"), 2) => "UP",
        ("DOWNSTAIRS", None, _) | ("GO", Some("DOWNSTAIRS"), 2) => "DOWN",
        (verb, Some(way), 2) if moving.contains(&verb) => DIRECTIONS[direction(way)?].0,
        _ => return None,
    };
    Some(vec![way.into()])
}
