//! Finds a play through each point of no return, given some way of telling that a state is doomed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Trap};
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Var};
use crate::prove::relax::Relaxation;
use crate::prove::search::graph::{Graph, Next, sweep};
use crate::prove::search::tree::StateId;
use crate::prove::search::{self, Aim, Attempt, shorten};
use crate::prove::symbolic::{Crossing, Space};
use crate::prove::win::moves_of;
use crate::prove::{Budget, Exhausted, Findings, Prover, Witness};
use crate::world::Name;

pub(in crate::prove) struct Hunt<'a, 'w> {
    pub(in crate::prove) prover: &'a Prover<'w>,
    pub(in crate::prove) game: &'a Witness,
    pub(in crate::prove) model: &'a Model,
    pub(in crate::prove) findings: &'a mut Findings,
}

/// A move that crosses over; None for whichever lets a clock run out.
type Kind = Option<MoveId>;

impl Hunt<'_, '_> {
    fn is_careful(&self) -> bool {
        !self.findings.counts_drops
    }

    /// In a story that no careful player can win, every drop counts, which takes another model.
    fn insist_on(&mut self, is_won_carefully: bool) -> Result<(), Exhausted> {
        let counts_drops = self.prover.world.is_story() && self.is_careful() && !is_won_carefully;
        self.findings.counts_drops |= counts_drops;
        if counts_drops { Err(Exhausted) } else { Ok(()) }
    }

    fn record(&mut self, play: &[MoveId], kind: Kind, is_shortest: bool) -> Result<(), Exhausted> {
        let witness = self.prover.replay(self.model, self.game, play)?;
        let clock = if kind.is_none() { self.running_clock(play)? } else { None };
        let trap = Trap { witness, cause: Cause { clock, ..Cause::default() }, is_shortest };
        match self.findings.traps.iter_mut().find(|known| known.identity() == trap.identity()) {
            Some(known) if known.witness.commands.len() > trap.witness.commands.len() => {
                *known = trap
            }
            Some(_) => {}
            None => self.findings.traps.push(trap),
        }
        Ok(())
    }

    /// The clock that last moved in a play.
    fn running_clock(&self, play: &[MoveId]) -> Result<Option<Name>, Exhausted> {
        let (model, mut state, mut last) = (self.model, self.model.start(), None);
        let clocks: Vec<Var> = model.live().filter(|&var| model[var].is_clock).collect();
        for &id in play {
            let before = state.clone();
            model.step(&mut state, id, &mut Budget::new(u64::MAX))?;
            last = clocks
                .iter()
                .find(|&&var| model.get(&before, var) != model.get(&state, var))
                .or(last);
        }
        let counter = last.filter(|&&var| matches!(model[var].name, Some(Name::Counter(_))));
        Ok(counter.or(clocks.first()).and_then(|&var| model[var].name))
    }

    /// Every trap, each by its shortest play.
    pub(in crate::prove) fn in_graph(&mut self, graph: &Graph) -> Result<(), Exhausted> {
        let (model, winning) = (self.model, graph.winning());
        let needs_care = self.prover.world.is_story() && self.is_careful();
        if winning.is_full() && !needs_care {
            self.findings.has_every_trap = true;
            return Ok(());
        }
        let played = graph.played(self.is_careful());
        self.insist_on(graph.is_won_carefully(&played))?;
        let clocks: Vec<Var> = model.live().filter(|&var| model[var].is_clock).collect();
        let timeless = |state: StateId| {
            let mut state = graph.tree[state].to_vec();
            clocks.iter().for_each(|&clock| model.put(&mut state, clock, 0));
            state
        };
        let in_time: FxHashSet<_> = winning
            .ones()
            .filter(|_| !clocks.is_empty())
            .map(|it| timeless(StateId::new(it)))
            .collect();
        let mut seen = FxHashSet::default();
        self.findings.traps.clear();
        for from in played.states().filter(|from| winning[from.index()]) {
            for (id, to) in
                graph.allowed_from(from, self.is_careful()).filter(|(_, to)| !winning[to.index()])
            {
                let kind =
                    Some(id).filter(|_| clocks.is_empty() || !in_time.contains(&timeless(to)));
                let changed = clocks.iter().position(|&it| {
                    model.get(&graph.tree[from], it) != model.get(&graph.tree[to], it)
                });
                let room = model[id]
                    .action
                    .line()
                    .is_none()
                    .then(|| model.get(&graph.tree[from], Var::PLAYER));
                if seen.insert((
                    kind,
                    if kind.is_some() { room.map(|it| it as usize) } else { changed },
                )) {
                    self.record(&played.path(from, id), kind, true)?;
                }
            }
        }
        self.findings.has_every_trap = true;
        Ok(())
    }

