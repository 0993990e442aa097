//! What is known about a world so far, and which questions are still open.

use super::{HuntCoverage, Mark, Survey, Trap, Witness};
use crate::world::{LineId, World};

/// Loops after these are reported without the commands that lead to them.
pub(super) const MOST_LOOP_WITNESSES: usize = 100;

/// What the prover is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Questions {
    /// What play can reach, in a world without a goal.
    Reach,
    Win,
    /// Both, and where a player gets stuck.
    All,
    /// Where a player gets stuck, in a game whose win is known.
    Traps,
    /// The same, but once a trap is known the others are worth only a part of the budget.
    SomeTraps,
    /// Only whether anybody gets stuck. The game may be one with overtime, which no witness could show.
    Safety,
}

/// FORCED moves that do not end, or not within the limit.
#[derive(Clone, Debug)]
pub(crate) struct Runaway {
    /// The first, in the file, of the lines that repeat.
    pub(crate) line: LineId,
    /// What sets them off.
    pub(crate) commands: Option<Vec<String>>,
    pub(crate) is_only_too_long: bool,
}

#[derive(Debug)]
pub(crate) struct Findings {
    pub(super) questions: Questions,
    /// None while it is open.
    pub(crate) is_winnable: Option<bool>,
    pub(crate) win: Option<Witness>,
    pub(crate) survey: Survey,
    pub(crate) loops: Vec<Runaway>,
    pub(crate) traps: Vec<Trap>,
    pub(crate) has_every_trap: bool,
    /// Plays after whose last command no win was found, though none is ruled out.
    suspects: Vec<Witness>,
    /// No careful win was found, so the hunt has let its player make the drops that the known win needs.
    pub(crate) excuses_drops: bool,
    /// The answer to [`Questions::Safety`] is no.
    pub(super) is_unsafe: bool,
    /// Traps that lie behind a careless drop count too.
    pub(crate) counts_drops: bool,
    /// The proof that there is no further trap holds for any drop, though that was not asked.
    pub(crate) covers_drops: bool,
    pub(crate) coverage: HuntCoverage,
}

impl Findings {
    pub(super) fn new(world: &World, questions: Questions, counts_drops: bool) -> Self {
        Self {
            questions,
            is_winnable: None,
            win: None,
            survey: Survey::new(world),
            loops: Vec::new(),
            traps: Vec::new(),
            has_every_trap: false,
            suspects: Vec::new(),
            excuses_drops: false,
            is_unsafe: false,
            counts_drops,
            covers_drops: false,
            coverage: HuntCoverage::default(),
        }
    }

    /// What of these still holds when every drop counts.
    pub(crate) fn with_drops(&self, world: &World, questions: Questions) -> Self {
        let mut findings = Self::new(world, questions, true);
        findings.decide(self.win.clone());
        findings.traps.clone_from(&self.traps);
        findings
    }

    /// A clock that runs out may be meant, so it is no reason to look less hard for other traps.
    pub(super) fn has_some_traps(&self) -> bool {
        self.questions == Questions::SomeTraps && self.traps.iter().any(|it| it.run_out().is_none())
    }

    pub(super) fn wants_verdict(&self) -> bool {
        self.questions != Questions::Reach && self.is_winnable.is_none()
    }

    pub(super) fn asks_survey(&self) -> bool {
        matches!(self.questions, Questions::Reach | Questions::All)
    }

    pub(super) fn wants_survey(&self) -> bool {
        self.asks_survey() && !self.survey.is_complete()
    }

    pub(super) fn wants_traps(&self) -> bool {
        !matches!(self.questions, Questions::Reach | Questions::Win)
            && self.is_winnable == Some(true)
            && !self.has_every_trap
            && !self.is_unsafe
    }

    pub(super) fn is_settled(&self) -> bool {
        !self.wants_verdict() && !self.wants_survey() && !self.wants_traps()
    }

    pub(super) fn decide(&mut self, win: Option<Witness>) {
        (self.is_winnable, self.win) = (Some(win.is_some()), win);
    }

    /// Of those that end alike, the shortest is kept.
    pub(super) fn add_suspect(&mut self, play: Witness) {
        let last = |it: &Witness| it.actions().next_back();
        match self.suspects.iter_mut().find(|known| last(known) == last(&play)) {
            Some(known) if known.commands.len() <= play.commands.len() => {}
            Some(known) => *known = play,
            None => self.suspects.push(play),
        }
    }

    /// Less those that a known trap may account for.
    pub(crate) fn suspects(&self) -> impl Iterator<Item = &Witness> {
        let is_explained = |play: &Witness| {
            self.traps.iter().any(|trap| play.actions().any(|it| it == trap.action()))
        };
        self.suspects.iter().filter(move |it| !self.has_every_trap && !is_explained(it))
    }

    /// `witness` ends with the command that is taken back.
    pub(super) fn add_loop(&mut self, line: LineId, witness: Option<Witness>) {
        let is_only_too_long = witness.as_ref().is_some_and(|it| it.is_past_the_limit);
        self.loops.push(Runaway {
            line,
            commands: witness.map(|it| it.commands),
            is_only_too_long,
        });
        self.survey.found.add([Mark::Looped(line)]);
    }
}
