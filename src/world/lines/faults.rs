//! What can be wrong with the names in a line of a story.

use crate::diagnostic::{Example, Lint, Severity};

macro_rules! hall {
    ($lines:literal) => {
        Example::rooms(concat!(
            "[story]\ncounter: FUEL 0..9\n\n1\nHall\nA bare hall.\n-----\n",
            $lines
        ))
    };
}

const LAMP: &str = "LAMP\na lamp\n1\n";

pub(crate) static UNKNOWN_COUNTER: Lint = Lint {
    code: "unknown-counter",
    severity: Severity::Error,
    about: "A line compares or changes a counter that the `[story]` block does not declare. \
        Declare it there, with its range: `counter: FUEL 0..30`.",
    bad: hall!("PUMP: FEUL+=1\n"),
    good: hall!("PUMP: FUEL+=1\n"),
    garbles: true,
    ..Lint::PLAIN
};

pub(crate) static UNKNOWN_PLACE: Lint = Lint {
    code: "unknown-place",
    severity: Severity::Error,
    about: "What follows `@` is no place. After an object it is a room, another object, `HERE`, \
        `PLAYER`, `NOWHERE` or, in a need, `NEAR` or `CARRIED`. In `/@ROOM` it is a room.",
    bad: hall!("WISH: +LAMP@HEAR\n").objects(LAMP),
    good: hall!("WISH: +LAMP@HERE\n").objects(LAMP),
    garbles: true,
    ..Lint::PLAIN
};

pub(crate) static AMBIGUOUS_PLACE: Lint = Lint {
    code: "ambiguous-place",
    severity: Severity::Warning,
    about: "A room and an object have the same name, and it is used as a place. The room counts. \
        Give the room another id.",
    bad: hall!("HIDE: +LAMP@BOX\n\nBox\n-\n-----\n").objects("LAMP\na lamp\n1\n\nBOX\na box\n1\n"),
    good: hall!("HIDE: +LAMP@InBox\n\nInBox\n-\n-----\n")
        .objects("LAMP\na lamp\n1\n\nBOX\na box\n1\n"),
    ..Lint::PLAIN
};

pub(crate) static MISUSED_NAME: Lint = Lint {
    code: "misused-name",
    severity: Severity::Error,
    about: "A name is used as what it is not. A counter is compared and counted, never tested or \
        set like a flag. Only an object has a place. `CARRIED` and `DARK` can only be read.",
    bad: hall!("OUT: 0/FUEL\n"),
    good: hall!("OUT: 0/FUEL>0\n"),
    garbles: true,
    ..Lint::PLAIN
};

pub(crate) static IMPOSSIBLE_COMPARISON: Lint = Lint {
    code: "impossible-comparison",
    severity: Severity::Warning,
    about: "A counter stops at its bounds, so no value in its range meets this comparison, or it \
        cannot take the value that an effect gives it. Change the number, or widen the range.",
    bad: hall!("OUT: 0/FUEL>9\n"),
    good: hall!("OUT: 0/FUEL>=9\n"),
    ..Lint::PLAIN
};

pub(crate) static MISPLACED_LINE: Lint = Lint {
    code: "misplaced-line",
    severity: Severity::Error,
    about: "A line has a shape that means nothing. `FORCED` and `DARK` lines belong to rooms, and \
        like `EACH_TURN` take no alternatives. A `DARK` line has no destination or effect, and \
        neither it nor a `light` may test `DARK`. A `*` stands alone or ends a phrase.",
    bad: hall!("ASK * ABOUT OIL: \"No.\"\n"),
    good: hall!("ASK *: \"No.\"\n"),
    garbles: true,
    ..Lint::PLAIN
};
