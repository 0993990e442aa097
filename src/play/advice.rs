//! What the prover told the player, kept so that a game can be typed again without its searches.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// In answer to one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Advice {
    #[cfg_attr(test, ts(type = "string[]"))]
    pub(super) hints: VecDeque<String>,
    /// Mercy spoke.
    pub(super) doomed: bool,
    /// How many steps REWIND went back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) rewound: Option<usize>,
}
