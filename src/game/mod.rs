//! The rules: what a command does to a state. Play, transcripts and the prover's witnesses all
//! go through [`apply`].

pub(crate) mod command;
pub(crate) mod rpsls;
mod rules;
pub(crate) mod save;
mod state;

pub(crate) use command::{Command, Directions};
pub(crate) use rules::{
    Action, Event, FORCED_LIMIT, Refusal, Turn, View, apply, begin, look, matching_line, resume,
    round_line,
};
pub(crate) use state::{Change, State};
