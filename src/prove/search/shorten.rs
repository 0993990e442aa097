//! Makes a play shorter: leaves out deeds, swaps them, and walks between them by the nearest way.

use rustc_hash::FxHashMap;

use super::tree::{StateId, Tree};
use super::{Aim, Attempt};

use crate::prove::lower::{Model, MoveId, Test, Var};
use crate::prove::{Budget, Unsettled};

/// Where things tick, a way may open only later, so a walk may pass through one room this often.
const MOST_VISITS: usize = 12;
/// After so many deeds that cannot be done, the rest of a win is unlikely to work.
const MOST_MISSED: usize = 4;
/// How far a deed may be put off or brought forward.
const FURTHEST_SHIFT: usize = 6;

/// A move that changes more than the player's room, and the room where it was made.
type Deed = (MoveId, u32);
/// A whole play, and the deeds that it does.
type Finished = (Vec<MoveId>, Vec<Deed>);

/// What it is worth spending on the play through one trap. A long one has more to lose, and each try
/// at it costs more.
pub(crate) fn allowance(play: &[MoveId]) -> u64 {
    (40_000 * play.len() as u64).clamp(2_000_000, 12_000_000)
}

/// Improves `play`, which meets `aim`, for as long as that helps and the budget lasts.
pub(crate) fn shorten(model: &Model, aim: Aim, play: &mut Vec<MoveId>, budget: &mut Budget) {
    _ = Shortener { model, aim, budget }.improve(play);
}

/// The same for a play that has rambled, and is mostly beside the point.
pub(crate) fn prune(model: &Model, aim: Aim, play: &mut Vec<MoveId>, budget: &mut Budget) {
    let mut shortener = Shortener { model, aim, budget };
    _ = shortener.leave_out(play);
}

/// Does from `start` whichever of some deeds can be done, if that meets the aim.
pub(crate) fn retrace(
    model: &Model,
    aim: Aim,
    start: &[u64],
    deeds: &[Deed],
    budget: &mut Budget,
) -> Option<Vec<MoveId>> {
    let progress = Progress { state: start.to_vec(), moves: Vec::new(), is_done: false };
    let finished = Shortener { model, aim, budget }.finish(progress, deeds, usize::MAX, usize::MAX);
    finished.ok()?.map(|(play, _)| play)
}

struct Shortener<'a> {
    model: &'a Model,
    aim: Aim<'a>,
    budget: &'a mut Budget,
}

fn is_deed(model: &Model, id: MoveId, before: &[u64], after: &[u64]) -> bool {
    !(model[id].is_idle() && model.is_mere_walk(before, after))
}

/// A play so far.
#[derive(Clone)]
struct Progress {
    state: Vec<u64>,
    moves: Vec<MoveId>,
    is_done: bool,
}

