//! Counters that only count things: treasures banked, puzzles solved, candles left to light.
//!
//! A line is an award if it steps the counter while it makes true a fact that its own needs rule out.
//! If every line that steps it that way is an award, and whatever can undo such a fact takes the
//! points back, then the counter gains no more than the points of the facts that become true. A line
//! that undoes one for nothing allows that award once more for each time that it can fire.

use itertools::Itertools;

use super::{Assign, Exit, Fact, Model, Rule, Test, Var};
use crate::prove::{Budget, Unsettled};
use crate::world::{LineId, Name, RoomId};

/// How long a chain of trades may be, and the most that may go into following one.
const LONGEST_CHAIN: usize = 12;
const FOR_A_CHAIN: u64 = 200_000;

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) counter: Var,
    /// Otherwise the awards count it down.
    pub(crate) rises: bool,
    pub(crate) awards: Vec<Award>,
}

#[derive(Clone, Debug)]
pub(crate) struct Award {
    /// Holds while it has been given.
    pub(crate) fact: Fact,
    pub(crate) points: u32,
    pub(crate) lines: Vec<LineId>,
    can_be_undone: bool,
    /// For each of these that holds, a line can undo it once for nothing: the opal is yet to be found.
    renewals: Vec<Test>,
}

impl Award {
    pub(crate) fn may_be_renewed(&self) -> bool {
        !self.renewals.is_empty()
    }
}

impl Tally {
    /// How far a value of the counter lies in the direction of the awards.
    pub(crate) fn progress(&self, model: &Model, value: u32) -> u32 {
        if self.rises { value } else { model[self.counter].size - 1 - value }
    }

    /// The progress that play from `state` cannot pass, if it wins no award but those that `may_win`.
    pub(crate) fn ceiling(
        &self,
        model: &Model,
        state: &[u64],
        may_win: impl Fn(usize) -> bool,
    ) -> u32 {
        let (mut returnable, mut to_come) = (0, 0);
        for (at, award) in self.awards.iter().enumerate() {
            let is_given = model.get(state, award.fact.0) == award.fact.1;
            let renewals = award.renewals.iter().filter(|it| model.holds(it, state)).count() as u32;
            if may_win(at) {
                to_come += award.points * (u32::from(!is_given) + renewals);
            }
            if is_given && award.can_be_undone {
                returnable += award.points;
            }
        }
        // Points that are taken back at the counter's bound cost nothing, and can be won again.
        self.progress(model, model.get(state, self.counter)).max(returnable).saturating_add(to_come)
    }
}

/// A rule, and the one room where it fires, if there is just one.
type Sited<'m> = (Option<RoomId>, &'m Rule);

type Writers<'a, 'm> = &'a dyn Fn(Var) -> &'m [Sited<'m>];

/// What a line does as it ends the game opens no door, so those are left out.
fn rules(model: &Model) -> impl Iterator<Item = Sited<'_>> {
    let rules = model.moves.iter().map(|each| (each.room, &each.rule)).chain(model.automatic());
    rules.filter(|(_, rule)| !matches!(rule.exit, Exit::End { .. }))
}

pub(super) fn find(model: &Model, budget: &mut Budget) -> Result<Vec<Tally>, Unsettled> {
    let writers = rules(model)
        .flat_map(|sited| {
            sited.1.assigns.iter().map(|it| it.var()).unique().map(move |it| (it, sited))
        })
        .into_group_map();
    let mut tallies = Vec::new();
    for counter in model.live().filter(|&var| matches!(model[var].name, Some(Name::Counter(_)))) {
        for rises in [true, false] {
            let writers_of = |var: Var| writers.get(&var).map_or(&[][..], Vec::as_slice);
            let awards = awards(model, (counter, rises), &writers_of, budget)?;
            tallies.extend(awards.map(|awards| Tally { counter, rises, awards }));
        }
    }
    Ok(tallies)
}

