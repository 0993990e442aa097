//! Turns any bytes into a story that is small enough to search exhaustively, and uses everything.

use super::small_world::SmallWorld;

const OBJECTS: [&str; 5] = ["KEY", "BRASS LAMP", "GEM", "COIN", "ROPE"];
const FLAGS: [&str; 2] = ["OPEN", "LIT"];
/// Rooms and objects. The more of one, the fewer of the other, since any thing may lie anywhere.
const SIZES: [(usize, usize); 12] = [
    (2, 1),
    (2, 3),
    (3, 1),
    (3, 2),
    (3, 3),
    (4, 1),
    (4, 2),
    (4, 3),
    (2, 5),
    (3, 4),
    (6, 2),
    (8, 1),
];
/// The same for a story with kinds, whose states multiply.
const SIZES_WITH_KINDS: [(usize, usize); 5] = [(2, 2), (2, 3), (3, 2), (3, 3), (2, 3)];
const KINDS: [&str; 17] = [
    "person",
    "container",
    "container, openable",
    "container, openable, locked",
    "container, openable, open, fixed",
    "container, wearable",
    "surface",
    "surface",
    "wearable",
    "wearable",
    "wearable, edible",
    "edible",
    "switchable",
    "door",
    "door, locked",
    "prize",
    "plural",
];
const KINDS_WITH_SHORTHAND: [&str; 10] = [
    "person",
    "person",
    "seat",
    "vehicle",
    "vehicle",
    "container",
    "container, openable",
    "surface",
    "ware(1, R2)",
    "plural",
];
const PHRASES_WITH_KINDS: [&str; 8] = [
    "OPEN GEM",
    "OPEN *",
    "PUT *",
    "PUT KEY IN GEM",
    "PUT KEY ON LAMP",
    "REMOVE KEY",
    "WEAR *",
    "CLOSE LAMP",
];
const PHRASES: [&str; 24] = [
    "UP",
    "UP",
    "U | DOWN",
    "DOWN",
    "IN",
    "RUB",
    "RUB KEY",
    "RUB THE LAMP | PULL",
    "RUB *",
    "POLISH GEM",
    "*",
    "ANY",
    "TAKE KEY",
    "GET LAMP",
    "DROP KEY",
    "DROP *",
    "TAKE *",
    "WAIT",
    "LOOK",
    "RPSLS_WON",
    "RPSLS_LOST",
    "RPSLS *",
    "PULL",
    "IN",
];

struct Dice<'a> {
    bytes: std::slice::Iter<'a, u8>,
    rooms: usize,
    objects: usize,
    /// Otherwise it keeps to locks and keys, for which there is a search of their own.
    is_rich: bool,
    /// The `is:` row of each object. With none, it keeps to what the first stories had.
    kinds: Vec<&'static str>,
    /// It has choices of needs, scenery, kinds with values, routes, followers, seats and vehicles.
    has_shorthand: bool,
}

