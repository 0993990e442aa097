//! Bounds on what play can reach, kept apart for each way that a few variables can be.
//!
//! It is the relaxation over again: a part keeps every value that it ever had. So every state that
//! play reaches lies inside the part with its key, however the keys are chosen.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::cube::{bit, singles};
use crate::prove::lower::{Assign, Exit, Model, Move, Rule, Var};
use crate::prove::relax::{Bits, Phase, Reader, Values};
use crate::prove::{Budget, Unsettled};

/// Variables, each with its values cut into classes.
pub(super) type Partition = [(Var, Vec<Bits>)];

/// Leaves out states that are known not to be met at a prompt. Returns whether any may be left.
pub(super) type Narrowing<'a> = &'a dyn Fn(&mut Values, &mut Budget) -> Result<bool, Unsettled>;

pub(super) const AS_IT_IS: Narrowing<'static> = &|_, _| Ok(true);

type Parts<Key> = IndexMap<Key, Values, FxBuildHasher>;

pub(super) struct Bounds<'a> {
    reader: Reader<'a>,
    moves: &'a [&'a Move],
    partition: &'a Partition,
    /// Otherwise a counter goes at once as far as it ever could.
    counts: bool,
    parts: Parts<(Phase, u64)>,
    waiting: Vec<usize>,
    pub(super) may_win: bool,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(
        (model, moves): (&'a Model, &'a [&'a Move]),
        start: &Values,
        partition: &'a Partition,
        narrow: Narrowing,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let counts = partition.iter().any(|it| model[it.0].ticks && it.1.len() > 2);
        let (parts, waiting) = Default::default();
        let mut bounds = Self {
            reader: Reader(model),
            moves,
            partition,
            counts,
            parts,
            waiting,
            may_win: false,
        };
        bounds.add(Phase::Prompt, start.clone(), budget)?;
        while let Some(at) = bounds.waiting.pop() {
            let Some((&(phase, _), values)) = bounds.parts.get_index(at) else { continue };
            match (phase, values.clone()) {
                (Phase::Prompt, mut values) => {
                    if narrow(&mut values, budget)? {
                        bounds.commands(values, budget)?;
                    }
                }
                (Phase::EachTurn, values) => bounds.each_turn(values, budget)?,
                (phase, values) => bounds.forced(phase, values, budget)?,
            }
        }
        Ok(bounds)
    }

    /// Each part, as it is at a prompt.
    pub(super) fn at_prompts(&self) -> impl Iterator<Item = &Values> {
        self.parts.iter().filter(|it| it.0.0 == Phase::Prompt).map(|it| it.1)
    }

    fn cost_of_a_copy(&self) -> usize {
        1 + self.reader.0.variables.len() / 24
    }

    /// Cuts a set wherever it straddles classes, and gives each piece with its key.
    fn pieces(&self, values: Values) -> Vec<(u64, Values)> {
        let mut pieces = vec![(0u64, values)];
        for (var, classes) in self.partition {
            for (key, mut values) in std::mem::take(&mut pieces) {
                let key = |class: usize| key * classes.len() as u64 + class as u64;
                let mut met =
                    classes.iter().positions(|class| class & values[*var] != 0).collect_vec();
                let Some(last) = met.pop() else { continue };
                for class in met {
                    let mut piece = values.clone();
                    piece[*var] &= classes[class];
                    pieces.push((key(class), piece));
                }
                values[*var] &= classes[last];
                pieces.push((key(last), values));
            }
        }
        pieces
    }

    fn add(&mut self, phase: Phase, values: Values, budget: &mut Budget) -> Result<(), Unsettled> {
        for (key, piece) in self.pieces(values) {
            budget.spend(2 * self.cost_of_a_copy())?;
            if let Some(at) = join(&mut self.parts, (phase, key), piece)
                && !self.waiting.contains(&at)
            {
                self.waiting.insert(0, at);
            }
        }
        Ok(())
    }

    /// None if it cannot fire, or if it ends the turn.
    fn fire(&mut self, rule: &Rule, mut values: Values) -> Option<Values> {
        self.reader.narrow(&rule.test, true, &mut values).then_some(())?;
        for &assign in &rule.assigns {
            let is_tracked = self.is_tracked(assign.var());
            let is_short = self.counts && self.reader.0[assign.var()].size <= 16;
            self.reader.assign(assign, is_tracked || is_short, &mut values);
        }
        match rule.exit {
            Exit::Stay => {}
            Exit::Room(room) => {
                values[Var::PLAYER] = bit(room.index() as u32);
                self.may_win |= self.reader.0.goal.contains(&room);
            }
            Exit::End { wins } => {
                self.may_win |= wins;
                return None;
            }
            Exit::Broken => return None,
        }
        Some(values)
    }

    /// Whether whatever it leads to from some of `values` is among them.
    fn is_old_news(&self, rule: &Rule, values: &Values) -> bool {
        let is_old = |var: Var, new: Bits| new & !values[var] == 0;
        let stays_inside = |assign: Assign| match assign {
            Assign::Set(var, value) => is_old(var, bit(value)),
            Assign::Copy(var, from) => is_old(var, values[from]),
            Assign::Add(var, _) => {
                is_old(var, self.reader.between(var, 0, self.reader.0[var].size - 1))
            }
        };
        let goes_inside = match rule.exit {
            Exit::Room(room) => is_old(Var::PLAYER, bit(room.index() as u32)),
            exit => exit != Exit::End { wins: true },
        };
        goes_inside && rule.assigns.iter().all(|&it| stays_inside(it))
    }

    /// The player's rooms, of those that are `there`. Where a thing is put down, they are taken singly.
    fn sites(&self, rule: &Rule, values: &Values, there: Bits) -> Vec<Bits> {
        let rooms = values[Var::PLAYER] & there;
        match rule.assigns[..] {
            [.., Assign::Copy(var, Var::PLAYER)] if rule.line.is_none() => {
                let is_done = rule.assigns.len() == 1 && !self.is_tracked(var);
                singles(if is_done { rooms & !values[var] } else { rooms }).collect()
            }
            _ => vec![rooms],
        }
    }

    fn is_tracked(&self, var: Var) -> bool {
        self.partition.iter().any(|it| it.0 == var)
    }

    /// Commands that stay in the part build on each other at once, which only allows more.
    fn commands(&mut self, mut values: Values, budget: &mut Budget) -> Result<(), Unsettled> {
        let own = self.pieces(values.clone()).pop().map(|it| it.0);
        let mut is_news = true;
        while std::mem::take(&mut is_news) {
            budget.spend(1 + self.moves.len() / 4)?;
            for each in self.moves {
                let there = each.room.map_or(Bits::MAX, |room| bit(room.index() as u32));
                if values[Var::PLAYER] & there == 0
                    || self.is_old_news(&each.rule, &values)
                    || !self.reader.may(&each.rule.test, true, &values)
                {
                    continue;
                }
                for rooms in self.sites(&each.rule, &values, there) {
                    let all_rooms = std::mem::replace(&mut values[Var::PLAYER], rooms);
                    let before =
                        self.reader.may(&each.rule.test, true, &values).then(|| values.clone());
                    values[Var::PLAYER] = all_rooms;
                    budget.spend(1 + usize::from(before.is_some()) * 3 * self.cost_of_a_copy())?;
                    let Some(after) = before.and_then(|it| self.fire(&each.rule, it)) else {
                        continue;
                    };
                    for (key, piece) in self.pieces(after) {
                        match Some(key) == own {
                            true => is_news |= values.join(&piece),
                            false => self.add(Phase::Forced, piece, budget)?,
                        }
                    }
                }
            }
        }
        self.add(Phase::Forced, values, budget)
    }

    fn forced(
        &mut self,
        phase: Phase,
        mut values: Values,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let next = if phase == Phase::Forced { Phase::EachTurn } else { Phase::Prompt };
        for (room, rules) in self.reader.0.forced.iter().enumerate() {
            let there = bit(room as u32);
            if rules.is_empty() || values[Var::PLAYER] & there == 0 {
                continue;
            }
            let mut rest = Some(values.clone());
            values[Var::PLAYER] &= !there;
            rest.iter_mut().for_each(|rest| rest[Var::PLAYER] = there);
            for rule in rules {
                let Some(mut open) = rest.take() else { break };
                if let Some(after) = self.fire(rule, open.clone()) {
                    self.add(phase, after, budget)?;
                }
                rest = self.reader.narrow(&rule.test, false, &mut open).then_some(open);
            }
            rest.map_or(Ok(()), |rest| self.add(next, rest, budget))?;
        }
        if values[Var::PLAYER] == 0 { Ok(()) } else { self.add(next, values, budget) }
    }

    fn each_turn(&mut self, values: Values, budget: &mut Budget) -> Result<(), Unsettled> {
        let mut parts: Parts<u64> = self.pieces(values).into_iter().collect();
        for rule in &self.reader.0.each_turn {
            budget.spend(parts.len())?;
            let mut fired = Vec::new();
            parts.retain(|_, values| {
                let may_fire = self.reader.may(&rule.test, true, values);
                fired.extend(may_fire.then(|| values.clone()));
                !may_fire || self.reader.narrow(&rule.test, false, values)
            });
            for before in fired {
                budget.spend(3 * self.cost_of_a_copy())?;
                let pieces = self.fire(rule, before).map(|after| self.pieces(after));
                pieces.into_iter().flatten().for_each(|(key, it)| _ = join(&mut parts, key, it));
            }
        }
        parts.into_values().try_for_each(|values| self.add(Phase::ForcedAgain, values, budget))
    }
}

/// The part's place, if it has grown.
fn join<Key: std::hash::Hash + Eq>(
    parts: &mut Parts<Key>,
    key: Key,
    values: Values,
) -> Option<usize> {
    match parts.get_full_mut(&key) {
        Some((at, _, known)) => known.join(&values).then_some(at),
        None => Some(parts.insert_full(key, values).0),
    }
}
