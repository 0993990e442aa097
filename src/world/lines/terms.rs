//! Needs and effects: tells objects, flags, counters and places apart.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Resolver;
use super::cases::{self, Formula};
use super::faults::{
    AMBIGUOUS_PLACE, IMPOSSIBLE_COMPARISON, MISUSED_NAME, UNKNOWN_COUNTER, UNKNOWN_PLACE,
};
use crate::diagnostic::{Diagnostic, Lint, Span};
use crate::syntax::ast::{self, Comparison, Number, Operator};
use crate::text::{brief, fold};
use crate::world::suggest::Suggester;
use crate::world::{
    Condition, CounterId, Effect, Flag, FlagId, Interval, Location, Name, Need, ObjectId, Place,
    Reference, RegionId, RoomId, Usage, nature, objects,
};

/// What a name should have been.
#[derive(Clone, Copy)]
enum Kind {
    Counter,
    Object,
    Room,
    Place,
}

impl Resolver<'_> {
    pub(super) fn need(&mut self, need: &ast::Need) -> Option<Formula> {
        let (negated, condition) = match *need {
            ast::Need::Either(ref choices) => {
                let choices: Vec<_> = choices.iter().map(|it| self.need(it)).collect();
                return choices.into_iter().collect::<Option<_>>().map(Formula::Any);
            }
            ast::Need::Compare { counter, comparison, number } => {
                return self.comparison(counter, comparison, number).map(Formula::Need);
            }
            ast::Need::Room { negated, room } => match self.region(room) {
                Some(region) => (negated, Condition::PlayerWithin(region)),
                None => (negated, Condition::PlayerIn(self.room(room)?)),
            },
            ast::Need::Name { negated, name, place: Some(place) } => {
                let object = self.object(name, Usage::Tested)?;
                if self.is_keyword(place, "CARRIED") && self.region(place).is_none() {
                    let bags = self.bags.take().unwrap_or_else(|| self.find_bags());
                    let carried = cases::carried(self.world, object, self.bags.insert(bags));
                    return Some(if negated { carried.negated() } else { carried });
                } else if self.is_keyword(place, "NEAR") {
                    (negated, Condition::Near(object))
                } else if let Some(region) = self.region(place) {
                    (negated, Condition::ObjectWithin(object, region))
                } else {
                    (negated, Condition::Object(object, self.location(place)?))
                }
            }
            ast::Need::Name { negated, name, .. }
                if self.sources.is_in_prelude(name) && self.sources.slice(name) == "FULL" =>
            {
                let limit = self.world.story.carry.map_or(i32::MAX, |limit| limit as i32);
                (negated, Condition::Carried((limit, i32::MAX)))
            }
            ast::Need::Name { negated, name, .. } if self.is_built_in(name, "DARK") => {
                (negated, Condition::Dark)
            }
            ast::Need::Name { negated, name, .. } => match self.key(name, Usage::Tested)? {
                Ok(object) => (negated, Condition::held(object)),
                Err(flag) => (negated, Condition::Flag(flag)),
            },
        };
        Some(Formula::Need(Need { condition, holds: !negated }))
    }

    /// What is fixed can still be handed to the player by a line, and whatever stands on it with it.
    fn find_bags(&self) -> Vec<ObjectId> {
        let world = &*self.world;
        let given = |lines: &[ast::Line], this: Option<ObjectId>| {
            let effects = lines.iter().flat_map(|line| &line.effects);
            let object = |effect: &ast::Effect| {
                let ast::Effect::Give { name, .. } = *effect else { return None };
                let written = self.sources.slice(name);
                let meant = this.and_then(|this| world.with_this(this, name, written));
                world.object_named(meant.as_deref().unwrap_or(written))
            };
            effects.filter_map(object).collect_vec()
        };
        let blocks = self
            .ast
            .rooms
            .iter()
            .map(|it| &it.lines)
            .chain(self.ast.objects.iter().map(|it| &it.lines));
        let mut named: FxHashSet<ObjectId> = blocks.flat_map(|lines| given(lines, None)).collect();
        for this in world.object_ids() {
            let kinds = world[this].nature.own_kinds.iter().map(|it| &self.ast.kinds[it.index]);
            named.extend(kinds.flat_map(|kind| given(&kind.lines, Some(this))));
        }
        let may_be_held = |it: ObjectId| {
            !world[it].is_fixed() || world[it].start == Place::Held || named.contains(&it)
        };
        let is_carried = |&bag: &ObjectId| {
            may_be_held(bag)
                || world
                    .holders
                    .iter()
                    .any(|&it| world[it].can_hold(&world[bag]) && may_be_held(it))
        };
        world.holders.iter().copied().filter(is_carried).collect()
    }

    pub(super) fn effect(&mut self, effect: ast::Effect) -> Option<Effect> {
        let (name, usage, place) = match effect {
            ast::Effect::Count { counter, operator, number } => {
                return self.count(counter, operator, number);
            }
            ast::Effect::Give { name, place: Some(place) } => {
                let (object, to) = (self.object(name, Usage::Given)?, self.location(place)?);
                if let Location::Fixed(Place::Inside(holder)) = to
                    && let Some(found) =
                        nature::misnested(self.world, self.stretch(name, place), object, holder)
                {
                    self.report(found);
                    return None;
                }
                return Some(Effect::Move(object, to));
            }
            ast::Effect::Give { name, .. } => (name, Usage::Given, Place::Held),
            ast::Effect::Remove { name } => (name, Usage::Removed, Place::Nowhere),
        };
        Some(match self.key(name, usage)? {
            Ok(object) => Effect::Move(object, Location::Fixed(place)),
            Err(flag) => Effect::Flag(flag, usage == Usage::Given),
        })
    }

    pub(in crate::world) fn refer(&mut self, span: Span, name: Name, usage: Usage) {
        if !self.sources.is_in_prelude(span) {
            self.world.references.push(Reference { span, name, usage, line: self.line });
        }
    }

    /// From one part of a term to another, unless a kind's value has taken the place of either.
    fn stretch(&self, first: Span, last: Span) -> Span {
        let file = self.sources.file_at(first.start);
        let is_together = first.end <= last.start
            && file.whole().touches(last.start)
            && !file.slice(first.to(last)).contains(['\n', '\r']);
        if is_together { first.to(last) } else { last }
    }

    fn region(&self, name: Span) -> Option<RegionId> {
        self.world.region_named(self.sources.slice(name))
    }

    /// A name of the author's own comes before ours.
    fn is_built_in(&self, span: Span, word: &str) -> bool {
        let name = self.sources.slice(span);
        self.world.is_story() && fold(name) == word && self.world.named(name).is_none()
    }

    fn is_keyword(&self, place: Span, word: &str) -> bool {
        self.is_built_in(place, word) && self.world.room_named(word).is_none()
    }

    fn misused<T>(&mut self, span: Span, what: &str, help: String) -> Option<T> {
        let name = self.sources.slice(span);
        let message = format!("`{}` is {what}", brief(name));
        self.report(Diagnostic::new(&MISUSED_NAME, span, message).subject(name).help(help));
        None
    }

    /// An object, or else a flag, which is new if the name is.
    pub(in crate::world) fn key(
        &mut self,
        span: Span,
        usage: Usage,
    ) -> Option<Result<ObjectId, FlagId>> {
        let written = &*self.name(span);
        if self.is_built_in(span, "DARK") {
            let help = "darkness comes from `DARK:` lines and `light:` entries";
            return self.misused(span, "a flag that nothing can set", help.into());
        }
        let found = match self.world.named(written) {
            Some(Name::Object(object)) => Ok(object),
            Some(Name::Flag(flag)) => Err(flag),
            None if !self.is_built_in(span, "CARRIED") => {
                let flag = FlagId::new(self.world.flags.len());
                self.world.names.insert(fold(written).into(), Name::Flag(flag));
                let spelling = written.into();
                self.world.flags.push(Flag { name: span, spelling, start: false, state_of: None });
                Err(flag)
            }
            _ => {
                let name = brief(written);
                let help = match usage {
                    Usage::Tested => format!("compare it with a number: `/{name}>0`"),
                    _ => format!("change it with `{name}+=1`, `{name}-=1` or `{name}=0`"),
                };
                return self.misused(span, "a counter", help);
            }
        };
        self.refer(span, found.map_or_else(Name::Flag, Name::Object), usage);
        Some(found)
    }

    fn object(&mut self, span: Span, usage: Usage) -> Option<ObjectId> {
        let Some(object) = self.world.object_named(&self.name(span)) else {
            return self.unknown(span, Kind::Object);
        };
        self.refer(span, Name::Object(object), usage);
        Some(object)
    }

    pub(in crate::world) fn room(&mut self, span: Span) -> Option<RoomId> {
        let Some(room) = self.world.room_named(self.sources.slice(span)) else {
            return self.unknown(span, Kind::Room);
        };
        self.refer(span, Name::Room(room), Usage::Tested);
        Some(room)
    }

    fn counter(&mut self, span: Span, usage: Usage) -> Option<CounterId> {
        let Some(counter) = self.world.counter_named(self.sources.slice(span)) else {
            return self.unknown(span, Kind::Counter);
        };
        self.refer(span, Name::Counter(counter), usage);
        Some(counter)
    }

    fn location(&mut self, span: Span) -> Option<Location> {
        let name = &*self.name(span);
        let object = self.world.object_named(name);
        let is_spread = object.is_some_and(|it| matches!(self.world[it].start, Place::Across(_)));
        match (objects::place(self.world, name), object) {
            (Some(Place::In(room)), _) => {
                if let Some(object) = object {
                    let message = format!("`{}` is both a room and an object", brief(name));
                    let found = Diagnostic::new(&AMBIGUOUS_PLACE, span, message)
                        .label("read as the room")
                        .related(self.world[object].name, "the object")
                        .subject(name);
                    self.report(found.help("give the room another id"));
                }
                self.refer(span, Name::Room(room), Usage::AsPlace);
                Some(Location::Fixed(Place::In(room)))
            }
            (Some(place), _) => {
                if let Place::Inside(holder) = place {
                    self.refer(span, Name::Object(holder), Usage::AsPlace);
                }
                Some(Location::Fixed(place))
            }
            _ if fold(name) == "HERE" => Some(Location::Here),
            _ if is_spread || self.region(span).is_some() => {
                let message = format!("`{}` is several rooms, and one is needed", brief(name));
                let found = Diagnostic::new(&UNKNOWN_PLACE, span, message).subject(name);
                self.report(found.help("name one of them, or write `HERE`"));
                None
            }
            (None, Some(_)) => self.object(span, Usage::AsPlace).map(Location::With),
            _ if matches!(&*fold(name), "NEAR" | "CARRIED") => {
                let message = format!("`{}` is a place only in needs", fold(name));
                let found = Diagnostic::new(&UNKNOWN_PLACE, span, message);
                self.report(found.help("write `HERE` for the room, or `PLAYER` for the hand"));
                None
            }
            _ => self.unknown(span, Kind::Place),
        }
    }

    fn comparison(&mut self, name: Span, comparison: Comparison, number: Number) -> Option<Need> {
        let values: Interval = match comparison {
            Comparison::Equal | Comparison::Unequal => (number.value, number.value),
            Comparison::Below => (i32::MIN, number.value - 1),
            Comparison::AtMost => (i32::MIN, number.value),
            Comparison::Above => (number.value + 1, i32::MAX),
            Comparison::AtLeast => (number.value, i32::MAX),
        };
        let (condition, (low, high)) = if self.is_built_in(name, "CARRIED") {
            (Condition::Carried(values), (0, self.world.objects.len() as i32))
        } else {
            let counter = self.counter(name, Usage::Tested)?;
            let declared = &self.world[counter];
            (Condition::Counter(counter, values), (declared.low, declared.high))
        };
        let holds = comparison != Comparison::Unequal;
        let never = if holds { values.1 < low || high < values.0 } else { values == (low, high) };
        if never {
            self.out_of_range(name, number, (low, high), "is never true");
        }
        Some(Need { condition, holds })
    }

    fn count(&mut self, name: Span, operator: Operator, number: Number) -> Option<Effect> {
        if self.is_built_in(name, "CARRIED") {
            let help = "it is the number of objects in hand; move one with `+NAME` or `-NAME`";
            return self.misused(name, "a counter that nothing can set", help.into());
        }
        let counter = self.counter(name, Usage::Counted)?;
        let (low, high) = (self.world[counter].low, self.world[counter].high);
        if operator == Operator::Set && !(low..=high).contains(&number.value) {
            self.out_of_range(name, number, (low, high), "stops at the nearest bound");
        }
        Some(match operator {
            Operator::Set => Effect::Set(counter, number.value.clamp(low, high)),
            Operator::Add => Effect::Add(counter, number.value),
            Operator::Subtract => Effect::Add(counter, -number.value),
        })
    }

    fn out_of_range(&mut self, name: Span, number: Number, (low, high): Interval, what: &str) {
        let (span, counter) = (self.stretch(name, number.span), self.sources.slice(name));
        let message = format!("`{}` {what}", self.sources.quote(span));
        let mut found = Diagnostic::new(&IMPOSSIBLE_COMPARISON, span, message)
            .label(format!("{} stays within {low}..{high}", brief(counter)))
            .subject(counter);
        if let Some(counter) = self.world.counter_named(counter) {
            found = found.related(self.world[counter].name, "declared here");
        }
        self.report(found.help("change the number, or widen the range"));
    }

    fn unknown<T>(&mut self, span: Span, kind: Kind) -> Option<T> {
        let name = self.sources.slice(span);
        let (lint, noun, help): (&'static Lint, _, String) = match kind {
            Kind::Counter => (
                &UNKNOWN_COUNTER,
                "counter",
                format!("declare it in the `[story]` block: `counter: {} 0..10`", brief(name)),
            ),
            Kind::Object => (&MISUSED_NAME, "object", "only an object has a place".into()),
            Kind::Room => (&UNKNOWN_PLACE, "room", "this takes the id of a room".into()),
            Kind::Place => (
                &UNKNOWN_PLACE,
                "place",
                "a place is a room, an object, `HERE`, `PLAYER`, `NOWHERE`, `NEAR` or `CARRIED`"
                    .into(),
            ),
        };
        let found = Diagnostic::new(lint, span, format!("there is no {noun} `{}`", brief(name)));
        let found = match self.closest(name, kind) {
            Some(likely) => found.did_you_mean(&likely),
            None => found.help(help),
        };
        if !self.skipped.contains(&fold(name)) {
            self.report(found.subject(name));
        }
        None
    }

    fn closest(&mut self, name: &str, kind: Kind) -> Option<String> {
        let (world, sources) = (&*self.world, self.sources);
        let candidates = || {
            let (rooms, objects) =
                (world.places().map(Name::Room), world.object_ids().map(Name::Object));
            let (names, keywords): (Vec<Name>, &[&str]) = match kind {
                Kind::Counter => (world.counter_ids().map(Name::Counter).collect(), &["CARRIED"]),
                Kind::Object => (objects.collect(), &[]),
                Kind::Room => (rooms.collect(), &[]),
                Kind::Place => (
                    rooms.chain(objects).collect(),
                    &["HERE", "PLAYER", "NOWHERE", "NEAR", "CARRIED"],
                ),
            };
            let regions = world.regions.iter().filter_map(|region| region.name);
            let regions = regions.filter(|_| matches!(kind, Kind::Room | Kind::Place));
            let declared = names.into_iter().map(|name| world.declaration(name)).chain(regions);
            let spelt = declared.map(|span| sources.slice(span));
            Suggester::new(spelt.chain(keywords.iter().copied()).collect())
        };
        self.suggesters[kind as usize]
            .get_or_insert_with(candidates)
            .closest(name)
            .map(String::from)
    }
}
