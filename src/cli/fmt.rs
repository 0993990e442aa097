use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::output::{self, Outcome, Status};
use crate::diagnostic::{SourceFile, render};
use crate::world::World;
use crate::{format, load};

/// Align a world's motion lines and even out its spacing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc fmt castle --check")]
pub(super) struct Args {
    /// Folders, rooms files or prefixes
    #[arg(required = true, value_name = "WORLD")]
    worlds: Vec<PathBuf>,
    /// Change nothing; exit with status 1 if a file would change
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (mut status, mut seen) = (Status::Fine, FxHashSet::default());
    for path in &args.worlds {
        for files in load::find(path, &[])? {
            let world = files.read()?;
            for (file, (_, path)) in world.sources.files.iter().zip(&files.files) {
                if seen.insert(path.clone()) {
                    status = status.max(format_file(&world, file, path, args.check)?);
                }
            }
        }
    }
    Ok(status)
}

fn format_file(world: &World, file: &SourceFile, path: &Path, only_check: bool) -> Outcome {
    match format::format(world, file) {
        Ok(text) if text == file.text => return Ok(Status::Fine),
        Ok(_) if only_check => output::say(format!("{} is not formatted", file.name))?,
        Ok(text) => {
            if std::fs::metadata(path)?.permissions().readonly() {
                return Ok(output::fail(&load::cannot("write", path, "it is read-only")));
            }
            load::write_atomically(path, &format::encode(file, &text))?;
            output::say(format!("formatted {}", file.name))?;
            return Ok(Status::Fine);
        }
        Err(fault) => {
            output::print(&render(fault, &world.sources, output::has_colour()))?;
            output::say(format!("{} is left as it is, until that is fixed", file.name))?;
        }
    }
    Ok(Status::Faulty)
}
