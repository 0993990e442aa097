//! Drives the `advc` binary end to end.

mod answers;
mod causes;
mod check;
mod class;
mod clocks;
mod debug;
mod docs;
mod forms;
#[cfg(unix)]
mod grade;
mod harness;
mod hints;
mod hunt;
mod implied;
mod kinds;
mod left_behind;
mod lsp;
mod map;
mod misfires;
mod mishaps;
mod mistakes;
mod pages;
mod parser;
mod phrasings;
mod planner;
mod play;
mod prove;
mod release;
mod released;
mod remedies;
mod rescue;
mod rpsls;
mod saves;
mod several_files;
mod shorthand;
mod stories;
#[cfg(unix)]
mod terminal;
mod testers;
mod tidy;
mod travellers;
mod undecided;
mod verbs;
mod work;
mod workbench;
mod worlds;