impl Dice<'_> {
    fn roll(&mut self, sides: usize) -> usize {
        self.bytes.next().map_or(0, |&byte| usize::from(byte) % sides)
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.roll(choices.len())]
    }

    fn room(&mut self) -> String {
        format!("R{}", 1 + self.roll(self.rooms))
    }

    fn object(&mut self) -> &'static str {
        self.pick(&OBJECTS[..self.objects])
    }

    fn place(&mut self) -> String {
        match self.roll(8) {
            0 | 1 => self.room(),
            2 if self.kinds.is_empty() => self.object().into(),
            2..=4 if !self.kinds.is_empty() => {
                let at = self.roll(self.objects);
                if self.kinds[at].contains("door") { "HERE" } else { OBJECTS[at] }.into()
            }
            _ => self.pick(&["HERE", "HERE", "HERE", "PLAYER", "NOWHERE"]).into(),
        }
    }

    /// A state that some object has.
    fn state(&mut self) -> String {
        let at = self.roll(self.objects);
        let state = match self.kinds[at] {
            kinds if kinds.contains("wearable") => "WORN",
            kinds if kinds.contains("open") || kinds.contains("door") => {
                self.pick(&["OPEN", "OPEN", "LOCKED"])
            }
            "switchable" => "ON",
            "seat" => "SEATED",
            "vehicle" => "ABOARD",
            _ => return self.pick(&FLAGS).into(),
        };
        format!("{}.{state}", OBJECTS[at])
    }

    fn need(&mut self, may_ask_dark: bool) -> String {
        match if self.has_shorthand { self.roll(6) } else { 0 } {
            1 | 2 => format!("{}|{}", self.test(may_ask_dark), &self.test(may_ask_dark)[1..]),
            3 => format!("/{}{}@CARRIED", self.pick(&["", "", "!"]), self.object()),
            _ => self.test(may_ask_dark),
        }
    }

    fn test(&mut self, may_ask_dark: bool) -> String {
        let not = self.pick(&["", "", "!"]);
        if !self.kinds.is_empty() && self.roll(3) == 1 {
            return match self.roll(6) {
                0 => format!("/{not}@Wing"),
                1 => format!("/{not}{}@Wing", self.object()),
                2 | 3 => format!("/{not}{}@{}", self.object(), self.place()),
                _ => format!("/{not}{}", self.state()),
            };
        }
        match self.roll(if self.is_rich { 12 } else { 5 }) {
            0..=2 => format!("/{not}{}", self.object()),
            5 => format!("/{not}{}@{}", self.object(), self.place()),
            6 => format!("/{not}{}@NEAR", self.object()),
            7 => format!("/{not}@{}", self.room()),
            8 | 9 => format!(
                "/N{}{}",
                self.pick(&["=", "!=", "<", "<=", ">", ">="]),
                self.roll(4) as i32 - 1
            ),
            10 => format!("/CARRIED{}1", self.pick(&["=", "<", ">"])),
            11 if may_ask_dark => format!("/{not}DARK"),
            _ => format!("/{not}{}", self.pick(&FLAGS)),
        }
    }

    fn needs(&mut self, fewest: usize, may_ask_dark: bool) -> String {
        (0..self.roll(3).max(fewest)).map(|_| self.need(may_ask_dark)).collect()
    }

    fn effect(&mut self) -> String {
        if !self.kinds.is_empty() && self.roll(5) == 1 {
            return format!(" {}{}", self.pick(&["+", "-"]), self.state());
        }
        match self.roll(if self.is_rich { 10 } else { 5 }) {
            0 => format!(" {}{}", self.pick(&["+", "-"]), self.object()),
            1..=3 => format!(" {}{}", self.pick(&["+", "+", "-"]), self.pick(&FLAGS)),
            5 | 6 => format!(" +{}@{}", self.object(), self.place()),
            9 => {
                let (spare, a, b) = (self.object(), self.object(), self.object());
                format!(" +{spare}@{a} +{a}@{b} +{b}@{spare} -{spare}")
            }
            _ => format!(" N{}", self.pick(&["+=1", "-=1", "-=1", "=0", "+=2"])),
        }
    }

    fn line(&mut self, phrase: &str) -> String {
        let is_automatic = matches!(phrase, "FORCED" | "EACH_TURN");
        let destination = match self.roll(if phrase == "EACH_TURN" { 96 } else { 48 }) {
            0..=15 => self.room(),
            16..=19 => "HERE".into(),
            20 => self.pick(&["WIN", "LOSE", "0", "LOSE", "99"]).into(),
            _ => String::new(),
        };
        let needs =
            self.needs(usize::from(phrase == "FORCED" || matches!(phrase, "ANY" | "TAKE *")), true);
        let effects: String =
            (0..self.roll(3).max(is_automatic.into())).map(|_| self.effect()).collect();
        format!("{phrase}: {destination}{needs}{effects} \"Said.\"\n")
    }

    /// Lines that score: once, or again after an undoing that may or may not take the point back.
    fn awards(&mut self) -> String {
        let (thing, flag, cost) =
            (self.object(), self.pick(&FLAGS), self.pick(&["", "SCORE-=1", "SCORE-=1"]));
        match self.roll(4) {
            0 => format!("PAY: /{thing} -{thing} SCORE+=1\n"),
            1 => format!("SING: /!{flag} +{flag} SCORE+=1\n"),
            2 => format!("PAY: /{thing} -{thing} SCORE+=1\nSING: /!{flag} +{flag} +{thing}\n"),
            _ => {
                format!("PAY: /{thing} -{thing} SCORE+=1\nBEG: /{thing}@NOWHERE +{thing} {cost}\n")
            }
        }
    }

    /// A shop that shuts, or a postman who calls, at one value of the clock.
    fn timed_line(&mut self) -> String {
        let (thing, time) = (self.object(), self.roll(2));
        match self.roll(3) {
            0 => format!("BUY: /N{}{time} +{thing}\n", self.pick(&["<=", ">=", "="])),
            1 => format!("EACH_TURN: /N={time} +{thing}\nTHROW: /{thing} -{thing}\n"),
            _ => format!("EACH_TURN: /N={time}{}\n", self.effect()),
        }
    }

    fn lines(&mut self, most: usize, is_room: bool) -> String {
        let mut lines = String::new();
        for _ in 0..self.roll(most + 1) {
            lines += &match self.roll(16) {
                0 | 1 if self.is_rich => self.line("EACH_TURN"),
                2 if is_room => self.line("FORCED"),
                3 if is_room && self.is_rich => {
                    format!("DARK: {} \"Dark.\"\n", self.needs(0, false))
                }
                5 | 6 if !self.kinds.is_empty() => {
                    let phrase = self.pick(&PHRASES_WITH_KINDS);
                    self.line(phrase)
                        + &if self.roll(2) == 1 { self.line("") } else { String::new() }
                }
                7 if is_room && self.has_shorthand => {
                    format!("[key, wall] {} \"Scenery.\"\n", self.needs(0, true))
                }
                4 => format!("{} \"A remark.\"\n", self.needs(0, true)),
                _ => {
                    let phrase =
                        self.pick(&PHRASES[..if self.is_rich { PHRASES.len() } else { 11 }]);
                    self.line(phrase)
                }
            };
        }
        lines
    }
}

