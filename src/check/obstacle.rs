//! Why a line never fires: which key cannot be had, and where it lies.
//!
//! The finding is already proved. This only looks for the plainest reason to give.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::proof::Proof;
use super::what_if;
use crate::prove::{Budget, Goal, Mark};
use crate::text::{self, brief};
use crate::world::{
    Condition, Effect, LineId, Location, Name, Need, Place, RoomId, Trigger, Usage, World,
};

/// How many flags are followed back to the key that they depend on.
const DEPTH: usize = 3;
/// How many of the lines that give a name are looked at.
const MOST_GIVERS: usize = 8;

pub(super) struct Obstacles<'a> {
    world: &'a World,
    proof: &'a Proof,
    givers: OnceCell<FxHashMap<Name, Vec<LineId>>>,
}

impl<'a> Obstacles<'a> {
    pub(super) fn new(world: &'a World, proof: &'a Proof) -> Self {
        Self { world, proof, givers: OnceCell::new() }
    }

    /// Whether a player can be where the line applies.
    pub(super) fn is_in_reach(&self, line: LineId) -> bool {
        let room = self.world[line].room().filter(|&room| self.world.everywhere != Some(room));
        room.is_none_or(|room| !self.proof.rules_out(Mark::Entered(room)))
    }

    /// A clause about a line that is in reach: "it needs KEY, which lies in ...".
    pub(super) fn reason(&self, id: LineId) -> String {
        let (world, line) = (self.world, &self.world[id]);
        if let Some(lacking) = self.lacking(id, DEPTH) {
            return format!("it needs {lacking}");
        }
        if let Some(need) = line.needs.iter().find(|&&need| self.is_never_met(need)) {
            return format!("it needs {}, which nothing brings about", world.need_words(*need));
        }
        if line.trigger != Trigger::Forced && line.room().is_some_and(|room| world.is_passage(room))
        {
            return "a FORCED line moves the player on first".into();
        }
        let describe = |&need: &Need| match key(need).and_then(|name| self.home(name)) {
            Some(room) => format!("{} (from {})", world.need_words(need), world.room_aside(room)),
            None => world.need_words(need),
        };
        let earlier = world.lines_of(line.owner).take_while(|&other| other < id);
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

    /// The same for a way into a room. If it needs nothing, there may be no time to take it.
    pub(super) fn reason_for_way(&self, id: LineId, room: RoomId, budget: &mut Budget) -> String {
        let (world, goal) = (self.world, Goal { rooms: [room].into(), exit_from: None });
        let is_unclear = world.is_story()
            && world[id].needs.is_empty()
            && budget.spend(what_if::COPYING * world.lines.len()).is_ok();
        let clock = is_unclear
            .then(|| what_if::too_short_a_clock(&what_if::with_only(world, id), &goal, budget));
        clock.flatten().unwrap_or_else(|| self.reason(id))
    }

    /// The same for a `WIN` line, which is worth some searching.
    pub(super) fn reason_for_ending(&self, id: LineId, budget: &mut Budget) -> String {
        if budget.spend(self.world.lines.len()).is_err() {
            return self.reason(id);
        }
        let world = &what_if::with_only(self.world, id);
        if let Some(clock) = what_if::too_short_a_clock(world, &Goal::default(), budget) {
            return clock;
        }
        let is_unclear = world[id].needs.len() > 1 && self.lacking(id, DEPTH).is_none();
        let Some(need) = is_unclear.then(|| what_if::unmet_need(world, id, budget)).flatten()
        else {
            return self.reason(id);
        };
        let why = need.subject().filter(|_| need.holds).and_then(|name| {
            Some(format!("; {} {}", brief(world.spelling(name)), self.why_absent(name)?))
        });
        format!("no play gets here with {}{}", world.need_words(need), why.unwrap_or_default())
    }

    /// Why a thing that starts out of play never comes into it.
    fn why_absent(&self, name: Name) -> Option<String> {
        let is_absent = matches!(name, Name::Object(it) if self.world[it].start == Place::Nowhere);
        self.why_never(name, DEPTH).filter(|why| is_absent && why.starts_with("comes"))
    }

    /// A counter that starts on one side of the need, and is only ever moved further from it.
    fn is_never_met(&self, need: Need) -> bool {
        let (Condition::Counter(counter, (low, high)), true) = (need.condition, need.holds) else {
            return false;
        };
        let start = self.world[counter].start;
        let mut effects = self.world.lines.iter().flat_map(|line| &line.effects);
        !(low..=high).contains(&start)
            && effects.all(|effect| match *effect {
                Effect::Add(it, amount) if it == counter => (amount > 0) == (start > high),
                Effect::Set(it, value) if it == counter => {
                    value.clamp(low, high) == start.clamp(low, high)
                        && !(low..=high).contains(&value)
                }
                _ => true,
            })
    }

    fn home(&self, name: Name) -> Option<RoomId> {
        let Name::Object(object) = name else { return None };
        if let Place::In(room) = self.world[object].start { Some(room) } else { None }
    }

    fn lacking(&self, line: LineId, depth: usize) -> Option<String> {
        let mut wanted =
            self.world[line].needs.iter().filter_map(|&need| key(need)).take(MOST_GIVERS);
        wanted.find_map(|name| {
            Some(format!(
                "{}, which {}",
                brief(self.world.spelling(name)),
                self.why_never(name, depth)?
            ))
        })
    }

    /// None if the name can be had, or if that is not plain.
    fn why_never(&self, name: Name, depth: usize) -> Option<String> {
        let world = self.world;
        match name {
            Name::Object(object) if !self.proof.rules_out(Mark::Held(object)) => return None,
            Name::Flag(flag) if world[flag].start => return None,
            _ => {}
        }
        if let Name::Object(object) = name
            && let Place::Inside(holder) = world[object].start
        {
            return Some(format!("lies {}, where no play gets at it", world.inside_words(holder)));
        }
        if let Some(room) = self.home(name) {
            let there = if self.proof.rules_out(Mark::Entered(room)) {
                "a room that no play enters"
            } else {
                "where it cannot be picked up"
            };
            return Some(format!("lies in {}, {there}", world.room_title(room)));
        }
        let givers = self.givers.get_or_init(|| {
            let gifts = world.references.iter().filter(|it| it.usage == Usage::Given);
            gifts.filter_map(|it| Some((it.name, it.line?))).into_group_map().into_iter().collect()
        });
        if let Name::Flag(flag) = name
            && let Some(object) = world[flag].state_of
        {
            let nature = &world[object].nature;
            let is_locked =
                nature.locked.is_some_and(|it| world[it].start) && nature.open == Some(flag);
            let key = nature.key.filter(|_| is_locked && !givers.contains_key(&name))?;
            let why = self.why_never(Name::Object(key), depth.checked_sub(1)?)?;
            return Some(format!("takes {}, which {why}", brief(world.object_name(key))));
        }
        let Some(givers) = givers.get(&name) else { return Some("nothing gives".into()) };
        let blocked = |&line: &LineId| {
            let giver = format!("comes from {}", world.line_title(line));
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

/// The flag that a need wants set, or the object that it wants in hand.
fn key(need: Need) -> Option<Name> {
    let is_key = matches!(
        need.condition,
        Condition::Flag(_) | Condition::Object(_, Location::Fixed(Place::Held))
    );
    need.subject().filter(|_| is_key && need.holds)
}
