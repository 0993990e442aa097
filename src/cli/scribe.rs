//! A game whose transcript can be written to disk: by a tester's SCRIPT, or an author's `/keep`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::output;
use crate::load::{self, shown};
use crate::play::{Dialogue, Game, Passage, debug_verb};

pub(super) struct Scribe<'w> {
    game: Game<'w>,
    /// What a tester's files are named after.
    name: String,
    /// None for the built-in world.
    folder_of_tests: Option<PathBuf>,
    /// While SCRIPT is on: its file, and how much of the transcript that holds.
    open: Option<(File, usize)>,
}

/// `STEM.transcript`, or else with the first number that is free. Nothing is overwritten.
fn create(folder: &Path, stem: &str) -> io::Result<(PathBuf, File)> {
    let stem: String =
        stem.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let mut path = folder.join(format!("{stem}.transcript"));
    for number in 2.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path = folder.join(format!("{stem}-{number}.transcript"));
            }
            created => return Ok((path, created?)),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

impl<'w> Scribe<'w> {
    pub(super) fn new(game: Game<'w>, name: &str, folder_of_tests: Option<PathBuf>) -> Self {
        Self { game, name: name.into(), folder_of_tests, open: None }
    }

    /// Its news goes to stderr, since what a piped game prints is itself a transcript.
    fn write_script(&mut self) -> io::Result<()> {
        let script = &self.game.script;
        if script.is_wanted && self.open.is_none() {
            let (path, mut file) = create(Path::new("."), &self.name)?;
            file.write_all(script.header.as_bytes())?;
            output::remark(&format!("[The transcript is {}.]", shown(&path)));
            self.open = Some((file, 0));
        }
        if let Some((file, written)) = &mut self.open {
            file.write_all(&script.text.as_bytes()[*written..])?;
            *written = script.text.len();
        }
        self.open.take_if(|_| !script.is_wanted);
        Ok(())
    }

    fn keep(&self, name: &str) -> Result<String, String> {
        let folder = self.folder_of_tests.as_ref().ok_or("The built-in world has no folder.")?;
        if self.game.has_meddled() {
            return Err("This game was changed by hand, so it would not replay. RESTART begins one that would.".into());
        }
        let write = || {
            fs::create_dir_all(folder)?;
            let (path, mut file) = create(folder, if name.is_empty() { "played" } else { name })?;
            let written = file.write_all(self.game.script.file().as_bytes());
            // Half a transcript would pass as a whole one.
            written.and_then(|()| file.sync_all()).inspect_err(|_| _ = fs::remove_file(&path))?;
            Ok(format!("Kept as {}.", shown(&path)))
        };
        write().map_err(|error: io::Error| load::cannot("write in", folder, error).0)
    }
}

impl Dialogue for Scribe<'_> {
    fn prompt(&self) -> Option<&'static str> {
        self.game.prompt()
    }

    fn answer(&mut self, line: &str) {
        match debug_verb(line).filter(|it| it.0 == "KEEP" && self.game.debugger.is_some()) {
            Some((_, name)) => _ = output::say(self.keep(name).unwrap_or_else(|why| why)),
            None => self.game.enter(line),
        }
    }

    fn passages(&mut self) -> Vec<Passage> {
        let passages = self.game.passages();
        if let Err(error) = self.write_script() {
            output::remark(&format!("[The transcript cannot be written: {error}.]"));
            (self.game.script.is_wanted, self.open) = (false, None);
        }
        passages
    }

    fn offered(&self) -> Vec<String> {
        self.game.offered()
    }
}
