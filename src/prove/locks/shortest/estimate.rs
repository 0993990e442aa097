//! Pattern databases: lower bounds on the commands still needed.
//!
//! Each is the exact distance in a simpler game, which ignores the variables outside its pattern
//! and lets a dropped object be picked up anywhere. Every real play is a play of that game, so
//! its distances are never too high.

use itertools::Itertools;

use crate::prove::locks::reduce::task::{Edge, Position, Spot, Task};
use crate::prove::lower::Zone;
use crate::prove::{Budget, Unsettled};

const MOST_ENTRIES: usize = 1 << 19;
const MOST_PATTERNS: usize = 3;
const UNREACHED: u32 = u32::MAX;

/// One variable of a pattern.
struct Digit {
    variable: usize,
    values: Vec<Spot>,
    weight: usize,
}

impl Digit {
    fn value_of(&self, spot: Spot) -> Option<usize> {
        self.values.iter().position(|&value| value == spot)
    }
}

struct Pattern {
    digits: Vec<Digit>,
    /// The number of combinations of its digits.
    size: usize,
    /// By combination, then by zone.
    distances: Vec<u32>,
}

pub(crate) struct Estimate {
    patterns: Vec<Pattern>,
    zones: usize,
}

/// Where a placement stands in each pattern.
pub(crate) type Key = [usize; MOST_PATTERNS];

impl Estimate {
    pub(crate) fn new(
        task: &Task,
        start: &Position,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let changes: Vec<_> =
            task.edges().flat_map(|(_, edge)| &edge.changes).copied().sorted().dedup().collect();
        let values = |index: usize| {
            let variable = &task.variables[index];
            let is_changed = |holds| changes.binary_search(&(index, holds)).is_ok();
            let is_held = start.spots[index] == Spot::Held || variable.helps || is_changed(true);
            let may_be = [
                (start.spots[index], true),
                (Spot::Held, is_held),
                (Spot::Away, is_held && variable.is_object && variable.hinders),
                (Spot::Gone, is_changed(false)),
            ];
            may_be.into_iter().filter(|value| value.1).map(|value| value.0).unique().collect_vec()
        };
        // What the win itself asks for says most.
        let asked =
            task.edges().filter(|(_, edge)| edge.wanted).flat_map(|(_, edge)| edge.variables());
        let mut waiting = asked.chain((0..task.variables.len()).rev()).unique().peekable();
        let mut patterns = Vec::new();
        while patterns.is_empty() || (waiting.peek().is_some() && patterns.len() < MOST_PATTERNS) {
            let (mut digits, mut size) = (Vec::new(), 1);
            while let Some(variable) = waiting.next_if(|&variable| {
                size * values(variable).len() * task.zones() <= MOST_ENTRIES && digits.len() < 64
            }) {
                digits.push(Digit { variable, values: values(variable), weight: size });
                size *= digits[digits.len() - 1].values.len();
            }
            budget.spend(size * task.zones())?;
            let mut pattern =
                Pattern { digits, size, distances: vec![UNREACHED; size * task.zones()] };
            pattern.measure(task, budget)?;
            patterns.push(pattern);
        }
        Ok(Self { patterns, zones: task.zones() })
    }

    pub(crate) fn key(&self, spots: &[Spot]) -> Key {
        let mut key = Key::default();
        for (slot, pattern) in key.iter_mut().zip(&self.patterns) {
            let value = |digit: &Digit| {
                digit.value_of(spots[digit.variable]).or(digit.value_of(Spot::Away))
            };
            *slot =
                pattern.digits.iter().map(|digit| value(digit).unwrap_or(0) * digit.weight).sum();
        }
        key
    }

    /// None if there is surely no win from here.
    pub(crate) fn at(&self, key: &Key, zone: Zone) -> Option<u32> {
        let distances = self
            .patterns
            .iter()
            .zip(key)
            .map(|(p, key)| p.distances[key * self.zones + zone.index()]);
        distances.max().filter(|&distance| distance != UNREACHED)
    }
}

/// An edge as one pattern sees it.
struct Projected {
    from: usize,
    /// The digits that must be held before it, and those that must not.
    held: u64,
    absent: u64,
    /// Each digit that it sets, and to which value.
    sets: Vec<(usize, usize)>,
    /// The digit that it takes or drops, and the values that can have before.
    handles: Option<(usize, Vec<usize>)>,
}

impl Pattern {
    fn project(&self, edge: &Edge) -> Option<Projected> {
        let digit =
            |variable: usize| self.digits.iter().position(|digit| digit.variable == variable);
        let mask = |holds: bool| {
            let terms = edge.guard.iter().filter(|term| term.1 == holds);
            terms.filter_map(|term| digit(term.0)).map(|at| 1 << at).sum()
        };
        let (mut sets, mut handles) = (Vec::new(), None);
        if let Some((variable, takes)) = edge.transfer
            && let Some(at) = digit(variable)
        {
            let before =
                if takes { vec![Spot::At(edge.from), Spot::Away] } else { vec![Spot::Held] };
            handles = Some((
                at,
                before.into_iter().filter_map(|spot| self.digits[at].value_of(spot)).collect(),
            ));
            sets.push((at, self.digits[at].value_of(if takes { Spot::Held } else { Spot::Away })?));
        }
        for (at, holds) in
            edge.changes.iter().filter_map(|&(variable, holds)| Some((digit(variable)?, holds)))
        {
            sets.retain(|set| set.0 != at);
            sets.push((at, self.digits[at].value_of(Spot::after_change(holds))?));
        }
        Some(Projected {
            from: edge.from.index(),
            held: mask(true),
            absent: mask(false),
            sets,
            handles,
        })
    }

