//! Plays a known play again with one slip in it, as a player might who nearly knows the way.
//!
//! Slips are tried in rounds, so that each is tried somewhere before any is tried everywhere, and each
//! round is spread along the whole play.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::game::Action;
use crate::prove::lower::{Assign, Exit, Model, MoveId, Var};
use crate::prove::relax::Relaxation;
use crate::prove::search::{Care, Guide, Progress, errand};
use crate::prove::{Budget, Unsettled};

/// How long a player dawdles, and how often one does the same thing.
const MOST_WAITS: usize = 48;
const MOST_REPEATS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    /// Leaves out this deed, and goes on regardless.
    Omit,
    /// Stands and waits.
    Dawdle,
    /// Does something else that is possible here, and goes on.
    Stray(MoveId),
    /// The same, but then waits.
    StrayAndDawdle(MoveId),
    /// Does it again and again, fetching what it takes, until nothing is left to do it with.
    Exhaust(MoveId),
    /// Does this deed, and before that has worn off, another that works on the same things.
    Overlap(MoveId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slip {
    round: u32,
    /// Shuffles the slips of a round.
    lot: u64,
    course: usize,
    /// How many of its moves come first.
    at: usize,
    kind: Kind,
}

/// A play to slip in.
pub(super) struct Course {
    pub(super) moves: Vec<MoveId>,
    /// One more than there are moves.
    pub(super) states: Vec<Vec<u64>>,
    pub(super) guide: Guide,
}

impl Course {
    pub(super) fn new(
        model: &Model,
        moves: Vec<MoveId>,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let states = model.states_along(&model.start(), &moves, budget)?;
        budget.spend(states.len() * (8 + model.words))?;
        Ok(Self { guide: Guide::of_moves(model, &moves, &states), moves, states })
    }
}

/// A play with a slip in it.
pub(super) struct Slipped {
    pub(super) play: Progress,
    /// How many of its moves lead to the position that says most about the slip.
    pub(super) telling: usize,
    /// The states before and after the move that was made or left out.
    pub(super) step: [Vec<u64>; 2],
    /// Nothing may be left to spare, so that a second slip is fatal where one alone is not.
    pub(super) has_used_up_a_store: bool,
}

pub(super) struct Slips<'m> {
    model: &'m Model,
    courses: Vec<Course>,
    waiting: BinaryHeap<Reverse<Slip>>,
}

/// In which round the `nth` of so many places is tried: the ends first, and then ever finer between.
fn round_of(nth: usize, places: usize) -> u32 {
    if nth == 0 || nth + 1 == places { 0 } else { places.ilog2() + 1 - nth.trailing_zeros() }
}

