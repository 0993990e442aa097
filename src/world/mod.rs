//! A world with its names resolved to dense ids, and the lints that need no play.

pub(crate) mod command;
pub(crate) mod cover;
pub(crate) mod destinations;
pub(crate) mod families;
pub(crate) mod files;
pub(crate) mod keys;
pub(crate) mod lines;
pub(crate) mod lints;
pub(crate) mod markdown;
pub(crate) mod nature;
pub(crate) mod objects;
mod parts;
pub(crate) mod pictures;
mod regions;
mod repairs;
pub(crate) mod replies;
pub(crate) mod resolve;
pub(crate) mod rooms;
mod skipped;
pub(crate) mod story;
pub(crate) mod suggest;
mod values;
pub(crate) mod vocabulary;
mod wording;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
pub(crate) use nature::Kind;
pub use parts::Ending;
pub(crate) use parts::{
    Action, Condition, Counter, CounterId, Destination, Effect, Expansion, Flag, FlagId, Interval,
    Line, LineId, Location, Name, Need, Notice, Object, ObjectId, Origin, Owner, PhraseId, Place,
    Reference, RegionId, Room, RoomId, Trigger, Usage, dense_id,
};
pub(crate) use repairs::Repair;
use rooms::RoomIndex;
use rustc_hash::FxHashMap;
use story::Story;
use vocabulary::Vocabulary;

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::syntax::ast::{self, Ast};
use crate::text::{self, fold};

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
    pub(crate) objects: Vec<Object>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) counters: Vec<Counter>,
    pub(crate) regions: Vec<regions::Region>,
    region_index: regions::RegionIndex,
    /// For the last block of room `*` or of a region, those that earlier files have for it.
    joined: FxHashMap<RoomId, Vec<RoomId>>,
    /// The containers and the surfaces, in order.
    pub(crate) holders: Vec<ObjectId>,
    /// The seats and the vehicles, in order.
    pub(crate) perches: Vec<ObjectId>,
    pub(crate) expansions: Vec<Expansion>,
    /// A flag of ours, which is clear between any two lines that an author wrote.
    latch: Option<FlagId>,
    /// The texts of the `?` rows, by the line above them.
    clues: FxHashMap<Span, Vec<Span>>,
    /// What the `[story]` block says; all its defaults in a classic world.
    pub(crate) story: Story,
    /// It and the pictures are missing until a front end has read them.
    pub(crate) cover: Option<Arc<cover::Cover>>,
    pub(crate) pictures: Vec<Arc<pictures::Picture>>,
    /// Missing only in a world without rooms.
    pub(crate) start: Option<RoomId>,
    /// The room `*`.
    pub(crate) everywhere: Option<RoomId>,
    pub(crate) vocabulary: Vocabulary,
    room_index: Arc<RoomIndex>,
    /// Objects, flags and counters.
    names: FxHashMap<Box<str>, Name>,
    pub(crate) references: Vec<Reference>,
    /// Everything found without playing.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) repairs: Vec<Repair>,
    /// The lines of objects that have each trigger. Built when play first asks.
    object_lines: OnceLock<FxHashMap<Trigger, Vec<LineId>>>,
    /// What its author's transcripts do, each from a new game. Any of them may win.
    pub(crate) plays: Vec<Vec<Action>>,
}

impl World {
    /// Reads a world from the text of its three files. The last two may be empty.
    pub fn parse(name: &str, rooms: &str, objects: &str, synonyms: &str) -> Self {
        Self::from_sources(Sources::from_texts(name, rooms, objects, synonyms))
    }

    pub(crate) fn from_sources(sources: Sources) -> Self {
        let mut world = resolve::resolve(sources);
        if !resolve::is_abandoned(&world) {
            lints::run(&mut world);
            resolve::abandon_if_hopeless(&mut world);
        }
        world
    }

    /// The prefix of its files, or else the name of its folder.
    pub fn name(&self) -> &str {
        &self.sources.name
    }

