//! Some win, and then a shorter one.

use super::schedule::FOR_A_WIN;
use super::search::graph::Graph;
use super::search::{Aim, shorten};
use super::{Budget, Exhausted, Findings, Marks, Prover, Questions, Typist, Unsettled, Witness};
use crate::game::Action;

impl Prover<'_> {
    /// Some win from the start, or None if there is none.
    pub(crate) fn first_win(
        &self,
        seed: u64,
        budget: &mut Budget,
    ) -> Result<Option<Witness>, Unsettled> {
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
    ) -> Result<Option<Witness>, Unsettled> {
        if game.state.ending().is_some() {
            return Ok(None);
        }
        let mut findings = Findings::new(self.world, Questions::Win, false);
        let rest = self.rest_of_walkthrough(game);
        // With a win in hand, only one that is quickly found is worth looking for: it may be shorter.
        let most =
            if rest.is_some() { self.linear_allowance().min(budget.left()) } else { budget.left() };
        budget.at_most(most, |budget| self.settle(game, &mut findings, FOR_A_WIN, budget));
        match findings.win.or(rest) {
            None if findings.is_winnable.is_none() => Err(Exhausted),
            win => Ok(win),
        }
    }

    pub(super) fn walkthrough(&self) -> Option<&Witness> {
        let shortest = || {
            let game = self.new_game(0)?;
            let wins = self.world.plays.iter().filter_map(|play| self.follow_to_a_win(&game, play));
            wins.min_by_key(|win| win.commands.len())
        };
        self.walkthrough.get_or_init(shortest).as_ref()
    }

    /// If `game` stands somewhere along it.
    fn rest_of_walkthrough(&self, game: &Witness) -> Option<Witness> {
        let guide: Vec<Action> = self.walkthrough()?.actions().collect();
        let there =
            self.follow(&self.new_game(0)?, &guide, |it| it.state.plays_like(&game.state))?;
        self.follow_to_a_win(game, &guide[there.actions().len()..])
    }

    pub(crate) fn follow_to_a_win(&self, game: &Witness, play: &[Action]) -> Option<Witness> {
        self.follow(game, play, |it| it.has_won(self.world, &self.goal))
    }

    /// Types as much of `play` as it takes until the game `is_there`.
    pub(super) fn follow(
        &self,
        game: &Witness,
        play: &[Action],
        is_there: impl Fn(&Witness) -> bool,
    ) -> Option<Witness> {
        let (mut game, mut typist, mut play) = (game.clone(), Typist::new(self.world), play.iter());
        while !is_there(&game) {
            typist.play(&mut game, *play.next()?)?.ok()?;
        }
        Some(game)
    }

    /// Replaces `win`, which was played from `game`, with the shortest that the budget finds.
    /// Returns whether it is proved that none is shorter.
    pub(crate) fn shorten(&self, game: &Witness, win: &mut Witness, budget: &mut Budget) -> bool {
        let is_fewest = win.actions().len() <= 1
            || self
                .locks()
                .is_ok_and(|locks| budget.share(2, |it| locks.shorten(game.clone(), win, it)))
            || self.shorten_by_model(game, win, budget).unwrap_or(false);
        // A round of RPSLS that takes two commands was counted as one.
        is_fewest && win.actions().len() == win.commands.len()
    }

    fn shorten_by_model(
        &self,
        game: &Witness,
        win: &mut Witness,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let model = self.model(&game.state, budget)?;
        let mut graph = Graph::new(&model, Marks::new(self.world));
        let parts = if graph.may_be_finished(budget.left()) { 3 } else { 50 };
        _ = budget.share(parts, |budget| graph.grow(Graph::has_win, budget));
        let actions: Vec<Action> = win.actions().collect();
        let mut moves =
            graph.win().map_or_else(|| model.moves_for(self.world, &actions, budget), Ok)?;
        if !graph.has_win() {
            budget.share(5, |budget| shorten::shorten(&model, Aim::WIN, &mut moves, budget));
        }
        if moves.len() < actions.len() {
            *win = self.replay_win(&model, game, &moves)?;
        }
        Ok(graph.has_win())
    }
}
