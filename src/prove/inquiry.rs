//! Puts all the questions about a world to one search after another, until they are settled.

use super::lower::{Model, MoveId, Outcome};
use super::relax::Relaxation;
use super::search::graph::Graph;
use super::search::{self, Aim, Attempt};
use super::symbolic::Space;
use super::tour::marks_of;
use super::traps::Hunt;
use super::win::MOST_SCATTER;
use super::{Budget, Detail, Exhausted, Mark, Marks, Prover, Survey, Trap, Witness};
use crate::game::{self, Action, Event, State};
use crate::world::{Destination, Effect, LineId, Location, Name, Place};

/// Loops after these are reported without the commands that lead to them.
pub(super) const MOST_LOOP_WITNESSES: usize = 100;

#[derive(Debug)]
pub(crate) struct Findings {
    /// None while it is open.
    pub(crate) is_winnable: Option<bool>,
    pub(super) win: Option<Witness>,
    pub(crate) survey: Survey,
    /// A FORCED line of each loop that play can start, and the commands that do.
    pub(crate) loops: Vec<(LineId, Option<Vec<String>>)>,
    pub(crate) traps: Vec<Trap>,
    pub(crate) has_every_trap: bool,
    /// Traps that lie behind a careless drop count too.
    pub(crate) counts_drops: bool,
    /// What was too large, if something is open: the objects, flags and counters that matter.
    pub(crate) size: Option<[usize; 3]>,
    has_goal: bool,
}

impl Findings {
    pub(super) fn wants_verdict(&self) -> bool {
        self.has_goal && self.is_winnable.is_none()
    }

    pub(super) fn wants_traps(&self) -> bool {
        self.has_goal && self.is_winnable == Some(true) && !self.has_every_trap
    }

    fn is_settled(&self) -> bool {
        !self.wants_verdict() && !self.wants_traps() && self.survey.is_complete()
    }

    pub(super) fn decide(&mut self, win: Option<Witness>) {
        (self.is_winnable, self.win) = (Some(win.is_some()), win);
    }
}

