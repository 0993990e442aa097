use std::fs;
use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Outcome, Status};
use crate::check::{Options, solve};
use crate::load::{self, cannot};
use crate::transcript::Recorder;
use crate::world::World;

/// Start a world of your own, with a test
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc new castle")]
pub(super) struct Args {
    /// The folder to make
    name: PathBuf,
}

const ROOMS: &str = include_str!("template/rooms.txt");
const OBJECTS: &str = include_str!("template/objects.txt");
const SYNONYMS: &str = include_str!("template/synonyms.txt");

pub(super) fn run(args: &Args) -> Outcome {
    let (world, options) = (World::parse("", ROOMS, OBJECTS, SYNONYMS), Options::default());
    let mut recorder = Recorder::new(&world, &options, None)?;
    solve(&world, &options)?.commands.iter().for_each(|command| _ = recorder.enter(command));
    let transcript = recorder.finish().file();
    let files = [
        ("rooms.txt", ROOMS),
        ("objects.txt", OBJECTS),
        ("synonyms.txt", SYNONYMS),
        ("tests/win.transcript", &transcript),
    ];

    let folder = &args.name;
    let mut entries =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(path) = entries.find(|path| load::has_world_name(path) || path.ends_with("tests")) {
        let why = format!("`{}` already exists, and nothing was changed", load::shown(&path));
        return Err(cannot("make a world in", folder, why).into());
    }
    fs::create_dir_all(folder.join("tests")).map_err(|error| cannot("create", folder, error))?;
    for (name, text) in files {
        let path = folder.join(name);
        let written =
            fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| cannot("write", &path, error))?;
    }
    let name = load::shown(folder);
    let word = shlex::try_quote(&name).unwrap_or_default();
    output::say(format!(
        "Made a world of {} rooms in {name}. Edit its rooms.txt, and try:",
        world.places().count()
    ))?;
    for (verb, purpose) in [
        ("play ", "play it"),
        ("check", "find mistakes, and prove that it can be won"),
        ("test ", "replay its transcripts"),
        ("map  ", "draw it; add -o map.svg"),
    ] {
        output::say(format!("  advc {verb} {word}   # {purpose}"))?;
    }
    Ok(Status::Fine)
}
