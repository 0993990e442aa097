//! Cuts turns into events, each of which acts on every variable by itself.
//!
//! A turn is run on an unknown state, which is split wherever a rule asks about it. Where that
//! would multiply the events, the turn is cut, and one more variable, the phase, says how it goes on.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::prove::diagram::{MOST_VALUES, Pairs};
use crate::prove::lower::{Assign, Exit, Model, MoveId, Phase, Rule, Test, Var, Variable};
use crate::prove::{Budget, Mark, Unsettled, Unsuited};
use crate::world::Name;

/// More ways through the EACH_TURN lines than this are gathered in a phase of their own.
const MOST_PATHS: usize = 12;

pub(super) const PROMPT: usize = 0;
pub(super) const WON: usize = 1;
pub(super) const ENDED: usize = 2;
pub(super) const REFUSED: usize = 3;
/// The model's own phases are numbered from here, and after them come the cuts within those.
const FIRST_PHASE: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Event {
    /// By variable. The phase and the goal come after those of the model.
    pub(super) locals: BTreeMap<usize, Pairs>,
    /// The move that it starts; None for the later parts of a turn.
    pub(super) source: Option<MoveId>,
    pub(super) marks: Vec<Mark>,
}

impl Event {
    /// What it does to each level, given the variable of each.
    pub(super) fn by_level(&self, order: &[usize]) -> Vec<(usize, Pairs)> {
        let levels = order.iter().enumerate();
        levels.filter_map(|(level, var)| Some((level, self.locals.get(var)?.clone()))).collect()
    }
}

pub(super) struct Events {
    pub(super) events: Vec<Event>,
    /// For each variable, the runs of values that the diagrams tell apart.
    pub(super) classes: Vec<Vec<(u32, u32)>>,
    pub(super) phase: usize,
    /// Whether the goal room has been entered.
    pub(super) goal: usize,
}

impl Events {
    pub(super) fn new(model: &Model, budget: &mut Budget) -> Result<Self, Unsettled> {
        if model.live().any(|var| model[var].size as usize > MOST_VALUES) {
            return Err(Unsuited);
        }
        let classes_of = |(index, variable): (usize, &Variable)| {
            if variable.is_live { model.classes(Var::new(index), true) } else { Vec::new() }
        };
        let mut classes = model.variables.iter().enumerate().map(classes_of).collect_vec();
        let (phase, goal) = (classes.len(), classes.len() + 1);
        let goals = if model.goal.is_empty() { vec![(0, 0)] } else { vec![(0, 0), (1, 1)] };
        classes.extend([Vec::new(), goals]);
        let all = Self { events: Vec::new(), classes, phase, goal };
        let mut splitter =
            Splitter { model, all, budget, phases: FIRST_PHASE + model.phases().len() };
        splitter.commands()?;
        for (number, kind) in (FIRST_PHASE..).zip(model.phases()) {
            match kind {
                Phase::Forced => splitter.forced(number)?,
                Phase::EachTurn => splitter.each_turn(number)?,
            }
        }
        splitter.all.classes[phase] =
            (0..splitter.phases as u32).map(|phase| (phase, phase)).collect();
        Some(splitter.all).filter(|_| splitter.phases <= MOST_VALUES).ok_or(Unsuited)
    }

    pub(super) fn class_of(&self, var: usize, value: u32) -> Option<usize> {
        let at = self.classes[var].partition_point(|class| class.1 < value);
        self.classes[var].get(at).filter(|class| class.0 <= value).map(|_| at)
    }

    /// `event`, for those states alone in which `test` holds.
    pub(super) fn restricted(&self, model: &Model, event: &Event, test: &Test) -> Option<Event> {
        let Test::Within { var, low, high, .. } = *test else {
            return test.is_always().then(|| event.clone());
        };
        let mut event = event.clone();
        let fits = |&(from, _): &(u16, u16)| {
            let class = self.classes[var.index()][usize::from(from)];
            class.0 <= high && low <= class.1
        };
        let pairs: Pairs = self.pairs(&event, var.index()).iter().copied().filter(fits).collect();
        event.locals.insert(var.index(), Rc::clone(&pairs));
        Some(event).filter(|_| !pairs.is_empty() && model[var].is_live)
    }

