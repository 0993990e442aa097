//! The rules: what a command does to a state. Play, transcripts and the prover's witnesses all
//! go through [`interpret`] and [`apply`].

mod interpret;
pub(crate) mod rpsls;
mod rules;
pub(crate) mod save;
mod sight;
mod state;

pub(crate) use crate::world::Action;
pub(crate) use interpret::{interpret, line_for, round_line};
pub(crate) use rules::{Event, FORCED_LIMIT, Refusal, Turn, apply, begin, failed_opening, resume};
pub(crate) use sight::{
    Entry, View, contents, darkness, in_sight, inventory, is_dark, is_near, lines_for,
    lines_in_reach, look, perch, sees,
};
pub(crate) use state::{Change, Gauges, State};
