//! From a model's rules to the nodes of its relaxation.

use rustc_hash::FxHashMap;

use super::{ALWAYS, Count, DEED, Node, Relaxation, Vertex};
use crate::prove::lower::{Assign, Award, Exit, Model, Move, Rule, Test, Var};
use crate::prove::{Budget, Mark, Unsettled};
use crate::world::{Name, RoomId};

/// A counter with more values than this is followed only as closely as it is tested.
const FINEST: u32 = 128;
/// How many earlier FORCED lines must fail for a later one. Heeding fewer rules out less.
const FORCED_RIVALS: usize = 8;
/// Keeps the simplifying of one test linear in its length.
const MOST_KNOWN_PLACES: usize = 4;

impl<'m> Relaxation<'m> {
    pub(crate) fn new(model: &'m Model, budget: &mut Budget) -> Result<Self, Unsettled> {
        Self::of_facts(model, budget)?.with_rules(budget)
    }

    /// It proves no more, and is several times the size, but its plans know where a fact holds.
    pub(crate) fn with_local_facts(
        model: &'m Model,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let mut it = Self::of_facts(model, budget)?;
        it.add_local_facts(budget)?;
        it.with_rules(budget)
    }

    fn of_facts(model: &'m Model, budget: &mut Budget) -> Result<Self, Unsettled> {
        let mut it = Self {
            model,
            vertices: vec![Vertex::default(), Vertex::default()],
            atoms: Vec::new(),
            tests: FxHashMap::default(),
            doers: FxHashMap::default(),
            somewheres: FxHashMap::default(),
            moves: Vec::new(),
            automatic_deeds: Vec::new(),
            thresholds: FxHashMap::default(),
            local_facts: FxHashMap::default(),
            marks: Vec::new(),
            counts: Vec::new(),
            deeds: super::deeds::find(model),
            win: Node::new(1),
            costs: Vec::new(),
            supporters: Vec::new(),
            pending: Vec::new(),
            outset: Vec::new(),
            outset_without_drops: Vec::new(),
        };
        for (index, variable) in model.variables.iter().enumerate() {
            let finely = variable.size <= FINEST && !variable.is_clock;
            let classes =
                if variable.is_live { model.classes(Var::new(index), finely) } else { Vec::new() };
            budget.spend(16 * classes.len() + if finely { 0 } else { model.moves.len() })?;
            let first = it.vertices.len();
            let facts =
                classes.iter().map(|&class| variable.name.map(|_| (Var::new(index), class)));
            it.vertices.extend(facts.map(|fact| Vertex { fact, ..Vertex::default() }));
            it.atoms.push((classes, first));
        }
        for tally in &model.tallies {
            let awards = tally.awards.iter().map(|_| it.join(Vec::new(), false)).collect();
            it.counts.push(Count { awards, ..Count::default() });
        }
        Ok(it)
    }

    fn with_rules(mut self, budget: &mut Budget) -> Result<Self, Unsettled> {
        let model = self.model;
        self.add_thresholds(budget)?;
        for id in model.move_ids() {
            let mut cases = Vec::new();
            for room in self.rooms_of_move(&model[id]) {
                let node = self.add_rule(&model[id].rule, room, &[], budget)?;
                self.vertices[node.index()].cost = if model[id].is_walk() { 1 } else { DEED };
                self.vertices[node.index()].source = Some((id, room));
                cases.push(node);
            }
            let node = if let [only] = cases[..] { only } else { self.join(cases, false) };
            self.moves.push(node);
        }
        for (room, rules) in model.forced.iter().enumerate() {
            for (at, rule) in rules.iter().enumerate() {
                let rivals = &rules[..at.min(FORCED_RIVALS)];
                let node = self.add_rule(rule, Some(RoomId::new(room)), rivals, budget)?;
                self.note_automatic_deed(rule, node);
                let looping = rule.line.filter(|line| model.may_loop.binary_search(line).is_ok());
                self.marks.extend(looping.map(|line| (Mark::Looped(line), node)));
            }
        }
        for rule in &model.each_turn {
            for room in self.rooms_of_turn_rule(rule) {
                let node = self.add_rule(rule, room, &[], budget)?;
                self.vertices[node.index()].is_each_turn = true;
                self.note_automatic_deed(rule, node);
            }
        }
        for var in model.live() {
            if let (Some(Name::Object(object)), Some(held)) =
                (model[var].name, self.atom(var, model.held))
            {
                self.marks.push((Mark::Held(object), held));
            }
        }
        for vertex in &self.vertices {
            let inputs = vertex.all.as_ref().map_or(0, Vec::len) as u32;
            let is_idle_drop = vertex.source.is_some_and(|(id, _)| model[id].only_frees_a_hand);
            self.outset.push((inputs, vertex.cost));
            self.outset_without_drops.push((inputs + u32::from(is_idle_drop), vertex.cost));
        }
        Ok(self)
    }

