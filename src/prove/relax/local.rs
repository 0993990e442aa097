//! Facts that do not travel freely: daylight ends at the cave's mouth, nothing can be carried out of
//! the bog, and a flag that every turn clears never leaves its room.
//!
//! Such a fact gets a node for each part of the map. Having it in another part will do, but dearly,
//! so this too is only advice.

use itertools::Itertools;

use super::{Node, Relaxation};
use crate::prove::lower::{Assign, Exit, Fact, Rule, Test, Var, Zones};
use crate::prove::{Budget, Unsettled};
use crate::world::{Name, RoomId};

/// Facts are followed from room to room only while rooms times rules stay below this.
const MOST_LOCAL_RULES: usize = 60_000;

/// A way from one room to another, and its test in the first.
struct Way<'m> {
    from: RoomId,
    to: RoomId,
    rule: &'m Rule,
    test: Test,
    /// Unlike a magic word, which works anywhere.
    is_exit: bool,
}

impl<'m> Relaxation<'m> {
    pub(super) fn add_local_facts(&mut self, budget: &mut Budget) -> Result<(), Unsettled> {
        let (model, rooms) = (self.model, self.model.forced.len());
        let roaming = model.moves.iter().filter(|it| it.room.is_none()).count();
        if rooms * (1 + roaming + model.each_turn.len() + model.live().count()) > MOST_LOCAL_RULES {
            return Ok(());
        }
        let (ways, mut crossings) = (self.ways(), Vec::new());
        for fact in model.live().flat_map(|var| self.facts_of(var)).collect_vec() {
            budget.spend(1 + (ways.len() + model.each_turn.len()) / 4)?;
            let is_lost_in = self.rooms_that_undo(fact);
            let (open, shut): (Vec<&Way>, Vec<&Way>) =
                ways.iter().partition(|way| !is_lost_in[way.to.index()] && !self.stops(way, fact));
            if shut.is_empty() {
                continue;
            }
            budget.spend(16 * (rooms + ways.len()))?;
            crossings.extend(self.add_local_fact(fact, &open));
        }
        for (from, way, to) in crossings {
            budget.spend(32)?;
            let there = self.test(&Test::is(Var::PLAYER, way.from.index() as u32));
            let is_open = self.test_in(&way.test, Some(way.from));
            let crossed = self.join(vec![from, there, is_open], true);
            self.link(crossed, [to]);
        }
        Ok(())
    }

