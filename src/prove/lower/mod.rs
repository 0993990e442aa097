//! The rules, lowered once to variables with finite domains. The searches read this, and none of them
//! reads a line.

mod build;
mod forced;
mod needs;
mod nesting;
mod overtime;
mod slice;
mod tally;
mod test;
mod timers;
mod turn;
mod zones;

pub(crate) use build::value_of;
use fixedbitset::FixedBitSet;
pub(crate) use overtime::Clock;
use std::collections::BTreeSet;
use std::ops::Range;
pub(crate) use tally::{Award, Tally};
pub(crate) use test::Test;
pub(crate) use turn::{Outcome, Phase};
pub(crate) use zones::{Zone, Zones};

use super::{Budget, Detail, Goal, Mark, Unsettled};
use crate::game::{Action, State};
use crate::world::{Condition, LineId, Location, Name, Need, Place, RoomId, World, dense_id};

dense_id!(Var);
dense_id!(MoveId);

/// A variable, and a value of it.
pub(crate) type Fact = (Var, u32);

impl Var {
    /// Its value is a room's index, as is that of an object which lies there.
    pub(crate) const PLAYER: Self = Self::new(0);
    /// The number of objects that are held and not worn, which every assignment keeps true. A thing is
    /// taken off before it leaves the hand, so that is never negative.
    pub(crate) const CARRIED: Self = Self::new(1);
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// None for the player, for what is carried, and for scratch flags within a turn.
    pub(crate) name: Option<Name>,
    /// Values are below this. A counter's are counted from its lowest.
    pub(crate) size: u32,
    pub(crate) start: u32,
    /// Of an object, every place where it can be.
    pub(crate) places: Option<FixedBitSet>,
    /// Of an object that holds others, the place that is its inside.
    pub(crate) inside: Option<u32>,
    /// It says that a thing is worn, and so frees a hand while it is set.
    pub(crate) is_worn: bool,
    /// It changes, and some answer depends on it. No other variable is stored, tested or written.
    pub(crate) is_live: bool,
    /// The passing of turns changes it.
    pub(crate) ticks: bool,
    /// It ticks one way, so it can run out.
    pub(crate) is_clock: bool,
}

impl Variable {
    pub(crate) fn new(name: Option<Name>, size: usize, start: u32) -> Self {
        let size = size as u32;
        Self {
            name,
            size,
            start,
            places: None,
            inside: None,
            is_worn: false,
            is_live: true,
            ticks: false,
            is_clock: false,
        }
    }
}

/// Where a variable lies in a packed state.
#[derive(Clone, Copy, Debug, Default)]
struct Field {
    word: u32,
    shift: u32,
    mask: u32,
}

/// Some bits that a move needs in one word of the state, which turns most moves away at a glance.
#[derive(Clone, Copy, Debug, Default)]
struct Screen {
    word: u32,
    mask: u64,
    bits: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Assign {
    Set(Var, u32),
    /// To the value of the second.
    Copy(Var, Var),
    /// Stops at the bounds.
    Add(Var, i32),
}

impl Assign {
    pub(crate) fn var(self) -> Var {
        let (Self::Set(var, _) | Self::Copy(var, _) | Self::Add(var, _)) = self;
        var
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Stay,
    Room(RoomId),
    End { wins: bool },
    Broken,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) line: Option<LineId>,
    pub(crate) test: Test,
    pub(crate) assigns: Vec<Assign>,
    pub(crate) exit: Exit,
    /// What firing it achieves, besides entering a room and putting a live object in the hand.
    pub(crate) mark: Option<Mark>,
}

impl Rule {
    /// The object that it moves, if it is the built-in TAKE, DROP or PUT.
    pub(crate) fn handled(&self) -> Option<Var> {
        self.assigns.last().filter(|_| self.line.is_none()).map(|assign| assign.var())
    }

