//! A plain exhaustive search, with its own reading of the rules and no shortcut at all.
//!
//! It knows nothing of which command reaches which line: it types all that the world's words make.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use crate::game::{Action, State};
use crate::world::command::{Command, Verb};
use crate::world::{
    Condition, CounterId, Destination, Effect, Ending, Kind, LineId, Location, Need, ObjectId,
    Owner, Place, RoomId, Trigger, World,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Prompt {
    pub(super) room: RoomId,
    places: Vec<Place>,
    flags: Vec<bool>,
    counters: Vec<i32>,
    /// This clock is given more time: at its end it is not there yet, but just short of it.
    grace: Option<Clock>,
}

/// A counter, and the bound towards which turns step it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Clock {
    counter: CounterId,
    end: i32,
    /// The value before the end.
    last: i32,
}

impl Clock {
    /// One for each way that a line which fires by itself steps the counter.
    pub(super) fn all(world: &World, counter: CounterId) -> Vec<Self> {
        let lines = world
            .lines
            .iter()
            .filter(|it| matches!(it.trigger, Trigger::EachTurn | Trigger::Forced));
        let clock = |effect: &Effect| match *effect {
            Effect::Add(it, amount) if it == counter => {
                let end = if amount > 0 { world[it].high } else { world[it].low };
                Some(Self { counter, end, last: end - amount.signum() })
            }
            _ => None,
        };
        lines.flat_map(|line| &line.effects).filter_map(clock).unique().collect()
    }
}

impl Prompt {
    pub(super) fn of(world: &World, state: &State) -> Self {
        Self {
            room: state.room(),
            places: world.object_ids().map(|object| state.place(object)).collect(),
            flags: world.flag_ids().map(|flag| state.is_set(flag)).collect(),
            counters: world.counter_ids().map(|counter| state.value(counter)).collect(),
            grace: None,
        }
    }

    fn is_at_the_end_of(&self, clock: Clock) -> bool {
        self.counters[clock.counter.index()] == clock.end
    }

    /// While a clock has grace, what goes on until its end goes on, and what happens at one value does not.
    fn reads_within(&self, counter: CounterId, values: RangeInclusive<i32>, world: &World) -> bool {
        match self.grace.filter(|&it| it.counter == counter && self.is_at_the_end_of(it)) {
            Some(Clock { end, last, .. }) => {
                let earlier = (2 * last - end).clamp(world[counter].low, world[counter].high);
                values.contains(&last) && (values.contains(&earlier) || values.contains(&end))
            }
            None => values.contains(&self.counters[counter.index()]),
        }
    }

    /// The ways in which the next turn may go: with grace for a clock, or without.
    fn choices(&self, clock: Option<Clock>) -> Vec<Self> {
        let Some(clock) = clock.filter(|&it| self.grace.is_some() || !self.is_at_the_end_of(it))
        else {
            return vec![self.clone()];
        };
        let mut without = Self { grace: None, ..self.clone() };
        if self.is_at_the_end_of(clock) {
            without.counters[clock.counter.index()] = clock.last;
        }
        vec![Self { grace: Some(clock), ..self.clone() }, without]
    }

    fn carried(&self, world: &World) -> usize {
        let is_worn = |it: ObjectId| world[it].nature.worn.is_some_and(|it| self.flags[it.index()]);
        let held = world.object_ids().filter(|it| self.places[it.index()] == Place::Held);
        held.filter(|&it| !is_worn(it)).count()
    }

    /// The rooms in which it lies by itself.
    fn rooms_of(&self, world: &World, object: ObjectId) -> Vec<RoomId> {
        match self.places[object.index()] {
            Place::In(room) => vec![room],
            Place::Across(region) => world[region].rooms.clone(),
            _ => Vec::new(),
        }
    }

    /// Whether `thing` could be put into `holder`, or got out, if that were at hand.
    fn admits(&self, world: &World, holder: ObjectId, thing: ObjectId) -> bool {
        let is_closed = world[holder].is(Kind::Container)
            && world[holder].nature.open.is_some_and(|open| !self.flags[open.index()]);
        let is_nested = world[thing].is(Kind::Surface)
            || (world[thing].is(Kind::Container) && world[holder].is(Kind::Container));
        !is_closed && !is_nested
    }

