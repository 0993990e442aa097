//! Highlighting, as semantic tokens.

use super::project::Project;
use crate::editor::highlight::{Style, highlight};

/// Only standard types, since those are what every theme colours.
pub(super) const TYPES: [(Style, &str); 11] = [
    (Style::Comment, "comment"),
    (Style::Keyword, "keyword"),
    (Style::Room, "class"),
    (Style::Object, "variable"),
    (Style::Flag, "enumMember"),
    (Style::Counter, "parameter"),
    (Style::Command, "function"),
    (Style::Text, "string"),
    (Style::Number, "number"),
    (Style::Title, "macro"),
    (Style::Separator, "operator"),
];

/// Five numbers for each token, its position counted from the one before.
pub(super) fn encoded(project: &Project, file: usize) -> Vec<u32> {
    let file = project.file(file);
    let units = |from: usize, to: usize| file.text[from..to].encode_utf16().count() as u32;
    let (mut data, mut last_line, mut last_start) = (Vec::new(), 0, 0);
    for (span, style) in highlight(&project.world, file) {
        let (line, start) = (file.position(span.start).0, file.local(span.start));
        if line != last_line {
            last_start = file.local(file.span_of(file.line(line)).start);
        }
        let kind = TYPES.iter().position(|it| it.0 == style).expect("each style has a type");
        let length = units(start, file.local(span.end));
        data.extend([(line - last_line) as u32, units(last_start, start), length, kind as u32, 0]);
        (last_line, last_start) = (line, start);
    }
    data
}