    fn note_automatic_deed(&mut self, rule: &Rule, node: Node) {
        let model = self.model;
        let can_be_held =
            |it: &Assign| model[it.var()].places.as_ref().is_some_and(|it| it[model.held as usize]);
        let line =
            rule.line.filter(|it| self.deeds.contains(it) || rule.assigns.iter().any(can_be_held));
        self.automatic_deeds.extend(line.map(|line| (line, node)));
    }

    /// A move of no one room is followed as one, unless what it does depends on the room.
    fn rooms_of_move(&self, Move { rule, room, .. }: &Move) -> Vec<Option<RoomId>> {
        if self.is_about_the_room(rule) {
            self.rooms_to_tell_apart(rule, *room)
        } else {
            vec![*room]
        }
    }

    /// It needs what lies there, leaves something there, or touches a local fact.
    fn is_about_the_room(&self, rule: &Rule) -> bool {
        lying_here(rule).is_some()
            || self.touches_local_fact(rule)
            || rule.assigns.iter().any(|it| matches!(it, Assign::Copy(_, Var::PLAYER)))
    }

    fn rooms_of_turn_rule(&self, rule: &Rule) -> Vec<Option<RoomId>> {
        let is_local = self.touches_local_fact(rule);
        if is_local { self.rooms_to_tell_apart(rule, None) } else { vec![None] }
    }

    /// A rule of no one room is followed room by room if it speaks of what lies there.
    pub(super) fn rooms_to_tell_apart(
        &self,
        rule: &Rule,
        room: Option<RoomId>,
    ) -> Vec<Option<RoomId>> {
        let (lying, mut is_local) = (lying_here(rule), self.is_about_the_room(rule));
        rule.test.each_leaf(&mut |leaf| {
            is_local |= matches!(leaf, Test::Dark(_) | Test::Within { var: Var::PLAYER, .. })
        });
        if room.is_some() || !is_local {
            return vec![room];
        }
        let rooms = self.atoms[Var::PLAYER.index()].0.iter().map(|&(room, _)| room);
        let rooms =
            rooms.filter(|&room| lying.is_none_or(|object| self.atom(object, room).is_some()));
        let rooms = rooms.filter(|&room| !rule.test.in_room(room, &self.model.dark).is_never());
        rooms.map(|room| Some(RoomId::new(room as usize))).collect()
    }

    pub(super) fn test(&mut self, test: &Test) -> Node {
        self.test_in(test, None)
    }

    pub(super) fn test_in(&mut self, test: &Test, room: Option<RoomId>) -> Node {
        let key = (test.clone(), room.filter(|_| self.asks_local_fact(test)));
        if let Some(&known) = self.tests.get(&key) {
            return known;
        }
        if let (Some(rooms), Some(room)) = (self.local_fact(test), room) {
            return rooms[room.index()];
        }
        let among = |it: &Self, var, fits: &dyn Fn((u32, u32)) -> bool| {
            it.atoms_of(var).into_iter().filter(|atom| fits(atom.0)).map(|atom| atom.1).collect()
        };
        let (inputs, needs_all): (Vec<Node>, bool) = match *test {
            Test::Within { var: Var::CARRIED, .. } | Test::Same { holds: false, .. } => {
                return ALWAYS;
            }
            _ if test.is_always() => return ALWAYS,
            Test::Within { var, low, high, holds: true } if low == high => {
                (Vec::from_iter(self.atom(var, low)), false)
            }
            Test::Within { var, low, high, holds } => (
                among(self, var, &|(from, to)| {
                    if holds { from <= high && low <= to } else { from < low || high < to }
                }),
                false,
            ),
            Test::Among(ref rooms) => {
                (among(self, Var::PLAYER, &|(room, _)| rooms[room as usize]), false)
            }
            Test::Same { a, b, .. } => {
                let pairs: Vec<_> = self
                    .atoms_of(a)
                    .into_iter()
                    .filter_map(|(at, a)| Some(vec![a, self.atom(b, at.0)?]))
                    .collect();
                (pairs.into_iter().map(|pair| self.join(pair, true)).collect(), false)
            }
            Test::Dark(true) => (vec![self.test(&self.model.dark)], false),
            Test::Dark(false) => (vec![self.test(&self.model.dark.negated())], false),
            Test::All(ref parts) => {
                (parts.iter().map(|part| self.test_in(part, room)).collect(), true)
            }
            Test::Any(ref parts) => {
                (parts.iter().map(|part| self.test_in(part, room)).collect(), false)
            }
        };
        let node = if let [only] = inputs[..] { only } else { self.join(inputs, needs_all) };
        self.tests.insert(key, node);
        node
    }

