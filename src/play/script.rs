//! The transcript of the game so far, as a piped `advc play` would print it.

use super::{Game, Passage, echo};
use crate::check::Options;

#[derive(Default)]
pub(crate) struct Script {
    /// What a replay must be told: the `#` lines at the top.
    pub(crate) header: String,
    pub(crate) text: String,
    /// Where in the text the game began that would replay.
    pub(super) start: usize,
    /// The player has typed SCRIPT, and a front end should hand the transcript over.
    pub(crate) is_wanted: bool,
}

impl Script {
    pub(super) fn new(options: &Options) -> Self {
        let mut header = format!("# seed: {}\n", options.seed);
        header.extend(options.goal.iter().map(|goal| format!("# goal: {}\n", echo(goal))));
        header.extend(options.forfeit.then_some("# forfeit: yes\n"));
        Self { header, ..Self::default() }
    }

    pub(crate) fn file(&self) -> String {
        format!("{}{}", self.header, &self.text[self.start..])
    }
}

impl Game<'_> {
    pub(super) fn note_typed(&mut self, line: &str) {
        if let Some(prompt) = self.prompt() {
            self.script.text += &format!("{prompt}{}\n", echo(line));
        }
    }

    /// What has been said since the last call.
    pub(super) fn take_passages(&mut self) -> Vec<Passage> {
        let passages = self.page.take();
        let said = passages.iter().filter(|passage| !passage.is_off_stage);
        self.script.text.extend(said.map(|passage| passage.plain() + "\n"));
        passages
    }
}
