//! Hands a file to the block parsers line by line, and collects what they find.

use super::ast::Ast;
use super::grammar::split_comment;
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use crate::text;

/// Trimmed lines, less the parts of a merge conflict that are passed over.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    lines: text::Lines<'a>,
    passed_over: &'a [std::ops::Range<usize>],
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, passed_over: &'a [std::ops::Range<usize>]) -> Self {
        Self { lines: text::lines(text), passed_over }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while let Some((gap, later)) = self.passed_over.split_first()
            && gap.start <= self.lines.next
        {
            self.lines.next = self.lines.next.max(gap.end);
            self.passed_over = later;
        }
        let (_, line) = self.lines.next()?;
        let bytes = line.as_bytes();
        let tight = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        Some(if tight(bytes.first()) && tight(bytes.last()) { line } else { text::trim(line) })
    }
}

pub(super) struct Reader<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) lines: Lines<'a>,
    pub(super) ast: &'a mut Ast,
    pub(super) found: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub(super) fn span(&self, part: &str) -> Span {
        self.file.span_of(part)
    }

    /// From the first of `lines` that is not blank to the last; if there is none, at `otherwise`.
    pub(super) fn span_of_lines(&self, lines: &[&str], otherwise: u32) -> Span {
        let mut written = lines.iter().filter(|line| !line.is_empty()).map(|line| self.span(line));
        match written.next() {
            Some(first) => first.to(written.next_back().unwrap_or(first)),
            None => Span::at(otherwise),
        }
    }

    pub(super) fn note_comment(&mut self, comment: Option<&str>) {
        if let Some(comment) = comment {
            self.ast.comments.push(self.file.span_of(comment));
        }
    }

    /// The line without its comment, which goes into the tree.
    pub(super) fn content(&mut self, line: &'a str) -> &'a str {
        let (content, comment) = split_comment(line);
        self.note_comment(comment);
        content
    }

    /// The next line that is neither blank nor a comment.
    pub(super) fn next_written(&mut self) -> Option<&'a str> {
        loop {
            match self.lines.next()? {
                "" => {}
                line if line.starts_with('#') => self.note_comment(Some(line)),
                line => return Some(line),
            }
        }
    }
}
