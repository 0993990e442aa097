//! Faults of a file as a whole: its size, its bytes, and merge conflicts.

use std::ops::Range;

use crate::diagnostic::{
    Circumstance, Condition, Diagnostic, Example, Lint, Severity, SourceFile, Span,
};
use crate::text;

const CAFE: Example = Example::rooms("1\nCafé\nA small café.\n-----\nOUT 0\n");

pub(crate) static TOO_LARGE: Lint = Lint {
    code: "too-large",
    severity: Severity::Error,
    about: "A file is larger than 128 MiB, and was not read. That is room for about half a \
        million rooms, so such a file is usually something else with an unlucky name.",
    bad: Example::ONE_ROOM.when(Circumstance::PaddedPastTheLimit),
    good: Example::ONE_ROOM,
    is_syntax: true,
    garbles: true,
};

pub(crate) static NOT_UTF8: Lint = Lint {
    code: "not-utf8",
    severity: Severity::Warning,
    about: "A file holds bytes that are not valid UTF-8, usually accents or curly quotes saved \
        in an older encoding. Which letters they stand for cannot be known, so players see a \
        replacement mark. Save the file as UTF-8.",
    bad: CAFE.when(Circumstance::SavedAsWindows1252),
    good: CAFE,
    is_syntax: true,
    ..Lint::PLAIN
};

pub(crate) static NOT_TEXT: Lint = Lint {
    code: "not-text",
    severity: Severity::Error,
    about: "A file is not plain text: it is binary, a word processor's document, or UTF-16 \
        without a byte-order mark. Save it as plain text in UTF-8.",
    bad: Example::ONE_ROOM.when(Circumstance::SavedAsUnmarkedUtf16),
    good: Example::ONE_ROOM,
    is_syntax: true,
    garbles: true,
};

pub(crate) static MERGE_CONFLICT: Lint = Lint {
    code: "merge-conflict",
    severity: Severity::Error,
    about: "Git could not combine two edits, and left both in the file between marker lines. \
        Keep the lines that you want and delete the markers. Until then advc reads the first \
        version.",
    bad: Example::rooms(
        "1\nHall\nA bare hall.\n-----\n<<<<<<< HEAD\nOUT 0\n=======\nNORTH 0\n>>>>>>> draft\n",
    ),
    good: Example::ONE_ROOM,
    is_syntax: true,
    garbles: true,
};

/// Why the file cannot be parsed at all.
pub(super) fn refusal(file: &SourceFile) -> Option<Diagnostic> {
    let start = Span::at(file.whole().start);
    if file.condition == Condition::TooLarge {
        let message = "this file is larger than the limit of 128 MiB, and was not read";
        return Some(Diagnostic::new(&TOO_LARGE, start, message));
    }
    let cause = if file.text.starts_with("{\\rtf") {
        "it is in Rich Text Format (RTF)"
    } else if is_json(&file.text) {
        let message = "this file is JSON, and not a world in the format of the assignment";
        let help = "advc reads blocks of plain lines: `advc new NAME --classic` writes an example";
        return Some(Diagnostic::new(&NOT_TEXT, start, message).help(help));
    } else if memchr::memchr(0, file.text.as_bytes()).is_some() {
        "it holds NUL bytes, so it is binary, or UTF-16 without a byte-order mark"
    } else {
        return None;
    };
    let message = format!("this is not a plain text file: {cause}");
    Some(Diagnostic::new(&NOT_TEXT, start, message).help("save it as plain text, in UTF-8"))
}

/// Told from its first marks, so that JSON with a slip in it counts too.
fn is_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|&c| !text::is_space(c));
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{' | '"' | '[' | ']'))
    )
}

pub(super) fn undecodable(file: &SourceFile) -> Option<Diagnostic> {
    if file.condition != Condition::Undecodable {
        return None;
    }
    let (_, mark) = file.text.match_indices('\u{fffd}').next()?;
    let encoding = file.mark.map_or("UTF-8", |encoding| encoding.name());
    let message = format!("this file is not valid {encoding}");
    let found = Diagnostic::new(&NOT_UTF8, file.span_of(mark), message);
    Some(found.label("the first byte that cannot be read").help("save the file as UTF-8"))
}

/// Reports each conflict, and returns the markers and second versions, to be passed over.
pub(super) fn conflicts(file: &SourceFile, found: &mut Vec<Diagnostic>) -> Vec<Range<usize>> {
    let holds = |marker| memchr::memmem::find(file.text.as_bytes(), marker).is_some();
    let mut passed_over: Vec<Range<usize>> = Vec::new();
    if !holds(b"<<<<<<<") && !holds(b">>>>>>>") {
        return passed_over;
    }
    let (mut open, mut second_version) = (false, None);
    let mut lines = text::lines(&file.text);
    while let Some((start, line)) = lines.next() {
        let marker = text::words(line).next().unwrap_or_default();
        match marker {
            "<<<<<<<" | ">>>>>>>" => {}
            "=======" | "|||||||" if open => _ = second_version.get_or_insert(start),
            _ => continue,
        }
        if !open {
            let message = "these are merge-conflict markers, left by git";
            let help = "keep one version of the lines between <<<<<<<, ======= and >>>>>>>, \
                and delete those three lines";
            found.push(Diagnostic::new(&MERGE_CONFLICT, file.span_of(line), message).help(help));
        }
        open = marker != ">>>>>>>";
        let from = if open { start } else { second_version.take().unwrap_or(start) };
        while passed_over.pop_if(|gap| gap.start >= from).is_some() {}
        passed_over.push(from..lines.next);
    }
    passed_over
}
