//! Runs a program on lists of commands, and judges the difference that the last ones make.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::printout::Printout;
use super::{Check, Expectation, Probe, Test};
use crate::text::{self, clip};

/// Each is typed after a QUIT of its own, since a program may take any other answer for no.
const AGREEING: [&str; 4] = ["Y", "YES", "y", "yes"];
const MOST_COMMANDS_SHOWN: usize = 40;
/// Runs are remembered until they have printed this much together.
const MOST_BYTES_KEPT: usize = 32 << 20;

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

pub(crate) struct Failure {
    /// What was typed, what was expected and what came.
    pub(crate) message: String,
    /// The other tests whose features its commands use on the way.
    pub(crate) relies_on: Vec<&'static str>,
}

/// Starts the student's program, and types these lines into it.
type Program<'a> = Box<dyn FnMut(&[String]) -> Run + 'a>;

pub(crate) struct Examiner<'a> {
    run: Program<'a>,
    /// With nothing typed but QUIT.
    bare: Option<Rc<Printout>>,
    printouts: FxHashMap<Vec<String>, Rc<Printout>>,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(run: impl FnMut(&[String]) -> Run + 'a) -> Self {
        Self { run: Box::new(run), bare: None, printouts: FxHashMap::default() }
    }

    fn printout(&mut self, commands: &[String]) -> Rc<Printout> {
        let known =
            if commands.is_empty() { self.bare.as_ref() } else { self.printouts.get(commands) };
        if let Some(known) = known {
            return Rc::clone(known);
        }
        // Twice, since the program may be in the middle of a question.
        let leaving = AGREEING.repeat(2).into_iter().flat_map(|yes| ["QUIT", yes]);
        let typed = commands.iter().cloned().chain(leaving.map(String::from)).collect_vec();
        let Run { mut output, end } = (self.run)(&typed);
        if matches!(end, End::Stopped(_)) {
            output.truncate(output.floor_char_boundary(1 << 16));
        }
        let printout = Rc::new(Printout::new(&output, end));
        if self.printouts.values().map(|it| it.bytes()).sum::<usize>() > MOST_BYTES_KEPT {
            self.printouts.clear();
        }
        match commands {
            [] => self.bare = Some(Rc::clone(&printout)),
            _ => _ = self.printouts.insert(commands.into(), Rc::clone(&printout)),
        }
        printout
    }

    /// Fails if the program comes to a bad end without having shown the `opening`.
    pub(crate) fn start(&mut self, opening: &str) -> Result<(), String> {
        let bare = self.printout(&[]);
        match &bare.end {
            End::Crashed(how) | End::Stopped(how) if bare.count(opening) == 0 => {
                Err(format!("did not start: the program {how}\n{}", output_of(&bare, None)))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn take(&mut self, test: &Test) -> Result<(), Failure> {
        let (mut passed_any, mut broken_control) = (false, Ok(()));
        for check in &test.checks {
            let failure = |message| Failure { message, relies_on: check.relies_on.clone() };
            match check.controls.iter().try_for_each(|control| self.probe(control)) {
                Ok(()) => passed_any = self.check(check).map(|()| true).map_err(failure)?,
                Err(why) => broken_control = broken_control.and(Err(failure(why))),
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
        let bare = self.printout(&[]);
        if let End::Stopped(how) = &bare.end {
            return Err(report(&[], &format!("the program {how}"), None, &bare));
        }
        let before = probe.from.map(|from| self.printout(&probe.commands[..from]));
        let (before, after) = (before.as_deref(), self.printout(&probe.commands));
        let gained =
            |text: &String| after.count(text).saturating_sub(before.map_or(0, |it| it.count(text)));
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
            _ => return Ok(()),
        };
        Err(report(&probe.commands, &problem, before, &after))
    }
}

impl Run {
    /// For a command that prepares a program. The error says how it failed.
    pub(crate) fn as_build(&self) -> Result<(), String> {
        let (End::Crashed(how) | End::Stopped(how)) = &self.end else { return Ok(()) };
        let printout = Printout::new(&self.output, self.end.clone());
        Err(format!("did not build: the command {how}\n{}", output_of(&printout, None)))
    }
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("    {}", clip(line, 200))).join("\n")
}

fn output_of(after: &Printout, before: Option<&Printout>) -> String {
    match &after.excerpt(before)[..] {
        [] if after.excerpt(None).is_empty() => "it printed nothing".into(),
        [] => "that made no difference to its output".into(),
        shown => format!("its output there:\n{}", indented(shown.iter().copied())),
    }
}

fn report(
    commands: &[String],
    problem: &str,
    before: Option<&Printout>,
    after: &Printout,
) -> String {
    let listed = |commands: &[String]| commands.iter().map(|it| text::brief(it)).join(", ");
    let typed = match commands.len().saturating_sub(MOST_COMMANDS_SHOWN) {
        _ if commands.is_empty() => "nothing but QUIT".into(),
        0 => listed(commands),
        more => format!("({more} more), {}", listed(&commands[more..])),
    };
    format!("typed: {typed}\n{problem}\n{}", output_of(after, before))
}
