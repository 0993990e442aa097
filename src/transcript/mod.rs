//! Recorded games: the text that a piped `advc play` prints, under an optional `# seed: N`.

mod coverage;
mod feedback;
mod generate;

pub(crate) use coverage::Coverage;
pub(crate) use feedback::{Feedback, RoomFeedback};
pub(crate) use generate::generate;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::check::Options;
use crate::error::Error;
use crate::game::{Action, Event};
use crate::play::{self, Game, PROMPTS};
use crate::text;
use crate::world::World;

/// A game that writes down what a piped `advc play` would print.
pub(crate) struct Recorder<'w> {
    game: Game<'w>,
    recording: Recording,
}

#[derive(Default)]
pub(crate) struct Recording {
    /// The `#` lines at the top.
    header: String,
    pub(crate) text: String,
    pub(crate) commands: Vec<String>,
    /// What the game said at the start, and then to each command.
    pub(crate) answers: Vec<String>,
    /// Commands of a transcript that were left when the game had ended.
    pub(crate) unplayed: usize,
    /// Each with the number of commands typed before it.
    pub(crate) events: Vec<(usize, Event)>,
    /// What was done, less what was undone: in each game that ended, and in the last.
    plays: Vec<Vec<Action>>,
}

impl<'w> Recorder<'w> {
    pub(crate) fn new(
        world: &'w World,
        options: &Options,
        help: Option<&str>,
    ) -> Result<Self, Error> {
        let mut game = Game::new(world, options)?;
        game.help = help.map(String::from);
        let recording = Recording { header: game.script.header.clone(), ..Recording::default() };
        let mut recorder = Self { game, recording };
        recorder.listen();
        Ok(recorder)
    }

    /// Returns what the game said.
    fn listen(&mut self) -> String {
        let typed = self.recording.commands.len();
        self.recording.events.extend(self.game.events.drain(..).map(|event| (typed, event)));
        let said = self.game.read();

        self.recording.answers.push(said.clone());
        said
    }

    pub(crate) fn enter(&mut self, line: &str) -> String {
        if self.game.prompt().is_none() {
            return String::new();
        }
        self.recording.commands.push(line.into());
        let was_over = self.game.ending().is_some();
        self.game.enter(line);
        if !was_over && self.game.ending().is_some() {
            self.recording.plays.push(self.game.trail().into());
        }
        self.listen()
    }

    /// Ends the input.
    pub(crate) fn finish(mut self) -> Recording {
        self.recording.text = std::mem::take(&mut self.game.script.text);
        if let Some(prompt) = self.game.prompt() {
            self.recording.text += &format!("{}\n", prompt.trim_end());
        }
        if self.game.ending().is_none() {
            self.recording.plays.push(self.game.trail().into());
        }
        self.recording
    }
}

/// The world, knowing what is done in its transcripts. What they print makes no difference, so one
/// that is out of date still shows the way for as long as its commands do.
pub(crate) fn with_plays<'t>(
    mut world: World,
    transcripts: impl IntoIterator<Item = &'t str>,
) -> World {
    let replays = transcripts.into_iter().filter_map(|it| retype(&world, it, None, true).ok());
    world.plays = replays.flat_map(|recording| recording.plays).collect();
    world
}

/// A transcript that has only these commands.
pub(crate) fn of_commands(commands: &[String]) -> String {
    commands.iter().map(|command| format!("{}{command}\n", play::COMMAND_PROMPT)).collect()
}

/// Types the commands of `transcript` into a new game.
pub(crate) fn replay(
    world: &World,
    transcript: &str,
    help: Option<&str>,
) -> Result<Recording, Error> {
    retype(world, transcript, help, false)
}

/// Like [`replay`]. But a hint may differ once there is a walkthrough, and a transcript may be from
/// before there was.
pub(crate) fn retest(world: &World, stored: &str, help: Option<&str>) -> Result<Recording, Error> {
    let now = replay(world, stored, help)?;
    if now.diff(stored).is_none() {
        return Ok(now);
    }
    let mut unguided = world.clone();
    unguided.plays.clear();
    let before = replay(&unguided, stored, help)?;
    Ok(if before.diff(stored).is_none() { before } else { now })
}

