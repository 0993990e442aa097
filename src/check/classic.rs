//! `--classic`: what advc forgives, and the interpreters that students write do not.
//!
//! A finding that can be mended without changing the game carries its fix.

use itertools::Itertools;

use crate::diagnostic::{
    Circumstance, Diagnostic, Example, Fix, Lint, Role, Severity, SourceFile, Span,
};
use crate::syntax::ast::{self, Form, Need};
use crate::text::{self, fold};
use crate::world::{Destination, Ending, LineId, Place, Trigger, World};

pub(crate) static NOT_CLASSIC: Lint = Lint {
    code: "not-classic",
    severity: Severity::Warning,
    about: "advc reads this, but the interpreters of a course would not: they take the format \
        literally, and know none of its extensions. It is reported only by `check --classic`. \
        `fmt --classic` mends whatever is just a matter of spelling.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT     WIN\n")
        .when(Circumstance::CheckedAsClassic),
    good: Example::ONE_ROOM,
    ..Lint::PLAIN
};

pub(crate) const COMMENT: &str = "a comment";

fn finding(span: Span, what: &str) -> Diagnostic {
    let message = format!("a course's interpreter would stumble over {what}");
    Diagnostic::new(&NOT_CLASSIC, span, message).subject(what)
}

fn mendable(span: Span, what: &str, mended: impl Into<String>) -> Diagnostic {
    finding(span, what).help("`advc fmt --classic` mends this").fix(Fix::Replace(mended.into()))
}

/// Each place, in the order of the files.
pub(crate) fn slips(world: &World) -> Vec<Diagnostic> {
    if world.is_story() {
        let first = world.ast.entries().first().map_or(Span::at(0), |entry| entry.key);
        return vec![
            finding(first, "a story").help("`advc new NAME --classic` starts a classic world"),
        ];
    }
    let files = world.sources.files.iter().filter(|file| file.role != Role::Table);
    let mut found = files.flat_map(|file| in_file(world, file)).collect_vec();
    let forms = world.ast.lines().map(|line| line.form);
    let colons = forms.filter(|form| matches!(form, Form::Command { colon: true, .. })).count();
    let wants_colons =
        colons > 0 && (2 * colons >= world.lines.len() || world.room_named("1").is_none());
    if world.sources.files[0].role == Role::Rooms {
        found.extend(world.line_ids().filter_map(|line| in_line(world, line, wants_colons)));
    }
    found.extend(in_blocks(world));
    found.sort_by_key(|slip| slip.span().start);
    found
}

/// One finding for each habit in each file.
pub(super) fn report(world: &World) -> Vec<Diagnostic> {
    let habit =
        |slip: &Diagnostic| (world.sources.index_at(slip.span().start), slip.subject.clone());
    let habits = slips(world).into_iter().sorted_by_cached_key(habit).chunk_by(habit);
    habits.into_iter().filter_map(|(_, alike)| crate::diagnostic::once(alike)).collect()
}

fn in_file(world: &World, file: &SourceFile) -> Vec<Diagnostic> {
    let (start, mut found) = (Span::at(file.whole().start), Vec::new());
    if let Some(mark) = file.mark {
        let what = if mark == encoding_rs::UTF_8 { "a byte-order mark" } else { "UTF-16" };
        found.push(mendable(start, what, ""));
    }
    let (mut rows, mut is_after_blank) = (text::lines(&file.text), true);
    let end_of_text = file.text.trim_end_matches(text::is_space).len();
    while let Some((at, row)) = rows.next() {
        let (span, whole) = (file.span_of(row), file.span_of(&file.text[at..rows.next]));
        let (content, is_prose) = (text::trim(row), is_in_prose(world, span));
        let comments = &world.ast.comments;
        let comment = comments.get(comments.partition_point(|it| it.start < span.start));
        if let Some(comment) = comment.filter(|comment| comment.start < span.end) {
            let before = file.slice(Span { end: comment.start, ..span });
            let cut = match before.trim_end_matches(text::is_space) {
                "" => whole,
                kept => Span { start: file.span_of(kept).end, ..span },
            };
            found.push(mendable(cut, COMMENT, ""));
            is_after_blank &= cut == whole;
            continue;
        }
        let is_spare = is_after_blank || (file.role == Role::Synonyms && at < end_of_text);
        found.extend(match content {
            "" if is_prose => Some(mendable(whole, "a blank line in a description", "")),
            "" if is_spare => Some(mendable(whole, "a spare blank line", "")),
            _ if file.slice(whole).ends_with('\r') => {
                Some(mendable(Span { start: span.end, ..whole }, "a line that ends in CR", "\n"))
            }
            _ if content != row && !is_prose => {
                Some(mendable(span, "space at the start or the end of a line", content))
            }
            _ => None,
        });
        is_after_blank = content.is_empty();
    }
    found
}

