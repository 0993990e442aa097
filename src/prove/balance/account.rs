//! The quantities that are counted, and the most that a rule can add to each.

use itertools::Itertools;

use crate::prove::lower::{Assign, Exit, Model, Rule, Test, Var};
use crate::prove::relax::{Bits, Reader, Values};

/// A counter with more values than this is counted only by its level.
const MOST_STAGES: u32 = 8;

/// A rule, and a set that holds every state in which it may fire.
pub(in crate::prove) type Firing<'m> = (&'m Rule, Values);

/// A quantity of a state that is never negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::prove) enum Account {
    /// One while the variable has one of these values, and otherwise nothing.
    Holds(Var, Bits),
    /// How far a counter is above its lowest value.
    Level(Var),
    /// How far it is below its highest.
    Headroom(Var),
}

impl Account {
    /// Those of every flag, counter and thing. What turns step says nothing here, since no rule is
    /// tied to the number of turns.
    pub(super) fn all(model: &Model) -> Vec<Self> {
        let reader = Reader(model);
        let (mut places, mut accounts) = (Vec::new(), Vec::new());
        for rule in model.rules() {
            rule.test.each_leaf(&mut |leaf| {
                if let Test::Within { var, low, .. } = *leaf {
                    places.push((var, low));
                }
            });
            places.extend(rule.assigns.iter().filter_map(|it| match *it {
                Assign::Set(var, value) => Some((var, value)),
                _ => None,
            }));
        }
        let mut places = places.into_iter().into_group_map();
        let is_counted =
            |&var: &Var| ![Var::PLAYER, Var::CARRIED].contains(&var) && !model.is_timer(var);
        for var in model.live().filter(is_counted) {
            let values = match (&model[var].places, model[var].size) {
                (Some(_), _) => {
                    [places.remove(&var).unwrap_or_default(), vec![model.nowhere()]].concat()
                }
                (None, size @ ..=MOST_STAGES) => (0..size).collect(),
                (None, _) => Vec::new(),
            };
            let all = reader.between(var, 0, model[var].size - 1);
            let sides =
                values.into_iter().map(|it| reader.bit(var, it)).flat_map(|bit| [bit, all & !bit]);
            accounts.extend(sides.unique().map(|bits| Self::Holds(var, bits)));
            if model[var].places.is_none() && model[var].size > 2 {
                accounts.extend([Self::Level(var), Self::Headroom(var)]);
            }
        }
        accounts
    }

    pub(in crate::prove) fn var(self) -> Var {
        let (Self::Holds(var, _) | Self::Level(var) | Self::Headroom(var)) = self;
        var
    }

    /// While its variable has this value.
    pub(in crate::prove) fn balance(self, model: &Model, value: u32) -> i64 {
        match self {
            Self::Holds(var, bits) => i64::from(Reader(model).bit(var, value) & bits != 0),
            Self::Level(_) => value.into(),
            Self::Headroom(var) => (model[var].size - 1 - value).into(),
        }
    }

    /// The least that it is in any of these states.
    pub(super) fn least_among(self, model: &Model, states: &Values) -> i64 {
        match self {
            Self::Holds(var, bits) => i64::from(states[var] & !bits == 0),
            Self::Level(var) => self.balance(model, range_among(model, states, var).0),
            Self::Headroom(var) => self.balance(model, range_among(model, states, var).1),
        }
    }

    /// The least that it can be when the rule fires.
    pub(super) fn least(self, model: &Model, firing @ (rule, before): &Firing) -> i64 {
        match self {
            Self::Holds(var, bits) => {
                let mut outside = before.clone();
                outside[var] &= !bits;
                i64::from(outside[var] == 0 || !Reader(model).may(&rule.test, true, &outside))
            }
            Self::Level(var) => self.balance(model, range(model, firing, var).0),
            Self::Headroom(var) => self.balance(model, range(model, firing, var).1),
        }
    }

    /// The most that the rule can add to it.
    pub(super) fn gain(self, model: &Model, firing @ (rule, _): &Firing) -> i64 {
        let (var, last) = (self.var(), model[self.var()].size - 1);
        // A step gains most where it is furthest from the bound that would stop it.
        let before = match self {
            Self::Holds(_, bits) => {
                let may_hold = values_after(model, firing)[var] & bits != 0;
                return i64::from(may_hold) - self.least(model, firing);
            }
            Self::Level(_) => range(model, firing, var).0,
            Self::Headroom(_) => range(model, firing, var).1,
        };
        let step = |value: u32, assign: &Assign| match *assign {
            Assign::Set(_, value) => value,
            Assign::Add(_, amount) => value.saturating_add_signed(amount).min(last),
            Assign::Copy(..) => {
                if self == Self::Level(var) {
                    last
                } else {
                    0
                }
            }
        };
        let after = rule.assigns.iter().filter(|it| it.var() == var).fold(before, step);
        self.balance(model, after) - self.balance(model, before)
    }
}

pub(super) fn values_after(model: &Model, (rule, before): &Firing) -> Values {
    let (reader, mut after) = (Reader(model), before.clone());
    rule.assigns.iter().for_each(|&it| reader.assign(it, true, &mut after));
    if let Exit::Room(room) = rule.exit {
        after[Var::PLAYER] = reader.bit(Var::PLAYER, room.index() as u32);
    }
    after
}

/// The lowest and the highest that a counter can be when the rule fires.
fn range(model: &Model, (rule, before): &Firing, counter: Var) -> (u32, u32) {
    let narrowed = |(least, most): (u32, u32), need: &Test| match *need {
        Test::Within { var, low, high, holds: true } if var == counter => {
            (least.max(low), most.min(high))
        }
        _ => (least, most),
    };
    rule.test.conjuncts().iter().fold(range_among(model, before, counter), narrowed)
}

fn range_among(model: &Model, states: &Values, counter: Var) -> (u32, u32) {
    if Reader(model).is_exact(counter) {
        (states[counter].trailing_zeros(), states[counter].ilog2())
    } else {
        (0, model[counter].size - 1)
    }
}
