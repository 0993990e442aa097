//! Which feature of a game keeps its traps undecided. It is found out by trial: the game is proved
//! again without each.

use itertools::Itertools;

use super::proof::{Proof, Traps};
use crate::prove::{Budget, Detail, Findings, Goal, Prover, Search};
use crate::text::{self, brief, count};
use crate::world::{Effect, Name, Trigger, World};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Feature {
    /// Counting every drop.
    Drops,
    CarryingLimit,
    Clocks,
}

pub(super) struct Hardness<'a> {
    world: &'a World,
    findings: &'a Findings,
    drops: bool,
}

impl<'a> Hardness<'a> {
    pub(super) fn new(world: &'a World, findings: &'a Findings, drops: bool) -> Self {
        Self { world, findings, drops }
    }

    fn features(&self) -> Vec<Feature> {
        let is_strewn = !self.findings.ground.strewn.is_empty();
        let all = [
            (Feature::Drops, is_strewn && self.drops),
            (Feature::CarryingLimit, is_strewn && self.world.story.carry.is_some()),
            (Feature::Clocks, !self.findings.ground.clocks.is_empty()),
        ];
        all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    fn title(&self, feature: Feature) -> String {
        let clocks = self.findings.ground.clocks.iter().map(|&it| brief(self.world.spelling(it)));
        match feature {
            Feature::Drops => "`--drops`".into(),
            Feature::CarryingLimit => "the carrying limit".into(),
            Feature::Clocks => format!("the ticking of {}", text::and_list(clocks)),
        }
    }

    /// What makes it hard, and what would settle it.
    pub(super) fn sentences(&self, goal: &Option<Goal>, budget: &mut Budget) -> Vec<String> {
        let (world, features) = (self.world, self.features());
        let reason = |&feature: &Feature| match feature {
            Feature::Clocks => format!("{}, which multiplies every situation", self.title(feature)),
            _ => format!(
                "{}, by which {} may be left in any of {}",
                self.title(feature),
                count(self.findings.ground.strewn.len(), "thing"),
                count(world.places().count(), "room")
            ),
        };
        if features.is_empty() {
            let (flags, counters) = (world.flags.len(), world.counters.len());
            let parts = [
                count(world.objects.len(), "object"),
                count(flags, "flag"),
                count(counters, "counter"),
            ];
            return vec![format!(
                "what makes it hard: {} can be combined in too many ways; a puzzle that is checked in a world of its own may be settled",
                text::and_list(parts)
            )];
        }
        let hard = format!("what makes it hard: {}", features.iter().map(reason).join("; and "));
        if budget.left() == 0 {
            return vec![hard];
        }
        let mut trials = features.iter().map(|&it| vec![it]).chain([features.clone()]).dedup();
        let share = budget.left() / (features.len() as u64 + 1);
        let settled = trials.find_map(|without| {
            let traps =
                budget.at_most(share, |budget| self.prove_without(&without, goal, budget))?;
            let titles = text::and_list(without.iter().map(|&it| self.title(it)));
            let result = match traps {
                Traps::None => "it is proved that nobody can get stuck",
                _ => "every trap is found",
            };
            Some(format!("what would settle it: without {titles}, {result}"))
        });
        let unsettled = || {
            let titles = text::and_list(features.iter().map(|&it| self.title(it)));
            format!(
                "a quick trial without {titles} did not settle it either; checking a part of the game by itself may"
            )
        };
        vec![hard, settled.unwrap_or_else(unsettled)]
    }

    /// None unless the simpler game can be won, and all its traps are known.
    fn prove_without(
        &self,
        features: &[Feature],
        goal: &Option<Goal>,
        budget: &mut Budget,
    ) -> Option<Traps> {
        let mut world = self.world.clone();
        if features.contains(&Feature::CarryingLimit) {
            world.story.carry = None;
        }
        if features.contains(&Feature::Clocks) {
            let ticks = |effect: &Effect| matches!(*effect, Effect::Add(it, _) if self.findings.ground.clocks.contains(&Name::Counter(it)));
            for line in world.lines.iter_mut().filter(|it| it.trigger == Trigger::EachTurn) {
                line.effects = line.effects.iter().copied().filter(|it| !ticks(it)).collect();
            }
        }
        let drops = self.drops && !features.contains(&Feature::Drops);
        world.plays.extend(self.findings.win.iter().map(|win| win.actions().collect()));
        let mut prover = Prover::new(&world, goal.clone()?, Detail::WhatChanges);
        prover.searches = &[Search::List, Search::Pursue, Search::Tidy, Search::Symbolic];
        let proof = Proof::by(&prover, true, drops, budget);
        proof.traps().filter(|_| proof.findings.has_every_trap)
    }
}
