//! Texts that vary: `{one|two|three}` gives each in turn, and then starts again.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::world::replies::Reply;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Text {
    Written(Span),
    Reply(Reply),
}

/// How often each text that varies has been shown. It is no part of the state, so UNDO leaves it.
#[derive(Default)]
pub(super) struct Showings(RefCell<FxHashMap<Text, usize>>);

impl Showings {
    /// `words` as they read this time.
    pub(super) fn next(&self, text: Text, words: &str) -> String {
        if !words.contains('|') {
            return words.into();
        }
        let mut showings = self.0.borrow_mut();
        let count = showings.entry(text).or_default();
        *count += 1;
        varied(words, *count - 1)
    }
}

/// `text` as it reads once it has been shown so many `times`.
pub(crate) fn varied(text: &str, times: usize) -> String {
    // For each brace that is open, where it stands in `done`, and where each of its bars does.
    let (mut done, mut open) = (String::new(), Vec::<(usize, Vec<usize>)>::new());
    for c in text.chars() {
        match (c, open.last_mut()) {
            ('{', _) => open.push((done.len(), Vec::new())),
            ('|', Some((_, bars))) => bars.push(done.len()),
            _ => {}
        }
        match open.pop_if(|_| c == '}').filter(|(_, bars)| !bars.is_empty()) {
            Some((brace, bars)) => {
                let cuts = [&[brace], &bars[..], &[done.len()]].concat();
                let chosen = times % (cuts.len() - 1);
                done.truncate(cuts[chosen + 1]);
                done.drain(brace..=cuts[chosen]);
            }
            None => done.push(c),
        }
    }
    done
}