/// None unless there are awards, and nothing else steps the counter that way.
fn awards<'m>(
    model: &Model,
    (counter, rises): (Var, bool),
    writers_of: Writers<'_, 'm>,
    budget: &mut Budget,
) -> Result<Option<Vec<Award>>, Unsettled> {
    let gain = |rule: &Rule| gain(rule, counter, rises);
    let mut awards: Vec<Award> = Vec::new();
    for &(room, rule) in writers_of(counter) {
        let (Some(points), Some(line)) = (gain(rule), rule.line) else { return Ok(None) };
        if points <= 0 {
            continue;
        }
        let mut candidates = Vec::new();
        for fact in made_true(rule, room).filter(|&fact| excludes(model, (room, rule), fact)) {
            budget.spend(8 * writers_of(fact.0).len())?;
            let undoers =
                writers_of(fact.0).iter().filter(|&&it| may_undo(model, writers_of, it, fact));
            let (paid, unpaid): (Vec<&Sited>, Vec<_>) =
                undoers.partition(|it| gain(it.1).is_some_and(|gain| gain <= -points));
            let mut renewals = Some(Vec::new());
            for &&undoer in &unpaid {
                let Some(known) = &mut renewals else { break };
                match budget
                    .attempt(FOR_A_CHAIN, |it| {
                        chances(model, writers_of, undoer, &mut Vec::new(), it)
                    })?
                    .flatten()
                {
                    Some(more) => known.extend(more),
                    None => renewals = None,
                }
            }
            if let Some(renewals) = renewals {
                let makers =
                    writers_of(fact.0).iter().filter(|it| made_true(it.1, it.0).contains(&fact));
                let (points, lines, can_be_undone) = (points as u32, vec![line], !paid.is_empty());
                let rank = (renewals.len(), makers.count());
                candidates.push((rank, Award { fact, points, lines, can_be_undone, renewals }));
            }
        }
        // The fact that fewest other lines bring about says most.
        let Some((_, new)) = candidates.into_iter().min_by_key(|it| it.0) else { return Ok(None) };
        match awards.iter_mut().find(|award| award.fact == new.fact) {
            // What pays for the lesser award may not pay for the greater.
            Some(award)
                if award.points != new.points && (award.can_be_undone || new.can_be_undone) =>
            {
                return Ok(None);
            }
            Some(award) => {
                award.points = award.points.max(new.points);
                award.lines.push(line);
            }
            None => awards.push(new),
        }
    }
    // One line may undo several awards at once.
    let pays_for_all = |&sited: &Sited| {
        let undone = awards
            .iter()
            .filter(|it| it.can_be_undone && may_undo(model, writers_of, sited, it.fact));
        let owed: i64 = undone.map(|award| i64::from(award.points)).sum();
        owed == 0 || gain(sited.1).is_some_and(|gain| gain <= -owed)
    };
    budget.spend(writers_of(counter).len() * awards.len())?;
    let is_sound = writers_of(counter).iter().all(pays_for_all);
    Ok(Some(awards).filter(|awards| is_sound && !awards.is_empty()))
}

/// What a rule adds in the tally's direction. None if it sets the counter, or steps it twice.
fn gain(rule: &Rule, counter: Var, rises: bool) -> Option<i64> {
    match rule.assigns.iter().filter(|it| it.var() == counter).at_most_one().ok()? {
        None => Some(0),
        Some(&Assign::Add(_, amount)) => {
            Some(if rises { amount.into() } else { -i64::from(amount) })
        }
        Some(_) => None,
    }
}

fn made_true(rule: &Rule, room: Option<RoomId>) -> impl Iterator<Item = Fact> {
    let last = rule.assigns.iter().rev().unique_by(|assign| assign.var());
    last.filter_map(move |&assign| match assign {
        Assign::Set(var, value) => Some((var, value)),
        Assign::Copy(var, Var::PLAYER) => Some((var, room?.index() as u32)),
        _ => None,
    })
}

fn may_undo(model: &Model, writers_of: Writers, sited @ (room, rule): Sited, fact: Fact) -> bool {
    rule.assigns.iter().any(|assign| assign.var() == fact.0)
        && !made_true(rule, room).contains(&fact)
        && !excludes(model, sited, fact)
        && !comes_first(model, writers_of, rule, fact)
}

/// Whether the rule makes a need false.
fn spoils(rule: &Rule, need: &Test) -> bool {
    let Test::Within { var, low, high, holds } = *need else { return false };
    made_true(rule, None).any(|it| it.0 == var && (low..=high).contains(&it.1) != holds)
}

/// A need of the rule that it spoils and nothing restores, so that it fires only once.
fn latch<'r>(writers_of: Writers, rule: &'r Rule) -> Option<&'r Test> {
    rule.test.conjuncts().iter().find(|&need| match *need {
        Test::Within { var, .. } => {
            spoils(rule, need) && writers_of(var).iter().all(|it| spoils(it.1, need))
        }
        _ => false,
    })
}

