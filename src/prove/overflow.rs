//! A play that adds more to a counter than it can hold.

use super::lower::{Model, Question};
use super::relax::Relaxation;
use super::search::{self, Aim, Attempt, Problem};
use super::{Budget, Detail, Goal, Prover, Unsettled, Witness};
use crate::world::{CounterId, Name, World};

impl Prover<'_> {
    /// Some play whose last command would take `counter` past its top. None if there is surely none.
    pub(crate) fn overflow(
        world: &World,
        counter: CounterId,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Unsettled> {
        // With room for one more, the two worlds play alike until that is used.
        let mut roomier = world.clone();
        roomier.counters[counter.index()].high += 1;
        let prover = Prover::new(&roomier, Goal::default(), Detail::WhatChanges);
        let Some(game) = prover.new_game(0) else { return Ok(None) };
        let is_past = |game: &Witness| game.state.value(counter) > world[counter].high;
        let plays = world.plays.iter().filter_map(|play| prover.follow(&game, play, is_past));
        if let Some(known) = plays.min_by_key(|play| play.commands.len()) {
            return Ok(Some(known));
        }
        let name = Some(Name::Counter(counter));
        let question = Question { watched: name, ..prover.question() };
        let model = &Model::new(&roomier, &game.state, &question, budget)?;
        let Some(var) = model.live().find(|&var| model[var].name == name) else { return Ok(None) };
        let (mut relaxation, last) = (Relaxation::new(model, budget)?, model[var].size - 1);
        let is_met = |it: &Attempt| it.outcome.stands() && model.get(it.after, var) == last;
        let Some(target) = relaxation.atom(var, last) else { return Ok(None) };
        let problem = Problem::new(Aim { is_met: &is_met, is_careful: false }, target);
        let play = search::plan(&mut relaxation, &model.start(), problem, budget)?;
        play.map(|play| prover.replay(model, &game, &play)).transpose()
    }
}
