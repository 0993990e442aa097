//! Every world below some folders, and an account of whoever handed in something else.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::find::{Finder, Folder};
use super::{WorldFiles, file_name, shown};
use crate::filing::{EXPECTED, is_hidden};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    World(WorldFiles),
    Skipped(Skipped),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Skipped {
    pub(crate) path: PathBuf,
    /// A sentence that names the path.
    pub(crate) reason: String,
    /// It looks like somebody's work, and not like the `docs` beside a world.
    pub(crate) is_fault: bool,
}

impl Found {
    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::World(files) => files.rooms(),
            Self::Skipped(skipped) => &skipped.path,
        }
    }

    fn is_world(&self) -> bool {
        matches!(self, Self::World(_))
    }

    fn fault(path: &Path, reason: String) -> Self {
        Self::Skipped(Skipped { path: path.into(), reason, is_fault: true })
    }
}

/// What each path names, and for a folder all that lies below it. Each path gives something.
pub(crate) fn search(paths: &[PathBuf]) -> Vec<Found> {
    let mut search = Search::default();
    let found = paths.iter().flat_map(|path| search.from(path));
    found.unique_by(|it| it.path().strip_prefix(".").unwrap_or(it.path()).to_path_buf()).collect()
}

#[derive(Default)]
struct Search {
    finder: Finder<'static>,
    /// The real paths of the folders that the search is in.
    trail: Vec<PathBuf>,
    /// Links behind a link are followed once each, or a few could make millions of paths.
    links_deep: usize,
    followed: FxHashSet<PathBuf>,
}

impl Search {
    fn from(&mut self, path: &Path) -> Vec<Found> {
        let below = if path.is_dir() { self.walk(path) } else { Vec::new() };
        if below.iter().any(Found::is_world) {
            return below;
        }
        let is_fault = |it: &Found| matches!(it, Found::Skipped(it) if it.is_fault);
        match self.finder.find(path) {
            Ok(worlds) => worlds.into_iter().map(Found::World).collect(),
            Err(_) if below.iter().any(is_fault) => below,
            Err(why) => vec![Found::fault(path, why.0)],
        }
    }

    fn walk(&mut self, path: &Path) -> Vec<Found> {
        let folder = match self.finder.folder(path) {
            Ok(folder) => folder,
            Err(why) => return vec![Found::fault(path, why.0)],
        };
        let mut found = folder.worlds.iter().cloned().map(Found::World).collect_vec();
        self.trail.push(fs::canonicalize(path).unwrap_or_default());
        let children = folder.folders.iter().filter(|child| !is_hidden(&file_name(child)));
        let children = children.filter_map(|it| Some((it, self.enter(it)?))).collect_vec();
        self.trail.pop();
        let with_worlds = children.iter().filter(|it| it.1.iter().any(Found::is_world)).count();
        // In a folder of submissions, each entry is somebody's.
        let is_class = folder.worlds.is_empty() && with_worlds > 1;
        let may_be_class = is_class || (folder.worlds.is_empty() && self.trail.is_empty());
        let is_alone = folder.worlds.is_empty() && with_worlds == 0;
        found.extend(folder.files.iter().filter_map(|file| {
            let is_packed = may_be_class || folder.worlds.len() > 1;
            misnamed(&folder, file, is_alone).or_else(|| unopened(file).filter(|_| is_packed))
        }));
        for (child, below) in children {
            if below.is_empty() && may_be_class {
                found.push(self.without_world(child, is_class));
            }
            found.extend(below);
        }
        let named: FxHashSet<&Path> =
            folder.worlds.iter().flat_map(|it| &it.named).map(PathBuf::as_path).collect();
        found.retain(|it| {
            !named.contains(it.path()) || matches!(it, Found::World(it) if !it.named.is_empty())
        });
        found
    }

    /// None if it is a link to somewhere that is searched anyway.
    fn enter(&mut self, child: &Path) -> Option<Vec<Found>> {
        if !child.is_symlink() {
            return Some(self.walk(child));
        }
        let target = fs::canonicalize(child).ok()?;
        let is_circle = self.trail.iter().any(|folder| folder.starts_with(&target));
        if is_circle || (!self.followed.insert(target) && self.links_deep > 0) {
            return None;
        }
        self.links_deep += 1;
        let found = self.walk(child);
        self.links_deep -= 1;
        Some(found)
    }

    fn without_world(&mut self, path: &Path, is_in_class: bool) -> Found {
        let folder = self.finder.folder(path);
        let is_empty = folder.is_ok_and(|it| it.files.is_empty() && it.folders.is_empty());
        let why = if is_empty { "it is empty" } else { EXPECTED };
        let reason = format!("no world in `{}`: {why}", shown(path));
        Found::Skipped(Skipped { path: path.into(), reason, is_fault: is_empty || is_in_class })
    }
}

/// A file that was meant to hold rooms. Beside a world that was found, only a clear case counts.
fn misnamed(folder: &Folder, file: &Path, is_alone: bool) -> Option<Found> {
    let name = file_name(file);
    let at = name.to_ascii_lowercase().rfind("rooms").filter(|_| !is_hidden(&name))?;
    let (prefix, rest) = (&name[..at], name[at + "rooms".len()..].to_ascii_lowercase());
    let (middle, ending) = rest.rsplit_once('.').unwrap_or((&rest, ""));
    let is_document = ["txt", "text", "rtf", "doc", "docx", "odt", "pdf", "json"].contains(&ending);
    let is_numbered = middle.chars().all(|c| c.is_ascii_digit() || " -_()".contains(c));
    let is_clear = is_document && (middle == ".txt" || is_numbered);
    let is_meant = is_clear || (is_alone && (is_document || rest.is_empty()));
    (is_meant && !folder.filing.has_rooms_for(prefix)).then(|| {
        let reason = match ending {
            "json" => "it is JSON, and not a world in the format of the assignment".into(),
            _ => format!("a rooms file is plain text, named like `{}.txt`", &name[..at + 5]),
        };
        Found::fault(file, format!("`{}` was not read: {reason}", shown(file)))
    })
}

fn unopened(file: &Path) -> Option<Found> {
    let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
    let why = match ending.to_str() {
        _ if is_hidden(&file_name(file)) => return None,
        _ if file.is_symlink() && !file.exists() => "it is a link that leads nowhere",
        Some("zip" | "7z" | "rar" | "tar" | "gz" | "tgz") => "unpack it first",
        _ => return None,
    };
    let reason = format!("`{}` was not read: {why}", shown(file));
    Some(Found::Skipped(Skipped { path: file.into(), reason, is_fault: !file.exists() }))
}
