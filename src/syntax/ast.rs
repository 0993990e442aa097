//! The tree that every form of a world is read into. It holds spans, never text.

use crate::diagnostic::{Role, Span};

#[derive(Debug, Default)]
pub(crate) struct Ast {
    pub(crate) story: Option<Story>,
    pub(crate) rooms: Vec<Room>,
    pub(crate) objects: Vec<Object>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) synonyms: Vec<Synonym>,
    /// In the one-file form, the ids that open the rows of exits.
    pub(crate) row_ids: Vec<Span>,
    pub(crate) comments: Vec<Span>,
    /// Text that a syntax error made us pass over. A name in it is not reported as unknown.
    pub(crate) skipped: Vec<Span>,
}

impl Ast {
    /// The lines of the rooms, then those of the objects and of the kinds.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        let of_rooms = self.rooms.iter().flat_map(|room| &room.lines);
        let of_objects = self.objects.iter().flat_map(|object| &object.lines);
        of_rooms.chain(of_objects).chain(self.kinds.iter().flat_map(|kind| &kind.lines))
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        self.story.as_ref().map_or(&[], |story| &story.entries)
    }
}

/// The `[story]` block.
#[derive(Debug)]
pub(crate) struct Story {
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// The line without its comment.
    pub(crate) span: Span,
    pub(crate) key: Span,
    pub(crate) value: Value,
}

#[derive(Debug)]
pub(crate) enum Value {
    Title(Span),
    Author(Span),
    Intro(Span),
    Ifid(Span),
    Release(Span),
    Blurb(Span),
    Language(Span),
    Cover(Span),
    Mercy(Span),
    /// `text: markdown`
    Markup(Span),
    /// A further file of rooms or of objects.
    File {
        role: Role,
        name: Span,
    },
    Start(Span),
    Carry(Number),
    Counter {
        name: Span,
        low: Number,
        high: Number,
        start: Option<Number>,
    },
    Flag(Span),
    Light(Box<[Need]>),
    Reply {
        key: Span,
        text: Span,
    },
    Verb {
        family: Span,
        verbs: Span,
    },
    Region {
        name: Span,
        rooms: Span,
    },
    Formerly {
        name: Span,
        effects: Box<[Effect]>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub(crate) span: Span,
    /// Cut off far outside any counter's range, so that sums cannot overflow. 0 for a kind's parameter.
    pub(crate) value: i32,
}

#[derive(Debug)]
pub(crate) struct Room {
    pub(crate) id: Span,
    pub(crate) name: Span,
    pub(crate) description: Span,
    pub(crate) separator: Option<Span>,
    pub(crate) lines: Vec<Line>,
}

impl Room {
    /// From the id to the end of the last line.
    pub(crate) fn span(&self) -> Span {
        let last = self.lines.last().map(|line| line.span).or(self.separator);
        Span {
            start: self.id.start,
            end: last.map_or(0, |last| last.end).max(self.description.end),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Without its comment.
    pub(crate) span: Span,
    pub(crate) form: Form,
    pub(crate) needs: Box<[Need]>,
    pub(crate) effects: Box<[Effect]>,
    /// What stands between the quotes.
    pub(crate) text: Option<Span>,
}

impl Line {
    pub(crate) fn bare(span: Span, form: Form) -> Self {
        Self { span, form, needs: Box::default(), effects: Box::default(), text: None }
    }

    pub(crate) fn command(&self) -> Option<Span> {
        match self.form {
            Form::Command { command, .. } => Some(command),
            _ => None,
        }
    }

    /// It starts with a colon, and has the command of the line above.
    pub(crate) fn is_ditto(&self) -> bool {
        self.command().is_some_and(|command| command.start < self.span.start)
    }

    pub(crate) fn destination(&self) -> Option<Span> {
        match self.form {
            Form::Command { destination, .. } => destination,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// `command` is all that stands before the colon: in a story, phrases with `|` between them.
    Command {
        command: Span,
        colon: bool,
        destination: Option<Span>,
    },
    /// Needs and text alone: a sentence of the description.
    Remark,
    /// `[stones, parapet]`, with the span between the brackets.
    Scenery {
        names: Span,
    },
    /// `? "text"`, which belongs to the line above.
    Clue,
    /// The ending that the one-file form implies for a room without a row of exits.
    Ending,
    Unreadable,
}

#[derive(Clone, Debug)]
pub(crate) enum Need {
    /// `/KEY`, `/!LIT`, `/KEY@Shed`
    Name { negated: bool, name: Span, place: Option<Span> },
    /// `/@Shed`
    Room { negated: bool, room: Span },
    /// `/FUEL>0`
    Compare { counter: Span, comparison: Comparison, number: Number },
    /// `/SPADE|CROWBAR`
    Either(Box<[Need]>),
}

impl Need {
    /// Itself, or each of its alternatives.
    pub(crate) fn choices(&self) -> &[Self] {
        if let Self::Either(choices) = self { choices } else { std::slice::from_ref(self) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    /// `+KEY`, `+KEY@Shed`
    Give { name: Span, place: Option<Span> },
    /// `-KEY`
    Remove { name: Span },
    /// `FUEL-=1`
    Count { counter: Span, operator: Operator, number: Number },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Comparison {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::Below => "<",
            Self::AtMost => "<=",
            Self::Above => ">",
            Self::AtLeast => ">=",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Set,
    Add,
    Subtract,
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Set => "=",
            Self::Add => "+=",
            Self::Subtract => "-=",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) name: Span,
    pub(crate) description: Span,
    /// Missing only after a syntax error.
    pub(crate) place: Option<Span>,
    pub(crate) rows: Vec<Row>,
    pub(crate) separator: Option<Span>,
    pub(crate) lines: Vec<Line>,
}

impl Object {
    pub(crate) fn plain(name: Span, description: Span, place: Option<Span>) -> Self {
        Self { name, description, place, rows: Vec::new(), separator: None, lines: Vec::new() }
    }

    pub(crate) fn span(&self) -> Span {
        let head = self.rows.last().map(|row| row.span).or(self.place);
        let last = self.lines.last().map(|line| line.span).or(self.separator).or(head);
        self.name.to(last.unwrap_or(self.description))
    }
}

/// `is: container, open`, below an object's place.
#[derive(Debug)]
pub(crate) struct Row {
    /// Without its comment.
    pub(crate) span: Span,
    pub(crate) key: Span,
    pub(crate) property: Property,
    /// Without the needs.
    pub(crate) value: Span,
    /// None if they cannot be read.
    pub(crate) needs: Option<Box<[Need]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Is,
    Key,
    Called,
    Route,
    Follows,
    Runs,
}

impl Property {
    pub(crate) const ALL: [(&str, Self); 6] = [
        ("is", Self::Is),
        ("key", Self::Key),
        ("called", Self::Called),
        ("route", Self::Route),
        ("follows", Self::Follows),
        ("runs", Self::Runs),
    ];
}

/// `[kind NAME]`, and the lines that it gives to each object of that kind.
#[derive(Debug)]
pub(crate) struct Kind {
    pub(crate) heading: Span,
    pub(crate) name: Span,
    pub(crate) parameters: Vec<Span>,
    pub(crate) lines: Vec<Line>,
}

impl Kind {
    pub(crate) fn holds(&self, span: Span) -> bool {
        self.lines.last().is_some_and(|last| self.heading.to(last.span).touches(span.start))
    }
}

#[derive(Debug)]
pub(crate) struct Synonym {
    pub(crate) word: Span,
    pub(crate) meaning: Span,
}
