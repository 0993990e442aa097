//! `check --watch`.
//!
//! It asks again what the paths mean and looks at those files. Unlike a watch that the system
//! keeps, that outlives a replaced folder, sees through links and cannot overflow.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::output::{self, Outcome, Status};
use crate::load::{self, Found, Stamp};

const INTERVAL: Duration = Duration::from_millis(100);
/// In a huge tree, the pause is so many times as long as the look.
const RESTS: u32 = 10;

type Snapshot = (Vec<Found>, Vec<Stamp>);

fn look(paths: &[PathBuf]) -> Snapshot {
    let found = load::search(paths);
    let stamps = found.iter().flat_map(|found| match found {
        Found::World(files) => files.paths().map(Stamp::of).collect(),
        Found::Skipped(_) => Vec::new(),
    });
    let stamps = stamps.collect();
    (found, stamps)
}

pub(super) fn watch(paths: &[PathBuf], check: impl Fn() -> Outcome) -> Outcome {
    // What does not exist at the start is a slip; later it is a save in progress.
    for path in paths.iter().filter(|path| !path.exists()) {
        load::Finder::default().find(path)?;
    }
    let (mut checked, mut before, mut status) = (None, look(paths), Status::Fine);
    while !output::is_closed() {
        let started = Instant::now();
        let now = look(paths);
        let pause = INTERVAL.max(RESTS * started.elapsed());
        // One save is several steps, so two looks must agree.
        if now == before && checked.as_ref() != Some(&now) {
            if io::stdout().is_terminal() {
                output::print("\x1b[2J\x1b[H")?;
            }
            status = check()?;
            output::remark("Watching for changes. Ctrl-C stops.");
            checked = Some(now.clone());
        }
        before = now;
        std::thread::sleep(pause);
    }
    Ok(status)
}
