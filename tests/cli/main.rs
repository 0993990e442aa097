//! Drives the `advc` binary end to end.

mod check;
mod docs;
mod forms;
mod harness;
mod hints;
mod map;
mod mistakes;
mod play;
mod prove;
mod rpsls;
mod saves;
#[cfg(unix)]
mod terminal;
mod verbs;
mod workbench;
mod worlds;
