//! The result of a check, as data and as text.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::proof::{Proof, Traps, Verdict};
use super::search::{Depth, TrapSearch};
use crate::diagnostic::{Diagnostic, Severity, render};
use crate::text::{self, count, printable};
use crate::world::{LineId, World};

/// Findings of one code that a person is shown.
const MOST_SHOWN: usize = 20;

/// One fault of a world. It serializes as in `advc check --format json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of fault, as `advc explain` knows it.
    pub code: &'static str,
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Why, and the way out.
    pub help: Option<String>,
    /// The file that it is in.
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// Counts characters, from 1.
    pub column: usize,
    /// The room id or object name concerned, as it is written.
    pub subject: Option<String>,
    /// Commands that lead from the start to the fault, with seed 0.
    pub commands: Option<Vec<String>>,
}

impl Finding {
    fn new(world: &World, found: &Diagnostic) -> Self {
        let file = world.sources.file_at(found.span().start);
        let (line, column) = file.position(found.span().start);
        Self {
            code: found.lint.code,
            severity: found.lint.severity,
            message: found.message.clone(),
            help: found.help.clone(),
            file: file.name.clone(),
            line: line + 1,
            column: column + 1,
            subject: found.subject.clone(),
            commands: found.commands.clone(),
        }
    }
}

/// The `short` format: `file:line:column: severity[code]: message`.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, severity, code, message, .. } = self;
        write!(f, "{}:{line}:{column}: {severity}[{code}]: {}", printable(file), printable(message))
    }
}

/// What [`check`](crate::check()) found. It displays as `advc check` prints it.
#[derive(Debug)]
pub struct Report<'w> {
    pub(crate) world: &'w World,
    /// In the order of the files.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) proof: Proof,
    pub(crate) search: Option<TrapSearch>,
}

