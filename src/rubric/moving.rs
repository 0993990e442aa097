//! The checks of moving: through plain ways, doors, FORCED passages and `*`, and to an ending.

use itertools::Itertools;

use super::derive::Rubric;
use super::walks::{Move, Walk};
use super::{Check, Expectation, Probe, always, given, probe, texts};
use crate::check::{Options, solve};
use crate::game::Event;
use crate::world::{Destination, LineId, RoomId, Trigger};

/// FORCED lines are followed no further, since with every key they may loop.
const LONGEST_PASSAGE: usize = 100;

impl Rubric<'_> {
    pub(super) fn moving(&self) -> impl Iterator<Item = Vec<Check>> {
        let opening = probe(&self.start, texts::description(self.world, self.start.room()));
        let mut moves = self.first_visits().unique_by(|it| it.to.room()).take(12).collect_vec();
        // The nearest, and then some that take several moves.
        if let Some((_, further)) = moves.split_first_mut() {
            further.reverse();
        }
        moves.into_iter().map(move |it| vec![always(opening.clone()), always(self.arrival(it))])
    }

    /// Each room, the furthest first, if the program gets as far as the room before.
    pub(super) fn tour(&self) -> impl Iterator<Item = Vec<Check>> {
        let visits = self.first_visits().unique_by(|it| it.to.room()).collect_vec();
        visits.into_iter().rev().map(|it| vec![given(&self.is_there(&it.from), self.arrival(it))])
    }

    /// That a walk ends where it should.
    fn is_there(&self, walk: &Walk) -> Probe {
        let is_a_move = |typed: &String| self.world.vocabulary.phrase(typed).is_some();
        let commands = walk.commands
            [..walk.commands.iter().rposition(is_a_move).map_or(0, |at| at + 1)]
            .to_vec();
        let expectation = texts::either_description(self.world, walk.room());
        Probe { from: commands.len().checked_sub(1), commands, expectation }
    }

    /// So many directions that a room lacks, and then a move that shows that the player has stayed.
    /// The program need not say anything of them.
    fn staying(&self, it: &Move, directions: usize) -> Option<Probe> {
        let (world, mut lines) = (self.world, self.world.lines_in(it.from.room()));
        lines.all(|line| world[line].trigger != Trigger::Otherwise).then_some(())?;
        let idle = it.from.idle_directions(world).take(directions).collect_vec();
        let refused = idle.iter().fold(Walk::clone(&it.from), |walk, way| walk.then(world, way));
        let there = self.arrival(it).expectation;
        idle.first().and(it.to.commands.last()).map(|way| self.asking(&refused, way, there))
    }

    pub(super) fn refused_move(&self) -> impl Iterator<Item = Vec<Check>> {
        self.first_visits().filter_map(|it| Some(vec![always(self.staying(it, 1)?)]))
    }

    /// The same with every such direction, in the furthest rooms.
    pub(super) fn dead_ends(&self) -> impl Iterator<Item = Vec<Check>> {
        let ways_on = self.moves.iter().filter(|it| it.is_plain).unique_by(|it| it.from.room());
        ways_on.collect_vec().into_iter().rev().filter_map(|it| {
            let controls = vec![self.is_there(&it.from), self.arrival(it)];
            Some(vec![Check { controls, ..always(self.staying(it, usize::MAX)?) }])
        })
    }

    pub(super) fn short_descriptions(&self) -> impl Iterator<Item = Vec<Check>> {
        let revisits = self.moves.iter().filter(|it| it.is_plain && !it.views[0].in_full);
        revisits.unique_by(|it| it.to.room()).map(|it| {
            let long = texts::description(self.world, it.to.room());
            let short = texts::short_description(self.world, it.to.room());
            vec![always(probe(&it.to, long.reversed())), always(probe(&it.to, short))]
        })
    }

    pub(super) fn look(&self) -> impl Iterator<Item = Vec<Check>> {
        self.first_visits().map(|it| &it.to).chain([&self.start]).map(|walk| {
            vec![always(self.asking(walk, "LOOK", texts::description(self.world, walk.room())))]
        })
    }

    pub(super) fn locked_passage(&self) -> impl Iterator<Item = Vec<Check>> {
        self.moves
            .iter()
            .filter_map(|it| {
                let behind = self.room_behind(*it.locked.first()?)?;
                it.views.first().filter(|view| view.room != behind)?;
                let shut = probe(&it.to, texts::description(self.world, behind).reversed());
                Some(vec![always(shut), always(self.arrival(it))])
            })
            .chain(self.locked_without_fallback())
    }

    /// A door whose word has no other line, so that trying it is a refused move.
    pub(super) fn locked_without_fallback(&self) -> impl Iterator<Item = Vec<Check>> {
        let world = self.world;
        let stops = [&self.start].into_iter().chain(self.moves.iter().map(|it| &it.to));
        let stops = stops.filter(|it| it.state.ending().is_none()).unique_by(|it| it.room());
        stops.flat_map(move |walk| {
            let shut = world
                .own_lines(walk.room())
                .filter(|&it| !walk.state.meets(world, &world[it].needs));
            shut.filter_map(move |line| match (world[line].trigger, world[line].destination) {
                (Trigger::Phrase(word), Destination::Room(behind)) => {
                    let tried = walk.then(world, world.vocabulary.text(word));
                    let shut = probe(&tried, texts::description(world, behind).reversed());
                    // A program that shows nothing at all does not show the room behind either.
                    Some(vec![
                        always(shut),
                        always(self.arrival(self.first_visits().next()?)),
                        always(self.is_there(walk)),
                    ])
                }
                _ => None,
            })
        })
    }

    pub(super) fn unlocked_passage(&self) -> impl Iterator<Item = Vec<Check>> {
        let opens = |it: &&Move| {
            !self.world[it.fired[0]].needs.is_empty()
                && it.views.first().is_some_and(|it| it.in_full)
        };
        self.moves.iter().filter(opens).map(|it| vec![always(self.arrival(it))])
    }

    pub(super) fn forced(&self) -> impl Iterator<Item = Vec<Check>> {
        let is_forced = |it: &&Move| it.views.len() > 1 && it.to.state.ending().is_none();
        // Where a door or a `*` leads into the passage, only what follows is FORCED's doing.
        let passages = self.moves.iter().filter(is_forced).unique_by(|it| it.views[0].room);
        passages.map(|it| {
            let beyond = probe(&it.to, texts::either_description(self.world, it.to.room()));
            vec![given(&self.arrival(it), beyond)]
        })
    }

    /// A passage with a FORCED line whose key is not held, if the program's `locks` work elsewhere.
    pub(super) fn forced_past_a_lock(&self, locks: &[Check]) -> impl Iterator<Item = Vec<Check>> {
        self.moves.iter().filter_map(|it| {
            // A passage may have no text, so what shows the fault may lie further on.
            let behind = self.room_behind(*it.locked_passages.first()?);
            let next = |&room: &RoomId| self.room_behind(self.world.forced_lines(room).next()?);
            let mut beyond = std::iter::successors(behind, next).take(LONGEST_PASSAGE);
            let is_shown = |room: RoomId| it.views.iter().any(|view| view.room == room);
            let unearned = beyond.find(|&room| self.has_text(room) && !is_shown(room))?;
            let shut = texts::description(self.world, unearned).reversed();
            Some(vec![self.in_passage(it, locks, shut)])
        })
    }

    /// One whose key is held, if the program's `keys` work elsewhere.
    pub(super) fn forced_with_a_key(&self, keys: &[Check]) -> impl Iterator<Item = Vec<Check>> {
        self.moves.iter().filter_map(|it| {
            let keyed = it.fired[1..].iter().find(|&&line| !self.world[line].needs.is_empty())?;
            let behind = self.room_behind(*keyed)?;
            let mut shown = it.views.iter().map(|view| view.room).skip_while(|&it| it != behind);
            let beyond =
                texts::either_description(self.world, shown.find(|&it| self.has_text(it))?);
            Some(vec![self.in_passage(it, keys, beyond)])
        })
    }

    fn has_text(&self, room: RoomId) -> bool {
        self.world.description(room).contains(char::is_alphanumeric)
    }

    fn room_behind(&self, line: LineId) -> Option<RoomId> {
        if let Destination::Room(room) = self.world[line].destination { Some(room) } else { None }
    }

    fn in_passage(&self, it: &Move, elsewhere: &[Check], expectation: Expectation) -> Check {
        let elsewhere = elsewhere.iter().map(|check| check.any_of[0].clone());
        let controls = elsewhere.chain([self.is_there(&it.from)]).collect();
        Check { controls, ..always(probe(&it.to, expectation)) }
    }

    pub(super) fn wildcard(&self) -> impl Iterator<Item = Vec<Check>> {
        let is_caught = |it: &&Move| {
            self.world[it.fired[0]].trigger == Trigger::Otherwise && !it.views.is_empty()
        };
        self.moves.iter().filter(is_caught).map(|it| {
            // In a program that does not quit, the words that follow QUIT set off the `*` as well.
            let caught = self.arrival(it);
            let from_before = caught.from.and_then(|from| from.checked_sub(1));
            let wider = from_before.map(|from| Probe { from: Some(from), ..caught.clone() });
            vec![Check::any_of([caught].into_iter().chain(wider).collect())]
        })
    }

    /// That the room in which a walk ends the game is shown, by whichever command enters it.
    fn is_there_at_last(&self, ended: &Walk) -> Probe {
        let (mut walk, mut entered) = (Walk::clone(&self.start), Walk::clone(&self.start));
        for typed in &ended.commands {
            let (next, events) = walk.then_with_events(self.world, typed);
            if events.iter().any(|it| matches!(it, Event::Entered(_))) {
                entered = next.clone();
            }
            walk = next;
        }
        probe(&entered, texts::either_description(self.world, ended.room()))
    }

    /// QUIT, and an ending of the world's own if it has one.
    pub(super) fn ending(&self) -> impl Iterator<Item = Vec<Check>> {
        let world = self.world;
        let ended = self.moves.iter().map(|it| Walk::clone(&it.to));
        let solved = std::iter::once_with(move || {
            let solution = solve(world, &Options { budget: 0, ..Options::default() });
            let commands = solution.map(|it| it.commands).unwrap_or_default();
            commands.iter().fold(Walk::clone(&self.start), |walk, typed| walk.then(world, typed))
        });
        let endings =
            ended.chain(solved).filter(|walk| walk.state.ending().is_some()).map(|walk| {
                let mut on = walk.clone();
                on.commands.push("LOOK".into());
                let over = probe(&on, texts::description(world, walk.room()).reversed());
                // QUIT ends cleanly too, so the program must show that it got there.
                let there = self.is_there_at_last(&walk);
                vec![always(there), always(probe(&walk, Expectation::CleanEnd)), always(over)]
            });
        // Printing the files ends cleanly too, so the program must show that it plays.
        let plays = [
            self.first_visits().map(|it| self.arrival(it)).next(),
            self.look().next().map(|it| it[0].any_of[0].clone()),
        ];
        let plays = Check::any_of(plays.into_iter().flatten().collect());
        let quits = [plays, always(probe(&self.start, Expectation::CleanEnd))];
        endings.chain([Vec::new()]).map(move |ending| [&quits[..], &ending].concat())
    }
}
