//! Rooms that no play enters, grouped into cut-off regions.

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::consequences::OwnFindings;
use super::obstacle::Obstacles;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::prove::Budget;
use crate::text::{self, brief};
use crate::world::lints::dead_line::DEAD_LINE;
use crate::world::lints::synonyms::HIDDEN_BY_SYNONYM;
use crate::world::{Destination, LineId, RoomId, World};

pub(super) static UNREACHABLE_ROOM: Lint = Lint {
    code: "unreachable-room",
    severity: Severity::Warning,
    about: "No play enters this room: nothing leads to it, or only lines whose needs can never \
        be met. Rooms that are cut off together are shown as one finding; JSON lists each.",
    bad: Example::rooms(
        "1\nHall\nA bare hall.\n-----\nOUT 0\n\n2\nLoft\nA low loft.\n-----\nDOWN 1\n",
    ),
    good: Example::TWO_ROOMS,
    ..Lint::PLAIN
};

pub(super) struct Region {
    pub(super) rooms: Vec<RoomId>,
    /// Lines that lead here from rooms that are reached.
    pub(super) entrances: Vec<LineId>,
    /// The first speaks for all.
    pub(super) findings: Vec<Diagnostic>,
}

#[derive(Default)]
pub(super) struct Regions {
    regions: IndexMap<usize, Region>,
    region_of: FxHashMap<RoomId, usize>,
}

impl Regions {
    fn new(world: &World, rooms: &[RoomId], obstacles: &Obstacles) -> Self {
        if rooms.is_empty() {
            return Self::default();
        }
        let mut region_of: FxHashMap<RoomId, usize> = rooms.iter().copied().zip(0..).collect();
        let (mut joined, mut entrances) = (UnionFind::new(rooms.len()), Vec::new());
        for line in world.line_ids() {
            let Destination::Room(room) = world[line].destination else { continue };
            match (world[line].room().and_then(|from| region_of.get(&from)), region_of.get(&room)) {
                (Some(&from), Some(&to)) => _ = joined.union(from, to),
                (None, Some(_)) if obstacles.is_in_reach(line) => entrances.push((line, room)),
                _ => {}
            }
        }
        region_of.values_mut().for_each(|region| *region = joined.find_mut(*region));
        let mut regions: IndexMap<usize, Region> = IndexMap::new();
        for room in rooms {
            let empty =
                || Region { rooms: Vec::new(), entrances: Vec::new(), findings: Vec::new() };
            regions.entry(region_of[room]).or_insert_with(empty).rooms.push(*room);
        }
        for (line, room) in entrances {
            let region = &mut regions[&region_of[&room]];
            if region.entrances.is_empty() {
                region.rooms.sort_by_key(|&other| other != room);
            }
            region.entrances.push(line);
        }
        Self { regions, region_of }
    }

    pub(super) fn around(&self, room: RoomId) -> Option<&Region> {
        self.regions.get(self.region_of.get(&room)?)
    }

    /// Leaves it to another finding to tell a person about the region of `room`.
    pub(super) fn subsume(&mut self, room: RoomId) {
        if let Some(region) = self.region_of.get(&room) {
            self.regions[region].findings[0].subsumed = true;
        }
    }

    pub(super) fn into_findings(self) -> impl Iterator<Item = Diagnostic> {
        self.regions.into_values().flat_map(|region| region.findings)
    }
}

/// A region behind a dead line is counted in that line's message, among `faults`.
pub(super) fn report(
    world: &World,
    own: &OwnFindings,
    obstacles: &Obstacles,
    faults: &mut [Diagnostic],
    budget: &mut Budget,
) -> Regions {
    let mut regions = Regions::new(world, &own.rooms, obstacles);
    let dead: FxHashMap<Span, usize> = (faults.iter().enumerate())
        .filter_map(|(index, fault)| match fault {
            _ if fault.is(&DEAD_LINE) => Some((fault.span(), index)),
            _ if fault.is(&HIDDEN_BY_SYNONYM) => Some((fault.related.first()?.span, index)),
            _ => None,
        })
        .collect();
    for region in regions.regions.values_mut() {
        let mut first = lead(world, region, obstacles, budget);
        let blame = |&line: &LineId| dead.get(&world.syntax(line).span).copied();
        if let Some(fault) = region.entrances.first().and_then(blame) {
            faults[fault].count_cut_off(region.rooms.len());
            first.subsumed = true;
        }
        let help = format!("it is cut off together with {}", world.room_title(region.rooms[0]));
        let others = region.rooms[1..].iter().map(|&room| Diagnostic {
            subsumed: true,
            follows: true,
            ..never_entered(world, room).help(&help)
        });
        region.findings = std::iter::once(first).chain(others).collect();
    }
    regions
}

fn never_entered(world: &World, room: RoomId) -> Diagnostic {
    let message = format!("no play enters room {}", world.room_title(room));
    let found = Diagnostic::new(&UNREACHABLE_ROOM, world.room_syntax(room).id, message);
    found.subject(world.room_id(room))
}

fn lead(world: &World, region: &Region, obstacles: &Obstacles, budget: &mut Budget) -> Diagnostic {
    let mut found = never_entered(world, region.rooms[0]);
    let others = &region.rooms[1..];
    if !others.is_empty() {
        found.message += &format!(", nor {} joined to it", text::count(others.len(), "more room"));
    }
    found = match region.entrances[..] {
        [] => found
            .label("no line leads here from a room that is reached")
            .help("add a line that leads here, or delete the room"),
        [line, ref more @ ..] => {
            let which = if more.is_empty() { "the only way in" } else { "one of the ways in" };
            let help = format!("`{}` never fires: ", world.command_of(line));
            found
                .related(world.syntax(line).span, which)
                .help(help + &obstacles.reason_for_way(line, region.rooms[0], budget))
        }
    };
    if others.is_empty() {
        return found;
    }
    let ids = others.iter().map(|&room| format!("`{}`", brief(world.room_id(room))));
    found.help(format!("also cut off: {}", text::and_list(ids)))
}
