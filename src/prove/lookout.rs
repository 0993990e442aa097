//! Keeps a win in hand while somebody plays, so that few of their moves need a search.
//!
//! It proves nothing: it only says which states are worth asking about.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::lower::{Model, Question};
use super::relax::Relaxation;
use super::search::{self, Guide, Problem};
use super::{Budget, Prover, Unsettled, Witness};
use crate::game::State;

/// What it may spend on one state: less than a player would notice.
const FOR_A_STATE: u64 = 400_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    /// A win from here is in hand.
    Fine,
    Doubtful,
    /// The relaxation sees no win, so a proof will be quick.
    Grim,
}

self_cell::self_cell!(
    struct Relaxed {
        owner: Model,
        #[covariant]
        dependent: Relaxation,
    }
);

/// It knows only the states that play can reach from the one where it was made.
pub(crate) struct Lookout {
    relaxed: Relaxed,
    guide: Rc<Guide>,
    /// The states along the last win that it found.
    safe: FxHashSet<Vec<u64>>,
}

impl Lookout {
    pub(crate) fn new(
        prover: &Prover,
        state: &State,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let question = Question { drops: true, ..prover.question() };
        let model = Model::new(prover.world, state, &question, budget)?;
        let relaxed = Relaxed::try_new(model, |model| Relaxation::new(model, budget))?;
        let mut lookout = Self { relaxed, guide: Rc::default(), safe: FxHashSet::default() };
        if let Some((game, win)) = prover.new_game(0).zip(prover.walkthrough()) {
            lookout.follow(prover, game.state, win);
        }
        Ok(lookout)
    }

    /// From now on it takes after this win, which was played from `state`.
    pub(crate) fn follow(&mut self, prover: &Prover, state: State, win: &Witness) {
        let model = self.relaxed.borrow_owner();
        self.guide = Rc::new(Guide::of_actions(prover.world, model, state, win.actions()));
    }

    pub(crate) fn outlook(&mut self, prover: &Prover, state: &State) -> Outlook {
        let (guide, safe) = (Rc::clone(&self.guide), &mut self.safe);
        let outlook = self.relaxed.with_dependent_mut(|model, relaxation| {
            let (start, budget) =
                (model.state_of(prover.world, state), &mut Budget::new(FOR_A_STATE));
            if safe.contains(&start) {
                return Ok(Outlook::Fine);
            } else if !relaxation.may_win(&start, &[], budget)? {
                return Ok(Outlook::Grim);
            }
            let problem = Problem::win(relaxation, guide);
            let Some(win) = search::plan(relaxation, &start, problem, budget)? else {
                return Ok(Outlook::Grim);
            };
            *safe =
                model.states_along(&start, &win, &mut Budget::unlimited())?.into_iter().collect();
            Ok::<_, Unsettled>(Outlook::Fine)
        });
        outlook.unwrap_or(Outlook::Doubtful)
    }
}
