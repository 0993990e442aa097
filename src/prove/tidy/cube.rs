//! Sets of states that are given by the values each variable may have.

use crate::prove::lower::{Model, Var};
use crate::prove::relax::{Bits, Reader, Values};

/// A variable has one of these values.
pub(super) type Literal = (Var, Bits);

/// The states in which all the literals hold.
pub(super) type Cube = Vec<Literal>;

pub(super) fn bit(value: u32) -> Bits {
    1 << value
}

pub(super) fn singles(bits: Bits) -> impl Iterator<Item = Bits> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest & rest.wrapping_neg())
}

pub(super) fn holds(model: &Model, cube: &[Literal], state: &[u64]) -> bool {
    cube.iter().all(|&(var, bits)| bits & bit(model.get(state, var)) != 0)
}

/// Every value that each variable could have, as far as the model alone can tell.
pub(super) fn everything(model: &Model) -> Values {
    let mut all = Reader(model).single(&model.start());
    for var in model.live() {
        all[var] = match &model[var].places {
            Some(places) => places.ones().map(|place| bit(place as u32)).sum(),
            None => Bits::MAX >> (Bits::BITS - model[var].size),
        };
    }
    all
}

/// What `values` says that is not so of `all`.
pub(super) fn literals(model: &Model, values: &Values, all: &Values) -> Cube {
    model.live().filter(|&var| all[var] & !values[var] != 0).map(|var| (var, values[var])).collect()
}
