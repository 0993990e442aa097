//! Verbs and prepositions that players use for one another. A story may add to both tables.

use itertools::Itertools;

use crate::text::{self, without_accents};

/// Each row is `NAME: verbs | verbs`. Those after the bar count only when two things are named.
pub(crate) const VERBS: &str = include_str!("families.txt");
/// Each row is `NAME: words`, and the name is one of them.
pub(crate) const PREPOSITIONS: &str = include_str!("prepositions.txt");

/// The words of one verb, folded and without accents.
type Words = Vec<String>;

#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) verbs: Vec<Words>,
    pub(crate) with_two_things: Vec<Words>,
}

impl Family {
    pub(crate) fn all_in(table: &'static str) -> Vec<Self> {
        let family = |row: &'static str| {
            let (name, verbs) = row.split_once(':')?;
            let (verbs, loose) = verbs.split_once('|').unwrap_or((verbs, ""));
            Some(Self { name, verbs: listed(verbs), with_two_things: listed(loose) })
        };
        table.lines().filter_map(family).collect()
    }

    pub(super) fn add(&mut self, list: &str) {
        self.verbs.extend(listed(list));
    }
}

fn listed(list: &str) -> Vec<Words> {
    let words = |verb| text::folded_words(verb).iter().map(|it| without_accents(it)).collect_vec();
    list.split(',').map(words).filter(|verb| !verb.is_empty()).collect()
}
