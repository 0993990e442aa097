//! Which losses come of a clock's reaching its end: those that overtime would make good.

use itertools::Itertools;

use crate::prove::lower::{Clock, Model, MoveId, Outcome};
use crate::prove::relax::Relaxation;
use crate::prove::search::graph::Graph;
use crate::prove::{Budget, Marks, Unsettled};
use crate::world::{LineId, World};

/// Where the move leads in a model with overtime, and how. None if it is not open there.
fn step_with_overtime(
    extended: &Model,
    (before, id): (&[u64], MoveId),
    budget: &mut Budget,
) -> Result<Option<(Vec<u64>, Outcome)>, Unsettled> {
    if !extended.is_open(before, id) {
        return Ok(None);
    }
    let mut after = before.to_vec();
    let outcome = extended.step(&mut after, id, budget)?;
    Ok(Some((after, outcome)))
}

/// For each losing move, the clocks on which overtime would let it be won: one if that is enough,
/// else all, else none. It lists every state.
pub(super) fn run_out_by_listing(
    (world, model): (&World, &Model),
    losing: &[(&[u64], MoveId)],
    budget: &mut Budget,
) -> Result<Vec<Vec<Clock>>, Unsettled> {
    let all = model.clocks().collect_vec();
    let mut run_out = vec![Vec::new(); losing.len()];
    for clocks in all.chunks(1).chain((all.len() > 1).then_some(&all[..])) {
        let open = run_out.iter().positions(Vec::is_empty).collect_vec();
        if open.is_empty() {
            break;
        }
        let extended = model.with_overtime(clocks, budget)?;
        let (mut graph, mut roots) = (Graph::new(&extended, Marks::new(world)), Vec::new());
        for at in open {
            match step_with_overtime(&extended, losing[at], budget)? {
                Some((_, outcome)) if outcome.wins() => run_out[at] = clocks.into(),
                Some((after, outcome)) if outcome.goes_on() => {
                    roots.push((at, graph.add_root(&after, budget)?));
                }
                _ => {}
            }
        }
        graph.grow(|_| false, budget)?;
        let winning = graph.winning();
        for (at, _) in roots.into_iter().filter(|(_, root)| winning[root.index()]) {
            run_out[at] = clocks.into();
        }
    }
    Ok(run_out)
}

/// Whether the relaxation proves that the move loses even with overtime on the clock.
pub(super) fn loses_in_overtime(
    model: &Model,
    clock: Clock,
    losing: (&[u64], MoveId),
    budget: &mut Budget,
) -> Result<bool, Unsettled> {
    let extended = model.with_overtime(&[clock], budget)?;
    match step_with_overtime(&extended, losing, budget)? {
        Some((after, outcome)) if outcome.goes_on() => {
            Ok(!Relaxation::new(&extended, budget)?.may_win(&after, &[], budget)?)
        }
        _ => Ok(false),
    }
}

/// The lines that tell apart two values of a clock short of its end, by the elapsed time at which
/// they do. Those of a known `win` come first.
pub(super) fn deadlines(model: &Model, clock: Clock, win: &[LineId]) -> Vec<(u32, LineId)> {
    let lines = model.rules().filter_map(|rule| Some((rule.line?, clock.thresholds(&rule.test))));
    let deadlines = lines.flat_map(|(line, times)| times.into_iter().map(move |time| (time, line)));
    deadlines.sorted_by_key(|&(time, line)| (time, !win.contains(&line), line)).collect()
}

/// The line of the first deadline that is not before the `elapsed` time, or else of the last.
pub(super) fn next_deadline(deadlines: &[(u32, LineId)], elapsed: u32) -> Option<LineId> {
    let time = elapsed.min(deadlines.last()?.0);
    deadlines.iter().find(|it| it.0 >= time).map(|it| it.1)
}
