//! Why a line never fires: which key cannot be had, and where it lies.
//!
//! The finding is already proved. This only looks for the plainest reason to give.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Proof;
use crate::prove::Mark;
use crate::text::{self, brief};
use crate::world::{FactId, LineId, Literal, Place, Trigger, World};

/// How many flags are followed back to the key that they depend on.
const DEPTH: usize = 3;
/// How many of the lines that give a name are looked at.
const MOST_GIVERS: usize = 8;

pub(super) struct Obstacles<'a> {
    world: &'a World,
    proof: &'a Proof,
    givers: OnceCell<FxHashMap<FactId, Vec<LineId>>>,
}

impl<'a> Obstacles<'a> {
    pub(super) fn new(world: &'a World, proof: &'a Proof) -> Self {
        Self { world, proof, givers: OnceCell::new() }
    }

    /// Whether a player can be where the line applies.
    pub(super) fn is_in_reach(&self, line: LineId) -> bool {
        let room = self.world[line].room;
        self.world.everywhere == Some(room) || !self.proof.rules_out(Mark::Entered(room))
    }

    /// A clause about a line that is in reach: "it needs KEY, which lies in ...".
    pub(super) fn reason(&self, id: LineId) -> String {
        let (world, line) = (self.world, &self.world[id]);
        if let Some(lacking) = self.lacking(id, DEPTH) {
            return format!("it needs {lacking}");
        }
        if line.trigger != Trigger::Forced && world.is_passage(line.room) {
            return "a FORCED line moves the player on first".into();
        }
        let describe = |need: &Literal| match (need.holds, world[need.fact].start) {
            (true, Place::In(room)) => {
                format!("{} (from {})", self.name(need.fact), world.room_aside(room))
            }
            (true, _) => self.name(need.fact),
            (false, _) => format!("no {}", self.name(need.fact)),
        };
        let earlier = world.own_lines(line.room).take_while(|&other| other < id);
        let mut earlier = earlier.filter(|&other| world[other].trigger == line.trigger);
        match (line.needs.is_empty(), earlier.next()) {
            (true, None) => "no command fires it".into(),
            (true, Some(first)) => format!(
                "every play that gets here has {}, so an earlier line comes first",
                text::and_list(world[first].needs.iter().map(describe))
            ),
            (false, first) => format!(
                "no play gets here with {}{}",
                text::and_list(line.needs.iter().map(describe)),
                if first.is_some() { ", unless an earlier line comes first" } else { "" }
            ),
        }
    }

    fn name(&self, fact: FactId) -> String {
        brief(self.world.fact_name(fact))
    }

    fn lacking(&self, line: LineId, depth: usize) -> Option<String> {
        let mut wanted = self.world[line].needs.iter().filter(|need| need.holds).take(MOST_GIVERS);
        wanted.find_map(|need| {
            Some(format!("{}, which {}", self.name(need.fact), self.why_never(need.fact, depth)?))
        })
    }

    /// None if the name can be had, or if that is not plain.
    fn why_never(&self, fact: FactId, depth: usize) -> Option<String> {
        let world = self.world;
        if world.is_object(fact) && !self.proof.rules_out(Mark::Held(fact)) {
            return None;
        }
        if let Place::In(room) = world[fact].start {
            let there = if self.proof.rules_out(Mark::Entered(room)) {
                "a room that no play enters"
            } else {
                "where it cannot be picked up"
            };
            return Some(format!("lies in {}, {there}", world.room_title(room)));
        }
        let givers = self.givers.get_or_init(|| {
            let gifts = world.mentions().filter(|(_, m, gift)| gift.holds && !m.sign.is_need());
            gifts.map(|(line, _, gift)| (gift.fact, line)).into_group_map().into_iter().collect()
        });
        let Some(givers) = givers.get(&fact) else { return Some("nothing gives".into()) };
        let blocked = |&line: &LineId| {
            let place = world.room_title(world[line].room);
            let giver = format!("comes from `{}` in {place}", world.command_of(line));
            if self.is_in_reach(line) {
                Some(format!("{giver}; that needs {}", self.lacking(line, depth.checked_sub(1)?)?))
            } else {
                Some(format!("{giver}, a room that no play enters"))
            }
        };
        let few = Some(givers).filter(|givers| givers.len() <= MOST_GIVERS)?;
        few.iter().map(blocked).collect::<Option<Vec<String>>>()?.into_iter().next()
    }
}
