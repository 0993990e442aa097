//! Invariants that come of counting. The refutation of a state is one: it weighs the accounts so that
//! no rule adds to their sum, and that state has more than the start.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::simplex::{self, Answer, Demand};
use super::{Account, Firing};
use crate::prove::lower::Model;
use crate::prove::relax::Values;
use crate::prove::{Budget, Unsettled};

/// The accounts, each times its weight, add up to no more than `most`.
pub(in crate::prove) struct Inequality {
    pub(in crate::prove) terms: Vec<(Account, i64)>,
    pub(in crate::prove) most: i64,
}

pub(in crate::prove) struct Separator {
    accounts: Vec<Account>,
    /// By account, that it is never overdrawn.
    demands: Vec<Demand>,
    /// The balances that counting is known to allow.
    affordable: FxHashSet<Vec<i64>>,
}

impl Separator {
    /// The firings must cover all that play from the start can do.
    pub(in crate::prove) fn new(
        model: &Model,
        firings: &[Firing],
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let accounts = Account::all(model);
        let demands = super::demands(model, (&accounts, firings), &model.start(), budget)?;
        Ok(Self { accounts, demands, affordable: FxHashSet::default() })
    }

    /// One that play never breaks, and that each of these states does.
    pub(in crate::prove) fn separate(
        &mut self,
        model: &Model,
        states: &Values,
        budget: &mut Budget,
    ) -> Result<Option<Inequality>, Unsettled> {
        budget.spend(4 * self.accounts.len())?;
        let balances = self.accounts.iter().map(|it| it.least_among(model, states)).collect_vec();
        if self.affordable.contains(&balances) {
            return Ok(None);
        }
        let raised = |(it, balance): (&Demand, &i64)| Demand {
            factors: it.factors.clone(),
            least: it.least + balance,
        };
        let demands = self.demands.iter().zip(&balances).map(raised).collect_vec();
        let Answer::Refuted(weights) = simplex::solve(&demands, budget)? else {
            self.affordable.insert(balances);
            return Ok(None);
        };
        let most = self.demands.iter().zip(&weights).map(|(it, weight)| -it.least * weight).sum();
        let terms = self.accounts.iter().copied().zip(weights).filter(|it| it.1 != 0);
        Ok(Some(Inequality { terms: terms.collect(), most }))
    }
}
