use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};
use crate::world::{Destination, Place, World};

pub(crate) static CASE_MISMATCH: Lint = Lint {
    code: "case-mismatch",
    severity: Severity::Warning,
    about: "A room's id is written in other letter case than where it is declared. That works \
        in advc, but course interpreters compare ids by case and will not find the room.",
    bad: Example::rooms(
        "Hall\nHall\nA bare hall.\n-----\nUP: LOFT\n\nLoft\nLoft\nA low loft.\n-----\nDOWN: Hall\n",
    ),
    good: Example::NAMED_ROOMS,
    ..Lint::PLAIN
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    // No course interpreter reads a story.
    if world.is_story() {
        return Vec::new();
    }
    let led_to =
        world.written_destinations().filter_map(|(line, span)| match world[line].destination {
            Destination::Room(room) => Some((span, room)),
            _ => None,
        });
    let placed = world.object_ids().filter_map(|object| match world[object].start {
        Place::In(room) => Some((world.object_syntax(object).place?, room)),
        _ => None,
    });
    let mut told = FxHashSet::default();
    let mut found = Vec::new();
    for (span, room) in led_to.chain(placed) {
        let written = world.slice(span);
        if text::is_number(written) {
            continue;
        }
        let declared = world.room_id(room);
        let letters = |id| text::words(id).flat_map(|word: &str| word.nfc());
        if written != declared && !letters(written).eq(letters(declared)) && told.insert(written) {
            let message = format!("`{}` is declared as `{}`", brief(written), brief(declared));
            found.push(
                Diagnostic::new(&CASE_MISMATCH, span, message)
                    .label("works here, but course interpreters compare ids by case")
                    .related(world.room_syntax(room).id, "the room")
                    .subject(written)
                    .did_you_mean(declared),
            );
        }
    }
    diagnostic::once_if_habit(found)
}
