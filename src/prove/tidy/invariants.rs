//! What is true at every prompt, whichever of some moves are made. Each is proved before it is kept.

use itertools::Itertools;

use super::bounds::{AS_IT_IS, Bounds, Classes};
use super::certificate::{Case, Certificate, ChapterProof, Table};
use super::cube::{self, Cube, Literal, bit, singles};
use super::limit::Limit;
use super::sums::{self, Sum};
use crate::prove::balance::{Firing, Separator};
use crate::prove::lower::{Assign, Model, Move, Var};
use crate::prove::relax::{Bits, Reader, Values};
use crate::prove::{Budget, Unsettled};

/// A counter with more values is not followed value by value.
const MOST_CLASSES: u32 = 16;
/// Nor are more facts than this followed together.
const MOST_FACTS: usize = 9;

struct Implication {
    given: Cube,
    then: Cube,
}

pub(super) struct Invariants<'a> {
    model: &'a Model,
    moves: Vec<&'a Move>,
    /// The values that each variable has at some prompt, and perhaps more.
    pub(super) domain: Values,
    implications: Vec<Implication>,
    /// What the implications were drawn from.
    tables: Vec<Table>,
    sums: Vec<Sum>,
    limits: Vec<Limit>,
    /// It is made anew after each limit, which may say more of when rules fire.
    separator: Option<Separator>,
    is_sharpened: bool,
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
        };
        let whole = Bounds::new((model, &it.moves), &start, &[], AS_IT_IS, budget)?.prompts.pop();
        it.domain = whole.unwrap_or(start);
        it.domain[Var::CARRIED] = sums::possibly_carried(model);
        for var in model.live().filter(|&var| var != Var::CARRIED) {
            let classes = it.classes(var);
            if classes.len() > 1 {
                it.learn(
                    &[(var, classes.clone())],
                    classes.into_iter().map(|it| vec![(var, it)]),
                    budget,
                )?;
            }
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

    /// For an object, the floors count as one.
    fn classes(&self, var: Var) -> Vec<Bits> {
        let (values, floors) = (self.domain[var], self.domain[Var::PLAYER]);
        match self.model[var].places {
            _ if var == Var::PLAYER => singles(values).collect(),
            Some(_) if (values & floors).count_ones() > MOST_CLASSES / 2 => {
                singles(values & !floors).chain([values & floors]).collect()
            }
            _ if values.count_ones() <= MOST_CLASSES => singles(values).collect(),
            _ => Vec::new(),
        }
    }

    /// Bounds play by a partition, and keeps what that says of each of these parts. Each must name one
    /// class of every variable of the partition.
    fn learn(
        &mut self,
        partition: &Classes,
        parts: impl IntoIterator<Item = Cube>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, all) = (self.model, cube::everything(self.model));
        // Within a turn a variable may have values that it never has at a prompt.
        let completed = |(var, classes): &(Var, Vec<Bits>)| {
            let rest = all[*var] & !classes.iter().sum::<Bits>();
            (*var, classes.iter().copied().chain((rest != 0).then_some(rest)).collect())
        };
        let (partition, start) =
            (partition.iter().map(completed).collect_vec(), Reader(model).single(&model.start()));
        let narrow = |values: &mut Values, budget: &mut Budget| {
            values[Var::CARRIED] = self.domain[Var::CARRIED];
            if partition.len() > 1 { self.narrow(values, budget) } else { Ok(true) }
        };
        let bounds = Bounds::new((model, &self.moves), &start, &partition, &narrow, budget)?;
        let implication = |mut given: Cube| {
            let meeting = |given: &[Literal]| {
                bounds
                    .prompts
                    .iter()
                    .find(|it| given.iter().all(|&(var, bits)| it[var] & bits != 0))
            };
            let part = meeting(&given);
            // If there is no such part, fewer facts may be enough to say so.
            for fact in given.clone().into_iter().filter(|_| part.is_none()) {
                let others = given.iter().copied().filter(|&it| it != fact).collect_vec();
                given = if meeting(&others).is_none() { others } else { given };
            }
            let mut then =
                part.map_or(vec![(Var::PLAYER, 0)], |it| cube::literals(model, it, &self.domain));
            then.retain(|it| it.0 != Var::CARRIED && !given.contains(it));
            (!then.is_empty()).then_some(Implication { given, then })
        };
        let learnt = parts.into_iter().filter_map(implication).collect_vec();
        if !learnt.is_empty() {
            let row = |part: &Values| {
                let mut row = cube::literals(model, part, &self.domain);
                row.retain(|it| it.0 != Var::CARRIED);
                row
            };
            self.tables
                .push(Table { rows: bounds.prompts.iter().map(row).collect(), classes: partition });
        }
        self.implications.extend(learnt);
        Ok(())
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

    /// Whether the relaxation lets play get from `start` to where `goal` holds, or else to a win.
    pub(super) fn may_reach(
        &self,
        start: &Values,
        goal: Option<Literal>,
        budget: &mut Budget,
    ) -> Result<(bool, Values), Unsettled> {
        let mut bounds = Bounds::new((self.model, &self.moves), start, &[], AS_IT_IS, budget)?;
        let reached = bounds.prompts.pop().unwrap_or_else(|| start.clone());
        Ok((goal.map_or(bounds.may_win, |(var, bits)| reached[var] & bits != 0), reached))
    }

    /// Adds as many of the `values` as leave the goal out of reach.
    fn widen(
        &self,
        stuck: &Values,
        values: Vec<Literal>,
        goal: Option<Literal>,
        budget: &mut Budget,
    ) -> Result<Values, Unsettled> {
        let (mut stuck, mut runs) = (stuck.clone(), vec![&values[..]]);
        while let Some(run) = runs.pop().filter(|run| !run.is_empty()) {
            let mut wider = stuck.clone();
            run.iter().for_each(|&(var, bits)| wider[var] |= bits);
            match self.may_reach(&wider, goal, budget)? {
                (false, reached) => stuck = reached,
                _ if run.len() > 1 => runs.extend([&run[run.len() / 2..], &run[..run.len() / 2]]),
                _ => {}
            }
        }
        Ok(stuck)
    }

    /// If the relaxation sees that `state` cannot get to `goal`, as few facts as are enough for that.
    pub(super) fn obstacle(
        &self,
        state: &[u64],
        goal: Option<Literal>,
        budget: &mut Budget,
    ) -> Result<Option<Cube>, Unsettled> {
        let model = self.model;
        let (false, mut stuck) = self.may_reach(&Reader(model).single(state), goal, budget)? else {
            return Ok(None);
        };
        stuck[Var::CARRIED] = self.domain[Var::CARRIED];
        let floors = self.domain[Var::PLAYER];
        let others = |stuck: &Values| {
            let facts = cube::literals(model, stuck, &self.domain).into_iter();
            facts.map(|(var, bits)| (var, self.domain[var] & !bits)).collect_vec()
        };

        stuck = self.widen(&stuck, others(&stuck), goal, budget)?;
        // A thing is as badly placed in most other rooms that cannot be reached.
        for (var, places) in others(&stuck)
            .into_iter()
            .filter(|it| it.0 != Var::PLAYER && model[it.0].places.is_some())
        {
            let (near, is_on_a_floor) = (stuck[Var::PLAYER], stuck[var] & floors != 0);
            for places in
                [places & floors & !near, places & near].into_iter().filter(|_| is_on_a_floor)
            {
                stuck = self.widen(
                    &stuck,
                    singles(places).map(|it| (var, it)).collect(),
                    goal,
                    budget,
                )?;
            }
        }
        Ok(Some(cube::literals(model, &stuck, &self.domain)))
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

    /// Follows some facts of `state` together from the start. Returns whether that shows that no play
    /// comes to it.
    pub(super) fn rule_out(
        &mut self,
        state: &[u64],
        facts: &[Literal],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        // No fixpoint follows what is carried, so it would seem never to change.
        let facts = facts.iter().copied().filter(|it| it.0 != Var::CARRIED).collect_vec();
        if facts.is_empty() || facts.len() > MOST_FACTS {
            return Ok(false);
        }
        let mut partition = facts.iter().map(|&(var, bits)| (var, vec![bits])).collect_vec();
        self.learn(&partition, [facts.clone()], budget)?;
        if !self.narrow(&mut Reader(model).single(state), budget)? {
            return Ok(true);
        }
        // Once more, room by room.
        let rooms = singles(self.domain[Var::PLAYER]);
        partition.retain(|it| it.0 != Var::PLAYER);
        partition.push((Var::PLAYER, rooms.collect()));
        let others = facts.iter().copied().filter(|it| it.0 != Var::PLAYER);
        let rooms =
            facts.iter().find(|it| it.0 == Var::PLAYER).map_or(self.domain[Var::PLAYER], |it| it.1);
        let parts =
            singles(rooms).map(|room| others.clone().chain([(Var::PLAYER, room)]).collect());
        self.learn(&partition, parts, budget)?;
        Ok(!self.narrow(&mut Reader(model).single(state), budget)?)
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
