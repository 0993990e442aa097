//! A win of a few moves, found by playing. It is for a world too large to be lowered at all.

use std::collections::VecDeque;

use crate::game::{self, Action};
use crate::prove::{Budget, Prover, Typist, Unsettled, Unsuited, Witness};

impl Prover<'_> {
    pub(in crate::prove) fn win_by_the_rules(
        &self,
        game: &Witness,
        budget: &mut Budget,
    ) -> Result<Witness, Unsettled> {
        let (world, mut typist) = (self.world, Typist::new(self.world));
        let size = world.objects.len() + world.rooms.len() / 64 + world.counters.len();
        let mut games = VecDeque::from([game.clone()]);
        while let Some(game) = games.pop_front() {
            let lines =
                game::lines_in_reach(world, &game.state).filter(|&line| world[line].takes_a_turn());
            let lying = crate::game::in_sight(self.world, &game.state).into_iter();
            let lying = lying.filter(|&it| !game.state.holds(it));
            for action in lines.map(Action::Fire).chain(lying.map(Action::Take)) {
                budget.spend(Budget::STORED_STEP * (8 + size + game.commands.len()))?;
                let mut next = game.clone();
                if typist.play(&mut next, action) != Some(Ok(())) {
                    continue;
                } else if next.has_won(world, &self.goal) {
                    return Ok(next);
                }
                games.extend(Some(next).filter(|next| !next.state.plays_like(&game.state)));
            }
        }
        Err(Unsuited)
    }
}
