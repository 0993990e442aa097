//! `check --watch`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::output::{self, Outcome, Status};
use crate::load;

/// One save is several events, and the file may be missing between them.
const QUIET: Duration = Duration::from_millis(80);

pub(super) fn watch(paths: &[PathBuf], check: impl Fn() -> Outcome) -> Outcome {
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).map_err(io::Error::other)?;
    let mut named = Vec::new();
    for path in paths {
        // A watch on a file goes silent when an editor saves by renaming, so watch its folder.
        let (folder, mode) = if path.is_dir() {
            (path.clone(), RecursiveMode::Recursive)
        } else {
            named.extend(path.file_name());
            (load::find(path, &[])?[0].folder().into(), RecursiveMode::NonRecursive)
        };
        watcher.watch(&folder, mode).map_err(|error| load::cannot("watch", &folder, error))?;
    }
    let is_ours = |path: &PathBuf| {
        load::has_world_name(path)
            || path.is_dir()
            || path.file_name().is_some_and(|it| named.contains(&it))
    };
    // Our own reading is an event too.
    let is_save = |event: &Event| {
        !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)
    };
    loop {
        if io::stdout().is_terminal() {
            output::print("\x1b[2J\x1b[H")?;
        }
        check()?;
        output::remark("Watching for changes. Ctrl-C stops.");
        if !events.iter().flatten().any(|event| is_save(&event)) {
            return Ok(Status::Fine);
        }
        std::thread::sleep(QUIET);
        events.try_iter().for_each(drop);
    }
}