impl Report<'_> {
    /// Whether the world can be won.
    pub fn verdict(&self) -> Verdict {
        if self.awaits_its_win_line() { Verdict::Undecided } else { self.proof.verdict() }
    }

    /// Nothing is known about a win until the line that is meant for it can be read.
    fn awaits_its_win_line(&self) -> bool {
        self.proof.verdict() != Verdict::Winnable && self.world.has_faulty_win_line()
    }

    /// Every finding, in the order of the files; of the traps, the shallow ones come first.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.diagnostics.iter().map(|found| Finding::new(self.world, found))
    }

    /// How many findings of this severity a person is told about.
    pub(crate) fn count(&self, severity: Severity) -> usize {
        let counts = |found: &&Diagnostic| found.lint.severity == severity && !found.subsumed;
        self.diagnostics.iter().filter(counts).count()
    }

    /// Of many worlds, the advice about a goal is for their summary to give.
    pub(crate) fn human(&self, title: &str, colour: bool, advises: bool) -> String {
        let has_endings = self.proof.endings(self.world).next().is_some();
        let is_due = advises && has_endings && self.verdict() == Verdict::NoGoal;
        let advice = if is_due { ": name the winning room with `--goal ROOM`" } else { "" };
        Self::frames(self.world, &self.diagnostics, colour) + &self.summary(title) + advice + "\n"
    }

    /// Each finding with its source, and a blank line after it.
    pub(crate) fn frames(world: &World, diagnostics: &[Diagnostic], colour: bool) -> String {
        let (mut out, mut seen) = (String::new(), IndexMap::<&str, usize>::new());
        for found in diagnostics.iter().filter(|found| !found.subsumed) {
            let seen = seen.entry(found.lint.code).or_default();
            *seen += 1;
            if *seen <= MOST_SHOWN {
                out += &render(found, &world.sources, colour);
                out.push('\n');
            }
        }
        for (code, seen) in seen.into_iter().filter(|&(_, seen)| seen > MOST_SHOWN) {
            let more = seen - MOST_SHOWN;
            out += &format!("… and {more} more of `{code}`; `--format short` lists them all\n\n");
        }
        out
    }

    /// Whether it is proved that nobody can get stuck, but in a way that the author allows.
    pub(crate) fn is_safe(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.other_traps == Traps::None)
            && self.proof.open_questions().is_empty()
            && !self.world.has_errors()
    }

    /// What is proved, in a clause. It claims no more than that.
    pub(crate) fn conclusion(&self) -> String {
        let (world, proof) = (self.world, &self.proof);
        let endings = proof.endings(world).map(|line| world[line].owner).dedup().collect_vec();
        match proof.verdict() {
            _ if self.awaits_its_win_line() => "undecided until the WIN line is mended".into(),
            Verdict::Winnable => {
                self.search.as_ref().map_or("winnable".into(), |it| self.safety(it))
            }
            Verdict::Unwinnable => "unwinnable".into(),
            Verdict::Undecided => "undecided".into(),
            Verdict::NoGoal if endings.is_empty() => "no goal".into(),
            Verdict::NoGoal => format!(
                "no goal, but it can end in {}",
                text::and_list(endings.iter().map(|&owner| world.owner_title(owner)))
            ),
        }
    }

    fn safety(&self, search: &TrapSearch) -> String {
        let careful =
            format!("winnable; a careful player cannot get stuck{}", search.unless_clocks());
        let is_careful_safe = search.careful_traps == Traps::None && !self.world.has_errors();
        match (search.other_traps, search.depth) {
            _ if self.is_safe() => format!("winnable, and nobody can get stuck{}", search.unless()),
            (Traps::Found, _) if is_careful_safe => {
                format!("{careful}, but one who puts things down can")
            }
            (Traps::Undecided, _) if is_careful_safe => {
                format!("{careful}, but for one who puts things down it is undecided")
            }
            (Traps::Undecided, Depth::Thorough) => format!(
                "winnable; a thorough hunt found no trap{}, but that is no proof",
                search.unless()
            ),
            _ if self.proof.traps() == Some(Traps::Undecided) => {
                "winnable, but traps are undecided: it was hardly searched".into()
            }
            _ if !self.proof.findings.has_every_trap => {
                "winnable, but further traps are undecided".into()
            }
            _ => "winnable".into(),
        }
    }

    fn summary(&self, title: &str) -> String {
        let world = self.world;
        let size = [
            count(world.places().count(), "room"),
            count(world.objects.len(), "object"),
            count(world.vocabulary.synonyms().len(), "synonym"),
        ];
        let faults = [Severity::Error, Severity::Warning]
            .map(|severity| (self.count(severity), severity.to_string()))
            .into_iter()
            .filter(|&(number, _)| number > 0)
            .map(|(number, noun)| count(number, &noun));
        let parts = [size.join(", "), { faults }.join(", "), self.conclusion()];
        format!("{}: {}", printable(title), parts.iter().filter(|it| !it.is_empty()).join("; "))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.human(self.world.name(), false, true))
    }
}

/// One entry of `worlds` in `advc check --format json`.
impl Serialize for Report<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Entry<'a> {
            name: &'a str,
            rooms: usize,
            objects: usize,
            synonyms: usize,
            verdict: Verdict,
            traps: Option<Traps>,
            trap_search: Option<&'a TrapSearch>,
            endings: Vec<&'a str>,
            wins: Vec<Win<'a>>,
            diagnostics: Vec<Finding>,
        }

        #[derive(Serialize)]
        struct Win<'a> {
            file: &'a str,
            line: usize,
            verdict: Verdict,
        }
        let world = self.world;
        let endings = self.proof.endings(world).map(|line| world.owner_id(world[line].owner));
        let win = |copies: &Vec<LineId>| {
            let start = world.syntax(copies[0]).span.start;
            let file = world.sources.file_at(start);
            Win {
                file: &file.name,
                line: file.position(start).0 + 1,
                verdict: self.proof.verdict_on(copies),
            }
        };
        let entry = Entry {
            wins: world.written_wins().iter().map(win).collect(),
            name: world.name(),
            rooms: world.places().count(),
            objects: world.objects.len(),
            synonyms: world.vocabulary.synonyms().len(),
            verdict: self.verdict(),
            traps: self.proof.traps(),
            trap_search: self.search.as_ref(),
            endings: endings.dedup().collect(),
            diagnostics: self.findings().collect(),
        };
        entry.serialize(serializer)
    }
}
