//! Drives the `advc` binary end to end.

mod answers;
mod causes;
mod check;
mod docs;
mod forms;
mod harness;
mod hints;
mod map;
mod mistakes;
mod parser;
mod play;
mod prove;
mod released;
mod rpsls;
mod saves;
mod stories;
#[cfg(unix)]
mod terminal;
mod verbs;
mod workbench;
mod worlds;
