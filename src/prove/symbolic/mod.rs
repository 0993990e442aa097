//! The symbolic search: every reachable state at once, as a decision diagram.
//!
//! Run exactly, it answers every question. Run loosely, it allows plays that are not real, so what
//! it rules out is proved and what it allows is only a lead.

mod diagram;
mod events;
mod order;
mod regions;
mod saturate;
mod zones;

use diagram::{Diagrams, Set};
use events::{ENDED, Event, Events, PROMPT, Pairs, REFUSED, WON};
use indexmap::IndexMap;
use saturate::{Link, Relation, Saturator};

use super::lower::{Model, MoveId, Var};
use super::{Budget, Exhausted, Mark};
use crate::game::Action;

/// The operations recurse once for each level.
const MOST_LEVELS: usize = 600;

/// Who is playing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Player {
    Any,
    /// One who drops things only with full hands.
    Careful,
}

/// The states, at a prompt, from which a move crosses to where the game cannot be won.
pub(super) struct Crossing {
    pub(super) id: MoveId,
    /// It could still be won there, were the clocks set otherwise.
    pub(super) is_for_want_of_time: bool,
    from: Set,
}

pub(super) struct Space<'a> {
    model: &'a Model,
    all: Events,
    /// The variable of each level.
    order: Vec<usize>,
    saturator: Saturator<'a>,
    start: Set,
    /// Mid-turn states too.
    reached: Set,
    winning: Set,
    winning_in_time: Set,
    /// What the player who was last asked about can reach.
    played: (Player, Set),
}

impl<'a> Space<'a> {
    /// Finds all that can be reached.
    pub(super) fn new(
        model: &'a Model,
        loosely: bool,
        budget: &'a mut Budget,
    ) -> Result<Self, Exhausted> {
        // The diagrams know a chain that never ends, but not one that is merely too long.
        if model.live().count() > MOST_LEVELS || !(loosely || model.chains_are_short) {
            return Err(Exhausted);
        }
        let all = Events::new(model, loosely, budget)?;
        let order = order::order(model, &all, budget)?;
        let sizes = order.iter().map(|&var| all.classes[var].len()).collect();
        let (saturator, none) = (Saturator::new(Diagrams::new(budget), sizes), Set::EMPTY);
        let mut space = Self {
            model,
            all,
            order,
            saturator,
            start: none,
            reached: none,
            winning: none,
            winning_in_time: none,
            played: (Player::Any, none),
        };
        let first = space.values(&model.start()).ok_or(Exhausted)?;
        space.start = space
            .saturator
            .sets
            .product(&space.saturator.sizes, |level, value| first[level] == value)?;
        let forward = space.relation(Player::Any, false, |_| true)?;
        space.reached = space.saturator.closure(&forward, space.start, Set::ALL)?;
        space.played.1 = space.reached;
        Ok(space)
    }

    pub(super) fn budget(&mut self) -> &mut Budget {
        self.saturator.sets.budget
    }

    /// The value of each level in a state at a prompt.
    fn values(&self, state: &[u64]) -> Option<Vec<usize>> {
        let value = |&var: &usize| match var {
            _ if var >= self.all.phase => Some(PROMPT),
            _ => self.all.class_of(var, self.model.get(state, Var::new(var))),
        };
        self.order.iter().map(value).collect()
    }

    fn locals(&self, event: &Event) -> Vec<(usize, Pairs)> {
        let levels = self.order.iter().enumerate();
        levels.filter_map(|(level, var)| Some((level, event.locals.get(var)?.clone()))).collect()
    }

    /// None if this player never lets it happen.
    fn link(&mut self, number: usize, player: Player, is_backward: bool) -> Option<Link> {
        let event = &self.all.events[number];
        let is_drop =
            event.source.is_some_and(|id| matches!(self.model[id].action, Action::Drop(_)));
        let locals = if is_drop && player == Player::Careful {
            self.locals(&self.all.restricted(self.model, event, &self.model.hands_are_full)?)
        } else {
            self.locals(event)
        };
        Some(self.saturator.link(&locals, is_backward))
    }

    fn relation(
        &mut self,
        player: Player,
        is_backward: bool,
        is_in: impl Fn(&Event) -> bool,
    ) -> Result<Relation, Exhausted> {
        let numbers: Vec<usize> =
            (0..self.all.events.len()).filter(|&it| is_in(&self.all.events[it])).collect();
        let links: Vec<_> = numbers
            .into_iter()
            .filter_map(|it| Some((it, self.link(it, player, is_backward)?)))
            .collect();
        self.saturator.relation(links)
    }

