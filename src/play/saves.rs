//! SAVE and RESTORE.

use std::collections::BTreeMap;

use unicode_normalization::char::is_combining_mark;

use super::{Game, Mode};
use crate::error::Error;
use crate::game::{Change, Event, save};
use crate::text::{self, fold};
use crate::world::replies::Reply;

/// Where saved games are kept. Names hold only letters with their marks, digits, spaces and `-_.'`.
pub(crate) trait SaveStore {
    fn read(&self, name: &str) -> Result<Option<String>, Error>;
    /// Either replaces the save whole, or leaves it as it was.
    fn write(&mut self, name: &str, text: &str) -> Result<(), Error>;
    fn names(&self) -> Vec<String>;
}

impl SaveStore for BTreeMap<String, String> {
    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        Ok(self.get(name).cloned())
    }

    fn write(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.insert(name.into(), text.into());
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

const LONGEST_NAME: usize = 40;
/// Added to a name, gives the save that was last overwritten.
const PREVIOUS: &str = " previous";
const DAMAGED: &str = " damaged";

fn save_name(typed: &str) -> Result<String, Error> {
    let name = if typed.is_empty() { "game".into() } else { fold(typed).to_lowercase() };
    let is_allowed = |c: char| {
        // The last two join and part the letters of Persian and of Indian scripts.
        c.is_alphanumeric() || is_combining_mark(c) || " -_.'\u{200c}\u{200d}".contains(c)
    };
    let is_short = name.trim_end_matches(PREVIOUS).chars().count() <= LONGEST_NAME;
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) && is_short {
        return Ok(name);
    }
    Err(Error(format!("a name is up to {LONGEST_NAME} letters, digits, spaces and hyphens")))
}

impl Game<'_> {
    /// The name under which a save is kept. An earlier release kept some accents that fold away.
    fn stored_name(&self, typed: &str) -> Result<String, Error> {
        let (name, names) = (save_name(typed)?, self.saves.names());
        let is_same = |stored: &&String| fold(stored) == fold(&name);
        let older = names.iter().find(is_same).filter(|_| !names.contains(&name));
        Ok(older.cloned().unwrap_or(name))
    }

    /// The game as a save holds it.
    pub(crate) fn saved(&self) -> String {
        save::write(self.world, &self.state, &self.opponent, &self.memory)
    }

    /// Whether restoring `text` would change nothing, unless that the game has not ended.
    pub(crate) fn is_at(&self, text: &str) -> bool {
        save::read(self.world, text).is_ok_and(|mut saved| {
            saved.state.change(Change::Ending(saved.state.ending().or(self.ending())));
            saved.state.plays_like(&self.state)
                && saved.opponent.progress() == self.opponent.progress()
        })
    }

    pub(super) fn save(&mut self, typed: &str) {
        match self.write_save(typed) {
            Ok((name, true)) => {
                self.reply(Reply::SavedOver, &[&name, &format!("{name}{PREVIOUS}")])
            }
            Ok((name, false)) => self.reply(Reply::Saved, &[&name]),
            Err(why) => self.reply(Reply::NotSaved, &[&text::printable(&why.0)]),
        }
    }

    /// The name, and whether the save before it became the backup.
    fn write_save(&mut self, typed: &str) -> Result<(String, bool), Error> {
        let name = self.stored_name(typed)?;
        let old = self.saves.read(&name)?;
        let is_sound = old.as_deref().is_some_and(save::is_sound);
        // The backup goes first: whichever write fails, the old save is still whole.
        // What cannot be read must not replace a backup that can, so it is set aside.
        if let Some(old) = &old {
            self.saves
                .write(&format!("{name}{}", if is_sound { PREVIOUS } else { DAMAGED }), old)?;
        }
        self.saves.write(&name, &self.saved())?;
        self.saved_trails.insert(name.clone(), self.trail.clone());
        Ok((name, is_sound))
    }

    fn read_save(&self, typed: &str) -> Result<(String, String), Error> {
        let name = self.stored_name(typed)?;
        let Some(text) = self.saves.read(&name)? else {
            let names = self.saves.names().into_iter().map(|name| format!("\"{name}\""));
            let others = Some(text::and_list(names)).filter(|others| !others.is_empty());
            let others = others.map(|others| format!(", only {others}")).unwrap_or_default();
            return Err(Error(format!("there is no saved game called \"{name}\"{others}")));
        };
        Ok((name, text))
    }

    pub(super) fn restore(&mut self, typed: &str) {
        let (name, text) = match self.read_save(typed) {
            Ok(read) => read,
            Err(why) => return self.reply(Reply::NotRestored, &[&text::printable(&why.0)]),
        };
        let previous = format!("{name}{PREVIOUS}");
        let has_backup = |game: &Self| {
            let backup = game.saves.read(&previous).ok().flatten();
            backup.is_some_and(|backup| save::read(game.world, &backup).is_ok())
        };
        if !self.restore_from(&name, &text) && has_backup(self) {
            self.reply(Reply::Backup, &[&previous]);
        }
    }

    /// Restores a save that is kept elsewhere, as a step that can be undone.
    pub(crate) fn load(&mut self, name: &str, text: &str) -> bool {
        let mut is_restored = false;
        self.as_one_step("RESTORE", |game| is_restored = game.restore_from(name, text));
        if is_restored {
            self.mode = Mode::Commands;
            self.note_meddling();
        }
        is_restored
    }

    /// Returns whether the game was restored.
    fn restore_from(&mut self, name: &str, text: &str) -> bool {
        let restored = match save::read(self.world, text) {
            Ok(restored) => restored,
            Err(why) => {
                self.reply(Reply::NotRestored, &[&text::printable(&why)]);
                return false;
            }
        };
        let mut state = restored.state;
        // The author may have added a FORCED line here since.
        let arrival = match state.ending() {
            Some(ending) => Ok(vec![Event::Ended(ending)]),
            None => crate::game::resume(self.world, &mut state).map(|turn| turn.events),
        };
        let Ok(arrival) = arrival else {
            self.reply(Reply::NotRestored, &["a FORCED line is broken in that room"]);
            return false;
        };
        self.leap_to(state, restored.opponent);
        self.trail = self.saved_trails.get(name).cloned().unwrap_or_default();
        self.memory.learn(restored.memory);
        self.reply(Reply::Restored, &[name]);
        for missing in restored.missing.chunks(6) {
            self.reply(Reply::WorldChanged, &[&self.listed(missing.to_vec(), Reply::And)]);
        }
        for (thing, holder) in restored.displaced {
            self.reply(Reply::Displaced, &[&self.definite(thing), &self.definite(holder)]);
        }
        self.tell(arrival);
        true
    }
}