    /// Returns those of `ways` that lead from one part to another, between the nodes of the two.
    fn add_local_fact<'a>(
        &mut self,
        fact: Fact,
        ways: &[&'a Way<'m>],
    ) -> Vec<(Node, &'a Way<'m>, Node)> {
        let Some(anywhere) = self.atom(fact.0, fact.1) else { return Vec::new() };
        let exits = ways.iter().filter(|way| way.is_exit).map(|way| (way.from, way.to));
        let rooms = self.model.forced.len();
        let elsewhere = self.dearly(anywhere);
        let mut nodes = vec![elsewhere; rooms];
        for part in Zones::new(rooms, exits, |_| true).all() {
            let node = self.join(vec![elsewhere], false);
            self.vertices[node.index()].fact = Some((fact.0, (fact.1, fact.1)));
            part.iter().for_each(|room| nodes[room.index()] = node);
        }
        let links = ways.iter().map(|&way| (nodes[way.from.index()], way, nodes[way.to.index()]));
        let crossings = links.filter(|(from, _, to)| from != to).collect();
        self.local_facts.insert(fact, nodes);
        crossings
    }

    /// A flag's being set or clear, or a thing's being held.
    fn facts_of(&self, var: Var) -> Vec<Fact> {
        match self.model[var].name {
            Some(Name::Flag(_)) => vec![(var, 0), (var, 1)],
            Some(Name::Object(_)) => vec![(var, self.model.held)],
            _ => Vec::new(),
        }
    }

    fn ways(&self) -> Vec<Way<'m>> {
        let (model, mut ways) = (self.model, Vec::new());
        for (room, rule) in
            model.moves.iter().map(|it| (it.room, &it.rule)).chain(model.automatic())
        {
            let Exit::Room(to) = rule.exit else { continue };
            let everywhere = || (0..model.forced.len()).map(RoomId::new).collect();
            let rooms: Option<Vec<RoomId>> =
                self.rooms_to_tell_apart(rule, room).into_iter().collect();
            let is_exit =
                rooms.as_ref().is_some_and(|it| it.len() <= model.forced.len().div_ceil(2));
            for from in rooms.unwrap_or_else(everywhere) {
                let test = rule.test.in_room(from.index() as u32, &model.dark);
                if !test.is_never() {
                    ways.push(Way { from, to, rule, test, is_exit });
                }
            }
        }
        ways
    }

    fn stops(&self, way: &Way, fact: Fact) -> bool {
        undoes(way.rule, fact) || self.model.given(&way.test, fact).is_never()
    }

    /// For each room, whether a turn there surely ends the fact.
    fn rooms_that_undo(&self, fact: Fact) -> Vec<bool> {
        let rules = self.model.each_turn.iter().filter(|rule| undoes(rule, fact));
        let tests: Vec<Test> = rules.map(|rule| self.model.given(&rule.test, fact)).collect();
        let is_undone =
            |room| tests.iter().any(|test| test.in_room(room, &self.model.dark).is_always());
        (0..self.model.forced.len() as u32).map(is_undone).collect()
    }

    /// If `test` asks just for a local fact, that fact's node in each room.
    pub(super) fn local_fact(&self, test: &Test) -> Option<&[Node]> {
        let value = match *test {
            Test::Within { var, low, high, holds: true } if low == high => (var, low),
            Test::Within { var, low, high, holds: false }
                if low == high && self.model[var].size == 2 =>
            {
                (var, 1 - low)
            }
            _ => return None,
        };
        self.local_facts.get(&value).map(Vec::as_slice)
    }

    pub(super) fn asks_local_fact(&self, test: &Test) -> bool {
        let mut asks = false;
        test.each_leaf(&mut |leaf| asks |= self.local_fact(leaf).is_some());
        asks
    }

    /// Whether it matters where the rule fires. It does not, if it only ends a fact.
    pub(super) fn touches_local_fact(&self, rule: &Rule) -> bool {
        let makes = |it: &Assign| matches!(*it, Assign::Set(var, value) if self.local_facts.contains_key(&(var, value)));
        let only_clears = rule.exit == Exit::Stay
            && rule
                .assigns
                .iter()
                .all(|it| matches!(*it, Assign::Set(var, 0) if self.model[var].size == 2));
        rule.assigns.iter().any(makes) || (!only_clears && self.asks_local_fact(&rule.test))
    }

    /// Links `node` to a fact that it brings about in `room`, or in any.
    pub(super) fn achieve(&mut self, node: Node, fact: Fact, room: Option<RoomId>) {
        let parts = match (self.local_facts.get(&fact), room) {
            (None, _) => Vec::new(),
            (Some(rooms), Some(room)) => vec![rooms[room.index()]],
            (Some(rooms), None) => rooms.iter().copied().unique().collect(),
        };
        self.link(node, parts.into_iter().chain(self.atom(fact.0, fact.1)));
    }

    pub(super) fn local_facts_in(&self, state: &[u64]) -> impl Iterator<Item = Node> {
        let here = self.model.get(state, Var::PLAYER) as usize;
        let holding = self
            .local_facts
            .iter()
            .filter(|&(&(var, value), _)| self.model.get(state, var) == value);
        holding.map(move |(_, rooms)| rooms[here])
    }
}

fn undoes(rule: &Rule, (var, value): Fact) -> bool {
    let last = rule.assigns.iter().rfind(|it| it.var() == var);
    last.is_some_and(|it| *it != Assign::Set(var, value))
}