    /// That the test holds in one room, whichever that is. Many rules share theirs.
    fn somewhere(&mut self, test: Test, budget: &mut Budget) -> Result<Node, Unsettled> {
        if let Some(&known) = self.somewheres.get(&test) {
            return Ok(known);
        }
        let mut is_tied = test.conjuncts().len() > 1;
        test.each_leaf(&mut |leaf| {
            is_tied |= matches!(leaf, Test::Dark(_) | Test::Within { var: Var::PLAYER, .. })
        });
        if !is_tied {
            return Ok(self.test(&test));
        }
        let mut cases = Vec::new();
        for ((room, _), there) in self.atoms_of(Var::PLAYER) {
            budget.spend(8)?;
            let test = test.in_room(room, &self.model.dark);
            if !test.is_never() {
                let holds = self.test(&test);
                cases.push(self.join(vec![there, holds], true));
            }
        }
        let node = self.join(cases, false);
        self.somewheres.insert(test, node);
        Ok(node)
    }

    /// A thing that lies here is not held, so a plan need not drop it a second time for that.
    fn without_redundancy(&self, test: Test) -> Test {
        let is_place = |part: &&Test| matches!(**part, Test::Within { var, low, high, holds: true } if low == high && self.model[var].places.is_some());
        let (places, others): (Vec<&Test>, Vec<&Test>) =
            test.conjuncts().iter().partition(is_place);
        let mut rest = Test::all(others.into_iter().cloned());
        for place in places.iter().take(MOST_KNOWN_PLACES) {
            if let Test::Within { var, low, .. } = **place {
                rest = self.model.given(&rest, (var, low));
            }
        }
        Test::all(places.into_iter().cloned().chain([rest]))
    }

    fn add_rule(
        &mut self,
        rule: &Rule,
        room: Option<RoomId>,
        rivals: &[Rule],
        budget: &mut Budget,
    ) -> Result<Node, Unsettled> {
        let before = self.vertices.len();
        let mut inputs = Vec::new();
        inputs.extend(room.map(|room| self.test(&Test::is(Var::PLAYER, room.index() as u32))));
        let test = room.map_or_else(
            || rule.test.clone(),
            |room| rule.test.in_room(room.index() as u32, &self.model.dark),
        );
        let test = self.without_redundancy(test);
        let (local, others): (Vec<Test>, Vec<Test>) = test
            .conjuncts()
            .iter()
            .cloned()
            .partition(|part| room.is_none() && self.model.reads(part, Var::PLAYER));
        inputs.extend(others.iter().map(|part| self.test_in(part, room)));
        if !local.is_empty() {
            inputs.push(self.somewhere(Test::all(local), budget)?);
        }
        inputs.extend(rivals.iter().map(|rival| self.test(&rival.test.negated())));
        inputs.retain(|&input| input != ALWAYS);
        if inputs.is_empty() {
            inputs.push(ALWAYS);
        }
        inputs.sort();
        inputs.dedup();
        budget.spend(8 * inputs.len())?;
        let plain = self.join(inputs, true);
        self.vertices[plain.index()].line = rule.line;
        let advice = self.way_to_keep(rule, room).map(|it| self.advisable(&it, None));
        let node = advice.map_or(plain, |advice| self.join(vec![plain, advice], true));
        let known = |var: Var| match room.filter(|_| var == Var::PLAYER) {
            Some(room) => Some(room.index() as u32),
            None => test.conjuncts().iter().find_map(|part| part.sole_value_of(var)),
        };
        let ends_in = if let Exit::Room(to) = rule.exit { Some(to) } else { room };
        for assign in rule.traced_assigns() {
            match assign {
                Assign::Copy(var, from) if let Some(place) = known(from) => {
                    self.achieve(node, (var, place), ends_in)
                }
                _ => self.add_assign(rule, node, assign, ends_in),
            }
        }
        self.marks.extend(rule.mark.map(|mark| (mark, node)));
        if let Exit::Room(room) = rule.exit {
            let index = room.index() as u32;
            self.link(node, self.thresholds.get(&index).copied().or(self.atom(Var::PLAYER, index)));
            self.marks.push((Mark::Entered(room), node));
        }
        if self.model.wins_by(rule) {
            self.link(node, [self.win]);
        }
        budget.spend(24 * (self.vertices.len() - before))?;
        Ok(plain)
    }

