//! Zones: rooms between which a player can surely go, and come back with all else as it was.
//!
//! A thing that was put down in a zone can be fetched from anywhere in it. The way there may have
//! doors, since whoever has been behind one left it open, and tides, since those can be waited out.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::Action;
use crate::prove::lower::{Assign, Exit, Model, MoveId, Rule, Test, Var};
use crate::prove::search::tree::{StateId, Tree};
use crate::prove::{Budget, Unsettled, Unsuited};
use crate::world::Name;

/// Neither a longer cycle nor a longer chain of FORCED moves is looked into.
const LONGEST_CYCLE: usize = 600;
const LONGEST_CHAIN: usize = 64;

pub(super) struct Membership {
    /// The room that stands for the zone.
    pub(super) hub: u32,
    /// The objects that TAKE may fail to get here.
    pub(super) stuck: FxHashSet<Var>,
}

/// One for each room. Empty if the passing of time does more than go round.
pub(super) fn zones(model: &Model, budget: &mut Budget) -> Result<Vec<Membership>, Unsettled> {
    let cycling = cycling_rules(model);
    let clockwork =
        model.each_turn.iter().zip(&cycling).filter(|it| *it.1).map(|it| it.0).collect_vec();
    let Some(moments) = moments(model, &clockwork) else { return Ok(Vec::new()) };
    let opened = opened_on_the_way(model, budget)?;
    let (mut zones, mut hubs) = (
        (0..model.held).map(|hub| Membership { hub, stuck: FxHashSet::default() }).collect_vec(),
        Vec::new(),
    );
    let rooms = model.classes(Var::PLAYER, true).into_iter().map(|(room, _)| room);
    for room in rooms.sorted_by_key(|&room| opened[room as usize].len()) {
        let mut known = FixedBitSet::with_capacity(model.variables.len());
        known.extend(
            clockwork.iter().flat_map(|rule| &rule.assigns).map(|assign| assign.var().index()),
        );
        known.extend(
            opened[room as usize].iter().map(|&(var, _)| var.index()).chain([Var::PLAYER.index()]),
        );
        let sure = Certainty { model, known };
        let at = |place: u32, moment: &[u64]| {
            let mut state = moment.to_vec();
            opened[room as usize]
                .iter()
                .chain(&[(Var::PLAYER, place)])
                .for_each(|&(var, value)| model.put(&mut state, var, value));
            state
        };
        budget.spend(moments.len() * (model.moves.len() + model.each_turn.len()) / 8)?;
        if !moments.iter().all(|moment| sure.is_calm(&at(room, moment))) {
            continue;
        }
        let mut joined = None;
        let reached = sure.rooms_reached(&at(room, &moments[0]), budget)?;
        for &hub in hubs.iter().filter(|hub| reached.contains(*hub)) {
            if joined.is_none()
                && sure.rooms_reached(&at(hub, &moments[0]), budget)?.contains(&room)
            {
                joined = Some(hub);
            }
        }
        let stuck =
            moments.iter().flat_map(|moment| sure.stuck_objects(&at(room, moment))).collect();
        zones[room as usize] = Membership { hub: joined.unwrap_or(room), stuck };
        hubs.extend(joined.is_none().then_some(room));
    }
    Ok(zones)
}

/// Which EACH_TURN rules make a clockwork of their own: they alone write all that they touch.
fn cycling_rules(model: &Model) -> Vec<bool> {
    let mut cycling: Vec<bool> =
        model.each_turn.iter().map(|rule| rule.exit == Exit::Stay).collect();
    loop {
        let others = model.each_turn.iter().zip(&cycling).filter(|it| !it.1).map(|it| it.0);
        let others = others
            .chain(model.moves.iter().map(|each| &each.rule))
            .chain(model.forced.iter().flatten());
        let mut foreign: FxHashSet<Var> =
            others.flat_map(|rule| &rule.assigns).map(|assign| assign.var()).collect();
        foreign.extend([Var::PLAYER, Var::CARRIED]);
        let is_own = |rule: &Rule| {
            let mut is_own = rule.assigns.iter().all(|it| match *it {
                Assign::Set(var, value) => {
                    !foreign.contains(&var) && (model[var].places.is_none() || value != model.held)
                }
                Assign::Add(var, _) => !foreign.contains(&var),
                Assign::Copy(..) => false,
            });
            rule.test.each_variable(&model.dark, &mut |var| is_own &= !foreign.contains(&var));
            is_own
        };
        let fewer: Vec<bool> =
            model.each_turn.iter().zip(&cycling).map(|(rule, &was)| was && is_own(rule)).collect();
        if std::mem::replace(&mut cycling, fewer) == cycling {
            return cycling;
        }
    }
}

