//! Names what a trap has cost: the first thing that a win needs and can no longer have.

use itertools::Itertools;

use super::{Loss, Trap};
use crate::prove::lower::{Assign, Model, MoveId, Rule, Test, Var};
use crate::prove::relax::Relaxation;
use crate::prove::search::{self, Aim};
use crate::prove::win::moves_of;
use crate::prove::{Budget, Exhausted, Witness};
use crate::world::{LineId, Name};

const MOST_LOSSES: usize = 3;

/// A variable that a line of a win tests.
struct Demand {
    var: Var,
    line: LineId,
    /// The relaxation could meet it before the move, and cannot after.
    is_lost: bool,
    /// The player may still get to where the line is.
    is_at_hand: bool,
}

pub(super) struct Explainer<'a> {
    pub(super) win: &'a Witness,
    pub(super) model: &'a Model,
    /// For before the move, and after it.
    pub(super) relaxations: [Relaxation<'a>; 2],
}

pub(super) fn explain(
    explainer: &mut Explainer,
    trap: &mut Trap,
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    let &mut Explainer { win, model, relaxations: [ref mut was, ref mut is] } = explainer;
    let moves = moves_of(model, &trap.witness, budget)?;
    let (&last, earlier) = moves.split_last().ok_or(Exhausted)?;
    let mut before = model.start();
    earlier.iter().try_for_each(|&id| model.step(&mut before, id, budget).map(drop))?;
    let mut after = before.clone();
    model.step(&mut after, last, budget)?;
    is.explore(&after, budget)?;
    let may_enter = |room: u32| is.may_be(Var::PLAYER, (room, room), true);
    trap.cause.is_one_way = !may_enter(model.get(&before, Var::PLAYER));

    // A win from just before the move shows best what the move took away.
    let aim = (Aim::WIN, was.win);
    let later = trap
        .cause
        .clock
        .is_none()
        .then(|| budget.share(2, |it| search::plan(model, was, &before, aim, it)).ok()?);
    let (plan, skipped) = match later.flatten() {
        Some(later) => ([earlier, &later].concat(), earlier.len()),
        None => (moves_of(model, win, budget)?, 0),
    };
    was.explore(&before, budget)?;
    let mut demands = Vec::new();
    for (rule, room) in fired(model, &plan, budget)?.into_iter().skip(skipped).flatten() {
        let Some(line) = rule.line else { continue };
        let mut note = |leaf: &Test| {
            if let Test::Within { var, low, high, holds } = *leaf {
                let is_lost =
                    was.may_be(var, (low, high), holds) && !is.may_be(var, (low, high), holds);
                demands.extend(model[var].name.map(|_| Demand {
                    var,
                    line,
                    is_lost,
                    is_at_hand: may_enter(room),
                }));
            }
        };
        rule.test.each_leaf(&mut note);
    }
    let is_changed = |var: Var| model.get(&before, var) != model.get(&after, var);
    let chosen = match trap.cause.clock {
        Some(clock) => about_clock(model, &demands, clock),
        None => blamed(model, &demands, &is_changed),
    };
    let loss = |it: &&Demand| Some(Loss { name: model[it.var].name?, needed_for: Some(it.line) });
    trap.cause.losses =
        chosen.iter().unique_by(|it| it.var).take(MOST_LOSSES).filter_map(loss).collect();
    // Nothing was lost but time.
    let running = model
        .live()
        .find(|&var| model[var].is_clock && is_changed(var))
        .and_then(|var| model[var].name);
    if let (true, false, Some(clock @ Name::Counter(_))) =
        (chosen.is_empty(), trap.cause.is_one_way, running)
    {
        trap.cause.clock = Some(clock);
    }
    Ok(())
}

/// For each move of a play, the rules that fire, each with the room where the move is made.
fn fired(
    model: &Model,
    play: &[MoveId],
    budget: &mut Budget,
) -> Result<Vec<Vec<(Rule, u32)>>, Exhausted> {
    let (mut state, mut all) = (model.start(), Vec::new());
    for &id in play {
        let (room, mut rules) = (model.get(&state, Var::PLAYER), Vec::<(Rule, u32)>::new());
        model.step_noting(&mut state, id, budget, &mut |rule, _| {
            if rules.last().is_none_or(|last| last.0.line != rule.line) {
                rules.push((rule.clone(), room));
            }
        })?;
        budget.spend(8 * rules.len())?;
        all.push(rules);
    }
    Ok(all)
}

/// What the move itself changed comes first; then what it put out of reach.
fn blamed<'d>(
    model: &Model,
    demands: &'d [Demand],
    is_changed: &dyn Fn(Var) -> bool,
) -> Vec<&'d Demand> {
    let is_object = |it: &Demand| model[it.var].places.is_some();
    let is_own_doing = |it: &Demand| is_changed(it.var) && !model[it.var].ticks;
    let having = |test: &dyn Fn(&Demand) -> bool| {
        Some(demands.iter().filter(|it| test(it)).collect_vec()).filter(|it| !it.is_empty())
    };
    let first_and_objects = |mut found: Vec<&'d Demand>| {
        let first = found[0].var;
        found.retain(|it| it.var == first || (is_object(it) && model[first].places.is_some()));
        found
    };
    let is_spent =
        |it: &Demand| is_own_doing(it) && matches!(model[it.var].name, Some(Name::Counter(_)));
    let is_gone_for_good = |it: &Demand| it.is_lost && is_own_doing(it);
    (having(&|it| is_gone_for_good(it) && it.is_at_hand))
        .or_else(|| {
            having(&|it| it.is_lost && it.is_at_hand && !model[it.var].ticks).map(first_and_objects)
        })
        .or_else(|| having(&is_gone_for_good))
        .or_else(|| having(&is_spent).map(|found| found.into_iter().rev().collect()))
        .or_else(|| having(&|it| it.is_lost).map(first_and_objects))
        .or_else(|| having(&is_own_doing))
        .unwrap_or_default()
}

/// A typed line that needs the clock itself, or what stops when it runs out.
fn about_clock<'d>(model: &Model, demands: &'d [Demand], clock: Name) -> Vec<&'d Demand> {
    let is_typed = |it: &&Demand| !model.automatic().any(|(_, rule)| rule.line == Some(it.line));
    let is_stopped_by_it = |var: Var| {
        let mut stoppers = model.each_turn.iter().filter(|rule| {
            rule.assigns.iter().any(|it| matches!(*it, Assign::Set(set, _) if set == var))
        });
        stoppers.any(|rule| {
            rule.test.conjuncts().iter().any(
                |part| matches!(*part, Test::Within { var, .. } if model[var].name == Some(clock)),
            )
        })
    };
    let mut typed = demands.iter().rev().filter(is_typed);
    Vec::from_iter(typed.find(|it| model[it.var].name == Some(clock) || is_stopped_by_it(it.var)))
}
