//! The other words that `idioms.txt` gives for a command.

use std::sync::LazyLock;

use super::words::{DETERMINERS, Words, is_link};
use crate::text;

struct Idiom {
    typed: Words,
    meant: Words,
    needs_a_line: bool,
}

static IDIOMS: LazyLock<Vec<Idiom>> = LazyLock::new(|| {
    let idiom = |row: &str| {
        let (typed, meant) = row.split_once(['=', '~'])?;
        let [typed, meant] = [typed, meant].map(text::folded_words);
        Some(Idiom { typed, meant, needs_a_line: row.contains('~') })
    };
    include_str!("idioms.txt")
        .lines()
        .filter(|row| !row.starts_with('#'))
        .filter_map(idiom)
        .collect()
});

pub(super) struct Paraphrase {
    pub(super) words: Words,
    /// It stands only if a line takes it.
    pub(super) needs_a_line: bool,
}

impl Idiom {
    fn applied(&self, words: &[String]) -> Option<Words> {
        let Some(star) = self.typed.iter().position(|word| word == "*") else {
            return (words == self.typed).then(|| self.meant.clone());
        };
        let middle =
            words.strip_prefix(&self.typed[..star])?.strip_suffix(&self.typed[star + 1..])?;
        middle.first().filter(|first| DETERMINERS.has(first) || !is_link(first))?;
        let filled = |word: &String| if word == "*" { middle.to_vec() } else { vec![word.clone()] };
        Some(self.meant.iter().flat_map(filled).collect())
    }
}

pub(super) fn paraphrase(words: &[String]) -> Option<Paraphrase> {
    IDIOMS.iter().find_map(|idiom| {
        Some(Paraphrase { words: idiom.applied(words)?, needs_a_line: idiom.needs_a_line })
    })
}
