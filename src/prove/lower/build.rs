//! Lines to rules. Which command fires which line is asked of the interpreter, never assumed.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::needs::Needs;
use super::nesting;
use super::{Assign, Exit, Model, Move, Question, Rule, Test, Var, Variable, place_value, rooms};

use crate::game::{Action, State};
use crate::prove::{Budget, Detail, Mark, Unsettled, Unsuited};
use crate::world::command::{Command, Spellings, Verb};
use crate::world::{
    Condition, Counter, Destination, Effect, Ending, FlagId, Kind, LineId, Location, Name, Need,
    ObjectId, Owner, Place, RoomId, Trigger, World,
};

pub(super) fn build(
    world: &World,
    start: &State,
    question: &Question,
    budget: &mut Budget,
) -> Result<Model, Unsettled> {
    budget.spend(
        Budget::STORED_STEP * (world.lines.len() + world.objects.len()) + world.rooms.len(),
    )?;
    // Whether a thing is near takes a test for each holder, and so does each surface that one is on.
    let holders = world.holders.len();
    let tests = (world.lines.len() + 2 * world.objects.len()).saturating_mul(holders);
    let surfaces = world.holders.iter().filter(|&&it| world[it].is(Kind::Surface)).count();
    budget.spend(tests.saturating_mul(Budget::STORED_STEP + surfaces))?;
    let spread = world.regions.iter().map(|region| region.rooms.len()).max().unwrap_or(0);
    budget.spend(world.lines.len().saturating_mul(spread) / 4)?;
    let mut by_trigger: FxHashMap<(Trigger, bool), Vec<LineId>> = FxHashMap::default();
    for line in world.line_ids() {
        let is_local = local_room(world, line).is_some();
        world[line]
            .triggers()
            .unique()
            .for_each(|it| by_trigger.entry((it, is_local)).or_default().push(line));
    }
    let variables = variables(world, start);
    let mut builder = Builder {
        world,
        question,
        budget,
        spellings: Spellings::new(world),
        needs: Needs(world),
        by_trigger,
        variables,
    };
    let mut moves = Vec::with_capacity(world.lines.len() + 2 * world.objects.len() + 1);
    for line in world.line_ids() {
        let room = local_room(world, line);
        if question.room_by_room && room.is_none() && world[line].room().is_some() {
            for room in world.places() {
                builder.budget.spend(Budget::STORED_STEP)?;
                moves.extend(builder.line_moves(line, Some(room))?);
            }
        } else {
            moves.extend(builder.line_moves(line, room)?);
        }
    }
    for object in world.object_ids() {
        moves.extend(builder.handling(object)?);
    }
    moves.extend(builder.waiting()?);
    moves.retain(|each| !each.rule.test.is_never());
    let mut forced = vec![Vec::new(); rooms(world)];
    for (room, rules) in forced.iter_mut().enumerate().take(world.rooms.len()) {
        for line in world.forced_lines(RoomId::new(room)) {
            rules.extend(builder.cases(builder.rule(line))?);
        }
    }
    let (dark, hands_are_full) = (builder.needs.darkness(), builder.needs.full_hands());
    let each_turn = builder.each_turn(&dark)?;
    Ok(Model {
        variables: builder.variables,
        moves,
        forced,
        each_turn,
        dark,
        held: rooms(world) as u32,
        hands_are_full,
        goal: question.goal.rooms.clone(),
        // The later passes work these out.
        may_loop: Vec::new(),
        chains_are_short: true,
        tallies: Vec::new(),
        timers: Vec::new(),
        fields: Vec::new(),
        words: 0,
        screens: Vec::new(),
        by_room: Vec::new(),
        turn_groups: Vec::new(),
        settled_bits: Vec::new(),
    })
}

