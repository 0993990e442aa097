//! A classic world whose author was writing a story.

use crate::diagnostic::{self, Diagnostic};
use crate::syntax::ast::Room;
use crate::syntax::reads_as_story;
use crate::syntax::story::{HOW_TO_MAKE_A_STORY, STORY_SYNTAX};
use crate::text::fold;
use crate::world::{Trigger, World};

/// Says so under each fault of a line that a story would understand.
pub(super) fn explain(world: &mut World) {
    if world.is_story() {
        return;
    }
    let mut found = std::mem::take(&mut world.diagnostics);
    for fault in &mut found {
        let at = fault.span().start;
        let room = world.ast.rooms.partition_point(|room| room.id.start <= at).checked_sub(1);
        let lines = room.map_or(&[][..], |room| &world.ast.rooms[room].lines);
        let line = lines.get(lines.partition_point(|line| line.span.end < at));
        let is_told = fault.help.as_ref().is_some_and(|help| help.contains(HOW_TO_MAKE_A_STORY));
        if let Some(line) = line.filter(|line| line.span.touches(at) && !is_told)
            && reads_as_story(world.sources.file_at(at), line.span)
        {
            *fault = fault.clone().help(format!("as it stands, {HOW_TO_MAKE_A_STORY}"));
        }
    }
    found.extend(world.ast.rooms.first().and_then(|room| heading_as_id(world, room)));
    found.extend(diagnostic::once(each_turn_lines(world)));
    world.diagnostics = found;
}

/// `[story]` with no blank line between its entries and the first room.
fn heading_as_id(world: &World, room: &Room) -> Option<Diagnostic> {
    let has_entry = world.slice(room.name).contains(':');
    (fold(world.slice(room.id)) == "[STORY]" && has_entry).then(|| {
        Diagnostic::new(&STORY_SYNTAX, room.id, "this block has a `-----`, so it is read as a room")
            .help("put a blank line between the `[story]` block and the first room")
    })
}

fn each_turn_lines(world: &World) -> impl Iterator<Item = Diagnostic> {
    let each_turn = world.vocabulary.phrase("EACH_TURN").map(Trigger::Phrase);
    let lines = each_turn
        .into_iter()
        .flat_map(move |it| world.line_ids().filter(move |&line| world[line].trigger == it));
    lines.map(|line| {
        Diagnostic::new(
            &STORY_SYNTAX,
            world.syntax(line).span,
            "here `EACH_TURN` is only a word to type",
        )
        .help(format!("to fire each turn, {HOW_TO_MAKE_A_STORY}"))
    })
}
