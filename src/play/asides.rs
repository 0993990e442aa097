//! Commands about the game and its telling, which no proof needs to know of.

use super::Game;
use crate::game;
use crate::world::Trigger;
use crate::world::command::Command;

impl Game<'_> {
    /// Returns whether the command was one. A line that has its very words comes first.
    pub(super) fn aside(&mut self, command: &Command) -> bool {
        let line = game::line_for(self.world, &self.state, command);
        if line.is_some_and(|it| self.world[it].triggers().all(|it| it != Trigger::Any)) {
            return false;
        }
        match (&*command.words.join(" "), self.world.is_story()) {
            ("MERCY" | "MERCY ON", _) => self.set_mercy(true),
            ("MERCY OFF", _) => self.set_mercy(false),
            ("TOPICS", true) => self.show_topics(),
            _ => return false,
        }
        true
    }
}
