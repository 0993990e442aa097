//! SAVE and RESTORE.

use std::collections::BTreeMap;

use super::Game;
use crate::error::Error;
use crate::game::save;
use crate::text::{self, fold};

/// Where saved games are kept. Names hold only letters, digits, spaces and `-_.'`.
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

fn save_name(typed: &str) -> Result<String, Error> {
    let name = if typed.is_empty() { "game".into() } else { fold(typed).to_lowercase() };
    let is_allowed = |c: char| c.is_alphanumeric() || " -_.'".contains(c);
    let is_short = name.trim_end_matches(PREVIOUS).chars().count() <= LONGEST_NAME;
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) && is_short {
        return Ok(name);
    }
    Err(Error(format!("a name is up to {LONGEST_NAME} letters, digits, spaces and hyphens")))
}

impl Game<'_> {
    pub(super) fn save(&mut self, typed: &str) {
        let text = save::write(self.world, &self.state, &self.opponent, &self.memory);
        let mut write = || {
            let name = save_name(typed)?;
            let old = self.saves.read(&name)?;
            // The backup goes first: whichever write fails, the old save is still whole.
            if let Some(old) = &old {
                self.saves.write(&format!("{name}{PREVIOUS}"), old)?;
            }
            self.saves.write(&name, &text)?;
            let kept = old.map(|_| format!(" The save before it is now \"{name}{PREVIOUS}\"."));
            Ok(format!("Saved as \"{name}\".{}", kept.unwrap_or_default()))
        };
        let said = write().unwrap_or_else(|why: Error| format!("The game was not saved: {why}."));
        self.page.note(said);
    }

    pub(super) fn restore(&mut self, typed: &str) {
        let read = || {
            let name = save_name(typed)?;
            let Some(text) = self.saves.read(&name)? else {
                let names = self.saves.names().into_iter().map(|name| format!("\"{name}\""));
                let others = Some(text::and_list(names)).filter(|others| !others.is_empty());
                let others = others.map(|others| format!(", only {others}")).unwrap_or_default();
                return Err(Error(format!("there is no saved game called \"{name}\"{others}")));
            };
            let restored = save::read(self.world, &text).map_err(Error)?;
            Ok((name, restored))
        };
        let (name, restored) = match read() {
            Ok(read) => read,
            Err(why) => return self.page.note(format!("Nothing was restored: {why}.")),
        };
        let mut state = restored.state;
        // The author may have added a FORCED line here since.
        let Ok(arrival) = crate::game::resume(self.world, &mut state) else {
            return self.page.note("Nothing was restored: a FORCED line is broken in that room.");
        };
        self.leap_to(state, restored.opponent);
        self.memory.words.extend(restored.memory.words);
        for (from, ways) in restored.memory.routes {
            self.memory.routes.entry(from).or_default().extend(ways);
        }
        self.page.note(format!("Restored \"{name}\"."));
        for missing in restored.missing.chunks(6) {
            let missing = text::and_list(missing);
            self.page.note(format!("The world has changed, and no longer has {missing}."));
        }
        self.tell(arrival.events);
    }
}
