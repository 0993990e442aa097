//! `CUP AND JUG`, `THEM`, `ALL EXCEPT JUG` and `COIN FROM BOX`: which things a command is for.

use std::ops::Range;

use itertools::Itertools;

use super::nouns::Mention;
use super::words::{EVERYTHING, EXCEPT, Words, is_particle, stem};
use super::{Meaning, Scene, intent};
use crate::game;
use crate::world::replies::Reply;
use crate::world::{ObjectId, Place};

/// One command for each noun, in the place of some of its words.
pub(in crate::play) struct List {
    pub(in crate::play) words: Words,
    pub(in crate::play) run: Range<usize>,
    pub(in crate::play) nouns: Vec<Words>,
}

/// `ALL` or `BOTH`, perhaps `OF THEM`.
pub(super) fn is_every(words: &[String]) -> bool {
    let is_filler = |word: &String| word == "OF" || word == "THEM";
    matches!(words, [first, rest @ ..] if is_counting(first) && rest.iter().all(is_filler))
}

fn is_counting(word: &str) -> bool {
    EVERYTHING.has(word) || word == "BOTH"
}

pub(super) fn has_plural(words: &[String]) -> bool {
    words.iter().any(|word| EVERYTHING.has(word) || word == "THEM")
}

/// The nouns of a list, and where the rest of the command begins.
fn nouns(words: &[String], from: usize) -> (Vec<&[String]>, usize) {
    let ends_list =
        |word: &String| is_particle(word) && !matches!(&**word, "AND" | "OF" | "SOME" | "MY");
    let last_noun = (from..words.len()).rfind(|&at| words[at] == "AND").unwrap_or(from);
    let end = (last_noun..words.len()).find(|&at| ends_list(&words[at])).unwrap_or(words.len());
    (words[from..end].split(|word| word == "AND").filter(|noun| !noun.is_empty()).collect(), end)
}

