use std::fs;
use std::path::PathBuf;

use super::output::{self, Outcome, Status};
use super::publish::PLAYER;
use crate::browser::{embedded, filled};
use crate::error::Error;
use crate::load::{self, cannot};

const STUDIO: &str = include_str!("../../web/dist/studio.html");

macro_rules! pages {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../", $path)))),*] };
}

/// The pages that the studio shows, in the order of its contents.
const MANUAL: [(&str, &str); 10] = pages![
    "docs/writing.md",
    "docs/recipes.md",
    "docs/browser.md",
    "docs/stories.md",
    "grammar.md",
    "docs/playing.md",
    "docs/prover.md",
    "docs/diagnostics.md",
    "docs/replies.md",
    "docs/verbs.md"
];

/// Open a page on which to write, prove and play a world, or write that page to a file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  advc studio\n  advc studio -o studio.html")]
pub(super) struct Args {
    /// Write the page to this file, and open nothing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let file = args.output.clone().map_or_else(usual_file, Ok)?;
    output::spare_worlds(&file)?;
    let blanks = [("{{manual}}", embedded(&MANUAL)), ("{{player}}", embedded(&PLAYER))];
    load::write_atomically(&file, filled(STUDIO, blanks).as_bytes())?;
    output::say(format!("wrote {}", load::shown(&file)))?;
    if args.output.is_none() && opener::open_browser(&file).is_err() {
        output::say("No browser could be started. Open that file in one.")?;
    }
    Ok(Status::Fine)
}

/// Always the same, since a browser keeps a file's storage under its path.
fn usual_file() -> Result<PathBuf, Error> {
    let dirs = directories::ProjectDirs::from("", "", "advc");
    let dirs = dirs.ok_or_else(|| Error("this user has no data folder; use `-o FILE`".into()))?;
    fs::create_dir_all(dirs.data_dir())
        .map_err(|error| cannot("create", dirs.data_dir(), error))?;
    Ok(dirs.data_dir().join("studio.html"))
}
