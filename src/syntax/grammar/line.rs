//! The rules for a line below a separator.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{cut, not, opt, peek, recognize, value, verify};
use nom::multi::{many0, many0_count};
use nom::sequence::{delimited, preceded, terminated};

use super::{Grammar, Parsed, Wanted, fail, is_blank, space, symbol, want};
use crate::diagnostic::Span;
use crate::syntax::ast::{Comparison, Effect, Form, Line, Need, Operator};
use crate::text::{self, is_space};

pub(in crate::syntax) const QUOTES: [char; 3] = ['"', '“', '”'];

fn comparison(input: &str) -> Parsed<'_, Comparison> {
    let comparisons = alt((
        value(Comparison::Unequal, tag("!=")),
        value(Comparison::AtMost, tag("<=")),
        value(Comparison::AtLeast, tag(">=")),
        value(Comparison::Below, tag("<")),
        value(Comparison::Above, tag(">")),
        value(Comparison::Equal, tag("=")),
    ));
    preceded(space, comparisons).parse(input)
}

fn operator(input: &str) -> Parsed<'_, Operator> {
    let operators = alt((
        value(Operator::Add, tag("+=")),
        value(Operator::Subtract, tag("-=")),
        value(Operator::Set, tag("=")),
    ));
    preceded(space, operators).parse(input)
}

fn ends_word(c: char) -> bool {
    matches!(c, ':' | '/' | '"' | '“' | '”') || is_space(c)
}

/// Where a text that is open at the start of `inside` ends, within this row.
fn closing_quote(inside: &str, row: (usize, &str)) -> Option<(usize, usize)> {
    let (start, row) = row;
    let closes = |&(at, quote): &(usize, &str)| {
        let after = &row[at + quote.len()..];
        let next = after.trim_start_matches(is_space);
        let is_last = next.is_empty() || (next.starts_with('#') && next.len() < after.len());
        // A curly quote may only close a quotation within the text.
        let is_inner = || {
            let before = &inside[..start + at];
            quote == "”" && before.rfind('“') > before.rfind('”')
        };
        is_last && !is_inner()
    };
    let (at, quote) = row.match_indices(QUOTES).find(closes)?;
    Some((start + at, start + at + quote.len()))
}

impl<'a> Grammar<'a> {
    /// word = any run of characters but space, ":", "/" and quotes, not starting with "#"
    fn word(self, input: &'a str) -> Parsed<'a, &'a str> {
        let letter = |c: char| !(ends_word(c) || (self.is_story && c == '|'));
        verify(take_while1(letter), |word: &str| !word.starts_with('#')).parse(input)
    }

    /// A word of a name. In a story it ends at "@" and at an operator.
    pub(super) fn name_word(self, input: &'a str) -> Parsed<'a, &'a str> {
        if !self.is_story {
            return self.word(input);
        }
        let ends = |&(at, c): &(usize, char)| {
            ends_word(c)
                || matches!(c, '|' | '@' | '=' | '<' | '>')
                || (matches!(c, '!' | '+' | '-') && input[at + 1..].starts_with('='))
        };
        let length = input.char_indices().find(ends).map_or(input.len(), |(at, _)| at);
        let (_, word) = self.word(&input[..length])?;
        Ok((&input[length..], word))
    }

