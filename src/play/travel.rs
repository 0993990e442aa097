//! EXITS, BACK and GO TO: getting about by what the player already knows.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Game;
use crate::game::command::is_article;
use crate::game::{self, Action, Directions};
use crate::text::{self, brief, fold};
use crate::world::vocabulary::direction;
use crate::world::{Destination, Place, RoomId};

/// For each room that known moves lead to, nearest first: the room before it, and the command.
type Ways = IndexMap<RoomId, Option<(RoomId, String)>>;

/// A room's name as it is compared: without case, punctuation or articles.
fn plain(name: &str) -> String {
    let name = fold(name).replace('\'', "");
    let words = name.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !is_article(word)).join(" ")
}

impl Game<'_> {
    /// The commands that lead out of this room now, and that are no secret.
    fn visible_exits(&self) -> Vec<(String, Directions)> {
        let world = self.world;
        let triggers = world.lines_in(self.state.room()).map(|line| world[line].trigger).unique();
        let visible = |command: String| {
            let words = Directions::parse(world, &command)?;
            let line = &world[self.line_for(&words)?];
            let is_plain = direction(&command).is_some();
            let is_learnt = self.memory.words.contains(&command);
            (is_plain || (is_learnt && line.destination != Destination::Here))
                .then_some((command, words))
        };
        triggers.filter_map(|it| world.vocabulary.command_for(it)).filter_map(visible).collect()
    }

    pub(super) fn exits(&mut self) {
        let known = self.memory.routes.get(&self.state.room());
        let describe = |(command, _): &(String, Directions)| match known
            .and_then(|ways| self.world.room_name(*ways.get(command)?))
        {
            Some(name) => format!("{} ({})", brief(command), brief(name)),
            None => brief(command),
        };
        match &*self.visible_exits().iter().map(describe).join(", ") {
            "" => self.page.note("There are no obvious exits."),
            exits => self.page.note(format!("Exits: {exits}.")),
        }
    }

    pub(super) fn back(&mut self) {
        let Some(target) = self.came_from else {
            return self.page.note("You have not come from anywhere yet.");
        };
        for (_, words) in self.visible_exits() {
            let Some(line) = self.line_for(&words) else { continue };
            let Ok(trial) = game::apply(self.world, &mut self.state, Action::Fire(line)) else {
                continue;
            };
            let leads_back = self.state.room() == target && self.ending().is_none();
            self.state.revert(&trial.undo);
            if leads_back {
                self.fire(&words);
                return;
            }
        }
        match self.known_ways() {
            ways if ways.contains_key(&target) => self.walk(&ways, target),
            _ => self.page.note("You know of no way back from here."),
        }
    }

    /// Whether the line is one GO TO, though the room's name holds a comma or a full stop.
    pub(super) fn names_a_room_to_go_to(&self, line: &str) -> bool {
        let typed = if line.contains([',', '.']) { plain(line) } else { String::new() };
        let Some(name) = typed.strip_prefix("GO TO ") else { return false };
        self.state
            .visited()
            .filter_map(|room| self.world.room_name(room))
            .any(|it| plain(it) == name)
    }

    pub(super) fn go_to(&mut self, typed: &str) {
        let (world, wanted) = (self.world, plain(typed));
        if wanted.is_empty() {
            return self.page.note("Go to which room?");
        }
        let seen = self.state.visited().filter(|&room| !world.is_passage(room));
        let seen = seen.filter_map(|room| Some((room, world.room_name(room)?))).collect_vec();
        let having = |test: &dyn Fn(RoomId, &str) -> bool| {
            seen.iter().copied().filter(|&(room, name)| test(room, &plain(name))).collect_vec()
        };
        let mut rooms = having(&|_, name| name == wanted);
        if rooms.is_empty() {
            rooms = having(&|room, name| {
                format!(" {name}").contains(&format!(" {wanted}"))
                    || (!text::is_number(&wanted) && plain(world.room_id(room)) == wanted)
            });
        }
        let names = rooms.iter().map(|&(_, name)| brief(name)).unique().collect_vec();
        if names.len() > 1 {
            return self.page.note(format!("That fits {}. Which one?", text::and_list(names)));
        }
        let ways = self.known_ways();
        match rooms.iter().filter_map(|(room, _)| Some((ways.get_index_of(room)?, *room))).min() {
            Some((0, _)) => self.page.note("You are already there."),
            Some((_, room)) => self.walk(&ways, room),
            None if rooms.is_empty() => {
                self.page.note("You have not seen a room of that name.");
                self.suggest(typed, &seen.iter().map(|&(_, name)| name.into()).collect_vec());
            }
            None => self.page.note("You do not know the way there from here."),
        }
    }

    fn known_ways(&self) -> Ways {
        let mut ways = Ways::from([(self.state.room(), None)]);
        let mut next = 0;
        while let Some((&from, _)) = ways.get_index(next) {
            next += 1;
            for (command, &to) in self.memory.routes.get(&from).into_iter().flatten() {
                ways.entry(to).or_insert_with(|| Some((from, command.clone())));
            }
        }
        ways
    }

    fn walk(&mut self, ways: &Ways, target: RoomId) {
        let step =
            |room: RoomId| ways[&room].as_ref().map(|(from, command)| (*from, command, room));
        let path = std::iter::successors(step(target), |&(from, ..)| step(from)).collect_vec();
        for (_, command, expected) in path.into_iter().rev() {
            let held = self.state.objects_at(self.world, Place::Held);
            self.page.note(format!("({})", brief(command)));
            let words = Directions::parse(self.world, command);
            let moved = words.is_some_and(|words| self.fire(&words));
            if self.ending().is_some() {
                return;
            }
            let is_unchanged = held == self.state.objects_at(self.world, Place::Held);
            if !moved || self.state.room() != expected || (!is_unchanged && expected != target) {
                return self.page.note("That did not go as it did before, so you stop here.");
            }
        }
    }
}