impl Dice<'_> {
    /// An object's place, and the rows below it.
    fn place_and_rows(&mut self, at: usize, place: String) -> String {
        let (kinds, other) =
            (self.kinds[at], (at + 1 + self.roll(self.objects - 1)) % self.objects);
        let is_holder = |kinds: &str| kinds.contains("container") || kinds == "surface";
        let fits = is_holder(self.kinds[other])
            && (!is_holder(kinds) || (self.kinds[other] == "surface" && kinds != "surface"));
        let place = match self.roll(3) {
            _ if kinds.contains("door") => "R1, R2".into(),
            1 if kinds.contains("fixed") || kinds == "surface" => "Wing".into(),
            0 | 1 if fits => OBJECTS[other].into(),
            _ => place,
        };
        let worn = if place == "PLAYER" && kinds.contains("wearable") { ", worn" } else { "" };
        let has_key = kinds.contains("locked") || (kinds.contains("open") && self.roll(3) == 1);
        let key = if has_key { format!("\nkey: {}", OBJECTS[other]) } else { String::new() };
        format!("{place}\nis: {kinds}{worn}{key}{}", self.rows_of_travel(kinds, &place))
    }

    fn rows_of_travel(&mut self, kinds: &str, place: &str) -> String {
        let mut rows = String::new();
        if !self.has_shorthand || !place.starts_with('R') {
            return rows;
        }
        if kinds == "vehicle" && self.roll(3) != 1 {
            rows += &format!("\nruns: {place}, {}", self.pick(&["Wing", "R1", "R2"]));
        }
        let odds = if kinds == "person" { 2 } else { 8 };
        if self.roll(odds) == 1 {
            let stays = [0, 1].map(|_| 1 + self.roll(2));
            rows += &format!(
                "\nroute: {place} {}, {} {} {}",
                stays[0],
                self.room(),
                stays[1],
                self.needs(0, true)
            );
        }
        if self.roll(odds) == 1 {
            rows += &format!("\nfollows: {}", self.needs(0, true));
        }
        rows
    }
}

impl<'a> Dice<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes: bytes.iter(),
            rooms: 0,
            objects: 0,
            is_rich: true,
            kinds: Vec::new(),
            has_shorthand: false,
        }
    }
}

pub(super) fn small_story(bytes: &[u8]) -> SmallWorld {
    let mut dice = Dice::new(bytes);
    ((dice.rooms, dice.objects), dice.is_rich) = (SIZES[dice.roll(SIZES.len())], dice.roll(6) != 1);
    story(dice)
}

/// One with kinds, containers, doors and a region.
pub(super) fn small_story_with_kinds(bytes: &[u8]) -> SmallWorld {
    with_kinds(Dice::new(bytes), &KINDS)
}

pub(super) fn small_story_with_shorthand(bytes: &[u8]) -> SmallWorld {
    with_kinds(Dice { has_shorthand: true, ..Dice::new(bytes) }, &KINDS_WITH_SHORTHAND)
}

