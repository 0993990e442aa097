//! Every command of every room, with its FORCED chain followed to an outcome.
//!
//! A command's result depends only on the room and on what is held. Running the rules on an
//! unknown hand, and splitting whenever a line asks about it, gives moves whose guards exclude
//! each other and between them say exactly what the command does.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::game::FORCED_LIMIT;
use crate::prove::locks::facts::{self, FactId, Literal};
use crate::prove::locks::reduce::moves::{Input, Move, Moves, Outcome, watched_objects};
use crate::prove::{Budget, Detail, Goal, Unsettled, Unsuited};
use crate::world::command::{Spelling, Spellings, Verb};
use crate::world::{Destination, Ending, LineId, Place, RoomId, Trigger, World};

impl Moves {
    pub(crate) fn new(
        world: &World,
        goal: &Goal,
        detail: Detail,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let mut removable = vec![false; FactId::all(world).len()];
        for effect in world.lines.iter().flat_map(|line| facts::effects(world, line)) {
            removable[effect.fact.index()] |= !effect.holds;
        }
        let vanishing = world.object_ids().filter(|object| removable[object.index()]);
        let homes =
            vanishing.map(|object| (world[object].start, FactId::of(object))).into_group_map();
        let mut spellings = Spellings::new(world);
        if world.object_ids().any(|object| spellings.of_handling(object, true).is_none()) {
            return Err(Unsuited);
        }
        let shows_remarks =
            detail == Detail::EveryLine && spellings.of_verb("LOOK", Verb::looks_around).is_some();
        let mut expander =
            Expander { world, goal, detail, budget, moves: Vec::with_capacity(world.lines.len()) };
        let (mut first_move, mut lines) = (Vec::new(), Vec::new());
        for room in (0..world.rooms.len()).map(RoomId::new) {
            first_move.push(expander.moves.len() as u32);
            if !world[room].is_place || world.is_passage(room) {
                continue;
            }
            lines.clear();
            lines.extend(
                world
                    .lines_in(room)
                    .flat_map(|line| world[line].triggers().map(move |it| (it, line))),
            );
            expander.budget.spend(lines.len() + 1)?;
            lines.sort_by_key(|&(trigger, _)| trigger);
            lines.dedup();
            for group in lines.chunk_by(|a, b| a.0 == b.0) {
                let trigger = group[0].0;
                // A repaired world gives its unreadable lines somewhere to lead.
                let stands_alone = |it: &&Entry| match trigger {
                    Trigger::Remark => shows_remarks,
                    _ => {
                        trigger == Trigger::Unreadable
                            && world[it.1].destination != Destination::Broken
                    }
                };
                for entry in group.iter().filter(stands_alone) {
                    expander.command(room, std::slice::from_ref(entry), &[])?;
                }
                for spelling in spellings.of(trigger).iter() {
                    expander.command(room, group, &rivals(world, &lines, trigger, spelling))?;
                }
            }
            expander.handling(room, homes.get(&Place::In(room)).map_or(&[], Vec::as_slice))?;
            let added = expander.moves.len() - first_move[room.index()] as usize;
            expander.budget.spend(Budget::STORED_STEP * added)?;
        }
        first_move.push(expander.moves.len() as u32);
        Ok(Self { moves: expander.moves, first_move, removable })
    }
}

/// A line, under one of its triggers.
type Entry = (Trigger, LineId);

/// The other lines of a room that a command for `trigger` tries: each with whether it comes in an
/// earlier tier, or else among the trigger's own. `lines` are sorted by trigger.
fn rivals(
    world: &World,
    lines: &[Entry],
    trigger: Trigger,
    spelling: &Spelling,
) -> Vec<(bool, LineId)> {
    let mut rivals = Vec::new();
    for tier in spelling.command.all_tiers() {
        for &other in tier.iter().filter(|&&other| other != trigger) {
            let from = &lines[lines.partition_point(|entry| entry.0 < other)..];
            rivals.extend(
                from.iter()
                    .take_while(|it| it.0 == other)
                    .map(|it| (!tier.contains(&trigger), it.1)),
            );
        }
        if tier.contains(&trigger) {
            break;
        }
    }
    rivals.sort_by_key(|&(is_earlier, line)| (!is_earlier, world.precedence(line)));
    rivals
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
    goal: &'a Goal,
    detail: Detail,
    budget: &'a mut Budget,
    moves: Vec<Move>,
}

