//! The rules of `grammar.md`, under the same names. They accept only what is written as it says;
//! whatever forgives or explains is outside this folder.

mod blocks;
mod line;
mod story;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

pub(super) use blocks::{is_separator, synonym};
pub(super) use line::QUOTES;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{consumed, eof, opt, recognize, verify};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::preceded;
use nom::{IResult, Parser};
pub(super) use story::KEYS;

use super::ast::Number;
use crate::diagnostic::{SourceFile, Span};
use crate::text::{self, is_space};

/// The rules for one file. The comments that they pass are noted on the side.
#[derive(Clone, Copy)]
pub(super) struct Grammar<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) is_story: bool,
    /// Within a kind that has parameters, a word may stand for a number.
    pub(super) has_parameters: bool,
    pub(super) comments: &'a RefCell<Vec<Span>>,
}

/// What a rule wanted to see, and the text that it found instead.
#[derive(Debug)]
pub(super) struct Failure<'a> {
    pub(super) found: &'a str,
    pub(super) wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Word,
    Phrase,
    Destination,
    Name,
    Place,
    Number,
    Range,
    Key,
    Text,
    ClosingQuote,
    Equals,
    End,
}

impl<'a> ParseError<&'a str> for Failure<'a> {
    fn from_error_kind(found: &'a str, _: ErrorKind) -> Self {
        Self { found, wanted: Wanted::Word }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) type Parsed<'a, T> = IResult<&'a str, T, Failure<'a>>;

fn fail<T>(found: &str, wanted: Wanted) -> Parsed<'_, T> {
    Err(nom::Err::Failure(Failure { found: found.trim_start_matches(is_blank), wanted }))
}

/// After this point the line can be nothing else, so say what is missing.
fn want<'a, T>(
    wanted: Wanted,
    mut rule: impl Parser<&'a str, Output = T, Error = Failure<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match rule.parse(input) {
        Err(nom::Err::Error(_)) => fail(input, wanted),
        decided => decided,
    }
}

/// Space within a row.
fn is_blank(c: char) -> bool {
    is_space(c) && c != '\n' && c != '\r'
}

fn space(input: &str) -> Parsed<'_, &str> {
    take_while(is_blank)(input)
}

fn symbol<'a>(symbol: char) -> impl Parser<&'a str, Output = char, Error = Failure<'a>> {
    preceded(space, char(symbol))
}

/// NL, which the last row of a file may lack
fn newline(input: &str) -> Parsed<'_, &str> {
    alt((tag("\n"), tag("\r\n"), tag("\r"), eof)).parse(input)
}

fn rest_of_row(input: &str) -> Parsed<'_, &str> {
    let length = memchr::memchr2(b'\n', b'\r', input.as_bytes()).unwrap_or(input.len());
    Ok((&input[length..], &input[..length]))
}

impl<'a> Grammar<'a> {
    pub(super) fn new(
        file: &'a SourceFile,
        is_story: bool,
        comments: &'a RefCell<Vec<Span>>,
    ) -> Self {
        Self { file, is_story, has_parameters: false, comments }
    }

    pub(super) fn span(self, part: &str) -> Span {
        self.file.span_of(part)
    }

    /// From the start of `input` to where `rest` begins.
    fn span_between(self, input: &str, rest: &str) -> Span {
        self.span(&input[..input.len() - rest.len()])
    }

    /// comment = "#" anything
    fn comment(self, input: &'a str) -> Parsed<'a, ()> {
        let (rest, comment) = preceded(space, recognize((char('#'), rest_of_row))).parse(input)?;
        self.comments.borrow_mut().push(self.span(text::trim(comment)));
        Ok((rest, ()))
    }

    /// \[comment\] NL
    fn end_of_row(self, input: &'a str) -> Parsed<'a, ()> {
        if let Some(rest) = input.strip_prefix('\n') {
            return Ok((rest, ()));
        }
        (opt(|i| self.comment(i)), space, newline).map(drop).parse(input)
    }

    /// amount = number | parameter
    fn amount(self, input: &'a str) -> Parsed<'a, Number> {
        let parameter =
            verify(preceded(space, |i| self.name_word(i)), |_: &str| self.has_parameters);
        let parameter = parameter.map(|word| Number { span: self.span(word), value: 0 });
        want(Wanted::Number, alt((|i| self.number(i), parameter)))(input)
    }

    /// number = \["-"\] digit {digit}
    fn number(self, input: &'a str) -> Parsed<'a, Number> {
        let (rest, (written, value)) = preceded(space, consumed(whole_number)).parse(input)?;
        Ok((rest, Number { span: self.span(written), value }))
    }
}

pub(super) fn whole_number(input: &str) -> Parsed<'_, i32> {
    const FAR: i32 = 1_000_000_000;
    let (rest, written) = recognize((opt(one_of("+-")), digit1)).parse(input)?;
    let far = if written.starts_with('-') { -FAR } else { FAR };
    Ok((rest, written.parse().map_or(far, |value: i32| value.clamp(-FAR, FAR))))
}

/// Splits a row that holds no quoted text into its content and its comment.
pub(super) fn split_comment(row: &str) -> (&str, Option<&str>) {
    let opens = |&at: &usize| row[..at].chars().next_back().is_none_or(is_space);
    match memchr::memchr_iter(b'#', row.as_bytes()).find(opens) {
        Some(at) => (text::trim(&row[..at]), Some(&row[at..])),
        None => (row, None),
    }
}
