//! What a relaxed plan had better do. Going against it is dear but never impossible, so it guides
//! the planner and proves nothing.

use super::{ALWAYS, Node, PENALTY, Relaxation};
use crate::prove::lower::{Assign, Exit, Rule, Test, Var};
use crate::prove::{Budget, Unsettled};
use crate::world::RoomId;

impl Relaxation<'_> {
    /// Makes it dear, but never impossible, to enter a room unprepared for what kills there, or throws
    /// the player out.
    pub(super) fn add_thresholds(&mut self, budget: &mut Budget) -> Result<(), Unsettled> {
        let model = self.model;
        let is_ejection = |it: &&Rule| matches!(it.exit, Exit::End { wins: false } | Exit::Room(_));
        let ejections = model.each_turn.iter().filter(is_ejection);
        for ((room, _), inside) in self.atoms_of(Var::PLAYER) {
            budget.spend(8 * ejections.clone().count())?;
            let here =
                ejections.clone().map(|rule| (rule.test.in_room(room, &model.dark), &rule.test));
            let stays = Test::all(
                here.filter(|(here, anywhere)| here != *anywhere).map(|(here, _)| here.negated()),
            );
            if !stays.is_always() && !stays.is_never() {
                let (threshold, either) = (
                    self.join(Vec::new(), false),
                    self.advisable(&stays, Some(RoomId::new(room as usize))),
                );
                let entered = self.join(vec![threshold, either], true);
                self.link(entered, [inside]);
                self.thresholds.insert(room, threshold);
            }
        }
        Ok(())
    }

    pub(super) fn dearly(&mut self, input: Node) -> Node {
        let node = self.join(vec![input], true);
        self.vertices[node.index()].cost = PENALTY;
        node
    }

    /// A node that is always reached, but dearly unless `test` can be met.
    pub(super) fn advisable(&mut self, test: &Test, room: Option<RoomId>) -> Node {
        let (prepared, recklessly) = (self.test_in(test, room), self.dearly(ALWAYS));
        self.join(vec![prepared, recklessly], false)
    }

    /// What it takes to keep the things that `rule` puts in the hand, such as a net for a fish.
    pub(super) fn way_to_keep(&self, rule: &Rule, room: Option<RoomId>) -> Option<Test> {
        let (model, room) = (self.model, room?.index() as u32);
        let [Assign::Set(thing, place)] = rule.assigns[..] else { return None };
        let is_held = Test::is(thing, model.held);
        let takes_it_away = |it: &&Rule| {
            it.test.conjuncts().contains(&is_held)
                && (it.exit == Exit::End { wins: false }
                    || it.assigns.iter().any(|it| it.var() == thing))
        };
        let losses = model.each_turn.iter().filter(|_| place == model.held).filter(takes_it_away);
        let keeps = Test::all(losses.map(|it| {
            self.model.given(&it.test, (thing, place)).in_room(room, &model.dark).negated()
        }));
        Some(keeps).filter(|it| !it.is_always() && !it.is_never())
    }
}
