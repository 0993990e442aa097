//! A request that cannot be carried out.

use std::fmt;

/// Why a request failed: a file cannot be read, say, or a goal names no room.
///
/// What is wrong *inside* a world is no `Error` but a [`Finding`](crate::Finding).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
