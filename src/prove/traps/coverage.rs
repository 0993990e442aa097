//! For a game whose traps stay undecided: the ground that the hunt has covered, and what is in doubt.
//! None of it is a proof of anything.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::game::Action;
use crate::prove::lower::{Assign, Exit, Fact, Model, MoveId, Rule, Var};
use crate::world::{LineId, Name, Need, ObjectId, World};

/// A hunt is thorough after so many plays, if they fire so many of each hundred lines.
const ENOUGH_PLAYS: usize = 1000;
const ENOUGH_LINES: usize = 90;

/// Why a line may have no way back, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// An object that another line asks for.
    TakesAway(Name),
    Spends(Name),
    /// A flag that another line needs otherwise.
    ChangesForGood(Name),
    OneWay,
}

#[derive(Debug, Default)]
pub(crate) struct HuntCoverage {
    pub(crate) plays: usize,
    /// By their hashes.
    situations: FxHashSet<u64>,
    rooms: FxHashSet<u32>,
    /// The lines by which a command changes something, and whether a play has fired each.
    lines: FxHashMap<LineId, bool>,
    /// For each line, the one that stands for all its copies.
    originals: Vec<LineId>,
    pub(crate) doubts: Vec<(LineId, Doubt)>,
    /// The things that may be put down anywhere.
    pub(crate) strewn: Vec<ObjectId>,
    /// Those of the strewn that are proved to be retrievable.
    pub(crate) fetched: Vec<ObjectId>,
    /// Where the proof by tidying up found no way on.
    pub(crate) sticking_point: Vec<Need>,
}

impl HuntCoverage {
    pub(in crate::prove) fn new(world: &World, model: &Model) -> Self {
        let originals = world.first_copies();
        let deeds = model.moves.iter().filter(|it| !it.is_probe && !ends(&it.rule));
        let dropped = |action| if let Action::Drop(it) = action { Some(it) } else { None };
        Self {
            lines: deeds
                .filter_map(|it| Some((originals[it.action.line()?.index()], false)))
                .collect(),
            originals,
            doubts: doubts(model),
            strewn: model.moves.iter().filter_map(|it| dropped(it.action)).collect(),
            ..Self::default()
        }
    }

    /// A line that a known win fires is not worth an author's doubt.
    pub(in crate::prove) fn trust(&mut self, fired: &FxHashSet<LineId>) {
        let fired: FxHashSet<_> =
            fired.iter().filter_map(|line| self.originals.get(line.index())).collect();
        self.doubts.retain(|(line, _)| !fired.contains(&self.originals[line.index()]));
    }

    pub(in crate::prove) fn cover(&mut self, model: &Model, moves: &[MoveId], states: &[Vec<u64>]) {
        self.situations.extend(states.iter().map(|state| FxBuildHasher.hash_one(state)));
        self.rooms.extend(states.iter().map(|state| model.get(state, Var::PLAYER)));
        let fired =
            moves.iter().filter_map(|&id| self.originals.get(model[id].action.line()?.index()));
        self.lines.extend(fired.map(|&line| (line, true)));
    }

    pub(in crate::prove) fn note_fetched(&mut self, model: &Model, objects: &[Var]) {
        let object =
            |&var: &Var| if let Name::Object(it) = model[var].name? { Some(it) } else { None };
        self.fetched = objects.iter().filter_map(object).collect();
    }

    pub(in crate::prove) fn note_sticking_point(
        &mut self,
        world: &World,
        model: &Model,
        facts: &[Fact],
    ) {
        self.sticking_point = facts.iter().filter_map(|&fact| model.as_need(world, fact)).collect();
    }

    pub(crate) fn situations(&self) -> usize {
        self.situations.len()
    }

    pub(crate) fn rooms(&self) -> usize {
        self.rooms.len()
    }

    pub(crate) fn lines(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn untried_lines(&self) -> Vec<LineId> {
        self.lines.iter().filter(|it| !it.1).map(|it| *it.0).sorted().collect()
    }

    pub(crate) fn is_thorough(&self) -> bool {
        let tried = self.lines() - self.untried_lines().len();
        self.plays >= ENOUGH_PLAYS && 100 * tried >= ENOUGH_LINES * self.lines()
    }
}

fn ends(rule: &Rule) -> bool {
    matches!(rule.exit, Exit::End { .. })
}

fn doubts(model: &Model) -> Vec<(LineId, Doubt)> {
    let deeds = model.moves.iter().filter(|it| !it.is_probe).map(|it| (it.room, &it.rule));
    let rules = deeds.chain(model.automatic()).filter(|it| it.1.line.is_some()).collect_vec();
    let assigns: FxHashSet<Assign> = model.rules().flat_map(|it| &it.assigns).copied().collect();
    let ways: FxHashSet<_> = (rules.iter())
        .filter_map(|it| if let Exit::Room(to) = it.1.exit { Some((it.0?, to)) } else { None })
        .collect();
    let mut readers: FxHashMap<Var, Vec<&Rule>> = FxHashMap::default();
    for &(_, rule) in &rules {
        rule.test.each_variable(&model.dark, &mut |var| readers.entry(var).or_default().push(rule));
    }
    let mut harms = FxHashMap::default();
    // Whether it shuts out a line that does something else.
    let mut does_harm = |assign: Assign, value: u32| {
        *harms.entry(assign).or_insert_with(|| {
            let readers = readers.get(&assign.var()).into_iter().flatten();
            let shut = readers.filter(|it| model.given(&it.test, (assign.var(), value)).is_never());
            let (same, others): (Vec<&&Rule>, Vec<_>) =
                shut.partition(|it| it.assigns.contains(&assign));
            let is_thing = model[assign.var()].places.is_some();
            !others.is_empty() || (is_thing && same.iter().unique_by(|it| &it.assigns).count() > 1)
        })
    };
    let may_be_held =
        |var: Var| model[var].places.as_ref().is_some_and(|it| it[model.held as usize]);
    let is_a_tally = |var: Var| model.tallies.iter().any(|it| it.counter == var && it.rises);
    let mut doubts = Vec::new();
    for &(room, rule) in rules.iter().filter(|it| !ends(it.1)) {
        let by_effect =
            rule.assigns.iter().find_map(|&assign| match (assign, model[assign.var()].name?) {
                (Assign::Set(_, place), name @ Name::Object(_))
                    if place > model.held && may_be_held(assign.var()) =>
                {
                    does_harm(assign, place).then_some(Doubt::TakesAway(name))
                }
                (Assign::Add(var, ..0), name) if !model.is_timer(var) && !is_a_tally(var) => {
                    Some(Doubt::Spends(name))
                }
                (Assign::Set(var, value), name @ Name::Flag(_))
                    if !assigns.contains(&Assign::Set(var, 1 - value)) =>
                {
                    does_harm(assign, value).then_some(Doubt::ChangesForGood(name))
                }
                _ => None,
            });
        let is_one_way = matches!((room, rule.exit), (Some(from), Exit::Room(to))
            if !ways.contains(&(to, from)) && model.forced[from.index()].is_empty());
        doubts.extend(rule.line.zip(by_effect.or(is_one_way.then_some(Doubt::OneWay))));
    }
    doubts.sort_by_key(|(_, doubt)| match doubt {
        Doubt::TakesAway(_) => 0,
        Doubt::Spends(_) => 1,
        Doubt::ChangesForGood(_) => 2,
        Doubt::OneWay => 3,
    });
    doubts
}