    /// The members of `set` in one of these phases.
    fn in_phase(&mut self, set: Set, phases: &[usize], at_goal: bool) -> Result<Set, Exhausted> {
        let (order, all) = (&self.order, &self.all);
        let fits = |level: usize, value: usize| match order[level] {
            var if var == all.phase => phases.contains(&value),
            var => !(at_goal && var == all.goal && value == 0),
        };
        let wanted = self.saturator.sets.product(&self.saturator.sizes, fits)?;
        self.saturator.sets.intersection(set, wanted)
    }

    /// The members of `within` whose turn, once it is over, is in `set`.
    fn before_turn_ends(&mut self, set: Set, within: Set) -> Result<Set, Exhausted> {
        let rest_of_turn = self.relation(Player::Any, true, |event| event.source.is_none())?;
        self.saturator.closure(&rest_of_turn, set, within)
    }

    /// The marks that are made, of those that `is_open` asks about. Loops are not among them.
    pub(super) fn marks(&mut self, is_open: impl Fn(Mark) -> bool) -> Result<Vec<Mark>, Exhausted> {
        let (mut made, mut standing) = (rustc_hash::FxHashSet::default(), None);
        let may_be_taken_back = !self.model.may_loop.is_empty()
            || self.in_phase(self.reached, &[REFUSED], false)? != Set::EMPTY;
        for number in 0..self.all.events.len() {
            for mark in self.all.events[number].marks.clone() {
                let Some(link) = self
                    .link(number, Player::Any, false)
                    .filter(|_| is_open(mark) && !made.contains(&mark))
                else {
                    continue;
                };
                let within = match standing {
                    _ if !may_be_taken_back || matches!(mark, Mark::Entered(_)) => Set::ALL,
                    Some(known) => known,
                    None => {
                        let over = self.in_phase(self.reached, &[PROMPT, WON, ENDED], false)?;
                        *standing.insert(self.before_turn_ends(over, self.reached)?)
                    }
                };
                made.extend(
                    (self.saturator.image(link, self.reached, within)? != Set::EMPTY)
                        .then_some(mark),
                );
            }
        }
        Ok(made.into_iter().collect())
    }

    /// A play whose last move starts FORCED moves that never end. The search must be exact.
    pub(super) fn endless_play(&mut self) -> Result<Option<Vec<MoveId>>, Exhausted> {
        if self.model.may_loop.is_empty() {
            return Ok(None);
        }
        let over = self.in_phase(self.reached, &[PROMPT, WON, ENDED, REFUSED], false)?;
        let ending = self.before_turn_ends(over, self.reached)?;
        let endless = self.saturator.sets.difference(self.reached, ending)?;
        (endless != Set::EMPTY)
            .then(|| self.play_into(endless, (Player::Any, self.reached)))
            .transpose()
    }

    fn wins_in(&mut self, set: Set) -> Result<Set, Exhausted> {
        let by_line = self.in_phase(set, &[WON], false)?;
        let by_room = if !self.model.goal.is_empty() {
            self.in_phase(set, &[PROMPT, ENDED], true)?
        } else {
            Set::EMPTY
        };
        self.saturator.sets.union(by_line, by_room)
    }

    pub(super) fn can_be_won(&mut self) -> Result<bool, Exhausted> {
        Ok(self.wins_in(self.reached)? != Set::EMPTY)
    }

    /// The game must be winnable, and the search exact.
    pub(super) fn winning_play(&mut self) -> Result<Vec<MoveId>, Exhausted> {
        let wins = self.wins_in(self.reached)?;
        self.play_into(wins, (Player::Any, self.reached))
    }

    fn play_into(
        &mut self,
        target: Set,
        (player, within): (Player, Set),
    ) -> Result<Vec<MoveId>, Exhausted> {
        let back = self.relation(player, true, |_| true)?;
        let (mut state, mut play) =
            (self.values(&self.model.start()).ok_or(Exhausted)?, Vec::new());
        let (events, order) = (&self.all.events, &self.order);
        let mut take = |number: usize, state: &mut [usize]| {
            play.extend(events[number].source);
            for (value, var) in state.iter_mut().zip(order) {
                let mut pairs =
                    events[number].locals.get(var).into_iter().flat_map(|pairs| pairs.iter());
                *value = pairs
                    .find(|pair| usize::from(pair.0) == *value)
                    .map_or(*value, |pair| pair.1.into());
            }
        };
        self.saturator.trace(&back, (0, target, within), &mut state, &mut take)?;
        zones::with_fetching(self.model, play, self.saturator.sets.budget)
    }

