//! What a map shows, before anything has a position: boxes, and one link for each pair of them.
//!
//! A room where nobody can stop gets no box. It becomes part of the passage that runs through it.

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::check::Proof;
use crate::prove::Mark;
use crate::text::{brief, fold};
use crate::world::vocabulary::{DIRECTIONS, direction};
use crate::world::{Destination, Ending, LineId, Need, Place, RoomId, Trigger, World};

/// A longer run of FORCED lines gets boxes of its own.
const LONGEST_BYPASS: usize = 512;
const MOST_KEYS: usize = 3;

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
    /// The best of the ways in which play can end here.
    pub(super) ending: Option<Ending>,
    pub(super) is_unreachable: bool,
    /// A move that stays in the room is a point of no return.
    pub(super) is_trap: bool,
    /// Words of room `*` that lead here.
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

    /// "KEY", "no LAMP, ROPE +2"; None if it is open.
    pub(super) fn lock(&self) -> Option<String> {
        let keys = self.ways.iter().flatten().flat_map(|way| &way.keys).unique().collect_vec();
        let more = keys.len().checked_sub(MOST_KEYS).filter(|&more| more > 0);
        let shown = keys.iter().take(MOST_KEYS).join(", ");
        (!keys.is_empty()).then(|| more.map_or(shown.clone(), |more| format!("{shown} +{more}")))
    }
}

pub(super) struct Chart<'w> {
    pub(super) world: &'w World,
    boxed: IndexSet<RoomId>,
    pub(super) rooms: Vec<Room>,
    pub(super) links: Vec<Link>,
}

impl<'w> Chart<'w> {
    pub(super) fn new(world: &'w World, goal: Option<RoomId>) -> Self {
        let homes = world.object_ids().into_group_map_by(|&object| world[object].start);
        let shared = world.everywhere.into_iter().flat_map(|all| world.own_lines(all));
        let magic = shared.into_group_map_by(|&line| world[line].destination);
        let stays = |&room: &RoomId| {
            !world.is_passage(room)
                || ending_in(world, room).is_some()
                || goal == Some(room)
                || homes.contains_key(&Place::In(room))
                || magic.contains_key(&Destination::Room(room))
        };
        let boxed = world.start.into_iter().chain(world.places().filter(stays)).collect();
        let mut chart = Self { world, boxed, rooms: Vec::new(), links: Vec::new() };
        chart.link();
        let describe = |&room: &RoomId| Room {
            id: brief(world.room_id(room)),
            name: brief(world.room_name(room).unwrap_or(world.room_id(room))),
            objects: (homes.get(&Place::In(room)).into_iter().flatten())
                .map(|&object| brief(world.object_name(object)))
                .collect(),
            is_start: world.start == Some(room),
            ending: if goal == Some(room) { Some(Ending::Won) } else { ending_in(world, room) },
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

    pub(super) fn mark(&mut self, proof: &Proof) {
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
    fn add(&mut self, world: &World, line: LineId, needs: &[Need]) {
        let word = world.command_of(line);
        match direction(&fold(&word)) {
            Some(point @ ..8) => _ = self.compass.get_or_insert(Compass(point)),
            Some(_) => self.words.insert(0, word),
            None if world[line].trigger == Trigger::Forced => {}
            None => self.words.push(word),
        }
        if self.lines.is_empty() || needs.len() < self.keys.len() {
            self.keys = needs.iter().unique().map(|&need| world.need_words(need)).collect();
        }
        self.lines.push(line);
    }
}

fn ending_in(world: &World, room: RoomId) -> Option<Ending> {
    let ending = |line: LineId| match world[line].destination {
        Destination::End(ending) => Some(ending),
        _ => None,
    };
    world.own_lines(room).filter_map(ending).min()
}
