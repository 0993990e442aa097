//! The relaxation with a memory: for each part of the map, the values that each variable may have
//! while the player is there.
//!
//! Every real play stays inside these sets, however they are cut into parts, so if none of them can
//! win, the game is lost. The parts only decide how much is seen. Those of the map show that a crowbar
//! cannot be carried downstairs. Parting also by a few *tracked* variables, and by which lines have
//! changed them, shows that one coin does not pay two tolls.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxBuildHasher, FxHasher};

use super::values::{Bits, Reader, Values};
use crate::prove::lower::{Assign, Exit, Model, Rule, Test, Var};
use crate::prove::{Budget, Unsettled};
use crate::world::RoomId;

pub(crate) struct Flow<'m> {
    model: &'m Model,
    /// For each bit of the player's place, those of the rooms that are not told apart from it.
    districts: Vec<Bits>,
}

/// How far a turn has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::prove) enum Phase {
    Prompt,
    Forced,
    EachTurn,
    ForcedAgain,
}

#[derive(Clone)]
struct Part {
    values: Values,
    /// A bit for each line that has changed a tracked variable.
    history: u64,
}

enum Stop {
    MayWin,
    Unsettled(Unsettled),
}

impl<'m> Flow<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        let mut is_plain: Vec<bool> = model.forced.iter().map(Vec::is_empty).collect();
        for rule in &model.each_turn {
            rule.test.each_leaf(&mut |leaf| {
                if let Test::Within { var: Var::PLAYER, low, .. } = *leaf {
                    is_plain[low as usize] = false;
                }
            });
        }
        let walks = model.moves.iter().filter_map(|each| match (each.room, &each.rule) {
            (Some(from), Rule { exit: Exit::Room(to), test, assigns, .. })
                if test.is_always() && assigns.is_empty() =>
            {
                Some((from.index() as u32, to.index() as u32))
            }
            _ => None,
        });
        let plain = walks.filter(|&(from, to)| is_plain[from as usize] && is_plain[to as usize]);
        let mut districts: Vec<Bits> = (0..Bits::BITS).map(|bit| 1 << bit).collect();
        for rooms in kosaraju_scc(&DiGraph::<(), ()>::from_edges(plain)) {
            let bits = rooms.iter().map(|room| Reader(model).bit(Var::PLAYER, room.index() as u32));
            let all = bits.clone().fold(0, |all, bit| all | bit);
            bits.for_each(|bit| districts[bit.trailing_zeros() as usize] |= all);
        }
        Self { model, districts }
    }

    /// A number that rooms share if they have free ways to and from each other.
    pub(crate) fn district_of(&self, room: u32) -> usize {
        let bit = Reader(self.model).bit(Var::PLAYER, room);
        self.districts[bit.trailing_zeros() as usize].trailing_zeros() as usize
    }

    /// False proves that no play from `state` wins, whatever values the `freed` variables have.
    pub(crate) fn may_win(
        &self,
        state: &[u64],
        (tracked, freed): (&[Var], &[Var]),
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, reader) = (self.model, Reader(self.model));
        let mut values = reader.single(state);
        freed.iter().for_each(|&var| values[var] = reader.between(var, 0, model[var].size - 1));
        let tracked = tracked.iter().copied().filter(|var| !freed.contains(var)).collect_vec();
        let mut run = Run {
            model,
            reader,
            // A race against a timer is lost or won by single steps.
            districts: (!tracked.iter().any(|&var| model.is_timer(var))).then_some(&self.districts),
            start: state,
            tracked,
            parts: IndexMap::default(),
            agenda: VecDeque::new(),
            budget,
        };
        match run.fixpoint(Part { values, history: 0 }) {
            Ok(()) => Ok(false),
            Err(Stop::MayWin) => Ok(true),
            Err(Stop::Unsettled(why)) => Err(why),
        }
    }
}

