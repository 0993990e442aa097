//! Darkness, what is near and what is in sight, and a room as the player sees it.

use itertools::Itertools;

use super::{Gauges, State};
use crate::world::{LineId, ObjectId, Owner, Place, RoomId, Trigger, World};

/// A room at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub(crate) room: RoomId,
    /// The description is shown.
    pub(crate) in_full: bool,
    /// The DARK line whose text is shown instead.
    pub(crate) darkness: Option<LineId>,
    /// The seat or the vehicle that the player is on.
    pub(crate) perch: Option<ObjectId>,
    pub(crate) remarks: Vec<LineId>,
    pub(crate) objects: Vec<Entry>,
    pub(crate) gauges: Gauges,
}

impl View {
    /// A classic world's remarks are part of its description.
    pub(crate) fn shown_remarks(&self, world: &World) -> &[LineId] {
        if self.in_full || world.is_story() { &self.remarks } else { &[] }
    }
}

/// An object in a list, and the remark that stands in for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) object: ObjectId,
    pub(crate) remark: Option<LineId>,
    /// What it is in or on. It is then listed with that, and has no remark.
    pub(crate) holder: Option<ObjectId>,
}

fn holding(
    world: &World,
    state: &State,
    lines: impl Iterator<Item = LineId>,
    trigger: Trigger,
) -> impl Iterator<Item = LineId> {
    lines.filter(move |&line| {
        world[line].trigger == trigger && state.meets(world, &world[line].needs)
    })
}

pub(crate) fn darkness(world: &World, state: &State) -> Option<LineId> {
    let line = holding(world, state, world.lines_in(state.room()), Trigger::Dark).next()?;
    (!world.story.lights.iter().any(|light| state.meets(world, light))).then_some(line)
}

pub(crate) fn is_dark(world: &World, state: &State) -> bool {
    world.is_story() && darkness(world, state).is_some()
}

/// The outermost of the open holders around an object; or else the object.
fn outermost(world: &World, state: &State, object: ObjectId) -> ObjectId {
    match state.place(object) {
        Place::Inside(it) if world[it].can_hold(&world[object]) && state.is_open(world, it) => {
            outermost(world, state, it)
        }
        _ => object,
    }
}

/// Whether it would be in sight, given light.
pub(crate) fn is_near(world: &World, state: &State, object: ObjectId) -> bool {
    let outermost = outermost(world, state, object);
    state.holds(outermost) || state.lies_in(world, outermost, state.room())
}

pub(crate) fn sees(world: &World, state: &State, object: ObjectId) -> bool {
    let outermost = outermost(world, state, object);
    state.holds(outermost)
        || (state.lies_in(world, outermost, state.room()) && !is_dark(world, state))
}

/// What shows in or on a thing that is in sight.
pub(crate) fn contents(world: &World, state: &State, holder: ObjectId) -> Vec<ObjectId> {
    if !world[holder].is_holder() || !state.is_open(world, holder) {
        return Vec::new();
    }
    let mut things = state.objects_at(Place::Inside(holder));
    things.retain(|&it| world[holder].can_hold(&world[it]));
    things
}

fn lying_here(world: &World, state: &State) -> Vec<ObjectId> {
    let spread = world.regions_around(state.room()).iter().map(|&it| Place::Across(it));
    let places = spread.chain([Place::In(state.room())]);
    places.flat_map(|place| state.objects_at(place)).sorted().collect()
}

/// In the order of their file.
pub(crate) fn in_sight(world: &World, state: &State) -> Vec<ObjectId> {
    let mut objects = state.objects_at(Place::Held);
    if !is_dark(world, state) {
        objects.extend(lying_here(world, state));
    }
    let mut next = 0;
    while let Some(&holder) = objects.get(next) {
        objects.extend(contents(world, state, holder));
        next += 1;
    }
    objects.sort();
    objects
}

/// The lines of the room, of the objects in sight and of room `*`.
pub(crate) fn lines_in_reach<'w>(
    world: &'w World,
    state: &State,
) -> impl Iterator<Item = LineId> + use<'w> {
    let objects = if world.is_story() { in_sight(world, state) } else { Vec::new() };
    let of_objects = objects.into_iter().flat_map(|object| world.lines_of(Owner::Object(object)));
    world.own_lines(state.room()).chain(of_objects).chain(world.shared_lines())
}

/// Those of the lines in reach that have one of `triggers`. It costs nothing for the other objects.
pub(crate) fn lines_for<'a>(
    world: &'a World,
    state: &'a State,
    triggers: &'a [Trigger],
) -> impl Iterator<Item = LineId> + 'a {
    let has_trigger = |&line: &LineId| world[line].triggers().any(|it| triggers.contains(&it));
    let is_seen = move |&line: &LineId| matches!(world[line].owner, Owner::Object(object) if sees(world, state, object));
    let of_objects = triggers.iter().map(|&trigger| world.object_lines_with(trigger)).kmerge();
    (world.own_lines(state.room()).filter(has_trigger))
        .chain(of_objects.copied().dedup().filter(is_seen))
        .chain(world.shared_lines().filter(has_trigger))
}

/// Each of `objects`, followed by what it holds.
fn entries(world: &World, state: &State, objects: Vec<ObjectId>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for object in objects {
        let lines = world.lines_of(Owner::Object(object));
        let remark = holding(world, state, lines, Trigger::Remark).next();
        let mut next = entries.len();
        entries.push(Entry { object, remark, holder: None });
        while let Some(&Entry { object: holder, .. }) = entries.get(next) {
            let within = |object| Entry { object, remark: None, holder: Some(holder) };
            entries.extend(contents(world, state, holder).into_iter().map(within));
            next += 1;
        }
    }
    entries.retain(|entry| entry.remark.is_some() || !world[entry.object].is_scenery);
    entries
}

pub(crate) fn inventory(world: &World, state: &State) -> Vec<Entry> {
    entries(world, state, state.objects_at(Place::Held))
}

pub(crate) fn perch(world: &World, state: &State) -> Option<ObjectId> {
    world
        .perches
        .iter()
        .copied()
        .find(|&it| world[it].nature.occupied.is_some_and(|flag| state.is_set(flag)))
}

pub(crate) fn look(world: &World, state: &State) -> View {
    let (room, darkness) = (state.room(), darkness(world, state));
    View {
        room,
        in_full: true,
        darkness,
        perch: perch(world, state),
        remarks: holding(world, state, world.lines_in(room), Trigger::Remark).collect(),
        objects: if darkness.is_some() {
            Vec::new()
        } else {
            entries(world, state, lying_here(world, state))
        },
        gauges: state.gauges(),
    }
}
