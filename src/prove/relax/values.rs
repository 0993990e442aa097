//! A set of states, given as the values that each variable may have, whatever the others do.
//!
//! A variable with more values than a set has bits shares each bit among its neighbours. Every
//! operation keeps all the states that it should, and perhaps more.

use crate::prove::lower::{Assign, Model, Test, Var};

pub(in crate::prove) type Bits = u128;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::prove) struct Values(Vec<Bits>);

impl std::ops::Index<Var> for Values {
    type Output = Bits;

    fn index(&self, var: Var) -> &Bits {
        &self.0[var.index()]
    }
}

impl std::ops::IndexMut<Var> for Values {
    fn index_mut(&mut self, var: Var) -> &mut Bits {
        &mut self.0[var.index()]
    }
}

fn span(low: u32, high: u32) -> Bits {
    (Bits::MAX >> (Bits::BITS - 1 - high)) & (Bits::MAX << low)
}

impl Values {
    /// Adds the states of `other`, and returns whether any was new.
    pub(in crate::prove) fn join(&mut self, other: &Self) -> bool {
        let mut news = 0;
        for (own, added) in self.0.iter_mut().zip(&other.0) {
            news |= added & !*own;
            *own |= added;
        }
        news != 0
    }
}

/// Reads tests and assignments on [`Values`].
#[derive(Clone, Copy)]
pub(in crate::prove) struct Reader<'m>(pub(in crate::prove) &'m Model);

