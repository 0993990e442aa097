//! Which lines bring a game on. This guides a planner, and proves nothing.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::prove::lower::{Assign, Model, Rule, Var};
use crate::world::LineId;

/// Those that do something for good, earn an award, or change several things that last and have no
/// opposite. Opening a drawer, lighting an oven and picking things up are only the means to that.
pub(super) fn find(model: &Model) -> FxHashSet<LineId> {
    let ways = model.rules().flat_map(|rule| &rule.assigns).into_group_map_by(|it| it.var());
    let is_one_way =
        |var: Var| matches!(ways[&var][0], Assign::Set(..)) && ways[&var].iter().all_equal();
    let one_way: FxHashSet<Var> = ways.keys().copied().filter(|&var| is_one_way(var)).collect();
    let sorted =
        |assigns: Vec<Assign>| assigns.into_iter().sorted_by_key(|it| it.var()).collect_vec();
    let effects: FxHashSet<_> = model.rules().map(|rule| sorted(rule.assigns.clone())).collect();
    let is_deed = |rule: &&Rule| {
        let mut written = rule.assigns.iter().map(|assign| assign.var());
        let has_opposite = || opposite(model, rule).is_some_and(|it| effects.contains(&sorted(it)));
        (written.clone().filter(|&it| model.lasts(it)).count() > 1 && !has_opposite())
            || written.any(|var| one_way.contains(&var))
    };
    let awards = model.tallies.iter().filter(|it| it.rises).flat_map(|tally| &tally.awards);
    let deeds = model.rules().filter(is_deed).filter_map(|rule| rule.line);
    deeds.chain(awards.flat_map(|award| award.lines.iter().copied())).collect()
}

/// What would take back all that the rule does.
fn opposite(model: &Model, rule: &Rule) -> Option<Vec<Assign>> {
    let undo = |&assign: &Assign| match assign {
        Assign::Add(var, amount) => Some(Assign::Add(var, -amount)),
        Assign::Set(var, value) if model[var].size == 2 => Some(Assign::Set(var, 1 - value)),
        _ => {
            let was = rule.test.conjuncts().iter().find_map(|it| it.sole_value_of(assign.var()));
            Some(Assign::Set(assign.var(), was?))
        }
    };
    rule.assigns.iter().map(undo).collect()
}
