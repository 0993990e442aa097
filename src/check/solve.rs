//! A walkthrough.

use itertools::Itertools;
use serde::Serialize;

use super::options::Options;
use super::proof::{Proof, Verdict};
use crate::error::Error;
use crate::prove::{Budget, Detail, Goal, Prover, Unsettled};
use crate::world::{Destination, Ending, RoomId, World};

/// What [`solve`] found. It serializes as in `advc solve --format json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the world can be won.
    pub verdict: Verdict,
    /// If it can, commands that win a game with the same seed.
    pub commands: Vec<String>,
    /// It is proved that no shorter list wins.
    pub optimal: bool,
    /// In a world without a goal, the rooms where play can end.
    #[serde(skip)]
    pub(crate) endings: Vec<RoomId>,
}

/// Finds a win, and spends the budget on making it the shortest. Without a goal it aims at the
/// one ending that can be reached, if there is just one. Fails only if the goal is no room.
pub fn solve(world: &World, options: &Options) -> Result<Solution, Error> {
    // A small budget asks for less polish, not for no answer.
    let search = &mut Budget::new(options.budget.max(Budget::DEFAULT));
    let mut solution = Solution {
        verdict: Verdict::NoGoal,
        commands: Vec::new(),
        optimal: false,
        endings: vec![],
    };
    let goal = options.goal_in(world)?.or_else(|| {
        let proof = Proof::new(world, None, search);
        let exits = proof.endings(world).map(|line| &world[line]);
        let exits = exits.filter(|line| line.destination == Destination::End(Ending::Exit));
        solution.endings = exits.filter_map(|line| line.room()).dedup().collect();
        let only = solution.endings.iter().copied().exactly_one().ok()?;
        proof
            .open_questions()
            .is_empty()
            .then_some(Goal { exit_from: Some(only), ..Goal::default() })
    });
    let Some(goal) = goal else { return Ok(solution) };
    let prover = Prover::new(world, goal, Detail::WhatChanges);
    let mut walkthrough = || -> Result<Option<(Vec<String>, bool)>, Unsettled> {
        let win = prover.first_win(options.seed, search)?;
        let Some((mut win, game)) = win.zip(prover.new_game(options.seed)) else { return Ok(None) };
        let optimal = prover.shorten(&game, &mut win, &mut Budget::new(options.budget));
        Ok(Some((win.commands, optimal)))
    };
    Ok(match walkthrough() {
        Err(_) if prover.is_faulty() => {
            return Err(Error(
                "this is a bug in advc: its own rules rejected the win that it found".into(),
            ));
        }
        Ok(Some((commands, optimal))) => {
            Solution { verdict: Verdict::Winnable, commands, optimal, ..solution }
        }
        Ok(None) => Solution { verdict: Verdict::Unwinnable, ..solution },
        Err(_) => Solution { verdict: Verdict::Undecided, ..solution },
    })
}
