//! What every subcommand shares: statuses, the two streams, and the spinner.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use itertools::Itertools;

use crate::check::Report;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::text::printable;
use crate::world::World;

/// From best to worst, so that the greatest of several is the one to exit with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Fine,
    Faulty,
    Unusable,
}

impl Status {
    pub(super) fn faulty_if(is_faulty: bool) -> Self {
        if is_faulty { Self::Faulty } else { Self::Fine }
    }
}

/// Why a subcommand stopped early.
pub(super) enum Stop {
    ClosedPipe,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(Error(error.to_string())),
        }
    }
}

pub(super) type Outcome = Result<Status, Stop>;

pub(super) fn settle(outcome: Outcome) -> Status {
    match outcome {
        Ok(status) => status,
        Err(Stop::ClosedPipe) => Status::Fine,
        Err(Stop::Failed(error)) => fail(&error),
    }
}

/// Reports a failure of the program itself.
pub(super) fn fail(error: &Error) -> Status {
    remark(&format!("advc: {error}"));
    Status::Unusable
}

/// Writes to stderr. If that is closed, there is nobody to tell.
pub(super) fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{}", text.lines().map(printable).join("\n"));
}

pub(super) fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes to stdout. Escape codes belong in `text` only if [`has_colour`].
pub(super) fn print(text: &str) -> io::Result<()> {
    let mut out = AutoStream::always(io::stdout().lock());
    out.write_all(text.as_bytes())?;
    out.flush()
}

pub(super) fn say(line: impl AsRef<str>) -> io::Result<()> {
    print(&(printable(line.as_ref()) + "\n"))
}

pub(super) fn paint(style: anstyle::Style, text: &str, colour: bool) -> String {
    if colour { format!("{style}{text}{style:#}") } else { text.into() }
}

/// JSON that is safe on a terminal: serde leaves DEL and the C1 controls as they are.
pub(super) fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string(value).expect("strings and numbers always serialize");
    let escape =
        |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    if text.contains(char::is_control) { text.chars().map(escape).collect() } else { text }
}

/// The errors that were found without playing, as a report. None if there are none.
pub(super) fn errors_of(world: &World, colour: bool) -> Option<String> {
    let errors = world.diagnostics.iter().filter(|found| found.is_error()).cloned();
    let errors = errors.sorted_by_key(Diagnostic::span).collect_vec();
    (!errors.is_empty()).then(|| Report::frames(world, &errors, colour))
}

/// Does `work`, with a spinner on the terminal if it takes over a second.
pub(super) fn patiently<T>(world: &World, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if done.recv_timeout(Duration::from_secs(1)) == Err(mpsc::RecvTimeoutError::Timeout) {
                let message = format!("proving {}…", printable(world.name()));
                let spinner = indicatif::ProgressBar::new_spinner().with_message(message);
                spinner.enable_steady_tick(Duration::from_millis(100));
                _ = done.recv();
                spinner.finish_and_clear();
            }
        });
        let _ends_the_spinner = working;
        work()
    })
}
