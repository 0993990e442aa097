//! The order of a turn, and one turn on a packed state.

use super::{Assign, Exit, Model, MoveId, Rule, Screen, Test, Var};
use crate::game::{Action, FORCED_LIMIT};
use crate::prove::{Budget, Mark, Unsettled};
use crate::world::{LineId, Name, World};

/// So many tests cost one unit of budget.
const TESTS_PER_UNIT: usize = 6;

/// A part of what follows a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The first FORCED rule of the player's room that holds fires, again and again until none does.
    Forced,
    /// Each EACH_TURN rule that holds fires, in order.
    EachTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Play goes on. With `wins`, the goal room was entered on the way.
    Prompt {
        wins: bool,
    },
    End {
        wins: bool,
    },
    /// Taken back. The line is the first, in the file, of those that repeat.
    Loop(LineId),
    /// Taken back, at a broken line.
    Refused,
}

impl Outcome {
    pub(crate) fn wins(self) -> bool {
        matches!(self, Self::Prompt { wins: true } | Self::End { wins: true })
    }

    pub(crate) fn stands(self) -> bool {
        matches!(self, Self::Prompt { .. } | Self::End { .. })
    }

    /// The rooms of a command that is taken back count as entered, since its fault is reported.
    pub(crate) fn keeps(self, mark: Mark) -> bool {
        self.stands() || matches!(mark, Mark::Entered(_))
    }

    pub(crate) fn goes_on(self) -> bool {
        self == Self::Prompt { wins: false }
    }
}

impl Model {
    /// What follows a command that takes a turn. Whatever runs turns takes their order from here.
    pub(crate) fn phases(&self) -> &'static [Phase] {
        if self.each_turn.is_empty() {
            &[Phase::Forced]
        } else {
            &[Phase::Forced, Phase::EachTurn, Phase::Forced]
        }
    }

    #[inline]
    pub(crate) fn holds(&self, test: &Test, state: &[u64]) -> bool {
        let quickly = |test: &Test| match *test {
            Test::Within { var, low, high, holds } => {
                (self.get(state, var).wrapping_sub(low) <= high - low) == holds
            }
            _ => self.holds_in_depth(test, state),
        };
        test.conjuncts().iter().all(quickly)
    }

    fn holds_in_depth(&self, test: &Test, state: &[u64]) -> bool {
        match *test {
            Test::Within { .. } | Test::All(_) => self.holds(test, state),
            Test::Among(ref rooms) => rooms[self.get(state, Var::PLAYER) as usize],
            Test::Same { a, b, holds } => (self.get(state, a) == self.get(state, b)) == holds,
            Test::Dark(holds) => self.holds(&self.dark, state) == holds,
            Test::Any(ref parts) => parts.iter().any(|part| self.holds(part, state)),
        }
    }

    /// The value that an assignment gives its variable.
    #[inline]
    pub(crate) fn assigned(&self, state: &[u64], assign: Assign) -> u32 {
        match assign {
            Assign::Set(_, value) => value,
            Assign::Copy(_, from) => self.get(state, from),
            Assign::Add(var, amount) => {
                self.get(state, var).saturating_add_signed(amount).min(self[var].size - 1)
            }
        }
    }

    /// Carries it out, keeping the count of what is carried true. Returns the new value.
    #[inline]
    pub(crate) fn assign(&self, state: &mut [u64], assign: Assign) -> u32 {
        let (var, new) = (assign.var(), self.assigned(state, assign));
        let (old, carried) = (self.get(state, var), self.get(state, Var::CARRIED));
        self.put(state, var, new);
        if let Some(Name::Object(_)) = self[var].name {
            let [gained, lost] = [new, old].map(|place| u32::from(place == self.held));
            self.put(state, Var::CARRIED, (carried + gained).wrapping_sub(lost));
        } else if self[var].is_worn {
            self.put(state, Var::CARRIED, (carried + old).wrapping_sub(new));
        }
        new
    }

    /// Puts the moves that are open in `state` into `open`.
    pub(crate) fn open_moves(
        &self,
        state: &[u64],
        open: &mut Vec<MoveId>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let moves = self.moves_at(state);
        budget.spend(1 + moves.size_hint().0 / TESTS_PER_UNIT)?;
        open.clear();
        for id in moves {
            let Screen { word, mask, bits } = self.screens[id.index()];
            if state[word as usize] & mask == bits && self.holds(&self[id].rule.test, state) {
                open.push(id);
            }
        }
        Ok(())
    }

    pub(crate) fn is_open(&self, state: &[u64], id: MoveId) -> bool {
        let is_there =
            self[id].room.is_none_or(|room| self.get(state, Var::PLAYER) as usize == room.index());
        is_there && self.holds(&self[id].rule.test, state)
    }

    /// Actions from the start as moves. One that the model has no need of only lets its turn pass.
    pub(crate) fn moves_for(
        &self,
        world: &World,
        actions: &[Action],
        budget: &mut Budget,
    ) -> Result<Vec<MoveId>, Unsettled> {
        let (mut state, mut moves) = (self.start(), Vec::new());
        for &action in actions {
            budget.spend(1 + self.moves_at(&state).size_hint().0 / 16)?;
            let id = self.move_for(&state, action).filter(|&id| !self[id].is_probe);
            // A thing that the model never puts down is still in hand.
            let is_moot = |id| matches!(action, Action::Take(_)) && !self.is_open(&state, id);
            let takes_a_turn = action.line().is_none_or(|line| world[line].takes_a_turn());
            let wait = || self.move_for(&state, Action::Wait).filter(|_| takes_a_turn);
            if let Some(id) = id.filter(|&id| !is_moot(id)).or_else(wait) {
                let stands =
                    self.is_open(&state, id) && self.step(&mut state, id, budget)?.stands();
                moves.push(stands.then_some(id).ok_or(Unsettled::Unsuited)?);
            }
        }
        Ok(moves)
    }

    /// Lets a turn pass, if play goes on after that.
    pub(crate) fn wait(
        &self,
        state: &mut [u64],
        budget: &mut Budget,
    ) -> Result<Option<MoveId>, Unsettled> {
        let wait = self.move_for(state, Action::Wait).filter(|&id| self.is_open(state, id));
        let Some(wait) = wait else { return Ok(None) };
        let mut after = state.to_vec();
        if !self.step(&mut after, wait, budget)?.goes_on() {
            return Ok(None);
        }
        state.copy_from_slice(&after);
        Ok(Some(wait))
    }

    /// Makes an open move. Unless the outcome stands, `state` is left meaningless.
    pub(crate) fn step(
        &self,
        state: &mut [u64],
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Outcome, Unsettled> {
        self.step_noting(state, id, budget, &mut |_, _| {})
    }

    /// The same, showing `note` each rule that fires and each mark that it makes.
    pub(crate) fn step_noting(
        &self,
        state: &mut [u64],
        id: MoveId,
        budget: &mut Budget,
        note: &mut impl FnMut(&Rule, Option<Mark>),
    ) -> Result<Outcome, Unsettled> {
        let mut turn =
            Turn { model: self, state, note, wins: false, tests: 0, allowed: budget.left() };
        let ended = turn.run(id).err();
        budget.spend(1 + turn.tests / TESTS_PER_UNIT)?;
        Ok(ended.unwrap_or(Outcome::Prompt { wins: turn.wins }))
    }
}