    pub(crate) fn is_story(&self) -> bool {
        self.ast.story.is_some()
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

    /// The room with this id, or else those with this name.
    pub(crate) fn rooms_called(&self, called: &str) -> Vec<RoomId> {
        let name = fold(text::trim(called));
        let has_name = |&room: &RoomId| self.room_name(room).is_some_and(|it| fold(it) == name);
        match self.room_named(text::trim(called)) {
            Some(room) => vec![room],
            None => self.places().filter(has_name).collect(),
        }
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

    pub(crate) fn description(&self, room: RoomId) -> String {
        self.without_markup(&text::prose(self.slice(self.room_syntax(room).description))).into()
    }

    /// The same, with each row as far right of the leftmost as it is in the file.
    pub(crate) fn indented_description(&self, room: RoomId) -> String {
        let span = self.room_syntax(room).description;
        let file = self.sources.file_at(span.start);
        let above = file.text[..file.local(span.start)].trim_end_matches([' ', '\t']);
        let rows = text::lines(&file.text[above.len()..file.local(span.end)]).map(|(_, row)| {
            let indent = row.chars().take_while(|&c| c == ' ' || c == '\t');
            (indent.map(|c| if c == ' ' { 1 } else { 4 }).sum::<usize>(), text::trim(row))
        });
        let rows: Vec<(usize, &str)> = rows.collect();
        let least = rows.iter().filter(|row| !row.1.is_empty()).map(|row| row.0).min().unwrap_or(0);
        let indented = |&(indent, row): &(usize, &str)| match row {
            "" => String::new(),
            row => " ".repeat(indent - least) + &text::printable(row),
        };
        rows.iter().map(indented).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn line_ids(&self) -> impl Iterator<Item = LineId> + use<> {
        (0..self.lines.len()).map(LineId::new)
    }

    pub(crate) fn lines_of(&self, owner: Owner) -> impl Iterator<Item = LineId> + Clone + use<> {
        let lines = match owner {
            Owner::Room(room) => &self[room].lines,
            Owner::Object(object) => &self[object].lines,
        };
        lines.clone().map(|line| LineId::new(line as usize))
    }

    pub(crate) fn own_lines(&self, room: RoomId) -> impl Iterator<Item = LineId> + Clone + use<> {
        self.lines_of(Owner::Room(room))
    }

    /// In the order of their file.
    pub(crate) fn object_lines_with(&self, trigger: Trigger) -> &[LineId] {
        let index = self.object_lines.get_or_init(|| {
            let mut index: FxHashMap<Trigger, Vec<LineId>> = FxHashMap::default();
            for line in self.object_ids().flat_map(|object| self.lines_of(Owner::Object(object))) {
                self[line].triggers().for_each(|it| index.entry(it).or_default().push(line));
            }
            index
        });
        index.get(&trigger).map_or(&[], Vec::as_slice)
    }

    /// The lines of room `*` that mean something there.
    pub(crate) fn shared_lines(&self) -> impl Iterator<Item = LineId> + Clone {
        let shared = self.everywhere.into_iter().flat_map(|all| self.own_lines(all));
        shared.filter(|&line| self[line].trigger != Trigger::Forced)
    }

    /// The lines of `room` and of room `*`, in the order in which they are tried.
    pub(crate) fn lines_in(&self, room: RoomId) -> impl Iterator<Item = LineId> + Clone {
        self.own_lines(room).chain(self.shared_lines())
    }

    /// Sorts lines into the order in which they are tried: the room's, objects', those of room `*`.
    pub(crate) fn precedence(&self, line: LineId) -> (u8, LineId) {
        match self[line].owner {
            Owner::Room(room) => (if self.everywhere == Some(room) { 2 } else { 0 }, line),
            Owner::Object(_) => (1, line),
        }
    }

    pub(crate) fn forced_lines(&self, room: RoomId) -> impl Iterator<Item = LineId> + Clone {
        let count = if self[room].has_forced { usize::MAX } else { 0 };
        self.own_lines(room).take(count).filter(|&line| self[line].trigger == Trigger::Forced)
    }

    /// Whether a FORCED line without needs keeps every player from stopping here.
    pub(crate) fn is_passage(&self, room: RoomId) -> bool {
        self.forced_lines(room).any(|line| self[line].needs.is_empty())
    }

    pub(crate) fn syntax(&self, line: LineId) -> &ast::Line {
        match self[line].origin {
            Origin::Expansion(at) => &self.expansions[at as usize].syntax,
            Origin::InRoom(room, at) => &self.room_syntax(room).lines[at as usize],
            Origin::InObject(object, at) => &self.object_syntax(object).lines[at as usize],
        }
    }

    pub(crate) fn expansion(&self, line: LineId) -> Option<&Expansion> {
        let Origin::Expansion(at) = self[line].origin else { return None };
        Some(&self.expansions[at as usize])
    }

    /// Whether it changes nothing but where the player is, and who or what comes along.
    pub(crate) fn has_no_effect_of_its_own(&self, line: LineId) -> bool {
        let sets_a_flag = |effect: &Effect| matches!(effect, Effect::Flag(_, true));
        self.syntax(line).effects.is_empty() && !self[line].effects.iter().any(sets_a_flag)
    }

    pub(crate) fn is_only_a_walk(&self, action: Action) -> bool {
        action.line().is_some_and(|line| {
            matches!(self[line].destination, Destination::Room(_))
                && self.has_no_effect_of_its_own(line)
        })
    }

    pub(crate) fn clues(&self, line: LineId) -> &[Span] {
        self.clues.get(&self.syntax(line).span).map_or(&[], Vec::as_slice)
    }

    /// Whether a standard kind or a door has added it.
    pub(crate) fn is_standard(&self, line: LineId) -> bool {
        self.expansion(line).is_some_and(|it| it.is_standard)
    }

    /// For each line, the first in its block that comes of the same written line.
    pub(crate) fn first_copies(&self) -> Vec<LineId> {
        let mut firsts = FxHashMap::default();
        let first = |line: LineId| match self.expansion(line) {
            Some(Expansion { syntax, .. }) => {
                *firsts.entry((self[line].owner, syntax.span, syntax.text)).or_insert(line)
            }
            None => line,
        };
        self.line_ids().map(first).collect()
    }

    /// Of several findings that copies of one line bring about, keeps the first.
    pub(crate) fn forget_repeats(&self, found: &mut Vec<Diagnostic>) {
        if !self.expansions.is_empty() {
            let mut seen = rustc_hash::FxHashSet::default();
            found.retain(|it| seen.insert((it.lint.code, it.span(), it.message.clone())));
        }
    }

    /// Each line, with its destination as it is written.
    pub(crate) fn written_destinations(&self) -> impl Iterator<Item = (LineId, Span)> {
        self.line_ids().filter_map(|line| Some((line, self.syntax(line).destination()?)))
    }

    pub(crate) fn object_ids(&self) -> impl Iterator<Item = ObjectId> + Clone + use<> {
        (0..self.objects.len()).map(ObjectId::new)
    }

    pub(crate) fn flag_ids(&self) -> impl Iterator<Item = FlagId> + use<> {
        (0..self.flags.len()).map(FlagId::new)
    }

    pub(crate) fn counter_ids(&self) -> impl Iterator<Item = CounterId> + use<> {
        (0..self.counters.len()).map(CounterId::new)
    }

    /// An object, a flag or a counter.
    pub(crate) fn named(&self, name: &str) -> Option<Name> {
        self.names.get(&*fold(name)).copied()
    }

    pub(crate) fn object_named(&self, name: &str) -> Option<ObjectId> {
        if let Name::Object(object) = self.named(name)? { Some(object) } else { None }
    }

    pub(crate) fn counter_named(&self, name: &str) -> Option<CounterId> {
        if let Name::Counter(counter) = self.named(name)? { Some(counter) } else { None }
    }

    pub(crate) fn declaration(&self, name: Name) -> Span {
        match name {
            Name::Room(room) => self.room_syntax(room).id,
            Name::Object(object) => self[object].name,
            Name::Flag(flag) => self[flag].name,
            Name::Counter(counter) => self[counter].name,
        }
    }

    /// As it is written where it is declared.
    pub(crate) fn spelling(&self, name: Name) -> &str {
        match name {
            Name::Flag(flag) => &self[flag].spelling,
            Name::Counter(counter) => &self[counter].spelling,
            _ => self.slice(self.declaration(name)),
        }
    }

    pub(crate) fn object_name(&self, object: ObjectId) -> &str {
        self.slice(self[object].name)
    }

    pub(crate) fn object_syntax(&self, object: ObjectId) -> &ast::Object {
        &self.ast.objects[self[object].syntax]
    }

    /// "a set of keys"; for scenery, its name.
    pub(crate) fn object_description(&self, object: ObjectId) -> String {
        if self[object].is_scenery {
            return text::printable(&self.object_name(object).to_lowercase());
        }
        text::printable(self.slice(self.object_syntax(object).description))
    }

    /// What is fixed, or an object whose own TAKE line is a text alone.
    pub(crate) fn is_fixture(&self, object: ObjectId) -> bool {
        let take = self.vocabulary.phrase(&format!("TAKE {}", self.vocabulary.noun(object)));
        let refuses = |line: LineId| {
            let line = &self[line];
            let is_take = line.triggers().any(|it| take.map(Trigger::Phrase) == Some(it));
            is_take && line.needs.is_empty() && !line.takes_a_turn()
        };
        self[object].is_fixed() || self.lines_of(Owner::Object(object)).any(refuses)
    }

    pub(crate) fn win_lines(&self) -> impl Iterator<Item = LineId> {
        self.line_ids().filter(|&line| self[line].destination == Destination::End(Ending::Won))
    }

    /// The room where an object starts, by itself or in what holds it. Of several, the first.
    pub(crate) fn home(&self, object: ObjectId) -> Option<RoomId> {
        let outer = |place: &Place| match *place {
            Place::Inside(holder) => Some(self[holder].start),
            _ => None,
        };
        match std::iter::successors(Some(self[object].start), outer).take(3).last()? {
            Place::In(room) => Some(room),
            Place::Across(region) => self[region].rooms.first().copied(),
            _ => None,
        }
    }

    /// Each `WIN` line that the author wrote, as all its copies.
    pub(crate) fn written_wins(&self) -> Vec<Vec<LineId>> {
        let copies = self.win_lines().into_group_map_by(|&line| self.syntax(line).span);
        copies.into_values().sorted().collect()
    }

    pub(crate) fn has_win_line(&self) -> bool {
        self.win_lines().next().is_some()
    }
}
