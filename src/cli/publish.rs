use std::io::{Cursor, Write};
use std::path::PathBuf;

use itertools::Itertools;
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::output::{self, Outcome, Status};
use super::rpsls;
use crate::browser::{Download, Edition, publish, release};
use crate::check::{Options, Report, check};
use crate::load;

pub(super) const PLAYER: &str = include_str!("../../web/dist/player.html");

/// Make one web page that plays a world
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  advc publish castle -o castle.html\n  advc publish castle -o castle.zip"
)]
pub(super) struct Args {
    /// A folder, a rooms file or a prefix
    world: PathBuf,
    /// Write to this file. A .zip also gets the cover, a walkthrough, the map and an iFiction record [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The room that HINT leads to, in a world without a WIN line
    #[arg(long, value_name = "ROOM")]
    goal: Vec<String>,
    #[command(flatten)]
    rounds: rpsls::Args,
}

pub(super) fn run(args: &Args) -> Outcome {
    args.output.as_deref().map(output::spare_worlds).transpose()?;
    let files = load::find_one(&args.world)?;
    let (world, options) = (files.read()?, Options::default().with_goals(&args.goal));
    args.output.iter().try_for_each(|file| files.spare(&world, file))?;
    let report = output::patiently(&world, || check(&world, &options))?;
    let errors = report.diagnostics.iter().filter(|found| found.is_error()).cloned().collect_vec();
    if !errors.is_empty() {
        let frames = Report::frames(&world, &errors, false);
        output::remark(&format!("{frames}{} has errors, so it was not published", world.name()));
        return Ok(Status::Faulty);
    }
    let edition = Edition {
        goals: args.goal.clone(),
        seed: args.rounds.seed.map(|seed| seed.to_string()),
        forfeit: args.rounds.forfeit,
        ..Edition::of(&world, files.help_to_publish()?)
    };
    let Some(file) = &args.output else {
        output::print(&publish(PLAYER, &edition.for_players(&report)))?;
        return Ok(Status::Fine);
    };
    let (bytes, contents) = if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
        let files = release(PLAYER, edition, &report);
        let contents = files.iter().map(|it| format!(", {}", it.path)).join("");
        (zipped(&files).map_err(|error| load::cannot("write", file, error))?, contents)
    } else {
        (publish(PLAYER, &edition.for_players(&report)).into(), String::new())
    };
    load::write_atomically(file, &bytes)?;
    let (name, size) = (load::shown(file), bytes.len().div_ceil(1000));
    output::say(format!("wrote {name} ({size} kB{contents}): {}", report.conclusion()))?;
    Ok(Status::Fine)
}

fn zipped(files: &[Download]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(&file.path, SimpleFileOptions::default())?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
