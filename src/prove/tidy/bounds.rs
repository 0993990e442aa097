//! Bounds on what play can reach, by a fixpoint with a part for each way that a few variables can be.

use itertools::Itertools;

use super::cube::{bit, singles};
use crate::prove::lower::{Assign, Exit, Model, Move, Rule, Var};
use crate::prove::relax::{Bits, Fixpoint, Part, Partition, Reader, Values};
use crate::prove::{Budget, Unsettled};

/// Where a timer is followed, so are the counters with at most this many values.
const SHORT_COUNTER: u32 = 16;

/// Variables, each with its values cut into classes.
pub(super) type Classes = [(Var, Vec<Bits>)];

/// Leaves out states that are known not to be met at a prompt. Returns whether any may be left.
pub(super) type Narrowing<'a> = &'a dyn Fn(&mut Values, &mut Budget) -> Result<bool, Unsettled>;

pub(super) const AS_IT_IS: Narrowing<'static> = &|_, _| Ok(true);

pub(super) struct Bounds {
    /// Each part, as it is at a prompt.
    pub(super) prompts: Vec<Values>,
    pub(super) may_win: bool,
}

impl Bounds {
    pub(super) fn new(
        (model, moves): (&Model, &[&Move]),
        start: &Values,
        classes: &Classes,
        narrow: Narrowing,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let has_timer = classes.iter().any(|it| model[it.0].ticks && it.1.len() > 2);
        let partition = ByClass { model, classes, has_timer };
        let mut fixpoint = Fixpoint::new(model, &partition, start.clone(), budget)?;
        while let Some(mut part) = fixpoint.next_prompt()? {
            if narrow(&mut part.values, fixpoint.budget)? {
                commands(&mut fixpoint, moves, part)?;
            }
        }
        Ok(Self { may_win: fixpoint.may_win, prompts: fixpoint.into_prompts() })
    }
}

struct ByClass<'a> {
    model: &'a Model,
    classes: &'a Classes,
    has_timer: bool,
}

impl Partition for ByClass<'_> {
    fn pieces(&self, part: Part) -> Vec<(u64, Part)> {
        let mut pieces = vec![(0u64, part)];
        for (var, classes) in self.classes {
            for (key, mut part) in std::mem::take(&mut pieces) {
                let key = |class: usize| key * classes.len() as u64 + class as u64;
                let mut met =
                    classes.iter().positions(|it| it & part.values[*var] != 0).collect_vec();
                let Some(last) = met.pop() else { continue };
                for class in met {
                    let mut piece = part.clone();
                    piece.values[*var] &= classes[class];
                    pieces.push((key(class), piece));
                }
                part.values[*var] &= classes[last];
                pieces.push((key(last), part));
            }
        }
        pieces
    }

    fn counts(&self, var: Var) -> bool {
        self.is_parted_by(var) || (self.has_timer && self.model[var].size <= SHORT_COUNTER)
    }
}

impl ByClass<'_> {
    fn is_parted_by(&self, var: Var) -> bool {
        self.classes.iter().any(|it| it.0 == var)
    }

    /// Whether whatever the rule leads to from some of `values` is among them.
    fn is_old_news(&self, rule: &Rule, values: &Values) -> bool {
        let is_old = |var: Var, new: Bits| new & !values[var] == 0;
        let stays_inside = |assign: Assign| match assign {
            Assign::Set(var, value) => is_old(var, bit(value)),
            Assign::Copy(var, from) => is_old(var, values[from]),
            Assign::Add(var, _) => {
                is_old(var, Reader(self.model).between(var, 0, self.model[var].size - 1))
            }
        };
        let goes_inside = match rule.exit {
            Exit::Room(room) => is_old(Var::PLAYER, bit(room.index() as u32)),
            exit => exit != Exit::End { wins: true },
        };
        goes_inside && rule.assigns.iter().all(|&it| stays_inside(it))
    }

    /// Where a thing is put down, the player's `rooms` are taken singly.
    fn sites(&self, rule: &Rule, values: &Values, rooms: Bits) -> Vec<Bits> {
        match rule.assigns[..] {
            [.., Assign::Copy(var, Var::PLAYER)] if rule.line.is_none() => {
                let is_done = rule.assigns.len() == 1 && !self.is_parted_by(var);
                singles(if is_done { rooms & !values[var] } else { rooms }).collect()
            }
            _ => vec![rooms],
        }
    }
}

/// Commands that stay in the part build on each other at once, which only allows more.
fn commands(
    fixpoint: &mut Fixpoint<ByClass>,
    moves: &[&Move],
    mut part: Part,
) -> Result<(), Unsettled> {
    let (partition, reader) = (fixpoint.partition, Reader(fixpoint.model));
    let own = partition.pieces(part.clone()).pop().map(|it| it.0);
    let mut is_news = true;
    while std::mem::take(&mut is_news) {
        fixpoint.budget.spend(1 + moves.len() / 4)?;
        for each in moves {
            let there = each.room.map_or(Bits::MAX, |room| bit(room.index() as u32));
            let rooms = part.values[Var::PLAYER] & there;
            if rooms == 0
                || partition.is_old_news(&each.rule, &part.values)
                || !reader.may(&each.rule.test, true, &part.values)
            {
                continue;
            }
            for site in partition.sites(&each.rule, &part.values, rooms) {
                let all_rooms = std::mem::replace(&mut part.values[Var::PLAYER], site);
                let after = fixpoint.fire(&each.rule, &part)?;
                part.values[Var::PLAYER] = all_rooms;
                for (key, piece) in after.into_iter().flat_map(|it| partition.pieces(it)) {
                    if Some(key) == own {
                        is_news |= part.values.join(&piece.values);
                    } else {
                        fixpoint.after_command(piece, true)?;
                    }
                }
            }
        }
    }
    fixpoint.after_command(part, true)
}
