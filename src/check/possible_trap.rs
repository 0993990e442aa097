//! Positions from which no win was found, though none is ruled out.

use super::retelling::shown_by;
use super::trap;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::prove::{Cause, Trap, Witness};
use crate::world::World;

pub(super) static POSSIBLE_TRAP: Lint = Lint {
    code: "possible-trap",
    severity: Severity::Warning,
    about: "The game can be won from just before this move. After it a long search found no win, and \
        no proof that there is none, so it may be a trap or only hard. Play the commands and try to \
        win. If you do, keep that game as a transcript in `tests/`, or write \
        `# advc: allow(possible-trap)` on the line.",
    bad: Example::rooms(
        "[story]\ncounter: JUG 0..1999 = 1000\ncounter: POT 0..1999 = 1000\ncounter: PAN 0..1999 = 1000\n\n\
        1\nHall\nA bare hall.\n-----\nLEFT: /JUG>1/POT<1998 JUG-=2 POT+=2\n\
        RIGHT: /POT>1/PAN<1998 POT-=2 PAN+=2\nBACK: /PAN>1/JUG<1998 PAN-=2 JUG+=2\n\
        SPILL: /!SPILT/JUG>0 +SPILT JUG-=1 POT+=1\nOUT: WIN/JUG=998/POT=1002/PAN=1000\n",
    ),
    good: Example::rooms(
        "[story]\ncounter: JUG 0..9 = 5\n\n1\nHall\nA bare hall.\n-----\n\
        SIP: JUG-=1\nFILL: JUG=9\nOUT: WIN/JUG=4\n",
    ),
    ..Lint::PLAIN
};

pub(super) fn report<'w>(
    world: &World,
    plays: impl Iterator<Item = &'w Witness>,
) -> Vec<Diagnostic> {
    let finding = |play: &Witness| {
        let trap = Trap { witness: play.clone(), is_exact: false, cause: Cause::default() };
        let message =
            format!("after {} here, no way to win was found", trap::command(world, &trap));
        let found = Diagnostic::new(&POSSIBLE_TRAP, trap::place(world, &trap), message)
            .subject(world.room_id(trap.room()))
            .label("the game can be won until this")
            .help("it is not proved that the game is lost: play on from there, and keep a win in `tests/`");
        shown_by(found, world, play)
    };
    plays.map(finding).collect()
}
