//! A command in outline: the families of its verb, and the things that it names.

use itertools::Itertools;

use super::{is_particle, words_in};
use crate::play::Game;
use crate::text::{self, without_accents};
use crate::world::ObjectId;
use crate::world::families::Family;

const NUMBERS: [&str; 13] = [
    "ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN",
    "ELEVEN", "TWELVE",
];
/// They part one thing from the next, as particles do.
const LINKS: [&str; 15] = [
    "GO",
    "BENEATH",
    "UNDERNEATH",
    "BELOW",
    "ROUND",
    "UPON",
    "TOWARDS",
    "BACK",
    "AWAY",
    "OUTSIDE",
    "ALONG",
    "TOGETHER",
    "THIS",
    "YOUR",
    "VIA",
];
/// The particles of a verb, which may also stand after its noun: `SWITCH TORCH ON`.
const TRAILING: [&str; 10] =
    ["ON", "OFF", "UP", "DOWN", "OUT", "OVER", "AWAY", "BACK", "OPEN", "ALIGHT"];
/// Their noun is where something goes, and with other verbs it is what goes.
const FILLING: [&str; 6] = ["FILL", "REFILL", "LOAD", "COVER", "TOP", "OIL"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// What is moved, or used as a tool.
    Source,
    Target,
}

pub(super) struct Thing {
    /// Its words, each as its [`stem`].
    pub(super) words: Vec<String>,
    /// The objects that they may name.
    pub(super) objects: Vec<ObjectId>,
    pub(super) preposition: Option<String>,
    /// In `BOTTLE OF STOUT`, the bottle.
    pub(super) is_measure: bool,
}

pub(super) struct Sketch {
    pub(super) verb: Vec<String>,
    pub(super) families: Vec<&'static str>,
    /// Those that it belongs to only when two things are named.
    pub(super) loose_families: Vec<&'static str>,
    pub(super) things: Vec<Thing>,
    /// If the verb is one of speech: the very words that are said, to whomever.
    pub(super) spoken: Vec<String>,
}

/// A word as it is compared: without accents or a plural's ending, and a number in figures.
pub(super) fn stem(word: &str) -> String {
    let word = without_accents(word);
    if let Some(number) = NUMBERS.iter().position(|it| *it == word) {
        return number.to_string();
    }
    let is_hissing = |it: &&str| ["CH", "SH", "X", "SS"].iter().any(|end| it.ends_with(end));
    let singular = (word.strip_suffix("'S"))
        .or_else(|| word.strip_suffix("ES").filter(is_hissing))
        .or_else(|| word.strip_suffix('S').filter(|it| it.len() > 2 && !it.ends_with('S')));
    singular.unwrap_or(&word).into()
}

pub(super) fn is_link(word: &str) -> bool {
    is_particle(word) || LINKS.contains(&word)
}

/// The stems of the words of a text that say something.
pub(super) fn stems(text: &str) -> Vec<String> {
    words_in(text).iter().filter(|word| !is_link(word)).map(|word| stem(word)).collect()
}

impl Thing {
    /// Whether something is to go in it, on it or to it.
    pub(super) fn is_target(&self) -> bool {
        let targets = ["IN", "ON", "TO", "UNDER", "DOWN"];
        self.preposition.as_deref().is_some_and(|it| targets.contains(&it))
    }
}