impl Expander<'_> {
    /// Adds the moves by which one command fires a line of `group`.
    fn command(
        &mut self,
        room: RoomId,
        group: &[Entry],
        rivals: &[(bool, LineId)],
    ) -> Result<(), Unsettled> {
        let world = self.world;
        let only_speaks = |&line: &LineId| {
            matches!(world[line].destination, Destination::Here | Destination::Stay)
                && world[line].effects.is_empty()
        };
        if self.detail == Detail::WhatChanges && group.iter().all(|(_, line)| only_speaks(line)) {
            return Ok(());
        }
        if let (&[(_, line)], []) = (group, rivals)
            && let Destination::Room(to) = world[line].destination
            && world[line].needs.is_empty()
            && world[line].effects.is_empty()
            && !world[to].has_forced
        {
            // Nearly every line of a large world.
            self.moves.push(Move {
                wins: self.goal.rooms.contains(&to),
                ..bare(room, Input::Fire(line), to)
            });
            return Ok(());
        }
        let lines = group.iter().map(|&(_, line)| line).collect_vec();
        let mut open = vec![Branch::new(room, Input::Say(lines[0]))];
        let (earlier, beside) = rivals.split_at(rivals.partition_point(|rival| rival.0));
        self.choose(earlier.iter().map(|rival| rival.1), &mut open)?;
        let tried = lines.iter().copied().merge_by(beside.iter().map(|it| it.1), |&a, &b| {
            world.precedence(a) <= world.precedence(b)
        });
        let first = self.moves.len();
        for (line, mut branch) in self.choose(tried, &mut open)? {
            if !rivals.is_empty() && !lines.contains(&line) {
                continue;
            }
            branch.input = Input::Fire(line);
            match self.fire(line, &mut branch) {
                Some(outcome) => self.finish(branch, outcome),
                None if only_speaks(&line) => self.finish(branch, Outcome::Prompt(room)),
                None => self.follow(branch)?,
            }
        }
        let is_only_way =
            rivals.is_empty() && lines.iter().all(|&line| world[line].alternatives.is_empty());
        let always_fires =
            open.is_empty() && is_only_way && !matches!(group[0].0, Trigger::Round { .. });
        let one_owner = lines.iter().map(|&line| world[line].owner).all_equal();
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
    fn handling(&mut self, room: RoomId, vanishing: &[FactId]) -> Result<(), Unsettled> {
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
    ) -> Result<Vec<(LineId, Branch)>, Unsettled> {
        let mut chosen = Vec::new();
        for line in lines {
            let needs = facts::needs(self.world, &self.world[line]);
            'branches: for mut branch in std::mem::take(open) {
                self.budget.spend(self.world[line].needs.len() + 1)?;
                let fails_already = needs.clone().any(|need| branch.satisfies(need) == Some(false));
                for need in needs.clone() {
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
        branch
            .changes
            .extend(facts::effects(self.world, line).map(|effect| (effect.fact, effect.holds)));
        match line.destination {
            Destination::Room(room) => {
                branch.room = room;
                branch.wins |= self.goal.rooms.contains(&room);
                None
            }
            Destination::Here | Destination::Stay => None,
            Destination::End(ending) => {
                let aimed_at = ending == Ending::Exit && self.goal.exit_from == line.room();
                branch.wins |= ending == Ending::Won || aimed_at;
                Some(Outcome::End)
            }
            Destination::Broken => Some(Outcome::Refused),
        }
    }

    fn follow(&mut self, branch: Branch) -> Result<(), Unsettled> {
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
            branch.guard.get(&fact) == Some(&holds) && (holds || fact.object(self.world).is_none())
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
