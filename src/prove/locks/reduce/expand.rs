//! Every command of every room, with its FORCED chain followed to an outcome.
//!
//! A command's result depends only on the room and on what is held. Running the rules on an
//! unknown hand, and splitting whenever a line asks about it, gives moves whose guards exclude
//! each other and between them say exactly what the command does.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::game::FORCED_LIMIT;
use crate::prove::locks::facts::{FactId, Literal};
use crate::prove::locks::reduce::moves::{Input, Move, Moves, Outcome, has_a_prompt};
use crate::prove::lower::{Exit, Model, Rule, Test};
use crate::prove::{Budget, Unsettled};
use crate::world::{LineId, Place, RoomId, World};

impl Moves {
    /// The model must be one of locks and keys, and have the lines of room `*` room by room.
    pub(crate) fn new(
        world: &World,
        model: &Model,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let mut removable = vec![false; FactId::count(world)];
        let assigns = model.rules().flat_map(|rule| &rule.assigns);
        for effect in assigns.filter_map(|&assign| Literal::of_assign(world, model, assign)) {
            removable[effect.fact.index()] |= !effect.holds;
        }
        let vanishing = world.object_ids().filter(|object| removable[object.index()]);
        let homes =
            vanishing.map(|object| (world[object].start, FactId::of(object))).into_group_map();
        let mut expander =
            Expander { world, model, budget, moves: Vec::with_capacity(model.moves.len()) };
        let (mut first_move, mut watched) = (Vec::new(), FxHashMap::default());
        let local =
            model.moves.iter().filter_map(|each| Some((each.room?, each.rule.line?, &each.rule)));
        let mut commands =
            local.sorted_by_key(|&(room, line, _)| (room, world[line].trigger)).peekable();
        for room in (0..world.rooms.len()).map(RoomId::new) {
            first_move.push(expander.moves.len() as u32);
            let own = commands.peeking_take_while(|it| it.0 == room).collect_vec();
            for group in own.chunk_by(|a, b| world[a.1].trigger == world[b.1].trigger) {
                expander.command(room, group)?;
            }
            if has_a_prompt(world, room) {
                let objects = expander.watched_objects(room);
                let vanishing = homes.get(&Place::In(room)).map_or(&[][..], Vec::as_slice);
                expander.handling(room, &objects, vanishing)?;
                if !objects.is_empty() {
                    watched.insert(room, objects);
                }
            }
        }
        first_move.push(expander.moves.len() as u32);
        Ok(Self { moves: expander.moves, first_move, removable, watched })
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
    model: &'a Model,
    budget: &'a mut Budget,
    moves: Vec<Move>,
}

/// The branches for which a test holds, and those for which it fails.
type Split = (Vec<Branch>, Vec<Branch>);

impl Expander<'_> {
    /// Adds the moves of the lines that one command can fire.
    fn command(
        &mut self,
        room: RoomId,
        group: &[(RoomId, LineId, &Rule)],
    ) -> Result<(), Unsettled> {
        let first = self.moves.len();
        for &(_, line, rule) in group {
            match rule.exit {
                // Nearly every line of a large world.
                Exit::Room(to)
                    if rule.test.is_always()
                        && rule.assigns.is_empty()
                        && self.model.forced[to.index()].is_empty() =>
                {
                    let wins = self.model.goal.contains(&to);
                    self.moves.push(Move { wins, ..bare(room, Input::Fire(line), to) });
                }
                _ => self.line(Branch::new(room, Input::Fire(line)), rule)?,
            }
        }
        let outcomes =
            self.moves[first..].iter().map(|m| (m.outcome, m.wins, m.changes.is_empty()));
        if let Ok((Outcome::Prompt(to), false, true)) = { outcomes }.all_equal_value()
            && (to != room && self.moves.len() > first + 1)
            && group.iter().map(|it| self.world[it.1].owner).all_equal()
        {
            let mut unanswered = vec![Branch::new(room, Input::Say(group[0].1))];
            for (.., rule) in group {
                unanswered = self.split(unanswered, &rule.test)?.1;
            }
            if unanswered.is_empty() {
                self.moves[first..].iter_mut().for_each(|each| each.redundant = true);
                self.moves.push(bare(room, Input::Say(group[0].1), to));
            }
        }
        Ok(())
    }

