//! The latest moment from which a win is known, and REWIND, which goes there.

use crate::game::rpsls::Opponent;
use crate::play::Game;
use crate::prove::Witness;
use crate::text;
use crate::world::Ending;
use crate::world::replies::Reply;

/// An earlier moment of a story gets one of so many parts of what the present did.
const PARTS_FOR_A_MOMENT: u64 = 4;

/// What is known of the moments that UNDO can return to.
enum Past {
    /// A win is known from so many UNDOs back.
    Winnable(usize),
    Lost,
    Unknown,
}

impl Game<'_> {
    /// The present is taken to be lost.
    fn search_the_past(&self) -> Past {
        let (history, adviser) = (&self.history, &self.adviser);
        let mut is_all_lost = true;
        let mut has_a_win = |undos: usize| {
            let is_brief = self.world.is_story() && undos < history.len();
            let budget = adviser.budget / if is_brief { PARTS_FOR_A_MOMENT } else { 1 };
            let found =
                adviser.win(&Witness::new(self.state_before(undos), Opponent::new(0)), budget);
            is_all_lost &= matches!(found, Ok(None));
            matches!(found, Ok(Some(_)))
        };
        // Between two leaps, a game that is lost stays lost, so halving finds the move.
        let leaps = history.iter().rev().enumerate().filter(|(_, step)| step.left_trail.is_some());
        let mut lost = 0;
        for mut winnable in leaps.map(|(undos, _)| undos).chain([history.len()]) {
            if winnable == 0 || !has_a_win(winnable) {
                lost = winnable;
                continue;
            }
            // Most often it was the last move.
            if winnable - lost > 1 && has_a_win(lost + 1) {
                return Past::Winnable(lost + 1);
            }
            while winnable - lost > 1 {
                let middle = lost.midpoint(winnable);
                if has_a_win(middle) { winnable = middle } else { lost = middle }
            }
            return Past::Winnable(winnable);
        }
        if is_all_lost { Past::Lost } else { Past::Unknown }
    }

    /// It is searched only once for each state.
    fn past(&mut self) -> Past {
        if let Some(undos) = self.way_back {
            return Past::Winnable(undos);
        }
        let past = self.search_the_past();
        if let Past::Winnable(undos) = past {
            self.way_back = Some(undos);
        }
        past
    }

    /// What HINT says where it has no win.
    pub(super) fn way_out(&mut self, is_lost: bool) -> String {
        let undos = match self.past() {
            Past::Winnable(undos) => undos,
            Past::Lost if is_lost => return self.worded(Reply::HintHopeless, &[]),
            _ if is_lost => return self.worded(Reply::HintLostSomehow, &[]),
            _ => return self.worded(Reply::HintTooHard, &[]),
        };
        let verdict = self.worded(
            if is_lost { Reply::HintLost } else { Reply::HintMayBeLost },
            &[&text::count(undos, "UNDO")],
        );
        if is_lost && !self.world.is_story() {
            return verdict;
        }
        let (command, room) =
            (&self.history[self.history.len() - undos].command, self.state_before(undos).room());
        format!("{verdict} {}", self.worded(Reply::HintRewind, &[command, &self.place_words(room)]))
    }

    pub(in crate::play) fn rewind(&mut self) {
        let undos = match &self.earlier_advice {
            Some(earlier) => earlier.rewound.filter(|&undos| undos <= self.history.len()),
            None if self.adviser.goal.is_none() => return self.refuse_with(Reply::HintNoGoal, &[]),
            None if self.adviser.has_reached_the_goal(&self.state)
                || self.ending() == Some(Ending::Won) =>
            {
                Some(0)
            }
            None if self.adviser.can_win(&self.state, &self.opponent) == Ok(true) => Some(0),
            None => match self.past() {
                Past::Winnable(undos) => Some(undos),
                _ => None,
            },
        };
        self.advice.rewound = undos;
        match undos {
            None => self.refuse_with(Reply::NoRewind, &[]),
            Some(0) => self.reply(Reply::NoNeedToRewind, &[]),
            Some(undos) => self.leap_back(undos),
        }
    }
}
