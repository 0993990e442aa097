//! Resolves each line: its triggers, its destination, its needs and its effects.

pub(crate) mod faults;
mod terms;

use std::ops::Range;

use faults::MISPLACED_LINE;

use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{
    Condition, Destination, Ending, Line, LineId, Need, Owner, Trigger, World, destinations,
};
use crate::diagnostic::{Diagnostic, MOST_FAULTS, Sources, Span};
use crate::syntax::ast::{self, Form};
use crate::text;

pub(super) struct Resolver<'a> {
    pub(super) world: &'a mut World,
    pub(super) sources: &'a Sources,
    skipped: &'a Skipped<'a>,
    /// None in the `[story]` block.
    line: Option<LineId>,
    /// For each kind of name that was misspelt, the names of that kind.
    suggesters: [Option<Suggester<'a>>; 4],
}

impl<'a> Resolver<'a> {
    pub(super) fn new(world: &'a mut World, sources: &'a Sources, skipped: &'a Skipped) -> Self {
        Self { world, sources, skipped, line: None, suggesters: Default::default() }
    }

    pub(super) fn report(&mut self, found: Diagnostic) {
        if self.world.diagnostics.len() <= MOST_FAULTS {
            self.world.diagnostics.push(found);
        }
    }

    /// Adds the lines of one room or object, and returns where they lie.
    pub(super) fn block(&mut self, owner: Owner, written: &[ast::Line]) -> Range<u32> {
        let first = self.world.lines.len() as u32;
        for written in written {
            self.line = Some(LineId::new(self.world.lines.len()));
            let line = self.resolve(owner, written);
            self.world.lines.push(line.unwrap_or_else(|| unreadable(owner)));
        }
        first..self.world.lines.len() as u32
    }

    fn resolve(&mut self, owner: Owner, written: &ast::Line) -> Option<Line> {
        let mut line = unreadable(owner);
        match written.form {
            Form::Command { command, destination, .. } => {
                (line.trigger, line.alternatives) = self.triggers(command)?;
                let resolve = |span| destinations::resolve(self.world, self.sources.slice(span));
                line.destination = destination.map_or(Destination::Stay, resolve);
            }
            Form::Remark => (line.trigger, line.destination) = (Trigger::Remark, Destination::Stay),
            Form::Ending => {
                (line.trigger, line.destination) =
                    (Trigger::Forced, Destination::End(Ending::Exit));
            }
            Form::Unreadable => return None,
        }
        if !written.needs.is_empty() || !written.effects.is_empty() {
            let needs = self.needs(&written.needs);
            let effects: Vec<_> = written.effects.iter().map(|&it| self.effect(it)).collect();
            (line.needs, line.effects) = (needs?, effects.into_iter().collect::<Option<_>>()?);
        }
        let Some((message, help)) = misplacement(&line) else { return Some(line) };
        self.misplaced(written.span, message, help);
        None
    }

    /// None if any is at fault. Each fault is reported.
    pub(super) fn needs(&mut self, written: &[ast::Need]) -> Option<Box<[Need]>> {
        let needs: Vec<_> = written.iter().map(|&need| self.need(need)).collect();
        needs.into_iter().collect()
    }

    pub(super) fn misplaced(&mut self, span: Span, message: &str, help: &str) {
        self.report(Diagnostic::new(&MISPLACED_LINE, span, message).help(help));
    }

    fn triggers(&mut self, command: Span) -> Option<(Trigger, Box<[Trigger]>)> {
        let written = self.sources.slice(command);
        if !self.world.is_story() {
            return Some((self.world.vocabulary.classic_trigger(written), Box::default()));
        }
        let mut triggers = Vec::new();
        for phrase in written.split('|').map(text::trim) {
            let Some(trigger) = self.world.vocabulary.story_trigger(phrase) else {
                let span = self.sources.file_at(command.start).span_of(phrase);
                let help = "a `*` ends a phrase, as in `ASK HOB *`; write out what follows it here";
                self.misplaced(span, "a `*` stands in the middle of this phrase", help);
                return None;
            };
            triggers.push(trigger);
        }
        Some((*triggers.first()?, triggers[1..].into()))
    }
}

fn unreadable(owner: Owner) -> Line {
    let (alternatives, needs, effects) = Default::default();
    Line {
        owner,
        trigger: Trigger::Unreadable,
        alternatives,
        destination: Destination::Broken,
        needs,
        effects,
    }
}

/// The message and the help.
fn misplacement(line: &Line) -> Option<(&'static str, &'static str)> {
    let is_automatic = |it| matches!(it, Trigger::Forced | Trigger::EachTurn | Trigger::Dark);
    let tests_dark = || line.needs.iter().any(|need| need.condition == Condition::Dark);
    Some(match (line.trigger, line.owner) {
        _ if !line.alternatives.is_empty() && line.triggers().any(is_automatic) => {
            ("a line that fires by itself takes no alternatives", "write it as two lines")
        }
        (Trigger::Forced, Owner::Object(_)) => {
            ("an object has no FORCED lines", "use `EACH_TURN`, or move this line to a room")
        }
        (Trigger::Dark, Owner::Object(_)) => (
            "an object has no DARK lines",
            "move it to room `*`, with a need such as `/CLOAK@NEAR`",
        ),
        (Trigger::Dark, _) if line.takes_a_turn() => (
            "a DARK line has no destination or effect",
            "to make something happen in the dark, write `EACH_TURN: /DARK` and the rest",
        ),
        (Trigger::Dark, _) if tests_dark() => {
            ("a DARK line cannot test DARK", "this line is what decides that; remove the need")
        }
        _ => return None,
    })
}
