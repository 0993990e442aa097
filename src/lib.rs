//! Check, prove and play text adventures that are plain data files.
//!
//! [`load`] reads a world from disk, and [`World::parse`] from text. [`check()`] finds its faults
//! and proves whether it can be won, [`solve`] writes a walkthrough, and a [`Game`] plays it.
//!
//! ```
//! use advc::{Ending, Game, Options, Verdict};
//!
//! let world = advc::load("worlds/lighthouse")?;
//! let options = Options::default();
//!
//! let report = advc::check(&world, &options)?;
//! assert_eq!(report.verdict(), Verdict::Winnable);
//! assert_eq!(report.findings().count(), 0);
//!
//! let mut game = Game::new(&world, &options)?;
//! for command in advc::solve(&world, &options)?.commands {
//!     game.enter(&command);
//! }
//! assert_eq!(game.ending(), Some(Ending::Won));
//! assert!(game.read().contains("You have won"));
//! # Ok::<(), advc::Error>(())
//! ```

// Much of the core serves only a front end.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

/// The core as the pages in `web/` call it. Not part of the stable API.
#[doc(hidden)]
pub mod browser;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod editor;
mod error;
mod filing;
mod format;
mod game;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod invariants;
#[cfg(feature = "cli")]
mod load;
#[cfg(feature = "cli")]
mod lsp;
mod map;
mod play;
mod prove;
mod rubric;
mod samples;
mod syntax;
mod text;
mod transcript;
mod world;

pub use check::{Finding, Options, Report, Solution, Verdict, check, solve};
/// The `advc` binary. Not part of the stable API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::Severity;
pub use error::Error;
#[cfg(feature = "cli")]
pub use load::load;
pub use play::Game;
pub use world::{Ending, World};
