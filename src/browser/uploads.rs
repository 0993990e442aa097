//! Worlds for the studio: those that ship, and those among some files that were dropped on it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::covers::{self, Picture};
use super::edition::{Edition, File};
use crate::diagnostic::{Condition, Role, SourceFile};
use crate::filing::{EXPECTED, Filing, Named, is_hidden, is_transcript};
use crate::samples;

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Upload {
    folder: String,
    name: String,
    bytes: Vec<u8>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Sample {
    about: &'static str,
    edition: Edition,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Opened {
    editions: Vec<Edition>,
    /// The one edition is the open world, with files that it lacked.
    is_completion: bool,
    /// The files that hold bytes which are not text.
    damaged: Vec<String>,
}

pub(super) fn samples() -> Vec<Sample> {
    let offer = |sample: &samples::Sample| {
        let mut edition = Edition::of(&sample.world(), sample.help().map(String::from));
        edition.files.iter_mut().zip(sample.files()).for_each(|(file, it)| file.name = it.0.into());
        Sample { about: sample.about, edition }
    };
    samples::ALL.iter().map(offer).collect()
}

pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Upload {
    fn decoded(&self) -> SourceFile {
        SourceFile::decode(&self.name, Role::Rooms, &self.bytes)
    }

    fn file(&self, role: Option<Role>) -> File {
        let file = File::new(&self.name, role, with_line_feeds(&self.decoded().text));
        file.opened_from(&self.bytes)
    }

    fn is_help(&self) -> bool {
        self.name.eq_ignore_ascii_case("help.txt")
    }
}

pub(super) fn open(mut uploads: Vec<Upload>, current: Edition) -> Result<Opened, String> {
    uploads.retain(|it| !is_hidden(&it.name));
    let mut pictures = uploads.extract_if(.., |it| covers::is_picture(&it.name)).collect_vec();
    if uploads.is_empty()
        && let Some(picture) = pictures.pop()
    {
        let editions = vec![covers::covered(current, &picture.name, picture.bytes)?];
        return Ok(Opened { editions, is_completion: true, damaged: Vec::new() });
    }
    let transcripts = uploads.extract_if(.., |it| is_transcript(&it.name)).collect_vec();
    // As on the command line, a lone file is taken for rooms whatever it is called.
    if let [only] = &mut uploads[..]
        && let (name, ending) = only.name.rsplit_once('.').unwrap_or((&only.name, "txt"))
        && Named::new(0, &only.name).is_none()
        && !only.is_help()
    {
        let suffix = if ending.eq_ignore_ascii_case("dat") { "Adv.dat" } else { "Rooms.txt" };
        only.name = format!("{name}{suffix}");
    }
    uploads.sort_by(|a, b| (&a.folder, &a.name).cmp(&(&b.folder, &b.name)));
    let completed = completed(current, &uploads, &transcripts);
    let is_completion = completed.is_some();
    let folders = uploads.chunk_by(|a, b| a.folder == b.folder);
    let editions: Vec<Edition> = match completed {
        Some(edition) => vec![edition],
        None => folders
            .flat_map(|folder| {
                let worlds = worlds_in(folder, &transcripts).into_iter();
                worlds.map(|it| with_own_cover(it, &folder[0].folder, &pictures))
            })
            .collect(),
    };
    let editions = if editions.is_empty() { Vec::from_iter(begun(&uploads)) } else { editions };
    if editions.is_empty() {
        return Err(format!("There is no world among those files: {EXPECTED}."));
    }
    let is_used =
        |it: &&Upload| editions.iter().flat_map(|it| &it.files).any(|file| file.name == it.name);
    let damaged =
        uploads.iter().filter(is_used).filter(|it| it.decoded().condition != Condition::Sound);
    let damaged = damaged.map(|it| it.name.clone()).unique().collect();
    Ok(Opened { editions, is_completion, damaged })
}

fn with_own_cover(edition: Edition, folder: &str, pictures: &[Upload]) -> Edition {
    let mut beside = pictures.iter().filter(|it| it.folder == folder).peekable();
    let name = beside.peek().and_then(|_| edition.world().cover_name());
    let cover = beside.find(|it| Some(&it.name) == name.as_ref());
    Edition { cover: cover.map(|it| Picture::new(&it.name, &it.bytes)), ..edition }
}

/// The open world with these files, if each fills a gap in it. So nothing is ever replaced.
fn completed(mut edition: Edition, uploads: &[Upload], transcripts: &[Upload]) -> Option<Edition> {
    for upload in uploads {
        match Named::new(0, &upload.name).map(|it| it.role) {
            Some(role) => {
                let gap = edition.files.iter_mut().find(|file| file.role == Some(role));
                let gap = gap.filter(|file| file.text.trim().is_empty())?;
                // It keeps the name that pairs it with the others.
                *gap = File { name: gap.name.clone(), ..upload.file(Some(role)) };
            }
            None if upload.is_help() && edition.help().is_none() => {
                edition.files.push(upload.file(None))
            }
            None => return None,
        }
    }
    for upload in transcripts {
        edition.transcripts.iter().all(|it| it.name != upload.name).then_some(())?;
        edition.transcripts.push(upload.file(None));
    }
    (uploads.len() + transcripts.len() > 0).then_some(edition)
}

/// A world whose rooms are yet to be opened.
fn begun(uploads: &[Upload]) -> Option<Edition> {
    let prefix = uploads.iter().find_map(|it| Named::new(0, &it.name))?.prefix;
    let name = file_name(&prefix, "Rooms");
    let rooms = Upload { folder: uploads[0].folder.clone(), name, bytes: Vec::new() };
    worlds_in(&[uploads, &[rooms]].concat(), &[]).pop()
}

fn file_name(prefix: &str, kind: &str) -> String {
    format!("{prefix}{}.txt", if prefix.is_empty() { kind.to_lowercase() } else { kind.into() })
}

fn worlds_in(folder: &[Upload], transcripts: &[Upload]) -> Vec<Edition> {
    let filing = Filing::new(&folder.iter().map(|file| file.name.clone()).collect_vec());
    let world = |rooms: &Named| {
        let found = filing.bundle(rooms).files;
        // A file that is missing is there to be filled in.
        let file = |(role, kind): (Role, &str)| match found.iter().find(|file| file.0 == role) {
            Some(&(_, at)) => folder[at].file(Some(role)),
            None => File::new(&file_name(&rooms.prefix, kind), Some(role), String::new()),
        };
        let wanted = [(rooms.role, ""), (Role::Objects, "Objects"), (Role::Synonyms, "Synonyms")];
        let wanted =
            wanted.into_iter().filter(|it| (rooms.role, it.0) != (Role::Table, Role::Objects));
        let files = wanted.map(file).chain(filing.help.map(|at| folder[at].file(None))).collect();
        let names =
            [rooms.stem(), folder[0].folder.rsplit('/').next().unwrap_or_default(), "world"];
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let tests =
            [folder[0].folder.as_str(), "tests"].iter().filter(|it| !it.is_empty()).join("/");
        let own = format!("{tests}/{name}");
        let is_shared =
            filing.rooms_files.len() > 1 || transcripts.iter().any(|it| it.folder == own);
        let transcripts =
            transcripts.iter().filter(|it| it.folder == *if is_shared { &own } else { &tests });
        let transcripts = transcripts.map(|it| it.file(None)).collect();
        Edition { name: name.into(), files, transcripts, ..Edition::default() }
    };
    filing.rooms_files.iter().map(world).collect()
}