    /// Every trap: the shallow ones by their shortest plays.
    pub(in crate::prove) fn in_exact_space(
        &mut self,
        space: &mut Space,
        relaxation: Option<&mut Relaxation>,
    ) -> Result<(), Exhausted> {
        let mut crossings = if space.find_winning()? { space.crossings()? } else { Vec::new() };
        let mut open: FxHashSet<Kind> = crossings.iter().map(kind_of).collect();
        let mut budget = space.budget().split_off(8);
        self.findings.traps.retain(|trap| trap.is_shortest);
        if !open.is_empty() {
            _ = budget.share(3, |budget| self.sweep_for(&mut open, space, None, budget));
        }
        if let Some(relaxation) = relaxation.filter(|_| self.prover.searches.planner) {
            for id in crossings
                .iter()
                .filter_map(kind_of)
                .filter(|&id| open.contains(&Some(id)))
                .collect::<Vec<_>>()
            {
                if let Ok(Some(play)) =
                    budget.share(8, |budget| self.plan_for(id, space, relaxation, budget))
                {
                    self.record_shortened(play, Some(id), space, &mut budget)?;
                    open.remove(&Some(id));
                }
            }
        }
        // What a careful player can reach is dear to work out, and matters only if some crossing
        // is left, or if a drop that the model lacks might count.
        let is_won_carefully = self.findings.win.as_ref().is_some_and(Witness::drops_nothing);
        let may_lack_drops =
            self.prover.world.is_story() && !is_won_carefully && !self.has_every_drop();
        if self.is_careful() && (!open.is_empty() || may_lack_drops) {
            let is_won_carefully = space.play_carefully()?;
            self.insist_on(is_won_carefully)?;
            crossings = if open.is_empty() { Vec::new() } else { space.crossings()? };
        }
        for crossing in crossings.iter().filter(|&crossing| open.remove(&kind_of(crossing))) {
            let play = space.play_across(crossing)?;
            self.record_shortened(play, kind_of(crossing), space, &mut budget)?;
        }
        space.budget().absorb(budget);
        self.findings.has_every_trap = true;
        Ok(())
    }

    fn record_shortened(
        &mut self,
        mut play: Vec<MoveId>,
        kind: Kind,
        space: &Space,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let aim = Aim {
            is_met: &|attempt| crossing_kind(space, attempt) == Some(kind),
            is_careful: self.is_careful(),
        };
        budget.share(8, |budget| shorten::shorten(self.model, aim, &mut play, budget));
        self.record(&play, kind, false)
    }

    /// With a limit on the hands the model has every drop, so a proof about it covers any player.
    fn has_every_drop(&self) -> bool {
        self.model[Var::CARRIED].is_live
    }

