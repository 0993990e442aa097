//! The searches take turns until nothing is open, or the budget is spent.
//!
//! Each round is twice as long as the one before, and a search goes on from where it stopped. So
//! whichever one suits a world answers within a few times what it would need alone.

use super::doom::Tracker;
use super::inquiry::Inquiry;
use super::search::graph::Graph;
use super::search::{Doer, Planner};
use super::symbolic::Space;
use super::tidy::Tidying;
use super::traps::Hunt;
use super::{Budget, Findings, Mark, Marks, Questions, Unsettled};

/// What one share is worth in the first round.
const FIRST_SHARE: u64 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    /// Lists every state. It goes first, since its plays are the shortest.
    List,
    /// Rules out what even the relaxation cannot reach.
    Relax,
    /// Looks for a win, one deed at a time.
    Pursue,
    /// Looks for a win, by an estimate of how far each state is from one.
    Plan,
    /// Rules out a win by a relaxation that follows one variable exactly.
    Track,
    /// Looks for traps.
    Hunt,
    /// Looks for the rooms, objects, endings and loops that are still in doubt.
    Tour,
    /// Decision diagrams, on the zones of a world of locks and keys.
    Zones,
    /// Decision diagrams, on the whole model.
    Symbolic,
    /// Shows that the game can be won from every state.
    Tidy,
}

impl Search {
    pub(crate) const ALL: [Self; 10] = [
        Self::List,
        Self::Relax,
        Self::Pursue,
        Self::Plan,
        Self::Track,
        Self::Zones,
        Self::Tidy,
        Self::Symbolic,
        Self::Tour,
        Self::Hunt,
    ];

    fn is_due(self, findings: &Findings) -> bool {
        match self {
            Self::Plan | Self::Pursue | Self::Track => findings.wants_verdict(),
            Self::Hunt | Self::Zones | Self::Relax if findings.questions == Questions::Safety => {
                false
            }
            Self::Hunt => findings.wants_traps(),
            Self::Tour => findings.wants_survey(),
            Self::Tidy => findings.wants_traps() && findings.traps.is_empty(),
            Self::List | Self::Relax | Self::Zones | Self::Symbolic => !findings.is_settled(),
        }
    }

    /// Its shares of each round, and the part of the whole budget, in hundredths, that it may have.
    ///
    /// Diagrams that have not closed with their part seldom would with all, and they are what takes
    /// memory. The parts leave room for a win to be found first.
    fn allotment(self, Progress { graph, doer, .. }: &Progress, inquiry: &Inquiry) -> (u64, u64) {
        let (findings, has_guide) = (&inquiry.findings, inquiry.prover.walkthrough().is_some());
        // With little to carry about, what is hard is a puzzle, and that is for the exact searches.
        let is_puzzle = graph.may_be_listed();
        match self {
            // Few moves from each state mean one tangled puzzle, which suits a list and not a diagram.
            Self::List if is_puzzle => (if graph.is_narrow() { 64 } else { 4 }, 25),
            Self::Symbolic if is_puzzle => (32, 40),
            Self::Tidy if is_puzzle => (8, 55),
            Self::List => (2, 1),
            Self::Relax => (64, 100),
            // It cannot follow a walkthrough, as the next can.
            Self::Plan => (if has_guide { 4 } else { 16 }, 100),
            Self::Pursue => (16 / (1 + doer.attempts().min(7) as u64), 100),
            Self::Track => (if has_guide { 8 } else { 2 }, 15),
            Self::Zones => (32, 10),
            Self::Symbolic if findings.wants_verdict() => (if has_guide { 1 } else { 4 }, 40),
            // Once a trap is known, the author is better served by hearing of it soon. A clock may be meant.
            Self::Symbolic if findings.traps.iter().any(|it| it.cause.timer.is_none()) => (32, 20),
            Self::Symbolic if !findings.traps.is_empty() => (32, 40),
            Self::Symbolic => (16, 20),
            Self::Tour => (2, 10),
            Self::Tidy => (64, 55),
            Self::Hunt => (8, 55),
        }
    }

    /// How many times its turn it may take to come to a point where it can pause.
    fn patience(self, progress: &Progress) -> u64 {
        match self {
            Self::Tidy if progress.graph.may_be_listed() => 2,
            Self::Hunt | Self::Tidy => u64::MAX,
            Self::Plan | Self::Pursue => 4,
            _ => 1,
        }
    }
}

