use std::path::PathBuf;

use itertools::Itertools;

use super::output::{self, Outcome, Status};
use super::rpsls;
use crate::browser::{Edition, publish};
use crate::check::{Options, Report, check};
use crate::load;

pub(super) const PLAYER: &str = include_str!("../../web/dist/player.html");

/// Make one web page that plays a world
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc publish castle -o castle.html")]
pub(super) struct Args {
    /// A folder, a rooms file or a prefix
    world: PathBuf,
    /// Write to this file [default: stdout]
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
        ..Edition::of(&world, files.help()?)
    };
    let page = publish(PLAYER, &edition.for_players(&report));
    match &args.output {
        Some(file) => {
            load::write_atomically(file, page.as_bytes())?;
            let (name, size) = (load::shown(file), page.len().div_ceil(1000));
            output::say(format!("wrote {name} ({size} kB): {}", report.conclusion()))?;
        }
        None => output::print(&page)?,
    }
    Ok(Status::Fine)
}
