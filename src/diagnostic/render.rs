//! The one adapter to miette.
//!
//! miette is never shown a file, only the labelled lines, cut short and made printable.
//! Given a file it rescans it for each diagnostic, prints every line between two labels,
//! panics on very long lines, counts columns in bytes and passes escape codes through.

use std::fmt;

use anstyle::{AnsiColor, Style};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::{Diagnostic, Label, Severity, Sources};
use crate::text::{clip, printable};

/// Characters kept on each side of a label's start.
const REACH: usize = 100;

/// The diagnostic as a person reads it, with ANSI colours if `colour`.
pub(crate) fn render(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let mut theme =
        if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.styles = if colour { miette::ThemeStyles::ansi() } else { theme.styles };
    let handler =
        GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_wrap_lines(false);
    let style = |style: Style| if colour { style } else { Style::new() };
    let severity = style(match diagnostic.lint.severity {
        Severity::Error => AnsiColor::Red.on_default().bold(),
        Severity::Warning => AnsiColor::Yellow.on_default().bold(),
    });
    let (bold, cyan) = (style(Style::new().bold()), style(AnsiColor::Cyan.on_default()));

    let mut out = format!(
        "{severity}{}[{}]{severity:#}: {bold}{}{bold:#}\n",
        diagnostic.lint.severity,
        diagnostic.lint.code,
        printable(&diagnostic.message)
    );
    let mut drawn = String::new();
    if handler.render_report(&mut drawn, &Excerpts::new(diagnostic, sources)).is_ok() {
        // The heading is ours, so keep only the frames.
        for line in drawn.lines().skip_while(|line| !line.contains('╭')) {
            out += line.trim_end();
            out.push('\n');
        }
    }
    for (number, line) in diagnostic.help.iter().flat_map(|help| help.lines()).enumerate() {
        let lead = if number == 0 { "help:" } else { "     " };
        out += &format!("  {cyan}{lead}{cyan:#} {}\n", printable(line));
    }
    out
}

/// One labelled line, placed at `offset` in an imaginary file.
#[derive(Debug)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    offset: usize,
    text: String,
}

#[derive(Debug, Default)]
struct Excerpts {
    excerpts: Vec<Excerpt>,
    labels: Vec<LabeledSpan>,
}

impl Excerpts {
    fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let mut this = Self::default();
        for label in std::iter::once(&diagnostic.label).chain(&diagnostic.related) {
            this.add(label, sources);
        }
        this
    }

    fn add(&mut self, label: &Label, sources: &Sources) {
        let file = sources.file_at(label.span.start);
        let (line, column) = file.position(label.span.start);
        let whole = file.line(line);
        let split = ((label.span.start - file.span_of(whole).start) as usize).min(whole.len());
        let (before, after) = whole.split_at(split);
        let before = match before.char_indices().nth_back(REACH) {
            Some((start, _)) => format!("…{}", printable(&before[start..])),
            None => printable(before),
        };
        let marked = &after[..after.len().min((label.span.end - label.span.start) as usize)];
        let offset = self.excerpts.last().map_or(0, |last| last.offset + last.text.len() + 1);
        // The closing space gives a label at the end of the line something to stand under.
        let after = clip(after, REACH) + " ";
        let width = after.ceil_char_boundary(clip(marked, REACH).len().max(1));
        let note = Some(printable(&label.text)).filter(|note| !note.is_empty());
        self.labels.push(LabeledSpan::new(note, offset + before.len(), width));
        let text = before + &after;
        self.excerpts.push(Excerpt { file: printable(&file.name), line, column, offset, text });
    }
}

impl SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |excerpt: &&Excerpt| {
            excerpt.offset <= span.offset()
                && span.offset() + span.len() <= excerpt.offset + excerpt.text.len()
        };
        // Refusing a span across two excerpts is what keeps their frames apart.
        let excerpt = self.excerpts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            excerpt.file.clone(),
            excerpt.text.as_bytes(),
            (excerpt.offset, excerpt.text.len()).into(),
            excerpt.line,
            excerpt.column,
            1,
        )))
    }
}

impl fmt::Display for Excerpts {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpts {}

impl miette::Diagnostic for Excerpts {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
