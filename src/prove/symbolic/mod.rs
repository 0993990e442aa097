//! The symbolic search: every reachable state at once, as a decision diagram.
//!
//! Nothing is approximated, so once it closes it answers every question. It remembers what it has
//! worked out, so after a pause it is soon back where it stopped.

mod events;
mod order;

use std::rc::Rc;

use events::{ENDED, Events, PROMPT, REFUSED, WON};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::diagram::{Link, MOST_LEVELS, Relation, Saturator, Set};
use super::lower::{Clock, Model, MoveId, Var};
use super::{Budget, Mark, Unsettled, Unsuited};

/// Who is playing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Player {
    Any,
    /// One who drops things only with full hands.
    Careful,
}

/// Which events a relation holds, and which way it runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    Forward(Player),
    Backward(Player),
    /// Backward through what follows a command.
    BackToCommand,
}

/// The states, at a prompt, from which a move crosses to where the game cannot be won.
pub(super) struct Crossing {
    pub(super) id: MoveId,
    /// It could still be won there, were it earlier on the timer whose first variable this is.
    pub(super) timer: Option<Var>,
    from: Set,
}

pub(super) struct Space<'a> {
    model: &'a Model,
    all: Events,
    /// The variable of each level.
    order: Vec<usize>,
    saturator: Saturator,
    relations: FxHashMap<Direction, Rc<Relation>>,
    /// Each closure that is finished, by its relation, its set and its bounds.
    closures: FxHashMap<(Direction, Set, Set), Set>,
    start: Set,
    /// Mid-turn states too.
    reached: Set,
    winning: Set,
    /// For each timer, the states that would win if it were earlier.
    winning_in_time: Vec<Set>,
    /// What the player who was last asked about can reach.
    played: (Player, Set),
}

impl<'a> Space<'a> {
    pub(super) fn new(model: &'a Model, budget: &mut Budget) -> Result<Self, Unsettled> {
        // The diagrams know a chain that never ends, but not one that is merely too long.
        if model.live().count() > MOST_LEVELS || !model.chains_are_short {
            return Err(Unsuited);
        }
        let all = Events::new(model, budget)?;
        let order = order::order(model, &all, budget)?;
        let sizes = order.iter().map(|&var| all.classes[var].len()).collect();
        Ok(Self {
            model,
            all,
            order,
            saturator: Saturator::new(sizes),
            relations: FxHashMap::default(),
            closures: FxHashMap::default(),
            start: Set::EMPTY,
            reached: Set::EMPTY,
            winning: Set::EMPTY,
            winning_in_time: Vec::new(),
            played: (Player::Any, Set::EMPTY),
        })
    }

    /// Lends it the budget for as long as `work` runs.
    pub(super) fn spending<T>(
        &mut self,
        budget: &mut Budget,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        std::mem::swap(budget, self.budget());
        let result = work(self);
        std::mem::swap(budget, self.budget());
        result
    }

    pub(super) fn budget(&mut self) -> &mut Budget {
        &mut self.saturator.sets.budget
    }

    /// Finds all that can be reached. Every other question comes after this.
    pub(super) fn reach(&mut self) -> Result<(), Unsettled> {
        let first = self.values(&self.model.start()).ok_or(Unsuited)?;
        let Saturator { sets, sizes, .. } = &mut self.saturator;
        self.start = sets.product(sizes, |level, value| first[level] == value)?;
        self.reached = self.closure(Direction::Forward(Player::Any), self.start, Set::ALL)?;
        self.played = (Player::Any, self.reached);
        Ok(())
    }

    fn closure(&mut self, direction: Direction, set: Set, within: Set) -> Result<Set, Unsettled> {
        if let Some(&known) = self.closures.get(&(direction, set, within)) {
            return Ok(known);
        }
        let relation = self.relation(direction)?;
        let closed = self.saturator.closure(&relation, set, within)?;
        self.closures.insert((direction, set, within), closed);
        Ok(closed)
    }

    /// The value of each level in a state at a prompt.
    fn values(&self, state: &[u64]) -> Option<Vec<usize>> {
        let value = |&var: &usize| match var {
            _ if var >= self.all.phase => Some(PROMPT),
            _ => self.all.class_of(var, self.model.get(state, Var::new(var))),
        };
        self.order.iter().map(value).collect()
    }

