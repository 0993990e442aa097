//! A world of locks and keys, in which every need and every effect is a name and a truth value.

use rustc_hash::FxHashSet;

use crate::game::State;
use crate::prove::Detail;
use crate::world::command::Spellings;
use crate::world::{
    Condition, Effect, FlagId, Line, Location, Name, Need, ObjectId, Owner, Place, Trigger, World,
    dense_id,
};

dense_id!(
    /// An object or a flag. A flag is like an object that is in hand while it is set.
    FactId
);

impl FactId {
    pub(super) fn of(object: ObjectId) -> Self {
        Self::new(object.index())
    }

    fn of_flag(world: &World, flag: FlagId) -> Self {
        Self::new(world.objects.len() + flag.index())
    }

    pub(super) fn all(world: &World) -> impl ExactSizeIterator<Item = Self> + use<> {
        (0..world.objects.len() + world.flags.len()).map(Self::new)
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
    fn of_need(world: &World, need: &Need) -> Option<Self> {
        let fact = match need.condition {
            Condition::Flag(flag) => FactId::of_flag(world, flag),
            Condition::Object(object, Location::Fixed(Place::Held))
                if !world[object].is_fixed() =>
            {
                FactId::of(object)
            }
            _ => return None,
        };
        Some(Self { fact, holds: need.holds })
    }

    fn of_effect(world: &World, effect: &Effect) -> Option<Self> {
        match *effect {
            Effect::Flag(flag, holds) => Some(Self { fact: FactId::of_flag(world, flag), holds }),
            Effect::Move(object, Location::Fixed(place @ (Place::Held | Place::Nowhere)))
                if !world[object].is_fixed() =>
            {
                Some(Self { fact: FactId::of(object), holds: place == Place::Held })
            }
            _ => None,
        }
    }

    pub(super) fn is_true(self, world: &World, state: &State) -> bool {
        (self.fact.place(world, state) == Place::Held) == self.holds
    }
}

pub(super) fn needs<'a>(
    world: &'a World,
    line: &'a Line,
) -> impl Iterator<Item = Literal> + Clone + 'a {
    line.needs.iter().filter_map(|need| Literal::of_need(world, need))
}

/// Counting is left out, since no line that matters tests a counter.
pub(super) fn effects<'a>(world: &'a World, line: &'a Line) -> impl Iterator<Item = Literal> + 'a {
    line.effects.iter().filter_map(|effect| Literal::of_effect(world, effect))
}

/// Whether the world is only locks and keys. A classic one always is. In a story no turn may pass by
/// itself, TAKE and DROP must always work, and any richer line must be a text that stands in no way.
pub(super) fn suffice(world: &World, detail: Detail) -> bool {
    if !world.is_story() {
        return true;
    }
    let is_unusual =
        |trigger| matches!(trigger, Trigger::EachTurn | Trigger::Dark | Trigger::Round { .. });
    if detail == Detail::EveryLine
        || world.story.carry.is_some()
        || !world.holders.is_empty()
        || world.objects.iter().any(|it| it.nature.worn.is_some())
        || world.lines.iter().flat_map(Line::triggers).any(is_unusual)
    {
        return false;
    }
    let (mut spellings, mut handling) = (Spellings::new(world), FxHashSet::default());
    for (object, takes) in world
        .object_ids()
        .filter(|&it| !world[it].is_fixed())
        .flat_map(|it| [(it, true), (it, false)])
    {
        handling.extend(
            spellings
                .of_handling(object, takes)
                .into_iter()
                .flat_map(|it| it.command.tiers.concat()),
        );
    }
    let mut in_the_way = FxHashSet::from_iter([Trigger::Forced]);
    for trigger in world.lines.iter().filter(|line| line.takes_a_turn()).flat_map(Line::triggers) {
        in_the_way.extend(
            spellings.of(trigger).iter().flat_map(|it| it.command.all_tiers().flatten().copied()),
        );
    }
    let is_plain = |line: &Line| {
        let is_count = |effect: &Effect| matches!(effect, Effect::Set(..) | Effect::Add(..));
        matches!(line.owner, Owner::Room(_))
            && needs(world, line).count() == line.needs.len()
            && line
                .effects
                .iter()
                .all(|effect| is_count(effect) || Literal::of_effect(world, effect).is_some())
    };
    world.lines.iter().all(|line| {
        let matters =
            line.takes_a_turn() || line.triggers().any(|trigger| in_the_way.contains(&trigger));
        !line.triggers().any(|trigger| handling.contains(&trigger)) && (!matters || is_plain(line))
    })
}