fn retype(
    world: &World,
    transcript: &str,
    help: Option<&str>,
    skips_hints: bool,
) -> Result<Recording, Error> {
    let mut recorder = Recorder::new(world, &Options::default(), help)?;
    let opening = recorder.game.script.text.clone();
    // A description may itself start with `#`.
    let is_header = |line: &&str| line.starts_with('#') && opening.lines().next() != Some(line);
    let lines = tidy(transcript);
    let (header, body) = lines.split_at(lines.iter().copied().take_while(is_header).count());
    recorder = Recorder::new(world, &options(header)?, help)?;
    recorder.game.earlier_advice = skips_hints.then(Default::default);
    recorder.recording.header = header.iter().map(|line| format!("{line}\n")).collect();

    let mut said = recorder.game.script.text.clone();
    let mut body = body.iter().copied().peekable();
    loop {
        // A line that the game has just printed is no command, even if it looks like one.
        for line in said.lines() {
            if body.next_if_eq(&line.trim_end()).is_none() {
                break;
            }
        }
        let printed: FxHashSet<&str> = said.lines().map(str::trim_end).collect();
        let is_in_step = body.peek().is_some_and(|line| command(line).is_some());
        let typed =
            body.find_map(|line| command(line).filter(|_| is_in_step || !printed.contains(line)));
        match typed {
            Some(typed) if !typed.is_empty() || body.peek().is_some() => {
                if recorder.game.prompt().is_none() {
                    // Blessing must not lose the commands that the game no longer waits for.
                    recorder.recording.unplayed =
                        1 + body.filter_map(command).filter(|it| !it.is_empty()).count();
                    return Ok(recorder.finish());
                }
                said = recorder.enter(typed);
            }
            _ => return Ok(recorder.finish()),
        }
    }
}

fn command(line: &str) -> Option<&str> {
    PROMPTS.iter().find_map(|prompt| {
        line.strip_prefix(prompt).or_else(|| (line == prompt.trim_end()).then_some(""))
    })
}

fn options(header: &[&str]) -> Result<Options, Error> {
    let mut options = Options::default();
    for line in header {
        let Some((key, value)) = line[1..].split_once([':', '=']) else { continue };
        let value = text::trim(value);
        match &*text::fold(text::trim(key)) {
            "SEED" => {
                let unreadable =
                    |_| Error(format!("the seed `{}` is no number", text::brief(value)));
                options.seed = value.parse().map_err(unreadable)?;
            }
            "GOAL" => options.goal = Some(value.into()),
            "FORFEIT" => options.forfeit = value.eq_ignore_ascii_case("yes"),
            _ => {}
        }
    }
    Ok(options)
}

/// Lines, less what does not count: their ends, trailing spaces, and blank lines at the end.
fn tidy(text: &str) -> Vec<&str> {
    let mut lines =
        text::lines(text).map(|(_, line)| line.trim_end_matches(text::is_space)).collect_vec();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

impl Recording {
    /// As it is stored.
    pub(crate) fn file(&self) -> String {
        format!("{}{}", self.header, self.text)
    }

    /// The unified diff from `transcript` to this, if they differ.
    pub(crate) fn diff(&self, transcript: &str) -> Option<String> {
        let comparable = |text: &str| {
            let mut lines = tidy(text);
            // The prompt that met the end of input is easily left out when typing by hand.
            lines.pop_if(|line| command(line) == Some(""));
            lines.into_iter().map(|line| text::printable(line) + "\n").collect::<String>()
        };
        let (old, new) = (comparable(transcript), comparable(&self.file()));
        let diff = || similar::TextDiff::from_lines(&old, &new).unified_diff().to_string();
        (old != new).then(diff)
    }
}
