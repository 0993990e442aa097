//! From a play that seems lost to the move that lost it.
//!
//! A trap needs a win from before its move, and a proof of doom after it. Halving finds the last state
//! from which the planner wins, and abstractions are chosen by what the next move changed. If doom is
//! proved only later, all that is claimed is that the game is lost by there; and if nowhere, only that
//! no win was found.

use std::rc::Rc;

use itertools::Itertools;

use super::Trap;
use super::cause::Scene;
use super::dead_ends::{Abstraction, DeadEndOracle};
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::MoveId;
use crate::prove::search::{self, Aim, Attempt, Care, Explorer, Guide, Problem, shorten};
use crate::prove::{Budget, Unsettled};

/// What goes into the search for a win: from any state, and from one that is to be blamed.
pub(super) const FOR_A_GLANCE: u64 = 300_000;
pub(super) const FOR_A_WIN: u64 = 12_000_000;

const MOST_PRECEDENTS: usize = 8;

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) play: Vec<MoveId>,
    /// It proves that the play ends doomed.
    pub(super) abstraction: Option<Abstraction>,
    /// It is a known play with one slip, and not a random one.
    pub(super) is_a_slip: bool,
}

/// What an examination came to.
pub(super) enum Examined {
    /// A new trap, by this move and with this proof.
    Trap(MoveId, Abstraction),
    /// No move could be blamed. So many moves of this win are those of the candidate.
    Unsure(Vec<MoveId>, usize),
    Nothing,
}

pub(super) struct Examiner<'a, 'o, 'm, 'w> {
    pub(super) inquiry: &'a mut Inquiry<'m, 'w>,
    pub(super) oracle: DeadEndOracle<'o, 'm>,
    pub(super) care: Care<'a>,
    /// Wins that were hard to find, the latest last. The next position may be much like theirs.
    pub(super) precedents: &'a mut Vec<Rc<Guide>>,
    pub(super) budget: &'a mut Budget,
}

impl Examiner<'_, '_, '_, '_> {
    pub(super) fn states(&mut self, play: &[MoveId]) -> Result<Vec<Vec<u64>>, Unsettled> {
        let model = self.oracle.model;
        model.states_along(&model.start(), play, self.budget)
    }

    /// Gives `work` just so many `units`, however few are left, and then pays what it can of the cost.
    pub(super) fn granting<T>(&mut self, units: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let grant = self.budget.apart(units);
        let whole = std::mem::replace(self.budget, grant);
        let result = work(self);
        let grant = std::mem::replace(self.budget, whole);
        _ = self.budget.spend((units - grant.left()) as usize);
        result
    }

    pub(super) fn end_of(&mut self, play: &[MoveId]) -> Result<Vec<u64>, Unsettled> {
        Ok(self.states(play)?.swap_remove(play.len()))
    }

    pub(super) fn is_lost(
        &mut self,
        abstraction: &Abstraction,
        state: &[u64],
    ) -> Result<bool, Unsettled> {
        self.oracle.is_lost(abstraction, state, self.budget)
    }

    pub(super) fn find_win(
        &mut self,
        state: &[u64],
        units: u64,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (model, outset) = (self.oracle.model, self.budget.left());
        let (guide, relaxation) = (self.inquiry.guide(), &mut *self.oracle.relaxation);
        let mut plan = |units: u64, budget: &mut Budget| {
            let problem = Problem::win(relaxation, guide.clone());
            budget
                .attempt(units, |it| search::plan(relaxation, state, problem, it))
                .map(Option::flatten)
        };
        if let Some(win) = plan(units.min(FOR_A_GLANCE), self.budget)? {
            return Ok(Some(win));
        }
        for precedent in self.precedents.iter().rev().take(MOST_PRECEDENTS) {
            if let Some(win) = precedent.win_from(model, state, self.budget)? {
                return Ok(Some(win));
            }
        }
        let win = if units > FOR_A_GLANCE { plan(units, self.budget)? } else { None };
        if let Some(win) = win.as_ref().filter(|_| outset - self.budget.left() > 2 * FOR_A_GLANCE) {
            let precedent = self.guide_of(state, win)?;
            self.precedents.push(precedent);
        }
        Ok(win)
    }

    /// The same, taking after a win from a state that is much like this one.
    pub(super) fn find_win_near(
        &mut self,
        state: &[u64],
        neighbour: &Rc<Guide>,
        units: u64,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        if neighbour.is_empty() {
            return self.find_win(state, units);
        } else if let Some(win) = neighbour.win_from(self.oracle.model, state, self.budget)? {
            return Ok(Some(win));
        }
        let relaxation = &mut *self.oracle.relaxation;
        let problem = Problem::win(relaxation, Rc::clone(neighbour));
        let plan = |it: &mut _| search::plan(relaxation, state, problem, it);
        match self.budget.attempt(units.min(3 * FOR_A_GLANCE), plan)?.flatten() {
            None => self.find_win(state, units),
            win => Ok(win),
        }
    }

