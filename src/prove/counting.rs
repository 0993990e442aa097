//! A play that brings a counter to some value, or would if the counter could hold more.

use super::lower::{Model, Question};
use super::relax::Relaxation;
use super::search::{self, Aim, Attempt, Care, Problem};
use super::{Budget, Detail, Goal, Prover, Unsettled, Witness};
use crate::world::{CounterId, Name, World};

impl Prover<'_> {
    /// Some play whose last command leaves `counter` at `value`, with its top raised to that if it is
    /// lower. None if there is surely none.
    pub(crate) fn count_to(
        world: &World,
        counter: CounterId,
        value: i32,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Unsettled> {
        budget.spend(world.lines.len())?;
        let mut roomier = world.clone();
        roomier.counters[counter.index()].high = world[counter].high.max(value);
        let prover = Prover::new(&roomier, Goal::default(), Detail::WhatChanges);
        let Some(game) = prover.new_game(0) else { return Ok(None) };
        let is_there = |game: &Witness| game.state.value(counter) == value;
        if is_there(&game) || game.state.ending().is_some() {
            return Ok(Some(game).filter(is_there));
        }
        let plays = world.plays.iter().filter_map(|play| prover.follow(&game, play, is_there));
        if let Some(known) = plays.min_by_key(|play| play.commands.len()) {
            return Ok(Some(known));
        }
        let name = Some(Name::Counter(counter));
        let question = Question { watched: name, ..prover.question() };
        let model = &Model::new(&roomier, &game.state, &question, budget)?;
        let Some(var) = model.live().find(|&var| model[var].name == name) else { return Ok(None) };
        let (mut relaxation, wanted) =
            (Relaxation::new(model, budget)?, value.abs_diff(world[counter].low));
        let is_met = |it: &Attempt| it.outcome.stands() && model.get(it.after, var) == wanted;
        let Some(target) = relaxation.atom(var, wanted) else { return Ok(None) };
        let problem = Problem::new(Aim { is_met: &is_met, care: Care::Careless }, target);
        let play = search::plan(&mut relaxation, &model.start(), problem, budget)?;
        play.map(|play| prover.replay(model, &game, &play)).transpose()
    }
}
