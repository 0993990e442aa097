//! Moves that cannot be a point of no return.
//!
//! A move is safe if, on all that is known about every player who can make it, there is a way
//! back, and nothing that it changed can hurt. What is known comes from the guards that were
//! passed on the way: a player who never drops a key still holds it.

use fixedbitset::FixedBitSet;

use crate::prove::locks::agenda::Agenda;
use crate::prove::locks::bound::relaxation::Relaxation;
use crate::prove::locks::reduce::task::{Edge, EdgeId, Position, Spot, Task, Term, bit};
use crate::prove::lower::Zone;
use crate::prove::{Budget, Unsettled};

/// Ways of arriving at a zone that are kept apart. More are merged into what they share.
const MOST_ARRIVALS: usize = 8;

/// Terms that are known to be true.
type Knowledge = FixedBitSet;

/// Takes the safe edges out of `suspects`, for as long as the budget lasts.
pub(crate) fn clear(
    task: &Task,
    start: &Position,
    relaxation: &Relaxation,
    drops: bool,
    suspects: &mut Vec<EdgeId>,
    budget: &mut Budget,
) {
    let Ok(arrivals) = arrivals(task, start, relaxation, drops, budget) else { return };
    let harm = Harm::new(task);
    suspects.retain(|&id| {
        let edge = &task[id];
        let mut is_safe = |known: &Knowledge| {
            budget.spend(task.variables.len())?;
            let mut known = known.clone();
            let terms = (0..task.variables.len())
                .flat_map(|variable| [(variable, true), (variable, false)]);
            known.extend(
                terms.filter(|&(v, holds)| !relaxation.may_be(edge.from, (v, !holds))).map(bit),
            );
            learn(&mut known, &edge.guard);
            if edge.transfer.is_some()
                || !edge.changes.iter().all(|&change| harm.is_none(edge, change))
            {
                return Ok(false);
            }
            learn(&mut known, &edge.changes);
            has_way_back(task, edge, &known, budget)
        };
        let mut able = arrivals[edge.from.index()].iter().filter(|known| !contradicts(known, edge));
        !able.all(|known| is_safe(known) == Ok(true))
    });
}

fn learn(known: &mut Knowledge, terms: &[Term]) {
    for &(variable, holds) in terms {
        known.insert(bit((variable, holds)));
        known.remove(bit((variable, !holds)));
    }
}

fn contradicts(known: &Knowledge, edge: &Edge) -> bool {
    edge.guard.iter().any(|&(variable, holds)| known[bit((variable, !holds))])
}

/// For each zone, bodies of knowledge of which at least one is true of any player there.
fn arrivals(
    task: &Task,
    start: &Position,
    relaxation: &Relaxation,
    drops: bool,
    budget: &mut Budget,
) -> Result<Vec<Vec<Knowledge>>, Unsettled> {
    let variables = 0..task.variables.len();
    let objects = variables.clone().filter(|&variable| task.variables[variable].is_object);
    // An absent object may have been picked up since, and with drops a held one put down.
    let mut fleeting = Knowledge::with_capacity(2 * variables.len());
    fleeting.extend(objects.flat_map(|object| [bit((object, false)), bit((object, drops))]));
    let mut first = Knowledge::with_capacity(2 * variables.len());
    first.extend(variables.filter(|&v| start.spots[v] == Spot::Held).map(|v| bit((v, true))));

    let mut arrivals: Vec<Vec<Knowledge>> = vec![Vec::new(); task.zones()];
    let mut agenda = Agenda::new(task.zones());
    let mut news = vec![(start.zone, first)];
    loop {
        for (zone, mut known) in news.drain(..) {
            known.difference_with(&fleeting);
            let old = &mut arrivals[zone.index()];
            if old.iter().any(|old| old.is_subset(&known)) {
                continue;
            }
            old.retain(|old| !known.is_subset(old));
            if old.len() == MOST_ARRIVALS {
                old.drain(..).for_each(|old| known.intersect_with(&old));
            }
            old.push(known);
            agenda.add(zone);
        }
        let Some(zone) = agenda.next() else { return Ok(arrivals) };
        for (_, edge) in task.edges_from(zone) {
            budget.spend(4 * task.set_cost() * arrivals[zone.index()].len())?;
            let Some(to) =
                edge.onward().filter(|_| relaxation.allows(edge) && (drops || !edge.is_drop()))
            else {
                continue;
            };
            for known in arrivals[zone.index()].iter().filter(|known| !contradicts(known, edge)) {
                let mut known = known.clone();
                for terms in [&edge.guard, edge.transfer.as_slice(), &edge.changes] {
                    learn(&mut known, terms);
                }
                news.push((to, known));
            }
        }
    }
}

