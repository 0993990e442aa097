//! A known play, and how to take it up again from another state.
//!
//! Whoever stands where it stood, at the same point of every tide and timetable, can go on move for
//! move. That takes no search, and has the author's timing and thrift.

use std::ops::RangeBounds;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::{Deed, Progress, Walker};
use super::{Aim, Care};
use crate::game::{self, Action, Event, State};
use crate::prove::lower::{Model, MoveId, Var, value_of};
use crate::prove::{Budget, Unsettled};
use crate::world::{LineId, World};

/// The longest wait for everything to come round.
const LONGEST_ROUND: usize = 96;

/// After so many deeds to which there is no way, a player gives up.
const MOST_IN_VAIN: usize = 3;

/// How many deeds before the first that is still to do it is taken up, try by try.
const RUN_UPS: [usize; 7] = [0, 2, 6, 12, 24, 48, usize::MAX];

struct Step {
    deed: Deed,
    /// All that fired in its turn.
    lines: Vec<LineId>,
    /// The values of what comes round again, just before it.
    moment: Vec<u32>,
}

#[derive(Default)]
pub(in crate::prove) struct Guide {
    steps: Vec<Step>,
    /// The steps that do more than walk or wait, and the last; and their places among all.
    deeds: Vec<Deed>,
    deed_places: Vec<usize>,
    /// What comes round again as turns pass.
    cyclic: Vec<Var>,
}

/// How a guide is followed.
#[derive(Clone, Copy)]
struct Manner<'a> {
    /// Waits for the moment at which the guide did the same.
    keeps_time: bool,
    /// The steps that must not fail, for which things are fetched. With none, it goes on regardless.
    to_do: &'a [usize],
    /// The step before which it stops.
    end: usize,
}

impl Guide {
    /// Of actions that were played from `state`. The model may start elsewhere.
    pub(in crate::prove) fn of_actions(
        world: &World,
        model: &Model,
        mut state: State,
        actions: impl Iterator<Item = Action>,
    ) -> Self {
        let ids: FxHashMap<Action, MoveId> =
            model.move_ids().map(|id| (model[id].action, id)).collect();
        let (cyclic, mut steps) = (cyclic(model), Vec::new());
        for action in actions {
            let names = cyclic.iter().filter_map(|&var| model[var].name);
            let moment = names.map(|name| value_of(world, &state, name)).collect();
            let room = state.room().index() as u32;
            let Ok(turn) = game::apply(world, &mut state, action) else { break };
            let lines = turn.events.iter().filter_map(Event::line).collect();
            // What the model has no need of still took a turn.
            let id = ids.get(&action).or(ids.get(&Action::Wait));
            steps.extend(id.map(|&id| Step { deed: (id, room), lines, moment }));
        }
        Self::new(model, steps, cyclic)
    }

    /// Of a play and the states along it.
    pub(in crate::prove) fn of_moves(model: &Model, moves: &[MoveId], states: &[Vec<u64>]) -> Self {
        Self::of_steps(model, moves.iter().zip(states).map(|(&id, state)| (id, &state[..])))
    }

    /// Of moves, each with the state in which it was made. They need not follow on from each other.
    pub(in crate::prove) fn of_steps<'s>(
        model: &Model,
        steps: impl Iterator<Item = (MoveId, &'s [u64])>,
    ) -> Self {
        let cyclic = cyclic(model);
        let step = |(id, state): (MoveId, &[u64])| Step {
            deed: (id, model.get(state, Var::PLAYER)),
            lines: Vec::from_iter(model[id].rule.line),
            moment: cyclic.iter().map(|&var| model.get(state, var)).collect(),
        };
        Self::new(model, steps.map(step).collect(), cyclic)
    }

    fn new(model: &Model, steps: Vec<Step>, cyclic: Vec<Var>) -> Self {
        let is_deed = |&at: &usize| at + 1 == steps.len() || model[steps[at].deed.0].is_deed();
        let deed_places = (0..steps.len()).filter(is_deed).collect_vec();
        Self {
            deeds: deed_places.iter().map(|&at| steps[at].deed).collect(),
            deed_places,
            steps,
            cyclic,
        }
    }

    pub(in crate::prove) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(in crate::prove) fn deed_places(&self) -> &[usize] {
        &self.deed_places
    }

    /// Every line that it fires, in order.
    pub(in crate::prove) fn lines(&self) -> impl Iterator<Item = LineId> {
        self.steps.iter().flat_map(|step| step.lines.iter().copied())
    }