    fn line(&mut self, mut branch: Branch, rule: &Rule) -> Result<(), Unsettled> {
        // Nothing is asked of the hands that fail these, so they need no branches.
        let literal = |part| Literal::of_test(self.world, self.model, part);
        let needs = rule.test.conjuncts().iter().filter_map(literal);
        branch.guard.extend(needs.map(|need| (need.fact, need.holds)));
        for mut branch in self.split(vec![branch], &rule.test)?.0 {
            match self.fire(rule, &mut branch) {
                Some(outcome) => self.finish(branch, outcome),
                None if rule.exit == Exit::Stay && rule.assigns.is_empty() => {
                    let outcome = Outcome::Prompt(branch.room);
                    self.finish(branch, outcome);
                }
                None => self.follow(branch)?,
            }
        }
        Ok(())
    }

    /// Those that a FORCED line of `room` tests.
    fn watched_objects(&self, room: RoomId) -> Vec<FactId> {
        let mut tested = Vec::new();
        for rule in &self.model.forced[room.index()] {
            rule.test.each_leaf(&mut |leaf| {
                tested.extend(Literal::of_test(self.world, self.model, leaf))
            });
        }
        let objects = tested.iter().map(|it| it.fact).filter(|it| it.object(self.world).is_some());
        objects.sorted().dedup().collect()
    }

    /// Adds the moves that take and drop things in `room`, where `vanishing` objects start.
    fn handling(
        &mut self,
        room: RoomId,
        watched: &[FactId],
        vanishing: &[FactId],
    ) -> Result<(), Unsettled> {
        for &object in watched {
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

    /// How the test comes out for every hand of the branch; or else a fact that it depends on.
    fn truth(&self, test: &Test, branch: &Branch) -> Result<bool, FactId> {
        if let Some(Literal { fact, holds }) = Literal::of_test(self.world, self.model, test) {
            let value = branch.changes.get(&fact).or_else(|| branch.guard.get(&fact));
            return value.map(|&value| value == holds).ok_or(fact);
        }
        let (Test::All(parts) | Test::Any(parts)) = test else {
            return Ok(test.in_room(branch.room.index() as u32, &self.model.dark).is_always());
        };
        let (decisive, mut open) = (matches!(test, Test::Any(_)), None);
        for part in parts {
            match self.truth(part, branch) {
                Ok(value) if value == decisive => return Ok(value),
                Ok(_) => {}
                Err(fact) => open = open.or(Some(fact)),
            }
        }
        open.map_or(Ok(!decisive), Err)
    }

    fn split(&mut self, mut open: Vec<Branch>, test: &Test) -> Result<Split, Unsettled> {
        let (mut holding, mut failing) = Split::default();
        while let Some(mut branch) = open.pop() {
            self.budget.spend(1 + test.conjuncts().len())?;
            match self.truth(test, &branch) {
                Ok(true) => holding.push(branch),
                Ok(false) => failing.push(branch),
                Err(fact) => {
                    self.budget.spend(Budget::STORED_STEP + 4 * branch.size())?;
                    let mut without = branch.clone();
                    without.guard.insert(fact, false);
                    branch.guard.insert(fact, true);
                    open.extend([without, branch]);
                }
            }
        }
        Ok((holding, failing))
    }

    /// The outcome, if the rule ends the command.
    fn fire(&self, rule: &Rule, branch: &mut Branch) -> Option<Outcome> {
        let effects =
            rule.assigns.iter().filter_map(|&it| Literal::of_assign(self.world, self.model, it));
        branch.changes.extend(effects.map(|effect| (effect.fact, effect.holds)));
        match rule.exit {
            Exit::Room(room) => {
                branch.room = room;
                branch.wins |= self.model.goal.contains(&room);
                None
            }
            Exit::Stay => None,
            Exit::End { wins } => {
                branch.wins |= wins;
                Some(Outcome::End)
            }
            Exit::Broken => Some(Outcome::Refused),
        }
    }

    fn follow(&mut self, branch: Branch) -> Result<(), Unsettled> {
        let mut running = vec![branch];
        while let Some(branch) = running.pop() {
            let rules = &self.model.forced[branch.room.index()];
            let mut at_rest = vec![branch];
            for rule in rules {
                let firing;
                (firing, at_rest) = self.split(at_rest, &rule.test)?;
                for mut branch in firing {
                    self.budget.spend(4 + rule.assigns.len())?;
                    branch.chain.extend(rule.line);
                    let outcome = self.fire(rule, &mut branch);
                    match outcome.or_else(|| branch.looping_line().map(Outcome::Loop)) {
                        Some(outcome) => self.finish(branch, outcome),
                        None => running.push(branch),
                    }
                }
                if at_rest.is_empty() {
                    break;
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
