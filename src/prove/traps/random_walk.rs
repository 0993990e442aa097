//! Plays at random from states that are known, as a tester would who has been told nothing.
//!
//! Each walk has its own bias: it is fond of some moves and never makes others. So one spends
//! until nothing is left, one puts off what the walkthrough does at once, and one stands and waits.
//! Some first go out of their way to do what has seldom been done, or to let it befall them. Where a
//! walk brings two facts together for the first time, later ones may set out.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::novelty::Pairs;
use super::slips::Course;
use crate::game::Action;
use crate::prove::lower::{Exit, Model, MoveId, Var};
use crate::prove::relax::{Node, Relaxation};
use crate::prove::search::tree::{StateId, Tree};
use crate::prove::search::{Care, Progress, errand};
use crate::prove::{Budget, Unsettled};
use crate::world::LineId;

/// How much a bias may like a move of each kind.
const DEEDS: [u32; 8] = [0, 0, 0, 4, 16, 16, 64, 256];
const HANDLING: [u32; 4] = [0, 4, 16, 128];
const WAITING: [u32; 4] = [0, 1, 8, 64];
const WALKING: [u32; 4] = [4, 16, 16, 64];
const LENGTHS: [usize; 6] = [16, 16, 32, 32, 64, 192];
/// How many times more it likes a move that no walk has made in this room, at this stage of the
/// game; and how many moves make a stage.
const CURIOSITY: u32 = 32;
const STAGE: usize = 24;
/// A walk sets out from the least used of so many kinds of novel state, drawn by lot.
const RIVALS: usize = 3;
/// While no trap is known, one walk in so many follows a lead.
const LED: usize = 4;
/// How many moves before its end such a walk may begin to fill its hands.
const HOARDING: [usize; 4] = [4, 16, 32, 96];
/// Errands cost several times what a walk does.
const ERRANDS: [usize; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4];

pub(super) struct RandomWalker<'m> {
    model: &'m Model,
    is_careful: bool,
    /// The drops that a careful player may make with a hand to spare.
    excused: Vec<MoveId>,
    tree: Tree,
    /// The states along known plays.
    known: Vec<StateId>,
    /// Those that walks have found novel, by the move that led to them and its zone: a rare
    /// move counts as much as a common one.
    novel: IndexMap<(MoveId, usize), Outsets>,
    pairs: Pairs,
    pub(super) leads: Vec<Course>,
    /// For each line, how many walks have fired it or set out to.
    tries: FxHashMap<LineId, u32>,
    /// The same by move, room and stage of the game, in a table that they share by their hash.
    local_tries: Vec<u8>,
    rng: Xoshiro256PlusPlus,
}

#[derive(Default)]
struct Outsets {
    states: Vec<StateId>,
    /// How many walks have set out from one of them.
    uses: u32,
}

pub(super) struct RandomWalk {
    from: StateId,
    pub(super) moves: Vec<MoveId>,
    /// One more than there are moves.
    pub(super) states: Vec<Vec<u64>>,
}

impl RandomWalk {
    pub(super) fn end(&self) -> &[u64] {
        &self.states[self.moves.len()]
    }
}

impl<'m> RandomWalker<'m> {
    pub(super) fn new(model: &'m Model, care: Care, zones: Vec<usize>) -> Self {
        let (is_careful, excused) = match care {
            Care::Careful(excused) => (true, excused.into()),
            Care::Careless => (false, Vec::new()),
        };
        Self {
            model,
            is_careful,
            excused,
            tree: Tree::new(&model.start()),
            known: vec![Tree::ROOT],
            novel: IndexMap::new(),
            pairs: Pairs::new(model, zones),
            leads: Vec::new(),
            tries: FxHashMap::default(),
            local_tries: vec![0; 1 << 18],
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
        }
    }

