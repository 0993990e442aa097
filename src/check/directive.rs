//! Comments that speak to advc.

use crate::text;

/// What follows `# advc: NAME(`.
pub(super) fn directive<'a>(comment: &'a str, name: &str) -> Option<&'a str> {
    fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
        let (head, rest) = text::trim(text).split_at_checked(word.len())?;
        head.eq_ignore_ascii_case(word).then_some(rest)
    }
    ["advc", ":", name, "("].into_iter().try_fold(comment.trim_start_matches('#'), after)
}
