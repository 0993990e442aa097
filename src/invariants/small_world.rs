//! Turns any bytes into a world that is small enough to search exhaustively, and dense in
//! shadowing keys, FORCED chains, negation and effects.

const NAMES: [&str; 6] = ["KEY", "LAMP", "OPEN", "GEM", "LIT", "ROD"];
const FLAGS: [&str; 2] = ["OPEN", "LIT"];
const COMMANDS: [&str; 16] = [
    "UP",
    "UP",
    "UP",
    "DOWN",
    "DOWN",
    "IN",
    "RUB",
    "RUB WALL",
    "*",
    "FORCED",
    "RPSLS_WON",
    "RPSLS_LOST",
    "RPSLS",
    "RPSLS ROCK",
    "GO UP",
    "IN THE",
];
/// They take words away, and bring them back in other ways.
const SYNONYMS: [&str; 8] = [
    "IN=INVENTORY",
    "ENTER=IN WALL",
    "UP=DOWN",
    "CLIMB=GO UP",
    "RUB=LOOK",
    "POLISH=RUB THE",
    "WALL=UP",
    "HOP=GET DOWN",
];

pub(super) struct SmallWorld {
    pub(super) rooms: String,
    pub(super) objects: String,
    pub(super) synonyms: String,
    pub(super) goal: Option<String>,
}

struct Dice<'a> {
    bytes: std::slice::Iter<'a, u8>,
    rooms: usize,
    names: usize,
    /// Out of 16: how often a need is negated, and a line has an effect.
    negation: usize,
    effects: usize,
}

impl Dice<'_> {
    fn roll(&mut self, sides: usize) -> usize {
        self.bytes.next().map_or(0, |&byte| usize::from(byte) % sides)
    }

    fn name(&mut self) -> &'static str {
        NAMES[self.roll(self.names)]
    }

    fn line(&mut self, command: &str, most_needs: usize) -> String {
        let mut line = match self.roll(64) {
            0..=47 => format!("{command}: {}", 1 + self.roll(self.rooms)),
            48..=57 => format!("{command}: HERE"),
            other => format!("{command}: {}", ["WIN", "LOSE", "0", "LOSE", "0", "99"][other - 58]),
        };
        // A FORCED line without needs ends a room, so those are dealt on purpose.
        let fewest = usize::from(command == "FORCED").min(most_needs);
        for _ in 0..self.roll(most_needs + 1).max(fewest) {
            let not = if self.roll(16) < self.negation { "!" } else { "" };
            line += &format!("/{not}{}", self.name());
        }
        for _ in 0..2 {
            if self.roll(16) < self.effects {
                line += &format!(" {}{}", ["+", "+", "-"][self.roll(3)], self.name());
            }
        }
        line + "\n"
    }

    fn any_line(&mut self) -> String {
        let command = COMMANDS[self.roll(COMMANDS.len())];
        self.line(command, 2)
    }
}

pub(super) fn small_world(bytes: &[u8]) -> SmallWorld {
    let mut dice = Dice { bytes: bytes.iter(), rooms: 0, names: 0, negation: 0, effects: 0 };
    (dice.rooms, dice.names) = (2 + dice.roll(6), 1 + dice.roll(NAMES.len()));
    (dice.negation, dice.effects) = (3 * dice.roll(3), 2 * dice.roll(4));
    let mut rooms = String::new();
    for room in 1..=dice.rooms {
        rooms += &format!("{room}\nRoom {room}\nThis is room {room}.\n-----\n");
        if room > 1 && dice.roll(5) == 1 {
            (0..dice.roll(3)).for_each(|_| rooms += &dice.line("FORCED", 1));
            rooms += &dice.line("FORCED", 0);
        }
        (0..=dice.roll(5)).for_each(|_| rooms += &dice.any_line());
        // A spine keeps most worlds connected, so that their games are long.
        for (command, next) in [("EAST", room + 1), ("WEST", room - 1)] {
            match dice.roll(6) {
                _ if !(1..=dice.rooms).contains(&next) => {}
                0 => {}
                1 => rooms += &format!("{command}: {next}/{}\n", dice.name()),
                _ => rooms += &format!("{command}: {next}\n"),
            }
        }
        if room == dice.rooms || dice.roll(8) == 1 {
            rooms += &format!("PRAY: WIN/{}/{}\n", dice.name(), dice.name());
        }
        rooms += "\n";
    }
    if dice.roll(4) == 1 {
        rooms += &format!("*\n-\n-----\n{}{}", dice.any_line(), dice.any_line());
    }
    let mut objects = String::new();
    for name in NAMES[..dice.names].iter().filter(|name| !FLAGS.contains(name)) {
        let place = match dice.roll(12) {
            1 => "PLAYER".into(),
            2 => "NOWHERE".into(),
            _ => (1 + dice.roll(dice.rooms)).to_string(),
        };
        objects += &format!("{name}\na thing\n{place}\n\n");
    }
    let goal = (dice.roll(5) == 1).then(|| (1 + dice.roll(dice.rooms)).to_string());
    let synonyms = (0..dice.roll(8).saturating_sub(3))
        .map(|_| format!("{}\n", SYNONYMS[dice.roll(8)]))
        .collect();
    SmallWorld { rooms, objects, synonyms, goal }
}