struct Turn<'a, Note> {
    model: &'a Model,
    state: &'a mut [u64],
    note: &'a mut Note,
    wins: bool,
    tests: usize,
    /// The budget that is left, so that a long chain stops when it is spent.
    allowed: u64,
}

/// The error is how the turn was cut short.
type Progress = Result<(), Outcome>;

impl<Note: FnMut(&Rule, Option<Mark>)> Turn<'_, Note> {
    fn run(&mut self, id: MoveId) -> Progress {
        let model = self.model;
        self.fire(&model[id].rule)?;
        if !model[id].takes_a_turn {
            return Ok(());
        }
        model.phases().iter().try_for_each(|phase| match phase {
            Phase::Forced => self.follow_forced(),
            Phase::EachTurn => self.each_turn(),
        })
    }

    fn each_turn(&mut self) -> Progress {
        let model = self.model;
        for (shared, rules) in &model.turn_groups {
            self.tests += 1;
            if !model.holds(shared, self.state) {
                continue;
            }
            self.tests += rules.len();
            for rule in &model.each_turn[rules.clone()] {
                if model.holds(&rule.test, self.state) {
                    self.fire(rule)?;
                }
            }
        }
        Ok(())
    }

    fn fire(&mut self, rule: &Rule) -> Progress {
        let model = self.model;
        self.tests += rule.assigns.len();
        (self.note)(rule, rule.mark);
        for &assign in &rule.assigns {
            let is_in_hand = model.assign(self.state, assign) == model.held;
            if let Some(Name::Object(object)) = model[assign.var()].name {
                (self.note)(rule, is_in_hand.then_some(Mark::Held(object)));
            }
        }
        match rule.exit {
            Exit::Stay => {}
            Exit::Room(room) => {
                model.put(self.state, Var::PLAYER, room.index() as u32);
                self.wins |= model.goal.contains(&room);
                (self.note)(rule, Some(Mark::Entered(room)));
            }
            Exit::End { wins } => return Err(Outcome::End { wins: wins || self.wins }),
            Exit::Broken => return Err(Outcome::Refused),
        }
        Ok(())
    }

    fn follow_forced(&mut self) -> Progress {
        /// Nearly every chain is shorter, and is spared the search for a loop.
        const SHORT: usize = 32;
        let model = self.model;
        // Brent's method: the state at the last checkpoint, and the first line fired since.
        let (mut checkpoint, mut first) = (Vec::new(), None);
        for step in 1.. {
            let rules = &model.forced[model.get(self.state, Var::PLAYER) as usize];
            let found = rules.iter().position(|rule| model.holds(&rule.test, self.state));
            self.tests += found.map_or(rules.len(), |at| at + 1);
            let Some(rule) = found.map(|at| &rules[at]) else { break };
            first = first.into_iter().chain(rule.line).min();
            let is_spent = (self.tests / TESTS_PER_UNIT) as u64 > self.allowed;
            if let Some(first) = first.filter(|_| step > FORCED_LIMIT || is_spent) {
                return Err(Outcome::Loop(first));
            }
            self.fire(rule)?;
            if let Some(first) = first.filter(|_| step > SHORT && checkpoint == self.state) {
                return Err(Outcome::Loop(first));
            }
            if step >= SHORT && step.is_power_of_two() {
                (checkpoint, first) = (self.state.to_vec(), None);
            }
        }
        Ok(())
    }
}
