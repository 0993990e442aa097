//! Where the proof sticks there is often a trap. These are plays that go there, for the hunt to follow up.

use itertools::Itertools;

use super::Tidying;
use super::cube::{self, Cube, Literal, bit};
use super::goal::Goal;
use super::lockouts::{Lockout, lockouts};
use super::routes::Router;

use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Fact, Model, MoveId, Var};
use crate::prove::relax::{Bits, Reader, Relaxation};
use crate::prove::search::{Care, Guide, Progress};
use crate::prove::{Budget, Unsettled};

/// The most that may go into the search for one.
const FOR_A_LEAD: u64 = 2_000_000;
/// In how many rooms the same lockout is tried.
const MOST_ROOMS: usize = 2;

impl<'m> Tidying<'m> {
    /// `facts` are those of the state that stuck, and no play wins from the `doomed` set, if one is known.
    /// The player was in one of the rooms of `home`.
    pub(super) fn leave_leads(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        (doomed, facts): (&[Literal], &[Fact]),
        home: Bits,
        budget: &mut Budget,
    ) {
        let model = self.model;
        let lying = facts.iter().filter(|it| model.is_portable(it.0) && it.1 < model.held);
        let strayed: Cube = lying.map(|&(var, place)| (var, bit(place))).collect();
        _ = inquiry.with_relaxation(budget, |inquiry, relaxation, budget| {
            let all = if doomed.is_empty() { &strayed } else { doomed };
            let outsets = self.outsets(all, budget)?;
            let Some(&latest) = outsets.last() else { return Ok(()) };
            // To leave a thing there may be fatal only while it is still needed.
            let earlier = [latest, outsets[outsets.len() * 2 / 3], outsets[outsets.len() / 3]];
            let partly = earlier.into_iter().unique().map(|at| (at, &strayed[..]));
            for (at, target) in [(latest, doomed)].into_iter().chain(partly) {
                let outset = self.win[..at].to_vec();
                let lead = |it: &mut _| self.router.lead(&outset, target, relaxation, it);
                let Some(there) = budget.attempt(FOR_A_LEAD, lead)?.flatten() else { continue };
                // The harm may be done only by coming away, and that may take more than a walk.
                let away = [target, &[(Var::PLAYER, home)]].concat();
                let further = |it: &mut _| self.router.lead(&there, &away, relaxation, it);
                let back = budget.attempt(FOR_A_LEAD, further)?.flatten();
                inquiry.leads.extend([there].into_iter().chain(back));
            }
            Ok(())
        });
    }

    /// Some points along the known win from which the facts may yet come to hold.
    fn outsets(&mut self, facts: &[Literal], budget: &mut Budget) -> Result<Vec<usize>, Unsettled> {
        let mut outsets = Vec::new();
        for (at, state) in self.along.iter().enumerate().rev().skip(1).step_by(4) {
            let values = Reader(self.model).single(state);
            let reached = self.invariants.may_reach(&values, None, budget)?.1;
            if facts.iter().all(|&(var, bits)| reached[var] & bits != 0) {
                outsets.insert(0, at);
            }
        }
        Ok(outsets)
    }
}

impl<'m> Router<'m> {
    /// Leaves a lead to each lockout that can be brought about from somewhere along a win.
    pub(super) fn lead_to_lockouts(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        (win, along): (&[MoveId], &[Vec<u64>]),
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        inquiry.with_relaxation(budget, |inquiry, relaxation, budget| {
            for alike in lockouts(relaxation, &along[..win.len()], budget)? {
                for Lockout { at, setting, fatal } in alike.into_iter().take(MOST_ROOMS) {
                    let outset = bringing(inquiry.model, (&win[..at], along), &setting, budget)?;
                    let lead = |it: &mut _| self.lead(&outset, &setting, relaxation, it);
                    if let Some(there) = budget.attempt(FOR_A_LEAD, lead)?.flatten() {
                        inquiry.leads.push([there, vec![fatal]].concat());
                        break;
                    }
                }
            }
            Ok(())
        })
    }

    /// It goes on from the `earlier` moves. None as well if there is nothing to go for.
    fn lead(
        &mut self,
        earlier: &[MoveId],
        target: &[Literal],
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let model = relaxation.model;
        let state = &model.states_along(&model.start(), earlier, budget)?[earlier.len()];
        let unmet = target.iter().rfind(|&&it| !cube::holds(model, &[it], state));
        let Some(&(subject, _)) = unmet else { return Ok(None) };
        let goal = Goal::new(model, Some(target.into()), subject, &[]);
        let rest = self.search(state, &goal, relaxation, budget)?;
        let Some(rest) = rest else { return Ok(None) };
        // The router takes a win for as good as any target.
        let end = &model.states_along(state, &rest, budget)?[rest.len()];
        Ok(cube::holds(model, target, end).then(|| [earlier, &rest].concat()))
    }
}

/// The same play, but it picks up the things of a `setting` where it last passes them.
fn bringing(
    model: &Model,
    (play, along): (&[MoveId], &[Vec<u64>]),
    setting: &[Literal],
    budget: &mut Budget,
) -> Result<Vec<MoveId>, Unsettled> {
    let mut steps = play.iter().zip(along).map(|(&id, state)| (id, &state[..])).collect_vec();
    for &(thing, _) in setting
        .iter()
        .filter(|it| model.is_portable(it.0) && model.get(&along[play.len()], it.0) != model.held)
    {
        let takes = model.takings(thing).collect_vec();
        let chance = |(at, &(_, state)): (usize, &(MoveId, &'_ [u64]))| {
            let mut lighter = state.to_vec();
            model.put(&mut lighter, Var::CARRIED, 0);
            takes.iter().find(|&&id| model.is_open(&lighter, id)).map(|&id| (at, id))
        };
        if let Some((at, take)) = steps.iter().enumerate().rev().find_map(chance) {
            steps.insert(at, (take, steps[at].1));
        }
    }
    let mut brought = Progress::new(&[], &model.start());
    Guide::of_steps(model, steps.into_iter()).go_on_regardless(
        model,
        &mut brought,
        ..,
        Care::Careless,
        budget,
    )?;
    Ok(if brought.is_done { play.into() } else { brought.moves })
}