    fn reaches(&self, world: &World, object: ObjectId, has_light: bool) -> bool {
        match self.places[object.index()] {
            Place::Held => true,
            Place::Inside(it) => {
                self.admits(world, it, object) && self.reaches(world, it, has_light)
            }
            _ => has_light && self.rooms_of(world, object).contains(&self.room),
        }
    }

    /// A thing that leaves the player is no longer worn.
    fn put(&mut self, world: &World, object: ObjectId, place: Place) {
        self.places[object.index()] = place;
        if let Some(worn) = world[object].nature.worn.filter(|_| place != Place::Held) {
            self.flags[worn.index()] = false;
        }
    }

    pub(super) fn has_full_hands(&self, world: &World) -> bool {
        world.story.carry.is_some_and(|limit| self.carried(world) >= limit)
    }

    fn locate(&self, location: Location) -> Place {
        match location {
            Location::Fixed(place) => place,
            Location::Here => Place::In(self.room),
            Location::With(object) => self.places[object.index()],
        }
    }

    fn meets(&self, world: &World, needs: &[Need]) -> bool {
        needs.iter().all(|need| {
            need.holds
                == match need.condition {
                    Condition::Flag(flag) => self.flags[flag.index()],
                    Condition::Object(object, at) => match self.locate(at) {
                        Place::In(room) => self.rooms_of(world, object).contains(&room),
                        place => self.places[object.index()] == place,
                    },
                    Condition::ObjectWithin(object, region) => self
                        .rooms_of(world, object)
                        .iter()
                        .any(|it| world[region].rooms.contains(it)),
                    Condition::Near(it) => self.reaches(world, it, true),
                    Condition::PlayerIn(room) => self.room == room,
                    Condition::PlayerWithin(region) => world[region].rooms.contains(&self.room),
                    Condition::Counter(it, (low, high)) => self.reads_within(it, low..=high, world),
                    Condition::Carried((low, high)) => {
                        (low..=high).contains(&(self.carried(world) as i32))
                    }
                    Condition::Dark => self.dark_line(world).is_some(),
                }
        })
    }

    fn dark_line(&self, world: &World) -> Option<LineId> {
        let mut lines =
            [self.room].into_iter().chain(world.everywhere).flat_map(|room| world.own_lines(room));
        let line = lines
            .find(|&it| world[it].trigger == Trigger::Dark && self.meets(world, &world[it].needs));
        line.filter(|_| !world.story.lights.iter().any(|light| self.meets(world, light)))
    }

    fn sees(&self, world: &World, object: ObjectId) -> bool {
        self.reaches(world, object, self.dark_line(world).is_none())
    }

    fn lines(&self, world: &World) -> Vec<LineId> {
        let objects =
            world.object_ids().filter(|&object| self.sees(world, object)).map(Owner::Object);
        let owners = [Owner::Room(self.room)]
            .into_iter()
            .chain(objects)
            .chain(world.everywhere.map(Owner::Room));
        owners.flat_map(|owner| world.lines_of(owner)).collect()
    }
}

#[derive(Clone, Default)]
struct Outcome {
    next: Option<usize>,
    wins: bool,
    /// Each bound at which a counter stood at some time in the turn.
    ends: Vec<(CounterId, i32)>,
}

/// A move from a prompt that can win to one that cannot.
struct Crossing {
    action: Action,
    room: RoomId,
    to: usize,
    ends: Vec<(CounterId, i32)>,
}

/// A turn in progress.
struct Turn {
    now: Prompt,
    wins: bool,
    gained: Vec<ObjectId>,
    lines: Vec<LineId>,
    ends: Vec<(CounterId, i32)>,
}

impl Turn {
    fn note_ends(&mut self, world: &World) {
        for (counter, &value) in world.counter_ids().zip(&self.now.counters) {
            let is_bound = [world[counter].low, world[counter].high].contains(&value);
            if is_bound && !self.ends.contains(&(counter, value)) {
                self.ends.push((counter, value));
            }
        }
    }
}

enum Stop {
    Ended,
    TakenBack,
}

