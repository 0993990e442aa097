//! What every subcommand shares: statuses, the two streams, and the spinner.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use itertools::Itertools;

use crate::check::Report;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::load::{self, Found, WorldFiles};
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
pub(super) struct Stop(pub(super) Error);

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self(Error(error.to_string()))
    }
}

pub(super) type Outcome = Result<Status, Stop>;

pub(super) fn settle(outcome: Outcome) -> Status {
    outcome.unwrap_or_else(|Stop(error)| fail(&error))
}

/// Does `work` on each world in or below `paths`. One that fails does not stop the others.
pub(super) fn for_each_world(
    paths: &[PathBuf],
    mut work: impl FnMut(&WorldFiles) -> Outcome,
) -> Outcome {
    let statuses = load::search(paths).into_iter().map(|found| match found {
        Found::World(files) => settle(work(&files)),
        Found::Skipped(skipped) if skipped.is_fault => fail(&Error(skipped.reason)),
        Found::Skipped(_) => Status::Fine,
    });
    Ok(statuses.max().unwrap_or(Status::Fine))
}

/// Refuses to let a slip of `-o` destroy a world.
pub(super) fn spare_worlds(file: &Path) -> Result<(), Error> {
    let is_of_a_world = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_picture = [".png", ".jpg", ".jpeg"].iter().any(|it| name.ends_with(it));
        load::has_world_name(path)
            || load::has_transcript_name(path)
            || (path.exists() && (is_picture || name == "help.txt"))
    };
    if is_of_a_world(file) {
        return Err(load::cannot("write to", file, "that is the name of a world's file"));
    } else if std::fs::canonicalize(file).is_ok_and(|target| is_of_a_world(&target)) {
        return Err(load::cannot("write to", file, "that is a link to a world's file"));
    }
    Ok(())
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

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of stdout has gone.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// Writes to stdout. Escape codes belong in `text` only if [`has_colour`].
///
/// A closed pipe is no error: the work goes on, so that `| head` changes neither the status nor
/// the files that are written.
pub(super) fn print(text: &str) -> io::Result<()> {
    let mut out = AutoStream::always(io::stdout().lock());
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written,
    }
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
