//! What a map shows, before anything has a position: boxes, and one link for each pair of them.
//!
//! A room where nobody can stop gets no box. It becomes part of the passage that runs through it.

use std::collections::{BTreeSet, HashMap};

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::check::{Proof, Traps};
use crate::prove::Mark;
use crate::text::{self, brief, fold};
use crate::world::vocabulary::{DIRECTIONS, direction};
use crate::world::{
    Condition, Destination, Effect, Ending, LineId, Location, Need, ObjectId, Owner, Place, RoomId,
    Trigger, World,
};

/// A longer run of FORCED lines gets boxes of its own.
const LONGEST_BYPASS: usize = 512;

/// One of the eight points of the compass, clockwise from north.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Compass(pub(super) usize);

impl Compass {
    /// East and south are positive.
    pub(super) fn step(self) -> [i32; 2] {
        [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]][self.0]
    }

    pub(super) fn opposite(self) -> Self {
        Self((self.0 + 4) % 8)
    }

    pub(super) fn abbreviation(self) -> &'static str {
        DIRECTIONS[self.0].1
    }
}

#[derive(Debug, Default)]
pub(super) struct Room {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) objects: Vec<String>,
    pub(super) is_start: bool,
    /// The player stands here.
    pub(super) is_current: bool,
    /// The best of the ways in which play can end here.
    pub(super) ending: Option<Ending>,
    pub(super) is_unreachable: bool,
    /// A move that stays in the room is a point of no return.
    pub(super) is_trap: bool,
    /// Words of room `*`, or of an object, that lead here.
    pub(super) from_anywhere: Vec<String>,
}

impl Room {
    pub(super) fn tags(&self) -> Vec<&'static str> {
        let ending = self.ending.map(|ending| match ending {
            Ending::Won => "win",
            Ending::Lost => "lose",
            Ending::Exit => "end",
        });
        let tags = [
            (self.is_start, "start"),
            (self.is_current, "here"),
            (self.is_trap, "trap"),
            (self.is_unreachable, "unreachable"),
        ];
        tags.into_iter().filter(|tag| tag.0).map(|tag| tag.1).chain(ending).collect()
    }

    /// What stands below the name.
    pub(super) fn notes(&self) -> Vec<String> {
        let magic = self.from_anywhere.iter().map(|word| format!("{word} leads here"));
        self.objects.iter().cloned().chain(magic).collect()
    }
}

/// All the ways from one room to another.
#[derive(Debug, Default)]
pub(super) struct Way {
    pub(super) compass: Option<Compass>,
    /// The other words, plain ones first.
    pub(super) words: Vec<String>,
    /// What the easiest of these ways needs.
    pub(super) keys: Vec<String>,
    pub(super) is_trap: bool,
    lines: Vec<LineId>,
}

#[derive(Debug)]
pub(super) struct Link {
    pub(super) ends: [usize; 2],
    /// The way out of each end. The first is always there.
    pub(super) ways: [Option<Way>; 2],
}

impl Link {
    pub(super) fn is_two_way(&self) -> bool {
        self.ways[1].is_some()
    }

    pub(super) fn compass(&self, end: usize) -> Option<Compass> {
        self.ways[end].as_ref()?.compass
    }

    /// The side of its box where the line belongs. A one-way line arrives opposite to how it left.
    pub(super) fn side(&self, end: usize) -> Option<Compass> {
        self.compass(end).or(self.compass(0).filter(|_| !self.is_two_way()).map(Compass::opposite))
    }

    /// Its two ends name opposite points of the compass.
    pub(super) fn is_straight(&self) -> bool {
        self.compass(0).zip(self.compass(1)).is_some_and(|(out, back)| out == back.opposite())
    }

    /// Its two ends name points of the compass that are not opposite.
    pub(super) fn is_twisty(&self) -> bool {
        self.compass(0).zip(self.compass(1)).is_some_and(|(out, back)| out != back.opposite())
    }