    /// Some traps. What the loose search dooms is doomed; that the state before is not must be shown.
    pub(in crate::prove) fn in_loose_space(
        &mut self,
        space: &mut Space,
        relaxation: &mut Relaxation,
    ) -> Result<(), Exhausted> {
        let crossings = space.crossings()?;
        let hard = crossings.iter().filter(|it| {
            !it.is_for_want_of_time && !matches!(self.model[it.id].action, Action::Drop(_))
        });
        let suspects: Vec<MoveId> = hard.map(|crossing| crossing.id).collect();
        let mut open: FxHashSet<Kind> = suspects.iter().copied().map(Some).collect();
        let mut budget = space.budget().split_off(2);
        _ = budget.share(6, |budget| self.sweep_for(&mut open, space, Some(relaxation), budget));
        if crossings.iter().any(|crossing| crossing.is_for_want_of_time) {
            _ = budget.share(8, |budget| self.idle(space, budget));
        }
        for (done, &id) in suspects.iter().enumerate().filter(|(_, id)| open.contains(&Some(**id)))
        {
            _ = budget.share((suspects.len() - done).clamp(6, 24) as u64, |budget| {
                let mut play = self.plan_for(id, space, relaxation, budget)?.ok_or(Exhausted)?;
                let aim = Aim {
                    is_met: &|attempt| crossing_kind(space, attempt) == Some(Some(id)),
                    is_careful: self.is_careful(),
                };
                budget.share(3, |budget| shorten::shorten(self.model, aim, &mut play, budget));
                self.record_if_first(&play, relaxation, budget).map(drop)
            });
        }
        space.budget().absorb(budget);
        Ok(())
    }

    /// Some traps near the start, where the relaxation is the proof of doom.
    pub(in crate::prove) fn by_relaxation(
        &mut self,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let (model, is_careful, mut tried) = (self.model, self.is_careful(), FxHashSet::default());
        let mut reserve = budget.split_off(2);
        let mut verdicts = FxHashMap::default();
        let swept = sweep(model, is_careful, budget, |attempt, play, budget| {
            if !attempt.outcome.goes_on() || attempt.before == attempt.after {
                return Ok(Next::Skip);
            }
            if !verdicts.contains_key(attempt.after) {
                budget.spend(16 + 4 * model.words)?;
                relaxation.explore(attempt.after, budget)?;
                verdicts.insert(attempt.after.to_vec(), relaxation.reaches(relaxation.win));
            }
            if verdicts[attempt.after] {
                return Ok(Next::Follow);
            }
            if tried.insert(attempt.id) {
                _ = reserve.share(3, |budget| self.record_if_first(&play(), relaxation, budget));
            }
            Ok(Next::Skip)
        });
        budget.absorb(reserve);
        swept.map(drop)
    }

    /// Records a play that ends doomed, unless the game turns out to be lost before its last move.
    fn record_if_first(
        &mut self,
        play: &[MoveId],
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let (model, mut before) = (self.model, self.model.start());
        let Some((&last, earlier)) = play.split_last() else { return Ok(false) };
        let is_known = |trap: &Trap| {
            trap.action() == model[last].action && trap.witness.commands.len() <= play.len()
        };
        if self.findings.traps.iter().any(is_known) {
            return Ok(true);
        }
        earlier.iter().try_for_each(|&id| model.step(&mut before, id, budget).map(drop))?;
        let target = relaxation.win;
        let is_first =
            search::plan(model, relaxation, &before, (Aim::WIN, target), budget) != Ok(None);
        if is_first {
            self.record(play, Some(last), false)?;
        }
        Ok(is_first)
    }

    /// Takes out of `open` what lies near the start. With `to_confirm`, the space is loose.
    fn sweep_for(
        &mut self,
        open: &mut FxHashSet<Kind>,
        space: &Space,
        mut to_confirm: Option<&mut Relaxation>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let (model, mut found) = (self.model, Vec::new());
        let mut sought = open.clone();
        let swept = budget.share(3, |budget| {
            sweep(model, self.is_careful(), budget, |attempt, play, budget| {
                budget.spend(2 + model.variables.len() / 4)?;
                let Some(kind) =
                    crossing_kind(space, attempt).filter(|_| !model[attempt.id].is_probe)
                else {
                    return Ok(Next::Follow);
                };
                found.extend(sought.remove(&kind).then(|| (kind, play())));
                Ok(if sought.is_empty() { Next::Stop } else { Next::Skip })
            })
        });
        for (kind, play) in found {
            let is_recorded = match &mut to_confirm {
                Some(relaxation) => {
                    budget.share(3, |budget| self.record_if_first(&play, relaxation, budget))
                        == Ok(true)
                }
                None => self.record(&play, kind, true).map(|()| true)?,
            };
            if is_recorded {
                open.remove(&kind);
            }
        }
        swept.map(drop)
    }

