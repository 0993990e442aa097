//! Cuts from a model whatever no answer depends on.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::var_of;
use super::{Assign, Exit, Model, Move, Question, Rule, Test, Var};
use crate::game::Action;
use crate::prove::{Budget, Unsettled};
use crate::world::{Name, RoomId, World};

pub(super) fn slice(
    world: &World,
    model: &mut Model,
    question: &Question,
    budget: &mut Budget,
) -> Result<(), Unsettled> {
    find_places(world, model, budget)?;
    fold_constants(model);
    let mut matters = relevant_variables(world, model, question);
    let is_idle = |rule: &Rule, matters: &[bool]| {
        rule.exit == Exit::Stay && !rule.assigns.iter().any(|assign| matters[assign.var().index()])
    };
    let time_matters =
        model.each_turn.iter().any(|rule| rule.mark.is_some() || !is_idle(rule, &matters));
    // Where WAIT may be caught, any idle move may be the only way to pass a turn.
    let can_wait =
        model.moves.iter().any(|each| each.action == Action::Wait && each.rule.test.is_always());
    let idling_matters = time_matters && !can_wait;
    if idling_matters {
        matters.fill(true);
    }
    let every_drop_matters = question.drops || idling_matters || matters[Var::CARRIED.index()];
    let hinders = hindering_objects(model, &matters);
    model.moves.retain_mut(|each| {
        let is_idle = is_idle(&each.rule, &matters);
        match each.action {
            Action::Wait => time_matters,
            Action::Drop(_) | Action::Put(..) => {
                let helps = each.rule.assigns.iter().any(|it| hinders.contains(&it.var()));
                each.only_frees_a_hand = !helps;
                !is_idle && (every_drop_matters || helps)
            }
            _ if is_idle && !idling_matters => {
                each.is_probe = true;
                each.rule.mark.is_some()
            }
            _ => true,
        }
    });
    model.each_turn.retain(|rule| rule.mark.is_some() || !is_idle(rule, &matters));
    find_places(world, model, budget)?;
    for (variable, matters) in model.variables.iter_mut().zip(matters) {
        variable.is_live &= matters;
    }
    fold_constants(model);

    Ok(())
}

/// Where each object can be, if every rule could fire; and which other variables are ever written.
fn find_places(world: &World, model: &mut Model, budget: &mut Budget) -> Result<(), Unsettled> {
    let size = model.held as usize + 2;
    let mut rooms = FixedBitSet::with_capacity(size);
    let exits = model.rules().filter_map(|rule| match rule.exit {
        Exit::Room(room) => Some(room.index()),
        _ => None,
    });
    rooms.extend(exits.chain([model[Var::PLAYER].start as usize]));
    let mut places = vec![None; model.variables.len()];
    budget.spend(world.objects.len() * (1 + size / 32))?;
    for var in world.object_ids().map(|object| var_of(world, Name::Object(object))) {
        places[var.index()]
            .insert(FixedBitSet::with_capacity(size))
            .insert(model[var].start as usize);
    }
    places[Var::PLAYER.index()] = Some(rooms);
    let mut is_written = vec![false; model.variables.len()];
    let assigns: Vec<Assign> = model.rules().flat_map(Rule::traced_assigns).collect();
    let mut is_news = true;
    while std::mem::take(&mut is_news) {
        for &assign in &assigns {
            budget.spend(1)?;
            is_written[assign.var().index()] = true;
            let source = if let Assign::Copy(_, from) = assign {
                places[from.index()].clone()
            } else {
                None
            };
            match (assign, &mut places[assign.var().index()], source) {
                (Assign::Set(_, place), Some(own), _) => is_news |= !own.put(place as usize),
                (_, Some(own), Some(source)) if !source.is_subset(own) => {
                    own.union_with(&source);
                    is_news = true;
                }
                _ => {}
            }
        }
    }
    // The player and what is carried are written by no assignment.
    is_written[..2].fill(true);
    for ((variable, places), is_written) in model.variables.iter_mut().zip(places).zip(is_written) {
        variable.is_live &= is_written
            && (variable.name.is_none() || places.as_ref().is_none_or(|it| it.count_ones(..) > 1));
        variable.places = places;
    }
    Ok(())
}

/// Whatever is not live keeps its first value, as far as any test that is left can tell.
fn fold_constants(model: &mut Model) {
    let variables = std::mem::take(&mut model.variables);
    let constant =
        |var: Var| Some(&variables[var.index()]).filter(|it| !it.is_live).map(|it| it.start);
    let within = |var: Var, low: u32, high: u32, holds: bool| {
        let is_out_of_reach = variables[var.index()]
            .places
            .as_ref()
            .is_some_and(|it| low == high && !it[low as usize]);
        match constant(var) {
            Some(value) => Test::constant((low..=high).contains(&value) == holds),
            None if is_out_of_reach => Test::constant(!holds),
            None => Test::Within { var, low, high, holds },
        }
    };
    let fold = |test: &Test, dark: &Test| {
        test.with_leaves(&|leaf| match *leaf {
            Test::Within { var, low, high, holds } => within(var, low, high, holds),
            Test::Same { a, b, holds } => match (constant(a), constant(b)) {
                (_, Some(place)) => within(a, place, place, holds),
                (Some(place), _) => within(b, place, place, holds),
                _ => leaf.clone(),
            },
            Test::Dark(holds) if dark.is_never() => Test::constant(!holds),
            _ => leaf.clone(),
        })
    };
    let dark = fold(&model.dark, &model.dark);
    model.hands_are_full = fold(&model.hands_are_full, &dark);
    for rule in model.rules_mut() {
        rule.test = fold(&rule.test, &dark);
        rule.assigns.retain(|assign| constant(assign.var()).is_none());
        for assign in &mut rule.assigns {
            if let Assign::Copy(var, from) = *assign {
                *assign = constant(from).map_or(*assign, |place| Assign::Set(var, place));
            }
        }
    }
    model.moves.retain(|each| !each.rule.test.is_never());
    model.moves.iter_mut().for_each(pin_to_room);
    let rooms = variables[Var::PLAYER.index()].places.as_ref();
    let is_entered = |room: usize| rooms.is_none_or(|rooms| rooms[room]);
    model.moves.retain(|each| each.room.is_none_or(|room| is_entered(room.index())));
    for (_, rules) in model.forced.iter_mut().enumerate().filter(|(room, _)| !is_entered(*room)) {
        rules.clear();
    }
    (model.dark, model.variables) = (dark, variables);
}

