//! One cause, one diagnostic: tells the prover's own findings from the consequences of a fault
//! that is already reported.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Proof, Verdict};
use crate::diagnostic::{Diagnostic, Span};
use crate::prove::{Mark, Trap};
use crate::syntax::{file, objects, repair, table};
use crate::world::{Destination, FactId, LineId, Place, RoomId, World, rooms};

/// After these faults we may not have read what the author meant, so a finding about play would
/// be a guess.
pub(super) fn is_misread(world: &World) -> bool {
    let grave = [
        &file::TOO_LARGE,
        &file::NOT_TEXT,
        &file::MERGE_CONFLICT,
        &repair::INCOMPLETE_ROOM,
        &objects::BAD_OBJECT,
        &table::BAD_ROW,
        &rooms::DUPLICATE_ROOM,
    ];
    world.diagnostics.iter().any(|found| grave.iter().any(|lint| found.is(lint)))
}

/// What would still be wrong if every reported fault were mended.
pub(super) struct OwnFindings<'p> {
    pub(super) rooms: Vec<RoomId>,
    pub(super) objects: Vec<FactId>,
    pub(super) loops: Vec<&'p (LineId, Option<Vec<String>>)>,
    pub(super) traps: Vec<&'p Trap>,
    pub(super) unwinnable: bool,
}

/// Counts the rest in the messages of `faults`. `meant` is the repaired world and its proof.
pub(super) fn own_findings<'p>(
    world: &World,
    proof: &'p Proof,
    meant: Option<(&World, Proof)>,
    faults: &mut [Diagnostic],
) -> OwnFindings<'p> {
    let lies_in_a_room = |&object: &FactId| matches!(world[object].start, Place::In(_));
    let objects = world.object_ids().filter(lies_in_a_room);
    let mut own = OwnFindings {
        rooms: world.places().filter(|&room| proof.rules_out(Mark::Entered(room))).collect(),
        objects: objects.filter(|&object| proof.rules_out(Mark::Held(object))).collect(),
        loops: proof.loops.iter().collect(),
        traps: proof.traps.iter().collect(),
        unwinnable: proof.verdict == Verdict::Unwinnable,
    };
    if let Some((repaired, mended)) = meant {
        let is_excused = |room: &mut RoomId| !mended.rules_out(Mark::Entered(*room));
        let excused = own.rooms.extract_if(.., is_excused).collect();
        count_behind_faults(repaired, excused, faults);
        own.objects.retain(|&object| mended.rules_out(Mark::Held(object)));
        own.loops.retain(|(line, _)| mended.reaches(Mark::Looped(*line)));
        if mended.verdict == Verdict::Winnable {
            let moves: FxHashSet<_> = mended.traps.iter().map(Trap::crossing).collect();
            own.traps.retain(|trap| moves.contains(&trap.crossing()));
            // A warning alone must not hide that the game cannot be won.
            own.unwinnable &= !world.has_errors();
        }
    }
    // Nothing can be reached in a game that never comes to its first prompt.
    if own.loops.iter().any(|(_, commands)| commands.as_ref().is_some_and(Vec::is_empty)) {
        (own.rooms, own.objects, own.unwinnable) = (Vec::new(), Vec::new(), false);
    }
    own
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
}
