//! How a round of the planner judges a state, and which deeds it tries first.

use std::rc::Rc;

use itertools::Itertools;

use crate::prove::lower::{Assign, Fact, Model, Var};
use crate::prove::relax::{Node, PENALTY, Relaxation, RelaxedPlan};

/// A target that waits for fewer things than this is not worth taking apart.
const FEWEST_GOALS: usize = 3;
/// Added to the estimate for each goal that is still to be met: more than any one should cost.
const UNMET_GOAL: u32 = 200;
/// The goal at hand counts this many times over, so that it is worth putting other things down.
const FOCUS: u32 = 3;
/// Added to the estimate for each sight that can no longer be seen.
const LOST_SIGHT: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    /// Follows the relaxed plan.
    Direct,
    /// Fetches one treasure at a time. A relaxed plan has hands enough for all at once.
    OneByOne,
    /// Also enters every room and holds every thing. Authors put in little that a win does not
    /// use, so this finds what the relaxation sees no need for, such as air under water.
    Curious,
}

/// The facts that a play has yet to make true, if only for a moment. Most states share their parent's.
#[derive(Clone, Default)]
pub(super) struct Milestones(Rc<Vec<(Fact, Node)>>);

impl Milestones {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn has_one_in(&self, model: &Model, state: &[u64]) -> bool {
        self.0.iter().any(|&((var, value), _)| model.get(state, var) == value)
    }

    pub(super) fn left_after(&self, model: &Model, state: &[u64]) -> Self {
        if !self.has_one_in(model, state) {
            return self.clone();
        }
        let left = self.0.iter().filter(|&&((var, value), _)| model.get(state, var) != value);
        Self(Rc::new(left.copied().collect()))
    }

    pub(super) fn only(&self, node: Node) -> Self {
        Self(Rc::new(self.0.iter().copied().filter(|it| it.1 == node).collect()))
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> {
        self.0.iter().map(|&(_, node)| node)
    }
}

impl Strategy {
    /// From the state that `relaxation` has explored. None if the strategy would add nothing.
    pub(super) fn milestones(
        self,
        model: &Model,
        relaxation: &Relaxation,
        target: Node,
    ) -> Option<Milestones> {
        let milestones = match self {
            Self::Direct => Vec::new(),
            Self::OneByOne => {
                Some(relaxation.plan(target)?.goals).filter(|it| it.len() >= FEWEST_GOALS)?
            }
            Self::Curious => sights(model, relaxation),
        };
        Some(Milestones(Rc::new(milestones)))
    }

    /// What to do next, with the estimate as its cost. None if `target` is out of reach.
    pub(super) fn plan(
        self,
        relaxation: &Relaxation,
        target: Node,
        left: &Milestones,
    ) -> Option<RelaxedPlan> {
        if !relaxation.reaches(target) {
            return None;
        }
        let mut targets = left.nodes().filter(|&node| relaxation.reaches(node)).collect_vec();
        if self == Self::Curious {
            let lost = (left.len() - targets.len()) as u32;
            targets.push(target);
            let plan = relaxation.plan_for_all(targets);
            return Some(RelaxedPlan { cost: plan.cost + LOST_SIGHT * lost, ..plan });
        }
        let whole = relaxation.plan_for_all(vec![target]);
        let Some(&goal) = targets.first() else {
            return Some(RelaxedPlan {
                cost: whole.cost - whole.walks * u32::from(self == Self::OneByOne),
                ..whole
            });
        };
        let plan = relaxation.plan_for_all(vec![goal]);
        // An errand is one step however far it leads, so to count its walk would make it look like a loss.
        let cost = whole.cost - whole.walks + FOCUS * (plan.cost - plan.walks);
        Some(RelaxedPlan {
            cost: cost + UNMET_GOAL * left.len() as u32,
            other_moves: whole.moves,
            ..plan
        })
    }
}

/// The rooms that a prudent player can enter, and the things that they can hold.
fn sights(model: &Model, relaxation: &Relaxation) -> Vec<(Fact, Node)> {
    let rooms = (0..model.held).map(|room| (Var::PLAYER, room));
    let things = model.rules().flat_map(|rule| &rule.assigns).filter_map(|it| match *it {
        Assign::Set(var, place) if place == model.held && model[var].places.is_some() => {
            Some((var, place))
        }
        _ => None,
    });
    let with_node = |fact: Fact| Some((fact, relaxation.atom(fact.0, fact.1)?));
    let is_prudent =
        |&(_, node): &(Fact, Node)| relaxation.plan(node).is_some_and(|it| it.cost < PENALTY);
    rooms.chain(things.unique()).filter_map(with_node).filter(is_prudent).collect()
}