/// Within a room's name or description, or an object's description.
fn is_in_prose(world: &World, row: Span) -> bool {
    let (rooms, objects) = (&world.ast.rooms, &world.ast.objects);
    let room = rooms[..rooms.partition_point(|room| room.id.end < row.start)].last();
    let object = objects[..objects.partition_point(|it| it.name.end < row.start)].last();
    room.and_then(|room| room.separator).is_some_and(|separator| row.end < separator.start)
        || object.is_some_and(|object| row.touches(object.description.start))
}

fn extension(world: &World, id: LineId) -> Option<&'static str> {
    let (line, written) = (&world[id], world.syntax(id));
    let is_negated = |need: &Need| matches!(need, Need::Name { negated: true, .. });
    let words = written.command().map_or(0, |it| text::words(world.slice(it)).count());
    let extensions = [
        (line.destination == Destination::End(Ending::Won), "`WIN`"),
        (line.destination == Destination::End(Ending::Lost), "`LOSE`"),
        (line.destination == Destination::Here, "`HERE`"),
        (written.text.is_some(), "a quoted text"),
        (!written.effects.is_empty(), "an effect"),
        (written.needs.len() > 1, "more than one key"),
        (written.needs.iter().any(is_negated), "a `!` before a key"),
        (words > 1, "a command of two words"),
        (matches!(line.trigger, Trigger::Round { .. }), "a line for RPSLS"),
    ];
    extensions.into_iter().find(|it| it.0).map(|it| it.1)
}

fn in_line(world: &World, id: LineId, wants_colon: bool) -> Option<Diagnostic> {
    let line = world.syntax(id);
    if let Some(what) = extension(world, id) {
        let help =
            "the classic format has only `WORD ROOM`, `WORD ROOM/KEY`, and `0` or `EXIT` to end";
        return Some(finding(line.span, what).help(help));
    }
    let Form::Command { command, colon, destination: Some(destination) } = line.form else {
        return None;
    };
    let room = match world[id].destination {
        Destination::Room(room) => world.room_id(room).into(),
        Destination::End(_) => fold(world.slice(destination)),
        _ => world.slice(destination).into(),
    };
    let key = world[id].needs.first().and_then(|need| need.subject());
    let target =
        key.map_or(room.to_string(), |key| format!("{room}/{}", fold(world.spelling(key))));
    let word = fold(world.slice(command));
    let gap = world.slice(Span { start: command.end, end: destination.start });
    let after_colon = gap.strip_prefix(':').unwrap_or(gap);
    let what = match () {
        () if colon && !wants_colon => "a colon, where the other lines have none",
        () if !colon && wants_colon => "a line without its colon",
        () if word != world.slice(command) => "a command in lower case",
        () if !after_colon.chars().all(|c| c == ' ' || c == '\t') => "this spacing",
        () if target != world.slice(Span { start: destination.start, ..line.span }) => {
            "a room or a key that is not spelt exactly"
        }
        () => return None,
    };
    Some(mendable(
        line.span,
        what,
        format!("{word}{}  {target}", if wants_colon { ":" } else { "" }),
    ))
}

fn in_blocks(world: &World) -> Vec<Diagnostic> {
    let exactly = |span: Span, wanted: &str, what: &str| {
        (world.slice(span) != wanted).then(|| mendable(span, what, wanted))
    };
    let separators = world.ast.rooms.iter().filter_map(|room| room.separator);
    let mut found =
        separators.filter_map(|it| exactly(it, "-----", "more than five hyphens")).collect_vec();
    found.extend(world.everywhere.map(|room| finding(world.room_syntax(room).id, "the room `*`")));
    for object in world.object_ids() {
        let ast::Object { name, place, .. } = *world.object_syntax(object);
        found.extend(exactly(name, &fold(world.slice(name)), "an object's name in lower case"));
        found.extend(place.and_then(|place| match world[object].start {
            Place::In(room) => {
                exactly(place, world.room_id(room), "a room that is not spelt exactly")
            }
            Place::Held => exactly(place, "PLAYER", "`PLAYER` in lower case"),
            _ => Some(finding(place, "an object that is in no room")),
        }));
    }
    for synonym in &world.ast.synonyms {
        let [word, meaning] = [synonym.word, synonym.meaning].map(|side| fold(world.slice(side)));
        let whole = synonym.word.to(synonym.meaning);
        let is_tight = synonym.word.end + 1 == synonym.meaning.start;
        let what = if is_tight { "a synonym in lower case" } else { "spaces around `=`" };
        found.extend(exactly(whole, &format!("{word}={meaning}"), what));
        found.extend(meaning.contains(' ').then(|| finding(whole, "a synonym of several words")));
    }
    found
}