impl Sketch {
    pub(super) fn is(&self, families: &[&str]) -> bool {
        self.families.iter().any(|family| families.contains(family))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &String> {
        self.things.iter().flat_map(|thing| &thing.words)
    }

    /// None where the wording leaves it open.
    pub(super) fn role(&self, at: usize) -> Option<Role> {
        let marked = |thing: &Thing| match thing.preposition.as_deref()? {
            "WITH" | "FROM" => Some(Role::Source),
            _ => thing.is_target().then_some(Role::Target),
        };
        let is_direct = self.things[at].preposition.is_none();
        let opposite = self.things[at + 1..].iter().find_map(marked).map(|other| match other {
            Role::Source => Role::Target,
            Role::Target => Role::Source,
        });
        match FILLING.contains(&&*self.verb[0]) && at == 0 && is_direct {
            true => Some(Role::Target),
            false if is_direct && self.is(&["POUR"]) => opposite.or(Some(Role::Source)),
            false if is_direct => opposite,
            false => marked(&self.things[at]),
        }
    }
}

impl Game<'_> {
    /// There is at least one word.
    pub(super) fn sketch(&self, words: &[String]) -> Sketch {
        let families = &self.world.story.families;
        let bare = words.iter().map(|word| without_accents(word)).collect_vec();
        let verbs = || families.iter().flat_map(|family| &family.verbs);
        let length = verbs().filter(|verb| bare.starts_with(verb)).map(Vec::len).max().unwrap_or(1);
        let (mut verb, mut rest) = (bare[..length].to_vec(), words[length..].to_vec());
        let ends_verb = |at: &usize| {
            TRAILING.contains(&&*rest[*at])
                && rest.get(at + 1).is_none_or(|next| is_link(next) && next != "OF" && next != "MY")
        };
        if let Some(at) = (1..rest.len()).find(ends_verb).filter(|_| length == 1) {
            let particle = rest.remove(at);
            match vec![verb[0].clone(), particle.clone()] {
                parted if verbs().contains(&parted) => verb = parted,
                _ if particle == "OPEN" => verb = vec![particle],
                _ => {}
            }
        }
        let rest = rest.into_iter().map(|word| self.plain_preposition(word)).collect_vec();
        let named = |has: &dyn Fn(&Family) -> bool| {
            families.iter().filter(|family| has(family)).map(|family| family.name).collect_vec()
        };
        // `PULL ON ROPE` is still a pull, though `PUT OUT LAMP` puts it nowhere.
        let is_also_plain = matches!(&*verb[0], "PULL" | "CLIMB" | "GO" | "STEP" | "JUMP");
        let plain = if is_also_plain { &verb[..1] } else { &verb[..] };
        Sketch {
            families: named(&|it| it.verbs.iter().any(|it| *it == verb || it == plain)),
            loose_families: named(&|it| it.with_two_things.iter().any(|it| *it == verb[..1])),
            things: self.things(&rest),
            spoken: bare[length..].iter().take_while(|word| *word != "TO").cloned().collect(),
            verb,
        }
    }

    /// The name of its family, if it is a preposition.
    fn plain_preposition(&self, word: String) -> String {
        let (bare, mut families) =
            (vec![without_accents(&word)], self.world.story.prepositions.iter());
        families.find(|it| it.verbs.contains(&bare)).map_or(word, |it| it.name.into())
    }

    fn things(&self, words: &[String]) -> Vec<Thing> {
        let (mut things, mut preposition, mut at) = (Vec::<Thing>::new(), None, 0);
        let mut is_adjacent = false;
        while at < words.len() {
            let named = self.thing_at(words, at).filter(|_| !is_link(&words[at]));
            if named.is_none() && is_link(&words[at]) {
                match (&*words[at], things.last_mut().filter(|_| is_adjacent)) {
                    ("OF", Some(last)) => {
                        (last.is_measure, preposition) = (true, last.preposition.clone());
                    }
                    ("OF", None) if preposition.is_some() => preposition = Some("FROM".into()),
                    ("OF" | "SOME" | "MY" | "THAT" | "THIS" | "YOUR", _) => {}
                    (word, _) => preposition = Some(word.into()),
                }
                (at, is_adjacent) = (at + 1, false);
                continue;
            }
            let end = named.as_ref().map_or(at + 1, |it| it.run.end);
            let run = words[at..end].iter().filter(|it| !is_link(it)).map(|it| stem(it));
            let objects =
                named.map_or_else(|| self.called_in_other_number(&words[at]), |it| it.objects);
            let is_number = text::is_number(&stem(&words[at]));
            match things.last_mut().filter(|_| is_adjacent && !is_number) {
                // Adjectives, and the noun that they lead up to.
                Some(last) if last.objects.is_empty() && objects.is_empty() => {
                    last.words.extend(run)
                }
                _ => things.push(Thing {
                    words: run.collect(),
                    objects,
                    preposition: preposition.take(),
                    is_measure: false,
                }),
            }
            (at, is_adjacent) = (end, true);
        }
        things
    }

    /// `MATCH` for the matches, and `BUNS` for a bun.
    pub(super) fn called_in_other_number(&self, word: &str) -> Vec<ObjectId> {
        let (mut objects, word) = (crate::game::in_sight(self.world, &self.state), stem(word));
        objects.retain(|&it| self.heads(it).iter().any(|head| stem(head) == word));
        objects
    }
}
