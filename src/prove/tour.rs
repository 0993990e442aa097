//! Plays towards lines that have not fired yet, for transcripts that show them all.

use super::lower::{Model, MoveId, Outcome};
use super::relax::Relaxation;
use super::search::graph::nearest;
use super::search::{self, Aim, Attempt, Care, Problem};
use super::{Budget, Mark, Prover, Unsettled, Witness};
use crate::world::LineId;

impl Prover<'_> {
    /// Plays on from `game` until a line that `is_open` fires, if one still can.
    pub(crate) fn explore(
        &self,
        game: &mut Witness,
        is_open: impl Fn(LineId) -> bool,
        may_end: bool,
        budget: &mut Budget,
    ) {
        if game.state.ending().is_some() {
            return;
        }
        if let Ok(locks) = self.locks() {
            return locks.explore(game, is_open, may_end, budget);
        }
        let is_wanted = |mark| matches!(mark, Mark::Fired(line) if is_open(line));
        let Ok(model) = self.model(&game.state, budget) else { return };
        let stands = |outcome: Outcome| outcome.goes_on() || (may_end && outcome.stands());
        if let Ok(Some(moves)) =
            budget.share(20, |budget| reach(&model, &is_wanted, &stands, budget))
            && let Ok(further) = self.replay(&model, game, &moves)
        {
            *game = further;
        }
    }
}

/// The marks that an attempt made.
pub(super) fn marks_of(model: &Model, attempt: &Attempt) -> Vec<Mark> {
    let (mut made, mut state) = (Vec::new(), attempt.before.to_vec());
    _ = model.step_noting(&mut state, attempt.id, &mut Budget::unlimited(), &mut |_, mark| {
        made.extend(mark)
    });
    made
}

fn reach(
    model: &Model,
    is_wanted: &dyn Fn(Mark) -> bool,
    stands: &dyn Fn(Outcome) -> bool,
    budget: &mut Budget,
) -> Result<Option<Vec<MoveId>>, Unsettled> {
    let is_met = |attempt: &Attempt| {
        stands(attempt.outcome) && marks_of(model, attempt).into_iter().any(is_wanted)
    };
    // Most lines are a few moves away.
    if let Ok(found) = budget.share(8, |budget| nearest(model, &is_met, budget)) {
        return Ok(found);
    }
    let (mut relaxation, mut tried) = (Relaxation::new(model, budget)?, Vec::new());
    loop {
        relaxation.explore(&model.start(), budget)?;
        let Some((mark, target)) =
            relaxation.nearest(|mark| is_wanted(mark) && !tried.contains(&mark))
        else {
            return Ok(None);
        };
        let problem = Problem::new(Aim { is_met: &is_met, care: Care::Careless }, target);
        if let Ok(Some(moves)) =
            budget.share(8, |it| search::plan(&mut relaxation, &model.start(), problem, it))
        {
            return Ok(Some(moves));
        }
        tried.push(mark);
    }
}
