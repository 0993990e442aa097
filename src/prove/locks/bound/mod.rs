//! Second stage: the cheap arguments, each of which can give only one of the two answers.

pub(crate) mod greedy;
pub(crate) mod relaxation;
pub(crate) mod safe;
