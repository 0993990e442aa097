//! What an object says it is: its `is:`, `key:` and `called:` rows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::suggest::Suggester;
use super::values::{self, OwnKind};
use super::{Flag, FlagId, Name, Object, ObjectId, Place, Reference, Usage, World};
use crate::diagnostic::{Diagnostic, Example, Lint, MOST_FAULTS, Severity, Span};
use crate::syntax::ast::Property;
use crate::text::{self, brief, fold};

const HALL: Example = Example::rooms("[story]\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n");

pub(crate) static UNKNOWN_KIND: Lint = Lint {
    code: "unknown-kind",
    severity: Severity::Error,
    about: "A word after `is:` is no kind and no state. The standard kinds are `fixed`, `plural`, \
        `openable`, `door`, `switchable`, `wearable`, `edible`, `container`, `surface`, `person`, `seat` \
        and `vehicle`; `[kind NAME]` declares another. The states are `open`, `locked`, `on`, `worn`, \
        `seated` and `aboard`.",
    bad: HALL.objects("BOX\na box\n1\nis: contaner\n"),
    good: HALL.objects("BOX\na box\n1\nis: container\n"),
    garbles: true,
    ..Lint::PLAIN
};

pub(crate) static BAD_KIND: Lint = Lint {
    code: "bad-kind",
    severity: Severity::Error,
    about: "What an object says it is does not fit together. A state needs its kind, and a `key:` \
        is an object that locks something openable. A door stands in two rooms, and only a thing \
        that cannot be taken stands in several. A container goes into no container, and a surface \
        goes into nothing. A kind is given one value for each of its parameters. A route begins where \
        its object does, and a vehicle starts where it runs. Kinds, regions and followers may add 200,000 lines to a story, and no more.",
    bad: HALL.objects("BOX\na box\n1\nis: container, locked\n"),
    good: HALL.objects("BOX\na box\n1\nis: container, openable, locked\n"),
    garbles: true,
    ..Lint::PLAIN
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Fixed,
    Plural,
    Openable,
    Door,
    Switchable,
    Wearable,
    Edible,
    Container,
    Surface,
    Person,
    Seat,
    Vehicle,
}

/// Each word, with the kind that it names and those that come with it.
pub(crate) const KINDS: [(&str, &[Kind]); 12] = [
    ("fixed", &[Kind::Fixed]),
    ("plural", &[Kind::Plural]),
    ("openable", &[Kind::Openable]),
    ("door", &[Kind::Door, Kind::Fixed, Kind::Openable]),
    ("switchable", &[Kind::Switchable]),
    ("wearable", &[Kind::Wearable]),
    ("edible", &[Kind::Edible]),
    ("container", &[Kind::Container]),
    ("surface", &[Kind::Surface, Kind::Fixed]),
    ("person", &[Kind::Person, Kind::Fixed]),
    ("seat", &[Kind::Seat, Kind::Fixed]),
    ("vehicle", &[Kind::Vehicle, Kind::Fixed]),
];

/// Each state, with the kind that has it.
pub(crate) const STATES: [(&str, Kind); 6] = [
    ("open", Kind::Openable),
    ("locked", Kind::Openable),
    ("on", Kind::Switchable),
    ("worn", Kind::Wearable),
    ("seated", Kind::Seat),
    ("aboard", Kind::Vehicle),
];

impl Kind {
    pub(super) fn word(self) -> &'static str {
        KINDS[self as usize].0
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Nature {
    /// Each with the word that gives it.
    pub(super) kinds: Vec<(Kind, Span)>,
    pub(super) own_kinds: Vec<OwnKind>,
    pub(crate) key: Option<ObjectId>,
    /// The folded words of each further name.
    pub(crate) aliases: Vec<Vec<String>>,
    pub(crate) open: Option<FlagId>,
    pub(crate) locked: Option<FlagId>,
    pub(crate) worn: Option<FlagId>,
    /// It is set while the player is on this seat, or in this vehicle.
    pub(crate) occupied: Option<FlagId>,
}

impl Object {
    /// The word that makes it of this kind.
    pub(crate) fn declared_as(&self, kind: Kind) -> Option<Span> {
        self.nature.kinds.iter().find(|it| it.0 == kind).map(|it| it.1)
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.declared_as(kind).is_some()
    }

    /// The built-in TAKE refuses it.
    pub(crate) fn is_fixed(&self) -> bool {
        self.is_scenery || self.is(Kind::Fixed)
    }

    /// A container or a surface.
    pub(crate) fn is_holder(&self) -> bool {
        self.is(Kind::Container) || self.is(Kind::Surface)
    }

    /// A container may stand on a surface, and no other holder goes into one. So what is in sight
    /// lies at most two deep.
    pub(crate) fn can_hold(&self, thing: &Self) -> bool {
        let stands_on_it = self.is(Kind::Surface) && !thing.is(Kind::Surface);
        self.is_holder() && (!thing.is_holder() || stands_on_it)
    }

    /// The flag that must be set for what it holds to be reached.
    pub(crate) fn lid(&self) -> Option<FlagId> {
        self.nature.open.filter(|_| self.is(Kind::Container))
    }

