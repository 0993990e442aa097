//! Resolves each line: its triggers, its destination, its needs and its effects.

pub(super) mod doors;
mod expand;
pub(crate) mod faults;
mod guards;
mod terms;

pub(crate) use expand::STANDARD_KINDS;
use faults::MISPLACED_LINE;

use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{
    Condition, Destination, Effect, Ending, Line, LineId, Location, Need, ObjectId, Origin, Owner,
    Place, Trigger, World, destinations,
};
use crate::diagnostic::{Diagnostic, MOST_FAULTS, Sources, Span};
use crate::syntax::ast::{self, Ast, Form};
use crate::text;

pub(super) struct Resolver<'a> {
    pub(super) world: &'a mut World,
    pub(super) sources: &'a Sources,
    pub(super) ast: &'a Ast,
    skipped: &'a Skipped<'a>,
    /// The object whose kinds are being expanded.
    this: Option<ObjectId>,
    /// Read when they are first needed.
    standard_kinds: Option<Vec<ast::Kind>>,
    /// None in the `[story]` block.
    line: Option<LineId>,
    /// For each kind of name that was misspelt, the names of that kind.
    suggesters: [Option<Suggester<'a>>; 4],
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        world: &'a mut World,
        sources: &'a Sources,
        ast: &'a Ast,
        skipped: &'a Skipped,
    ) -> Self {
        let (this, standard_kinds, line, suggesters) = Default::default();
        Self { world, sources, ast, skipped, this, standard_kinds, line, suggesters }
    }

    pub(super) fn report(&mut self, mut found: Diagnostic) {
        // Only an object's name can put a standard line at fault.
        if let Some(this) = self.this.filter(|_| self.sources.is_in_prelude(found.span())) {
            found.label.span = self.world[this].name;
        }
        if self.world.diagnostics.len() <= MOST_FAULTS {
            self.world.diagnostics.push(found);
        }
    }

    pub(super) fn add_own_lines(
        &mut self,
        owner: Owner,
        written: &[ast::Line],
        origin: impl Fn(u32) -> Origin,
    ) {
        for (at, written) in written.iter().enumerate() {
            self.add(owner, written, origin(at as u32));
        }
    }

    fn add(&mut self, owner: Owner, written: &ast::Line, origin: Origin) {
        self.line = Some(LineId::new(self.world.lines.len()));
        let line = self.resolve(unreadable(owner, origin), written);
        self.world.lines.push(line.unwrap_or_else(|| unreadable(owner, origin)));
    }

    fn resolve(&mut self, mut line: Line, written: &ast::Line) -> Option<Line> {
        match written.form {
            Form::Command { command, destination, .. } => {
                (line.trigger, line.alternatives) = self.triggers(line.owner, command)?;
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
            let effects = self.effects(&written.effects, needs.as_deref().unwrap_or_default());
            (line.needs, line.effects) = (needs?, effects?);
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

    /// None if any is at fault. What is worn is always held: putting a thing on also gives it,
    /// and it comes off before it goes anywhere else.
    pub(super) fn effects(
        &mut self,
        written: &[ast::Effect],
        needs: &[Need],
    ) -> Option<Box<[Effect]>> {
        let resolved: Vec<_> = written.iter().map(|&effect| self.effect(effect)).collect();
        let (world, to_hand) = (&*self.world, Location::Fixed(Place::Held));
        let mut effects = Vec::new();
        for effect in resolved {
            let is_surely_held =
                |it| effects.is_empty() && needs.contains(&Need::that(Condition::held(it)));
            let first = match effect? {
                Effect::Move(object, to) if to != to_hand => {
                    world[object].nature.worn.map(|worn| Effect::Flag(worn, false))
                }
                Effect::Flag(flag, true) => (world[flag].state_of)
                    .filter(|&it| world[it].nature.worn == Some(flag) && !is_surely_held(it))
                    .map(|it| Effect::Move(it, to_hand)),
                _ => None,
            };
            effects.extend(first.into_iter().chain(effect));
        }
        Some(effects.into())
    }

    pub(super) fn misplaced(&mut self, span: Span, message: &str, help: &str) {
        self.report(Diagnostic::new(&MISPLACED_LINE, span, message).help(help));
    }

    fn triggers(&mut self, owner: Owner, command: Span) -> Option<(Trigger, Box<[Trigger]>)> {
        let written = self.sources.slice(command);
        if !self.world.is_story() {
            return Some((self.world.vocabulary.classic_trigger(written), Box::default()));
        }
        let mut triggers = Vec::new();
        for phrase in written.split('|').map(text::trim) {
            let typed = self.typed_form(owner, phrase);
            let Some(trigger) = self.world.vocabulary.story_trigger(&typed) else {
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

fn unreadable(owner: Owner, origin: Origin) -> Line {
    let (alternatives, needs, effects) = Default::default();
    Line {
        owner,
        origin,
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
