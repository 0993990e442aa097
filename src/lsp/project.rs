//! One world as the editor sees it: spans become UTF-16 positions in its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Position, Range,
    TextEdit, Uri, WorkspaceEdit,
};

use crate::diagnostic::{Diagnostic, Label, SourceFile, Span};
use crate::load::WorldFiles;
use crate::world::World;

/// More than this in one file help nobody, and slow the editor down.
const MOST_SHOWN: usize = 1000;

pub(super) struct Project {
    pub(super) files: WorldFiles,
    /// One for each file.
    pub(super) uris: Vec<Uri>,
    pub(super) world: Arc<World>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Project {
    pub(super) fn index_of(&self, path: &Path) -> Option<usize> {
        self.files.files.iter().position(|(_, file)| file == path)
    }

    pub(super) fn paths_and_uris(&self) -> impl Iterator<Item = (PathBuf, Uri)> {
        self.files.files.iter().map(|(_, path)| path.clone()).zip(self.uris.iter().cloned())
    }

    pub(super) fn file(&self, index: usize) -> &SourceFile {
        &self.world.sources.files[index]
    }

    /// A position past the end of its line, or of the file, means that end.
    pub(super) fn offset(&self, file: usize, position: Position) -> u32 {
        let line = self.file(file).line(position.line as usize);
        let mut units = 0;
        let is_past = |c: char| {
            units += c.len_utf16();
            units > position.character as usize
        };
        self.file(file).span_of(line).start + line.find(is_past).unwrap_or(line.len()) as u32
    }

    pub(super) fn range(&self, span: Span) -> Range {
        let file = self.world.sources.file_at(span.start);
        let position = |offset: u32| {
            let (line, _) = file.position(offset);
            let before =
                file.slice(Span { start: file.span_of(file.line(line)).start, end: offset });
            Position::new(line as u32, before.encode_utf16().count() as u32)
        };
        Range::new(position(span.start), position(span.end))
    }

    pub(super) fn location(&self, span: Span) -> Location {
        Location::new(self.uris[self.world.sources.index_at(span.start)].clone(), self.range(span))
    }

    pub(super) fn edit(&self, edits: impl IntoIterator<Item = (Span, String)>) -> WorkspaceEdit {
        let mut all = WorkspaceEdit::default();
        for (span, text) in edits {
            let Location { uri, range } = self.location(span);
            all.changes
                .get_or_insert_default()
                .entry(uri)
                .or_default()
                .push(TextEdit::new(range, text));
        }
        all
    }

    /// Subsumed findings are shown too: an editor marks each place where it stands.
    pub(super) fn shown_in(&self, file: usize) -> impl Iterator<Item = &Diagnostic> {
        let whole = self.file(file).whole();
        self.diagnostics
            .iter()
            .filter(move |found| whole.touches(found.span().start))
            .take(MOST_SHOWN)
    }

    pub(super) fn describe(&self, found: &Diagnostic) -> lsp_types::Diagnostic {
        let related = |label: &Label| DiagnosticRelatedInformation {
            location: self.location(label.span),
            message: label.text.clone(),
        };
        let parts = [&*found.message, &found.label.text, found.help.as_deref().unwrap_or_default()];
        lsp_types::Diagnostic {
            range: self.range(found.span()),
            severity: Some(if found.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(found.lint.code.into())),
            source: Some("advc".into()),
            message: itertools::join(parts.into_iter().filter(|part| !part.is_empty()), "\n"),
            related_information: Some(found.related.iter().map(related).collect()),
            ..lsp_types::Diagnostic::default()
        }
    }
}
