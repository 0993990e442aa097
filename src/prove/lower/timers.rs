//! What the passing of turns changes. What `find` finds decides how a search goes about its work and
//! how a trap is worded, but never an answer.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assign, Exit, Model, Rule, Test, Var};

/// A classic world keeps time with so many flags, each of which FORCED lines change in so many rooms.
const CLOCK_DIGITS: usize = 5;
const CLOCK_ROOMS: usize = 3;

/// Winds the clock back whenever a turn would bring it to its end. Until then, play is as it was.
pub(super) fn wind(model: &mut Model, clock: Var) {
    if is_only_its_end_read(model, clock) {
        // Then it may as well stand still, which is far less to prove.
        for rule in &mut model.each_turn {
            rule.assigns.retain(|it| !matches!(*it, Assign::Add(var, _) if var == clock));
        }
        return;
    }
    let last = model[clock].size - 1;
    let winding = |rule: &Rule| {
        let step = step_of(rule, clock)?;
        let reach = step.unsigned_abs().min(last);
        let (low, high, full) =
            if step < 0 { (1, reach, last) } else { (last - reach, last.checked_sub(1)?, 0) };
        let test =
            Test::all([rule.test.clone(), Test::Within { var: clock, low, high, holds: true }]);
        Some(Rule {
            line: None,
            test,
            assigns: vec![Assign::Set(clock, full)],
            exit: Exit::Stay,
            mark: None,
        })
    };
    model.each_turn =
        model.each_turn.drain(..).flat_map(|rule| [winding(&rule), Some(rule)]).flatten().collect();
}

fn step_of(rule: &Rule, clock: Var) -> Option<i32> {
    rule.assigns.iter().find_map(|it| match *it {
        Assign::Add(var, amount) if var == clock => Some(amount),
        _ => None,
    })
}

/// Whether only turns step it, all the same way, and no need tells apart two values short of its end.
fn is_only_its_end_read(model: &Model, clock: Var) -> bool {
    let steps = model.each_turn.iter().filter_map(|rule| step_of(rule, clock)).collect_vec();
    let is_only_ticked =
        model.rules().filter_map(|rule| step_of(rule, clock)).count() == steps.len();
    let Ok(falls) = steps.iter().map(|&step| step < 0).all_equal_value() else { return false };
    let last = model[clock].size - 1;
    let (first, last) = if falls { (1, last) } else { (0, last.saturating_sub(1)) };
    let mut is_alike = is_only_ticked;
    for test in model.rules().map(|rule| &rule.test).chain([&model.dark]) {
        test.each_leaf(&mut |leaf| {
            if let Test::Within { var, low, high, .. } = *leaf
                && var == clock
            {
                is_alike &= (low <= first && last <= high) || high < first || last < low;
            }
        });
    }
    is_alike
}

pub(super) fn find(model: &mut Model) {
    let mut rooms: FxHashMap<Var, FxHashSet<_>> = FxHashMap::default();
    let (mut stepped, mut rewound) = (FxHashMap::<Var, i32>::default(), FxHashSet::default());
    let is_tally = |var: Var| model.tallies.iter().any(|tally| tally.counter == var);
    for (room, rule) in model.automatic() {
        for &assign in rule.assigns.iter().filter(|it| !is_tally(it.var())) {
            rooms.entry(assign.var()).or_default().insert(room);
            match assign {
                Assign::Add(var, amount)
                    if *stepped.entry(var).or_insert(amount.signum()) == amount.signum() => {}
                _ => _ = rewound.insert(assign.var()),
            }
        }
    }
    for (var, rooms) in rooms {
        let variable = &mut model.variables[var.index()];
        variable.ticks =
            rooms.contains(&None) || (rooms.len() >= CLOCK_ROOMS && variable.places.is_none());
        variable.is_clock = variable.ticks && !rewound.contains(&var);
    }
    let counters = model.live().filter(|var| model[*var].ticks && stepped.contains_key(var));
    let mut timers = counters.map(|counter| vec![counter]).collect_vec();
    let digits = model.live().filter(|&var| model[var].ticks && model[var].size == 2).collect_vec();
    if model.each_turn.is_empty() && digits.len() >= CLOCK_DIGITS {
        digits.iter().for_each(|digit| model.variables[digit.index()].is_clock = true);
        timers.push(digits);
    }
    model.timers = timers;
}
