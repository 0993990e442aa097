//! Declares the objects and flags, and reports the names that are neither.

use std::sync::Arc;

use indexmap::IndexMap;

use super::destinations::unknown_room;
use super::repairs::{Guess, Repair};
use super::resolve::Skipped;
use super::suggest::Suggester;
use super::{Fact, FactId, LineId, Place, World};
use crate::diagnostic::{Circumstance, Diagnostic, Example, Lint, Role, Severity, Span};
use crate::syntax::ast::Sign;
use crate::text::{self, brief, fold};

const LOCKED: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/LAMP\n");
const LAMP: &str = "LAMP\na lamp\n1\n";

pub(crate) static UNKNOWN_KEY: Lint = Lint {
    code: "unknown-key",
    severity: Severity::Warning,
    about: "A line needs a name that is no object, and that no `+NAME` sets, so the need is \
        never met. It is a warning because some authors' own engines supply such keys. Rooms \
        that only this cuts off are counted here, and not reported again.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/LMAP\n").objects(LAMP),
    good: LOCKED.objects(LAMP),
};

pub(crate) static NO_OBJECTS_FILE: Lint = Lint {
    code: "no-objects-file",
    severity: Severity::Warning,
    about: "The rooms need keys, but no objects file has the same prefix as the rooms file. \
        `CaveRooms.txt` goes with `CaveObjects.txt` or `CaveItems.txt`.",
    bad: LOCKED.objects(LAMP).when(Circumstance::RoomsFileMisnamed),
    good: LOCKED.objects(LAMP),
};

pub(crate) static DUPLICATE_OBJECT: Lint = Lint {
    code: "duplicate-object",
    severity: Severity::Warning,
    about: "Two objects have the same name. A name is all that `TAKE` and `/NAME` go by, so only \
        the later one exists.",
    bad: Example::ONE_ROOM.objects("LAMP\na lamp\n1\n\nLAMP\na lantern\n1\n"),
    good: Example::ONE_ROOM.objects("LAMP\na lamp\n1\n\nLANTERN\na lantern\n1\n"),
};

pub(crate) static MISSPELT_EFFECT: Lint = Lint {
    code: "misspelt-effect",
    severity: Severity::Warning,
    about: "`+NAME` or `-NAME` names no object, so it changes a flag; but nothing tests that \
        flag, and its name is very like another.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nRUB HERE/LAMP -LMAP\n").objects(LAMP),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nRUB HERE/LAMP -LAMP\n").objects(LAMP),
};

/// With no objects file in sight, this many unknown keys mean that one is missing.
const MANY_KEYS: usize = 4;

pub(super) fn declare(world: &mut World) {
    let (sources, ast) = (Arc::clone(&world.sources), Arc::clone(&world.ast));
    for (index, object) in ast.objects.iter().enumerate() {
        let name = sources.slice(object.name);
        let fact = intern(world, object.name);
        if world[fact].object.is_some() {
            let message = format!("object `{}` is declared twice", brief(name));
            let found = Diagnostic::new(&DUPLICATE_OBJECT, object.name, message)
                .label("this one counts")
                .related(world[fact].name, "first declared here")
                .subject(name)
                .help("give one of them another name");
            world.diagnostics.push(found);
        }
        let start = object.place.and_then(|span| place(world, sources.slice(span)));
        let start = start.unwrap_or(Place::Nowhere);
        world.facts[fact.index()] = Fact { name: object.name, object: Some(index), start };
        world.vocabulary.learn_name(name);
    }
    world.objects = world.facts.len();
}

fn place(world: &World, name: &str) -> Option<Place> {
    world.room_named(name).map(Place::In).or_else(|| match &*fold(name) {
        "PLAYER" => Some(Place::Held),
        "NOWHERE" | "0" => Some(Place::Nowhere),
        _ => None,
    })
}

/// The fact with this name; a new flag if there is none.
pub(super) fn intern(world: &mut World, name: Span) -> FactId {
    let folded = fold(world.sources.slice(name));
    world.fact_index.get(&*folded).copied().unwrap_or_else(|| {
        let fact = FactId::new(world.facts.len());
        world.fact_index.insert(folded.into(), fact);
        world.facts.push(Fact { name, object: None, start: Place::Nowhere });
        fact
    })
}

pub(super) fn report(world: &mut World, skipped: &Skipped) {
    unknown_places(world, skipped);
    let sources = Arc::clone(&world.sources);
    let mut set = vec![None; world.facts.len()];
    let mut tested = vec![false; world.facts.len()];
    for (_, mention, literal) in world.mentions() {
        tested[literal.fact.index()] |= mention.sign.is_need();
        if mention.sign == Sign::Gives {
            set[literal.fact.index()].get_or_insert(mention.name);
        }
    }
    for (fact, set) in world.facts.iter_mut().zip(&set).skip(world.objects) {
        fact.name = set.unwrap_or(fact.name);
    }
    let objects = world.objects;
    let exists = |fact: FactId| fact.index() < objects || set[fact.index()].is_some();
    let names = world.fact_ids().filter(|&fact| exists(fact));
    let mut suggester = Suggester::new(names.map(|fact| sources.slice(world[fact].name)).collect());
    let mut unknown: IndexMap<FactId, Vec<(LineId, Span)>> = IndexMap::new();
    for (line, mention, literal) in world.mentions() {
        if mention.sign.is_need() && !exists(literal.fact) {
            unknown.entry(literal.fact).or_default().push((line, mention.name));
        }
    }

    let no_file = missing_objects_file(world, &unknown);
    let unread = sources.files.iter().any(|file| {
        let refused =
            |found: &Diagnostic| found.is_error() && found.span() == Span::at(file.whole().start);
        file.role == Role::Objects && world.diagnostics.iter().any(refused)
    });
    for (&fact, uses) in &unknown {
        let name = sources.slice(uses[0].1);
        let likely = suggester.closest(name);
        let meant = likely.and_then(|likely| world.fact_named(likely));
        meant.inspect(|meant| tested[meant.index()] = true);
        let cause = no_file.as_ref().map_or(uses[0].1, Diagnostic::span);
        let repair =
            |&(line, _): &(LineId, Span)| Repair { cause, guess: Guess::Key(line, fact, meant) };
        world.repairs.extend(uses.iter().map(repair));
        if no_file.is_none() && !unread && !skipped.contains(&fold(name)) {
            let respelt = respelt(world, name, exists);
            world.diagnostics.push(unknown_key(name, uses, respelt.as_deref().or(likely)));
        }
    }
    world.diagnostics.extend(no_file);
    misspelt_effects(world, &tested);
}

