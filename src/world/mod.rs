//! A world with its names resolved to dense ids, and the lints that need no play.

pub(crate) mod destinations;
pub(crate) mod facts;
pub(crate) mod lints;
mod parts;
mod repairs;
mod resolve;
pub(crate) mod rooms;
pub(crate) mod suggest;
pub(crate) mod vocabulary;

use std::sync::Arc;

pub use parts::Ending;
pub(crate) use parts::{
    Destination, Fact, FactId, Line, LineId, Literal, Place, Room, RoomId, Trigger, WordId,
    dense_id,
};
pub(crate) use repairs::Repair;
use rooms::RoomIndex;
use rustc_hash::FxHashMap;
use vocabulary::Vocabulary;

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::error::Error;
use crate::syntax::ast::{self, Ast};
use crate::text::{self, brief, fold};

/// The rooms, objects and synonyms of one adventure.
///
/// Reading a world never fails: what is wrong with it is kept, and [`check`](crate::check())
/// reports it. Clones share their text.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) sources: Arc<Sources>,
    pub(crate) ast: Arc<Ast>,
    /// One for each room of the tree, even those that are no place.
    pub(crate) rooms: Vec<Room>,
    pub(crate) lines: Vec<Line>,
    /// The objects, then the flags.
    pub(crate) facts: Vec<Fact>,
    pub(crate) objects: usize,
    /// Missing only in a world without rooms.
    pub(crate) start: Option<RoomId>,
    /// The room `*`.
    pub(crate) everywhere: Option<RoomId>,
    pub(crate) vocabulary: Vocabulary,
    room_index: Arc<RoomIndex>,
    fact_index: FxHashMap<Box<str>, FactId>,
    /// Everything found without playing.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) repairs: Vec<Repair>,
}

impl World {
    /// Reads a world from the text of its three files. The last two may be empty.
    pub fn parse(name: &str, rooms: &str, objects: &str, synonyms: &str) -> Self {
        Self::from_sources(Sources::from_texts(name, rooms, objects, synonyms))
    }

    pub(crate) fn from_sources(sources: Sources) -> Self {
        let mut world = resolve::resolve(sources);
        let found = lints::run(&world);
        world.diagnostics.extend(found);
        world
    }

    /// The prefix of its files, or else the name of its folder.
    pub fn name(&self) -> &str {
        &self.sources.name
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        self.sources.slice(span)
    }

    /// The rooms that a player could be in.
    pub(crate) fn places(&self) -> impl Iterator<Item = RoomId> {
        (0..self.rooms.len()).map(RoomId::new).filter(|&room| self[room].is_place)
    }

    pub(crate) fn room_named(&self, id: &str) -> Option<RoomId> {
        self.room_index.get(id).filter(|&room| self[room].is_place)
    }

    /// The room that a user names as the goal.
    pub(crate) fn goal_room(&self, id: &str) -> Result<RoomId, Error> {
        self.room_named(text::trim(id)).ok_or_else(|| {
            let by_name = |&room: &RoomId| self.room_name(room).map(fold) == Some(fold(id));
            let ids = self.places().map(|room| self.room_id(room)).collect();
            let likely = (self.places().find(by_name).map(|room| self.room_id(room)))
                .or_else(|| suggest::Suggester::new(ids).closest(id));
            let hint = likely.map(|likely| format!("; did you mean `{}`?", brief(likely)));
            let (id, name) = (brief(id), brief(self.name()));
            Error(format!("the goal `{id}` is no room of {name}{}", hint.unwrap_or_default()))
        })
    }

    pub(crate) fn room_syntax(&self, room: RoomId) -> &ast::Room {
        &self.ast.rooms[room.index()]
    }

    pub(crate) fn room_id(&self, room: RoomId) -> &str {
        self.slice(self.room_syntax(room).id)
    }

    pub(crate) fn room_name(&self, room: RoomId) -> Option<&str> {
        Some(self.slice(self.room_syntax(room).name)).filter(|name| !matches!(*name, "" | "-"))
    }

