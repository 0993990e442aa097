//! A win after a play that has had something cut out of it, from a win after the play as it was.

use std::rc::Rc;

use itertools::Itertools;

use super::candidate::Examiner;
use super::dead_ends::Abstraction;
use crate::game::Action;
use crate::prove::Unsettled;
use crate::prove::lower::{Model, MoveId};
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
        let (model, state) = (self.oracle.model, self.end_of(play)?);
        let win = [&earlier[..], rest].concat();
        let states = self.states(&win)?;
        // Does some of the earlier moves, and then the rest.
        let guide = |first: &[usize]| {
            let places = first.iter().copied().chain(earlier.len()..win.len());
            Guide::of_steps(model, places.map(|at| (win[at], &states[at][..])))
        };
        let (rest, belated) = (guide(&[]), guide(&deeds_left_out(model, earlier, play)));
        for guide in [&rest, &belated] {
            if let Some(win) = guide.win_from(model, &state, self.budget)? {
                return Ok(Some(win));
            }
        }
        // The cut may have lost the game, and a proof of that costs far less than a search in vain.
        if self.is_lost(&Abstraction::Balance, &state)? {
            return Ok(None);
        }
        let whole = Rc::new(Guide::of_moves(model, &win, &states));
        for mended in self.amends(&state, &rest)? {
            if mended.is_done {
                return Ok(Some(mended.moves));
            }
            for guide in [&belated, &*whole, &self.inquiry.guide()] {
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
            rest.go_on_regardless(model, &mut mended, ..=last, Care::Careless, self.budget)?;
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

/// The places of those deeds of a play that a `shorter` one does not do. Of several alike, the last.
fn deeds_left_out(model: &Model, play: &[MoveId], shorter: &[MoveId]) -> Vec<usize> {
    let mut kept = shorter.iter().copied().counts();
    let mut is_kept =
        |id| kept.get_mut(&id).filter(|times| **times > 0).map(|times| *times -= 1).is_some();
    play.iter().positions(|&id| model[id].is_deed() && !is_kept(id)).collect()
}