    /// None if this player never lets it happen.
    fn link(&mut self, number: usize, player: Player, is_backward: bool) -> Option<Link> {
        let event = &self.all.events[number];
        let is_drop = event.source.is_some_and(|id| self.model[id].action.is_drop());
        let locals = if is_drop && player == Player::Careful {
            self.all
                .restricted(self.model, event, &self.model.hands_are_full)?
                .by_level(&self.order)
        } else {
            event.by_level(&self.order)
        };
        Some(self.saturator.link(&locals, is_backward))
    }

    fn relation(&mut self, direction: Direction) -> Result<Rc<Relation>, Unsettled> {
        if let Some(known) = self.relations.get(&direction) {
            return Ok(Rc::clone(known));
        }
        let (player, is_backward) = match direction {
            Direction::Forward(player) => (player, false),
            Direction::Backward(player) => (player, true),
            Direction::BackToCommand => (Player::Any, true),
        };
        let mut links = Vec::new();
        for number in 0..self.all.events.len() {
            if direction != Direction::BackToCommand || self.all.events[number].source.is_none() {
                links.extend(self.link(number, player, is_backward).map(|link| (number, link)));
            }
        }
        let relation = Rc::new(self.saturator.relation(links)?);
        self.relations.insert(direction, Rc::clone(&relation));
        Ok(relation)
    }

    /// The members of `set` in one of these phases.
    fn in_phase(&mut self, set: Set, phases: &[usize], at_goal: bool) -> Result<Set, Unsettled> {
        let (order, all) = (&self.order, &self.all);
        let fits = |level: usize, value: usize| match order[level] {
            var if var == all.phase => phases.contains(&value),
            var => !(at_goal && var == all.goal && value == 0),
        };
        let wanted = self.saturator.sets.product(&self.saturator.sizes, fits)?;
        self.saturator.sets.intersection(set, wanted)
    }

    /// The members of `within` whose turn, once it is over, is in `set`.
    fn before_turn_ends(&mut self, set: Set, within: Set) -> Result<Set, Unsettled> {
        self.closure(Direction::BackToCommand, set, within)
    }

