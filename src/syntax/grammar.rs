//! The rules of `grammar.md` that read one line, under the same names.

use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{cut, eof, not, opt, peek, recognize, rest, verify};
use nom::error::{ErrorKind, ParseError};
use nom::multi::{many0, many0_count};
use nom::sequence::{preceded, terminated};
use nom::{Finish, IResult, Parser};

use super::ast::Sign;
use crate::text::{self, is_space};

const QUOTES: [char; 3] = ['"', '“', '”'];

/// What a rule wanted to see, and the text that it found instead.
#[derive(Debug)]
pub(super) struct Failure<'a> {
    pub(super) found: &'a str,
    pub(super) wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Word,
    Destination,
    Name,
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

type Parsed<'a, T> = IResult<&'a str, T, Failure<'a>>;

/// After this point the line can be nothing else, so say what is missing.
fn want<'a, T>(
    wanted: Wanted,
    mut rule: impl Parser<&'a str, Output = T, Error = Failure<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| {
        rule.parse(input).map_err(|error| match error {
            nom::Err::Error(_) => {
                nom::Err::Failure(Failure { found: input.trim_start_matches(is_space), wanted })
            }
            decided => decided,
        })
    }
}

fn space(input: &str) -> Parsed<'_, &str> {
    take_while(is_space)(input)
}

fn symbol<'a>(symbol: char) -> impl Parser<&'a str, Output = char, Error = Failure<'a>> {
    preceded(space, char(symbol))
}

/// word = any run of characters but space, ":", "/" and quotes, not starting with "#"
fn word(input: &str) -> Parsed<'_, &str> {
    let letter = |c: char| !(matches!(c, ':' | '/' | '"' | '“' | '”') || is_space(c));
    verify(take_while1(letter), |word: &str| !word.starts_with('#')).parse(input)
}

/// name = word {word}, up to an effect
fn name(input: &str) -> Parsed<'_, &str> {
    let further = (take_while1(is_space), not(one_of("+-")), word);
    preceded(space, recognize((word, many0_count(further)))).parse(input)
}

/// need = "/" ["!"] name
fn need(input: &str) -> Parsed<'_, (Sign, &str)> {
    preceded(symbol('/'), (opt(symbol('!')), want(Wanted::Name, name)))
        .map(|(not, name)| (if not.is_some() { Sign::NeedsAbsent } else { Sign::Needs }, name))
        .parse(input)
}

/// effect = ("+" | "-") name
fn effect(input: &str) -> Parsed<'_, (Sign, &str)> {
    (preceded(space, one_of("+-")), want(Wanted::Name, name))
        .map(|(sign, name)| (if sign == '+' { Sign::Gives } else { Sign::Removes }, name))
        .parse(input)
}

/// text = '"' anything '"', up to the last quote of the line
fn text(input: &str) -> Parsed<'_, &str> {
    let (opened, _) = (space, peek(one_of(QUOTES.as_slice()))).parse(input)?;
    let (inside, _) = one_of(QUOTES.as_slice())(opened)?;
    match inside.rsplit_once('"').or_else(|| inside.rsplit_once(QUOTES)) {
        Some((text, after)) => Ok((after, text)),
        None => Err(nom::Err::Failure(Failure { found: opened, wanted: Wanted::ClosingQuote })),
    }
}

/// comment = "#" anything
fn end_or_comment(input: &str) -> Parsed<'_, Option<&str>> {
    let comment = recognize((char('#'), rest)).map(Some);
    preceded(space, alt((eof.map(|_| None), comment))).parse(input)
}

/// command = word [word] ":" | word
fn command(input: &str) -> Parsed<'_, (&str, bool)> {
    let (after, verb) = word(input)?;
    let (after, noun) = opt(terminated(opt(preceded(space, word)), symbol(':'))).parse(after)?;
    let last = noun.flatten().unwrap_or(verb);
    let length = last.as_ptr().addr() + last.len() - input.as_ptr().addr();
    Ok((after, (&input[..length], noun.is_some())))
}

/// destination = name, which does not look like an effect
fn destination(input: &str) -> Parsed<'_, &str> {
    let is_effect = |name: &str| {
        name.starts_with('+') || name.strip_prefix('-').is_some_and(|rest| !text::is_number(rest))
    };
    verify(name, |name: &str| !is_effect(name)).parse(input)
}

#[derive(Debug)]
pub(super) struct MotionLine<'a> {
    /// The command, whether a colon follows it, and the destination. A remark has none.
    pub(super) exit: Option<((&'a str, bool), &'a str)>,
    pub(super) mentions: Vec<(Sign, &'a str)>,
    pub(super) text: Option<&'a str>,
    pub(super) comment: Option<&'a str>,
}

/// motion = command destination {need} {effect} [text] | remark
/// remark = {need} text
pub(super) fn motion(line: &str) -> Result<MotionLine<'_>, Failure<'_>> {
    let parse = |input| -> Parsed<'_, MotionLine<'_>> {
        let (mut input, exit) = if line.starts_with('/') || line.starts_with(QUOTES) {
            (input, None)
        } else {
            (cut(command), want(Wanted::Destination, destination)).map(Some).parse(input)?
        };
        let (mut mentions, mut said, mut comment) = (Vec::new(), None, None);
        // Nearly every line of a large world ends here.
        if !input.is_empty() {
            (input, mentions) = many0(need).parse(input)?;
            if exit.is_some() {
                let effects;
                (input, (effects, said)) = (many0(effect), opt(text)).parse(input)?;
                mentions.extend(effects);
            } else {
                (input, said) = want(Wanted::Text, text).map(Some).parse(input)?;
            }
            (input, comment) = want(Wanted::End, end_or_comment)(input)?;
        }
        Ok((input, MotionLine { exit, mentions, text: said, comment }))
    };
    parse(line).finish().map(|(_, motion)| motion)
}

/// target = destination {need}, a cell of the one-file form
pub(super) fn target(cell: &str) -> Option<(&str, Vec<(Sign, &str)>)> {
    terminated((destination, many0(need)), eof).parse(cell).ok().map(|(_, target)| target)
}

/// synonym = side "=" side
pub(super) fn synonym(line: &str) -> Result<(&str, &str), Failure<'_>> {
    let side = || {
        let side = verify(take_while1(|c| c != '=').map(text::trim), |side: &str| !side.is_empty());
        want(Wanted::Word, side)
    };
    (side(), want(Wanted::Equals, char('=')), side(), want(Wanted::End, eof))
        .map(|(word, _, meaning, _)| (word, meaning))
        .parse(line)
        .finish()
        .map(|(_, synonym)| synonym)
}

/// separator = "-----" {"-"}
pub(super) fn is_separator(line: &str) -> bool {
    line.starts_with("-----") && end_or_comment(line.trim_start_matches('-')).is_ok()
}

/// Splits a line that holds no quoted text into its content and its comment.
pub(super) fn split_comment(line: &str) -> (&str, Option<&str>) {
    let opens = |&at: &usize| line[..at].chars().next_back().is_none_or(is_space);
    match memchr::memchr_iter(b'#', line.as_bytes()).find(opens) {
        Some(at) => (text::trim(&line[..at]), Some(&line[at..])),
        None => (line, None),
    }
}

/// Whether `text`, written as a destination or a key, reads back as itself.
pub(crate) fn is_name(text: &str) -> bool {
    let reads_back = matches!(destination(text), Ok(("", name)) if name == text);
    reads_back && !text.starts_with('!') && !text.contains(['\n', '\r', '='])
}
