//! Puts the prover's questions in order, and shares the budget between them.

use super::Verdict;
use crate::diagnostic::{Circumstance, Diagnostic, Example, Lint, Severity};
use crate::prove::{Budget, Detail, Exhausted, Goal, Mark, Prover, Survey, Trap};
use crate::text;
use crate::world::{Destination, LineId, Trigger, World};

const WINNABLE: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nOUT WIN\n");

pub(super) static UNDECIDED: Lint = Lint {
    code: "undecided",
    severity: Severity::Warning,
    about: "The prover used up its budget, and the message says which question is still open. \
        What it did report is true. Raise `--budget`, or simplify the part of the world where \
        many objects must be put down and picked up again.",
    bad: WINNABLE.when(Circumstance::NoBudget),
    good: WINNABLE,
};

/// Loops after these are reported without the commands that lead to them.
const MOST_LOOP_WITNESSES: usize = 100;

#[derive(Debug)]
pub(crate) struct Proof {
    pub(crate) verdict: Verdict,
    survey: Option<Survey>,
    pub(crate) traps: Vec<Trap>,
    /// A FORCED line of each loop that play can start, and the commands that do.
    pub(crate) loops: Vec<(LineId, Option<Vec<String>>)>,
    traps_are_open: bool,
}

impl Proof {
    pub(crate) fn new(world: &World, goal: Option<Goal>, drops: bool, budget: &mut Budget) -> Self {
        match Prover::new(world, goal.unwrap_or_default(), Detail::WhatChanges, budget) {
            Ok(prover) => Self::by(&prover, world, goal, drops, budget),
            Err(Exhausted) => Self::open(goal),
        }
    }

    fn open(goal: Option<Goal>) -> Self {
        let verdict = if goal.is_some() { Verdict::Undecided } else { Verdict::NoGoal };
        Self { verdict, survey: None, traps: Vec::new(), loops: Vec::new(), traps_are_open: false }
    }

    pub(crate) fn by(
        prover: &Prover,
        world: &World,
        goal: Option<Goal>,
        drops: bool,
        budget: &mut Budget,
    ) -> Self {
        let mut proof = Self::open(goal);
        if goal.is_some() {
            proof.verdict = match budget.share(2, |budget| prover.first_win(0, budget)) {
                Ok(Some(_)) => Verdict::Winnable,
                Ok(None) => Verdict::Unwinnable,
                Err(Exhausted) => Verdict::Undecided,
            };
        }
        let is_winnable = proof.verdict == Verdict::Winnable;
        let parts = if is_winnable { 2 } else { 1 };
        proof.survey = budget.share(parts, |budget| prover.survey(budget)).ok();
        for line in world.line_ids().filter(|&line| world[line].trigger == Trigger::Forced) {
            let mark = Mark::Looped(line);
            if !proof.reaches(mark) {
                continue;
            }
            let commands = match prover.new_game(0) {
                Some(game) if proof.loops.len() < MOST_LOOP_WITNESSES => {
                    let way = budget.share(8, |budget| prover.reach_from(game, mark, budget));
                    way.ok().flatten().map(|way| way.commands)
                }
                Some(_) => None,
                None => Some(Vec::new()),
            };
            proof.loops.push((line, commands));
        }
        proof.traps_are_open =
            is_winnable && prover.traps(drops, &mut proof.traps, budget).is_err();
        proof
    }

    pub(crate) fn reaches(&self, mark: Mark) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.is_reached(mark))
    }

    pub(crate) fn rules_out(&self, mark: Mark) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.is_impossible(mark))
    }

    /// The lines by which some play ends.
    pub(crate) fn endings<'a>(&'a self, world: &'a World) -> impl Iterator<Item = LineId> + 'a {
        let ends = |line: LineId| matches!(world[line].destination, Destination::End(_));
        world.line_ids().filter(move |&line| ends(line) && self.reaches(Mark::Fired(line)))
    }

    pub(crate) fn open_questions(&self) -> Vec<&'static str> {
        let questions = [
            (self.verdict == Verdict::Undecided, "whether the game can be won"),
            (!self.survey.as_ref().is_some_and(Survey::is_complete), "what play can reach"),
            (self.traps_are_open, "whether every trap is found"),
        ];
        questions.into_iter().filter(|question| question.0).map(|question| question.1).collect()
    }

    pub(super) fn undecided(&self, world: &World, budget: u64) -> Option<Diagnostic> {
        let open = Some(self.open_questions()).filter(|open| !open.is_empty())?;
        let message = format!("the budget ran out before settling {}", text::and_list(open));
        let more = budget.saturating_mul(10).max(Budget::DEFAULT);
        let found = Diagnostic::new(&UNDECIDED, world.room_syntax(world.start?).id, message);
        Some(found.label("play starts here").help(format!("try `--budget {more}`")))
    }
}
