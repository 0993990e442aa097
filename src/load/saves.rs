//! Saved games on disk: a folder for each world, in the user's data folder.

use std::fs;
use std::hash::Hasher;
use std::path::PathBuf;

use super::{WorldFiles, cannot, read_text, write_atomically};
use crate::error::Error;
use crate::play::SaveStore;

pub(crate) struct SaveFolder {
    /// None if the user has no home.
    folder: Option<PathBuf>,
}

impl SaveFolder {
    /// Half a class calls its world `Cave`, so the folder's name includes where the world lies.
    pub(crate) fn of(files: &WorldFiles) -> Self {
        let place = fs::canonicalize(files.folder()).unwrap_or_else(|_| files.folder().into());
        let mut hash = fnv::FnvHasher::default();
        hash.write(place.join(&files.name).to_string_lossy().as_bytes());
        let name: String = files.name.chars().filter(|c| c.is_alphanumeric()).take(40).collect();
        Self::named(&format!("{name}-{:016x}", hash.finish()))
    }

    pub(crate) fn named(name: &str) -> Self {
        let dirs = directories::ProjectDirs::from("", "", "advc");
        Self { folder: dirs.map(|dirs| dirs.data_dir().join("saves").join(name)) }
    }

    fn folder(&self) -> Result<&PathBuf, Error> {
        self.folder.as_ref().ok_or_else(|| Error("this user has no data folder".into()))
    }

    /// The prefix keeps clear of the names that Windows reserves, such as `CON`.
    fn path(&self, name: &str) -> Result<PathBuf, Error> {
        Ok(self.folder()?.join(format!("save-{name}.json")))
    }
}

impl SaveStore for SaveFolder {
    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        let path = self.path(name)?;
        path.exists().then(|| read_text(&path)).transpose()
    }

    fn write(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let folder = self.folder()?;
        fs::create_dir_all(folder).map_err(|error| cannot("create", folder, error))?;
        write_atomically(&self.path(name)?, text.as_bytes())
    }

    fn names(&self) -> Vec<String> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let name = |entry: fs::DirEntry| {
            Some(entry.file_name().to_str()?.strip_prefix("save-")?.strip_suffix(".json")?.into())
        };
        let mut names: Vec<String> = entries.filter_map(name).collect();
        names.sort();
        names
    }
}
