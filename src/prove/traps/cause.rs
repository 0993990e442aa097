//! Names what a trap has cost, by asking what would have to be given back for the game to go on.
//!
//! Of several such things, the one that opens most is the cause and the others follow from it: the
//! crowbar, and not the flag that lies beyond the trapdoor.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;

use super::dead_ends::{Abstraction, DeadEndOracle};
use super::{Cause, Lateness, Loss, Trap, clocks};

use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Clock, Exit, Model, MoveId, Rule, Test, Var};
use crate::prove::relax::{Flow, Node, Relaxation};
use crate::prove::search::Guide;
use crate::prove::{Budget, Unsettled};
use crate::world::{
    Destination, Effect, Line, LineId, Location, Name, Owner, Place, RoomId, Trigger, World,
};

const MOST_LOSSES: usize = 3;
const MOST_LEFT_BEHIND: usize = 12;
/// The traps after these are reported without a cause.
const MOST_EXPLAINED: usize = 100;

/// The last turn of a play that ends doomed.
pub(super) struct Scene<'a> {
    world: &'a World,
    model: &'a Model,
    before: Vec<u64>,
    last: Option<MoveId>,
    after: Vec<u64>,
    /// The lines of that turn.
    pub(super) fired: Vec<LineId>,
    /// A state from which the game could be won: `before`, or else the start.
    hopeful: Vec<u64>,
    /// The rooms that the play has been in.
    visited: Vec<u32>,
    /// Some win, and its lines in order.
    guide: Rc<Guide>,
    win: Vec<LineId>,
    /// What that win does before it makes the same last move, if it does.
    preparation: Vec<MoveId>,
}

/// A variable, and the values that it could come to have and no longer can.
type Lost = (Var, Vec<Node>);

