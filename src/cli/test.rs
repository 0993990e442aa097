use std::fs;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::output::{self, Outcome, Status, Stop};
use super::{against, program};
use crate::load::{self, WorldFiles, shown};
use crate::text::{brief, count, words};
use crate::transcript::{self, Coverage, Recording};
use crate::world::World;

/// Replay a world's transcripts, the files tests/*.transcript
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  advc test castle --coverage
  advc test castle --against 'python3 adventure.py'")]
pub(super) struct Args {
    /// Rooms files, prefixes, or folders, which are searched with all below them
    #[arg(required = true, value_name = "WORLD")]
    worlds: Vec<PathBuf>,
    /// Accept the new output wherever it differs
    #[arg(long)]
    bless: bool,
    /// List the rooms and lines that no transcript reaches
    #[arg(long)]
    coverage: bool,
    /// Write transcripts for whatever the existing ones do not reach
    #[arg(long)]
    generate: bool,
    /// Type the same commands into this shell command, and look for the world's texts
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["bless", "generate"])]
    against: Option<String>,
    #[command(flatten)]
    running: program::Args,
}

const MOST_DIFF_LINES: usize = 60;

pub(super) fn run(args: &Args) -> Outcome {
    output::for_each_world(&args.worlds, |files| test(files, args))
}

fn test(files: &WorldFiles, args: &Args) -> Outcome {
    let (world, help, folder) = (files.read()?, files.help()?, files.folder_of_tests());
    if let Some(errors) = output::errors_of(&world, output::has_colour()) {
        output::print(&errors)?;
        output::say(format!("{} has errors, so it was not tested", world.name()))?;
        return Ok(Status::Faulty);
    }
    let paths = files.transcripts();
    let (mut coverage, mut failed, mut tested) = (Coverage::new(&world), 0, paths.len());
    for path in &paths {
        if args.bless {
            files.spare(&world, path)?;
        }
        let stored = load::read_text(path)?;
        let passed = match transcript::retest(&world, &stored, help.as_deref()) {
            Ok(recording) => {
                coverage.add(&world, &recording.events);
                match &args.against {
                    Some(command) => against::compare(
                        args.running.examiner(
                            command,
                            program::Site { folder: Path::new("."), confinement: None },
                        ),
                        &world,
                        &recording,
                        path,
                    )?,
                    None => compare(&recording, &stored, path, args.bless)?,
                }
            }
            Err(why) => output::say(format!("FAILED   {}: {why}", shown(path))).map(|()| false)?,
        };
        failed += usize::from(!passed);
    }
    if args.generate {
        tested += generate(&world, &mut coverage, &folder)?;
    }
    if args.coverage {
        list_gaps(&world, &coverage)?;
    }
    output::say(match (tested, failed) {
        (0, _) => format!(
            "{}: no transcripts in {}; `--generate` writes some",
            world.name(),
            shown(&folder)
        ),
        (_, 0) => format!("{}: {} passed", world.name(), count(tested, "transcript")),
        _ if args.against.is_some() || args.bless => {
            format!("{}: {failed} of {tested} failed", world.name())
        }
        _ => format!(
            "{}: {failed} of {tested} failed; `--bless` accepts the new output",
            world.name()
        ),
    })?;
    Ok(Status::faulty_if(failed > 0 || tested == 0))
}

/// Returns whether the transcript passes now.
fn compare(recording: &Recording, stored: &str, path: &Path, bless: bool) -> Result<bool, Stop> {
    let Some(diff) = recording.diff(stored) else {
        output::say(format!("ok       {}", shown(path)))?;
        return Ok(true);
    };
    if bless && recording.unplayed == 0 {
        let written = load::write_atomically(path, recording.file().as_bytes());
        output::say(match &written {
            Ok(()) => format!("blessed  {}", shown(path)),
            Err(why) => format!("FAILED   {why}"),
        })?;
        return Ok(written.is_ok());
    }
    output::say(format!("FAILED   {} (- expected, + now)", shown(path)))?;
    for line in diff.lines().take(MOST_DIFF_LINES) {
        let style = match line.chars().next() {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        output::print(&(output::paint(style, line, output::has_colour()) + "\n"))?;
    }
    if let Some(more @ 1..) = diff.lines().count().checked_sub(MOST_DIFF_LINES) {
        output::say(format!("… and {}", count(more, "more line")))?;
    }
    if recording.unplayed > 0 {
        let left = count(recording.unplayed, "command");
        output::say(format!("The game now ends with {left} unplayed. Delete those to bless it."))?;
    }
    Ok(false)
}

/// Returns how many transcripts were written. No file is overwritten.
fn generate(world: &World, coverage: &mut Coverage, folder: &Path) -> Result<usize, Stop> {
    let (recordings, is_complete) =
        output::patiently(world, || transcript::generate(world, coverage))?;
    fs::create_dir_all(folder).map_err(|error| load::cannot("create", folder, error))?;
    let names = (1..).map(|number| folder.join(format!("generated-{number}.transcript")));
    for (recording, path) in recordings.iter().zip(names.filter(|path| !path.exists())) {
        load::write_atomically(&path, recording.file().as_bytes())?;
        output::say(format!(
            "wrote    {} ({})",
            shown(&path),
            count(recording.commands.len(), "command")
        ))?;
    }
    if !is_complete {
        output::say("The prover gave up on some lines; `--coverage` lists what is left.")?;
    }
    Ok(recordings.len())
}

fn list_gaps(world: &World, coverage: &Coverage) -> Result<(), Stop> {
    let rooms = world.places().filter(|&room| !coverage.has_room(room)).collect_vec();
    let written = coverage.written_lines();
    let lines = written.iter().copied().filter(|&line| !coverage.has_line(line)).collect_vec();
    let gaps = (rooms.iter())
        .map(|&room| (world.room_syntax(room).id, format!("room {}", world.room_title(room))))
        .chain(lines.iter().map(|&line| {
            let span = world.syntax(line).span;
            (span, format!("line `{}`", brief(&words(world.slice(span)).join(" "))))
        }));
    for (span, gap) in gaps.sorted() {
        let file = world.sources.file_at(span.start);
        output::say(format!(
            "{}:{}: no transcript reaches {gap}",
            file.name,
            file.position(span.start).0 + 1
        ))?;
    }
    let share = |missing: usize, all: usize| format!("{} of {all}", all - missing);
    let (rooms, lines) =
        (share(rooms.len(), world.places().count()), share(lines.len(), written.len()));
    Ok(output::say(format!("coverage: {rooms} rooms, {lines} lines"))?)
}
