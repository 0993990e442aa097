//! The proof by tidying up: that the game can be won from every state which play can reach.
//!
//! A player who is anywhere, with things anywhere, can go home. One who is at home can put down
//! what is held; then fetch the lamp, wherever it lies; then the key; then do the first deed of a
//! known win, unless it is done; and so on, until so little is open that the rest is one walk. Each
//! of these *stages* is about one variable, so their costs add up and do not multiply.
//!
//! Why it is sound. Call a set *safe* if each of its states that play can reach can win.
//!
//! - `regress` turns a play into a safe set, played from one state, into a whole set of states
//!   from which that same play does as much. Play from a reachable state reaches only such states,
//!   so that set is safe too.
//! - `stage` splits a set into cases until each lies in such a set, or breaks one of the
//!   `invariants` and so holds no reachable state. Then the whole is safe.
//! - The last stage leads to a win, and the first sets out from every state. A stage may also lead
//!   out of its *chapter*: to rooms from which there is no way back, or past a deed that cannot be
//!   undone. Every chapter has to be proved, so by induction from the last they are all safe.
//!
//! Invariants and plays use the same moves. Those are all that a careful player may make, and where
//! hands can be full they are all the drops as well. Which stages are tried, and which plays, decides
//! only whether the proof is found. If it is not, nothing follows. If it is, it is written out as a
//! `certificate`, and the `checker` goes through the whole argument again.

mod agenda;
mod bounds;
mod certificate;
mod checker;
mod cube;
mod extent;
mod goal;
mod implications;
mod invariants;
mod leads;
mod limit;
mod lockouts;
mod obstacle;
mod regress;
mod routes;
mod stage;
mod sums;

use itertools::Itertools;

use agenda::{Chapter, Task};
use certificate::{Certificate, ChapterProof};
use cube::Cube;
use extent::Extent;
use invariants::Invariants;
use routes::Router;

use super::inquiry::Inquiry;
use super::lower::{Fact, Model, MoveId, Var};
use super::relax::{Bits, Reader, Relaxation};
use super::{Budget, Unsettled, Unsuited, rejected};

/// Why a stage was not proved.
enum Stop {
    /// No way on was found from a state, of which these facts are unusual.
    Stuck(Vec<Fact>),
    /// No play wins from this set, and it is not shown that none comes to this state of it.
    Doomed(Cube, Vec<u64>),
    Unsettled(Unsettled),
}

impl From<Unsettled> for Stop {
    fn from(why: Unsettled) -> Self {
        Self::Unsettled(why)
    }
}

pub(super) struct Tidying<'m> {
    model: &'m Model,
    invariants: Invariants<'m>,
    router: Router<'m>,
    /// Those that are yet to be proved. The last is the one in hand.
    chapters: Vec<Chapter>,
    proved: Vec<ChapterProof>,
    /// A known win, and the states along it.
    win: Vec<MoveId>,
    along: Vec<Vec<u64>>,
    /// A stage that needs more would leave too little for the others, and for the hunt.
    for_a_stage: u64,
    /// What has gone into stages that failed.
    wasted: u64,
}

impl<'m> Tidying<'m> {
    pub(super) fn new(
        inquiry: &mut Inquiry<'m, '_>,
        for_a_stage: u64,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let (model, guide) = (inquiry.model, inquiry.guide());
        if !model.live().chain([Var::PLAYER]).all(|var| Reader(model).is_exact(var)) {
            return Err(Unsuited);
        }
        let may_drop = inquiry.findings.counts_drops || !model.hands_are_full.is_never();
        let moves =
            model.moves.iter().filter(|it| !it.is_probe && (may_drop || !it.action.is_drop()));
        let win = inquiry.win(budget)?;
        let along = model.states_along(&model.start(), &win, budget)?;
        let mut router = Router::new(model, guide, may_drop);
        budget
            .attempt(for_a_stage / 4, |it| router.lead_to_lockouts(inquiry, (&win, &along), it))?;
        let invariants = |it: &mut _| Invariants::new(model, moves.collect(), it);
        let invariants = budget.attempt(for_a_stage, invariants)?.ok_or(Unsuited)?;
        let mut it = Self {
            model,
            invariants,
            router,
            chapters: Vec::new(),
            proved: Vec::new(),
            win,
            along,
            for_a_stage,
            wasted: 0,
        };
        it.add_chapters(Extent::all(model));
        Ok(it)
    }