pub(super) struct Oracle<'w> {
    world: &'w World,
    goal: Vec<RoomId>,
    commands: Vec<Command>,
    /// The clock whose end the player may put off.
    lenient: Option<Clock>,
    prompts: IndexSet<Prompt, FxBuildHasher>,
    moves: Vec<Vec<(Action, Outcome)>>,
    opening: Outcome,
    /// For each prompt, the fewest actions that win.
    distances: Vec<Option<usize>>,
    pub(super) entered: BTreeSet<RoomId>,
    pub(super) held: BTreeSet<ObjectId>,
    pub(super) fired: BTreeSet<LineId>,
    /// The values that a counter has at a prompt, or at an end.
    pub(super) counted: BTreeSet<(CounterId, i32)>,
    /// The first line, in the file, of each loop.
    pub(super) loops: BTreeSet<LineId>,
}

/// One of each kind of command that two of the world's words make, or three with filler; and each
/// whole phrase, and each PUT.
fn commands(world: &World) -> Vec<Command> {
    let written = world
        .ast
        .lines()
        .filter_map(|line| line.command())
        .chain(world.ast.synonyms.iter().map(|it| it.word));
    let ours = [
        "TAKE", "DROP", "GET", "GO", "WAIT", "Z", "LOOK", "I", "RPSLS", "PAPER", "U", "D", "XYZZY",
    ];
    let words = written
        .flat_map(|span| world.slice(span).split(' '))
        .filter(|word| !matches!(*word, "|" | "*"));
    let words = words
        .chain(world.object_ids().map(|object| world.object_name(object)))
        .chain(ours)
        .unique()
        .collect_vec();
    let pairs = iproduct!(&words, ["", "THE "], &words)
        .map(|(first, filler, second)| format!("{first} {filler}{second}"));
    let name = |it| world.object_name(it);
    let puttings = iproduct!(world.object_ids(), ["IN", "ON"], &world.holders)
        .map(|(thing, link, &holder)| format!("PUT {} {link} {}", name(thing), name(holder)));
    let phrases = world.lines.iter().flat_map(|line| line.triggers());
    let phrases = phrases.filter_map(|it| world.vocabulary.as_written(it)).map(String::from);
    let read = words
        .iter()
        .map(|word| word.to_string())
        .chain(pairs)
        .chain(puttings)
        .chain(phrases)
        .filter_map(|typed| Command::read(world, &typed));
    let kind = |it: &Command| {
        (
            it.tiers.clone(),
            it.verb.as_ref().map(std::mem::discriminant),
            it.noun().map(|it| (it.object, it.words.is_empty())),
            if let Some(Verb::Put(thing, holder)) = it.verb { Some((thing, holder)) } else { None },
        )
    };
    read.unique_by(kind).collect()
}

impl<'w> Oracle<'w> {
    /// None if there are more prompts than the `most`.
    pub(super) fn new(
        world: &'w World,
        start: RoomId,
        goal: Vec<RoomId>,
        most: usize,
    ) -> Option<Self> {
        let mut oracle = Self::empty(world, goal, commands(world));
        oracle.held.extend(world.object_ids().filter(|&it| world[it].start == Place::Held));
        oracle.entered.insert(start);
        oracle.opening = oracle.run(Prompt::of(world, &State::new(world, start)), None);
        oracle.list(most);
        if oracle.prompts.len() > most {
            return None;
        }
        oracle.search();
        Some(oracle)
    }

    fn empty(world: &'w World, goal: Vec<RoomId>, commands: Vec<Command>) -> Self {
        let (prompts, moves, opening, distances, entered, held, fired, counted, loops) =
            Default::default();
        Self {
            world,
            goal,
            commands,
            lenient: None,
            prompts,
            moves,
            opening,
            distances,
            entered,
            held,
            fired,
            counted,
            loops,
        }
    }

    /// Finds what follows from the prompts that are known, until there are more than the `most`.
    fn list(&mut self, most: usize) {
        while let Some(prompt) = self.prompts.get_index(self.moves.len()).cloned()
            && self.prompts.len() <= most
        {
            let mut moves = Vec::new();
            for prompt in prompt.choices(self.lenient) {
                let actions = self.actions(&prompt).into_iter();
                moves.extend(actions.map(|it| (it, self.run(prompt.clone(), Some(it)))));
            }
            self.moves.push(moves);
        }
    }

