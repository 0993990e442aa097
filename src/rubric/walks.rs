//! The moves of a world, those first that lean on the fewest of an interpreter's features.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::game::{self, Event, State, View};
use crate::text::fold;
use crate::world::command::Command;
use crate::world::vocabulary::DIRECTIONS;
use crate::world::{LineId, Name, ObjectId, Place, RoomId, Trigger, World};

const MOST_WALKS: usize = 3000;
const MOST_WORDS: usize = 64;
const MOST_KEYS_HELD: usize = 2;
/// What a command costs that needs more of an interpreter than moving, which costs 1.
const FEATURE: usize = 30;

#[derive(Clone)]
pub(super) struct Walk {
    pub(super) commands: Vec<String>,
    pub(super) state: State,
    cost: usize,
}

#[derive(Clone)]
pub(super) struct Move {
    pub(super) from: Rc<Walk>,
    pub(super) to: Rc<Walk>,
    pub(super) fired: Vec<LineId>,
    pub(super) views: Vec<View>,
    /// Lines for the same word that were passed over, for want of their keys.
    pub(super) locked: Vec<LineId>,
    /// The FORCED lines that were passed over on the way, likewise.
    pub(super) locked_passages: Vec<LineId>,
    /// It takes nothing but the plainest kind of line.
    pub(super) is_plain: bool,
}

impl Walk {
    pub(super) fn room(&self) -> RoomId {
        self.state.room()
    }

    pub(super) fn then_with_events(&self, world: &World, typed: &str) -> (Self, Vec<Event>) {
        let mut next = self.clone();
        next.commands.push(typed.into());
        let action =
            Command::read(world, typed).and_then(|it| game::interpret(world, &self.state, &it));
        let turn = action.and_then(|action| game::apply(world, &mut next.state, action).ok());
        (next, turn.unwrap_or_default().events)
    }

    pub(super) fn then(&self, world: &World, typed: &str) -> Self {
        self.then_with_events(world, typed).0
    }

    pub(super) fn handling(&self, world: &World, verb: &str, object: ObjectId) -> Self {
        let next = self.then(world, &format!("{verb} {}", fold(world.object_name(object))));
        Self { cost: self.cost + FEATURE, ..next }
    }

    /// The directions that no line here is for.
    pub(super) fn idle_directions(&self, world: &World) -> impl Iterator<Item = &'static str> {
        DIRECTIONS.iter().map(|it| it.0).filter(|word| {
            let command = Command::read(world, word);
            let triggers = command.iter().flat_map(|it| it.tiers.concat()).collect_vec();
            world.lines_in(self.room()).all(|line| !triggers.contains(&world[line].trigger))
        })
    }
}

/// The lines above one that fired, for the same word.
fn passed_over(world: &World, fired: LineId) -> impl Iterator<Item = LineId> {
    let lines = world[fired].room().into_iter().flat_map(|room| world.own_lines(room));
    let above = lines.take_while(move |&other| other != fired);
    above.filter(move |&other| world[other].trigger == world[fired].trigger)
}

/// The names of the tests whose features these commands use.
pub(super) fn features(world: &World, start: &Walk, commands: &[String]) -> Vec<&'static str> {
    let (mut walk, mut features) = (start.clone(), Vec::new());
    for typed in commands {
        let (next, events) = walk.then_with_events(world, typed);
        for event in &events {
            features.extend(matches!(event, Event::Took(_)).then_some("take"));
            let Some(line) = event.line() else { continue };
            features.push(match world[line].trigger {
                Trigger::Forced => "forced",
                Trigger::Otherwise => "wildcard",
                _ => "moving",
            });
            features.extend((!world[line].needs.is_empty()).then_some("unlocked-passage"));
            features.extend(passed_over(world, line).next().map(|_| "locked-passage"));
        }
        walk = next;
    }
    features.into_iter().unique().collect()
}

pub(super) fn moves_from(world: &World, from: &Rc<Walk>) -> Vec<Move> {
    let word = |line: LineId| match world[line].trigger {
        Trigger::Phrase(phrase) => Some(world.vocabulary.text(phrase)),
        Trigger::Otherwise => from.idle_directions(world).next(),
        _ => None,
    };
    let words = world.own_lines(from.room()).filter_map(word).unique().take(MOST_WORDS);
    let attempt = |word: &str| {
        let (mut to, events) = from.then_with_events(world, word);
        let fired = events.iter().filter_map(Event::line).collect_vec();
        let (&first, line) = (fired.first()?, &world[*fired.first()?]);
        let locked = passed_over(world, first).collect_vec();
        let locked_passages = fired[1..].iter().flat_map(|&it| passed_over(world, it)).collect();
        let views = events.into_iter().filter_map(|event| match event {
            Event::Entered(view) => Some(view),
            _ => None,
        });
        let is_plain = fired.len() == 1
            && locked.is_empty()
            && (line.needs.is_empty() && line.effects.is_empty())
            && line.trigger != Trigger::Otherwise
            && to.room() != from.room()
            && !world[to.room()].has_forced;
        to.cost += if is_plain { 1 } else { FEATURE * fired.len() };
        Some(Move {
            from: Rc::clone(from),
            to: Rc::new(to),
            fired,
            views: views.collect(),
            locked,
            locked_passages,
            is_plain,
        })
    };
    words.filter_map(attempt).collect()
}

/// Dijkstra's search over the room and the keys in hand.
pub(super) fn explore(world: &World, state: State) -> (Rc<Walk>, Vec<Move>) {
    let needs = world.lines.iter().flat_map(|line| &line.needs);
    let keys: FxHashSet<Name> = needs.filter_map(|need| need.subject()).collect();
    let most_held = state.objects_at(Place::Held).len() + MOST_KEYS_HELD;
    let start = Rc::new(Walk { commands: Vec::new(), state, cost: 0 });
    let (mut waiting, mut order) = (BTreeMap::from([((0, 0), Rc::clone(&start))]), 1..);
    let (mut seen, mut moves) = (FxHashSet::default(), Vec::new());
    while let Some((_, walk)) = waiting.pop_first().filter(|_| seen.len() < MOST_WALKS) {
        let held = walk.state.objects_at(Place::Held);
        let has_free_hand = held.len() < most_held;
        let flags = world.flag_ids().filter(|&flag| walk.state.is_set(flag)).collect_vec();
        if walk.state.ending().is_some() || !seen.insert((walk.room(), held, flags)) {
            continue;
        }
        let lying = walk.state.objects_at(Place::In(walk.room())).into_iter();
        let wanted = lying.filter(|&object| has_free_hand && keys.contains(&Name::Object(object)));
        let taking = wanted.take(MOST_WORDS).map(|key| Rc::new(walk.handling(world, "TAKE", key)));
        let found = moves_from(world, &walk);
        for (next, order) in found.iter().map(|it| Rc::clone(&it.to)).chain(taking).zip(&mut order)
        {
            waiting.insert((next.cost, order), next);
        }
        moves.extend(found);
    }
    moves.sort_by_key(|it| it.to.cost);
    (start, moves)
}
