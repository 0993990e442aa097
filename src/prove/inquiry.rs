//! One model, and what each search contributes to the findings about it.

use super::doom::Tracker;
use super::findings::MOST_LOOP_WITNESSES;
use super::lower::{Model, MoveId, Outcome};
use super::relax::Relaxation;
use super::search::graph::Graph;
use super::search::{self, Aim, Attempt, Planner, Problem};
use super::symbolic::Space;
use super::tour::marks_of;
use super::{Budget, Findings, HuntCoverage, Mark, Marks, Prover, Questions, Unsettled, Witness};
use crate::world::{Action, LineId, RoomId};

pub(super) struct Inquiry<'a, 'w> {
    pub(super) prover: &'a Prover<'w>,
    /// Where the model starts.
    pub(super) game: &'a Witness,
    pub(super) model: &'a Model,
    pub(super) findings: &'a mut Findings,
    /// The plays that are known, for the hunt to set out from.
    pub(super) plays: Vec<Vec<MoveId>>,
    /// Those that go where a proof has stuck. They may drop things with a hand to spare.
    pub(super) leads: Vec<Vec<MoveId>>,
    relaxation: Option<Relaxation<'a>>,
}

impl<'a, 'w> Inquiry<'a, 'w> {
    pub(super) fn new(
        prover: &'a Prover<'w>,
        game: &'a Witness,
        model: &'a Model,
        findings: &'a mut Findings,
    ) -> Self {
        if !matches!(findings.questions, Questions::Reach | Questions::Win) {
            findings.coverage = HuntCoverage::new(model);
        }
        Self {
            prover,
            game,
            model,
            findings,
            plays: Vec::new(),
            leads: Vec::new(),
            relaxation: None,
        }
    }

