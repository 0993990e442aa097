//! Stretches of a passage that look alike, however a screen has wrapped it.

use itertools::Itertools;

use crate::world::markdown::{self, Mark, Markup};

pub(crate) struct Run<'a> {
    pub(crate) text: &'a str,
    pub(crate) is_emphatic: bool,
    pub(crate) is_strong: bool,
    /// The name of the picture whose words the text is.
    pub(crate) picture: Option<&'a str>,
}

/// Markdown would take an indented row for code, so each paragraph is read from its first word.
pub(super) fn read(text: &str) -> (String, Vec<Mark>) {
    let (mut plain, mut marks) = (String::new(), Vec::new());
    for paragraph in text.split_inclusive("\n\n") {
        let (indent, words) = paragraph.split_at(paragraph.len() - paragraph.trim_start().len());
        let (words, own) = markdown::read(words);
        plain.push_str(indent);
        let shifted = |mark: Mark| Mark {
            words: plain.len() + mark.words.start..plain.len() + mark.words.end,
            ..mark
        };
        marks.extend(own.into_iter().map(shifted));
        plain.push_str(&words);
    }
    (plain, marks)
}

/// Where each character that is no space starts, and where it ends.
fn ink(text: &str) -> Vec<(usize, usize)> {
    text.char_indices()
        .filter(|it| !it.1.is_whitespace())
        .map(|(at, c)| (at, at + c.len_utf8()))
        .collect()
}

/// `marks` are of `text`, and `laid_out` differs from that only in its spaces.
pub(super) fn of<'a>(text: &str, marks: &'a [Mark], laid_out: &'a str) -> Vec<Run<'a>> {
    let plain = |text| Run { text, is_emphatic: false, is_strong: false, picture: None };
    if marks.is_empty() {
        return vec![plain(laid_out)];
    }
    let (old, new) = (ink(text), ink(laid_out));
    let place = |mark: &Mark| {
        let [first, after] =
            [mark.words.start, mark.words.end].map(|at| old.partition_point(|it| it.0 < at));
        let start = new.get(first).map_or(laid_out.len(), |it| it.0);
        (
            start,
            if first < after {
                new.get(after - 1).map_or(laid_out.len(), |it| it.1)
            } else {
                start
            },
        )
    };
    // At one place, what ends comes before what begins.
    let edges = marks.iter().flat_map(|mark| {
        let (start, end) = place(mark);
        [(start, 1, &mark.markup), (end, if start == end { 2 } else { 0 }, &mark.markup)]
    });
    let (mut runs, mut done, mut pictures) = (Vec::new(), 0, Vec::new());
    let (mut emphasis, mut strength) = (0, 0);
    for (at, rank, markup) in edges.sorted_by_key(|it| (it.0, it.1)) {
        let (step, ends_a_picture) =
            (if rank == 1 { 1 } else { -1 }, rank != 1 && matches!(markup, Markup::Picture(_)));
        if ends_a_picture || (pictures.is_empty() && done < at) {
            let picture = pictures.pop();
            runs.push(Run {
                text: &laid_out[done..at],
                is_emphatic: emphasis > 0,
                is_strong: strength > 0,
                picture,
            });
            done = at;
        }
        match markup {
            Markup::Emphasis => emphasis += step,
            Markup::Strong => strength += step,
            Markup::Picture(name) => pictures.extend((rank == 1).then_some(name.as_str())),
        }
    }
    runs.extend((done < laid_out.len()).then(|| plain(&laid_out[done..])));
    runs
}
