//! Every trap, read off a search that knows every state.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Cause, Lateness, Trap, clocks};
use crate::game::Action;
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Clock, MoveId, Var};
use crate::prove::search::graph::Graph;
use crate::prove::search::tree::StateId;
use crate::prove::search::{Aim, Attempt, Care, shorten};
use crate::prove::symbolic::Space;
use crate::prove::{Budget, Questions, Unsettled, Unsuited, Witness};

/// What crosses over: a move, or whichever one lets a timer go too far. A timer goes by its first
/// variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Move(MoveId),
    Timer(Var, Lateness),
}

impl Kind {
    fn new(id: MoveId, timer: Option<Var>) -> Self {
        timer.map_or(Self::Move(id), |timer| Self::Timer(timer, Lateness::RunsOut))
    }

    /// None unless the attempt leads from a state that can win to one that cannot.
    fn of(attempt: &Attempt, space: &Space) -> Option<Self> {
        let crosses = attempt.outcome.goes_on()
            && !space.can_win(attempt.after)
            && space.can_win(attempt.before);
        crosses.then(|| Self::new(attempt.id, space.timer_to_blame(attempt.after)))
    }
}

/// A move from a state that can win to one that cannot.
#[derive(Clone, Copy)]
struct Edge {
    from: StateId,
    id: MoveId,
    to: StateId,
}

impl Inquiry<'_, '_> {
    pub(super) fn is_careful(&self) -> bool {
        !self.findings.counts_drops
    }

