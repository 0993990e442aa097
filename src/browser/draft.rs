//! The world in the studio's editor. Positions count UTF-16 units in one file.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Edition;
use crate::check;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::editor::glossary::{self, Meaning};
use crate::editor::highlight::{Style, highlight};
use crate::editor::{completion, fixes, names, rename};
use crate::format;
use crate::world::{Name, World};

/// More than this help nobody.
const MOST_FINDINGS: usize = 500;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Cursor {
    file: usize,
    at: u32,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Place {
    file: usize,
    from: u32,
    to: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Edit {
    #[serde(flatten)]
    place: Place,
    insert: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Fix {
    title: String,
    edit: Edit,
    /// The part of the new text that the author is to write over.
    placeholder: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Finding {
    place: Place,
    code: &'static str,
    severity: Severity,
    message: String,
    /// Why it is so, and the way out.
    reasons: Vec<String>,
    in_full: String,
    commands: Option<Vec<String>>,
    is_subsumed: bool,
    fixes: Vec<Fix>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Marks {
    /// For each file, from where to where each style holds.
    styles: Vec<Vec<(u32, u32, Style)>>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Completion {
    from: u32,
    /// Each name, and what it is.
    offers: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Description {
    place: Place,
    text: String,
    /// None for a word of the language.
    declaration: Option<Place>,
}

pub(super) struct Draft {
    pub(super) edition: Edition,
    pub(super) world: World,
    /// For each file, the UTF-16 units before each of its bytes, and before its end.
    units: Vec<Vec<u32>>,
}

fn units_before(text: &str) -> Vec<u32> {
    let (mut units, mut total) = (Vec::with_capacity(text.len() + 1), 0);
    for c in text.chars() {
        units.extend(std::iter::repeat_n(total, c.len_utf8()));
        total += c.len_utf16() as u32;
    }
    units.push(total);
    units
}

impl Draft {
    pub(super) fn new(edition: Edition) -> Self {
        let world = edition.world();
        let units = world.sources.files.iter().map(|file| units_before(&file.text)).collect();
        Self { edition, world, units }
    }

    /// Marks and completion come with every keystroke, and have no use for transcripts.
    pub(super) fn with_plays(&mut self) -> &Self {
        self.world = self.edition.world_with_plays();
        self
    }

    fn offset(&self, cursor: Cursor) -> Option<u32> {
        let (units, file) = (self.units.get(cursor.file)?, &self.world.sources.files[cursor.file]);
        let at = units.partition_point(|&before| before < cursor.at).min(file.text.len());
        Some(file.whole().start + at as u32)
    }

    fn name_at(&self, cursor: Cursor) -> Option<(Name, Span)> {
        names::at(&self.world, self.offset(cursor)?)
    }

    pub(super) fn place(&self, span: Span) -> Place {
        let file = self.world.sources.index_at(span.start);
        let units = |offset| self.units[file][self.world.sources.files[file].local(offset)];
        Place { file, from: units(span.start), to: units(span.end) }
    }

    fn edit(&self, span: Span, insert: &str) -> Edit {
        Edit { place: self.place(span), insert: insert.into() }
    }

    pub(super) fn findings(&self, found: &[Diagnostic]) -> Vec<Finding> {
        let fix = |it: fixes::QuickFix| Fix {
            title: it.title,
            edit: self.edit(it.span, &it.text),
            placeholder: it.placeholder,
        };
        let finding = |found: &Diagnostic| Finding {
            place: self.place(found.span()),
            code: found.lint.code,
            severity: found.lint.severity,
            message: found.message.clone(),
            reasons: found.reasons().into_iter().map(String::from).collect(),
            in_full: found.in_full(),
            commands: found.commands.clone(),
            is_subsumed: found.subsumed,
            fixes: fixes::quick_fixes(&self.world, found).into_iter().map(fix).collect(),
        };
        found.iter().take(MOST_FINDINGS).map(finding).collect()
    }

    pub(super) fn marks(&self) -> Marks {
        let styled =
            |(span, style): (Span, Style)| (self.place(span).from, self.place(span).to, style);
        let files = self.world.sources.files.iter();
        let styles =
            files.map(|file| highlight(&self.world, file).into_iter().map(styled).collect());
        Marks {
            styles: styles.collect(),
            findings: self.findings(&check::without_proof(&self.world)),
        }
    }

    pub(super) fn complete(&self, cursor: Cursor) -> Option<Completion> {
        let offset = self.offset(cursor)?;
        let (span, offers) =
            completion::complete(&self.world, self.world.sources.file_at(offset), offset)?;

        Some(Completion { from: self.place(span).from, offers })
    }

    /// The name that the caret touches.
    pub(super) fn describe(&self, cursor: Cursor) -> Option<Description> {
        let (name, span) = self.name_at(cursor)?;
        let (text, name) = (names::describe(&self.world, name), Some(name));
        Some(self.description(Meaning { span, text, name }))
    }

    /// Whatever the pointer is over.
    pub(super) fn hover(&self, cursor: Cursor) -> Option<Description> {
        Some(self.description(glossary::meaning_at(&self.world, self.offset(cursor)?)?))
    }

    fn description(&self, Meaning { span, text, name }: Meaning) -> Description {
        let declaration = name.map(|name| self.place(self.world.declaration(name)));
        Description { place: self.place(span), text, declaration }
    }

    pub(super) fn rename(&self, cursor: Cursor, new: &str) -> Result<Vec<Edit>, String> {
        let (name, _) = self.name_at(cursor).ok_or("there is no name here")?;
        Ok(rename::rename(&self.world, name, new)?
            .into_iter()
            .map(|span| self.edit(span, new))
            .collect())
    }

    /// Row by row where it can be, so that the cursor keeps its place.
    pub(super) fn format(&self) -> Result<Vec<Edit>, String> {
        let mut edits = Vec::new();
        for file in &self.world.sources.files {
            let refusal = |fault: &Diagnostic| format!("Mend this first: {}.", fault.message);
            let new = format::format(&self.world, file).map_err(refusal)?;
            let [old_rows, new_rows] =
                [&file.text, &new].map(|text| text.split('\n').collect_vec());
            let pairs = if old_rows.len() == new_rows.len() {
                old_rows.into_iter().zip(new_rows).collect()
            } else {
                vec![(&*file.text, &*new)]
            };
            let changed = pairs.into_iter().filter(|(old, new)| old != new);
            edits.extend(changed.map(|(old, new)| self.edit(file.span_of(old), new)));
        }
        Ok(edits)
    }
}
