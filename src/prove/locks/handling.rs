//! Fits the fewest TAKEs and DROPs into a list of moves.
//!
//! Once the moves are fixed, each guard speaks of each object by itself, so the objects are
//! independent and each is a small shortest-path problem over time.

use rustc_hash::FxHashMap;

use crate::prove::locks::reduce::task::{EdgeId, Position, Spot, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Take(usize),
    Drop(usize),
    Go(EdgeId),
}

/// A way of handling one object so far: its length, and its last step in the log.
#[derive(Clone, Copy)]
struct Way {
    length: u32,
    last: Option<usize>,
}

/// The steps that make `edges` playable from `start`. If `end` is given, everything is there
/// just before the last edge. The error is a variable that cannot be made to fit.
pub(crate) fn fit(
    task: &Task,
    start: &Position,
    edges: &[EdgeId],
    end: Option<&[Spot]>,
    may_drop: bool,
) -> Result<Vec<Step>, usize> {
    let mut timed: Vec<(usize, Step)> =
        edges.iter().map(|&edge| Step::Go(edge)).enumerate().collect();
    for (variable, &spot) in start.spots.iter().enumerate() {
        let wanted = end.map(|end| end[variable]);
        let worth_dropping = may_drop
            && (wanted.is_some()
                || edges.iter().any(|&edge| {
                    task[edge].guard.contains(&(variable, false))
                        || task.variables[variable].is_watched
                }));
        let mut ways = FxHashMap::from_iter([(spot, Way { length: 0, last: None })]);
        let mut log: Vec<(usize, Step, Option<usize>)> = Vec::new();
        for (time, &id) in edges.iter().enumerate() {
            let (edge, here) = (&task[id], Spot::At(task[id].from));
            if task.is_loose(variable, edge.from) {
                // Of two equal ways, take early and drop late, as a person would.
                let take = (here, Spot::Held, Step::Take(variable), 1);
                let drop = (Spot::Held, here, Step::Drop(variable), 0);
                for (from, to, step, margin) in
                    [take].into_iter().chain(worth_dropping.then_some(drop))
                {
                    if let Some(&Way { length, last }) = ways.get(&from)
                        && ways.get(&to).is_none_or(|old| length + margin < old.length)
                    {
                        ways.insert(to, Way { length: length + 1, last: Some(log.len()) });
                        log.push((time, step, last));
                    }
                }
            }
            let mut keep_only = |spot: Spot, becomes: Spot| {
                ways = ways.get(&spot).map(|&way| (becomes, way)).into_iter().collect();
            };
            if let Some(spot) = wanted.filter(|_| time + 1 == edges.len()) {
                keep_only(spot, spot);
            }
            if let Some((_, before, after)) = edge.transfer_spots().filter(|t| t.0 == variable) {
                keep_only(before, after);
            }
            match edge.guard.iter().find(|term| term.0 == variable) {
                Some((_, true)) => keep_only(Spot::Held, Spot::Held),
                Some((_, false)) => _ = ways.remove(&Spot::Held),
                None => {}
            }
            if let Some(&(_, holds)) = edge.changes.iter().find(|term| term.0 == variable) {
                let spot = Spot::after_change(holds);
                ways = best(&ways).map(|way| (spot, way)).into_iter().collect();
            }
        }
        let way = best(&ways).ok_or(variable)?;
        let back = std::iter::successors(way.last, |&at| log[at].2);
        timed.extend(back.map(|at| (log[at].0, log[at].1)));
    }
    timed.sort_unstable();
    Ok(timed.into_iter().map(|(_, step)| step).collect())
}

fn best(ways: &FxHashMap<Spot, Way>) -> Option<Way> {
    ways.values().copied().min_by_key(|way| (way.length, std::cmp::Reverse(way.last)))
}

/// Where `steps` lead. The last move of a game leaves the player where it was made.
pub(crate) fn outcome(task: &Task, start: &Position, steps: &[Step]) -> Position {
    let mut position = start.clone();
    for &step in steps {
        match step {
            Step::Take(variable) => position.spots[variable] = Spot::Held,
            Step::Drop(variable) => position.spots[variable] = Spot::At(position.zone),
            Step::Go(edge) => {
                task[edge].apply(&mut position.spots);
                position.zone = task[edge].to.unwrap_or(position.zone);
            }
        }
    }
    position
}
