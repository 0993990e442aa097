//! One world as the editor sees it: spans become UTF-16 positions in its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use lsp_types::{DiagnosticSeverity, Position, Range, TextEdit};
use serde_json::{Value, json};

use super::client::Client;
use crate::check;
use crate::diagnostic::{Diagnostic, Label, SourceFile, Sources, Span};
use crate::load::WorldFiles;
use crate::world::World;

/// More than this in one file help nobody, and slow the editor down.
const MOST_SHOWN: usize = 1000;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Document {
    /// As the editor spells it, which need not be a valid URI.
    pub(super) uri: String,
    /// None unless the editor has it open.
    pub(super) version: Option<i64>,
}

pub(super) struct Project {
    pub(super) files: WorldFiles,
    /// One for each file.
    documents: Vec<Document>,
    pub(super) world: Arc<World>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Cancels its proof.
    pub(super) outdated: Arc<AtomicBool>,
}

impl Project {
    pub(super) fn new(files: WorldFiles, documents: Vec<Document>, world: World) -> Self {
        let diagnostics = check::without_proof(&world);
        Self { files, documents, world: Arc::new(world), diagnostics, outdated: Arc::default() }
    }

    pub(super) fn abandon(&self) {
        self.outdated.store(true, Ordering::Relaxed);
    }

    /// Whether it is still what reading these would give.
    pub(super) fn reads(
        &self,
        files: &WorldFiles,
        documents: &[Document],
        sources: &Sources,
    ) -> bool {
        let mut pairs = self.world.sources.files.iter().zip(&sources.files);
        !self.outdated.load(Ordering::Relaxed)
            && (&self.files, &*self.documents) == (files, documents)
            && pairs.all(|(old, new)| old.text == new.text && old.condition == new.condition)
    }

    pub(super) fn index_of(&self, path: &Path) -> Option<usize> {
        self.files.files.iter().position(|(_, file)| file == path)
    }

    pub(super) fn paths_and_uris(&self) -> impl Iterator<Item = (PathBuf, String)> {
        self.files.paths().map(PathBuf::from).zip(self.documents.iter().map(|it| it.uri.clone()))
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

    pub(super) fn location(&self, span: Span) -> Value {
        let document = &self.documents[self.world.sources.index_at(span.start)];
        json!({ "uri": document.uri, "range": self.range(span) })
    }

    /// With versions where the editor takes them, so that it can refuse an edit that comes late.
    pub(super) fn edit(
        &self,
        edits: impl IntoIterator<Item = (Span, String)>,
        client: &Client,
    ) -> Value {
        let in_file = |(span, text): (Span, String)| {
            (self.world.sources.index_at(span.start), TextEdit::new(self.range(span), text))
        };
        let by_file = edits.into_iter().map(in_file).into_group_map().into_iter();
        let by_file =
            by_file.sorted_by_key(|it| it.0).map(|(file, it)| (&self.documents[file], it));
        if !client.takes_versioned_edits {
            let changes: Value = by_file.map(|(file, edits)| (&file.uri, json!(edits))).collect();
            return json!({ "changes": changes });
        }
        let change = |(Document { uri, version }, edits): (&Document, Vec<TextEdit>)| json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits });
        json!({ "documentChanges": by_file.map(change).collect_vec() })
    }

    /// Subsumed findings are shown too: an editor marks each place where it stands.
    pub(super) fn shown_in(&self, file: usize) -> impl Iterator<Item = &Diagnostic> {
        let whole = self.file(file).whole();
        self.diagnostics
            .iter()
            .filter(move |found| whole.touches(found.span().start))
            .take(MOST_SHOWN)
    }

    pub(super) fn describe(&self, found: &Diagnostic, client: &Client) -> Value {
        let severity =
            if found.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING };
        let mut described = json!({
            "range": self.range(found.span()),
            "severity": severity,
            "code": found.lint.code,
            "source": "advc",
            "message": found.in_full(),
        });
        if client.shows_related {
            let related =
                |it: &Label| json!({ "location": self.location(it.span), "message": it.text });
            described["relatedInformation"] = found.related.iter().map(related).collect();
        }
        described
    }
}
