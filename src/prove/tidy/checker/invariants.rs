//! Confirms by induction that no play breaks the invariants of a certificate: they hold at the start,
//! and if all hold at a prompt, each holds at the next.

use itertools::Itertools;

use super::sets::{Sets, is_within, meet};
use super::turn::Turn;
use super::{Checker, require};
use crate::prove::lower::{Exit, Rule, Var};
use crate::prove::relax::{Bits, Values};
use crate::prove::tidy::certificate::Table;
use crate::prove::tidy::cube::{self, Cube, singles};
use crate::prove::tidy::limit::Limit;
use crate::prove::{Budget, Unsettled};

impl Checker<'_> {
    pub(super) fn confirm_invariants(&self, budget: &mut Budget) -> Result<(), Unsettled> {
        let (model, domain) = (self.sets.0, &self.certificate.domain);
        let facts = model.live().map(|var| (var, cube::bit(model[var].start))).collect_vec();
        let start = meet(domain, &facts).ok_or(Unsettled::Rejected)?;
        require(self.possible(start, budget)?.is_some())?;
        // What is carried has a bound of its own.
        let mut bounds = cube::literals(model, domain, &cube::everything(model));
        bounds.retain(|it| it.0 != Var::CARRIED);
        let (prompts, _) =
            Turn::play(self.sets, &[], (&self.moves, std::slice::from_ref(domain)), budget)?;
        require(prompts.iter().all(|it| is_within(it, &bounds)))?;
        self.certificate.tables.iter().try_for_each(|it| self.confirm_table(it, budget))?;
        self.confirm_limits(budget)
    }

    fn confirm_table(&self, table: &Table, budget: &mut Budget) -> Result<(), Unsettled> {
        let (domain, mut from) = (&self.certificate.domain, Vec::new());
        let all = cube::everything(self.sets.0);
        let is_whole = |(var, classes): &(Var, Vec<Bits>)| {
            classes.iter().fold(all[*var], |left, class| left & !class) == 0
        };
        require(table.classes.iter().all(is_whole))?;
        for states in table.rows.iter().filter_map(|row| meet(domain, row)) {
            from.extend(self.possible(states, budget)?);
        }
        let (prompts, _) = Turn::play(self.sets, &table.classes, (&self.moves, &from), budget)?;
        budget.spend(prompts.len() * table.rows.len() / 4)?;
        let mut prompts = prompts.iter().filter_map(|it| self.at_a_prompt(it));
        require(prompts.all(|states| table.rows.iter().any(|row| is_within(&states, row))))
    }

    /// No rule may add weight, so these hold in the middle of a turn as well.
    fn confirm_limits(&self, budget: &mut Budget) -> Result<(), Unsettled> {
        let (sets, all) = (self.sets, cube::everything(self.sets.0));
        let commands = self.moves.iter().map(|each| (each.room, &each.rule, true));
        let rules = commands.chain(sets.0.automatic().map(|(room, rule)| (room, rule, false)));
        for (room, rule, is_a_command) in rules.filter(|it| !matches!(it.1.exit, Exit::End { .. }))
        {
            let there =
                sets.in_room(if is_a_command { &self.certificate.domain } else { &all }, room);
            let Some(before) = there.and_then(|it| sets.such_that(&rule.test, true, &it)) else {
                continue;
            };
            let tables = if is_a_command { &self.certificate.tables[..] } else { &[] };
            let before = self.narrowed(before, tables, budget)?;
            if let Some(before) = before.and_then(|it| sets.such_that(&rule.test, true, &it)) {
                require(
                    self.certificate.limits.iter().all(|it| gain(sets, it, rule, &before) <= 0),
                )?;
            }
        }
        Ok(())
    }

    /// Holds those of the states that can be met at a prompt. None if there are none.
    pub(super) fn possible(
        &self,
        states: Values,
        budget: &mut Budget,
    ) -> Result<Option<Values>, Unsettled> {
        self.narrowed(states, &self.certificate.tables, budget)
    }

    fn narrowed(
        &self,
        mut states: Values,
        tables: &[Table],
        budget: &mut Budget,
    ) -> Result<Option<Values>, Unsettled> {
        loop {
            let before = states.clone();
            let mut limits = self.certificate.limits.iter().chain(&self.hands);
            budget.spend(8 + tables.iter().map(|it| it.rows.len()).sum::<usize>() / 4)?;
            if !limits.all(|it| it.narrow(&mut states).is_some())
                || !tables.iter().all(|it| narrow(&it.rows, &mut states))
            {
                return Ok(None);
            } else if states == before {
                return Ok(Some(states));
            }
        }
    }
}

/// Leaves out the values that are in none of the rows which the states meet. Returns whether any is met.
fn narrow(rows: &[Cube], states: &mut Values) -> bool {
    let is_met = |row: &&Cube| row.iter().all(|&(var, bits)| states[var] & bits != 0);
    let met = rows.iter().filter(is_met).collect_vec();
    let Some(shortest) = met.iter().min_by_key(|row| row.len()) else { return false };
    for &(var, _) in shortest.iter() {
        let allowed = |row: &&Cube| row.iter().find(|it| it.0 == var).map(|it| it.1);
        states[var] &=
            met.iter().try_fold(0, |all, row| Some(all | allowed(row)?)).unwrap_or(Bits::MAX);
    }
    true
}

/// The most weight that the rule can add, if it fires in one of the states `before`.
fn gain(sets: Sets, limit: &Limit, rule: &Rule, before: &Values) -> i64 {
    let gains = limit.terms.iter().map(|term| {
        let is_written = rule.assigns.iter().any(|it| it.var() == term.var);
        let values = singles(before[term.var])
            .filter(|_| is_written || term.var == Var::PLAYER || term.var == Var::CARRIED);
        let gains = values.flat_map(|old| {
            let mut case = before.clone();
            case[term.var] = old;
            singles(sets.after(rule, case)[term.var])
                .map(move |new| term.weight(new) - term.weight(old))
        });
        gains.max().unwrap_or(0)
    });
    gains.sum()
}