    /// A word that an operator follows: the start of an effect on a counter.
    fn counter_and_operator(self, input: &'a str) -> Parsed<'a, (&'a str, Operator)> {
        let counter = verify(|i| self.name_word(i), |_: &str| self.is_story);
        (preceded(space, counter), operator).parse(input)
    }

    /// name = word {word}, up to an effect
    pub(super) fn name(self, input: &'a str) -> Parsed<'a, Span> {
        let further = (
            take_while1(is_blank),
            not(one_of("+-")),
            not(|i| self.counter_and_operator(i)),
            |i| self.name_word(i),
        );
        let name = recognize((|i| self.name_word(i), many0_count(further)));
        preceded(space, name).map(|name| self.span(name)).parse(input)
    }

    /// "@" place
    fn at_place(self, input: &'a str) -> Parsed<'a, Span> {
        let at = verify(symbol('@'), |_| self.is_story);
        preceded(at, want(Wanted::Place, |i| self.name(i))).parse(input)
    }

    /// need = "/" test {"|" test}
    pub(super) fn need(self, input: &'a str) -> Parsed<'a, Need> {
        let bar = verify(symbol('|'), |_| self.is_story);
        let (rest, (first, mut others)) =
            (preceded(symbol('/'), |i| self.test(i)), many0(preceded(bar, |i| self.test(i))))
                .parse(input)?;
        if others.is_empty() {
            return Ok((rest, first));
        }
        others.insert(0, first);
        Ok((rest, Need::Either(others.into())))
    }

    /// test = \["!"\] (name \["@" place\] | "@" room) | counter comparison amount
    fn test(self, input: &'a str) -> Parsed<'a, Need> {
        let (input, negated) = opt(symbol('!')).parse(input)?;
        let negated = negated.is_some();
        let room = (|i| self.at_place(i)).map(|room| Need::Room { negated, room });
        let counter = verify(|i| self.name_word(i), |_: &str| self.is_story && !negated);
        let compare = (preceded(space, counter), comparison, |i| self.amount(i)).map(
            |(counter, comparison, number)| Need::Compare {
                counter: self.span(counter),
                comparison,
                number,
            },
        );
        let name = (want(Wanted::Name, |i| self.name(i)), opt(|i| self.at_place(i)))
            .map(|(name, place)| Need::Name { negated, name, place });
        alt((room, compare, name)).parse(input)
    }

    /// effect = "+" name \["@" place\] | "-" name | counter operator amount
    pub(super) fn effect(self, input: &'a str) -> Parsed<'a, Effect> {
        let name = || want(Wanted::Name, |i| self.name(i));
        let give = preceded(symbol('+'), (name(), opt(|i| self.at_place(i))))
            .map(|(name, place)| Effect::Give { name, place });
        let remove = preceded(symbol('-'), name()).map(|name| Effect::Remove { name });
        let count = (|i| self.counter_and_operator(i), |i| self.amount(i)).map(
            |((counter, operator), number)| Effect::Count {
                counter: self.span(counter),
                operator,
                number,
            },
        );
        alt((give, remove, count)).parse(input)
    }

    /// text = '"' anything '"', up to the first quote that only space or a comment follows
    pub(super) fn text(self, input: &'a str) -> Parsed<'a, Span> {
        let (inside, _) = preceded(space, one_of(QUOTES.as_slice())).parse(input)?;
        let runs_on = |&(start, row): &(usize, &str)| {
            start == 0 || (self.is_story && !text::trim(row).is_empty())
        };
        let closed =
            text::lines(inside).take_while(runs_on).find_map(|row| closing_quote(inside, row));
        // Otherwise the last quote of the row closes it, and what follows is the mistake.
        let last_quote = || {
            let (at, quote) = text::lines(inside).next()?.1.rmatch_indices(QUOTES).next()?;
            Some((at, at + quote.len()))
        };
        match closed.or_else(last_quote) {
            Some((end, after)) => Ok((&inside[after..], self.span(&inside[..end]))),
            None => fail(input, Wanted::ClosingQuote),
        }
    }

    /// phrase = word {word}; in a classic world, two words at most
    fn phrase(self, input: &'a str) -> Parsed<'a, &'a str> {
        let further = || preceded(space, |i| self.word(i));
        if self.is_story {
            recognize((further(), many0_count(further()))).parse(input)
        } else {
            recognize((further(), opt(further()))).parse(input)
        }
    }

    /// command = \[phrase {"|" phrase}\] ":" | word
    fn command(self, input: &'a str) -> Parsed<'a, (&'a str, bool)> {
        if let Some(rest) = input.strip_prefix(':').filter(|_| self.is_story) {
            return Ok((rest, (&input[..0], true)));
        }
        let bar = verify(symbol('|'), |_| self.is_story);
        let alternative = (bar, want(Wanted::Phrase, |i| self.phrase(i)));
        let phrases = recognize((|i| self.phrase(i), many0_count(alternative)));
        let with_colon = terminated(phrases, symbol(':')).map(|phrases| (phrases, true));
        alt((with_colon, (|i| self.word(i)).map(|word| (word, false)))).parse(input)
    }

    /// destination = name, which does not look like an effect
    pub(in crate::syntax) fn destination(self, input: &'a str) -> Parsed<'a, Span> {
        let is_no_effect = |name: &Span| {
            let name = self.file.slice(*name);
            !name.starts_with('+') && name.strip_prefix('-').is_none_or(text::is_number)
        };
        preceded(not(|i| self.counter_and_operator(i)), verify(|i| self.name(i), is_no_effect))
            .parse(input)
    }

    /// What opens a row that has a text and no command: nothing, "?", or "\[" names "\]".
    fn marker(self, input: &'a str) -> Parsed<'a, Form> {
        let quote = || peek((space, one_of(QUOTES.as_slice())));
        let goes_on = || alt((quote().map(drop), peek(symbol('/')).map(drop)));
        let names = take_while(|c| !matches!(c, ']' | '\n' | '\r'));
        let scenery = delimited(char('['), names, (char(']'), goes_on()));
        let scenery = scenery.map(|names| Form::Scenery { names: self.span(names) });
        let of_a_story = alt((scenery, value(Form::Clue, (char('?'), quote()))));
        alt((value(Form::Remark, goes_on()), verify(of_a_story, |_| self.is_story))).parse(input)
    }

    /// remark = {need} text; scenery = "\[" names "\]" remark; clue = "?" text
    fn remark(self, input: &'a str) -> Parsed<'a, Line> {
        let text = want(Wanted::Text, |i| self.text(i));
        let (rest, (form, needs, text)) =
            (|i| self.marker(i), many0(|i| self.need(i)), text).parse(input)?;
        let bare = Line::bare(self.span_between(input, rest), form);
        Ok((rest, Line { needs: needs.into(), text: Some(text), ..bare }))
    }

    /// motion = command \[destination\] {need} {effect} \[text\]
    fn motion(self, input: &'a str) -> Parsed<'a, Line> {
        let (rest, (command, colon)) = cut(|i| self.command(i)).parse(input)?;
        let (mut rest, destination) = if self.is_story && colon {
            opt(|i| self.destination(i)).parse(rest)?
        } else {
            want(Wanted::Destination, |i| self.destination(i)).map(Some).parse(rest)?
        };
        let form = Form::Command { command: self.span(command), colon, destination };
        let mut line = Line::bare(Span::default(), form);
        // Nearly every line of a large world ends at its destination.
        if !rest.starts_with('\n') {
            let (after, (needs, effects, text)) =
                (many0(|i| self.need(i)), many0(|i| self.effect(i)), opt(|i| self.text(i)))
                    .parse(rest)?;
            (rest, line) =
                (after, Line { needs: needs.into(), effects: effects.into(), text, ..line });
        }
        Ok((rest, Line { span: self.span_between(input, rest), ..line }))
    }

    /// line = (motion | remark | scenery | clue) NL
    pub(in crate::syntax) fn line(self, input: &'a str) -> Parsed<'a, Line> {
        let (input, _) = space(input)?;
        let is_remark = !input.starts_with(char::is_alphanumeric) && self.marker(input).is_ok();
        let (rest, line) = if is_remark { self.remark(input)? } else { self.motion(input)? };
        let (rest, ()) = want(Wanted::End, |i| self.end_of_row(i))(rest)?;
        Ok((rest, line))
    }

    /// target = destination {need}, a cell of the one-file form
    pub(in crate::syntax) fn target(self, input: &'a str) -> Parsed<'a, (Span, Vec<Need>)> {
        (|i| self.destination(i), many0(|i| self.need(i))).parse(input)
    }
}