impl Scene<'_> {
    pub(super) fn list_of(&self, words: &[String], Mention { run, objects }: Mention) -> Meaning {
        let nouns = objects.into_iter().map(|it| self.name_words(it)).collect();
        Meaning::List(List { words: words.into(), run, nouns })
    }

    /// None unless the words after the first `kept` are a list.
    pub(super) fn list(&self, words: &[String], kept: usize) -> Option<Meaning> {
        let is_handling = matches!(&*words[0], "TAKE" | "DROP");
        let first = words.get(kept).filter(|_| is_handling || self.world.is_story())?;
        if let Some(kind) = self.kind(words, kept) {
            return Some(self.list_of(words, kind));
        } else if EVERYTHING.has(first) {
            // `ALL GOLD`, where there is none.
            let has_a_noun =
                words.get(kept + 1).is_some_and(|it| !is_particle(it) && !EXCEPT.has(it));
            return (!has_a_noun || !self.world.is_story()).then(|| self.all(words, kept));
        } else if first == "THEM" && self.context.them.len() > 1 {
            return Some(self.list_of(
                words,
                Mention { run: kept..kept + 1, objects: self.context.them.clone() },
            ));
        }
        let (nouns, end) = nouns(words, kept);
        let is_one_deed =
            || !is_handling && intent::readings(self, words).iter().any(|it| it.words.len() > 3);
        let is_a_list = nouns.len() > 1
            && self.things_called(&words[kept..end]).is_empty()
            && nouns.iter().any(|it| !self.things_called(it).is_empty())
            && !is_one_deed();
        let nouns = nouns.into_iter().map(Vec::from).collect();
        is_a_list.then(|| Meaning::List(List { words: words.into(), run: kept..end, nouns }))
    }

    /// `ALL GOLD`, `BOTH KEYS` or `COINS`: the things in sight that the verb can use.
    fn kind(&self, words: &[String], at: usize) -> Option<Mention> {
        let is_counted = is_counting(&words[at]);
        let start = at + usize::from(is_counted);
        let start =
            start + usize::from(is_counted && words.get(start).is_some_and(|it| it == "OF"));
        let end = (start..words.len()).find(|&it| is_particle(&words[it])).unwrap_or(words.len());
        let noun = &words[start..end];
        let is_plural = || {
            noun.last().is_some_and(|it| it.ends_with('S') && stem(it) != *it)
                && self.things_called(noun).is_empty()
        };
        if !self.world.is_story() || noun.is_empty() || !(is_counted || is_plural()) {
            return None;
        }
        let mut objects = match self.source_in(words) {
            Some((_, holder)) => game::contents(self.world, self.state, holder),
            None => self.in_sight().into(),
        };
        objects.retain(|&it| {
            let own = self.lexicon.names(it).words.iter().map(|word| stem(word)).collect_vec();
            noun.iter().all(|word| own.contains(&stem(word)))
        });
        let mut kind = Mention { run: at..end, objects };
        self.prefer_what_the_verb_can_use(&words[0], &mut kind);
        let is_list = words.get(end).is_some_and(|it| it == "AND");
        Some(kind).filter(|it| !is_list && it.objects.len() > usize::from(!is_counted))
    }

    /// What ALL stands for.
    fn all(&self, words: &[String], at: usize) -> Meaning {
        let (world, takes, doffs) = (self.world, words[0] == "TAKE", words[0] == "REMOVE");
        let source = self.source_in(words).map(|(_, holder)| Place::Inside(holder));
        let link = words[at..].iter().rposition(|word| is_particle(word));
        let target =
            link.map(|link| self.things_called(&words[at + link + 1..])).unwrap_or_default();
        let mut objects = self.in_sight().to_vec();
        // What is worn or stowed stays so, and a box does not go into itself.
        objects.retain(|&it| match (self.state.place(it), source) {
            (Place::Held, _) if world[it].is_holder() && target.contains(&it) => false,
            (Place::Held, _) => !takes && self.state.wears(world, it) == doffs,
            (place, Some(source)) => takes && place == source && !world.is_fixture(it),
            (Place::Inside(holder), None) if self.state.holds(holder) => false,
            _ => takes && !world.is_fixture(it),
        });
        let has_exceptions = words.get(at + 1).is_some_and(|word| EXCEPT.has(word));
        let start = at + 2 + usize::from(words.get(at + 2).is_some_and(|word| word == "FOR"));
        let (excepted, end) =
            if has_exceptions { nouns(words, start) } else { (Vec::new(), at + 1) };
        for noun in excepted {
            let things = self.things_called(noun);
            // To go on would handle the very thing that a mistyped word was meant to spare.
            if things.is_empty() {
                return Meaning::Refusal(if takes { Reply::NotHere } else { Reply::NotHeld }, None);
            }
            objects.retain(|object| !things.contains(object));
        }
        let none = match takes {
            true if game::is_dark(world, self.state) => Reply::TooDark,
            true => Reply::NothingToTake,
            false if has_exceptions => Reply::NoEffect,
            false if doffs => Reply::Undress,
            false => Reply::EmptyHanded,
        };
        if objects.is_empty() {
            Meaning::Refusal(none, None)
        } else {
            self.list_of(words, Mention { run: at..end, objects })
        }
    }

    /// Where `FROM CHEST` or `OFF TABLE` begins, and the container or surface in sight that it names.
    fn source_in(&self, words: &[String]) -> Option<(usize, ObjectId)> {
        let is_taking = !self.world.holders.is_empty() && self.sketch(&words[..1]).is("TAKE");
        let is_link = |word: &String| matches!(&**word, "FROM" | "OFF" | "OUT" | "IN" | "ON");
        let at = (2..words.len().min(32)).find(|&at| is_taking && is_link(&words[at]))?;
        let links = words[at..].iter().take_while(|it| is_particle(it)).count();
        let things = self.things_called(&words[at + links..]).into_iter();
        let holder = things.filter(|&it| self.world[it].is_holder()).exactly_one().ok()?;
        self.sees(holder).then_some((at, holder))
    }

    /// Names the thing that is meant by where it lies. The error is a refusal.
    pub(super) fn resolve_source(&self, words: &mut Words) -> Result<(), Meaning> {
        let Some((at, holder)) = self.source_in(words) else { return Ok(()) };
        let contents = game::contents(self.world, self.state, holder);
        let (named, noun) = (self.things_called(&words[1..at]), &words[1..at]);
        if !self.state.is_open(self.world, holder) && (!named.is_empty() || has_plural(noun)) {
            return Err(Meaning::Refusal(Reply::Closed, Some(holder)));
        }
        let meant = match named[..] {
            [only] => Vec::from_iter(contents.contains(&only).then_some(only)),
            _ => self.narrowed(noun, contents),
        };
        match meant[..] {
            [thing] => *words = [vec!["TAKE".into()], self.name_words(thing)].concat(),
            [] if !named.is_empty() => return Err(Meaning::Refusal(Reply::NotInThere, None)),
            _ => {}
        }
        Ok(())
    }
}
