//! Worlds for the studio: those that ship, and those among some files that were dropped on it.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::Answer;
use super::edition::{Edition, File};
use crate::diagnostic::{Condition, Role, SourceFile};
use crate::filing::{EXPECTED, Filing, is_transcript};
use crate::samples;

#[derive(Deserialize)]
pub(super) struct Upload {
    folder: String,
    name: String,
    bytes: Vec<u8>,
}

pub(super) fn samples() -> Vec<Edition> {
    let edition = |sample: &samples::Sample| {
        let mut edition = Edition::of(&sample.world(), sample.help().map(String::from));
        edition.files.iter_mut().zip(sample.files()).for_each(|(file, it)| file.name = it.0.into());
        edition
    };
    samples::ALL.iter().map(edition).collect()
}

/// The worlds, and the names of their files that hold bytes which are not text.
pub(super) fn open(mut uploads: Vec<Upload>) -> Answer {
    let transcripts = uploads.extract_if(.., |it| is_transcript(&it.name)).collect_vec();
    // As on the command line, a lone file is taken for rooms whatever it is called.
    if let [only] = &mut uploads[..]
        && let (name, ending) = only.name.rsplit_once('.').unwrap_or((&only.name, "txt"))
        && crate::filing::Named::new(0, &only.name).is_none()
    {
        only.name = format!(
            "{name}{}",
            if ending.eq_ignore_ascii_case("dat") { "Adv.dat" } else { "Rooms.txt" }
        );
    }
    uploads.sort_by(|a, b| (&a.folder, &a.name).cmp(&(&b.folder, &b.name)));
    let (mut editions, mut damaged) = (Vec::new(), Vec::new());
    for folder in uploads.chunk_by(|a, b| a.folder == b.folder) {
        let filing = Filing::new(&folder.iter().map(|file| file.name.clone()).collect_vec());
        let mut read = |role: Option<Role>, at: usize| {
            let file = SourceFile::decode(&folder[at].name, Role::Rooms, &folder[at].bytes);
            damaged.extend((file.condition != Condition::Sound).then(|| file.name.clone()));
            File {
                role,
                text: file.text.replace("\r\n", "\n").replace('\r', "\n"),
                name: file.name,
            }
        };
        for rooms in &filing.rooms_files {
            let found = filing.bundle(rooms).files;
            let mut files = Vec::new();
            // A file that is missing is there to be filled in.
            let wanted =
                [(rooms.role, ""), (Role::Objects, "Objects"), (Role::Synonyms, "Synonyms")];
            for (role, suffix) in
                wanted.into_iter().filter(|it| (rooms.role, it.0) != (Role::Table, Role::Objects))
            {
                let suffix =
                    if rooms.prefix.is_empty() { suffix.to_lowercase() } else { suffix.into() };
                files.push(match found.iter().find(|file| file.0 == role) {
                    Some(&(_, at)) => read(Some(role), at),
                    None => File {
                        name: format!("{}{suffix}.txt", rooms.prefix),
                        role: Some(role),
                        text: String::new(),
                    },
                });
            }
            files.extend(filing.help.map(|at| read(None, at)));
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
            let transcripts = transcripts.map(|it| {
                let text = SourceFile::decode(&it.name, Role::Rooms, &it.bytes).text;
                File { name: it.name.clone(), role: None, text }
            });
            let transcripts = transcripts.collect();
            editions.push(Edition { name: name.into(), files, transcripts, ..Edition::default() });
        }
    }
    if editions.is_empty() {
        return Err(format!("There is no world among those files: {EXPECTED}."));
    }
    Ok(json!({ "editions": editions, "damaged": damaged.iter().unique().collect_vec() }))
}
