//! Guesses a sum for a counter whose deeds leave no one fact behind: the tar that is spread was sap
//! before, and a tree before that. A guess is checked before it is believed.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cube::{Literal, bit};
use super::sums::{Sum, truth};
use crate::prove::lower::{Assign, Model, Rule, Var};
use crate::prove::relax::{Reader, Values};

const LONGEST_LINEAGE: usize = 5;

/// The weights of these variables, each times its factor, add up to the total.
struct Equation {
    factors: Vec<(Var, i64)>,
    total: i64,
}

/// Each firing is a rule, with the states in which it may fire.
pub(super) fn guess(model: &Model, counter: Var, firings: &[(&Rule, Values)]) -> Option<Sum> {
    let deeds = firings.iter().map(|it| it.0).filter(|rule| step(rule, counter) != Some(0));
    let done = deeds.flat_map(|rule| &rule.assigns).collect_vec();
    let literal = |var: Var| -> Option<Literal> {
        let left_by_a_deed = done.iter().find_map(|&&assign| match assign {
            Assign::Set(it, value) if it == var => Some(value),
            _ => None,
        });
        match model[var].places {
            _ if [counter, Var::PLAYER].contains(&var) => None,
            Some(_) => Some((
                var,
                bit(left_by_a_deed.filter(|&it| it != model.held).unwrap_or(model.nowhere())),
            )),
            None => (model[var].size == 2).then_some((var, bit(1))),
        }
    };
    let (mut equations, mut weights) = (Vec::new(), FxHashMap::default());
    for (rule, before) in firings {
        let (mut after, mut factors) = (before.clone(), Vec::new());
        rule.assigns.iter().for_each(|&it| Reader(model).assign(it, true, &mut after));
        for fact in rule.assigns.iter().map(|it| it.var()).unique().filter_map(literal) {
            match (truth(fact, before), truth(fact, &after)) {
                (Some(was), Some(is)) if was == is => {}
                (Some(_), Some(is)) => factors.push((fact.0, if is { 1 } else { -1 })),
                _ => _ = weights.insert(fact.0, 0),
            }
        }
        equations.push(Equation { factors, total: step(rule, counter)? });
    }
    solve(model, equations, &mut weights)?;
    let terms = weights.into_iter().filter(|it| it.1 != 0).sorted();
    let terms = terms.filter_map(|(var, weight)| Some((literal(var)?, weight))).collect_vec();
    (!terms.is_empty()).then(|| Sum::new(model, counter, terms))
}

/// None if the rule sets the counter outright.
fn step(rule: &Rule, counter: Var) -> Option<i64> {
    let step = |assign: &Assign| match *assign {
        Assign::Add(_, amount) => Some(i64::from(amount)),
        _ => None,
    };
    rule.assigns.iter().filter(|it| it.var() == counter).map(step).sum()
}

/// By substitution. Where that leaves a choice, an object counts for nothing sooner than a flag.
fn solve(
    model: &Model,
    mut equations: Vec<Equation>,
    weights: &mut FxHashMap<Var, i64>,
) -> Option<()> {
    loop {
        for Equation { factors, total } in &mut equations {
            factors.retain(|(var, factor)| {
                weights.get(var).map(|weight| *total -= weight * factor).is_none()
            });
        }
        if equations.iter().any(|it| it.factors.is_empty() && it.total != 0) {
            return None;
        }
        equations.retain(|it| !it.factors.is_empty());
        let Some(easiest) = equations.iter().min_by_key(|it| (it.factors.len() > 1, it.total == 0))
        else {
            return Some(());
        };
        match easiest.factors[..] {
            [(var, factor)] => weights.insert(var, easiest.total * factor),
            _ => weights
                .insert(easiest.factors.iter().max_by_key(|it| model[it.0].places.is_some())?.0, 0),
        };
    }
}

/// For each thing that is made from another, the facts by which to see that it is made only once:
/// whether it is there, whether what it is made from is, and so on back.
pub(super) fn lineages(model: &Model, firings: &[(&Rule, Values)]) -> Vec<Vec<Literal>> {
    let nowhere = model.nowhere();
    let is_used_up = |assign: &Assign| matches!(*assign, Assign::Set(var, to) if model[var].places.is_some() && to == nowhere);
    let makes = |(rule, before): &(&Rule, Values), thing: Var| {
        model[thing].places.is_some()
            && before[thing] & bit(nowhere) != 0
            && rule.assigns.iter().any(|it| it.var() == thing && !is_used_up(it))
    };
    let lineage = |thing: Var| {
        let (mut vars, mut at) = (vec![thing], 0);
        while let Some(&made) = vars.get(at) {
            let assigns = firings.iter().filter(|it| makes(it, made)).flat_map(|it| &it.0.assigns);
            let sources = assigns.filter(|it| is_used_up(it) || model[it.var()].size == 2);
            vars = vars
                .into_iter()
                .chain(sources.map(|it| it.var()))
                .unique()
                .take(LONGEST_LINEAGE)
                .collect();
            at += 1;
        }
        let fact = |var: Var| (var, bit(if model[var].places.is_some() { nowhere } else { 1 }));
        vars.into_iter().map(fact).collect_vec()
    };
    let is_in_doubt =
        |&thing: &Var| firings.iter().any(|it| makes(it, thing) && it.1[thing] != bit(nowhere));
    model.live().filter(is_in_doubt).map(lineage).filter(|facts| facts.len() > 2).collect()
}
