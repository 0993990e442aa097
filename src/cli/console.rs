//! Holds a dialogue with a person at a terminal, or with a pipe.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::output::{self, Outcome, Status};
use crate::play::runs::Run;
use crate::play::{self, Dialogue, Passage, Tone};
use crate::text::{self, fold};
use crate::world::command::LIMIT;

pub(super) struct Console {
    /// Only when a person is at both ends.
    editor: Option<Editor<Words, MemHistory>>,
    colour: bool,
    /// The last byte of piped input was a CR.
    after_cr: bool,
    /// Lines of a paste that still wait for their prompts.
    pasted: VecDeque<String>,
}

impl Console {
    pub(super) fn new() -> Self {
        let open = || {
            let config = Config::builder().completion_type(CompletionType::List);
            Editor::with_history(config.build(), MemHistory::new()).ok()
        };
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self {
            editor: is_interactive.then(open).flatten(),
            colour: output::has_colour(),
            after_cr: false,
            pasted: VecDeque::new(),
        }
    }

    pub(super) fn hold(&mut self, dialogue: &mut impl Dialogue) -> Outcome {
        loop {
            let width =
                terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
            let mut page = String::new();
            for passage in dialogue.passages() {
                let is_set_apart =
                    width.is_some() && passage.tone == Tone::Description && !page.is_empty();
                page.extend([if is_set_apart { "\n" } else { "" }, &self.typeset(&passage, width)]);
            }
            output::print(&page)?;
            let prompt = dialogue.prompt().filter(|_| !output::is_closed());
            let Some(prompt) = prompt else { return Ok(Status::Fine) };
            match self.ask(prompt, || dialogue.offered())? {
                Some(line) => dialogue.answer(&line),
                None => return Ok(Status::Fine),
            }
        }
    }

    fn typeset(&self, passage: &Passage, width: Option<usize>) -> String {
        let text = width.map_or_else(|| passage.plain(), |width| wrap(passage, width));
        let style = match passage.tone {
            Tone::Description | Tone::Prose | Tone::Note => Style::new(),
            Tone::Title | Tone::RoomName => Style::new().bold(),
            Tone::Object => AnsiColor::Cyan.on_default(),
            Tone::Ending => AnsiColor::Yellow.on_default().bold(),
        };
        let paint = |run: Run| {
            let style = if run.is_emphatic { style.italic() } else { style };
            output::paint(if run.is_strong { style.bold() } else { style }, run.text, self.colour)
        };
        passage.runs(&text).into_iter().map(paint).join("") + "\n"
    }

    /// None at the end of input.
    pub(super) fn ask(
        &mut self,
        prompt: &str,
        offered: impl FnOnce() -> Vec<String>,
    ) -> io::Result<Option<String>> {
        let Some(editor) = &mut self.editor else {
            output::print(prompt)?;
            let line = read_line(&mut self.after_cr)?;
            // What a pipe sends is echoed, so that the output is a transcript.
            if line.is_none() || !io::stdin().is_terminal() {
                output::print(&(play::echo(line.as_deref().unwrap_or_default()) + "\n"))?;
            }
            return Ok(line);
        };
        editor.set_helper(Some(Words(offered())));
        if prompt == play::COMMAND_PROMPT {
            output::print("\n")?;
        }
        if let Some(line) = self.pasted.pop_front() {
            output::print(&format!("{prompt}{}\n", play::echo(&line)))?;
            return Ok(Some(line));
        }
        loop {
            match editor.readline(prompt) {
                Ok(typed) => {
                    self.pasted.extend(text::lines(&typed).map(|(_, line)| line.to_string()));
                    self.pasted.iter().for_each(|line| _ = editor.add_history_entry(line));
                    return Ok(Some(self.pasted.pop_front().unwrap_or_default()));
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }
}

/// Reads up to an LF, a CR or both; None at the end of input. Of a line past the limit, it keeps
/// only enough to show that.
fn read_line(after_cr: &mut bool) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    for byte in io::stdin().lock().bytes() {
        let byte = byte?;
        match (byte, std::mem::replace(after_cr, byte == b'\r')) {
            (b'\n', true) => {}
            (b'\n' | b'\r', _) => return Ok(Some(String::from_utf8_lossy(&line).into())),
            _ if line.len() <= LIMIT => line.push(byte),
            _ => {}
        }
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()))
}

fn wrap(passage: &Passage, width: usize) -> String {
    let fill = |line: &String| {
        let indent = &line[..line.len() - line.trim_start().len()];
        textwrap::fill(line, textwrap::Options::new(width.max(2) - 1).subsequent_indent(indent))
    };
    passage.lines().iter().map(fill).join("\n")
}

struct Words(Vec<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        // The longest run of words that starts an offer, since a name may hold spaces.
        let typed = &line[..cursor];
        let starts = typed.match_indices([' ', ',', '.']).map(|(at, _)| at + 1);
        let fitting = |start: usize| {
            let stem = &typed[start..];
            let folded = fold(stem).into_owned() + if stem.ends_with(' ') { " " } else { "" };
            let is_shouted = stem.chars().any(char::is_uppercase);
            let offers = self.0.iter().filter(|offer| fold(offer).starts_with(&folded));
            let cased =
                offers.map(|it| if is_shouted { it.to_uppercase() } else { it.to_lowercase() });
            (start, cased.sorted().dedup().collect_vec())
        };
        let mut runs = std::iter::once(0).chain(starts).map(fitting);
        Ok(runs.find(|(_, offers)| !offers.is_empty()).unwrap_or_default())
    }
}

impl rustyline::Helper for Words {}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
