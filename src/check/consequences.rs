//! One cause, one diagnostic: tells the prover's own findings from the consequences of a fault
//! that is already reported.

use rustc_hash::{FxHashMap, FxHashSet};

use super::allow::Allowances;
use super::proof::{Proof, Verdict};
use crate::diagnostic::{Diagnostic, Span};
use crate::prove::{LeftBehind, Mark, Runaway, Trap};
use crate::text::{self, count};
use crate::world::{Destination, LineId, Name, ObjectId, Place, Repair, RoomId, Usage, World};

/// After some faults we may not have read what the author meant, so a finding about play would be
/// a guess. The first of them says so.
pub(super) fn leaves_out_play(faults: &mut [Diagnostic]) -> bool {
    let first =
        faults.iter_mut().filter(|fault| fault.lint.garbles).min_by_key(|fault| fault.span());
    let note = "until this is mended, findings about play are left out";
    first.map(|fault| *fault = fault.clone().help(note)).is_some()
}

/// A fault that is allowed is as its author meant it.
pub(super) fn repairs_to_make(world: &World, allowances: &Allowances) -> Vec<Repair> {
    let allowed = world.diagnostics.iter().filter(|fault| allowances.cover(fault));
    let allowed: FxHashSet<Span> = allowed.map(Diagnostic::span).collect();
    world.repairs.iter().filter(|repair| !allowed.contains(&repair.cause)).cloned().collect()
}

/// The rooms that are only ever a place for things, like the inside of a chest.
fn containers(world: &World) -> FxHashSet<RoomId> {
    if !world.is_story() {
        return FxHashSet::default();
    }
    let named = world.references.iter().filter(|it| it.usage == Usage::AsPlace);
    let named =
        named.filter_map(|it| if let Name::Room(room) = it.name { Some(room) } else { None });
    let homes = world
        .objects
        .iter()
        .filter_map(|it| if let Place::In(room) = it.start { Some(room) } else { None });
    let mut rooms: FxHashSet<RoomId> = named.chain(homes).collect();
    for line in &world.lines {
        if let Destination::Room(room) = line.destination {
            rooms.remove(&room);
        }
    }
    // A room with a way out was meant to be entered.
    rooms.retain(|&room| {
        !world.own_lines(room).any(|line| matches!(world[line].destination, Destination::Room(_)))
    });
    rooms
}

/// What would still be wrong if every reported fault were mended.
pub(super) struct OwnFindings<'p> {
    pub(super) rooms: Vec<RoomId>,
    pub(super) objects: Vec<ObjectId>,
    pub(super) loops: Vec<&'p Runaway>,
    /// In a game that can be won, the `WIN` lines that never fire.
    pub(super) endings: Vec<LineId>,
    pub(super) traps: Vec<&'p Trap>,
    pub(super) left_behind: Vec<&'p LeftBehind>,
    pub(super) unwinnable: bool,
}

/// Of each `WIN` line that never fires in a game that can be won, the first copy.
fn lost_endings(world: &World, proof: &Proof) -> Vec<LineId> {
    let is_lost = |copies: &Vec<LineId>| {
        proof.verdict() == Verdict::Winnable && proof.verdict_on(copies) == Verdict::Unwinnable
    };
    world.written_wins().into_iter().filter(is_lost).map(|copies| copies[0]).collect()
}

