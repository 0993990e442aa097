//! Where the plays of a stage should get to, and the sets of states that are known to get there.

use super::certificate::Reason;
use super::cube::{self, Cube, Literal, bit};
use crate::prove::lower::{Model, Var};
use crate::prove::{Budget, Unsettled};

pub(super) struct Goal {
    /// None for a win.
    pub(super) target: Option<Cube>,
    /// What it is chiefly about.
    pub(super) subject: Var,
    pub(super) exits: Vec<Literal>,
    /// By the player's room.
    known: Vec<Vec<Cube>>,
    /// Why each set gets there, in the order in which that was shown.
    pub(super) claims: Vec<(Cube, Reason)>,
}

impl Goal {
    /// It is met as well by any of the `exits` from the chapter.
    pub(super) fn new(
        model: &Model,
        target: Option<Cube>,
        subject: Var,
        exits: &[Literal],
    ) -> Self {
        let known = vec![Vec::new(); model.held as usize];
        let mut goal = Self {
            target: target.clone(),
            subject,
            exits: exits.into(),
            known,
            claims: Vec::new(),
        };
        target
            .into_iter()
            .chain(exits.iter().map(|&exit| vec![exit]))
            .for_each(|cube| goal.add(cube));
        goal
    }

    pub(super) fn add(&mut self, mut cube: Cube) {
        let rooms = cube.extract_if(.., |it| it.0 == Var::PLAYER).next().map_or(!0, |it| it.1);
        // The literals that most often fail come first.
        cube.sort_by_key(|it| (it.0 != self.subject, it.1.count_ones()));
        let lists = self.known.iter_mut().zip(0..).filter(|it| rooms & bit(it.1) != 0);
        lists.for_each(|(list, _)| list.push(cube.clone()));
    }

    /// The first that holds the state, less its literal about the player's room.
    pub(super) fn find(
        &self,
        model: &Model,
        state: &[u64],
        budget: &mut Budget,
    ) -> Result<Option<&Cube>, Unsettled> {
        let list = &self.known[model.get(state, Var::PLAYER) as usize];
        budget.spend(1 + list.len() / 6)?;
        Ok(list.iter().find(|cube| cube::holds(model, cube, state)))
    }

    /// Of the sets that get on with the subject as it is in `state`, the one that is nearest to that.
    pub(super) fn nearest_case(&self, model: &Model, state: &[u64]) -> Option<Self> {
        let room = model.get(state, Var::PLAYER);
        let is_unmet = |&literal: &Literal| !cube::holds(model, &[literal], state);
        let is_alike = |cube: &&Cube| {
            cube.first()
                .is_some_and(|it| it.0 == self.subject && it.1.is_power_of_two() && !is_unmet(it))
        };
        let cases = self.known[room as usize].iter().filter(is_alike);
        let nearest = cases.min_by_key(|cube| cube.iter().filter(|it| is_unmet(it)).count())?;
        let (subject, _) =
            nearest.iter().copied().filter(is_unmet).min_by_key(|it| it.0 == Var::CARRIED)?;
        let target = nearest.iter().copied().chain([(Var::PLAYER, bit(room))]).collect();
        Some(Self::new(model, Some(target), subject, &[]))
    }

    pub(super) fn unmet<'a>(
        &'a self,
        model: &'a Model,
        state: &'a [u64],
    ) -> impl Iterator<Item = Literal> + 'a {
        self.target.iter().flatten().copied().filter(|&it| !cube::holds(model, &[it], state))
    }
}
