//! Questions about play: what can be reached, whether and how a world can be won, and where a
//! player gets stuck. `docs/prover.md` is the guide.
//!
//! Every answer is yes with a witness, no with a proof, or [`Unsettled`].

mod balance;
mod budget;
mod counting;
mod diagram;
mod doom;
mod findings;
mod inquiry;
mod left_behind;
mod locks;
mod lookout;
mod lower;
mod marks;
mod opening;
mod relax;
mod schedule;
mod search;
mod symbolic;
mod tidy;
mod tour;
mod traps;
mod win;
mod witness;

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;

pub(crate) use budget::Budget;
pub(crate) use budget::Unsettled::{self, Exhausted, Unsuited};
pub(crate) use findings::{Findings, Questions, Runaway};
use inquiry::Inquiry;
pub(crate) use left_behind::LeftBehind;
use locks::Locks;
pub(crate) use lookout::{Lookout, Outlook};
use lower::{Model, MoveId, Question};
use marks::Marks;
pub(crate) use marks::{Detail, Mark, Survey};
pub(crate) use schedule::Search;
use schedule::{FOR_ANY_QUESTION, Turn};
pub(crate) use traps::{Cause, Doubt, HuntCoverage, Identity, Lateness, Loss, Trap};
use witness::Typist;
pub(crate) use witness::Witness;

use crate::game::rpsls::Opponent;
use crate::game::{self, Action, Refusal, State};
use crate::world::{Name, RoomId, Trigger, World, resolve};

/// What wins, besides a `WIN` line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Goal {
    /// Entering one of these.
    pub(crate) rooms: BTreeSet<RoomId>,
    /// A line of this room that leads to `0`.
    pub(crate) exit_from: Option<RoomId>,
}

impl Goal {
    /// None if the world has no `WIN` line and no room is named.
    pub(crate) fn of(world: &World, rooms: BTreeSet<RoomId>) -> Option<Self> {
        (!rooms.is_empty() || world.has_win_line()).then_some(Self { rooms, exit_from: None })
    }
}

pub(crate) struct Prover<'w> {
    world: &'w World,
    goal: Goal,
    detail: Detail,
    /// Tests leave some out, so that small worlds exercise each of the others.
    pub(crate) searches: &'w [Search],
    pub(crate) uses_lock_bounds: bool,
    /// Is shown the findings whenever the hunt adds a trap to them.
    pub(crate) observer: Option<&'w dyn Fn(&Findings)>,
    /// Built when first needed.
    locks: OnceCell<Result<Locks<'w>, Unsettled>>,
    /// The shortest of the author's transcripts that wins.
    walkthrough: OnceCell<Option<Witness>>,
    is_faulty: Cell<bool>,
}

impl<'w> Prover<'w> {
    /// Does no work yet.
    pub(crate) fn new(world: &'w World, goal: Goal, detail: Detail) -> Self {
        Self {
            world,
            goal,
            detail,
            searches: &Search::ALL,
            uses_lock_bounds: true,
            observer: None,
            locks: OnceCell::new(),
            walkthrough: OnceCell::new(),
            is_faulty: Cell::new(false),
        }
    }

    /// A game at its first prompt, or already over. None if it never gets that far.
    pub(crate) fn new_game(&self, seed: u64) -> Option<Witness> {
        let mut state = State::new(self.world, self.world.start?);
        let opening = game::begin(self.world, &mut state).ok()?;
        let mut game = Witness::new(state, Opponent::new(seed));
        game.last_events = opening.events;
        Some(game)
    }

    /// Whether a witness or a proof has been rejected.
    pub(crate) fn is_faulty(&self) -> bool {
        self.is_faulty.get() || self.locks().is_ok_and(Locks::is_faulty)
    }

    pub(crate) fn inquire(
        &self,
        questions: Questions,
        drops: bool,
        budget: &mut Budget,
    ) -> Findings {
        let mut findings = Findings::new(self.world, questions, drops);
        // Nothing about play is reported of an abandoned world, and it may be huge.
        if resolve::is_abandoned(self.world) || budget.spend(1).is_err() {
            return findings;
        }
        let Some(game) = self.open(&mut findings) else { return findings };
        if let Some(win) = self.walkthrough().filter(|_| findings.wants_verdict()) {
            findings.decide(Some(win.clone()));
        }
        self.settle(&game, &mut findings, FOR_ANY_QUESTION, budget);
        // A story that no careful player can win is asked about once more, with every drop counted.
        if findings.counts_drops != drops {
            self.settle(&game, &mut findings, FOR_ANY_QUESTION, budget);
        }
        findings
    }

    /// Asks about traps again, with every drop counted. Those that are `known` stay known.
    pub(crate) fn inquire_with_drops(
        &self,
        known: &Findings,
        questions: Questions,
        budget: &mut Budget,
    ) -> Findings {
        let mut findings = known.with_drops(self.world, questions);
        if let Some(game) = self.new_game(0) {
            self.settle(&game, &mut findings, FOR_ANY_QUESTION, budget);
        }
        findings
    }

