//! The text of a world's files, and places in it.

use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use crate::text;

/// A range of bytes in [`Sources`], where the files of a world lie end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The end counts: a cursor just after a name is on it.
    pub(crate) fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }
}

/// Which grammar a file is written in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Role {
    Rooms,
    /// The one-file form.
    Table,
    Objects,
    Synonyms,
}

/// Whether the bytes of a file could be turned into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Sound,
    Undecodable,
    /// Never read, so its text is empty.
    TooLarge,
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) text: String,
    pub(crate) condition: Condition,
    /// The encoding that a byte-order mark announced.
    pub(crate) mark: Option<&'static Encoding>,
    base: u32,
    index: OnceLock<Index>,
}

/// Built on the first question about a position: a clean world never asks one.
#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    /// Characters before each block, so that a column costs little on a huge line.
    characters: Vec<u32>,
}

const BLOCK: usize = 1024;

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

impl SourceFile {
    pub(crate) const LIMIT: u64 = 128 << 20;

    pub(crate) fn new(name: impl Into<String>, role: Role, text: impl Into<String>) -> Self {
        let (name, text) = (name.into(), text.into());
        let (condition, index) = (Condition::Sound, OnceLock::new());
        Self { name, role, text, condition, mark: None, base: 0, index }
    }

    pub(crate) fn too_large(name: impl Into<String>, role: Role) -> Self {
        Self { condition: Condition::TooLarge, ..Self::new(name, role, "") }
    }

    pub(crate) fn decode(name: impl Into<String>, role: Role, bytes: &[u8]) -> Self {
        if bytes.len() as u64 > Self::LIMIT {
            return Self::too_large(name, role);
        }
        let (text, _, malformed) = UTF_8.decode(bytes);
        Self {
            condition: if malformed { Condition::Undecodable } else { Condition::Sound },
            mark: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
            ..Self::new(name, role, text)
        }
    }

    pub(crate) fn whole(&self) -> Span {
        self.span_of(&self.text)
    }

    /// Where `part`, a slice of this file's text, lies.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = self.base + (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
        Span { start, end: start + part.len() as u32 }
    }

    /// The index into `text` of a span's offset.
    pub(crate) fn local(&self, offset: u32) -> usize {
        (offset - self.base) as usize
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[self.local(span.start)..self.local(span.end)]
    }

    /// Its text, with each span that lies in it replaced. They are in order; one that overlaps
    /// the one before is left out.
    pub(crate) fn edited<'a>(&self, edits: impl IntoIterator<Item = (Span, &'a str)>) -> String {
        let (mut text, mut rest) = (String::new(), self.whole());
        for (span, new) in edits {
            if rest.touches(span.start) {
                text.extend([self.slice(Span { end: span.start, ..rest }), new]);
                rest.start = span.end;
            }
        }
        text + self.slice(rest)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut line_starts: Vec<u32> = text::lines(&self.text).map(|l| l.0 as u32).collect();
            if self.text.is_empty() || self.text.ends_with(['\n', '\r']) {
                line_starts.push(self.text.len() as u32);
            }
            let mut characters = vec![0];
            for block in self.text.as_bytes().chunks(BLOCK) {
                characters.push(characters[characters.len() - 1] + count_characters(block));
            }
            Index { line_starts, characters }
        })
    }

    /// The line and the column, in characters, of `offset`; both count from 0.
    pub(crate) fn position(&self, offset: u32) -> (usize, usize) {
        let (index, at) = (self.index(), self.local(offset));
        let before = |end: usize| {
            let block = end / BLOCK;
            index.characters[block] + count_characters(&self.text.as_bytes()[block * BLOCK..end])
        };
        let line = index.line_starts.partition_point(|&start| start as usize <= at) - 1;
        (line, (before(at) - before(index.line_starts[line] as usize)) as usize)
    }

    /// A line without its ending; past the last line, the empty end of the file.
    pub(crate) fn line(&self, number: usize) -> &str {
        let start = |line: usize| {
            self.index().line_starts.get(line).map_or(self.text.len(), |&start| start as usize)
        };
        self.text[start(number)..start(number + 1)].trim_end_matches(['\n', '\r'])
    }

    /// The line ending that this file uses.
    pub(crate) fn newline(&self) -> &'static str {
        match self.text.find(['\n', '\r']).map(|at| &self.text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }
}

/// The files of one world; the first holds its rooms.
#[derive(Debug)]
pub(crate) struct Sources {
    pub(crate) name: String,
    pub(crate) files: Vec<SourceFile>,
    /// An objects file in the same folder that was probably meant for this world.
    pub(crate) nearby_objects: Option<String>,
    /// Text of ours that a story draws on. It lies after the files, and no finding points into it.
    pub(crate) prelude: SourceFile,
}

impl Sources {
    pub(crate) fn new(name: impl Into<String>, mut files: Vec<SourceFile>) -> Self {
        let mut base = 0;
        for file in &mut files {
            file.base = base;
            // One byte apart, so that the end of a file is not the start of the next.
            base += file.text.len() as u32 + 1;
        }
        let prelude = SourceFile { base, ..SourceFile::new("", Role::Objects, "") };
        Self { name: name.into(), files, nearby_objects: None, prelude }
    }

    pub(crate) fn from_texts(name: &str, rooms: &str, objects: &str, synonyms: &str) -> Self {
        let file = |suffix, role, text: &str| {
            SourceFile::decode(format!("{name}{suffix}.txt"), role, text.as_bytes())
        };
        let files = vec![
            file("Rooms", Role::Rooms, rooms),
            file("Objects", Role::Objects, objects),
            file("Synonyms", Role::Synonyms, synonyms),
        ];
        Self::new(name, files)
    }

    pub(crate) fn index_at(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.base <= offset) - 1
    }

    pub(crate) fn file_at(&self, offset: u32) -> &SourceFile {
        if offset < self.prelude.base { &self.files[self.index_at(offset)] } else { &self.prelude }
    }

    pub(crate) fn is_in_prelude(&self, span: Span) -> bool {
        span.start >= self.prelude.base
    }

    /// What stands between the commas of a list.
    pub(crate) fn items(&self, list: Span) -> impl Iterator<Item = Span> {
        let file = self.file_at(list.start);
        let items = file.slice(list).split(',').map(text::trim);
        items.filter(|item| !text::fold(item).is_empty()).map(|item| file.span_of(item))
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        self.file_at(span.start).slice(span)
    }

    /// The text of `span`, fit for a message.
    pub(crate) fn quote(&self, span: Span) -> String {
        text::brief(self.slice(span))
    }
}
