//! The game with time enough: a clock that would reach its end goes into *overtime* instead.
//!
//! Every earlier value comes and goes as it did, so a shop that shuts at three stays shut and the
//! postman calls once. Overtime reads as the last value before the end, except that what is tied to
//! that very value does not happen again.

use itertools::Itertools;

use super::{Assign, Model, Test, Var, forced, tally};
use crate::prove::{Budget, Unsettled};
use crate::world::Name;

/// A counter that turns step, and which way it runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub(crate) var: Var,
    pub(crate) rises: bool,
    last: u32,
}

impl Clock {
    /// None for anything else. One that turns step both ways runs away from where it starts.
    pub(crate) fn of(model: &Model, var: Var) -> Option<Self> {
        let Some(Name::Counter(_)) = model[var].name else { return None };
        let assigns = model.automatic().flat_map(|(_, rule)| &rule.assigns);
        let rising = assigns.filter_map(|&assign| match assign {
            Assign::Add(stepped, amount) if stepped == var => Some(amount > 0),
            _ => None,
        });
        let last = model[var].size - 1;
        let rises = match rising.unique().collect_vec()[..] {
            [] => return None,
            [rises] => rises,
            _ => 2 * model[var].start < last,
        };
        (last > 0).then_some(Self { var, rises, last })
    }

    /// How far it has run at this value. The mapping is its own inverse.
    pub(crate) fn elapsed(self, value: u32) -> u32 {
        if self.rises { value } else { self.last - value }
    }

    pub(crate) fn end(self) -> u32 {
        self.elapsed(self.last)
    }

    pub(crate) fn last_before_end(self) -> u32 {
        self.elapsed(self.last - 1)
    }

    /// The first and the last elapsed time in the range that `leaf` asks of this clock.
    fn window(self, leaf: &Test) -> Option<(u32, u32)> {
        let Test::Within { var, low, high, .. } = *leaf else { return None };
        let ends = || [low, high].map(|value| self.elapsed(value));
        (var == self.var).then(ends).map(|[a, b]| (a.min(b), a.max(b)))
    }

    /// The elapsed times, short of the end, at which `test` may begin to come out otherwise.
    pub(crate) fn thresholds(self, test: &Test) -> Vec<u32> {
        let mut thresholds = Vec::new();
        test.each_leaf(&mut |leaf| {
            thresholds.extend(self.window(leaf).into_iter().flat_map(|(from, to)| [from, to + 1]));
        });
        thresholds.retain(|time| (1..self.last).contains(time));
        thresholds
    }

    /// Whether no need tells apart two values short of its end.
    pub(crate) fn is_only_its_end_read(self, model: &Model) -> bool {
        let mut tests = model.rules().map(|rule| &rule.test).chain([&model.dark]);
        tests.all(|test| self.thresholds(test).is_empty())
    }

    /// A leaf as it reads once the value of the end stands for overtime.
    fn in_overtime(self, leaf: &Test) -> Test {
        let (Some((from, to)), &Test::Within { var, holds, .. }) = (self.window(leaf), leaf) else {
            return leaf.clone();
        };
        if from == self.last {
            return Test::constant(!holds);
        }
        if to != self.last - 1 {
            return leaf.clone();
        }
        if from == 0 {
            return Test::constant(holds);
        }
        if from == to {
            return leaf.clone();
        }
        let (a, b) = (self.elapsed(from), self.end());
        Test::Within { var, low: a.min(b), high: a.max(b), holds }
    }
}

/// Makes the value of the clock's end stand for overtime, so that the end itself never comes.
pub(super) fn extend(model: &mut Model, clock: Clock) {
    let rewritten = |test: &Test| test.with_leaves(&|leaf| clock.in_overtime(leaf));
    model.dark = rewritten(&model.dark);
    model.rules_mut().for_each(|rule| rule.test = rewritten(&rule.test));
}

impl Model {
    pub(crate) fn clocks(&self) -> impl Iterator<Item = Clock> {
        self.timers.iter().filter_map(|timer| Clock::of(self, timer[0]))
    }

    /// With the same moves and the same states, but with time enough on these clocks.
    pub(crate) fn with_overtime(
        &self,
        clocks: &[Clock],
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        budget.spend(Budget::STORED_STEP * self.rules().count())?;
        let mut model = self.clone();
        clocks.iter().for_each(|&clock| extend(&mut model, clock));
        forced::bound_chains(&mut model);
        model.tallies = tally::find(&model, budget)?;
        model.index_moves();
        Ok(model)
    }
}
