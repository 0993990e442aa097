//! Mercy: at the moment that a command is proved to have lost the game, the story says so.
//!
//! The proof is HINT's own. It is looked for only when the adviser has no win in hand.

use super::Game;
use crate::prove::Outlook;
use crate::world::replies::Reply;

#[derive(Default)]
pub(super) struct Mercy {
    pub(super) is_on: bool,
    /// The player has been told, and has only played on since.
    has_spoken: bool,
    /// The moves in a row after which no win was in hand.
    doubts: usize,
    /// A long search is left to whoever asks [`Game::is_proved_lost`], and this says that one is due.
    deferred: Option<bool>,
}

impl Game<'_> {
    pub(super) fn set_mercy(&mut self, is_on: bool) {
        self.mercy = Mercy { is_on, deferred: self.mercy.deferred, ..Mercy::default() };
        self.reply(if is_on { Reply::MercyOn } else { Reply::MercyOff }, &[]);
        self.show_mercy(true);
    }

    /// From now on, no move waits for a long search.
    pub(crate) fn defer_mercy(&mut self) {
        self.mercy.deferred = Some(false);
    }

    /// If the last line has left a search to be made, what to say should that prove the game lost.
    pub(crate) fn take_doubt(&mut self) -> Option<String> {
        self.mercy
            .deferred
            .as_mut()
            .is_some_and(std::mem::take)
            .then(|| self.worded(Reply::Doomed, &[]))
    }

    pub(crate) fn is_proved_lost(&mut self) -> bool {
        self.ending().is_none() && self.adviser.can_win(&self.state, &self.opponent) == Ok(false)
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

    fn is_newly_doomed(&mut self) -> bool {
        if !self.mercy.is_on || self.mercy.has_spoken {
            return false;
        }
        let outlook = self.adviser.outlook(&self.state);
        self.mercy.doubts = if outlook == Outlook::Doubtful { self.mercy.doubts + 1 } else { 0 };
        match (outlook, &mut self.mercy.deferred) {
            (Outlook::Fine, _) => false,
            (Outlook::Grim, _) => self.is_proved_lost(),
            (Outlook::Doubtful, Some(is_due)) => {
                *is_due = true;
                false
            }
            (Outlook::Doubtful, None) => {
                // A search that has settled nothing is unlikely to one move later.
                let is_due = self.mercy.doubts.is_power_of_two();
                let can_win = is_due.then(|| self.adviser.can_win(&self.state, &self.opponent));
                if can_win == Some(Ok(true)) {
                    self.mercy.doubts = 0;
                }
                can_win == Some(Ok(false))
            }
        }
    }
}