impl<'m> Slips<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, courses: Vec::new(), waiting: BinaryHeap::new() }
    }

    /// None once all have been tried.
    pub(super) fn round(&self) -> Option<u32> {
        self.waiting.peek().map(|it| it.0.round)
    }

    fn queue(&mut self, round: u32, at: usize, kind: Kind) {
        let (course, lot) = (self.courses.len(), FxBuildHasher.hash_one((at, kind)));
        self.waiting.push(Reverse(Slip { round, lot, course, at, kind }));
    }

    /// Every slip along a play, `from` so many moves into it, and from the `first_round` on.
    pub(super) fn add(
        &mut self,
        course: Course,
        (from, first_round): (usize, u32),
        care: Care,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, mut open) = (self.model, Vec::new());
        let mut places: IndexMap<MoveId, Vec<usize>> = IndexMap::new();
        for (at, state) in course.states[..course.moves.len()].iter().enumerate().skip(from) {
            model.open_moves(state, &mut open, budget)?;
            budget.spend(8 * open.len())?;
            for &id in &open {
                let is_a_slip = !model[id].is_probe
                    && model[id].action != Action::Wait
                    && !matches!(model[id].rule.exit, Exit::End { .. })
                    && !care.forbids(model, state, id);
                if is_a_slip {
                    places.entry(id).or_default().push(at);
                }
            }
        }
        let time_passes = model.live().any(|var| model[var].ticks);
        for (id, places) in places {
            // To walk, take or drop is seldom the harm itself, and there are many of those.
            let delay = first_round + u32::from(!model[id].has_effects());
            for (nth, &at) in places.iter().enumerate() {
                let round = delay + round_of(nth, places.len());
                if course.moves[at] != id {
                    self.queue(round, at, Kind::Stray(id));
                }
                if time_passes && course.moves[at] != id {
                    self.queue(round + 1, at, Kind::StrayAndDawdle(id));
                }
                if uses_something_up(model, id) && (nth == 0 || course.moves[at] == id) {
                    self.queue(first_round, at, Kind::Exhaust(id));
                }
            }
        }
        for &at in course.guide.deed_places().iter().filter(|&&at| at >= from) {
            self.queue(first_round, at, Kind::Omit);
        }
        let deeds = course.guide.deed_places().iter().filter(|&&at| at >= from);
        for &at in deeds.unique_by(|&&at| course.moves[at]) {
            budget.spend(model.moves.len() / 4)?;
            for other in model.move_ids().filter(|&it| may_interfere(model, course.moves[at], it)) {
                self.queue(first_round + 1, at, Kind::Overlap(other));
            }
        }
        self.add_dawdling(course, from, first_round);
        Ok(())
    }

    /// Only the waiting, from so many moves into a play.
    pub(super) fn add_dawdling(&mut self, course: Course, from: usize, round: u32) {
        let model = self.model;
        for at in (from..course.moves.len()).filter(|_| model.live().any(|var| model[var].ticks)) {
            let is_by_a_deed =
                course.guide.deed_places().iter().any(|&it| it == at || it + 1 == at);
            self.queue(round + u32::from(!is_by_a_deed), at, Kind::Dawdle);
        }
        self.courses.push(course);
    }

    /// The whole play with the next slip in it, if that slip can be made.
    pub(super) fn next(
        &mut self,
        relaxation: &mut Relaxation,
        care: Care,
        budget: &mut Budget,
    ) -> Result<Option<Slipped>, Unsettled> {
        let Some(Reverse(Slip { course, at, kind, .. })) = self.waiting.pop() else {
            return Ok(None);
        };
        let (model, course) = (self.model, &self.courses[course]);
        let mut play = Progress::new(&course.moves[..at], &course.states[at]);
        budget.spend(16 + course.moves.len() / 4)?;
        let (mut step, mut telling) = ([play.state.clone(), course.states[at + 1].clone()], None);
        if let Kind::Stray(id) | Kind::StrayAndDawdle(id) | Kind::Exhaust(id) = kind {
            if !play.make(model, id, budget)? {
                return Ok(None);
            }
            step[1].clone_from(&play.state);
        }
        match kind {
            Kind::Omit => {
                course.guide.go_on_regardless(model, &mut play, at + 1.., care, budget)?;
                telling = Some(play.moves.len());
                if !play.is_done {
                    dawdle(model, &mut play, budget)?;
                }
            }
            Kind::Stray(_) => {
                telling = Some(play.moves.len());
                course.guide.go_on_regardless(model, &mut play, at.., care, budget)?;
            }
            Kind::Dawdle | Kind::StrayAndDawdle(_) => dawdle(model, &mut play, budget)?,
            Kind::Overlap(other) => {
                let Some(around) =
                    overlap(relaxation, &mut play, [course.moves[at], other], care, budget)?
                else {
                    return Ok(None);
                };
                step = around;
                dawdle(model, &mut play, budget)?;
            }
            Kind::Exhaust(id) => {
                for _ in 0..MOST_REPEATS {
                    let is_repeated = repeat(relaxation, &mut play, id, care, budget)?
                        || (course.moves[at] == id
                            && course.guide.repeat(model, &mut play, at, care, budget)?);
                    if !is_repeated {
                        break;
                    }
                }
                dawdle(model, &mut play, budget)?;
            }
        }
        let has_used_up_a_store = matches!(kind, Kind::Exhaust(id) if draws_on_a_store(model, id));
        Ok(Some(Slipped {
            telling: telling.unwrap_or(play.moves.len()),
            play,
            step,
            has_used_up_a_store,
        }))
    }
}

