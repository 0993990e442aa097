//! Recovery for one line: what is wrong with it, and whether a row was meant as one.

use nom::Finish;

use super::ast::{Form, Line};
use super::grammar::{self, Failure, Grammar, Wanted};
use super::reader::Reader;
use super::story::HOW_TO_MAKE_A_STORY;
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
    is_syntax: true,
    ..Lint::PLAIN
};

impl<'a> Grammar<'a> {
    /// The tree of a row that may be no line at all. Its comment is not noted.
    pub(super) fn trial(self, row: &'a str) -> Option<Line> {
        let comments = self.comments.borrow().len();
        let line = self.line(row).ok().map(|(_, line)| line);
        self.comments.borrow_mut().truncate(comments);
        line
    }

    /// The destination of a row that a reader would take for a line, wherever it stood.
    /// Much prose parses as a line, so this asks for the marks of one as well.
    pub(super) fn evident_destination(self, row: &'a str) -> Option<&'a str> {
        let Form::Command { command, colon, destination } = self.trial(row)?.form else {
            return None;
        };
        // A row of a drawing may start with a colon.
        let command = Some(command).filter(|command| !command.is_empty())?;
        let destination = destination.map_or("HERE", |span| self.file.slice(span));
        let shouted = !self.file.slice(command).chars().any(char::is_lowercase);
        let single = text::words(destination).nth(1).is_none();
        let evident =
            (shouted && colon) || (single && (shouted || colon || text::is_number(destination)));
        evident.then_some(destination)
    }
}

impl<'a> Reader<'a> {
    /// Reads the line that starts at `row`, which was the last to be read.
    pub(super) fn line(&mut self, row: &'a str) -> Line {
        self.running_on(row, Grammar::line).unwrap_or_else(|failure| {
            self.pass_over(row, &failure);
            self.unreadable(row, &failure)
        })
    }

    /// Reads a row from further up, by itself.
    pub(super) fn lone_line(&mut self, row: &'a str) -> Line {
        self.grammar.line(row).finish().map(|(_, line)| line).unwrap_or_else(|failure| {
            self.ast.skipped.push(self.span(row));
            self.unreadable(row, &failure)
        })
    }

    fn unreadable(&mut self, row: &'a str, failure: &Failure) -> Line {
        let mut found = self.explain(row, failure);
        let as_story = Grammar { is_story: true, ..self.grammar };
        if !self.grammar.is_story && as_story.trial(row).is_some() && !row.ends_with(':') {
            found = found.help(format!("as it stands, {HOW_TO_MAKE_A_STORY}"));
        }
        self.found.push(found);
        Line::bare(self.span(row), Form::Unreadable)
    }

    fn explain(&self, line: &str, failure: &Failure) -> Diagnostic {
        let found = failure.found;
        let first = text::words(line).next().unwrap_or(line).trim_end_matches(':');
        let before = (self.span(found).start - self.span(line).start) as usize;
        let command = text::trim(text::trim(&line[..before.min(line.len())]).trim_end_matches(':'));
        let is_story = self.grammar.is_story;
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
            _ if is_story && line.starts_with('[') && failure.wanted != Wanted::ClosingQuote && !has_colon(line) => {
                at(line, "this row of scenery cannot be read")
                    .help("write its names, any needs, and a text: `[stones, parapet] /!DARK \"Numbered.\"`")
            }
            Wanted::Destination | Wanted::End
                if is_story && !has_colon(line) && !line.starts_with(['/', '"']) =>
            {
                at(line, "this line has no colon after its command")
                    .help("write `PHRASE | PHRASE: ROOM/NEED +EFFECT \"text\"`")
            }
            Wanted::Phrase => at(next_word, "expected a phrase after `|`"),
            Wanted::Place => at(next_word, "expected a place after `@`")
                .help("a place is a room, an object, `HERE`, `PLAYER`, `NOWHERE`, `NEAR` or `CARRIED`"),
            Wanted::Number => at(next_word, "expected a whole number")
                .help("a counter is compared with a number, or changed by one: `/FUEL>0 FUEL-=1`"),
            Wanted::ClosingQuote if is_story => at(found, "this text has no closing quote")
                .help("a text may run on over lines, but must end with `\"` before a blank one"),
            Wanted::End if is_story && found.starts_with(['<', '>', '=', '!']) => {
                at(found, "this comparison is out of place").help(
                    "a comparison is a need of its own, without `!`, before any effect: `/FUEL<=0`",
                )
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
            Wanted::End if found.starts_with(':') && !is_story => {
                at(next_word, "this colon does not end a command of one or two words")
                    .help("a command has at most two words: `WORD: ROOM` or `VERB NOUN: ROOM`")
            }
            Wanted::End => at(found, &format!("`{}` is out of place on this line", brief(found)))
                .help("the order is `WORD ROOM/NEED +EFFECT \"text\" # comment`"),
            Wanted::Word | Wanted::Equals | Wanted::Range | Wanted::Key => {
                at(line, "this line does not start with a command")
                    .help("a motion line is a word and the room that it leads to: `NORTH 2`")
            }
        }
    }
}

fn has_colon(line: &str) -> bool {
    line.split(grammar::QUOTES).next().is_some_and(|head| head.contains(':'))
}
