//! Hands a file to the block parsers line by line, and collects what they find.

use nom::Finish;

use super::ast::{Ast, Room};
use super::grammar::{Failure, Grammar, Parsed, Wanted, is_separator, split_comment};
use crate::diagnostic::{Diagnostic, MOST_FAULTS, SourceFile, Span};
use crate::text;

/// Trimmed lines, less the parts of a merge conflict that are passed over.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    lines: text::Lines<'a>,
    passed_over: &'a [std::ops::Range<usize>],
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, passed_over: &'a [std::ops::Range<usize>]) -> Self {
        Self { lines: text::lines(text), passed_over }
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while let Some((gap, later)) = self.passed_over.split_first()
            && gap.start <= self.lines.next
        {
            self.lines.next = self.lines.next.max(gap.end);
            self.passed_over = later;
        }
        let (_, line) = self.lines.next()?;
        Some(text::trim(line))
    }
}

pub(super) struct Reader<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) rows: Rows<'a>,
    pub(super) grammar: Grammar<'a>,
    pub(super) ast: &'a mut Ast,
    pub(super) found: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub(super) fn span(&self, part: &str) -> Span {
        self.file.span_of(part)
    }

    /// So much is wrong that reading on would help nobody.
    pub(super) fn is_overwhelmed(&self) -> bool {
        self.found.len() > MOST_FAULTS
    }

    fn text_from(&self, row: &str) -> &'a str {
        &self.file.text[self.file.local(self.span(row).start)..]
    }

    /// Makes `row` the next to be read.
    pub(super) fn reread(&mut self, row: &str) {
        self.resume_at(self.text_from(row));
    }

    fn resume_at(&mut self, rest: &str) {
        self.rows.lines.next = self.file.text.len() - rest.len();
    }

    /// Tries a rule of the grammar from the start of `row`. If it fails nothing has changed, and
    /// the caller goes on to its recovery.
    pub(super) fn strictly<T>(
        &mut self,
        row: &str,
        rule: impl FnOnce(Grammar<'a>, &'a str) -> Parsed<'a, T>,
    ) -> Option<T> {
        let comments = self.grammar.comments.borrow().len();
        if self.rows.passed_over.is_empty()
            && let Ok((rest, tree)) = rule(self.grammar, self.text_from(row))
        {
            self.resume_at(rest);
            return Some(tree);
        }
        self.grammar.comments.borrow_mut().truncate(comments);
        None
    }

    /// Applies a rule to `row`, which was the last to be read, and to the rows that its text
    /// runs on over. A failure names only the row where it was met.
    pub(super) fn running_on<T>(
        &mut self,
        row: &'a str,
        rule: impl FnOnce(Grammar<'a>, &'a str) -> Parsed<'a, T>,
    ) -> Result<T, Failure<'a>> {
        let (rest, tree) = rule(self.grammar, self.text_from(row)).finish().map_err(|failure| {
            let first = text::lines(failure.found).next().map_or(failure.found, |row| row.1);
            Failure { found: first.trim_end_matches(text::is_space), ..failure }
        })?;
        self.resume_at(rest);
        Ok(tree)
    }

    /// Passes over a faulty row, and over the rows that its text was meant to run on over.
    pub(super) fn pass_over(&mut self, row: &str, failure: &Failure) {
        let mut span = self.span(row);
        if self.grammar.is_story && row.matches(super::grammar::QUOTES).count() == 1 {
            let mut ahead = self.rows.clone();
            while let Some(next) = ahead
                .next()
                .filter(|next| !next.is_empty() && !is_separator(next) && !looks_like_a_line(next))
            {
                (span, self.rows) = (span.to(self.span(next)), ahead.clone());
                if failure.wanted != Wanted::ClosingQuote && next.ends_with(['"', '”']) {
                    break;
                }
            }
        }
        self.ast.skipped.push(span);
    }

    /// A room without its lines. `header` is the id, the name and the description.
    pub(super) fn room_from(&mut self, header: &[&'a str], separator: Option<Span>) -> Room {
        let id = match header.first() {
            Some(row) => {
                let id = self.content(row);
                self.span(id)
            }
            None => Span::at(separator.unwrap_or_default().start),
        };
        let name = header.get(1).map_or(Span::at(id.end), |row| self.span(row));
        let description = self.span_of_lines(header.get(2..).unwrap_or_default(), name.end);
        Room { id, name, description, separator, lines: Vec::new() }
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
            match self.rows.next()? {
                "" => {}
                line if line.starts_with('#') => self.note_comment(Some(line)),
                line => return Some(line),
            }
        }
    }
}

/// Whether a row opens as lines do, with capitals up to a colon or with a need.
pub(crate) fn looks_like_a_line(row: &str) -> bool {
    let is_command = |head: &str| {
        let is_shouted =
            head.chars().any(char::is_uppercase) && !head.chars().any(char::is_lowercase);
        let is_key = super::grammar::KEYS.iter().any(|key| head.split(' ').next() == Some(key));
        is_shouted || is_key || head == "*"
    };
    let is_marked = |after: &str| text::trim(after).starts_with(['"', '“', '/']);
    let marker = row.strip_prefix('?').or_else(|| Some(row.strip_prefix('[')?.split_once(']')?.1));
    row.starts_with('/')
        || marker.is_some_and(is_marked)
        || row.split_once(':').is_some_and(|(head, _)| is_command(head))
}