    /// Finds all that follows from the prompts that are known, and how far each is from a win.
    fn search(&mut self) {
        self.list(usize::MAX);
        self.distances = vec![None; self.moves.len()];
        for distance in 1.. {
            let is_next = |&at: &usize| {
                let is_closer =
                    |it: &Outcome| it.wins || it.next.is_some_and(|to| self.can_win(to));
                !self.can_win(at) && self.moves[at].iter().any(|(_, it)| is_closer(it))
            };
            let layer = (0..self.moves.len()).filter(is_next).collect_vec();
            if layer.is_empty() {
                break;
            }
            layer.into_iter().for_each(|at| self.distances[at] = Some(distance));
        }
    }

    fn can_win(&self, prompt: usize) -> bool {
        self.distances[prompt].is_some()
    }

    fn actions(&mut self, now: &Prompt) -> Vec<Action> {
        let world = self.world;
        let holding = now
            .lines(world)
            .into_iter()
            .filter(|&line| now.meets(world, &world[line].needs))
            .collect_vec();
        let first = |tier: &[Trigger]| {
            holding
                .iter()
                .copied()
                .find(|&line| world[line].triggers().any(|it| tier.contains(&it)))
        };
        let is_held = |object: ObjectId| now.places[object.index()] == Place::Held;
        let can_take = |&it: &ObjectId| {
            now.sees(world, it)
                && !is_held(it)
                && !world[it].is_fixed()
                && !now.has_full_hands(world)
        };
        let remarks =
            || holding.iter().copied().filter(|&line| world[line].trigger == Trigger::Remark);
        let of_objects = |in_hand: bool| {
            let is_listed = move |it: ObjectId| match now.places[it.index()] {
                Place::Inside(_) => false,
                place => (place == Place::Held) == in_hand,
            };
            let own = remarks()
                .filter(move |&it| matches!(world[it].owner, Owner::Object(it) if is_listed(it)));
            own.unique_by(|&line| world[line].owner)
        };
        let mut actions = Vec::new();
        for command in &self.commands {
            match (command.all_tiers().find_map(first), &command.verb) {
                (Some(line), _) => actions.push(Action::Fire(line)),
                (None, Some(Verb::Take(noun))) => {
                    actions.extend(noun.object.filter(can_take).map(Action::Take))
                }
                (None, Some(Verb::Drop(noun))) => {
                    actions.extend(noun.object.filter(|&it| is_held(it)).map(Action::Drop))
                }
                (None, &Some(Verb::Put(thing, holder))) => {
                    let fits = now.sees(world, holder) && now.admits(world, holder, thing);
                    actions.extend((is_held(thing) && fits).then_some(Action::Put(thing, holder)));
                }
                (None, Some(Verb::Wait)) => actions.push(Action::Wait),
                (None, Some(Verb::Rpsls(_))) => {
                    actions.extend(
                        [true, false]
                            .into_iter()
                            .filter_map(|won| first(&[Trigger::Round { won }]))
                            .map(Action::Fire),
                    );
                }
                (None, Some(Verb::Inventory)) => self.fired.extend(of_objects(true)),
                (None, Some(verb)) if verb.looks_around() => {
                    self.fired.extend(
                        remarks()
                            .filter(|&it| world[it].room().is_some())
                            .chain(of_objects(false))
                            .chain(now.dark_line(world)),
                    );
                }
                _ => {}
            }
        }
        actions.into_iter().unique().collect()
    }

    /// None is the opening.
    fn run(&mut self, now: Prompt, action: Option<Action>) -> Outcome {
        let wins = action.is_none() && self.goal.contains(&now.room);
        let mut turn = Turn { now, wins, gained: Vec::new(), lines: Vec::new(), ends: Vec::new() };
        turn.note_ends(self.world);
        let played = self.play(&mut turn, action);
        let values =
            self.world.counter_ids().map(|it| (it, turn.now.counters[it.index()])).collect_vec();
        let next = match played {
            Ok(()) => Some(self.prompts.insert_full(turn.now).0),
            Err(Stop::Ended) => None,
            Err(Stop::TakenBack) => return Outcome::default(),
        };
        self.held.extend(turn.gained);
        self.counted.extend(values);
        self.fired.extend(turn.lines);
        Outcome { next, wins: turn.wins, ends: turn.ends }
    }

