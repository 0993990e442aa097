//! A play from one state to any that is known to get on. Nothing here needs to be right: a play is
//! believed only as far as it has been played.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cube::{self, bit};
use super::goal::Goal;
use crate::game::Action;
use crate::prove::lower::{Model, MoveId, Outcome, Var};
use crate::prove::relax::{Node, Relaxation};
use crate::prove::search::tree::{StateId, Tree};
use crate::prove::search::{self, Aim, Attempt, Care, Guide, Problem, shorten};
use crate::prove::{Budget, Unsettled};

/// The most that may go into a search nearby, into one for the way home, and into one errand.
const NEARBY: u64 = 15_000;
const HOMEWARD: u64 = 120_000;
const FOR_AN_ERRAND: u64 = 3_000_000;
/// The part of that which is spent before the known win is asked the way.
const FOR_A_DIRECT_ERRAND: u64 = 300_000;
/// A case is hard if its play cost more than it may cost to get back to it.
const TO_A_KNOWN_CASE: u64 = 200_000;
const MOST_WAITS: usize = 64;
const MOST_ERRANDS: usize = 32;
/// Lacking the subject counts for so many other things.
const SUBJECT: usize = 256;
/// How many old plays are tried for one case.
const MOST_RECALLED: usize = 8;

/// A play that is being put together.
#[derive(Clone)]
struct Trail {
    moves: Vec<MoveId>,
    state: Vec<u64>,
    has_arrived: bool,
}

impl Trail {
    fn new(start: &[u64]) -> Self {
        Self { moves: Vec::new(), state: start.into(), has_arrived: false }
    }
}

/// A play, and the variable that it was about.
type Route = (Var, Vec<MoveId>);

pub(super) struct Router<'m> {
    model: &'m Model,
    guide: Rc<Guide>,
    pub(super) may_drop: bool,
    /// The plays that have served for a value of a variable. What serves for
    /// one object in a room often does for another, so objects share theirs.
    recalled: FxHashMap<(Option<Var>, u32), Vec<Route>>,
    /// Those values for which a play was dear to find.
    hard: FxHashSet<(Option<Var>, u32)>,
    last: Vec<MoveId>,
}

impl<'m> Router<'m> {
    pub(super) fn new(model: &'m Model, guide: Rc<Guide>, may_drop: bool) -> Self {
        Self {
            model,
            guide,
            may_drop,
            recalled: FxHashMap::default(),
            hard: FxHashSet::default(),
            last: Vec::new(),
        }
    }

    fn key(&self, start: &[u64], subject: Var) -> (Option<Var>, u32) {
        let is_object = self.model[subject].places.is_some() && subject != Var::PLAYER;
        (Some(subject).filter(|_| !is_object), self.model.get(start, subject))
    }

    /// By what has served before: an old play, or a short way to a hard case that is dealt with already.
    pub(super) fn adapt(
        &mut self,
        start: &[u64],
        goal: &Goal,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let recalled = self.recall(start, goal, budget)?;
        let is_hard = recalled.is_none() && self.hard.contains(&self.key(start, goal.subject));
        let Some(case) = is_hard.then(|| goal.nearest_case(self.model, start)).flatten() else {
            return Ok(recalled);
        };
        let to_it = |it: &mut _| match self.recall(start, &case, it)? {
            None => self.search(start, &case, relaxation, it),
            recalled => Ok(recalled),
        };
        Ok(budget.attempt(TO_A_KNOWN_CASE, to_it)?.flatten())
    }

    /// By waiting, by a play that has served before, or by one that is much like the last.
    fn recall(
        &mut self,
        start: &[u64],
        goal: &Goal,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let model = self.model;
        if model[goal.subject].ticks
            && let Some(wait) =
                model.move_for(start, Action::Wait).filter(|_| !model.is_portable(goal.subject))
        {
            let mut trail = Trail::new(start);
            self.follow(&mut trail, &[wait; MOST_WAITS], goal, budget)?;
            if trail.has_arrived {
                return Ok(Some(trail.moves));
            }
        }
        let plays = self.recalled.get(&self.key(start, goal.subject)).into_iter().flatten();
        for (other, play) in plays.rev().take(MOST_RECALLED) {
            let mut trail = Trail::new(start);
            self.follow(&mut trail, &self.adapted(play, [*other, goal.subject]), goal, budget)?;
            if trail.has_arrived {
                self.last = trail.moves.clone();
                return Ok(Some(trail.moves));
            }
        }
        let near = budget.attempt(NEARBY, |it| self.wander(start, &self.last, goal, it))?.flatten();
        near.map(|play| self.remember(start, goal, play, budget)).transpose()
    }

