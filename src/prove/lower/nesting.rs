//! `+BAG@GEM` puts the bag beside the box, if the gem is in a box where the bag cannot go. An assignment
//! has no cases, so such a rule becomes one rule for each case.

use super::build::var_of;
use super::{Assign, Rule, Test, Var, Variable, place_value};
use crate::prove::{Budget, Unsettled};
use crate::world::{Name, ObjectId, Place, World};

/// Rules of which just one holds whenever `rule` does.
pub(super) fn cases(
    world: &World,
    variables: &[Variable],
    rule: Rule,
    budget: &mut Budget,
) -> Result<Vec<Rule>, Unsettled> {
    let object = |var: Var| match variables[var.index()].name {
        Some(Name::Object(object)) => Some(&world[object]),
        _ => None,
    };
    // Each with the first of its assignments that has not been looked at.
    let (mut waiting, mut cases) = (vec![(rule, 0)], Vec::new());
    while let Some((mut rule, at)) = waiting.pop() {
        let Some(&assign) = rule.assigns.get(at) else {
            cases.push(rule);
            continue;
        };
        if let Assign::Copy(var, from) = assign
            && let Some((moved, guide)) = object(var).zip(object(from))
        {
            let is_unfit =
                |&&it: &&ObjectId| world[it].can_hold(guide) && !world[it].can_hold(moved);
            for &holder in world.holders.iter().filter(is_unfit) {
                budget.spend(Budget::STORED_STEP * (rule.assigns.len() + world.holders.len()))?;
                let inside = place_value(world, Place::Inside(holder));
                let is_inside = match rule.traced_assigns()[at] {
                    Assign::Set(_, place) => Test::constant(place == inside),
                    Assign::Copy(_, origin) if origin != Var::PLAYER => Test::is(origin, inside),
                    _ => Test::constant(false),
                };
                let mut beside = rule.clone();
                beside.test = Test::all([beside.test, is_inside.clone()]);
                beside.assigns[at] = Assign::Copy(var, var_of(world, Name::Object(holder)));
                if !beside.test.is_never() {
                    waiting.push((beside, at));
                }
                rule.test = Test::all([rule.test, is_inside.negated()]);
            }
        }
        waiting.push((rule, at + 1));
    }
    Ok(cases)
}