    pub(super) fn is_trap(&self) -> bool {
        self.ways.iter().flatten().any(|way| way.is_trap)
    }

    /// What it takes to pass, each with the end from which it does; None for both alike.
    pub(super) fn locks(&self) -> Vec<(Option<usize>, &[String])> {
        let [out, back] = [0, 1].map(|end| self.ways[end].as_ref().map_or(&[][..], |it| &it.keys));
        let locks = if out == back || !self.is_two_way() {
            vec![(None, out)]
        } else {
            vec![(Some(0), out), (Some(1), back)]
        };
        locks.into_iter().filter(|(_, keys)| !keys.is_empty()).collect()
    }
}

pub(super) struct Chart<'w> {
    pub(super) world: &'w World,
    pub(super) boxed: IndexSet<RoomId>,
    pub(super) rooms: Vec<Room>,
    pub(super) links: Vec<Link>,
    pub(super) shows_numbers: bool,
    /// What is not settled about the whole.
    pub(super) caveat: Option<&'static str>,
}

impl<'w> Chart<'w> {
    pub(super) fn new(world: &'w World, goals: &BTreeSet<RoomId>) -> Self {
        let homes = world.object_ids().into_group_map_by(|&object| world.home(object));
        let brought = brought_in(world);
        let shared = world
            .line_ids()
            .filter(|&line| world[line].room().is_none_or(|room| world.everywhere == Some(room)));
        let magic = shared.into_group_map_by(|&line| world[line].destination);
        let stays = |&room: &RoomId| {
            !world.is_passage(room)
                || ending_in(world, room).is_some()
                || goals.contains(&room)
                || brought.contains_key(&room)
                || homes.contains_key(&Some(room))
                || magic.contains_key(&Destination::Room(room))
        };
        let boxed = world.start.into_iter().chain(world.places().filter(stays)).collect();
        let mut chart = Self {
            world,
            boxed,
            rooms: Vec::new(),
            links: Vec::new(),
            caveat: None,
            shows_numbers: false,
        };
        chart.link();
        let describe = |&room: &RoomId| Room {
            id: brief(world.room_id(room)),
            name: brief(world.room_name(room).unwrap_or(world.room_id(room))),
            objects: (homes.get(&Some(room)).into_iter().flatten())
                .map(|&object| brief(world.object_name(object)))
                .chain(brought.get(&room).into_iter().flatten().cloned())
                .collect(),
            is_start: world.start == Some(room),
            ending: if goals.contains(&room) { Some(Ending::Won) } else { ending_in(world, room) },
            from_anywhere: (magic.get(&Destination::Room(room)).into_iter().flatten())
                .map(|&line| world.command_of(line))
                .collect(),
            ..Room::default()
        };
        chart.rooms = chart.boxed.iter().map(describe).collect();
        chart
    }

    fn link(&mut self) {
        let world = self.world;
        let mut links: IndexMap<[usize; 2], Link> = IndexMap::new();
        let mut bypassed = FixedBitSet::with_capacity(world.rooms.len());
        let (mut rest, mut from) = (world.places(), 0);
        loop {
            // A passage that nothing leads into still deserves to be seen.
            if from == self.boxed.len() {
                match rest.find(|room| !bypassed[room.index()] && !self.boxed.contains(room)) {
                    Some(room) => _ = self.boxed.insert(room),
                    None => break,
                }
            }
            let room = self.boxed[from];
            // Of one word's lines, those that bounce the player back lock the later ones.
            let mut refusals: IndexMap<Trigger, Vec<Need>> = IndexMap::new();
            for line in self.usable_lines(room) {
                let arrivals = self.arrivals(line, &mut bypassed);
                let refused = refusals.entry(world[line].trigger).or_default();
                for (to, mut needs) in arrivals.iter().filter(|(to, _)| *to != room).cloned() {
                    needs.extend(refused.iter().take(LONGEST_BYPASS));
                    let to = self.boxed.insert_full(to).0;
                    let empty = || Link { ends: [from, to], ways: [None, None] };
                    let link = links.entry([from.min(to), from.max(to)]).or_insert_with(empty);
                    let way = link.ways[usize::from(link.ends[0] != from)].get_or_insert_default();
                    way.add(world, line, &needs);
                }
                if let (&[need], true) =
                    (&*world[line].needs, arrivals.iter().all(|it| it.0 == room))
                {
                    refused.push(need.negated());
                }
            }
            from += 1;
        }
        self.links = links.into_values().collect();
    }

