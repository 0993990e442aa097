//! What the prover found out about a world, and what it left open.

use serde::Serialize;

use crate::prove::{Budget, Detail, Findings, Goal, LeftBehind, Mark, Prover, Questions};
use crate::world::{Destination, LineId, World};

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

impl Traps {
    pub(super) fn new(has_some: bool, is_complete: bool) -> Self {
        match (has_some, is_complete) {
            (true, _) => Self::Found,
            (false, true) => Self::None,
            (false, false) => Self::Undecided,
        }
    }
}

/// What becomes of a player who puts things down with a hand to spare.
#[derive(Debug)]
pub(crate) enum Drops {
    /// The findings hold for such a player too.
    Covered,
    /// It was not asked, or the author accepts whatever does.
    Uncounted,
    /// It took a search of its own, whose findings these are. Its new traps are `left_behind`.
    Searched { findings: Box<Findings>, left_behind: Vec<LeftBehind> },
}

#[derive(Debug)]
pub(crate) struct Proof {
    pub(crate) findings: Findings,
    pub(crate) drops: Drops,
    has_goal: bool,
    /// The rules rejected a witness.
    pub(super) is_faulty: bool,
}

impl Proof {
    /// For a careful player.
    pub(crate) fn new(world: &World, goal: Option<Goal>, budget: &mut Budget) -> Self {
        let has_goal = goal.is_some();
        let prover = Prover::new(world, goal.unwrap_or_default(), Detail::WhatChanges);
        Self::by(&prover, has_goal, false, budget)
    }

    pub(crate) fn by(prover: &Prover, has_goal: bool, drops: bool, budget: &mut Budget) -> Self {
        let questions = if has_goal { Questions::All } else { Questions::Reach };
        let findings = prover.inquire(questions, drops, budget);
        let drops = if findings.counts_drops { Drops::Covered } else { Drops::Uncounted };
        Self { findings, drops, has_goal, is_faulty: prover.is_faulty() }
    }

    pub(crate) fn left_behind(&self) -> &[LeftBehind] {
        match &self.drops {
            Drops::Searched { left_behind, .. } => left_behind,
            _ => &[],
        }
    }

    /// The first search that has not found every trap, if there is one.
    pub(crate) fn unfinished(&self) -> Option<&Findings> {
        match &self.drops {
            _ if !self.findings.has_every_trap => Some(&self.findings),
            Drops::Searched { findings, .. } if !findings.has_every_trap => Some(findings),
            _ => None,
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
        let has_some = !self.findings.traps.is_empty() || !self.left_behind().is_empty();
        let traps = Traps::new(has_some, self.unfinished().is_none());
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
