//! Emphasis and pictures in a text. Whatever else Markdown would make of it stays as it is written.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Markup {
    Emphasis,
    Strong,
    /// With the name of its file.
    Picture(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(crate) markup: Markup,
    /// In the plain text.
    pub(crate) words: Range<usize>,
    pub(crate) written: Range<usize>,
}

/// The text without its markup, with the words of each picture in its place; and the marks.
pub(crate) fn read(text: &str) -> (String, Vec<Mark>) {
    let (mut plain, mut copied) = (String::new(), 0);
    let (mut marks, mut open) = (Vec::<Mark>::new(), Vec::new());
    // Copies up to `signs`, and passes over them.
    let mut pass = |signs: Range<usize>| {
        plain.push_str(&text[copied..signs.start.max(copied)]);
        copied = signs.end.max(copied);
        plain.len()
    };
    // Where the last thing that Markdown shows ends.
    let mut shown = 0;
    for (event, written) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                let (markup, width) = match tag {
                    Tag::Emphasis => (Some(Markup::Emphasis), 1),
                    Tag::Strong => (Some(Markup::Strong), 2),
                    Tag::Image { link_type: LinkType::Inline, dest_url, .. } => {
                        (Some(Markup::Picture(dest_url.to_string())), 2)
                    }
                    _ => (None, 0),
                };
                shown = written.start + width;
                let at = pass(written.start..shown);
                open.push(markup.is_some().then_some(marks.len()));
                marks.extend(markup.map(|markup| Mark { markup, words: at..at, written }));
            }
            Event::End(tag) => {
                if let Some(index) = open.pop().flatten() {
                    let closing = match tag {
                        TagEnd::Emphasis => written.end - 1,
                        TagEnd::Strong => written.end - 2,
                        _ => shown,
                    };
                    marks[index].words.end = pass(closing..written.end);
                }
                shown = written.end;
            }
            Event::Text(_) if written.start > shown && text[..written.start].ends_with('\\') => {
                // A backslash that Markdown hides goes only before the signs that we read.
                if text[written.start..].starts_with(['*', '_', '!', '[']) {
                    pass(written.start - 1..written.start);
                }
                shown = written.end;
            }
            _ => shown = written.end,
        }
    }
    pass(text.len()..text.len());
    (plain, marks)
}

#[cfg(test)]
mod tests {
    use super::{Markup, read};

    #[test]
    fn emphasis_and_pictures_leave_their_words() {
        let (plain, marks) =
            read("A *very **odd*** ![old *map*](a/b.png \"title\")![](c.png) \\*star\\*");
        assert_eq!(plain, "A very odd old map *star*");
        let marked: Vec<_> =
            marks.iter().map(|it| (it.markup.clone(), &plain[it.words.clone()])).collect();
        let picture = |name: &str| Markup::Picture(name.into());
        let expected = [
            (Markup::Emphasis, "very odd"),
            (Markup::Strong, "odd"),
            (picture("a/b.png"), "old map"),
            (Markup::Emphasis, "map"),
            (picture("c.png"), ""),
        ];
        assert_eq!(marked, expected);
    }

    #[test]
    fn nothing_else_is_markup() {
        for text in [
            "<b>bold</b> &amp; [a link](http://x) `code`",
            "# Title\n- one\n1. two\n> three",
            "* * *",
            "2 * 3 * 4",
            "C:\\dir\\.",
            "[a]: b.png\n\n![a]",
        ] {
            let (plain, marks) = read(text);
            assert_eq!((&*plain, marks.len()), (text, 0));
        }
    }
}
