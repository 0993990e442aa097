//! Rooms that need not be told apart as places for an object. Each room costs the search an event
//! for TAKE and one for DROP, so this is what makes a large game small.

use rustc_hash::FxHashSet;

use super::zones::zones;
use crate::game::Action;
use crate::prove::lower::{Assign, Model, Test, Var};
use crate::prove::{Budget, Unsettled};

/// For each variable that is such an object, the place that stands for each place.
///
/// A region is a zone, within which the room is immaterial. Where a thing starts, and any room that
/// a line names for it, stays apart.
pub(super) fn regions(
    model: &Model,

    budget: &mut Budget,
) -> Result<Vec<Option<Vec<u32>>>, Unsettled> {
    let mut is_merged = vec![false; model.variables.len()];
    for each in model.moves.iter().filter(|each| matches!(each.action, Action::Drop(_))) {
        each.rule.handled().into_iter().for_each(|var| is_merged[var.index()] = true);
    }
    let mut named = vec![FxHashSet::default(); model.variables.len()];
    let mut note = |test: &Test, own: Option<Var>| {
        test.each_leaf(&mut |leaf| match *leaf {
            Test::Within { var, low, .. } if low < model.held => {
                named[var.index()].insert(low);
                // Nothing is dropped where nobody goes, such as into a box.
                let rooms = model[Var::PLAYER].places.as_ref();
                is_merged[var.index()] &= rooms.is_some_and(|rooms| !rooms[low as usize]);
            }
            Test::Same { a, b: Var::PLAYER, holds } => {
                is_merged[a.index()] &= holds && own == Some(a)
            }
            Test::Same { a, b, .. } => [a, b].iter().for_each(|var| is_merged[var.index()] = false),
            _ => {}
        });
    };
    for each in &model.moves {
        let taken = each.rule.handled().filter(|_| matches!(each.action, Action::Take(_)));
        note(&each.rule.test, taken);
    }
    model
        .automatic()
        .map(|(_, rule)| &rule.test)
        .chain([&model.dark])
        .for_each(|test| note(test, None));
    for &assign in model.rules().flat_map(|rule| &rule.assigns) {
        match assign {
            Assign::Copy(_, from) => is_merged[from.index()] = false,
            Assign::Set(var, place) => _ = named[var.index()].insert(place),
            Assign::Add(..) => {}
        }
    }
    let zones = if !is_merged.contains(&true) { Vec::new() } else { zones(model, budget)? };
    budget.spend(is_merged.iter().filter(|&&it| it).count() * (model.held as usize).pow(2) / 16)?;
    let regions_of = |index: usize| {
        let variable = &model.variables[index];
        let places = variable.places.as_ref().filter(|_| is_merged[index] && !zones.is_empty())?;
        let is_named = |place: &u32| {
            *place >= model.held || *place == variable.start || named[index].contains(place)
        };
        let zone = |place: u32| {
            zones
                .get(place as usize)
                .map(|it| if it.stuck.contains(&Var::new(index)) { Err(place) } else { Ok(it.hub) })
        };
        let region = |place: u32| {
            let mut alike = places
                .ones()
                .map(|it| it as u32)
                .filter(|it| !is_named(it) && zone(*it) == zone(place));
            if is_named(&place) { place } else { alike.next().unwrap_or(place) }
        };
        Some((0..variable.size).map(region).collect())
    };
    Ok((0..model.variables.len()).map(regions_of).collect())
}
