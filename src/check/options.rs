//! What a check, a walkthrough or a game is asked for.

use crate::prove::Budget;

/// What to ask of [`check`](crate::check()), [`solve`](crate::solve()) or a [`Game`](crate::Game). Each reads the fields that
/// bear on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The id or the name of a room. Entering it wins, as a `WIN` line does.
    pub goal: Option<String>,
    /// Report the traps that take a needless DROP or PUT as `trap`, each by itself, and not as `left-behind`.
    pub drops: bool,
    /// The work that the prover may do. The same budget gives the same answers everywhere.
    pub budget: u64,
    /// Codes of warnings to leave out.
    pub allow: Vec<String>,
    /// Decides the computer's throws in RPSLS.
    pub seed: u64,
    /// In RPSLS, an invalid choice loses the round.
    pub forfeit: bool,
    /// Entering one of these wins too.
    pub(crate) further_goals: Vec<String>,
    /// A world that has none of the goals gets a warning, not an error.
    pub(crate) may_lack_goal: bool,
    /// Warn of what a course's interpreter would not read.
    pub(crate) classic: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: None,
            drops: false,
            budget: Budget::DEFAULT,
            allow: Vec::new(),
            seed: 0,
            forfeit: false,
            further_goals: Vec::new(),
            may_lack_goal: false,
            classic: false,
        }
    }
}