    fn plan_for(
        &self,
        id: MoveId,
        space: &Space,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Exhausted> {
        let is_met =
            |attempt: &Attempt| attempt.id == id && crossing_kind(space, attempt) == Some(Some(id));
        let aim = (Aim { is_met: &is_met, is_careful: self.is_careful() }, relaxation.node_of(id));
        search::plan(self.model, relaxation, &self.model.start(), aim, budget)
    }

    /// Follows the win until a clock runs, and then lets time pass until the game is surely lost.
    fn idle(&mut self, space: &Space, budget: &mut Budget) -> Result<(), Exhausted> {
        let model = self.model;
        let win = moves_of(model, self.findings.win.as_ref().ok_or(Exhausted)?, budget)?;
        let clocks: Vec<Var> = model.live().filter(|&var| model[var].is_clock).collect();
        let (mut state, mut tried, mut followed) =
            (model.start(), FxHashSet::default(), Vec::new());
        for id in win {
            let (mut waiting, mut play, done) = (state.clone(), followed.clone(), followed.len());
            let wait = model.move_for(&state, Action::Wait).ok_or(Exhausted)?;
            while model.is_open(&waiting, wait) {
                let before = waiting.clone();
                let goes_on = model.step(&mut waiting, wait, budget)?.goes_on();
                let running =
                    clocks.iter().find(|&&it| model.get(&before, it) != model.get(&waiting, it));
                let Some(&clock) = running.filter(|it| goes_on && !tried.contains(*it)) else {
                    break;
                };
                play.push(wait);
                budget.spend(model.variables.len())?;
                if !space.prospects(&waiting)[0] {
                    tried.insert(clock);
                    let is_met =
                        |it: &Attempt| it.outcome.goes_on() && !space.prospects(it.after)[0];
                    let mut start = play[..done].to_vec();
                    self.hasten(&mut start, (wait, play.len() - done), &is_met, budget);
                    self.record(&[start, play[done..].to_vec()].concat(), None, false)?;
                    break;
                }
            }
            if model.is_open(&state, id) && !(self.is_careful() && model.is_careless(&state, id)) {
                if !model.step(&mut state, id, budget)?.goes_on() {
                    break;
                }
                followed.push(id);
            }
        }
        Ok(())
    }

    /// Shortens a play after which so many waits end in a move that `is_met`.
    fn hasten(
        &self,
        play: &mut Vec<MoveId>,
        (wait, waits): (MoveId, usize),
        is_met: &dyn Fn(&Attempt) -> bool,
        budget: &mut Budget,
    ) {
        let model = self.model;
        let waits_it_out = |attempt: &Attempt| {
            let (mut state, mut outcome, mut before) =
                (attempt.after.to_vec(), attempt.outcome, Vec::new());
            let is_last = play.last() == Some(&attempt.id);
            for _ in 0..if is_last { waits } else { 0 } {
                if !outcome.goes_on() || !model.is_open(&state, wait) {
                    return false;
                }
                before.clone_from(&state);
                outcome =
                    model.step(&mut state, wait, &mut Budget::new(u64::MAX)).unwrap_or(outcome);
            }
            is_last && is_met(&Attempt { before: &before, id: wait, after: &state, outcome })
        };
        let mut shorter = play.clone();
        budget.share(2, |budget| {
            shorten::shorten(
                model,
                Aim { is_met: &waits_it_out, is_careful: self.is_careful() },
                &mut shorter,
                budget,
            )
        });
        *play = shorter;
    }
}

fn kind_of(crossing: &Crossing) -> Kind {
    Some(crossing.id).filter(|_| !crossing.is_for_want_of_time)
}

/// None unless the attempt leads from a state that may win to one that cannot.
fn crossing_kind(space: &Space, attempt: &Attempt) -> Option<Kind> {
    let [may_win, may_win_in_time] =
        attempt.outcome.goes_on().then(|| space.prospects(attempt.after))?;
    (!may_win && space.prospects(attempt.before)[0])
        .then_some(Some(attempt.id).filter(|_| !may_win_in_time))
}
