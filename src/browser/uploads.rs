//! Worlds for the studio: those that ship, and those among some files that were dropped on it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::covers::{self, Picture};
use super::edition::{Edition, File, published_in};
use super::refiling::{Refiling, refiled};
use crate::diagnostic::{Condition, Role, SourceFile, Span};
use crate::filing::{EXPECTED, Filing, Named, is_hidden, is_transcript};
use crate::samples;
use crate::text::{brief, fold};
use crate::world::{Object, Place, files};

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

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Opened {
    editions: Vec<Edition>,
    /// The one edition is the open world, with files that it lacked.
    is_completion: bool,
    /// The files that hold bytes which are not text.
    damaged: Vec<String>,
    /// The transcripts that belong to no one world.
    left_out: Vec<String>,
}

pub(super) fn samples() -> Vec<Sample> {
    let offer = |sample: &samples::Sample| Sample {
        about: sample.about,
        edition: Edition::of(&sample.world(), sample.help().map(String::from)),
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

    fn path(&self) -> String {
        joined(&self.folder, &self.name)
    }

    /// Those of the further files that it names, if it opens a story.
    fn named_paths(&self) -> Vec<(Role, String)> {
        let named = files::named_by(&self.decoded()).into_iter();
        named.map(|(role, name)| (role, joined(&self.folder, &name))).collect()
    }

    fn is_page(&self) -> bool {
        [".html", ".htm"].iter().any(|ending| self.name.to_lowercase().ends_with(ending))
    }

    fn is_help(&self) -> bool {
        self.name.eq_ignore_ascii_case("help.txt")
    }
}

pub(super) fn open(mut uploads: Vec<Upload>, current: Edition) -> Result<Opened, String> {
    uploads.retain(|it| !is_hidden(&it.name));
    let pages = uploads.extract_if(.., |it| it.is_page()).collect_vec();
    // Beside a world's own files, a page is only what was made of them.
    if uploads.iter().all(|it| Named::new(0, &it.name).is_none()) {
        let editions = pages.iter().filter_map(|it| published_in(&it.decoded().text)).collect_vec();
        if !editions.is_empty() {
            return Ok(Opened { editions, ..Opened::default() });
        } else if let Some(page) = pages.first().filter(|_| uploads.is_empty()) {
            return Err(format!("{} is no game that advc published.", brief(&page.name)));
        }
    }
    let mut pictures = uploads.extract_if(.., |it| covers::is_picture(&it.name)).collect_vec();
    if uploads.is_empty()
        && let Some(picture) = pictures.pop()
    {
        let is_it = |it: &(String, Span)| it.0.rsplit('/').next() == Some(&picture.name);
        let editions = vec![match current.world().named_pictures().iter().any(is_it) {
            true => {
                refiled(current, Refiling::Picture { name: picture.name, bytes: picture.bytes })?
            }
            false => covers::covered(current, &picture.name, picture.bytes)?,
        }];
        return Ok(Opened { editions, is_completion: true, ..Opened::default() });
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
    let named: Vec<String> = uploads.iter().flat_map(Upload::named_paths).map(|it| it.1).collect();
    let (further, firsts): (Vec<_>, Vec<_>) = uploads
        .iter()
        .cloned()
        .partition(|it| named.contains(&it.path()) && it.named_paths().is_empty());
    let folders = firsts.chunk_by(|a, b| a.folder == b.folder);
    let editions: Vec<Edition> = match completed {
        Some(edition) => vec![edition],
        None => folders
            .flat_map(|folder| {
                let worlds = worlds_in(folder, &transcripts).into_iter();
                let worlds = worlds.map(|it| with_further_files(it, &folder[0].folder, &further));
                worlds.map(|it| with_own_pictures(it, &folder[0].folder, &pictures))
            })
            .collect(),
    };
    let editions =
        if editions.is_empty() { Vec::from_iter(begun(&uploads, &transcripts)) } else { editions };
    if editions.is_empty() {
        return Err(format!("There is no world among those files: {EXPECTED}."));
    }
    let is_used =
        |it: &&Upload| editions.iter().flat_map(|it| &it.files).any(|file| file.name == it.name);
    let damaged =
        uploads.iter().filter(is_used).filter(|it| it.decoded().condition != Condition::Sound);
    let damaged = damaged.map(|it| it.name.clone()).unique().collect();
    let is_taken = |upload: &&Upload| {
        let text = upload.file(None).text;
        editions.iter().flat_map(|it| &it.transcripts).any(|it| it.text == text)
    };
    let left_out =
        transcripts.iter().filter(|it| !is_taken(it)).map(|it| it.name.clone()).collect();
    Ok(Opened { editions, is_completion, damaged, left_out })
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

fn with_further_files(mut edition: Edition, folder: &str, further: &[Upload]) -> Edition {
    let rooms = SourceFile::new("", Role::Rooms, &edition.files[0].text);
    for (role, name) in files::named_by(&rooms) {
        let Some(upload) = further.iter().find(|it| it.path() == joined(folder, &name)) else {
            continue;
        };
        edition.files.retain(|it| it.name != name);
        edition.files.push(File { name, ..upload.file(Some(role)) });
    }
    edition.files.sort_by_key(|it| (it.role.is_none(), it.role.map(files::reading_order)));
    edition
}

fn with_own_pictures(edition: Edition, folder: &str, uploads: &[Upload]) -> Edition {
    if uploads.is_empty() {
        return edition;
    }
    let find = |name: String| {
        Some(Picture::new(
            &name,
            &uploads.iter().find(|it| it.path() == joined(folder, &name))?.bytes,
        ))
    };
    let world = edition.world();
    let named =
        world.named_pictures().into_iter().filter_map(|it| files::path_within(&it.0)).unique();
    Edition {
        cover: world.cover_name().and_then(find),
        pictures: named.filter_map(find).collect(),
        ..edition
    }
}

/// The open world with these files, if each is its own and fills a gap in it. So nothing is ever replaced.
fn completed(mut edition: Edition, uploads: &[Upload], transcripts: &[Upload]) -> Option<Edition> {
    for upload in uploads {
        match Named::new(0, &upload.name) {
            Some(named @ Named { role, .. }) => {
                let gap = edition.files.iter_mut().find(|file| file.role == Some(role));
                let gap = gap.filter(|file| file.text.trim().is_empty())?;
                let ours = Named::new(0, &gap.name).map(|it| fold(it.stem()).into_owned());
                let (ours, theirs) = (ours.unwrap_or_default(), fold(named.stem()));
                let is_unnamed = theirs.is_empty() || (ours.is_empty() && role == Role::Rooms);
                if ours != theirs && !is_unnamed {
                    return None;
                }
                // It keeps the name that pairs it with the others.
                *gap = File { name: gap.name.clone(), ..upload.file(Some(role)) };
            }
            None if upload.is_help() && edition.help().is_none() => {
                edition.files.push(upload.file(None))
            }
            None => return None,
        }
    }
    let brings_objects =
        |it: &Upload| Named::new(0, &it.name).is_some_and(|it| it.role == Role::Objects);
    if uploads.iter().any(brings_objects) && !has_room_for_its_objects(&edition) {
        return None;
    }
    add_transcripts(&mut edition, transcripts);
    (uploads.len() + transcripts.len() > 0).then_some(edition)
}

/// False if the objects are plainly another world's: some lie in no room of this one, and none in any.
fn has_room_for_its_objects(edition: &Edition) -> bool {
    let world = edition.world();
    let is_placed = |it: &Object| matches!(it.start, Place::In(_) | Place::Across(_));
    world.start.is_none() || !world.has_errors() || world.objects.iter().any(is_placed)
}

/// One whose name is taken gets a number.
fn add_transcripts<'a>(edition: &mut Edition, uploads: impl IntoIterator<Item = &'a Upload>) {
    for upload in uploads {
        let mut file = upload.file(None);
        let is_taken = |name: &str| edition.transcripts.iter().any(|it| it.name == name);
        let stem = upload.name.rsplit_once('.').unwrap_or_default().0;
        let mut number = 1;
        while is_taken(&file.name) {
            number += 1;
            file.name = format!("{stem}-{number}.transcript");
        }
        edition.transcripts.push(file);
    }
}

/// A world whose rooms are yet to be opened.
fn begun(uploads: &[Upload], transcripts: &[Upload]) -> Option<Edition> {
    let prefix = uploads.iter().find_map(|it| Named::new(0, &it.name))?.prefix;
    let name = file_name(&prefix, "Rooms");
    let rooms = Upload { folder: uploads[0].folder.clone(), name, bytes: Vec::new() };
    worlds_in(&[uploads, &[rooms]].concat(), transcripts).pop()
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
        let is_alone = filing.rooms_files.len() == 1;
        let is_its_own = |it: &&Upload| {
            it.folder == *if is_shared { &own } else { &tests }
                || (is_alone && it.folder == folder[0].folder)
        };
        let mut edition = Edition { name: name.into(), files, ..Edition::default() };
        add_transcripts(&mut edition, transcripts.iter().filter(is_its_own));
        edition
    };
    filing.rooms_files.iter().map(world).collect()
}
