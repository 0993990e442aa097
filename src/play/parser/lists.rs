//! `CUP AND JUG`, `THEM` and `ALL EXCEPT JUG`: one command for each object.

use std::ops::Range;

use super::nouns::Ambiguity;
use super::sketch::{stem, stems};
use crate::game;
use crate::play::Game;
use crate::text::brief;
use crate::world::command::Command;
use crate::world::replies::Reply;
use crate::world::{ObjectId, Place};

fn is_all(word: &str) -> bool {
    matches!(word, "ALL" | "EVERYTHING")
}

/// `ALL` or `BOTH`, perhaps `OF THEM`.
pub(super) fn is_every(words: &[String]) -> bool {
    let is_filler = |word: &String| word == "OF" || word == "THEM";
    matches!(words, [first, rest @ ..] if (is_all(first) || first == "BOTH") && rest.iter().all(is_filler))
}

pub(super) fn has_plural(words: &[String]) -> bool {
    words.iter().any(|word| is_all(word) || word == "THEM")
}

/// The nouns of a list, and where the rest of the command begins.
fn nouns(words: &[String], from: usize) -> (Vec<&[String]>, usize) {
    let ends_list = |word: &String| {
        super::is_particle(word) && !matches!(&**word, "AND" | "OF" | "SOME" | "MY")
    };
    let last_noun = (from..words.len()).rfind(|&at| words[at] == "AND").unwrap_or(from);
    let end = (last_noun..words.len()).find(|&at| ends_list(&words[at])).unwrap_or(words.len());
    (words[from..end].split(|word| word == "AND").filter(|noun| !noun.is_empty()).collect(), end)
}

