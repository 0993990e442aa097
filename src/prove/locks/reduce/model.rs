//! A task as a model whose rooms are its zones, for the decision diagrams to work on.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use crate::game::Action;
use crate::prove::locks::handling::Step;
use crate::prove::locks::reduce::task::{Edge, EdgeId, Position, Spot, Task};
use crate::prove::locks::reduce::zones::Node;
use crate::prove::lower::{Assign, Exit, Model, Move, MoveId, Rule, Test, Var, Variable};
use crate::world::{RoomId, World};

pub(crate) struct Reduced {
    pub(crate) model: Model,
    /// What each move stands for.
    steps: Vec<Step>,
}

fn var(variable: usize) -> Var {
    Var::new(2 + variable)
}

impl Reduced {
    /// With `drops`, even the things that are never in the way can be put down.
    pub(crate) fn new(world: &World, task: &Task, start: &Position, drops: bool) -> Self {
        let nodes = task.nodes();
        let value = |variable: usize, spot: Spot| match spot {
            _ if !task.variables[variable].is_object => u32::from(spot == Spot::Held),
            Spot::At(node) => node.index() as u32,
            Spot::Held => nodes as u32,
            Spot::Gone | Spot::Away => nodes as u32 + 1,
        };
        let mut everywhere = FixedBitSet::with_capacity(nodes + 2);
        everywhere.insert_range(..nodes);
        let player = Variable::new(None, nodes, start.node.index() as u32);
        let mut variables = vec![
            Variable { places: Some(everywhere.clone()), ..player },
            Variable { is_live: false, ..Variable::new(None, 1, 0) },
        ];
        let (mut moves, mut steps) = (Vec::new(), Vec::new());
        for (index, it) in task.variables.iter().enumerate() {
            let (name, first) = (Some(it.fact.name(world)), value(index, start.spots[index]));
            let Some(object) = it.fact.object(world) else {
                variables.push(Variable::new(name, 2, first));
                continue;
            };
            let is_dropped = drops || it.hinders;
            let mut places =
                if is_dropped { everywhere.clone() } else { FixedBitSet::with_capacity(nodes + 2) };
            places.extend([first as usize, nodes, nodes + 1]);
            variables
                .push(Variable { places: Some(places), ..Variable::new(name, nodes + 2, first) });
            let mut loose = FixedBitSet::with_capacity(nodes);
            loose.extend((0..nodes).filter(|&node| task.is_loose(index, Node::new(node))));
            let is_loose =
                if it.is_watched { Test::Among(Rc::new(loose)) } else { Test::constant(true) };
            let lies_here = Test::Same { a: var(index), b: Var::PLAYER, holds: true };
            let take = Assign::Set(var(index), nodes as u32);
            let test = Test::all([lies_here, is_loose.clone()]);
            moves.push(bare(Action::Take(object), None, test, vec![take], Exit::Stay));
            steps.push(Step::Take(index));
            if is_dropped {
                let test = Test::all([Test::is(var(index), nodes as u32), is_loose]);
                let drop = Assign::Copy(var(index), Var::PLAYER);
                moves.push(bare(Action::Drop(object), None, test, vec![drop], Exit::Stay));
                steps.push(Step::Drop(index));
            }
        }
        for (id, edge) in task.edges() {
            moves.push(edge_move(world, task, edge, drops, &value));
            steps.push(Step::Go(id));
        }
        Self { model: Model::of_moves(variables, moves, nodes).indexed(), steps }
    }

    pub(crate) fn edge(&self, id: MoveId) -> Option<EdgeId> {
        if let Step::Go(edge) = self.steps[id.index()] { Some(edge) } else { None }
    }

    pub(crate) fn steps(&self, play: &[MoveId]) -> Vec<Step> {
        play.iter().map(|id| self.steps[id.index()]).collect()
    }
}

fn bare(
    action: Action,
    room: Option<RoomId>,
    test: Test,
    assigns: Vec<Assign>,
    exit: Exit,
) -> Move {
    let rule = Rule { line: None, test, assigns, exit, mark: None };
    Move::new(action, room, rule)
}

fn edge_move(
    world: &World,
    task: &Task,
    edge: &Edge,
    drops: bool,
    value: &impl Fn(usize, Spot) -> u32,
) -> Move {
    let (mut tests, mut assigns) = (Vec::new(), Vec::new());
    if let Some((variable, before, after)) = edge.transfer_spots() {
        tests.push(Test::is(var(variable), value(variable, before)));
        assigns.push(Assign::Set(var(variable), value(variable, after)));
    }
    for &(variable, holds) in &edge.guard {
        // What hinders only a last move has no drops here, but can be put down just before it.
        let it = &task.variables[variable];
        if !holds && it.is_object && !it.hinders && !drops {
            continue;
        }
        let is_held = Test::is(var(variable), value(variable, Spot::Held));
        tests.push(if holds { is_held } else { is_held.negated() });
    }
    let change =
        |&(it, holds): &(usize, bool)| Assign::Set(var(it), value(it, Spot::after_change(holds)));
    assigns.extend(edge.changes.iter().map(change));
    let room = |node: Node| RoomId::new(node.index());
    let exit = edge.to.map_or(Exit::End { wins: edge.wanted }, |to| Exit::Room(room(to)));
    // Of its action, the diagrams ask only whether it is a drop.
    let dropped = edge
        .transfer
        .filter(|_| edge.is_drop())
        .and_then(|it| task.variables[it.0].fact.object(world));
    let action = dropped.map_or(Action::Fire(crate::world::LineId::new(0)), Action::Drop);
    bare(action, Some(room(edge.from)), Test::all(tests), assigns, exit)
}
