//! From a path that the user gave to the files of its worlds.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{WorldFiles, cannot, file_name, folder_of, is_within, shown};
use crate::diagnostic::{Role, SourceFile};
use crate::error::Error;
use crate::filing::{EXPECTED, Filing, Named, is_transcript};
use crate::text::fold;
use crate::world::files;

pub(crate) fn has_world_name(path: &Path) -> bool {
    Named::new(0, &file_name(path)).is_some()
}

pub(crate) fn has_transcript_name(path: &Path) -> bool {
    is_transcript(&file_name(path))
}

pub(super) struct Folder {
    pub(super) files: Vec<PathBuf>,
    pub(super) folders: Vec<PathBuf>,
    pub(super) filing: Filing,
    pub(super) worlds: Vec<WorldFiles>,
    /// The worlds that use a file, by its folded name.
    users: FxHashMap<String, Vec<usize>>,
    /// The worlds that a folded prefix can mean.
    meant: FxHashMap<String, Vec<usize>>,
}

impl Folder {
    fn list(folder: &Path, unsaved: &Unsaved) -> Result<Self, Error> {
        let open = unsaved.keys().filter(|it| folder_of(it) == folder);
        let mut paths = open.map(PathBuf::from).collect_vec();
        match fs::read_dir(folder) {
            Ok(entries) => paths.extend(entries.flatten().map(|entry| entry.path())),
            Err(error) if paths.is_empty() => return Err(cannot("read", folder, error)),
            Err(_) => {}
        }
        let (folders, files): (Vec<_>, Vec<_>) =
            paths.into_iter().sorted().dedup().partition(|path| path.is_dir());
        let filing = Filing::new(&files.iter().map(|file| file_name(file)).collect_vec());
        let (worlds, users, meant) = Default::default();
        let mut listed = Self { files, folders, filing, worlds, users, meant };
        let with_files = |rooms: &Named| {
            (rooms.clone(), listed.world(rooms, &listed.files[rooms.index], unsaved))
        };
        let mut worlds = listed.filing.rooms_files.iter().map(with_files).collect_vec();
        let named: FxHashSet<PathBuf> = worlds.iter().flat_map(|it| it.1.named.clone()).collect();
        worlds.retain(|(_, world)| !named.contains(world.rooms()) || !world.named.is_empty());
        let has_neighbours = worlds.len() > 1;
        for (at, (rooms, world)) in worlds.into_iter().enumerate() {
            let world = WorldFiles { has_neighbours, ..world };
            for file in world.paths().filter(|it| folder_of(it) == folder) {
                listed.users.entry(fold(&file_name(file)).into()).or_default().push(at);
            }
            let names = [&rooms.prefix, rooms.stem(), &file_name(world.rooms())];
            for name in names.iter().filter(|name| !name.is_empty()).map(|it| fold(it)).unique() {
                listed.meant.entry(name.into()).or_default().push(at);
            }
            listed.worlds.push(world);
        }
        Ok(listed)
    }

    fn world(&self, rooms: &Named, path: &Path, unsaved: &Unsaved) -> WorldFiles {
        let bundle = self.filing.bundle(rooms);
        let name = match rooms.stem() {
            "" => file_name(&fs::canonicalize(folder_of(path)).unwrap_or_default()),
            prefix => prefix.into(),
        };
        let others = bundle.files[1..].iter().map(|&(role, at)| (role, self.files[at].clone()));
        let further =
            if rooms.role == Role::Rooms { further_files(path, unsaved) } else { Vec::new() };
        let named = further.iter().map(|it| it.1.clone()).collect();
        let files = std::iter::once((rooms.role, path.into())).chain(others).chain(further);
        let files =
            files.unique_by(|it| it.1.clone()).sorted_by_key(|it| files::reading_order(it.0));
        WorldFiles {
            name,
            files: files.collect(),
            named,
            nearby_objects: bundle.nearby_objects.map(|at| file_name(&self.files[at])),
            help: self.filing.help.map(|at| self.files[at].clone()),
            has_neighbours: self.filing.rooms_files.iter().any(|it| it.index != rooms.index),
        }
    }

    fn look_up(&self, index: &FxHashMap<String, Vec<usize>>, path: &Path) -> Vec<WorldFiles> {
        let found = index.get(&*fold(&file_name(path))).into_iter().flatten();
        found.map(|&at| self.worlds[at].clone()).collect()
    }
}

