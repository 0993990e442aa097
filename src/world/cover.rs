//! The picture that `cover:` names.

use std::sync::Arc;

use imagesize::ImageSize;

use super::World;
use super::pictures::Picture;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};

pub(crate) static BAD_COVER: Lint = Lint {
    code: "bad-cover",
    severity: Severity::Error,
    about: "`cover:` names a PNG or a JPEG of at most 2 MiB that lies beside the rooms file. The \
        published page holds it, and so does a release. In the studio, drop the picture on the page.",
    bad: Example::rooms("[story]\ncover: cover.png\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    good: Example::rooms("[story]\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    ..Lint::PLAIN
};

pub(crate) static COVER_SIZE: Lint = Lint {
    code: "cover-size",
    severity: Severity::Warning,
    about: "The Treaty of Babel, which catalogues of interactive fiction follow, wants a cover of at \
        least 120 pixels each way, with neither side more than twice the other.",
    bad: Example::rooms("[story]\ncover: strip.png\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    good: Example::rooms("[story]\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    ..Lint::PLAIN
};

/// A picture of a format that catalogues take.
#[derive(Debug)]
pub(crate) struct Cover(pub(crate) Picture);

impl Cover {
    pub(crate) const MISSING: &str = "is not in the story's folder";

    /// The error completes "the cover …".
    pub(crate) fn new(name: &str, bytes: Vec<u8>) -> Result<Self, &'static str> {
        match Picture::new(name, bytes) {
            Ok(Picture { format: "webp", .. }) | Err(Picture::UNKNOWN) => Err("is no PNG or JPEG"),
            picture => picture.map(Self),
        }
    }

    /// Why the Treaty of Babel rules it out.
    fn fault_of_shape(&self) -> Option<&'static str> {
        let ImageSize { width, height } = self.0.size;
        if width.min(height) < 120 {
            Some("under 120 on a side")
        } else if width.max(height).div_ceil(2) > width.min(height) {
            Some("longer than 2:1")
        } else {
            None
        }
    }

    /// As iFiction spells it, and as a file's name ends.
    pub(crate) fn format(&self) -> &'static str {
        if self.0.format == "png" { "png" } else { "jpg" }
    }
}

impl World {
    pub(crate) fn cover_name(&self) -> Option<String> {
        self.story.cover.map(|span| text::prose(self.slice(span)))
    }

    /// `read` is given a bare name, and may stop just past [`Picture::LIMIT`].
    pub(super) fn with_cover(
        mut self,
        read: impl FnOnce(&str) -> Result<Vec<u8>, &'static str>,
    ) -> Self {
        let Some((span, name)) = self.story.cover.zip(self.cover_name()) else { return self };
        // A story from a stranger must not put other files of this machine into a page.
        let bytes = if name.contains(['/', '\\', ':']) {
            Err("is a path, and must be a file's name alone")
        } else {
            read(&name)
        };
        match bytes.and_then(|bytes| Cover::new(&name, bytes)) {
            Ok(cover) => {
                if let Some(why) = cover.fault_of_shape() {
                    let ImageSize { width, height } = cover.0.size;
                    let message =
                        format!("the cover is {width} by {height} pixels, which is {why}");
                    let help = "make it a square, or nearly one, of 960 pixels or so";
                    self.diagnostics.push(Diagnostic::new(&COVER_SIZE, span, message).help(help));
                }
                self.cover = Some(Arc::new(cover));
            }
            Err(why) => {
                let message = format!("the cover `{}` {why}", brief(&name));
                let help = "put a PNG or a JPEG of at most 2 MiB beside the rooms file; in the \
                    studio, drop it on the page";
                self.diagnostics.push(Diagnostic::new(&BAD_COVER, span, message).help(help));
            }
        }
        self
    }
}
