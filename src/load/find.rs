//! Which files belong together, told from their names alone.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::{WorldFiles, cannot, folder_of, shown};
use crate::diagnostic::Role;
use crate::error::Error;
use crate::text::fold;

/// Of two names for one role, the earlier is preferred.
const SUFFIXES: [(&str, Role); 6] = [
    ("rooms.txt", Role::Rooms),
    ("adv.dat", Role::Table),
    ("objects.txt", Role::Objects),
    ("items.txt", Role::Objects),
    ("synonyms.txt", Role::Synonyms),
    ("synonyms.dat", Role::Synonyms),
];

const EXPECTED: &str =
    "expected a rooms file such as `CaveRooms.txt`, `rooms.txt` or `CaveAdv.dat`";

struct Named {
    path: PathBuf,
    prefix: String,
    role: Role,
    rank: usize,
}

impl Named {
    /// The prefix without what joins it to the rest: `Cave`, of `Cave_rooms.txt`.
    fn stem(&self) -> &str {
        self.prefix.trim_end_matches(['_', '-', '.', ' '])
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Editors and macOS leave hidden copies beside real files.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$")
}

fn named(path: &Path) -> Option<Named> {
    let name = file_name(path);
    SUFFIXES.iter().enumerate().find_map(|(rank, &(suffix, role))| {
        let (prefix, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        let fits = end.eq_ignore_ascii_case(suffix) && !is_hidden(&name);
        fits.then(|| Named { path: path.into(), prefix: prefix.into(), role, rank })
    })
}

pub(crate) fn has_world_name(path: &Path) -> bool {
    named(path).is_some()
}

pub(crate) fn has_transcript_name(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    name.ends_with(".transcript") && !is_hidden(&name)
}

struct Folder {
    named: Vec<Named>,
    help: Option<PathBuf>,
}

impl Folder {
    /// `unsaved` are files that an editor has open, which may not be on disk yet.
    fn list(folder: &Path, unsaved: &[PathBuf]) -> Result<Self, Error> {
        let unsaved = unsaved.iter().filter(|path| folder_of(path) == folder).cloned();
        let mut paths: Vec<PathBuf> = unsaved.collect();
        match fs::read_dir(folder) {
            Ok(entries) => paths.extend(entries.flatten().map(|entry| entry.path())),
            Err(error) if paths.is_empty() => return Err(cannot("read", folder, error)),
            Err(_) => {}
        }
        paths.sort();
        paths.dedup();
        let named = paths.iter().filter_map(|path| named(path)).filter(|n| !n.path.is_dir());
        let is_help = |path: &&PathBuf| file_name(path).eq_ignore_ascii_case("help.txt");
        Ok(Self { named: named.collect(), help: paths.iter().find(is_help).cloned() })
    }

    fn rooms_files(&self) -> impl Iterator<Item = &Named> {
        self.named.iter().filter(|file| matches!(file.role, Role::Rooms | Role::Table))
    }

    fn partner(&self, rooms: &Named, role: Role, prefix: &str) -> Option<&Named> {
        let fits = |file: &&Named| file.role == role && fold(&file.prefix) == fold(prefix);
        let same_form = |file: &Named| (file.rank == 5) == (rooms.role == Role::Table);
        let order = |file: &&Named| (file.prefix != prefix, !same_form(file), file.rank);
        self.named.iter().filter(fits).min_by_key(order)
    }

    fn world(&self, rooms: &Named) -> WorldFiles {
        let objects = self.partner(rooms, Role::Objects, &rooms.prefix);
        let objects = objects.filter(|_| rooms.role == Role::Rooms);
        let synonyms = (self.partner(rooms, Role::Synonyms, &rooms.prefix))
            .or_else(|| self.partner(rooms, Role::Synonyms, ""));
        let is_orphan = |file: &Named| {
            self.rooms_files().all(|rooms| fold(&rooms.prefix) != fold(&file.prefix))
        };
        let edits = |file: &Named| strsim::osa_distance(&fold(&file.prefix), &fold(&rooms.prefix));
        let nearby = (self.named.iter())
            .filter(|file| objects.is_none() && file.role == Role::Objects)
            .filter(|file| is_orphan(file) || (edits(file) <= 2 && rooms.prefix.len() > 3))
            .min_by_key(|file| edits(file));
        let name = match rooms.stem() {
            "" => file_name(&fs::canonicalize(folder_of(&rooms.path)).unwrap_or_default()),
            prefix => prefix.into(),
        };
        let files = [Some(rooms), objects, synonyms].into_iter().flatten();
        WorldFiles {
            name,
            files: files.map(|file| (file.role, file.path.clone())).collect(),
            nearby_objects: nearby.map(|file| file_name(&file.path)),
            help: self.help.clone(),
            has_neighbours: self.rooms_files().any(|other| other.path != rooms.path),
        }
    }

    fn worlds(&self) -> impl Iterator<Item = WorldFiles> {
        self.rooms_files().map(|rooms| self.world(rooms))
    }
}

/// The worlds that `path` names: those in a folder, those that use a file, or those with a prefix.
/// There is at least one.
pub(crate) fn find(path: &Path, unsaved: &[PathBuf]) -> Result<Vec<WorldFiles>, Error> {
    if path.is_dir() {
        let worlds = Folder::list(path, unsaved)?.worlds().collect_vec();
        // `Cave` may be a folder of pictures, and the prefix of the world beside it.
        let worlds = if worlds.is_empty() { with_prefix(path) } else { worlds };
        return some(worlds, || format!("no world in `{}`: {EXPECTED}", shown(path)));
    }
    if !path.exists() && !unsaved.iter().any(|open| open == path) {
        return some(with_prefix(path), || {
            let wanted = "expected a folder, a rooms file, or a prefix such as `worlds/Cave`";
            format!("`{}` does not exist: {wanted}", shown(path))
        });
    }
    let folder = Folder::list(folder_of(path), unsaved)?;
    if has_world_name(path) {
        let name = fold(&file_name(path)).into_owned();
        let uses = |world: &WorldFiles, same: &dyn Fn(&Path) -> bool| {
            world.files.iter().any(|(_, file)| same(file))
        };
        let (exact, others): (Vec<_>, Vec<_>) = (folder.worlds())
            .filter(|world| uses(world, &|file| fold(&file_name(file)) == name))
            .partition(|world| uses(world, &|file| file.file_name() == path.file_name()));
        let worlds = if exact.is_empty() { others } else { exact };
        return some(worlds, || format!("`{}` belongs to no world: {EXPECTED}", shown(path)));
    }
    let is_table = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("dat"));
    let role = if is_table { Role::Table } else { Role::Rooms };
    let prefix = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(vec![folder.world(&Named { path: path.into(), prefix, role, rank: 0 })])
}

fn with_prefix(path: &Path) -> Vec<WorldFiles> {
    let Ok(folder) = Folder::list(folder_of(path), &[]) else { return Vec::new() };
    let name = file_name(path);
    let is_meant = |rooms: &&Named| {
        [&rooms.prefix, rooms.stem(), &file_name(&rooms.path)]
            .iter()
            .any(|it| fold(it) == fold(&name))
    };
    let meant = folder.rooms_files().filter(is_meant).filter(|_| !name.is_empty());
    meant.map(|rooms| folder.world(rooms)).collect()
}

fn some(worlds: Vec<WorldFiles>, why: impl FnOnce() -> String) -> Result<Vec<WorldFiles>, Error> {
    if worlds.is_empty() { Err(Error(why())) } else { Ok(worlds) }
}

pub(crate) fn find_one(path: &Path) -> Result<WorldFiles, Error> {
    find(path, &[])?.into_iter().exactly_one().map_err(|several| {
        let names = several.map(|world| format!("\n  {}", shown(world.rooms()))).join("");
        Error(format!("`{}` holds several worlds; name one of them:{names}", shown(path)))
    })
}

/// Like [`find`], and in every folder below too. One unreadable folder does not hide the others.
pub(crate) fn find_below(path: &Path) -> Vec<Result<WorldFiles, Error>> {
    let is_searched = |entry: &walkdir::DirEntry| {
        entry.path().is_dir() && (entry.depth() == 0 || !is_hidden(&file_name(entry.path())))
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched) {
        match entry.map(|entry| Folder::list(entry.path(), &[])) {
            Ok(Ok(folder)) => found.extend(folder.worlds().map(Ok)),
            Ok(Err(unreadable)) => found.push(Err(unreadable)),
            // Listing the folder has said so already, or `find` is about to.
            Err(_) => {}
        }
    }
    if found.is_empty() {
        match find(path, &[]) {
            Ok(worlds) => found.extend(worlds.into_iter().map(Ok)),
            Err(error) => found.push(Err(error)),
        }
    }
    found
}
