//! The stages that are tried in a chapter, and their order.

use std::collections::VecDeque;

use itertools::Itertools;

use super::certificate::Leg;
use super::cube::{self, Literal, bit};
use super::extent::Extent;
use super::invariants::Invariants;
use crate::prove::lower::{Assign, Fact, Model, Var};
use crate::prove::relax::{Bits, Reader, Values};

#[derive(Clone, Copy)]
pub(super) enum Task {
    GoHome(Bits),
    /// Make this so, and keep all that has been made so before.
    Settle(Literal),
    /// The same for an object, but for the places where that takes a tool which is astray itself.
    Fetch(Literal),
    /// Fetch again what was put off. If the last round got no further, wait for no tool.
    Round,
    Win,
}

impl Task {
    pub(super) fn literal(self) -> Option<Literal> {
        match self {
            Self::GoHome(room) => Some((Var::PLAYER, room)),
            Self::Settle(literal) | Self::Fetch(literal) => Some(literal),
            Self::Round | Self::Win => None,
        }
    }
}

pub(super) struct Chapter {
    pub(super) extent: Extent,
    /// Whoever is in the chapter can get to one of these states, or out of it, or win.
    pub(super) tidy: Values,
    /// Examples are chosen to be like this.
    pub(super) usual: Vec<u64>,
    /// The objects that some line asks about, each with where it is to be; and those not yet there.
    needed: Vec<Literal>,
    pub(super) astray: Vec<Var>,
    /// Those that others have had to wait for.
    pub(super) tools: Vec<Var>,
    /// The variables that are taken to be as suits, and are then shown to be settable so.
    pub(super) adjustable: Vec<Var>,
    /// What becomes adjustable once nothing is astray.
    settable: Vec<Var>,
    pub(super) has_got_further: bool,
    tasks: VecDeque<Task>,
    /// The proof that one can get as far as `tidy`.
    pub(super) legs: Vec<Leg>,
}

impl Chapter {
    /// None if no play stops there. `win` has the states of a known win.
    pub(super) fn new(
        model: &Model,
        invariants: &Invariants,
        extent: Extent,
        win: &[Vec<u64>],
        may_drop: bool,
    ) -> Option<Self> {
        let (tidy, facts) = (extent.narrowed(invariants.domain.clone()), extent.facts());
        if facts.iter().any(|it| tidy[it.0] == 0) {
            return None;
        }
        let rooms = tidy[Var::PLAYER];
        let usual = win.iter().find(|state| cube::holds(model, &facts, state));
        let home = bit(usual.map_or(rooms.trailing_zeros(), |it| model.get(it, Var::PLAYER)));
        let usual = usual.cloned().unwrap_or_else(|| model.start());
        let (changes, at_hand) = (changes_within(model, &facts, win), home | !rooms);
        let needed = needed(model, &invariants.junk, &changes, at_hand);
        let terms =
            invariants.tallies().flat_map(|sum| &sum.terms).map(|term| term.0).collect_vec();

        let milestone = |(var, value): Fact| match model[var].places {
            Some(_) if terms.contains(&(var, bit(value))) => Some((var, bit(value))),
            Some(_) => (value == model.held && needed.iter().any(|it| it.0 == var))
                .then_some((var, at_hand)),
            None => (lasting_value(model, var) == Some(value)).then_some((var, bit(value))),
        };
        let mut tasks = VecDeque::from([Task::GoHome(home)]);
        let to_put_down = model.live().filter(|&var| may_drop && model.is_portable(var));
        tasks.extend(to_put_down.map(|var| Task::Settle((var, !bit(model.held)))));
        tasks.push_back(Task::Round);
        tasks.extend(at_rest(model, &usual).into_iter().map(Task::Settle));
        tasks.extend(changes.into_iter().filter_map(milestone).map(Task::Settle));
        tasks.push_back(Task::Win);

        let adjustable = adjustable(model, invariants);
        let counts_where_it_lies =
            |var: Var| terms.iter().any(|term| term.0 == var && term.1 != bit(model.nowhere()));
        let movable = needed.iter().map(|it| it.0).filter(|&var| !counts_where_it_lies(var));
        Some(Self {
            extent,
            tidy,
            usual,
            tasks,
            settable: adjustable.iter().copied().chain(movable).collect(),
            adjustable,
            astray: Vec::new(),
            tools: Vec::new(),
            needed,
            has_got_further: true,
            legs: Vec::new(),
        })
    }