    /// Its assignments, with each copy traced back to the state before the rule. Otherwise all the
    /// things that are swapped by way of one spare object would seem to share their places.
    pub(crate) fn traced_assigns(&self) -> Vec<Assign> {
        let mut traced: Vec<Assign> = Vec::with_capacity(self.assigns.len());
        for &assign in &self.assigns {
            let source = match assign {
                Assign::Copy(_, from) => traced.iter().rfind(|it| it.var() == from),
                _ => None,
            };
            traced.push(match source {
                Some(&Assign::Set(_, value)) => Assign::Set(assign.var(), value),
                Some(&Assign::Copy(_, from)) => Assign::Copy(assign.var(), from),
                _ => assign,
            });
        }
        traced
    }
}

/// An action, with a test that says exactly when some command comes down to it.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) action: Action,
    /// The one room where it can be made. Its test does not repeat that.
    pub(crate) room: Option<RoomId>,
    pub(crate) rule: Rule,
    pub(crate) takes_a_turn: bool,
    /// It is here for its mark alone, and does nothing that another move does not.
    pub(crate) is_probe: bool,
    /// Its test asks how much is carried.
    pub(crate) counts_hands: bool,
    /// It puts down a thing that is no worse for being held.
    pub(crate) only_frees_a_hand: bool,
}

impl Move {
    pub(crate) fn new(action: Action, room: Option<RoomId>, rule: Rule) -> Self {
        let mut counts_hands = false;
        rule.test.each_leaf(&mut |it| {
            counts_hands |= matches!(it, Test::Within { var: Var::CARRIED, .. })
        });
        Self {
            action,
            room,
            rule,
            takes_a_turn: true,
            is_probe: false,
            counts_hands,
            only_frees_a_hand: false,
        }
    }

    pub(crate) fn is_walk(&self) -> bool {
        matches!(self.rule.exit, Exit::Room(_))
    }

    /// It fires a line that changes something besides the player's room.
    pub(crate) fn has_effects(&self) -> bool {
        self.action.line().is_some() && !self.rule.assigns.is_empty()
    }

    /// It does more than walk or wait.
    pub(crate) fn is_deed(&self) -> bool {
        !self.is_idle() || self.has_effects()
    }

    /// A walk or WAIT.
    pub(crate) fn is_idle(&self) -> bool {
        self.is_walk() || self.action == Action::Wait
    }
}

/// What a model must be able to answer.
pub(crate) struct Question {
    pub(crate) goal: Goal,
    pub(crate) detail: Detail,
    /// Even useless drops are moves.
    pub(crate) drops: bool,
    /// This matters even if no line tests it.
    pub(crate) watched: Option<Name>,
    /// These clocks go into overtime, and so never run out.
    pub(crate) overtime: Vec<Name>,
    /// A line of room `*` gets a move for each room, and not one whose test tells the rooms apart.
    pub(crate) room_by_room: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) variables: Vec<Variable>,
    fields: Vec<Field>,
    /// The length of a packed state.
    pub(crate) words: usize,
    pub(crate) moves: Vec<Move>,
    /// One for each move.
    screens: Vec<Screen>,
    /// For each room, its moves; and last, those that belong to no one room.
    by_room: Vec<Vec<MoveId>>,
    /// For each room. The first that holds fires.
    pub(crate) forced: Vec<Vec<Rule>>,
    /// Each that holds fires, in order.
    pub(crate) each_turn: Vec<Rule>,
    /// Runs of `each_turn` that begin with the same need, so that one test can pass over them all.
    turn_groups: Vec<(Test, Range<usize>)>,
    pub(crate) dark: Test,
    /// The value of an object in hand. Those below it are [`rooms`].
    pub(crate) held: u32,
    /// When a careful player may drop things.
    pub(crate) hands_are_full: Test,
    pub(crate) goal: BTreeSet<RoomId>,
    /// FORCED lines that may lie on a loop, and whether every other chain keeps within the limit.
    pub(crate) may_loop: Vec<LineId>,
    pub(crate) chains_are_short: bool,
    pub(crate) tallies: Vec<Tally>,
    /// What keeps time: each counter that turns step, and the flags that make a clock together.
    pub(crate) timers: Vec<Vec<Var>>,
    /// The bits of a state that stay as they are while the player only walks.
    settled_bits: Vec<u64>,
}

impl std::ops::Index<Var> for Model {
    type Output = Variable;

    fn index(&self, var: Var) -> &Variable {
        &self.variables[var.index()]
    }
}

impl std::ops::Index<MoveId> for Model {
    type Output = Move;

    fn index(&self, id: MoveId) -> &Move {
        &self.moves[id.index()]
    }
}

impl Model {
    /// Before any pass. It holds for every state of the world, and can be read but not played.
    pub(crate) fn unreduced(
        world: &World,
        start: &State,
        question: &Question,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        build::build(world, start, question, budget)
    }

