//! Proofs that a game is lost, by a fixpoint whose parts are the zones of the map.
//!
//! Those show that a crowbar cannot be carried downstairs. Parting also by a few *tracked* variables,
//! and by which lines have changed them, shows that one coin does not pay two tolls.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHasher};

use super::fixpoint::{Fixpoint, Part, Partition};
use super::values::{Bits, Reader, Values};
use crate::prove::lower::{Assign, Exit, Model, Rule, Test, Var, Zones};
use crate::prove::{Budget, Unsettled};
use crate::world::{LineId, RoomId};

/// The most that may go into showing that a line fires only once.
const FOR_A_LINE: u64 = 300_000;

pub(crate) struct Flow<'m> {
    model: &'m Model,
    /// For each bit of the player's place, those of the rooms that are not told apart from it.
    zones: Vec<Bits>,
    /// The answers of `fires_once` so far.
    once: RefCell<FxHashMap<LineId, bool>>,
}

impl<'m> Flow<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        let mut is_plain: Vec<bool> = model.forced.iter().map(Vec::is_empty).collect();
        for rule in &model.each_turn {
            rule.test.each_leaf(&mut |leaf| {
                if let Test::Within { var: Var::PLAYER, low, .. } = *leaf {
                    is_plain[low as usize] = false;
                }
            });
        }
        let walks = model.moves.iter().filter_map(|each| match (each.room, &each.rule) {
            (Some(from), Rule { exit: Exit::Room(to), test, assigns, .. })
                if test.is_always() && assigns.is_empty() =>
            {
                Some((from, *to))
            }
            _ => None,
        });
        let plain = walks.filter(|&(from, to)| is_plain[from.index()] && is_plain[to.index()]);
        let mut zones: Vec<Bits> = (0..Bits::BITS).map(|bit| 1 << bit).collect();
        for rooms in Zones::new(model.forced.len(), plain, |_| true).all() {
            let bits = rooms.iter().map(|room| Reader(model).bit(Var::PLAYER, room.index() as u32));
            let all = bits.clone().fold(0, |all, bit| all | bit);
            bits.for_each(|bit| zones[bit.trailing_zeros() as usize] |= all);
        }
        Self { model, zones, once: RefCell::default() }
    }

    /// A number that rooms share if they have free ways to and from each other.
    pub(crate) fn zone_of(&self, room: u32) -> usize {
        let bit = Reader(self.model).bit(Var::PLAYER, room);
        self.zones[bit.trailing_zeros() as usize].trailing_zeros() as usize
    }

    /// False proves that no play from `state` wins, whatever values the `freed` variables have.
    pub(crate) fn may_win(
        &self,
        state: &[u64],
        (tracked, freed): (&[Var], &[Var]),
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, reader) = (self.model, Reader(self.model));
        let mut values = reader.single(state);
        freed.iter().for_each(|&var| values[var] = reader.between(var, 0, model[var].size - 1));
        let tracked = tracked.iter().copied().filter(|var| !freed.contains(var)).collect_vec();
        // A race against a timer is lost or won by single steps.
        let is_race = tracked.iter().any(|&var| model.is_timer(var));
        let zones = (!is_race).then_some(&self.zones[..]);
        self.may_meet(
            &Tracking::new(model, zones, state, tracked),
            values,
            |may_win| may_win,
            budget,
        )
    }

    /// True proves that no play from the start fires the line a second time.
    pub(crate) fn fires_once(&self, line: LineId, budget: &mut Budget) -> Result<bool, Unsettled> {
        if let Some(&known) = self.once.borrow().get(&line) {
            return Ok(known);
        }
        let (model, start) = (self.model, self.model.start());
        let tracking = Tracking {
            watched: Some(line),
            ..Tracking::new(model, Some(&self.zones), &start, Vec::new())
        };
        let has_repeated = |_| tracking.has_repeated.get();
        let may_repeat =
            |it: &mut _| self.may_meet(&tracking, Reader(model).single(&start), has_repeated, it);
        let is_once = budget.attempt(FOR_A_LINE, may_repeat)? == Some(false);
        self.once.borrow_mut().insert(line, is_once);
        Ok(is_once)
    }

    /// Follows play from these states until the aim `is_met`, which is told whether that may win.
    fn may_meet(
        &self,
        tracking: &Tracking,
        values: Values,
        is_met: impl Fn(bool) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, reader) = (self.model, Reader(self.model));
        let mut fixpoint = Fixpoint::new(model, tracking, values, budget)?;
        while let Some(mut part) = fixpoint.next_prompt()? {
            let zone = tracking.zone(part.values[Var::PLAYER]);
            part.values[Var::PLAYER] = zone;
            let rooms = reader.rooms_of(&part.values).into_iter();
            let local = rooms.flat_map(|room| model.moves_in(RoomId::new(room as usize)));
            for each in local.chain(model.roaming_moves()).map(|id| &model[id]) {
                let room = each.room.map(|room| reader.bit(Var::PLAYER, room.index() as u32));
                part.values[Var::PLAYER] = room.unwrap_or(zone);
                if let Some(after) = fixpoint.fire(&each.rule, &part)? {
                    fixpoint.after_command(after, each.takes_a_turn)?;
                }
                if is_met(fixpoint.may_win) {
                    return Ok(true);
                }
            }
        }
        Ok(is_met(fixpoint.may_win))
    }
}

