//! How names are compared, and how a world's text is made safe to show.

use std::borrow::Cow;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// White space, and the invisible marks that editors leave behind.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(crate) fn trim(text: &str) -> &str {
    // Nearly every line of a large world needs no trimming.
    let is_tight = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    if is_tight(text.as_bytes().first()) && is_tight(text.as_bytes().last()) {
        return text;
    }
    text.trim_matches(is_space)
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The form in which ids, words and names are compared: upper case, composed,
/// single-spaced, and without the leading zeros of a number.
pub(crate) fn fold(name: &str) -> Cow<'_, str> {
    if is_number(name) {
        let zeros = name.bytes().take_while(|&byte| byte == b'0').count();
        return Cow::Borrowed(&name[zeros.min(name.len() - 1)..]);
    }
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return if name.bytes().any(|byte| byte.is_ascii_lowercase()) {
            Cow::Owned(name.to_ascii_uppercase())
        } else {
            Cow::Borrowed(name)
        };
    }
    if name.contains(is_direction_mark) {
        return Cow::Owned(fold(trim(&name.replace(is_direction_mark, ""))).into());
    }
    // What is shown must fold alike, or a printed command could not be typed back.
    let shown = printable(&words(name).join(" ")).replace('’', "'");
    // Lower case first, so that letters with two capitals (ẞ and SS) meet.
    let capitals = shown.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    let mut letter = ' ';
    let is_kept = |&c: &char| {
        letter = if is_combining_mark(c) { letter } else { c };
        !is_lost_in_capitals(letter, c)
    };
    Cow::Owned(capitals.filter(is_kept).nfc().collect())
}

/// The invisible marks that editors put around text which runs from right to left.
fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Turkish keeps the dot of `i` on its capital, and Greek capitals are written without accents.
fn is_lost_in_capitals(letter: char, mark: char) -> bool {
    match letter {
        'I' => mark == '\u{307}',
        'Α'..='Ω' => matches!(mark, '\u{300}' | '\u{301}' | '\u{313}' | '\u{314}' | '\u{342}'),
        _ => false,
    }
}

/// Each word of `text`, folded.
pub(crate) fn folded_words(text: &str) -> Vec<String> {
    words(text).map(|word| fold(word).into_owned()).filter(|word| !word.is_empty()).collect()
}

/// A folded word as someone types it whose keyboard lacks its accents.
pub(crate) fn without_accents(word: &str) -> String {
    word.nfd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc().collect()
}

/// One line of text that cannot steer a terminal: odd spaces become plain ones, and
/// control characters become a visible mark. Each character stays one character.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\u{a0}' | '\u{202f}' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// Lines as text in XML or HTML, whether between tags or in an attribute's double quotes.
pub(crate) fn markup(text: &str) -> String {
    let text = text.split('\n').map(printable).join("\n");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// At most `limit` characters of `text`, printable.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// A name as a message quotes it.
pub(crate) fn brief(text: &str) -> String {
    clip(text, 60)
}

/// "1 room", "2 rooms".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "A, B and C", or "A, B, … and 7 more" when the list is long.
pub(crate) fn and_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    list(items, "and")
}

/// The same, with another word before the last.
pub(crate) fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, joint: &str) -> String {
    const SHOWN: usize = 6;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).map(|i| i.as_ref().into()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joint} {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// Each line of `text` with its offset, whichever of LF, CRLF and CR ends it.
pub(crate) fn lines(text: &str) -> Lines<'_> {
    Lines { text, next: 0 }
}

#[derive(Clone)]
pub(crate) struct Lines<'a> {
    text: &'a str,
    pub(crate) next: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next;
        let rest = self.text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        self.next = self.text.len().min(start + length + ending);
        Some((start, &self.text[start..start + length]))
    }
}

/// A description as it is shown: each line trimmed and printable.
pub(crate) fn prose(text: &str) -> String {
    lines(text.trim_end_matches(is_space)).map(|(_, line)| printable(trim(line))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::{and_list, fold, prose};

    #[test]
    fn names_meet_across_case_normal_form_and_spacing() {
        for (a, b) in [
            ("café", "CAFE\u{301}"),
            ("Straße", "STRASSE"),
            ("οδός", "ΟΔΌΣ"),
            ("rubik’s\u{a0} cube", "RUBIK'S CUBE"),
            ("iğne", "İĞNE"),
            ("ışık", "IŞIK"),
            ("φακός", "ΦΑΚΟΣ"),
            ("\u{202b}קדימה\u{202c}", "קדימה"),
            ("a\u{1}", "A\u{fffd}"),
            ("007", "7"),
            ("00", "0"),
        ] {
            assert_eq!(fold(a), fold(b));
        }
        assert_ne!(fold("cafe"), fold("café"));
    }

    #[test]
    fn prose_is_trimmed_and_loses_escape_codes() {
        assert_eq!(prose("a \r\n\r\t\u{1b}[2Jb"), "a\n\n\u{fffd}[2Jb");
    }

    #[test]
    fn long_lists_are_counted() {
        assert_eq!(and_list(["a", "b", "c"]), "a, b and c");
        assert_eq!(and_list(["x"; 9]), "x, x, x, x, x, x and 3 more");
    }
}