    /// Returns the play as it is kept.
    fn remember(
        &mut self,
        start: &[u64],
        goal: &Goal,
        play: Vec<MoveId>,
        budget: &mut Budget,
    ) -> Result<Vec<MoveId>, Unsettled> {
        self.last = self.without_pastimes(start, goal, play, budget)?;
        let plays = self.recalled.entry(self.key(start, goal.subject)).or_default();
        plays.push((goal.subject, self.last.clone()));
        Ok(self.last.clone())
    }

    /// A search passes the time with whatever is new, such as buying cheese and eating it. A play that
    /// waits instead serves for far more states.
    fn without_pastimes(
        &self,
        start: &[u64],
        goal: &Goal,
        mut play: Vec<MoveId>,
        budget: &mut Budget,
    ) -> Result<Vec<MoveId>, Unsettled> {
        let model = self.model;
        let Some(wait) = model.move_for(start, Action::Wait) else { return Ok(play) };
        for at in (0..play.len()).rev() {
            if play.get(at).is_none_or(|&id| {
                model[id].is_idle() || model[id].rule.handled() == Some(goal.subject)
            }) {
                continue;
            }
            let mut trail = Trail::new(start);
            for (place, &id) in play.iter().enumerate() {
                let is_open = place != at && model.is_open(&trail.state, id);
                if trail.has_arrived || (!is_open && model[id].is_walk()) {
                    break;
                }
                self.follow(&mut trail, &[if is_open { id } else { wait }], goal, budget)?;
            }
            if trail.has_arrived {
                play = trail.moves;
            }
        }
        Ok(play)
    }

    /// With the second object taken and dropped in place of the first.
    fn adapted(&self, play: &[MoveId], [old, new]: [Var; 2]) -> Vec<MoveId> {
        let model = self.model;
        let adapted = |&id: &MoveId| {
            let kind = std::mem::discriminant(&model[id].action);
            let is_its_like = |it: &MoveId| {
                model[*it].rule.handled() == Some(new)
                    && std::mem::discriminant(&model[*it].action) == kind
            };
            let like = (old != new && model[id].rule.handled() == Some(old))
                .then(|| model.move_ids().find(is_its_like));
            like.flatten().unwrap_or(id)
        };
        play.iter().map(adapted).collect()
    }

    fn has_arrived(
        &self,
        goal: &Goal,
        outcome: Outcome,
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        Ok(outcome.wins() || (outcome.goes_on() && goal.find(self.model, state, budget)?.is_some()))
    }

    /// Makes those of the moves that are open and do not lose, until it has arrived.
    fn follow(
        &self,
        trail: &mut Trail,
        play: &[MoveId],
        goal: &Goal,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        for &id in play {
            // TAKE has a move for each place that a thing may be taken from.
            let action = Some(self.model[id].action).filter(|it| matches!(it, Action::Take(_)));
            let id = action.and_then(|it| self.model.move_for(&trail.state, it)).unwrap_or(id);
            if trail.has_arrived || !self.is_allowed(id) || !self.model.is_open(&trail.state, id) {
                continue;
            }
            let mut after = trail.state.clone();
            let outcome = self.model.step(&mut after, id, budget)?;
            trail.has_arrived = self.has_arrived(goal, outcome, &after, budget)?;
            if trail.has_arrived || outcome.goes_on() {
                trail.moves.push(id);
                trail.state = after;
            }
        }
        Ok(())
    }

    fn is_allowed(&self, id: MoveId) -> bool {
        let each = &self.model[id];
        !each.is_probe && each.takes_a_turn && (self.may_drop || !each.action.is_drop())
    }

    /// Feeding a bone to the dog puts it out of the way too, but that play depends on the dog.
    fn gives_away(&self, id: MoveId, goal: &Goal, state: &[u64]) -> bool {
        let (model, rule) = (self.model, &self.model[id].rule);
        let mut needs_another = false;
        rule.test.each_variable(&model.dark, &mut |var| {
            needs_another |= var != goal.subject && model[var].ticks
        });
        needs_another
            && model.is_portable(goal.subject)
            && model.get(state, goal.subject) == model.held
            && rule.line.is_some()
            && rule.assigns.iter().any(|it| it.var() == goal.subject)
    }

