//! Every command of every room, with its FORCED chain followed to an outcome.
//!
//! A command's result depends only on the room and on what is held. Running the rules on an
//! unknown hand, and splitting whenever a line asks about it, gives moves whose guards exclude
//! each other and between them say exactly what the command does.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::game::FORCED_LIMIT;
use crate::prove::locks::reduce::moves::{Detail, Input, Move, Moves, Outcome, watched_objects};
use crate::prove::{Budget, Exhausted, Goal};
use crate::world::{Destination, Ending, FactId, LineId, Literal, Place, RoomId, Trigger, World};

impl Moves {
    pub(crate) fn new(
        world: &World,
        start: RoomId,
        goal: Goal,
        detail: Detail,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let mut removable = vec![false; world.facts.len()];
        for effect in world.lines.iter().flat_map(|line| &line.effects) {
            removable[effect.fact.index()] |= !effect.holds;
        }
        let homes = world.object_ids().filter(|object| removable[object.index()]);
        let homes = homes.into_group_map_by(|&object| world[object].start);
        let mut expander = Expander { world, goal, detail, budget, moves: Vec::new() };

        let mut at_first = Branch::new(start, Input::Begin);
        at_first.guard =
            world.fact_ids().map(|fact| (fact, world[fact].start == Place::Held)).collect();
        at_first.wins = goal.room == Some(start);
        expander.follow(at_first)?;
        let opening = expander.moves.remove(0);

        expander.moves.reserve(world.lines.len());
        let (mut first_move, mut lines) = (Vec::new(), Vec::new());
        let mut typeable = FxHashMap::default();
        for room in (0..world.rooms.len()).map(RoomId::new) {
            first_move.push(expander.moves.len() as u32);
            if !world[room].is_place || world.is_passage(room) {
                continue;
            }
            lines.clear();
            lines.extend(world.lines_in(room));
            expander.budget.spend(lines.len() + 1)?;
            lines.sort_by_key(|&line| world[line].trigger);
            for group in lines.chunk_by(|&a, &b| world[a].trigger == world[b].trigger) {
                let trigger = world[group[0]].trigger;
                let can_type = || world.vocabulary.command_for(trigger).is_some();
                if matches!(trigger, Trigger::Remark | Trigger::Unreadable) {
                    // A repaired world gives its unreadable lines somewhere to lead.
                    let leads = |line: &&LineId| world[**line].destination != Destination::Broken;
                    group
                        .iter()
                        .filter(leads)
                        .try_for_each(|&line| expander.command(room, &[line]))?;
                } else if *typeable.entry(trigger).or_insert_with(can_type) {
                    expander.command(room, group)?;
                }
            }
            expander.handling(room, homes.get(&Place::In(room)).map_or(&[], Vec::as_slice))?;
            let added = expander.moves.len() - first_move[room.index()] as usize;
            expander.budget.spend(Budget::STORED_STEP * added)?;
        }
        first_move.push(expander.moves.len() as u32);
        Ok(Self { moves: expander.moves, first_move, opening, removable })
    }
}

/// A command partly carried out, for every hand that fits `guard`.
#[derive(Clone)]
struct Branch {
    from: RoomId,
    input: Input,
    room: RoomId,
    wins: bool,
    guard: FxHashMap<FactId, bool>,
    changes: FxHashMap<FactId, bool>,
    chain: Vec<LineId>,
    /// For Brent's method: an earlier room, the changes until then, and the chain's length.
    checkpoint: Option<(RoomId, FxHashMap<FactId, bool>, usize)>,
}

impl Branch {
    fn new(room: RoomId, input: Input) -> Self {
        let (guard, changes) = Default::default();
        Self {
            from: room,
            input,
            room,
            wins: false,
            guard,
            changes,
            chain: Vec::new(),
            checkpoint: None,
        }
    }

    fn satisfies(&self, need: Literal) -> Option<bool> {
        let value = self.changes.get(&need.fact).or_else(|| self.guard.get(&need.fact));
        value.map(|&value| value == need.holds)
    }

