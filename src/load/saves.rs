//! Saved games on disk: a folder for each world, in the user's data folder.
//!
//! A story with an IFID goes by that. Half a class calls its world `Cave`, so any other goes by where
//! it lies. A world also reads the folders that it left behind, by moving or by gaining an IFID.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{WorldFiles, cannot, file_name, read_text, write_atomically};
use crate::error::Error;
use crate::game::save;
use crate::play::SaveStore;
use crate::world::World;

const ORIGIN: &str = "origin.json";

/// Whose saves a folder holds. Those of the first release do not say.
#[derive(Serialize, Deserialize)]
struct Origin {
    rooms_file: PathBuf,
    /// Of the first room's text, which outlasts most edits and any renaming.
    opening: u64,
}

pub(crate) struct SaveFolder {
    /// None if the user has no home.
    folder: Option<PathBuf>,
    /// None for the built-in world, which never moves.
    world: Option<(World, Origin)>,
    left_behind: OnceCell<Vec<PathBuf>>,
}

fn hash(text: &str) -> u64 {
    let mut hash = fnv::FnvHasher::default();
    hash.write(text.as_bytes());
    hash.finish()
}

fn label(world: &World) -> String {
    world.name().chars().filter(|c| c.is_alphanumeric()).take(40).collect()
}

/// The prefix keeps clear of the names that Windows reserves, such as `CON`.
fn path_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("save-{name}.json"))
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        Some(entry.file_name().to_str()?.strip_prefix("save-")?.strip_suffix(".json")?.into())
    })
}

impl SaveFolder {
    pub(crate) fn of(files: &WorldFiles, world: &World) -> Self {
        let place = fs::canonicalize(files.folder()).unwrap_or_else(|_| files.folder().into());
        let key = hash(&place.join(&files.name).to_string_lossy());
        let origin = Origin {
            rooms_file: place.join(file_name(files.rooms())),
            opening: hash(&world.start.map(|room| world.description(room)).unwrap_or_default()),
        };
        let by_path = format!("{}-{key:016x}", label(world));
        let own =
            Self::named(&world.story.ifid.as_ref().map_or(by_path, |it| format!("ifid-{it}")));
        let saves = Self { world: Some((world.clone(), origin)), ..own };
        saves.note_origin();
        saves
    }

    pub(crate) fn named(name: &str) -> Self {
        let dirs = directories::ProjectDirs::from("", "", "advc");
        let folder = dirs.map(|dirs| dirs.data_dir().join("saves").join(name));
        Self { folder, world: None, left_behind: OnceCell::new() }
    }

    /// It does nothing until the folder exists, and no save depends on it.
    fn note_origin(&self) -> Option<()> {
        let (_, origin) = self.world.as_ref().filter(|(world, _)| world.story.ifid.is_none())?;
        let (path, text) = (self.folder.as_ref()?.join(ORIGIN), serde_json::to_vec(origin).ok()?);
        (fs::read(&path).ok().as_ref() != Some(&text)).then(|| _ = write_atomically(&path, &text))
    }

    /// Its own folder, then those that it may have left behind, the likeliest first.
    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folder.iter().chain(self.left_behind.get_or_init(|| {
            let all = self.folder.iter().flat_map(|own| own.parent()).flat_map(fs::read_dir);
            let others = all.flatten().flatten().map(|entry| entry.path()).sorted();
            let ranked = others.filter_map(|folder| Some((self.likeness(&folder)?, folder)));
            ranked.sorted_by_key(|it| Reverse(it.0)).map(|it| it.1).collect()
        }))
    }

    /// None unless `folder` seems to have been this world's. Otherwise, how much of its old path
    /// ends like the new one.
    fn likeness(&self, folder: &Path) -> Option<usize> {
        let (world, own) = self.world.as_ref()?;
        let has_name = file_name(folder).rsplit_once('-')?.0 == label(world);
        let texts = || names_in(folder).flat_map(|name| read_text(&path_in(folder, &name)));
        let saves_fit =
            || texts().any(|text| save::read(world, &text).is_ok_and(|it| it.missing.is_empty()));
        let has_ifid = || {
            world.story.ifid.is_some() && texts().any(|it| save::ifid_of(&it) == world.story.ifid)
        };
        let origin = fs::read(folder.join(ORIGIN)).ok();
        let Some(origin) = origin.and_then(|it| serde_json::from_slice::<Origin>(&it).ok()) else {
            // Any world has a room 1, so only rooms with names can vouch for a renamed one.
            let has_named_rooms = world.room_named("1").is_none();
            return ((has_name || has_named_rooms) && saves_fit()).then_some(0);
        };
        let is_alike = || origin.opening == own.opening || (has_name && saves_fit());
        let parts = origin.rooms_file.iter().rev().zip(own.rooms_file.iter().rev());
        let is_here = origin.rooms_file == own.rooms_file;
        (is_here || has_ifid() || (!origin.rooms_file.exists() && is_alike()))
            .then(|| 1 + parts.take_while(|(old, new)| old == new).count())
    }
}

impl SaveStore for SaveFolder {
    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        let mut paths = self.folders().map(|folder| path_in(folder, name));
        paths.find(|path| path.exists()).map(|path| read_text(&path)).transpose()
    }

    fn write(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let folder = self.folder.as_ref().ok_or(Error("this user has no data folder".into()))?;
        fs::create_dir_all(folder).map_err(|error| cannot("create", folder, error))?;
        self.note_origin();
        write_atomically(&path_in(folder, name), text.as_bytes())
    }

    fn names(&self) -> Vec<String> {
        self.folders().flat_map(|folder| names_in(folder)).sorted().dedup().collect()
    }
}
