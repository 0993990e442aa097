//! A play that is being cut down. Each cut may have to pass a test that is dear, so none that has failed
//! is put to it again.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::prove::lower::{Model, MoveId};

/// A cut that has failed.
struct Cut {
    /// The deeds that it took out, each with how often the play did it.
    deeds: Vec<(MoveId, usize)>,
    /// It put waiting in their place. Otherwise the play may have needed only the time that they took.
    keeps_time: bool,
}

impl Cut {
    fn is_made_in(&self, counts: &HashMap<MoveId, usize>) -> bool {
        self.deeds.iter().all(|deed| is_cut(deed, counts))
    }
}

/// Whether a play with these `counts` does the deed fewer times.
fn is_cut((id, times): &(MoveId, usize), counts: &HashMap<MoveId, usize>) -> bool {
    counts.get(id).is_none_or(|left| left < times)
}

pub(in crate::prove) struct Draft<'a> {
    model: &'a Model,
    pub(in crate::prove) play: Vec<MoveId>,
    will_do: &'a dyn Fn(&[MoveId]) -> bool,
    refused: FxHashSet<Vec<MoveId>>,
    failed: Vec<Cut>,
}

impl<'a> Draft<'a> {
    pub(in crate::prove) fn new(
        model: &'a Model,
        play: Vec<MoveId>,
        will_do: &'a dyn Fn(&[MoveId]) -> bool,
    ) -> Self {
        Self { model, play, will_do, refused: FxHashSet::default(), failed: Vec::new() }
    }

    /// Returns whether the `shorter` play has taken its place.
    pub(super) fn offer(&mut self, shorter: Vec<MoveId>) -> bool {
        let (left, keeps_time) =
            (shorter.iter().copied().counts(), shorter.len() == self.play.len());
        let has_failed = |cut: &Cut| cut.is_made_in(&left) && (cut.keeps_time || !keeps_time);
        if shorter == self.play
            || self.refused.contains(&shorter)
            || self.failed.iter().any(has_failed)
        {
            return false;
        } else if (self.will_do)(&shorter) {
            self.failed.retain(|cut| !cut.is_made_in(&left));
            self.play = shorter;
            return true;
        }
        let deeds = self.play.iter().copied().filter(|&id| self.model[id].is_deed()).counts();
        let deeds = deeds.into_iter().filter(|deed| is_cut(deed, &left)).collect_vec();
        self.failed.extend((!deeds.is_empty()).then_some(Cut { deeds, keeps_time }));
        self.refused.insert(shorter);
        false
    }
}
