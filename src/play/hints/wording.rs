//! A nudge towards a deed, and a plainer pointer. In a story they speak only of what the player has met.

use super::adviser::is_round;
use super::errand::{Errand, Wait};
use crate::game::{self, Action};
use crate::play::Game;
use crate::play::parser::words::{OFFERING, SPEAKING, stem, stems};
use crate::play::parser::{Scene, Sketch};
use crate::text::{self, brief};
use crate::world::replies::Reply;
use crate::world::vocabulary::direction;
use crate::world::{Condition, Kind, LineId, Location, ObjectId, Place, RoomId, Trigger, World};

pub(super) struct Hints {
    pub(super) nudge: String,
    pub(super) pointer: String,
}

/// What a line is about, as far as the player has met it.
struct Matter {
    person: Option<String>,
    /// What it is done to, and with what.
    target: Option<String>,
    tool: Option<String>,
}

fn tools(world: &World, line: LineId) -> impl Iterator<Item = ObjectId> {
    world[line].needs.iter().filter_map(|need| match need.condition {
        Condition::Object(object, Location::Fixed(Place::Held)) if need.holds => Some(object),
        _ => None,
    })
}

impl Game<'_> {
    fn hints(&self, nudge: (Reply, &[&str]), pointer: (Reply, &[&str])) -> Hints {
        Hints { nudge: self.worded(nudge.0, nudge.1), pointer: self.worded(pointer.0, pointer.1) }
    }

    pub(super) fn place_words(&self, room: RoomId) -> String {
        match self.world.room_name(room) {
            _ if room == self.state.room() => self.worded(Reply::HintHere, &[]),
            Some(name) => self.worded(Reply::HintAt, &[&brief(name)]),
            None => self.worded(Reply::HintFurther, &[]),
        }
    }

    /// A classic world's things have no lines, and its words are all secret.
    pub(super) fn plain_hints(&self, errand: &Errand) -> Hints {
        let place = self.place_words(errand.setting().room());
        let (nudge, pointer, object) = match errand.deed {
            Action::Take(it) => (Reply::HintTake, Reply::HintTakeThis, Some(it)),
            Action::Drop(it) => (Reply::HintDrop, Reply::HintDropThis, Some(it)),
            Action::Put(it, _) => (Reply::HintUse, Reply::HintUseThis, Some(it)),
            Action::Wait => (Reply::HintWait, Reply::HintWaitThere, None),
            Action::Fire(line) if is_round(self.world, line) => {
                (Reply::HintGame, Reply::HintGameThere, None)
            }
            Action::Fire(line) => match tools(self.world, line).next() {
                Some(tool) => (Reply::HintUse, Reply::HintUseThis, Some(tool)),
                None => (Reply::HintExplore, Reply::HintExploreThere, None),
            },
        };
        let thing = object.map(|object| brief(&self.describe(object)));
        let values: Vec<&str> = thing.iter().chain([&place]).map(String::as_str).collect();
        self.hints((nudge, &[]), (pointer, &values))
    }

    pub(super) fn story_hints(&self, errand: &Errand) -> Hints {
        let seen = self.seen_rooms();
        if let Some((room, way)) =
            errand.frontier(|it| seen.contains(&it) || self.world.is_passage(it))
        {
            let place = self.place_words(room);
            return self.hints(
                (Reply::HintUnexplored, &[&place]),
                (Reply::HintThatWay, &[&way.to_lowercase(), &place]),
            );
        }
        let place = &*self.place_words(errand.setting().room());
        let look_again =
            || self.hints((Reply::HintLookAgain, &[place]), (Reply::HintLookClosely, &[place]));
        match errand.deed {
            Action::Take(it) => match self.met_name(it) {
                Some(thing) if self.is_stowed(it) => {
                    self.hints((Reply::HintInHand, &[]), (Reply::HintTakeOut, &[&thing]))
                }
                Some(thing) => self.hints(
                    (Reply::HintWorthHaving, &[place]),
                    (Reply::HintFetch, &[&thing, place]),
                ),
                None => look_again(),
            },
            Action::Drop(it) => {
                let thing = brief(&self.definite(it));
                self.hints(
                    (Reply::HintBetterOff, &[&thing]),
                    (Reply::HintDropThis, &[&thing, place]),
                )
            }
            Action::Put(it, holder) => {
                let thing = brief(&self.definite(it));
                let preposition = self.world[holder].preposition().to_lowercase();
                match self.met_name(holder) {
                    Some(holder) => self.hints(
                        (Reply::HintBetterOff, &[&thing]),
                        (Reply::HintStow, &[&thing, &preposition, &holder]),
                    ),
                    None => look_again(),
                }
            }
            Action::Fire(line) if !is_round(self.world, line) => {
                self.hints_for(line, errand, place).unwrap_or_else(look_again)
            }
            _ => self.plain_hints(errand),
        }
    }

    fn is_stowed(&self, object: ObjectId) -> bool {
        matches!(self.state.place(object), Place::Inside(bag) if self.state.holds(bag))
    }

    fn met_name(&self, object: ObjectId) -> Option<String> {
        self.experience.has_met(object).then(|| brief(&self.definite(object)))
    }

    /// None if the player has met nothing that the line is about.
    fn hints_for(&self, line: LineId, errand: &Errand, place: &str) -> Option<Hints> {
        let (Trigger::Phrase(phrase) | Trigger::Prefix(phrase)) = self.world[line].trigger else {
            return None;
        };
        let scene = Scene::new(&self.lexicon, errand.setting(), &self.memory, &self.context);
        let words = text::folded_words(self.world.vocabulary.text(phrase));
        if scene.label_of(&words).is_some() {
            return Some(self.hints((Reply::HintChoose, &[]), (Reply::HintChoose, &[])));
        }
        if let [way] = &words[..]
            && direction(way).is_some()
        {
            let pointer: (Reply, &[&str]) = (Reply::HintThatWay, &[&way.to_lowercase(), place]);
            return Some(self.hints((Reply::HintUnexplored, &[place]), pointer));
        }
        let sketch = scene.sketch(Some(&words).filter(|it| !it.is_empty())?);
        // A verb of no family may be a magic word, so it is left for the player to find.
        let verb = (!sketch.families.is_empty()).then(|| sketch.verb.join(" ").to_lowercase());
        let recalled = self
            .experience
            .where_read(sketch.things.iter().flat_map(|it| &it.written).chain(&sketch.verb).rev());
        let recalled = recalled.map(|room| self.place_words(room));
        Some(match (self.matter(line, &sketch, errand), verb, recalled) {
            (Matter { person: Some(person), tool: Some(tool), .. }, ..)
                if sketch.is_any(OFFERING) =>
            {
                let nudge = if sketch.is("GIVE") { Reply::HintWants } else { Reply::HintWouldSee };
                self.hints((nudge, &[&person]), (Reply::HintBring, &[&tool, &person]))
            }
            (Matter { person: Some(person), .. }, _, recalled) if sketch.is_any(SPEAKING) => {
                match recalled.filter(|_| sketch.things.len() > 1) {
                    Some(source) => self.hints(
                        (Reply::HintKnows, &[&person]),
                        (Reply::HintAskAbout, &[&person, &source]),
                    ),
                    None => self.hints(
                        (Reply::HintKnows, &[&person]),
                        (Reply::HintTalk, &[&person, place]),
                    ),
                }
            }
            (
                Matter { target: Some(target), tool: Some(tool), .. }
                | Matter { person: Some(target), tool: Some(tool), .. },
                ..,
            ) => self.hints(
                (Reply::HintThinkOf, &[&target, place]),
                (Reply::HintTryOn, &[&tool, &target]),
            ),
            (
                Matter { target: Some(target), .. } | Matter { person: Some(target), .. },
                Some(verb),
                _,
            ) if !sketch.is_wordy() => self.hints(
                (Reply::HintThinkOf, &[&target, place]),
                (Reply::HintVerb, &[&verb, &target]),
            ),
            (Matter { tool: Some(tool), .. }, Some(verb), _)
                if sketch
                    .things
                    .iter()
                    .any(|it| it.objects.iter().any(|&it| errand.setting().holds(it))) =>
            {
                self.hints((Reply::HintWhatFor, &[&tool]), (Reply::HintVerb, &[&verb, &tool]))
            }
            (Matter { tool: Some(tool), .. }, ..) => {
                self.hints((Reply::HintWhatFor, &[&tool]), (Reply::HintTryThere, &[&tool, place]))
            }
            (.., Some(source)) => self
                .hints((Reply::HintRecall, &[&source]), (Reply::HintWordsThere, &[&source, place])),
            (Matter { target: Some(target), .. } | Matter { person: Some(target), .. }, ..) => self
                .hints((Reply::HintThinkOf, &[&target, place]), (Reply::HintLookClosely, &[place])),
            (_, Some(verb), _) if sketch.things.is_empty() => {
                self.hints((Reply::HintLookAgain, &[place]), (Reply::HintJustDo, &[&verb, place]))
            }
            _ => return None,
        })
    }

    fn matter(&self, line: LineId, sketch: &Sketch, errand: &Errand) -> Matter {
        let (world, setting) = (self.world, errand.setting());
        let mut named = sketch
            .things
            .iter()
            .filter_map(|it| it.objects.first().copied())
            .filter(|&it| game::sees(world, setting, it));
        let person = named.clone().find(|&it| world[it].is(Kind::Person));
        let tool = tools(world, line).chain(named.clone().filter(|&it| setting.holds(it))).next();
        let target = named
            .find(|&it| Some(it) != tool && Some(it) != person)
            .and_then(|it| self.met_name(it));
        // A part of the scene has been met if the description that names it has been read.
        let described = stems(&world.description(setting.room()));
        let scenery = sketch
            .things
            .iter()
            .filter(|it| it.objects.is_empty() && !sketch.is_wordy())
            .filter_map(|it| it.written.last());
        let mut scenery = scenery.filter(|word| {
            self.state.has_visited(setting.room()) && described.contains(&stem(word))
        });
        Matter {
            person: person.and_then(|it| self.met_name(it)),
            target: target.or_else(|| {
                Some(self.worded(Reply::The, &[&brief(&scenery.next()?.to_lowercase())]))
            }),
            tool: tool.and_then(|it| self.met_name(it)),
        }
    }

    /// What the waiting on the way is for.
    pub(super) fn reason_to_wait(&self, errand: &Errand) -> Option<String> {
        let Wait { room, arrival, way } = errand.wait(self.world)?;
        let place = if self.seen_rooms().contains(&room) {
            self.place_words(room)
        } else {
            self.worded(Reply::HintFurther, &[])
        };
        Some(match (arrival.and_then(|it| self.met_name(it)), way) {
            (Some(thing), _) => self.worded(Reply::HintWaitFor, &[&place, &thing]),
            (None, Some(way)) => self.worded(Reply::HintWaitToGo, &[&place, &way.to_lowercase()]),
            (None, None) => self.worded(Reply::HintWaitToAct, &[&place]),
        })
    }
}