    pub(crate) fn preposition(&self) -> &'static str {
        if self.is(Kind::Surface) { "ON" } else { "IN" }
    }
}

pub(super) fn bad_kind(span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::new(&BAD_KIND, span, message).help(help)
}

/// Reads the rows of every object, once all have their names.
pub(super) fn declare(world: &mut World) {
    let (sources, ast) = (Arc::clone(&world.sources), Arc::clone(&world.ast));
    let mut own_kinds = FxHashMap::default();
    for (index, kind) in ast.kinds.iter().enumerate() {
        if let Some(earlier) = own_kinds.insert(fold(sources.slice(kind.name)), index) {
            let message = format!("kind `{}` is declared twice", sources.quote(kind.name));
            let found = bad_kind(kind.name, message, "put all its lines under one heading");
            world.diagnostics.push(found.related(ast.kinds[earlier].name, "first declared here"));
        }
    }
    let words = KINDS.iter().map(|it| it.0).chain(STATES.iter().map(|it| it.0));
    let mut kinds = Suggester::new(
        words.chain(ast.kinds.iter().map(|kind| sources.slice(kind.name))).collect(),
    );
    let mut keys = Suggester::new(ast.objects.iter().map(|it| sources.slice(it.name)).collect());
    for object in world.object_ids().take_while(|_| ast.story.is_some()) {
        let (mut nature, mut states, mut found) = (Nature::default(), Vec::new(), Vec::new());
        for row in &ast.objects[world[object].syntax].rows {
            match row.property {
                Property::Is => {
                    for given in values::words_of(&sources, row.value) {
                        let (span, word) = (given.word, sources.slice(given.word));
                        let own = own_kinds.get(&fold(word));
                        // A story's own seats and vehicles take the place of ours.
                        let is_ours =
                            |kind| own.is_none() || !matches!(kind, Kind::Seat | Kind::Vehicle);
                        let standard = KINDS
                            .iter()
                            .find(|it| it.0.eq_ignore_ascii_case(word) && is_ours(it.1[0]));
                        let state = STATES
                            .iter()
                            .find(|it| it.0.eq_ignore_ascii_case(word) && is_ours(it.1));
                        if own.is_none() && standard.is_none() && state.is_none() {
                            found.push(unknown_kind(span, word, &mut kinds));
                        } else if let Some(fault) =
                            given.misfit(&sources, own.map(|&it| &ast.kinds[it]))
                        {
                            found.push(fault);
                        } else if let Some(&index) = own {
                            match nature.own_kinds.iter().find(|it| it.index == index) {
                                None => {
                                    nature.own_kinds.push(OwnKind { index, values: given.values })
                                }
                                Some(_) if given.values.is_empty() => {}
                                Some(_) => found.push(bad_kind(
                                    span,
                                    format!("`{}` is given values twice", brief(word)),
                                    "remove one of them",
                                )),
                            }
                        }
                        let implied = standard.into_iter().flat_map(|it| it.1);
                        nature.kinds.extend(implied.map(|&kind| (kind, span)));
                        states.extend(state.map(|&(name, kind)| (name, kind, span)));
                    }
                }
                Property::Key if nature.key.is_some() => {
                    found.push(bad_kind(row.span, "this is a second key", "a lock has one key"));
                }
                Property::Key => match key(world, row.value, &mut keys) {
                    Ok(key) => nature.key = Some(key),
                    Err(fault) => found.push(*fault),
                },
                Property::Route | Property::Follows | Property::Runs => {}
                Property::Called => {
                    let names = sources.items(row.value).map(|it| sources.slice(it));
                    nature.aliases.extend(names.map(text::folded_words));
                }
            }
        }
        nature.aliases.iter().for_each(|alias| world.vocabulary.learn_run(alias));
        world.objects[object.index()].nature = nature;
        add_states(world, object, &states);
        if world[object].is_holder() {
            world.holders.push(object);
            world.vocabulary.learn_holder(object, world[object].preposition());
        }
        if world[object].nature.occupied.is_some() {
            world.perches.push(object);
        }
        if found.is_empty() {
            found.extend(misfit(world, object, &states));
        }
        if world.diagnostics.len() <= MOST_FAULTS {
            world.diagnostics.extend(found);
        }
    }
}

fn unknown_kind(span: Span, word: &str, kinds: &mut Suggester) -> Diagnostic {
    let message = format!("there is no kind or state `{}`", brief(word));
    let found = Diagnostic::new(&UNKNOWN_KIND, span, message).subject(word);
    match kinds.closest(word) {
        Some(likely) => found.did_you_mean(likely),
        None => found.help(format!(
            "declare it with `[kind {}]`, or see `advc explain unknown-kind` for the standard ones",
            brief(word)
        )),
    }
}

fn key(world: &mut World, span: Span, keys: &mut Suggester) -> Result<ObjectId, Box<Diagnostic>> {
    let name = world.slice(span);
    let Some(key) = world.object_named(name) else {
        let message = format!("the key `{}` is no object", brief(name));
        let found = Diagnostic::new(&BAD_KIND, span, message).subject(name);
        return Err(Box::new(match keys.closest(name) {
            Some(likely) => found.did_you_mean(likely),
            None => found.help("declare it as an object, or remove this row"),
        }));
    };
    let name = Name::Object(key);
    world.references.push(Reference { span, name, usage: Usage::Tested, line: None });
    Ok(key)
}