    fn value(&self, combination: usize, at: usize) -> usize {
        combination / self.digits[at].weight % self.digits[at].values.len()
    }

    /// Fills in the distances, by a breadth-first search back from the wins.
    fn measure(&mut self, task: &Task, budget: &mut Budget) -> Result<(), Unsettled> {
        let zones = task.zones();
        let (mut incoming, mut wins) = ((0..zones).map(|_| Vec::new()).collect_vec(), Vec::new());
        for (edge, projected) in
            task.edges().filter_map(|(_, edge)| Some((edge, self.project(edge)?)))
        {
            match edge.onward() {
                Some(to) => incoming[to.index()].push(projected),
                None if edge.wanted => wins.push(projected),
                None => {}
            }
        }
        // For each combination: its held digits, and the combinations that are one TAKE or DROP
        // before it, with the zone where that must happen.
        let mut held = vec![0u64; self.size];
        let mut handled: Vec<Vec<(usize, Option<usize>)>> = vec![Vec::new(); self.size];
        for (combination, (at, digit)) in
            (0..self.size).cartesian_product(self.digits.iter().enumerate())
        {
            let value = self.value(combination, at);
            held[combination] |= u64::from(digit.values[value] == Spot::Held) << at;
            for (earlier, &before) in digit.values.iter().enumerate() {
                let zone = match (before, digit.values[value]) {
                    (Spot::At(zone), Spot::Held) => Some(zone.index()),
                    (Spot::Away, Spot::Held) | (Spot::Held, Spot::Away) => None,
                    _ => continue,
                };
                handled[combination]
                    .push((combination + earlier * digit.weight - value * digit.weight, zone));
            }
        }
        let fits = |pattern: &Self, edge: &Projected, combination: usize| {
            held[combination] & (edge.held | edge.absent) == edge.held
                && edge
                    .handles
                    .as_ref()
                    .is_none_or(|(at, values)| values.contains(&pattern.value(combination, *at)))
        };

        let mut distances = std::mem::take(&mut self.distances);
        let (mut layer, mut next_layer) = (Vec::new(), Vec::new());
        let mut reach =
            |layer: &mut Vec<(u32, u32)>, combination: usize, zone: usize, distance: u32| {
                let entry = &mut distances[combination * zones + zone];
                if *entry == UNREACHED {
                    *entry = distance;
                    layer.push((combination as u32, zone as u32));
                }
            };
        budget.spend(wins.len() * self.size)?;
        for (edge, combination) in wins.iter().cartesian_product(0..self.size) {
            if fits(self, edge, combination) {
                reach(&mut layer, combination, edge.from, 1);
            }
        }
        let mut earlier = Vec::new();
        for distance in 2.. {
            let mut work = 0;
            for (combination, zone) in layer.drain(..).map(|(c, zone)| (c as usize, zone as usize))
            {
                work += 2 + incoming[zone].len();
                for &(before, place) in &handled[combination] {
                    if place.is_none_or(|place| place == zone) {
                        reach(&mut next_layer, before, zone, distance);
                    }
                }
                for edge in &incoming[zone] {
                    if edge.sets.is_empty() {
                        if fits(self, edge, combination) {
                            reach(&mut next_layer, combination, edge.from, distance);
                        }
                    } else if edge
                        .sets
                        .iter()
                        .all(|&(at, value)| self.value(combination, at) == value)
                    {
                        self.before_setting(&edge.sets, combination, &mut earlier);
                        work += earlier.len();
                        for &before in earlier.iter().filter(|&&before| fits(self, edge, before)) {
                            reach(&mut next_layer, before, edge.from, distance);
                        }
                    }
                }
            }
            budget.spend(work / 4)?;
            if next_layer.is_empty() {
                break;
            }
            std::mem::swap(&mut layer, &mut next_layer);
        }
        self.distances = distances;
        Ok(())
    }

    /// Every combination that differs from this one only in the digits that were set.
    fn before_setting(
        &self,
        sets: &[(usize, usize)],
        combination: usize,
        earlier: &mut Vec<usize>,
    ) {
        earlier.clear();
        earlier.push(
            combination
                - sets.iter().map(|&(at, value)| value * self.digits[at].weight).sum::<usize>(),
        );
        for &(at, _) in sets {
            let (digit, count) = (&self.digits[at], earlier.len());
            for (value, index) in (1..digit.values.len()).cartesian_product(0..count) {
                earlier.push(earlier[index] + value * digit.weight);
            }
        }
    }
}
