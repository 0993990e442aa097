//! Proofs of doom, by whichever relaxation is asked for.

use itertools::Itertools;

use super::Lateness;
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Clock, Model, Rule, Var};
use crate::prove::relax::{Flow, Node, Relaxation};
use crate::prove::{Budget, Unsettled, balance};
use crate::world::Name;

/// The most that one abstraction may spend on one state.
const FOR_A_PROOF: u64 = 1_000_000;

/// How many variables are tracked together, try by try.
const PATTERN_SIZES: [usize; 2] = [6, 14];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Abstraction {
    Relaxation,
    /// The relaxation, with no timer excused.
    Unexcused,
    /// With the variables that it tracks.
    Flow(Vec<Var>),
    Balance,
}

pub(super) struct DeadEndOracle<'a, 'm> {
    pub(super) model: &'m Model,
    pub(super) relaxation: &'a mut Relaxation<'m>,
    pub(super) flow: &'a Flow<'m>,
    /// The timers that are known to lose the game. They are taken to be set as suits the player, so
    /// that what else goes wrong can be seen. A state that is doomed even so is doomed.
    pub(super) excused: Vec<Var>,
    any_time: Vec<Node>,
}

impl<'a, 'm> DeadEndOracle<'a, 'm> {
    pub(super) fn new(
        inquiry: &Inquiry<'m, '_>,
        relaxation: &'a mut Relaxation<'m>,
        flow: &'a Flow<'m>,
    ) -> Self {
        let (model, mut excused, mut any_time) = (inquiry.model, Vec::new(), Vec::new());
        for timer in &model.timers {
            let known = inquiry.findings.traps.iter().filter_map(|it| it.cause.timer);
            let known = known.filter(|it| Some(it.0) == model[timer[0]].name).collect_vec();
            if known.is_empty() {
                continue;
            }
            excused.extend(timer);
            match Clock::of(model, timer[0]) {
                // Its earlier values are not given back, since those may be deadlines.
                Some(clock) if known.iter().all(|it| it.1 == Lateness::RunsOut) => {
                    any_time.extend(relaxation.atom(clock.var, clock.last_before_end()));
                }
                _ => any_time
                    .extend(timer.iter().flat_map(|&var| relaxation.atoms_of(var)).map(|it| it.1)),
            }
        }
        Self { model, relaxation, flow, excused, any_time }
    }

    pub(super) fn is_lost(
        &mut self,
        abstraction: &Abstraction,
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let may_win = budget.attempt(FOR_A_PROOF, |budget| match abstraction {
            Abstraction::Relaxation => self.relaxation.may_win(state, &self.any_time, budget),
            Abstraction::Unexcused => self.relaxation.may_win(state, &[], budget),
            Abstraction::Flow(tracked) => {
                self.flow.may_win(state, (tracked, &self.excused), budget)
            }
            Abstraction::Balance => {
                balance::may_win((self.relaxation, self.flow), (state, &self.any_time), budget)
            }
        });
        Ok(may_win? == Some(false))
    }

    /// With the excused timers as they are at the start.
    pub(super) fn rewound(&self, state: &[u64]) -> Vec<u64> {
        let mut state = state.to_vec();
        self.excused.iter().for_each(|&var| self.model.put(&mut state, var, self.model[var].start));
        state
    }

    /// One that proves `state` lost, among those that suit a loss by the step from `before` to `after`.
    pub(super) fn refute(
        &mut self,
        state: &[u64],
        step: (&[u64], &[u64]),
        budget: &mut Budget,
    ) -> Result<Option<Abstraction>, Unsettled> {
        budget.spend(8 * self.model.rules().count())?;
        let flows = patterns(self.model, step).into_iter().map(Abstraction::Flow);
        for abstraction in [Abstraction::Balance].into_iter().chain(flows) {
            if self.is_lost(&abstraction, state, budget)? {
                return Ok(Some(abstraction));
            }
        }
        Ok(None)
    }
}

/// Nothing; what the step changed, with ever more of what that depends on; each counter; and last the
/// timers that ran, which is dear.
fn patterns(model: &Model, (before, after): (&[u64], &[u64])) -> Vec<Vec<Var>> {
    let changed = model.lasting_changes(before, after).into_iter().map(|fact| fact.0).collect_vec();
    let timers = model.changed(before, after).filter(|&var| model.is_timer(var)).collect_vec();
    let mut patterns = vec![Vec::new(), changed.clone()];
    patterns.extend(PATTERN_SIZES.map(|size| causes(model, changed.clone(), size)));
    let is_counter =
        |&var: &Var| matches!(model[var].name, Some(Name::Counter(_))) && !model[var].ticks;
    patterns.extend(model.live().filter(is_counter).map(|var| vec![var]));
    patterns.extend(timers.iter().map(|&timer| [&[timer], &changed[..]].concat()));
    let raced = [timers, changed].concat();
    patterns.extend(PATTERN_SIZES.map(|size| causes(model, raced.clone(), size)));
    patterns.into_iter().update(|pattern| pattern.sort()).unique().collect()
}

/// Adds to a pattern what the lines that change it ask about or change too, nearest first.
fn causes(model: &Model, mut pattern: Vec<Var>, size: usize) -> Vec<Var> {
    let mut next = 0;
    while let Some(&var) = pattern.get(next).filter(|_| pattern.len() < size) {
        next += 1;
        let writes =
            |rule: &&Rule| rule.line.is_some() && rule.assigns.iter().any(|it| it.var() == var);
        for rule in model.rules().filter(writes) {
            let mut others = rule.assigns.iter().map(|it| it.var()).collect_vec();
            rule.test.each_variable(&model.dark, &mut |other| others.push(other));
            for other in others {
                let is_new = model[other].name.is_some()
                    && !model.is_timer(other)
                    && !pattern.contains(&other);
                if is_new && pattern.len() < size {
                    pattern.push(other);
                }
            }
        }
    }
    pattern
}
