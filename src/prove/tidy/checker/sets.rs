//! The checker's own reading of tests and assignments, on sets of states. Each value has a bit.

use crate::prove::lower::{Assign, Exit, Model, Rule, Test, Var};
use crate::prove::relax::{Bits, Values};
use crate::prove::tidy::cube::{Literal, bit, singles};
use crate::world::{Name, RoomId};

#[derive(Clone, Copy)]
pub(super) struct Sets<'m>(pub(super) &'m Model);

/// None if no state is left.
pub(super) fn meet(states: &Values, cube: &[Literal]) -> Option<Values> {
    let mut states = states.clone();
    cube.iter().for_each(|&(var, bits)| states[var] &= bits);
    cube.iter().all(|&(var, _)| states[var] != 0).then_some(states)
}

pub(super) fn is_within(states: &Values, cube: &[Literal]) -> bool {
    cube.iter().all(|&(var, bits)| states[var] & !bits == 0)
}

impl Sets<'_> {
    pub(super) fn in_room(self, states: &Values, room: Option<RoomId>) -> Option<Values> {
        let rooms = room.map_or(Bits::MAX, |room| bit(room.index() as u32));
        Some(states)
            .filter(|it| it[Var::PLAYER] & rooms != 0)
            .and_then(|it| meet(it, &[(Var::PLAYER, rooms)]))
    }

    /// The values for which a test about one variable holds.
    fn literal(test: &Test) -> Option<Literal> {
        match *test {
            Test::Within { var, low, high, holds } => {
                let inside = Bits::MAX << low & Bits::MAX >> (Bits::BITS - 1 - high);
                Some((var, if holds { inside } else { !inside }))
            }
            Test::Among(ref rooms) => {
                Some((Var::PLAYER, rooms.ones().map(|it| bit(it as u32)).sum()))
            }
            _ => None,
        }
    }

    /// What the test comes to, if that is seen to be the same in all of the states.
    pub(super) fn truth(self, test: &Test, states: &Values) -> Option<bool> {
        match *test {
            Test::Same { a, b, holds } if states[a] & states[b] == 0 => Some(!holds),
            Test::Same { a, b, holds } => {
                (states[a] | states[b]).is_power_of_two().then_some(holds)
            }
            Test::Dark(holds) => self.truth(&self.0.dark, states).map(|is_dark| is_dark == holds),
            Test::All(ref parts) | Test::Any(ref parts) => {
                let (deciding, mut is_sure) = (matches!(test, Test::Any(_)), true);
                for part in parts {
                    match self.truth(part, states) {
                        Some(truth) if truth == deciding => return Some(deciding),
                        truth => is_sure &= truth.is_some(),
                    }
                }
                is_sure.then_some(!deciding)
            }
            Test::Within { .. } | Test::Among(_) => {
                let (var, bits) = Self::literal(test)?;
                let (may_hold, may_fail) = (states[var] & bits != 0, states[var] & !bits != 0);
                (may_hold != may_fail).then_some(may_hold)
            }
        }
    }

    /// Holds each of the states in which the test comes out as `wanted`.
    pub(super) fn such_that(self, test: &Test, wanted: bool, states: &Values) -> Option<Values> {
        if let Some(truth) = self.truth(test, states) {
            return (truth == wanted).then(|| states.clone());
        }
        match *test {
            Test::Same { a, b, holds } if holds == wanted => {
                meet(states, &[(a, states[b]), (b, states[a])])
            }
            Test::Same { a, b, .. } => {
                let unlike =
                    |var: Var| if states[var].is_power_of_two() { !states[var] } else { Bits::MAX };
                meet(states, &[(a, unlike(b)), (b, unlike(a))])
            }
            Test::Dark(holds) => self.such_that(&self.0.dark, holds == wanted, states),
            Test::All(ref parts) | Test::Any(ref parts)
                if matches!(test, Test::All(_)) == wanted =>
            {
                parts
                    .iter()
                    .try_fold(states.clone(), |left, part| self.such_that(part, wanted, &left))
            }
            Test::All(ref parts) | Test::Any(ref parts) => parts
                .iter()
                .filter_map(|part| self.such_that(part, wanted, states))
                .reduce(|mut all, some| {
                    all.join(&some);
                    all
                }),
            Test::Within { .. } | Test::Among(_) => {
                let (var, bits) = Self::literal(test)?;
                meet(states, &[(var, if wanted { bits } else { !bits })])
            }
        }
    }

    /// A counter stops at its bounds.
    fn added(self, var: Var, values: Bits, amount: i32) -> Bits {
        let moved = |value: Bits| value.trailing_zeros().saturating_add_signed(amount);
        singles(values).fold(0, |all, value| all | bit(moved(value).min(self.0[var].size - 1)))
    }

    /// The value of a variable that bears on the number of things in hand, and what it adds to that.
    fn in_hand(self, var: Var) -> Option<(u32, i32)> {
        match self.0[var].name {
            Some(Name::Object(_)) => Some((self.0.held, 1)),
            _ => self.0[var].is_worn.then_some((1, -1)),
        }
    }

    /// The least and the most that a variable with these values adds to the number of things in hand.
    fn hands_filled(self, var: Var, values: Bits) -> (i32, i32) {
        let Some((value, hands)) = self.in_hand(var) else { return (0, 0) };
        let [must, may] =
            [values == bit(value), values & bit(value) != 0].map(|it| hands * i32::from(it));
        (must.min(may), must.max(may))
    }

    /// The numbers of things that may be in hand, going by where each is.
    fn hand_counts(self, states: &Values) -> Bits {
        let start = self.0[Var::CARRIED].start as i32;
        let (least, most) = self.0.live().fold((start, start), |(least, most), var| {
            let (now, (at_first, _)) = (
                self.hands_filled(var, states[var]),
                self.hands_filled(var, bit(self.0[var].start)),
            );
            (least + now.0 - at_first, most + now.1 - at_first)
        });
        (least.max(0)..=most.min(Bits::BITS as i32 - 1)).map(|it| bit(it as u32)).sum()
    }

    pub(super) fn after(self, rule: &Rule, mut states: Values) -> Values {
        for &assign in &rule.assigns {
            let (var, old) = (assign.var(), states[assign.var()]);
            states[var] = match assign {
                Assign::Set(_, value) => bit(value),
                Assign::Copy(_, from) => states[from],
                Assign::Add(_, amount) => self.added(var, old, amount),
            };
            let (was, is) = (self.hands_filled(var, old), self.hands_filled(var, states[var]));
            let count = |gained| self.added(Var::CARRIED, states[Var::CARRIED], gained);
            states[Var::CARRIED] =
                (is.0 - was.1..=is.1 - was.0).map(count).fold(0, |all, it| all | it);
        }
        if self.0[Var::CARRIED].is_live
            && rule.assigns.iter().any(|it| self.in_hand(it.var()).is_some())
        {
            states[Var::CARRIED] &= self.hand_counts(&states);
        }
        if let Exit::Room(room) = rule.exit {
            states[Var::PLAYER] = bit(room.index() as u32);
        }
        states
    }
}
