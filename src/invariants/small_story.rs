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
            2 => self.object().into(),
            _ => self.pick(&["HERE", "HERE", "HERE", "PLAYER", "NOWHERE"]).into(),
        }
    }

    fn need(&mut self, may_ask_dark: bool) -> String {
        let not = self.pick(&["", "", "!"]);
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

    fn lines(&mut self, most: usize, is_room: bool) -> String {
        let mut lines = String::new();
        for _ in 0..self.roll(most + 1) {
            lines += &match self.roll(16) {
                0 | 1 if self.is_rich => self.line("EACH_TURN"),
                2 if is_room => self.line("FORCED"),
                3 if is_room && self.is_rich => {
                    format!("DARK: {} \"Dark.\"\n", self.needs(0, false))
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

pub(super) fn small_story(bytes: &[u8]) -> SmallWorld {
    let mut dice = Dice { bytes: bytes.iter(), rooms: 0, objects: 0, is_rich: false };
    ((dice.rooms, dice.objects), dice.is_rich) = (SIZES[dice.roll(SIZES.len())], dice.roll(6) != 1);
    // The devices of real games: a score that counts things, and a clock that the win depends on.
    let [has_tally, has_clock] = [(); 2].map(|()| dice.is_rich && dice.roll(4) == 1);
    let mut rooms = format!("[story]\ncounter: N -1..2 = {}\n", dice.roll(3));
    if has_tally {
        rooms += "counter: SCORE 0..2\n";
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
                (if has_tally { "/SCORE=2" } else { "" }, if has_clock { "/N>=0" } else { "" });
            rooms +=
                &format!("PRAY: WIN{score}{time}{}\n", dice.needs(usize::from(!has_tally), true));
        }
        if has_tally && (room == 1 || dice.roll(2) == 1) {
            rooms += &dice.awards();
        }
    }
    rooms += &format!("\n*\n-\n-----\n{}", dice.lines(2, true));
    if dice.is_rich && dice.roll(3) == 1 {
        rooms += &dice.line("EACH_TURN");
    }
    if has_clock {
        rooms += &format!("EACH_TURN: {} N-=1\n", dice.needs(1, true));
    }
    let mut objects = String::new();
    for name in &OBJECTS[..dice.objects] {
        let description = if dice.roll(8) == 1 { "-" } else { "a thing" };
        let place = if dice.roll(4) == 1 {
            dice.pick(&["PLAYER", "PLAYER", "NOWHERE"]).into()
        } else {
            dice.room()
        };
        let lines = if dice.is_rich { dice.lines(2, false) } else { String::new() };
        objects += &format!("{name}\n{description}\n{place}\n-----\n{lines}\n");
    }
    let synonyms =
        dice.pick(&["", "POLISH=RUB\n", "RUB=PULL\nPULL=UP\n", "WAIT=IN\n", "RUB KEY=UP\n"]).into();
    let goal = (dice.roll(6) == 1).then(|| dice.room());
    SmallWorld { rooms, objects, synonyms, goal }
}
