//! A command in outline: the families of its verb, and the things that it names.

use itertools::Itertools;

use super::Scene;
use super::words::{
    ADVERBS, Class, DETERMINERS, FILLERS, FILLING_VERBS, LIGHT_RELATIONS, NEGATIONS,
    STEADFAST_VERBS, TARGET_RELATIONS, WORDY, Words, is_link, stem,
};
use crate::text::{self, without_accents};
use crate::world::ObjectId;
use crate::world::families::Family;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// What is moved, or used as a tool.
    Source,
    Target,
}

pub(in crate::play) struct Thing {
    pub(in crate::play) written: Words,
    /// The same words, each as its [`stem`].
    pub(super) words: Words,
    /// The objects that they may name.
    pub(in crate::play) objects: Vec<ObjectId>,
    /// The family of the preposition before it.
    pub(in crate::play) relation: Option<&'static str>,
    /// In `BOTTLE OF STOUT`, the bottle.
    pub(super) is_measure: bool,
    /// It comes straight after another, as in `CUPBOARD DOOR`.
    pub(super) is_adjacent: bool,
}

pub(in crate::play) struct Sketch {
    pub(in crate::play) verb: Words,
    pub(in crate::play) families: Vec<&'static str>,
    /// Those that it belongs to only when two things are named.
    pub(super) loose_families: Vec<&'static str>,
    /// A particle that is no part of the verb, and stands before no thing: `PUMP UP`.
    pub(super) adverb: Option<String>,
    pub(in crate::play) things: Vec<Thing>,
    /// If the verb is one of speech: the very words that are said, to whomever.
    pub(super) spoken: Words,
    pub(super) is_negated: bool,
}

impl Thing {
    /// Whether something is to go in it, on it or to it.
    pub(super) fn is_target(&self) -> bool {
        self.relation.is_some_and(|it| TARGET_RELATIONS.has(it))
    }

    pub(super) fn head(&self) -> &str {
        self.words.last().map_or("", String::as_str)
    }
}

impl Sketch {
    pub(in crate::play) fn is(&self, family: &str) -> bool {
        self.families.contains(&family)
    }

    pub(in crate::play) fn is_any(&self, families: Class) -> bool {
        self.families.iter().any(|family| families.has(family))
    }