/// A move that turns out to need one room is looked at only there.
fn pin_to_room(each: &mut Move) {
    let room = each.rule.test.conjuncts().iter().find_map(|part| match *part {
        Test::Within { var: Var::PLAYER, low, holds: true, .. } => Some(RoomId::new(low as usize)),
        _ => None,
    });
    each.room = each.room.or(room);
}

/// A rule matters if it moves the player, has a mark or writes what matters; a variable matters if
/// such a rule reads it. An object that lines move always matters, since it may reach the hand.
fn relevant_variables(world: &World, model: &Model, question: &Question) -> Vec<bool> {
    let mut matters = vec![false; model.variables.len()];
    let mut writers: FxHashMap<Var, Vec<(&Rule, Option<Var>)>> = FxHashMap::default();
    let (mut rules, mut variables) = (Vec::new(), vec![Var::PLAYER]);
    variables.extend(question.watched.map(|name| var_of(world, name)));
    let moves = model.moves.iter().map(|each| (&each.rule, each.rule.handled(), false));
    for (rule, handled, is_forced) in
        moves.chain(model.automatic().map(|(room, rule)| (rule, None, room.is_some())))
    {
        if is_forced || rule.exit != Exit::Stay || rule.mark.is_some() {
            rules.push((rule, handled));
        }
        for var in rule.assigns.iter().map(|assign| assign.var()) {
            writers.entry(var).or_default().push((rule, handled));
            if handled.is_none() && model[var].places.is_some() {
                variables.push(var);
            }
        }
    }
    // What is carried only counts if the hands can ever be full, or a line asks.
    if !question.drops {
        model.hands_are_full.each_variable(&model.dark, &mut |var| variables.push(var));
    }
    loop {
        for (rule, handled) in rules.drain(..) {
            // Taking a thing reads where it is, which by itself makes it matter to nothing.
            rule.test.each_variable(&model.dark, &mut |var| {
                if Some(var) != handled {
                    variables.push(var);
                }
            });
            variables.extend(
                rule.assigns.iter().filter_map(|it| {
                    if let Assign::Copy(_, from) = it { Some(from) } else { None }
                }),
            );
        }
        let Some(var) = variables.pop() else { return matters };
        if !std::mem::replace(&mut matters[var.index()], true) {
            rules.extend(writers.remove(&var).unwrap_or_default());
            if var == Var::CARRIED {
                let counts = |&var: &Var| model[var].places.is_some() || model[var].is_worn;
                variables.extend(model.live().filter(counts));
            }
        }
    }
}

/// The objects that it can be worse to hold than to have lying about. No other is worth dropping.
fn hindering_objects(model: &Model, matters: &[bool]) -> FxHashSet<Var> {
    fn note(model: &Model, test: &Test, excused: &mut Vec<Var>, hinders: &mut FxHashSet<Var>) {
        let held = |test: &Test| match *test {
            Test::Within { var, low, holds: true, .. } if low == model.held => Some(var),
            _ => None,
        };
        match test {
            Test::All(parts) => parts.iter().for_each(|part| note(model, part, excused, hinders)),
            Test::Any(parts) => {
                let outer = excused.len();
                excused.extend(parts.iter().filter_map(held));
                parts.iter().for_each(|part| note(model, part, excused, hinders));
                excused.truncate(outer);
            }
            _ if held(test).is_some() => {}
            _ => test.each_variable(&model.dark, &mut |var| {
                if !excused.contains(&var) {
                    hinders.insert(var);
                }
            }),
        }
    }
    let mut hinders = FxHashSet::default();
    for rule in model.moves.iter().map(|each| &each.rule) {
        let acts =
            rule.exit != Exit::Stay || rule.assigns.iter().any(|it| matters[it.var().index()]);
        let mut handled = Vec::from_iter(rule.handled());
        if acts || rule.mark.is_some() {
            note(model, &rule.test, &mut handled, &mut hinders);
        }
    }
    for (_, rule) in model.automatic() {
        rule.test.each_variable(&model.dark, &mut |var| _ = hinders.insert(var));
    }
    for assign in model.rules().flat_map(|rule| &rule.assigns) {
        if let Assign::Copy(_, from) = *assign {
            hinders.insert(from);
        }
    }
    hinders
}
