//! Plays a turn on many states at once. It keeps every state that the turn can lead to, and perhaps more.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::sets::Sets;
use crate::game::FORCED_LIMIT;
use crate::prove::lower::{Assign, Exit, Move, Phase, Rule, Var};
use crate::prove::relax::{Bits, Values};
use crate::prove::tidy::cube::singles;
use crate::prove::{Budget, Unsettled};

/// A class of each variable that states are kept apart by, and whether a goal room has been entered.
type Key = (Vec<Bits>, bool);
type Pieces = IndexMap<Key, Values, FxBuildHasher>;

pub(super) struct Turn<'a> {
    sets: Sets<'a>,
    classes: &'a [(Var, Vec<Bits>)],
    pieces: Pieces,
    /// In some state the game is lost, or the command is taken back.
    may_fail: bool,
    budget: &'a mut Budget,
}

impl<'a> Turn<'a> {
    /// Makes each move wherever it is open. Returns the prompts that follow, unless the game is won by
    /// then, and whether any turn may fail.
    pub(super) fn play(
        sets: Sets<'a>,
        classes: &'a [(Var, Vec<Bits>)],
        (moves, from): (&[&Move], &[Values]),
        budget: &'a mut Budget,
    ) -> Result<(Vec<Values>, bool), Unsettled> {
        let mut turn = Self { sets, classes, pieces: Pieces::default(), may_fail: false, budget };
        let mut prompts = Vec::new();
        for takes_a_turn in [false, true] {
            let moves = moves.iter().filter(|each| each.takes_a_turn == takes_a_turn);
            for (each, states) in moves.cartesian_product(from) {
                turn.budget.spend(1)?;
                if let Some(there) = sets.in_room(states, each.room) {
                    turn.command(&each.rule, there)?;
                }
            }
            for phase in sets.0.phases().iter().filter(|_| takes_a_turn) {
                match phase {
                    Phase::Forced => turn.forced()?,
                    Phase::EachTurn => turn.each_turn()?,
                }
            }
            let unwon = turn.pieces.drain(..).filter(|((_, has_won), _)| !has_won);
            prompts.extend(unwon.map(|(_, states)| states));
        }
        Ok((prompts, turn.may_fail))
    }

    fn keep(&mut self, states: Values, has_won: bool) -> Result<(), Unsettled> {
        let met = self.classes.iter().map(|(var, classes)| {
            classes.iter().copied().filter(|class| class & states[*var] != 0).collect_vec()
        });
        for key in met.collect_vec().into_iter().multi_cartesian_product() {
            self.budget.spend(2 + self.sets.0.variables.len() / 32)?;
            let mut piece = states.clone();
            self.classes.iter().zip(&key).for_each(|((var, _), class)| piece[*var] &= class);
            self.pieces.entry((key, has_won)).and_modify(|it| _ = it.join(&piece)).or_insert(piece);
        }
        Ok(())
    }

    /// What is dropped lies where the player is, so the rooms are then taken singly.
    fn command(&mut self, rule: &Rule, mut states: Values) -> Result<(), Unsettled> {
        let rooms = states[Var::PLAYER];
        let Some(&Assign::Copy(thing, Var::PLAYER)) = rule.assigns.last() else {
            return self.fire(rule, &states, false);
        };
        // That shows nothing more where the thing may be lying already.
        let is_plain = rule.assigns.len() == 1 && self.classes.iter().all(|it| it.0 != thing);
        let strewn = if is_plain { rooms & states[thing] } else { 0 };
        for rooms in singles(rooms & !strewn).chain([strewn]).filter(|&it| it != 0) {
            states[Var::PLAYER] = rooms;
            self.fire(rule, &states, false)?;
        }
        Ok(())
    }

    /// Keeps what the rule makes of the states in which its test holds.
    fn fire(&mut self, rule: &Rule, states: &Values, has_won: bool) -> Result<(), Unsettled> {
        let Some(before) = self.sets.such_that(&rule.test, true, states) else { return Ok(()) };
        let has_won = has_won || self.sets.0.wins_by(rule);
        if let Exit::End { .. } | Exit::Broken = rule.exit {
            self.may_fail |= !has_won || rule.exit == Exit::Broken;
            return Ok(());
        }
        let after = self.sets.after(rule, before);
        // It may turn out that no such state has the right number of things in hand.
        if self.sets.0[Var::CARRIED].is_live && after[Var::CARRIED] == 0 {
            return Ok(());
        }
        self.keep(after, has_won)
    }

    /// One rule may mend what another has done, so each piece goes through them all by itself.
    fn each_turn(&mut self) -> Result<(), Unsettled> {
        let mut done = Vec::new();
        for piece in std::mem::take(&mut self.pieces) {
            self.pieces.extend([piece]);
            self.fire_turn_rules()?;
            done.extend(self.pieces.drain(..));
        }
        done.into_iter().try_for_each(|((_, has_won), states)| self.keep(states, has_won))
    }

    fn fire_turn_rules(&mut self) -> Result<(), Unsettled> {
        let sets = self.sets;
        for rule in &sets.0.each_turn {
            self.budget.spend(1 + self.pieces.len() / 4)?;
            let may_fire = |_: &Key, it: &mut Values| sets.truth(&rule.test, it) != Some(false);
            for ((_, has_won), states) in self.pieces.extract_if(.., may_fire).collect_vec() {
                self.fire(rule, &states, has_won)?;
                if let Some(others) = sets.such_that(&rule.test, false, &states) {
                    self.keep(others, has_won)?;
                }
            }
        }
        Ok(())
    }

    fn forced(&mut self) -> Result<(), Unsettled> {
        let (mut at_rest, mut seen) = (Vec::new(), FxHashSet::default());
        for _ in 0..=FORCED_LIMIT {
            if self.pieces.is_empty() {
                break;
            }
            for ((_, has_won), states) in std::mem::take(&mut self.pieces) {
                self.budget.spend(self.sets.0.variables.len())?;
                if seen.insert((states.clone(), has_won)) {
                    at_rest.extend(
                        self.force_once(states, has_won)?.into_iter().map(|it| (it, has_won)),
                    );
                } else {
                    self.may_fail = true;
                }
            }
        }
        self.may_fail |= !std::mem::take(&mut self.pieces).is_empty();
        at_rest.into_iter().try_for_each(|(states, has_won)| self.keep(states, has_won))
    }

    /// Fires the first FORCED rule that holds. Returns the states in which none does.
    fn force_once(&mut self, mut states: Values, has_won: bool) -> Result<Vec<Values>, Unsettled> {
        let (sets, mut at_rest) = (self.sets, Vec::new());
        for room in singles(states[Var::PLAYER]) {
            let rules = &sets.0.forced[room.trailing_zeros() as usize];
            if rules.is_empty() {
                continue;
            }
            let mut there = states.clone();
            there[Var::PLAYER] = room;
            states[Var::PLAYER] &= !room;
            let mut left = Some(there);
            for rule in rules {
                let Some(there) = left else { break };
                self.fire(rule, &there, has_won)?;
                left = sets.such_that(&rule.test, false, &there);
            }
            at_rest.extend(left);
        }
        at_rest.extend((states[Var::PLAYER] != 0).then_some(states));
        Ok(at_rest)
    }
}