    /// Whether its nouns are words or codes. One may enter a number, but a boat is a thing.
    pub(in crate::play) fn is_wordy(&self) -> bool {
        self.is_any(WORDY) && (!self.is("RIDE") || self.words().any(|word| text::is_number(word)))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &String> {
        self.things.iter().flat_map(|thing| &thing.words)
    }

    /// None where the wording leaves it open.
    pub(super) fn role(&self, at: usize) -> Option<Role> {
        let marked = |thing: &Thing| match thing.relation? {
            "WITH" | "FROM" => Some(Role::Source),
            _ => thing.is_target().then_some(Role::Target),
        };
        if self.things[at].relation.is_some() {
            return marked(&self.things[at]);
        } else if at == 0 && FILLING_VERBS.has(&self.verb[0]) {
            return Some(Role::Target);
        }
        let opposite = self.things[at + 1..].iter().find_map(marked).map(|other| match other {
            Role::Source => Role::Target,
            Role::Target => Role::Source,
        });
        opposite.or(self.is("POUR").then_some(Role::Source))
    }
}

/// The most words from the start that some family has, and the families that have them.
fn longest_in(families: &[Family], words: &[String]) -> (usize, Vec<&'static str>) {
    let length = |family: &Family| {
        family.verbs.iter().filter(|it| words.starts_with(it)).map(Vec::len).max()
    };
    let fitting = families.iter().filter_map(|family| Some((length(family)?, family.name)));
    let longest = fitting.max_set_by_key(|it| it.0);
    (longest.first().map_or(0, |it| it.0), longest.into_iter().map(|it| it.1).collect())
}

impl Scene<'_> {
    /// There is at least one word.
    pub(in crate::play) fn sketch(&self, words: &[String]) -> Sketch {
        let all = &self.world.story.families;
        let bare = words.iter().map(|word| without_accents(word)).collect_vec();
        let (length, mut families) = longest_in(all, &bare);
        let length = length.max(1);
        let (mut verb, mut rest) = (bare[..length].to_vec(), words[length..].to_vec());
        let is_adverb = |&at: &usize| {
            let ends_a_phrase =
                |next: &String| is_link(next) && next != "OF" && !DETERMINERS.has(next);
            // In `UP TO LOFT`, the two are one preposition.
            ADVERBS.has(&rest[at])
                && rest.get(at + 1).is_none_or(|next| at > 0 && ends_a_phrase(next))
                && longest_in(&self.world.story.prepositions, &rest[at..]).0 < 2
        };
        let mut adverb = (0..rest.len()).find(is_adverb).map(|at| rest.remove(at));
        if let (Some(particle), 1) = (adverb.clone(), length) {
            let parted =
                if particle == "OPEN" { vec![particle] } else { vec![verb[0].clone(), particle] };
            let (known, of_parted) = longest_in(all, &parted);
            if known == parted.len() {
                (verb, families, adverb) = (parted, of_parted, None);
            }
        }
        if let [first, particle] = &verb[..]
            && STEADFAST_VERBS.has(first)
            && self.relation_of(particle).is_some_and(|it| LIGHT_RELATIONS.has(it))
        {
            families.extend(longest_in(all, &verb[..1]).1);
        }
        let is_loose = |family: &&Family| family.with_two_things.iter().any(|it| *it == verb[..1]);
        let things = self.things(&rest);
        let unnamed = things.iter().filter(|it| it.objects.is_empty()).flat_map(|it| &it.written);
        Sketch {
            families,
            loose_families: all.iter().filter(is_loose).map(|it| it.name).collect(),
            adverb,
            is_negated: unnamed.chain(&verb).any(|word| NEGATIONS.has(word)),
            things,
            spoken: bare[length..].iter().take_while(|word| *word != "TO").cloned().collect(),
            verb,
        }
    }

    /// The family of a preposition.
    pub(super) fn relation_of(&self, word: &str) -> Option<&'static str> {
        longest_in(&self.world.story.prepositions, &[without_accents(word)]).1.pop()
    }

    fn things(&self, words: &[String]) -> Vec<Thing> {
        let bare = words.iter().map(|word| without_accents(word)).collect_vec();
        let (mut things, mut relation, mut at) = (Vec::<Thing>::new(), None, 0);
        let mut is_adjacent = false;
        while at < words.len() {
            let (length, mut relations) = longest_in(&self.world.story.prepositions, &bare[at..]);
            let is_filler =
                DETERMINERS.has(&words[at]) || FILLERS.has(&words[at]) || words[at] == "OF";
            let links = length.max(usize::from(is_filler));
            // A round table is a table.
            let named = self.thing_at(words, at).filter(|it| it.run.len() > links);
            if named.is_none() && links > 0 {
                if let Some(last) = things.last_mut().filter(|_| is_adjacent && words[at] == "OF") {
                    (last.is_measure, relation) = (true, last.relation);
                }
                (relation, at, is_adjacent) = (relations.pop().or(relation), at + links, false);
                continue;
            }
            let (end, objects) = named.map_or((at + 1, Vec::new()), |it| (it.run.end, it.objects));
            let written = words[at..end].iter().filter(|it| !is_link(it)).cloned().collect_vec();
            let stems = written.iter().map(|word| stem(word)).collect_vec();
            let is_number = text::is_number(&stem(&words[at]));
            match things.last_mut().filter(|_| is_adjacent && !is_number) {
                // Adjectives, and the noun that they lead up to.
                Some(last) if last.objects.is_empty() && objects.is_empty() => {
                    last.written.extend(written);
                    last.words.extend(stems);
                }
                last => {
                    // The preposition before an adjective is that of its noun.
                    let inherited =
                        last.filter(|it| it.objects.is_empty()).and_then(|it| it.relation);
                    let relation = relation.take().or(inherited);
                    things.push(Thing {
                        written,
                        words: stems,
                        objects,
                        relation,
                        is_measure: false,
                        is_adjacent,
                    });
                }
            }
            (at, is_adjacent) = (end, true);
        }
        things
    }
}
