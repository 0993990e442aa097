//! Flags are never declared, so a slip makes one. Reports those that nothing sets or nothing tests.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::repairs::{Guess, Repair};
use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{Condition, FlagId, Name, Reference, Usage, World};
use crate::diagnostic::{self, Circumstance, Diagnostic, Example, Lint, Role, Severity, Span};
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
    ..Lint::PLAIN
};

pub(crate) static NO_OBJECTS_FILE: Lint = Lint {
    code: "no-objects-file",
    severity: Severity::Warning,
    about: "The rooms need keys, but no objects file has the same prefix as the rooms file. \
        `CaveRooms.txt` goes with `CaveObjects.txt` or `CaveItems.txt`.",
    bad: LOCKED.objects(LAMP).when(Circumstance::RoomsFileMisnamed),
    good: LOCKED.objects(LAMP),
    ..Lint::PLAIN
};

pub(crate) static MISSPELT_EFFECT: Lint = Lint {
    code: "misspelt-effect",
    severity: Severity::Warning,
    about: "`+NAME` or `-NAME` names no object, so it changes a flag; but nothing tests that \
        flag, and its name is very like another.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nRUB HERE/LAMP -LMAP\n").objects(LAMP),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nRUB HERE/LAMP -LAMP\n").objects(LAMP),
    ..Lint::PLAIN
};

pub(crate) static UNTESTED_FLAG: Lint = Lint {
    code: "untested-flag",
    severity: Severity::Warning,
    about: "`+NAME` or `-NAME` names no object, so it changes a flag, and no line tests that \
        flag. Test it with `/NAME`, declare the object, or remove the effect. In a classic world \
        `+SCORE=5` is such a flag: only a story has counters.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nRUB HERE +SHINY\nOUT 0\n"),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nRUB HERE +SHINY\nOUT 0/SHINY\n"),
    ..Lint::PLAIN
};

/// With no objects file in sight, this many unknown keys mean that one is missing.
const MANY_KEYS: usize = 4;

/// The places that test each flag that nothing sets.
type Unknown = IndexMap<FlagId, Vec<Reference>>;

pub(super) fn report(world: &mut World, skipped: &Skipped) {
    let sources = Arc::clone(&world.sources);
    // The lines of the standard kinds set and test their states.
    let mut is_set: Vec<bool> = world
        .flag_ids()
        .map(|it| world[it].state_of.is_some() || world.latch == Some(it))
        .collect();
    let mut is_tested = is_set.clone();
    for reference in &world.references {
        let Name::Flag(flag) = reference.name else { continue };
        is_tested[flag.index()] |= reference.usage == Usage::Tested;
        if reference.usage == Usage::Given && !std::mem::replace(&mut is_set[flag.index()], true) {
            let (flag, written) = (&mut world.flags[flag.index()], sources.slice(reference.span));
            flag.name = reference.span;
            if fold(written) == fold(&flag.spelling) {
                flag.spelling = written.into();
            }
        }
    }
    let exists = |name: Name| !matches!(name, Name::Flag(flag) if !is_set[flag.index()]);
    let mut unknown = Unknown::new();
    for &reference in world.references.iter().filter(|it| it.usage == Usage::Tested) {
        if let (Name::Flag(flag), false) = (reference.name, exists(reference.name)) {
            unknown.entry(flag).or_default().push(reference);
        }
    }
    let names = keys(world).filter(|&name| exists(name) && !unknown.is_empty());
    let names: Vec<String> = names.map(|name| world.spelling(name).into()).collect();
    let mut suggester = Suggester::new(names.iter().map(String::as_str).collect());

    let no_file = missing_objects_file(world, &unknown);
    let is_explained = no_file.is_some() || has_unread_objects_file(world);
    for (&flag, uses) in &unknown {
        let name = &world[flag].spelling.to_string();
        let likely = suggester.closest(name);
        let meant = match likely.and_then(|likely| world.named(likely)) {
            Some(Name::Object(object)) => Some(Condition::held(object)),
            Some(Name::Flag(meant)) => {
                is_tested[meant.index()] = true;
                Some(Condition::Flag(meant))
            }
            _ => None,
        };
        let cause = no_file.as_ref().map_or(uses[0].span, Diagnostic::span);
        let repair = |it: &Reference| Repair { cause, guess: Guess::Key(it.line, flag, meant) };
        world.repairs.extend(uses.iter().map(repair));
        if !is_explained && !skipped.contains(&fold(name)) {
            let respelt = respelt(world, name, exists);
            world.diagnostics.push(unknown_key(name, uses, respelt.as_deref().or(likely)));
        }
    }
    world.diagnostics.extend(no_file);
    let idle = idle_flags(world, &is_tested, is_explained);
    world.diagnostics.extend(idle);
}

