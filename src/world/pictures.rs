//! The pictures that a story's texts show.

use std::borrow::Cow;
use std::sync::Arc;

use imagesize::{ImageSize, ImageType};
use rustc_hash::FxHashSet;

use super::World;
use super::files::path_within;
use super::lints::texts::shown_texts;
use super::markdown::{self, Markup};
use crate::diagnostic::{Diagnostic, Example, Lint, MOST_FAULTS, Severity, Span};
use crate::text::{self, brief};

pub(crate) static BAD_PICTURE: Lint = Lint {
    code: "bad-picture",
    severity: Severity::Error,
    about: "`![what it shows](file.png)` names a PNG, a JPEG or a WebP of at most 2 MiB, in the story's \
        folder or below it. A story's pictures may come to 32 MiB together.",
    bad: Example::rooms("[story]\ntext: markdown\n\n1\nHall\n![A hall](hall.png)\n-----\nOUT 0\n"),
    good: Example::rooms("[story]\ntext: markdown\n\n1\nHall\nA *bare* hall.\n-----\nOUT 0\n"),
    ..Lint::PLAIN
};

const LIMIT_OF_ALL: usize = 32 << 20;

#[derive(Debug)]
pub(crate) struct Picture {
    /// As it leads down from the story's folder.
    pub(crate) path: String,
    /// As a media type ends.
    pub(crate) format: &'static str,
    pub(crate) size: ImageSize,
    pub(crate) bytes: Vec<u8>,
}

impl Picture {
    pub(crate) const LIMIT: usize = 2 << 20;
    pub(super) const UNKNOWN: &str = "is no PNG, JPEG or WebP";

    /// The error completes "the picture …".
    pub(crate) fn new(path: &str, bytes: Vec<u8>) -> Result<Self, &'static str> {
        if bytes.len() > Self::LIMIT {
            return Err("is larger than the limit of 2 MiB");
        }
        let format = match imagesize::image_type(&bytes) {
            Ok(ImageType::Png) => "png",
            Ok(ImageType::Jpeg) => "jpeg",
            Ok(ImageType::Webp) => "webp",
            _ => return Err(Self::UNKNOWN),
        };
        let size = imagesize::blob_size(&bytes).or(Err(Self::UNKNOWN))?;
        Ok(Self { path: path.into(), format, size, bytes })
    }
}

impl World {
    /// A text as a transcript has it.
    pub(crate) fn without_markup<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.story.has_markdown { markdown::read(text).0.into() } else { text.into() }
    }

    /// Each picture that a text names, and where.
    pub(crate) fn named_pictures(&self) -> Vec<(String, Span)> {
        let mut named = Vec::new();
        for (span, _) in shown_texts(self).take_while(|_| self.story.has_markdown) {
            let (file, written) = (self.sources.file_at(span.start), self.slice(span));
            // It is read as it is shown, without the indentation that would make it code.
            let (shown, mut rest) = (text::prose(written), written);
            for mark in markdown::read(&shown).1 {
                let Markup::Picture(name) = mark.markup else { continue };
                let last_row = shown[mark.written].rsplit('\n').next().unwrap_or_default();
                let place = rest.find(last_row).map(|at| rest[at..].split_at(last_row.len()));
                rest = place.map_or(rest, |it| it.1);
                let exact = place
                    .map(|(row, _)| row.rfind(&*name).map_or(row, |at| &row[at..at + name.len()]));
                named.push((name, exact.map_or(span, |it| file.span_of(it))));
            }
        }
        named
    }

    pub(crate) fn picture(&self, name: &str) -> Option<&Picture> {
        let path = path_within(name)?;
        self.pictures.iter().find(|it| it.path == path).map(|it| &**it)
    }

    /// `read` is given a path within the story's folder, and may stop just past [`Picture::LIMIT`].
    pub(crate) fn with_pictures(
        mut self,
        read: impl Fn(&str) -> Result<Vec<u8>, &'static str>,
    ) -> Self {
        let (mut seen, mut total) = (FxHashSet::default(), 0);
        for (name, span) in self.named_pictures() {
            let path = path_within(&name);
            if !seen.insert(path.clone().unwrap_or(name.clone()))
                || total > LIMIT_OF_ALL
                || self.diagnostics.len() > MOST_FAULTS
            {
                continue;
            }
            let picture = path
                .ok_or("is outside the story's folder")
                .and_then(|path| Picture::new(&path, read(&path)?));
            total += picture.as_ref().map_or(0, |it| it.bytes.len());
            let (why, help) = match picture {
                Ok(_) if total > LIMIT_OF_ALL => (
                    "brings the pictures past the limit of 32 MiB",
                    "make some smaller, or leave some out",
                ),
                Ok(picture) => {
                    self.pictures.push(Arc::new(picture));
                    continue;
                }
                Err(why) => (
                    why,
                    "put a PNG, a JPEG or a WebP of at most 2 MiB in the story's folder; in the studio, add it under Files",
                ),
            };
            let message = format!("the picture `{}` {why}", brief(&name));
            self.diagnostics.push(Diagnostic::new(&BAD_PICTURE, span, message).help(help));
        }
        self.with_cover(read)
    }
}