    fn play(&mut self, turn: &mut Turn, action: Option<Action>) -> Result<(), Stop> {
        let world = self.world;
        match action {
            None => return self.forced(turn),
            Some(Action::Fire(line))
                if world[line].destination == Destination::Stay
                    && world[line].effects.is_empty() =>
            {
                return self.fire(turn, line);
            }
            Some(Action::Fire(line)) => self.fire(turn, line)?,
            Some(Action::Drop(object)) => turn.now.put(world, object, Place::In(turn.now.room)),
            Some(Action::Put(object, holder)) => turn.now.put(world, object, Place::Inside(holder)),
            Some(Action::Take(object)) => {
                turn.now.places[object.index()] = Place::Held;
                turn.gained.push(object);
            }
            Some(Action::Wait) => {}
        }
        self.forced(turn)?;
        for line in turn.now.lines(world) {
            if world[line].trigger == Trigger::EachTurn && turn.now.meets(world, &world[line].needs)
            {
                self.fire(turn, line)?;
            }
        }
        self.forced(turn)
    }

    fn forced(&mut self, turn: &mut Turn) -> Result<(), Stop> {
        let (world, mut seen) = (self.world, Vec::<(Prompt, LineId)>::new());
        loop {
            let holds = |&it: &LineId| {
                world[it].trigger == Trigger::Forced && turn.now.meets(world, &world[it].needs)
            };
            let Some(line) = world.own_lines(turn.now.room).find(holds) else { return Ok(()) };
            if let Some(first) = seen.iter().position(|(earlier, _)| *earlier == turn.now) {
                self.loops.extend(seen[first..].iter().map(|&(_, line)| line).min());
                return Err(Stop::TakenBack);
            }
            seen.push((turn.now.clone(), line));
            self.fire(turn, line)?;
        }
    }

    fn fire(&mut self, turn: &mut Turn, line: LineId) -> Result<(), Stop> {
        let (world, now) = (self.world, &mut turn.now);
        turn.lines.push(line);
        for &effect in &world[line].effects {
            match effect {
                Effect::Flag(flag, is_set) => now.flags[flag.index()] = is_set,
                Effect::Set(counter, value) => now.counters[counter.index()] = value,
                Effect::Add(it, amount) => {
                    now.counters[it.index()] =
                        (now.counters[it.index()] + amount).clamp(world[it].low, world[it].high);
                }
                Effect::Move(object, to) => {
                    let mut place = now.locate(to);
                    while let (Location::With(_), Place::Inside(holder)) = (to, place)
                        && !world[holder].can_hold(&world[object])
                    {
                        place = now.places[holder.index()];
                    }
                    now.put(world, object, place);
                    turn.gained
                        .extend((now.places[object.index()] == Place::Held).then_some(object));
                }
            }
        }
        turn.note_ends(world);
        match world[line].destination {
            Destination::Room(room) => {
                turn.now.room = room;
                self.entered.insert(room);
                turn.wins |= self.goal.contains(&room);
            }
            Destination::Here | Destination::Stay => {}
            Destination::End(ending) => {
                turn.wins |= ending == Ending::Won;
                return Err(Stop::Ended);
            }
            Destination::Broken => return Err(Stop::TakenBack),
        }
        Ok(())
    }

    pub(super) fn shortest_win(&self) -> Option<usize> {
        if self.opening.wins { Some(0) } else { self.distances[self.opening.next?] }
    }

    pub(super) fn can_win_from(&self, prompt: &Prompt) -> bool {
        self.can_win(self.prompts.get_index_of(prompt).expect("play reaches only known prompts"))
    }

    /// Whether every drop counts: if asked, and in a story that no careful player can win.
    pub(super) fn counts_drops(&self, is_asked: bool) -> bool {
        is_asked || (self.world.is_story() && !self.opening.wins && !self.play_on(false).1)
    }

