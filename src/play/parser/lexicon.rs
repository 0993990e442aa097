//! The words of one world, whatever its state. Each part is worked out when it is first needed.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{DETERMINERS, Words, is_particle, stem, stems, without_punctuation, words_in};
use crate::play::varied;
use crate::text;
use crate::world::replies::Reply;
use crate::world::{Kind, ObjectId, Owner, Trigger, World};

/// What a thing may be called.
pub(super) struct Names {
    /// Those of its name, its description and its further names, in order.
    pub(super) words: Words,
    /// The last word of each of its names, and the word that its description turns on.
    pub(super) heads: Words,
}

pub(in crate::play) struct Lexicon<'w> {
    pub(super) world: &'w World,
    names: Vec<OnceCell<Names>>,
    by_head: OnceCell<FxHashMap<String, Vec<ObjectId>>>,
    printed: OnceCell<FxHashSet<String>>,
    /// The stems of the words of every person's topics.
    pub(in crate::play) topic_words: FxHashSet<String>,
}

impl<'w> Lexicon<'w> {
    pub(in crate::play) fn new(world: &'w World) -> Self {
        Self {
            world,
            names: world.object_ids().map(|_| OnceCell::new()).collect(),
            by_head: OnceCell::new(),
            printed: OnceCell::new(),
            topic_words: topic_words(world),
        }
    }

    pub(super) fn description(&self, object: ObjectId) -> String {
        let description = self.world.object_description(object);
        if self.world.is_story() {
            self.world.without_markup(&varied(&description, 0)).into()
        } else {
            description
        }
    }

    pub(super) fn names(&self, object: ObjectId) -> &Names {
        self.names[object.index()].get_or_init(|| {
            let (name, aliases) =
                (self.world.object_name(object), &self.world[object].nature.aliases);
            let (name, described) = (words_in(name), words_in(&self.description(object)));
            let aliases = aliases.iter().map(|alias| words_in(&alias.join(" "))).collect_vec();
            let phrase = described.split(|word| is_particle(word)).find(|it| !it.is_empty());
            let names =
                [&name[..]].into_iter().chain(phrase).chain(aliases.iter().map(|it| &it[..]));
            let heads = names.filter_map(<[String]>::last).cloned().collect();
            Names { words: [name, described, aliases.concat()].concat(), heads }
        })
    }

    /// The things that this word may stand for by itself, wherever they are.
    pub(super) fn headed_by(&self, word: &str) -> &[ObjectId] {
        let by_head = self.by_head.get_or_init(|| {
            let heads = |object| self.names(object).heads.iter().map(move |it| (stem(it), object));
            self.world.object_ids().flat_map(heads).unique().into_group_map().into_iter().collect()
        });
        by_head.get(&stem(word)).map_or(&[], Vec::as_slice)
    }

    /// Whether the game can print this word, in either number.
    pub(super) fn is_printed(&self, word: &str) -> bool {
        let printed = self.printed.get_or_init(|| {
            let world = self.world;
            let rooms = world.ast.rooms.iter().flat_map(|room| [room.name, room.description]);
            let lines = world.ast.lines().filter_map(|line| line.text);
            let written = rooms.chain(lines).chain(world.story.intro).map(|span| world.slice(span));
            let replies = Reply::ALL.iter().map(|&reply| world.story.replies.text(reply));
            let things = world.object_ids().flat_map(|it| self.names(it).words.clone());
            let texts = written.chain(replies).chain(world.story.title.as_deref());
            // A dash joins words that no space parts.
            let words = texts.flat_map(|text| text.split(['—', '–', '/', ']'])).flat_map(words_in);
            words.chain(things).map(|word| stem(&word)).collect()
        });
        printed.contains(&stem(word))
    }

    /// What a player knows it as: its name if the description has those words, and else the description.
    pub(in crate::play) fn spoken_name(&self, object: ObjectId) -> String {
        let (name, description) = (self.world.vocabulary.noun(object), self.description(object));
        let described = stems(&description);
        if !self.world.is_story() || stems(name).iter().all(|word| described.contains(word)) {
            return name.into();
        }
        let first_clause =
            text::folded_words(description.split([',', '(']).next().unwrap_or_default());
        let words = first_clause.iter().map(|word| without_punctuation(word));
        let words = words.skip_while(|word| DETERMINERS.has(word));
        let phrase = words.take_while(|word| *word == "OF" || !is_particle(word)).join(" ");
        if phrase.is_empty() { name.into() } else { phrase }
    }
}

fn topic_words(world: &World) -> FxHashSet<String> {
    let persons = world.object_ids().filter(|&it| world[it].is(Kind::Person));
    let lines = persons.flat_map(|person| world.lines_of(Owner::Object(person)));
    let topic = |trigger| match trigger {
        Trigger::Phrase(id) | Trigger::Prefix(id) => {
            Some(stems(world.vocabulary.text(id).split_once(" ABOUT ")?.1))
        }
        _ => None,
    };
    lines.flat_map(|line| world[line].triggers()).filter_map(topic).flatten().collect()
}