    fn add_assign(&mut self, rule: &Rule, node: Node, assign: Assign, room: Option<RoomId>) {
        match assign {
            Assign::Set(var, value) => self.achieve(node, (var, value), room),
            Assign::Copy(var, from) => {
                // Only whether it is then held depends on the room.
                let held = (var, self.model.held);
                if let Some(source) = self.atom(from, held.1) {
                    let both = self.join(vec![node, source], true);
                    self.achieve(both, held, room);
                }
                let Some(doer) = self.first_doer(node, assign, None) else { return };
                for ((place, _), source) in
                    self.atoms_of(from).into_iter().filter(|it| it.0.0 != held.1)
                {
                    let both = self.join(vec![doer, source], true);
                    self.achieve(both, (var, place), None);
                }
            }
            Assign::Add(var, amount) => self.add_step(rule, node, var, amount),
        }
    }

    /// Links `node` to the one that stands for every rule with this assignment, so that its cases are
    /// gone through once. Returns that one if it is new.
    fn first_doer(&mut self, node: Node, assign: Assign, tally: Option<usize>) -> Option<Node> {
        if let Some(&doer) = self.doers.get(&(assign, tally)) {
            self.link(node, [doer]);
            return None;
        }
        let doer = self.join(vec![node], false);
        self.doers.insert((assign, tally), doer);
        Some(doer)
    }

    fn add_step(&mut self, rule: &Rule, node: Node, var: Var, amount: i32) {
        let model = self.model;
        let is_award = |award: &Award| rule.line.is_some_and(|line| award.lines.contains(&line));
        let award = model.tallies.iter().enumerate().find_map(|(at, tally)| {
            let is_its = tally.counter == var && tally.rises == (amount > 0);
            Some((at, tally.awards.iter().position(is_award).filter(|_| is_its)?))
        });
        self.link(node, award.map(|(tally, award)| self.counts[tally].awards[award]));
        let tally = award.map(|(tally, _)| tally);
        let Some(doer) = self.first_doer(node, Assign::Add(var, amount), tally) else { return };
        let (atoms, last) = (self.atoms_of(var), model[var].size - 1);
        let shifted = |value: u32| value.saturating_add_signed(amount).min(last);
        for &((low, high), source) in &atoms {
            let both = self.join(vec![doer, source], true);
            self.vertices[both.index()].cost = 1;
            self.vertices[both.index()].step = tally;
            let from = atoms.partition_point(|atom| atom.0.1 < shifted(low));
            for &(values, atom) in atoms[from..].iter().take_while(|it| it.0.0 <= shifted(high)) {
                let reached = tally.map_or(both, |tally| self.gated(both, tally, values));
                self.link(reached, [atom]);
            }
        }
    }

    /// `step`, once the tally has awards enough for the nearest of these values.
    fn gated(&mut self, step: Node, at: usize, (low, high): (u32, u32)) -> Node {
        let tally = &self.model.tallies[at];
        let progress = tally.progress(self.model, if tally.rises { low } else { high });
        let known = self.counts[at].gates.get(&progress).copied();
        let gate = known.unwrap_or_else(|| self.join(Vec::new(), false));
        self.counts[at].gates.insert(progress, gate);
        self.join(vec![step, gate], true)
    }
}

/// A thing that the rule needs to lie in the player's room.
fn lying_here(rule: &Rule) -> Option<Var> {
    rule.test.conjuncts().iter().find_map(|part| match *part {
        Test::Same { a, b: Var::PLAYER, holds: true } => Some(a),
        _ => None,
    })
}
