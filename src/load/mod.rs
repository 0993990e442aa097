//! Finds, reads and writes files.

mod atomic;
mod find;
mod saves;
mod search;
mod stamp;

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use atomic::write_atomically;
pub(crate) use find::{Finder, find_one, has_transcript_name, has_world_name};
use itertools::Itertools;
use same_file::is_same_file;
pub(crate) use saves::SaveFolder;
pub(crate) use search::{Found, Skipped, search};
pub(crate) use stamp::Stamp;

use crate::diagnostic::{Condition, Role, SourceFile, Sources};
use crate::error::Error;
use crate::transcript;
use crate::world::World;
use crate::world::cover::Cover;
use crate::world::pictures::Picture;

/// Reads the world at `path`: a folder that holds one, a rooms file, or a prefix such as
/// `worlds/Cave`. If one of its transcripts wins, checks, walkthroughs and hints make use of that.
pub fn load(path: impl AsRef<Path>) -> Result<World, Error> {
    find_one(path.as_ref())?.read()
}

/// The files that make up one world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorldFiles {
    pub(crate) name: String,
    /// The first holds the rooms.
    pub(crate) files: Vec<(Role, PathBuf)>,
    /// Those of them that the story names.
    named: Vec<PathBuf>,
    nearby_objects: Option<String>,
    help: Option<PathBuf>,
    /// Its folder holds other worlds too.
    pub(crate) has_neighbours: bool,
}

impl WorldFiles {
    pub(crate) fn rooms(&self) -> &Path {
        &self.files[0].1
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(self.rooms())
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, path)| path.as_path())
    }

    pub(crate) fn read(&self) -> Result<World, Error> {
        Ok(self.completed(World::from_sources(self.sources(|_| None)?)))
    }

    /// With its pictures and its transcripts. One of those that cannot be read is for `advc test` to report.
    pub(crate) fn completed(&self, world: World) -> World {
        let world = world.with_pictures(|name| read_picture(self.folder(), name));
        let texts = self.transcripts().iter().filter_map(|it| read_text(it).ok()).collect_vec();
        transcript::with_plays(world, texts.iter().map(String::as_str))
    }

    /// Worlds that share a folder each keep their transcripts under their own name.
    pub(crate) fn folder_of_tests(&self) -> PathBuf {
        let tests = self.folder().join("tests");
        let own = tests.join(&self.name);
        if self.has_neighbours || own.is_dir() { own } else { tests }
    }

    pub(crate) fn transcripts(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.folder_of_tests()).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|it| has_transcript_name(it)).sorted().collect()
    }

    /// Reads the files, taking the text of a file from `unsaved` where that has it.
    pub(crate) fn sources<'a>(
        &self,
        unsaved: impl Fn(&Path) -> Option<&'a str>,
    ) -> Result<Sources, Error> {
        let read = |(role, path): &(Role, PathBuf)| match unsaved(path) {
            Some(text) => Ok(SourceFile::decode(shown(path), *role, text.as_bytes())),
            None => read_source(path, *role),
        };
        let files = self.files.iter().map(read).collect::<Result<_, _>>()?;
        let nearby_objects = self.nearby_objects.clone();
        Ok(Sources { nearby_objects, ..Sources::new(&self.name, files) })
    }

    /// The text of `help.txt`, if the world has one.
    pub(crate) fn help(&self) -> Result<Option<String>, Error> {
        self.help.as_deref().map(read_text).transpose()
    }

    /// The same, for a page, which must hold no other file of this machine.
    pub(crate) fn help_to_publish(&self) -> Result<Option<String>, Error> {
        match &self.help {
            Some(path) if path.exists() && !is_within(self.folder(), path) => {
                Err(cannot("publish", path, "it is a link to a file outside the world's folder"))
            }
            _ => self.help(),
        }
    }

    /// Refuses an `output` that is, under any name, one of the files that make up the world.
    pub(crate) fn spare(&self, world: &World, output: &Path) -> Result<(), Error> {
        let pictures =
            world.cover_name().into_iter().chain(world.pictures.iter().map(|it| it.path.clone()));
        let pictures = pictures.map(|name| self.folder().join(name));
        // A transcript is written under its own name, by `test --bless`.
        let transcripts = self.transcripts().into_iter().filter(|it| it != output);
        let sources = self.paths().map(PathBuf::from).chain(self.help.clone());
        // Opening a pipe to compare it would wait for its other end.
        let is_it = |input: &PathBuf| {
            output.is_file() && input.is_file() && is_same_file(input, output).unwrap_or(false)
        };
        match sources.chain(pictures).chain(transcripts).find(is_it) {
            Some(input) => Err(cannot(
                "write to",
                output,
                format!("that is the world's `{}`", file_name(&input)),
            )),
            None => Ok(()),
        }
    }
}

fn read_source(path: &Path, role: Role) -> Result<SourceFile, Error> {
    let metadata = fs::metadata(path).map_err(|error| cannot("read", path, error))?;
    if !metadata.is_file() {
        return Err(cannot("read", path, "it is not a regular file"));
    }
    if metadata.len() > SourceFile::LIMIT {
        return Ok(SourceFile::too_large(shown(path), role));
    }
    let bytes = fs::read(path).map_err(|error| cannot("read", path, error))?;
    Ok(SourceFile::decode(shown(path), role, &bytes))
}

/// Whether `path`, with its links followed, lies in `folder` or below it.
fn is_within(folder: &Path, path: &Path) -> bool {
    let real = fs::canonicalize(folder).ok().zip(fs::canonicalize(path).ok());
    real.is_some_and(|(folder, path)| path.starts_with(folder))
}

fn read_picture(folder: &Path, name: &str) -> Result<Vec<u8>, &'static str> {
    let (path, mut bytes) = (folder.join(name), Vec::new());
    if !path.is_file() {
        return Err(Cover::MISSING);
    } else if !is_within(folder, &path) {
        return Err("is a link to a file outside the story's folder");
    }
    let read = |file: fs::File| file.take(Picture::LIMIT as u64 + 1).read_to_end(&mut bytes);
    fs::File::open(path).and_then(read).or(Err("cannot be read"))?;
    Ok(bytes)
}

/// Any text file, under the same limit and decoding as a world's.
pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    let file = read_source(path, Role::Rooms)?;
    match file.condition {
        Condition::TooLarge => Err(cannot("read", path, "it is over 128 MiB (too-large)")),
        Condition::Sound | Condition::Undecodable => Ok(file.text),
    }
}

pub(crate) fn cannot(verb: &str, path: &Path, why: impl std::fmt::Display) -> Error {
    Error(format!("cannot {verb} `{}`: {why}", shown(path)))
}

/// A path as messages give it. Bytes that are not UTF-8 are written `\xe9`, so that names which
/// differ still do.
pub(crate) fn shown(path: &Path) -> String {
    let short = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    let chunks = short.unwrap_or(path).as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

fn file_name(path: &Path) -> String {
    shown(Path::new(path.file_name().unwrap_or_default()))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
