//! The searches take turns until nothing is open, or the budget is spent.
//!
//! A short listing and the relaxation come first, since they settle most small worlds. Then there are
//! rounds, each twice as long as the last. In a round, the first search that has an open question gets
//! half, the next half as much, and so on. One that runs over its turn sits out until that is made up.
//! The explorer joins late, and then gets as much as the planner, on top of the round.

use super::doom::Tracker;
use super::inquiry::Inquiry;
use super::relax::Relaxation;
use super::search::graph::Graph;
use super::search::{Explorer, Planner};
use super::symbolic::Space;
use super::tidy::Tidying;
use super::traps::Hunt;
use super::{Budget, Findings, Mark, Marks, Questions, Unsettled};

const FIRST_ROUND: u64 = 500_000;
/// Most wins are found sooner, and with less the explorer seldom finds one.
const EXPLORERS_FIRST_ROUND: u64 = 16 * FIRST_ROUND;

/// The commands that it takes to win a game of full length.
const LONG_GAME: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    /// Rules out what even the relaxation cannot reach.
    Relax,
    /// Looks for a win.
    Plan,
    /// Looks for a win where the relaxation is a poor guide.
    Explore,
    /// Rules out a win, by counting, or by a fixpoint that follows one variable exactly.
    Track,
    /// Decision diagrams, on the zones of a world of locks and keys.
    Zones,
    /// Shows that the game can be won from every state.
    Tidy,
    /// Looks for traps.
    Hunt,
    /// Decision diagrams, on the whole model.
    Symbolic,
    /// Lists every state.
    List,
    /// Looks for the rooms, objects, endings and loops that are still in doubt.
    Tour,
}

impl Search {
    /// The likelier that one is to settle its question in a large game, the earlier it stands.
    pub(crate) const ALL: [Self; 10] = [
        Self::Relax,
        Self::Plan,
        Self::Explore,
        Self::Track,
        Self::Zones,
        Self::Tidy,
        Self::Tour,
        Self::Hunt,
        Self::Symbolic,
        Self::List,
    ];

    fn is_due(self, findings: &Findings) -> bool {
        match self {
            Self::Plan | Self::Explore | Self::Track => findings.wants_verdict(),
            Self::Hunt | Self::Zones | Self::Relax if findings.questions == Questions::Safety => {
                false
            }
            Self::Hunt => findings.wants_traps(),
            Self::Tour => findings.wants_survey() && !findings.wants_verdict(),
            Self::Tidy => findings.wants_traps() && findings.traps.is_empty(),
            Self::List | Self::Relax | Self::Zones | Self::Symbolic => !findings.is_settled(),
        }
    }

    /// The most of the `whole` budget that it may have. A search that keeps every state is bounded by
    /// memory, and the tour may be after what cannot be had. A listing that is unlikely to end gets
    /// only enough to be surprised. The planner seldom pauses, and must leave something for the explorer.
    fn limit(self, whole: u64, graph: &Graph, may_explore: bool) -> u64 {
        match self {
            Self::List if !graph.may_be_finished(whole) => whole / 50,
            Self::List | Self::Zones | Self::Symbolic | Self::Tour => whole / 5 * 2,
            Self::Plan if may_explore && whole > 2 * EXPLORERS_FIRST_ROUND => whole / 5 * 3,
            _ => whole,
        }
    }
}

