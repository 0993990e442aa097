//! The rules for rooms, objects, synonyms and the one-file form.

use itertools::{Either, Itertools};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while, take_while1};
use nom::character::complete::char;
use nom::combinator::{all_consuming, eof, not, opt, recognize, verify};
use nom::multi::{fold_many0, many0, many0_count, many1};
use nom::sequence::{preceded, terminated};

use super::{
    Grammar, Parsed, Wanted, is_blank, newline, rest_of_row, space, split_comment, symbol, want,
};
use crate::diagnostic::Span;
use crate::syntax::ast::{Form, Kind, Line, Object, Property, Room, Row, Synonym};
use crate::text;

/// A row that is not blank, trimmed.
fn row(input: &str) -> Parsed<'_, &str> {
    verify(terminated(rest_of_row, newline).map(text::trim), |row: &str| !row.is_empty())
        .parse(input)
}

fn blank_line(input: &str) -> Parsed<'_, &str> {
    preceded((not(eof), space), newline).parse(input)
}

pub(in crate::syntax) fn is_separator(row: &str) -> bool {
    let after = || text::trim(row.trim_start_matches('-'));
    row.starts_with("-----") && (after().is_empty() || after().starts_with('#'))
}

/// synonym = side "=" side
pub(in crate::syntax) fn synonym(row: &str) -> Parsed<'_, (&str, &str)> {
    let side = || {
        let side = verify(take_while1(|c| c != '=').map(text::trim), |side: &str| !side.is_empty());
        want(Wanted::Word, side)
    };
    (side(), want(Wanted::Equals, char('=')), side(), want(Wanted::End, eof))
        .map(|(word, _, meaning, _)| (word, meaning))
        .parse(row)
}

/// A cell of the one-file form.
fn cell(input: &str) -> Parsed<'_, &str> {
    let cell = take_while1(|c| !matches!(c, '\t' | '\n' | '\r'));
    verify(cell, |cell: &str| text::trim(cell) == cell && !cell.contains('#')).parse(input)
}

/// The three sections of the one-file form. A row of exits opens with the id of its room.
pub(in crate::syntax) struct Table {
    pub(in crate::syntax) rooms: Vec<Room>,
    pub(in crate::syntax) exits: Vec<(Span, Vec<Line>)>,
    pub(in crate::syntax) objects: Vec<Object>,
}

