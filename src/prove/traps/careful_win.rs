//! A known win, as the player who is asked about could play it.

use itertools::Itertools;

use crate::prove::inquiry::Inquiry;
use crate::prove::lower::MoveId;
use crate::prove::relax::Relaxation;
use crate::prove::search::{self, Care, Guide, Problem, Progress};
use crate::prove::{Budget, Unsettled};

/// A win for the player who is asked about. Where none is found for a careful one, it comes with the
/// drops that it cannot do without, such as putting the honey in the pot; the hunt then excuses those.
pub(super) fn careful_win(
    inquiry: &Inquiry,
    relaxation: &mut Relaxation,
    budget: &mut Budget,
) -> Result<(Vec<MoveId>, Vec<MoveId>), Unsettled> {
    let (model, mut win) = (inquiry.model, inquiry.win(budget)?);
    let states = model.states_along(&model.start(), &win, budget)?;
    let known = Guide::of_moves(model, &win, &states);
    let mut needed = inquiry.care(&[]).forbidden(model, &win, &states).unique().collect_vec();
    for drop in needed.clone() {
        let others = needed.iter().copied().filter(|&it| it != drop).collect_vec();
        let mut without = Progress::new(&[], &model.start());
        known.go_on_regardless(model, &mut without, .., Care::Careful(&others), budget)?;
        if without.is_done {
            (win, needed) = (without.moves, others);
        }
    }
    if !needed.is_empty() {
        let mut problem = Problem::win(relaxation, inquiry.guide());
        problem.aim.care = Care::Careful(&[]);
        let planned = budget.share(32, |it| search::plan(relaxation, &model.start(), problem, it));
        if let Ok(Some(careful)) = planned {
            return Ok((careful, Vec::new()));
        }
    }
    Ok((win, needed))
}
