//! Replaces a file all at once, or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use super::{cannot, folder_of};
use crate::error::Error;

/// Keeps the owner and the permissions of an existing file, writes through a link, and refuses a
/// file that is read-only.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let old = fs::metadata(&target).ok();
        match &old {
            // Renaming over `/dev/null` or a pipe would replace it.
            Some(old) if !old.is_file() => return fs::write(path, bytes),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => {}
        }
        // Created the ordinary way, since a temporary file is readable only by its owner.
        let create = |path: &Path| File::create_new(path);
        let mut new = tempfile::Builder::new().make_in(folder_of(&target), create)?;
        new.write_all(bytes)?;
        new.as_file().sync_all()?;
        if let Some(old) = old {
            if !can_stand_in(new.as_file(), &old) {
                // The copy has shown that there is room for it.
                drop(new);
                return fs::write(&target, bytes);
            }
            new.as_file().set_permissions(old.permissions())?;
        }
        new.persist(&target).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| cannot("write", path, error))
}

/// Gives `new` the old file's owner. False if we may not, or if the old one has other names too.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_: &File, _: &Metadata) -> bool {
    true
}