    /// By errands for the planner, and after each a search for the way home.
    pub(super) fn search(
        &mut self,
        start: &[u64],
        goal: &Goal,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (mut trail, outset) = (Trail::new(start), budget.left());
        for _ in 0..MOST_ERRANDS {
            if trail.has_arrived {
                break;
            }
            let errand = |it: &mut Budget| self.errand(&trail.state, goal, relaxation, it);
            let Some(errand) = budget.attempt(FOR_AN_ERRAND, errand)?.flatten() else {
                self.go_home(&mut trail, goal, HOMEWARD * 8, budget)?;
                break;
            };
            self.follow(&mut trail, &errand, goal, budget)?;
            if !trail.has_arrived {
                self.go_home(&mut trail, goal, HOMEWARD, budget)?;
            }
        }
        if outset - budget.left() > TO_A_KNOWN_CASE {
            self.hard.insert(self.key(start, goal.subject));
        }
        trail.has_arrived.then(|| self.remember(start, goal, trail.moves, budget)).transpose()
    }

    fn go_home(
        &self,
        trail: &mut Trail,
        goal: &Goal,
        units: u64,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let home = budget.attempt(units, |it| self.wander(&trail.state, &[], goal, it))?;
        self.follow(trail, &home.flatten().unwrap_or_default(), goal, budget)
    }

    /// Sends the planner after one thing that the target lacks. What is to lie elsewhere is fetched.
    fn errand(
        &self,
        start: &[u64],
        goal: &Goal,
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let model = self.model;
        let care = if self.may_drop { Care::Careless } else { Care::Careful(&[]) };
        if goal.target.is_none() {
            let is_out =
                |state: &[u64]| goal.exits.iter().any(|&it| cube::holds(model, &[it], state));
            let is_met =
                |it: &Attempt| it.outcome.wins() || (it.outcome.goes_on() && is_out(it.after));
            let problem = Problem::new(Aim { is_met: &is_met, care }, relaxation.win)
                .guided(self.guide.clone());
            return search::plan(relaxation, start, problem, budget);
        }
        relaxation.explore(start, budget)?;
        let unmet = goal.unmet(model, start).filter(|it| it.0 != Var::CARRIED);
        let is_held = |var: Var| model[var].places.is_some() && model.get(start, var) == model.held;
        let first =
            unmet.min_by_key(|it| (it.0 == Var::PLAYER, is_held(it.0), it.0 != goal.subject));
        let Some((var, mut bits)) = first else { return Ok(None) };
        let atoms = relaxation.atoms_of(var);
        let nearest = |bits| {
            let fitting = atoms
                .iter()
                .filter(|((low, high), _)| (*low..=*high).any(|it| bits & bit(it) != 0));
            fitting
                .map(|it| it.1)
                .filter(|&it| relaxation.reaches(it))
                .min_by_key(|&it| relaxation.cost(it))
        };
        if model[var].places.is_some()
            && var != Var::PLAYER
            && !is_held(var)
            && nearest(bit(model.held)).is_some()
        {
            bits = bit(model.held);
        }
        let Some(node) = nearest(bits) else { return Ok(None) };
        let is_met = |it: &Attempt| {
            it.outcome.wins()
                || (it.outcome.goes_on() && cube::holds(model, &[(var, bits)], it.after))
        };
        let guide = if model[var].places.is_none() { self.guide.clone() } else { Rc::default() };
        let problem = Problem::new(Aim { is_met: &is_met, care }, node).guided(guide);
        let direct = |it: &mut _| search::plan(relaxation, start, problem, it);
        if let Some(play) = budget.attempt(FOR_A_DIRECT_ERRAND, direct)? {
            return Ok(play);
        }
        // A thing that is in sight is soon taken, by the next errand.
        let is_in_sight = |state: &[u64]| {
            let is_here = model.get(state, var) == model.get(state, Var::PLAYER);
            let is_to_be_taken = model.is_portable(var) && bits == bit(model.held);
            is_to_be_taken && is_here && !model.holds(&model.dark, state)
        };
        let is_near = |it: &Attempt| is_met(it) || (it.outcome.goes_on() && is_in_sight(it.after));
        self.follow_the_guide(start, (Aim { is_met: &is_near, care }, node), relaxation, budget)
    }

