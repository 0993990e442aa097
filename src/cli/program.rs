//! Runs a student's program, and leaves nothing of it running.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::confinement::Confinement;
use super::shell;
use crate::rubric::{End, Examiner, Run};

/// Students' programs often print for ever at the end of input.
const MOST_OUTPUT: usize = 16 << 20;
/// A compiler may take this long, however short the timeout.
const BUILD_TIME: Duration = Duration::from_secs(120);
/// How long a process that could not be stopped may keep us waiting for the end of its output.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// Marks the environment of each run, so that what leaves its process group can still be found.
const TAG: &str = "ADVC_RUN";

/// The tag of each program that is running, by its process.
static RUNNING: Mutex<BTreeMap<u32, String>> = Mutex::new(BTreeMap::new());

#[derive(clap::Args)]
#[group(id = "running")]
pub(super) struct Args {
    /// Stop the program if one run of it takes longer
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// A line to send before the commands, such as the world's name; may be repeated
    #[arg(long, value_name = "LINE", alias = "first-line", allow_hyphen_values = true)]
    first: Vec<String>,
}

/// Where a program runs, and with what rights.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) folder: &'a Path,
    pub(super) confinement: Option<&'a Confinement>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|it| !it.is_zero()).ok_or("expected a number of seconds above 0")
}

fn running() -> MutexGuard<'static, BTreeMap<u32, String>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Args {
    pub(super) fn examiner<'a>(&'a self, command: &'a str, site: Site<'a>) -> Examiner<'a> {
        Examiner::new(move |typed: &[String]| {
            let lines = self.first.iter().chain(typed).map(|line| format!("{line}\n"));
            run(command, site, &lines.collect::<String>(), self.timeout)
        })
    }

    pub(super) fn build(&self, command: &str, site: Site) -> Result<(), String> {
        run(command, site, "", self.timeout.max(BUILD_TIME)).as_build()
    }
}

fn run(command: &str, site: Site, typed: &str, timeout: Duration) -> Run {
    try_to_run(command, site, typed, timeout).unwrap_or_else(|error| Run {
        output: String::new(),
        end: End::Stopped(format!("could not be run: {error}")),
    })
}

fn try_to_run(command: &str, site: Site, typed: &str, timeout: Duration) -> io::Result<Run> {
    // Where the program may read, since it may open `/dev/stdin` anew.
    let scratch = site.confinement.map_or_else(std::env::temp_dir, |it| it.scratch().into());
    let mut input = tempfile::tempfile_in(scratch)?;
    input.write_all(typed.as_bytes())?;
    input.rewind()?;
    // A file would be emptied by a program that opens `/dev/stderr`.
    let (reader, writer) = io::pipe()?;
    let (mut child, chunks) = (start(command, site, input, writer)?, chunks_of(reader));
    let mut printed = Vec::new();
    let end = wait(&mut child, (&chunks, &mut printed), timeout);
    if let Some(tag) = running().remove(&child.id()) {
        kill_all(child.id(), &tag);
    }
    child.wait()?;
    let deadline = Instant::now() + LAST_WORDS;
    while printed.len() <= MOST_OUTPUT
        && let Ok(chunk) = chunks.recv_deadline(deadline)
    {
        printed.extend(chunk);
    }
    let text = String::from_utf8_lossy(&printed);
    Ok(Run { output: anstream::adapter::strip_str(&text).to_string(), end: end? })
}

fn chunks_of(mut reader: PipeReader) -> Receiver<Vec<u8>> {
    let (sender, chunks) = crossbeam_channel::bounded(16);
    std::thread::spawn(move || {
        let mut chunk = vec![0; 1 << 16];
        while let Ok(length @ 1..) = reader.read(&mut chunk)
            && sender.send(chunk[..length].to_vec()).is_ok()
        {}
    });
    chunks
}

fn wait(
    child: &mut Child,
    (chunks, printed): (&Receiver<Vec<u8>>, &mut Vec<u8>),
    timeout: Duration,
) -> io::Result<End> {
    const POLL: Duration = Duration::from_millis(2);
    let started = Instant::now();
    loop {
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => printed.extend(chunk),
            Err(why) if why.is_disconnected() => std::thread::sleep(POLL),
            Err(_) => {}
        }
        if printed.len() > MOST_OUTPUT {
            return Ok(End::Stopped("printed over 16 MiB, and was stopped".into()));
        } else if let Some(status) = child.try_wait()? {
            return Ok(end_of(status));
        } else if started.elapsed() > timeout {
            let seconds = timeout.as_secs_f64();
            return Ok(End::Stopped(format!("did not end in {seconds} s, and was stopped")));
        }
    }
}

fn end_of(status: ExitStatus) -> End {
    match status.code() {
        Some(0) => End::Clean,
        Some(code) => End::Crashed(format!("crashed, with exit status {code}")),
        None => End::Crashed(format!("crashed ({status})")),
    }
}

fn start(line: &str, site: Site, input: File, output: PipeWriter) -> io::Result<Child> {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    static ON_INTERRUPT: Once = Once::new();
    // In groups of their own, the programs do not hear the Ctrl-C that ends us.
    ON_INTERRUPT.call_once(|| {
        _ = ctrlc::set_handler(|| {
            let running = running();
            running.iter().for_each(|(&id, tag)| kill_all(id, tag));
            std::process::exit(130);
        });
    });
    let tag = format!("{}-{}", std::process::id(), RUNS.fetch_add(1, Ordering::Relaxed));
    let mut command = shell::command(line);
    command.current_dir(site.folder).env(TAG, &tag);
    command.stdin(input).stdout(output.try_clone()?).stderr(output.try_clone()?);
    #[cfg(unix)]
    {
        use std::os::unix::{fs::PermissionsExt, process::CommandExt};
        command.process_group(0);
        // So that a program which runs as another user can open its `/dev/stderr` too.
        let pipe = File::from(std::os::fd::OwnedFd::from(output));
        _ = pipe.set_permissions(PermissionsExt::from_mode(0o622));
    }
    let mut running = running();
    let child = match site.confinement {
        Some(confinement) => confinement.spawn(&mut command)?,
        None => command.spawn()?,
    };
    running.insert(child.id(), tag);
    Ok(child)
}

#[cfg(unix)]
fn kill_all(leader: u32, tag: &str) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    const MOST_SWEEPS: usize = 20;

    Pid::from_raw(leader as i32).map(|group| kill_process_group(group, Signal::KILL));
    let entry = format!("{TAG}={tag}");
    let tagged = |process: std::fs::DirEntry| {
        let id = Pid::from_raw(process.file_name().to_str()?.parse().ok()?)?;
        let environment = std::fs::read(process.path().join("environ")).ok()?;
        environment.split(|&byte| byte == 0).any(|it| it == entry.as_bytes()).then_some(id)
    };
    // One may start another while we sweep.
    for _ in 0..MOST_SWEEPS {
        let strays = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(tagged);
        if strays.filter(|&stray| kill_process(stray, Signal::KILL).is_ok()).count() == 0 {
            break;
        }
    }
}

#[cfg(not(unix))]
fn kill_all(leader: u32, _: &str) {
    let tree = ["/F", "/T", "/PID", &leader.to_string()];
    _ = std::process::Command::new("taskkill").args(tree).output();
}
