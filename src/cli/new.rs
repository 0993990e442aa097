use std::fs;
use std::path::{Path, PathBuf};

use super::output::{self, Outcome, Status};
use super::shell;
use crate::check::{Options, solve};
use crate::error::Error;
use crate::load::{self, cannot};
use crate::samples::{self, Sample};
use crate::transcript::Recorder;

/// Start a story of your own, with a test
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  advc new castle\n  advc new homework --classic")]
pub(super) struct Args {
    /// The folder to make
    name: PathBuf,
    /// Start a world that a course's interpreter loads
    #[arg(long)]
    classic: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    let sample: &Sample =
        if args.classic { &samples::CLASSIC_TEMPLATE } else { &samples::STORY_TEMPLATE };
    let (world, options) = (sample.world(), Options::default());
    let mut recorder = Recorder::new(&world, &options, None)?;
    solve(&world, &options)?.commands.iter().for_each(|command| _ = recorder.enter(command));
    let transcript = recorder.finish().file();

    let folder = &args.name;
    let mut entries =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(path) = entries.find(|path| load::has_world_name(path) || path.ends_with("tests")) {
        let why = format!("`{}` already exists, and nothing was changed", load::shown(&path));
        return Err(cannot("make a world in", folder, why).into());
    }
    let [(rooms_file, rooms), objects, synonyms] = sample.files();
    let ifid = uuid::Builder::from_random_bytes(rand::random()).into_uuid();
    let rooms = rooms.replacen("[story]\n", &format!("[story]\nifid:    {ifid:X}\n"), 1);
    write_all(
        folder,
        &[(rooms_file, &rooms), objects, synonyms, ("tests/win.transcript", &transcript)],
    )?;
    let name = load::shown(folder);
    output::say(format!(
        "Made a world of {} rooms in {name}. Edit its rooms.txt, and try:",
        world.places().count()
    ))?;
    let (word, goal) = (shell::quoted(&name), if args.classic { " --goal 5" } else { "" });
    for (command, purpose) in [
        (format!("play  {word}"), "play it"),
        (format!("check {word}{goal}"), "find mistakes, and prove that it can be won"),
        (format!("test  {word}"), "replay its transcripts"),
        (format!("map   {word}"), "draw it; add -o map.svg"),
    ] {
        output::say(format!("  advc {command}{}", shell::remark(purpose)))?;
    }
    Ok(Status::Fine)
}

/// Writes every file or leaves none, so that a full disk does not block the next try.
fn write_all(folder: &Path, files: &[(&str, &str)]) -> Result<(), Error> {
    let tests = folder.join("tests");
    fs::create_dir_all(&tests).map_err(|error| cannot("create", folder, error))?;
    let written = files
        .iter()
        .try_for_each(|(name, text)| load::write_atomically(&folder.join(name), text.as_bytes()));
    if written.is_err() {
        files.iter().for_each(|(name, _)| _ = fs::remove_file(folder.join(name)));
        _ = fs::remove_dir(tests);
    }
    written
}
