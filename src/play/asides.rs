//! Commands about the game and its telling, which no proof needs to know of.

use super::{Game, Tone, waiting};
use crate::game;
use crate::text;
use crate::world::Trigger;
use crate::world::command::Command;
use crate::world::replies::Reply;

pub(crate) fn comment_in(line: &str) -> Option<&str> {
    text::trim(line).strip_prefix('*').map(text::trim)
}

impl Game<'_> {
    /// Returns whether the command was one. A line that has its very words comes first.
    pub(super) fn aside(&mut self, command: &Command) -> bool {
        let line = game::line_for(self.world, &self.state, command);
        let is_a_long_wait =
            waiting::turns_in(command).is_some() && !self.scene().has_its_words(command);
        if !is_a_long_wait
            && line.is_some_and(|it| self.world[it].triggers().all(|it| it != Trigger::Any))
        {
            return false;
        }
        match (&*command.words.join(" "), self.world.is_story()) {
            ("REWIND", _) => self.rewind(),
            (_, true) if let Some(turns) = waiting::turns_in(command) => self.wait(turns),
            ("MERCY" | "MERCY ON", _) => self.set_mercy(true),
            ("MERCY OFF", _) => self.set_mercy(false),
            ("SCRIPT" | "SCRIPT ON" | "TRANSCRIPT" | "TRANSCRIPT ON", _) => self.set_script(true),
            ("SCRIPT OFF" | "TRANSCRIPT OFF" | "UNSCRIPT", _) => self.set_script(false),
            ("TOPICS", true) => self.show_topics(),
            ("VERBOSE", true) => self.set_verbose(true),
            ("BRIEF", true) => self.set_verbose(false),
            ("VERSION", true) => self.show_version(),
            ("ABOUT" | "CREDITS" | "INFO", true) => {
                self.show_version();
                self.page.say(Tone::Prose, self.world.story.blurb.clone().unwrap_or_default());
            }
            _ => return false,
        }
        true
    }

    /// A tester's comment, at any prompt. It does nothing, but stands in the transcript.
    pub(super) fn note_comment(&mut self, line: &str) -> bool {
        let is_a_word = || {
            let command = Command::read(self.world, line).filter(|_| !self.world.is_story());
            command.is_some_and(|it| game::line_for(self.world, &self.state, &it).is_some())
        };
        let is_comment = comment_in(line).is_some() && !is_a_word();
        if is_comment {
            self.reply(Reply::Noted, &[]);
        }
        is_comment
    }

    fn set_script(&mut self, is_on: bool) {
        self.script.is_wanted = is_on;
        self.reply(if is_on { Reply::ScriptOn } else { Reply::ScriptOff }, &[]);
    }

    fn set_verbose(&mut self, is_on: bool) {
        self.is_verbose = is_on;
        self.reply(if is_on { Reply::Verbose } else { Reply::Brief }, &[]);
    }

    /// It names no version of advc, so that a transcript outlasts that.
    fn show_version(&mut self) {
        let story = &self.world.story;
        self.page.say(Tone::Title, self.world.title());
        for (reply, value) in [(Reply::By, &story.author), (Reply::Release, &story.release)] {
            value.iter().for_each(|value| self.reply(reply, &[value]));
        }
        story.ifid.iter().for_each(|ifid| self.page.note(format!("IFID: {ifid}")));
        self.reply(Reply::MadeWith, &[]);
    }
}