    /// The known win may show the way, though it does much else that is then left out.
    fn follow_the_guide(
        &self,
        start: &[u64],
        (aim, target): (Aim, Node),
        relaxation: &mut Relaxation,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let problem = Problem::new(aim, target).following(self.guide.clone());
        let Some(mut play) = search::plan(relaxation, start, problem, budget)? else {
            return Ok(None);
        };
        budget.share(2, |it| shorten::prune((self.model, start), aim, &mut play, it));
        Ok(Some(play))
    }

    /// Best-first by what the target lacks, from `start` and from along an old play. It keeps a
    /// state only if some fact is new in its room, and handles only things that are out of place.
    fn wander(
        &self,
        start: &[u64],
        old: &[MoveId],
        goal: &Goal,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let (model, mut tree, mut seen) = (self.model, Tree::new(start), FxHashSet::default());
        let lacks = |state: &[u64]| {
            let weight = |var: Var| match model[var].places {
                Some(_) if var != Var::PLAYER && model.get(state, var) != model.held => 2,
                _ => usize::from(var != Var::CARRIED && var != Var::PLAYER),
            };
            goal.unmet(model, state)
                .map(|it| weight(it.0) * if it.0 == goal.subject { SUBJECT } else { 1 })
                .sum::<usize>()
        };
        // On the way to the subject, tools are picked up.
        let rank = |lack: usize| if lack >= SUBJECT { lack - lack % SUBJECT } else { lack };
        let mut queue: BinaryHeap<Reverse<(usize, usize, StateId)>> =
            [Reverse((rank(lacks(start)), 0, Tree::ROOT))].into();
        let (mut at, mut state, mut open) = (Tree::ROOT, start.to_vec(), Vec::new());
        for &id in old {
            if model.is_open(&state, id) {
                if !model.step(&mut state, id, budget)?.goes_on() {
                    break;
                }
                at = tree.add(&state, (at, id), budget)?.0;
                queue.push(Reverse((rank(lacks(&state)), 0, at)));
            }
        }
        let changing =
            model.live().filter(|&var| var != Var::PLAYER && var != Var::CARRIED).collect_vec();
        while let Some(Reverse((_, depth, at))) = queue.pop() {
            let before = tree[at].to_vec();
            let astray = goal.unmet(model, &before).map(|it| it.0).collect_vec();
            model.open_moves(&before, &mut open, budget)?;
            for &id in open.iter().filter(|&&id| self.is_allowed(id)) {
                let is_wanted = |var: Var| {
                    astray.contains(&var) || (model[id].action.is_drop() && !astray.is_empty())
                };
                if !model[id].rule.handled().is_none_or(is_wanted)
                    || self.gives_away(id, goal, &before)
                {
                    continue;
                }
                state.copy_from_slice(&before);
                let outcome = model.step(&mut state, id, budget)?;
                // What empties the hands at a stroke does so differently for each set of things.
                if model.get(&state, Var::CARRIED) + 1 < model.get(&before, Var::CARRIED) {
                    continue;
                }
                if self.has_arrived(goal, outcome, &state, budget)? {
                    return Ok(Some(tree.path(at, id)));
                }
                budget.spend(2 + changing.len() / 6)?;
                let (lack, room) = (lacks(&state), model.get(&state, Var::PLAYER));
                let mut is_novel = outcome.goes_on() && seen.insert((lack, room, Var::PLAYER, 0));
                for &var in changing.iter().filter(|_| outcome.goes_on()) {
                    let value = model.get(&state, var);
                    let is_news = value != model.get(start, var) && is_told_apart(model, var);
                    is_novel |= is_news && seen.insert((lack, room, var, value));
                }
                if is_novel && let (next, true) = tree.add(&state, (at, id), budget)? {
                    queue.push(Reverse((rank(lack), depth + 1, next)));
                }
            }
        }
        Ok(None)
    }
}

/// Whether each value is worth a visit. A timetable's are, and a lamp's are not.
fn is_told_apart(model: &Model, var: Var) -> bool {
    let comes_round = model[var].ticks && !model[var].is_clock;
    model[var].places.is_some() || model[var].size <= if comes_round { 32 } else { 16 }
}