    /// The marks that are made, of those that `is_open` asks about. Loops are not among them.
    pub(super) fn marks(&mut self, is_open: impl Fn(Mark) -> bool) -> Result<Vec<Mark>, Unsettled> {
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

    /// A play whose last move starts FORCED moves that never end.
    pub(super) fn endless_play(&mut self) -> Result<Option<Vec<MoveId>>, Unsettled> {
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

    fn wins_in(&mut self, set: Set) -> Result<Set, Unsettled> {
        let by_line = self.in_phase(set, &[WON], false)?;
        let by_room = if !self.model.goal.is_empty() {
            self.in_phase(set, &[PROMPT, ENDED], true)?
        } else {
            Set::EMPTY
        };
        self.saturator.sets.union(by_line, by_room)
    }

    /// None if there is none.
    pub(super) fn winning_play(&mut self) -> Result<Option<Vec<MoveId>>, Unsettled> {
        let wins = self.wins_in(self.reached)?;
        (wins != Set::EMPTY).then(|| self.play_into(wins, (Player::Any, self.reached))).transpose()
    }

    fn play_into(
        &mut self,
        target: Set,
        (player, within): (Player, Set),
    ) -> Result<Vec<MoveId>, Unsettled> {
        let back = self.relation(Direction::Backward(player))?;
        let mut state = self.values(&self.model.start()).ok_or(Unsuited)?;
        let locals = |number: usize| self.all.events[number].by_level(&self.order);
        let events = self.saturator.trace(&back, (target, within), &mut state, locals)?;
        Ok(events.into_iter().filter_map(|number| self.all.events[number].source).collect())
    }

    /// Finds the states that can win. Returns whether any prompt at all cannot.
    pub(super) fn find_winning(&mut self) -> Result<bool, Unsettled> {
        let wins = self.wins_in(self.reached)?;
        // Without the endings that lose, most vertices fill up, and are then known to be finished.
        let over = self.in_phase(self.reached, &[ENDED, REFUSED], false)?;
        let lost = self.saturator.sets.difference(over, wins)?;
        let hopeful = self.saturator.sets.difference(self.reached, lost)?;
        self.winning = self.closure(Direction::Backward(Player::Any), wins, hopeful)?;
        let prompts = self.in_phase(self.reached, &[PROMPT], false)?;
        Ok(self.saturator.sets.difference(prompts, self.winning)? != Set::EMPTY)
    }

    /// From now on, asks about a careful player. Returns whether one can win.
    pub(super) fn play_carefully(&mut self) -> Result<bool, Unsettled> {
        if self.model.moves.iter().any(|each| each.action.is_drop()) {
            let reached =
                self.closure(Direction::Forward(Player::Careful), self.start, Set::ALL)?;
            self.played = (Player::Careful, reached);
        }
        Ok(self.wins_in(self.played.1)? != Set::EMPTY)
    }

    /// The winning states, with a clock at any later value, or with a timer of flags at any value.
    fn with_any_time(&mut self, timer: &[Var]) -> Result<Set, Unsettled> {
        let (mut set, clock) = (self.winning, Clock::of(self.model, timer[0]));
        for (level, _) in
            self.order.iter().enumerate().filter(|it| timer.contains(&Var::new(*it.1)))
        {
            let values = 0..self.saturator.sizes[level] as u16;
            self.saturator.sets.budget.spend(values.len().pow(2) / 8)?;
            let is_later = |&(from, to): &(u16, u16)| {
                clock.is_none_or(|it| it.elapsed(from.into()) <= it.elapsed(to.into()))
            };
            let pairs = itertools::iproduct!(values.clone(), values).filter(is_later).collect();
            let link = self.saturator.link(&[(level, pairs)], false);
            set = self.saturator.image(link, set, Set::ALL)?;
        }
        Ok(set)
    }

    /// Every point of no return, after `find_winning`.
    pub(super) fn crossings(&mut self) -> Result<Vec<Crossing>, Unsettled> {
        let (player, played) = self.played;
        let timers = self.model.timers.iter().map(|timer| self.with_any_time(timer));
        self.winning_in_time = timers.collect::<Result<_, _>>()?;
        let prompts = self.in_phase(played, &[PROMPT], false)?;
        let sets = &mut self.saturator.sets;
        let alive = sets.intersection(prompts, self.winning)?;
        let (mut doomed, mut kinds) = (sets.difference(prompts, self.winning)?, Vec::new());
        for (timer, &in_time) in self.model.timers.iter().zip(&self.winning_in_time) {
            kinds.push((Some(timer[0]), sets.intersection(doomed, in_time)?));
            doomed = sets.difference(doomed, in_time)?;
        }
        kinds.insert(0, (None, doomed));
        let mut found: IndexMap<(MoveId, Option<Var>), Set> = IndexMap::new();
        for (timer, doomed) in kinds.into_iter().filter(|kind| kind.1 != Set::EMPTY) {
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
                    let known = found.entry((id, timer)).or_insert(Set::EMPTY);
                    *known = self.saturator.sets.union(*known, from)?;
                }
            }
        }
        Ok(found.into_iter().map(|((id, timer), from)| Crossing { id, timer, from }).collect())
    }

    /// A play through a crossing.
    pub(super) fn play_across(&mut self, crossing: &Crossing) -> Result<Vec<MoveId>, Unsettled> {
        Ok([self.play_into(crossing.from, self.played)?, vec![crossing.id]].concat())
    }

    fn holds(&self, set: Set, state: &[u64]) -> bool {
        self.values(state).is_some_and(|values| self.saturator.sets.contains(set, &values))
    }

    /// Of a state that play reaches, after `find_winning`.
    pub(super) fn can_win(&self, state: &[u64]) -> bool {
        self.holds(self.winning, state)
    }

    /// The first timer with which a doomed state could still win, after `crossings`.
    pub(super) fn timer_to_blame(&self, state: &[u64]) -> Option<Var> {
        let at = self.winning_in_time.iter().position(|&in_time| self.holds(in_time, state))?;
        Some(self.model.timers[at][0])
    }
}
