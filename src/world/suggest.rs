//! Did-you-mean, for typos and for swapped words.

use itertools::Itertools;

use crate::text::{fold, is_number};

/// Longer names are not mistyped by hand, and comparing them costs their length squared.
const LONGEST: usize = 48;

pub(crate) struct Suggester<'a> {
    candidates: Vec<&'a str>,
    /// Each candidate folded, and with its words sorted. Made at the first question.
    forms: Vec<(String, String)>,
    /// Comparisons left. They run out, so that many errors in a large world cost no more than
    /// their sum; the later errors then go without a suggestion.
    fuel: usize,
}

impl<'a> Suggester<'a> {
    pub(crate) fn new(mut candidates: Vec<&'a str>) -> Self {
        // Room 13 is no likelier a meaning of 12 than room 40 is.
        candidates.retain(|name| name.len() <= LONGEST && !is_number(name));
        Self { fuel: 100_000 + 4 * candidates.len(), candidates, forms: Vec::new() }
    }

    pub(crate) fn closest(&mut self, name: &str) -> Option<&'a str> {
        if name.len() > LONGEST || is_number(name) {
            return None;
        }
        self.fuel = self.fuel.checked_sub(self.candidates.len())?;
        if self.forms.is_empty() {
            self.forms = self.candidates.iter().map(|name| forms(name)).collect();
        }
        let (folded, sorted) = forms(name);
        let length = folded.chars().count();
        let tolerance = (length / 3).min(3);
        let distance = |(other, other_sorted): &(String, String)| {
            if *other_sorted == sorted {
                return Some(0);
            }
            let near = other.chars().count().abs_diff(length) <= tolerance;
            near.then(|| strsim::osa_distance(&folded, other)).filter(|&edits| edits <= tolerance)
        };
        let scored = self.forms.iter().zip(&self.candidates);
        let best = scored.filter_map(|(forms, &name)| Some((distance(forms)?, name)));
        best.min_by_key(|&(edits, _)| edits).map(|(_, name)| name)
    }
}

/// `LockedHall`, `hall_locked` and `HALL LOCKED` have the same second form.
fn forms(name: &str) -> (String, String) {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_alphanumeric() || (after_lower && c.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(Some(c).filter(|c| c.is_alphanumeric()));
        after_lower = c.is_lowercase();
    }
    (fold(name).into(), fold(&spaced).split_whitespace().sorted().collect())
}
