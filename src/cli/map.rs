use std::path::PathBuf;

use clap::ValueEnum;

use super::output::{self, Outcome, Status};
use crate::check::{Options, Proof};
use crate::load;
use crate::map::{self, Notation};
use crate::prove::Budget;

/// Draw a world's map
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc map castle -o castle.svg")]
pub(super) struct Args {
    /// A folder, a rooms file or a prefix
    world: PathBuf,
    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the ending of FILE, or else svg]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Entering this room wins, so that traps can be marked in a classic world
    #[arg(long, value_name = "ROOM")]
    goal: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "mmd")]
    Mermaid,
}

pub(super) fn run(args: &Args) -> Outcome {
    if let Some(file) = args.output.as_ref().filter(|file| load::has_world_name(file)) {
        return Err(
            load::cannot("write the map to", file, "that is the name of a world's file").into()
        );
    }
    let world = crate::load(&args.world)?;
    let errors =
        output::errors_of(&world, false).inspect(|errors| output::remark(errors.trim_end()));
    if world.start.is_none() {
        return Ok(Status::Faulty);
    }
    let by_ending = || Format::from_str(args.output.as_ref()?.extension()?.to_str()?, true).ok();
    let notation = match args.format.or_else(by_ending) {
        Some(Format::Svg) | None => Notation::Svg,
        Some(Format::Dot) => Notation::Dot,
        Some(Format::Mermaid) => Notation::Mermaid,
    };
    let goal = Options { goal: args.goal.clone(), ..Options::default() }.goal_in(&world)?;
    let prove = || Proof::new(&world, goal, false, &mut Budget::new(Budget::DEFAULT));
    let drawing = map::draw(&world, goal, notation, || output::patiently(&world, prove))?;
    match &args.output {
        Some(file) => load::write_atomically(file, drawing.as_bytes())?,
        None => output::print(&drawing)?,
    }
    Ok(Status::faulty_if(errors.is_some()))
}
