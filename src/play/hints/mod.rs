//! HINT: a win from the present state, given away a little at a time.

mod adviser;
mod dawdling;
mod errand;
mod ladder;
mod rescue;
mod wording;

pub(super) use adviser::Adviser;
use errand::Errand;
use ladder::Rung;

use super::Game;
use crate::game::Action;
use crate::world::replies::Reply;

impl Game<'_> {
    pub(super) fn hint(&mut self) {
        let hint = match &mut self.earlier_advice {
            Some(earlier) => {
                self.adviser.ladder.count_one();
                earlier.hints.pop_front()
            }
            None => Some(self.new_hint()),
        };
        if let Some(hint) = hint {
            self.advice.hints.push_back(hint.clone());
            self.page.note(hint);
        }
    }

    pub(super) fn note_for_hints(&mut self, action: Action) {
        self.adviser.ladder.note(action);
    }

    fn new_hint(&mut self) -> String {
        let world = self.world;
        if self.adviser.goal.is_none() {
            return self.worded(Reply::HintNoGoal, &[]);
        } else if self.adviser.has_reached_the_goal(&self.state) {
            return self.worded(Reply::HintDone, &[]);
        }
        let can_win = self.adviser.can_win(&self.state, &self.opponent);
        let Some(errand) = self.adviser.polished_plan().map(|plan| Errand::new(world, plan)) else {
            return self.way_out(can_win.is_ok());
        };
        let clues = errand.deed.line().map_or(&[][..], |line| world.clues(line));
        let rung = self.adviser.ladder.climb(errand.deed, clues.len());
        if let (Rung::Clue(at), Action::Fire(line)) = (rung, errand.deed) {
            let clue = self.text_of(&self.state.gauges(), line, clues[at]).replace('\n', " ");
            return self.worded(Reply::HintMore, &[&clue]);
        }
        let reason = self
            .reason_to_wait(&errand)
            .filter(|_| rung != Rung::Nudge && errand.deed != Action::Wait);
        let with_reason =
            |hint: String| reason.iter().fold(hint, |hint, reason| format!("{reason} {hint}"));
        if rung == Rung::Command {
            let typed = if world.is_story() {
                self.commands_for(&errand)
            } else {
                errand.first_command().into()
            };
            self.hinted = Some(typed.clone());
            return with_reason(self.worded(Reply::HintType, &[&typed]));
        }
        // A story in another language has its own words only for the plain hints.
        let is_plain = !world.is_story() || world.story.replies.is_replaced(Reply::HintExplore);
        let hints = if is_plain { self.plain_hints(&errand) } else { self.story_hints(&errand) };
        let hint = if rung == Rung::Nudge { hints.nudge } else { with_reason(hints.pointer) };
        self.worded(Reply::HintMore, &[&hint])
    }
}
