//! The order of the levels, which decides how large the diagrams grow and nothing else.
//!
//! What every turn touches lies lowest, so that walking about is settled once and shared. Above
//! it, variables that meet in events lie near each other.

use itertools::Itertools;

use super::events::Events;
use crate::prove::lower::{Model, Var};
use crate::prove::relax::Relaxation;
use crate::prove::{Budget, Unsettled};

const ROUNDS: usize = 4;
/// The most that sifting may spend. A turn that is too short for it is given up, since the order is
/// kept for every later one.
const FOR_SIFTING: u64 = 2_000_000;

/// The variables, from the top level down.
pub(super) fn order(
    model: &Model,
    all: &Events,
    budget: &mut Budget,
) -> Result<Vec<usize>, Unsettled> {
    let mut low = vec![all.phase, all.goal, Var::PLAYER.index()];
    low.extend(
        model.live().filter(|&var| model[var].ticks && model[var].places.is_none()).map(Var::index),
    );
    for rule in &model.each_turn {
        rule.test.each_variable(&model.dark, &mut |var| low.push(var.index()));
        low.extend(rule.assigns.iter().map(|assign| assign.var().index()));
    }
    low.push(Var::CARRIED.index());
    let is_level = |var: &usize| all.classes[*var].len() > 1 || *var == all.phase;
    let low = low.into_iter().filter(is_level).unique().collect_vec();
    let is_high = |var: &usize| is_level(var) && !low.contains(var);
    let groups =
        all.events.iter().map(|event| event.locals.keys().copied().filter(is_high).collect_vec());
    let groups = groups.filter(|group| group.len() > 1).unique().collect_vec();
    // A win's relaxed plan lists each errand with all that it calls for. Puzzles keep their own order.
    let errands =
        if model.live().any(|var| model[var].name.is_some() && model[var].places.is_some()) {
            errands(model, budget)?
        } else {
            Vec::new()
        };
    let others = groups
        .iter()
        .sorted_by_key(|group| group.len() > 8)
        .flatten()
        .copied()
        .chain(0..all.classes.len());
    let mut high = errands.into_iter().rev().chain(others).filter(is_high).unique().collect_vec();
    budget.attempt(FOR_SIFTING, |budget| {
        (0..ROUNDS).try_for_each(|_| sift(&mut high, &groups, all.classes.len(), budget))
    })?;
    Ok(low.into_iter().chain(high).rev().collect())
}

fn errands(model: &Model, budget: &mut Budget) -> Result<Vec<usize>, Unsettled> {
    let (mut relaxation, mut variables) = (Relaxation::new(model, budget)?, Vec::new());
    relaxation.explore(&model.start(), budget)?;
    for (id, _) in relaxation.plan(relaxation.win).unwrap_or_default().moves {
        variables.extend(model[id].rule.assigns.iter().map(|assign| assign.var().index()));
    }
    Ok(variables)
}

/// Moves each variable to wherever its groups are least spread. Small groups weigh most.
fn sift(
    order: &mut Vec<usize>,
    groups: &[Vec<usize>],
    variables: usize,
    budget: &mut Budget,
) -> Result<(), Unsettled> {
    let mut positions = vec![0; variables];
    for var in order.clone() {
        let from = order.iter().position(|&it| it == var).unwrap_or_default();
        budget.spend(order.len() + groups.iter().map(Vec::len).sum::<usize>() / 4)?;
        order.remove(from);
        order.iter().enumerate().for_each(|(position, &var)| positions[var] = position);
        // The cost of putting it before each position, as differences from the one before.
        let mut slopes = vec![0i64; order.len() + 2];
        let mut first = 0;
        for group in groups {
            let weight = (720 / (group.len() * (group.len() - 1) / 2)).max(1) as i64;
            let Some((low, high)) = group
                .iter()
                .filter(|&&it| it != var)
                .map(|&it| positions[it])
                .minmax()
                .into_option()
            else {
                continue;
            };
            if group.contains(&var) {
                first += weight * low as i64;
                slopes[1..=low].iter_mut().for_each(|slope| *slope -= weight);
                slopes[high + 2..].iter_mut().for_each(|slope| *slope += weight);
            } else {
                slopes[low + 1] += weight;
                slopes[high + 1] -= weight;
            }
        }
        let costs = slopes[..=order.len()].iter().scan(first, |cost, slope| {
            *cost += slope;
            Some(*cost)
        });
        let best = costs.enumerate().min_by_key(|&(to, cost)| (cost, to.abs_diff(from)));
        order.insert(best.map_or(from, |(to, _)| to), var);
    }
    Ok(())
}
