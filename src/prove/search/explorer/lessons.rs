//! What a player learns by losing: that a move wants something done beforehand, though nothing in its
//! own line says so. A door must be shut before the fuse is lit; a rope must be taken down the well.
//!
//! Lessons guide the explorer, and prove nothing.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::prove::lower::{Assign, Fact, Model, MoveId, Rule};
use crate::prove::relax::{DEED, Node, Relaxation, RelaxedPlan};
use crate::prove::{Budget, Unsettled};

/// How often the failure of one move is looked into.
const MOST_INQUESTS: usize = 4;
/// A loss that takes more facts than this to make good was no oversight.
const MOST_FACTS: usize = 4;
/// Added to a plan's cost for each lesson that can no longer be heeded.
const TOO_LATE: u32 = 10 * DEED;

/// A move, and the state in which it was made.
pub(super) type Step<'a> = (&'a [u64], MoveId);

#[derive(Default)]
pub(super) struct Lessons {
    by_move: FxHashMap<MoveId, Lesson>,
    /// How many facts have been learnt.
    pub(super) count: usize,
}

#[derive(Default)]
struct Lesson {
    facts: Vec<Fact>,
    inquests: usize,
}

impl Lessons {
    /// The plan for a win from the state that was explored, with what its moves were found to want.
    pub(super) fn plan(&self, relaxation: &Relaxation) -> Option<RelaxedPlan> {
        let (mut plan, mut heeded) = (relaxation.plan(relaxation.win)?, Vec::new());
        loop {
            let lessons = plan.moves.iter().filter_map(|(id, _)| self.by_move.get(id));
            let facts = lessons.flat_map(|lesson| &lesson.facts);
            let nodes = facts.filter_map(|&(var, value)| relaxation.atom(var, value));
            let further = nodes.filter(|node| !heeded.contains(node)).unique().collect_vec();
            if further.is_empty() {
                let too_late = heeded.iter().filter(|&&node| !relaxation.reaches(node)).count();
                return Some(RelaxedPlan { cost: plan.cost + TOO_LATE * too_late as u32, ..plan });
            }
            heeded.extend(further);
            let targets = heeded.iter().copied().filter(|&node| relaxation.reaches(node));
            plan = relaxation.plan_for_all(targets.chain([relaxation.win]).collect());
        }
    }

    /// Whether there may be something to learn from the failure of this step.
    fn opens_inquest(&mut self, model: &Model, (before, id): Step) -> bool {
        let lesson = self.by_move.entry(id).or_default();
        let was_heeded = lesson.facts.iter().all(|&(var, value)| model.get(before, var) == value);
        lesson.inquests += usize::from(was_heeded);
        was_heeded && lesson.inquests <= MOST_INQUESTS
    }

    fn learn(&mut self, id: MoveId, facts: Vec<Fact>) {
        self.count += facts.len();
        self.by_move.entry(id).or_default().facts.extend(facts);
    }

    /// Looks for the cheapest single change that would have let the player survive the step.
    pub(super) fn learn_from_death(
        &mut self,
        relaxation: &mut Relaxation,
        (before, id): Step,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, mut read) = (relaxation.model, Vec::new());
        if !self.opens_inquest(model, (before, id)) {
            return Ok(());
        }
        let mut note =
            |rule: &Rule, _| rule.test.each_variable(&model.dark, &mut |it| read.push(it));
        model.step_noting(&mut before.to_vec(), id, budget, &mut note)?;
        relaxation.explore(before, budget)?;
        for ((var, value), _) in preparations(relaxation).filter(|it| read.contains(&it.0.0)) {
            let mut state = before.to_vec();
            model.assign(&mut state, Assign::Set(var, value));
            if model.is_open(&state, id) && model.step(&mut state, id, budget)?.goes_on() {
                self.learn(id, vec![(var, value)]);
                break;
            }
        }
        Ok(())
    }

    /// Looks for the cheapest facts that would have kept a win within reach after the step.
    pub(super) fn learn_from_dead_end(
        &mut self,
        relaxation: &mut Relaxation,
        (before, id): Step,
        after: &[u64],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let model = relaxation.model;
        if !self.opens_inquest(model, (before, id)) {
            return Ok(());
        }
        relaxation.explore(before, budget)?;
        let mut candidates = preparations(relaxation).collect_vec();
        relaxation.explore(after, budget)?;
        candidates.retain(|&(_, node)| !relaxation.reaches(node));
        let mut needed: Vec<(Fact, Node)> = Vec::new();
        while needed.len() <= MOST_FACTS {
            let mut suffice = |count: usize| {
                let granted = needed.iter().chain(&candidates[..count]).map(|it| it.1);
                relaxation.may_win(after, &granted.collect_vec(), budget) != Ok(false)
            };
            let counts = (0..=candidates.len()).collect_vec();
            match counts.partition_point(|&count| !suffice(count)) {
                0 => {
                    self.learn(id, needed.into_iter().map(|it| it.0).collect());
                    break;
                }
                count if count > candidates.len() => break,
                count => {
                    needed.push(candidates[count - 1]);
                    candidates.truncate(count - 1);
                }
            }
        }
        Ok(())
    }
}

/// The lasting facts that could be brought about from the state that was explored, cheapest first.
fn preparations(relaxation: &Relaxation) -> impl Iterator<Item = (Fact, Node)> + use<> {
    let model = relaxation.model;
    let facts = model.live().filter(|&it| model.lasts(it)).flat_map(|var| {
        relaxation.atoms_of(var).into_iter().map(move |((low, _), node)| ((var, low), node))
    });
    let open = facts.filter(|&(_, node)| relaxation.reaches(node) && relaxation.cost(node) > 0);
    open.sorted_by_key(|&(_, node)| relaxation.cost(node))
}