    /// How a message names a room: "`12` (Cistern)", or "`Cistern`".
    pub(crate) fn room_title(&self, room: RoomId) -> String {
        self.room_worded(room, |name| format!(" ({name})"))
    }

    /// The same, for use inside brackets: "`12`, Cistern".
    pub(crate) fn room_aside(&self, room: RoomId) -> String {
        self.room_worded(room, |name| format!(", {name}"))
    }

    /// A number says little, so the name follows it.
    fn room_worded(&self, room: RoomId, word: impl Fn(String) -> String) -> String {
        let id = self.room_id(room);
        let name = self.room_name(room).filter(|_| text::is_number(id)).map(brief);
        format!("`{}`{}", brief(id), name.map(word).unwrap_or_default())
    }

    pub(crate) fn description(&self, room: RoomId) -> String {
        text::prose(self.slice(self.room_syntax(room).description))
    }

    pub(crate) fn line_ids(&self) -> impl Iterator<Item = LineId> + use<> {
        (0..self.lines.len()).map(LineId::new)
    }

    pub(crate) fn own_lines(&self, room: RoomId) -> impl Iterator<Item = LineId> + Clone + use<> {
        self[room].lines.clone().map(|line| LineId::new(line as usize))
    }

    /// The lines that apply in `room`, in the order in which they are tried.
    pub(crate) fn lines_in(&self, room: RoomId) -> impl Iterator<Item = LineId> + Clone {
        let shared = self.everywhere.into_iter().flat_map(|all| self.own_lines(all));
        self.own_lines(room).chain(shared.filter(|&line| self[line].trigger != Trigger::Forced))
    }

    pub(crate) fn forced_lines(&self, room: RoomId) -> impl Iterator<Item = LineId> + Clone {
        let count = if self[room].has_forced { usize::MAX } else { 0 };
        self.own_lines(room).take(count).filter(|&line| self[line].trigger == Trigger::Forced)
    }

    /// Whether a FORCED line without needs keeps every player from stopping here.
    pub(crate) fn is_passage(&self, room: RoomId) -> bool {
        self.forced_lines(room).any(|line| self[line].needs.is_empty())
    }

    pub(crate) fn motion(&self, line: LineId) -> &ast::Motion {
        let room = self[line].room;
        &self.room_syntax(room).motions[line.index() - self[room].lines.start as usize]
    }

    /// The command of a line as the author wrote it, fit for a message.
    pub(crate) fn command_of(&self, line: LineId) -> String {
        match self.motion(line).form {
            ast::Form::Exit { command, .. } => self.sources.quote(command),
            ast::Form::Ending => "FORCED".into(),
            ast::Form::Remark | ast::Form::Unreadable => self.sources.quote(self.motion(line).span),
        }
    }

    pub(crate) fn fact_ids(&self) -> impl Iterator<Item = FactId> + use<> {
        (0..self.facts.len()).map(FactId::new)
    }

    pub(crate) fn object_ids(&self) -> impl Iterator<Item = FactId> + use<> {
        self.fact_ids().take(self.objects)
    }

    pub(crate) fn is_object(&self, fact: FactId) -> bool {
        fact.index() < self.objects
    }

    pub(crate) fn fact_named(&self, name: &str) -> Option<FactId> {
        self.fact_index.get(&*fold(name)).copied()
    }

    pub(crate) fn object_named(&self, name: &str) -> Option<FactId> {
        self.fact_named(name).filter(|&fact| self.is_object(fact))
    }

    pub(crate) fn fact_name(&self, fact: FactId) -> &str {
        self.slice(self[fact].name)
    }

    /// "a set of keys".
    pub(crate) fn object_description(&self, object: FactId) -> String {
        let span = self[object].object.map(|index| self.ast.objects[index].description);
        text::printable(self.slice(span.unwrap_or(self[object].name)))
    }

    pub(crate) fn has_win_line(&self) -> bool {
        let wins = |line: &Line| line.destination == Destination::End(Ending::Won);
        self.lines.iter().any(wins)
    }
}