/// The player, what is carried, the objects, the flags and the counters.
fn variables(world: &World, start: &State) -> Vec<Variable> {
    let player = Variable::new(None, rooms(world), start.room().index() as u32);
    let carried = Variable::new(None, world.objects.len() + 1, start.gauges().carried as u32);
    let variable =
        |name: Name, size: usize| Variable::new(Some(name), size, value_of(world, start, name));
    let object = |it: ObjectId| Variable {
        inside: world[it].is_holder().then(|| place_value(world, Place::Inside(it))),
        ..variable(Name::Object(it), rooms(world) + 2)
    };
    let flag = |it: FlagId| Variable {
        is_worn: world[it].state_of.is_some_and(|object| world[object].nature.worn == Some(it)),
        ..variable(Name::Flag(it), 2)
    };
    let counter = |it| {
        let Counter { low, high, .. } = world[it];
        variable(Name::Counter(it), (high - low + 1) as usize)
    };
    let named = world.object_ids().map(object).chain(world.flag_ids().map(flag));
    [player, carried].into_iter().chain(named).chain(world.counter_ids().map(counter)).collect()
}

/// What the variable of that name holds in a state of the game.
pub(crate) fn value_of(world: &World, state: &State, name: Name) -> u32 {
    match name {
        Name::Room(_) => state.room().index() as u32,
        Name::Object(it) => place_value(world, state.place(it)),
        Name::Flag(it) => state.is_set(it).into(),
        Name::Counter(it) => (state.value(it) - world[it].low) as u32,
    }
}

pub(super) fn var_of(world: &World, name: Name) -> Var {
    Var::new(match name {
        Name::Room(_) => return Var::PLAYER,
        Name::Object(object) => 2 + object.index(),
        Name::Flag(flag) => 2 + world.objects.len() + flag.index(),
        Name::Counter(counter) => 2 + world.objects.len() + world.flags.len() + counter.index(),
    })
}

/// The one room where a line applies. None for a line of an object or of room `*`.
pub(super) fn local_room(world: &World, line: LineId) -> Option<RoomId> {
    world[line].room().filter(|&room| world.everywhere != Some(room))
}

/// What is true whenever some action is taken.
struct Setting<'a> {
    room: Option<RoomId>,
    /// This one's lines apply.
    owner: Option<Owner>,
    needs: &'a [Need],
    /// The line that is to fire.
    line: Option<LineId>,
}

struct Builder<'a> {
    world: &'a World,
    question: &'a Question,
    budget: &'a mut Budget,
    spellings: Spellings<'a>,
    needs: Needs<'a>,
    /// The lines with each trigger: those of single rooms (true), and the others.
    by_trigger: FxHashMap<(Trigger, bool), Vec<LineId>>,
    variables: Vec<Variable>,
}

