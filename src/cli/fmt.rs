use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::output::{self, Outcome, Status};
use crate::check::classic;
use crate::diagnostic::{SourceFile, render};
use crate::format::{self, classic::mend};
use crate::load;
use crate::text::count;
use crate::world::World;

/// Align a world's lines and even out its spacing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  advc fmt castle --check\n  advc fmt homework --classic")]
pub(super) struct Args {
    /// Rooms files, prefixes, or folders, which are searched with all below them
    #[arg(required = true, value_name = "WORLD")]
    worlds: Vec<PathBuf>,
    /// Change nothing; exit with status 1 if a file would change
    #[arg(long)]
    check: bool,
    /// Also mend what a course's interpreter would not read; comments move to FILE.comments
    #[arg(long)]
    classic: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut seen = FxHashSet::default();
    output::for_each_world(&args.worlds, |files| {
        let (world, mut status) = (files.read()?, Status::Fine);
        let mended = args.classic.then(|| mend(&world));
        for (index, path) in files.paths().enumerate().filter(|it| seen.insert(it.1.to_owned())) {
            let old = &world.sources.files[index];
            let (new, comments) = match &mended {
                Some(mended) => (&mended.world, &mended.comments[index][..]),
                None => (&world, &[][..]),
            };
            let text = format::format(&world, old).and_then(|text| {
                if args.classic { format::format(new, &new.sources.files[index]) } else { Ok(text) }
            });
            status = status.max(match text {
                Ok(text) => {
                    let bytes = format::encode(&new.sources.files[index], &text);
                    if !comments.is_empty() {
                        files.spare(&world, &path.with_added_extension("comments"))?;
                    }
                    replace(old, path, &bytes, comments, args.check)?
                }
                Err(fault) => {
                    output::print(&render(fault, &world.sources, output::has_colour()))?;
                    output::say(format!("{} is left as it is, until that is fixed", old.name))?;
                    Status::Faulty
                }
            });
        }
        mended.iter().try_for_each(|mended| tell_what_is_left(&mended.world))?;
        Ok(status)
    })
}

fn replace(
    old: &SourceFile,
    path: &Path,
    bytes: &[u8],
    comments: &[String],
    only_check: bool,
) -> Outcome {
    if bytes == format::encode(old, &old.text) {
        return Ok(Status::Fine);
    }
    if only_check {
        output::say(format!("{} is not formatted", old.name))?;
        return Ok(Status::Faulty);
    }
    if !comments.is_empty() {
        let aside = path.with_added_extension("comments");
        let earlier = if aside.exists() { load::read_text(&aside)? } else { String::new() };
        load::write_atomically(&aside, (earlier + &comments.join("\n") + "\n").as_bytes())?;
        output::say(format!(
            "moved {} to {}",
            count(comments.len(), "comment"),
            load::shown(&aside)
        ))?;
    }
    load::write_atomically(path, bytes)?;
    output::say(format!("formatted {}", old.name))?;
    Ok(Status::Fine)
}

fn tell_what_is_left(world: &World) -> std::io::Result<()> {
    match classic::slips(world).len() {
        0 => Ok(()),
        left => output::say(format!(
            "{}: {} must be mended by hand; see `advc check --classic`",
            world.name(),
            count(left, "place")
        )),
    }
}
