//! From one state that a move leads into a set, to many that it does.
//!
//! The turn is played once, and then gone through backwards. A rule that could take a state out of
//! the set must go as it did, so a reason for that is kept. Any other may fire or not.

use itertools::Itertools;

use super::certificate::{Case, Reason};
use super::cube::{self, Cube, bit};
use super::sums::Sum;
use crate::game::Action;
use crate::prove::lower::{Assign, Exit, Model, MoveId, Phase, Rule, Test, Var};
use crate::prove::relax::{Bits, Reader, Values};
use crate::prove::{Budget, Unsettled};

/// Each thing that may be worn doubles the cases of a choice among spares.
const MOST_WEARABLES: usize = 6;

/// A rule that was tried.
struct Trial<'m> {
    rule: &'m Rule,
    has_fired: bool,
    /// It is an EACH_TURN rule, so nothing else depends on whether it fires.
    is_alone: bool,
    /// Where the state before it begins, among those of the turn.
    state: usize,
}

pub(super) struct Regression<'m> {
    model: &'m Model,
    all: Values,
    /// What is so at every prompt makes the best reason.
    domain: &'m Values,
    /// Every state here gets into the first set by the moves that have been undone so far.
    set: Values,
    /// The same of the sets so far, and why it is so.
    pub(super) claims: Vec<(Cube, Reason)>,
    trials: Vec<Trial<'m>>,
    /// End to end: the first of the turn, and the one after each assignment and each exit.
    states: Vec<u64>,
}

impl<'m> Regression<'m> {
    pub(super) fn new(model: &'m Model, domain: &'m Values, target: &[cube::Literal]) -> Self {
        let (all, mut set) = (cube::everything(model), cube::everything(model));
        target.iter().for_each(|&(var, bits)| set[var] &= bits);
        Self { model, all, domain, set, claims: Vec::new(), trials: Vec::new(), states: Vec::new() }
    }

    /// The move must stand, and lead from `before` into the set or to a win. Returns the new set.
    pub(super) fn undo(
        &mut self,
        before: &[u64],
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Cube, Unsettled> {
        let dropped = self.model[id].rule.handled().filter(|_| self.model[id].action.is_drop());
        let makes_room = dropped.filter(|&var| self.is_free(var) && !self.is_free(Var::CARRIED));
        let after = makes_room.map(|var| (var, self.set.clone()));
        self.undo_turn(before, id, budget)?;
        self.claim(Reason::Move(id));
        if let Some((var, after)) = after {
            self.drop_anything(before, (id, var), &after, budget)?;
        }
        Ok(self.cube())
    }

    fn cube(&self) -> Cube {
        cube::literals(self.model, &self.set, self.domain)
    }

    fn claim(&mut self, reason: Reason) {
        self.claims.push((self.cube(), reason));
    }

    /// A thing was dropped, or put away, only to free a hand. Finds the others that would have done as
    /// well: with so much carried that one of those must be in hand, it does not matter which.
    fn drop_anything(
        &mut self,
        before: &[u64],
        (drop, dropped): (MoveId, Var),
        after: &Values,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, particular) = (self.model, self.set.clone());
        let mut general = particular.clone();
        general[dropped] = self.all[dropped];
        let mut without_spares = general.clone();
        let (mut lighter, mut choices) = (before.to_vec(), Vec::<Cube>::new());
        model[drop].rule.assigns.iter().for_each(|&it| _ = model.assign(&mut lighter, it));
        let is_alike = |&id: &MoveId| match (model[id].action, model[drop].action) {
            (Action::Put(_, holder), Action::Put(_, same)) => holder == same,
            actions => matches!(actions, (Action::Drop(_), Action::Drop(_))),
        };
        for id in model.move_ids().filter(is_alike) {
            let Some(var) = model[id].rule.handled() else { continue };
            // What is worn fills no hand, so it is a spare only while it is not.
            let worn =
                model[id].rule.assigns.iter().map(|it| it.var()).find(|&it| model[it].is_worn);
            let spare = [(var, bit(model.held))]
                .into_iter()
                .chain(worn.map(|it| (it, bit(0))))
                .collect_vec();
            let mut state =
                if cube::holds(model, &spare, before) { before.to_vec() } else { lighter.clone() };
            let mut wanted = general.clone();
            for &(var, value) in &spare {
                model.assign(&mut state, Assign::Set(var, value.trailing_zeros()));
                wanted[var] &= value;
            }
            let is_affordable =
                worn.is_none() || choices.iter().filter(|it| it.len() > 1).count() < MOST_WEARABLES;
            if is_affordable
                && self.all[var] & !after[var] == 0
                && self.serves(id, &state, (&wanted, var), after, budget)?
            {
                without_spares[var] &= !bit(model.held);
                choices.push(spare);
            }
        }
        without_spares[Var::CARRIED] = self.all[Var::CARRIED];
        if Sum::of_carried(model).narrow(&mut without_spares).is_some() {
            general[Var::CARRIED] &= !without_spares[Var::CARRIED];
        }
        // With a hand free already, it may do to wait instead.
        if let Some(wait) = model.move_for(&lighter, Action::Wait)
            && self.serves(wait, &lighter, (&general, Var::CARRIED), after, budget)?
        {
            general[Var::CARRIED] |= self.set[Var::CARRIED];
            choices.insert(0, vec![(Var::CARRIED, self.set[Var::CARRIED])]);
        }
        if self.allows_carried(&general, before) {
            choices.sort_by_key(Vec::len);
            self.set = general;
            self.claim(Reason::Cases(cases_for(&choices)));
        } else {
            self.set = particular;
        }
        Ok(())
    }