impl Builder<'_> {
    /// A line with its own needs alone.
    fn rule(&self, id: LineId) -> Rule {
        let (world, line) = (self.world, &self.world[id]);
        // An EACH_TURN line may fire after another has moved the player.
        let room = local_room(world, id).filter(|_| line.trigger != Trigger::EachTurn);
        let assign = |&effect: &Effect| {
            let var = var_of(world, effect.subject());
            match (effect, room) {
                (Effect::Flag(_, is_set), _) => Assign::Set(var, is_set.into()),
                (Effect::Move(_, Location::Fixed(place)), _) => {
                    Assign::Set(var, place_value(world, place))
                }
                (Effect::Move(_, Location::Here), Some(room)) => {
                    Assign::Set(var, room.index() as u32)
                }
                (Effect::Move(_, Location::Here), None) => Assign::Copy(var, Var::PLAYER),
                (Effect::Move(_, Location::With(other)), _) => {
                    Assign::Copy(var, self.needs.object(other))
                }
                (Effect::Set(counter, value), _) => {
                    Assign::Set(var, (value - world[counter].low) as u32)
                }
                (Effect::Add(_, amount), _) => Assign::Add(var, amount),
            }
        };
        let is_aimed_at = line.room().is_some() && self.question.goal.exit_from == line.room();
        let exit = match line.destination {
            Destination::Room(room) => Exit::Room(room),
            Destination::Here | Destination::Stay => Exit::Stay,
            Destination::End(ending) => {
                Exit::End { wins: ending == Ending::Won || (ending == Ending::Exit && is_aimed_at) }
            }
            Destination::Broken => Exit::Broken,
        };
        let is_kept = self.question.detail == Detail::EveryLine || matches!(exit, Exit::End { .. });
        Rule {
            line: Some(id),
            test: self.needs.all(&line.needs, room),
            assigns: line.effects.iter().map(assign).collect(),
            exit,
            mark: is_kept.then_some(Mark::Fired(id)),
        }
    }

    fn cases(&mut self, rule: Rule) -> Result<Vec<Rule>, Unsettled> {
        nesting::cases(self.world, &self.variables, rule, self.budget)
    }

    /// The lines with `trigger` that may apply where the player is in `room`.
    fn lines_with(&self, trigger: Trigger, room: Option<RoomId>) -> impl Iterator<Item = LineId> {
        let list =
            |is_local| self.by_trigger.get(&(trigger, is_local)).map_or(&[][..], Vec::as_slice);
        let mut local = list(true);
        if let Some(own) = room.map(|room| &self.world[room].lines) {
            let rank = |bound: u32| local.partition_point(|line| line.index() < bound as usize);
            local = &local[rank(own.start)..rank(own.end)];
        }
        local.iter().chain(list(false)).copied()
    }

    /// That no other line takes the command first.
    fn unrivalled<'t>(
        &mut self,
        tiers: impl Iterator<Item = &'t [Trigger]>,
        setting: &Setting,
    ) -> Result<Test, Unsettled> {
        let (world, mut rivals) = (self.world, Vec::new());
        for tier in tiers {
            let ours =
                setting.line.filter(|&line| world[line].triggers().any(|it| tier.contains(&it)));
            let lines = tier.iter().flat_map(|&trigger| self.lines_with(trigger, setting.room));
            rivals.extend(lines.filter(|&it| {
                ours.is_none_or(|ours| world.precedence(it) < world.precedence(ours))
            }));
            if ours.is_some() {
                break;
            }
        }
        let mut fails = Vec::new();
        for rival in rivals.into_iter().unique().map(|rival| &world[rival]) {
            self.budget.spend(1 + rival.needs.len() * setting.needs.len() / 16)?;
            if rival.needs.iter().any(|need| setting.needs.contains(&need.negated())) {
                continue;
            }
            self.budget.spend(Budget::STORED_STEP * (1 + rival.needs.len()))?;
            let further = rival.needs.iter().filter(|need| !setting.needs.contains(need));
            let presence = (Some(rival.owner) != setting.owner)
                .then(|| self.needs.presence(rival.owner, setting.room));
            let needs = further.map(|&need| self.needs.need(need, setting.room));
            fails.push(Test::all(presence.into_iter().chain(needs)).negated());
        }
        Ok(Test::all(fails))
    }

    /// That a command reaches its built-in verb.
    fn reaches_verb(&mut self, command: &Command, setting: &Setting) -> Result<Test, Unsettled> {
        self.unrivalled(command.all_tiers(), &Setting { line: None, ..*setting })
    }

    /// With a `room`, those that are made there.
    fn line_moves(&mut self, id: LineId, room: Option<RoomId>) -> Result<Vec<Move>, Unsettled> {
        let (world, line) = (self.world, &self.world[id]);
        let is_wanted = line.takes_a_turn() || self.question.detail == Detail::EveryLine;
        if !is_wanted || room.is_some_and(|room| !world[room].is_place || world.is_passage(room)) {
            return Ok(Vec::new());
        }
        let setting = Setting { room, owner: Some(line.owner), needs: &line.needs, line: Some(id) };
        let mut ways = Vec::new();
        for trigger in line.triggers() {
            ways.push(self.way_to_fire(trigger, &setting)?);
        }
        let mut rule = self.rule(id);
        rule.test = Test::all([self.needs.presence(line.owner, room), rule.test, Test::any(ways)]);
        let takes_a_turn = line.takes_a_turn();
        let as_move = |rule| Move {
            takes_a_turn,
            is_probe: !takes_a_turn,
            ..Move::new(Action::Fire(id), room, rule)
        };
        Ok(self.cases(rule)?.into_iter().map(as_move).collect())
    }

    fn way_to_fire(&mut self, trigger: Trigger, setting: &Setting) -> Result<Test, Unsettled> {
        let (world, mut ways) = (self.world, Vec::new());
        match trigger {
            Trigger::Forced | Trigger::EachTurn => {}
            // A repaired world gives its unreadable lines somewhere to lead.
            Trigger::Unreadable => {
                ways.push(Test::constant(
                    setting.line.is_some_and(|it| world[it].destination != Destination::Broken),
                ));
            }
            Trigger::Remark | Trigger::Dark => ways.push(self.way_to_show(trigger, setting)?),
            Trigger::Round { .. } => {
                let is_first = self.unrivalled([&[trigger][..]].into_iter(), setting)?;
                for spelling in self.spellings.of(trigger).iter() {
                    ways.push(Test::all([
                        is_first.clone(),
                        self.reaches_verb(&spelling.command, setting)?,
                    ]));
                }
            }
            _ => {
                for spelling in self.spellings.of(trigger).iter() {
                    ways.push(self.unrivalled(spelling.command.all_tiers(), setting)?);
                }
            }
        }
        Ok(Test::any(ways))
    }

    /// That LOOK, or for a thing in hand INVENTORY, shows a remark or a DARK line.
    fn way_to_show(&mut self, trigger: Trigger, setting: &Setting) -> Result<Test, Unsettled> {
        let mut by_verb = |word, is_it: fn(&Verb) -> bool| match self.spellings.of_verb(word, is_it)
        {
            Some(spelling) => self.reaches_verb(&spelling.command, setting),
            None => Ok(Test::constant(false)),
        };
        let (look, inventory) = (
            by_verb("LOOK", Verb::looks_around)?,
            by_verb("INVENTORY", |it| *it == Verb::Inventory)?,
        );
        let (world, owner) = (self.world, setting.owner);
        Ok(match owner {
            Some(owner @ Owner::Object(object)) => {
                let earlier = world.lines_of(owner).take_while(|&line| Some(line) != setting.line);
                let fail = earlier
                    .filter(|&line| world[line].trigger == trigger)
                    .map(|line| self.rule(line).test.negated());
                let shown = [
                    Test::all([self.needs.held(object), inventory]),
                    Test::all([self.needs.located(object, Location::Here, None), look]),
                ];
                Test::all(fail.chain([Test::any(shown)]))
            }
            _ if trigger == Trigger::Dark => Test::all([
                Test::Dark(true),
                look,
                self.unrivalled([&[trigger][..]].into_iter(), setting)?,
            ]),
            _ => look,
        })
    }

    /// TAKE, from the floor and from each holder; DROP; and PUT.
    fn handling(&mut self, object: ObjectId) -> Result<Vec<Move>, Unsettled> {
        let (world, needs, mut moves) = (self.world, self.needs, Vec::new());
        let at = |location| Need::that(Condition::Object(object, location));
        let [held, near, dark] =
            [Condition::held(object), Condition::Near(object), Condition::Dark].map(Need::that);
        let (here, var, light) = (at(Location::Here), needs.object(object), Test::Dark(false));
        let to = |place| Assign::Set(var, place_value(world, place));
        let portable =
            Test::all([Test::constant(!world[object].is_fixed()), needs.full_hands().negated()]);
        // Each with what is then sure, its test, and where it leaves the object.
        let from_floor = Test::all([needs.all(&[here, dark.negated()], None), portable.clone()]);
        let (take, to_take, to_drop) = (
            Action::Take(object),
            vec![here, dark.negated(), near, held.negated()],
            vec![held, near, here.negated()],
        );
        let mut ways = vec![
            (take, to_take, from_floor, to(Place::Held)),
            (
                Action::Drop(object),
                to_drop.clone(),
                needs.held(object),
                Assign::Copy(var, Var::PLAYER),
            ),
        ];
        for holder in needs.holders_of(object) {
            let (place, is_open) =
                (Place::Inside(holder), needs.is_accessible(holder, &light, None));
            let inside = at(Location::Fixed(place));
            let test = Test::all([needs.need(inside, None), is_open.clone(), portable.clone()]);
            ways.push((
                take,
                vec![inside, near, held.negated(), here.negated()],
                test,
                to(Place::Held),
            ));
            let test = Test::all([needs.held(object), is_open]);
            ways.push((Action::Put(object, holder), to_drop.clone(), test, to(place)));
        }
        for (action, needs, test, assign) in ways {
            let spelling = match action {
                Action::Put(_, holder) => self.spellings.of_putting(object, holder),
                _ => self.spellings.of_handling(object, action == take),
            };
            let owner = Some(Owner::Object(object));
            let setting = Setting { room: None, owner, needs: &needs, line: None };
            let reaches_verb = self.reaches_verb(&spelling.ok_or(Unsuited)?.command, &setting)?;
            let worn = world[object].nature.worn.filter(|_| action != take);
            let doffing = worn.map(|worn| Assign::Set(var_of(world, Name::Flag(worn)), 0));
            let rule = Rule {
                line: None,
                test: Test::all([test, reaches_verb]),
                assigns: doffing.into_iter().chain([assign]).collect(),
                exit: Exit::Stay,
                mark: (action == take).then_some(Mark::Held(object)),
            };
            moves.push(Move::new(action, None, rule));
        }
        Ok(moves)
    }

    fn waiting(&mut self) -> Result<Option<Move>, Unsettled> {
        let Some(spelling) = self.spellings.of_waiting() else { return Ok(None) };
        let test = self.reaches_verb(
            &spelling.command,
            &Setting { room: None, owner: None, needs: &[], line: None },
        )?;
        let rule = Rule { line: None, test, assigns: Vec::new(), exit: Exit::Stay, mark: None };
        Ok(Some(Move::new(Action::Wait, None, rule)))
    }

    /// The list of lines is fixed before the first fires. Where an earlier line could change who is
    /// on it, a scratch flag remembers that.
    fn each_turn(&mut self, dark: &Test) -> Result<Vec<Rule>, Unsettled> {
        let world = self.world;
        let lines = world.line_ids().filter(|&line| world[line].trigger == Trigger::EachTurn);
        let lines =
            lines.filter(|&line| local_room(world, line).is_none_or(|room| world[room].is_place));
        let lines = lines.sorted_by_key(|&line| world.precedence(line));
        let (mut notes, mut rules, mut erasures) = (Vec::new(), Vec::new(), Vec::new());
        let mut written = FxHashSet::default();
        let scratch =
            |test, assigns| Rule { line: None, test, assigns, exit: Exit::Stay, mark: None };
        for (owner, lines) in &lines.chunk_by(|&line| world[line].owner) {
            let own: Vec<Rule> = lines.map(|line| self.rule(line)).collect();
            let (mut presence, mut is_unsteady) = (self.needs.presence(owner, None), false);
            for rule in &own {
                presence.each_variable(dark, &mut |var| is_unsteady |= written.contains(&var));
                written.extend(rule.assigns.iter().flat_map(|assign| [assign.var(), Var::CARRIED]));
                if let Exit::Room(_) = rule.exit {
                    written.insert(Var::PLAYER);
                }
            }
            if is_unsteady {
                let is_listed = self.scratch_flag();
                notes.push(scratch(presence, vec![Assign::Set(is_listed, 1)]));
                erasures.push(scratch(Test::constant(true), vec![Assign::Set(is_listed, 0)]));
                presence = Test::is(is_listed, 1);
            }
            for rule in own {
                let test = Test::all([presence.clone(), rule.test]);
                let mut cases = self.cases(Rule { test, ..rule })?;
                // One case must not make the next one hold.
                if cases.len() > 1 {
                    let has_fired = self.scratch_flag();
                    for case in &mut cases {
                        case.test = Test::all([case.test.clone(), Test::is(has_fired, 0)]);
                        case.assigns.push(Assign::Set(has_fired, 1));
                    }
                    erasures.push(scratch(Test::constant(true), vec![Assign::Set(has_fired, 0)]));
                }
                rules.extend(cases);
            }
        }
        Ok([notes, rules, erasures].concat())
    }

    fn scratch_flag(&mut self) -> Var {
        self.variables.push(Variable::new(None, 2, 0));
        Var::new(self.variables.len() - 1)
    }
}
