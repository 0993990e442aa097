//! Counters that always equal a sum of facts: what is carried, treasures banked, circuits in use.

use itertools::Itertools;

use super::cube::{Literal, bit, everything, holds};
use super::limit::{Limit, Term};
use crate::prove::lower::{Assign, Exit, Model, Rule, Test, Var};
use crate::prove::relax::{Bits, Reader, Values};

pub(super) struct Sum {
    pub(super) counter: Var,
    base: i64,
    /// Each adds its weight while it holds. No two are of one variable.
    pub(super) terms: Vec<(Literal, i64)>,
}

impl Sum {
    /// With the base that makes it true at the start.
    pub(super) fn new(model: &Model, counter: Var, terms: Vec<(Literal, i64)>) -> Self {
        let (start, mut sum) = (model.start(), Self { counter, base: 0, terms });
        sum.base = i64::from(model.get(&start, counter)) - sum.value_in(model, &start);
        sum
    }

    /// Every assignment keeps this one true.
    pub(super) fn of_carried(model: &Model) -> Self {
        let term = |var: Var| match &model[var] {
            it if it.is_worn => Some(((var, bit(1)), -1)),
            it if it.places.is_some() && var != Var::PLAYER => Some(((var, bit(model.held)), 1)),
            _ => None,
        };
        Self::new(model, Var::CARRIED, model.live().filter_map(term).collect())
    }

    /// That the counter is no more than the sum, and no less.
    pub(super) fn limits(&self, model: &Model) -> [Limit; 2] {
        [1, -1].map(|sign: i64| {
            let term = |var: Var, weight: &dyn Fn(u32) -> i64| Term {
                var,
                weights: (0..model[var].size).map(|it| sign * weight(it)).collect(),
            };
            let facts = self.terms.iter().map(|&((var, bits), weight)| {
                term(var, &|it| -weight * i64::from(bits & bit(it) != 0))
            });
            Limit {
                terms: facts.chain([term(self.counter, &i64::from)]).collect(),
                most: sign * self.base,
            }
        })
    }

    pub(super) fn value_in(&self, model: &Model, state: &[u64]) -> i64 {
        let holding = self.terms.iter().filter(|it| holds(model, &[it.0], state));
        self.base + holding.map(|it| it.1).sum::<i64>()
    }

    /// The terms that may hold and may fail.
    pub(super) fn open_terms<'a>(
        &'a self,
        values: &'a Values,
    ) -> impl Iterator<Item = (Literal, i64)> {
        self.terms.iter().copied().filter(|&(literal, _)| truth(literal, values).is_none())
    }

    /// Leaves out values that cannot add up. Returns whether it did, or None if none are left.
    pub(super) fn narrow(&self, values: &mut Values) -> Option<bool> {
        let sure = self.terms.iter().filter(|it| truth(it.0, values) == Some(true));
        let sure = self.base + sure.map(|it| it.1).sum::<i64>();
        let (low, high) = (self.open_terms(values))
            .fold((sure, sure), |(low, high), it| (low + it.1.min(0), high + it.1.max(0)));
        let possible = (low.max(0)..=high.min(127)).fold(0, |bits: Bits, it| bits | bit(it as u32));
        let counter = Some(values[self.counter] & possible).filter(|&bits| bits != 0)?;
        let mut is_news = std::mem::replace(&mut values[self.counter], counter) != counter;
        let (least, most) = (i64::from(counter.trailing_zeros()), i64::from(counter.ilog2()));
        for &((var, bits), weight) in &self.terms {
            let must_be_high = match truth((var, bits), values) {
                None if low + weight.abs() > most => false,
                None if high - weight.abs() < least => true,
                _ => continue,
            };
            values[var] &= if must_be_high == (weight > 0) { bits } else { !bits };
            is_news = true;
        }
        Some(is_news)
    }

    /// Whether a rule leaves it true, if it fires in a state among `before`.
    pub(super) fn is_kept_by(&self, model: &Model, rule: &Rule, before: &Values) -> bool {
        let (mut after, mut steps) = (before.clone(), Vec::new());
        for &assign in &rule.assigns {
            match assign {
                Assign::Add(var, amount) if var == self.counter => steps.push(i64::from(amount)),
                _ if assign.var() == self.counter => return false,
                _ => Reader(model).assign(assign, true, &mut after),
            }
        }
        let written =
            self.terms.iter().filter(|it| rule.assigns.iter().any(|by| by.var() == it.0.0));
        let change = |&(literal, weight): &(Literal, i64)| {
            Some(weight * (i64::from(truth(literal, &after)?) - i64::from(truth(literal, before)?)))
        };
        let (step, old) = (steps.iter().sum::<i64>(), before[self.counter]);
        // A counter stops at its bounds, and a sum would not.
        let weights = || self.terms.iter().map(|it| it.1);
        let lowest = self.base + weights().filter(|&it| it < 0).sum::<i64>();
        let highest = self.base + weights().filter(|&it| it > 0).sum::<i64>();
        let fits = lowest.max(i64::from(old.trailing_zeros()) + step) >= 0
            && highest.min(i64::from(old.ilog2()) + step) < i64::from(model[self.counter].size);
        matches!(rule.exit, Exit::End { .. })
            || (steps.len() < 2 && fits && written.map(change).sum::<Option<i64>>() == Some(step))
    }
}

/// The numbers of things that may be in hand.
pub(super) fn possibly_carried(model: &Model) -> Bits {
    everything(model)[Var::CARRIED] & Bits::MAX >> 127u32.saturating_sub(most_carried(model))
}

/// No more than this is ever carried. A thing that comes only into hands that are not full, and
/// comes alone, keeps the number of such things within the limit. Each other may add one.
fn most_carried(model: &Model) -> u32 {
    let Test::Within { low: limit, .. } = model.hands_are_full else { return u32::MAX };
    let may_fill_a_hand = |assign: &&Assign| match **assign {
        Assign::Set(var, place) => model[var].places.is_some() && place == model.held,
        Assign::Copy(_, from) => {
            model[from].places.as_ref().is_some_and(|it| it[model.held as usize])
        }
        Assign::Add(..) => false,
    };
    let needs_room = |test: &Test| match *test {
        Test::Within { var: Var::CARRIED, high, holds: true, .. } => high < limit,
        _ => *test == model.hands_are_full.negated(),
    };
    let gifts = model.rules().flat_map(|rule| {
        let gains = rule.assigns.iter().filter(may_fill_a_hand).map(|it| it.var());
        gains.skip(usize::from(rule.test.conjuncts().iter().any(needs_room)))
    });
    let wearables = model.live().filter(|&var| model[var].is_worn).count();
    limit.max(model[Var::CARRIED].start) + (gifts.unique().count() + wearables) as u32
}

fn truth((var, bits): Literal, values: &Values) -> Option<bool> {
    let may_hold = values[var] & bits != 0;
    (may_hold != (values[var] & !bits != 0)).then_some(may_hold)
}