    /// Finds the states that can win. Returns whether any prompt at all cannot.
    pub(super) fn find_winning(&mut self) -> Result<bool, Exhausted> {
        let (wins, backward) =
            (self.wins_in(self.reached)?, self.relation(Player::Any, true, |_| true)?);
        // Without the endings that lose, most vertices fill up, and are then known to be finished.
        let over = self.in_phase(self.reached, &[ENDED, REFUSED], false)?;
        let lost = self.saturator.sets.difference(over, wins)?;
        let hopeful = self.saturator.sets.difference(self.reached, lost)?;
        self.winning = self.saturator.closure(&backward, wins, hopeful)?;
        let prompts = self.in_phase(self.reached, &[PROMPT], false)?;
        Ok(self.saturator.sets.difference(prompts, self.winning)? != Set::EMPTY)
    }

    /// From now on, asks about a careful player. Returns whether one can win.
    pub(super) fn play_carefully(&mut self) -> Result<bool, Exhausted> {
        if self.model.moves.iter().any(|each| matches!(each.action, Action::Drop(_))) {
            let forward = self.relation(Player::Careful, false, |_| true)?;
            self.played =
                (Player::Careful, self.saturator.closure(&forward, self.start, Set::ALL)?);
        }
        Ok(self.wins_in(self.played.1)? != Set::EMPTY)
    }

    /// The winning states, with every clock at any value.
    fn with_any_time(&mut self) -> Result<Set, Exhausted> {
        let mut set = self.winning;
        for (level, &var) in self.order.iter().enumerate() {
            if self.model.variables.get(var).is_some_and(|it| it.is_clock) {
                let values = 0..self.saturator.sizes[level] as u16;
                self.saturator.sets.budget.spend(values.len())?;
                let gather = self
                    .saturator
                    .link(&[(level, values.map(|value| (value, 0)).collect())], false);
                let spread = self.saturator.link(
                    &[(
                        level,
                        (0..self.saturator.sizes[level] as u16).map(|value| (0, value)).collect(),
                    )],
                    false,
                );
                let gathered = self.saturator.image(gather, set, Set::ALL)?;
                set = self.saturator.image(spread, gathered, Set::ALL)?;
            }
        }
        Ok(set)
    }

    /// Every point of no return, after `find_winning`.
    pub(super) fn crossings(&mut self) -> Result<Vec<Crossing>, Exhausted> {
        let (player, played) = self.played;
        self.winning_in_time = self.with_any_time()?;
        let prompts = self.in_phase(played, &[PROMPT], false)?;
        let sets = &mut self.saturator.sets;
        let (alive, doomed) =
            (sets.intersection(prompts, self.winning)?, sets.difference(prompts, self.winning)?);
        let kinds = [
            (false, sets.difference(doomed, self.winning_in_time)?),
            (true, sets.intersection(doomed, self.winning_in_time)?),
        ];
        let mut found: IndexMap<(MoveId, bool), Set> = IndexMap::new();
        for (is_for_want_of_time, doomed) in kinds.into_iter().filter(|kind| kind.1 != Set::EMPTY) {
            let doomed = self.before_turn_ends(doomed, played)?;
            for number in 0..self.all.events.len() {
                let id = self.all.events[number].source.filter(|&id| !self.model[id].is_probe);
                let Some((id, link)) =
                    id.and_then(|id| Some((id, self.link(number, player, true)?)))
                else {
                    continue;
                };
                let from = self.saturator.image(link, doomed, alive)?;
                if from != Set::EMPTY {
                    let known = found.entry((id, is_for_want_of_time)).or_insert(Set::EMPTY);
                    *known = self.saturator.sets.union(*known, from)?;
                }
            }
        }
        Ok(found
            .into_iter()
            .map(|((id, is_for_want_of_time), from)| Crossing { id, is_for_want_of_time, from })
            .collect())
    }

    /// A play through a crossing. The search must be exact.
    pub(super) fn play_across(&mut self, crossing: &Crossing) -> Result<Vec<MoveId>, Exhausted> {
        let play = [self.play_into(crossing.from, self.played)?, vec![crossing.id]].concat();
        let mut real = zones::with_fetching(self.model, play, self.saturator.sets.budget)?;
        // A TAKE that crosses over does so before the walk back.
        while real.pop_if(|last| *last != crossing.id).is_some() {}
        Ok(real)
    }

    /// Whether a state that play reaches may still win; and whether it might with other clocks.
    pub(super) fn prospects(&self, state: &[u64]) -> [bool; 2] {
        let values = self.values(state);
        [self.winning, self.winning_in_time]
            .map(|set| values.as_ref().is_none_or(|it| self.saturator.sets.contains(set, it)))
    }
}
