//! The synonyms file: one `WORD=MEANING` a line.

use nom::Finish;

use super::ast::Synonym;
use super::grammar::{self, Grammar, Wanted};
use super::reader::Reader;
use super::recovery::stray_text;
use crate::diagnostic::{self, Diagnostic, Example, Fix, Lint, MOST_FAULTS, Severity};
use crate::text::{self, brief};

pub(crate) static BAD_SYNONYM: Lint = Lint {
    code: "bad-synonym",
    severity: Severity::Error,
    about: "A synonym is `WORD=MEANING`: the word that the player types, one equals sign, and \
        what it stands for.",
    bad: Example::ONE_ROOM.synonyms("Q QUIT\n"),
    good: Example::ONE_ROOM.synonyms("Q=QUIT\n"),
    is_syntax: true,
    ..Lint::PLAIN
};

pub(super) fn parse(reader: &mut Reader) {
    match reader.strictly(&reader.file.text, Grammar::synonyms) {
        Some(synonyms) => reader.ast.synonyms = synonyms,
        None => recover(reader),
    }
}

fn recover(reader: &mut Reader) {
    let (mut without_equals, mut is_first) = (Vec::new(), true);
    while let Some(line) = reader.next_written().filter(|_| !reader.is_overwhelmed()) {
        let line = reader.content(line);
        let span = reader.span(line);
        let fault = |message: &str| Diagnostic::new(&BAD_SYNONYM, span, message);
        let form = "write `WORD=MEANING`, one pair a line, such as `Q=QUIT`";
        match grammar::synonym(line).finish() {
            Ok((_, (word, meaning))) => {
                let synonym = Synonym { word: reader.span(word), meaning: reader.span(meaning) };
                reader.ast.synonyms.push(synonym);
            }
            Err(failure) if failure.wanted == Wanted::Equals => match intended_pair(line) {
                Some(pair) => without_equals.push(
                    fault("this synonym has no `=`")
                        .help(format!("write `{}`", brief(&pair)))
                        .fix(Fix::Replace(pair)),
                ),
                None if is_first && line.chars().any(char::is_lowercase) && line.contains(' ') => {
                    reader.found.push(stray_text(span, "a synonym"));
                }
                None => without_equals.push(fault("this synonym has no `=`").help(form)),
            },
            Err(failure) if failure.wanted == Wanted::End => {
                reader.found.push(fault("this synonym has more than one `=`").help(form));
            }
            Err(_) => reader.found.push(fault("one side of this synonym is empty").help(form)),
        }
        is_first = false;
        without_equals.truncate(MOST_FAULTS);
    }
    reader.found.extend(diagnostic::once_if_habit(without_equals));
}

/// `Q QUIT`, `Q: QUIT` and `Q -> QUIT` all mean `Q=QUIT`.
fn intended_pair(line: &str) -> Option<String> {
    let mut words = text::words(line)
        .flat_map(|word| word.split([':', ',', ';']))
        .filter(|word| word.chars().any(char::is_alphanumeric));
    match (words.next(), words.next(), words.next()) {
        (Some(word), Some(meaning), None) => Some(format!("{word}={meaning}")),
        _ => None,
    }
}
