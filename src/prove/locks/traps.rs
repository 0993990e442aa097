//! Points of no return.
//!
//! Taking and dropping a loose object undo each other, so only an edge can cross from a state
//! that can win to one that cannot. Most edges are shown safe; for the rest a likely victim is
//! tried; and what is then still open is settled by the exact search.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Locks;
use super::bound::safe;
use super::walker;
use crate::prove::locks::bound::greedy::{self, Player, Style};
use crate::prove::locks::bound::relaxation::Relaxation;
use crate::prove::locks::exact::Exact;
use crate::prove::locks::exact::transition::Drops;
use crate::prove::locks::handling::{self, Step};
use crate::prove::locks::reduce::moves::Input;
use crate::prove::locks::reduce::task::{EdgeId, Position, Spot, Task};
use crate::prove::{Budget, Cause, Exhausted, Loss, Trap, Witness, rejected};
use crate::world::LineId;

/// Names given for what was still needed.
const MOST_NEEDED: usize = 3;

impl Locks<'_> {
    /// Adds the traps of a winnable world to `found`. If the budget runs out there may be more.
    pub(crate) fn traps(
        &self,
        drops: bool,
        win: Option<&Witness>,
        found: &mut Vec<Trap>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let task = &self.task_for(&self.zones, |step| step.wins);
        let start = &task.position(self.world, &self.start).ok_or(Exhausted)?;
        let relaxation = Relaxation::new(task, start, None, budget)?;
        let playable = task.edges().filter(|(_, edge)| {
            edge.onward().is_some() && relaxation.allows(edge) && (drops || !edge.is_drop())
        });
        let mut suspects: Vec<EdgeId> = playable.map(|(id, _)| id).collect();
        if self.shortcuts {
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
            for &edge in suspects.iter().filter(|_| self.shortcuts) {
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
        let settled = budget.leaving(8, |budget| {
            if suspects.is_empty() {
                return Ok(());
            }
            let mut exact = Exact::new(task, start, budget)?;
            let played = exact.reach(if drops { Drops::Any } else { Drops::Never }, false)?;
            if self.shortcuts && !drops {
                // Dropping things only where a move demands it is nearly always way out enough.
                let escapes = exact.reach(Drops::Demanded, false)?;
                let winning = exact.winning(&escapes)?;
                let mut is_safe =
                    |edge| exact.lands_safely(played.at(task[edge].from), edge, &winning);
                suspects.retain(|&edge| is_safe(edge) != Ok(true));
                if suspects.is_empty() {
                    return Ok(());
                }
            }
            let escapes = if drops { None } else { Some(exact.reach(Drops::Useful, false)?) };
            let winning = exact.winning(escapes.as_ref().unwrap_or(&played))?;
            for edge in suspects {
                let crossing = exact.crossing(played.at(task[edge].from), edge, &winning)?;
                if !reported.contains(&identity(edge))
                    && let Some((end, edges)) = exact.trace(&played, crossing, edge)?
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
    ) -> Result<Trap, Exhausted> {
        let world = self.world;
        let (witness, searched) = walker::replay(world, &self.model, task, self.new_game(), steps)
            .ok_or_else(|| rejected(&self.is_faulty))?;
        budget.spend(Budget::STORED_STEP * witness.commands.len() + 2 * searched)?;
        let before = handling::outcome(task, start, &steps[..steps.len() - 1]);
        let after = handling::outcome(task, start, steps);
        let (mut needed, mut one_way) = (Vec::new(), false);
        // The trap stands without its explanation, should the budget not stretch to that.
        budget.share(16, |budget| {
            let Ok(relaxation) = Relaxation::new(task, &after, None, budget) else { return };
            one_way = !relaxation.reaches(before.node);
            let mut is_vital = |variable: usize| {
                Relaxation::new(task, &before, Some(variable), budget)
                    .is_ok_and(|relaxation| !relaxation.allows_wanted(task))
            };
            let lost =
                (0..task.variables.len()).filter(|&variable| !relaxation.may_ever_hold(variable));
            let mut lost: Vec<usize> = lost.collect();
            // An object that was left behind says more than the flag that it would have set.
            lost.sort_by_key(|&v| (!task.variables[v].is_object, before.spots[v] == Spot::Gone));
            let vital = lost.into_iter().filter(|&variable| is_vital(variable)).take(MOST_NEEDED);
            needed = vital.map(|variable| task.variables[variable].fact.name(world)).collect();
        });
        let loss = |name| {
            let mut lines =
                win.into_iter().flat_map(Witness::actions).filter_map(|action| action.line());
            let needs_it = |&line: &LineId| {
                world[line].needs.iter().any(|need| need.holds && need.subject() == Some(name))
            };
            Loss { name, needed_for: lines.find(needs_it) }
        };
        let cause = Cause {
            clock: None,
            losses: needed.into_iter().map(loss).collect(),
            is_one_way: one_way,
        };
        Ok(Trap { witness, cause, is_shortest: false })
    }
}

/// Walks to `edge` with as little as possible, and sees whether that player is lost by it.
fn try_victim(
    task: &Task,
    start: &Position,
    edge: EdgeId,
    drops: bool,
    budget: &mut Budget,
) -> Result<Option<Vec<Step>>, Exhausted> {
    let mut walk = |style| {
        let player = Player { style, may_drop: drops };
        budget.share(2, |budget| greedy::play(task, start, player, budget, |id| id == edge))
    };
    let Some(edges) = walk(Style::Direct).or_else(|_| walk(Style::Gatherer))? else {
        return Ok(None);
    };
    let Ok(mut steps) = handling::fit(task, start, &edges, None, drops) else { return Ok(None) };
    for empty_handed in [false, true].into_iter().filter(|&emptied| drops || !emptied) {
        let crossing = steps.split_off(steps.len() - 1);
        let mut before = handling::outcome(task, start, &steps);
        if empty_handed {
            let spare = |&variable: &usize| {
                before.spots[variable] == Spot::Held
                    && task.is_loose(variable, before.node)
                    && !task[edge].variables().contains(&variable)
            };
            steps.extend((0..before.spots.len()).filter(spare).map(Step::Drop));
            before = handling::outcome(task, start, &steps);
        }
        let after = handling::outcome(task, &before, &crossing);
        steps.extend(crossing);
        if !Relaxation::new(task, &after, None, budget)?.allows_wanted(task)
            && greedy::play(task, &before, Player::GATHERER, budget, |id| task[id].wanted)?
                .is_some()
        {
            return Ok(Some(steps));
        }
    }
    Ok(None)
}
