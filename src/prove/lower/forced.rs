//! Which FORCED lines may loop, and how long a chain of them can be.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assign, Exit, Model, Rule, Test, Var};
use crate::game::FORCED_LIMIT;

pub(super) fn bound_chains(model: &mut Model) {
    let forced = || model.automatic().filter_map(|(room, rule)| Some((room?, rule)));
    let mut writes: FxHashMap<Var, Vec<Assign>> = FxHashMap::default();
    for &assign in forced().flat_map(|(_, rule)| &rule.assigns) {
        let known = writes.entry(assign.var()).or_default();
        if !known.iter().take(8).any(|&it| it == assign) {
            known.push(assign);
        }
    }
    let (mut graph, mut repeatable, mut once) = (DiGraphMap::<_, ()>::new(), Vec::new(), 0);
    for (room, rule) in forced() {
        let to = match rule.exit {
            Exit::Room(to) => to,
            Exit::Stay => room,
            Exit::End { .. } | Exit::Broken => continue,
        };
        if fires_once(rule, &writes) {
            once += 1;
        } else {
            graph.add_edge(room, to, ());
            repeatable.push((room, to, rule));
        }
    }
    let components = kosaraju_scc(&graph).into_iter().enumerate();
    let component: FxHashMap<_, _> =
        components.flat_map(|(at, rooms)| rooms.into_iter().map(move |it| (it, at))).collect();
    repeatable.retain(|(from, to, _)| component[from] == component[to]);
    let written: FxHashSet<Var> =
        repeatable.iter().flat_map(|it| &it.2.assigns).map(|it| it.var()).collect();
    // Between two lines that fire once, no room is met twice with the same values.
    let sizes = written.into_iter().map(|var| model[var].size as usize);
    let longest = sizes.fold((once + 1) * (graph.node_count() + 2), usize::saturating_mul);
    model.may_loop = repeatable.iter().filter_map(|it| it.2.line).collect();
    model.chains_are_short = longest <= FORCED_LIMIT;
}

/// Whether it spoils one of its own needs, which no FORCED line can meet again.
fn fires_once(rule: &Rule, writes: &FxHashMap<Var, Vec<Assign>>) -> bool {
    rule.test.conjuncts().iter().any(|part| {
        let Test::Within { var, low, high, holds } = *part else { return false };
        let spoils = |it: &Assign| matches!(*it, Assign::Set(_, value) if (low..=high).contains(&value) != holds);
        rule.assigns.iter().any(|assign| assign.var() == var) && writes[&var].iter().take(9).all(spoils) && writes[&var].len() < 9
    })
}
