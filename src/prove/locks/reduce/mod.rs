//! Passes that cut the model down: to whole turns, to zones, and to what bears on one question.

mod expand;
pub(crate) mod moves;
pub(crate) mod task;
