//! Learns what some facts imply, by following them together from the start of play.
//!
//! The room, the flags and the counters are each followed at once. A thing is followed only when a stage
//! finds no way on from where it lies, and several facts only when they are what is in the way.

use itertools::Itertools;

use super::bounds::{Bounds, Classes};
use super::certificate::Table;
use super::cube::{self, Cube, Literal, bit, singles};
use super::invariants::{Implication, Invariants};
use crate::prove::lower::{Assign, Exit, Move, Var};
use crate::prove::relax::{Bits, Reader, Values};
use crate::prove::{Budget, Unsettled};

/// A counter with more values is not followed value by value.
const MOST_CLASSES: u32 = 16;
/// Nor are more facts than this followed together.
const MOST_FACTS: usize = 9;

impl<'a> Invariants<'a> {
    /// Learns what each value of a variable implies.
    pub(super) fn follow_values(&mut self, var: Var, budget: &mut Budget) -> Result<(), Unsettled> {
        let (values, floors) = (self.domain[var], self.domain[Var::PLAYER]);
        let classes: Vec<Bits> = match self.model[var].places {
            _ if var == Var::PLAYER => singles(values).collect(),
            // For one who roams, the floors count as one.
            Some(_) if (values & floors).count_ones() > MOST_CLASSES / 2 => {
                singles(values & !floors).chain([values & floors]).collect()
            }
            _ if values.count_ones() <= MOST_CLASSES => singles(values).collect(),
            _ => Vec::new(),
        };
        if classes.len() < 2 {
            return Ok(());
        }
        let parts = classes.iter().map(|&it| vec![(var, it)]);
        self.learn((&[(var, classes.clone())], &self.junk.clone()), parts, budget)
    }

    /// Bounds play by a partition, and keeps what that says of each of these parts. Each must name one
    /// class of every variable of the partition. What is `ignored` may be anything, which saves time.
    fn learn(
        &mut self,
        (partition, ignored): (&Classes, &[Var]),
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
            ignored.iter().chain([&Var::CARRIED]).for_each(|&var| values[var] = self.domain[var]);
            if partition.len() > 1 { self.narrow(values, budget) } else { Ok(true) }
        };
        let bounds = Bounds::new(
            (model, &self.moves_apart_from(ignored)),
            &start,
            &partition,
            &narrow,
            budget,
        )?;
        let is_followed = |it: &Literal| it.0 != Var::CARRIED && !ignored.contains(&it.0);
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
            then.retain(|it| is_followed(it) && !given.contains(it));
            (!then.is_empty()).then_some(Implication { given, then })
        };
        let mut learnt = Vec::new();
        for Implication { given, mut then } in
            parts.into_iter().filter_map(implication).unique_by(|it| it.given.clone())
        {
            // Whatever is kept costs time at every later step, so only what is news is.
            let mut known = self.domain.clone();
            given.iter().for_each(|&(var, bits)| known[var] &= bits);
            if partition.len() == 1 || self.narrow(&mut known, budget)? {
                then.retain(|&(var, bits)| known[var] & !bits != 0);
                learnt.extend((!then.is_empty()).then_some(Implication { given, then }));
            }
        }
        if !learnt.is_empty() {
            let row = |part: &Values| {
                let mut row = cube::literals(model, part, &self.domain);
                row.retain(is_followed);
                row
            };
            self.tables
                .push(Table { rows: bounds.prompts.iter().map(row).collect(), classes: partition });
        }
        self.implications.extend(learnt);
        Ok(())
    }

    /// The moves that do more than change what is `ignored`. What the rest of the turn asks about is not.
    pub(super) fn moves_apart_from(&self, ignored: &[Var]) -> Vec<&'a Move> {
        let mut matters = vec![true; self.model.variables.len()];
        ignored.iter().for_each(|var| matters[var.index()] = false);
        for (_, rule) in self.model.automatic() {
            rule.test.each_variable(&self.model.dark, &mut |var| matters[var.index()] = true);
            for assign in &rule.assigns {
                if let Assign::Copy(_, from) = assign {
                    matters[from.index()] = true;
                }
            }
        }
        let does_more = |each: &&Move| {
            each.rule.exit != Exit::Stay
                || each.rule.assigns.iter().any(|it| matters[it.var().index()])
        };
        self.moves.iter().copied().filter(does_more).collect()
    }

    /// Learns where a thing can be while the player is in each room, on each side of the `turning_points`.
    /// Returns whether that had not been done yet.
    pub(super) fn follow_thing(
        &mut self,
        thing: Var,
        turning_points: &[Literal],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, key) = (self.model, (thing, turning_points.to_vec()));
        if self.followed.contains(&key) {
            return Ok(false);
        }
        // In what can be carried about, it is wherever that is. So each of those is a class of its own.
        let insides =
            model.live().filter(|&it| model.is_portable(it)).filter_map(|it| model[it].inside);
        let apart = insides.chain([model.held, model.nowhere()]).map(bit).sum::<Bits>();
        let mut classes = singles(self.domain[thing] & apart).collect_vec();
        classes.push(self.domain[thing] & !apart);
        let mut partition =
            vec![(Var::PLAYER, singles(self.domain[Var::PLAYER]).collect()), (thing, classes)];
        let sides =
            |&(var, bits): &Literal| (var, vec![self.domain[var] & bits, self.domain[var] & !bits]);
        partition.extend(
            turning_points.iter().filter(|it| it.0 != thing).unique_by(|it| it.0).map(sides),
        );
        let parts = partition
            .iter()
            .map(|(var, classes)| classes.iter().filter(|&&it| it != 0).map(|&it| (*var, it)));
        let writers = model.rules().filter(|rule| rule.assigns.iter().any(|it| it.var() == thing));
        let companions = writers.flat_map(|rule| &rule.assigns).map(|it| it.var()).collect_vec();
        let is_ignored = |&var: &Var| {
            model[var].inside.is_none()
                && !companions.contains(&var)
                && partition.iter().all(|it| it.0 != var)
        };
        let ignored = model.live().filter(is_ignored).collect_vec();
        self.learn((&partition, &ignored), parts.multi_cartesian_product(), budget)?;
        self.followed.push(key);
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
        // No fixpoint follows what is carried, so it would seem never to change.
        let facts = facts.iter().copied().filter(|it| it.0 != Var::CARRIED).collect_vec();
        if facts.is_empty() || facts.len() > MOST_FACTS {
            return Ok(false);
        }
        let mut partition = facts.iter().map(|&(var, bits)| (var, vec![bits])).collect_vec();
        let junk = self
            .junk
            .iter()
            .copied()
            .filter(|&var| facts.iter().all(|it| it.0 != var))
            .collect_vec();
        self.learn((&partition, &junk), [facts.clone()], budget)?;
        if !self.narrow(&mut Reader(self.model).single(state), budget)? {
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
        self.learn((&partition, &junk), parts, budget)?;
        Ok(!self.narrow(&mut Reader(self.model).single(state), budget)?)
    }
}
