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
        door that needs it, in a container that cannot be opened, in a room that nothing leads to, or in a room where a FORCED line \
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
    let finding = |&object: &ObjectId| match world[object].start {
        Place::In(room) => Some(explain(world, regions, allowances, object, room)),
        Place::Inside(holder) => Some(shut_in(world, regions, object, holder)),
        _ => None,
    };
    own.objects.iter().filter_map(finding).collect()
}

fn never_held(world: &World, object: ObjectId) -> Diagnostic {
    let name = world.object_name(object);
    let message = format!("no play gets {} into the hand", brief(name));
    Diagnostic::new(&UNOBTAINABLE_OBJECT, world[object].name, message).subject(name)
}

fn shut_in(world: &World, regions: &Regions, object: ObjectId, holder: ObjectId) -> Diagnostic {
    let [name, outer] = [object, holder].map(|it| brief(world.object_name(it)));
    let (found, place) = (never_held(world, object), world.inside_words(holder));
    let found = found.related(world[holder].name, "it starts in this");
    let is_locked = world[holder].nature.locked.is_some_and(|locked| world[locked].start);
    match (world.home(holder), world[holder].nature.key) {
        (Some(room), _) if regions.around(room).is_some() => found
            .label(format!("it lies {place}, in {}, which no play enters", world.room_title(room)))
            .help("move it, or open a way to that room"),
        (_, Some(key)) if is_locked && key == object => found
            .label(format!("it is locked {place}, of which it is the key"))
            .help(format!("move {name} out of {outer}, or add another way to open that")),
        (_, Some(key)) if is_locked => found
            .label(format!("it is locked {place}"))
            .help(format!("that takes {}", brief(world.object_name(key)))),
        _ if is_locked => found
            .label(format!("it is locked {place}"))
            .help(format!("give {outer} a `key:`, or a line with `-{outer}.LOCKED`")),
        _ => found
            .label(format!("it lies {place}, where no TAKE gets it"))
            .help(format!("see that {outer} can come into sight, and be opened")),
    }
}

fn explain(
    world: &World,
    regions: &mut Regions,
    allowances: &Allowances,
    object: ObjectId,
    room: RoomId,
) -> Diagnostic {
    let (name, place) = (brief(world.object_name(object)), world.room_title(room));
    let mut found = never_held(world, object);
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
