//! What testers' transcripts say: their comments, and the commands that got them nowhere.
//!
//! They are read and not replayed, since the world has usually changed since they were made.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::play;
use crate::text::{self, printable};
use crate::world::command::Command;
use crate::world::replies::Reply;
use crate::world::vocabulary::direction;
use crate::world::{Destination, RoomId, Trigger, World};

/// The game's own ways of saying that it has nothing for a command, besides those for each verb.
const BRUSH_OFFS: [Reply; 10] = [
    Reply::UnknownWord,
    Reply::NoWay,
    Reply::NoEffect,
    Reply::NoVerb,
    Reply::NoIt,
    Reply::Near,
    Reply::NotHere,
    Reply::NothingSpecial,
    Reply::Unimportant,
    Reply::Fixed,
];

#[derive(Serialize)]
pub(crate) struct Comment {
    pub(crate) text: String,
    pub(crate) file: String,
    pub(crate) line: usize,
}

#[derive(Serialize)]
pub(crate) struct Miss {
    pub(crate) command: String,
    pub(crate) times: usize,
    /// The first that it got.
    pub(crate) answer: String,
}

#[derive(Default, Serialize)]
pub(crate) struct RoomFeedback {
    pub(crate) room: String,
    pub(crate) comments: Vec<Comment>,
    pub(crate) not_understood: Vec<Miss>,
}

pub(crate) struct Feedback<'w> {
    world: &'w World,
    /// The rows that announce a room, which are its name or its description, by the first of them.
    announcements: FxHashMap<String, Vec<(RoomId, Vec<String>)>>,
    /// The fixed parts of the first row of each brush-off.
    brush_offs: Vec<Vec<String>>,
    comments: Vec<(Option<RoomId>, Comment)>,
    misses: IndexMap<(Option<RoomId>, String), Miss>,
    pub(crate) commands: usize,
}

fn first_row(text: &str) -> String {
    printable(text::trim(text.lines().next().unwrap_or_default()))
}

/// Each way in which a text with `{one|two}` can read.
fn readings(text: &str) -> Vec<String> {
    const MOST_READINGS: usize = 60;
    let count = if text.contains('|') { MOST_READINGS } else { 1 };
    (0..count).map(|times| play::varied(text, times)).unique().collect()
}

/// What stands between the `{blanks}` of a text's first row. None if that is too little to go by.
fn fixed_parts(text: &str) -> Option<Vec<String>> {
    let parts = first_row(text).split(['{', '}']).step_by(2).map(String::from).collect_vec();
    Some(parts).filter(|parts| parts.concat().chars().any(char::is_alphabetic))
}

fn fits(parts: &[String], row: &str) -> bool {
    match parts {
        [first, middle @ .., last] => {
            let inside = row.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
            inside.is_some_and(|inside| middle.iter().all(|part| inside.contains(part)))
        }
        whole => whole == [row],
    }
}

