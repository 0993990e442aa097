//! Replaces a file all at once, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{cannot, folder_of};
use crate::error::Error;

/// Keeps the permissions of an existing file, and writes through a symbolic link.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let old = fs::metadata(&target).ok();
        // Renaming over `/dev/null` or a pipe would replace it.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, bytes);
        }
        // Created the ordinary way, since a temporary file is readable only by its owner.
        let create = |path: &Path| fs::File::create_new(path);
        let mut new = tempfile::Builder::new().make_in(folder_of(&target), create)?;
        new.write_all(bytes)?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(&target).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| cannot("write", path, error))
}