impl Shortener<'_> {
    fn improve(&mut self, play: &mut Vec<MoveId>) -> Result<(), Unsettled> {
        for shifts in [0, 0, FURTHEST_SHIFT, FURTHEST_SHIFT, 0] {
            let mut deeds = self.deeds(play)?;
            let mut done =
                Progress { state: self.model.start(), moves: Vec::new(), is_done: false };
            let mut at = 0;
            while at < deeds.len() {
                let rest = &deeds[at..];
                let mut orders = vec![rest[1..].to_vec(), rest.to_vec()];
                for distance in 1..=shifts.min(rest.len() - 1) {
                    orders.extend([rest.to_vec(), rest.to_vec()]);
                    let count = orders.len();
                    orders[count - 2][..=distance].rotate_left(1);
                    orders[count - 1][..=distance].rotate_right(1);
                }
                let mut is_better = false;
                for order in
                    orders.into_iter().take(if at == 0 || shifts > 0 { usize::MAX } else { 1 })
                {
                    if let Some((moves, kept)) =
                        self.finish(done.clone(), &order, play.len(), MOST_MISSED)?
                    {
                        (*play, is_better) = (moves, true);
                        deeds.splice(at.., kept);
                        break;
                    }
                }
                if !is_better {
                    if !self.walk_and_do(&mut done, deeds[at], false)? || done.is_done {
                        break;
                    }
                    at += 1;
                }
            }
        }
        Ok(())
    }

    /// Leaves out runs of deeds, long ones first, and from the end back, since a deed is needed only
    /// for later ones. Where a clock must run out the play gets no shorter, but waits instead.
    fn leave_out(&mut self, play: &mut Vec<MoveId>) -> Result<(), Unsettled> {
        let mut deeds = self.deeds(play)?;
        let mut run = deeds.len().next_power_of_two();
        while run > 1 {
            run /= 2;
            let starts = self.progress_along(play)?;
            let mut end = deeds.len() - 1;
            while end > 0 {
                let start = end.saturating_sub(run);
                if let Some((moves, _)) =
                    self.finish(starts[start].clone(), &deeds[end..], play.len() + 1, usize::MAX)?
                {
                    *play = moves;
                    deeds = self.deeds(play)?;
                }
                end = start.min(deeds.len() - 1);
            }
        }
        Ok(())
    }

    /// Where a play stands before the walk to each of its deeds.
    fn progress_along(&mut self, play: &[MoveId]) -> Result<Vec<Progress>, Unsettled> {
        let model = self.model;
        let states = model.states_along(&model.start(), play, self.budget)?;
        let after_deeds = (1..play.len())
            .filter(|&at| is_deed(model, play[at - 1], &states[at - 1], &states[at]));
        let progress = |at: usize| Progress {
            state: states[at].clone(),
            moves: play[..at].to_vec(),
            is_done: false,
        };
        Ok([0].into_iter().chain(after_deeds).map(progress).collect())
    }

    fn deeds(&mut self, play: &[MoveId]) -> Result<Vec<Deed>, Unsettled> {
        let (model, mut state, mut deeds) = (self.model, self.model.start(), Vec::new());
        for (at, &id) in play.iter().enumerate() {
            let before = state.clone();
            model.step(&mut state, id, self.budget)?;
            if at + 1 == play.len() || is_deed(model, id, &before, &state) {
                deeds.push((id, model.get(&before, Var::PLAYER)));
            }
        }
        Ok(deeds)
    }

    /// Does those of `deeds` that still can be done. If that meets the aim in fewer moves than
    /// `bound`, gives the play and the deeds that were done.
    fn finish(
        &mut self,
        mut progress: Progress,
        deeds: &[Deed],
        bound: usize,
        most_missed: usize,
    ) -> Result<Option<Finished>, Unsettled> {
        let mut kept = Vec::new();
        for (at, &deed) in deeds.iter().enumerate() {
            if self.walk_and_do(&mut progress, deed, at + 1 == deeds.len())? {
                kept.push(deed);
            }
            if progress.moves.len() >= bound || at + 1 - kept.len() > most_missed {
                break;
            } else if progress.is_done {
                return Ok(Some((progress.moves, kept)));
            }
        }
        Ok(None)
    }

    /// Whether the deed lacks something that no walking and waiting can bring.
    fn is_hopeless(&self, state: &[u64], (deed, room): Deed) -> bool {
        let (model, mut there) = (self.model, state.to_vec());
        model.put(&mut there, Var::PLAYER, room);
        let is_lacking = |need: &Test| {
            let mut may_change = false;
            need.each_variable(&model.dark, &mut |var| {
                may_change |= model[var].ticks
                    && (model[var].places.is_none() || !matches!(need, Test::Within { .. }))
            });
            !may_change && !model.holds(need, &there)
        };
        model[deed].rule.test.conjuncts().iter().any(is_lacking)
    }

    /// Returns whether the deed could be done. The last must meet the aim, which may take waiting.
    fn walk_and_do(
        &mut self,
        progress: &mut Progress,
        deed: Deed,
        is_last: bool,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        if self.is_hopeless(&progress.state, deed) {
            return self.budget.spend(4).map(|()| false);
        }
        let may_wait = model.live().any(|var| model[var].ticks && !model[var].is_clock);
        // Most ways are open at once, and are far cheaper to find as such.
        Ok(self.walk(progress, deed, is_last, 1)?
            || (may_wait && self.walk(progress, deed, is_last, MOST_VISITS)?))
    }

    fn walk(
        &mut self,
        progress: &mut Progress,
        (deed, room): Deed,
        is_last: bool,
        most_visits: usize,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        self.budget.spend(8 + model.variables.len() / 8)?;
        let (mut tree, mut visits) =
            (Tree::new(&progress.state), FxHashMap::<u32, usize>::default());
        let (mut at, mut after) = (Tree::ROOT, progress.state.clone());
        while at.index() < tree.len() {
            let before = tree[at].to_vec();
            let is_there = model.get(&before, Var::PLAYER) == room;
            self.budget.spend(4 + model.moves_at(&before).size_hint().0 / 8)?;
            let idle = model
                .moves_at(&before)
                .filter(|&id| model[id].is_idle() && (most_visits > 1 || model[id].is_walk()));
            let moves: Vec<MoveId> = is_there.then_some(deed).into_iter().chain(idle).collect();
            for id in moves.into_iter().filter(|&id| model.is_open(&before, id)) {
                after.copy_from_slice(&before);
                let outcome = model.step(&mut after, id, self.budget)?;
                let is_done =
                    (self.aim.is_met)(&Attempt { before: &before, id, after: &after, outcome });
                if self.aim.is_careful && model.is_careless(&before, id) {
                    continue;
                } else if is_done || (id == deed && is_there && outcome.goes_on() && !is_last) {
                    progress.moves.extend(tree.path(at, id));
                    (progress.state, progress.is_done) = (after, is_done);
                    return Ok(true);
                }
                let visits = visits.entry(model.get(&after, Var::PLAYER)).or_default();
                let is_waiting_it_out = is_last && is_there && id == deed && most_visits == 1;
                let may_visit = *visits < most_visits || is_waiting_it_out;
                if outcome.goes_on() && model.is_mere_walk(&before, &after) && may_visit {
                    *visits += usize::from(tree.add(&after, (at, id), self.budget)?.1);
                }
            }
            at = StateId::new(at.index() + 1);
        }
        Ok(false)
    }
}