    fn add_chapters(&mut self, extents: Vec<Extent>) {
        let (invariants, may_drop) = (&self.invariants, self.router.may_drop);
        let chapter = |extent| Chapter::new(self.model, invariants, extent, &self.along, may_drop);
        self.chapters.extend(extents.into_iter().filter_map(chapter));
    }

    /// Goes on for as long as its turn lasts. A proof is believed only once the checker has confirmed it.
    pub(super) fn run(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let certificate = self.search(inquiry, budget)?;
        // It has a budget of its own, lest a proof that is found late be lost.
        match checker::confirm(
            self.model,
            self.router.may_drop,
            &certificate,
            &mut Budget::new(16 * self.for_a_stage),
        ) {
            Ok(()) => {}
            Err(Unsettled::Rejected) => return Err(rejected(&inquiry.prover.is_faulty)),
            Err(_) => return Err(Unsuited),
        }
        inquiry.findings.has_every_trap = true;
        inquiry.findings.covers_drops = self.router.may_drop;
        Ok(())
    }

    /// Looks for a proof, one stage at a time.
    fn search(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        budget: &mut Budget,
    ) -> Result<Certificate, Unsettled> {
        // A chapter is taken off the list only once nothing can fail before it is dealt with.
        while let Some((done, mut chapter)) =
            inquiry.with_relaxation(budget, |_, relaxation, budget| {
                Ok(self
                    .chapters
                    .pop()
                    .map(|mut it| (self.work_through(&mut it, relaxation, budget), it)))
            })?
        {
            let coverage = &mut inquiry.findings.coverage;
            coverage.note_fetched(self.model, &chapter.fetched());
            match done {
                Ok(()) => self
                    .proved
                    .push(ChapterProof { facts: chapter.extent.facts(), legs: chapter.legs }),
                Err(Stop::Unsettled(why)) => {
                    self.chapters.push(chapter);
                    return Err(why);
                }
                Err(Stop::Stuck(_))
                    if matches!(chapter.next_task(), Some(Task::GoHome(_)))
                        && let Some(parts) = chapter.extent.split(self.model) =>
                {
                    self.add_chapters(parts);
                }
                Err(Stop::Stuck(facts)) => {
                    coverage.note_sticking_point(inquiry.prover.world, self.model, &facts);
                    self.leave_leads(inquiry, (&[], &facts), chapter.tidy[Var::PLAYER], budget);
                    return Err(Unsuited);
                }
                Err(Stop::Doomed(doomed, state)) => {
                    let facts =
                        doomed.iter().map(|it| (it.0, self.model.get(&state, it.0))).collect_vec();
                    coverage.note_sticking_point(inquiry.prover.world, self.model, &facts);
                    self.leave_leads(inquiry, (&doomed, &facts), chapter.tidy[Var::PLAYER], budget);
                    return Err(Unsuited);
                }
            }
        }
        Ok(self.invariants.certificate(std::mem::take(&mut self.proved)))
    }

    /// Whether the known win, before it leaves the chapter, comes to where there is surely no way home.
    fn is_cut_off(
        &self,
        extent: &Extent,
        home: Bits,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (model, facts) = (self.model, extent.facts());
        let mut prompts = self.along[..self.win.len()].iter();
        let Some(last) = prompts.rfind(|state| cube::holds(model, &facts, state)) else {
            return Ok(false);
        };
        let may_reach = self.invariants.may_reach(
            &Reader(model).single(last),
            Some((Var::PLAYER, home)),
            budget,
        )?;
        Ok(!may_reach.0 && extent.split(model).is_some())
    }

    /// A task leaves the agenda only when it is over, so none is lost to a pause.
    fn work_through(
        &mut self,
        chapter: &mut Chapter,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        while let Some(task) = chapter.next_task() {
            budget.may_go_on()?;
            // The stage would stick, and take long to find that out.
            if let Task::GoHome(home) = task
                && self.is_cut_off(&chapter.extent, home, budget)?
            {
                return Err(Stop::Stuck(Vec::new()));
            }
            let (outset, literal) = (budget.left(), task.literal());
            let done = budget
                .at_most(self.for_a_stage, |it| self.settle(chapter, literal, relaxation, it));
            match done {
                // The proof may yet do without it.
                Err(Stop::Stuck(_))
                    if !matches!(task, Task::GoHome(_) | Task::Win)
                        && self.wasted < self.for_a_stage / 2 =>
                {
                    self.wasted += outset - budget.left();
                }
                Err(Stop::Unsettled(_)) if budget.left() > 0 => return Err(Unsuited.into()),
                done => done?,
            }
            chapter.finish_task();
        }
        Ok(())
    }
}