/// Tests such that the rule can fire no more often than so many of them hold. Each firing uses
/// something up, which is there now or must be given back by a rule that has few chances itself.
/// `chain` has the variables that are being asked about already.
fn chances(
    model: &Model,
    writers_of: Writers,
    sited @ (room, rule): Sited,
    chain: &mut Vec<Var>,
    budget: &mut Budget,
) -> Result<Option<Vec<Test>>, Unsettled> {
    let spoilt = rule.test.conjuncts().iter().filter(|need| spoils(rule, need)).cloned();
    let is_used_up = |&fact: &Fact| {
        model[fact.0].places.is_some() && fact.1 == model.nowhere() && excludes(model, sited, fact)
    };
    let in_play = made_true(rule, None)
        .filter(is_used_up)
        .map(|(var, nowhere)| Test::is(var, nowhere).negated());
    'tokens: for token in spoilt.chain(in_play) {
        let Test::Within { var, low, high, holds } = token else { continue };
        if chain.contains(&var) || chain.len() == LONGEST_CHAIN {
            continue;
        }
        budget.spend(8 * writers_of(var).len())?;
        let mut tests = vec![token.clone()];
        for &restorer in writers_of(var).iter().filter(|it| !spoils(it.1, &token)) {
            let needs_it_too = !holds && low == high && excludes(model, restorer, (var, low));
            if needs_it_too || seals_off(model, writers_of, restorer.1, room, budget)? {
                continue;
            }
            chain.push(var);
            let more = chances(model, writers_of, restorer, chain, budget)?;
            chain.pop();
            match more {
                Some(more) => tests.extend(more),
                None => continue 'tokens,
            }
        }
        return Ok(Some(tests));
    }
    Ok(None)
}

/// Whether the rule leads the player away, and changes something for good that bars every way to `room`.
fn seals_off(
    model: &Model,
    writers_of: Writers,
    rule: &Rule,
    room: Option<RoomId>,
    budget: &mut Budget,
) -> Result<bool, Unsettled> {
    let (Exit::Room(from), Some(room)) = (rule.exit, room) else { return Ok(false) };
    let is_for_good =
        |fact: &Fact| writers_of(fact.0).iter().all(|it| made_true(it.1, None).contains(fact));
    let facts = made_true(rule, None).filter(is_for_good).collect_vec();
    budget.spend(8 * facts.len() * model.moves.len())?;
    let way = |(at, rule): Sited| match rule.exit {
        Exit::Room(to) if !facts.iter().any(|&it| model.given(&rule.test, it).is_never()) => {
            Some((at, to))
        }
        _ => None,
    };
    if facts.is_empty() {
        return Ok(false);
    }
    let mut ways = rules(model).filter_map(way).into_group_map();
    let mut ahead = [vec![from], ways.remove(&None).unwrap_or_default()].concat();
    while let Some(next) = ahead.pop() {
        if next == room {
            return Ok(false);
        }
        ahead.extend(ways.remove(&Some(next)).into_iter().flatten());
    }
    Ok(true)
}

/// Whether the rule fires only once, and before the fact can hold: the nugget is dug up, then banked.
fn comes_first(model: &Model, writers_of: Writers, rule: &Rule, (var, value): Fact) -> bool {
    let Some(need @ &Test::Within { var: latch, .. }) = latch(writers_of, rule) else {
        return false;
    };
    let start = (var, model[var].start);
    let waits = |&it: &Sited| spoils(it.1, need) || excludes(model, it, start);
    model.given(need, (latch, model[latch].start)).is_never()
        || (start.1 != value && writers_of(var).iter().all(waits))
}

/// Whether the rule surely cannot fire while the fact holds.
fn excludes(model: &Model, (room, rule): Sited, fact: Fact) -> bool {
    let mut test = model.given(&rule.test, fact);
    let asked = test.conjuncts().iter().find_map(|part| part.sole_value_of(Var::PLAYER));
    if let Some(room) = room.map(|room| room.index() as u32).or(asked) {
        test = model.given(&test.in_room(room, &model.dark), fact);
    }
    test.is_never()
}

impl Model {
    /// What is left of `test` while the fact holds.
    pub(crate) fn given(&self, test: &Test, (known, value): Fact) -> Test {
        let is_held = self[known].places.is_some() && value == self.held;
        let fills_a_hand = || is_held && !self.variables.iter().any(|it| it.is_worn);
        let beside = |other: Var, holds: bool| match &self[other].places {
            Some(places) if !places[value as usize] => Test::constant(!holds),
            _ => Test::Within { var: other, low: value, high: value, holds },
        };
        test.with_leaves(&|leaf| match *leaf {
            Test::Within { var, low, high, holds } if var == known => {
                Test::constant((low..=high).contains(&value) == holds)
            }
            Test::Within { var: Var::CARRIED, low: 0, high: 0, holds } if fills_a_hand() => {
                Test::constant(!holds)
            }
            Test::Same { a, b, holds } if a == known => beside(b, holds),
            Test::Same { a, b, holds } if b == known => beside(a, holds),
            _ => leaf.clone(),
        })
    }
}