fn with_kinds(mut dice: Dice, choices: &[&'static str]) -> SmallWorld {
    (dice.rooms, dice.objects) = SIZES_WITH_KINDS[dice.roll(SIZES_WITH_KINDS.len())];
    for _ in 0..dice.objects {
        let kinds = dice.pick(choices);
        let is_second_door =
            kinds.contains("door") && dice.kinds.iter().any(|it| it.contains("door"));
        dice.kinds.push(if is_second_door { "plural" } else { kinds });
    }
    story(dice)
}

fn story(mut dice: Dice) -> SmallWorld {
    let has_kinds = !dice.kinds.is_empty();
    // The devices of real games: a score that counts things, and a clock that the win depends on.
    let [has_tally, has_clock] = [4, 3].map(|sides| dice.is_rich && dice.roll(sides) == 1);
    let (in_time, tick, start) = match dice.roll(2) {
        0 => ("/N>=0", "N-=1", 2 - dice.roll(5) as i32 / 3),
        _ => ("/N<2", "N+=1", dice.roll(5) as i32 / 3 - 1),
    };
    let allowance = dice.pick(&["", " # advc: allow(trap)", " # advc: allow(trap)"]);
    let mut rooms = format!("[story]\ncounter: N -1..2 = {start}{allowance}\n");
    if has_tally {
        rooms += "counter: SCORE 0..2\n";
    }
    if has_kinds {
        rooms +=
            &format!("region Wing: R2, R{}\n", if dice.rooms == 2 { 1 + dice.roll(2) } else { 3 });
    }
    let entries =
        [format!("carry: {}", 1 + dice.roll(2)), format!("light: {}", dice.needs(1, false))];
    for entry in entries
        .into_iter()
        .filter(|_| dice.is_rich)
        .collect::<Vec<_>>()
        .into_iter()
        .chain(["flag: LIT".into()])
    {
        rooms += &if dice.roll(3) == 1 { entry + "\n" } else { String::new() };
    }
    for room in 1..=dice.rooms {
        rooms += &format!(
            "\nR{room}\nRoom {room}\nThis is room {room}, at {{N}}.\n-----\n{}",
            dice.lines(4, true)
        );
        for (way, next) in [("EAST", room + 1), ("WEST", room - 1)] {
            if (1..=dice.rooms).contains(&next) && dice.roll(8) != 1 {
                let needs = if dice.roll(4) == 1 { dice.need(true) } else { String::new() };
                rooms += &format!("{way}: R{next}{needs}\n");
            }
        }
        if room == dice.rooms {
            let (score, time) =
                (if has_tally { "/SCORE=2" } else { "" }, if has_clock { in_time } else { "" });
            rooms +=
                &format!("PRAY: WIN{score}{time}{}\n", dice.needs(usize::from(!has_tally), true));
        }
        if has_clock && dice.roll(3) == 1 {
            rooms += &dice.timed_line();
        }
        if has_tally && (room == 1 || dice.roll(2) == 1) {
            rooms += &dice.awards();
        }
    }
    if has_kinds {
        rooms += &format!("\nWing\n-\n-----\n{}", dice.lines(2, true));
    }
    rooms += &format!("\n*\n-\n-----\n{}", dice.lines(2, true));
    if dice.is_rich && dice.roll(3) == 1 {
        rooms += &dice.line("EACH_TURN");
    }
    if has_clock {
        rooms += &format!("EACH_TURN: {} {tick}\n", dice.needs(0, true));
    }
    let mut objects = String::new();
    if has_kinds {
        objects += "[kind prize]\nEACH_TURN: /THIS@R1/!LIT +LIT \"{THIS} {shines|glows}.\"\n\n";
    }
    if dice.has_shorthand {
        objects += "[kind ware PRICE WHERE]\nBUY THIS: WHERE/N>=PRICE N-=PRICE +THIS \"{PRICE}d.\"\n? \"Shop.\"\n\n";
    }
    for (at, name) in OBJECTS[..dice.objects].iter().enumerate() {
        let description = if dice.roll(8) == 1 { "-" } else { "a thing" };
        let place = if dice.roll(4) == 1 {
            dice.pick(&["PLAYER", "PLAYER", "NOWHERE"]).into()
        } else {
            dice.room()
        };
        let place = if has_kinds { dice.place_and_rows(at, place) } else { place };
        let mut lines = if dice.is_rich { dice.lines(2, false) } else { String::new() };
        if dice.kinds.get(at) == Some(&"person") {
            lines += &(dice.line("ABOUT BEES | ABOUT KEY") + &dice.line("ABOUT *"));
        }
        objects += &format!("{name}\n{description}\n{place}\n-----\n{lines}\n");
    }
    let synonyms =
        dice.pick(&["", "POLISH=RUB\n", "RUB=PULL\nPULL=UP\n", "WAIT=IN\n", "RUB KEY=UP\n"]).into();
    let goal = (dice.roll(6) == 1).then(|| dice.room());
    SmallWorld { rooms, objects, synonyms, goal }
}

/// For a test that needs many small stories.
#[cfg(test)]
pub(crate) fn seeded_story(seed: u64) -> crate::world::World {
    super::agreement::parsed(&small_story(&super::tests::seeded_bytes(seed))).0
}