    pub(super) fn care<'c>(&self, excused: &'c [MoveId]) -> Care<'c> {
        if self.is_careful() { Care::Careful(excused) } else { Care::Careless }
    }

    /// In a story that no careful player can win, every drop counts, which takes another model.
    fn insist_on(&mut self, is_won_carefully: bool) -> Result<(), Unsettled> {
        let counts_drops = self.prover.world.is_story() && self.is_careful() && !is_won_carefully;
        self.findings.counts_drops |= counts_drops;
        if counts_drops { Err(Unsuited) } else { Ok(()) }
    }

    fn trap(&self, play: &[MoveId], kind: Kind) -> Result<Trap, Unsettled> {
        let timer = match kind {
            Kind::Timer(timer, lateness) => self.model[timer].name.map(|name| (name, lateness)),
            Kind::Move(_) => None,
        };
        let witness = self.prover.replay(self.model, self.game, play)?;
        Ok(Trap { witness, is_exact: true, cause: Cause { timer, ..Cause::default() } })
    }

    /// Where safety alone is asked about, any trap is the end of that.
    fn rule_out_safety(&mut self) -> Result<(), Unsettled> {
        self.findings.is_unsafe = self.findings.questions == Questions::Safety;
        if self.findings.is_unsafe { Err(Unsuited) } else { Ok(()) }
    }

    fn settle_traps(&mut self, mut traps: Vec<Trap>) {
        traps.sort_by_key(|trap| trap.witness.commands.len());
        self.findings.traps = traps.into_iter().unique_by(Trap::identity).collect();
        self.findings.has_every_trap = true;
    }

    /// Each by its shortest play.
    pub(in crate::prove) fn traps_in_graph(
        &mut self,
        graph: &Graph,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, winning) = (self.model, graph.winning());
        let needs_care = self.prover.world.is_story() && self.is_careful();
        if winning.is_full() && !needs_care {
            self.settle_traps(Vec::new());
            return Ok(());
        }
        let played = graph.played(self.is_careful());
        self.insist_on(graph.is_won_carefully(&played))?;
        let mut crossings = Vec::new();
        for from in played.states().filter(|from| winning[from.index()]) {
            let moves = graph.allowed_from(from, self.is_careful());
            let losing = moves.filter(|(_, to)| !winning[to.index()]);
            crossings.extend(losing.map(|(id, to)| Edge { from, id, to }));
        }
        if !crossings.is_empty() {
            self.rule_out_safety()?;
        }
        let (mut seen, mut traps) = (FxHashSet::default(), Vec::new());
        for (Edge { from, id, .. }, kind) in self.kinds_of(graph, &winning, &crossings, budget)? {
            let is_verb = kind == Kind::Move(id) && model[id].action.line().is_none();
            let room = is_verb.then(|| model.get(&graph.tree[from], Var::PLAYER));
            if seen.insert((kind, room)) {
                let play = played.path(from, id);
                traps.push(self.trap(&play, kind)?);
                if let Err(exhausted) = budget.spend(Budget::STORED_STEP * play.len()) {
                    if traps.len() > self.findings.traps.len() {
                        self.findings.traps = traps.into_iter().unique_by(Trap::identity).collect();
                    }
                    return Err(exhausted);
                }
            }
        }
        self.settle_traps(traps);
        Ok(())
    }

    /// A crossing is put down to the clocks on which overtime would make it good. Failing that it is a
    /// missed deadline, if it would win at another time and did no more harm than to wait.
    fn kinds_of(
        &self,
        graph: &Graph,
        winning: &FixedBitSet,
        crossings: &[Edge],
        budget: &mut Budget,
    ) -> Result<Vec<(Edge, Kind)>, Unsettled> {
        let model = self.model;
        let losing = crossings.iter().map(|it| (&graph.tree[it.from], it.id)).collect_vec();
        let run_out = clocks::run_out_by_listing((self.prover.world, model), &losing, budget)?;
        let lost_by_waiting: FxHashSet<StateId> = (crossings.iter().zip(&run_out))
            .filter(|(edge, clocks)| model[edge.id].action == Action::Wait && clocks.is_empty())
            .map(|(edge, _)| edge.from)
            .collect();
        let timeless = |state: StateId, timer: &[Var]| {
            let mut state = graph.tree[state].to_vec();
            timer.iter().for_each(|&var| model.put(&mut state, var, 0));
            state
        };
        let win = self.guide().lines().collect_vec();
        let timers = model.timers.iter().map(|timer| {
            let in_time: FxHashSet<_> =
                winning.ones().map(|state| timeless(StateId::new(state), timer)).collect();
            let clock = Clock::of(model, timer[0]);
            (timer, in_time, clock.map(|it| (it, clocks::deadlines(model, it, &win))))
        });
        let timers = timers.collect_vec();
        let too_late = |edge: Edge| {
            timers.iter().find_map(|(timer, in_time, clock)| {
                if !in_time.contains(&timeless(edge.to, timer)) {
                    return None;
                }
                let Some((clock, deadlines)) = clock else {
                    return Some(Kind::Timer(timer[0], Lateness::RunsOut));
                };
                let elapsed = clock.elapsed(model.get(&graph.tree[edge.to], clock.var));
                let line = clocks::next_deadline(deadlines, elapsed)?;
                let is_idle = !model[edge.id].has_effects() && !model[edge.id].action.is_drop();
                (is_idle || lost_by_waiting.contains(&edge.from))
                    .then_some(Kind::Timer(clock.var, Lateness::Deadline(Some(line))))
            })
        };
        let mut kinds = Vec::new();
        for (&edge, clocks) in crossings.iter().zip(run_out) {
            if clocks.is_empty() {
                kinds.push((edge, too_late(edge).unwrap_or(Kind::Move(edge.id))));
            }
            kinds.extend(clocks.iter().map(|it| (edge, Kind::Timer(it.var, Lateness::RunsOut))));
        }
        Ok(kinds)
    }

    pub(in crate::prove) fn traps_in_space(&mut self, space: &mut Space) -> Result<(), Unsettled> {
        let mut crossings = if space.find_winning()? { space.crossings()? } else { Vec::new() };
        let mut traps = self.traps_that_cross(space)?;
        let is_open = |traps: &[(Kind, Trap)], kind: Kind| !traps.iter().any(|trap| trap.0 == kind);
        let has_open = crossings.iter().any(|it| is_open(&traps, Kind::new(it.id, it.timer)));
        // What a careful player can reach is dear to work out, and matters only if some crossing is
        // left, or if a drop that the model lacks might count. With a limit on the hands it lacks none.
        let is_won_carefully = self.findings.win.as_ref().is_some_and(Witness::drops_nothing);
        let may_lack_drops =
            self.prover.world.is_story() && !is_won_carefully && !self.model[Var::CARRIED].is_live;
        if self.is_careful() && (has_open || may_lack_drops) {
            self.insist_on(space.play_carefully()?)?;
            crossings = if has_open { space.crossings()? } else { Vec::new() };
        }
        if !crossings.is_empty() {
            self.rule_out_safety()?;
        }
        for crossing in &crossings {
            let kind = Kind::new(crossing.id, crossing.timer);
            if is_open(&traps, kind) {
                let play = space.play_across(crossing)?;
                let trap = self.shortened_trap(play, kind, space)?;
                // It is kept at once, so that a pause does not lose it.
                self.findings.traps.push(trap.clone());
                traps.push((kind, trap));
            }
        }
        let traps = traps.into_iter().map(|(_, trap)| trap).collect_vec();
        // To be earlier is the same as overtime only where nothing but the clock's end is asked about.
        let mut blamed = crossings.iter().filter_map(|it| Clock::of(self.model, it.timer?));
        if blamed.all(|clock| clock.is_only_its_end_read(self.model)) {
            self.settle_traps(traps);
        } else {
            self.explain_traps(space.budget())?;
        }
        Ok(())
    }

    /// Those that are known already and end at the very point of no return.
    fn traps_that_cross(&self, space: &mut Space) -> Result<Vec<(Kind, Trap)>, Unsettled> {
        let (model, mut traps) = (self.model, Vec::new());
        for trap in &self.findings.traps {
            let actions: Vec<Action> = trap.witness.actions().collect();
            let play = model.moves_for(self.prover.world, &actions, space.budget())?;
            let states = model.states_along(&model.start(), &play, space.budget())?;
            if let ([.., before, after], Some(&id)) = (&states[..], play.last())
                && (space.can_win(before) && !space.can_win(after))
                && self.care(&[]).allows(model, &play, &states)
            {
                let kind = Kind::new(id, space.timer_to_blame(after));
                traps.push((kind, self.shortened_trap(play, kind, space)?));
            }
        }
        Ok(traps)
    }

    /// The diagrams know which states can win, so no cut fails for want of finding a win.
    fn shortened_trap(
        &self,
        mut play: Vec<MoveId>,
        kind: Kind,
        space: &mut Space,
    ) -> Result<Trap, Unsettled> {
        let mut budget = Budget::new(shorten::allowance(&play).min(space.budget().left() / 4));
        let (whole, is_met) = (budget.left(), |it: &Attempt| Kind::of(it, space) == Some(kind));
        let (model, aim) = (self.model, Aim { is_met: &is_met, care: self.care(&[]) });
        budget.share(2, |it| shorten::prune((model, &model.start()), aim, &mut play, it));
        shorten::shorten(model, aim, &mut play, &mut budget);
        space.budget().spend((whole - budget.left()) as usize)?;
        self.trap(&play, kind)
    }
}
