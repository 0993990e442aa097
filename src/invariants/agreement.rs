//! The prover against the exhaustive search.

use std::collections::BTreeSet;

use super::oracle::{Crossing, Oracle, Prompt};
use super::small_world::small_world;
use crate::check::Proof;
use crate::prove::{Budget, Detail, Mark, Prover};
use crate::transcript::{self, Coverage};
use crate::world::World;
use crate::{Ending, Game, Options, Verdict};

/// On the small world that `bytes` describe, the verdict, every finding, every witness and the
/// shortest length are those of the exhaustive search.
pub fn prover(bytes: &[u8]) {
    compare(bytes);
}

/// Returns whether the world can be won, and whether it has a trap.
pub(super) fn compare(bytes: &[u8]) -> (bool, bool) {
    let small = small_world(bytes);
    let world = &World::parse("small", &small.rooms, &small.objects, "");
    let options = &Options { goal: small.goal.clone(), ..Options::default() };
    let goal = options.goal_in(world).ok().flatten().expect("there is a WIN line");
    let oracle = &Oracle::new(world, world.start.expect("there are rooms"), goal.room);
    let shown = &format!("goal {:?} in\n{}{}", small.goal, small.rooms, small.objects);
    let shortest = oracle.shortest_win();
    let verdict = if shortest.is_some() { Verdict::Winnable } else { Verdict::Unwinnable };

    for (shortcuts, drops) in [(true, false), (true, true), (false, false), (false, true)] {
        let shown = &format!("shortcuts {shortcuts}, drops {drops}, {shown}");
        let budget = &mut Budget::new(Budget::DEFAULT);
        let mut prover = Prover::new(world, goal, Detail::WhatChanges, budget).expect(shown);
        prover.shortcuts = shortcuts;
        let proof = Proof::by(&prover, world, Some(goal), drops, budget);
        assert_eq!((proof.verdict, proof.open_questions()), (verdict, vec![]), "{shown}");
        assert_same_findings(world, &proof, oracle, drops, shown);
    }

    // Starved of budget, it may give up but never errs.
    let starved = Proof::new(
        world,
        Some(goal),
        false,
        &mut Budget::new(8 * bytes.iter().take(4).map(|&it| u64::from(it)).sum::<u64>()),
    );
    assert!([verdict, Verdict::Undecided].contains(&starved.verdict), "{shown}");
    assert!(oracle.entered.iter().all(|&room| !starved.rules_out(Mark::Entered(room))), "{shown}");
    let is_silent = starved.traps.is_empty() && starved.open_questions().is_empty();
    assert!(!is_silent || oracle.traps(false).is_empty(), "{shown}");

    let solution = crate::solve(world, options).expect(shown);
    let length = solution.optimal.then_some(solution.commands.len());
    assert_eq!((solution.verdict, length), (verdict, shortest), "{shown}");
    if shortest.is_some() {
        let game = played(world, &solution.commands);
        let has_entered = goal.room.is_some_and(|room| game.state().has_visited(room));
        assert!(has_entered || game.ending() == Some(Ending::Won), "{shown}");
    }
    let mut coverage = Coverage::new(world);
    if transcript::generate(world, &mut coverage).is_ok() {
        let covered = world.line_ids().filter(|&line| coverage.has_line(line));
        assert_eq!(covered.collect::<BTreeSet<_>>(), oracle.fired, "{shown}");
    }
    super::assert_printable(&crate::check(world, options).expect(shown).to_string());
    (shortest.is_some(), !oracle.traps(false).is_empty())
}

fn assert_same_findings(world: &World, proof: &Proof, oracle: &Oracle, drops: bool, shown: &str) {
    let rooms = world.places().map(|it| (Mark::Entered(it), oracle.entered.contains(&it)));
    let objects = world.object_ids().map(|it| (Mark::Held(it), oracle.held.contains(&it)));
    let loops = world.line_ids().map(|it| (Mark::Looped(it), oracle.loops.contains(&it)));
    let endings = proof.endings(world).map(|it| (Mark::Fired(it), oracle.fired.contains(&it)));
    for (mark, is_made) in rooms.chain(objects).chain(loops).chain(endings) {
        assert_eq!(
            (proof.reaches(mark), proof.rules_out(mark)),
            (is_made, !is_made),
            "{mark:?}, {shown}"
        );
    }
    for (_, commands) in &proof.loops {
        let commands = commands.as_ref().expect(shown);
        assert!(
            commands.is_empty() || played(world, commands).read().contains("never ends"),
            "{shown}"
        );
    }
    let mut crossings = BTreeSet::new();
    for trap in &proof.traps {
        let commands = &trap.witness.commands;
        let [before, after] = [1, 0].map(|less| prompt(world, &commands[..commands.len() - less]));
        assert!(
            oracle.can_win_from(&before) && !oracle.can_win_from(&after),
            "{commands:?}, {shown}"
        );
        assert!(
            drops || !commands.iter().any(|it| it.starts_with("DROP")),
            "{commands:?}, {shown}"
        );
        crossings.extend(trap.crossing().1.map(|action| Crossing::new(world, before.0, action)));
    }
    assert_eq!(crossings, oracle.traps(drops), "{shown}");
}

fn played<'w>(world: &'w World, commands: &[String]) -> Game<'w> {
    let mut game = Game::new(world, &Options::default()).expect("a witness starts at a prompt");
    commands.iter().for_each(|command| game.enter(command));
    game
}

fn prompt(world: &World, commands: &[String]) -> Prompt {
    let game = played(world, commands);
    (game.state().room(), game.state().places().to_vec())
}
