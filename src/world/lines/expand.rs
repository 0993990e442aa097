//! The lines that regions and kinds add to a room's or an object's own.

use std::borrow::Cow;

use super::Resolver;
use crate::diagnostic::Span;
use crate::syntax::{self, ast};
use crate::text::{self, fold};
use crate::world::nature::{Kind, bad_kind};
use crate::world::{Expansion, ObjectId, Owner, RoomId};

/// The standard kinds, written as an author's own are.
pub(crate) const STANDARD_KINDS: &str = include_str!("../kinds.txt");
pub(super) const MOST_EXPANSIONS: usize = 200_000;

impl<'a> Resolver<'a> {
    pub(in crate::world) fn add_lines_of_regions(&mut self, room: RoomId) {
        let (world, ast) = (&self.world, self.ast);
        let blocks = world.regions_around(room).iter().filter_map(|&it| world[it].block);
        for block in blocks.flat_map(|it| world.blocks_of(it)).collect::<Vec<_>>() {
            self.copy(Owner::Room(room), &ast.rooms[block.index()].lines, None);
        }
    }

    /// The author's kinds come first, so that they have the last word. The object's lines begin at `first`.
    pub(in crate::world) fn add_lines_of_kinds(&mut self, object: ObjectId, first: usize) {
        let (owner, ast, sources) = (Owner::Object(object), self.ast, self.sources);
        self.this = Some(object);
        for own in self.world[object].nature.own_kinds.clone() {
            let (lines, faults) = own.lines(sources, ast);
            faults.into_iter().for_each(|found| self.report(found));
            self.copy(owner, &lines, None);
        }
        if !self.world[object].nature.kinds.is_empty() {
            self.add_guards(object, first);
            let kinds = self.standard_kinds.take();
            let kinds = kinds.unwrap_or_else(|| syntax::kinds_in(&sources.prelude));
            for kind in &kinds {
                if let Some(word) = self.word_for(object, sources.slice(kind.name)) {
                    self.copy(owner, &kind.lines, Some(word));
                }
            }
            self.standard_kinds = Some(kinds);
        }
        self.this = None;
    }

    /// What the author wrote that gives an object the lines of this standard kind.
    fn word_for(&self, object: ObjectId, kind: &str) -> Option<Span> {
        let object = &self.world[object];
        match kind {
            "keyed" => object.nature.key.and(object.declared_as(Kind::Openable)),
            _ => object.nature.kinds.iter().find(|it| it.0.word() == kind).map(|it| it.1),
        }
    }

    /// `word` stands for the lines in findings, if they are not the author's.
    fn copy(&mut self, owner: Owner, lines: &[ast::Line], word: Option<Span>) {
        for line in self.order_of(lines).into_iter().map(|at| &lines[at]) {
            let syntax = ast::Line { span: word.unwrap_or(line.span), ..line.clone() };
            let count = self.world.expansions.len();
            if count > MOST_EXPANSIONS {
                return;
            } else if count == MOST_EXPANSIONS {
                let message = "kinds and regions add more lines than the limit of 200,000";
                let help = "move some to room `*`, with a need such as `/@REGION`";
                self.report(bad_kind(syntax.span, message, help));
            }
            let expansion = Expansion {
                is_standard: word.is_some(),
                ..Expansion::written(syntax.clone(), self.this)
            };
            let origin = self.world.expand(expansion);
            self.add(owner, &syntax, origin);
        }
    }

    /// The name at `span`, as it reads for the object whose kind is being expanded.
    pub(super) fn name(&self, span: Span) -> Cow<'a, str> {
        let written = self.sources.slice(span);
        let meant = self.this.and_then(|this| self.world.with_this(this, span, written));
        meant.map_or(written.into(), Cow::Owned)
    }

    /// A phrase as the player types it: with THIS named, and a topic put to its person.
    pub(super) fn typed_form(&self, owner: Owner, at: Span, phrase: &str) -> String {
        let phrase = self.world.phrase_for(self.this, at, phrase);
        let is_topic = text::words(&phrase).next().is_some_and(|word| fold(word) == "ABOUT");
        match owner {
            Owner::Object(person) if is_topic && self.world[person].is(Kind::Person) => {
                format!("ASK {} {phrase}", self.world.object_name(person))
            }
            _ => phrase,
        }
    }
}

impl crate::world::World {
    /// What `THIS`, `THIS.KEY` or `THIS.STATE` stands for, or a parameter of the kind that is written `at` that place.
    /// None for any other name.
    pub(super) fn with_this(&self, this: ObjectId, at: Span, name: &str) -> Option<String> {
        let (head, state) = name.split_at(name.find('.').unwrap_or(name.len()));
        if let Some(value) = self.value_of(this, at, head) {
            return Some(format!("{}{state}", self.slice(value)));
        }
        let folded = fold(name);
        let rest = folded.strip_prefix("THIS").filter(|it| it.is_empty() || it.starts_with('.'))?;
        Some(match self[this].nature.key.filter(|_| rest == ".KEY") {
            Some(key) => self.object_name(key).into(),
            None => format!("{}{rest}", self.object_name(this)),
        })
    }

    pub(in crate::world) fn phrase_for(
        &self,
        this: Option<ObjectId>,
        at: Span,
        phrase: &str,
    ) -> String {
        let Some(this) = this else { return phrase.into() };
        let word = |word: &str| self.with_this(this, at, word).unwrap_or_else(|| word.into());
        text::words(phrase).map(word).collect::<Vec<_>>().join(" ")
    }
}
