//! How things are named and listed, with what they hold.

use itertools::Itertools;

use super::variety::{Text, varied};
use super::{Game, Tone};
use crate::game::{self, Entry, Gauges};
use crate::text;
use crate::world::replies::Reply;
use crate::world::vocabulary::is_article;
use crate::world::{Kind, ObjectId};

impl Game<'_> {
    /// Its description, for a sentence that only refers to it. That does not count as a showing.
    pub(super) fn describe(&self, object: ObjectId) -> String {
        let description = self.world.object_description(object);
        let description = if self.world.is_story() { varied(&description, 0) } else { description };
        self.filled(&self.state.gauges(), &description)
    }

    /// What a player knows it as, in a list or a command.
    pub(crate) fn label(&self, object: ObjectId) -> String {
        let (name, spoken) = (self.world.object_name(object), self.lexicon.spoken_name(object));
        if spoken == self.world.vocabulary.noun(object) { name.into() } else { spoken }
    }

    fn shown_description(&self, gauges: &Gauges, object: ObjectId) -> String {
        let text = Text::Written(self.world.object_syntax(object).description);
        self.filled(gauges, &self.showing(text, &self.world.object_description(object)))
    }

    /// "the brass key". A description without an article, such as a name, stays as it is.
    pub(super) fn definite(&self, object: ObjectId) -> String {
        let description = self.describe(object);
        let has_article = |word: &str| is_article(&text::fold(word)) || text::fold(word) == "SOME";
        match description.split_once(' ') {
            _ if self.world[object].is_scenery => self.worded(Reply::The, &[&description]),
            Some((first, noun)) if has_article(first) => self.worded(Reply::The, &[noun]),
            // "Jabez, the sexton" is Jabez in the middle of a sentence.
            _ if self.world[object].is(Kind::Person) => {
                description.split(',').next().unwrap_or_default().into()
            }
            _ => description,
        }
    }

    /// "In the chest you see a coin." Empty if there is nothing to see.
    pub(super) fn contents(&self, holder: ObjectId) -> String {
        let things = game::contents(self.world, &self.state, holder);
        let things = things.into_iter().filter(|&it| !self.world[it].is_scenery).collect_vec();
        self.listing(&self.state.gauges(), holder, &things)
    }

    /// The same, or else why there is nothing.
    pub(super) fn inside(&self, holder: ObjectId) -> String {
        let is_open = self.state.is_open(self.world, holder);
        let nothing = if is_open { Reply::Empty } else { Reply::Closed };
        let contents = Some(self.contents(holder)).filter(|it| !it.is_empty());
        contents.unwrap_or_else(|| self.worded(nothing, &[&self.definite(holder)]))
    }

    fn listing(&self, gauges: &Gauges, holder: ObjectId, things: &[ObjectId]) -> String {
        if things.is_empty() {
            return String::new();
        }
        let reply = if self.world[holder].is(Kind::Surface) { Reply::OnIt } else { Reply::InIt };
        let mut things = things.iter().map(|&it| self.shown_description(gauges, it)).collect_vec();
        let last = things.pop().unwrap_or_default();
        let all = match &*things.join(", ") {
            "" => last,
            others => format!("{others} {} {last}", self.worded(Reply::And, &[])),
        };
        self.worded(reply, &[&self.definite(holder), &all])
    }

    /// A row for each entry that stands by itself, and one for all that each holder holds. `alone`
    /// words a description.
    fn rows(
        &self,
        gauges: &Gauges,
        entries: &[Entry],
        alone: impl Fn(ObjectId, String) -> String,
    ) -> Vec<(bool, String)> {
        let runs = entries.chunk_by(|one, next| one.holder.is_some() && one.holder == next.holder);
        let row = |run: &[Entry]| match run[0] {
            Entry { holder: Some(holder), .. } => {
                let things = run.iter().map(|entry| entry.object).collect_vec();
                (true, self.listing(gauges, holder, &things))
            }
            Entry { remark: Some(remark), .. } => (false, self.said_by(gauges, remark)),
            Entry { object, .. } => (false, alone(object, self.shown_description(gauges, object))),
        };
        runs.map(row).collect()
    }

    pub(super) fn show_objects(&mut self, gauges: &Gauges, entries: &[Entry]) {
        let is_here = |object: ObjectId, thing: String| {
            let is_named = !text::words(&thing)
                .next()
                .is_some_and(|it| matches!(&*text::fold(it), "A" | "AN" | "SOME"));
            let reply = match &self.world[object] {
                it if it.is(Kind::Plural) => Reply::HerePlural,
                it if it.is(Kind::Person) && is_named => Reply::PersonHere,
                _ => Reply::Here,
            };
            // "Gran, on her grave, is here."
            let needs_a_comma = self.world.story.replies.in_place_of(reply) == Reply::PersonHere
                && thing.contains(',');
            self.worded(reply, &[&if needs_a_comma { thing + "," } else { thing }])
        };
        for (_, row) in self.rows(gauges, entries, is_here) {
            self.page.say(Tone::Object, row);
        }
    }

    pub(super) fn show_inventory(&mut self, entries: &[Entry]) {
        self.reply(if entries.is_empty() { Reply::EmptyHanded } else { Reply::Carrying }, &[]);
        let in_hand = |object: ObjectId, thing: String| match self.state.wears(self.world, object) {
            true => self.worded(Reply::BeingWorn, &[&thing]),
            false => thing,
        };
        let rows = self.rows(&self.state.gauges(), entries, in_hand);
        for (is_within, row) in rows.into_iter().filter(|row| !row.1.is_empty()) {
            let indent = if is_within { "    " } else { "  " };
            self.page.note(format!("{indent}{}", row.replace('\n', " ")));
        }
    }

    pub(super) fn examine(&mut self, object: ObjectId) {
        let (thing, contents) = (&self.world[object], self.contents(object));
        if !thing.is_scenery {
            let reply = if thing.is(Kind::Plural) { Reply::TheyAre } else { Reply::ItIs };
            self.reply(reply, &[&self.shown_description(&self.state.gauges(), object)]);
        } else if contents.is_empty() {
            self.reply(Reply::NothingSpecial, &[]);
        }
        self.page.say(Tone::Object, contents);
    }
}
