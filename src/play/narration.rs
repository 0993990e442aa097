//! Events to text.

use itertools::Itertools;

use super::parser::choices_in;
use super::parser::words::stems;
use super::runs::{self, Run};
use super::sources::HeldBack;
use super::variety::Text;
use super::{Game, Source, layout};
use crate::diagnostic::Span;
use crate::game::{self, Entry, Event, Gauges, View};
use crate::text::{self, fold, printable};
use crate::world::markdown::Mark;
use crate::world::replies::{self, Reply};
use crate::world::{Ending, Kind, LineId, Notice, ObjectId, RoomId, Trigger, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Tone {
    /// A room's paragraphs, which a terminal may wrap anew and set apart.
    Description,
    /// A quoted text of the world.
    Prose,
    Title,
    RoomName,
    Object,
    /// The game speaking for itself. Its line breaks are kept.
    Note,
    Ending,
}

/// Printable text, without a final line break.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) tone: Tone,
    /// A description keeps the indentation that a drawing needs.
    text: String,
    marks: Vec<Mark>,
    /// Only for an author.
    pub(crate) source: Option<Source>,
    /// The debugger says it, and it is no part of the transcript.
    pub(super) is_off_stage: bool,
}

impl Passage {
    /// As a transcript has it, which does not depend on how the file was indented.
    pub(crate) fn plain(&self) -> String {
        match self.tone {
            Tone::Description => self.text.split('\n').map(str::trim_start).join("\n"),
            _ => self.text.clone(),
        }
    }

    /// `laid_out` is its text, with any changes to the spaces and the line breaks.
    pub(crate) fn runs<'a>(&'a self, laid_out: &'a str) -> Vec<Run<'a>> {
        runs::of(&self.text, &self.marks, laid_out)
    }

    /// For a screen, which wraps each of them to its own width.
    pub(crate) fn lines(&self) -> Vec<String> {
        match self.tone {
            Tone::Description | Tone::Prose | Tone::Object => layout::unwrapped(&self.text),
            _ => self.text.split('\n').map(String::from).collect(),
        }
    }
}

/// What has been said and not yet shown.
#[derive(Debug, Default)]
pub(crate) struct Page {
    passages: Vec<Passage>,
    /// Goes before whatever is said next.
    lead: String,
    /// That of whatever is said next.
    pub(super) source: Option<Source>,
    pub(super) is_off_stage: bool,
    has_markdown: bool,
}

impl Page {
    pub(super) fn of(world: &World) -> Self {
        Self { has_markdown: world.story.has_markdown, ..Self::default() }
    }

    pub(super) fn take(&mut self) -> Vec<Passage> {
        std::mem::take(&mut self.passages)
    }

    pub(super) fn say(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            let text = std::mem::take(&mut self.lead) + &text;
            let is_marked = self.has_markdown && !self.is_off_stage && tone != Tone::Ending;
            let (text, marks) = if is_marked { runs::read(&text) } else { (text, Vec::new()) };
            self.push(tone, text, marks);
        }
    }

    fn push(&mut self, tone: Tone, text: String, marks: Vec<Mark>) {
        let (source, is_off_stage) = (self.source.take(), self.is_off_stage);
        self.passages.push(Passage { tone, text, marks, source, is_off_stage });
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.passages.iter().filter_map(|passage| passage.source.as_ref())
    }

    /// The place of whatever is said next.
    pub(super) fn next_place(&self) -> usize {
        self.passages.len()
    }

    /// These lines were tried too, before the passage at `place` was said.
    pub(super) fn add_held_back(&mut self, place: usize, lines: Vec<HeldBack>) {
        if let Some(passage) = self.passages.get_mut(place).filter(|_| !lines.is_empty()) {
            let source = passage.source.get_or_insert(Source { span: None, held_back: Vec::new() });
            let all = lines.into_iter().chain(source.held_back.drain(..));
            source.held_back = all.unique().collect();
        }
    }

    pub(super) fn lead_with(&mut self, lead: String) {
        self.lead = lead;
    }

    /// A line of a file that is shown as it is laid out, even if blank.
    pub(super) fn keep_line(&mut self, line: &str) {
        self.push(Tone::Note, printable(line.trim_end()), Vec::new());
    }

    /// Lines of ours, which may quote the world or the player.
    pub(super) fn note(&mut self, lines: impl AsRef<str>) {
        self.say(Tone::Note, lines.as_ref().split('\n').map(printable).join("\n"));
    }
}

fn reading(world: &World, gauges: &Gauges, name: &str) -> Option<String> {
    match world.counter_named(name) {
        Some(counter) => Some(gauges.counters[counter.index()].to_string()),
        None => (world.is_story() && fold(name) == "CARRIED").then(|| gauges.carried.to_string()),
    }
}

