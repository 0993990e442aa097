//! Resolves each line: its triggers, its destination, its needs and its effects.

mod cases;
mod company;
pub(super) mod doors;
mod expand;
pub(crate) mod faults;
mod guards;
mod relay;
mod routes;
mod scenery;
mod terms;
mod travellers;

use cases::{Case, Formula, MOST_CASES, Overlap};
pub(crate) use expand::STANDARD_KINDS;
use faults::MISPLACED_LINE;

use super::skipped::Skipped;
use super::suggest::Suggester;
use super::{
    Condition, Destination, Effect, Ending, Expansion, Line, LineId, Location, Need, ObjectId,
    Origin, Owner, Place, Trigger, World, destinations,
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
    /// The holders that may ever be carried. Found when they are first needed.
    bags: Option<Vec<ObjectId>>,
    /// The names of each piece of scenery in the room whose lines are being added.
    scenery: Vec<Vec<Vec<String>>>,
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
        let (this, standard_kinds, bags, scenery, line, suggesters) = Default::default();
        Self { world, sources, ast, skipped, this, standard_kinds, bags, scenery, line, suggesters }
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
        for at in self.order_of(written) {
            self.add(owner, &written[at], origin(at as u32));
        }
    }

    fn add(&mut self, owner: Owner, written: &ast::Line, origin: Origin) {
        self.line = Some(LineId::new(self.world.lines.len()));
        if self.resolve(unreadable(owner, origin), written).is_none() {
            self.world.lines.push(unreadable(owner, origin));
        }
    }

    /// Adds the lines that `written` stands for. None if it is at fault.
    fn resolve(&mut self, mut line: Line, written: &ast::Line) -> Option<()> {
        line.destination = Destination::Stay;
        match written.form {
            Form::Command { command, destination, .. } => {
                (line.trigger, line.alternatives) = self.triggers(line.owner, command)?;
                let resolve = |span| destinations::resolve(self.world, self.sources.slice(span));
                line.destination = destination.map_or(Destination::Stay, resolve);
            }
            Form::Scenery { names } => {
                (line.trigger, line.alternatives) = self.looks_at(line.owner, names)?
            }
            Form::Remark => line.trigger = Trigger::Remark,
            Form::Ending => {
                (line.trigger, line.destination) =
                    (Trigger::Forced, Destination::End(Ending::Exit));
            }
            Form::Clue | Form::Unreadable => return None,
        }
        let mut choices = None;
        if !written.needs.is_empty() || !written.effects.is_empty() {
            let formula = self.formula(&written.needs);
            let plain = formula.as_ref().and_then(Formula::plain);
            let effects = self.effects(&written.effects, plain.as_deref().unwrap_or_default());
            let (formula, overlap) = (formula?, Overlap::for_trigger(line.trigger));
            line.effects = effects?;
            match plain {
                Some(needs) => line.needs = needs.into(),
                None => choices = Some(self.cases(written.span, &formula, overlap)?),
            }
        }
        let needs = line.needs.iter().chain(choices.iter().flatten().flatten());
        if let Some((message, help)) = misplacement(&line, needs) {
            self.misplaced(written.span, message, help);
            return None;
        }
        let Some(cases) = choices else {
            self.world.lines.push(line);
            return Some(());
        };
        if !matches!(line.origin, Origin::Expansion(_)) {
            line.origin = self.world.expand(Expansion::written(written.clone(), None));
        }
        let copies = self.world.for_each_case(line, written, cases);
        self.world.lines.extend(copies);
        Some(())
    }

    /// None if any is at fault. Each fault is reported.
    fn formula(&mut self, written: &[ast::Need]) -> Option<Formula> {
        let parts: Vec<_> = written.iter().map(|need| self.need(need)).collect();
        parts.into_iter().collect::<Option<_>>().map(Formula::All)
    }

    fn cases(&mut self, span: Span, formula: &Formula, overlap: Overlap) -> Option<Vec<Case>> {
        let (message, help) = match formula.cases(overlap) {
            Some(cases) if !cases.is_empty() => return Some(cases),
            Some(_) => ("these needs can never hold together".into(), "remove one of them"),
            None => (
                format!("these needs come to more than the limit of {MOST_CASES} cases"),
                "let an earlier line set a flag for some of them",
            ),
        };
        self.misplaced(span, &message, help);
        None
    }

    /// The cases in which the needs of an entry hold.
    pub(super) fn needs(&mut self, span: Span, written: &[ast::Need]) -> Option<Vec<Case>> {
        let formula = self.formula(written)?;
        formula
            .plain()
            .map(|needs| vec![needs])
            .or_else(|| self.cases(span, &formula, Overlap::Allowed))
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
        let (mut triggers, mut by_other_names) = (Vec::new(), Vec::new());
        for phrase in written.split('|').map(text::trim) {
            let typed = self.typed_form(owner, command, phrase);
            let Some(trigger) = self.world.vocabulary.story_trigger(&typed) else {
                let span = self.sources.file_at(command.start).span_of(phrase);
                let help = "a `*` ends a phrase, as in `ASK HOB *`; write out what follows it here";
                self.misplaced(span, "a `*` stands in the middle of this phrase", help);
                return None;
            };
            triggers.push(trigger);
            by_other_names.extend(self.by_other_names(&typed));
        }
        for trigger in
            by_other_names.iter().filter_map(|it| self.world.vocabulary.story_trigger(it))
        {
            if !triggers.contains(&trigger) {
                triggers.push(trigger);
            }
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
fn misplacement<'n>(
    line: &Line,
    mut needs: impl Iterator<Item = &'n Need>,
) -> Option<(&'static str, &'static str)> {
    let is_automatic = |it| matches!(it, Trigger::Forced | Trigger::EachTurn | Trigger::Dark);
    let mut tests_dark = || needs.any(|need| need.condition == Condition::Dark);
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
