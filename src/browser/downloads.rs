//! A world's files on their way out of the studio. What the author did not touch keeps its bytes.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use itertools::Itertools;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::edition::{Edition, File};
use crate::check::goal;
use crate::diagnostic::{Role, SourceFile};
use crate::text;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Download {
    pub(crate) path: String,
    pub(crate) bytes: Vec<u8>,
}

pub(super) fn files(edition: &Edition) -> Vec<Download> {
    let mut files = edition.files.clone();
    if let Some(rooms) = files.first_mut().filter(|_| !edition.goals.is_empty()) {
        rooms.text = goal::written_into(&rooms.text, &edition.goals);
    }
    let in_folder = |folder: &'static str| {
        move |file: &File| Download { path: format!("{folder}{}", file.name), bytes: bytes(file) }
    };
    let transcripts = edition.transcripts.iter().map(in_folder("tests/"));
    let pictures = edition.pictures.iter().chain(&edition.cover).unique_by(|it| &it.name);
    let pictures =
        pictures.filter_map(|it| Some(Download { path: it.name.clone(), bytes: it.bytes()? }));
    files.iter().map(in_folder("")).chain(pictures).chain(transcripts).collect()
}

/// Each row that is as it was opened is copied, with its own ending and any bytes that are no text.
fn bytes(file: &File) -> Vec<u8> {
    let Some(original) = file.original_bytes() else { return file.text.clone().into() };
    let opened = SourceFile::decode("", Role::Rooms, &original);
    let encode = |text: &str| match opened.mark {
        Some(mark) if mark == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(mark) if mark == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => Vec::from(text),
    };
    let mut bytes = if opened.mark.is_some() { encode("\u{feff}") } else { Vec::new() };
    let old_bytes: Vec<Vec<u8>> = match opened.mark.unwrap_or(UTF_8) {
        // In Latin-1 each byte is a character, so the rows part where they do in the text.
        mark if mark == UTF_8 => {
            let raw: String =
                original[bytes.len()..].iter().map(|&byte| char::from(byte)).collect();
            rows(&raw).map(|row| row.chars().map(|c| c as u8).collect()).collect()
        }
        _ => rows(&opened.text).map(encode).collect(),
    };
    let plain = super::uploads::with_line_feeds(&opened.text);
    let (old, new) = (rows(&plain).collect_vec(), rows(&file.text).collect_vec());
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        match step.as_tag_tuple() {
            (DiffTag::Equal, kept, _) => bytes.extend(old_bytes[kept].concat()),
            (.., added) => {
                bytes.extend(encode(&new[added].concat().replace('\n', opened.newline())))
            }
        }
    }
    bytes
}

/// Each with its ending.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    let starts = text::lines(text).map(|(start, _)| start).chain([text.len()]);
    starts.tuple_windows().map(|(start, end)| &text[start..end]).filter(|row| !row.is_empty())
}
