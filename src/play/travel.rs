//! EXITS, BACK and GO TO: getting about by what the player already knows.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Game;
use super::parser::{Question, plain_name};
use crate::game::{self, Action, Event};
use crate::text::{self, brief};
use crate::world::command::{Command, Verb};
use crate::world::replies::Reply;
use crate::world::vocabulary::direction;
use crate::world::{Destination, LineId, ObjectId, Place, RoomId, Trigger};

/// For each room that known moves lead to, nearest first: the room before it, and the command.
type Ways = IndexMap<RoomId, Option<(RoomId, String)>>;

/// Each command on the way to `target`, with the room that it leads to.
fn path(ways: &Ways, target: RoomId) -> Vec<(&String, RoomId)> {
    let step = |room: RoomId| ways[&room].as_ref().map(|(from, command)| (*from, command, room));
    let backwards = std::iter::successors(step(target), |&(from, ..)| step(from)).collect_vec();
    backwards.into_iter().rev().map(|(_, command, room)| (command, room)).collect()
}

impl Game<'_> {
    /// The commands that lead out of this room now and are no secret, each with its line.
    pub(crate) fn visible_exits(&mut self) -> Vec<(String, LineId)> {
        let world = self.world;
        let lines = game::lines_in_reach(world, &self.state);
        let (triggers, mut first_holding) =
            (lines.flat_map(|line| world[line].triggers()), IndexMap::new());
        first_holding.extend(triggers.map(|trigger| (trigger, None)));
        for line in game::lines_in_reach(world, &self.state) {
            if self.state.meets(world, &world[line].needs) {
                world[line]
                    .triggers()
                    .for_each(|trigger| _ = first_holding[&trigger].get_or_insert(line));
            }
        }
        let mut exits = Vec::new();
        for (&trigger, _) in
            first_holding.iter().filter(|it| it.1.is_some() && *it.0 != Trigger::Otherwise)
        {
            let spellings = self.spellings.of(trigger);
            let Some(spelling) = spellings.first() else { continue };
            let first_of = |tier: &Vec<Trigger>| {
                let holding = tier.iter().filter_map(|trigger| *first_holding.get(trigger)?);
                holding.min_by_key(|&line| world.precedence(line))
            };
            let Some(line) = spelling.command.tiers.iter().find_map(first_of) else { continue };
            let leaves = !matches!(world[line].destination, Destination::Here | Destination::Stay);
            let standard = spelling.command.words.join(" ");
            if world.is_story() && direction(&standard).is_some() {
                exits.extend(leaves.then_some((standard, line)));
            } else if direction(&spelling.typed).is_some()
                || (leaves && self.memory.words.contains(&spelling.typed))
            {
                exits.push((spelling.typed.clone(), line));
            }
        }
        exits
    }

    /// What the player calls a way of firing this line.
    pub(super) fn learn(&mut self, command: &Command, line: LineId, from: RoomId) {
        let is_tried = |trigger: &Trigger| command.tiers.iter().any(|tier| tier.contains(trigger));
        let Some(trigger) =
            self.world[line].triggers().filter(|&it| it != Trigger::Any).find(is_tried)
        else {
            return;
        };
        let spellings = self.spellings.of(trigger);
        let Some(spelling) = spellings.first() else { return };
        let standard = Some(spelling.command.words.join(" "));
        let way = standard.filter(|it| self.world.is_story() && direction(it).is_some());
        let typed = way.unwrap_or_else(|| spelling.typed.clone());
        if self.state.room() != from && self.ending().is_none() {
            self.memory.routes.entry(from).or_default().insert(typed.clone(), self.state.room());
        }
        self.memory.words.insert(typed);
    }

    pub(super) fn exits(&mut self) {
        let exits = self.visible_exits();
        let known = self.memory.routes.get(&self.state.room());
        let describe = |(command, _): &(String, LineId)| match known
            .and_then(|ways| self.world.room_name(*ways.get(command)?))
        {
            Some(name) => format!("{} ({})", brief(command), brief(name)),
            None => brief(command),
        };
        match &*exits.iter().map(describe).join(", ") {
            "" => self.reply(Reply::NoExits, &[]),
            exits => self.reply(Reply::Exits, &[exits]),
        }
    }

    /// Where firing `line` would leave a player whose game goes on, and whether that is all it does.
    fn trial(&mut self, line: LineId) -> Option<(RoomId, bool)> {
        let world = self.world;
        let turn = game::apply(world, &mut self.state, Action::Fire(line)).ok()?;
        let arrival = self.ending().is_none().then(|| self.state.room());
        self.state.revert(&turn.undo);
        let is_idle = |line: LineId| {
            world.has_no_effect_of_its_own(line) || world[line].trigger == Trigger::EachTurn
        };
        Some((arrival?, turn.events.iter().filter_map(Event::line).all(is_idle)))
    }

    pub(super) fn back(&mut self) {
        let Some(target) = self.came_from else { return self.refuse_with(Reply::NotMoved, &[]) };
        for (typed, line) in self.visible_exits() {
            if self.trial(line).is_some_and(|(room, _)| room == target) {
                self.take_exit(&typed);
                return;
            }
        }
        match self.ways_to(&[target]) {
            ways if ways.contains_key(&target) => self.walk(&ways, target),
            _ => self.refuse_with(Reply::NoWayBack, &[]),
        }
    }

    /// Returns whether a line took the command.
    fn take_exit(&mut self, typed: &str) -> bool {
        let command = Command::read(self.world, typed);
        let command = command.filter(|it| game::line_for(self.world, &self.state, it).is_some());
        command.inspect(|command| self.carry_out(command)).is_some()
    }

    /// The rooms that the player has been in, lit or not.
    pub(crate) fn seen_rooms(&self) -> BTreeSet<RoomId> {
        self.scene().seen_rooms()
    }

    pub(super) fn go_to(&mut self, typed: &str) {
        let world = self.world;
        if plain_name(typed).is_empty() {
            self.ask(Question::Room);
            return self.reply(Reply::GoWhere, &[]);
        }
        let rooms = self.scene().rooms_called(typed);
        let names = rooms
            .iter()
            .filter_map(|&room| world.room_name(room))
            .map(brief)
            .unique()
            .collect_vec();
        if names.len() > 1 {
            self.ask(Question::Room);
            return self.reply(Reply::WhichRoom, &[&self.listed(names, Reply::And)]);
        }
        let ways = self.ways_to(&rooms);
        match rooms.iter().filter_map(|room| Some((ways.get_index_of(room)?, *room))).min() {
            Some((0, _)) => self.reply(Reply::AlreadyThere, &[]),
            Some((_, room)) => self.walk(&ways, room),
            None if !rooms.is_empty() => self.refuse_with(Reply::NoRoute, &[]),
            None if let Some(thing) = self.thing_in_sight(typed) => {
                self.reply(Reply::RightHere, &[&self.definite(thing)])
            }
            None => {
                self.refuse_with(Reply::UnknownRoom, &[]);
                let seen = self
                    .scene()
                    .named_rooms_seen()
                    .into_iter()
                    .filter_map(|room| world.room_name(room));
                self.suggest(typed, &seen.map(String::from).collect_vec());
            }
        }
    }

    fn thing_in_sight(&self, typed: &str) -> Option<ObjectId> {
        let things = self.scene().things_called(&text::folded_words(&plain_name(typed)));
        things
            .into_iter()
            .find(|&it| self.world.is_story() && game::sees(self.world, &self.state, it))
    }

    /// A classic world's player keeps to the ways already walked, where those get there.
    fn ways_to(&mut self, targets: &[RoomId]) -> Ways {
        let walked = self.ways(targets, false);
        let gets_there = targets.iter().any(|target| walked.contains_key(target));
        if gets_there && !self.world.is_story() { walked } else { self.ways(targets, true) }
    }

    fn ways(&mut self, targets: &[RoomId], also_untried: bool) -> Ways {
        let seen = if also_untried { self.seen_rooms() } else { BTreeSet::new() };
        let mut ways = Ways::from([(self.state.room(), None)]);
        let mut next = 0;
        while let Some((&from, _)) =
            ways.get_index(next).filter(|(room, _)| !targets.contains(room))
        {
            next += 1;
            let walked = self.memory.routes.get(&from).cloned().unwrap_or_default();
            let untried = if also_untried { self.open_ways(from) } else { Vec::new() };
            let untried = untried.into_iter().filter(|(_, to)| seen.contains(to));
            // A story's ways open and shut by themselves, so those that are open now come first.
            for (command, to) in untried.chain(walked) {
                ways.entry(to).or_insert(Some((from, command)));
            }
        }
        ways
    }

    /// The visible exits of a room that would do nothing but move the player, and where to.
    fn open_ways(&mut self, from: RoomId) -> Vec<(String, RoomId)> {
        let back = self.state.change(game::Change::Room(from));
        let exits = self.visible_exits().into_iter();
        let plain =
            exits.filter_map(|(typed, line)| Some((typed, self.trial(line).filter(|it| it.1)?.0)));
        let plain = plain.collect();
        self.state.change(back);
        plain
    }

    /// The one room that GO TO would take these words for, unless a line would take them first.
    pub(super) fn go_to_means(&self, name: &str) -> Option<RoomId> {
        let command = Command::read(self.world, &format!("GO TO {name}"))?;
        let is_ours = matches!(command.verb, Some(Verb::GoTo(_)))
            && self.scene().line_for(&command).is_none();
        self.scene().rooms_called(name).into_iter().exactly_one().ok().filter(|_| is_ours)
    }

    /// The commands by which GO TO would walk there.
    pub(super) fn route_to(&mut self, target: RoomId) -> Option<Vec<String>> {
        let ways = self.ways_to(&[target]);
        ways.contains_key(&target)
            .then(|| path(&ways, target).into_iter().map(|step| step.0.clone()).collect())
    }

    /// What a player could type to get to a room that they have seen. A maze has many of one name.
    pub(crate) fn line_to_reach(&mut self, room: RoomId) -> Option<String> {
        let name = self.world.room_name(room).filter(|name| self.go_to_means(name) == Some(room));
        match name {
            Some(name) => Some(format!("go to {}", text::printable(name))),
            None => self
                .route_to(room)
                .map(|route| text::printable(&route.join(", ").to_lowercase()))
                .filter(|it| !it.is_empty()),
        }
    }

    fn walk(&mut self, ways: &Ways, target: RoomId) {
        for (command, expected) in path(ways, target) {
            let held = self.state.objects_at(Place::Held);
            self.page.note(format!("({})", brief(command)));
            let moved = self.take_exit(command);
            if self.ending().is_some() {
                return;
            }
            let is_unchanged = held == self.state.objects_at(Place::Held);
            if !moved || self.state.room() != expected || (!is_unchanged && expected != target) {
                return self.refuse_with(Reply::Stopped, &[]);
            }
        }
    }
}
