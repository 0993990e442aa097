//! Moves that take away what it takes to undo them: the lid that shuts the lamp in, the switch that cannot
//! be found again in the dark. They do harm only where things lie just so, which play seldom comes to by chance.

use itertools::Itertools;

use super::cube::{Cube, bit};
use crate::prove::lower::{Assign, Fact, Model, MoveId, Var, Variable};
use crate::prove::relax::Relaxation;
use crate::prove::{Budget, Unsettled};

pub(super) struct Lockout {
    /// How many moves of the known win lead to a state that is like it.
    pub(super) at: usize,
    /// What must be otherwise than in that state, and the room.
    pub(super) setting: Cube,
    pub(super) fatal: MoveId,
}

/// Those that would lose the game somewhere `along` a win, by the move and the thing: one for each room, the
/// latest first. Play may or may not be able to bring them about.
pub(super) fn lockouts(
    relaxation: &mut Relaxation,
    along: &[Vec<u64>],
    budget: &mut Budget,
) -> Result<Vec<Vec<Lockout>>, Unsettled> {
    let (model, mut lockouts) = (relaxation.model, Vec::new());
    for switch in model.move_ids().filter_map(|id| Switch::of(model, id)) {
        budget.spend(model.moves.len())?;
        for thing in model.live().filter(|&var| switch.is_undone_with(var)) {
            let (mut alike, mut rooms) = (Vec::new(), Vec::new());
            for (at, state) in along.iter().enumerate().rev() {
                let room = model.get(state, Var::PLAYER);
                if model.get(state, thing) == model.held
                    && !rooms.contains(&room)
                    && let Some(setting) = switch.fatal_setting(state, thing, relaxation, budget)?
                {
                    alike.push(Lockout { at, setting, fatal: switch.id });
                    rooms.push(room);
                }
            }
            lockouts.push(alike);
        }
    }
    Ok(lockouts)
}

/// A move that throws flags, and the moves that throw them back.
struct Switch<'m> {
    model: &'m Model,
    id: MoveId,
    /// The flags as they are before it.
    unthrown: Vec<Fact>,
    undoers: Vec<MoveId>,
}

impl<'m> Switch<'m> {
    fn of(model: &'m Model, id: MoveId) -> Option<Self> {
        let unthrown = |&assign: &Assign| match assign {
            Assign::Set(var, value) if model[var].size == 2 && !model[var].is_worn => {
                Some((var, 1 - value))
            }
            _ => None,
        };
        let unthrown = model[id].rule.assigns.iter().filter_map(unthrown).collect_vec();
        let undoes = |other: &MoveId| {
            unthrown
                .iter()
                .any(|&(var, old)| model[*other].rule.assigns.contains(&Assign::Set(var, old)))
        };
        let is_a_switch = !unthrown.is_empty() && !model[id].is_probe && !model[id].is_walk();
        let undoers = is_a_switch.then(|| model.move_ids().filter(undoes).collect())?;
        Some(Self { model, id, unthrown, undoers })
    }

    fn is_undone_with(&self, thing: Var) -> bool {
        let model = self.model;
        model.is_portable(thing)
            && self.undoers.iter().any(|&id| model.reads(&model[id].rule.test, thing))
    }

    /// A way for the thing to lie here, such that to throw the switch loses the game.
    fn fatal_setting(
        &self,
        state: &[u64],
        thing: Var,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Cube>, Unsettled> {
        let model = self.model;
        for placing in placings(model, state, thing) {
            let (facts, mut before) = ([&self.unthrown[..], &placing].concat(), state.to_vec());
            budget.spend(4)?;
            facts
                .iter()
                .for_each(|&(var, value)| _ = model.assign(&mut before, Assign::Set(var, value)));
            let mut after = before.clone();
            if model.is_open(&before, self.id)
                && model.step(&mut after, self.id, budget)?.goes_on()
                && !self.undoers.iter().any(|&id| model.is_open(&after, id))
                && !relaxation.may_win(&after, &[], budget)?
                && relaxation.may_win(&before, &[], budget)?
            {
                let here = (Var::PLAYER, model.get(state, Var::PLAYER));
                return Ok(Some(
                    facts.into_iter().chain([here]).map(|(var, value)| (var, bit(value))).collect(),
                ));
            }
        }
        Ok(None)
    }
}

/// The ways in which a thing can lie in the player's room: on the floor, or in a holder that does.
fn placings(model: &Model, state: &[u64], thing: Var) -> Vec<Vec<Fact>> {
    let here = model.get(state, Var::PLAYER);
    let may_be =
        |&(var, place): &Fact| model[var].places.as_ref().is_some_and(|it| it[place as usize]);
    let inside = |(holder, variable): (usize, &Variable)| {
        let (holder, inside) = (Var::new(holder), (thing, variable.inside?));
        if variable.is_live {
            Some(vec![inside, (holder, here)])
        } else {
            (variable.start == here).then(|| vec![inside])
        }
    };
    let placings = [vec![(thing, here)]]
        .into_iter()
        .chain(model.variables.iter().enumerate().filter_map(inside));
    placings.filter(|facts| facts.iter().all(may_be)).collect()
}