    /// The step in which a line first fires.
    pub(super) fn place_of(&self, line: LineId) -> Option<usize> {
        self.steps.iter().position(|step| step.lines.contains(&line))
    }

    /// The room in which a line first fires.
    pub(in crate::prove) fn room_of(&self, line: LineId) -> Option<u32> {
        self.place_of(line).map(|at| self.steps[at].deed.1)
    }

    /// The deeds that it does before a line, or before its end, the latest first.
    pub(super) fn preparations(&self, line: Option<LineId>) -> impl Iterator<Item = MoveId> {
        let end = line.map_or(Some(self.steps.len()), |line| self.place_of(line)).unwrap_or(0);
        self.deeds[..self.deed_places.partition_point(|&at| at < end)]
            .iter()
            .rev()
            .map(|deed| deed.0)
    }

    /// Does whatever of these `steps` can be done as things are, and goes back for nothing.
    pub(in crate::prove) fn go_on_regardless(
        &self,
        model: &Model,
        progress: &mut Progress,
        steps: impl RangeBounds<usize>,
        care: Care,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let mut places = (0..self.steps.len()).filter(|at| steps.contains(at));
        let Some(first) = places.next() else { return Ok(()) };
        let mut walker = Walker { model, aim: Aim { care, ..Aim::WIN }, budget };
        let manner = Manner { keeps_time: true, to_do: &[], end: first + 1 + places.count() };
        self.follow(&mut walker, progress, first, manner).map(drop)
    }

    /// Takes it up again before the first of the `lines` that are still to fire, and follows it until
    /// it meets the aim or one of those cannot be done. Gives the play that got furthest, and how many
    /// of its moves had been made after each such line.
    pub(super) fn rejoin(
        &self,
        (model, aim): (&Model, Aim),
        start: &[u64],
        lines: &[LineId],
        budget: &mut Budget,
    ) -> Result<(Progress, Vec<usize>), Unsettled> {
        budget.spend(lines.len() * self.steps.len() / 16)?;
        let places = lines.iter().filter_map(|&line| self.place_of(line));
        let to_do = places.chain(self.steps.len().checked_sub(1)).sorted().dedup().collect_vec();
        let mut best = (Progress::new(&[], start), Vec::new());
        let Some(&first) = to_do.first() else { return Ok(best) };
        let mut walker = Walker { model, aim, budget };
        for at in self.run_ups(first) {
            for keeps_time in self.timings() {
                let mut progress = Progress::new(&[], start);
                let done = self.follow(
                    &mut walker,
                    &mut progress,
                    at,
                    Manner { keeps_time, to_do: &to_do, end: self.steps.len() },
                )?;
                if progress.is_done {
                    return Ok((progress, done));
                } else if done.len() > best.1.len() {
                    best = (progress, done);
                }
            }
        }
        Ok(best)
    }

    /// The steps from which to take it up in order to make the step `at`, the nearest first.
    fn run_ups(&self, at: usize) -> impl Iterator<Item = usize> {
        let earlier = &self.deed_places[..self.deed_places.partition_point(|&place| place < at)];
        let outset =
            |deeds: usize| earlier.get(earlier.len().saturating_sub(deeds)).copied().unwrap_or(at);
        RUN_UPS.map(outset).into_iter().dedup()
    }

