//! What is true at every prompt, whichever of some moves are made. Each is proved before it is kept.

use itertools::Itertools;

use super::bounds::{AS_IT_IS, Bounds};
use super::certificate::{Case, Certificate, ChapterProof, Table};
use super::cube::{self, Cube, Literal, bit};
use super::limit::Limit;
use super::sums::{self, Sum};
use crate::prove::balance::{Firing, Separator};
use crate::prove::lower::{Assign, Model, Move, Var};
use crate::prove::relax::{Bits, Reader, Values};
use crate::prove::{Budget, Unsettled};

pub(super) struct Implication {
    pub(super) given: Cube,
    pub(super) then: Cube,
}

pub(super) struct Invariants<'a> {
    pub(super) model: &'a Model,
    pub(super) moves: Vec<&'a Move>,
    /// The values that each variable has at some prompt, and perhaps more.
    pub(super) domain: Values,
    pub(super) implications: Vec<Implication>,
    /// What the implications were drawn from.
    pub(super) tables: Vec<Table>,
    sums: Vec<Sum>,
    limits: Vec<Limit>,
    /// It is made anew after each limit, which may say more of when rules fire.
    separator: Option<Separator>,
    is_sharpened: bool,
    /// The things that do nothing but fill a hand. They are taken to be anywhere.
    pub(super) junk: Vec<Var>,
    /// The things that have been followed from room to room, each with the turning points that were told apart.
    pub(super) followed: Vec<(Var, Cube)>,
}

impl<'a> Invariants<'a> {
    pub(super) fn new(
        model: &'a Model,
        moves: Vec<&'a Move>,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let (domain, start) = (cube::everything(model), Reader(model).single(&model.start()));
        let mut it = Self {
            model,
            moves,
            domain,
            implications: Vec::new(),
            tables: Vec::new(),
            sums: Vec::new(),
            limits: Vec::new(),
            separator: None,
            is_sharpened: false,
            junk: model
                .live()
                .filter(|&var| model.is_portable(var) && !is_asked_for(model, var))
                .collect(),
            followed: Vec::new(),
        };
        let whole = Bounds::new((model, &it.moves), &start, &[], AS_IT_IS, budget)?.prompts.pop();
        it.domain = whole.unwrap_or(start);
        it.domain[Var::CARRIED] = sums::possibly_carried(model);
        for var in model.live().filter(|&var| var != Var::CARRIED && !model.is_portable(var)) {
            it.follow_values(var, budget)?;
        }
        if model[Var::CARRIED].is_live {
            it.sums.push(Sum::of_carried(model));
        }
        for tally in &model.tallies {
            let sign = if tally.rises { 1 } else { -1 };
            let awards = tally.awards.iter().unique_by(|it| it.fact.0);
            let terms = awards.map(|it| ((it.fact.0, bit(it.fact.1)), sign * i64::from(it.points)));
            let sum = Sum::new(model, tally.counter, terms.collect());
            it.adopt(sum, budget)?;
        }
        Ok(it)
    }

    pub(super) fn certificate(&self, chapters: Vec<ChapterProof>) -> Certificate {
        let sums = self.tallies().flat_map(|sum| sum.limits(self.model));
        let limits = sums.chain(self.limits.iter().cloned()).collect();
        Certificate { domain: self.domain.clone(), tables: self.tables.clone(), limits, chapters }
    }

    fn is_summed(&self, counter: Var) -> bool {
        self.sums.iter().any(|sum| sum.counter == counter)
    }

    pub(super) fn tallies(&self) -> impl Iterator<Item = &Sum> {
        self.sums.iter().filter(|sum| sum.counter != Var::CARRIED)
    }

    /// Keeps the sum if every rule leaves it true.
    fn adopt(&mut self, sum: Sum, budget: &mut Budget) -> Result<(), Unsettled> {
        let is_its_own = |var: Var| var == sum.counter || sum.terms.iter().any(|it| it.0.0 == var);
        if !self.is_summed(sum.counter)
            && self
                .firings(is_its_own, budget)?
                .iter()
                .all(|(rule, before)| sum.is_kept_by(self.model, rule, before))
        {
            self.sums.push(sum);
        }
        Ok(())
    }

