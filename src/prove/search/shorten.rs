//! Makes a play shorter: leaves out deeds, swaps them, and walks between them by the nearest way.

use itertools::Itertools;

use super::strike::strike_out;
use super::walk::{Deed, Progress, Walker, deeds_along};
use super::{Aim, Draft};
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::{Budget, Unsettled};

/// After so many deeds that cannot be done, the rest of a win is unlikely to work.
const MOST_MISSED: usize = 4;
/// To look for a way that is not there is dear, so a try is given up after so many such deeds.
const MOST_IN_VAIN: usize = 1;

/// How far a deed may be put off or brought forward.
const FURTHEST_SHIFT: usize = 6;

/// A whole play, and the deeds that it does.
type Finished = (Vec<MoveId>, Vec<Deed>);

/// What it is worth spending on the play through one trap. A long one has more to lose, and each try
/// at it costs more.
pub(crate) fn allowance(play: &[MoveId]) -> u64 {
    (40_000 * play.len() as u64).clamp(2_000_000, 12_000_000)
}

/// Improves `play`, which meets `aim`, for as long as that helps and the budget lasts.
pub(crate) fn shorten(model: &Model, aim: Aim, play: &mut Vec<MoveId>, budget: &mut Budget) {
    _ = Walker { model, aim, budget }.improve(play);
}

/// The same for a play from `start` that has been random, and is mostly beside the point.
pub(crate) fn prune(
    (model, start): (&Model, &[u64]),
    aim: Aim,
    play: &mut Vec<MoveId>,
    budget: &mut Budget,
) {
    let mut draft = Draft::new(model, std::mem::take(play), &|_| true);
    prune_draft((model, start), aim, &mut draft, budget);
    *play = draft.play;
}

pub(in crate::prove) fn prune_draft(
    (model, start): (&Model, &[u64]),
    aim: Aim,
    draft: &mut Draft,
    budget: &mut Budget,
) {
    // To strike out keeps the timing, but leaves waits that only a new walk does without.
    for parts in [3, 2] {
        _ = budget.share(8, |budget| Walker { model, aim, budget }.walk_anew(start, draft));
        _ = budget.share(parts, |it| strike_out((model, start), aim, draft, it));
        _ = budget.share(2, |budget| Walker { model, aim, budget }.leave_out(start, draft));
        _ = budget.share(4, |budget| Walker { model, aim, budget }.relocate(start, draft));
    }
    _ = strike_out((model, start), aim, draft, budget);
}

