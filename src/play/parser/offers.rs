//! The few dozen commands that do anything here, each with all that it is about.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Scene;
use super::sketch::Sketch;
use super::words::{DETERMINERS, OFFERING, Words, is_link, stems, words_in};
use crate::game;
use crate::text;
use crate::world::command::Command;
use crate::world::vocabulary::direction;
use crate::world::{LineId, Name, ObjectId, Owner, Trigger};

/// In a place with more phrases or things than this, a command is taken only at its word.
const MOST_PHRASES: usize = 500;
const MOST_THINGS: usize = 200;
/// One line with a choice of needs must not crowd out the rest.
const MOST_IDLE_COPIES: usize = 4;
const LONGEST_LABEL: usize = 24;

/// One of the phrases of a line in reach.
pub(in crate::play) struct Phrase {
    /// In their standard form, less any final `*`.
    pub(in crate::play) words: Words,
    pub(in crate::play) line: LineId,
    trigger: Trigger,
}

pub(in crate::play) struct Offer {
    pub(in crate::play) words: Words,
    pub(in crate::play) sketch: Sketch,
    /// None for the built-in TAKE, DROP and PUT.
    pub(in crate::play) line: Option<LineId>,
    /// It is written with a final `*`.
    pub(super) is_prefix: bool,
    /// What the line tests or changes, and whose it is.
    pub(super) objects: Vec<ObjectId>,
    /// The stems of its text, and of its other phrases.
    pub(super) told: Words,
    /// It is settled where its thing goes, or to whom.
    pub(super) has_its_place: bool,
}

/// Each choice that a text offers, as in `2. Ask for the chalice`: its number, and its words.
pub(in crate::play) fn choices_in(text: &str) -> Vec<(&str, Words)> {
    let number = |word| str::strip_suffix(word, ['.', ')', ':']).filter(|it| text::is_number(it));
    let words = text::words(text).collect_vec();
    let choice = |at: usize| {
        let chosen = number(words[at])?;
        let label = words[at + 1..].iter().copied().take_while(|&it| number(it).is_none());
        Some((chosen, words_in(&label.take(LONGEST_LABEL).join(" "))))
    };
    (0..words.len()).filter_map(choice).collect()
}