/// Each state of the clockwork, if it returns to how it starts: then waiting can undo any delay.
fn moments(model: &Model, clockwork: &[&Rule]) -> Option<Vec<Vec<u64>>> {
    let (mut moments, mut state) = (Vec::new(), model.start());
    while moments.first() != Some(&state) {
        moments.push(Some(state.clone()).filter(|_| moments.len() < LONGEST_CYCLE)?);
        for rule in clockwork {
            for &assign in if model.holds(&rule.test, &state) { &rule.assigns[..] } else { &[] } {
                let value = model.assigned(&state, assign);
                model.put(&mut state, assign.var(), value);
            }
        }
    }
    Some(moments)
}

/// For each room, the flags that are surely set for good once it has been entered.
fn opened_on_the_way(
    model: &Model,
    budget: &mut Budget,
) -> Result<Vec<Vec<(Var, u32)>>, Unsettled> {
    let mut lasting: FxHashMap<Var, u32> = model
        .live()
        .filter(|&var| model[var].size == 2 && var.index() > 1)
        .map(|var| (var, 1 - model[var].start))
        .collect();
    for &assign in model.rules().flat_map(|rule| &rule.assigns) {
        if lasting
            .get(&assign.var())
            .is_some_and(|&value| assign != Assign::Set(assign.var(), value))
        {
            lasting.remove(&assign.var());
        }
    }
    let mut opened = vec![lasting.into_iter().sorted().collect_vec(); model.held as usize];
    opened[model[Var::PLAYER].start as usize].clear();
    let mut is_news = true;
    while std::mem::take(&mut is_news) {
        for (from, rule) in
            model.moves.iter().map(|each| (each.room, &each.rule)).chain(model.automatic())
        {
            let Exit::Room(to) = rule.exit else { continue };
            let earlier = from.map(|from| opened[from.index()].clone()).unwrap_or_default();
            let is_sure = |flag @ &(var, value): &(Var, u32)| {
                let asked = [Test::is(var, value), Test::is(var, 1 - value).negated()];
                earlier.contains(flag)
                    || rule.assigns.iter().any(|it| it.var() == var)
                    || rule.test.conjuncts().iter().any(|it| asked.contains(it))
            };
            let flags = &mut opened[to.index()];
            budget.spend(2 + flags.len() * (1 + earlier.len() / 8))?;
            is_news |= flags.extract_if(.., |flag| !is_sure(flag)).count() > 0;
        }
    }
    Ok(opened)
}

/// Plays with only some variables known, and gives up wherever another might make a difference.
struct Certainty<'a> {
    model: &'a Model,
    known: FixedBitSet,
}