impl<'a> Grammar<'a> {
    pub(super) fn comment_rows(self, input: &'a str) -> Parsed<'a, ()> {
        many0_count((|i| self.comment(i), newline)).map(drop).parse(input)
    }

    /// What may stand between two blocks.
    pub(in crate::syntax) fn gap(self, input: &'a str) -> Parsed<'a, ()> {
        many0_count(alt((blank_line, preceded(|i| self.comment(i), newline))))
            .map(drop)
            .parse(input)
    }

    /// A blank line, or the end of the file.
    pub(super) fn end_of_block(self, input: &'a str) -> Parsed<'a, ()> {
        (|i| self.comment_rows(i), space, newline).map(drop).parse(input)
    }

    /// A row without its comment.
    fn content(self, input: &'a str) -> Parsed<'a, &'a str> {
        let is_content = |row: &str| !row.starts_with('#') && !is_separator(row);
        let (rest, row) = verify(row, is_content).parse(input)?;
        let (content, comment) = split_comment(row);
        self.comments.borrow_mut().extend(comment.map(|comment| self.span(comment)));
        Ok((rest, content))
    }

    /// separator = "-----" {"-"} NL
    fn separator(self, input: &'a str) -> Parsed<'a, Span> {
        let dashes = recognize((tag("-----"), take_while(|c| c == '-')));
        terminated(preceded(space, dashes), |i| self.end_of_row(i))
            .map(|dashes| self.span(dashes))
            .parse(input)
    }

    /// {line}, up to a blank one
    fn lines(self, mut input: &'a str) -> Parsed<'a, Vec<Line>> {
        let mut lines = Vec::new();
        loop {
            if !input.starts_with(|c: char| c.is_ascii_alphanumeric()) {
                if let Ok((rest, ())) = self.end_of_block(input) {
                    // Shrinking in place would leave a hole in the heap for each room.
                    lines = Vec::from_iter(lines.drain(..));
                    return Ok((rest, lines));
                }
                (input, ()) = self.comment_rows(input)?;
            }
            let (rest, line) = self.line(input)?;
            lines.push(line);
            input = rest;
        }
    }

    /// room = id NL title NL {description-line NL} separator {line}
    pub(in crate::syntax) fn room(
        self,
        input: &'a str,
        is_prose: impl Fn(&str) -> bool,
    ) -> Parsed<'a, Room> {
        let title = verify(row, |row: &str| !is_separator(row));
        let description = fold_many0(
            verify(row, |row: &str| !is_separator(row) && is_prose(row)),
            || None,
            |above: Option<Span>, row| Some(above.unwrap_or(self.span(row)).to(self.span(row))),
        );
        (|i| self.content(i), title, description, |i| self.separator(i), |i| self.lines(i))
            .map(|(id, name, description, separator, lines)| Room {
                id: self.span(id),
                name: self.span(name),
                description: description.unwrap_or(Span::at(self.span(name).end)),
                separator: Some(separator),
                lines,
            })
            .parse(input)
    }

    /// row = property ":" any text {need}, given without its comment
    pub(in crate::syntax) fn object_row(self, content: &'a str) -> Option<Row> {
        let (key, value) = content.split_once(':').filter(|_| self.is_story)?;
        let (key, value) = (text::trim(key), text::trim(value));
        let &(_, property) = Property::ALL.iter().find(|it| it.0.eq_ignore_ascii_case(key))?;
        let takes_needs = matches!(property, Property::Route | Property::Follows);
        let (value, needs) =
            value.split_at(value.find('/').filter(|_| takes_needs).unwrap_or(value.len()));
        let needs = all_consuming(many0(|i| self.need(i))).parse(needs).ok().map(|it| it.1.into());
        let [span, key, value] = [content, key, text::trim(value)].map(|it| self.span(it));
        Some(Row { span, key, property, value, needs })
    }

    /// kind-heading = "\[kind" word {parameter} "\]", which gives a kind without lines
    pub(in crate::syntax) fn kind_heading(self, input: &'a str) -> Parsed<'a, Kind> {
        let (input, _) = verify(space, |_: &str| self.is_story).parse(input)?;
        let opening = (char('['), space, tag_no_case("kind"), take_while1(is_blank));
        let word =
            || take_while1(|c| !text::is_space(c) && c != ']' && c != ',').map(|it| self.span(it));
        let parameters = many0(preceded((opt(symbol(',')), space), word()));
        let (rest, (_, name, parameters, _)) =
            (opening, word(), parameters, symbol(']')).parse(input)?;
        let heading = self.span_between(input, rest);
        Ok((self.end_of_row(rest)?.0, Kind { heading, name, parameters, lines: Vec::new() }))
    }

    /// kind = kind-heading NL \[separator\] {line}
    fn kind(self, input: &'a str) -> Parsed<'a, Kind> {
        let (rest, kind) =
            terminated(|i| self.kind_heading(i), opt(|i| self.separator(i))).parse(input)?;
        let (rest, lines) =
            Self { has_parameters: !kind.parameters.is_empty(), ..self }.lines(rest)?;
        Ok((rest, Kind { lines, ..kind }))
    }

    /// object = name NL description NL place NL {row NL} \[separator {line}\]
    fn object(self, input: &'a str) -> Parsed<'a, Object> {
        let description = verify(row, |row: &str| !row.starts_with('#') && !is_separator(row));
        let own = (verify(|i| self.separator(i), |_| self.is_story), |i| self.lines(i));
        let end = alt((own.map(Some), (|i| self.end_of_block(i)).map(|()| None)));
        let rows = many0(preceded(
            |i| self.comment_rows(i),
            (|i| self.content(i)).map_opt(|content| self.object_row(content)),
        ));
        (|i| self.content(i), description, |i| self.content(i), rows, end)
            .map(|(name, description, place, rows, own)| {
                let (separator, lines) = own.unzip();
                let [name, description, place] = [name, description, place].map(|it| self.span(it));
                let plain = Object::plain(name, description, Some(place));
                Object { rows, separator, lines: lines.unwrap_or_default(), ..plain }
            })
            .parse(input)
    }

    /// objects = {kind | object}
    pub(in crate::syntax) fn objects(self, input: &'a str) -> Parsed<'a, (Vec<Object>, Vec<Kind>)> {
        let object = preceded(not(|i| self.kind_heading(i)), |i| self.object(i));
        let block = alt(((|i| self.kind(i)).map(Either::Right), object.map(Either::Left)));
        let blocks = many0(terminated(block, |i| self.gap(i)));
        all_consuming(preceded(|i| self.gap(i), blocks))
            .map(|blocks| blocks.into_iter().partition_map(|block| block))
            .parse(input)
    }

    /// synonyms = {synonym NL}
    pub(in crate::syntax) fn synonyms(self, input: &'a str) -> Parsed<'a, Vec<Synonym>> {
        let pair = (|i| self.content(i))
            .and_then(synonym)
            .map(|(word, meaning)| Synonym { word: self.span(word), meaning: self.span(meaning) });
        let synonyms = many0(terminated(pair, |i| self.gap(i)));
        all_consuming(preceded(|i| self.gap(i), synonyms)).parse(input)
    }

    /// triple = cell TAB cell TAB cell NL
    fn triple(self, input: &'a str) -> Parsed<'a, [Span; 3]> {
        (cell, char('\t'), cell, char('\t'), cell, newline)
            .map(|(first, _, second, _, third, _)| [first, second, third].map(|it| self.span(it)))
            .parse(input)
    }

    /// exit = word TAB target
    pub(in crate::syntax) fn exit(self, word: &'a str, target: &'a str) -> Parsed<'a, Line> {
        all_consuming(take_while1(|c| !text::is_space(c))).parse(word)?;
        let (rest, (destination, needs)) = all_consuming(|i| self.target(i)).parse(target)?;
        let command = self.span(word);
        let form = Form::Command { command, colon: false, destination: Some(destination) };
        Ok((rest, Line { needs: needs.into(), ..Line::bare(command.to(self.span(target)), form) }))
    }

    /// exits = id {TAB exit} NL
    fn exits(self, input: &'a str) -> Parsed<'a, (Span, Vec<Line>)> {
        let exit = (preceded(char('\t'), cell), preceded(char('\t'), cell))
            .map_opt(|(word, target)| Some(self.exit(word, target).ok()?.1));
        terminated((cell.map(|id| self.span(id)), many0(exit)), newline).parse(input)
    }

    /// table = {triple} blank-line {exits} \[blank-line {triple}\]
    pub(in crate::syntax) fn table(self, input: &'a str) -> Parsed<'a, Table> {
        let room = (|i| self.triple(i)).map(|[id, name, description]| Room {
            id,
            name,
            description,
            separator: None,
            lines: vec![],
        });
        let object = (|i| self.triple(i))
            .map(|[name, description, place]| Object::plain(name, description, Some(place)));
        let objects = opt(preceded(blank_line, many0(object)));
        let sections = (many1(room), blank_line, many1(|i| self.exits(i)), objects);
        all_consuming(terminated(sections, many0_count(blank_line)))
            .map(|(rooms, _, exits, objects)| Table {
                rooms,
                exits,
                objects: objects.unwrap_or_default(),
            })
            .parse(input)
    }
}