impl Scene<'_> {
    pub(in crate::play) fn phrases(&self) -> &[Phrase] {
        self.phrases.get_or_init(|| {
            let world = self.world;
            if self.in_sight().len() > MOST_THINGS {
                return Vec::new();
            }
            let phrase = |(line, trigger)| {
                let (Trigger::Phrase(id) | Trigger::Prefix(id)) = trigger else { return None };
                let words = text::folded_words(world.vocabulary.text(id));
                (!words.is_empty()).then_some(Phrase { words, line, trigger })
            };
            let mut copies = FxHashMap::default();
            // A copy that cannot fire now only shows what else its line is about.
            let triggers_of = |line: LineId| {
                let written = world.syntax(line);
                let earlier =
                    copies.entry((written.span, written.text, world[line].trigger)).or_insert(0);
                let wanted = match *earlier {
                    0 => usize::MAX,
                    _ if self.state.meets(world, &world[line].needs) => usize::MAX,
                    earlier => usize::from(earlier < MOST_IDLE_COPIES),
                };
                *earlier += 1;
                world[line].triggers().take(wanted).map(move |it| (line, it))
            };
            let triggers = game::lines_in_reach(world, self.state).flat_map(triggers_of);
            triggers.filter_map(phrase).take(MOST_PHRASES).collect()
        })
    }

    pub(in crate::play) fn offers(&self) -> &[Offer] {
        self.offers.get_or_init(|| {
            let phrases = self.phrases().iter().filter(|it| direction(&it.words[0]).is_none());
            phrases.map(|phrase| self.offer(phrase)).chain(self.handling_offers()).collect()
        })
    }

    /// Whether its words would come down to its line now.
    pub(in crate::play) fn is_open(&self, offer: &Offer) -> bool {
        self.line_for(&self.command(&offer.words)) == offer.line
    }

    fn offer(&self, phrase: &Phrase) -> Offer {
        // A line that fails is about the same things as the one that would succeed.
        let kin = self
            .phrases()
            .iter()
            .filter(|it| it.words == phrase.words)
            .map(|it| it.line)
            .collect_vec();
        let phrasings = self.phrases().iter().filter(|it| it.line == phrase.line).collect_vec();
        let told = kin.iter().map(|&it| self.text_of(it).into());
        let told = told.chain(phrasings.iter().map(|it| it.words[1..].join(" "))).join(" ");
        let written = self.world.vocabulary.as_written(phrase.trigger).unwrap_or_default();
        let words = self
            .label_of(&phrase.words)
            .unwrap_or_else(|| with_its_get(phrase.words.clone(), written));
        let sketch = self.sketch(&words);
        let names_a_place = |it: &&Phrase| {
            let mut relations = it.words.iter().skip(2).filter_map(|word| self.relation_of(word));
            relations.any(|it| it != "WITH" && (it == "TO" || !sketch.is_any(OFFERING)))
        };
        Offer {
            has_its_place: phrasings.iter().any(names_a_place),
            sketch,
            words: phrase.words.clone(),
            line: Some(phrase.line),
            is_prefix: matches!(phrase.trigger, Trigger::Prefix(_)),
            objects: kin.iter().flat_map(|&it| self.objects_of(it)).collect(),
            told: stems(&told),
        }
    }

    /// The built-in TAKE, DROP and PUT, for each thing that they could be tried on.
    fn handling_offers(&self) -> Vec<Offer> {
        let (world, in_sight) = (self.world, self.in_sight());
        if in_sight.len() > MOST_THINGS {
            return Vec::new();
        }
        let offer = |parts: &[&str], objects: Vec<ObjectId>| {
            let words = text::folded_words(&parts.join(" "));
            let (sketch, told) = (self.sketch(&words), Vec::new());
            Offer {
                words,
                sketch,
                line: None,
                is_prefix: false,
                objects,
                told,
                has_its_place: true,
            }
        };
        let handling = in_sight.iter().map(|&it| {
            let verb = if self.state.holds(it) { "DROP" } else { "TAKE" };
            offer(&[verb, world.vocabulary.noun(it)], vec![it])
        });
        let holders = in_sight.iter().filter(|&&it| world[it].is_holder());
        let pairs = holders.cartesian_product(in_sight.iter().filter(|&&it| self.state.holds(it)));
        let putting =
            pairs.filter(|(holder, it)| holder != it).take(MOST_THINGS).map(|(&holder, &it)| {
                let [thing, place] = [it, holder].map(|it| world.vocabulary.noun(it));
                offer(&["PUT", thing, world[holder].preposition(), place], vec![it, holder])
            });
        handling.chain(putting).collect()
    }

    pub(in crate::play) fn objects_of(&self, line: LineId) -> Vec<ObjectId> {
        let line = &self.world[line];
        let needed = line.needs.iter().filter_map(|need| need.subject());
        let names = needed.chain(line.effects.iter().map(|effect| effect.subject()));
        let object = |name| match name {
            Name::Object(it) => Some(it),
            Name::Flag(it) => self.world[it].state_of,
            _ => None,
        };
        let owner = if let Owner::Object(object) = line.owner { Some(object) } else { None };
        names.filter_map(object).chain(owner).collect()
    }

    /// For the answer `2`, the words of `2. Ask for the chalice`.
    pub(in crate::play) fn label_of(&self, words: &[String]) -> Option<Words> {
        let number = words.first().filter(|it| words.len() == 1 && text::is_number(it))?;
        let mut choices = self.shown().iter().flat_map(|shown| choices_in(shown));
        let label = choices.find(|choice| choice.0 == number)?.1.join(" ");
        Some(Command::read(self.world, &label)?.plain_words(self.world, &label))
    }
}

/// GET is spelt TAKE in standard words, but to get off is not to take off.
pub(super) fn with_its_get(mut words: Words, written: &str) -> Words {
    let is_get = text::words(written).next().is_some_and(|first| text::fold(first) == "GET");
    let is_a_way = |word: &String| is_link(word) && !DETERMINERS.has(word);
    if is_get && words[0] == "TAKE" && words.get(1).is_some_and(is_a_way) {
        words[0] = "GET".into();
    }
    words
}