    /// Answers as much as it can about play that goes on from `game`.
    fn settle(&self, game: &Witness, findings: &mut Findings, turn: Turn, budget: &mut Budget) {
        // A little is kept back, for a world that is too large to be lowered.
        _ = budget.at_most(self.linear_allowance().min(budget.left() / 8 * 7), |budget| {
            let locks = self.locks.get_or_init(|| Locks::new(self, budget));
            let locks = locks.as_ref().map_err(|&why| why)?;
            locks.settle_by_bounds(game, findings, budget);
            Ok::<(), Unsettled>(())
        });
        if findings.is_settled() && findings.traps.iter().all(Trap::is_explained) {
            return;
        }
        let question = Question { drops: findings.counts_drops, ..self.question() };
        match budget.share(4, |budget| Model::new(self.world, &game.state, &question, budget)) {
            Ok(model) => {
                self.settle_by_model(Inquiry::new(self, game, &model, findings), turn, budget)
            }
            Err(_) => {
                if findings.wants_verdict()
                    && let Ok(win) = budget.share(2, |it| self.win_by_the_rules(game, it))
                {
                    findings.decide(Some(win));
                }
                // The zones of a world may be small where the world is not.
                _ = self.locks().and_then(|locks| locks.settle_exactly(game, findings, budget));
            }
        }
    }

    fn settle_by_model(&self, mut inquiry: Inquiry, turn: Turn, budget: &mut Budget) {
        let plays = self.world.plays.iter().filter(|_| self.asks_more_than_a_win(inquiry.findings));
        let win = inquiry.findings.win.iter().map(|win| win.actions().collect());
        for actions in win.chain(plays.cloned()).collect::<Vec<Vec<_>>>() {
            _ = inquiry
                .model
                .moves_for(self.world, &actions, budget)
                .and_then(|play| inquiry.note_play(play, budget));
        }
        let fired = inquiry
            .findings
            .win
            .iter()
            .flat_map(Witness::actions)
            .filter_map(Action::line)
            .collect();
        inquiry.findings.coverage.trust(&fired);
        // The last twentieth is for naming causes.
        budget.at_most(budget.left() - budget.left() / 20, |budget| inquiry.run(turn, budget));
        _ = inquiry.explain_traps(budget);
    }

    /// Completes the `known` traps if nobody could get stuck, had these clocks time enough. Then
    /// whoever has not let one run out has a way to win that only its running out can spoil.
    pub(crate) fn prove_safe_but_for(
        &self,
        clocks: Vec<Name>,
        known: &mut Findings,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let game = self.new_game(0).ok_or(Unsuited)?;
        let question = Question { drops: known.counts_drops, overtime: clocks, ..self.question() };
        let model = Model::new(self.world, &game.state, &question, budget)?;
        let mut findings = Findings::new(self.world, Questions::Safety, known.counts_drops);
        findings.decide(known.win.clone());
        Inquiry::new(self, &game, &model, &mut findings).run(FOR_ANY_QUESTION, budget);
        known.coverage.fetched = findings.coverage.fetched;
        known.coverage.sticking_point = findings.coverage.sticking_point;
        known.has_every_trap = findings.has_every_trap;
        known.covers_drops = findings.covers_drops;
        Ok(())
    }

    fn asks_more_than_a_win(&self, findings: &Findings) -> bool {
        findings.questions != Questions::Win
    }

    /// What a search may spend if it is to stay linear in the size of the world.
    fn linear_allowance(&self) -> u64 {
        let (lines, objects) = (self.world.lines.len() as u64, self.world.objects.len() as u64);
        2_000_000 + lines * (400 + 20 * objects)
    }

    /// The world as locks and keys, if that is all it is.
    fn locks(&self) -> Result<&Locks<'w>, Unsettled> {
        self.locks.get().ok_or(Unsuited)?.as_ref().or(Err(Unsuited))
    }

    fn question(&self) -> Question {
        let (goal, detail) = (self.goal.clone(), self.detail);
        Question {
            goal,
            detail,
            drops: false,
            watched: None,
            overtime: Vec::new(),
            room_by_room: false,
        }
    }

    fn model(&self, start: &State, budget: &mut Budget) -> Result<Model, Unsettled> {
        Model::new(self.world, start, &self.question(), budget)
    }

    /// Plays moves of a model that starts where `game` stands. Only the last may be taken back.
    fn replay(
        &self,
        model: &Model,
        game: &Witness,
        moves: &[MoveId],
    ) -> Result<Witness, Unsettled> {
        let (mut witness, mut typist) = (game.clone(), Typist::new(self.world));
        for (at, action) in moves.iter().map(|&id| model[id].action).enumerate() {
            let trigger = action.line().map(|line| self.world[line].trigger);
            match typist.play(&mut witness, action) {
                Some(Ok(())) => {}
                Some(Err(refusal)) if refusal.is_runaway() && at + 1 == moves.len() => {
                    witness.last_events.clear();
                    witness.is_past_the_limit = refusal == Refusal::TooManyForcedMoves;
                }
                // Lines have caught every throw that would do against this computer's.
                None if matches!(trigger, Some(Trigger::Round { .. })) => return Err(Unsuited),
                _ => return Err(rejected(&self.is_faulty)),
            }
        }
        Ok(witness)
    }

    fn replay_win(
        &self,
        model: &Model,
        game: &Witness,
        moves: &[MoveId],
    ) -> Result<Witness, Unsettled> {
        let win = self.replay(model, game, moves)?;
        if win.has_won(self.world, &self.goal) { Ok(win) } else { Err(rejected(&self.is_faulty)) }
    }
}

/// A witness or a proof that is rejected proves nothing, and is our bug. It fails every test.
fn rejected(is_faulty: &Cell<bool>) -> Unsettled {
    debug_assert!(is_faulty.get(), "a witness or a proof was rejected");
    is_faulty.set(true);
    Unsettled::Rejected
}
