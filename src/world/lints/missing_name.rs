use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};
use crate::world::{RoomId, World};

pub(crate) static MISSING_NAME: Lint = Lint {
    code: "missing-name",
    severity: Severity::Warning,
    about: "The line below an id is the room's name. Here it reads like a sentence and no \
        description follows it, so the name was probably left out, and a first visit shows nothing.",
    bad: Example::rooms("1\nYou are in a bare hall.\n-----\nOUT 0\n"),
    good: Example::ONE_ROOM,
    ..Lint::PLAIN
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let is_sentence = |name: &str| name.ends_with(['.', '!']) && text::words(name).nth(3).is_some();
    let lacks_name = |&room: &RoomId| {
        let syntax = world.room_syntax(room);
        syntax.description.is_empty()
            && syntax.separator.is_some()
            && world.room_name(room).is_some_and(is_sentence)
    };
    let finding = |room: RoomId| {
        let id = world.room_id(room);
        let message = format!("room `{}` seems to have no name line", brief(id));
        Diagnostic::new(&MISSING_NAME, world.room_syntax(room).name, message)
            .label("read as its name, which leaves no description")
            .subject(id)
            .help("add a name above this line, or `-` for none")
    };
    diagnostic::once_if_habit(world.places().filter(lacks_name).map(finding).collect())
}