    /// The lines of `room`, less those that a FORCED line or an earlier line always beats.
    fn usable_lines(&self, room: RoomId) -> Vec<LineId> {
        let (world, is_passage) = (self.world, self.world.is_passage(room));
        let mut settled = FxHashSet::default();
        let is_usable = |&id: &LineId| {
            let line = &world[id];
            let is_dead =
                settled.contains(&line.trigger) || (is_passage && line.trigger != Trigger::Forced);
            settled.extend(line.needs.is_empty().then_some(line.trigger));
            !is_dead
        };
        world.own_lines(room).filter(is_usable).collect()
    }

    /// The boxes that a line can lead to, each with what the first way to it needs.
    fn arrivals(&self, line: LineId, bypassed: &mut FixedBitSet) -> Vec<(RoomId, Vec<Need>)> {
        let world = self.world;
        // Each room on the way, with the line into it and the index of the room before.
        let mut trail: IndexMap<RoomId, (LineId, Option<usize>)> = IndexMap::new();
        let (mut arrivals, mut waiting) = (Vec::new(), vec![(line, None)]);
        while let Some((line, before)) = waiting.pop() {
            let Destination::Room(room) = world[line].destination else { continue };
            if trail.contains_key(&room) {
                continue;
            }
            let at = trail.insert_full(room, (line, before)).0;
            if self.boxed.contains(&room) || at > LONGEST_BYPASS {
                let way = std::iter::successors(Some(at), |&at| trail[at].1).collect_vec();
                let needs = way.into_iter().rev().flat_map(|at| &world[trail[at].0].needs);
                arrivals.push((room, needs.copied().collect()));
            } else {
                bypassed.insert(room.index());
                waiting
                    .extend(self.usable_lines(room).into_iter().rev().map(|line| (line, Some(at))));
            }
        }
        arrivals
    }

    /// Leaves the rooms where one can stop, and the ways between them that EXITS would list.
    pub(super) fn remove_spoilers(&mut self) {
        let is_shown =
            |at: usize| self.rooms[at].is_start || !self.world.is_passage(self.boxed[at]);
        let kept: IndexSet<usize> = (0..self.rooms.len()).filter(|&at| is_shown(at)).collect();
        let open = |way: Option<Way>| {
            let Way { compass, mut words, .. } = way?;
            words.retain(|word| direction(&fold(word)).is_some());
            (compass.is_some() || !words.is_empty()).then(|| Way {
                compass,
                words,
                ..Way::default()
            })
        };
        let links = std::mem::take(&mut self.links).into_iter().filter_map(|link| {
            let [from, to] = link.ends.map(|end| kept.get_index_of(&end));
            match link.ways.map(open) {
                [None, None] => None,
                [None, back] => Some(Link { ends: [to?, from?], ways: [back, None] }),
                ways => Some(Link { ends: [from?, to?], ways }),
            }
        });
        self.links = links.collect();
        let bare = |&at: &usize| {
            let Room { id, name, is_start, .. } = std::mem::take(&mut self.rooms[at]);
            Room { id, name, is_start, ..Room::default() }
        };
        self.rooms = kept.iter().map(bare).collect();
        self.boxed = kept.iter().map(|&at| self.boxed[at]).collect();
    }