impl Inquiry<'_, '_> {
    /// Names the causes that the searches have left unnamed.
    pub(in crate::prove) fn explain_traps(&mut self, budget: &mut Budget) -> Result<(), Unsettled> {
        self.findings.traps.sort_by_key(|trap| trap.witness.commands.len());
        let traps = self.findings.traps.iter().take(MOST_EXPLAINED);
        let unexplained = traps.positions(|trap| !trap.is_explained()).collect_vec();
        if unexplained.is_empty() {
            return Ok(());
        }
        self.with_relaxation(budget, |it, relaxation, budget| {
            let flow = Flow::new(it.model);
            let (mut oracle, abstraction) =
                (DeadEndOracle::new(it, relaxation, &flow), Abstraction::Flow(Vec::new()));
            for at in unexplained {
                let trap = &it.findings.traps[at];
                let play = it.model.moves_for(
                    it.prover.world,
                    &trap.witness.actions().collect_vec(),
                    budget,
                )?;
                let scene = Scene::new(it, &play, trap.is_exact, budget)?;
                it.findings.traps[at].cause = match trap.cause.timer {
                    Some((timer, Lateness::RunsOut)) if !it.findings.has_every_trap => {
                        scene.too_late(timer, &mut oracle, &abstraction, budget)?
                    }
                    Some((timer, Lateness::RunsOut)) => {
                        scene.out_of_time(timer, oracle.relaxation, budget)?
                    }
                    Some((timer, _)) => scene.missed_deadline(timer, oracle.relaxation, budget)?,
                    None => scene.losses(&mut oracle, &abstraction, budget)?,
                };
            }
            let traps = std::mem::take(&mut it.findings.traps);
            it.findings.traps = traps.into_iter().unique_by(Trap::identity).collect();
            Ok(())
        })
    }
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        inquiry: &Inquiry<'a, '_>,
        play: &[MoveId],
        is_exact: bool,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let (model, last) = (inquiry.model, play.last().copied());
        let earlier = &play[..play.len().saturating_sub(1)];
        let mut states = model.states_along(&model.start(), earlier, budget)?;
        let visited = states.iter().map(|state| model.get(state, Var::PLAYER)).unique().collect();
        let before = states.pop().unwrap_or_default();
        let (mut after, mut fired) = (before.clone(), Vec::new());
        if let Some(last) = last {
            model.step_noting(&mut after, last, budget, &mut |rule, _| fired.extend(rule.line))?;
        }
        let hopeful = if is_exact { before.clone() } else { model.start() };
        let guide = inquiry.guide();
        let win = guide.lines().collect();
        let known = inquiry.plays.first().map_or(&[][..], Vec::as_slice);
        let preparation =
            known[..known.iter().position(|&id| Some(id) == last).unwrap_or(0)].into();
        Ok(Self {
            world: inquiry.prover.world,
            model,
            before,
            last,
            after,
            fired,
            hopeful,
            visited,
            guide,
            win,
            preparation,
        })
    }

    pub(super) fn explain(
        &self,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<Cause, Unsettled> {
        let timer = self.timer_to_blame(oracle, abstraction, budget)?;
        match timer.and_then(|timer| self.model[timer[0]].name) {
            Some(timer) => self.too_late(timer, oracle, abstraction, budget),
            None => self.losses(oracle, abstraction, budget),
        }
    }

    /// The game could be won at another time. That is the clock's running out, unless overtime is
    /// seen not to help.
    fn too_late(
        &self,
        timer: Name,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<Cause, Unsettled> {
        let (model, var) = (self.model, self.timer_called(timer)[0]);
        if let Some((clock, id)) = Clock::of(model, var).zip(self.last)
            && clocks::loses_in_overtime(model, clock, (&self.before, id), budget)?
        {
            return if self.is_idle() && !clock.is_only_its_end_read(model) {
                self.missed_deadline(timer, oracle.relaxation, budget)
            } else {
                self.losses(oracle, abstraction, budget)
            };
        }
        let mut cause = self.out_of_time(timer, oracle.relaxation, budget)?;
        if let [_] = cause.losses[..] {
            cause.losses.extend(self.stranded(oracle, abstraction, budget)?);
        }
        Ok(cause)
    }

    /// The deadline is the one whose passing the relaxation sees, if the player waits for it.
    fn missed_deadline(
        &self,
        name: Name,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Cause, Unsettled> {
        let model = self.model;
        let clock = Clock::of(model, self.timer_called(name)[0]).ok_or(Unsettled::Unsuited)?;
        let (mut state, mut fatal) = (self.after.clone(), model.get(&self.after, clock.var));
        loop {
            let time = model.get(&state, clock.var);
            if time == clock.end() {
                break;
            } else if !relaxation.may_win(&state, &[], budget)? {
                fatal = time;
                break;
            }
            let has_waited = model.wait(&mut state, budget)?.is_some();
            if !has_waited || clock.elapsed(model.get(&state, clock.var)) <= clock.elapsed(time) {
                break;
            }
        }
        let deadlines = clocks::deadlines(model, clock, &self.win);
        let line = clocks::next_deadline(&deadlines, clock.elapsed(fatal));
        let losses = vec![Loss { name, needed_for: line }];
        Ok(Cause { timer: Some((name, Lateness::Deadline(line))), losses, ..Cause::default() })
    }

    pub(super) fn timer_to_blame(
        &self,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<Option<&'a [Var]>, Unsettled> {
        let is_seen = !oracle.relaxation.may_win(&self.after, &[], budget)?;
        let timers = self.model.timers.iter().filter(|timer| !oracle.excused.contains(&timer[0]));
        for timer in timers.collect_vec() {
            let is_it = match abstraction {
                _ if is_seen => self.is_for_want_of(timer, oracle.relaxation, budget)?,
                Abstraction::Flow(tracked) => {
                    self.is_idle() && self.is_changed(timer[0]) && tracked.contains(&timer[0])
                }
                Abstraction::Relaxation | Abstraction::Unexcused | Abstraction::Balance => false,
            };
            if is_it || self.has_run_out(timer[0], oracle, abstraction, budget)? {
                return Ok(Some(timer));
            }
        }
        Ok(None)
    }

    /// The clock is at its end, and the abstraction would see no doom if it were at its start.
    fn has_run_out(
        &self,
        clock: Var,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let mut rewound = self.after.clone();
        self.model.put(&mut rewound, clock, self.model[clock].start);
        Ok(self.follows_the_end_of(clock) && !oracle.is_lost(abstraction, &rewound, budget)?)
    }

    /// The clock is at its end, and no command is known to have done any harm of its own.
    pub(super) fn follows_the_end_of(&self, clock: Var) -> bool {
        let (variable, value) = (&self.model[clock], self.model.get(&self.after, clock));
        let is_at_its_end = value != variable.start && [0, variable.size - 1].contains(&value);
        let is_blameless = self.hopeful != self.before || self.is_idle();
        variable.is_clock && variable.size > 2 && is_at_its_end && is_blameless
    }

    /// The command itself did no more than walk, wait or handle something.
    fn is_idle(&self) -> bool {
        self.last.is_none_or(|id| !self.model[id].has_effects())
    }

    fn is_changed(&self, var: Var) -> bool {
        self.model.get(&self.before, var) != self.model.get(&self.after, var)
    }

    /// A counter that is lower than it began, and not for the passing of time.
    fn is_spent(&self, var: Var) -> bool {
        let (model, variable) = (self.model, &self.model[var]);
        matches!(variable.name, Some(Name::Counter(_)))
            && !model.is_timer(var)
            && model.get(&self.after, var) < variable.start
    }

    fn timer_called(&self, name: Name) -> &[Var] {
        let timer = self.model.timers.iter().find(|timer| self.model[timer[0]].name == Some(name));
        timer.map_or(&[], Vec::as_slice)
    }

    /// Whether the relaxation could still win with this timer set otherwise. If the turn has stopped it
    /// for good, what it set off in stopping is put down to it too.
    fn is_for_want_of(
        &self,
        timer: &[Var],
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let model = self.model;
        let Some(&var) = timer.iter().find(|&&var| self.is_changed(var)) else { return Ok(false) };
        if !(model[var].is_clock || self.is_idle())
            || relaxation.may_win(&self.after, &[], budget)?
        {
            return Ok(false);
        }
        let was = model.get(&self.before, var);
        let has_stopped = model[var].is_clock && !relaxation.may_be(var, (was, was), true);
        let any_time =
            timer.iter().flat_map(|&var| relaxation.atoms_of(var)).map(|it| it.1).collect_vec();
        if relaxation.may_win(&self.after, &any_time, budget)? {
            return Ok(true);
        }
        let (mut state, is_falling) = (self.before.clone(), model.get(&self.after, var) < was);
        model.put(&mut state, var, if is_falling { model[var].size - 1 } else { 0 });
        match self.last.filter(|&id| has_stopped && model.is_open(&state, id)) {
            Some(id) if model.step(&mut state, id, budget)?.goes_on() => {
                relaxation.may_win(&state, &[], budget)
            }
            _ => Ok(false),
        }
    }

    /// The first loss is the timer itself; any other would have wound it back.
    fn out_of_time(
        &self,
        name: Name,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Cause, Unsettled> {
        let (model, timer) = (self.model, self.timer_called(name));
        let tests_timer = |rule: &&Rule| timer.iter().any(|&var| model.reads(&rule.test, var));
        let stopped = model.each_turn.iter().filter(tests_timer).flat_map(|rule| &rule.assigns);
        let names = stopped.filter_map(|it| model[it.var()].name).chain([name]).collect_vec();
        // A line that steps it, or puts out what it feeds, has no need of its lasting.
        let needs_it = |&&line: &&LineId| {
            let Line { needs, effects, .. } = &self.world[line];
            needs.iter().any(|it| it.subject().is_some_and(|it| names.contains(&it)))
                && !effects.iter().any(|it| names.contains(&it.subject()))
        };
        let is_each_turn = |&line: &LineId| self.world[line].trigger == Trigger::EachTurn;
        let needed_for = self.win.iter().rev().filter(needs_it).copied().min_by_key(is_each_turn);
        let mut losses = vec![Loss { name, needed_for }];
        let winders = model.moves.iter().map(|each| &each.rule);
        let winders =
            winders.filter(|rule| rule.assigns.iter().any(|it| timer.contains(&it.var())));
        relaxation.explore(&self.after, budget)?;
        for rule in winders {
            for part in rule.test.conjuncts() {
                if let Test::Within { var, low, high, holds } = *part
                    && let Some(name @ (Name::Counter(_) | Name::Object(_))) = model[var].name
                    && !(timer.contains(&var) || relaxation.may_be(var, (low, high), holds))
                {
                    losses.push(Loss { name, needed_for: rule.line });
                }
            }
        }

        losses = losses.into_iter().unique_by(|loss| loss.name).take(MOST_LOSSES).collect();
        Ok(Cause { timer: Some((name, Lateness::RunsOut)), losses, ..Cause::default() })
    }

    /// A lamp that can be filled again is no loss, but a rope that lay in the pit when it went out is.
    fn stranded(
        &self,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<Option<Loss>, Unsettled> {
        let model = self.model;
        oracle.relaxation.explore(&self.after, budget)?;
        let has_strayed = |&var: &Var| {
            let place = model.get(&self.after, var);
            let is_thing = matches!(model[var].name, Some(Name::Object(_)));
            is_thing && place < model.held && place != model[var].start
        };
        for var in model.live().filter(has_strayed) {
            let mut restored = self.after.clone();
            let place = if model.is_portable(var) { model.held } else { model[var].start };
            model.put(&mut restored, var, place);
            if !oracle.is_lost(abstraction, &restored, budget)? {
                return Ok(self.loss(var, oracle.relaxation, &[]));
            }
        }
        Ok(None)
    }

    fn losses(
        &self,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<Cause, Unsettled> {
        let model = self.model;
        oracle.relaxation.explore(&self.hopeful, budget)?;
        let mut behind = self.visited.clone();
        behind.retain(|&room| oracle.relaxation.may_be(Var::PLAYER, (room, room), true));
        let lost = self.lost(oracle.relaxation, budget)?;
        let may_enter = |room: u32| oracle.relaxation.may_be(Var::PLAYER, (room, room), true);
        let is_one_way = !may_enter(model.get(&self.before, Var::PLAYER));
        let leads_on = |each: &Rule| match each.exit {
            Exit::Room(room) => !may_enter(room.index() as u32),
            exit => exit == Exit::End { wins: true },
        };
        let exits = model.moves.iter().map(|it| (it.room, &it.rule)).chain(model.automatic());
        let is_pit = is_one_way
            && !{ exits }.any(|(room, rule)| {
                room.is_some_and(|it| may_enter(it.index() as u32)) && leads_on(rule)
            });
        let is_crossing = !behind.iter().all(|&room| may_enter(room));
        let is_in_reach = model
            .moves
            .iter()
            .map(|it| it.room.is_some_and(|room| may_enter(room.index() as u32)))
            .collect_vec();
        let mut blamed = if oracle.relaxation.reaches(oracle.relaxation.win) {
            self.freed_by_flow(oracle, abstraction, budget)?
        } else if is_crossing {
            self.left_behind(&lost, oracle.relaxation, budget)?
        } else {
            self.given_back(lost.clone(), oracle.relaxation, budget)?
        };
        let has_way_out = blamed.iter().any(|&var| {
            let moves = model.moves.iter().zip(&is_in_reach);
            let mut useful = moves
                .filter(|&(it, &is_in_reach)| is_in_reach || (it.is_walk() && it.room.is_none()));
            useful.any(|(it, _)| model.reads(&it.rule.test, var))
        });
        if is_pit && !has_way_out {
            blamed.clear();
        } else if blamed.is_empty() {
            blamed = self.spoilt();
        } else if self.hopeful == self.before && !blamed.iter().any(|&var| self.is_changed(var)) {
            // A tally may hide the link between what the move spent and what is lost by it.
            let is_thing = |&var: &Var| !matches!(model[var].name, Some(Name::Flag(_)));
            let spent = self.spoilt().into_iter().filter(is_thing);
            let most = MOST_LOSSES.max(blamed.len());
            blamed = spent
                .filter(|&var| !is_crossing || model.is_portable(var) || self.is_spent(var))
                .chain(blamed)
                .take(most)
                .collect();
        }
        let regained = lost
            .iter()
            .filter(|it| blamed.contains(&it.0))
            .flat_map(|it| &it.1)
            .copied()
            .collect_vec();
        oracle.relaxation.explore_granting(&self.after, &regained, budget)?;
        let needed = oracle.relaxation.plan(oracle.relaxation.win).unwrap_or_default().lines;
        oracle.relaxation.explore(&self.after, budget)?;
        let mut losses = blamed
            .iter()
            .filter_map(|&var| self.loss(var, oracle.relaxation, &needed))
            .collect_vec();
        // A flag that only keeps the fatal line from firing twice explains nothing.
        let is_its_own_latch = |it: &Loss| {
            matches!(it.name, Name::Flag(_))
                && it.needed_for.is_some_and(|line| self.fired.first() == Some(&line))
        };
        if !losses.iter().all(is_its_own_latch) {
            losses.retain(|it| !is_its_own_latch(it));
        }
        if losses.is_empty() && is_one_way {
            let room = RoomId::new(model.get(&self.after, Var::PLAYER) as usize);
            losses.push(Loss { name: Name::Room(room), needed_for: None });
        }
        let does_harm = |&&line: &&LineId| {
            let harms = |effect: &Effect| losses.iter().any(|it| it.name == effect.subject());
            self.world[line].effects.iter().any(harms)
        };
        let moves_player =
            |&&line: &&LineId| matches!(self.world[line].destination, Destination::Room(_));
        let is_each_turn = |line: &LineId| self.world[*line].trigger == Trigger::EachTurn;
        // To be carried off does the harm, whatever the player was about.
        let carries_off = self.fired.iter().rfind(moves_player).filter(|it| is_each_turn(it));
        let culprit =
            carries_off.or_else(|| self.fired.iter().find(does_harm)).copied().filter(is_each_turn);
        Ok(Cause { timer: None, losses, culprit, is_one_way })
    }

    /// Leaves the relaxation explored from after the move.
    fn lost(
        &self,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Vec<Lost>, Unsettled> {
        let model = self.model;
        relaxation.explore(&self.hopeful, budget)?;
        let could_be = |var: Var| {
            let atoms = relaxation.atoms_of(var).into_iter().map(|(_, node)| node);
            // What was spent before the move may be why its loss cannot be made good.
            let was_spent = self.is_spent(var);
            (var, atoms.filter(|&node| was_spent || relaxation.reaches(node)).collect_vec())
        };
        // A tally is short only because of something else.
        let is_tally = |var: Var| model.tallies.iter().any(|it| it.counter == var && it.rises);
        let named = model.live().filter(|&var| model[var].name.is_some() && !is_tally(var));
        let mut lost = named.map(could_be).collect_vec();
        relaxation.explore(&self.after, budget)?;
        lost.iter_mut().for_each(|(_, nodes)| nodes.retain(|&node| !relaxation.reaches(node)));
        lost.retain(|(_, nodes)| !nodes.is_empty());
        Ok(lost)
    }

    /// At a point of no return: all that should have crossed. Of what would do as well, that is what
    /// a win brings along, and then what was nearest to hand: the horn, and not the prize that is won
    /// by blowing it.
    fn left_behind(
        &self,
        lost: &[Lost],
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Vec<Var>, Unsettled> {
        let model = self.model;
        relaxation.explore(&self.hopeful, budget)?;
        let prepared = model.states_along(&model.start(), &self.preparation, budget)?;
        let is_brought = |var: Var| {
            model.is_portable(var) && prepared.iter().any(|it| model.get(it, var) == model.held)
        };
        let distance = |(var, nodes): &Lost| {
            (
                !is_brought(*var),
                nodes.iter().map(|&node| relaxation.cost(node)).min(),
                model[*var].places.is_none(),
            )
        };
        let untouched = lost.iter().filter(|it| !self.is_changed(it.0));
        let mut needed = untouched.sorted_by_key(|it| distance(it)).cloned().collect_vec();
        // One thing may open the way back to all the others, as a ladder does.
        let back = model.get(&self.before, Var::PLAYER);
        for (var, nodes) in
            needed.iter().filter(|it| model.is_portable(it.0) && self.is_changed(Var::PLAYER))
        {
            relaxation.explore_granting(&self.after, nodes, budget)?;
            if relaxation.reaches(relaxation.win)
                && relaxation.may_be(Var::PLAYER, (back, back), true)
            {
                return Ok(vec![*var]);
            }
        }
        let mut may_win = |given: &[Lost]| {
            let nodes = given.iter().flat_map(|(_, nodes)| nodes).copied().collect_vec();
            relaxation.may_win(&self.after, &nodes, budget)
        };
        if !may_win(&needed)? {
            return self.given_back(lost.into(), relaxation, budget);
        }
        for at in (0..needed.len()).rev() {
            let spared = needed.remove(at);
            if !may_win(&needed)? {
                needed.insert(at, spared);
            }
        }
        let is_to_blame =
            |it: &&Lost| self.is_changed(it.0) && matches!(model[it.0].name, Some(Name::Flag(_)));
        let mut shut = Vec::new();
        for flag in lost.iter().filter(is_to_blame) {
            if may_win(std::slice::from_ref(flag))? {
                shut.push(flag.0);
            }
        }
        Ok(needed.into_iter().map(|(var, _)| var).take(MOST_LEFT_BEHIND).chain(shut).collect())
    }

    /// What the move changed, and the first object and counter in the chain of causes; failing any
    /// one thing that would do, a few that would together.
    fn given_back(
        &self,
        mut lost: Vec<Lost>,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Vec<Var>, Unsettled> {
        let model = self.model;
        let mut opens = |given: &[Lost]| {
            let nodes = given.iter().flat_map(|(_, nodes)| nodes).copied().collect_vec();
            relaxation.explore_granting(&self.after, &nodes, budget)?;
            let lines = model.move_ids().filter(|&id| model[id].action.line().is_some());
            let open = lines.filter(|&id| relaxation.reaches(relaxation.node_of(id))).count();
            Ok::<_, Unsettled>(relaxation.reaches(relaxation.win).then_some(open))
        };
        let mut repairs = Vec::new();
        for one in lost.chunks(1) {
            repairs.extend(opens(one)?.map(|open| (one[0].0, open)));
        }
        let kind = |var: Var| match model[var].name {
            Some(Name::Object(_)) => 0,
            Some(Name::Counter(_)) => 1,
            _ => 2,
        };
        if repairs.is_empty() && opens(&lost)?.is_some() {
            lost.sort_by_key(|&(var, _)| (!self.is_changed(var), kind(var)));
            for at in (0..lost.len()).rev() {
                let spared = lost.remove(at);
                if opens(&lost)?.is_none() {
                    lost.insert(at, spared);
                }
            }
            return Ok(lost.into_iter().map(|(var, _)| var).take(MOST_LOSSES).collect());
        }
        repairs.sort_by_key(|&(var, open)| (Reverse(open), !self.is_changed(var), kind(var)));
        let repairs = repairs.into_iter().map(|(var, _)| var);
        let lasting_changes = model.lasting_changes(&self.before, &self.after);
        let changed = repairs
            .clone()
            .filter(|&var| lasting_changes.iter().any(|it| it.0 == var))
            .sorted_by_key(|&it| kind(it))
            .collect_vec();
        let is_own_doing = changed.iter().any(|&var| !model[var].ticks && kind(var) < 2);
        let things = repairs
            .clone()
            .filter(|&var| {
                self.is_spent(var) || (kind(var) < 2 && !is_own_doing && !model.is_timer(var))
            })
            .unique_by(|&it| kind(it));
        let blamed = changed
            .iter()
            .copied()
            .take(MOST_LOSSES - 1)
            .chain(things)
            .chain(
                repairs
                    .clone()
                    .take(usize::from(!is_own_doing))
                    .filter(|&var| !model.is_timer(var)),
            )
            .unique()
            .take(MOST_LOSSES)
            .collect_vec();
        Ok(if blamed.is_empty() { repairs.take(1).collect() } else { blamed })
    }

    /// What the move spoilt and the counters, as far as the flow could win if one were free to be
    /// anything; failing those, the first such object that a win needs.
    fn freed_by_flow(
        &self,
        oracle: &mut DeadEndOracle,
        abstraction: &Abstraction,
        budget: &mut Budget,
    ) -> Result<Vec<Var>, Unsettled> {
        let (model, spoilt) = (self.model, self.spoilt());
        let Abstraction::Flow(tracked) = abstraction else { return Ok(spoilt) };
        if !oracle.is_lost(abstraction, &self.after, budget)? {
            return Ok(spoilt);
        }
        let mut frees = |var: &Var| {
            budget.share(4, |it| oracle.flow.may_win(&self.after, (tracked, &[*var]), it))
                != Ok(false)
        };
        let needed =
            model.live().filter_map(|var| Some((self.first_needing(var)?.0, var))).sorted();
        let (objects, others): (Vec<_>, Vec<_>) =
            needed.map(|(_, var)| var).partition(|&var| model[var].places.is_some());
        let is_spent = |&var: &Var| self.is_spent(var);
        let suspects = spoilt.into_iter().chain(others.into_iter().filter(is_spent)).unique();
        let blamed = suspects.filter(&mut frees).take(MOST_LOSSES).collect_vec();
        Ok(if blamed.is_empty() { Vec::from_iter(objects.into_iter().find(frees)) } else { blamed })
    }

    /// What the move changed that a win asks about: its things and counters, or else its flags.
    fn spoilt(&self) -> Vec<Var> {
        let model = self.model;
        let is_spoilt = |&var: &Var| match model[var].name {
            Some(Name::Flag(_)) => self.win.iter().any(|&line| self.is_unmet(line, var)),
            Some(_) => !model.is_timer(var) && self.first_needing(var).is_some(),
            None => false,
        };
        let changed = model
            .lasting_changes(&self.before, &self.after)
            .into_iter()
            .map(|it| it.0)
            .filter(is_spoilt);
        let (flags, others): (Vec<_>, Vec<_>) =
            changed.partition(|&var| matches!(model[var].name, Some(Name::Flag(_))));
        if others.is_empty() { flags } else { others }.into_iter().take(MOST_LOSSES).collect()
    }

    /// Whether the line asks of `var` what is not so after the move.
    fn is_unmet(&self, line: LineId, var: Var) -> bool {
        let rules = self.model.rules().filter(|rule| rule.line == Some(line));
        let mut parts = rules.flat_map(|rule| rule.test.conjuncts());
        parts.any(|part| {
            matches!(*part, Test::Within { var: tested, .. } if tested == var)
                && !self.model.holds(part, &self.after)
        })
    }

    fn first_needing(&self, var: Var) -> Option<(usize, LineId)> {
        self.win.iter().copied().find_position(|&line| self.names(line, var))
    }

    fn names(&self, line: LineId, var: Var) -> bool {
        let (line, name) = (&self.world[line], self.model[var].name);
        let is_its_own = matches!(line.owner, Owner::Object(it) if name == Some(Name::Object(it)));
        is_its_own || line.needs.iter().any(|need| need.subject() == name)
    }

    /// Also for the sake of light, or by way of an earlier line that answers the same command.
    fn asks_about(&self, line: LineId, rule: &Rule, var: Var) -> bool {
        let model = self.model;
        if self.names(line, var) || !model.reads(&rule.test, var) {
            return self.names(line, var);
        }
        let room = self.guide.room_of(line).or(self.world[line].room().map(|it| it.index() as u32));
        let mut there = self.after.clone();
        model.put(&mut there, Var::PLAYER, room.unwrap_or(model[Var::PLAYER].start));
        let (light, mut is_asked) = (Test::constant(false), false);
        let dark = if model.holds(&model.dark, &there) { &model.dark } else { &light };
        for need in rule.test.conjuncts().iter().filter(|it| !model.holds(it, &there)) {
            need.each_variable(dark, &mut |it| is_asked |= it == var);
        }
        is_asked
    }

    /// With a line that needs it: best one of those that would be `needed` to win if it were given
    /// back. The relaxation has explored what follows the move.
    fn loss(&self, var: Var, relaxation: &Relaxation, needed: &[LineId]) -> Option<Loss> {
        let model = self.model;
        // To buy a thing asks whether it is had, and to turn a lamp on whether it is on.
        let only_gives_it = |line: LineId| {
            let gives_it = |effect: &Effect| match effect {
                _ if Some(effect.subject()) != model[var].name => false,
                Effect::Flag(..) => !self.is_unmet(line, var),
                effect => matches!(effect, Effect::Move(_, Location::Fixed(Place::Held))),
            };
            self.world[line].effects.iter().any(gives_it)
        };
        let planned = needed.iter().copied().filter(|&line| {
            let mut rules = model.rules().filter(|rule| rule.line == Some(line));
            rules.any(|rule| self.asks_about(line, rule, var))
                && !self.fired.contains(&line)
                && !only_gives_it(line)
        });
        let place = |&line: &LineId| {
            (
                !self.is_unmet(line, var),
                !self.names(line, var),
                self.win.iter().position(|&it| it == line).unwrap_or(usize::MAX),
            )
        };
        if let Some(line) = planned.min_by_key(place) {
            return Some(Loss { name: model[var].name?, needed_for: Some(line) });
        }
        let fitness = |id: MoveId| {
            let line = model[id].action.line().filter(|&line| {
                self.asks_about(line, &model[id].rule, var) && !only_gives_it(line)
            })?;
            let is_at_hand = model[id].room.is_none_or(|it| {
                relaxation.may_be(Var::PLAYER, (it.index() as u32, it.index() as u32), true)
            });
            let is_done =
                !model[id].rule.assigns.is_empty()
                    && model[id].rule.assigns.iter().all(|&it| {
                        model.assigned(&self.after, it) == model.get(&self.after, it.var())
                    });
            let is_barred = !relaxation.reaches(relaxation.node_of(id));
            let place = self.win.iter().position(|&it| it == line);
            let rank = (
                place.is_none(),
                Some(id) == self.last,
                is_done || !self.is_unmet(line, var),
                !is_barred,
                !is_at_hand,
                place.unwrap_or(usize::MAX),
            );
            Some((rank, line))
        };
        let needed_for = model.move_ids().filter_map(fitness).min().map(|(_, line)| line);
        let automatic = || {
            model
                .automatic()
                .filter_map(|it| it.1.line)
                .find(|&line| self.names(line, var) && !self.fired.contains(&line))
        };
        Some(Loss { name: model[var].name?, needed_for: needed_for.or_else(automatic) })
    }
}
