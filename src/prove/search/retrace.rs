//! Does again what a known win does, from a state in which things lie elsewhere and hands are fuller.

use itertools::Itertools;

use super::Aim;
use super::walk::{Deed, Progress, Walker};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Test, Var};
use crate::prove::{Budget, Unsettled};

/// When a thing that has strayed is gone after.
#[derive(Clone, Copy)]
pub(super) enum Fetch {
    /// Once a deed needs it, which spares the lamp.
    WhenNeeded,
    /// Wherever the win takes it, since a way may need it too.
    WhenTaken,
}

/// Does from `start` whichever of some deeds can be done, if that meets the aim.
pub(super) fn retrace(
    (model, aim): (&Model, Aim),
    start: &[u64],
    deeds: &[Deed],
    fetch: Fetch,
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Unsettled> {
    let mut walker = Walker { model, aim, budget };
    let mut progress = Progress { state: start.to_vec(), moves: Vec::new(), is_done: false };
    for (at, &(id, room)) in deeds.iter().enumerate() {
        let moved = match (fetch, model[id].action, model[id].rule.handled()) {
            (Fetch::WhenTaken, Action::Take(_), Some(var)) => taking(model, &progress.state, var),
            _ => None,
        };
        let (deed, rest) = (moved.unwrap_or((id, room)), &deeds[at..]);
        for var in walker.strayed(&progress.state, deed) {
            if let Some(take) = taking(model, &progress.state, var) {
                walker.make_room_and_do(&mut progress, take, rest, false)?;
            }
        }
        walker.make_room_and_do(&mut progress, deed, rest, rest.len() == 1)?;
        if progress.is_done {
            return Ok(Some(progress.moves));
        }
    }
    Ok(None)
}

/// The built-in TAKE of a thing, where it now lies.
fn taking(model: &Model, state: &[u64], var: Var) -> Option<Deed> {
    let room = Some(model.get(state, var)).filter(|&place| place < model.held)?;
    let takes = |&id: &MoveId| {
        matches!(model[id].action, Action::Take(_)) && model[id].rule.handled() == Some(var)
    };
    Some((model.move_ids().find(takes)?, room))
}

impl Walker<'_> {
    /// The things that lie about, if to hold them is all that the deed lacks.
    fn strayed(&self, state: &[u64], deed: Deed) -> Vec<Var> {
        let model = self.model;
        let lacking = |need: &Test| match *need {
            Test::Within { var, low, holds: true, .. } if low == model.held => {
                (model.is_portable(var) && model.get(state, var) < model.held).then_some(var)
            }
            _ => None,
        };
        let needs = model[deed.0].rule.test.conjuncts();
        let (things, mut holding) =
            (needs.iter().filter_map(lacking).collect_vec(), state.to_vec());
        things.iter().for_each(|&var| model.put(&mut holding, var, model.held));
        let is_worth_it = !model[deed.0].action.is_drop() && !self.is_hopeless(&holding, deed);
        if is_worth_it { things } else { Vec::new() }
    }

    /// If full hands are all that is in the way, first drops what the `rest` can longest do without.
    fn make_room_and_do(
        &mut self,
        progress: &mut Progress,
        deed: Deed,
        rest: &[Deed],
        is_last: bool,
    ) -> Result<(), Unsettled> {
        let (model, state) = (self.model, &progress.state);
        if model[deed.0].counts_hands && !progress.is_done && self.is_hopeless(state, deed) {
            let mut lighter = state.clone();
            model.put(&mut lighter, Var::CARRIED, model.get(state, Var::CARRIED).saturating_sub(1));
            let is_drop = |&id: &MoveId| {
                matches!(model[id].action, Action::Drop(_)) && model.is_open(state, id)
            };
            let spared_for = |&drop: &MoveId| {
                let var = model[drop].rule.handled().filter(|&it| !model.reads(&model.dark, it))?;
                let needs_it = |it: &Deed| model.reads(&model[it.0].rule.test, var);
                Some(rest.iter().position(needs_it).unwrap_or(usize::MAX))
            };
            if !self.is_hopeless(&lighter, deed)
                && let Some(drop) = model.moves_at(state).filter(is_drop).max_by_key(spared_for)
            {
                self.budget.spend(4 * rest.len())?;
                let here = model.get(state, Var::PLAYER);
                self.walk_and_do(progress, (drop, here), false)?;
            }
        }
        if !progress.is_done {
            self.walk_and_do(progress, deed, is_last)?;
        }
        Ok(())
    }
}
