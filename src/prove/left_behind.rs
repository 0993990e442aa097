//! The traps of a player who puts things down with a hand to spare, and what can be lost in each.
//!
//! A thing is listed only if a real play puts it down and is then doomed, where the same play
//! without that is not seen to be.

use itertools::Itertools;

use super::lower::{Model, MoveId, Question, Var};
use super::relax::Relaxation;
use super::search::{self, Aim, Attempt, Care, Problem};
use super::{Budget, Prover, Trap, Unsettled, Unsuited};
use crate::game::Action;
use crate::world::ObjectId;

/// The most that may go into fetching one thing, to see whether it can be lost too.
const FOR_FETCHING: u64 = 100_000;

#[derive(Debug)]
pub(crate) struct LeftBehind {
    pub(crate) trap: Trap,
    /// Those that can be lost in this way. There may be more.
    pub(crate) things: Vec<ObjectId>,
    /// The last move is a walk, and the way back needs what was put down.
    pub(crate) is_locked_out: bool,
}

impl Prover<'_> {
    /// Where the budget runs out, the things are those that each trap's own play puts down.
    pub(crate) fn left_behind(&self, traps: Vec<Trap>, budget: &mut Budget) -> Vec<LeftBehind> {
        let as_played = |trap: Trap| {
            let things = trap.witness.careless_drops(self.world).into_iter().unique().collect();
            LeftBehind { trap, things, is_locked_out: false }
        };
        let mut found = traps.into_iter().map(as_played).collect_vec();
        if !found.is_empty() {
            _ = self.vary_plays(&mut found, budget);
        }
        found
    }

    fn vary_plays(&self, found: &mut [LeftBehind], budget: &mut Budget) -> Result<(), Unsettled> {
        let game = self.new_game(0).ok_or(Unsuited)?;
        let question = Question { drops: true, ..self.question() };
        let model = &Model::new(self.world, &game.state, &question, budget)?;
        let mut variation =
            Variation { model, relaxation: Relaxation::new(model, budget)?, budget };
        let mut blamed = Vec::new();
        for each in found.iter_mut() {
            let actions = each.trap.witness.actions().collect_vec();
            let play = model.moves_for(self.world, &actions, variation.budget)?;
            let fatal = variation.fatal_drops(&play)?;
            if let Some(&at) = fatal.last() {
                let things = fatal.iter().filter_map(|&at| model[play[at]].action.put_down());
                each.things = things.unique().collect();
                each.is_locked_out = variation.is_locked_out(&play, at)?;
                blamed.push((each, play, at));
            }
        }
        for (each, play, at) in blamed.into_iter().filter(|it| !it.0.is_locked_out) {
            for thing in self.world.object_ids() {
                if !each.things.contains(&thing) && variation.is_lost_too(&play, at, thing)? {
                    each.things.push(thing);
                }
            }
        }
        Ok(())
    }
}

/// Plays a trap again, with something else put down or nothing.
struct Variation<'a> {
    model: &'a Model,
    relaxation: Relaxation<'a>,
    budget: &'a mut Budget,
}

