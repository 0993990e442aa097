//! The order in which a command is tried, and the six verbs that come before a world's lines.

use super::{Game, Mode, Tone, narration};
use crate::game::{self, Action, Command, Directions, Event, Refusal};
use crate::text::{self, brief, fold};
use crate::world::suggest::Suggester;
use crate::world::{FactId, LineId, Place};

const HELP: &str = "\
Type a direction, or a word or two that a description suggests.
  LOOK (L), EXAMINE (X) thing, INVENTORY (I)
  TAKE (GET) thing, DROP thing, TAKE ALL, DROP ALL
  EXITS, BACK, GO TO room name
  AGAIN (G), UNDO, RESTART, SAVE [name], RESTORE [name]
  HINT, RPSLS [throw], HELP, QUIT
Directions shorten to N, S, E, W, NE, NW, SE, SW, U and D.
Join commands with a comma or a full stop.";

impl Game<'_> {
    pub(super) fn command(&mut self, typed: &str) {
        let Some(command) = Command::parse(self.world, typed) else { return };
        let is_again = matches!(&command, Command::Other(words)
            if matches!(words.verb(), "AGAIN" | "G") && self.line_for(words).is_none());
        if !is_again {
            self.last_command = Some(typed.into());
            return self.verb(command);
        }
        match self.last_command.as_deref().and_then(|last| Command::parse(self.world, last)) {
            Some(last) => self.verb(last),
            None => self.page.note("There is nothing to repeat."),
        }
    }

    pub(super) fn verb(&mut self, command: Command) {
        match command {
            Command::Quit => self.mode = Mode::AskingToQuit,
            Command::Help => {
                let own = self.help.as_deref().map(|help| text::lines(help.trim_end()));
                for (_, line) in own.into_iter().flatten() {
                    self.page.keep_line(line);
                }
                self.page.say(Tone::Note, HELP);
            }
            Command::Look(words) if self.look_at(&words) => {}
            Command::Look(_) => self.look(),
            Command::Inventory => self.inventory(),
            Command::Take(words) => self.handle(&words, true),
            Command::Drop(words) => self.handle(&words, false),
            Command::Other(words) => {
                if !self.fire(&words) && !self.added_verb(&words) {
                    self.any_other_word(&words);
                }
            }
        }
    }

    pub(super) fn line_for(&self, words: &Directions) -> Option<LineId> {
        game::matching_line(self.world, &self.state, Some(words))
    }

    /// Fires the world's line for these words, if one holds, and remembers where it led.
    pub(super) fn fire(&mut self, words: &Directions) -> bool {
        let Some(line) = self.line_for(words) else { return false };
        let from = self.state.room();
        if self.act(Action::Fire(line))
            && let Some(command) = self.world.vocabulary.command_for(self.world[line].trigger)
        {
            if self.state.room() != from && self.ending().is_none() {
                let ways = self.memory.routes.entry(from).or_default();
                ways.insert(command.clone(), self.state.room());
            }
            self.memory.words.insert(command);
        }
        true
    }

    fn any_other_word(&mut self, words: &Directions) {
        if let Some(line) = game::matching_line(self.world, &self.state, None) {
            self.act(Action::Fire(line));
            return;
        }
        self.page.note("There is no way to move in that direction.");
        if !self.world.vocabulary.knows(words.verb()) {
            self.suggest(words.verb(), &self.offered_words());
        }
    }

    pub(super) fn suggest(&mut self, typed: &str, offered: &[String]) {
        let likely = Suggester::new(offered.iter().map(String::as_str).collect()).closest(typed);
        if let Some(likely) = likely.filter(|likely| fold(likely) != fold(typed)) {
            self.page.note(format!("Did you mean {likely}?"));
        }
    }

    pub(super) fn look(&mut self) {
        self.tell(vec![Event::Entered(game::look(self.world, &self.state))]);
    }

    fn inventory(&mut self) {
        let held = self.state.objects_at(self.world, Place::Held);
        self.page.note(if held.is_empty() { "You are empty-handed." } else { "You are carrying:" });
        for object in held {
            self.page.note(format!("  {}", self.world.object_description(object)));
        }
    }

    /// TAKE or DROP.
    pub(super) fn handle(&mut self, words: &Directions, takes: bool) {
        let (world, room) = (self.world, self.state.room());
        let action = if takes { Action::Take } else { Action::Drop };
        let (source, refusal) = match takes {
            true => (Place::In(room), Refusal::NotHere),
            false => (Place::Held, Refusal::NotHeld),
        };
        match (words.object(world), &*words.noun()) {
            (Some(object), _) if takes && self.state.holds(object) => {
                self.page.note("You are already carrying that.");
            }
            (Some(object), _) => _ = self.act(action(object)),
            (None, "") => self.page.note(if takes { "Take what?" } else { "Drop what?" }),
            (None, "ALL" | "EVERYTHING") => {
                let objects = self.state.objects_at(world, source);
                if objects.is_empty() {
                    let none = "There is nothing here to take.";
                    self.page.note(if takes { none } else { "You are empty-handed." });
                }
                for object in objects {
                    // A FORCED line may have moved the player, or the next object.
                    let goes_on = self.state.room() == room && self.ending().is_none();
                    if goes_on && self.state.place(object) == source {
                        self.page.lead_with(format!("{}: ", brief(world.fact_name(object))));
                        self.act(action(object));
                    }
                }
            }
            (None, noun) => {
                self.page.note(narration::refusal(refusal));
                self.suggest(noun, &self.names_of(self.state.objects_at(world, source)));
            }
        }
    }

    pub(super) fn in_sight(&self) -> Vec<FactId> {
        let places = [Place::In(self.state.room()), Place::Held];
        places.into_iter().flat_map(|place| self.state.objects_at(self.world, place)).collect()
    }

    pub(super) fn names_in_sight(&self) -> Vec<String> {
        self.names_of(self.in_sight())
    }

    fn names_of(&self, objects: Vec<FactId>) -> Vec<String> {
        objects.into_iter().map(|it| text::printable(&fold(self.world.fact_name(it)))).collect()
    }
}