impl Game<'_> {
    /// Returns whether the words after the first `kept` were a list.
    pub(super) fn for_each_listed(&mut self, words: &[String], kept: usize) -> bool {
        let is_handling = matches!(&*words[0], "TAKE" | "DROP");
        let Some(first) = words.get(kept).filter(|_| is_handling || self.world.is_story()) else {
            return false;
        };
        let names =
            |objects: Vec<ObjectId>| objects.into_iter().map(|it| self.name_words(it)).collect();
        let (nouns, end): (Vec<Vec<String>>, usize) = if let Some(kind) = self.kind(words, kept) {
            (names(kind.objects), kind.run.end)
        } else if is_all(first) && self.lacks_its_noun(words, kept) {
            return false;
        } else if is_all(first) {
            let Some((objects, end)) = self.all(words, kept) else { return true };
            (objects.into_iter().map(|it| self.name_words(it)).collect(), end)
        } else if first == "THEM" && self.context.them.len() > 1 {
            (names(self.context.them.clone()), kept + 1)
        } else {
            let (nouns, end) = nouns(words, kept);
            let is_one_thing = !self.things_called(&words[kept..end]).is_empty();
            let is_one_deed = || self.readings_of(words).iter().any(|it| it.words.len() > 3);
            if nouns.len() < 2
                || is_one_thing
                || (!is_handling && is_one_deed())
                || nouns.iter().all(|it| self.things_called(it).is_empty())
            {
                return false;
            }
            (nouns.into_iter().map(Vec::from).collect(), end)
        };
        self.for_each(words, kept..end, nouns);
        true
    }

    /// `ALL GOLD`, `BOTH KEYS` or `COINS`: the things in sight that the verb can use.
    fn kind(&self, words: &[String], at: usize) -> Option<Ambiguity> {
        let is_counted = is_all(&words[at]) || words[at] == "BOTH";
        let start = at + usize::from(is_counted);
        let start =
            start + usize::from(is_counted && words.get(start).is_some_and(|it| it == "OF"));
        let end =
            (start..words.len()).find(|&it| super::is_particle(&words[it])).unwrap_or(words.len());
        let noun = &words[start..end];
        let is_plural =
            || noun.last().is_some_and(|it| stem(it) != *it) && self.things_called(noun).is_empty();
        if !self.world.is_story() || noun.is_empty() || !(is_counted || is_plural()) {
            return None;
        }
        let mut objects = match self.source_in(words) {
            Some((_, holder)) => game::contents(self.world, &self.state, holder),
            None => game::in_sight(self.world, &self.state),
        };
        objects.retain(|&it| {
            let own = stems(&self.words_for(it));
            noun.iter().all(|word| own.contains(&stem(word)))
        });
        let mut kind = Ambiguity { run: at..end, objects };
        self.prefer_what_the_verb_can_use(&words[0], &mut kind);
        let is_list = words.get(end).is_some_and(|it| it == "AND");
        Some(kind).filter(|it| !is_list && it.objects.len() > usize::from(!is_counted))
    }

    /// `ALL GOLD`, where there is none.
    fn lacks_its_noun(&self, words: &[String], at: usize) -> bool {
        let is_noun = |it: &String| !super::is_particle(it) && it != "EXCEPT" && it != "BUT";
        self.world.is_story() && words.get(at + 1).is_some_and(is_noun)
    }

    /// One command for each of the things that some words fit.
    pub(super) fn for_each_of(&mut self, words: &[String], things: &Ambiguity) {
        let names = things.objects.iter().map(|&it| self.name_words(it)).collect();
        self.for_each(words, things.run.clone(), names);
    }

    /// The command with each of the nouns in the place of `run`.
    fn for_each(&mut self, words: &[String], run: Range<usize>, nouns: Vec<Vec<String>>) {
        let (kept, end, first) = (run.start, run.end, &words[run.start]);
        let (room, mut them) = (self.state.room(), Vec::new());
        let is_at_hand = |game: &Self, it: ObjectId| {
            game::is_near(game.world, &game.state, it)
                && game.state.holds(it) != (words[0] == "TAKE")
        };
        for noun in nouns {
            let object = Some(self.things_called(&noun)).filter(|it| it.len() == 1).map(|it| it[0]);
            // A FORCED line may have moved the player, or the next object.
            let is_gone = is_all(first) && object.is_some_and(|it| !is_at_hand(self, it));
            if self.state.room() != room
                || self.ending().is_some()
                || self.context.question.is_some()
            {
                break;
            } else if is_gone {
                continue;
            }
            let label =
                object.map_or_else(|| noun.join(" "), |it| self.world.object_name(it).into());
            self.page.lead_with(format!("{}: ", brief(&label)));
            let single = [&words[..kept], &noun, &words[end..]].concat();
            let literal = Command::of_plain_words(self.world, &single);
            match self.reworded(&single, kept) {
                Ok(command) => {
                    let command = command.as_ref().unwrap_or(&literal);
                    if !self.guess_command(&single, command) {
                        self.carry_out(command);
                    }
                }
                Err(ambiguity) => self.ask_which(single, ambiguity),
            }
            self.page.lead_with(String::new());
            them.extend(object);
        }
        self.context.it = them.last().map(|&it| self.name_words(it)).unwrap_or_default();
        self.context.them = them;
    }

    /// What ALL stands for, and where the rest begins. None if that is nothing, which it says.
    fn all(&mut self, words: &[String], at: usize) -> Option<(Vec<ObjectId>, usize)> {
        let (world, takes) = (self.world, words[0] == "TAKE");
        let source = self.source_in(words).map(|(_, holder)| Place::Inside(holder));
        let links = words[at..].iter().rposition(|word| super::is_particle(word));
        let target =
            links.map(|link| self.things_called(&words[at + link + 1..])).unwrap_or_default();
        let mut objects = game::in_sight(world, &self.state);
        // What is worn or stowed stays so, and a box does not go into itself.
        objects.retain(|&it| match (self.state.place(it), source) {
            (Place::Held, _) if world[it].is_holder() && target.contains(&it) => false,
            (Place::Held, _) => !takes && !self.state.wears(world, it),
            (place, Some(source)) => takes && place == source && !world.is_fixture(it),
            (Place::Inside(holder), None) if self.state.holds(holder) => false,
            _ => takes && !world.is_fixture(it),
        });
        let has_exceptions =
            words.get(at + 1).is_some_and(|word| word == "EXCEPT" || word == "BUT");
        let start = at + 2 + usize::from(words.get(at + 2).is_some_and(|word| word == "FOR"));
        let (excepted, end) =
            if has_exceptions { nouns(words, start) } else { (Vec::new(), at + 1) };
        for noun in excepted {
            let things = self.things_called(noun);
            // To go on would handle the very thing that a mistyped word was meant to spare.
            if things.is_empty() {
                self.reply(if takes { Reply::NotHere } else { Reply::NotHeld }, &[]);
                return None;
            }
            objects.retain(|object| !things.contains(object));
        }
        if objects.is_empty() {
            let reply = match takes {
                true if game::is_dark(world, &self.state) => Reply::TooDark,
                true => Reply::NothingToTake,
                false if has_exceptions => Reply::NoEffect,
                false => Reply::EmptyHanded,
            };
            self.reply(reply, &[]);
            return None;
        }
        Some((objects, end))
    }
}