/// Gives a search its turn. Unless the budget stops it, the search has done all that it can.
pub(super) type Turn = for<'a> fn(
    &mut Inquiry<'a, '_>,
    Search,
    &mut Progress<'a>,
    &mut Budget,
) -> Result<(), Unsettled>;

/// For a question about a win alone. A published game asks no other, and so leaves out the code.
pub(super) const FOR_A_WIN: Turn =
    |it, search, progress, budget| it.turn_for_a_win(search, progress, budget);
pub(super) const FOR_ANY_QUESTION: Turn =
    |it, search, progress, budget| it.turn(search, progress, budget);

/// Where each search stopped.
pub(super) struct Progress<'a> {
    /// The budget of all the searches together.
    whole: u64,
    graph: Graph<'a>,
    planner: Planner,
    doer: Doer,
    tracker: Tracker,
    hunt: Option<Hunt<'a>>,
    toured: Vec<Mark>,
    space: Option<Space<'a>>,
    tidying: Option<Tidying<'a>>,
}

impl<'a> Inquiry<'a, '_> {
    pub(super) fn run(&mut self, take_turn: Turn, budget: &mut Budget) {
        let (whole, counts_drops) = (budget.left(), self.findings.counts_drops);
        let mut progress = Progress {
            whole,
            graph: Graph::new(self.model, Marks::new(self.prover.world)),
            planner: Planner::default(),
            doer: Doer::default(),
            tracker: Tracker::default(),
            hunt: None,
            toured: Vec::new(),
            space: None,
            tidying: None,
        };
        // Each search that has more to try, with what it has been granted and what it has spent.
        let mut left: Vec<_> = self.prover.searches.iter().map(|&it| (it, 0u64, 0)).collect();
        let mut share = FIRST_SHARE;
        // Once every drop counts, this is no longer the model to ask.
        let is_due = |it: &Self, search: Search| {
            search.is_due(it.findings) && it.findings.counts_drops == counts_drops
        };
        while budget.left() > 0 && left.iter().any(|it| is_due(self, it.0)) {
            left.retain_mut(|(search, granted, spent)| {
                if self.findings.has_some_traps() && whole - budget.left() > whole / 10 {
                    return false;
                }
                if !is_due(self, *search) {
                    return true;
                }
                let (shares, percent) = search.allotment(&progress, self);
                let most = (whole / 100 + 1).saturating_mul(percent);
                *granted = granted.saturating_add(share.saturating_mul(shares)).min(most);
                let (before, turn) = (budget.left(), granted.saturating_sub(*spent));
                let longest = turn.saturating_mul(search.patience(&progress));
                let ended = budget.turn(turn, longest, |budget| {
                    budget
                        .may_go_on()
                        .and_then(|()| take_turn(self, *search, &mut progress, budget))
                });
                *spent += before - budget.left();
                ended == Err(Unsettled::Exhausted) && (*spent).max(*granted) < most
            });
            share = share.saturating_mul(2);
        }
    }

    fn turn(
        &mut self,
        search: Search,
        progress: &mut Progress<'a>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        match search {
            Search::Hunt => progress.hunt.get_or_insert_with(|| Hunt::new(self)).run(self, budget),
            Search::Tidy => {
                let tidying = match &mut progress.tidying {
                    Some(tidying) => tidying,
                    none => none.insert(Tidying::new(self, progress.whole / 8, budget)?),
                };
                tidying.run(self, budget)
            }
            Search::Tour => self.tour(&mut progress.toured, budget),
            _ => self.turn_for_a_win(search, progress, budget),
        }
    }

    fn turn_for_a_win(
        &mut self,
        search: Search,
        progress: &mut Progress<'a>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        match search {
            Search::List => self.list(&mut progress.graph, budget),
            Search::Relax => self.relax(budget),
            Search::Plan => {
                self.plan(budget, |r, start, quest, it| progress.planner.plan(r, start, quest, it))
            }
            Search::Pursue => {
                self.plan(budget, |r, start, quest, it| progress.doer.plan(r, start, quest, it))
            }
            Search::Track => self.track(&mut progress.tracker, budget),
            Search::Hunt | Search::Tidy | Search::Tour => Err(Unsettled::Unsuited),
            Search::Zones => self.prover.locks()?.settle_exactly(self.game, self.findings, budget),
            Search::Symbolic => {
                let space = match &mut progress.space {
                    Some(space) => space,
                    none => none.insert(Space::new(self.model, budget)?),
                };
                space.spending(budget, |space| self.search_exactly(space))
            }
        }
    }
}