    fn pairs(&self, event: &Event, var: usize) -> Pairs {
        let unchanged =
            || (0..self.classes[var].len() as u16).map(|class| (class, class)).collect();
        event.locals.get(&var).cloned().unwrap_or_else(unchanged)
    }
}

struct Splitter<'a> {
    model: &'a Model,
    all: Events,
    budget: &'a mut Budget,
    phases: usize,
}

/// The paths for which a test may hold, and those for which it may fail.
type Split = (Vec<Event>, Vec<Event>);

impl Splitter<'_> {
    fn start(&self, phase: usize, source: Option<MoveId>) -> Event {
        let locals =
            BTreeMap::from([(self.all.phase, Pairs::from([(phase as u16, phase as u16)]))]);
        Event { locals, source, marks: Vec::new() }
    }

    fn commands(&mut self) -> Result<(), Unsettled> {
        let model = self.model;
        let mut prompts = FixedBitSet::with_capacity(model.forced.len());
        prompts.extend(
            model.forced.iter().positions(|rules| !rules.iter().any(|rule| rule.test.is_always())),
        );
        let anywhere = Test::Among(Rc::new(prompts));
        for id in model.move_ids() {
            let there = model[id].room.map(|room| Test::is(Var::PLAYER, room.index() as u32));
            let test =
                Test::all([there.unwrap_or_else(|| anywhere.clone()), model[id].rule.test.clone()]);
            for path in self.split(self.start(PROMPT, Some(id)), &test)?.0 {
                for path in self.fire(path, &model[id].rule)? {
                    if model[id].takes_a_turn {
                        self.go_on(path, FIRST_PHASE)?
                    } else {
                        self.finish(path, PROMPT)?
                    }
                }
            }
        }
        Ok(())
    }

    fn after(&self, phase: usize) -> usize {
        if phase + 1 < FIRST_PHASE + self.model.phases().len() { phase + 1 } else { PROMPT }
    }

    /// Goes on to a phase, or past one of FORCED rules in a room that has none.
    fn go_on(&mut self, path: Event, phase: usize) -> Result<(), Unsettled> {
        if phase == PROMPT || self.model.phases()[phase - FIRST_PHASE] != Phase::Forced {
            return self.finish(path, phase);
        }
        let rooms = self.all.pairs(&path, Var::PLAYER.index());
        let has_forced = |&(_, to): &(u16, u16)| {
            !self.model.forced[self.all.classes[0][usize::from(to)].0 as usize].is_empty()
        };
        // A path that says nothing of the room stays one path.
        let phase = if rooms.iter().any(has_forced) { phase } else { self.after(phase) };
        self.finish(path, phase)
    }

    fn forced(&mut self, phase: usize) -> Result<(), Unsettled> {
        let model = self.model;
        let mut calm = FixedBitSet::with_capacity(model.forced.len());
        for (room, rules) in model.forced.iter().enumerate() {
            calm.set(room, rules.is_empty());
            let there = Test::is(Var::PLAYER, room as u32);
            let mut open = if rules.is_empty() {
                Vec::new()
            } else {
                self.split(self.start(phase, None), &there)?.0
            };
            for rule in rules {
                let (firing, rest) = self.split_all(open, &rule.test)?;
                for path in self.fire_all(firing, rule)? {
                    self.go_on(path, phase)?;
                }
                open = rest;
            }
            open.into_iter().try_for_each(|path| self.finish(path, self.after(phase)))?;
        }
        let at_rest = self.split(self.start(phase, None), &Test::Among(Rc::new(calm)))?.0;
        at_rest.into_iter().try_for_each(|path| self.finish(path, self.after(phase)))
    }

    fn each_turn(&mut self, first: usize) -> Result<(), Unsettled> {
        let mut paths = vec![self.start(first, None)];
        for rule in &self.model.each_turn {
            if paths.len() > MOST_PATHS {
                let phase = self.phases;
                self.phases += 1;
                paths.drain(..).try_for_each(|path| self.finish(path, phase))?;
                paths.push(self.start(phase, None));
            }
            let (firing, rest) = self.split_all(paths, &rule.test)?;
            paths = [self.fire_all(firing, rule)?, rest].concat();
        }
        paths.into_iter().try_for_each(|path| self.go_on(path, self.after(first)))
    }

    fn finish(&mut self, mut path: Event, phase: usize) -> Result<(), Unsettled> {
        self.set(&mut path, self.all.phase, phase);
        self.budget.spend(32 + 8 * path.locals.len())?;
        self.all.events.push(path);
        Ok(())
    }

    fn set(&self, path: &mut Event, var: usize, class: usize) {
        let mut pairs: Vec<_> =
            self.all.pairs(path, var).iter().map(|&(from, _)| (from, class as u16)).collect();
        pairs.dedup();
        path.locals.insert(var, pairs.into());
    }

    fn add(&self, path: &mut Event, var: Var, amount: i32) {
        let (classes, last) = (&self.all.classes[var.index()], self.model[var].size - 1);
        let class = |value: u32| {
            self.all.class_of(var.index(), value.saturating_add_signed(amount).min(last))
        };
        let images = |&(from, to): &(u16, u16)| {
            let (low, high) = classes[usize::from(to)];
            class(low)
                .zip(class(high))
                .into_iter()
                .flat_map(move |(low, high)| (low..=high).map(move |to| (from, to as u16)))
        };
        let mut pairs: Vec<_> = self.all.pairs(path, var.index()).iter().flat_map(images).collect();
        pairs.sort_unstable();
        pairs.dedup();
        path.locals.insert(var.index(), pairs.into());
    }

    fn fire_all(&mut self, paths: Vec<Event>, rule: &Rule) -> Result<Vec<Event>, Unsettled> {
        Ok(paths
            .into_iter()
            .map(|path| self.fire(path, rule))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    /// The paths on which the turn goes on.
    fn fire(&mut self, mut path: Event, rule: &Rule) -> Result<Vec<Event>, Unsettled> {
        path.marks.extend(rule.mark);
        let mut paths = vec![path];
        for &assign in &rule.assigns {
            paths = paths
                .into_iter()
                .map(|path| self.assign(path, assign))
                .collect::<Result<Vec<_>, _>>()?
                .concat();
        }
        let end = match rule.exit {
            Exit::Stay => return Ok(paths),
            Exit::Room(room) => {
                for path in &mut paths {
                    self.set(
                        path,
                        Var::PLAYER.index(),
                        self.all.class_of(0, room.index() as u32).ok_or(Unsuited)?,
                    );
                    path.marks.push(Mark::Entered(room));
                    if self.model.goal.contains(&room) {
                        self.set(path, self.all.goal, 1);
                    }
                }
                return Ok(paths);
            }
            Exit::End { wins: true } => WON,
            Exit::End { wins: false } => ENDED,
            Exit::Broken => REFUSED,
        };
        paths.into_iter().try_for_each(|path| self.finish(path, end))?;
        Ok(Vec::new())
    }

    fn assign(&mut self, mut path: Event, assign: Assign) -> Result<Vec<Event>, Unsettled> {
        match assign {
            Assign::Add(var, amount) => {
                self.add(&mut path, var, amount);
                Ok(vec![path])
            }
            Assign::Set(var, value) => self.put(path, var, value),
            Assign::Copy(var, from) => {
                let cases = self.cases(&path, from)?.into_iter();
                Ok(cases
                    .map(|(value, path)| self.put(path, var, value))
                    .collect::<Result<Vec<_>, _>>()?
                    .concat())
            }
        }
    }

    fn put(&mut self, mut path: Event, var: Var, value: u32) -> Result<Vec<Event>, Unsettled> {
        let (model, class) = (self.model, self.all.class_of(var.index(), value).ok_or(Unsuited)?);
        let mut paths = match model[var].name {
            Some(Name::Object(object)) => {
                if value == model.held {
                    path.marks.push(Mark::Held(object));
                }
                let (is_held, to_hand) = (Test::is(var, model.held), value == model.held);
                self.recount(path, &is_held, to_hand, 1)?
            }
            _ if model[var].is_worn => self.recount(path, &Test::is(var, 1), value == 1, -1)?,
            _ => vec![path],
        };
        paths.iter_mut().for_each(|path| self.set(path, var.index(), class));
        Ok(paths)
    }

    /// Keeps the count of what is carried true, as a fact that fills so many `hands` is about to
    /// hold or not.
    fn recount(
        &mut self,
        path: Event,
        fact: &Test,
        will_hold: bool,
        hands: i32,
    ) -> Result<Vec<Event>, Unsettled> {
        if self.all.classes[Var::CARRIED.index()].len() < 2 {
            return Ok(vec![path]);
        }
        let (holding, others) = self.split(path, fact)?;
        let (mut changing, same) = if will_hold { (others, holding) } else { (holding, others) };
        let change = if will_hold { hands } else { -hands };
        changing.iter_mut().for_each(|path| self.add(path, Var::CARRIED, change));
        Ok([changing, same].concat())
    }

    /// One path for each place where the player, or an object, may be.
    fn cases(&mut self, path: &Event, var: Var) -> Result<Vec<(u32, Event)>, Unsettled> {
        let mut by_class: BTreeMap<u16, Vec<(u16, u16)>> = BTreeMap::new();
        self.all
            .pairs(path, var.index())
            .iter()
            .for_each(|&pair| by_class.entry(pair.1).or_default().push(pair));
        self.budget.spend(by_class.len() * (8 + 2 * path.locals.len()))?;
        let case = |(class, pairs): (u16, Vec<_>)| {
            let mut path = path.clone();
            path.locals.insert(var.index(), pairs.into());
            (self.all.classes[var.index()][usize::from(class)].0, path)
        };
        Ok(by_class.into_iter().map(case).collect())
    }

    fn split_all(&mut self, paths: Vec<Event>, test: &Test) -> Result<Split, Unsettled> {
        let mut both = Split::default();
        for path in paths {
            let (holding, failing) = self.split(path, test)?;
            both.0.extend(holding);
            both.1.extend(failing);
        }
        Ok(both)
    }

    fn split(&mut self, path: Event, test: &Test) -> Result<Split, Unsettled> {
        let oriented = |(a, b): Split, holds: bool| if holds { (a, b) } else { (b, a) };
        match *test {
            Test::Within { var, low, high, holds } => {
                let may_be =
                    |(from, to): (u32, u32)| (from <= high && low <= to, from < low || high < to);
                Ok(oriented(self.split_on(path, var, may_be)?, holds))
            }
            Test::Among(ref rooms) => self.split_on(path, Var::PLAYER, |(room, _)| {
                (rooms[room as usize], !rooms[room as usize])
            }),
            Test::Dark(holds) => Ok(oriented(self.split(path, &self.model.dark)?, holds)),
            Test::Same { a, b, holds } => {
                let mut both = Split::default();
                for (place, path) in self.cases(&path, b)? {
                    let (same, different) = self.split(path, &Test::is(a, place))?;
                    both.0.extend(same);
                    both.1.extend(different);
                }
                Ok(oriented(both, holds))
            }
            Test::All(ref parts) | Test::Any(ref parts) => {
                let is_all = matches!(test, Test::All(_));
                let (mut open, mut settled) = (vec![path.clone()], Vec::new());
                for part in parts {
                    let (going_on, done) = oriented(self.split_all(open, part)?, is_all);
                    settled.extend(done);
                    open = going_on;
                }
                // If every part of it went one way, it need not have been split.
                let both = match (open.is_empty(), settled.is_empty()) {
                    (false, true) => (vec![path], settled),
                    (true, false) => (open, vec![path]),
                    _ => (open, settled),
                };
                Ok(oriented(both, is_all))
            }
        }
    }

    /// `may` tells whether the test may hold for a class of values, and whether it may fail.
    fn split_on(
        &mut self,
        path: Event,
        var: Var,
        may: impl Fn((u32, u32)) -> (bool, bool),
    ) -> Result<Split, Unsettled> {
        let (pairs, classes) = (self.all.pairs(&path, var.index()), &self.all.classes[var.index()]);
        self.budget.spend(6 + pairs.len() / 4 + path.locals.len() / 2)?;
        let side = |holds: bool| {
            let fits = |&(_, to): &(u16, u16)| {
                let (may_hold, may_fail) = may(classes[usize::from(to)]);
                if holds { may_hold } else { may_fail }
            };
            let kept: Pairs = pairs.iter().copied().filter(fits).collect();
            Vec::from_iter((!kept.is_empty()).then(|| {
                let mut path = path.clone();
                if kept.len() < pairs.len() {
                    path.locals.insert(var.index(), kept);
                }
                path
            }))
        };
        Ok((side(true), side(false)))
    }
}