impl Certainty<'_> {
    fn holds(&self, test: &Test, state: &[u64]) -> Option<bool> {
        let (model, is_known) = (self.model, |var: Var| self.known[var.index()]);
        let never_at =
            |var: Var, place: u32| model[var].places.as_ref().is_some_and(|it| !it[place as usize]);
        match *test {
            Test::Within { var, .. } if !is_known(var) => None,
            Test::Same { a, b, holds } if !(is_known(a) && is_known(b)) => {
                (is_known(b) && never_at(a, model.get(state, b))).then_some(!holds)
            }
            Test::Dark(holds) => Some(self.holds(&model.dark, state)? == holds),
            Test::All(ref parts) | Test::Any(ref parts) => {
                let (decisive, mut is_sure) = (matches!(test, Test::Any(_)), true);
                for part in parts {
                    match self.holds(part, state) {
                        Some(value) if value == decisive => return Some(decisive),
                        value => is_sure &= value.is_some(),
                    }
                }
                is_sure.then_some(!decisive)
            }
            _ => Some(model.holds(test, state)),
        }
    }

    fn fire(&self, rule: &Rule, state: &mut [u64]) -> Option<()> {
        for &assign in &rule.assigns {
            self.known[assign.var().index()].then_some(())?;
            self.model.put(state, assign.var(), self.model.assigned(state, assign));
        }
        match rule.exit {
            Exit::Stay => {}
            Exit::Room(room) if !self.model.goal.contains(&room) => {
                self.model.put(state, Var::PLAYER, room.index() as u32)
            }
            _ => return None,
        }
        Some(())
    }

    fn follow_forced(&self, state: &mut [u64]) -> Option<()> {
        for _ in 0..LONGEST_CHAIN {
            let rules = &self.model.forced[self.model.get(state, Var::PLAYER) as usize];
            let Some(rule) = rules.iter().find(|rule| self.holds(&rule.test, state) != Some(false))
            else {
                return Some(());
            };
            self.holds(&rule.test, state)?;
            self.fire(rule, state)?;
        }
        None
    }

    /// All of a turn that follows its command.
    fn pass_time(&self, state: &mut [u64]) -> Option<()> {
        self.follow_forced(state)?;
        for rule in &self.model.each_turn {
            if self.holds(&rule.test, state)? {
                self.fire(rule, state)?;
            }
        }
        self.follow_forced(state)
    }

    fn step(&self, id: MoveId, state: &[u64]) -> Option<Vec<u64>> {
        let (each, mut after) = (&self.model[id], state.to_vec());
        (each.takes_a_turn && self.holds(&each.rule.test, state)?).then_some(())?;
        self.fire(&each.rule, &mut after)?;
        self.pass_time(&mut after).map(|()| after)
    }

    /// Whether the player can surely let a turn pass here.
    fn is_calm(&self, state: &[u64]) -> bool {
        let (model, mut after) = (self.model, state.to_vec());
        let can_wait = model
            .move_for(state, Action::Wait)
            .is_some_and(|id| self.holds(&model[id].rule.test, state) == Some(true));
        self.pass_time(&mut after).is_some()
            && model.get(&after, Var::PLAYER) == model.get(state, Var::PLAYER)
            && model.forced[model.get(state, Var::PLAYER) as usize].is_empty()
            && (model.each_turn.is_empty() || can_wait)
    }

    /// The objects that may lie here, with a hand free, and still not be taken.
    fn stuck_objects(&self, state: &[u64]) -> Vec<Var> {
        let (model, has_room) = (self.model, self.model.hands_are_full.negated());
        let is_taken = |var: Var| {
            let is_own = |part: &Test| {
                *part == has_room || *part == Test::Same { a: var, b: Var::PLAYER, holds: true }
            };
            let Some(Name::Object(object)) = model[var].name else { return true };
            let needs = model
                .move_for(state, Action::Take(object))
                .map(|id| model[id].rule.test.conjuncts());
            needs.is_some_and(|needs| {
                needs.iter().all(|part| is_own(part) || self.holds(part, state) == Some(true))
            })
        };
        model.live().filter(|&var| !is_taken(var)).collect()
    }

    fn rooms_reached(
        &self,
        start: &[u64],
        budget: &mut Budget,
    ) -> Result<FxHashSet<u32>, Unsettled> {
        let (model, mut tree, mut rooms) = (self.model, Tree::new(start), FxHashSet::default());
        let mut at = Tree::ROOT;
        while at.index() < tree.len() {
            let state = tree[at].to_vec();
            rooms.insert(model.get(&state, Var::PLAYER));
            for id in model.moves_at(&state).filter(|&id| model[id].is_idle()) {
                budget.spend(2 + model.each_turn.len() / 4)?;
                self.step(id, &state)
                    .map(|after| tree.add(&after, (at, id), budget))
                    .transpose()?;
            }
            at = StateId::new(at.index() + 1);
        }
        Ok(rooms)
    }
}

/// Makes real a play in which things are taken from across a zone, by fetching each.
pub(super) fn with_fetching(
    model: &Model,
    play: Vec<MoveId>,
    budget: &mut Budget,
) -> Result<Vec<MoveId>, Unsettled> {
    let (mut state, mut real) = (model.start(), Vec::new());
    for id in play {
        let before = state.clone();
        model.step(&mut state, id, budget)?;
        real.extend(if model.is_open(&before, id) {
            vec![id]
        } else {
            fetch(model, id, [&before, &state], budget)?
        });
    }
    Ok(real)
}

fn fetch(
    model: &Model,
    take: MoveId,
    [from, to]: [&[u64]; 2],
    budget: &mut Budget,
) -> Result<Vec<MoveId>, Unsettled> {
    let (mut tree, mut at) = (Tree::new(from), Tree::ROOT);
    while at.index() < tree.len() {
        let before = tree[at].to_vec();
        for id in model
            .moves_at(&before)
            .filter(|&id| (id == take || model[id].is_idle()) && model.is_open(&before, id))
        {
            let mut after = before.clone();
            let goes_on = model.step(&mut after, id, budget)?.goes_on();
            if goes_on && after == to {
                return Ok(tree.path(at, id));
            } else if goes_on && (id == take || model.is_mere_walk(&before, &after)) {
                tree.add(&after, (at, id), budget)?;
            }
        }
        at = StateId::new(at.index() + 1);
    }
    Err(Unsuited)
}