    fn care(&self) -> Care<'_> {
        if self.is_careful { Care::Careful(&self.excused) } else { Care::Careless }
    }

    fn is_allowed(&self, state: &[u64], id: MoveId) -> bool {
        !(self.model[id].is_probe || self.care().forbids(self.model, state, id))
    }

    /// Lets walks set out from anywhere along a play, as far as it goes on and is careful.
    pub(super) fn learn(&mut self, play: &[MoveId], budget: &mut Budget) -> Result<(), Unsettled> {
        let (model, mut state, mut at) = (self.model, self.model.start(), Tree::ROOT);
        for &id in play {
            if !self.is_allowed(&state, id) || !model.step(&mut state, id, budget)?.goes_on() {
                break;
            }
            let (next, is_new) = self.tree.add(&state, (at, id), budget)?;
            if is_new {
                self.known.push(next);
            }
            at = next;
        }
        Ok(())
    }

    fn roll(&mut self, sides: usize) -> usize {
        (self.rng.next_u64() % sides.max(1) as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len())]
    }

    /// One of the choices, each as likely as its weight.
    fn draw<T: Copy>(&mut self, weighted: &[(T, u32)]) -> Option<T> {
        let mut lot = self.roll(weighted.iter().map(|it| it.1 as usize).sum());
        for &(id, weight) in weighted {
            let Some(rest) = lot.checked_sub(weight as usize) else { return Some(id) };
            lot = rest;
        }
        None
    }

    fn outset(&mut self) -> StateId {
        if self.novel.is_empty() || self.roll(2) == 0 {
            let at = self.roll(self.known.len());
            return self.known[at];
        }
        let drawn = [(); RIVALS].map(|()| self.roll(self.novel.len()));
        let group = drawn.into_iter().min_by_key(|&it| self.novel[it].uses).unwrap_or(0);
        self.novel[group].uses += 1;
        let at = self.roll(self.novel[group].states.len());
        self.novel[group].states[at]
    }

    /// It mostly avoids the `known_traps`, which would hide whatever comes after them.
    pub(super) fn walk(
        &mut self,
        relaxation: &mut Relaxation,
        known_traps: &[MoveId],
        budget: &mut Budget,
    ) -> Result<RandomWalk, Unsettled> {
        let is_led = !self.leads.is_empty() && known_traps.is_empty() && self.roll(LED) == 0;
        let from = if is_led { Tree::ROOT } else { self.outset() };
        let bias = self.bias(known_traps);
        budget.spend(1 + self.model.moves.len() / 3 + self.model.forced.len() / 32)?;
        let mut walk =
            RandomWalk { from, moves: Vec::new(), states: vec![self.tree[from].to_vec()] };
        if is_led {
            self.follow_a_lead(&mut walk, budget)?;
        }
        for _ in 0..self.pick(&ERRANDS) {
            self.run_errand(&mut walk, relaxation, known_traps, budget)?;
        }
        self.wander(&mut walk, &bias, budget)?;
        Ok(walk)
    }

    /// How much the next walk likes each move.
    fn bias(&mut self, known_traps: &[MoveId]) -> Vec<u32> {
        let (model, walking, waiting) = (self.model, self.pick(&WALKING), self.pick(&WAITING));
        let mut liking = |id: MoveId| match model[id].action {
            _ if matches!(model[id].rule.exit, Exit::End { .. }) => 0,
            Action::Wait => waiting,
            Action::Take(_) | Action::Drop(_) | Action::Put(..) => self.pick(&HANDLING),
            Action::Fire(_) if model[id].is_walk() => walking,
            Action::Fire(_) => self.pick(&DEEDS),
        };
        let mut bias: Vec<u32> = model.move_ids().map(&mut liking).collect();
        for id in known_traps {
            bias[id.index()] *= u32::from(self.roll(8) == 0);
        }
        bias
    }

    /// As a careful player can: it picks up what lies on the way, so that its hands are full where the
    /// lead drops something. What cannot be done is left out.
    fn follow_a_lead(
        &mut self,
        walk: &mut RandomWalk,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, mut open, chosen) = (self.model, Vec::new(), self.roll(self.leads.len()));
        let hoarding = self.pick(&HOARDING);
        let hoards_from = self.leads[chosen].moves.len().saturating_sub(hoarding);
        // Until then it drops only what it can best do without, or it would never get there.
        let (lead, mut play) = (&self.leads[chosen], Progress::new(&[], walk.end()));
        lead.guide.go_on_regardless(model, &mut play, ..hoards_from, self.care(), budget)?;
        if !play.is_done {
            walk.states = model.states_along(walk.end(), &play.moves, budget)?;
            walk.moves = play.moves;
        }
        let (rest, mut put_down) = (lead.moves[hoards_from..].to_vec(), Vec::new());
        for id in rest {
            let lacks_a_hand = model[id].counts_hands && !model.is_open(walk.end(), id);
            let hoards = self.is_careful && !model[id].counts_hands;
            if lacks_a_hand || hoards {
                model.open_moves(walk.end(), &mut open, budget)?;
                open.retain(|&it| match model[it].action {
                    Action::Drop(_) => lacks_a_hand,
                    Action::Take(_) => hoards && !put_down.contains(&model[it].rule.handled()),
                    _ => false,
                });
                if !open.is_empty() {
                    let handling = self.pick(&open);
                    self.make(walk, handling, budget)?;
                }
            }
            if model.is_open(walk.end(), id)
                && self.make(walk, id, budget)?
                && model[id].action.is_drop()
            {
                put_down.push(model[id].rule.handled());
            }
        }
        Ok(())
    }

    /// Makes an open move, if it is allowed and play goes on. Returns whether it did.
    fn make(
        &self,
        walk: &mut RandomWalk,
        id: MoveId,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let mut after = walk.end().to_vec();
        let goes_on =
            self.is_allowed(&after, id) && self.model.step(&mut after, id, budget)?.goes_on();
        if goes_on {
            walk.moves.push(id);
            walk.states.push(after);
        }
        Ok(goes_on)
    }

    fn run_errand(
        &mut self,
        walk: &mut RandomWalk,
        relaxation: &mut Relaxation,
        known_traps: &[MoveId],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let model = self.model;
        relaxation.explore(walk.end(), budget)?;
        let is_worth_it =
            |id: &MoveId| !model[*id].rule.assigns.is_empty() && !known_traps.contains(id);
        let deeds = model.move_ids().filter(is_worth_it);
        let deeds = deeds.filter_map(|id| Some((model[id].action.line()?, relaxation.node_of(id))));
        let automatic_deeds = relaxation.automatic_deeds.iter().copied();
        let automatic_deeds =
            automatic_deeds.filter(|it| relaxation.reaches(it.1)).into_grouping_map();
        let automatic_deeds =
            automatic_deeds.min_by_key(|_, &node| relaxation.cost(node)).into_iter().sorted();
        let weight = |(line, node): (LineId, Node)| {
            let tries = self.tries.get(&line).unwrap_or(&0);
            let distance = relaxation.cost(node).saturating_add(8).ilog2();
            ((line, node), 1 + (1 << 16) / (1 + tries) / distance.pow(2))
        };
        let open = deeds.filter(|it| relaxation.reaches(it.1)).chain(automatic_deeds);
        let Some(deed) = self.draw(&open.map(weight).collect_vec()) else { return Ok(()) };
        *self.tries.entry(deed.0).or_default() += 1;
        let play = errand(relaxation, walk.end(), deed, self.care(), budget)?;
        walk.states.extend(model.states_along(walk.end(), &play, budget)?.split_off(1));
        walk.moves.extend(play);
        Ok(())
    }

    fn wander(
        &mut self,
        walk: &mut RandomWalk,
        bias: &[u32],
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, mut open, mut weighted) = (self.model, Vec::new(), Vec::new());
        let (mut visits, mut repeats) =
            (vec![0u32; model.forced.len()], vec![0u32; model.moves.len()]);
        let stage = self.tree.path_to(walk.from).len() / STAGE;
        for _ in 0..self.pick(&LENGTHS) {
            let (here, slots) = (model.get(walk.end(), Var::PLAYER), self.local_tries.len());
            let slot = |id: MoveId| {
                (FxBuildHasher.hash_one((here, stage)) as usize).wrapping_add(id.index()) % slots
            };
            model.open_moves(walk.end(), &mut open, budget)?;
            budget.spend(2 + open.len() / 4)?;
            // What has been done and seen palls, so that a walk does not go round in circles.
            let tedium = |id: MoveId| match (model[id].rule.exit, model[id].action) {
                (Exit::Room(to), _) => (1 + visits[to.index()]).pow(2).min(64),
                (_, Action::Wait) => 1,
                _ => (1 + repeats[id.index()]).pow(2).min(256),
            };
            let allowed = open.iter().filter(|&&id| self.is_allowed(walk.end(), id));
            weighted.clear();
            let curiosity = |id: MoveId| match (model[id].action, self.local_tries[slot(id)]) {
                (Action::Take(_) | Action::Wait, _) => 1,
                (_, tries) => 1 + (CURIOSITY >> tries.min(8)),
            };
            weighted.extend(
                allowed.map(|&id| (id, 64 * bias[id.index()] * curiosity(id) / tedium(id))),
            );
            let Some(id) = self.draw(&weighted) else { break };
            if let Some(line) = model[id].action.line().filter(|_| repeats[id.index()] == 0) {
                *self.tries.entry(line).or_default() += 1;
            }
            self.local_tries[slot(id)] = self.local_tries[slot(id)].saturating_add(1);
            repeats[id.index()] += 1;
            if self.make(walk, id, budget)? && model[id].is_walk() {
                visits[model.get(walk.end(), Var::PLAYER) as usize] += 1;
            }
        }
        Ok(())
    }

    /// Its whole play from the start.
    pub(super) fn play(&self, walk: &RandomWalk) -> Vec<MoveId> {
        [&self.tree.path_to(walk.from)[..], &walk.moves].concat()
    }

    /// Keeps what was novel in a walk that did no harm.
    pub(super) fn keep(&mut self, walk: &RandomWalk, budget: &mut Budget) -> Result<(), Unsettled> {
        let (model, mut at, mut kept) = (self.model, walk.from, 0);
        for (step, [before, after]) in walk.states.array_windows().enumerate() {
            if !model.is_mere_walk(before, after)
                && self.pairs.admit(model, before, after, budget)?
            {
                for (&id, state) in walk.moves[kept..=step].iter().zip(&walk.states[kept + 1..]) {
                    at = self.tree.add(state, (at, id), budget)?.0;
                }
                let zone = self.pairs.zones[model.get(after, Var::PLAYER) as usize];
                self.novel.entry((walk.moves[step], zone)).or_default().states.push(at);
                kept = step + 1;
            }
        }
        Ok(())
    }
}