    pub(super) fn guide_of(
        &mut self,
        state: &[u64],
        win: &[MoveId],
    ) -> Result<Rc<Guide>, Unsettled> {
        let model = self.oracle.model;
        Ok(Rc::new(Guide::of_moves(model, win, &model.states_along(state, win, self.budget)?)))
    }

    /// Cuts a doomed play after the first move that the abstraction can show to be fatal.
    pub(super) fn cut(
        &mut self,
        play: &mut Vec<MoveId>,
        abstraction: &Abstraction,
    ) -> Result<(), Unsettled> {
        let states = self.states(play)?;
        let (mut open, mut lost) = (0, play.len());
        while lost - open > 1 {
            let middle = open.midpoint(lost);
            if self.is_lost(abstraction, &states[middle])? { lost = middle } else { open = middle }
        }
        play.truncate(lost);
        Ok(())
    }

    /// A timer may have been excused, or the trap reported, since the play was found doomed.
    pub(super) fn is_news(
        &mut self,
        Candidate { play, abstraction, .. }: &Candidate,
    ) -> Result<bool, Unsettled> {
        let Some(abstraction) = abstraction else { return Ok(true) };
        let end = self.end_of(play)?;
        Ok(!self.is_known(play)? && self.is_lost(abstraction, &end)?)
    }

    /// Whether it ends in a trap that has been reported, and by a way that is no shorter.
    fn is_known(&mut self, play: &[MoveId]) -> Result<bool, Unsettled> {
        let scene = Scene::new(self.inquiry, play, true, self.budget)?;
        let is_it = |trap: &&Trap| match trap.cause.culprit {
            Some(culprit) => scene.fired.contains(&culprit),
            None => play.last().is_some_and(|&id| self.inquiry.model[id].action == trap.action()),
        };
        let traps = self.inquiry.findings.traps.iter();
        let known = traps.filter(|it| it.is_exact && it.cause.timer.is_none()).find(is_it);
        Ok(known.is_some_and(|trap| play.len() >= trap.witness.commands.len()))
    }

    /// A win from before the last move, with all that leads there.
    pub(super) fn win_from_before(
        &mut self,
        play: &[MoveId],
        units: u64,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let Some((_, earlier)) = play.split_last() else { return Ok(None) };
        let before = self.end_of(earlier)?;
        Ok(self.find_win(&before, units)?.map(|rest| [earlier, &rest].concat()))
    }

    /// Adds what it shows to the findings.
    pub(super) fn examine(&mut self, candidate: Candidate) -> Result<Examined, Unsettled> {
        if !self.is_news(&candidate)? {
            return Ok(Examined::Nothing);
        }
        let Candidate { mut play, mut abstraction, .. } = candidate;
        let (mut open, mut win, mut neighbour) = (0, Vec::new(), Rc::default());
        let states = self.states(&play)?;
        if abstraction.is_none() {
            // Most such positions are only hard, and a win says so soonest.
            let rewound = self.oracle.rewound(&states[play.len()]);
            if self.find_win(&rewound, FOR_A_WIN)?.is_some() {
                return Ok(Examined::Nothing);
            }
        }
        let (mut units, outset) = (FOR_A_GLANCE, self.budget.left());
        while open < play.len() {
            let mut lost = play.len();
            while lost - open > 1 {
                let middle = open.midpoint(lost);
                match self.find_win_near(&states[middle], &neighbour, units)? {
                    Some(rest) => {
                        neighbour = self.guide_of(&states[middle], &rest)?;
                        (open, win) = (middle, [&play[..middle], &rest].concat());
                    }
                    None => lost = middle,
                }
            }
            let step = (&states[open][..], &states[lost][..]);
            let proof = match abstraction.clone().filter(|_| lost == play.len()) {
                None => self.oracle.refute(&states[lost], step, self.budget)?,
                known => known,
            };
            if let Some(proof) = proof {
                play.truncate(lost);
                return self.convict(play, proof, &win);
            }
            let most = if abstraction.is_some() { FOR_A_WIN / 3 } else { FOR_A_WIN };
            if let Some(rest) = self.find_win_near(&states[lost], &neighbour, most)? {
                neighbour = self.guide_of(&states[lost], &rest)?;
                (open, win) = (lost, [&play[..lost], &rest].concat());
                units *= 2;
                // Where wins are this hard to find, the blame only creeps on.
                if outset - self.budget.left() < FOR_A_WIN {
                    continue;
                }
            } else if abstraction.is_none() {
                if lost < play.len() {
                    abstraction = self.oracle.refute(&states[play.len()], step, self.budget)?;
                }
                if abstraction.is_none() {
                    self.suspect(&play[..lost])?;
                    return Ok(Examined::Unsure(win, open));
                }
            }
            let Some(abstraction) = abstraction else { break };
            self.cut(&mut play, &abstraction)?;
            self.prune(&mut play, &abstraction, |_, _, _| true);
            return match self.win_from_before(&play, FOR_A_GLANCE) {
                Ok(Some(win)) => self.convict(play, abstraction, &win),
                _ => self.report(&play, &abstraction, false).map(|_| Examined::Unsure(win, open)),
            };
        }
        Ok(Examined::Nothing)
    }