impl Prover<'_> {
    pub(crate) fn inquire(&self, has_goal: bool, drops: bool, budget: &mut Budget) -> Findings {
        let (win, loops, traps) = Default::default();
        let survey = Survey::new(self.world);
        let mut findings = Findings {
            is_winnable: None,
            win,
            survey,
            loops,
            traps,
            has_every_trap: false,
            counts_drops: drops,
            size: None,
            has_goal,
        };
        if self.world.start.is_none() || budget.spend(1).is_err() {
            return findings;
        }
        let Some(game) = self.note_opening(&mut findings) else { return findings };
        if !self.is_puzzle() {
            _ = self.with_locks(budget, |locks, budget| locks.settle(&mut findings, budget));
        }
        // A story that no careful player can win is asked about once more, with every drop counted.
        for _ in 0..2 {
            let counted_drops = findings.counts_drops;
            if !findings.is_settled() {
                let kept = if self.locks().is_ok() { 3 } else { u64::MAX };
                _ = budget
                    .leaving(kept, |budget| self.inquire_of_model(&game, &mut findings, budget));
            }
            if counted_drops == findings.counts_drops {
                break;
            }
        }
        // Once a trap is known, the author is better served by hearing of it soon.
        if let Some(locks) = self.locks().ok().filter(|_| !findings.is_settled()) {
            _ = budget.share(if findings.traps.is_empty() { 1 } else { 48 }, |it| {
                locks.settle(&mut findings, it)
            });
        }
        self.polish_traps(&game, &mut findings, budget);
        findings
    }

    /// Plays up to the first prompt. None if there is none, and so nothing more to ask.
    fn note_opening(&self, findings: &mut Findings) -> Option<Witness> {
        let (world, mut found) = (self.world, Marks::new(self.world));
        found.add(
            world.object_ids().filter(|&object| world[object].start == Place::Held).map(Mark::Held),
        );
        let game = self.new_game(0);
        let mut state = State::new(world, world.start?);
        found.add([Mark::Entered(state.room())]);
        // The rules keep no record of moves that they take back, so the FORCED lines are followed here.
        let mut fired: Vec<LineId> =
            game.iter().flat_map(|it| &it.last_events).filter_map(Event::line).collect();
        if game.is_none() {
            let (lines, runaway) = game::failed_opening(world, &mut state.clone());
            let looping = runaway.map(|(line, _)| line);
            findings.loops.extend(looping.map(|line| (line, Some(Vec::new()))));
            found.add(looping.map(Mark::Looped));
            fired = lines;
        }
        for line in fired {
            for &effect in world[line].effects.iter().filter(|_| game.is_some()) {
                state.change(state.change_for(world, effect));
                if let Effect::Move(object, Location::Fixed(Place::Held) | Location::With(_)) =
                    effect
                {
                    found.add(state.holds(object).then_some(Mark::Held(object)));
                }
            }
            let is_kept = self.detail == Detail::EveryLine
                || matches!(world[line].destination, Destination::End(_));
            found.add((is_kept && game.is_some()).then_some(Mark::Fired(line)));
            if let Destination::Room(room) = world[line].destination {
                found.add([Mark::Entered(room)]);
            }
        }
        findings.survey.confirm(&found);
        let has_won = game.as_ref().is_some_and(|game| game.has_won(world, &self.goal));
        let going_on = game.clone().filter(|game| game.state.ending().is_none());
        if has_won || going_on.is_none() {
            findings.decide(game.filter(|_| has_won));
            findings.has_every_trap = true;
        }
        if going_on.is_none() {
            findings.survey.narrow(found);
        }
        going_on
    }

    fn inquire_of_model(
        &self,
        game: &Witness,
        findings: &mut Findings,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let model = &self.model(&game.state, findings.counts_drops, budget)?;
        let kinds = model.live().filter_map(|var| model[var].name);
        findings.size = Some(kinds.fold([0; 3], |[objects, flags, counters], name| match name {
            Name::Object(_) => [objects + 1, flags, counters],
            Name::Flag(_) => [objects, flags + 1, counters],
            _ => [objects, flags, counters + 1],
        }));
        let graph = Graph::new(model, Marks::new(self.world));
        let counts_drops = findings.counts_drops;
        let mut inquiry = Inquiry { prover: self, game, model, graph, relaxation: None, findings };
        let can_list = model.scatter() <= MOST_SCATTER;
        // Each search, with the part of what is left that it may spend.
        let if_listable = |parts, otherwise| if can_list { parts } else { otherwise };
        let stages: [(Stage, u64); 13] = [
            (Inquiry::list_states, if_listable(40, 500)),
            (Inquiry::list_narrow_states, if_listable(6, u64::MAX)),
            (Inquiry::relax, 8),
            (Inquiry::plan, if_listable(100, 3)),
            (Inquiry::search_loosely, 2),
            (Inquiry::search_exactly, if_listable(6, u64::MAX)),
            (Inquiry::list_states, if_listable(6, u64::MAX)),
            (Inquiry::look_for_marks, 16),
            (Inquiry::look_for_shallow_traps, 32),
            (Inquiry::search_exactly, if_listable(2, 1)),
            (Inquiry::plan, 2),
            (Inquiry::look_for_marks, 2),
            (Inquiry::list_states, if_listable(1, 100)),
        ];
        for (stage, parts) in stages {
            if inquiry.findings.is_settled() || inquiry.findings.counts_drops != counts_drops {
                break;
            }
            // With a clock running the rest is seldom settled, and a known trap is best heard of soon.
            let is_hopeless =
                !inquiry.findings.traps.is_empty() && model.live().any(|var| model[var].is_clock);
            let parts = if is_hopeless { parts.max(48) } else { parts };
            _ = budget
                .share(parts, |budget| budget.leaving(8, |budget| stage(&mut inquiry, budget)));
        }
        Ok(())
    }
}

type Stage<'a, 'w> = fn(&mut Inquiry<'a, 'w>, &mut Budget) -> Result<(), Exhausted>;

