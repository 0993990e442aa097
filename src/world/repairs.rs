//! The world that the author probably meant.
//!
//! It is never played. Proving it beside the real one shows which findings are only the
//! consequences of a fault that is already reported.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{
    Condition, Destination, Ending, FlagId, Line, LineId, Need, ObjectId, Place, RoomId, Trigger,
    World, destinations,
};
use crate::diagnostic::Span;
use crate::syntax::ast::Form;

#[derive(Clone, Debug)]
pub(crate) struct Repair {
    /// Where the fault is reported.
    pub(crate) cause: Span,
    pub(super) guess: Guess,
}

#[derive(Clone, Debug)]
pub(super) enum Guess {
    /// Its destination is still `Broken` if there is no telling which room was meant.
    Line(LineId, Line),
    /// An unknown key on this line, and the likely one.
    Key(Option<LineId>, FlagId, Option<Condition>),
    Place(ObjectId, Place),
}

impl Repair {
    pub(super) fn line(cause: Span, world: &World, line: LineId, edit: impl Fn(&mut Line)) -> Self {
        let mut meant = world[line].clone();
        edit(&mut meant);
        Self { cause, guess: Guess::Line(line, meant) }
    }

    pub(crate) fn faulty_line(&self) -> Option<LineId> {
        match self.guess {
            Guess::Line(line, _) => Some(line),
            Guess::Key(line, ..) => line,
            Guess::Place(..) => None,
        }
    }
}

impl World {
    /// With these of its repairs made.
    pub(crate) fn repaired(&self, repairs: Vec<Repair>) -> Self {
        let mut world = self.clone();
        let mut keys = FxHashMap::default();
        for repair in &repairs {
            match &repair.guess {
                Guess::Line(line, meant) => world.lines[line.index()] = meant.clone(),
                Guess::Key(_, unknown, meant) => _ = keys.insert(Condition::Flag(*unknown), *meant),
                Guess::Place(object, place) => world.objects[object.index()].start = *place,
            }
        }
        // An unknown key with no likely spelling is taken to be supplied.
        let rekey = |&need: &Need| match keys.get(&need.condition) {
            Some(meant) => meant.map(|condition| Need { condition, ..need }),
            None => Some(need),
        };
        for line in world.lines.iter_mut().filter(|line| !line.needs.is_empty()) {
            line.needs = line.needs.iter().filter_map(rekey).collect();
        }
        for light in &mut world.story.lights {
            *light = light.iter().filter_map(rekey).collect();
        }
        world.repairs = repairs;
        world.object_lines.take();
        world.aim_broken_lines();
        world
    }

    /// Whether a line that is meant to win has a fault that keeps it from doing so.
    pub(crate) fn has_faulty_win_line(&self) -> bool {
        let wins = Destination::End(Ending::Won);
        let is_misspelt = |repair: &Repair| {
            matches!(&repair.guess, Guess::Line(line, meant)
                if meant.destination == wins && self[*line].destination != wins)
        };
        let says_win = |line: LineId| match self.syntax(line).form {
            Form::Command { destination: Some(it), .. } => {
                destinations::resolve(self, self.slice(it)) == wins
            }
            _ => false,
        };
        self.repairs.iter().any(is_misspelt)
            || self.line_ids().filter(|&it| self[it].trigger == Trigger::Unreadable).any(says_win)
    }

    /// Adds to `seen` the rooms that lines lead to from `from`, whatever they need,
    /// and returns those that are new.
    fn flood(&self, from: RoomId, seen: &mut FixedBitSet) -> Vec<RoomId> {
        let mut found = Vec::from_iter((!seen.put(from.index())).then_some(from));
        let mut next = 0;
        while let Some(&room) = found.get(next) {
            next += 1;
            for line in self.own_lines(room) {
                if let Destination::Room(to) = self[line].destination
                    && !seen.put(to.index())
                {
                    found.push(to);
                }
            }
        }
        found
    }

    /// Leads each line that is still broken to a room that nothing else leads to, best one that
    /// has a way back; failing that, to the start.
    fn aim_broken_lines(&mut self) {
        let Some(start) = self.start else { return };
        let mut seen = FixedBitSet::with_capacity(self.rooms.len());
        let mut rooms = self.flood(start, &mut seen);
        rooms.extend(self.everywhere.into_iter().flat_map(|all| self.flood(all, &mut seen)));
        let mut ways_back: FxHashMap<RoomId, Vec<RoomId>> = FxHashMap::default();
        for line in self.lines.iter().rev() {
            if let (Some(from), Destination::Room(to)) = (line.room(), line.destination)
                && !seen[from.index()]
            {
                ways_back.entry(to).or_default().push(from);
            }
        }
        let mut cut_off: Vec<RoomId> = self.places().filter(|room| !seen[room.index()]).collect();
        cut_off.reverse();
        while let Some(room) = rooms.pop() {
            for line in self.own_lines(room) {
                if self[line].destination != Destination::Broken {
                    continue;
                }
                let back = std::iter::from_fn(|| ways_back.get_mut(&room)?.pop());
                let mut candidates = back.chain(std::iter::from_fn(|| cut_off.pop()));
                let to = candidates.find(|&to| self[to].is_place && !seen[to.index()]);
                let fallback = if room == start {
                    Destination::End(Ending::Exit)
                } else {
                    Destination::Room(start)
                };
                self.lines[line.index()].destination = to.map_or(fallback, Destination::Room);
                rooms.extend(to.into_iter().flat_map(|to| self.flood(to, &mut seen)));
            }
        }
    }
}