    /// Makes its step `at` once more, with whatever led up to that. Returns whether it could.
    pub(in crate::prove) fn repeat(
        &self,
        model: &Model,
        progress: &mut Progress,
        at: usize,
        care: Care,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let mut walker = Walker { model, aim: Aim { care, ..Aim::WIN }, budget };
        for outset in self.run_ups(at) {
            let (mut again, manner) =
                (progress.clone(), Manner { keeps_time: true, to_do: &[at], end: at + 1 });
            if !self.follow(&mut walker, &mut again, outset, manner)?.is_empty() && !again.is_done {
                *progress = again;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A win from `start` by following it from its beginning, if that is all it takes.
    pub(in crate::prove) fn win_from(
        &self,
        model: &Model,
        start: &[u64],
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let mut walker = Walker { model, aim: Aim::WIN, budget };
        let to_do = Vec::from_iter(self.steps.len().checked_sub(1));
        for keeps_time in self.timings() {
            let (mut progress, manner) = (
                Progress::new(&[], start),
                Manner { keeps_time, to_do: &to_do, end: self.steps.len() },
            );
            self.follow(&mut walker, &mut progress, 0, manner)?;
            // What is left undone may only change the ending.
            let is_an_ending =
                |&id: &MoveId| model.wins_by(&model[id].rule) && model.is_open(&progress.state, id);
            if !progress.is_done
                && let Some(ending) = model.moves_at(&progress.state).find(is_an_ending)
            {
                walker.do_here(&mut progress, ending)?;
            }
            if progress.is_done {
                return Ok(Some(progress.moves));
            }
        }
        Ok(None)
    }

    /// Whether to keep time, try by try. To wait for what no longer matters may miss a deadline.
    fn timings(&self) -> impl Iterator<Item = bool> {
        [false, !self.cyclic.is_empty()].into_iter().dedup()
    }

    /// Returns how many moves had been made after each step that was to do.
    fn follow(
        &self,
        walker: &mut Walker,
        progress: &mut Progress,
        mut at: usize,
        manner: Manner,
    ) -> Result<Vec<usize>, Unsettled> {
        let (model, mut done, mut is_in_step, mut in_vain) = (walker.model, Vec::new(), false, 0);
        // The drops that a careful player could not make when they were due.
        let mut put_off = Vec::new();
        while at < manner.end && !progress.is_done && in_vain < MOST_IN_VAIN {
            walker.budget.spend(2)?;
            let (mut deed, is_due) = (self.steps[at].deed, manner.to_do.binary_search(&at).is_ok());
            let next_deed = self.deed_places.partition_point(|&place| place < at);
            if !model.is_open(&progress.state, deed.0) {
                let (made, rest) = (progress.moves.len(), &self.deeds[next_deed..]);
                walker.budget.spend(8)?;
                deed = walker.fitting(&progress.state, deed);
                if !manner.to_do.is_empty() {
                    walker.fetch_for(progress, deed, rest)?;
                }
                walker.make_room(progress, deed, (rest, &put_off))?;
                is_in_step &= progress.moves.len() == made;
            }
            if !is_in_step || model.get(&progress.state, Var::PLAYER) != deed.1 {
                let is_possible = !walker.is_hopeless(&progress.state, deed);
                is_in_step = is_possible && walker.walk_to(progress, deed.1)?;
                in_vain += usize::from(is_possible && !is_in_step);
                if is_in_step && manner.keeps_time {
                    self.fall_into_step(model, progress, at, walker.budget)?;
                }
            }
            let is_made = is_in_step && !progress.is_done && walker.do_here(progress, deed.0)?;
            if !is_made && model[deed.0].action.is_drop() {
                put_off.push(deed.0);
            }
            if is_due && !is_made {
                break;
            } else if is_due {
                done.push(progress.moves.len());
            }
            if !is_in_step {
                let later = [&self.deed_places[..], manner.to_do]
                    .map(|places| places.iter().find(|&&place| place > at));
                at = later.into_iter().flatten().copied().min().unwrap_or(self.steps.len());
                continue;
            }
            // A turn is let pass in the place of what cannot be done, to keep in step.
            if !is_made && manner.keeps_time && !self.cyclic.is_empty() {
                progress.moves.extend(model.wait(&mut progress.state, walker.budget)?);
            }
            at += 1;
        }
        Ok(done)
    }

    /// Waits until as much as possible has come round to where it was before the step `at`.
    fn fall_into_step(
        &self,
        model: &Model,
        progress: &mut Progress,
        at: usize,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let moment =
            |state: &[u64]| self.cyclic.iter().map(|&var| model.get(state, var)).collect_vec();
        let unlikeness = |moment: &[u32]| {
            moment.iter().zip(&self.steps[at].moment).filter(|(a, b)| a != b).count()
        };
        let (mut state, mut waits) = (progress.state.clone(), Vec::new());
        let (mut least, mut best) = (unlikeness(&moment(&state)), 0);
        let mut seen = FxHashSet::default();
        while least > 0 && waits.len() < LONGEST_ROUND && seen.insert(moment(&state)) {
            budget.spend(6)?;
            let Some(wait) = model.wait(&mut state, budget)? else { break };
            waits.push(wait);
            let is_there = model.get(&state, Var::PLAYER) == self.steps[at].deed.1;
            if is_there && unlikeness(&moment(&state)) < least {
                (least, best) = (unlikeness(&moment(&state)), waits.len());
                progress.state.clone_from(&state);
            }
        }
        progress.moves.extend(&waits[..best]);
        Ok(())
    }
}

fn cyclic(model: &Model) -> Vec<Var> {
    let is_cyclic = |&var: &Var| {
        model[var].ticks
            && !model[var].is_clock
            && model[var].name.is_some()
            && !model.is_portable(var)
    };
    model.live().filter(is_cyclic).collect()
}