    pub(super) fn next_task(&mut self) -> Option<Task> {
        while let Some(Task::Round) = self.tasks.front() {
            let left =
                self.needed.iter().copied().filter(|&(var, places)| self.tidy[var] & !places != 0);
            let left = left.sorted_by_key(|it| !self.tools.contains(&it.0)).collect_vec();
            self.adjustable = self
                .settable
                .iter()
                .copied()
                .filter(|&var| left.iter().all(|it| it.0 != var))
                .collect();
            if std::mem::take(&mut self.has_got_further) && !left.is_empty() {
                self.astray = left.iter().map(|it| it.0).collect();
                left.into_iter().rev().for_each(|it| self.tasks.push_front(Task::Fetch(it)));
            } else {
                self.astray.clear();
                self.tasks.pop_front();
                left.into_iter().rev().for_each(|it| self.tasks.push_front(Task::Settle(it)));
            }
        }
        self.tasks.front().copied()
    }

    pub(super) fn finish_task(&mut self) {
        if let Some(Task::Fetch((var, places))) = self.tasks.pop_front() {
            self.astray.retain(|&it| it != var || self.tidy[var] & !places != 0);
        }
    }

    /// The objects that can be got back from wherever they are put down.
    pub(super) fn fetched(&self) -> Vec<Var> {
        self.needed
            .iter()
            .filter(|&&(var, places)| self.tidy[var] & !places == 0)
            .map(|it| it.0)
            .collect()
    }
}

/// What a win makes true while these `facts` hold, in the order in which it first does.
fn changes_within(model: &Model, facts: &[Literal], win: &[Vec<u64>]) -> Vec<Fact> {
    let steps =
        win.array_windows().filter(|step| step.iter().all(|it| cube::holds(model, facts, it)));
    let changes = steps.flat_map(|[before, after]| {
        model.changed(before, after).map(|var| (var, model.get(after, var)))
    });
    changes.unique().collect()
}

/// The objects that some line asks about, each with where it may be. Those that a win moves come first.
fn needed(model: &Model, junk: &[Var], changes: &[Fact], at_hand: Bits) -> Vec<Literal> {
    let in_order = changes.iter().map(|it| it.0).chain(model.live()).unique();
    let needed = in_order.filter(|&var| model.is_portable(var) && !junk.contains(&var));
    needed.map(|var| (var, at_hand | scripted_places(model, var))).collect()
}

/// The flags and counters that go back and forth, and do not count anything that lasts.
fn adjustable(model: &Model, invariants: &Invariants) -> Vec<Var> {
    let is_lasting = |var: Var| lasting_value(model, var).is_some() || model.is_portable(var);
    let counts_deeds = |var: Var| {
        let mut sums = invariants.tallies().filter(|sum| sum.counter == var);
        sums.any(|sum| sum.terms.iter().any(|it| is_lasting(it.0.0)))
    };
    let named = model.live().filter(|&var| model[var].name.is_some());
    named.filter(|&var| !is_lasting(var) && !counts_deeds(var)).collect()
}

/// The value that a flag keeps for good, once it has it.
pub(super) fn lasting_value(model: &Model, var: Var) -> Option<u32> {
    let mut assigns = model.rules().flat_map(|rule| &rule.assigns).filter(|it| it.var() == var);
    match assigns.all_equal_value() {
        Ok(&Assign::Set(_, value)) if model[var].places.is_none() && value != model[var].start => {
            Some(value)
        }
        _ => None,
    }
}

/// The counters that run for a while and then stop where they stand in `usual`, as an egg timer does.
fn at_rest(model: &Model, usual: &[u64]) -> Vec<Literal> {
    let resets =
        model.each_turn.iter().filter(|rule| rule.line.is_some()).flat_map(|rule| &rule.assigns);
    let values = Reader(model).single(usual);
    let is_running = |var: Var| {
        let mut writers =
            model.each_turn.iter().filter(|rule| rule.assigns.iter().any(|it| it.var() == var));
        writers.any(|rule| Reader(model).may(&rule.test, true, &values))
    };
    let rests = |&assign: &Assign| match assign {
        Assign::Set(var, value) if model[var].places.is_none() && model[var].size > 2 => {
            (value == model.get(usual, var) && !is_running(var)).then_some((var, bit(value)))
        }
        _ => None,
    };
    resets.filter_map(rests).unique().collect()
}

/// Where an object starts, and where lines put it.
fn scripted_places(model: &Model, var: Var) -> Bits {
    let place = |&assign: &Assign| match assign {
        Assign::Set(it, place) if it == var => bit(place),
        _ => 0,
    };
    model
        .rules()
        .flat_map(|rule| &rule.assigns)
        .map(place)
        .fold(bit(model[var].start), |all, it| all | it)
}