/// `/CARD,FUSE` and `/CARD AND FUSE` mean `/CARD/FUSE`, and `/NOT LAMP` means `/!LAMP`.
fn respelt(world: &World, name: &str, exists: impl Fn(FactId) -> bool) -> Option<String> {
    let (mut needs, mut not) = (Vec::new(), "");
    for word in text::words(name).flat_map(|word| word.split([',', '&', '+'])) {
        match &*fold(word) {
            "" | "AND" => {}
            "NOT" | "NO" => not = "!",
            _ if world.fact_named(word).is_some_and(&exists) => {
                needs.push(format!("{}{word}", std::mem::take(&mut not)));
            }
            _ => return None,
        }
    }
    (!needs.is_empty()).then(|| needs.join("/"))
}

fn unknown_key(name: &str, uses: &[(LineId, Span)], likely: Option<&str>) -> Diagnostic {
    let message = format!("`{}` is no object, and nothing sets it", brief(name));
    let mut found = Diagnostic::new(&UNKNOWN_KEY, uses[0].1, message).subject(name);
    found = found.label(match uses.len() - 1 {
        0 => "never held".into(),
        more => format!("never held, here or in {}", text::count(more, "more place")),
    });
    match likely {
        Some(likely) => found.did_you_mean(likely),
        None => found.help(format!("declare the object, or set a flag with `+{}`", brief(name))),
    }
}

fn missing_objects_file(
    world: &World,
    unknown: &IndexMap<FactId, Vec<(LineId, Span)>>,
) -> Option<Diagnostic> {
    let sources = &world.sources;
    let (_, first) = unknown.first()?;
    let has_file =
        sources.files.iter().any(|file| matches!(file.role, Role::Objects | Role::Table));
    if has_file || (sources.nearby_objects.is_none() && unknown.len() < MANY_KEYS) {
        return None;
    }
    let keys = text::count(unknown.len(), "key");
    let verb = if unknown.len() == 1 { "is" } else { "are" };
    let message = format!("no objects file has the prefix of this file, so {keys} {verb} unknown");
    let help = match &sources.nearby_objects {
        Some(nearby) => {
            format!("`{}` is in the same folder: give both the same prefix", brief(nearby))
        }
        None => "`CaveRooms.txt` goes with `CaveObjects.txt`, in the same folder".into(),
    };
    Some(
        Diagnostic::new(&NO_OBJECTS_FILE, first[0].1, message)
            .label("the first of them")
            .help(help),
    )
}

fn unknown_places(world: &mut World, skipped: &Skipped) {
    let (sources, ast) = (Arc::clone(&world.sources), Arc::clone(&world.ast));
    let mut suggester = None;
    for object in world.object_ids() {
        let written = world[object].object.and_then(|index| ast.objects[index].place);
        let Some(span) = written.filter(|&span| place(world, sources.slice(span)).is_none()) else {
            continue;
        };
        let suggester = suggester.get_or_insert_with(|| {
            let ids = world.places().map(|room| sources.slice(world.room_syntax(room).id));
            Suggester::new(ids.chain(["PLAYER", "NOWHERE"]).collect())
        });
        let likely = suggester.closest(sources.slice(span));
        let meant = likely.and_then(|name| place(world, name)).unwrap_or(Place::Held);
        world.repairs.push(Repair { cause: span, guess: Guess::Place(object, meant) });
        if !skipped.contains(&fold(sources.slice(span))) {
            let label = format!("the place of {}", brief(world.fact_name(object)));
            let found = unknown_room(world, span).label(label);
            world.diagnostics.push(match likely {
                Some(likely) => found.did_you_mean(likely),
                None => found.help("an object starts in a room, at `PLAYER`, or `NOWHERE`"),
            });
        }
    }
}

fn misspelt_effects(world: &mut World, tested: &[bool]) {
    let sources = Arc::clone(&world.sources);
    let matters = |fact: &FactId| world.is_object(*fact) || tested[fact.index()];
    let (real, idle): (Vec<_>, Vec<_>) = world.fact_ids().partition(matters);
    let name_of = |fact: FactId| sources.slice(world[fact].name);
    let mut suggester = Suggester::new(real.into_iter().map(name_of).collect());
    let mut found = Vec::new();
    for fact in idle {
        // `DOOR1` beside `DOOR2` is a series, not a slip.
        let name = name_of(fact);
        let is_word = name.len() >= 4 && !name.ends_with(|c: char| c.is_ascii_digit());
        if let Some(likely) = suggester.closest(name).filter(|_| is_word) {
            let message = format!("`{}` is no object, and nothing tests it", brief(name));
            let misspelt = Diagnostic::new(&MISSPELT_EFFECT, world[fact].name, message);
            found.push(misspelt.subject(name).did_you_mean(likely));
        }
    }
    world.diagnostics.extend(found);
}