impl Game<'_> {
    /// `text` with each `{COUNTER}` shown.
    pub(super) fn filled(&self, gauges: &Gauges, text: &str) -> String {
        replies::fill(text, |name| reading(self.world, gauges, name))
    }

    /// The words of a text, as they read this time.
    pub(super) fn showing(&self, text: Text, words: &str) -> String {
        if self.world.is_story() { self.showings.next(text, words) } else { words.into() }
    }

    pub(super) fn said_by(&self, gauges: &Gauges, line: LineId) -> String {
        let said = self.world.syntax(line).text.map(|text| self.text_of(gauges, line, text));
        let Some(expansion) = self.world.expansion(line) else { return said.unwrap_or_default() };
        let [before, after] =
            [&expansion.before, &expansion.after].map(|it| it.iter().map(|it| self.notice(it)));
        text::trim(&before.chain(said.filter(|it| !it.is_empty())).chain(after).join(" ")).into()
    }

    /// The text of a line, or one of its clues.
    pub(super) fn text_of(&self, gauges: &Gauges, line: LineId, text: Span) -> String {
        let world = self.world;
        let words = self.showing(Text::Written(text), &text::prose(world.slice(text)));
        let Some(this) = world.expansion(line).and_then(|it| it.this) else {
            return self.filled(gauges, &words);
        };
        let value = |name: &str| {
            let value = world.slice(world.value_of(this, text, name)?);
            Some(world.object_named(value).map_or_else(|| printable(value), |it| self.describe(it)))
        };
        replies::fill(&words, |name| match &*fold(name) {
            "THIS" => Some(self.describe(this)),
            "CONTENTS" => Some(self.contents(this)),
            "INSIDE" => Some(self.inside(this)),
            _ => value(name)
                .or_else(|| reading(world, gauges, name))
                .or_else(|| Some(self.notice(&Notice::of(Reply::keyed(name)?, this)))),
        })
    }

    fn notice(&self, notice: &Notice) -> String {
        let value = |blank| match blank {
            "way" => notice.way.to_lowercase(),
            "s" => if self.world[notice.thing].is(Kind::Plural) { "" } else { "s" }.into(),
            _ => self.definite(notice.thing),
        };
        let values = notice.reply.blanks().map(value).collect_vec();
        self.worded(notice.reply, &values.iter().map(String::as_str).collect_vec())
    }

    /// "The jetty (in the skiff)"
    pub(crate) fn heading(&self, room: RoomId, perch: Option<ObjectId>) -> Option<String> {
        let name = printable(self.world.room_name(room)?);
        let Some(perch) = perch else { return Some(name) };
        let reply = if self.world[perch].is(Kind::Seat) { Reply::OnSeat } else { Reply::InVehicle };
        Some(self.worded(reply, &[&name, &self.definite(perch)]))
    }

    pub(super) fn worded(&self, reply: Reply, values: &[&str]) -> String {
        let reply = self.world.story.replies.in_place_of(reply);
        let text = self.showing(Text::Reply(reply), self.world.story.replies.text(reply));
        let worded =
            reply.filled(&text, values, |name| reading(self.world, &self.state.gauges(), name));
        if reply.opens_with_a_thing() { text::capitalized(&worded) } else { worded }
    }

    pub(super) fn reply(&mut self, reply: Reply, values: &[&str]) {
        self.page.note(self.worded(reply, values));
    }

    /// "a, b or c", with the story's own last word.
    pub(super) fn listed(&self, items: impl IntoIterator<Item = String>, joint: Reply) -> String {
        text::list(items, &self.worded(joint, &[]))
    }

    pub(super) fn introduce(&mut self) {
        let (world, story) = (self.world, &self.world.story);
        self.page.say(Tone::Title, story.title.clone().unwrap_or_default());
        if let Some(author) = &story.author {
            self.reply(Reply::By, &[author]);
        }
        if let Some(span) = story.intro {
            let intro = self.showing(Text::Written(span), &text::prose(world.slice(span)));
            self.page.say(Tone::Description, self.filled(&self.state.gauges(), &intro));
            self.note_text(&intro);
        }
    }

    pub(super) fn tell(&mut self, events: Vec<Event>) {
        let told = self.page.passages.len();
        events.iter().for_each(|event| self.narrate(event));
        if events
            .iter()
            .any(|event| matches!(event, Event::Entered(view) if Some(view.room) != self.described))
        {
            self.context.mentioned.clear();
            self.described = Some(self.state.room());
        }
        if self.world.is_story() {
            self.note_text(&self.page.passages[told..].iter().map(|it| &it.text).join(" "));
            self.meet_things(&events);
        }
        self.events.extend(events);
    }

    /// Scenery may be a secret, so it is met only where a text names it.
    fn meet_things(&mut self, events: &[Event]) {
        if events.iter().any(|event| matches!(event, Event::Entered(_) | Event::Fired(..))) {
            let is_named = |it: ObjectId| {
                stems(self.world.vocabulary.noun(it))
                    .iter()
                    .all(|word| self.context.mentioned.contains(word))
            };
            let mut things = game::in_sight(self.world, &self.state);
            things.retain(|&it| !self.world[it].is_scenery || is_named(it));
            self.experience.meet(things);
        }
    }

    fn say_line(&mut self, tone: Tone, gauges: &Gauges, line: LineId) {
        let said = self.said_by(gauges, line);
        self.credit_line(line, !said.is_empty());
        self.is_news |= !said.is_empty()
            && self.experience.hear(line)
            && self.world[line].trigger == Trigger::EachTurn;
        self.page.say(tone, said);
    }

    fn narrate(&mut self, event: &Event) {
        match event {
            Event::Fired(line, gauges) => self.say_line(Tone::Prose, gauges, *line),
            Event::Entered(view) if self.is_verbose => {
                self.show(&View { in_full: true, ..view.clone() })
            }
            Event::Entered(view) => self.show(view),
            Event::Took(_) | Event::Waited if self.is_terse => {}
            Event::Took(_) => self.reply(Reply::Taken, &[]),
            Event::Dropped(_) => self.reply(Reply::Dropped, &[]),
            &Event::Put(thing, holder) => {
                let is_surface = self.world[holder].is(Kind::Surface);
                let reply = if is_surface { Reply::PutOnto } else { Reply::PutIn };
                self.reply(reply, &[&self.definite(thing), &self.definite(holder)]);
            }
            Event::Waited => self.reply(Reply::Waited, &[]),
            Event::Scored(points) => {
                let reply = if *points > 0 { Reply::ScoreUp } else { Reply::ScoreDown };
                self.reply(reply, &[&points.abs().to_string()]);
            }
            Event::Listed(entries) => self.show_inventory(entries),
            Event::Ended(ending) => {
                let result = match ending {
                    Ending::Won => Reply::Won,
                    Ending::Lost => Reply::Lost,
                    Ending::Exit => Reply::Over,
                };
                self.page.say(Tone::Ending, self.worded(result, &[]));
                self.say_score(Reply::FinalScore);
                self.reply(Reply::PlayOn, &[]);
            }
        }
    }

    /// The score and the most that it can be.
    pub(crate) fn score(&self) -> Option<(i32, i32)> {
        self.world.story.score.map(|score| (self.state.value(score), self.world[score].high))
    }

    pub(super) fn say_score(&mut self, reply: Reply) {
        if let Some((score, most)) = self.score() {
            self.reply(reply, &[&score.to_string(), &most.to_string()]);
        }
    }

    pub(super) fn look(&mut self) {
        self.tell(vec![Event::Entered(game::look(self.world, &self.state))]);
    }

    /// Whether its description numbers the choices that its lines take.
    fn is_a_menu(&self, room: RoomId) -> bool {
        let world = self.world;
        let numbered =
            world.own_lines(room).flat_map(|line| world[line].triggers()).filter_map(|trigger| {
                match trigger {
                    Trigger::Phrase(id) => {
                        Some(world.vocabulary.text(id)).filter(|it| text::is_number(it))
                    }
                    _ => None,
                }
            });
        let numbered = numbered.collect_vec();
        world.is_story()
            && !numbered.is_empty()
            && choices_in(&world.description(room)).iter().any(|it| numbered.contains(&it.0))
    }

    pub(super) fn show(&mut self, view: &View) {
        let (world, gauges) = (self.world, &view.gauges);
        self.credit(world.room_syntax(view.room).id);
        if world.is_story() || !view.in_full {
            self.page.say(Tone::RoomName, self.heading(view.room, view.perch).unwrap_or_default());
        }
        match view.darkness {
            Some(line) if world.syntax(line).text.is_none() => self.reply(Reply::TooDark, &[]),
            Some(line) => self.say_line(Tone::Description, gauges, line),
            None if view.in_full || self.is_a_menu(view.room) => {
                self.credit(world.room_syntax(view.room).id);
                let text = Text::Written(world.room_syntax(view.room).description);
                let description = self.showing(text, &world.indented_description(view.room));
                self.page.say(Tone::Description, self.filled(gauges, &description));
            }
            None => {}
        }
        for &remark in view.shown_remarks(world) {
            self.say_line(Tone::Prose, gauges, remark);
        }
        let is_news = |entry: &&Entry| entry.remark.is_some() || Some(entry.object) != view.perch;
        self.show_objects(gauges, &view.objects.iter().filter(is_news).copied().collect_vec());
    }
}