/// Those that a rooms file names, and that are there.
fn further_files(rooms: &Path, unsaved: &Unsaved) -> Vec<(Role, PathBuf)> {
    /// No `[story]` block is longer.
    const HEAD: u64 = 1 << 20;
    let mut head = Vec::new();
    match unsaved.get(rooms) {
        Some(text) => head.extend(text.as_bytes()),
        // What cannot be read is reported when the world is.
        None if rooms.is_file() => {
            _ = fs::File::open(rooms).and_then(|it| it.take(HEAD).read_to_end(&mut head))
        }
        None => {}
    }
    let named = files::named_by(&SourceFile::decode("", Role::Rooms, &head)).into_iter();
    let is_there = |path: &Path| match path.exists() {
        true => path.is_file() && is_within(folder_of(rooms), path),
        false => unsaved.contains_key(path),
    };
    named
        .map(|(role, name)| (role, rooms.with_file_name(name)))
        .filter(|it| is_there(&it.1))
        .collect()
}

/// The texts of the files that an editor has open, which may not be on disk yet.
pub(crate) type Unsaved<'a> = BTreeMap<&'a Path, &'a str>;

/// How many folders below its story a further file is still traced back to it.
const DEEPEST: usize = 4;

/// Lists each folder once, however many paths lead into it.
#[derive(Default)]
pub(crate) struct Finder<'a> {
    unsaved: Unsaved<'a>,
    listed: FxHashMap<PathBuf, Result<Rc<Folder>, Error>>,
}

impl<'a> Finder<'a> {
    pub(crate) fn with_unsaved(unsaved: Unsaved<'a>) -> Self {
        Self { unsaved, ..Self::default() }
    }

    pub(super) fn folder(&mut self, path: &Path) -> Result<Rc<Folder>, Error> {
        let list = || Folder::list(path, &self.unsaved).map(Rc::new);
        self.listed.entry(path.into()).or_insert_with(list).clone()
    }

    /// The worlds that `path` names: those in a folder, those that use a file, or those with a
    /// prefix. There is at least one.
    pub(crate) fn find(&mut self, path: &Path) -> Result<Vec<WorldFiles>, Error> {
        if path.is_dir() {
            let worlds = self.folder(path)?.worlds.clone();
            // `Cave` may be a folder of pictures, and the prefix of the world beside it.
            let worlds = if worlds.is_empty() { self.with_prefix(path) } else { worlds };
            return some(worlds, || format!("no world in `{}`: {EXPECTED}", shown(path)));
        }
        if !path.exists() && !self.unsaved.contains_key(path) {
            return some(self.with_prefix(path), || {
                let wanted = "expected a folder, a rooms file, or a prefix such as `worlds/Cave`";
                format!("`{}` does not exist: {wanted}", shown(path))
            });
        }
        let folder = self.folder(folder_of(path))?;
        if let stories @ [_, ..] = &self.naming(path)[..] {
            return Ok(stories.into());
        }
        if has_world_name(path) {
            let is_exact =
                |it: &WorldFiles| it.paths().any(|it| it.file_name() == path.file_name());
            let (exact, others): (Vec<_>, Vec<_>) =
                folder.look_up(&folder.users, path).into_iter().partition(is_exact);
            let worlds = if exact.is_empty() { others } else { exact };
            return some(worlds, || format!("`{}` belongs to no world: {EXPECTED}", shown(path)));
        }
        let is_table = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("dat"));
        let (role, rank) = if is_table { (Role::Table, 1) } else { (Role::Rooms, 0) };
        let prefix = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(vec![folder.world(
            &Named { index: usize::MAX, prefix, role, rank },
            path,
            &self.unsaved,
        )])
    }

    /// The stories that name this file, in its folder or above it.
    pub(crate) fn naming(&mut self, file: &Path) -> Vec<WorldFiles> {
        let folders = file.ancestors().take(DEEPEST + 1).filter(|it| it.file_name().is_some());
        let folders = folders.filter_map(|it| self.folder(folder_of(it)).ok()).collect_vec();
        let is_it = |it: &PathBuf| shown(it) == shown(file);
        let worlds = folders.iter().flat_map(|folder| &folder.worlds);
        worlds.filter(|world| world.named.iter().any(is_it)).cloned().collect()
    }

    fn with_prefix(&mut self, path: &Path) -> Vec<WorldFiles> {
        self.folder(folder_of(path)).map(|it| it.look_up(&it.meant, path)).unwrap_or_default()
    }
}

fn some(worlds: Vec<WorldFiles>, why: impl FnOnce() -> String) -> Result<Vec<WorldFiles>, Error> {
    if worlds.is_empty() { Err(Error(why())) } else { Ok(worlds) }
}

pub(crate) fn find_one(path: &Path) -> Result<WorldFiles, Error> {
    Finder::default().find(path)?.into_iter().exactly_one().map_err(|several| {
        let names = several.map(|world| format!("\n  {}", shown(world.rooms()))).join("");
        Error(format!("`{}` holds several worlds; name one of them:{names}", shown(path)))
    })
}
