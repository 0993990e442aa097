//! What the prover found out about a world, and what it left open.

use serde::Serialize;

use crate::prove::{Budget, Detail, Findings, Goal, Mark, Prover, Questions};
use crate::world::{Destination, LineId, World, resolve};

/// Whether a world can be won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    /// A winning list of commands was found, and replayed.
    Winnable,
    /// It is proved that no list of commands wins.
    Unwinnable,
    /// The budget ran out first.
    Undecided,
    /// The world has no `WIN` line, and no goal was named.
    NoGoal,
}

/// Whether a world that can be won has traps, whatever is allowed or folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Traps {
    None,
    Found,
    Undecided,
}

#[derive(Debug)]
pub(crate) struct Proof {
    pub(crate) findings: Findings,
    has_goal: bool,
    /// The rules rejected a witness.
    pub(super) is_faulty: bool,
}

impl Proof {
    pub(crate) fn new(world: &World, goal: Option<Goal>, drops: bool, budget: &mut Budget) -> Self {
        Self::observed(world, goal, drops, None, budget)
    }

    /// The `observer` is shown each trap as it is found.
    pub(super) fn observed(
        world: &World,
        goal: Option<Goal>,
        drops: bool,
        observer: Option<&dyn Fn(&Findings)>,
        budget: &mut Budget,
    ) -> Self {
        // Nothing about play is reported of such a world, and it may be huge.
        if resolve::is_abandoned(world) {
            *budget = Budget::new(0);
        }
        let has_goal = goal.is_some();
        let mut prover = Prover::new(world, goal.unwrap_or_default(), Detail::WhatChanges);
        prover.observer = observer;
        Self::by(&prover, has_goal, drops, budget)
    }

    pub(crate) fn by(prover: &Prover, has_goal: bool, drops: bool, budget: &mut Budget) -> Self {
        Self {
            findings: prover.inquire(
                if has_goal { Questions::All } else { Questions::Reach },
                drops,
                budget,
            ),
            has_goal,
            is_faulty: prover.is_faulty(),
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match self.findings.is_winnable {
            _ if !self.has_goal => Verdict::NoGoal,
            Some(true) => Verdict::Winnable,
            Some(false) => Verdict::Unwinnable,
            None => Verdict::Undecided,
        }
    }

    /// None unless the world can be won.
    pub(crate) fn traps(&self) -> Option<Traps> {
        let traps = match (self.findings.traps.is_empty(), self.findings.has_every_trap) {
            (false, _) => Traps::Found,
            (true, true) => Traps::None,
            (true, false) => Traps::Undecided,
        };
        (self.verdict() == Verdict::Winnable).then_some(traps)
    }

    /// Whether play can fire any of the copies of a line that ends the game.
    pub(crate) fn verdict_on(&self, copies: &[LineId]) -> Verdict {
        let marks = copies.iter().map(|&line| Mark::Fired(line));
        match () {
            () if marks.clone().any(|mark| self.reaches(mark)) => Verdict::Winnable,
            () if marks.clone().all(|mark| self.rules_out(mark)) => Verdict::Unwinnable,
            () => Verdict::Undecided,
        }
    }

    pub(crate) fn reaches(&self, mark: Mark) -> bool {
        self.findings.survey.is_reached(mark)
    }

    pub(crate) fn rules_out(&self, mark: Mark) -> bool {
        self.findings.survey.is_impossible(mark)
    }

    /// The lines by which some play ends.
    pub(crate) fn endings<'a>(&'a self, world: &'a World) -> impl Iterator<Item = LineId> + 'a {
        let ends = |line: LineId| matches!(world[line].destination, Destination::End(_));
        world.line_ids().filter(move |&line| ends(line) && self.reaches(Mark::Fired(line)))
    }

    pub(crate) fn open_questions(&self) -> Vec<&'static str> {
        let questions = [
            (self.verdict() == Verdict::Undecided, "whether the game can be won"),
            (!self.findings.survey.is_complete(), "what play can reach"),
            (
                self.verdict() == Verdict::Winnable && !self.findings.has_every_trap,
                "whether every trap is found",
            ),
        ];
        questions.into_iter().filter(|question| question.0).map(|question| question.1).collect()
    }
}
