//! First stage: cuts a world down to what bears on one question.

mod expand;
pub(crate) mod moves;
pub(crate) mod task;
pub(crate) mod zones;
