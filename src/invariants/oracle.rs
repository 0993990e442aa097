//! A plain exhaustive search, with its own reading of the rules and no shortcut at all.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::game::Action;
use crate::world::{Destination, Ending, FactId, LineId, Place, RoomId, Trigger, World};

/// A prompt: the room, and where everything is.
pub(super) type Prompt = (RoomId, Vec<Place>);

/// A move, less which of a command's lines it fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Crossing {
    Say(RoomId, Trigger),
    Take(RoomId, FactId),
    Drop(RoomId, FactId),
}

impl Crossing {
    pub(super) fn new(world: &World, room: RoomId, action: Action) -> Self {
        match action {
            Action::Fire(line) => Self::Say(world[line].room, world[line].trigger),
            Action::Take(object) => Self::Take(room, object),
            Action::Drop(object) => Self::Drop(room, object),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    next: Option<usize>,
    wins: bool,
}

pub(super) struct Oracle<'w> {
    world: &'w World,
    goal: Option<RoomId>,
    prompts: IndexSet<Prompt, FxBuildHasher>,
    moves: Vec<Vec<(Action, Outcome)>>,
    opening: Outcome,
    /// For each prompt, the fewest commands that win.
    distances: Vec<Option<usize>>,
    pub(super) entered: BTreeSet<RoomId>,
    pub(super) held: BTreeSet<FactId>,
    pub(super) fired: BTreeSet<LineId>,
    /// The first line, in the file, of each loop.
    pub(super) loops: BTreeSet<LineId>,
}

impl<'w> Oracle<'w> {
    pub(super) fn new(world: &'w World, start: RoomId, goal: Option<RoomId>) -> Self {
        let (prompts, moves, opening, distances, fired, loops) = Default::default();
        let held = world.object_ids().filter(|&it| world[it].start == Place::Held).collect();
        let entered = BTreeSet::from([start]);
        let mut oracle =
            Self { world, goal, prompts, moves, opening, distances, entered, held, fired, loops };
        oracle.opening = oracle.run((start, world.facts.iter().map(|it| it.start).collect()), None);
        while let Some(prompt) = oracle.prompts.get_index(oracle.moves.len()).cloned() {
            let actions = oracle.actions(&prompt).into_iter();
            let moves = actions.map(|it| (it, oracle.run(prompt.clone(), Some(it)))).collect();
            oracle.moves.push(moves);
        }
        oracle.distances = vec![None; oracle.moves.len()];
        for distance in 1.. {
            let is_next = |&at: &usize| {
                let is_closer =
                    |it: &Outcome| it.wins || it.next.is_some_and(|to| oracle.can_win(to));
                !oracle.can_win(at) && oracle.moves[at].iter().any(|(_, it)| is_closer(it))
            };
            let layer = (0..oracle.moves.len()).filter(is_next).collect_vec();
            if layer.is_empty() {
                break;
            }
            layer.into_iter().for_each(|at| oracle.distances[at] = Some(distance));
        }
        oracle
    }

    fn can_win(&self, prompt: usize) -> bool {
        self.distances[prompt].is_some()
    }

    fn holding(&self, (room, places): &Prompt) -> impl Iterator<Item = LineId> {
        let world = self.world;
        let shared = world.everywhere.into_iter().flat_map(|all| world.own_lines(all));
        let shared = shared.filter(|&line| world[line].trigger != Trigger::Forced);
        world.own_lines(*room).chain(shared).filter(|&line| {
            world[line].needs.iter().all(|it| (places[it.fact.index()] == Place::Held) == it.holds)
        })
    }

    fn actions(&self, prompt: &Prompt) -> Vec<Action> {
        let lines = self.holding(prompt).unique_by(|&line| self.world[line].trigger);
        let handling =
            self.world.object_ids().filter_map(|object| match prompt.1[object.index()] {
                Place::Held => Some(Action::Drop(object)),
                place => (place == Place::In(prompt.0)).then_some(Action::Take(object)),
            });
        lines.map(Action::Fire).chain(handling).collect()
    }

    /// None is the opening.
    fn run(&mut self, mut now: Prompt, action: Option<Action>) -> Outcome {
        let mut wins = action.is_none() && self.goal == Some(now.0);
        let (mut typed, mut gained, mut lines) = (None, Vec::new(), Vec::new());
        match action {
            Some(Action::Fire(line)) => typed = Some(line),
            Some(Action::Drop(object)) => now.1[object.index()] = Place::In(now.0),
            Some(Action::Take(object)) => {
                now.1[object.index()] = Place::Held;
                gained.push(object);
            }
            None => {}
        }
        let mut seen: Vec<(Prompt, LineId)> = Vec::new();
        let next = loop {
            let forced =
                || self.holding(&now).find(|&it| self.world[it].trigger == Trigger::Forced);
            let is_typed = typed.is_some();
            let Some(line) = typed.take().or_else(forced) else {
                break Some(self.prompts.insert_full(now).0);
            };
            if let Some(first) = seen.iter().position(|(earlier, _)| *earlier == now) {
                self.loops.extend(seen[first..].iter().map(|&(_, line)| line).min());
                return Outcome::default();
            }
            seen.extend((!is_typed).then(|| (now.clone(), line)));
            lines.push(line);
            for effect in &self.world[line].effects {
                now.1[effect.fact.index()] =
                    if effect.holds { Place::Held } else { Place::Nowhere };
                gained.extend(effect.holds.then_some(effect.fact));
            }
            match self.world[line].destination {
                Destination::Room(room) => {
                    now.0 = room;
                    self.entered.insert(room);
                    wins |= self.goal == Some(room);
                }
                Destination::Here => {}
                Destination::End(ending) => {
                    wins |= ending == Ending::Won;
                    break None;
                }
                Destination::Broken => return Outcome::default(),
            }
        };
        self.held.extend(gained.into_iter().filter(|&fact| self.world.is_object(fact)));
        self.fired.extend(lines);
        Outcome { next, wins }
    }

    pub(super) fn shortest_win(&self) -> Option<usize> {
        if self.opening.wins { Some(0) } else { self.distances[self.opening.next?] }
    }

    pub(super) fn can_win_from(&self, prompt: &Prompt) -> bool {
        self.can_win(self.prompts.get_index_of(prompt).expect("play reaches only known prompts"))
    }

    pub(super) fn traps(&self, drops: bool) -> BTreeSet<Crossing> {
        let first = self.opening.next.filter(|&first| !self.opening.wins && self.can_win(first));
        let (mut reached, mut traps) = (IndexSet::<usize>::from_iter(first), BTreeSet::new());
        let mut next = 0;
        while let Some(&at) = reached.get_index(next) {
            next += 1;
            for &(action, outcome) in &self.moves[at] {
                match outcome.next {
                    _ if outcome.wins || (!drops && matches!(action, Action::Drop(_))) => {}
                    Some(to) if self.can_win(to) => _ = reached.insert(to),
                    Some(_) => {
                        _ = traps.insert(Crossing::new(self.world, self.prompts[at].0, action))
                    }
                    None => {}
                }
            }
        }
        traps
    }
}
