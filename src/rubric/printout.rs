//! What one run of a program printed, and the part of it that is worth showing.

use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use super::End;

const MOST_LINES_SHOWN: usize = 12;

pub(super) struct Printout {
    /// Trimmed, without blank ones and without stack frames.
    lines: String,
    pub(super) words: String,
    pub(super) end: End,
}

/// Each word between two spaces of its own, whatever the case, the wrapping and the punctuation.
pub(super) fn words(text: &str) -> String {
    let mut words = String::from(" ");
    for c in text.chars().flat_map(char::to_lowercase) {
        // A wide letter is a word, since a line may break after any.
        let is_wide = c.width() == Some(2);
        if (is_wide || !c.is_alphanumeric()) && !words.ends_with(' ') {
            words += "  ";
        }
        if c.is_alphanumeric() {
            words.push(c);
            words += if is_wide { "  " } else { "" };
        }
    }
    words.trim_end().to_string() + " "
}

/// Python indents its frames below a heading. Java, C# and JavaScript begin each with `at`.
fn without_stack_frames(output: &str) -> impl Iterator<Item = &str> {
    let mut is_in_traceback = false;
    output.split(['\n', '\r']).filter(|line| !line.is_empty()).filter_map(move |line| {
        if let Some(prompt) = line.strip_suffix("Traceback (most recent call last):") {
            is_in_traceback = true;
            return Some(prompt);
        }
        let (is_indented, gist) = (line.starts_with([' ', '\t']), line.trim());
        is_in_traceback &= is_indented;
        let is_frame = (gist.starts_with("at ") && gist.contains(['(', ':']))
            || (gist.starts_with("... ") && gist.ends_with(" more"));
        (!(is_in_traceback || (is_indented && is_frame))).then_some(line)
    })
}

impl Printout {
    pub(super) fn new(output: &str, end: End) -> Self {
        let lines = without_stack_frames(output).map(str::trim).filter(|line| !line.is_empty());
        let lines = { lines }.join("\n");
        Self { words: words(&lines), lines, end }
    }

    pub(super) fn bytes(&self) -> usize {
        self.lines.len() + self.words.len()
    }

    pub(super) fn count(&self, text: &str) -> usize {
        self.words.matches(&words(text)).count()
    }

    /// Its answer to the commands that `before` lacks, and the last line of a crash.
    pub(super) fn excerpt(&self, before: Option<&Self>) -> Vec<&str> {
        // What both runs printed alike, at the start and at the end, is no answer to these commands.
        let mut old = before.map_or("", |it| &it.lines).lines().peekable();
        let mut new = self.lines.lines().peekable();
        while new.peek().is_some() && new.peek() == old.peek() {
            _ = (old.next(), new.next());
        }
        let alike = old.rev().zip(new.clone().rev()).take_while(|(a, b)| a == b).count();
        let own = new.clone().count() - alike;
        let mut shown = new.clone().take(own.min(MOST_LINES_SHOWN)).collect_vec();
        if own > MOST_LINES_SHOWN && matches!(self.end, End::Crashed(_)) {
            shown.extend(["…"].into_iter().chain(new.nth(own - 1)));
        }
        shown
    }
}
