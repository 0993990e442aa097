//! Some win, and then a shorter one.

use super::lower::{Model, MoveId};
use super::relax::Relaxation;
use super::search::graph::Graph;
use super::search::{self, Aim, shorten};
use super::symbolic::Space;
use super::{Budget, Exhausted, Marks, Prover, Witness};

/// With more bits than this in where things can lie, the states are too many to list.
pub(super) const MOST_SCATTER: u32 = 28;

impl Prover<'_> {
    /// Some win from the start, or None if there is none.
    pub(crate) fn first_win(
        &self,
        seed: u64,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Exhausted> {
        self.world.start.ok_or(Exhausted)?;
        match self.new_game(seed) {
            Some(game) if !game.has_won(self.world, &self.goal) => self.win_from(&game, budget),
            settled => Ok(settled),
        }
    }

    pub(crate) fn win_from(
        &self,
        game: &Witness,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Exhausted> {
        if game.state.ending().is_some() {
            return Ok(None);
        }
        if !self.is_puzzle()
            && let Ok(answer) =
                self.with_locks(budget, |locks, budget| locks.win_from(game.clone(), budget))
        {
            return Ok(answer);
        }
        let by_model = budget.leaving(if self.locks().is_ok() { 2 } else { u64::MAX }, |budget| {
            let model = self.model(&game.state, false, budget)?;
            self.search_for_win(&model, budget)?
                .map(|moves| self.replay_win(&model, game, &moves))
                .transpose()
        });
        by_model.or_else(|Exhausted| self.locks()?.win_from(game.clone(), budget))
    }

    /// Tries each search in turn, the quickest to answer first.
    fn search_for_win(
        &self,
        model: &Model,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Exhausted> {
        let mut relaxation = Relaxation::new(model, budget)?;
        let mut graph = Graph::new(model, Marks::new(self.world));
        let mut list = |budget: &mut Budget| {
            self.searches.breadth_first.then_some(()).ok_or(Exhausted)?;
            graph.grow(|graph| graph.win().is_some(), budget).map(|()| graph.win())
        };
        let can_list = model.scatter() <= MOST_SCATTER;
        let mut answer = budget.share(if self.is_puzzle() { 10 } else { 1000 }, &mut list);
        answer = answer.or_else(|_| {
            budget.share(if can_list { 30 } else { 2 }, |it| {
                self.plan_win(model, &mut relaxation, it)
            })
        });
        answer = answer.or_else(|_| budget.share(if can_list { 8 } else { 1000 }, &mut list));
        answer = answer.or_else(|_| {
            budget.share(if can_list { 2 } else { 8 }, |it| self.trace_win(model, it))
        });
        answer = answer.or_else(|_| budget.share(8, |budget| self.rule_out_loosely(model, budget)));
        answer = answer.or_else(|_| {
            budget
                .share(if can_list { 2 } else { 1 }, |it| self.plan_win(model, &mut relaxation, it))
        });
        answer.or_else(|_| list(budget))
    }

    pub(super) fn plan_win(
        &self,
        model: &Model,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Exhausted> {
        self.searches.planner.then_some(()).ok_or(Exhausted)?;
        let target = relaxation.win;
        search::plan(model, relaxation, &model.start(), (Aim::WIN, target), budget)
    }

    fn trace_win(
        &self,
        model: &Model,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Exhausted> {
        self.searches.symbolic.then_some(()).ok_or(Exhausted)?;
        let mut space = Space::new(model, false, budget)?;
        space.can_be_won()?.then(|| space.winning_play()).transpose()
    }

    fn rule_out_loosely(
        &self,
        model: &Model,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Exhausted> {
        self.searches.loose.then_some(()).ok_or(Exhausted)?;
        if Space::new(model, true, budget)?.can_be_won()? { Err(Exhausted) } else { Ok(None) }
    }

    /// Replaces `win`, which was played from `game`, with the shortest that the budget finds.
    /// Returns whether it is proved that none is shorter.
    pub(crate) fn shorten(&self, game: &Witness, win: &mut Witness, budget: &mut Budget) -> bool {
        let is_fewest = win.actions().len() <= 1
            || self.locks().is_ok_and(|locks| locks.shorten(game.clone(), win, budget))
            || self.shorten_by_model(game, win, budget).unwrap_or(false);
        // A round of RPSLS that takes two commands was counted as one.
        is_fewest && win.actions().len() == win.commands.len()
    }

    fn shorten_by_model(
        &self,
        game: &Witness,
        win: &mut Witness,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let model = self.model(&game.state, false, budget)?;
        let mut graph = Graph::new(&model, Marks::new(self.world));
        if model.scatter() <= MOST_SCATTER {
            _ = budget.share(5, |budget| graph.grow(|graph| graph.win().is_some(), budget));
        } else {
            _ = budget.share(50, |budget| graph.grow(|graph| graph.win().is_some(), budget));
        }
        let shortest = graph.win();
        let mut moves = shortest.clone().map_or_else(|| moves_of(&model, win, budget), Ok)?;
        if shortest.is_none() {
            budget.share(5, |budget| shorten::shorten(&model, Aim::WIN, &mut moves, budget));
        }
        if moves.len() < win.actions().len() {
            *win = self.replay_win(&model, game, &moves)?;
        }
        Ok(shortest.is_some())
    }
}

/// A witness as moves of a model that starts where it did, less what the model has no need of.
pub(super) fn moves_of(
    model: &Model,
    witness: &Witness,
    budget: &mut Budget,
) -> Result<Vec<MoveId>, Exhausted> {
    let (mut state, mut moves) = (model.start(), Vec::new());
    for action in witness.actions() {
        budget.spend(1 + model.moves_at(&state).size_hint().0 / 16)?;
        if let Some(id) = model.move_for(&state, action).filter(|&id| !model[id].is_probe) {
            let stands = model.is_open(&state, id) && model.step(&mut state, id, budget)?.stands();
            moves.push(stands.then_some(id).ok_or(Exhausted)?);
        }
    }
    Ok(moves)
}