    /// Each action that crosses over, with the room where it does.
    pub(super) fn traps(&self, drops: bool) -> BTreeSet<(Action, RoomId)> {
        self.traps_apart_from(&[], &[], drops)
    }

    /// Which of the prompts can win, if the player may put off the end of a clock.
    fn can_win_from_each(&self, prompts: &[Prompt], lenient: Option<Clock>) -> Vec<bool> {
        let mut other = Self::empty(self.world, self.goal.clone(), self.commands.clone());
        other.lenient = lenient;
        other.prompts.extend(prompts.iter().cloned());
        other.search();
        prompts.iter().map(|prompt| other.can_win_from(prompt)).collect()
    }

    /// The same, but for those that come of a clock's running out, and those that would be harmless
    /// at another time on a counter that has deadlines.
    pub(super) fn traps_apart_from(
        &self,
        run_out: &[CounterId],
        deadlines: &[CounterId],
        drops: bool,
    ) -> BTreeSet<(Action, RoomId)> {
        let mut crossings = self.play_on(self.counts_drops(drops)).0;
        let doomed = |crossings: &[Crossing]| {
            crossings.iter().map(|it| self.prompts[it.to].clone()).collect_vec()
        };
        for clock in run_out.iter().flat_map(|&counter| Clock::all(self.world, counter)) {
            crossings.retain(|it| !it.ends.contains(&(clock.counter, clock.end)));
            let mut can_win = self.can_win_from_each(&doomed(&crossings), Some(clock)).into_iter();
            crossings.retain(|_| can_win.next() == Some(false));
        }
        for &counter in deadlines {
            for value in self.world[counter].low..=self.world[counter].high {
                let mut retimed = doomed(&crossings);
                retimed.iter_mut().for_each(|it| it.counters[counter.index()] = value);
                let mut can_win = self.can_win_from_each(&retimed, None).into_iter();
                crossings.retain(|_| can_win.next() == Some(false));
            }
        }
        crossings.iter().map(|it| (it.action, it.room)).collect()
    }

    /// Whether whoever has not let the clock reach its end can win, given time enough.
    pub(super) fn is_safe_but_for(&self, clock: Clock, drops: bool) -> bool {
        let is_in_time = |it: &Outcome| !it.ends.contains(&(clock.counter, clock.end));
        let first = self.opening.next.filter(|_| !self.opening.wins && is_in_time(&self.opening));
        let (mut reached, mut next) = (IndexSet::<usize>::from_iter(first), 0);
        let drops = self.counts_drops(drops);
        while let Some(&at) = reached.get_index(next) {
            next += 1;
            let may_drop = drops || self.prompts[at].has_full_hands(self.world);
            let moves = self.moves[at].iter().filter(|it| may_drop || !it.0.is_drop());
            let going_on = moves.map(|it| &it.1).filter(|it| !it.wins && is_in_time(it));
            reached.extend(going_on.filter_map(|it| it.next).filter(|_| self.can_win(at)));
        }
        let doomed = reached.into_iter().filter(|&at| !self.can_win(at));
        let doomed = doomed.map(|at| self.prompts[at].clone()).collect_vec();
        self.can_win_from_each(&doomed, Some(clock)).into_iter().all(|can_win| can_win)
    }

    /// The traps of a player, and whether that player can win.
    fn play_on(&self, drops: bool) -> (Vec<Crossing>, bool) {
        let first = self.opening.next.filter(|&first| !self.opening.wins && self.can_win(first));
        let (mut reached, mut traps) = (IndexSet::<usize>::from_iter(first), Vec::new());
        let (mut next, mut wins) = (0, false);
        while let Some(&at) = reached.get_index(next) {
            next += 1;
            let may_drop = drops || self.prompts[at].has_full_hands(self.world);
            for (action, outcome) in self.moves[at].iter().filter(|it| may_drop || !it.0.is_drop())
            {
                match outcome.next {
                    _ if outcome.wins => wins = true,
                    Some(to) if self.can_win(to) => _ = reached.insert(to),
                    Some(to) => {
                        let (room, ends) = (self.prompts[at].room, outcome.ends.clone());
                        traps.push(Crossing { action: *action, room, to, ends });
                    }
                    None => {}
                }
            }
        }
        (traps, wins)
    }
}