    /// For play that goes on from `start`.
    pub(crate) fn new(
        world: &World,
        start: &State,
        question: &Question,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let mut model = Self::unreduced(world, start, question, budget)?;
        for &name in &question.overtime {
            let clock = Clock::of(&model, build::var_of(world, name));
            overtime::extend(&mut model, clock.ok_or(Unsettled::Unsuited)?);
        }
        slice::slice(world, &mut model, question, budget)?;
        forced::bound_chains(&mut model);
        model.tallies = tally::find(&model, budget)?;

        timers::find(&mut model);
        model.index_moves();
        Ok(model)
    }

    /// Makes it ready to be played, once its rules are final.
    fn index_moves(&mut self) {
        let rooms = self.forced.len();
        self.by_room = vec![Vec::new(); rooms + 1];
        for (id, each) in self.moves.iter().enumerate() {
            self.by_room[each.room.map_or(rooms, RoomId::index)].push(MoveId::new(id));
        }
        self.group_turn_rules();
        self.pack();
        self.screens = self.moves.iter().map(|each| self.screen(&each.rule.test)).collect();
    }

    fn group_turn_rules(&mut self) {
        let first_need = |rule: &Rule| Test::all(rule.test.conjuncts().first().cloned());
        let mut start = 0;
        self.turn_groups.clear();
        for run in self.each_turn.chunk_by(|a, b| first_need(a) == first_need(b)) {
            let end = start + run.len();
            match self.turn_groups.last_mut() {
                _ if run.len() > 1 => self.turn_groups.push((first_need(&run[0]), start..end)),
                Some((shared, rules)) if shared.is_always() => rules.end = end,
                _ => self.turn_groups.push((Test::constant(true), start..end)),
            }
            start = end;
        }
    }

    fn pack(&mut self) {
        let (mut word, mut shift) = (0, 0);
        (self.fields, self.settled_bits) = (Vec::new(), vec![0]);
        for (index, variable) in self.variables.iter().enumerate() {
            let bits =
                if variable.is_live { u32::BITS - (variable.size - 1).leading_zeros() } else { 0 };
            if shift + bits.max(1) > u64::BITS {
                (word, shift) = (word + 1, 0);
                self.settled_bits.push(0);
            }
            let mask = ((1u64 << bits) - 1) as u32;
            self.fields.push(Field { word, shift, mask });
            if index != Var::PLAYER.index() && !variable.ticks {
                self.settled_bits[word as usize] |= u64::from(mask) << shift;
            }
            shift += bits;
        }
        self.words = word as usize + 1;
    }

    fn screen(&self, test: &Test) -> Screen {
        let mut screen = Screen::default();
        for part in test.conjuncts() {
            let Test::Within { var, low, high, holds: true } = *part else { continue };
            let Field { word, shift, mask } = self.fields[var.index()];
            let bits = u64::from(low & mask) << shift;
            if low == high && (screen.mask == 0 || screen.word == word) {
                screen = Screen {
                    word,
                    mask: screen.mask | u64::from(mask) << shift,
                    bits: screen.bits | bits,
                };
            }
        }
        screen
    }

    /// The value of an object that is out of play.
    pub(crate) fn nowhere(&self) -> u32 {
        self.held + 1
    }

    pub(crate) fn is_portable(&self, var: Var) -> bool {
        var != Var::PLAYER && self[var].places.as_ref().is_some_and(|it| it[self.held as usize])
    }

    /// It ends the game with a win, or enters a goal room.
    pub(crate) fn wins_by(&self, rule: &Rule) -> bool {
        match rule.exit {
            Exit::Room(room) => self.goal.contains(&room),
            exit => exit == Exit::End { wins: true },
        }
    }

    pub(crate) fn reads(&self, test: &Test, var: Var) -> bool {
        let mut is_read = false;
        test.each_variable(&self.dark, &mut |it| is_read |= it == var);
        is_read
    }

    pub(crate) fn live(&self) -> impl Iterator<Item = Var> + Clone {
        (0..self.variables.len()).map(Var::new).filter(|&var| self[var].is_live)
    }

    pub(crate) fn move_ids(&self) -> impl Iterator<Item = MoveId> + use<> {
        (0..self.moves.len()).map(MoveId::new)
    }

