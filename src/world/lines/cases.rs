//! A need with a choice in it becomes one line for each case in which it holds.

use itertools::Itertools;

use crate::syntax::ast;
use crate::world::{
    Condition, Destination, Effect, Expansion, Flag, FlagId, Line, Location, Need, ObjectId,
    Origin, Place, Trigger, World,
};

/// No line may stand for more.
pub(super) const MOST_CASES: usize = 256;

/// Needs that hold together.
pub(super) type Case = Vec<Need>;

#[derive(Clone)]
pub(super) enum Formula {
    Need(Need),
    /// No two of these cases hold at once.
    Cases {
        holding: Vec<Case>,
        failing: Vec<Case>,
    },
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    Allowed,
    /// For lines of which every one that holds is used.
    Forbidden,
}

impl Overlap {
    pub(super) fn for_trigger(trigger: Trigger) -> Self {
        if matches!(trigger, Trigger::EachTurn | Trigger::Remark) {
            Self::Forbidden
        } else {
            Self::Allowed
        }
    }
}

fn product(left: &[Case], right: &[Case]) -> Option<Vec<Case>> {
    let joined = left
        .iter()
        .cartesian_product(right)
        .map(|(one, other)| one.iter().chain(other).copied().unique().collect_vec());
    let is_possible = |case: &Case| !case.iter().any(|need| case.contains(&need.negated()));
    let cases = joined.filter(is_possible).take(MOST_CASES + 1).collect_vec();
    (cases.len() <= MOST_CASES).then_some(cases)
}

impl Formula {
    pub(super) fn all(needs: impl IntoIterator<Item = Need>) -> Self {
        Self::All(needs.into_iter().map(Self::Need).collect())
    }

    pub(super) fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Its needs, if it offers no choice.
    pub(super) fn plain(&self) -> Option<Case> {
        let need = |part: &Self| if let Self::Need(need) = *part { Some(need) } else { None };
        if let Self::All(parts) = self { parts.iter().map(need).collect() } else { None }
    }

    /// None if there are too many.
    pub(super) fn cases(&self, overlap: Overlap) -> Option<Vec<Case>> {
        self.cases_where(true, overlap)
    }

    fn cases_where(&self, holds: bool, overlap: Overlap) -> Option<Vec<Case>> {
        match (self, holds) {
            (Self::Need(need), _) => Some(vec![vec![if holds { *need } else { need.negated() }]]),
            (Self::Cases { holding, failing }, _) => {
                Some(if holds { holding } else { failing }.clone())
            }
            (Self::Not(inner), _) => inner.cases_where(!holds, overlap),
            (Self::All(parts), true) | (Self::Any(parts), false) => {
                parts.iter().try_fold(vec![Vec::new()], |so_far, part| {
                    product(&so_far, &part.cases_where(holds, overlap)?)
                })
            }
            (Self::Any(parts), true) | (Self::All(parts), false) => {
                let (mut cases, mut none_so_far) = (Vec::new(), vec![Vec::new()]);
                for part in parts {
                    cases.extend(product(&none_so_far, &part.cases_where(holds, overlap)?)?);
                    (cases.len() <= MOST_CASES).then_some(())?;
                    if overlap == Overlap::Forbidden {
                        none_so_far = product(&none_so_far, &part.cases_where(!holds, overlap)?)?;
                    }
                }
                Some(cases)
            }
        }
    }
}

/// `/THING@CARRIED`. `bags` are the holders that may ever be carried.
pub(super) fn carried(world: &World, thing: ObjectId, bags: &[ObjectId]) -> Formula {
    let (holding, failing) = carried_cases(world, thing, bags);
    Formula::Cases { holding, failing }
}

fn carried_cases(world: &World, thing: ObjectId, bags: &[ObjectId]) -> (Vec<Case>, Vec<Case>) {
    let held = Need::that(Condition::held(thing));
    let (mut holding, mut failing) = (vec![vec![held]], vec![vec![held.negated()]]);
    for &bag in bags.iter().filter(|&&bag| world[bag].can_hold(&world[thing])).take(MOST_CASES) {
        let inside = Need::that(Condition::Object(thing, Location::Fixed(Place::Inside(bag))));
        let in_it = |case: Case| [vec![inside], case].concat();
        let (with_the_bag, without) = carried_cases(world, bag, bags);
        holding.extend(with_the_bag.into_iter().map(in_it));
        failing.extend(without.into_iter().map(in_it));
        failing[0].push(inside.negated());
    }
    (holding, failing)
}

/// Whether the line, by firing in one case, might make another hold.
fn disturbs(line: &Line, cases: &[Case]) -> bool {
    let is_changed = |need: &Need| match need.condition {
        Condition::Flag(_) | Condition::Counter(..) => {
            line.effects.iter().any(|it| Some(it.subject()) == need.subject())
        }
        Condition::PlayerIn(_) | Condition::PlayerWithin(_) => false,
        Condition::Object(..) | Condition::ObjectWithin(..) => {
            line.effects.iter().any(|it| matches!(it, Effect::Move(..)))
        }
        Condition::Near(_) | Condition::Carried(_) | Condition::Dark => !line.effects.is_empty(),
    };
    let is_common = |need: &&Need| cases.iter().all(|case| case.contains(need));
    matches!(line.destination, Destination::Room(_))
        || cases.iter().flatten().filter(|it| !is_common(it)).any(is_changed)
}

impl World {
    /// Copies of the line, of which one fires where it would have.
    pub(super) fn for_each_case(
        &mut self,
        line: Line,
        syntax: &ast::Line,
        cases: Vec<Case>,
    ) -> Vec<Line> {
        if line.trigger == Trigger::EachTurn && cases.len() > 1 && disturbs(&line, &cases) {
            let (setters, line) = self.latched(line, syntax, cases);
            return [setters, vec![line]].concat();
        }
        cases.into_iter().map(|case| Line { needs: case.into(), ..line.clone() }).collect()
    }

    /// Every EACH_TURN line that holds fires. So the cases only set a flag, which the line needs and clears.
    pub(super) fn latched(
        &mut self,
        line: Line,
        syntax: &ast::Line,
        cases: Vec<Case>,
    ) -> (Vec<Line>, Line) {
        let latch = *self.latch.get_or_insert_with(|| {
            self.flags.push(Flag {
                name: syntax.span,
                spelling: "EACH_TURN".into(),
                start: false,
                state_of: None,
            });
            FlagId::new(self.flags.len() - 1)
        });
        let origin =
            self.expand(Expansion::standard(ast::Line { text: None, ..syntax.clone() }, None));
        let setter = |case: Case| Line {
            origin,
            needs: case.into(),
            effects: [Effect::Flag(latch, true)].into(),
            destination: Destination::Stay,
            ..line.clone()
        };
        let setters = cases.into_iter().map(setter).collect();
        let effects = [&[Effect::Flag(latch, false)], &*line.effects].concat().into();
        (setters, Line { needs: [Need::that(Condition::Flag(latch))].into(), effects, ..line })
    }

    pub(super) fn expand(&mut self, expansion: Expansion) -> Origin {
        self.expansions.push(expansion);
        Origin::Expansion(self.expansions.len() as u32 - 1)
    }
}
