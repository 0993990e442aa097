//! How far the hints about one deed have gone.

use crate::game::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rung {
    /// The author's own, in place of the next two.
    Clue(usize),
    Nudge,
    Pointer,
    Command,
}

#[derive(Default)]
pub(super) struct Ladder {
    deed: Option<Action>,
    given: usize,
}

impl Ladder {
    /// The rung of the next hint. Another deed starts from the bottom.
    pub(super) fn climb(&mut self, deed: Action, clues: usize) -> Rung {
        if self.deed.replace(deed).is_some_and(|last| last != deed) {
            self.given = 0;
        }
        self.given += 1;
        match self.given {
            given if given <= clues => Rung::Clue(given - 1),
            _ if clues > 0 => Rung::Command,
            1 => Rung::Nudge,
            2 => Rung::Pointer,
            _ => Rung::Command,
        }
    }

    /// A hint that was given before is repeated, as a game is typed again.
    pub(super) fn count_one(&mut self) {
        self.given += 1;
    }

    /// It has been done, and may need doing again.
    pub(super) fn note(&mut self, action: Action) {
        if self.deed == Some(action) || (self.deed.is_none() && self.given > 0) {
            *self = Self::default();
        }
    }
}
