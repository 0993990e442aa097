//! The verbs that we add. They get their turn only when no line of the world took the command.
//!
//! Those that change the game do it by running classic commands, so no proof is affected.

use itertools::Itertools;

use super::Game;
use crate::game::{Command, Directions};
use crate::text::printable;
use crate::world::Trigger;
use crate::world::vocabulary::{DIRECTIONS, VERBS};

/// Never `WAIT`: walkthroughs type that to reach a `*` line.
const ADDED: [&str; 12] = [
    "EXAMINE", "GET", "AGAIN", "EXITS", "BACK", "GO TO", "UNDO", "RESTART", "SAVE", "RESTORE",
    "HINT", "RPSLS",
];

const SHORT_VERBS: [(&str, &str); 5] =
    [("INVENTORY", "I"), ("INVENTORY", "INV"), ("LOOK", "L"), ("EXAMINE", "X"), ("QUIT", "Q")];

impl Game<'_> {
    /// Returns whether the words were one of our verbs.
    pub(super) fn added_verb(&mut self, words: &Directions) -> bool {
        match (words.verb(), words.meant.get(1).map(String::as_str)) {
            ("EXAMINE", None) => self.look(),
            ("EXAMINE", _) => self.examine(words),
            ("GET", Some("IN" | "OUT" | "UP" | "DOWN")) => return self.fire(&words.rest()),
            ("GET", _) => self.handle(words, true),
            ("PICK", Some("UP")) => self.handle(&words.rest(), true),
            ("PUT", Some("DOWN")) => self.handle(&words.rest(), false),
            ("EXITS", None) => self.exits(),
            ("BACK", None) => self.back(),
            ("TO", _) if words.go => self.go_to(&words.typed.join(" ")),
            ("GOTO", _) => self.go_to(&words.typed.join(" ")),
            ("GO", Some("TO")) => self.go_to(&words.rest().typed.join(" ")),
            ("UNDO", None) => self.undo(),
            ("RESTART", None) => self.restart(),
            ("SAVE", _) => self.save(&words.typed.join(" ")),
            ("RESTORE", _) => self.restore(&words.typed.join(" ")),
            ("HINT" | "HINTS", None) => self.hint(),
            ("RPSLS", _) => self.rpsls(&words.typed.join(" ")),
            _ => return self.abbreviation(words),
        }
        true
    }

    /// `N` for `NORTH`, unless the world has its own use for `N`.
    fn abbreviation(&mut self, words: &Directions) -> bool {
        let verb = words.verb();
        let is_long = |&&(long, _): &&(&str, &str)| long == verb;
        if let Some((_, short)) = DIRECTIONS.iter().find(is_long) {
            // A world may write `NE` where the player types `NORTHEAST`.
            let own_word = self.world.vocabulary.id(verb).is_some();
            return !own_word && self.reworded(short, words).is_some_and(|it| self.fire(&it));
        }
        let short = DIRECTIONS.iter().chain(&SHORT_VERBS).find(|&&(_, short)| short == verb);
        let Some((long, _)) = short.filter(|_| self.world.vocabulary.id(verb).is_none()) else {
            return false;
        };
        match Command::parse(self.world, &format!("{long} {}", words.typed.join(" "))) {
            Some(Command::Other(words)) if words.verb() == "EXAMINE" => {
                self.fire(&words) || self.added_verb(&words)
            }
            Some(Command::Other(words)) => self.fire(&words),
            Some(verb) => {
                self.verb(verb);
                true
            }
            None => false,
        }
    }

    /// The same command with another verb, if that is one for the world's lines.
    fn reworded(&self, verb: &str, words: &Directions) -> Option<Directions> {
        Directions::parse(self.world, &format!("{verb} {}", words.typed.join(" ")))
    }

    /// `LOOK AT WELL` is `EXAMINE WELL`. Returns whether there was such a thing to look at.
    pub(super) fn look_at(&mut self, words: &Directions) -> bool {
        let words =
            if words.meant.get(1).is_some_and(|it| it == "AT") { &words.rest() } else { words };
        let Some(words) = self.reworded("EXAMINE", words) else { return false };
        let line = self.line_for(&words).map(|line| self.world[line].trigger);
        if matches!(line, Some(Trigger::Pair(..))) {
            return self.fire(&words);
        }
        let is_in_sight = words.object(self.world).is_some_and(|it| self.in_sight().contains(&it));
        if is_in_sight {
            self.examine(&words);
        }
        is_in_sight
    }

    fn examine(&mut self, words: &Directions) {
        match words.object(self.world).filter(|object| self.in_sight().contains(object)) {
            Some(object) => {
                self.page.note(format!("It is {}.", self.world.object_description(object)));
            }
            None => {
                self.page.note("You see nothing special.");
                self.suggest(&words.noun(), &self.names_in_sight());
            }
        }
    }

    /// The first words that may be shown to the player. The author's own stay hidden until used.
    pub(super) fn offered_words(&self) -> Vec<String> {
        let ours = DIRECTIONS.iter().map(|&(long, _)| long).chain(VERBS).chain(ADDED);
        let used = self.memory.words.iter().map(|word| printable(word));
        ours.map(String::from).chain(used).unique().collect()
    }
}
