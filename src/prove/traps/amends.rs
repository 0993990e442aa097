//! A win after a play that has had something cut out of it, from a win after the play as it was.

use super::candidate::Examiner;
use crate::game::Action;
use crate::prove::Unsettled;
use crate::prove::lower::MoveId;
use crate::prove::search::{Care, Guide, Progress};

/// How many deeds it may take to make good a slip.
const MOST_AMENDS: usize = 3;

impl Examiner<'_, '_, '_, '_> {
    /// A win from where a `play` ends that is much like the `earlier` part of a known win.
    pub(super) fn win_after(
        &mut self,
        play: &[MoveId],
        [earlier, rest]: &[Vec<MoveId>; 2],
        units: u64,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (model, state, between) =
            (self.oracle.model, self.end_of(play)?, self.end_of(earlier)?);
        let (rest_guide, whole) = (
            self.guide_of(&between, rest)?,
            self.guide_of(&model.start(), &[&earlier[..], rest].concat())?,
        );
        if let Some(win) = rest_guide.win_from(model, &state, self.budget)? {
            return Ok(Some(win));
        }
        for mended in self.amends(&state, &rest_guide)? {
            if mended.is_done {
                return Ok(Some(mended.moves));
            }
            for guide in [&whole, &self.inquiry.guide()] {
                if let Some(win) = guide.win_from(model, &mended.state, self.budget)? {
                    return Ok(Some([mended.moves, win].concat()));
                }
            }
        }
        self.find_win_near(&state, &whole, units)
    }

    /// Ways to make good a slip, after which a whole win may be taken up from its beginning: the first
    /// deeds of the `rest` of a win, and picking up again what was left here, perhaps to use it at once.
    fn amends(&mut self, state: &[u64], rest: &Guide) -> Result<Vec<Progress>, Unsettled> {
        let (model, mut amends) = (self.oracle.model, Vec::new());
        for &last in rest.deed_places().iter().take(MOST_AMENDS) {
            let mut mended = Progress::new(&[], state);
            rest.follow_regardless(model, &mut mended, 0..last + 1, Care::Careless, self.budget)?;
            amends.push(mended);
        }
        for id in model.moves_at(state).filter(|&id| matches!(model[id].action, Action::Take(_))) {
            let (mut taken, thing) = (Progress::new(&[], state), model[id].rule.handled());
            let Some(thing) = thing.filter(|&it| model.get(state, it) != model[it].start) else {
                continue;
            };
            if !taken.make(model, id, self.budget)? {
                continue;
            }
            let is_a_use =
                |&id: &MoveId| model[id].has_effects() && model.reads(&model[id].rule.test, thing);
            amends.push(taken.clone());
            for id in model.moves_at(state).filter(is_a_use) {
                let mut used = taken.clone();
                if used.make(model, id, self.budget)? {
                    amends.push(used);
                }
            }
        }
        Ok(amends)
    }
}
