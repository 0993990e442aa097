//! Points of no return.
//!
//! Taking and dropping a loose object undo each other, so only an edge can cross from a state
//! that can win to one that cannot. Most edges are shown safe; for the rest a likely victim is
//! tried; and what is then still open is settled by the exact search.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::bound::safe;
use super::exact::Drops;
use super::walker;
use super::{Effort, Locks};
use crate::prove::diagram::Set;
use crate::prove::locks::bound::greedy::{self, Player, Style};
use crate::prove::locks::bound::relaxation::Relaxation;

use crate::prove::locks::handling::{self, Step};
use crate::prove::locks::reduce::moves::Input;
use crate::prove::locks::reduce::task::{EdgeId, Position, Spot, Task};
use crate::prove::{Budget, Cause, Findings, Loss, Trap, Unsettled, Unsuited, Witness, rejected};
use crate::world::LineId;

impl Locks<'_> {
    /// Adds the traps of a winnable world to `found`. If the budget runs out there may be more.
    pub(super) fn traps(
        &self,
        findings: &Findings,
        effort: Effort,
        found: &mut Vec<Trap>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (drops, win) = (findings.counts_drops, findings.win.as_ref());
        let task = &self.task_for(&self.zones, |step| step.wins);
        let start = &task.position(self.world, &self.start).ok_or(Unsuited)?;
        let relaxation = Relaxation::new(task, start, budget)?;
        let playable = task.edges().filter(|(_, edge)| {
            edge.onward().is_some() && relaxation.allows(edge) && (drops || !edge.is_drop())
        });
        let mut suspects: Vec<EdgeId> = playable.map(|(id, _)| id).collect();
        if self.has_bounds {
            budget.share(4, |budget| {
                safe::clear(task, start, &relaxation, drops, &mut suspects, budget)
            });
        }

        // A line is reported once, however many of its branches cross over.
        let identity = |edge: EdgeId| {
            let step = &self.model[task[edge].source];
            (step.input, matches!(step.input, Input::Take(_) | Input::Drop(_)).then_some(step.from))
        };
        let mut crossings = Vec::new();
        let mut reported = FxHashSet::default();
        budget.share(4, |budget| {
            for &edge in suspects.iter().filter(|_| self.has_bounds) {
                if !reported.contains(&identity(edge))
                    && let Ok(Some(steps)) =
                        budget.share(4, |budget| try_victim(task, start, edge, drops, budget))
                {
                    reported.insert(identity(edge));
                    crossings.push(steps);
                }
            }
        });
        suspects.retain(|&edge| !reported.contains(&identity(edge)));
        let mut settled = Ok(());
        if !suspects.is_empty() {
            let (playing, escaping) =
                if drops { (Drops::Any, Drops::Any) } else { (Drops::Never, Drops::Useful) };
            settled = effort.exact(task, start, escaping, budget).and_then(|mut exact| {
                let played = exact.reach(playing)?;
                if self.has_bounds && !drops {
                    // Dropping things only where a move demands it is nearly always way out enough.
                    let escapes = exact.reach(Drops::Demanded)?;
                    let winning = exact.winning(escapes)?;
                    suspects
                        .retain(|&it| exact.losing(played.states, it, winning) != Ok(Set::EMPTY));
                    if suspects.is_empty() {
                        return Ok(());
                    }
                }
                let escapes = if drops { played } else { exact.reach(escaping)? };
                let winning = exact.winning(escapes)?;
                let hopeful = exact.intersection(played.states, winning)?;
                for edge in suspects {
                    let crossing = exact.losing(hopeful, edge, winning)?;
                    if !reported.contains(&identity(edge))
                        && let Some((end, edges)) = exact.trace(played, crossing, edge)?
                    {
                        reported.insert(identity(edge));
                        crossings.push(
                            handling::fit(task, start, &edges, Some(&end), drops)
                                .map_err(|_| rejected(&self.is_faulty))?,
                        );
                    }
                }
                Ok(())
            });
        }
        for steps in crossings {
            found.push(self.describe(task, start, &steps, win, budget)?);
        }
        settled
    }

    fn describe(
        &self,
        task: &Task,
        start: &Position,
        steps: &[Step],
        win: Option<&Witness>,
        budget: &mut Budget,
    ) -> Result<Trap, Unsettled> {
        let world = self.world;
        let (witness, searched) = walker::replay(world, &self.model, task, self.new_game(), steps)
            .ok_or_else(|| rejected(&self.is_faulty))?;
        budget.spend(Budget::STORED_STEP * witness.commands.len() + 2 * searched)?;
        let before = handling::outcome(task, start, &steps[..steps.len() - 1]);
        let after = handling::outcome(task, start, steps);
        let (mut needed, mut one_way) = (Vec::new(), false);
        // The trap stands without its explanation, should the budget not stretch to that.
        budget.share(16, |budget| {
            let Ok(relaxation) = Relaxation::new(task, &after, budget) else { return };
            one_way = !relaxation.reaches(before.zone);
            let mut opens = |variable: usize| {
                let mut given = after.clone();
                given.spots[variable] = Spot::Held;
                let relaxation = Relaxation::new(task, &given, budget).ok()?;
                let open = task.edges().filter(|(_, edge)| relaxation.allows(edge)).count();
                let is_object = task.variables[variable].is_object;
                relaxation.allows_wanted(task).then_some((open, is_object, Reverse(variable)))
            };
            let lost = (0..task.variables.len()).filter(|&it| !relaxation.may_ever_hold(it));
            let best = lost.filter_map(&mut opens).max();
            needed.extend(
                best.map(|(.., Reverse(variable))| task.variables[variable].fact.name(world)),
            );
        });
        let loss = |name| {
            let own = world.own_lines(witness.state.room());
            let mut lines =
                own.chain(win.into_iter().flat_map(Witness::actions).filter_map(|it| it.line()));
            let needs_it = |&line: &LineId| world[line].asks_for(name);
            let is_the_trap =
                |&line: &LineId| witness.actions().last().and_then(|it| it.line()) == Some(line);
            Loss { name, needed_for: lines.find(|it| needs_it(it) && !is_the_trap(it)) }
        };
        let losses = needed.into_iter().map(loss).collect();
        let cause = Cause { losses, is_one_way: one_way, ..Cause::default() };
        Ok(Trap { witness, is_exact: true, cause })
    }
}