impl Walker<'_> {
    fn improve(&mut self, play: &mut Vec<MoveId>) -> Result<(), Unsettled> {
        for shifts in [0, 0, FURTHEST_SHIFT, FURTHEST_SHIFT, 0] {
            let mut deeds = self.deeds(&self.model.start(), play)?;
            let mut done = Progress::new(&[], &self.model.start());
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
                orders.splice(1..1, self.elsewhere(&done.state, rest));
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

    /// Does only the deeds that are relevant, or else all, and takes the nearest way to each.
    fn walk_anew(&mut self, outset: &[u64], draft: &mut Draft) -> Result<(), Unsettled> {
        let relevant = self.relevant_deeds(outset, &draft.play)?;
        let deeds = self.deeds(outset, &draft.play)?;
        for kept in [&relevant, &deeds].into_iter().dedup() {
            if self.offer(Progress::new(&[], outset), kept, draft)? {
                break;
            }
        }
        Ok(())
    }

    /// Leaves out runs of deeds, long ones first, and from the end back, since a deed is needed only
    /// for later ones. Where a clock must run out the play gets no shorter, but waits instead.
    fn leave_out(&mut self, outset: &[u64], draft: &mut Draft) -> Result<(), Unsettled> {
        let mut deeds = self.deeds(outset, &draft.play)?;
        let mut run = deeds.len().next_power_of_two();
        while run > 1 {
            run /= 2;
            let starts = self.progress_along(outset, &draft.play)?;
            let mut end = deeds.len() - 1;
            while end > 0 {
                let start = end.saturating_sub(run);
                if self.offer(starts[start].clone(), &deeds[end..], draft)? {
                    deeds = self.deeds(outset, &draft.play)?;
                }
                end = start.min(deeds.len() - 1);
            }
        }
        Ok(())
    }

    /// Does each deed where that may save a walk: on the way, if any room will do, or else at an earlier visit.
    fn relocate(&mut self, outset: &[u64], draft: &mut Draft) -> Result<(), Unsettled> {
        let (mut deeds, mut starts) =
            (self.deeds(outset, &draft.play)?, self.progress_along(outset, &draft.play)?);
        for at in (0..deeds.len().saturating_sub(1)).rev() {
            let Some(&(_, room)) = deeds.get(at) else { continue };
            let mut orders = self
                .elsewhere(&starts[at].state, &deeds[at..])
                .into_iter()
                .map(|it| (at, it))
                .collect_vec();
            let arrival = deeds[..at].iter().rposition(|it| it.1 != room).map_or(0, |it| it + 1);
            if let Some(visit) = deeds[..arrival].iter().rposition(|it| it.1 == room) {
                let mut order = deeds[visit + 1..].to_vec();
                order[..at - visit].rotate_right(at + 1 - arrival);
                orders.push((visit + 1, order));
            }
            for (from, order) in orders {
                let shorter =
                    self.finish(starts[from].clone(), &order, draft.play.len(), usize::MAX)?;
                if shorter.is_some_and(|(moves, _)| draft.offer(moves)) {
                    (deeds, starts) = (
                        self.deeds(outset, &draft.play)?,
                        self.progress_along(outset, &draft.play)?,
                    );
                    break;
                }
            }
        }
        Ok(())
    }

    /// The same `deeds`, but with the first done here, or where the next is, if it needs no room of its own.
    fn elsewhere(&self, state: &[u64], deeds: &[Deed]) -> Vec<Vec<Deed>> {
        let [(id, room), (_, next_room), ..] = *deeds else { return Vec::new() };
        let rooms = [next_room, self.model.get(state, Var::PLAYER)];
        if self.model[id].room.is_some() || rooms.contains(&room) {
            return Vec::new();
        }
        rooms.map(|room| [&[(id, room)], &deeds[1..]].concat()).into()
    }

    /// Returns whether to go on with these deeds improves the draft.
    fn offer(
        &mut self,
        done: Progress,
        deeds: &[Deed],
        draft: &mut Draft,
    ) -> Result<bool, Unsettled> {
        let finished = self.finish(done, deeds, draft.play.len() + 1, usize::MAX)?;
        Ok(finished.is_some_and(|(moves, _)| draft.offer(moves)))
    }

    /// The last deed, and those that change what a later one of these, or the way to it, asks about.
    fn relevant_deeds(&mut self, outset: &[u64], play: &[MoveId]) -> Result<Vec<Deed>, Unsettled> {
        let model = self.model;
        let states = model.states_along(outset, play, self.budget)?;
        let (mut deeds, mut relevant) = (deeds_along(model, play, &states), Vec::new());
        let mut is_asked = vec![false; model.variables.len()];
        self.budget.spend(play.len() * (4 + model.variables.len() / 8))?;
        for (at, &id) in play.iter().enumerate().rev() {
            let deed = deeds.pop_if(|it| it.0 == at).map(|it| it.1);
            let changes = model.lasting_changes(&states[at], &states[at + 1]);
            if deed.is_none()
                || relevant.is_empty()
                || changes.iter().any(|it| is_asked[it.0.index()])
            {
                model[id]
                    .rule
                    .test
                    .each_variable(&model.dark, &mut |var| is_asked[var.index()] = true);
                relevant.extend(deed);
            }
        }
        relevant.reverse();
        Ok(relevant)
    }

    /// Where a play stands before the walk to each of its deeds.
    fn progress_along(
        &mut self,
        outset: &[u64],
        play: &[MoveId],
    ) -> Result<Vec<Progress>, Unsettled> {
        let model = self.model;
        let states = model.states_along(outset, play, self.budget)?;
        let deeds = deeds_along(model, play, &states).into_iter();
        let after_deeds = deeds.map(|(at, _)| at + 1).filter(|&at| at < play.len());
        let progress = |at: usize| Progress::new(&play[..at], &states[at]);
        Ok([0].into_iter().chain(after_deeds).map(progress).collect())
    }

    fn deeds(&mut self, outset: &[u64], play: &[MoveId]) -> Result<Vec<Deed>, Unsettled> {
        let states = self.model.states_along(outset, play, self.budget)?;
        Ok(deeds_along(self.model, play, &states).into_iter().map(|(_, deed)| deed).collect())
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
        let (mut kept, mut in_vain) = (Vec::new(), 0);
        for (at, &deed) in deeds.iter().enumerate() {
            let deed = self.fitting(&progress.state, deed);
            if self.walk_and_do(&mut progress, deed, at + 1 == deeds.len())? {
                kept.push(deed);
            } else if !self.is_hopeless(&progress.state, deed) {
                in_vain += 1;
            }
            if progress.moves.len() >= bound
                || in_vain > MOST_IN_VAIN
                || at + 1 - kept.len() > most_missed
            {
                break;
            } else if progress.is_done {
                return Ok(Some((progress.moves, kept)));
            }
        }
        Ok(None)
    }
}
