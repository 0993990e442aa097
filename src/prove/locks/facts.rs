//! A model of locks and keys, in which every test and every assignment is a name and a truth value.

use crate::game::{Action, State};
use crate::prove::lower::{Assign, Model, Move, Phase, Rule, Test, Var};
use crate::world::{FlagId, Name, ObjectId, Place, Trigger, World, dense_id};

dense_id!(
    /// An object or a flag. A flag is like an object that is in hand while it is set.
    FactId
);

impl FactId {
    pub(super) fn of(object: ObjectId) -> Self {
        Self::new(object.index())
    }

    /// None for a counter, and for a thing that is fixed.
    fn of_variable(world: &World, model: &Model, var: Var) -> Option<Self> {
        match model[var].name? {
            Name::Object(object) if !world[object].is_fixed() => Some(Self::of(object)),
            Name::Flag(flag) => Some(Self::new(world.objects.len() + flag.index())),
            _ => None,
        }
    }

    pub(super) fn count(world: &World) -> usize {
        world.objects.len() + world.flags.len()
    }

    pub(super) fn object(self, world: &World) -> Option<ObjectId> {
        (self.index() < world.objects.len()).then(|| ObjectId::new(self.index()))
    }

    pub(super) fn name(self, world: &World) -> Name {
        self.object(world).map_or_else(
            || Name::Flag(FlagId::new(self.index() - world.objects.len())),
            Name::Object,
        )
    }

    pub(super) fn place(self, world: &World, state: &State) -> Place {
        match self.name(world) {
            Name::Object(object) => state.place(object),
            Name::Flag(flag) if state.is_set(flag) => Place::Held,
            _ => Place::Nowhere,
        }
    }
}

/// A need to test, or an effect to bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal {
    pub(crate) fact: FactId,
    pub(crate) holds: bool,
}

impl Literal {
    pub(super) fn of_test(world: &World, model: &Model, leaf: &Test) -> Option<Self> {
        let Test::Within { var, low, holds, .. } = *leaf else { return None };
        let fact = FactId::of_variable(world, model, var)?;
        (low == if fact.object(world).is_some() { model.held } else { 1 })
            .then_some(Self { fact, holds })
    }

    pub(super) fn of_assign(world: &World, model: &Model, assign: Assign) -> Option<Self> {
        let Assign::Set(var, value) = assign else { return None };
        let fact = FactId::of_variable(world, model, var)?;
        match fact.object(world) {
            None => Some(Self { fact, holds: value == 1 }),
            Some(_) => (value >= model.held).then_some(Self { fact, holds: value == model.held }),
        }
    }

    pub(super) fn is_true(self, world: &World, state: &State) -> bool {
        (self.fact.place(world, state) == Place::Held) == self.holds
    }
}

/// Whether the model is only locks and keys: no turn passes by itself, TAKE and DROP always work, and
/// lines ask only about the room, the hand and flags. They may count, since then nothing reads that.
pub(super) fn suffice(world: &World, model: &Model) -> bool {
    let is_plain = |rule: &Rule| {
        let mut is_plain = rule.assigns.iter().all(|&assign| {
            matches!(model[assign.var()].name, Some(Name::Counter(_)))
                || Literal::of_assign(world, model, assign).is_some()
        });
        rule.test.each_leaf(&mut |leaf| {
            is_plain &= matches!(leaf, Test::Among(_) | Test::Within { var: Var::PLAYER, .. })
                || Literal::of_test(world, model, leaf).is_some()
        });
        is_plain
    };
    let is_free = |each: &&Move| match (each.action, &each.rule.assigns[..]) {
        (Action::Take(_), &[Assign::Set(a, _)]) => {
            each.rule.test.conjuncts()
                == [Test::Same { a, b: Var::PLAYER, holds: true }, Test::Dark(false)]
        }
        (Action::Drop(object), &[Assign::Copy(var, _)]) => {
            !world[object].is_fixed() && each.rule.test == Test::is(var, model.held)
        }
        _ => false,
    };
    let portable = world.objects.iter().filter(|object| !object.is_fixed()).count();
    let mut lines = model.rules().filter_map(|rule| Some((rule, &world[rule.line?])));
    model.phases() == [Phase::Forced]
        && model.dark.is_never()
        && world.holders.is_empty()
        && model.moves.iter().filter(is_free).count() == 2 * portable
        && lines.all(|(rule, line)| {
            let is_a_round = line.triggers().any(|it| matches!(it, Trigger::Round { .. }));
            // A story can catch every throw, which leaves no command for the round.
            is_plain(rule) && !(is_a_round && world.is_story())
        })
}
