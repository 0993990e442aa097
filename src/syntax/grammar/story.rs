//! The rules for the `[story]` block.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::alpha1;
use nom::combinator::{opt, recognize, verify};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};

use super::{Grammar, Parsed, Wanted, fail, rest_of_row, space, symbol, want};
use crate::diagnostic::{Role, Span};
use crate::syntax::ast::{Entry, Story, Value};
use crate::text::{self, is_space};

pub(in crate::syntax) const KEYS: [&str; 21] = [
    "title", "author", "intro", "start", "carry", "counter", "flag", "light", "reply", "verb",
    "ifid", "release", "blurb", "language", "cover", "mercy", "region", "formerly", "rooms",
    "objects", "text",
];

impl<'a> Grammar<'a> {
    /// heading = "\[story\]" NL
    pub(in crate::syntax) fn heading(self, input: &'a str) -> Parsed<'a, Span> {
        let heading = recognize((tag("["), space, tag_no_case("story"), symbol(']')));
        terminated(preceded(space, heading), |i| self.end_of_row(i))
            .map(|heading| self.span(heading))
            .parse(input)
    }

    /// wording = text | any text, up to a "#" with space on both sides
    fn wording(self, input: &'a str) -> Parsed<'a, Span> {
        let (input, _) = space(input)?;
        let (_, row) = rest_of_row(input)?;
        let opens_comment = |&(at, _): &(usize, &str)| {
            row[..at].ends_with(is_space) && row[at + 1..].chars().next().is_none_or(is_space)
        };
        let end = row.match_indices('#').find(opens_comment).map_or(row.len(), |(at, _)| at);
        let bare = row[..end].trim_end_matches(is_space);
        match self.text(input) {
            Ok((rest, text)) if self.end_of_row(rest).is_ok() => Ok((rest, text)),
            Err(nom::Err::Failure(unclosed)) => Err(nom::Err::Failure(unclosed)),
            _ => Ok((&input[bare.len()..], self.span(bare))),
        }
    }

    /// counter = word number ".." number \["=" number\]
    fn counter(self, input: &'a str) -> Parsed<'a, Value> {
        let name = verify(|i| self.name_word(i), |name: &str| !name.contains(".."));
        let range = (|i| self.number(i), space, alt((tag(".."), tag("…"))), |i| self.number(i));
        let start = preceded(symbol('='), want(Wanted::Number, |i| self.number(i)));
        (want(Wanted::Range, (preceded(space, name), range)), opt(start))
            .map(|((name, (low, _, _, high)), start)| Value::Counter {
                name: self.span(name),
                low,
                high,
                start,
            })
            .parse(input)
    }

    /// keyed = ("reply" | "verb") word ":" text, after its first word
    fn keyed(self, input: &'a str) -> Parsed<'a, (Span, Span)> {
        let key = terminated(preceded(space, |i| self.name_word(i)), symbol(':'));
        (want(Wanted::Key, key), want(Wanted::Text, |i| self.text(i)))
            .map(|(key, text)| (self.span(key), text))
            .parse(input)
    }

    /// named = ("region" | "formerly") name ":" value, between its first word and its value
    fn entry_name(self, input: &'a str) -> Parsed<'a, Span> {
        want(Wanted::Key, terminated(|i| self.name(i), symbol(':')))(input)
    }

    fn value(self, key: &'a str, input: &'a str) -> Parsed<'a, Value> {
        let name = || want(Wanted::Name, |i| self.name(i));
        let file = |role| (|i| self.wording(i)).map(move |name| Value::File { role, name });
        match &*text::fold(key) {
            "ROOMS" => file(Role::Rooms).parse(input),
            "OBJECTS" => file(Role::Objects).parse(input),
            "TITLE" => (|i| self.wording(i)).map(Value::Title).parse(input),
            "AUTHOR" => (|i| self.wording(i)).map(Value::Author).parse(input),
            "INTRO" => (|i| self.wording(i)).map(Value::Intro).parse(input),
            "IFID" => (|i| self.wording(i)).map(Value::Ifid).parse(input),
            "RELEASE" => (|i| self.wording(i)).map(Value::Release).parse(input),
            "BLURB" => (|i| self.wording(i)).map(Value::Blurb).parse(input),
            "LANGUAGE" => (|i| self.wording(i)).map(Value::Language).parse(input),
            "COVER" => (|i| self.wording(i)).map(Value::Cover).parse(input),
            "MERCY" => (|i| self.wording(i)).map(Value::Mercy).parse(input),
            "TEXT" => (|i| self.wording(i)).map(Value::Markup).parse(input),
            "START" => name().map(Value::Start).parse(input),
            "FLAG" => name().map(Value::Flag).parse(input),
            "CARRY" => want(Wanted::Number, |i| self.number(i)).map(Value::Carry).parse(input),
            "COUNTER" => self.counter(input),
            "LIGHT" => alt((many1(|i| self.need(i)), space.map(|_| Vec::new())))
                .map(|needs| Value::Light(needs.into()))
                .parse(input),
            _ => fail(key, Wanted::Key),
        }
    }

    /// entry = (key ":" value | keyed | named) NL
    pub(in crate::syntax) fn entry(self, input: &'a str) -> Parsed<'a, Entry> {
        let (input, _) = space(input)?;
        let (rest, key) = alpha1(input)?;
        let (rest, value) = if key.eq_ignore_ascii_case("reply") {
            (|i| self.keyed(i)).map(|(key, text)| Value::Reply { key, text }).parse(rest)?
        } else if key.eq_ignore_ascii_case("verb") {
            (|i| self.keyed(i)).map(|(family, verbs)| Value::Verb { family, verbs }).parse(rest)?
        } else if key.eq_ignore_ascii_case("region") {
            let (rest, (name, rooms)) =
                (|i| self.entry_name(i), |i| self.wording(i)).parse(rest)?;
            (rest, Value::Region { name, rooms })
        } else if key.eq_ignore_ascii_case("formerly") {
            let effects = many0(|i| self.effect(i));
            let (rest, (name, effects)) = (|i| self.entry_name(i), effects).parse(rest)?;
            (rest, Value::Formerly { name, effects: effects.into() })
        } else {
            self.value(key, symbol(':').parse(rest)?.0)?
        };
        let entry = Entry { span: self.span_between(input, rest), key: self.span(key), value };
        let (rest, ()) = want(Wanted::End, |i| self.end_of_row(i))(rest)?;
        Ok((rest, entry))
    }

    /// story = heading {entry} blank-line
    pub(in crate::syntax) fn story(self, input: &'a str) -> Parsed<'a, Story> {
        let entries = many0(preceded(|i| self.comment_rows(i), |i| self.entry(i)));
        (|i| self.heading(i), entries, |i| self.end_of_block(i))
            .map(|(_, entries, ())| Story { entries })
            .parse(input)
    }
}
