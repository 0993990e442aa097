//! All that the parser may know: a world, one moment of it, and what the player has seen and said.

use std::cell::OnceCell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Question;
use super::lexicon::Lexicon;
use super::offers::{Offer, Phrase};
use super::words::{Words, stem, stems, words_in};
use crate::game::save::Memory;
use crate::game::{self, State};
use crate::world::{LineId, ObjectId, World};

/// What the last commands leave for the next.
#[derive(Default)]
pub(in crate::play) struct Context {
    /// The words that IT stands for.
    pub(in crate::play) it: Words,
    pub(in crate::play) them: Vec<ObjectId>,
    /// The last commands that had a noun, for HIM and HER.
    pub(in crate::play) recent: VecDeque<Words>,
    pub(in crate::play) question: Option<Question>,
    /// The word of the last command that was not known.
    pub(in crate::play) unknown: Option<String>,
    /// The stems of all that has been said since the player came into this room.
    pub(in crate::play) mentioned: FxHashSet<String>,
}

/// It is cheap to make: each list is worked out when it is first needed.
pub(in crate::play) struct Scene<'a> {
    pub(super) world: &'a World,
    pub(super) state: &'a State,
    pub(super) memory: &'a Memory,
    pub(super) lexicon: &'a Lexicon<'a>,
    pub(super) context: &'a Context,
    in_sight: OnceCell<Vec<ObjectId>>,
    shown: OnceCell<Vec<String>>,
    words: OnceCell<Words>,
    stems: OnceCell<FxHashSet<String>>,
    prose: OnceCell<FxHashSet<String>>,
    pub(super) phrases: OnceCell<Vec<Phrase>>,
    pub(super) offers: OnceCell<Vec<Offer>>,
}

impl<'a> Scene<'a> {
    pub(in crate::play) fn new(
        lexicon: &'a Lexicon<'a>,
        state: &'a State,
        memory: &'a Memory,
        context: &'a Context,
    ) -> Self {
        let (in_sight, shown, words, stems, prose, phrases, offers) = Default::default();
        Self {
            world: lexicon.world,
            state,
            memory,
            lexicon,
            context,
            in_sight,
            shown,
            words,
            stems,
            prose,
            phrases,
            offers,
        }
    }

    pub(in crate::play) fn in_sight(&self) -> &[ObjectId] {
        self.in_sight.get_or_init(|| game::in_sight(self.world, self.state))
    }

    pub(super) fn sees(&self, object: ObjectId) -> bool {
        game::sees(self.world, self.state, object)
    }

    pub(super) fn text_of(&self, line: LineId) -> &'a str {
        self.world.syntax(line).text.map_or("", |text| self.world.slice(text))
    }

    /// The room's name and description, and the remarks.
    fn texts(&self) -> Vec<String> {
        let (world, view) = (self.world, game::look(self.world, self.state));
        let mut texts = vec![world.room_name(view.room).unwrap_or_default().to_string()];
        texts.extend(view.darkness.is_none().then(|| world.description(view.room)));
        let entries = view.objects.iter().copied().chain(game::inventory(world, self.state));
        let remarks =
            entries.filter_map(|entry| entry.remark).chain(view.remarks).chain(view.darkness);
        texts.extend(remarks.map(|line| self.text_of(line).into()));
        texts
    }

    /// Those texts, and the names of each thing in sight.
    pub(super) fn shown(&self) -> &[String] {
        self.shown.get_or_init(|| {
            let (world, mut shown) = (self.world, self.texts());
            for &object in self.in_sight() {
                shown.extend([world.object_name(object).into(), self.lexicon.description(object)]);
                shown.extend(world[object].nature.aliases.iter().map(|alias| alias.join(" ")));
            }
            shown
        })
    }

    /// The words of all that is shown, in order.
    pub(in crate::play) fn words(&self) -> &[String] {
        self.words.get_or_init(|| words_in(&self.shown().join(" ")))
    }

    /// Whether a text that the player reads has the word, and not only the name of a thing.
    pub(in crate::play) fn shows_in_prose(&self, word: &str) -> bool {
        let prose =
            self.prose.get_or_init(|| self.texts().iter().flat_map(|text| stems(text)).collect());
        prose.contains(&stem(word))
    }

    /// Whether the word is shown, in either number.
    pub(in crate::play) fn shows(&self, word: &str) -> bool {
        let stems = self.stems.get_or_init(|| self.words().iter().map(|it| stem(it)).collect());
        stems.contains(word) || stems.contains(&stem(word))
    }
}
