//! Which facts have been seen to hold together.

use fixedbitset::FixedBitSet;

use crate::prove::lower::{Model, Var};
use crate::prove::{Budget, Unsettled};

/// Facts past this share their bits, which only hides some novelty.
const MOST_FACTS: usize = 4096;

pub(super) struct Pairs {
    /// The variables that last, each with the number of its first fact.
    variables: Vec<(Var, usize)>,
    facts: usize,
    seen: FixedBitSet,
    /// For each room, a number that it shares with those that it has free ways to and from.
    pub(super) zones: Vec<usize>,
}

impl Pairs {
    pub(super) fn new(model: &Model, zones: Vec<usize>) -> Self {
        // Full hands are worth coming back to, since only they let a careful player drop things.
        let lasts =
            |&var: &Var| var == Var::CARRIED || (model[var].name.is_some() && !model.is_timer(var));
        let (mut variables, mut facts) = (Vec::new(), 0);
        for var in model.live().filter(lasts) {
            variables.push((var, facts));
            facts += model[var].size as usize;
        }
        let facts = facts.clamp(1, MOST_FACTS);
        Self { variables, facts, zones, seen: FixedBitSet::with_capacity(facts * facts) }
    }

    /// Notes the pairs that a step brings about, and returns whether one is new. For a thing that is
    /// put down, the rooms of a zone count as one place.
    pub(super) fn admit(
        &mut self,
        model: &Model,
        before: &[u64],
        after: &[u64],
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let rooms = model[Var::PLAYER].places.as_ref();
        let fact = |&(var, first): &(Var, usize)| {
            let value = model.get(after, var) as usize;
            let is_about = model[var].places.is_some() && rooms.is_some_and(|rooms| rooms[value]);
            (first + if is_about { self.zones[value] } else { value }) % self.facts
        };
        let is_changed = |it: &&(Var, usize)| model.get(before, it.0) != model.get(after, it.0);
        let mut is_novel = false;
        for new in self.variables.iter().filter(is_changed).map(fact) {
            budget.spend(2 + self.variables.len() / 6)?;
            for other in self.variables.iter().map(fact) {
                is_novel |= !self.seen.put(new.min(other) * self.facts + new.max(other));
            }
        }
        Ok(is_novel)
    }
}
