//! What counting says of every state: the money in the purse and the price of all that was bought come
//! to no less than there was at first.

use itertools::Itertools;

use super::cube::{Literal, bit, singles};
use crate::prove::balance::Inequality;
use crate::prove::lower::{Model, Var};
use crate::prove::relax::{Bits, Values};

/// The weights of the values in a state add up to no more than `most`.
#[derive(Clone)]
pub(super) struct Limit {
    /// No two are of one variable.
    pub(super) terms: Vec<Term>,
    pub(super) most: i64,
}

#[derive(Clone)]
pub(super) struct Term {
    pub(super) var: Var,
    /// By value.
    pub(super) weights: Vec<i64>,
}

impl Term {
    pub(super) fn weight(&self, value: Bits) -> i64 {
        self.weights[value.trailing_zeros() as usize]
    }

    fn least(&self, values: &Values) -> Option<i64> {
        singles(values[self.var]).map(|it| self.weight(it)).min()
    }

    fn at_most(&self, most: i64) -> Bits {
        self.weights.iter().positions(|&it| it <= most).map(|it| bit(it as u32)).sum()
    }
}

impl Limit {
    pub(super) fn new(model: &Model, Inequality { terms, most }: Inequality) -> Self {
        let by_variable = terms.into_iter().chunk_by(|(account, _)| account.var());
        let terms = by_variable.into_iter().map(|(var, accounts)| {
            let accounts = accounts.collect_vec();
            let weight =
                |value| accounts.iter().map(|(it, weight)| weight * it.balance(model, value)).sum();
            Term { var, weights: (0..model[var].size).map(weight).collect() }
        });
        Self { terms: terms.collect(), most }
    }

    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    /// Leaves out values that weigh too much. Returns whether it did, or None if none are left.
    pub(super) fn narrow(&self, values: &mut Values) -> Option<bool> {
        let least: Vec<i64> =
            self.terms.iter().map(|it| it.least(values)).collect::<Option<_>>()?;
        let spare = Some(self.most - least.iter().sum::<i64>()).filter(|&it| it >= 0)?;
        let mut is_news = false;
        for (term, least) in self.terms.iter().zip(least) {
            let light = term.at_most(least + spare);
            is_news |= values[term.var] & !light != 0;
            values[term.var] &= light;
        }
        Some(is_news)
    }

    /// If the state weighs too much, some values among `values` that would make it lighter.
    pub(super) fn doubt(&self, model: &Model, values: &Values, state: &[u64]) -> Option<Literal> {
        let weight = |term: &Term| term.weights[model.get(state, term.var) as usize];
        if self.terms.iter().map(weight).sum::<i64>() <= self.most {
            return None;
        }
        let heavy = self.terms.iter().find(|it| it.least(values) < Some(weight(it)))?;
        Some((heavy.var, heavy.at_most(weight(heavy) - 1)))
    }
}
