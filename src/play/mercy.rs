//! Mercy: at the moment that a command is proved to have lost the game, the story says so.

use super::Game;
use crate::prove::Budget;
use crate::world::replies::Reply;

/// What a proof may spend after each command: less than a player would notice.
const FOR_A_COMMAND: u64 = 1_500_000;

#[derive(Default)]
pub(super) struct Mercy {
    pub(super) is_on: bool,
    /// The player has been told, and has only played on since.
    has_spoken: bool,
}

impl Game<'_> {
    pub(super) fn set_mercy(&mut self, is_on: bool) {
        self.mercy = Mercy { is_on, has_spoken: false };
        self.reply(if is_on { Reply::MercyOn } else { Reply::MercyOff }, &[]);
        self.show_mercy(true);
    }

    /// After a change of state. Unless that `is_leap`, a game that was lost is lost still.
    pub(super) fn show_mercy(&mut self, is_leap: bool) {
        self.mercy.has_spoken &= !is_leap;
        // The world may have been mended since, so what was said before is proved again.
        let was_said = self.earlier_advice.as_ref().is_none_or(|earlier| earlier.doomed);
        if was_said && self.is_newly_doomed() {
            (self.mercy.has_spoken, self.advice.doomed) = (true, true);
            self.reply(Reply::Doomed, &[]);
        }
    }

    /// The next move is not to be blamed for a game that was lost while it was typed again.
    pub(crate) fn catch_up(&mut self) {
        self.earlier_advice = None;
        self.mercy.has_spoken |= self.is_newly_doomed();
    }

    fn is_newly_doomed(&self) -> bool {
        self.mercy.is_on
            && !self.mercy.has_spoken
            && self.adviser.is_doomed(&self.state, &mut Budget::new(FOR_A_COMMAND))
    }
}
