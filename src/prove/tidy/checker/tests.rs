//! That true proofs are confirmed is tested with the whole prover. These see that false ones are not.

use std::collections::BTreeSet;

use super::{Certificate, confirm};
use crate::invariants::seeded_story;
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::{Exit, Model, Question, Rule, Test};
use crate::prove::search::graph::Graph;
use crate::prove::tidy::Tidying;
use crate::prove::{Budget, Detail, Findings, Goal, Marks, Prover, Questions};
use crate::world::World;

/// The small stories that are proved free, whatever is put down.
fn proofs() -> impl Iterator<Item = (World, Model, Certificate)> {
    let stories = std::env::var("ADVC_WORLDS").map_or(400, |count| count.parse().unwrap());
    (0..stories).map(seeded_story).filter_map(|world| {
        let (model, certificate) = prove(&world)?;
        assert!(is_confirmed(&model, &certificate));
        Some((world, model, certificate))
    })
}

fn prove(world: &World) -> Option<(Model, Certificate)> {
    let prover = Prover::new(world, Goal::of(world, BTreeSet::new())?, Detail::WhatChanges);
    let (game, budget) = (prover.new_game(0)?, &mut Budget::new(4_000_000));
    let mut findings = Findings::new(world, Questions::Safety, true);
    findings.decide(Some(prover.first_win(0, budget).ok()?.filter(|it| !it.commands.is_empty())?));
    let model =
        Model::new(world, &game.state, &Question { drops: true, ..prover.question() }, budget)
            .ok()?;
    let mut inquiry = Inquiry::new(&prover, &game, &model, &mut findings);
    let certificate =
        Tidying::new(&mut inquiry, 1_000_000, budget).ok()?.search(&mut inquiry, budget).ok()?;
    Some((model, certificate))
}

fn is_confirmed(model: &Model, certificate: &Certificate) -> bool {
    confirm(model, true, certificate, &mut Budget::unlimited()).is_ok()
}

fn can_always_be_won(world: &World, model: &Model) -> bool {
    let mut graph = Graph::new(model, Marks::new(world));
    graph.grow(|_| false, &mut Budget::unlimited()).unwrap();
    let winning = graph.winning();
    graph.played(false).states().all(|state| winning[state.index()])
}

/// The model with one slip in one rule, in each way.
fn spoilt(model: &Model) -> Vec<Model> {
    let slips: [fn(&mut Rule); 4] = [
        |rule| rule.exit = Exit::Stay,
        |rule| rule.exit = Exit::End { wins: false },
        |rule| rule.test = Test::constant(false),
        |rule| _ = rule.assigns.pop(),
    ];
    let with = |(at, slip): (usize, fn(&mut Rule))| {
        let mut model = model.clone();
        slip(model.rules_mut().nth(at).unwrap());
        model
    };
    itertools::iproduct!(0..model.rules().count(), slips).map(with).collect()
}

#[test]
fn no_proof_passes_for_a_game_that_has_been_given_a_trap() {
    let (mut trapped, mut confirmed) = (0, 0);
    for (world, model, certificate) in proofs() {
        for model in spoilt(&model) {
            let (is_free, is_confirmed) =
                (can_always_be_won(&world, &model), is_confirmed(&model, &certificate));
            assert!(is_free || !is_confirmed);
            trapped += usize::from(!is_free);
            confirmed += usize::from(is_confirmed);
        }
    }
    println!("{trapped} were given a trap, and {confirmed} were still confirmed");
    assert!(trapped > 100 && confirmed > 100, "{trapped} {confirmed}");
}

#[test]
fn a_proof_with_a_part_left_out_does_not_pass() {
    let omissions: [fn(&mut Certificate); 4] = [
        |it| it.chapters.clear(),
        |it| it.chapters.iter_mut().for_each(|chapter| _ = chapter.legs.pop()),
        |it| it.chapters.iter_mut().flat_map(|it| &mut it.legs).for_each(|leg| leg.claims.clear()),
        |it| it.chapters.iter_mut().flat_map(|it| &mut it.legs).for_each(|leg| _ = leg.cases.pop()),
    ];
    let mut count = 0;
    for (_, model, certificate) in proofs() {
        for omit in omissions {
            let mut partial = certificate.clone();
            omit(&mut partial);
            assert!(!is_confirmed(&model, &partial));
        }
        count += 1;
    }
    assert!(count > 20, "{count}");
}

#[test]
fn an_invariant_that_play_breaks_does_not_pass() {
    let mut count = 0;
    for (world, model, certificate) in proofs() {
        let mut graph = Graph::new(&model, Marks::new(&world));
        graph.grow(|_| false, &mut Budget::unlimited()).unwrap();
        let last = &graph.tree[graph.played(false).states().last().unwrap()];
        for at in 0..certificate.tables.len() {
            let mut narrower = certificate.clone();
            narrower.tables[at].rows.retain(|row| !super::cube::holds(&model, row, last));
            assert!(!is_confirmed(&model, &narrower));
            count += 1;
        }
    }
    assert!(count > 20, "{count}");
}