/// A search that has more to try.
struct Account {
    search: Search,
    granted: u64,
    spent: u64,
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
    /// What all the searches together had at first, or when the question became that of traps.
    outset: u64,
    graph: Graph<'a>,
    planner: Option<(Planner, Relaxation<'a>)>,
    explorer: Option<Explorer<'a>>,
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
            outset: whole,
            graph: Graph::new(self.model, Marks::new(self.prover.world)),
            planner: None,
            explorer: None,
            tracker: Tracker::default(),
            hunt: None,
            toured: Vec::new(),
            space: None,
            tidying: None,
        };
        // Once every drop counts, this is no longer the model to ask.
        let is_due = |it: &Self, search: Search| {
            search.is_due(it.findings) && it.findings.counts_drops == counts_drops
        };
        if self.prover.searches.contains(&Search::List) && is_due(self, Search::List) {
            _ = budget.at_most(FIRST_ROUND / 2, |it| self.list(&mut progress.graph, it));
        }
        // A planner that has a walkthrough to take after makes better use of the budget than the explorer.
        let may_explore = self.prover.walkthrough().is_none();
        let searches =
            self.prover.searches.iter().filter(|&&it| may_explore || it != Search::Explore);
        let open_account = |&search: &Search| Account { search, granted: 0, spent: 0 };
        let mut accounts: Vec<Account> = searches.map(open_account).collect();
        let (mut round, mut is_renewed) = (FIRST_ROUND, false);
        while budget.left() > 0 && accounts.iter().any(|it| is_due(self, it.search)) {
            let mut share = round.min(budget.left());
            accounts.retain_mut(|Account { search, granted, spent }| {
                if !is_renewed && self.findings.wants_traps() {
                    self.renew(whole, budget);
                    (is_renewed, progress.outset, round) =
                        (true, budget.left(), round.min(8 * FIRST_ROUND));
                }
                if self.findings.has_some_traps()
                    && progress.outset - budget.left() > progress.outset / 10
                {
                    return false;
                }
                let is_exploring = *search == Search::Explore;
                if !is_due(self, *search) || (is_exploring && round < EXPLORERS_FIRST_ROUND) {
                    return true;
                }
                let most = search.limit(whole, &progress.graph, may_explore);
                let part = if is_exploring { share } else { share.div_ceil(2) };
                *granted = granted.saturating_add(part).min(most);
                let before = budget.left();
                let utmost = if most < whole { most.saturating_sub(*spent) } else { before };
                let ended = budget.at_most(utmost, |budget| {
                    budget.turn(granted.saturating_sub(*spent), |budget| {
                        budget.may_go_on()?;
                        take_turn(self, *search, &mut progress, budget)
                    })
                });
                *spent += before - budget.left();
                let has_more = ended == Err(Unsettled::Exhausted) && *granted < most;
                if has_more && !is_exploring {
                    share = share.div_ceil(2);
                }
                has_more
            });
            round = round.saturating_mul(2);
        }
    }

    /// Pays back the search for a win, and gives a long game up to the `whole` budget again.
    fn renew(&self, whole: u64, budget: &mut Budget) {
        let length = self.findings.win.as_ref().map_or(0, |win| win.commands.len());
        let further = whole / LONG_GAME * (length as u64).min(LONG_GAME);
        budget.extend(whole.saturating_sub(budget.left()).saturating_add(further));
    }

    fn turn(
        &mut self,
        search: Search,
        progress: &mut Progress<'a>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        match search {
            Search::Hunt => {
                let hunt = match &mut progress.hunt {
                    Some(hunt) => hunt,
                    none => none.insert(Hunt::new(self, budget)?),
                };
                hunt.run(self, budget)
            }
            Search::Tidy => {
                let tidying = match &mut progress.tidying {
                    Some(tidying) => tidying,
                    none => none.insert(Tidying::new(self, progress.outset / 8, budget)?),
                };
                tidying.run(self, budget)
            }
            Search::Tour => budget.within_turn(|it| self.tour(&mut progress.toured, it)),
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
            Search::Relax => self.relax(budget),
            Search::Plan => {
                let (planner, relaxation) = match &mut progress.planner {
                    Some(planner) => planner,
                    none => none.insert((
                        Planner::default(),
                        Relaxation::with_local_facts(self.model, budget)?,
                    )),
                };
                self.plan(planner, relaxation, budget)
            }
            Search::Explore => self.explore(
                progress
                    .explorer
                    .get_or_insert_with(|| Explorer::new(self.model, &self.model.start())),
                budget,
            ),
            Search::Track => budget.within_turn(|it| self.track(&mut progress.tracker, it)),
            Search::List => budget.within_turn(|it| self.list(&mut progress.graph, it)),
            Search::Zones => budget.within_turn(|it| {
                self.prover.locks()?.settle_exactly(self.game, self.findings, it)
            }),
            Search::Symbolic => budget.within_turn(|budget| {
                let space = match &mut progress.space {
                    Some(space) => space,
                    none => none.insert(Space::new(self.model, budget)?),
                };
                space.spending(budget, |space| self.search_exactly(space))
            }),
            Search::Hunt | Search::Tidy | Search::Tour => Err(Unsettled::Unsuited),
        }
    }
}
