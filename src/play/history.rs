//! UNDO and RESTART. A step holds only what changed, so history costs what the moves did.

use super::{Game, Mode};
use crate::game::rpsls::Opponent;
use crate::game::save::Memory;
use crate::game::{Action, Change, State};
use crate::text::{self, brief};
use crate::world::RoomId;
use crate::world::command::{Command, Verb};
use crate::world::replies::Reply;

pub(super) struct Step {
    pub(super) command: Box<str>,
    pub(super) undo: Box<[Change]>,
    /// The length of the trail before it.
    actions: usize,
    /// After RESTART or RESTORE, whose state does not follow from the one before, that whole trail.
    pub(super) left_trail: Option<Vec<Action>>,
    opponent: Opponent,
    came_from: Option<RoomId>,
    /// What RESTART AFRESH forgot.
    forgotten: Option<Box<Memory>>,
}

impl Game<'_> {
    /// Whatever `work` changes, one UNDO takes back.
    pub(super) fn as_one_step(&mut self, command: &str, work: impl FnOnce(&mut Self)) {
        let (opponent, came_from, actions) =
            (self.opponent.clone(), self.came_from, self.trail.len());
        work(self);
        if !self.undo.is_empty() {
            let undo = self.undo.drain(..).collect();
            let left_trail = self.left_trail.take();
            let is_leap = left_trail.is_some();
            let command = brief(&text::fold(command)).into();
            let forgotten = None;
            self.history.push(Step {
                command,
                undo,
                actions,
                left_trail,
                opponent,
                came_from,
                forgotten,
            });
            self.note_a_move(is_leap);
        }
    }

    pub(super) fn undo(&mut self) {
        let Some(step) = self.history.pop() else {
            return self.refuse_with(Reply::NothingToUndo, &[]);
        };
        self.state.revert(&step.undo);
        if let Some(forgotten) = step.forgotten {
            self.memory.learn(*forgotten);
        }
        match step.left_trail {
            Some(trail) => self.trail = trail,
            None => self.trail.truncate(step.actions),
        }
        (self.opponent, self.came_from) = (step.opponent, step.came_from);
        self.reply(Reply::Undone, &[&step.command]);
        self.glance();
        self.note_a_move(true);
    }

    fn note_a_move(&mut self, is_leap: bool) {
        self.way_back = None;
        self.adviser.note_a_move(is_leap);
        self.show_mercy(is_leap);
    }

    pub(super) fn state_before(&self, undos: usize) -> State {
        let mut state = self.state.clone();
        self.history.iter().rev().take(undos).for_each(|step| state.revert(&step.undo));
        state
    }

    /// Goes where so many UNDOs would, in one step that can itself be undone.
    pub(super) fn leap_back(&mut self, undos: usize) {
        let mut trail = self.trail.clone();
        for step in self.history.iter().rev().take(undos) {
            match &step.left_trail {
                Some(left) => trail.clone_from(left),
                None => trail.truncate(step.actions),
            }
        }
        let Step { command, opponent, came_from, .. } = &self.history[self.history.len() - undos];
        let (command, opponent, came_from) = (command.clone(), opponent.clone(), *came_from);
        self.leap_to(self.state_before(undos), opponent);
        (self.trail, self.came_from) = (trail, came_from);
        self.reply(Reply::Rewound, &[&command]);
        self.glance();
    }

    /// The room's name and what lies there.
    fn glance(&mut self) {
        let mut view = crate::game::look(self.world, &self.state);
        view.in_full = self.world.room_name(view.room).is_none();
        self.show(&view);
    }

    pub(super) fn is_restart_afresh(&self, line: &str) -> bool {
        const AFRESH: &str = "RESTART AFRESH";
        text::folded_words(line).join(" ") == AFRESH
            && self.world.vocabulary.phrase(AFRESH).is_none()
    }

    /// RESTART, which also forgets the map and the words that were learnt.
    pub(super) fn restart_afresh(&mut self, line: &str) {
        let (memory, steps) = (std::mem::take(&mut self.memory), self.history.len());
        self.as_one_step(line, Self::restart);
        if let Some(step) = self.history.get_mut(steps) {
            step.forgotten = Some(Box::new(memory));
        }
    }

    pub(super) fn restart(&mut self) {
        if self.has_meddled() {
            return self.begin_anew();
        }
        if let Ok((state, opening)) = Self::opening(self.world) {
            self.leap_to(state, Opponent::new(self.opponent.progress().0));
            self.showings = Default::default();
            self.introduce();
            self.tell(opening.events);
        }
    }

    pub(super) fn leap_to(&mut self, state: State, opponent: Opponent) {
        self.undo.extend(self.state.replace(state));
        (self.opponent, self.came_from) = (opponent, None);
        self.left_trail = Some(std::mem::take(&mut self.trail));
    }

    /// No line of the world applies any more, so ours are the only words.
    pub(super) fn after_the_end(&mut self, typed: &str) {
        let mut words = text::words(typed);
        let first = text::fold(words.next().unwrap_or_default());
        let meant = Command::read(self.world, typed);
        let is = |verb| first == verb || meant.as_ref().is_some_and(|it| it.words[0] == verb);
        let name = words.collect::<Vec<_>>().join(" ");
        match ["UNDO", "RESTART", "RESTORE"].map(is) {
            [true, ..] => self.undo(),
            [_, true, _] => self.as_one_step(typed, Self::restart),
            [.., true] => self.as_one_step(typed, |game| game.restore(&name)),
            _ if is("REWIND") && self.world.is_story() => self.as_one_step(typed, Self::rewind),
            _ => match meant.filter(|_| self.world.is_story()).map(|it| (it.verb.clone(), it)) {
                Some((Some(verb @ (Verb::Score | Verb::Help | Verb::Save(_))), command)) => {
                    self.verb(&command, &verb);
                }
                Some((None, command)) if self.aside(&command) => {}
                _ => self.mode = Mode::Over,
            },
        }
    }
}
