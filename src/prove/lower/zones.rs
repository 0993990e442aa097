//! Zones: rooms that all lead to each other, by whichever ways the asker counts as free.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::world::{RoomId, dense_id};

dense_id!(Zone);

#[derive(Debug)]
pub(crate) struct Zones {
    zone_of: Vec<Option<Zone>>,
    members: Vec<Vec<RoomId>>,
}

impl Zones {
    /// Of so many `rooms`, those that `count`. A way may lead through the others.
    pub(crate) fn new(
        rooms: usize,
        ways: impl IntoIterator<Item = (RoomId, RoomId)>,
        counts: impl Fn(RoomId) -> bool,
    ) -> Self {
        let mut map = DiGraph::<(), ()>::with_capacity(rooms, rooms);
        let nodes: Vec<NodeIndex> = (0..rooms).map(|_| map.add_node(())).collect();
        map.extend_with_edges(
            ways.into_iter().map(|(from, to)| (nodes[from.index()], nodes[to.index()])),
        );
        let mut zones = Self { zone_of: vec![None; rooms], members: Vec::new() };
        for component in kosaraju_scc(&map) {
            let rooms = component.into_iter().map(|node| RoomId::new(node.index()));
            let rooms: Vec<RoomId> = rooms.filter(|&room| counts(room)).collect();
            for room in &rooms {
                zones.zone_of[room.index()] = Some(Zone::new(zones.len()));
            }
            if !rooms.is_empty() {
                zones.members.push(rooms);
            }
        }
        zones
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    /// None for a room that does not count.
    pub(crate) fn of(&self, room: RoomId) -> Option<Zone> {
        self.zone_of[room.index()]
    }

    pub(crate) fn rooms(&self, zone: Zone) -> &[RoomId] {
        &self.members[zone.index()]
    }

    /// The rooms of each.
    pub(crate) fn all(&self) -> &[Vec<RoomId>] {
        &self.members
    }
}
