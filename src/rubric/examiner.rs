//! Runs a program on lists of commands, and judges the difference that the last ones make.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthChar;

use super::{Check, Expectation, Probe, Test};
use crate::text::{self, clip};

/// Typed after the commands. Twice, since the program may be in the middle of a question.
const LEAVING: [&str; 6] = ["QUIT", "YES", "Y", "QUIT", "YES", "Y"];
const MOST_LINES_SHOWN: usize = 12;
const MOST_COMMANDS_SHOWN: usize = 40;

pub(crate) struct Run {
    /// Both streams.
    pub(crate) output: String,
    pub(crate) end: End,
}

/// The last two hold a clause: "exited with status 1".
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum End {
    Clean,
    Crashed(String),
    Stopped(String),
}

struct Session {
    lines: Vec<String>,
    words: String,
    end: End,
}

/// Starts the student's program, and types these lines into it.
type Program<'a> = Box<dyn FnMut(&[String]) -> Run + 'a>;

pub(crate) struct Examiner<'a> {
    run: Program<'a>,
    sessions: FxHashMap<Vec<String>, Rc<Session>>,
}

/// Each word between two spaces of its own, whatever the case, the wrapping and the punctuation.
pub(super) fn words(text: &str) -> String {
    let mut words = String::from(" ");
    for c in text.chars().flat_map(char::to_lowercase) {
        // A wide letter is a word, since a line may break after any.
        let is_wide = c.width() == Some(2);
        if (is_wide || !c.is_alphanumeric()) && !words.ends_with(' ') {
            words += "  ";
        }
        if c.is_alphanumeric() {
            words.push(c);
            words += if is_wide { "  " } else { "" };
        }
    }
    words.trim_end().to_string() + " "
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(run: impl FnMut(&[String]) -> Run + 'a) -> Self {
        Self { run: Box::new(run), sessions: FxHashMap::default() }
    }

    fn session(&mut self, commands: &[String]) -> Rc<Session> {
        Rc::clone(self.sessions.entry(commands.into()).or_insert_with(|| {
            let typed = commands.iter().cloned().chain(LEAVING.map(String::from)).collect_vec();
            let Run { mut output, end } = (self.run)(&typed);
            if matches!(end, End::Stopped(_)) {
                output.truncate(output.floor_char_boundary(1 << 16));
            }
            let lines = text::lines(&output).map(|(_, line)| text::trim(line));
            let lines = lines.filter(|line| !line.is_empty()).map(String::from).collect();
            Rc::new(Session { lines, words: words(&output), end })
        }))
    }

    /// The error says what was typed, what was expected and what came.
    pub(crate) fn take(&mut self, test: &Test) -> Result<(), String> {
        let (mut passed_any, mut broken_control) = (false, Ok(()));
        for check in &test.checks {
            match check.control.as_ref().map_or(Ok(()), |control| self.probe(control)) {
                Ok(()) => passed_any = self.check(check).map(|()| true)?,
                Err(why) => broken_control = broken_control.and(Err(why)),
            }
        }
        if passed_any { Ok(()) } else { broken_control }
    }

    fn check(&mut self, check: &Check) -> Result<(), String> {
        let first = self.probe(&check.any_of[0]);
        if first.is_err() && check.any_of[1..].iter().any(|other| self.probe(other).is_ok()) {
            return Ok(());
        }
        first
    }

    pub(super) fn probe(&mut self, probe: &Probe) -> Result<(), String> {
        let bare = self.session(&[]);
        if let End::Stopped(how) = &bare.end {
            return Err(report(&[], &format!("the program {how}"), None, &bare));
        }
        let before = probe.from.map(|from| self.session(&probe.commands[..from]));
        let (before, after) = (before.as_deref(), self.session(&probe.commands));
        let gained = |text: &String| {
            let text = words(text);
            let count = |session: &Session| session.words.matches(&text).count();
            count(&after).saturating_sub(before.map_or(0, count))
        };
        // A program that cannot even quit loses the test of its ending, and not every other.
        let minds_status =
            bare.end == End::Clean || matches!(probe.expectation, Expectation::CleanEnd);
        let problem = match (&after.end, &probe.expectation) {
            (End::Stopped(how), _) => format!("the program {how}"),
            (End::Crashed(how), _) if minds_status => format!("the program {how}"),
            (_, Expectation::Shows { what, texts, times })
                if texts.iter().map(gained).sum::<usize>() < *times =>
            {
                format!("expected {what}:\n{}", indented(texts[0].lines()))
            }
            (_, Expectation::Hides { what, text }) if gained(text) > 0 => {
                format!("did not expect {what}:\n{}", indented(text.lines()))
            }
            (_, Expectation::AnyAnswer)
                if after.words.len() <= before.map_or(0, |it| it.words.len()) =>
            {
                "expected some words of refusal".into()
            }
            _ => return Ok(()),
        };
        Err(report(&probe.commands, &problem, before, &after))
    }
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("    {}", clip(line, 200))).join("\n")
}

fn report(commands: &[String], problem: &str, before: Option<&Session>, after: &Session) -> String {
    let typed = match commands.len().saturating_sub(MOST_COMMANDS_SHOWN) {
        _ if commands.is_empty() => "nothing but QUIT".into(),
        0 => commands.iter().map(|it| text::brief(it)).join(", "),
        more => format!(
            "({more} more), {}",
            commands[more..].iter().map(|it| text::brief(it)).join(", ")
        ),
    };
    // What both runs printed alike, at the start and at the end, is no answer to these commands.
    let (old, new) = (before.map_or(&[][..], |it| &it.lines), &after.lines[..]);
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let own = &new[..new.len() - end];
    let shown = match after.end {
        End::Crashed(_) => &own[own.len().saturating_sub(MOST_LINES_SHOWN)..],
        _ => &own[..own.len().min(MOST_LINES_SHOWN)],
    };
    let output = match shown {
        [] if after.lines.is_empty() => "it printed nothing".into(),
        [] => "that made no difference to its output".into(),
        _ => format!("its output there:\n{}", indented(shown.iter().map(String::as_str))),
    };
    format!("typed: {typed}\n{problem}\n{output}")
}