impl Variation<'_> {
    /// Where the moves lead, if all are open and play goes on. A TAKE may have become needless.
    fn play(&mut self, from: &[u64], moves: &[MoveId]) -> Result<Option<Vec<u64>>, Unsettled> {
        let (model, mut state) = (self.model, from.to_vec());
        for &id in moves {
            if model.is_open(&state, id) {
                if !model.step(&mut state, id, self.budget)?.goes_on() {
                    return Ok(None);
                }
            } else if !matches!(model[id].action, Action::Take(_)) {
                return Ok(None);
            }
        }
        Ok(Some(state))
    }

    /// Whether the relaxation can win after the moves. None if they cannot be made.
    fn may_win(&mut self, from: &[u64], moves: &[MoveId]) -> Result<Option<bool>, Unsettled> {
        let end = self.play(from, moves)?;
        end.map(|state| self.relaxation.may_win(&state, &[], self.budget)).transpose()
    }

    /// The drops without any one of which the play is not seen to be doomed.
    fn fatal_drops(&mut self, play: &[MoveId]) -> Result<Vec<usize>, Unsettled> {
        let (model, start, mut fatal) = (self.model, self.model.start(), Vec::new());
        if self.may_win(&start, play)? != Some(false) {
            return Ok(fatal);
        }
        for at in play.iter().positions(|&id| model[id].action.is_drop()) {
            if self.may_win(&start, &without(play, at))? == Some(true) {
                fatal.push(at);
            }
        }
        Ok(fatal)
    }

    /// Whether the last walk can be undone without the drop, as it cannot with it.
    fn is_locked_out(&mut self, play: &[MoveId], drop: usize) -> Result<bool, Unsettled> {
        let (model, start) = (self.model, self.model.start());
        let Some((_, earlier)) = play.split_last().filter(|it| model[*it.0].is_walk()) else {
            return Ok(false);
        };
        let Some(before) = self.play(&start, earlier)? else { return Ok(false) };
        let room = model.get(&before, Var::PLAYER);
        let mut may_return = |play: &[MoveId]| {
            let Some(after) = self.play(&start, play)? else { return Ok(false) };
            self.relaxation.explore(&after, self.budget)?;
            Ok(self.relaxation.may_be(Var::PLAYER, (room, room), true))
        };
        Ok(!may_return(play)? && may_return(&without(play, drop))?)
    }

    /// Whether the play is as fatal with `thing` put down instead: at that point, or just before the end.
    fn is_lost_too(
        &mut self,
        play: &[MoveId],
        drop: usize,
        thing: ObjectId,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        let action = match model[play[drop]].action {
            Action::Put(_, holder) => Action::Put(thing, holder),
            _ => Action::Drop(thing),
        };
        let Some(instead) = model.move_ids().find(|&id| model[id].action == action) else {
            return Ok(false);
        };
        let careful = without(play, drop);
        for at in [drop, careful.len().saturating_sub(1).max(drop)].into_iter().dedup() {
            let (earlier, later) = careful.split_at(at);
            let Some(state) = self.play(&model.start(), earlier)? else { continue };
            let Some(state) = self.fetch(state, instead)? else { continue };
            if self.may_win(&state, &[&[instead], later].concat())? == Some(false)
                && self.may_win(&state, later)? == Some(true)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gets what `drop` would put down, and comes back to the same room.
    fn fetch(&mut self, mut state: Vec<u64>, drop: MoveId) -> Result<Option<Vec<u64>>, Unsettled> {
        let model = self.model;
        let Some(thing) = model[drop].rule.handled() else { return Ok(None) };
        let goals = [(thing, model.held), (Var::PLAYER, model.get(&state, Var::PLAYER))];
        for count in 1..=goals.len() {
            let holds =
                |state: &[u64]| goals[..count].iter().all(|it| model.get(state, it.0) == it.1);
            if holds(&state) {
                continue;
            }
            let (var, value) = goals[count - 1];
            let Some(target) = self.relaxation.atom(var, value) else { return Ok(None) };
            let is_met = |it: &Attempt| it.outcome.goes_on() && holds(it.after);
            let problem = Problem::new(Aim { is_met: &is_met, care: Care::Careless }, target);
            let plan = |budget: &mut _| search::plan(&mut self.relaxation, &state, problem, budget);
            let Some(moves) = self.budget.attempt(FOR_FETCHING, plan)?.flatten() else {
                return Ok(None);
            };
            let Some(further) = self.play(&state, &moves)? else { return Ok(None) };
            state = further;
        }
        Ok(Some(state))
    }
}

fn without(play: &[MoveId], at: usize) -> Vec<MoveId> {
    [&play[..at], &play[at + 1..]].concat()
}
