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
    goal: Vec<String>,
    /// For players: leave out objects, locks, endings, traps and secret words
    #[arg(long)]
    no_spoilers: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "mmd")]
    Mermaid,
}

const OTHER_PICTURES: [&str; 14] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "heic", "bmp", "tif", "tiff", "pdf", "ps", "eps",
    "svgz",
];
const MERMAID_LIMIT: usize = 50_000;

pub(super) fn run(args: &Args) -> Outcome {
    let ending = args.output.as_ref().and_then(|file| file.extension()?.to_str());
    let is_other = |ending: &&str| OTHER_PICTURES.contains(&&*ending.to_lowercase());
    if let Some((ending, file)) = ending.filter(is_other).zip(args.output.as_ref()) {
        let why = format!(
            "advc draws SVG, DOT and Mermaid, not `.{ending}`; draw an SVG, and convert that"
        );
        return Err(load::cannot("write the map to", file, why).into());
    }
    args.output.as_deref().map(output::spare_worlds).transpose()?;
    let files = load::find_one(&args.world)?;
    let world = files.read()?;
    args.output.iter().try_for_each(|file| files.spare(&world, file))?;
    let errors =
        output::errors_of(&world, false).inspect(|errors| output::remark(errors.trim_end()));
    if world.start.is_none() {
        return Ok(Status::Faulty);
    }
    let by_ending = || Format::from_str(ending?, true).ok();
    let notation = match args.format.or_else(by_ending) {
        Some(Format::Svg) | None => Notation::Svg,
        Some(Format::Dot) => Notation::Dot,
        Some(Format::Mermaid) => Notation::Mermaid,
    };
    let goal = Options::default().with_goals(&args.goal).goal_in(&world)?;
    let prove = || Proof::new(&world, goal.clone(), &mut Budget::new(Budget::DEFAULT));
    let prove = (!args.no_spoilers).then_some(|| output::patiently(&world, prove));
    let drawing = map::draw(&world, goal.as_ref(), notation, prove)?;
    let length = drawing.encode_utf16().count();
    if notation == Notation::Mermaid && length > MERMAID_LIMIT {
        output::remark(&format!(
            "warning: this map has {length} characters, and Mermaid draws at most 50,000 unless its \
            `maxTextSize` is raised; SVG and DOT have room for it"
        ));
    }
    match &args.output {
        Some(file) => load::write_atomically(file, drawing.as_bytes())?,
        None => output::print(&drawing)?,
    }
    Ok(Status::faulty_if(errors.is_some()))
}