    fn size(&self) -> usize {
        8 + self.guard.len() + self.changes.len() + self.chain.len()
    }

    fn looping_line(&mut self) -> Option<LineId> {
        if let Some((room, changes, since)) = &self.checkpoint
            && (self.chain.len() > FORCED_LIMIT || (*room == self.room && *changes == self.changes))
        {
            return self.chain[*since..].iter().copied().min();
        }
        if self.chain.len().is_power_of_two() {
            self.checkpoint = Some((self.room, self.changes.clone(), self.chain.len()));
        }
        None
    }
}

struct Expander<'a> {
    world: &'a World,
    goal: Goal,
    detail: Detail,
    budget: &'a mut Budget,
    moves: Vec<Move>,
}

impl Expander<'_> {
    /// Adds the moves of one command, which tries `lines` in order.
    fn command(&mut self, room: RoomId, lines: &[LineId]) -> Result<(), Exhausted> {
        let world = self.world;
        let only_speaks = |&line: &LineId| {
            world[line].destination == Destination::Here && world[line].effects.is_empty()
        };
        if self.detail == Detail::WhatChanges && lines.iter().all(only_speaks) {
            return Ok(());
        }
        let mut open = vec![Branch::new(room, Input::Begin)];
        if let Trigger::Round { .. } = world[lines[0]].trigger {
            // A world's own line for the word comes before the game.
            let own = world.vocabulary.id("RPSLS").map(Trigger::Word);
            let own: Vec<_> =
                world.lines_in(room).filter(|&l| Some(world[l].trigger) == own).collect();
            self.choose(own.into_iter(), &mut open)?;
        } else if let &[line] = lines
            && let Destination::Room(to) = world[line].destination
            && world[line].needs.is_empty()
            && world[line].effects.is_empty()
            && !world[to].has_forced
        {
            // Nearly every line of a large world.
            self.moves.push(Move {
                wins: self.goal.room == Some(to),
                ..bare(room, Input::Fire(line), to)
            });
            return Ok(());
        }
        let first = self.moves.len();
        for (line, mut branch) in self.choose(lines.iter().copied(), &mut open)? {
            branch.input = Input::Fire(line);
            match self.fire(line, &mut branch) {
                Some(outcome) => self.finish(branch, outcome),
                None if only_speaks(&line) => self.finish(branch, Outcome::Prompt(room)),
                None => self.follow(branch)?,
            }
        }
        let always_fires =
            open.is_empty() && !matches!(world[lines[0]].trigger, Trigger::Round { .. });
        let one_owner = lines.iter().map(|&line| world[line].room).all_equal();
        let outcomes =
            self.moves[first..].iter().map(|m| (m.outcome, m.wins, m.changes.is_empty()));
        if let Ok((Outcome::Prompt(to), false, true)) = { outcomes }.all_equal_value()
            && (always_fires && one_owner && to != room && self.moves.len() > first + 1)
        {
            self.moves[first..].iter_mut().for_each(|each| each.redundant = true);
            self.moves.push(bare(room, Input::Say(lines[0]), to));
        }
        Ok(())
    }

    /// Adds the moves that take and drop things in `room`, where `vanishing` objects start.
    fn handling(&mut self, room: RoomId, vanishing: &[FactId]) -> Result<(), Exhausted> {
        let watched: Vec<FactId> = watched_objects(self.world, room).sorted().dedup().collect();
        for &object in &watched {
            for (input, held) in [(Input::Take(object), true), (Input::Drop(object), false)] {
                let mut branch = Branch::new(room, input);
                branch.guard.insert(object, held);
                self.follow(branch)?;
            }
        }
        for &fact in vanishing.iter().filter(|object| watched.binary_search(object).is_err()) {
            let guard = Box::new([Literal { fact, holds: true }]);
            self.moves.push(Move { guard, ..bare(room, Input::Hold(fact), room) });
        }
        Ok(())
    }

    /// Splits `open` by which of `lines` is the first to hold, leaving there those where none does.
    fn choose(
        &mut self,
        lines: impl Iterator<Item = LineId>,
        open: &mut Vec<Branch>,
    ) -> Result<Vec<(LineId, Branch)>, Exhausted> {
        let mut chosen = Vec::new();
        for line in lines {
            let needs = &self.world[line].needs;
            'branches: for mut branch in std::mem::take(open) {
                self.budget.spend(needs.len() + 1)?;
                let fails_already = needs.iter().any(|&need| branch.satisfies(need) == Some(false));
                for &need in needs {
                    match branch.satisfies(need) {
                        Some(true) => {}
                        None if !fails_already => {
                            self.budget.spend(4 * branch.size())?;
                            let mut otherwise = branch.clone();
                            otherwise.guard.insert(need.fact, !need.holds);
                            open.push(otherwise);
                            branch.guard.insert(need.fact, need.holds);
                        }
                        _ => {
                            open.push(branch);
                            continue 'branches;
                        }
                    }
                }
                chosen.push((line, branch));
            }
            if open.is_empty() {
                break;
            }
        }
        Ok(chosen)
    }

    /// The outcome, if the line ends the command.
    fn fire(&self, id: LineId, branch: &mut Branch) -> Option<Outcome> {
        let line = &self.world[id];
        branch.changes.extend(line.effects.iter().map(|effect| (effect.fact, effect.holds)));
        match line.destination {
            Destination::Room(room) => {
                branch.room = room;
                branch.wins |= self.goal.room == Some(room);
                None
            }
            Destination::Here => None,
            Destination::End(ending) => {
                let aimed_at = ending == Ending::Exit && self.goal.exit_from == Some(line.room);
                branch.wins |= ending == Ending::Won || aimed_at;
                Some(Outcome::End)
            }
            Destination::Broken => Some(Outcome::Refused),
        }
    }

    fn follow(&mut self, branch: Branch) -> Result<(), Exhausted> {
        let mut running = vec![branch];
        while let Some(branch) = running.pop() {
            let forced = self.world.forced_lines(branch.room);
            let mut at_rest = vec![branch];
            for (line, mut branch) in self.choose(forced, &mut at_rest)? {
                self.budget.spend(4 + self.world[line].effects.len())?;
                branch.chain.push(line);
                let outcome = self.fire(line, &mut branch);
                match outcome.or_else(|| branch.looping_line().map(Outcome::Loop)) {
                    Some(outcome) => self.finish(branch, outcome),
                    None => running.push(branch),
                }
            }
            for branch in at_rest {
                let outcome = Outcome::Prompt(branch.room);
                self.finish(branch, outcome);
            }
        }
        Ok(())
    }

    fn finish(&mut self, mut branch: Branch, outcome: Outcome) {
        // Removing an object that is not in hand still takes it from where it lies.
        let does_nothing = |fact: FactId, holds: bool| {
            branch.guard.get(&fact) == Some(&holds) && (holds || !self.world.is_object(fact))
        };
        branch.changes.retain(|&fact, &mut holds| !does_nothing(fact, holds));
        if let Input::Take(object) | Input::Drop(object) = branch.input {
            branch.guard.remove(&object);
        }
        let literals = |values: FxHashMap<FactId, bool>| {
            values.into_iter().map(|(fact, holds)| Literal { fact, holds }).sorted().collect()
        };
        self.moves.push(Move {
            from: branch.from,
            input: branch.input,
            outcome,
            wins: branch.wins && matches!(outcome, Outcome::Prompt(_) | Outcome::End),
            redundant: false,
            guard: literals(branch.guard),
            changes: literals(branch.changes),
            chain: branch.chain.into(),
        });
    }
}

fn bare(from: RoomId, input: Input, to: RoomId) -> Move {
    let (guard, changes, chain) = Default::default();
    let outcome = Outcome::Prompt(to);
    Move { from, input, outcome, wins: false, redundant: false, guard, changes, chain }
}