struct Inquiry<'a, 'w> {
    prover: &'a Prover<'w>,
    game: &'a Witness,
    model: &'a Model,
    graph: Graph<'a>,
    relaxation: Option<Relaxation<'a>>,
    findings: &'a mut Findings,
}

fn require(is_so: bool) -> Result<(), Exhausted> {
    is_so.then_some(()).ok_or(Exhausted)
}

impl<'a, 'w> Inquiry<'a, 'w> {
    fn marks(&self, marks: impl IntoIterator<Item = Mark>) -> Marks {
        let mut set = Marks::new(self.prover.world);
        set.add(marks);
        set
    }

    fn decide(&mut self, win: Option<Vec<MoveId>>) -> Result<(), Exhausted> {
        if self.findings.wants_verdict() {
            let witness =
                win.as_ref().map(|moves| self.prover.replay_win(self.model, self.game, moves));
            self.findings.decide(witness.transpose()?);
        }
        Ok(())
    }

    /// Confirms the marks of a play, and the loop that it may end in.
    fn note_play(&mut self, moves: &[MoveId], budget: &mut Budget) -> Result<(), Exhausted> {
        let (mut state, mut made) = (self.model.start(), Vec::new());
        for &id in moves {
            let outcome =
                self.model.step_noting(&mut state, id, budget, &mut |_, mark| made.extend(mark))?;
            self.findings.survey.found.add(
                made.drain(..).filter(|mark| outcome.stands() || matches!(mark, Mark::Entered(_))),
            );
            if let Outcome::Loop(line) = outcome {
                self.note_loop(line, moves)?;
            }
        }
        Ok(())
    }

    fn note_loop(&mut self, line: LineId, moves: &[MoveId]) -> Result<(), Exhausted> {
        if !self.findings.loops.iter().any(|known| known.0 == line) {
            let is_shown = self.findings.loops.len() < MOST_LOOP_WITNESSES;
            let witness =
                is_shown.then(|| self.prover.replay(self.model, self.game, moves)).transpose()?;
            self.findings.loops.push((line, witness.map(|witness| witness.commands)));
            self.findings.survey.found.add([Mark::Looped(line)]);
        }
        Ok(())
    }

    fn hunt(&mut self) -> Hunt<'_, 'w> {
        Hunt { prover: self.prover, game: self.game, model: self.model, findings: self.findings }
    }

    fn list_states(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        require(self.prover.searches.breadth_first)?;
        let grown = self.graph.grow(|_| false, budget);
        for (line, (state, last)) in self.graph.loops.clone() {
            self.note_loop(line, &self.graph.tree.path(state, last))?;
        }
        self.findings.survey.confirm(&self.graph.marks);
        if let Some(win) = self.graph.win() {
            self.decide(Some(win))?;
        }
        grown?;
        self.decide(None)?;
        self.findings.survey.narrow(self.graph.marks.clone());
        require(self.findings.wants_traps())?;
        Hunt { prover: self.prover, game: self.game, model: self.model, findings: self.findings }
            .in_graph(&self.graph)
    }

    /// Few moves from each state mean one tangled puzzle, which suits a list and not a diagram.
    fn list_narrow_states(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        require(self.graph.is_narrow())?;
        self.list_states(budget)
    }

    fn relax(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let mut relaxation = Relaxation::new(self.model, budget)?;
        relaxation.explore(&self.model.start(), budget)?;
        self.findings.survey.narrow(self.marks(relaxation.possible_marks()));
        if !relaxation.reaches(relaxation.win) {
            self.decide(None)?;
        }
        self.relaxation = Some(relaxation);
        Ok(())
    }

    fn plan(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let relaxation =
            self.relaxation.as_mut().filter(|_| self.findings.wants_verdict()).ok_or(Exhausted)?;
        let win = self.prover.plan_win(self.model, relaxation, budget)?;
        self.decide(win.clone())?;
        self.note_play(&win.unwrap_or_default(), &mut Budget::new(u64::MAX))
    }

