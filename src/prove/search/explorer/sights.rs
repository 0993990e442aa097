//! What a curious player tells apart: the facts that are worth seeing once, and those that make one
//! state differ from another.

use fixedbitset::FixedBitSet;

use crate::prove::lower::{Fact, Model, Test, Var};

/// A timer with more values than this is only running down, and its reading is no news.
const LONGEST_TIMER: u32 = 64;

pub(super) struct Sights<'m> {
    pub(super) model: &'m Model,
    /// By variable.
    scales: Vec<Scale>,
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Scale {
    first_sight: usize,
    /// No test tells higher values from this one.
    ceiling: u32,
    /// Something happens by itself where this thing lies, or a line names its place.
    place_matters: bool,
}

impl<'m> Sights<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let mut scales = vec![Scale::default(); model.variables.len()];
        let commands = model.moves.iter().map(|each| (&each.rule, false));
        for (rule, is_automatic) in commands.chain(model.automatic().map(|it| (it.1, true))) {
            rule.test.each_leaf(&mut |leaf| match *leaf {
                Test::Within { var, low, high, .. } => {
                    let scale = &mut scales[var.index()];
                    let last_cut = if high + 1 < model[var].size { high + 1 } else { low };
                    scale.ceiling = scale.ceiling.max(last_cut);
                    scale.place_matters |= low < model.held && rule.line.is_some();
                }
                Test::Same { a, .. } => scales[a.index()].place_matters |= is_automatic,
                _ => {}
            });
        }
        let mut count = 0;
        for var in model.live() {
            scales[var.index()].first_sight = count;
            count += match &model[var].places {
                Some(places) => places.len(),
                None => model[var].size.min(LONGEST_TIMER) as usize,
            };
        }
        Self { model, scales, count }
    }

    /// What has been seen by whoever is in this state.
    pub(super) fn seen_in(&self, state: &[u64]) -> FixedBitSet {
        let mut seen = FixedBitSet::with_capacity(self.count);
        seen.extend(self.model.live().filter_map(|var| self.of((var, self.model.get(state, var)))));
        seen
    }

    /// A room, a thing's being held, gone or anywhere else, or a value of a flag or a counter.
    pub(super) fn of(&self, (var, value): Fact) -> Option<usize> {
        let (model, scale) = (self.model, self.scales[var.index()]);
        let class = match model[var].places {
            _ if var == Var::CARRIED || model.is_timer(var) => return None,
            Some(_) if var == Var::PLAYER || value >= model.held => value,
            Some(_) => 0,
            None => value.min(scale.ceiling).min(LONGEST_TIMER - 1),
        };
        Some(scale.first_sight + class as usize)
    }

    /// As much of a variable's value as tells states apart, for a player who is `here`.
    pub(super) fn reading(&self, (var, value): Fact, here: u32) -> Option<u32> {
        let (model, scale) = (self.model, self.scales[var.index()]);
        match model[var].places {
            _ if var == Var::CARRIED => Some(value),
            _ if model[var].name.is_none() => None,
            Some(_) if scale.place_matters || value >= model.held || value == here => Some(value),
            Some(_) => Some(u32::MAX),
            None if model.is_timer(var) && model[var].size > LONGEST_TIMER => None,
            None => Some(value.min(scale.ceiling)),
        }
    }
}