    /// Makes the set what a move leads into `after` from, as it does from `state`. Returns whether that
    /// holds all of `wanted`, but for one variable.
    fn serves(
        &mut self,
        id: MoveId,
        state: &[u64],
        (wanted, but): (&Values, Var),
        after: &Values,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, mut end) = (self.model, state.to_vec());
        budget.spend(model.variables.len() / 4)?;
        let leads_in = model.is_open(state, id)
            && model.step(&mut end, id, budget)?.goes_on()
            && model.live().all(|it| after[it] & bit(model.get(&end, it)) != 0);
        if leads_in {
            self.set = after.clone();
            self.undo_turn(state, id, budget)?;
        }
        let serves =
            leads_in && model.live().all(|it| it == but || wanted[it] & !self.set[it] == 0);
        if serves {
            self.claim(Reason::Move(id));
        }
        Ok(serves)
    }

    fn undo_turn(
        &mut self,
        before: &[u64],
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, words) = (self.model, self.model.words);
        (self.trials, self.states) = (Vec::new(), before.into());
        _ = self.play(id);
        budget.spend(4 + self.trials.len())?;
        let (trials, states) = (std::mem::take(&mut self.trials), std::mem::take(&mut self.states));
        for Trial { rule, has_fired, is_alone, state: at } in trials.into_iter().rev() {
            let state = |after: usize| &states[at + after * words..][..words];
            if is_alone && !has_fired && !Reader(model).may(&rule.test, true, &self.set) {
                continue;
            }
            let is_inside =
                |it: &Assign| self.set[it.var()] & bit(model.get(state(0), it.var())) != 0;
            if is_alone
                && self.is_harmless(rule)
                && (!has_fired
                    || (rule.assigns.iter().all(is_inside)
                        && self.allows_carried(&self.set, state(0))))
            {
                continue;
            }
            for (number, &assign) in rule.assigns.iter().enumerate().rev().filter(|_| has_fired) {
                self.unassign(assign, state(number));
            }
            // The room decides which rules are tried, so it is always as it was.
            self.set[Var::PLAYER] = bit(model.get(state(0), Var::PLAYER));
            self.keep_reason(&rule.test, has_fired, state(0));
        }
        Ok(())
    }

    fn allows_carried(&self, set: &Values, state: &[u64]) -> bool {
        !self.model[Var::CARRIED].is_live
            || set[Var::CARRIED] & bit(self.model.get(state, Var::CARRIED)) != 0
    }

    fn now(&self) -> &[u64] {
        &self.states[self.states.len() - self.model.words..]
    }

    /// None once the game is over.
    fn play(&mut self, id: MoveId) -> Option<()> {
        let model = self.model;
        self.attempt(&model[id].rule, false)?;
        model.phases().iter().try_for_each(|phase| match phase {
            Phase::Forced => self.follow_forced(),
            Phase::EachTurn => {
                model.each_turn.iter().try_for_each(|rule| self.attempt(rule, true).map(drop))
            }
        })
    }

    fn follow_forced(&mut self) -> Option<()> {
        let mut has_fired = true;
        while std::mem::take(&mut has_fired) {
            for rule in &self.model.forced[self.model.get(self.now(), Var::PLAYER) as usize] {
                has_fired = has_fired || self.attempt(rule, false)?;
            }
        }
        Some(())
    }

    /// Whether it fired.
    fn attempt(&mut self, rule: &'m Rule, is_alone: bool) -> Option<bool> {
        let (model, words) = (self.model, self.model.words);
        let has_fired = model.holds(&rule.test, self.now());
        self.trials.push(Trial { rule, has_fired, is_alone, state: self.states.len() - words });
        if !has_fired {
            return Some(false);
        }
        for &assign in &rule.assigns {
            model.assign(self.next_state(), assign);
        }
        match rule.exit {
            Exit::Stay => {}
            Exit::Room(room) => model.put(self.next_state(), Var::PLAYER, room.index() as u32),
            Exit::End { .. } | Exit::Broken => return None,
        }
        Some(true)
    }

    fn next_state(&mut self) -> &mut [u64] {
        let end = self.states.len();
        self.states.extend_from_within(end - self.model.words..);
        &mut self.states[end..]
    }

    fn is_free(&self, var: Var) -> bool {
        self.all[var] & !self.set[var] == 0
    }

    /// The values of a variable that fill a hand or free one, and which of the two they do.
    fn in_hand(&self, var: Var) -> Option<(Bits, i32)> {
        match &self.model[var] {
            _ if self.is_free(Var::CARRIED) => None,
            it if it.is_worn => Some((bit(1), -1)),
            it => it.places.as_ref().map(|_| (bit(self.model.held), 1)),
        }
    }

    /// Whether it leaves every state of the set inside.
    fn is_harmless(&self, rule: &Rule) -> bool {
        let stays_inside = |assign: Assign| {
            let (var, carried) = (assign.var(), self.set[Var::CARRIED]);
            let new = match assign {
                Assign::Set(_, value) => bit(value),
                Assign::Copy(_, from) => self.set[from],
                Assign::Add(..) => self.all[var],
            };
            let keeps_count = self.in_hand(var).is_none_or(|(bits, hands)| {
                let allows_fewer = hands > 0 && carried & carried.wrapping_add(1) == 0;
                let may_fire_in_hand = || {
                    let mut in_hand = self.set.clone();
                    in_hand[var] &= bits;
                    in_hand[var] != 0
                        && (rule.assigns.len() > 1
                            || Reader(self.model).may(&rule.test, true, &in_hand))
                };
                new & bits == 0
                    && (self.set[var] & bits == 0 || allows_fewer || !may_fire_in_hand())
            });
            new & !self.set[var] == 0 && keeps_count
        };
        rule.exit == Exit::Stay && rule.assigns.iter().all(|&it| stays_inside(it))
    }

    /// The values from which adding `amount` leads into `wanted`.
    fn unadded(&self, var: Var, wanted: Bits, amount: i32) -> Bits {
        let last = self.model[var].size - 1;
        let leads_in =
            |value: &u32| wanted & bit(value.saturating_add_signed(amount).min(last)) != 0;
        (0..=last).filter(leads_in).map(bit).sum()
    }

    fn unassign(&mut self, assign: Assign, before: &[u64]) {
        let (model, var) = (self.model, assign.var());
        let wanted = std::mem::replace(&mut self.set[var], self.all[var]);
        match assign {
            Assign::Set(..) => {}
            Assign::Copy(_, from) => self.set[from] &= wanted,
            Assign::Add(_, amount) => self.set[var] = self.unadded(var, wanted, amount),
        }
        let Some((bits, hands)) = self.in_hand(var) else { return };
        let [was, is] =
            [model.get(before, var), model.assigned(before, assign)].map(|it| bits & bit(it) != 0);
        let side = |is_in_hand: bool| if is_in_hand { bits } else { !bits };
        self.set[var] &= side(was);
        if let Assign::Copy(_, from) = assign {
            self.set[from] &= side(is);
        }
        let change = hands * (i32::from(is) - i32::from(was));
        self.set[Var::CARRIED] = self.unadded(Var::CARRIED, self.set[Var::CARRIED], change);
    }

    /// Narrows the set to states in which the test has the `outcome` that it has in `state`.
    fn keep_reason(&mut self, test: &Test, outcome: bool, state: &[u64]) {
        let mut reason = Vec::new();
        self.reason(test, outcome, state, &mut reason);
        reason.into_iter().for_each(|(var, bits)| self.set[var] &= bits);
    }

    /// Adds those literals of a reason that the set lacks.
    fn reason(&self, test: &Test, outcome: bool, state: &[u64], reason: &mut Cube) {
        let model = self.model;
        let mut add = |var: Var, bits: Bits| {
            if self.set[var] & !bits != 0 {
                reason.push((var, bits));
            }
        };
        match *test {
            Test::Within { var, low, high, holds } => {
                let inside = Reader(model).between(var, low, high);
                add(var, if holds == outcome { inside } else { !inside });
            }
            Test::Among(_) => {}
            Test::Same { a, b, holds } => {
                let [here, there] = [a, b].map(|var| bit(model.get(state, var)));
                let (ours, theirs) = if holds == outcome {
                    (here, here)
                } else if self.set[b] & here == 0 {
                    (!self.set[b], Bits::MAX)
                } else if self.set[a] & there == 0 {
                    (Bits::MAX, !self.set[a])
                } else {
                    (!there, there)
                };
                add(a, ours);
                add(b, theirs);
            }
            Test::Dark(holds) => self.reason(&model.dark, holds == outcome, state, reason),
            Test::All(ref parts) | Test::Any(ref parts)
                if matches!(test, Test::All(_)) == outcome =>
            {
                parts.iter().for_each(|part| self.reason(part, outcome, state, reason));
            }
            Test::All(ref parts) | Test::Any(ref parts) => {
                let mut best: Option<Cube> = None;
                // What time changes is seldom so for long.
                let cost = |it: &Cube| {
                    let open = it.iter().filter(|&&(var, bits)| self.domain[var] & !bits != 0);
                    open.map(|it| if model[it.0].ticks { 2 } else { 1 }).sum::<u32>()
                };
                for part in parts.iter().filter(|part| model.holds(part, state) == outcome) {
                    let mut own = Vec::new();
                    self.reason(part, outcome, state, &mut own);
                    if own.is_empty() {
                        return;
                    }
                    best = best.into_iter().chain([own]).min_by_key(cost);
                }
                reason.extend(best.unwrap_or_default());
            }
        }
    }
}

/// Splits until each case lies in one of the cubes, or in none.
fn cases_for(cubes: &[Cube]) -> Vec<Case> {
    let Some((first, others)) = cubes.split_first() else { return vec![Case::Closed] };
    let (splits, otherwise) = (first.iter().copied().map(Case::Split), cases_for(others));
    splits.chain([Case::Closed]).chain(otherwise.repeat(first.len())).collect()
}