/// Whether moves that are sure to be open lead from the end of `edge` to its start, or to a win.
fn has_way_back(
    task: &Task,
    edge: &Edge,
    known: &Knowledge,
    budget: &mut Budget,
) -> Result<bool, Unsettled> {
    let mut reached: indexmap::IndexSet<Zone, rustc_hash::FxBuildHasher> =
        edge.to.into_iter().collect();
    let mut next = 0;
    while let Some(&zone) = reached.get_index(next).filter(|_| !reached.contains(&edge.from)) {
        next += 1;
        budget.spend(4 + 2 * task.edges_from(zone).len())?;
        for (_, onward) in task.edges_from(zone) {
            if onward.transfer.is_some() || !onward.guard.iter().all(|&term| known[bit(term)]) {
                continue;
            }
            if onward.wanted {
                return Ok(true);
            }
            reached.extend(onward.to.filter(|_| onward.changes.is_empty()));
        }
    }
    Ok(reached.contains(&edge.from))
}

/// Which changes can never make a game harder to win.
struct Harm<'a> {
    task: &'a Task<'a>,
    /// The flag is wanted absent only by moves that unlock it.
    only_opens: Vec<bool>,
    ever_cleared: Vec<bool>,
    /// The flags that the object unlocks, or None if it has another use.
    unlocks: Vec<Option<Vec<usize>>>,
}

impl<'a> Harm<'a> {
    fn new(task: &'a Task<'a>) -> Self {
        let count = task.variables.len();
        let (mut only_opens, mut ever_cleared) = (vec![true; count], vec![false; count]);
        let mut unlocks = vec![Some(Vec::new()); count];
        for (_, edge) in task.edges() {
            let flag = unlocked_flag(task, edge);
            for &(variable, holds) in &edge.guard {
                only_opens[variable] &= holds || flag == Some(variable);
                match (flag, &mut unlocks[variable]) {
                    (Some(flag), Some(flags)) if holds => flags.push(flag),
                    (None, other_use) if holds => *other_use = None,
                    _ => {}
                }
            }
            edge.changes.iter().for_each(|&(variable, holds)| ever_cleared[variable] |= !holds);
        }
        Self { task, only_opens, ever_cleared, unlocks }
    }

    fn is_none(&self, edge: &Edge, (index, holds): Term) -> bool {
        let variable = &self.task.variables[index];
        let is_open_for_good =
            |&flag: &usize| edge.changes.contains(&(flag, true)) && !self.ever_cleared[flag];
        match (holds, variable.is_object) {
            (true, true) => !variable.hinders,
            (true, false) => self.only_opens[index],
            (false, false) => !variable.helps,
            (false, true) => {
                let is_spent = |flags: &Vec<usize>| flags.iter().all(is_open_for_good);
                !variable.is_watched && self.unlocks[index].as_ref().is_some_and(is_spent)
            }
        }
    }
}

/// The flag that `edge` sets, if all else that it does is to use things up. A player who has that
/// flag already loses nothing by being unable to make the move.
fn unlocked_flag(task: &Task, edge: &Edge) -> Option<usize> {
    let uses_up = |&&(variable, holds): &&Term| {
        !holds && task.variables[variable].is_object && !task.variables[variable].is_watched
    };
    let mut rest = edge.changes.iter().filter(|term| !uses_up(term));
    let stays = edge.to == Some(edge.from) && edge.transfer.is_none();
    match (rest.next(), rest.next()) {
        (Some(&(flag, true)), None) if stays && !task.variables[flag].is_object => Some(flag),
        _ => None,
    }
}
