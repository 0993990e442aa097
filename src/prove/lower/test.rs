//! Conditions on variables. Negation reaches only the leaves.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::Var;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    /// The value lies from `low` to `high`; or, unless `holds`, outside.
    Within {
        var: Var,
        low: u32,
        high: u32,
        holds: bool,
    },
    /// The player is in one of these rooms.
    Among(Rc<FixedBitSet>),
    /// Two things are in the same place.
    Same {
        a: Var,
        b: Var,
        holds: bool,
    },
    /// Stands for the model's one test of darkness.
    Dark(bool),
    All(Box<[Test]>),
    Any(Box<[Test]>),
}

impl Test {
    pub(crate) fn constant(holds: bool) -> Self {
        if holds { Self::All(Box::default()) } else { Self::Any(Box::default()) }
    }

    pub(crate) fn is(var: Var, value: u32) -> Self {
        Self::Within { var, low: value, high: value, holds: true }
    }

    /// The value that it asks of `var`, if that is all it asks.
    pub(crate) fn sole_value_of(&self, var: Var) -> Option<u32> {
        let Self::Within { low, .. } = *self else { return None };
        (*self == Self::is(var, low)).then_some(low)
    }

    pub(crate) fn is_never(&self) -> bool {
        matches!(self, Self::Any(parts) if parts.is_empty())
    }

    pub(crate) fn is_always(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                _ if part.is_never() => return part,
                Self::All(inner) => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.swap_remove(0) } else { Self::All(flat.into()) }
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                _ if part.is_always() => return part,
                Self::Any(inner) => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.swap_remove(0) } else { Self::Any(flat.into()) }
    }

    pub(crate) fn negated(&self) -> Self {
        match *self {
            Self::Within { var, low, high, holds } => {
                Self::Within { var, low, high, holds: !holds }
            }
            Self::Among(ref rooms) => {
                let mut others = FixedBitSet::clone(rooms);
                others.toggle_range(..);
                Self::Among(Rc::new(others))
            }
            Self::Same { a, b, holds } => Self::Same { a, b, holds: !holds },
            Self::Dark(holds) => Self::Dark(!holds),
            Self::All(ref parts) => Self::any(parts.iter().map(Self::negated)),
            Self::Any(ref parts) => Self::all(parts.iter().map(Self::negated)),
        }
    }

    /// The same test with each leaf replaced.
    pub(crate) fn with_leaves(&self, leaf: &impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::All(parts) => Self::all(parts.iter().map(|part| part.with_leaves(leaf))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.with_leaves(leaf))),
            _ => leaf(self),
        }
    }

    /// The same test for a player who is in `room`.
    pub(crate) fn in_room(&self, room: u32, dark: &Self) -> Self {
        self.with_leaves(&|leaf| match *leaf {
            Self::Within { var: Var::PLAYER, low, high, holds } => {
                Self::constant((low..=high).contains(&room) == holds)
            }
            Self::Among(ref rooms) => Self::constant(rooms[room as usize]),
            Self::Same { a, b: Var::PLAYER, holds } => {
                Self::Within { var: a, low: room, high: room, holds }
            }
            Self::Dark(true) => dark.in_room(room, dark),
            Self::Dark(false) => dark.in_room(room, dark).negated(),
            _ => leaf.clone(),
        })
    }

    pub(crate) fn each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.each_leaf(visit))
            }
            _ => visit(self),
        }
    }

    /// The variables that it reads, with those of `dark` where it asks about darkness.
    pub(crate) fn each_variable(&self, dark: &Self, visit: &mut dyn FnMut(Var)) {
        self.each_leaf(&mut |leaf| match *leaf {
            Self::Within { var, .. } => visit(var),
            Self::Among(_) => visit(Var::PLAYER),
            Self::Same { a, b, .. } => [a, b].into_iter().for_each(&mut *visit),
            _ => dark.each_variable(dark, visit),
        });
    }

    /// The parts that must all hold.
    pub(crate) fn conjuncts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }
}