impl<'w> Feedback<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        let mut announcements: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for room in world.places() {
            let name = world.room_name(room).map(String::from);
            for text in name.into_iter().chain(readings(&world.description(room))) {
                let rows = text.lines().map(first_row).filter(|it| !it.is_empty()).collect_vec();
                if let Some(first) = rows.first() {
                    announcements.entry(first.clone()).or_default().push((room, rows));
                }
            }
        }
        let ours = BRUSH_OFFS
            .iter()
            .chain(Reply::for_verbs())
            .map(|&reply| world.story.replies.text(reply).to_string());
        let catch_alls = world.line_ids().filter(|&it| world[it].trigger == Trigger::Otherwise);
        let theirs =
            catch_alls.filter_map(|it| Some(text::prose(world.slice(world.syntax(it).text?))));
        let brush_offs = ours.chain(theirs).flat_map(|it| readings(&it));
        let brush_offs = brush_offs.filter_map(|it| fixed_parts(&it)).unique().collect();
        Self {
            world,
            announcements,
            brush_offs,
            comments: Vec::new(),
            misses: IndexMap::new(),
            commands: 0,
        }
    }

    pub(crate) fn read(&mut self, file: &str, transcript: &str) {
        let (mut room, mut waiting) = (self.world.start, None);
        let numbered = super::tidy(transcript).into_iter().zip(1..);
        let (rows, lines): (Vec<&str>, Vec<usize>) =
            numbered.filter(|(row, _)| !text::trim(row).is_empty()).unzip();
        // The command whose answer is being read, until that has announced a room.
        let (mut way, mut next) = (None, 0);
        while let Some(&row) = rows.get(next) {
            let (rest, line) = (&rows[next..], lines[next]);
            next += 1;
            if let Some(typed) = super::command(row) {
                (waiting, way) = (None, Some(typed));
                if let Some(comment) = play::comment_in(typed) {
                    let comment = Comment { text: printable(comment), file: file.into(), line };
                    self.comments.push((room, comment));
                } else if !typed.is_empty() {
                    self.commands += 1;
                    waiting = Some(typed).filter(|typed| !self.is_direction(typed));
                }
            } else if let Some((entered, length)) = self.announced(rest, room, way) {
                (room, way) = (Some(entered), None);
                next += length - 1;
            } else if let Some(typed) =
                waiting.take_if(|_| self.brush_offs.iter().any(|parts| fits(parts, row)))
            {
                let command = printable(&text::words(typed).join(" ").to_lowercase());
                let miss = Miss { command: command.clone(), times: 0, answer: printable(row) };
                self.misses.entry((room, command)).or_insert(miss).times += 1;
            }
        }
    }

    /// The room that `rows` begin by announcing, and in how many rows. Of rooms that read alike, it
    /// is the one where `way` leads, or else the `last` one, or else a neighbour of that.
    fn announced(
        &self,
        rows: &[&str],
        last: Option<RoomId>,
        way: Option<&str>,
    ) -> Option<(RoomId, usize)> {
        let world = self.world;
        let candidates = self.announcements.get(text::trim(rows[0]))?;
        let triggers = way.and_then(|it| Command::read(world, it)).map(|it| it.tiers.concat());
        let likeness = |(room, own): &(RoomId, Vec<String>)| {
            let length = own.iter().zip(rows).take_while(|(a, b)| *a == text::trim(b)).count();
            let lines = last.into_iter().flat_map(|it| world.lines_in(it)).map(|it| &world[it]);
            let ways = lines.filter(|it| it.destination == Destination::Room(*room)).collect_vec();
            let is_typed = |trigger| triggers.iter().flatten().contains(&trigger);
            let leads_there = ways.iter().any(|line| line.triggers().any(is_typed));
            let nearness = (leads_there, last == Some(*room), !ways.is_empty());
            (length, length == own.len(), nearness, Reverse(*room))
        };
        let (length, .., Reverse(room)) = candidates.iter().map(likeness).max()?;
        Some((room, length))
    }

    /// A wall was understood well enough.
    fn is_direction(&self, typed: &str) -> bool {
        let words = Command::read(self.world, typed).map(|it| it.words);
        matches!(words.as_deref(), Some([word]) if direction(word).is_some())
    }

    /// The rooms with most to say first, and in each the commonest misses.
    pub(crate) fn by_room(self) -> Vec<RoomFeedback> {
        let mut rooms: IndexMap<Option<RoomId>, RoomFeedback> = IndexMap::new();
        for (room, comment) in self.comments {
            rooms.entry(room).or_default().comments.push(comment);
        }
        for ((room, _), miss) in self.misses.into_iter().sorted_by_key(|it| Reverse(it.1.times)) {
            rooms.entry(room).or_default().not_understood.push(miss);
        }
        let titled = |(room, feedback): (Option<RoomId>, RoomFeedback)| {
            let name = room.map(|it| self.world.room_name(it).unwrap_or(self.world.room_id(it)));
            RoomFeedback { room: printable(name.unwrap_or_default()), ..feedback }
        };
        let weight = |it: &RoomFeedback| {
            it.comments.len() + it.not_understood.iter().map(|miss| miss.times).sum::<usize>()
        };
        rooms.into_iter().map(titled).sorted_by_key(|it| Reverse(weight(it))).collect()
    }
}