    pub(super) fn mark(&mut self, proof: &Proof) {
        self.caveat = match proof.traps() {
            Some(Traps::Undecided) => Some("Traps are undecided: there may be some."),
            Some(_) if !proof.findings.has_every_trap => Some("Further traps are undecided."),
            _ if proof.open_questions().is_empty() => None,
            _ => Some("Some of what play reaches is undecided, and so are traps."),
        };
        for (room, &id) in self.rooms.iter_mut().zip(&self.boxed) {
            room.is_unreachable = proof.rules_out(Mark::Entered(id));
        }
        let mut crossings = FxHashSet::default();
        for trap in &proof.findings.traps {
            let line = trap.line().filter(|&line| self.world[line].room() == Some(trap.room()));
            match line.filter(|_| trap.witness.state.room() != trap.room()) {
                Some(line) => _ = crossings.insert((line, trap.witness.state.room())),
                None => self
                    .boxed
                    .get_index_of(&trap.room())
                    .into_iter()
                    .for_each(|at| self.rooms[at].is_trap = true),
            }
        }
        for link in &mut self.links {
            for (way, to) in link.ways.iter_mut().zip([link.ends[1], link.ends[0]]) {
                let Some(way) = way else { continue };
                way.is_trap =
                    way.lines.iter().any(|&line| crossings.contains(&(line, self.boxed[to])));
            }
        }
    }
}

impl Way {
    pub(super) fn add_word(&mut self, word: String) {
        match direction(&fold(&word)) {
            Some(point @ ..8) => _ = self.compass.get_or_insert(Compass(point)),
            Some(_) => self.words.insert(0, word),
            None => self.words.push(word),
        }
    }

    /// Its point of the compass, or else its first word.
    pub(super) fn word(&self) -> Option<&str> {
        self.compass.map(Compass::abbreviation).or(self.words.first().map(String::as_str))
    }

    fn add(&mut self, world: &World, line: LineId, needs: &[Need]) {
        match world.syntax(line).command().map(|command| world.slice(command)) {
            _ if world[line].trigger == Trigger::Forced => {}
            Some(phrases) if world.is_story() => {
                phrases.split('|').for_each(|phrase| self.add_word(brief(text::trim(phrase))));
            }
            _ => self.add_word(world.command_of(line)),
        }
        if self.lines.is_empty() || needs.len() < self.keys.len() {
            self.keys = needs.iter().unique().map(|&need| world.need_words(need)).collect();
        }
        self.lines.push(line);
    }
}

/// For each room, "+NAME" for the objects that start out of play and that an effect brings there.
fn brought_in(world: &World) -> HashMap<RoomId, Vec<String>> {
    let arrivals = world.lines.iter().flat_map(|line| {
        let lying = |object: ObjectId| world.home(object);
        line.effects.iter().filter_map(move |&effect| {
            let Effect::Move(object, location) = effect else { return None };
            let scene = line.needs.iter().find_map(|need| match need.condition {
                Condition::PlayerIn(room) if need.holds => Some(room),
                _ => None,
            });
            let room = match (location, line.owner) {
                (Location::Fixed(Place::Nowhere), _) => None,
                (Location::Fixed(Place::In(room)), _) => Some(room),
                (Location::With(other) | Location::Fixed(Place::Inside(other)), _)
                    if lying(other).is_some() =>
                {
                    lying(other)
                }
                (_, Owner::Room(room)) => scene.or(Some(room)),
                (_, Owner::Object(owner)) => scene.or(lying(owner)),
            };
            let room =
                room.filter(|&room| world[room].is_place && world[object].start == Place::Nowhere)?;
            Some((room, format!("+{}", brief(world.object_name(object)))))
        })
    });
    arrivals.unique().into_group_map()
}

fn ending_in(world: &World, room: RoomId) -> Option<Ending> {
    let ending = |line: LineId| match world[line].destination {
        Destination::End(ending) => Some(ending),
        _ => None,
    };
    world.own_lines(room).filter_map(ending).min()
}
