//! `FROM CHEST`, `OUT OF BOX` and `OFF TABLE`: where a thing is to be taken from.

use itertools::Itertools;

use crate::game;
use crate::play::Game;
use crate::world::ObjectId;
use crate::world::replies::Reply;

impl Game<'_> {
    /// Where such words begin, and the container or surface in sight that they name.
    pub(super) fn source_in(&self, words: &[String]) -> Option<(usize, ObjectId)> {
        let is_taking = !self.world.holders.is_empty() && self.sketch(&words[..1]).is(&["TAKE"]);
        let is_link = |word: &String| matches!(&**word, "FROM" | "OFF" | "OUT" | "IN" | "ON");
        let at = (2..words.len().min(32)).find(|&at| is_taking && is_link(&words[at]))?;
        let links = words[at..].iter().take_while(|it| super::is_particle(it)).count();
        let things = self.things_called(&words[at + links..]).into_iter();
        let holder = things.filter(|&it| self.world[it].is_holder()).exactly_one().ok()?;
        game::sees(self.world, &self.state, holder).then_some((at, holder))
    }

    /// Names the thing that is meant by where it lies. Returns false if it has refused the command.
    pub(super) fn resolve_source(&mut self, words: &mut Vec<String>) -> bool {
        let Some((at, holder)) = self.source_in(words) else { return true };
        let contents = game::contents(self.world, &self.state, holder);
        let (named, noun) = (self.things_called(&words[1..at]), &words[1..at]);
        let meant = match named[..] {
            [only] => Vec::from_iter(contents.contains(&only).then_some(only)),
            _ => self.narrowed(noun, contents),
        };
        let is_open = self.state.is_open(self.world, holder);
        if !is_open && (!named.is_empty() || super::lists::has_plural(noun)) {
            self.reply(Reply::Closed, &[&self.definite(holder)]);
            return false;
        }
        match meant[..] {
            [thing] => *words = [vec!["TAKE".into()], self.name_words(thing)].concat(),
            [] if !named.is_empty() => {
                self.reply(Reply::NotInThere, &[]);
                return false;
            }
            _ => {}
        }
        true
    }
}