/// Walks to `edge` with as little as possible, and sees whether that player is lost by it.
fn try_victim(
    task: &Task,
    start: &Position,
    edge: EdgeId,
    drops: bool,
    budget: &mut Budget,
) -> Result<Option<Vec<Step>>, Unsettled> {
    let mut walk = |style| {
        let player = Player { style, may_drop: drops };
        budget.share(2, |budget| greedy::play(task, start, player, budget, |id| id == edge))
    };
    let Some(edges) = walk(Style::Direct).or_else(|_| walk(Style::Gatherer))? else {
        return Ok(None);
    };
    let Ok(mut steps) = handling::fit(task, start, &edges, None, drops) else { return Ok(None) };
    let crossing = steps.split_off(steps.len() - 1);
    let ready = handling::outcome(task, start, &steps);
    let mut is_doomed = |dropped: &[Step]| {
        let after = handling::outcome(task, &ready, &[dropped, &crossing].concat());
        Ok::<_, Unsettled>(!Relaxation::new(task, &after, budget)?.allows_wanted(task))
    };
    let is_spare = |&variable: &usize| {
        drops
            && ready.spots[variable] == Spot::Held
            && task.is_loose(variable, ready.zone)
            && !task[edge].variables().contains(&variable)
    };
    let mut dropped = (0..ready.spots.len()).filter(is_spare).map(Step::Drop).collect_vec();
    if is_doomed(&[])? {
        dropped.clear();
    } else if dropped.is_empty() || !is_doomed(&dropped)? {
        return Ok(None);
    }
    // Halves, and then single things, stay in hand as long as that is still fatal.
    let mut run = dropped.len();
    while run > 1 {
        run = run.div_ceil(2);
        for first in (0..dropped.len()).step_by(run).rev() {
            let fewer = [&dropped[..first], &dropped[dropped.len().min(first + run)..]].concat();
            if !fewer.is_empty() && is_doomed(&fewer)? {
                dropped = fewer;
            }
        }
    }
    let before = handling::outcome(task, &ready, &dropped);
    let win = greedy::play(task, &before, Player::GATHERER, budget, |id| task[id].wanted)?;
    Ok(win.map(|_| [steps, dropped, crossing].concat()))
}
