//! Confirms a proof by tidying up, so that the search for one need not be trusted.
//!
//! It plays forwards where the search reasons backwards, and has its own reading of the rules. It takes
//! on trust the model, the bound on what is carried, and the arithmetic of cubes and limits.

mod invariants;
mod sets;
mod turn;

use std::collections::BTreeSet;

use itertools::Itertools;

use super::certificate::{Case, Certificate, Leg, Reason};
use super::cube::{self, Cube, bit};
use super::limit::Limit;
use super::sums::{self, Sum};
use crate::prove::lower::{Model, Move, MoveId, Var};
use crate::prove::relax::Values;
use crate::prove::{Budget, Unsettled};
use sets::{Sets, is_within, meet};
use turn::Turn;

struct Checker<'a> {
    sets: Sets<'a>,
    certificate: &'a Certificate,
    /// All that the player may make.
    moves: Vec<&'a Move>,
    /// That the model counts what is carried.
    hands: Vec<Limit>,
}

/// Succeeds only if the game can be won from every prompt that play can reach. Unless the player
/// `may_drop`, that is play without DROP and PUT.
pub(super) fn confirm(
    model: &Model,
    may_drop: bool,
    certificate: &Certificate,
    budget: &mut Budget,
) -> Result<(), Unsettled> {
    let is_allowed = |each: &&Move| !each.is_probe && (may_drop || !each.action.is_drop());
    let moves = model.moves.iter().filter(is_allowed).collect();
    let hands = if model[Var::CARRIED].is_live {
        Sum::of_carried(model).limits(model).into()
    } else {
        Vec::new()
    };
    let checker = Checker { sets: Sets(model), certificate, moves, hands };
    require(sums::possibly_carried(model) & !certificate.domain[Var::CARRIED] == 0)?;
    checker.confirm_invariants(budget)?;
    checker.confirm_that_chapters_cover_all()?;
    let chapters = 0..certificate.chapters.len();
    let mut sequels: Vec<_> = chapters
        .map(|it| checker.confirm_chapter(it, budget).map(|sequels| (it, sequels)))
        .try_collect()?;
    // A chapter is safe once all those are that it may be left for.
    let mut safe = BTreeSet::new();
    while let Some(at) = sequels.iter().position(|it| it.1.is_subset(&safe)) {
        safe.insert(sequels.swap_remove(at).0);
    }
    require(sequels.is_empty())
}

fn require(holds: bool) -> Result<(), Unsettled> {
    holds.then_some(()).ok_or(Unsettled::Rejected)
}

impl Checker<'_> {
    fn at_a_prompt(&self, states: &Values) -> Option<Values> {
        let domain = &self.certificate.domain;
        meet(states, &cube::literals(self.sets.0, domain, states))
    }

    fn confirm_that_chapters_cover_all(&self) -> Result<(), Unsettled> {
        let mut left = vec![self.certificate.domain.clone()];
        for chapter in &self.certificate.chapters {
            for states in std::mem::take(&mut left) {
                if meet(&states, &chapter.facts).is_none() {
                    left.push(states);
                    continue;
                }
                for (at, &(var, bits)) in chapter.facts.iter().enumerate() {
                    left.extend(meet(&states, &[&chapter.facts[..at], &[(var, !bits)]].concat()));
                }
            }
        }
        require(left.is_empty())
    }

    /// Returns the other chapters that its plays may lead to.
    fn confirm_chapter(
        &self,
        number: usize,
        budget: &mut Budget,
    ) -> Result<BTreeSet<usize>, Unsettled> {
        let (chapters, mut sequels) = (&self.certificate.chapters, BTreeSet::new());
        let Some(whole) = meet(&self.certificate.domain, &chapters[number].facts) else {
            return Ok(sequels);
        };
        let mut outset = Some(whole.clone());
        for Leg { target, claims, cases } in &chapters[number].legs {
            let mut known = Vec::from_iter(target);
            for (cube, reason) in claims {
                match (meet(&whole, cube), reason) {
                    (None, _) => {}
                    (Some(states), Reason::Cases(cases)) => {
                        self.confirm_cases(states, cases, &known, budget)?
                    }
                    (Some(states), &Reason::Move(id)) => {
                        for after in self.sure_outcomes(states, id, budget)? {
                            let entered =
                                chapters.iter().positions(|it| meet(&after, &it.facts).is_some());
                            sequels.extend(entered.filter(|&it| it != number));
                            let inside = meet(&after, &chapters[number].facts);
                            require(inside.map_or(Ok(true), |it| is_known(&it, &known, budget))?)?;
                        }
                    }
                }
                known.push(cube);
            }
            outset.map_or(Ok(()), |states| self.confirm_cases(states, cases, &known, budget))?;
            outset = target.as_ref().and_then(|target| meet(&whole, target));
        }
        require(outset.is_none()).map(|()| sequels)
    }

    /// The prompts that follow a move, which must be open in all of the states and fail in none.
    fn sure_outcomes(
        &self,
        states: Values,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<Vec<Values>, Unsettled> {
        let each = &self.sets.0[id];
        let is_there = each.room.is_none_or(|room| states[Var::PLAYER] == bit(room.index() as u32));
        let is_allowed = self.moves.iter().any(|&it| std::ptr::eq(it, each));
        require(
            is_there
                && is_allowed
                && self.sets.such_that(&each.rule.test, false, &states).is_none(),
        )?;
        let (prompts, may_fail) = Turn::play(self.sets, &[], (&[each], &[states]), budget)?;
        require(!may_fail)?;
        Ok(prompts.iter().filter_map(|it| self.at_a_prompt(it)).collect())
    }

    /// That each of the states is in a `known` set, or breaks an invariant.
    fn confirm_cases(
        &self,
        states: Values,
        cases: &[Case],
        known: &[&Cube],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let mut open = vec![Some(states)];
        for &case in cases {
            match (case, open.pop().ok_or(Unsettled::Rejected)?) {
                (Case::Split((var, bits)), states) => {
                    open.extend([!bits, bits].map(|side| meet(states.as_ref()?, &[(var, side)])));
                }
                (Case::Closed, None) => {}
                (Case::Closed, Some(states)) => {
                    let possible = self.possible(states, budget)?;
                    require(possible.map_or(Ok(true), |it| is_known(&it, known, budget))?)?;
                }
            }
        }
        require(open.is_empty())
    }
}

/// Most moves lead to the set that was claimed last, so that is tried first.
fn is_known(states: &Values, known: &[&Cube], budget: &mut Budget) -> Result<bool, Unsettled> {
    let found = known.iter().rev().position(|cube| is_within(states, cube));
    budget.spend(1 + found.unwrap_or(0) / 16).map(|()| found.is_some())
}

#[cfg(test)]
mod tests;