    /// The rules that write such a variable, each with the states in which it may fire.
    fn firings(
        &self,
        is_wanted: impl Fn(Var) -> bool,
        budget: &mut Budget,
    ) -> Result<Vec<Firing<'a>>, Unsettled> {
        let (model, all, mut firings) = (self.model, cube::everything(self.model), Vec::new());
        let commands = self.moves.iter().map(|&each| (each.room, &each.rule, true));
        let rules = commands.chain(model.automatic().map(|it| (it.0, it.1, false)));
        for (room, rule, is_at_a_prompt) in
            rules.filter(|it| it.1.assigns.iter().any(|it| is_wanted(it.var())))
        {
            let mut before = if is_at_a_prompt { self.domain.clone() } else { all.clone() };
            before[Var::PLAYER] &= room.map_or(Bits::MAX, |room| bit(room.index() as u32));
            budget.spend(model.variables.len() / 4)?;
            if before[Var::PLAYER] != 0
                && Reader(model).narrow(&rule.test, true, &mut before)
                && (!is_at_a_prompt || self.narrow(&mut before, budget)?)
            {
                firings.push((rule, before));
            }
        }
        Ok(firings)
    }

    /// Leaves out values that would break an invariant. Returns whether any state may be left.
    pub(super) fn narrow(
        &self,
        values: &mut Values,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let mut is_news = true;
        while std::mem::take(&mut is_news) {
            let mut work = self.implications.len();
            for Implication { given, then } in &self.implications {
                if given.iter().any(|&(var, bits)| values[var] & bits == 0) {
                    continue;
                }
                let Ok(open) = given.iter().filter(|it| values[it.0] & !it.1 != 0).at_most_one()
                else {
                    continue;
                };
                work += then.len();
                match (open, then.iter().any(|&(var, bits)| values[var] & bits == 0)) {
                    (None, true) => return Ok(false),
                    (Some(&(var, bits)), true) => {
                        (values[var], is_news) = (values[var] & !bits, true)
                    }
                    (None, false) => {
                        for &(var, bits) in then {
                            is_news |= values[var] & !bits != 0;
                            values[var] &= bits;
                        }
                    }
                    (Some(_), false) => {}
                }
            }
            budget.spend(1 + work / 16)?;
            for sum in &self.sums {
                let Some(is_narrower) = sum.narrow(values) else { return Ok(false) };
                is_news |= is_narrower;
            }
            for limit in &self.limits {
                budget.spend(1 + limit.len())?;
                let Some(is_narrower) = limit.narrow(values) else { return Ok(false) };
                is_news |= is_narrower;
            }
        }
        Ok(true)
    }

    /// A state among `values` that breaks no invariant, and is as `like` that one as comes easily.
    /// None proves that there is none, by the `cases` that it adds.
    pub(super) fn example(
        &self,
        values: &mut Values,
        like: &[u64],
        cases: &mut Vec<Case>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u64>>, Unsettled> {
        if !self.narrow(values, budget)? {
            cases.push(Case::Closed);
            return Ok(None);
        }
        let (model, mut state) = (self.model, like.to_vec());
        for var in model.live().filter(|&var| values[var] & bit(model.get(like, var)) == 0) {
            model.put(&mut state, var, values[var].trailing_zeros());
        }
        budget.spend(4 + self.implications.len() / 2)?;
        let Some((var, bits)) = self.doubt(values, &mut state) else { return Ok(Some(state)) };
        let known = cases.len();
        cases.push(Case::Split((var, bits)));
        for side in [bits, !bits] {
            let mut half = values.clone();
            half[var] &= side;
            if let Some(state) = self.example(&mut half, like, cases, budget)? {
                cases.truncate(known);
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    /// If the state breaks an invariant, a literal of that one which `values` leaves open.
    fn doubt(&self, values: &Values, state: &mut [u64]) -> Option<Literal> {
        let model = self.model;
        for sum in &self.sums {
            let value = sum.value_in(model, state);
            if (0..128).contains(&value) && values[sum.counter] & bit(value as u32) != 0 {
                model.put(state, sum.counter, value as u32);
                continue;
            }
            let is_low = value < i64::from(values[sum.counter].ilog2());
            let wanted = |((var, bits), weight): (Literal, i64)| {
                (var, if is_low == (weight > 0) { bits } else { !bits })
            };
            let open = sum.open_terms(values).map(wanted);
            return open.find_or_first(|&it| !cube::holds(model, &[it], state));
        }
        if let Some(lighter) = self.limits.iter().find_map(|it| it.doubt(model, values, state)) {
            return Some(lighter);
        }
        let is_broken = |it: &&Implication| {
            cube::holds(model, &it.given, state) && !cube::holds(model, &it.then, state)
        };
        let given = &self.implications.iter().find(is_broken)?.given;
        given.iter().copied().find(|&(var, bits)| values[var] & !bits != 0)
    }

    /// Counting cannot rely on a step that may be stopped at a bound, nor on the making of a thing that
    /// may be there already. This rules out such cases, once. Returns whether it learnt anything.
    pub(super) fn sharpen_counting(&mut self, budget: &mut Budget) -> Result<bool, Unsettled> {
        let (model, known) = (self.model, self.limits.len());
        if std::mem::replace(&mut self.is_sharpened, true) {
            return Ok(false);
        }
        for (rule, before) in self.firings(|_| true, budget)? {
            for &assign in
                rule.assigns.iter().filter(|it| rule.line.is_some() && !model.is_timer(it.var()))
            {
                let mut in_vain = before.clone();
                in_vain[assign.var()] &= spoiling_values(model, assign);
                if in_vain[assign.var()] != before[assign.var()]
                    && in_vain[assign.var()] != 0
                    && self.narrow(&mut in_vain, budget)?
                {
                    self.rule_out_by_counting(&in_vain, budget)?;
                }
            }
        }
        Ok(self.limits.len() > known)
    }

    /// Returns whether counting shows that no play comes to any of these states.
    pub(super) fn rule_out_by_counting(
        &mut self,
        states: &Values,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let mut separator = match self.separator.take() {
            Some(separator) => separator,
            None => Separator::new(self.model, &self.firings(|_| true, budget)?, budget)?,
        };
        let Some(inequality) = separator.separate(self.model, states, budget)? else {
            self.separator = Some(separator);
            return Ok(false);
        };
        self.limits.push(Limit::new(self.model, inequality));
        Ok(true)
    }
}

/// The values at which an assignment changes less than it says.
fn spoiling_values(model: &Model, assign: Assign) -> Bits {
    let variable = &model[assign.var()];
    match assign {
        Assign::Add(_, amount) => {
            let is_stopped =
                |value: &u32| value.checked_add_signed(amount).is_none_or(|it| it >= variable.size);
            (0..variable.size).filter(is_stopped).map(bit).sum()
        }
        Assign::Set(_, value) if variable.places.is_none() || value == model.nowhere() => {
            bit(value)
        }
        _ => !bit(model.nowhere()),
    }
}

fn is_asked_for(model: &Model, var: Var) -> bool {
    let tests = model.rules().filter(|rule| rule.line.is_some()).map(|rule| &rule.test);
    tests.chain([&model.dark]).any(|test| model.reads(test, var))
}