/// What `/NAME` can test.
fn keys(world: &World) -> impl Iterator<Item = Name> + use<> {
    world.object_ids().map(Name::Object).chain(world.flag_ids().map(Name::Flag))
}

fn has_unread_objects_file(world: &World) -> bool {
    world.sources.files.iter().filter(|file| file.role == Role::Objects).any(|file| {
        let start = Span::at(file.whole().start);
        world.diagnostics.iter().any(|found| found.is_error() && found.span() == start)
    })
}

/// `/CARD,FUSE` and `/CARD AND FUSE` mean `/CARD/FUSE`, and `/NOT LAMP` means `/!LAMP`.
fn respelt(world: &World, name: &str, exists: impl Fn(Name) -> bool) -> Option<String> {
    let (mut needs, mut not) = (Vec::new(), "");
    for word in text::words(name).flat_map(|word| word.split([',', '&', '+'])) {
        match &*fold(word) {
            "" | "AND" => {}
            "NOT" | "NO" => not = "!",
            _ if world.named(word).is_some_and(&exists) => {
                needs.push(format!("{}{word}", std::mem::take(&mut not)));
            }
            _ => return None,
        }
    }
    (!needs.is_empty()).then(|| needs.join("/"))
}

fn unknown_key(name: &str, uses: &[Reference], likely: Option<&str>) -> Diagnostic {
    let message = format!("`{}` is no object, and nothing sets it", brief(name));
    let mut found = Diagnostic::new(&UNKNOWN_KEY, uses[0].span, message).subject(name);
    found = found.label(match uses.iter().unique_by(|it| it.span).count() - 1 {
        0 => "never held".into(),
        more => format!("never held, here or in {}", text::count(more, "more place")),
    });
    match likely {
        Some(likely) => found.did_you_mean(likely),
        None => found.help(format!("declare the object, or set a flag with `+{}`", brief(name))),
    }
}

fn missing_objects_file(world: &World, unknown: &Unknown) -> Option<Diagnostic> {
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
        Diagnostic::new(&NO_OBJECTS_FILE, first[0].span, message)
            .label("the first of them")
            .help(help),
    )
}

fn idle_flags(world: &World, is_tested: &[bool], lacks_objects: bool) -> Vec<Diagnostic> {
    let matters = |name: &Name| !matches!(name, Name::Flag(flag) if !is_tested[flag.index()]);
    let (real, idle): (Vec<_>, Vec<_>) = keys(world).partition(matters);
    let mut suggester = Suggester::new(real.into_iter().map(|it| world.spelling(it)).collect());
    // What could not be read, or was misread, may be what tests a flag.
    let may_be_tested = lacks_objects || world.has_errors();
    let (mut misspelt, mut untested) = (Vec::new(), Vec::new());
    for flag in idle {
        let (name, span) = (world.spelling(flag), world.declaration(flag));
        let message = format!("`{}` is no object, and nothing tests it", brief(name));
        // `DOOR1` beside `DOOR2` is a series, not a slip.
        let is_word = name.len() >= 4 && !name.ends_with(|c: char| c.is_ascii_digit());
        if let Some(likely) = suggester.closest(name).filter(|_| is_word) {
            let found = Diagnostic::new(&MISSPELT_EFFECT, span, message);
            misspelt.push(found.subject(name).did_you_mean(likely));
        } else if !may_be_tested {
            let found = Diagnostic::new(&UNTESTED_FLAG, span, message).subject(name);
            let help = format!("test it with `/{}`, or remove the effect", brief(name));
            untested.push(found.label("a flag that changes nothing").help(help));
        }
    }
    misspelt.extend(diagnostic::once_if_habit(untested));
    misspelt
}
