//! One model, and what each search contributes to the findings about it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::doom::Tracker;
use super::findings::MOST_LOOP_WITNESSES;
use super::lower::{Model, MoveId, Outcome};
use super::relax::Relaxation;
use super::search::graph::Graph;
use super::search::{self, Aim, Attempt, Care, Explorer, Guide, Planner, Problem};
use super::symbolic::Space;
use super::tour::marks_of;
use super::{Budget, Findings, HuntCoverage, Mark, Marks, Prover, Questions, Unsettled, Witness};
use crate::world::{Action, LineId};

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
    guide: OnceCell<Rc<Guide>>,
}

impl<'a, 'w> Inquiry<'a, 'w> {
    pub(super) fn new(
        prover: &'a Prover<'w>,
        game: &'a Witness,
        model: &'a Model,
        findings: &'a mut Findings,
    ) -> Self {
        if !matches!(findings.questions, Questions::Reach | Questions::Win) {
            findings.coverage = HuntCoverage::new(prover.world, model);
        }
        Self {
            prover,
            game,
            model,
            findings,
            plays: Vec::new(),
            leads: Vec::new(),
            relaxation: None,
            guide: OnceCell::new(),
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

    /// What some win does, for the planner to take after. It is empty while none is known.
    pub(super) fn guide(&self) -> Rc<Guide> {
        let Some(win) = self.findings.win.as_ref().or_else(|| self.prover.walkthrough()) else {
            return Rc::default();
        };
        let of_win = || {
            let game = self.prover.new_game(0).unwrap_or_else(|| self.game.clone());
            Rc::new(Guide::of_actions(self.prover.world, self.model, game.state, win.actions()))
        };
        Rc::clone(self.guide.get_or_init(of_win))
    }

    /// The moves of the win that is known.
    pub(super) fn win(&self, budget: &mut Budget) -> Result<Vec<MoveId>, Unsettled> {
        let actions: Vec<Action> = self.findings.win.iter().flat_map(Witness::actions).collect();
        self.model.moves_for(self.prover.world, &actions, budget)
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
            win.map_or(Ok(()), |win| self.note_play(win, &mut Budget::unlimited()))?;
        }
        Ok(())
    }

    /// Confirms what a play reaches, and what one more move from anywhere along it would.
    pub(super) fn note_play(
        &mut self,
        play: Vec<MoveId>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let states = self.note_marks(&play, &mut Budget::unlimited())?;
        self.plays.push(play.clone());
        (0..play.len()).try_for_each(|at| self.note_next_moves(&play[..at], &states[at], budget))
    }

    /// Confirms what one more move would reach, after a play that leads to `state`.
    pub(super) fn note_next_moves(
        &mut self,
        play: &[MoveId],
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let mut open = Vec::new();
        if self.findings.wants_survey() {
            self.model.open_moves(state, &mut open, budget)?;
        }
        open.into_iter().try_for_each(|id| self.note_move(&mut state.to_vec(), play, id, budget))
    }

    /// Confirms the marks of a play, and the loop that it may end in. Returns the states along it.
    pub(super) fn note_marks(
        &mut self,
        play: &[MoveId],
        budget: &mut Budget,
    ) -> Result<Vec<Vec<u64>>, Unsettled> {
        let mut states = vec![self.model.start()];
        for (at, &id) in play.iter().enumerate() {
            let mut state = states[at].clone();
            self.note_move(&mut state, &play[..at], id, budget)?;
            states.push(state);
        }
        self.findings.coverage.cover(self.model, play, &states[..play.len()]);
        Ok(states)
    }

    fn note_move(
        &mut self,
        state: &mut [u64],
        earlier: &[MoveId],
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let mut made = Vec::new();
        budget.spend(2)?;
        let outcome =
            self.model.step_noting(state, id, budget, &mut |_, mark| made.extend(mark))?;
        self.findings.survey.found.add(made.into_iter().filter(|&mark| outcome.keeps(mark)));
        match outcome {
            Outcome::Loop(line) if self.findings.asks_survey() => {
                self.note_loop(line, &[earlier, &[id]].concat())
            }
            _ => Ok(()),
        }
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
        self.with_relaxation(budget, |it, relaxation, budget| {
            if tracker.is_lost(relaxation, budget)? { it.decide(None) } else { Ok(()) }
        })
    }

    pub(super) fn plan(
        &mut self,
        planner: &mut Planner,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let problem = Problem::win(relaxation, self.guide());
        self.decide(planner.plan(relaxation, &self.model.start(), &problem, budget)?)
    }

    pub(super) fn explore(
        &mut self,
        explorer: &mut Explorer,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        self.with_relaxation(budget, |it, relaxation, budget| {
            it.decide(Some(explorer.find_win(relaxation, budget)?))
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
                let problem = Problem::new(Aim { is_met: &is_met, care: Care::Careless }, target)
                    .following(it.guide());
                match budget
                    .at_most(each, |it| search::plan(relaxation, &model.start(), problem, it))
                {
                    Ok(Some(play)) => it.note_play(play, budget)?,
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
            endless.map_or(Ok(()), |play| self.note_play(play, space.budget()))?;
        }
        if self.findings.wants_traps() { self.traps_in_space(space) } else { Ok(()) }
    }
}
