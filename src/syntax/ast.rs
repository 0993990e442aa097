//! The tree that every form of a world is read into. It holds spans, never text.

use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub(crate) struct Ast {
    pub(crate) rooms: Vec<Room>,
    pub(crate) objects: Vec<Object>,
    pub(crate) synonyms: Vec<Synonym>,
    /// In the one-file form, the ids that open the rows of exits.
    pub(crate) row_ids: Vec<Span>,
    pub(crate) comments: Vec<Span>,
    /// Text that a syntax error made us pass over. A name in it is not reported as unknown.
    pub(crate) skipped: Vec<Span>,
}

#[derive(Debug)]
pub(crate) struct Room {
    pub(crate) id: Span,
    pub(crate) name: Span,
    pub(crate) description: Span,
    pub(crate) separator: Option<Span>,
    pub(crate) motions: Vec<Motion>,
}

impl Room {
    /// From the id to the end of the last line.
    pub(crate) fn span(&self) -> Span {
        let last = self.motions.last().map(|motion| motion.span).or(self.separator);
        Span {
            start: self.id.start,
            end: last.map_or(0, |last| last.end).max(self.description.end),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Motion {
    /// The line without its comment.
    pub(crate) span: Span,
    pub(crate) form: Form,
    /// The needs, then the effects.
    pub(crate) mentions: Box<[Mention]>,
    /// What stands between the quotes.
    pub(crate) text: Option<Span>,
}

impl Motion {
    pub(crate) fn bare(span: Span, form: Form) -> Self {
        Self { span, form, mentions: Box::default(), text: None }
    }

    pub(crate) fn destination(&self) -> Option<Span> {
        match self.form {
            Form::Exit { destination, .. } => Some(destination),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// `command` is one word, or two before a colon.
    Exit {
        command: Span,
        colon: bool,
        destination: Span,
    },
    /// Needs and text alone: a sentence of the description.
    Remark,
    /// The ending that the one-file form implies for a room without a row of exits.
    Ending,
    Unreadable,
}

/// An object or flag named on a motion line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub(crate) sign: Sign,
    pub(crate) name: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Needs,
    NeedsAbsent,
    Gives,
    Removes,
}

impl Sign {
    pub(crate) fn is_need(self) -> bool {
        matches!(self, Self::Needs | Self::NeedsAbsent)
    }

    pub(crate) fn is_positive(self) -> bool {
        matches!(self, Self::Needs | Self::Gives)
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Needs => "/",
            Self::NeedsAbsent => "/!",
            Self::Gives => "+",
            Self::Removes => "-",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) name: Span,
    pub(crate) description: Span,
    /// Missing only after a syntax error.
    pub(crate) place: Option<Span>,
}

impl Object {
    pub(crate) fn span(&self) -> Span {
        self.name.to(self.place.unwrap_or(self.description))
    }
}

#[derive(Debug)]
pub(crate) struct Synonym {
    pub(crate) word: Span,
    pub(crate) meaning: Span,
}
