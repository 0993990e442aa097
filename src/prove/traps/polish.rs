//! Makes each trap fit to be shown: its play short, and its cause named.

use super::cause::{Explainer, explain};
use super::{Identity, Trap};
use crate::prove::relax::Relaxation;
use crate::prove::search::graph::{Next, sweep};
use crate::prove::{Budget, Exhausted, Findings, Prover, Witness};

/// Past this, a world's traps keep the plays and causes that they were found with.
const MOST_LINES: usize = 3000;
const MOST_TRAPS: usize = 100;
/// How many shorter plays through one move are tried.
const MOST_CANDIDATES: usize = 4;

impl Prover<'_> {
    pub(in crate::prove) fn polish_traps(
        &self,
        game: &Witness,
        findings: &mut Findings,
        budget: &mut Budget,
    ) {
        findings.traps.sort_by_key(|trap| trap.witness.commands.len());
        if findings.traps.is_empty() || self.world.lines.len() > MOST_LINES {
            return;
        }
        let Findings { traps, win, counts_drops, .. } = findings;
        let count = traps.len().min(MOST_TRAPS);
        _ = budget.share(40, |budget| {
            self.shorten_traps(game, &mut traps[..count], *counts_drops, budget)
        });
        if let Some(win) = win {
            _ = budget
                .share(12, |budget| self.explain_traps(game, win, &mut traps[..count], budget));
        }
        // Several may have turned out to be the one clock.
        let mut seen = rustc_hash::FxHashSet::default();
        traps.sort_by_key(|trap| trap.witness.commands.len());
        traps.retain(|trap| {
            !matches!(trap.identity(), Identity::Clock(_)) || seen.insert(trap.identity())
        });
    }

    fn explain_traps(
        &self,
        game: &Witness,
        win: &Witness,
        traps: &mut [Trap],
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let mut unexplained: Vec<_> =
            traps.iter_mut().filter(|trap| trap.cause.losses.is_empty()).collect();
        if unexplained.is_empty() {
            return Ok(());
        }
        let model = &self.model(&game.state, true, budget)?;
        let relaxations = [Relaxation::new(model, budget)?, Relaxation::new(model, budget)?];
        let (mut explainer, parts) =
            (Explainer { win, model, relaxations }, unexplained.len().clamp(4, 16) as u64);
        for trap in &mut unexplained {
            _ = budget.share(parts, |budget| explain(&mut explainer, trap, budget));
        }
        Ok(())
    }

    /// Tries each trap's move wherever it can be made sooner.
    fn shorten_traps(
        &self,
        game: &Witness,
        traps: &mut [Trap],
        drops: bool,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let mut tries: Vec<usize> = traps
            .iter()
            .map(|it| if it.is_shortest || it.cause.clock.is_some() { 0 } else { MOST_CANDIDATES })
            .collect();
        if tries.iter().all(|&left| left == 0) {
            return Ok(());
        }
        let model = self.model(&game.state, drops, budget)?;
        sweep(&model, !drops, budget, |attempt, play, budget| {
            let is_it =
                |&at: &usize| tries[at] > 0 && traps[at].action() == model[attempt.id].action;
            budget.spend(traps.len() / 4)?;
            let Some(at) = (0..traps.len()).find(is_it).filter(|_| attempt.outcome.goes_on())
            else {
                return Ok(Next::Follow);
            };
            let play = play();
            tries[at] =
                if play.len() < traps[at].witness.actions().len() { tries[at] - 1 } else { 0 };
            if play.len() < traps[at].witness.actions().len() {
                let (before, after) = (
                    self.replay(&model, game, &play[..play.len() - 1])?,
                    self.replay(&model, game, &play)?,
                );
                let mut can_win = |from: &Witness| {
                    budget.share(4, |budget| self.win_from(from, budget).map(|win| win.is_some()))
                };
                let is_same =
                    after.last_room == traps[at].room() || traps[at].action().line().is_some();
                if is_same && can_win(&after) == Ok(false) && can_win(&before) == Ok(true) {
                    (traps[at], tries[at]) =
                        (Trap { witness: after, cause: Default::default(), is_shortest: false }, 0);
                }
            }
            Ok(if tries.iter().all(|&left| left == 0) { Next::Stop } else { Next::Follow })
        })
        .map(drop)
    }
}