    /// Lends `work` the relaxation, which is built when it is first needed.
    pub(super) fn with_relaxation<T>(
        &mut self,
        budget: &mut Budget,
        work: impl FnOnce(&mut Self, &mut Relaxation<'a>, &mut Budget) -> Result<T, Unsettled>,
    ) -> Result<T, Unsettled> {
        let built = self.relaxation.take();
        let mut relaxation = built.map_or_else(|| Relaxation::new(self.model, budget), Ok)?;
        let result = work(self, &mut relaxation, budget);
        self.relaxation = Some(relaxation);
        result
    }

    /// What some win does, for the planner to take after.
    pub(super) fn guide(&self) -> Vec<(Action, RoomId)> {
        let win = self.findings.win.as_ref().or_else(|| self.prover.walkthrough());
        win.into_iter().flat_map(Witness::actions_and_rooms).collect()
    }

    fn marks(&self, marks: impl IntoIterator<Item = Mark>) -> Marks {
        let mut set = Marks::new(self.prover.world);
        set.add(marks);
        set
    }

    fn decide(&mut self, win: Option<Vec<MoveId>>) -> Result<(), Unsettled> {
        if self.findings.wants_verdict() {
            let witness = win.as_ref().map(|it| self.prover.replay_win(self.model, self.game, it));
            self.findings.decide(witness.transpose()?);
            win.map_or(Ok(()), |win| self.note_play(win))?;
        }
        Ok(())
    }

    /// Confirms the marks of a play, and the loop that it may end in.
    pub(super) fn note_play(&mut self, play: Vec<MoveId>) -> Result<(), Unsettled> {
        let (mut state, mut made, budget) =
            (self.model.start(), Vec::new(), &mut Budget::unlimited());
        for &id in &play {
            let outcome =
                self.model.step_noting(&mut state, id, budget, &mut |_, mark| made.extend(mark))?;
            self.findings.survey.found.add(made.drain(..).filter(|&mark| outcome.keeps(mark)));
            if let Outcome::Loop(line) = outcome {
                self.note_loop(line, &play)?;
            }
        }
        self.plays.push(play);
        Ok(())
    }

    fn note_loop(&mut self, line: LineId, play: &[MoveId]) -> Result<(), Unsettled> {
        if !self.findings.loops.iter().any(|known| known.line == line) {
            let is_shown = self.findings.loops.len() < MOST_LOOP_WITNESSES;
            let witness = is_shown.then(|| self.prover.replay(self.model, self.game, play));
            self.findings.add_loop(line, witness.transpose()?);
        }
        Ok(())
    }

    pub(super) fn list(&mut self, graph: &mut Graph, budget: &mut Budget) -> Result<(), Unsettled> {
        let wants_only_a_win = !self.prover.asks_more_than_a_win(self.findings);
        let grown = graph.grow(|graph| wants_only_a_win && graph.has_win(), budget);
        if graph.has_win() {
            self.decide(graph.win())?;
        }
        if wants_only_a_win {
            return grown.and_then(|()| self.decide(None));
        }
        if self.findings.asks_survey() {
            for (line, (state, last)) in graph.loops.clone() {
                self.note_loop(line, &graph.tree.path(state, last))?;
            }
        }
        self.findings.survey.confirm(&graph.marks);
        grown?;
        self.decide(None)?;
        self.findings.survey.narrow(graph.marks.clone());
        if self.findings.wants_traps() { self.traps_in_graph(graph, budget) } else { Ok(()) }
    }

    pub(super) fn relax(&mut self, budget: &mut Budget) -> Result<(), Unsettled> {
        self.with_relaxation(budget, |it, relaxation, budget| {
            relaxation.explore(&it.model.start(), budget)?;
            it.findings.survey.narrow(it.marks(relaxation.possible_marks()));
            if relaxation.reaches(relaxation.win) { Ok(()) } else { it.decide(None) }
        })
    }

    pub(super) fn track(
        &mut self,
        tracker: &mut Tracker,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        if tracker.is_lost(self.model, budget)? { self.decide(None) } else { Ok(()) }
    }

    pub(super) fn plan(
        &mut self,
        planner: &mut Planner,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        self.with_relaxation(budget, |it, relaxation, budget| {
            let problem = Problem::win(relaxation, it.guide());
            let win = planner.plan(relaxation, &it.model.start(), &problem, budget)?;
            it.decide(win)
        })
    }

    /// Sends the planner after each mark that is in doubt, nearest first. Each turn tries them anew,
    /// with more to spend.
    pub(super) fn tour(
        &mut self,
        tried: &mut Vec<Mark>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        self.with_relaxation(budget, |it, relaxation, budget| {
            let (model, each) = (it.model, budget.left() / 3);
            loop {
                let survey = &it.findings.survey;
                relaxation.explore(&model.start(), budget)?;
                let next =
                    relaxation.nearest(|mark| survey.is_open(mark) && !tried.contains(&mark));
                let Some((mark, target)) = next else {
                    if std::mem::take(tried).is_empty() {
                        return Ok(());
                    }
                    continue;
                };
                let is_met = |attempt: &Attempt| match (mark, attempt.outcome) {
                    (Mark::Looped(_), outcome) => {
                        matches!(outcome, Outcome::Loop(line) if survey.is_open(Mark::Looped(line)))
                    }
                    (_, outcome) => outcome.stands() && marks_of(model, attempt).contains(&mark),
                };
                let problem = Problem::new(Aim { is_met: &is_met, is_careful: false }, target);
                match budget
                    .at_most(each, |it| search::plan(relaxation, &model.start(), problem, it))
                {
                    Ok(Some(play)) => it.note_play(play)?,
                    _ => tried.push(mark),
                }
            }
        })
    }

    pub(super) fn search_exactly(&mut self, space: &mut Space) -> Result<(), Unsettled> {
        space.reach()?;
        if self.findings.wants_verdict() {
            self.decide(space.winning_play()?)?;
        }
        if self.findings.wants_survey() {
            let survey = &self.findings.survey;
            let made = space.marks(|mark| survey.is_open(mark))?;
            self.findings.survey.found.add(made);
            // One loop is an error already, so the others are left in doubt.
            let endless = space.endless_play()?;
            let in_doubt = self.model.may_loop.iter().filter(|_| endless.is_some());
            self.findings.survey.narrow(self.marks(in_doubt.map(|&line| Mark::Looped(line))));
            endless.map_or(Ok(()), |play| self.note_play(play))?;
        }
        if self.findings.wants_traps() { self.traps_in_space(space) } else { Ok(()) }
    }
}