impl Reader<'_> {
    pub(in crate::prove) fn single(self, state: &[u64]) -> Values {
        let mut values = Values(vec![0; self.0.variables.len()]);
        self.0.live().for_each(|var| values[var] = self.bit(var, self.0.get(state, var)));
        values
    }

    /// Whether each value has a bit of its own. The player and the objects share one scale.
    pub(in crate::prove) fn is_exact(self, var: Var) -> bool {
        if var == Var::PLAYER {
            self.0.held + 2 <= Bits::BITS
        } else {
            self.0[var].size <= Bits::BITS
        }
    }

    fn position(self, var: Var, value: u32) -> u32 {
        let scaled =
            |bits: u32, of: u32| (u64::from(value) * u64::from(bits) / u64::from(of)) as u32;
        match self.0[var].places {
            _ if self.is_exact(var) => value,
            Some(_) if value >= self.0.held => Bits::BITS - 2 + value - self.0.held,
            Some(_) => scaled(Bits::BITS - 2, self.0.held),
            None => scaled(Bits::BITS, self.0[var].size),
        }
    }

    pub(in crate::prove) fn bit(self, var: Var, value: u32) -> Bits {
        1 << self.position(var, value)
    }

    pub(in crate::prove) fn between(self, var: Var, low: u32, high: u32) -> Bits {
        span(self.position(var, low), self.position(var, high))
    }

    /// Those that the player may be in.
    pub(in crate::prove) fn rooms_of(self, values: &Values) -> Vec<u32> {
        let is_in = |&room: &u32| values[Var::PLAYER] & self.bit(Var::PLAYER, room) != 0;
        (0..self.0.held).filter(is_in).collect()
    }

    /// The bits of the values inside the range, or of those outside it.
    fn fitting(self, var: Var, (low, high): (u32, u32), is_inside: bool) -> Bits {
        let last = self.0[var].size - 1;
        if is_inside {
            return self.between(var, low, high);
        }
        let below = if low > 0 { self.between(var, 0, low - 1) } else { 0 };
        below | if high < last { self.between(var, high + 1, last) } else { 0 }
    }

    /// Whether the test may come out as `wanted`.
    pub(in crate::prove) fn may(self, test: &Test, wanted: bool, values: &Values) -> bool {
        match *test {
            Test::Within { var: Var::CARRIED, .. } => true,
            Test::Within { var, low, high, holds } => {
                values[var] & self.fitting(var, (low, high), holds == wanted) != 0
            }
            Test::Among(_) => values[Var::PLAYER] & self.rooms(test, wanted) != 0,
            Test::Same { a, b, holds } if holds == wanted => values[a] & values[b] != 0,
            Test::Same { a, b, .. } => values[a] != values[b] || !self.is_sure(a, values),
            Test::Dark(holds) => self.may(&self.0.dark, holds == wanted, values),
            Test::All(ref parts) | Test::Any(ref parts) => {
                let mut parts = parts.iter().map(|part| self.may(part, wanted, values));
                let needs_all = matches!(test, Test::All(_)) == wanted;
                if needs_all { parts.all(|may| may) } else { parts.any(|may| may) }
            }
        }
    }

    fn is_sure(self, var: Var, values: &Values) -> bool {
        self.is_exact(var) && values[var].is_power_of_two()
    }

    fn rooms(self, among: &Test, wanted: bool) -> Bits {
        let Test::Among(rooms) = among else { return Bits::MAX };
        if self.is_exact(Var::PLAYER) {
            let blocks = rooms.as_slice().iter().rev();
            let inside = blocks.fold(0, |bits: Bits, &block| bits << usize::BITS | block as Bits);
            return if wanted { inside } else { !inside };
        }
        let fitting = (0..self.0.held).filter(|&room| rooms[room as usize] == wanted);
        fitting.fold(0, |bits, room| bits | self.bit(Var::PLAYER, room))
    }

    /// Leaves out states in which the test is not as `wanted`. Returns whether any may be left.
    pub(in crate::prove) fn narrow(self, test: &Test, wanted: bool, values: &mut Values) -> bool {
        let keep = |values: &mut Values, var: Var, bits: Bits| {
            values[var] &= bits;
            values[var] != 0
        };
        match *test {
            Test::Within { var: Var::CARRIED, .. } => true,
            Test::Within { var, low, high, holds } => {
                keep(values, var, self.fitting(var, (low, high), holds == wanted))
            }
            Test::Among(_) => keep(values, Var::PLAYER, self.rooms(test, wanted)),
            Test::Same { a, b, holds } if holds == wanted => {
                let shared = values[a] & values[b];
                keep(values, a, shared) && keep(values, b, shared)
            }
            Test::Same { a, b, .. } => [(a, b), (b, a)].into_iter().all(|(sure, other)| {
                let taken = if self.is_sure(sure, values) { values[sure] } else { 0 };
                keep(values, other, !taken)
            }),
            Test::Dark(holds) => self.narrow(&self.0.dark, holds == wanted, values),
            Test::All(ref parts) | Test::Any(ref parts) => {
                if matches!(test, Test::All(_)) == wanted {
                    return parts.iter().all(|part| self.narrow(part, wanted, values));
                }
                let mut open = parts.iter().filter(|part| self.may(part, wanted, values));
                match (open.next(), open.next()) {
                    (Some(only), None) => self.narrow(only, wanted, values),
                    (Some(first), Some(second))
                        if [first, second]
                            .iter()
                            .all(|it| matches!(it, Test::All(_) | Test::Any(_))) =>
                    {
                        self.narrow_to_any(parts, wanted, values)
                    }
                    (Some(&(Test::Within { var, .. } | Test::Same { a: var, .. })), _)
                        if var != Var::CARRIED =>
                    {
                        let allowed = self.allowed(test, wanted, var, values);
                        keep(values, var, allowed)
                    }
                    (first, _) => first.is_some(),
                }
            }
        }
    }

    /// The values of `var` with which the test may be as `wanted`, and perhaps more.
    fn allowed(self, test: &Test, wanted: bool, var: Var, values: &Values) -> Bits {
        match *test {
            Test::Within { var: tested, low, high, holds } if tested == var => {
                self.fitting(var, (low, high), holds == wanted)
            }
            Test::Same { a, b, holds } if a == var && holds == wanted => values[b],
            Test::All(ref parts) | Test::Any(ref parts) => {
                let each = parts.iter().map(|part| self.allowed(part, wanted, var, values));
                let needs_all = matches!(test, Test::All(_)) == wanted;
                if needs_all {
                    each.fold(Bits::MAX, |all, it| all & it)
                } else {
                    each.fold(0, |any, it| any | it)
                }
            }
            _ if self.may(test, wanted, values) => Bits::MAX,
            _ => 0,
        }
    }

    /// The parts of a part may each be possible, and yet not together.
    fn narrow_to_any(self, parts: &[Test], wanted: bool, values: &mut Values) -> bool {
        let narrowed = |part| {
            let mut own = values.clone();
            self.narrow(part, wanted, &mut own).then_some(own)
        };
        let joined = parts.iter().filter_map(narrowed).reduce(|mut all, own| {
            all.join(&own);
            all
        });
        joined.map(|it| *values = it).is_some()
    }

    /// Unless it `counts` single steps, a counter goes at once as far as it ever could.
    pub(in crate::prove) fn assign(self, assign: Assign, counts: bool, values: &mut Values) {
        values[assign.var()] = match assign {
            Assign::Set(var, value) => self.bit(var, value),
            Assign::Copy(_, from) => values[from],
            Assign::Add(var, amount) => {
                let (old, last) = (values[var], self.position(var, self.0[var].size - 1));
                let step = if self.is_exact(var) { amount } else { 0 };
                let shifted = |position: u32| position.saturating_add_signed(step).min(last);
                let (low, high) = (shifted(old.trailing_zeros()), shifted(old.ilog2()));
                match amount {
                    _ if counts && self.is_exact(var) => {
                        let values = (0..=last).filter(|value| old >> value & 1 == 1);
                        values.fold(0, |bits, value| bits | 1 << shifted(value))
                    }
                    0.. => span(low, last),
                    _ => span(0, high),
                }
            }
        };
    }
}
