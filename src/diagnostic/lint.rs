//! A kind of mistake, with its page of the manual.

use std::fmt;

use serde::Serialize;

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Severity {
    /// The world plays, but probably not as its author meant.
    Warning,
    /// The world is broken.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

#[derive(Debug)]
pub(crate) struct Lint {
    pub(crate) code: &'static str,
    pub(crate) severity: Severity,
    /// What it finds, why that matters and the way out, in Markdown.
    pub(crate) about: &'static str,
    pub(crate) bad: Example,
    pub(crate) good: Example,
    /// The file is not understood well enough for `fmt` to touch it.
    pub(crate) is_syntax: bool,
    /// We may not have read what the author meant, so a finding about play would be a guess.
    pub(crate) garbles: bool,
}

impl Lint {
    /// The properties that most lints have.
    pub(crate) const PLAIN: Self = Self {
        code: "",
        severity: Severity::Warning,
        about: "",
        bad: Example::ONE_ROOM,
        good: Example::ONE_ROOM,
        is_syntax: false,
        garbles: false,
    };
}

/// A tiny world for the manual. A test checks each one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Example {
    pub(crate) rooms: &'static str,
    pub(crate) objects: &'static str,
    pub(crate) synonyms: &'static str,
    pub(crate) circumstance: Option<Circumstance>,
}

/// What is wrong with an example, where its text cannot show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Circumstance {
    SavedAsWindows1252,
    SavedAsUnmarkedUtf16,
    PaddedPastTheLimit,
    RoomsFileMisnamed,
    NoBudget,
    CheckedAsClassic,
    LastLineRepeated,
    OneFileForm,
}

impl Example {
    pub(crate) const ONE_ROOM: Self = Self::rooms("1\nHall\nA bare hall.\n-----\nOUT 0\n");

    pub(crate) const TWO_ROOMS: Self =
        Self::rooms("1\nHall\nA bare hall.\n-----\nUP 2\n\n2\nLoft\nA low loft.\n-----\nDOWN 1\n");
    pub(crate) const NAMED_ROOMS: Self = Self::rooms(
        "Hall\nHall\nA bare hall.\n-----\nUP: Loft\n\nLoft\nLoft\nA low loft.\n-----\nDOWN: Hall\n",
    );

    pub(crate) const fn rooms(rooms: &'static str) -> Self {
        Self { rooms, objects: "", synonyms: "", circumstance: None }
    }

    pub(crate) const fn table(rows: &'static str) -> Self {
        Self::rooms(rows).when(Circumstance::OneFileForm)
    }

    pub(crate) const fn objects(self, objects: &'static str) -> Self {
        Self { objects, ..self }
    }

    pub(crate) const fn synonyms(self, synonyms: &'static str) -> Self {
        Self { synonyms, ..self }
    }

    pub(crate) const fn when(self, circumstance: Circumstance) -> Self {
        Self { circumstance: Some(circumstance), ..self }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let rooms = match self.circumstance {
            Some(Circumstance::RoomsFileMisnamed) => "CavebRooms.txt",
            Some(Circumstance::OneFileForm) => "CaveAdv.dat",
            _ => "CaveRooms.txt",
        };
        [
            (rooms, self.rooms),
            ("CaveObjects.txt", self.objects),
            ("CaveSynonyms.txt", self.synonyms),
        ]
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, heading: &str) -> fmt::Result {
        let circumstance = match self.circumstance {
            Some(Circumstance::SavedAsWindows1252) => ", when saved as Windows-1252",
            Some(Circumstance::SavedAsUnmarkedUtf16) => {
                ", when saved as UTF-16 with no byte-order mark"
            }
            Some(Circumstance::PaddedPastTheLimit) => {
                ", when the file goes on for more than 128 MiB"
            }
            Some(Circumstance::LastLineRepeated) => ", when the last line stands 20,000 times",
            Some(Circumstance::CheckedAsClassic) => ", when checked with `--classic`",
            Some(Circumstance::NoBudget) => ", when checked with `--budget 0`",
            Some(Circumstance::RoomsFileMisnamed | Circumstance::OneFileForm) | None => "",
        };
        writeln!(f, "\n{heading}{circumstance}:")?;
        for (name, text) in self.files() {
            writeln!(f, "\n    # {name}")?;
            for line in text.lines() {
                writeln!(f, "{}", format!("    {line}").trim_end())?;
            }
        }
        Ok(())
    }
}

/// The manual page.
impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "## {} ({})\n", self.code, self.severity)?;
        writeln!(f, "{}", textwrap::fill(self.about, wrapping()))?;
        self.bad.write(f, "Reported")?;
        self.good.write(f, "Fine")
    }
}

fn wrapping() -> textwrap::Options<'static> {
    textwrap::Options::new(78)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}