/// A state that an object starts in: its name, its kind and where it is written.
type Start = (&'static str, Kind, Span);

/// Declares the flags that come with its kinds.
fn add_states(world: &mut World, object: ObjectId, starts: &[Start]) {
    let [open, locked, _, worn, seated, aboard] = STATES.map(|(state, kind)| {
        let name = world[object].declared_as(kind)?;
        let spelling = format!("{}.{}", world.object_name(object), state.to_uppercase());
        let flag = FlagId::new(world.flags.len());
        world.names.entry(fold(&spelling).into()).or_insert(Name::Flag(flag));
        let start = starts.iter().any(|it| it.0 == state);
        world.flags.push(Flag { name, spelling: spelling.into(), start, state_of: Some(object) });
        Some(flag)
    });
    let nature = &mut world.objects[object.index()].nature;
    (nature.open, nature.locked, nature.worn) = (open, locked, worn);
    nature.occupied = seated.or(aboard);
}

/// The first way in which its rows contradict each other.
fn misfit(world: &World, id: ObjectId, states: &[Start]) -> Option<Diagnostic> {
    let (object, name) = (&world[id], brief(world.object_name(id)));
    let state = |word: &str| states.iter().find(|it| it.0 == word).map(|it| it.2);
    let key = world.object_syntax(id).rows.iter().find(|row| row.property == Property::Key);
    let found = if let Some(&(word, kind, span)) = states.iter().find(|it| !object.is(it.1)) {
        let message = format!("{name} cannot be `{word}`, since it is not {}", kind.word());
        bad_kind(span, message, &format!("add the kind: `is: {}, {word}`", kind.word()))
    } else if let Some(span) = state("open").and(state("locked")) {
        bad_kind(span, format!("{name} is both open and locked"), "remove one of them")
    } else if let Some(row) = key.filter(|_| !object.is(Kind::Openable)) {
        let message = format!("{name} has a key, but is not openable");
        bad_kind(row.span, message, "add `is: openable`, or `is: door`")
    } else if let Some(row) = key.filter(|_| object.nature.key == Some(id)) {
        bad_kind(row.value, format!("{name} is its own key"), "name another object")
    } else if let Some(span) = object.declared_as(Kind::Seat).and(object.declared_as(Kind::Vehicle))
    {
        bad_kind(span, format!("{name} is both a seat and a vehicle"), "remove `seat`")
    } else {
        let span = object.declared_as(Kind::Surface).filter(|_| object.is(Kind::Container))?;
        let message = format!("{name} is both a container and a surface");
        bad_kind(span, message, "make it two objects, such as a desk and its drawer")
    };
    Some(found.subject(world.object_name(id)))
}

/// Why `thing` cannot go into `holder`.
pub(super) fn misnested(
    world: &World,
    span: Span,
    thing: ObjectId,
    holder: ObjectId,
) -> Option<Diagnostic> {
    let [inner, outer] = [thing, holder].map(|it| brief(world.object_name(it)));
    let message = match () {
        () if world[holder].can_hold(&world[thing]) => return None,
        () if thing == holder => format!("{inner} would be inside itself"),
        () if world[thing].is(Kind::Surface) => format!("the surface {inner} cannot go in {outer}"),
        () => format!("the container {inner} cannot go in the container {outer}"),
    };
    let help = "a container may stand in a room or on a surface, and a surface only in a room";
    Some(bad_kind(span, message, help).subject(world.object_name(thing)))
}

/// Why an object cannot start where it does. `span` is its place.
pub(super) fn misplaced(world: &World, id: ObjectId, span: Span) -> Option<Diagnostic> {
    let (object, name) = (&world[id], brief(world.object_name(id)));
    let is_worn = object.nature.worn.is_some_and(|flag| world[flag].start);
    let found = match object.start {
        Place::Across(region) if object.is(Kind::Door) && world[region].rooms.len() == 2 => None?,
        _ if object.is(Kind::Door) => bad_kind(
            span,
            format!("the door {name} does not stand between two rooms"),
            "give both as its place, with a comma: `Hall, Cellar`",
        ),
        Place::Across(_) if !object.is_fixed() => bad_kind(
            span,
            format!("{name} can be taken, and so cannot be in several rooms"),
            "add `is: fixed`, or give it one room",
        ),
        Place::Across(_) if object.is(Kind::Vehicle) => bad_kind(
            span,
            format!("the vehicle {name} is in several rooms"),
            "give it one room, and the others as its `runs:`",
        ),
        place if is_worn && place != Place::Held => bad_kind(
            span,
            format!("{name} starts worn, but not with the player"),
            "give it the place `PLAYER`",
        ),
        Place::Inside(holder) => misnested(world, span, id, holder)?,
        _ => return None,
    };
    Some(found.subject(world.object_name(id)))
}