/// Counts the rest in the messages of `faults`. `meant` is the repaired world and its proof.
pub(super) fn own_findings<'p>(
    world: &World,
    proof: &'p Proof,
    meant: Option<(&World, Proof)>,
    faults: &mut [Diagnostic],
) -> OwnFindings<'p> {
    let lies_in_a_room = |&object: &ObjectId| {
        matches!(world[object].start, Place::In(_) | Place::Inside(_)) && !world.is_fixture(object)
    };
    let containers = containers(world);
    let objects = world.object_ids().filter(lies_in_a_room);
    let mut own = OwnFindings {
        rooms: world
            .places()
            .filter(|&room| proof.rules_out(Mark::Entered(room)) && !containers.contains(&room))
            .collect(),
        objects: objects.filter(|&object| proof.rules_out(Mark::Held(object))).collect(),
        endings: lost_endings(world, proof),
        loops: proof.findings.loops.iter().collect(),
        traps: proof.findings.traps.iter().collect(),
        left_behind: proof.left_behind().iter().collect(),
        unwinnable: proof.verdict() == Verdict::Unwinnable,
    };
    if let Some((repaired, mended)) = meant {
        let is_excused = |room: &mut RoomId| !mended.rules_out(Mark::Entered(*room));
        let excused = own.rooms.extract_if(.., is_excused).collect();
        count_behind_faults(repaired, excused, faults);
        let hidden = hide_consequences(world, &mut own, &mended);
        // Every repair has a fault of its own, or follows from an error in the syntax.
        let causes: FxHashSet<Span> = repaired.repairs.iter().map(|repair| repair.cause).collect();
        let cause = faults
            .iter_mut()
            .filter(|it| !it.subsumed && (it.is_error() || causes.contains(&it.span())));
        if let Some(cause) = cause
            .min_by_key(|it| (!causes.contains(&it.span()), it.span()))
            .filter(|_| !hidden.is_empty())
        {
            cause.message += &format!("; it causes {}", text::and_list(hidden));
        }
    }
    // Nothing can be reached in a game that never comes to its first prompt.
    if own.loops.iter().any(|runaway| runaway.commands.as_ref().is_some_and(Vec::is_empty)) {
        (own.rooms, own.objects, own.unwinnable) = (Vec::new(), Vec::new(), false);
    }
    own
}

/// Takes out what is gone from the mended world, and says what that was.
fn hide_consequences(world: &World, own: &mut OwnFindings, mended: &Proof) -> Vec<String> {
    let objects =
        own.objects.extract_if(.., |object| !mended.rules_out(Mark::Held(*object))).count();
    // An error is never folded into a warning, which would let the check pass.
    let is_gone = |it: &mut &Runaway| world.has_errors() && mended.rules_out(Mark::Looped(it.line));
    let still_lost: FxHashSet<LineId> = lost_endings(world, mended).into_iter().collect();
    own.endings.retain(|line| still_lost.contains(line));
    let loops = own.loops.extract_if(.., is_gone).count();
    let is_winnable = mended.verdict() == Verdict::Winnable;
    let remaining: FxHashSet<_> = mended.findings.traps.iter().map(Trap::identity).collect();
    let is_gone = |trap: &mut &Trap| {
        is_winnable && mended.findings.has_every_trap && !remaining.contains(&trap.identity())
    };
    let mut traps = own.traps.extract_if(.., is_gone).count();
    let still_left = mended.left_behind().iter().map(|it| it.trap.identity());
    let remaining: FxHashSet<_> = remaining.iter().copied().chain(still_left).collect();
    let is_gone = |it: &mut &LeftBehind| {
        is_winnable && mended.unfinished().is_none() && !remaining.contains(&it.trap.identity())
    };
    traps += own.left_behind.extract_if(.., is_gone).count();
    let unwinnable = own.unwinnable && is_winnable && world.has_errors();
    own.unwinnable &= !unwinnable;
    let counts = [(traps, "trap"), (loops, "FORCED loop"), (objects, "unobtainable object")];
    let counted =
        counts.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun));
    counted.chain(unwinnable.then(|| "an unwinnable game".into())).collect()
}

fn count_behind_faults(
    repaired: &World,
    mut excused: FxHashSet<RoomId>,
    faults: &mut [Diagnostic],
) {
    let mut behind: FxHashMap<Span, usize> = FxHashMap::default();
    for repair in &repaired.repairs {
        let mut lines = Vec::from_iter(repair.faulty_line());
        while let Some(line) = lines.pop() {
            if let Destination::Room(room) = repaired[line].destination
                && excused.remove(&room)
            {
                *behind.entry(repair.cause).or_default() += 1;
                lines.extend(repaired.own_lines(room));
            }
        }
    }
    // What is left lies behind a door that a lost key or flag would have opened.
    if let Some(first) = repaired.repairs.first().filter(|_| !excused.is_empty()) {
        *behind.entry(first.cause).or_default() += excused.len();
    }
    for fault in faults.iter_mut() {
        let span = fault.span();
        if let Some(rooms) = behind.remove(&span) {
            fault.count_cut_off(rooms);
        }
    }
    // A name that a syntax error swallowed has no fault of its own.
    if let Some(error) =
        faults.iter_mut().find(|fault| fault.is_error()).filter(|_| !behind.is_empty())
    {
        error.count_cut_off(behind.values().sum());
    }
}
