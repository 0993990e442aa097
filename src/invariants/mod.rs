//! What must hold for any input. The property tests and the fuzz targets both assert these.
//!
//! Each takes raw bytes, and panics if a promise is broken. Where there are several files, form
//! feeds part them: rooms, objects, synonyms, and then typed commands.

mod agreement;
mod oracle;
mod small_story;
mod small_world;
#[cfg(test)]
mod tests;

pub use agreement::prover;
use itertools::Itertools;
#[cfg(test)]
pub(crate) use small_story::seeded_story;

use crate::diagnostic::{Role, SourceFile, Sources, Span, render};
use crate::map::{self, Notation};
use crate::world::{Place, RoomId, World};
use crate::{Game, Options, text, transcript};

fn world_of(first: Role, bytes: &[u8]) -> World {
    let parts = bytes.split(|&byte| byte == b'\x0c').zip([first, Role::Objects, Role::Synonyms]);
    let parts = parts.filter(|&(_, role)| (first, role) != (Role::Table, Role::Objects));
    let files = parts.map(|(bytes, role)| SourceFile::decode(format!("{role:?}"), role, bytes));
    World::from_sources(Sources::new("fuzz", files.collect()))
}

fn assert_printable(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

/// Every span lies inside one file, on character boundaries, and every fault can be shown.
fn assert_sound(world: &World) {
    let ast = &world.ast;
    let mut spans: Vec<Span> = ast.comments.iter().chain(&ast.skipped).copied().collect();
    for room in &ast.rooms {
        spans.extend([room.id, room.name, room.description, room.span()]);
    }
    for line in ast.lines() {
        spans.extend(line.destination().into_iter().chain(line.text).chain([line.span]));
    }
    spans.extend(world.references.iter().map(|reference| reference.span));
    spans.extend(ast.entries().iter().flat_map(|entry| [entry.span, entry.key]));
    spans.extend(ast.objects.iter().flat_map(|it| [it.name, it.description, it.span()]));
    spans.extend(ast.synonyms.iter().flat_map(|it| [it.word, it.meaning]));
    for found in &world.diagnostics {
        spans.extend(found.related.iter().chain([&found.label]).map(|label| label.span));
    }
    for span in spans {
        let file = world.sources.file_at(span.start);
        assert!(file.text.get(file.local(span.start)..file.local(span.end)).is_some(), "{span:?}");
    }
    for found in world.diagnostics.iter().take(8) {
        assert_printable(&render(found, &world.sources, false));
    }
    assert!(world.start.is_some() || world.has_errors(), "no room, and no error says so");
}

/// The grammar of rooms files.
pub fn rooms(bytes: &[u8]) {
    assert_sound(&world_of(Role::Rooms, bytes));
}

/// The grammar of the one-file form.
pub fn table(bytes: &[u8]) {
    assert_sound(&world_of(Role::Table, bytes));
}

/// The grammar of objects files.
pub fn objects(bytes: &[u8]) {
    rooms(&[b"1\nHall\nA hall.\n-----\nOUT 0/KEY\n\x0c", bytes].concat());
}

/// The grammar of synonyms files.
pub fn synonyms(bytes: &[u8]) {
    objects(&[b"KEY\na key\n1\n\x0c", bytes].concat());
}

/// Parse, resolve, prove, render and draw.
pub fn report(bytes: &[u8]) {
    let world = world_of(Role::Rooms, bytes);
    let options = Options { budget: 100_000, ..Options::default() };
    let report = crate::check(&world, &options).expect("no goal is named");
    assert_printable(&report.to_string());
    for finding in report.findings() {
        assert_printable(&finding.to_string());
        assert!(finding.line > 0 && finding.column > 0);
    }
    // A picture takes far longer than the rest, so it gets a small share of the inputs.
    let notation = match bytes.len() % 16 {
        0 => Notation::Svg,
        1..8 => Notation::Dot,
        _ => Notation::Mermaid,
    };
    if let Ok(drawing) = map::draw(&world, None, notation, Some(|| report.proof)) {
        assert_printable(&drawing);
    }
}

/// Any commands in any world: each returns, every object is in exactly one place, and the
/// transcript of it all replays to itself.
pub fn play(bytes: &[u8]) {
    let (world, options) = (world_of(Role::Rooms, bytes), Options::default());
    let Ok(mut game) = Game::new(&world, &options) else { return };
    let mut recorder = transcript::Recorder::new(&world, &options, None).expect("it started");
    let typed = bytes.splitn(4, |&byte| byte == b'\x0c').nth(3).unwrap_or_default();
    let typed = text::prose(&String::from_utf8_lossy(typed));
    for line in typed.lines() {
        game.enter(line);
        recorder.enter(line);
        assert_printable(&game.read());
        let rooms = (0..world.rooms.len()).map(|room| Place::In(RoomId::new(room)));
        let holders = world.holders.iter().map(|&holder| Place::Inside(holder));
        let regions =
            (0..world.regions.len()).map(|it| Place::Across(crate::world::RegionId::new(it)));
        let places = rooms.chain(holders).chain(regions).chain([Place::Held, Place::Nowhere]);
        let found = places.flat_map(|place| game.state().objects_at(place));
        assert!(found.sorted().eq(world.object_ids()), "after {line:?}");
    }
    let recording = recorder.finish();
    let stored = recording.file();
    let again = transcript::replay(&world, &stored, None).expect("it started");
    assert_eq!(again.diff(&stored), None);
}

/// Formatting changes nothing but spacing, and a second time changes nothing at all.
pub fn format(bytes: &[u8]) {
    let formatted = |world: &World| {
        let file = |file: &SourceFile| {
            let text = crate::format::format(world, file).unwrap_or_else(|_| file.text.clone());
            SourceFile::new(&file.name, file.role, text)
        };
        let files = world.sources.files.iter().map(file).collect();
        World::from_sources(Sources::new(world.name(), files))
    };
    let texts = |world: &World| world.sources.files.iter().map(|it| it.text.clone()).collect_vec();
    let world = world_of(Role::Rooms, bytes);
    if world.sources.files.iter().any(|it| it.condition != crate::diagnostic::Condition::Sound) {
        return;
    }
    let once = formatted(&world);
    assert_eq!(meaning(&once), meaning(&world));
    assert_eq!(texts(&formatted(&once)), texts(&once));
    let ink = |text: String| text.replace(text::is_space, "");
    assert!(texts(&once).into_iter().map(ink).eq(texts(&world).into_iter().map(ink)));
}

fn meaning(world: &World) -> String {
    let ast = &world.ast;
    let said = ast
        .lines()
        .filter_map(|line| line.text)
        .map(|text| text::prose(world.slice(text)))
        .collect_vec();
    let spans = (ast.rooms.iter().flat_map(|room| [room.id, room.name, room.description]))
        .chain(ast.objects.iter().flat_map(|object| [object.name, object.description]))
        .chain(ast.comments.iter().copied());
    let texts = spans.map(|span| world.slice(span)).collect_vec();
    let places = world.objects.iter().map(|object| object.start).collect_vec();
    let codes = world.diagnostics.iter().map(|found| found.lint.code).collect_vec();
    format!(
        "{:?}",
        (
            texts,
            said,
            places,
            codes,
            &world.story.lights,
            &world.story.title,
            &world.lines,
            &world.vocabulary
        )
    )
}