struct Run<'a> {
    model: &'a Model,
    reader: Reader<'a>,
    districts: Option<&'a Vec<Bits>>,
    start: &'a [u64],
    tracked: Vec<Var>,
    /// Each with whether it is on the agenda.
    parts: IndexMap<(Phase, u64), (Part, bool), FxBuildHasher>,
    agenda: VecDeque<usize>,
    budget: &'a mut Budget,
}

impl Run<'_> {
    fn fixpoint(&mut self, first: Part) -> Result<(), Stop> {
        self.arrive(Phase::Prompt, first)?;
        while let Some(at) = self.agenda.pop_front() {
            let Some((&(phase, _), (part, is_due))) = self.parts.get_index_mut(at) else { break };
            *is_due = false;
            let part = part.clone();
            match phase {
                Phase::Prompt => self.commands(&part)?,
                Phase::Forced => self.forced(&part, phase, Phase::EachTurn)?,
                Phase::EachTurn => self.each_turn(part)?,
                Phase::ForcedAgain => self.forced(&part, phase, Phase::Prompt)?,
            }
        }
        Ok(())
    }

    fn spend(&mut self, units: usize) -> Result<(), Stop> {
        self.budget.spend(units).map_err(Stop::Unsettled)
    }

    fn district(&self, rooms: Bits) -> Bits {
        self.districts.map_or(rooms, |districts| rooms | districts[rooms.trailing_zeros() as usize])
    }

    /// Two parts with one hash are merged, which loses nothing but precision.
    fn key(&self, part: &Part) -> u64 {
        let mut hasher = FxHasher::default();
        (self.district(part.values[Var::PLAYER]).trailing_zeros(), part.history).hash(&mut hasher);
        for &var in &self.tracked {
            let mut values = part.values[var];
            if self.model[var].places.is_some() {
                values &= self.reader.between(var, self.model.held, self.model.nowhere());
            }
            values.hash(&mut hasher);
        }
        hasher.finish()
    }

    fn rooms(&self, part: &Part) -> Vec<u32> {
        let is_in =
            |&room: &u32| part.values[Var::PLAYER] & self.reader.bit(Var::PLAYER, room) != 0;
        (0..self.model.held).filter(is_in).collect()
    }

    fn arrive(&mut self, mut phase: Phase, mut part: Part) -> Result<(), Stop> {
        if self.model.each_turn.is_empty() && phase == Phase::EachTurn {
            phase = Phase::Prompt;
        }
        if phase == Phase::Prompt {
            part.values[Var::PLAYER] = self.district(part.values[Var::PLAYER]);
        }
        let (at, mut work) = match self.parts.entry((phase, self.key(&part))) {
            Entry::Vacant(new) => (Some(new.insert_entry((part, true)).index()), 64),
            Entry::Occupied(mut old) => {
                let (known, is_due) = old.get_mut();
                let is_news = known.values.join(&part.values) && !std::mem::replace(is_due, true);
                (is_news.then(|| old.index()), 1)
            }
        };
        match at {
            Some(at) if phase == Phase::Prompt => self.agenda.push_back(at),
            Some(at) => self.agenda.push_front(at),
            None => {}
        }
        work *= 1 + self.model.variables.len() / 16;
        self.spend(work)
    }

    /// What the rule makes of those states, in `room` if one is given, in which it fires and play goes on.
    fn fire(&mut self, rule: &Rule, room: Option<u32>, from: &Part) -> Result<Option<Part>, Stop> {
        let (model, reader) = (self.model, self.reader);
        if !reader.may(&rule.test, true, &from.values) {
            return self.spend(1).map(|()| None);
        }
        self.spend(3 + model.variables.len() / 32)?;
        let mut part = from.clone();
        room.inspect(|&room| part.values[Var::PLAYER] = reader.bit(Var::PLAYER, room));
        if !reader.narrow(&rule.test, true, &mut part.values) {
            return Ok(None);
        }
        for &assign in &rule.assigns {
            let is_tracked = self.tracked.contains(&assign.var());
            reader.assign(assign, is_tracked, &mut part.values);
            if let Some(line) = rule.line.filter(|_| is_tracked && !model[assign.var()].ticks) {
                part.history |= 1 << (line.index() % 64);
            }
        }
        match rule.exit {
            Exit::End { wins: true } => return Err(Stop::MayWin),
            Exit::Room(room) if model.goal.contains(&room) => return Err(Stop::MayWin),
            Exit::End { .. } | Exit::Broken => return Ok(None),
            Exit::Room(room) => {
                part.values[Var::PLAYER] = reader.bit(Var::PLAYER, room.index() as u32)
            }
            Exit::Stay => {}
        }
        Ok(self.keep_tallies(rule, &mut part.values).then_some(part))
    }

    /// Holds each tally that the rule steps to the awards that may have been given here.
    fn keep_tallies(&self, rule: &Rule, values: &mut Values) -> bool {
        let (model, reader) = (self.model, self.reader);
        let is_stepped =
            |var| rule.assigns.iter().any(|it| matches!(*it, Assign::Add(to, _) if to == var));
        model.tallies.iter().filter(|tally| is_stepped(tally.counter)).all(|tally| {
            let may_hold = |at: usize| {
                let (var, value) = tally.awards[at].fact;
                values[var] & reader.bit(var, value) != 0 || tally.awards[at].may_be_renewed()
            };
            let (counter, last) = (tally.counter, model[tally.counter].size - 1);
            let ceiling = tally.ceiling(model, self.start, may_hold).min(last);
            let (low, high) = if tally.rises { (0, ceiling) } else { (last - ceiling, last) };
            values[counter] &= reader.between(counter, low, high);
            values[counter] != 0
        })
    }

    fn commands(&mut self, part: &Part) -> Result<(), Stop> {
        let (model, rooms) = (self.model, self.rooms(part));
        let local = rooms.iter().flat_map(|&room| model.moves_in(RoomId::new(room as usize)));
        for each in local.chain(model.roaming_moves()).map(|id| &model[id]) {
            let room = each.room.map(|room| room.index() as u32);
            if let Some(after) = self.fire(&each.rule, room, part)? {
                self.arrive(if each.takes_a_turn { Phase::Forced } else { Phase::Prompt }, after)?;
            }
        }
        Ok(())
    }

    fn forced(&mut self, part: &Part, phase: Phase, next: Phase) -> Result<(), Stop> {
        let (model, reader, mut calm) = (self.model, self.reader, 0);
        self.spend(1 + model.held as usize / 16)?;
        'rooms: for room in self.rooms(part) {
            let rules = &model.forced[room as usize];
            if rules.is_empty() {
                calm |= reader.bit(Var::PLAYER, room);
                continue;
            }
            let mut rest = part.clone();
            rest.values[Var::PLAYER] = reader.bit(Var::PLAYER, room);
            for rule in rules {
                self.fire(rule, None, &rest)?.map_or(Ok(()), |after| self.arrive(phase, after))?;
                if !reader.narrow(&rule.test, false, &mut rest.values) {
                    continue 'rooms;
                }
            }
            self.arrive(next, rest)?;
        }
        let mut rest = part.clone();
        rest.values[Var::PLAYER] = calm;
        if calm == 0 { Ok(()) } else { self.arrive(next, rest) }
    }

    fn each_turn(&mut self, part: Part) -> Result<(), Stop> {
        let mut branches = vec![part];
        for rule in &self.model.each_turn {
            let mut fired = Vec::new();
            for branch in &branches {
                fired.extend(self.fire(rule, None, branch)?);
            }
            if fired.is_empty() && !matches!(rule.exit, Exit::End { .. } | Exit::Broken) {
                continue;
            }
            branches.retain_mut(|it| self.reader.narrow(&rule.test, false, &mut it.values));
            for part in fired {
                self.spend(branches.len())?;
                match branches.iter_mut().find(|it| self.key(it) == self.key(&part)) {
                    Some(alike) => _ = alike.values.join(&part.values),
                    None => branches.push(part),
                }
            }
        }
        branches.into_iter().try_for_each(|part| self.arrive(Phase::ForcedAgain, part))
    }
}
