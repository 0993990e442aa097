//! `test --against`: the same commands, typed into someone else's interpreter.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::output::{self, Stop};
use crate::load::shown;
use crate::text::{self, clip};
use crate::transcript::Recording;
use crate::world::World;

/// Students' programs often wait, or print for ever, at the end of input.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const MOST_OUTPUT: usize = 16 << 20;

/// Returns whether the program showed every description in its turn.
pub(super) fn compare(
    command: &str,
    world: &World,
    recording: &Recording,
    path: &Path,
) -> Result<bool, Stop> {
    let (printed, was_stopped) = run(command, &recording.commands)?;
    let Some((room, typed)) = recording.first_missing(world, &printed) else {
        output::say(format!("ok       {}", shown(path)))?;
        return Ok(true);
    };
    let when = match typed.checked_sub(1) {
        Some(last) => {
            format!("after command {typed}, `{}`", text::brief(&recording.commands[last]))
        }
        None => "at the start".into(),
    };
    let room_title = world.room_title(room);
    output::say(format!(
        "FAILED   {}: {when}, the program did not describe room {room_title}:",
        shown(path)
    ))?;
    world.description(room).lines().try_for_each(|line| output::say(format!("    {line}")))?;
    let lines = text::lines(&printed).map(|(_, line)| line).filter(|line| !line.is_empty());
    output::say(match (was_stopped, printed.is_empty()) {
        (true, _) => "  It did not end by itself, and was stopped. Its last lines:",
        (false, true) => "  It printed nothing.",
        (false, false) => "  Its last lines:",
    })?;
    lines.tail(3).try_for_each(|line| output::say(format!("    {}", clip(line, 200))))?;
    Ok(false)
}

/// What the program printed on both streams, and whether it had to be stopped.
fn run(command: &str, typed: &[String]) -> io::Result<(String, bool)> {
    let mut input = tempfile::tempfile()?;
    input.write_all(typed.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())?;
    input.rewind()?;
    let (mut reader, writer) = io::pipe()?;
    let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut child = Command::new(shell)
        .args([flag, command])
        .stdin(input)
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (sender, chunks) = crossbeam_channel::bounded(1);
    std::thread::spawn(move || {
        let mut chunk = [0; 8192];
        while let Ok(length @ 1..) = reader.read(&mut chunk)
            && sender.send(chunk[..length].to_vec()).is_ok()
        {}
    });
    let (deadline, mut printed) = (Instant::now() + LONGEST_WAIT, Vec::new());
    let was_stopped = loop {
        match chunks.recv_deadline(deadline) {
            Ok(chunk) if printed.len() < MOST_OUTPUT => printed.extend(chunk),
            Ok(_) => break true,
            Err(why) => break why.is_timeout(),
        }
    };
    child.kill()?;
    child.wait()?;
    Ok((String::from_utf8_lossy(&printed).into(), was_stopped))
}
