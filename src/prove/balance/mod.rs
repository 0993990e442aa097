//! Proofs by counting: whatever is used up must first be there, or be made.
//!
//! In any play each rule fires some number of times. What those firings add to an account, at the very
//! most, must take it from where it starts to where it ends. That is a system of linear demands (the
//! *state equation*), and if no numbers meet them all, there is no such play. So three treasures do not
//! fill four shelves, and five pence do not buy two things at three.

mod account;
mod inequality;
mod simplex;

use itertools::Itertools;

use super::lower::{Exit, Model, Var};
use super::relax::{Bits, Flow, Node, Reader, Relaxation};
use super::{Budget, Unsettled};
use account::Account;
pub(super) use account::Firing;
pub(super) use inequality::{Inequality, Separator};
use simplex::{Answer, Demand};

/// For each account, that the firings do not overdraw what it has at the `start`.
fn demands(
    model: &Model,
    (accounts, firings): (&[Account], &[Firing]),
    start: &[u64],
    budget: &mut Budget,
) -> Result<Vec<Demand>, Unsettled> {
    let written = |(at, (rule, _)): (usize, &Firing)| {
        rule.assigns.iter().map(|it| (it.var(), at)).unique().collect_vec()
    };
    // What a rule does as it ends the game counts for nothing.
    let going_on =
        firings.iter().enumerate().filter(|(_, it)| !matches!(it.0.exit, Exit::End { .. }));
    let writers = going_on.flat_map(written).into_group_map();
    let demand = |&account: &Account| {
        let writers = writers.get(&account.var()).map_or(&[][..], Vec::as_slice);
        budget.spend(1 + writers.len() * (2 + model.variables.len() / 16))?;
        let gains = writers.iter().map(|&at| (at, account.gain(model, &firings[at])));
        let least = -account.balance(model, model.get(start, account.var()));
        Ok(Demand { factors: gains.filter(|it| it.1 != 0).collect(), least })
    };
    accounts.iter().map(demand).collect()
}

/// False proves that no play from `state` can afford a win, even with the `granted` times. The
/// relaxation says which rules can fire at all, and what every win must bring about.
pub(super) fn may_win(
    (relaxation, flow): (&mut Relaxation, &Flow),
    (state, granted): (&[u64], &[Node]),
    budget: &mut Budget,
) -> Result<bool, Unsettled> {
    relaxation.explore_granting(state, granted, budget)?;
    let (model, firings) = (relaxation.model, possible_firings(relaxation, budget)?);
    let accounts = Account::all(model);
    let mut demands = demands(model, (&accounts, &firings), state, budget)?;
    // To win is one more unknown for each rule that can, and takes from each account what it needs.
    let wins = firings.iter().filter(|it| model.wins_by(it.0)).zip(firings.len()..).collect_vec();
    for (demand, account) in demands.iter_mut().zip(&accounts) {
        let needing = wins.iter().filter(|(win, _)| model.reads(&win.0.test, account.var()));
        let needs = needing.map(|&(win, at)| (at, -account.least(model, win)));
        demand.factors.extend(needs.filter(|it| it.1 != 0));
    }
    demands.push(Demand { factors: wins.iter().map(|it| (it.1, 1)).collect(), least: 1 });
    for (var, (low, high)) in relaxation.landmarks(budget)? {
        budget.spend(firings.len() / 4)?;
        let bits = Reader(model).between(var, low, high);
        let makers = firings.iter().positions(|it| may_make(model, it, (var, bits)));
        demands.push(Demand { factors: makers.map(|at| (at, 1)).collect(), least: 1 });
    }
    loop {
        let Answer::Met(repeated) = simplex::solve(&demands, budget)? else { return Ok(false) };
        // The numbers may ask twice for what the map allows only once.
        let known = demands.len();
        for line in repeated.into_iter().filter_map(|at| firings.get(at)?.0.line).unique() {
            if flow.fires_once(line, budget)? {
                let rules = firings.iter().positions(|it| it.0.line == Some(line));
                demands.push(Demand { factors: rules.map(|at| (at, -1)).collect(), least: -1 });
            }
        }
        if demands.len() == known {
            return Ok(true);
        }
    }
}

fn may_make(model: &Model, firing @ (rule, _): &Firing, (var, bits): (Var, Bits)) -> bool {
    let is_written = match rule.exit {
        Exit::Room(_) if var == Var::PLAYER => true,
        _ => rule.assigns.iter().any(|it| it.var() == var),
    };
    is_written && account::values_after(model, firing)[var] & bits != 0
}

fn possible_firings<'m>(
    relaxation: &Relaxation<'m>,
    budget: &mut Budget,
) -> Result<Vec<Firing<'m>>, Unsettled> {
    let (model, reached) = (relaxation.model, relaxation.reached_values());
    let commands = model.move_ids().filter(|&id| relaxation.reaches(relaxation.node_of(id)));
    let rules = commands.map(|id| (model[id].room, &model[id].rule)).chain(model.automatic());
    let (reader, mut firings) = (Reader(model), Vec::new());
    for (room, rule) in rules {
        budget.spend(3 + model.variables.len() / 16)?;
        let mut before = reached.clone();
        before[Var::PLAYER] &=
            room.map_or(Bits::MAX, |it| reader.bit(Var::PLAYER, it.index() as u32));
        if before[Var::PLAYER] != 0 && reader.narrow(&rule.test, true, &mut before) {
            firings.push((rule, before));
        }
    }
    Ok(firings)
}
