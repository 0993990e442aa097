//! One motion line: its tree, or what is wrong with it.

use super::ast::{Form, Mention, Motion, Sign};
use super::grammar::{self, Failure, Wanted};
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};

pub(crate) static BAD_LINE: Lint = Lint {
    code: "bad-line",
    severity: Severity::Error,
    about: "A line below a room's `-----` is not a motion line. Its parts come in this order: \
        a word, a destination, needs such as `/KEY`, effects such as `+OPEN`, and a quoted \
        text. A command of two words ends in a colon.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0 KEY\n").objects("KEY\na key\n1\n"),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/KEY\n").objects("KEY\na key\n1\n"),
};

/// The destination of a line that a reader would take for a motion, wherever it stood.
/// Much prose parses as a motion, so this asks for the marks of one as well.
pub(super) fn evident_destination(line: &str) -> Option<&str> {
    let ((command, colon), destination) = grammar::motion(line).ok()?.exit?;
    let shouted = !command.chars().any(char::is_lowercase);
    let single = text::words(destination).nth(1).is_none();
    let evident =
        (shouted && colon) || (single && (shouted || colon || text::is_number(destination)));
    evident.then_some(destination)
}

impl Reader<'_> {
    pub(super) fn mentions(&self, mentions: &[(Sign, &str)]) -> Box<[Mention]> {
        mentions.iter().map(|&(sign, name)| Mention { sign, name: self.span(name) }).collect()
    }

    pub(super) fn motion(&mut self, line: &str) -> Motion {
        let parsed = match grammar::motion(line) {
            Ok(parsed) => parsed,
            Err(failure) => {
                self.found.push(self.explain(line, &failure));
                self.ast.skipped.push(self.span(line));
                return Motion::bare(self.span(line), Form::Unreadable);
            }
        };
        self.note_comment(parsed.comment);
        let length = line.len() - parsed.comment.map_or(0, str::len);
        Motion {
            span: self.span(if length == line.len() { line } else { text::trim(&line[..length]) }),
            form: parsed.exit.map_or(Form::Remark, |((command, colon), destination)| Form::Exit {
                command: self.span(command),
                colon,
                destination: self.span(destination),
            }),
            mentions: self.mentions(&parsed.mentions),
            text: parsed.text.map(|said| self.span(said)),
        }
    }

    fn explain(&self, line: &str, failure: &Failure) -> Diagnostic {
        let found = failure.found;
        let first = text::words(line).next().unwrap_or(line).trim_end_matches(':');
        let command =
            text::trim(text::trim(&line[..line.len() - found.len()]).trim_end_matches(':'));
        let at = |part, message: &str| Diagnostic::new(&BAD_LINE, self.span(part), message);
        let next_word = text::words(found).next().unwrap_or(found);
        match failure.wanted {
            _ if grammar::is_separator(line) => at(line, "this room has a second separator")
                .help("a room has one `-----`; put a blank line after its last motion line"),
            Wanted::Destination if next_word == "->" => {
                let destination = brief(text::trim(&found[next_word.len()..]));
                at(next_word, "only a space or a colon follows the command")
                    .help(format!("write `{}: {destination}`", brief(command)))
            }
            Wanted::Destination => {
                let help = match first.split_once(['=', ',', ';']) {
                    Some((word, rest)) if !rest.is_empty() => {
                        format!("write `{} {}`", brief(word), brief(rest))
                    }
                    _ if found.is_empty() => {
                        "a motion line is a word and the room that it leads to: `NORTH 2`".into()
                    }
                    _ => format!(
                        "name a room, or stay in this one: `{}: HERE {}`",
                        brief(command),
                        brief(found)
                    ),
                };
                at(line, &format!("`{}` has no destination", brief(command))).help(help)
            }
            Wanted::Name => at(next_word, "expected the name of an object or a flag")
                .label("the name belongs here")
                .help("a need is written `/KEY` or `/!KEY`, an effect `+KEY` or `-KEY`"),
            Wanted::Text => at(line, "this line has needs, but no command and no quoted text")
                .help("write `DOWN 8/KEY` for a move, or `/KEY \"A sentence.\"` for a remark"),
            Wanted::ClosingQuote => at(found, "this text has no closing quote")
                .help("a quoted text ends with `\"` on the same line"),
            Wanted::End if found.starts_with(':') => {
                at(next_word, "this colon does not end a command of one or two words")
                    .help("a command has at most two words: `WORD: ROOM` or `VERB NOUN: ROOM`")
            }
            Wanted::End => at(found, &format!("`{}` is out of place on this line", brief(found)))
                .help("the order is `WORD ROOM/NEED +EFFECT \"text\" # comment`"),
            Wanted::Word | Wanted::Equals => at(line, "this line does not start with a command")
                .help("a motion line is a word and the room that it leads to: `NORTH 2`"),
        }
    }
}