fn uses_something_up(model: &Model, id: MoveId) -> bool {
    let is_spending = |assign: &Assign| match *assign {
        Assign::Add(..) => true,
        Assign::Set(var, value) if model[var].places.is_some() => value == model.nowhere(),
        Assign::Set(var, value) => value == model[var].start,
        Assign::Copy(..) => false,
    };
    model[id].has_effects() && model[id].rule.assigns.iter().any(is_spending)
}

/// It steps down a counter that nothing fills again.
fn draws_on_a_store(model: &Model, id: MoveId) -> bool {
    let is_drawing = |it: &Assign| matches!(it, Assign::Add(_, ..0));
    model[id].rule.assigns.iter().filter(|it| is_drawing(it)).any(|drawn| {
        let assigns = model.rules().flat_map(|rule| &rule.assigns);
        assigns.filter(|it| it.var() == drawn.var()).all(is_drawing)
    })
}

/// The other line changes something that the deed has changed, and that time changes too.
fn may_interfere(model: &Model, deed: MoveId, other: MoveId) -> bool {
    let is_changed = |var: Var| model[deed].rule.assigns.iter().any(|it| it.var() == var);
    let is_shared = |it: &Assign| model[it.var()].ticks && is_changed(it.var());
    model[deed].has_effects()
        && model[other].has_effects()
        && model[other].action != model[deed].action
        && model[other].rule.assigns.iter().any(is_shared)
}

/// Does the `deed` and then the `other`, as soon after as can be: best by first getting ready for that.
/// Returns the states around the other.
fn overlap(
    relaxation: &mut Relaxation,
    play: &mut Progress,
    [deed, other]: [MoveId; 2],
    care: Care,
    budget: &mut Budget,
) -> Result<Option<[Vec<u64>; 2]>, Unsettled> {
    let model = relaxation.model;
    for is_deed_first in [false, true] {
        let mut tried = play.clone();
        if is_deed_first && !tried.make(model, deed, budget)? {
            break;
        }
        let mut moves = way_to(relaxation, &tried.state, other, care, budget)?;
        let Some(last) = moves.pop() else { continue };
        moves.extend((!is_deed_first).then_some(deed));
        let mut is_made = true;
        for id in moves {
            is_made = is_made && tried.make(model, id, budget)?;
        }
        let before = tried.state.clone();
        if is_made && tried.make(model, last, budget)? {
            *play = tried;
            return Ok(Some([before, play.state.clone()]));
        }
    }
    Ok(None)
}

/// A short errand that ends with the move's line, or no moves.
fn way_to(
    relaxation: &mut Relaxation,
    state: &[u64],
    id: MoveId,
    care: Care,
    budget: &mut Budget,
) -> Result<Vec<MoveId>, Unsettled> {
    let node = relaxation.node_of(id);
    relaxation.explore_for(state, node, budget)?;
    match relaxation.model[id].action.line().filter(|_| relaxation.reaches(node)) {
        Some(line) => errand(relaxation, state, (line, node), care, budget),
        None => Ok(Vec::new()),
    }
}

fn dawdle(model: &Model, play: &mut Progress, budget: &mut Budget) -> Result<(), Unsettled> {
    for _ in 0..MOST_WAITS {
        let before = play.state.clone();
        match model.wait(&mut play.state, budget)? {
            Some(wait) if play.state != before => play.moves.push(wait),
            _ => break,
        }
    }
    Ok(())
}

/// Makes the move again, at once or after a short errand. Returns whether it did.
fn repeat(
    relaxation: &mut Relaxation,
    play: &mut Progress,
    id: MoveId,
    care: Care,
    budget: &mut Budget,
) -> Result<bool, Unsettled> {
    let model = relaxation.model;
    if model.is_open(&play.state, id) {
        return play.make(model, id, budget);
    }
    // What it set going may have to wear off first.
    dawdle(model, play, budget)?;
    let moves = way_to(relaxation, &play.state, id, care, budget)?;
    for &id in &moves {
        play.make(model, id, budget)?;
    }
    Ok(!moves.is_empty())
}
