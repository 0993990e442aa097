//! What the passing of turns changes. What `find` finds decides how a search goes about its work and
//! how a trap is worded, but never an answer.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assign, Model, Var};

/// What FORCED lines change in so many rooms comes of walking about, and not of going to one place.
const CLOCK_ROOMS: usize = 3;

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
    // Without counters, time is kept in flags that FORCED lines both test and change.
    let mut tested = FxHashSet::default();
    for rule in model.forced.iter().flatten() {
        rule.test.each_variable(&model.dark, &mut |var| _ = tested.insert(var));
    }
    let is_digit = |var: &Var| model[*var].ticks && model[*var].size == 2 && tested.contains(var);
    let digits = model.live().filter(is_digit).collect_vec();
    if model.each_turn.is_empty() && digits.len() > 1 {
        digits.iter().for_each(|digit| model.variables[digit.index()].is_clock = true);
        timers.push(digits);
    }
    model.timers = timers;
}
