//! Abstract interpretation of whole turns: for each part of the states, the values that each variable
//! may have there.
//!
//! A part keeps every value that it ever had. So every real play stays inside the parts, however the
//! states are partitioned, and the partition decides only how much is seen.

use std::collections::VecDeque;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::values::{Reader, Values};
use crate::prove::lower::{Exit, Model, Phase, Rule, Var};
use crate::prove::{Budget, Unsettled};

/// How far a turn has come: the number of the model's phases that are still to follow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Remaining(usize);

const PROMPT: Remaining = Remaining(0);

#[derive(Clone)]
pub(in crate::prove) struct Part {
    pub(in crate::prove) values: Values,
    /// What the partition remembers of the way here.
    pub(in crate::prove) history: u64,
}

pub(in crate::prove) trait Partition {
    /// Cuts a set wherever it straddles parts, and gives each piece with the key of its part.
    fn pieces(&self, part: Part) -> Vec<(u64, Part)>;
    /// Whether a counter is followed step by step. Otherwise it goes at once as far as it ever could.
    fn counts(&self, var: Var) -> bool;
    /// Takes note that a rule has fired. Returns whether any state may be left.
    fn note(&self, _: &Rule, _: &mut Part) -> bool {
        true
    }
}

pub(in crate::prove) struct Fixpoint<'a, P> {
    pub(in crate::prove) model: &'a Model,
    pub(in crate::prove) partition: &'a P,
    pub(in crate::prove) budget: &'a mut Budget,
    pub(in crate::prove) may_win: bool,
    /// Each with whether it is on the agenda.
    parts: IndexMap<(Remaining, u64), (Part, bool), FxBuildHasher>,
    agenda: VecDeque<usize>,
}

impl<'a, P: Partition> Fixpoint<'a, P> {
    pub(in crate::prove) fn new(
        model: &'a Model,
        partition: &'a P,
        start: Values,
        budget: &'a mut Budget,
    ) -> Result<Self, Unsettled> {
        let (parts, agenda) = Default::default();
        let mut fixpoint = Self { model, partition, budget, may_win: false, parts, agenda };
        fixpoint.add(PROMPT, Part { values: start, history: 0 })?;
        Ok(fixpoint)
    }

    /// Finishes the turns that have begun, and gives a prompt that has grown, for the caller to make
    /// its commands. None once nothing is new.
    pub(in crate::prove) fn next_prompt(&mut self) -> Result<Option<Part>, Unsettled> {
        while let Some(at) = self.agenda.pop_front() {
            let Some((&(remaining, _), (part, is_due))) = self.parts.get_index_mut(at) else {
                break;
            };
            *is_due = false;
            let part = part.clone();
            let phases = self.model.phases();
            match phases.get(phases.len() - remaining.0) {
                None => return Ok(Some(part)),
                Some(Phase::Forced) => self.forced(part, remaining)?,
                Some(Phase::EachTurn) => self.each_turn(part, remaining)?,
            }
        }
        Ok(None)
    }

    pub(in crate::prove) fn into_prompts(self) -> Vec<Values> {
        let prompts = self.parts.into_iter().filter(|((remaining, _), _)| *remaining == PROMPT);
        prompts.map(|(_, (part, _))| part.values).collect()
    }

    /// Adds what a command has led to.
    pub(in crate::prove) fn after_command(
        &mut self,
        part: Part,
        takes_a_turn: bool,
    ) -> Result<(), Unsettled> {
        self.add(if takes_a_turn { Remaining(self.model.phases().len()) } else { PROMPT }, part)
    }

    fn add(&mut self, remaining: Remaining, part: Part) -> Result<(), Unsettled> {
        for (key, piece) in self.partition.pieces(part) {
            let (at, work) = match self.parts.entry((remaining, key)) {
                Entry::Vacant(new) => (Some(new.insert_entry((piece, true)).index()), 64),
                Entry::Occupied(mut old) => {
                    let (known, is_due) = old.get_mut();
                    let is_news = known.values.join(&piece.values) && !*is_due;
                    *is_due |= is_news;
                    (is_news.then(|| old.index()), 1)
                }
            };
            match at {
                Some(at) if remaining == PROMPT => self.agenda.push_back(at),
                Some(at) => self.agenda.push_front(at),
                None => {}
            }
            self.budget.spend(work * (1 + self.model.variables.len() / 16))?;
        }
        Ok(())
    }

    /// What the rule makes of the states in which it fires and play goes on.
    pub(in crate::prove) fn fire(
        &mut self,
        rule: &Rule,
        from: &Part,
    ) -> Result<Option<Part>, Unsettled> {
        let (model, reader) = (self.model, Reader(self.model));
        if !reader.may(&rule.test, true, &from.values) {
            self.budget.spend(1)?;
            return Ok(None);
        }
        self.budget.spend(3 + model.variables.len() / 32)?;
        let mut part = from.clone();
        if !reader.narrow(&rule.test, true, &mut part.values) {
            return Ok(None);
        }
        for &assign in &rule.assigns {
            reader.assign(assign, self.partition.counts(assign.var()), &mut part.values);
        }
        match rule.exit {
            Exit::Stay => {}
            Exit::Room(room) => {
                part.values[Var::PLAYER] = reader.bit(Var::PLAYER, room.index() as u32);
                self.may_win |= model.goal.contains(&room);
            }
            Exit::End { .. } | Exit::Broken => {
                self.may_win |= rule.exit == Exit::End { wins: true };
                return Ok(None);
            }
        }
        Ok(self.partition.note(rule, &mut part).then_some(part))
    }

    fn forced(&mut self, mut part: Part, remaining: Remaining) -> Result<(), Unsettled> {
        let next = Remaining(remaining.0 - 1);
        let (model, reader, mut calm) = (self.model, Reader(self.model), 0);
        self.budget.spend(1 + model.held as usize / 16)?;
        'rooms: for room in reader.rooms_of(&part.values) {
            let rules = &model.forced[room as usize];
            if rules.is_empty() {
                calm |= reader.bit(Var::PLAYER, room);
                continue;
            }
            let mut rest = part.clone();
            rest.values[Var::PLAYER] = reader.bit(Var::PLAYER, room);
            for rule in rules {
                if let Some(after) = self.fire(rule, &rest)? {
                    self.add(remaining, after)?;
                }
                if !reader.narrow(&rule.test, false, &mut rest.values) {
                    continue 'rooms;
                }
            }
            self.add(next, rest)?;
        }
        part.values[Var::PLAYER] = calm;
        if calm == 0 { Ok(()) } else { self.add(next, part) }
    }

    fn each_turn(&mut self, part: Part, remaining: Remaining) -> Result<(), Unsettled> {
        let reader = Reader(self.model);
        let mut branches: IndexMap<u64, Part, FxBuildHasher> =
            self.partition.pieces(part).into_iter().collect();
        for rule in &self.model.each_turn {
            let mut fired = Vec::new();
            for branch in branches.values() {
                fired.extend(self.fire(rule, branch)?);
            }
            if fired.is_empty() && !matches!(rule.exit, Exit::End { .. } | Exit::Broken) {
                continue;
            }
            branches.retain(|_, it| reader.narrow(&rule.test, false, &mut it.values));
            for (key, piece) in fired.into_iter().flat_map(|it| self.partition.pieces(it)) {
                match branches.get_mut(&key) {
                    Some(alike) => _ = alike.values.join(&piece.values),
                    None => _ = branches.insert(key, piece),
                }
            }
        }
        branches.into_values().try_for_each(|part| self.add(Remaining(remaining.0 - 1), part))
    }
}
