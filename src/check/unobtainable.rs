//! Objects that no play gets into the hand.

use super::allow::Allowances;
use super::consequences::OwnFindings;
use super::unreachable::Regions;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::text::brief;
use crate::world::{Condition, LineId, Need, ObjectId, Place, RoomId, World};

const LOCKED_LOFT: Example = Example::rooms(
    "1\nHall\nA bare hall.\n-----\nUP 2/KEY\n\n2\nLoft\nA low loft.\n-----\nDOWN 1\n",
);

pub(super) static UNOBTAINABLE_OBJECT: Lint = Lint {
    code: "unobtainable-object",
    severity: Severity::Warning,
    about: "An object is placed in a room, and no play gets it into the hand. It lies behind a \
        door that needs it, in a room that nothing leads to, or in a room where a FORCED line \
        moves the player on before there is a prompt.",
    bad: LOCKED_LOFT.objects("KEY\na key\n2\n"),
    good: LOCKED_LOFT.objects("KEY\na key\n1\n"),
    ..Lint::PLAIN
};

pub(super) fn report(
    world: &World,
    own: &OwnFindings,
    regions: &mut Regions,
    allowances: &Allowances,
) -> Vec<Diagnostic> {
    let placed = own.objects.iter().filter_map(|&object| match world[object].start {
        Place::In(room) => Some((object, room)),
        _ => None,
    });
    placed.map(|(object, room)| explain(world, regions, allowances, object, room)).collect()
}

fn explain(
    world: &World,
    regions: &mut Regions,
    allowances: &Allowances,
    object: ObjectId,
    room: RoomId,
) -> Diagnostic {
    let (name, place) = (brief(world.object_name(object)), world.room_title(room));
    let message = format!("no play gets {name} into the hand");
    let mut found = Diagnostic::new(&UNOBTAINABLE_OBJECT, world[object].name, message)
        .subject(world.object_name(object));
    let Some(region) = regions.around(room) else {
        return match world.forced_lines(room).next() {
            Some(forced) => found
                .label(format!("it lies in {place}, where nobody can stop to take it"))
                .related(world.syntax(forced).span, "this moves the player on")
                .help(format!("place it in a room with a prompt, or hand it over with `+{name}`")),
            None if world.is_story() => {
                found.label(format!("it lies in {place}, where no TAKE gets it")).help(format!(
                    "hand it over with `+{name}`, or make it scenery with the description `-`"
                ))
            }
            None => found
                .label(format!("it lies in {place}"))
                .help(format!("a `-{name}` takes it out of play before anyone can pick it up")),
        };
    };
    let key = Need::that(Condition::held(object));
    let needs_it = |line: &&LineId| world[**line].needs.contains(&key);
    let Some(&door) = region.entrances.iter().take(64).find(needs_it) else {
        let found = found.label(format!("it lies in {place}, which no play enters"));
        return found.help("move it, or open a way to that room");
    };
    found.count_cut_off(region.rooms.len());
    if !allowances.cover(&found) {
        regions.subsume(room);
    }
    found
        .label(format!("it lies in {place}, behind its own door"))
        .related(world.syntax(door).span, format!("the way there needs {name}"))
        .help(format!("move {name} to this side of the door, or add another way in"))
}
