//! A cheap way to tell that a file has changed, which works on network drives too.

use std::path::Path;
use std::time::SystemTime;

/// It follows links. A missing file has a stamp too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Tells a copy that kept its length and its date.
    inode_and_change: (u64, i64, i64),
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Self {
        let Ok(metadata) = path.metadata() else { return Self::default() };
        #[cfg(unix)]
        let inode_and_change = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode_and_change = Default::default();
        Self { length: metadata.len(), modified: metadata.modified().ok(), inode_and_change }
    }
}