    /// Those that may be open in the player's room.
    pub(crate) fn moves_at(&self, state: &[u64]) -> impl Iterator<Item = MoveId> + Clone + use<'_> {
        let here = &self.by_room[self.get(state, Var::PLAYER) as usize];
        here.iter().chain(&self.by_room[self.by_room.len() - 1]).copied()
    }

    /// Those that belong to the player's room alone.
    pub(crate) fn moves_here(&self, state: &[u64]) -> impl Iterator<Item = MoveId> + use<'_> {
        self.moves_in(RoomId::new(self.get(state, Var::PLAYER) as usize))
    }

    /// Those that belong to no one room.
    pub(crate) fn roaming_moves(&self) -> impl Iterator<Item = MoveId> + use<'_> {
        self.by_room[self.by_room.len() - 1].iter().copied()
    }

    /// Those that belong to this room alone.
    pub(crate) fn moves_in(&self, room: RoomId) -> impl Iterator<Item = MoveId> + use<'_> {
        self.by_room[room.index()].iter().copied()
    }

    /// TAKE has a move for each place that a thing may be taken from. One that is open comes first.
    pub(crate) fn move_for(&self, state: &[u64], action: Action) -> Option<MoveId> {
        let mut moves = self.moves_at(state).filter(|&id| self[id].action == action);
        let first = moves.next()?;
        if self.is_open(state, first) {
            return Some(first);
        }
        Some(moves.find(|&id| self.is_open(state, id)).unwrap_or(first))
    }

    /// The built-in TAKE of a thing, from each place that it may be taken from.
    pub(crate) fn takings(&self, thing: Var) -> impl Iterator<Item = MoveId> {
        self.move_ids().filter(move |&id| {
            matches!(self[id].action, Action::Take(_)) && self[id].rule.handled() == Some(thing)
        })
    }

    /// The rules that fire by themselves, each with the room that it is FORCED in.
    pub(crate) fn automatic(&self) -> impl Iterator<Item = (Option<RoomId>, &Rule)> {
        let forced = self.forced.iter().enumerate();
        let forced = forced
            .flat_map(|(room, rules)| rules.iter().map(move |it| (Some(RoomId::new(room)), it)));
        forced.chain(self.each_turn.iter().map(|rule| (None, rule)))
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.moves.iter().map(|each| &each.rule).chain(self.automatic().map(|(_, rule)| rule))
    }

    pub(super) fn rules_mut(&mut self) -> impl Iterator<Item = &mut Rule> {
        let automatic = self.forced.iter_mut().flatten().chain(&mut self.each_turn);
        self.moves.iter_mut().map(|each| &mut each.rule).chain(automatic)
    }

    pub(crate) fn start(&self) -> Vec<u64> {
        let mut state = vec![0; self.words];
        self.live().for_each(|var| self.put(&mut state, var, self[var].start));
        state
    }

    /// A state of the game that play has reached from where the model starts.
    pub(crate) fn state_of(&self, world: &World, game: &State) -> Vec<u64> {
        let mut state = self.start();
        for var in self.live() {
            let value = match self[var].name {
                Some(name) => value_of(world, game, name),
                None if var == Var::PLAYER => game.room().index() as u32,
                None if var == Var::CARRIED => game.gauges().carried as u32,
                None => continue,
            };
            self.put(&mut state, var, value.min(self[var].size - 1));
        }
        state
    }

    #[inline]
    pub(crate) fn get(&self, state: &[u64], var: Var) -> u32 {
        let Field { word, shift, mask } = self.fields[var.index()];
        (state[word as usize] >> shift) as u32 & mask
    }

    #[inline]
    pub(crate) fn put(&self, state: &mut [u64], var: Var, value: u32) {
        let Field { word, shift, mask } = self.fields[var.index()];
        let word = &mut state[word as usize];
        *word = *word & !(u64::from(mask) << shift) | u64::from(value & mask) << shift;
    }

    /// Whether two states differ only in where the player is, and in what ticks.
    pub(crate) fn is_mere_walk(&self, from: &[u64], to: &[u64]) -> bool {
        self.settled_bits
            .iter()
            .zip(from.iter().zip(to))
            .all(|(bits, (from, to))| (from ^ to) & bits == 0)
    }

    /// The variables in which two states differ.
    pub(crate) fn changed<'a>(
        &'a self,
        from: &'a [u64],
        to: &'a [u64],
    ) -> impl Iterator<Item = Var> + Clone + 'a {
        self.live().filter(move |&var| self.get(from, var) != self.get(to, var))
    }

    /// It has a name, and is no flag or counter that the passing of turns changes.
    pub(crate) fn lasts(&self, var: Var) -> bool {
        self[var].name.is_some() && (!self[var].ticks || self[var].places.is_some())
    }

    pub(crate) fn is_timer(&self, var: Var) -> bool {
        self.timers.iter().any(|timer| timer.contains(&var))
    }

    /// What a step changes, less the player and whatever comes round again by itself: a tide, or a
    /// guard on his beat.
    pub(crate) fn lasting_changes(&self, from: &[u64], to: &[u64]) -> Vec<Fact> {
        let comes_round = |var: Var| match &self[var].places {
            Some(places) => self[var].ticks && !places[self.held as usize],
            None => self[var].ticks && self.is_timer(var),
        };
        let lasting =
            self.changed(from, to).filter(|&var| self[var].name.is_some() && !comes_round(var));
        lasting.map(|var| (var, self.get(to, var))).collect()
    }

    /// `start`, and the state after each move of a play from there.
    pub(crate) fn states_along(
        &self,
        start: &[u64],
        play: &[MoveId],
        budget: &mut Budget,
    ) -> Result<Vec<Vec<u64>>, Unsettled> {
        let mut states = vec![start.to_vec()];
        for (at, &id) in play.iter().enumerate() {
            states.push(states[at].clone());
            budget.spend(1)?;
            self.step(&mut states[at + 1], id, budget)?;
        }
        Ok(states)
    }

    pub(crate) fn is_careless(&self, state: &[u64], id: MoveId) -> bool {
        self[id].action.is_drop() && !self.holds(&self.hands_are_full, state)
    }

    /// The values of `var` in runs, each given by its first and last. With `finely`, one run for
    /// each value; otherwise as few as tell apart whatever some test does.
    pub(crate) fn classes(&self, var: Var, finely: bool) -> Vec<(u32, u32)> {
        let variable = &self[var];
        if let Some(places) = &variable.places {
            return places.ones().map(|place| (place as u32, place as u32)).collect();
        }
        if finely || variable.size <= 2 {
            return (0..variable.size).map(|value| (value, value)).collect();
        }
        let mut cuts = vec![0, variable.size];
        for test in self.rules().map(|rule| &rule.test).chain([&self.dark]) {
            test.each_leaf(&mut |leaf| match *leaf {
                Test::Within { var: tested, low, high, .. } if tested == var => {
                    cuts.extend([low, high + 1])
                }
                _ => {}
            });
        }
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2).map(|pair| (pair[0], pair[1] - 1)).collect()
    }

    /// A fact as an author would write it. None if it is about nothing that has a name.
    pub(crate) fn as_need(&self, world: &World, (var, value): Fact) -> Option<Need> {
        let room = RoomId::new(value as usize);
        if var == Var::PLAYER {
            return Some(Need::that(Condition::PlayerIn(room)));
        }
        let inside = world.holders.iter().map(|&holder| Place::Inside(holder));
        let mut places = inside.chain([Place::Held, Place::Nowhere]);
        Some(match self[var].name? {
            Name::Flag(flag) => Need { condition: Condition::Flag(flag), holds: value == 1 },
            Name::Counter(it) => {
                let value = world[it].low + value as i32;
                Need::that(Condition::Counter(it, (value, value)))
            }
            Name::Object(it) => {
                let in_a_room = (room.index() < world.rooms.len()).then_some(Place::In(room));
                let place =
                    in_a_room.or_else(|| places.find(|&it| place_value(world, it) == value))?;
                Need::that(Condition::Object(it, Location::Fixed(place)))
            }
            Name::Room(_) => return None,
        })
    }

    /// How many bits it takes to say where the things lie that can be put down anywhere.
    pub(crate) fn scatter(&self) -> u32 {
        let dropped = self.moves.iter().filter(|each| matches!(each.action, Action::Drop(_)));
        let places = dropped.filter_map(|each| self[each.rule.handled()?].places.as_ref());
        places.map(|places| places.count_ones(..).ilog2()).sum()
    }
}

/// The world's rooms; then one that nobody enters for the inside of each holder; and last, if it is
/// needed, one for the things that stand in several.
fn rooms(world: &World) -> usize {
    world.rooms.len() + world.holders.len() + usize::from(!world.regions.is_empty())
}

fn place_value(world: &World, place: Place) -> u32 {
    (match place {
        Place::In(room) => room.index(),
        Place::Inside(holder) => {
            world.rooms.len() + world.holders.partition_point(|&it| it < holder)
        }
        Place::Across(_) => rooms(world) - 1,
        Place::Held => rooms(world),
        Place::Nowhere => rooms(world) + 1,
    }) as u32
}
