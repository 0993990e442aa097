use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::json;

use super::output::{self, Outcome, Status};
use crate::error::Error;
use crate::load;
use crate::text::count;
use crate::transcript::{Feedback, RoomFeedback};

/// List testers' comments, and their commands that were not understood
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc feedback castle from-testers")]
pub(super) struct Args {
    /// A folder, a rooms file or a prefix
    world: PathBuf,
    /// Transcripts, or folders of .transcript and .txt files
    #[arg(required = true, value_name = "TRANSCRIPT")]
    transcripts: Vec<PathBuf>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
}

fn files_at(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
    let is_text = |path: &PathBuf| {
        load::has_transcript_name(path)
            || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"))
    };
    entries.flatten().map(|entry| entry.path()).filter(is_text).sorted().collect()
}

pub(super) fn run(args: &Args) -> Outcome {
    let world = load::find_one(&args.world)?.read()?;
    let paths = args.transcripts.iter().flat_map(|path| files_at(path)).unique().collect_vec();
    if paths.is_empty() {
        return Err(Error("there is no .transcript or .txt file there".into()).into());
    }
    let (mut feedback, mut status, mut read) = (Feedback::new(&world), Status::Fine, 0);
    for path in &paths {
        match load::read_text(path) {
            Ok(text) => {
                feedback.read(&load::shown(path), &text);
                read += 1;
            }
            Err(why) => status = output::fail(&why),
        }
    }
    let (commands, rooms) = (feedback.commands, feedback.by_room());
    match args.format {
        Format::Human => list(&rooms, read, commands)?,
        Format::Json => {
            let all = json!({ "transcripts": read, "commands": commands, "rooms": rooms });
            output::print(&(output::json(&all) + "\n"))?;
        }
    }
    Ok(status)
}

fn list(rooms: &[RoomFeedback], transcripts: usize, commands: usize) -> std::io::Result<()> {
    for room in rooms {
        output::say(&room.room)?;
        for comment in &room.comments {
            output::say(format!("     * {}  ({}:{})", comment.text, comment.file, comment.line))?;
        }
        for miss in &room.not_understood {
            output::say(format!("  {:>3}× {}  →  {}", miss.times, miss.command, miss.answer))?;
        }
        output::say("")?;
    }
    let comments = rooms.iter().map(|room| room.comments.len()).sum();
    let misses: usize = rooms.iter().flat_map(|it| &it.not_understood).map(|it| it.times).sum();
    output::say(format!(
        "{}: {}; {misses} of {} not understood",
        count(transcripts, "transcript"),
        count(comments, "comment"),
        count(commands, "command")
    ))
}
