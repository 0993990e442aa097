//! The values that `is: ware(3)` gives to the parameters of `[kind ware PRICE]`.

use itertools::Itertools;

use super::nature::bad_kind;
use super::{ObjectId, World};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::syntax;
use crate::syntax::ast::{self, Ast, Effect, Form, Need, Number};
use crate::syntax::line::BAD_LINE;
use crate::text::{self, fold};

/// One of the author's kinds, as an object has it.
#[derive(Clone, Debug)]
pub(super) struct OwnKind {
    /// Its index in the tree.
    pub(super) index: usize,
    /// One for each parameter.
    pub(super) values: Vec<Span>,
}

/// A word of an `is:` row, and what stands in the brackets after it.
pub(super) struct KindWord {
    pub(super) word: Span,
    pub(super) values: Vec<Span>,
    pub(super) is_unclosed: bool,
}

pub(super) fn words_of(sources: &Sources, list: Span) -> Vec<KindWord> {
    let file = sources.file_at(list.start);
    let is_gap = |c: char| c == ',' || text::is_space(c);
    let (mut words, mut rest) = (Vec::new(), file.slice(list).trim_start_matches(is_gap));
    while let Some(first) = rest.chars().next() {
        let length = rest[first.len_utf8()..]
            .find(|c| is_gap(c) || c == '(')
            .map_or(rest.len(), |at| at + first.len_utf8());
        let (word, after) = rest.split_at(length);
        let mut read =
            KindWord { word: file.span_of(word), values: Vec::new(), is_unclosed: false };
        rest = after;
        if let Some(inside) = after.trim_start_matches(text::is_space).strip_prefix('(') {
            let (values, after) =
                inside.split_once(')').unwrap_or((inside, &inside[inside.len()..]));
            read.values = sources.items(file.span_of(values)).collect();
            (read.is_unclosed, rest) = (values.len() == inside.len(), after);
        }
        words.extend((!fold(word).is_empty()).then_some(read));
        rest = rest.trim_start_matches(is_gap);
    }
    words
}

impl KindWord {
    /// Why these are not the values that `kind`, or else a standard one, takes.
    pub(super) fn misfit(&self, sources: &Sources, kind: Option<&ast::Kind>) -> Option<Diagnostic> {
        let (name, parameters) =
            (sources.quote(self.word), kind.map_or(&[][..], |it| &it.parameters));
        let names = parameters.iter().map(|&it| sources.quote(it)).join(", ");
        let help = if parameters.is_empty() {
            format!("write `{name}` alone")
        } else {
            format!("write `{name}({names})`, with a number or a name for each")
        };
        if self.is_unclosed {
            return Some(bad_kind(
                self.word,
                format!("the bracket after `{name}` is not closed"),
                &help,
            ));
        }
        let (wanted, given) = (text::count(parameters.len(), "value"), self.values.len());
        let found =
            bad_kind(self.word, format!("`{name}` takes {wanted}, and is given {given}"), &help);
        let found = kind
            .into_iter()
            .fold(found, |found, kind| found.related(kind.heading, "declared here"));
        (given != parameters.len()).then_some(found)
    }
}

impl ast::Kind {
    fn parameter(&self, sources: &Sources, name: &str) -> Option<usize> {
        self.parameters.iter().position(|&it| fold(sources.slice(it)) == fold(name))
    }
}

/// Puts values in the place of parameters, so that findings and references point at the values.
struct Filler<'a> {
    sources: &'a Sources,
    kind: &'a ast::Kind,
    values: &'a [Span],
    faults: Vec<Diagnostic>,
}

impl Filler<'_> {
    fn value(&self, parameter: Span) -> Option<Span> {
        Some(self.values[self.kind.parameter(self.sources, self.sources.slice(parameter))?])
    }

    fn name<'s>(&self, names: impl IntoIterator<Item = &'s mut Span>) {
        names.into_iter().for_each(|name| *name = self.value(*name).unwrap_or(*name));
    }

    fn number(&mut self, number: &mut Number) {
        let (sources, value) = (self.sources, self.value(number.span));
        if let Some(known) = syntax::number(sources.slice(value.unwrap_or(number.span))) {
            number.value = known;
            return;
        }
        let parameter = sources.quote(number.span);
        self.faults.push(match value {
            Some(value) => bad_kind(
                value,
                format!("`{}` is no whole number", sources.quote(value)),
                &format!("give a number for {parameter}"),
            )
            .related(number.span, "it is counted with here"),
            None => Diagnostic::new(
                &BAD_LINE,
                number.span,
                format!("`{parameter}` is no number, and no parameter of this kind"),
            )
            .related(self.kind.heading, "these are its parameters")
            .help("write a whole number, or one of those"),
        });
    }

    fn need(&mut self, need: &mut Need) {
        match need {
            Need::Name { name, place, .. } => self.name([name].into_iter().chain(place)),
            Need::Room { room, .. } => self.name([room]),
            Need::Compare { counter, number, .. } => {
                self.name([counter]);
                self.number(number);
            }
            Need::Either(choices) => choices.iter_mut().for_each(|it| self.need(it)),
        }
    }

    fn line(&mut self, written: &ast::Line) -> ast::Line {
        let (mut line, faults) = (written.clone(), self.faults.len());
        if let Form::Command { destination, .. } = &mut line.form {
            self.name(destination);
        }
        line.needs.iter_mut().for_each(|need| self.need(need));
        for effect in &mut line.effects {
            match effect {
                Effect::Give { name, place } => self.name([name].into_iter().chain(place)),
                Effect::Remove { name } => self.name([name]),
                Effect::Count { counter, number, .. } => {
                    self.name([counter]);
                    self.number(number);
                }
            }
        }
        if self.faults.len() > faults { ast::Line::bare(line.span, Form::Unreadable) } else { line }
    }
}

impl OwnKind {
    /// The kind's lines with these values in them, and what is wrong with the values.
    pub(super) fn lines(&self, sources: &Sources, ast: &Ast) -> (Vec<ast::Line>, Vec<Diagnostic>) {
        let kind = &ast.kinds[self.index];
        let mut filler = Filler { sources, kind, values: &self.values, faults: Vec::new() };
        (kind.lines.iter().map(|line| filler.line(line)).collect(), filler.faults)
    }
}

impl World {
    /// What `this` gives to a parameter of the kind that is written `at` that place.
    pub(crate) fn value_of(&self, this: ObjectId, at: Span, parameter: &str) -> Option<Span> {
        let own =
            self[this].nature.own_kinds.iter().find(|it| self.ast.kinds[it.index].holds(at))?;
        Some(own.values[self.ast.kinds[own.index].parameter(&self.sources, parameter)?])
    }
}
