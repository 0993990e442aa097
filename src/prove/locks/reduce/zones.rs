//! Groups the rooms where a player can stop into nodes.
//!
//! Rooms that reach each other by moves that need nothing and change nothing form a zone. Within
//! it the player can fetch or leave anything anywhere, so only the zone of a thing matters.
//! A room whose FORCED lines watch an object is a zone of its own.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::prove::locks::reduce::moves::{Moves, watched_objects};
use crate::world::{RoomId, World, dense_id};

dense_id!(Node);

#[derive(Debug)]
pub(crate) struct Zones {
    node_of: Vec<Option<Node>>,
    /// The rooms of each node.
    members: Vec<Vec<RoomId>>,
}

impl Zones {
    pub(crate) fn new(world: &World, model: &Moves) -> Self {
        let is_calm = |room: RoomId| watched_objects(world, room).next().is_none();
        let mut graph = DiGraph::<(), ()>::with_capacity(world.rooms.len(), model.moves.len());
        (0..world.rooms.len()).for_each(|_| _ = graph.add_node(()));
        for step in &model.moves {
            if let Some(to) =
                step.plain_destination().filter(|&to| is_calm(to) && is_calm(step.from))
            {
                graph.add_edge((step.from.index() as u32).into(), (to.index() as u32).into(), ());
            }
        }
        let rooms = |zone: Vec<petgraph::graph::NodeIndex>| {
            zone.into_iter().map(|room| RoomId::new(room.index())).collect()
        };
        Self::of(world, kosaraju_scc(&graph).into_iter().map(rooms))
    }

    /// Each room by itself, for the searches that count commands.
    pub(crate) fn single_rooms(world: &World) -> Self {
        Self::of(world, world.places().map(|room| vec![room]))
    }

    fn of(world: &World, groups: impl Iterator<Item = Vec<RoomId>>) -> Self {
        let can_stop =
            |rooms: &Vec<RoomId>| world[rooms[0]].is_place && !world.is_passage(rooms[0]);
        let members: Vec<Vec<RoomId>> = groups.filter(can_stop).collect();
        let mut node_of = vec![None; world.rooms.len()];
        for (node, rooms) in members.iter().enumerate() {
            rooms.iter().for_each(|room| node_of[room.index()] = Some(Node::new(node)));
        }
        Self { node_of, members }
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    /// None for a room where nobody can stop.
    pub(crate) fn node(&self, room: RoomId) -> Option<Node> {
        self.node_of[room.index()]
    }

    pub(crate) fn rooms(&self, node: Node) -> &[RoomId] {
        &self.members[node.index()]
    }
}
