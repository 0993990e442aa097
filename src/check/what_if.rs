//! Why a win is out of reach, found by changing one thing in the world and asking again.

use itertools::Itertools;

use crate::prove::{Budget, Detail, Goal, Prover, Witness};
use crate::text::{brief, count};
use crate::world::{Destination, Ending, LineId, Name, Need, Trigger, World};

/// What a copy of the world costs, for each of its lines.
pub(super) const COPYING: usize = 20;

/// The world in which no `WIN` line wins but this one, if it is one.
pub(super) fn with_only(world: &World, ending: LineId) -> World {
    let mut changed = world.clone();
    for other in world.win_lines().filter(|&it| it != ending) {
        changed.lines[other.index()].destination = Destination::End(Ending::Exit);
    }
    changed
}

/// Names a clock without whose ticking the goal is reached.
pub(super) fn too_short_a_clock(world: &World, goal: &Goal, budget: &mut Budget) -> Option<String> {
    let ticking = || world.line_ids().filter(|&line| world[line].trigger == Trigger::EachTurn);
    let changed = ticking().flat_map(|line| &world[line].effects).map(|effect| effect.subject());
    changed.filter(|name| matches!(name, Name::Counter(_))).unique().find_map(|clock| {
        let stop = |changed: &mut World| {
            for line in ticking() {
                let others = world[line].effects.iter().filter(|it| it.subject() != clock);
                changed.lines[line.index()].effects = others.copied().collect();
            }
        };
        let win = win_after(world, stop, goal, budget)??;
        Some(format!(
            "{} runs out first: if that clock stood still, {} would do",
            brief(world.spelling(clock)),
            count(win.commands.len(), "command")
        ))
    })
}

/// The need that by itself keeps the only `WIN` line of this world from firing.
pub(super) fn unmet_need(world: &World, ending: LineId, budget: &mut Budget) -> Option<Need> {
    let mut win_with = |needs: &[Need]| {
        let ask = |changed: &mut World| changed.lines[ending.index()].needs = needs.into();
        win_after(world, ask, &Goal::default(), budget)
    };
    // If it does not fire without any of them either, none is to blame.
    win_with(&[])??;
    world[ending].needs.iter().copied().find(|&need| matches!(win_with(&[need]), Some(None)))
}

/// None if it stays open.
fn win_after(
    world: &World,
    change: impl FnOnce(&mut World),
    goal: &Goal,
    budget: &mut Budget,
) -> Option<Option<Witness>> {
    budget.spend(COPYING * world.lines.len()).ok()?;
    let mut changed = world.clone();
    change(&mut changed);
    let prover = Prover::new(&changed, goal.clone(), Detail::WhatChanges);
    budget.share(3, |budget| prover.first_win(0, budget)).ok()
}
