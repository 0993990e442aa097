//! One stage: by cases, that every state of one set can get into another.

use itertools::Itertools;

use super::agenda::{Chapter, lasting_value};
use super::certificate::{Case, Leg};
use super::cube::{self, Literal, bit};
use super::goal::Goal;
use super::regress::Regression;
use super::{Stop, Tidying};
use crate::prove::lower::{Fact, MoveId, Var};
use crate::prove::relax::{Bits, Reader, Relaxation, Values};
use crate::prove::{Budget, Unsettled};

/// Tools may need each other. One waits for another only while that has more places than this.
const MOST_PLACES: u32 = 8;
/// If a play depends on the places of more objects than this, those are assumed and not split.
const MOST_OBJECTS: usize = 3;
/// The most that may go into showing that what is unusual about a state never occurs.
const FOR_A_GUESS: u64 = 500_000;
/// What goes into the search for a play before it is asked whether anyone comes there at all.
const FOR_A_FIRST_SEARCH: u64 = 500_000;

struct Stage<'a, 'm> {
    tidying: &'a mut Tidying<'m>,
    chapter: &'a mut Chapter,
    relaxation: &'a mut Relaxation<'m>,
    budget: &'a mut Budget,
    /// The subject's values that are left as they are, for a later round.
    put_off: Bits,
}

impl<'m> Tidying<'m> {
    /// Proves that from any tidy state, one can be reached in which the literal holds too; or without
    /// one, that the game can be won.
    pub(super) fn settle(
        &mut self,
        chapter: &mut Chapter,
        literal: Option<Literal>,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let (from, mut to) = (chapter.tidy.clone(), chapter.tidy.clone());
        let mut stage = Stage { tidying: self, chapter, relaxation, budget, put_off: 0 };
        let Some((var, bits)) = literal else {
            let legs = stage.prove(&from, None, Var::PLAYER, &[])?;
            chapter.legs.extend(legs);
            return Ok(());
        };
        to[var] &= bits;
        if to[var] != from[var] && to[var] != 0 {
            let mut legs = stage.prove(&from, Some(&to), var, &[])?;
            to[var] |= stage.put_off;
            if let Some(last) = legs.last_mut() {
                // What is put off is where it should be, for now.
                last.cases.splice(..0, [Case::Split((var, stage.put_off)), Case::Closed]);
                last.target = Some(cube::literals(self.model, &to, &self.invariants.domain));
            }
            chapter.legs.extend(legs);
            chapter.has_got_further |= to[var] != from[var];
            chapter.tidy = to;
        }
        Ok(())
    }
}

