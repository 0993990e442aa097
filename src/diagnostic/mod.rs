//! Findings about a world: what is wrong, where, and the way out.

mod lint;
mod render;
mod source;

use itertools::Itertools;
pub use lint::Severity;
pub(crate) use lint::{Circumstance, Example, Lint};
pub(crate) use render::render;
pub(crate) use source::{Condition, Role, SourceFile, Sources, Span};

const TO_SEE_IT: &str = "to see it: ";

/// Past so many faults, a world is not read any further.
pub(crate) const MOST_FAULTS: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) span: Span,
    pub(crate) text: String,
}

/// An edit that an editor can offer.
#[derive(Clone, Debug)]
pub(crate) enum Fix {
    /// Put this text in the place of the diagnostic's span.
    Replace(String),
    /// Declare the room that the span names.
    CreateRoom,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) lint: &'static Lint,
    pub(crate) message: String,
    pub(crate) label: Label,
    pub(crate) related: Vec<Label>,
    pub(crate) help: Option<String>,
    /// The room id or object name concerned, as it is written.
    pub(crate) subject: Option<String>,
    /// Leads from the start to the finding, with seed 0.
    pub(crate) commands: Option<Vec<String>>,
    pub(crate) fixes: Vec<Fix>,
    /// Another finding counts this one, so a person need not read both.
    pub(crate) subsumed: bool,
    /// The finding before it is about the same region, and allowing that one allows this.
    pub(crate) follows: bool,
}

impl Diagnostic {
    pub(crate) fn new(lint: &'static Lint, span: Span, message: impl Into<String>) -> Self {
        Self {
            lint,
            message: message.into(),
            label: Label { span, text: String::new() },
            related: Vec::new(),
            help: None,
            subject: None,
            commands: None,
            fixes: Vec::new(),
            subsumed: false,
            follows: false,
        }
    }

    pub(crate) fn label(mut self, text: impl Into<String>) -> Self {
        self.label.text = text.into();
        self
    }

    pub(crate) fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push(Label { span, text: text.into() });
        self
    }

    /// Adds a sentence to the help.
    pub(crate) fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(self.help.map_or_else(String::new, |help| help + "\n") + &text.into());
        self
    }

    pub(crate) fn subject(mut self, subject: &str) -> Self {
        self.subject = Some(crate::text::clip(subject, 1000));
        self
    }

    /// Adds the commands that lead here, all of them.
    pub(crate) fn witness(self, commands: Vec<String>) -> Self {
        self.witness_told_as(commands.clone(), &commands)
    }

    /// The same, but a person reads the steps that are `told`.
    pub(crate) fn witness_told_as(mut self, commands: Vec<String>, told: &[String]) -> Self {
        let help = match told {
            [] => "it happens before the first prompt".into(),
            all if all == commands => format!("{TO_SEE_IT}{}", all.iter().join(", ")),
            folded => format!(
                "{TO_SEE_IT}{}; `--format json` has all {} commands",
                folded.iter().join(", "),
                commands.len()
            ),
        };
        self.commands = Some(commands);
        self.help(help)
    }

    pub(crate) fn fix(mut self, fix: Fix) -> Self {
        self.fixes.push(fix);
        self
    }

    /// Offers `name` in the place of the span.
    pub(crate) fn did_you_mean(self, name: &str) -> Self {
        let help = format!("did you mean `{}`?", crate::text::brief(name));
        self.help(help).fix(Fix::Replace(name.into()))
    }

    /// Counts the rooms behind this fault, which are then not reported again.
    pub(crate) fn count_cut_off(&mut self, rooms: usize) {
        self.message += &format!("; this cuts off {}", crate::text::count(rooms, "room"));
    }

    /// The message, the label and the help, for where the source is in view already.
    pub(crate) fn in_full(&self) -> String {
        let parts = [&*self.message, &self.label.text, self.help.as_deref().unwrap_or_default()];
        parts.into_iter().filter(|part| !part.is_empty()).join("\n")
    }

    /// The label and the rows of the help, without the commands.
    pub(crate) fn reasons(&self) -> Vec<&str> {
        let rows = self.label.text.lines().chain(self.help.iter().flat_map(|help| help.lines()));
        rows.filter(|row| !row.starts_with(TO_SEE_IT)).collect()
    }

    pub(crate) fn span(&self) -> Span {
        self.label.span
    }

    pub(crate) fn is(&self, lint: &Lint) -> bool {
        self.lint.code == lint.code
    }

    pub(crate) fn is_error(&self) -> bool {
        self.lint.severity == Severity::Error
    }
}

/// One habit repeated through a file is one cause: keeps the first finding and counts the rest.
pub(crate) fn once(found: impl IntoIterator<Item = Diagnostic>) -> Option<Diagnostic> {
    let mut found = found.into_iter();
    let mut first = found.next()?;
    match found.count() {
        0 => {}
        more => first.message += &format!(" (and in {})", crate::text::count(more, "more place")),
    }
    Some(first)
}

/// A few slips are each shown; more than that is a habit, and is said [`once`].
pub(crate) fn once_if_habit(found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if found.len() > 3 { Vec::from_iter(once(found)) } else { found }
}