    /// Sends the planner after each room, object, ending and loop that is still in doubt.
    fn look_for_marks(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        require(self.prover.searches.planner)?;
        let (model, mut tried) = (self.model, Vec::new());
        loop {
            let (relaxation, survey) =
                (self.relaxation.as_mut().ok_or(Exhausted)?, &self.findings.survey);
            relaxation.explore(&model.start(), budget)?;
            let Some((mark, target)) =
                relaxation.nearest(|mark| survey.is_open(mark) && !tried.contains(&mark))
            else {
                return Ok(());
            };
            let is_met = |attempt: &Attempt| match (mark, attempt.outcome) {
                (Mark::Looped(_), outcome) => {
                    matches!(outcome, Outcome::Loop(line) if survey.is_open(Mark::Looped(line)))
                }
                (_, outcome) => outcome.stands() && marks_of(model, attempt).contains(&mark),
            };
            let aim = Aim { is_met: &is_met, is_careful: false };
            if let Ok(Some(moves)) = budget
                .share(6, |it| search::plan(model, relaxation, &model.start(), (aim, target), it))
            {
                self.note_play(&moves, budget)?;
            }
            tried.push(mark);
        }
    }

    fn look_for_shallow_traps(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        require(self.findings.wants_traps() && self.prover.searches.planner)?;
        let mut relaxation = self.relaxation.take().ok_or(Exhausted)?;
        let hunted = self.hunt().by_relaxation(&mut relaxation, budget);
        self.relaxation = Some(relaxation);
        hunted
    }

    /// Only where there is a clock to forget: without one, the exact search is no dearer.
    fn search_loosely(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let (model, searches) = (self.model, self.prover.searches);
        let is_forced_clock =
            model.each_turn.is_empty() && model.live().any(|var| model[var].ticks);
        let has_clock =
            is_forced_clock || model.live().any(|var| model[var].is_clock || model[var].size > 256);
        require(searches.loose && (has_clock || !searches.symbolic))?;
        let mut space = Space::new(model, true, budget)?;
        let survey = &self.findings.survey;
        let possible = space.marks(|mark| survey.is_open(mark))?;
        self.findings.survey.narrow(
            self.marks(
                possible.into_iter().chain(model.may_loop.iter().map(|&it| Mark::Looped(it))),
            ),
        );
        if !space.can_be_won()? {
            return self.decide(None);
        }
        require(self.findings.wants_traps() && space.find_winning()?)?;
        let mut relaxation = self.relaxation.take().ok_or(Exhausted)?;
        let hunted = self.hunt().in_loose_space(&mut space, &mut relaxation);
        self.relaxation = Some(relaxation);
        hunted
    }

    fn search_exactly(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        require(self.prover.searches.symbolic)?;
        let mut space = Space::new(self.model, false, budget)?;
        if self.findings.wants_verdict() {
            let win = space.can_be_won()?.then(|| space.winning_play()).transpose()?;
            self.decide(win)?;
        }
        if !self.findings.survey.is_complete() {
            let survey = &self.findings.survey;
            let made = space.marks(|mark| survey.is_open(mark))?;
            self.findings.survey.found.add(made);
            // One loop is an error already, so the others are left in doubt.
            let endless = space.endless_play()?;
            let in_doubt = self.model.may_loop.iter().filter(|_| endless.is_some());
            self.findings.survey.narrow(self.marks(in_doubt.map(|&line| Mark::Looped(line))));
            self.note_play(&endless.unwrap_or_default(), space.budget())?;
        }
        require(self.findings.wants_traps())?;
        let mut relaxation = self.relaxation.take();
        let hunted = self.hunt().in_exact_space(&mut space, relaxation.as_mut());
        self.relaxation = relaxation;
        hunted
    }
}

impl Witness {
    /// Whether it never drops a thing with the built-in DROP.
    pub(super) fn drops_nothing(&self) -> bool {
        !self.actions().any(|action| matches!(action, Action::Drop(_)))
    }
}
