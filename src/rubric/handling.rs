//! The checks of objects: seeing, taking, dropping and listing them.

use std::rc::Rc;

use itertools::Itertools;

use super::derive::{MOST_TRIES, Rubric};
use super::printout::words;
use super::walks::Walk;
use super::{Check, Probe, always, given, probe, texts};
use crate::world::{ObjectId, Place};

/// An object, the walk to where it lies, and that walk gone on: with it taken, and then elsewhere.
pub(super) struct Errand {
    object: ObjectId,
    there: Rc<Walk>,
    taken: Rc<Walk>,
    away: Rc<Walk>,
}

impl Rubric<'_> {
    /// Each object that can be walked to, nearest first.
    pub(super) fn finds(&self) -> impl Iterator<Item = (ObjectId, &Rc<Walk>)> {
        let stops = self.moves.iter().map(|it| &it.to).filter(|it| it.state.ending().is_none());
        let finds = [&self.start].into_iter().chain(stops).flat_map(|walk| {
            walk.state.objects_at(Place::In(walk.room())).into_iter().map(move |it| (it, walk))
        });
        // The room's own text would be taken for the object's.
        finds.unique_by(|find| find.0).filter(|&(object, walk)| {
            let room = words(&self.world.description(walk.room()));
            !room.contains(&words(&self.world.object_description(object)))
        })
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = Vec<Check>> {
        let finds = self.finds().take(MOST_TRIES).sorted_by_key(|it| it.1.commands.is_empty());
        finds.map(|(object, walk)| {
            let lying = texts::lying(self.world, object);
            let mut checks = vec![always(probe(walk, lying.clone()))];
            // An opening shows nothing that printing the files would not.
            checks
                .extend(walk.commands.is_empty().then(|| always(self.asking(walk, "LOOK", lying))));
            checks
        })
    }

    pub(super) fn errands(&self) -> impl Iterator<Item = Errand> {
        self.finds().filter_map(|(object, there)| {
            let taken = Rc::new(there.handling(self.world, "TAKE", object));
            let is_quiet = taken.state.holds(object) && taken.room() == there.room();
            let away = (is_quiet && taken.state.ending().is_none()).then(|| self.onward(&taken))?;
            Some(Errand { object, there: Rc::clone(there), taken, away })
        })
    }

    pub(super) fn is_lying(&self, walk: &Walk, object: ObjectId) -> Probe {
        self.asking(walk, "LOOK", texts::lying(self.world, object))
    }

    pub(super) fn is_not_lying(&self, walk: &Walk, object: ObjectId) -> Probe {
        self.asking(walk, "LOOK", texts::lying(self.world, object).reversed())
    }

    pub(super) fn is_carried(&self, walk: &Walk, object: ObjectId) -> Probe {
        self.asking(walk, "INVENTORY", texts::carried(self.world, object))
    }

    /// Some interpreters describe the room after every command, so not where the object lies.
    pub(super) fn is_not_carried(&self, walk: &Walk, object: ObjectId) -> Option<Probe> {
        let hidden = texts::carried(self.world, object).reversed();
        (walk.state.place(object) != Place::In(walk.room()))
            .then(|| self.asking(walk, "INVENTORY", hidden))
    }

    /// A walk to some room where the object of `errand` is not.
    pub(super) fn without(&self, errand: &Errand) -> Rc<Walk> {
        if errand.there.commands.is_empty() {
            self.onward(&self.start)
        } else {
            Rc::clone(&self.start)
        }
    }

    pub(super) fn take(&self, errand: &Errand) -> Vec<Check> {
        let Errand { object, ref there, ref taken, ref away } = *errand;
        let (carried, dropped) =
            (self.is_carried(away, object), away.handling(self.world, "DROP", object));
        let mut checks = vec![
            given(&self.is_lying(there, object), self.is_not_lying(taken, object)),
            Check::any_of(vec![carried.clone(), self.is_lying(&dropped, object)]),
        ];
        let afar = self.without(errand);
        let reached_for = afar.handling(self.world, "TAKE", object);
        if afar.room() != there.room() {
            // An inventory that lists everything is not TAKE's fault.
            let probes =
                self.is_not_carried(&afar, object).zip(self.is_not_carried(&reached_for, object));
            checks.extend(probes.map(|(control, probe)| given(&control, probe)));
        }
        checks
    }

    pub(super) fn drop(&self, errand: &Errand) -> Vec<Check> {
        let Errand { object, ref there, ref away, .. } = *errand;
        let dropped = Rc::new(away.handling(self.world, "DROP", object));
        let mut checks =
            vec![given(&self.is_lying(there, object), self.is_lying(&dropped, object))];
        let left = self.is_not_carried(&self.onward(&dropped), object);
        checks.extend(left.map(|left| given(&self.is_carried(away, object), left)));
        checks
    }

    /// What starts in hand has never lain in a room, and some programs keep it apart.
    pub(super) fn starting_drop(&self) -> impl Iterator<Item = Vec<Check>> {
        let lists_objects = self.errands().next().map(|it| self.is_lying(&it.there, it.object));
        self.start.state.objects_at(Place::Held).into_iter().map(move |object| {
            let dropped = self.start.handling(self.world, "DROP", object);
            let controls = Vec::from_iter(lists_objects.clone());
            vec![Check { controls, ..always(self.is_lying(&dropped, object)) }]
        })
    }

    /// For each object, a probe that names it.
    pub(super) fn handlings(&self) -> Vec<Probe> {
        let held = self.starting_drop().map(|mut it| it.remove(0).any_of.remove(0));
        let lying = self.errands().map(|it| self.is_carried(&it.away, it.object));
        lying.chain(held).take(10 * MOST_TRIES).collect()
    }

    pub(super) fn starting_inventory(&self) -> impl Iterator<Item = Vec<Check>> {
        let held = self.start.state.objects_at(Place::Held).into_iter();
        held.map(|object| vec![always(self.is_carried(&self.start, object))])
    }

    pub(super) fn inventory(&self, errand: &Errand) -> Vec<Check> {
        let mut checks = vec![always(self.is_carried(&errand.away, errand.object))];
        // With something in hand from the start, a broken TAKE need not cost this test.
        if self.starting_inventory().next().is_some() {
            checks[0].controls.push(self.is_not_lying(&errand.taken, errand.object));
        }
        checks.extend(self.is_not_carried(&self.without(errand), errand.object).map(always));
        checks
    }
}