    /// Reports a play whose last move is proved fatal, and is not made by `win`, once it is as short
    /// as it can be made.
    pub(super) fn convict(
        &mut self,
        mut play: Vec<MoveId>,
        abstraction: Abstraction,
        win: &[MoveId],
    ) -> Result<Examined, Unsettled> {
        if self.is_known(&play)? {
            return Ok(Examined::Nothing);
        }
        self.shorten(&mut play, &abstraction, win)?;
        Ok(match play.last() {
            Some(&last) if self.report(&play, &abstraction, true)? => {
                Examined::Trap(last, abstraction)
            }
            _ => Examined::Nothing,
        })
    }

    /// Returns whether it was news.
    fn report(
        &mut self,
        play: &[MoveId],
        abstraction: &Abstraction,
        is_exact: bool,
    ) -> Result<bool, Unsettled> {
        // What is proved is reported, even if the budget is spent.
        let cause = self.granting(self.budget.left().max(FOR_A_WIN), |it| {
            let scene = Scene::new(it.inquiry, play, is_exact, it.budget)?;
            // A lamp that has gone out where it lay is the same trap as its fuel.
            let is_old = it.oracle.excused.iter().any(|&clock| scene.follows_the_end_of(clock));
            (!is_old).then(|| scene.explain(&mut it.oracle, abstraction, it.budget)).transpose()
        });
        let Some(cause) = cause? else { return Ok(false) };
        let witness = self.inquiry.prover.replay(self.oracle.model, self.inquiry.game, play)?;
        Ok(self.inquiry.report(Trap { witness, is_exact, cause }))
    }

    /// The planner leans on the known win, and is at a loss where that no longer fits.
    fn is_won_by_exploring(&mut self, state: &[u64]) -> Result<bool, Unsettled> {
        let (model, relaxation) = (self.oracle.model, &mut *self.oracle.relaxation);
        let explore = |it: &mut _| Explorer::new(model, state).find_win(relaxation, it);
        let Some(win) = self.budget.attempt(FOR_A_WIN, explore)? else { return Ok(false) };
        let precedent = self.guide_of(state, &win)?;
        self.precedents.push(precedent);
        Ok(true)
    }

    /// Notes a play after whose last move no win is found, unless only a known timer is to blame.
    fn suspect(&mut self, play: &[MoveId]) -> Result<(), Unsettled> {
        let states = self.states(play)?;
        let Some([before, end]) = states.last_chunk() else { return Ok(()) };
        // The oracle takes such a timer to be as suits, so it has not seen a loss that comes of one.
        if self.is_lost(&Abstraction::Unexcused, end)? {
            return Ok(());
        }
        let rewound = self.oracle.rewound(end);
        let is_won = (rewound != *end && self.find_win(&rewound, FOR_A_WIN)?.is_some())
            || self.is_won_by_exploring(&rewound)?;
        if !is_won {
            // What was not found is known of this very state alone, so only the way to it is shortened.
            let is_met = |it: &Attempt| Some(&it.id) == play.last() && it.before == before;
            let (model, aim, mut play) =
                (self.oracle.model, Aim { is_met: &is_met, care: self.care }, play.to_vec());
            self.budget.at_most(shorten::allowance(&play) / 4, |it| {
                shorten::prune((model, &model.start()), aim, &mut play, it)
            });
            let witness = self.inquiry.prover.replay(model, self.inquiry.game, &play)?;
            self.inquiry.findings.add_suspect(witness);
        }
        Ok(())
    }
}

impl Inquiry<'_, '_> {
    /// Returns whether it was news. A game that is only known to be lost by some point says nothing
    /// beside a trap that has the same cause, or that lies on its way.
    fn report(&mut self, trap: Trap) -> bool {
        let names = |it: &Trap| it.cause.losses.iter().map(|loss| loss.name).collect_vec();
        let explains = |one: &Trap, late: &Trap| {
            let is_on_its_way = one.is_exact
                && late.cause.timer.is_none()
                && late.witness.actions().contains(&one.action());
            let is_alike = one.identity() == late.identity()
                || names(one).iter().any(|it| names(late).contains(it));
            !late.is_exact && (is_alike || is_on_its_way)
        };
        let is_same = |other: &Trap| {
            other.identity() == trap.identity()
                || (trap.cause.culprit.is_some() && other.cause.culprit == trap.cause.culprit)
        };
        let is_as_good = |other: &Trap| {
            explains(other, &trap)
                || (other.is_exact
                    && is_same(other)
                    && other.witness.commands.len() <= trap.witness.commands.len())
        };
        let is_news = !self.findings.traps.iter().any(is_as_good);
        if is_news {
            self.findings.traps.retain(|other| !is_same(other) && !explains(&trap, other));
            self.findings.traps.push(trap);
            self.prover.observer.inspect(|observer| observer(self.findings));
        }
        is_news
    }
}