impl Stage<'_, '_> {
    /// It first takes clocks and switches to be as suits, and then shows that they can be made so.
    /// The `pending` ones are being shown that already.
    fn prove(
        &mut self,
        from: &Values,
        to: Option<&Values>,
        subject: Var,
        pending: &[Var],
    ) -> Result<Vec<Leg>, Stop> {
        let (model, is_home) = (self.tidying.model, from[Var::PLAYER].is_power_of_two());
        let target = to.map(|to| cube::literals(model, to, &self.tidying.invariants.domain));
        'anew: loop {
            let mut assumable = self.chapter.adjustable.clone();
            assumable.retain(|var| is_home && *var != subject && !pending.contains(var));
            let goal = Goal::new(model, target.clone(), subject, &self.chapter.extent.exits());
            let (mut assumed, last) = self.cover(from, goal, &assumable)?;
            let mut legs = vec![last];
            assumable.retain(|&var| assumed[var] != from[var]);
            let (ticking, others): (Vec<Var>, Vec<Var>) =
                assumable.iter().partition(|&&var| model[var].ticks && !model.is_portable(var));
            // Waiting comes last in play, and so first here.
            for group in
                [&ticking[..]].into_iter().chain(others.chunks(1)).filter(|it| !it.is_empty())
            {
                let mut wider = assumed.clone();
                group.iter().for_each(|&var| wider[var] = from[var]);
                match self.prove(
                    &wider,
                    Some(&assumed),
                    group[0],
                    &[pending, &ticking, group].concat(),
                ) {
                    Err(Stop::Stuck(_)) => {
                        let worst = group.iter().max_by_key(|&&var| model[var].is_clock).copied();
                        self.chapter.adjustable.retain(|&var| Some(var) != worst);
                        continue 'anew;
                    }
                    earlier => {
                        legs.splice(..0, earlier?);
                        assumed = wider;
                    }
                }
            }
            return Ok(legs);
        }
    }

    /// Shows by cases that the states of `from` meet the goal. Returns those for which it has, which
    /// are all but for what it has assumed of the `assumable` variables, and what it has put off.
    fn cover(
        &mut self,
        from: &Values,
        mut goal: Goal,
        assumable: &[Var],
    ) -> Result<(Values, Leg), Stop> {
        let (model, mut assumed, mut cases) =
            (self.tidying.model, from.clone(), vec![from.clone()]);
        let is_fetching = self.chapter.astray.contains(&goal.subject);
        let mut tree = Vec::new();
        while let Some(mut case) = cases.pop() {
            assumable.iter().for_each(|&var| case[var] &= assumed[var]);
            case[goal.subject] &= if is_fetching { !self.put_off } else { Bits::MAX };
            if assumable.iter().chain([&goal.subject]).any(|&var| case[var] == 0) {
                tree.push(Case::Closed);
                continue;
            }
            let usual = &self.chapter.usual;
            let Some(state) =
                self.tidying.invariants.example(&mut case, usual, &mut tree, self.budget)?
            else {
                continue;
            };
            let Some(known) = goal.find(model, &state, self.budget)? else {
                self.extend(&mut goal, &state)?;
                cases.push(case);
                continue;
            };
            let here = (Var::PLAYER, bit(model.get(&state, Var::PLAYER)));
            let mut open = [here]
                .iter()
                .chain(known)
                .copied()
                .filter(|&(var, bits)| case[var] & !bits != 0)
                .collect_vec();
            let is_patient = is_fetching && !self.chapter.tools.contains(&goal.subject);
            let is_astray = |&(var, bits): &Literal| {
                var != goal.subject
                    && self.chapter.astray.contains(&var)
                    && bits.is_power_of_two()
                    && (is_patient || case[var].count_ones() > MOST_PLACES)
            };
            if let Some((tool, _)) = open.iter().copied().find(is_astray) {
                if !self.chapter.tools.contains(&tool) {
                    self.chapter.tools.push(tool);
                    self.chapter.has_got_further = true;
                }
                if !is_fetching {
                    return Err(self.stuck(&state));
                }
                self.put_off |= bit(model.get(&state, goal.subject));
                cases.push(case);
                continue;
            }
            let has_many_objects =
                open.iter().filter(|it| model.is_portable(it.0)).count() > MOST_OBJECTS;
            // It follows from the others more often than not.
            open.sort_by_key(|it| it.0 == Var::CARRIED);
            for (var, bits) in open {
                let is_usual = assumed[var] & bits & bit(model.get(usual, var)) != 0;
                if is_usual
                    && assumable.contains(&var)
                    && (has_many_objects || !model.is_portable(var))
                {
                    assumed[var] &= bits;
                } else {
                    let mut rest = case.clone();
                    rest[var] &= !bits;
                    cases.push(rest);
                    tree.push(Case::Split((var, bits)));
                }
                case[var] &= bits;
            }
            tree.push(Case::Closed);
        }
        Ok((assumed, Leg { target: goal.target, claims: goal.claims, cases: tree }))
    }

    fn unusual_facts(&self, state: &[u64]) -> Vec<Fact> {
        let model = self.tidying.model;
        let unusual = model.changed(&self.chapter.usual, state).filter(|&var| {
            !self.chapter.tidy[var].is_power_of_two() && lasting_value(model, var).is_none()
        });
        unusual.map(|var| (var, model.get(state, var))).collect()
    }

    fn stuck(&self, state: &[u64]) -> Stop {
        Stop::Stuck(self.unusual_facts(state))
    }

    /// Shows that a state meets the goal, with all that do so by the same play; or that no play
    /// comes to it. What is cheap is tried first.
    fn extend(&mut self, goal: &mut Goal, state: &[u64]) -> Result<(), Stop> {
        let Tidying { model, invariants, router, .. } = &mut *self.tidying;
        if let Some(play) = router.adapt(state, goal, self.relaxation, self.budget)? {
            return self.generalize(goal, state, &play);
        } else if invariants.rule_out_by_counting(&Reader(model).single(state), self.budget)? {
            return Ok(());
        }
        let wanted = goal.unmet(model, state).find(|it| it.0 == goal.subject);
        let is_hopeless =
            !invariants.may_reach(&Reader(model).single(state), wanted, self.budget)?.0;
        for units in [FOR_A_FIRST_SEARCH, u64::MAX] {
            let Tidying { router, .. } = &mut *self.tidying;
            let search = |it: &mut _| router.search(state, goal, self.relaxation, it);
            if !is_hopeless && let Some(play) = self.budget.attempt(units, search)?.flatten() {
                return self.generalize(goal, state, &play);
            } else if self.rule_out_by_following(state)? {
                return Ok(());
            }
        }
        // A switch that cannot be put back is no sign that play never comes here.
        let wanted = wanted.filter(|it| is_hopeless && !self.chapter.adjustable.contains(&it.0));
        self.rule_out(state, wanted)
    }

    /// Returns whether it shows that no play comes to a state, by following the things that are out of place.
    fn rule_out_by_following(&mut self, state: &[u64]) -> Result<bool, Unsettled> {
        let Tidying { model, invariants, .. } = &mut *self.tidying;
        let is_needed = |var: &Var| model.is_portable(*var) && !invariants.junk.contains(var);
        let things = model.changed(&self.chapter.usual, state).filter(is_needed);
        // What is in a container says more than the container does.
        for thing in things.sorted_by_key(|&var| model[var].inside.is_some()) {
            if invariants.follow_thing(thing, &self.chapter.extent.turning_points(), self.budget)?
                && !invariants.narrow(&mut Reader(model).single(state), self.budget)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Shows that no play comes to a state, by the facts that keep it from what is `wanted`, or from a
    /// win; failing those, by all that is unusual about it.
    fn rule_out(&mut self, state: &[u64], wanted: Option<Literal>) -> Result<(), Stop> {
        let unusual = self.unusual_facts(state);
        let Tidying { model, invariants, .. } = &mut *self.tidying;
        if invariants.sharpen_counting(self.budget)?
            && invariants.rule_out_by_counting(&Reader(model).single(state), self.budget)?
        {
            return Ok(());
        }
        for aim in [wanted, None].into_iter().dedup() {
            let Some(facts) = invariants.obstacle(state, aim, self.budget)? else { continue };
            if invariants.rule_out(state, &facts, self.budget)? {
                return Ok(());
            } else if aim.is_none() {
                return Err(Stop::Doomed(facts, state.into()));
            }
        }
        let here = (Var::PLAYER, model.get(state, Var::PLAYER));
        let facts = unusual.iter().chain([&here]).unique().map(|&(var, value)| (var, bit(value)));
        let guess = |it: &mut _| invariants.rule_out(state, &facts.collect_vec(), it);
        if self.budget.attempt(FOR_A_GUESS, guess)? == Some(true) {
            Ok(())
        } else {
            Err(Stop::Stuck(unusual))
        }
    }

    /// Plays the moves, and adds to the goal a set for each state along them.
    fn generalize(&mut self, goal: &mut Goal, state: &[u64], play: &[MoveId]) -> Result<(), Stop> {
        let (model, domain) = (self.tidying.model, &self.tidying.invariants.domain);
        let (mut end, mut steps, mut reached) = (state.to_vec(), Vec::new(), None);
        for &id in play {
            steps.push((end.clone(), id));
            let outcome = model
                .is_open(&end, id)
                .then(|| model.step(&mut end, id, self.budget))
                .transpose()?;
            match outcome {
                Some(outcome) if outcome.wins() => reached = Some(Vec::new()),
                Some(outcome) if outcome.goes_on() && steps.len() < play.len() => continue,
                Some(outcome) if outcome.goes_on() => {
                    reached = goal.find(model, &end, self.budget)?.cloned()
                }
                _ => {}
            }
            break;
        }
        let mut reached = reached.ok_or_else(|| self.stuck(state))?;
        reached.push((Var::PLAYER, bit(model.get(&end, Var::PLAYER))));
        let mut regression = Regression::new(model, domain, &reached);
        for (before, id) in steps.into_iter().rev() {
            let cube = regression.undo(&before, id, self.budget)?;
            debug_assert!(cube::holds(model, &cube, &before));
            self.budget.spend(8 + 2 * cube.len())?;
            goal.add(cube);
        }
        goal.claims.extend(regression.claims);
        Ok(())
    }
}
