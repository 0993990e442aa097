//! Whether some linear demands can all be met, by the dual simplex method.
//!
//! It works in integers and counts its work, so an answer is exact, and the same on every machine.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::prove::{Budget, Unsettled};

/// The unknowns, each times its factor, add up to `least` or more. No unknown is negative.
pub(super) struct Demand {
    pub(super) factors: Vec<(usize, i64)>,
    pub(super) least: i64,
}

/// The surpluses come first, so that a pivot takes back an earlier choice before it makes another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    /// By how much a demand is exceeded.
    Surplus(usize),
    Given(usize),
}

/// An equation. Its `basic` unknown has a positive factor, and stands in no other.
#[derive(Clone)]
struct Row {
    basic: Unknown,
    factors: BTreeMap<Unknown, i64>,
    total: i64,
}

impl Row {
    fn of(at: usize, demand: &Demand) -> Self {
        let given = demand.factors.iter().map(|&(it, factor)| (Unknown::Given(it), -factor));
        let basic = Unknown::Surplus(at);
        Self { basic, factors: given.chain([(basic, 1)]).collect(), total: -demand.least }
    }

    fn divide(&mut self, divisor: i64) {
        self.factors.values_mut().chain([&mut self.total]).for_each(|it| *it /= divisor);
    }

    /// Takes the basic unknown of `pivot` out of it. None if the numbers grow too large.
    fn eliminate(&mut self, pivot: &Self) -> Option<()> {
        let (own, other) = (self.factors[&pivot.basic], pivot.factors[&pivot.basic]);
        for number in self.factors.values_mut().chain([&mut self.total]) {
            *number = number.checked_mul(other)?;
        }
        for (&unknown, factor) in &pivot.factors {
            let number = self.factors.entry(unknown).or_default();
            *number = number.checked_sub(factor.checked_mul(own)?)?;
        }
        self.total = self.total.checked_sub(pivot.total.checked_mul(own)?)?;
        self.factors.retain(|_, factor| *factor != 0);
        self.divide(self.factors.values().fold(self.total, |all, &it| num_integer::gcd(all, it)));
        Some(())
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// With the unknowns that are above one, in one way of meeting them.
    Met(Vec<usize>),
    /// With a weight for each demand, such that their sum plainly cannot be met (Farkas' lemma).
    Refuted(Vec<i64>),
}

pub(super) fn solve(demands: &[Demand], budget: &mut Budget) -> Result<Answer, Unsettled> {
    let mut rows = demands.iter().enumerate().map(|(at, it)| Row::of(at, it)).collect_vec();
    budget.spend(rows.iter().map(|row| 4 + row.factors.len()).sum())?;
    // Always to take the least is Bland's rule, which cannot go round in a circle.
    while let Some(row) = rows.iter_mut().filter(|it| it.total < 0).min_by_key(|it| it.basic) {
        let Some((&entering, _)) = row.factors.iter().find(|it| *it.1 < 0) else {
            let weight = |at| row.factors.get(&Unknown::Surplus(at)).copied().unwrap_or(0);
            let weights = (0..demands.len()).map(weight).collect_vec();
            return if refutes(&weights, demands) {
                Ok(Answer::Refuted(weights))
            } else {
                Err(Unsettled::Rejected)
            };
        };
        row.divide(-1);
        row.basic = entering;
        let pivot = row.clone();
        budget.spend(4 + rows.len() / 4)?;
        for row in rows.iter_mut().filter(|it| it.basic != entering) {
            if row.factors.contains_key(&entering) {
                budget.spend(1 + (row.factors.len() + 3 * pivot.factors.len()) / 4)?;
                row.eliminate(&pivot).ok_or(Unsettled::Unsuited)?;
            }
        }
    }
    let above_one = rows.iter().filter_map(|row| match row.basic {
        Unknown::Given(at) if row.total > row.factors[&row.basic] => Some(at),
        _ => None,
    });
    Ok(Answer::Met(above_one.collect()))
}

/// The weighted sum asks for more than nothing, of unknowns that can only take away.
fn refutes(weights: &[i64], demands: &[Demand]) -> bool {
    let weighted = || weights.iter().map(|&it| i128::from(it)).zip(demands);
    let terms = weighted().flat_map(|(weight, demand)| {
        demand.factors.iter().map(move |&(it, factor)| (it, weight * i128::from(factor)))
    });
    weights.iter().all(|&it| it >= 0)
        && terms.into_grouping_map().sum().values().all(|&it| it <= 0)
        && weighted().map(|(weight, it)| weight * i128::from(it.least)).sum::<i128>() > 0
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn demand(factors: &[i64], least: i64) -> Demand {
        Demand {
            factors: factors.iter().copied().enumerate().filter(|it| it.1 != 0).collect(),
            least,
        }
    }

    #[test]
    fn five_pence_do_not_buy_two_things_at_three() {
        let purse =
            |pence: i64| [demand(&[1, 0], 1), demand(&[0, 1], 1), demand(&[-3, -3], -pence)];
        assert_eq!(solve(&purse(5), &mut Budget::unlimited()), Ok(Answer::Refuted(vec![3, 3, 1])));
        assert_eq!(solve(&purse(6), &mut Budget::unlimited()), Ok(Answer::Met(Vec::new())));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn demands_are_refuted_once_one_asks_too_much(
            rows in vec(vec(-3i64..4, 5), 1..7),
            point in vec(0i64..4, 5),
        ) {
            let value = |row: &[i64]| row.iter().zip(&point).map(|(a, b)| a * b).sum::<i64>();
            let mut demands = rows.iter().map(|row| demand(row, value(row))).collect_vec();
            prop_assert!(matches!(solve(&demands, &mut Budget::unlimited()), Ok(Answer::Met(_))));
            let opposite = (0..5).map(|at| -rows.iter().map(|row| row[at]).sum::<i64>()).collect_vec();
            demands.push(demand(&opposite, value(&opposite) + 1));
            prop_assert!(matches!(solve(&demands, &mut Budget::unlimited()), Ok(Answer::Refuted(_))));
        }
    }
}