struct Tracking<'a> {
    model: &'a Model,
    zones: Option<&'a [Bits]>,
    start: &'a [u64],
    tracked: Vec<Var>,
    /// With nothing tracked, the history says only whether this line has fired.
    watched: Option<LineId>,
    has_repeated: Cell<bool>,
}

impl<'a> Tracking<'a> {
    fn new(
        model: &'a Model,
        zones: Option<&'a [Bits]>,
        start: &'a [u64],
        tracked: Vec<Var>,
    ) -> Self {
        Self { model, zones, start, tracked, watched: None, has_repeated: Cell::new(false) }
    }

    fn zone(&self, rooms: Bits) -> Bits {
        self.zones.map_or(rooms, |zones| rooms | zones[rooms.trailing_zeros() as usize])
    }
}

impl Partition for Tracking<'_> {
    /// Two parts with one hash are merged, which loses nothing but precision.
    fn pieces(&self, part: Part) -> Vec<(u64, Part)> {
        let (model, mut hasher) = (self.model, FxHasher::default());
        (self.zone(part.values[Var::PLAYER]).trailing_zeros(), part.history).hash(&mut hasher);
        for &var in &self.tracked {
            let mut values = part.values[var];
            if model[var].places.is_some() {
                values &= Reader(model).between(var, model.held, model.nowhere());
            }
            values.hash(&mut hasher);
        }
        vec![(hasher.finish(), part)]
    }

    fn counts(&self, var: Var) -> bool {
        self.tracked.contains(&var)
    }

    /// The history has a bit for each line that has changed a tracked variable. A tally is held to the
    /// awards that may have been given here.
    fn note(&self, rule: &Rule, Part { values, history }: &mut Part) -> bool {
        let (model, reader) = (self.model, Reader(self.model));
        if let Some(line) = rule.line
            && rule.assigns.iter().any(|it| self.counts(it.var()) && !model[it.var()].ticks)
        {
            *history |= 1 << (line.index() % 64);
        }
        if rule.line.is_some() && rule.line == self.watched && std::mem::replace(history, 1) == 1 {
            self.has_repeated.set(true);
        }
        let is_stepped =
            |var| rule.assigns.iter().any(|it| matches!(*it, Assign::Add(to, _) if to == var));
        model.tallies.iter().filter(|tally| is_stepped(tally.counter)).all(|tally| {
            let may_hold = |at: usize| {
                let (var, value) = tally.awards[at].fact;
                values[var] & reader.bit(var, value) != 0 || tally.awards[at].may_be_renewed()
            };
            let (counter, last) = (tally.counter, model[tally.counter].size - 1);
            let ceiling = tally.ceiling(model, self.start, may_hold).min(last);
            let (low, high) = if tally.rises { (0, ceiling) } else { (last - ceiling, last) };
            values[counter] &= reader.between(counter, low, high);
            values[counter] != 0
        })
    }
}
