//! An author's verbs. Each starts with a slash, so that none can be a word of the world.

use itertools::Itertools;
use serde::Serialize;

use super::sources::{Source, Trials};
use super::{Game, Mode};
use crate::diagnostic::Span;
use crate::game::{self, Change};
use crate::text::{self, brief, fold};
use crate::world::suggest::Suggester;
use crate::world::{Name, Place};

const HELP: &str = "\
/why            the lines behind the last answer, and what held back those above them
/state          the flags, the counters, and where each thing is
/jump ROOM      go there
/fetch THING    put it in your hand
/set FLAG       and /clear FLAG
/set COUNTER N
/keep [NAME]    keep this game as a transcript of the world
UNDO takes any change back.";

#[derive(Default)]
pub(crate) struct Debugger {
    pub(super) trials: Trials,
    /// Those of the last answer that the game gave.
    sources: Vec<Source>,
    /// The state was changed by hand, so the transcript would not replay.
    has_meddled: bool,
}

/// The state by name, each with its value in words.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Inspection {
    rooms: Vec<String>,
    flags: Vec<(String, bool)>,
    counters: Vec<(String, i32)>,
    things: Vec<(String, String)>,
}

/// The verb and the rest, if a line is for the debugger.
pub(crate) fn debug_verb(line: &str) -> Option<(String, &str)> {
    let typed = text::trim(line).strip_prefix('/')?;
    let (verb, rest) = typed.split_once(text::is_space).unwrap_or((typed, ""));
    Some((fold(verb).into(), text::trim(rest)))
}

impl Game<'_> {
    /// Returns whether the line was for the debugger.
    pub(super) fn debug(&mut self, line: &str) -> bool {
        let Some((verb, rest)) = debug_verb(line).filter(|_| self.debugger.is_some()) else {
            return false;
        };
        self.page.is_off_stage = true;
        match &*verb {
            "WHY" => self.page.note(self.reasons()),
            "STATE" => self.page.note(self.state_in_words()),
            "JUMP" | "FETCH" | "SET" | "CLEAR" => match self.change_asked(&verb, rest) {
                Ok(change) => self.as_one_step(line, |game| game.meddle(change)),
                Err(why) => self.page.note(why),
            },
            _ => self.page.note(HELP),
        }
        self.page.is_off_stage = false;
        true
    }

    pub(crate) fn has_meddled(&self) -> bool {
        self.debugger.as_ref().is_some_and(|it| it.has_meddled)
    }

    pub(super) fn note_meddling(&mut self) {
        if let Some(debugger) = &mut self.debugger {
            debugger.has_meddled = true;
        }
    }

    /// A new game with nothing behind it, so that its transcript replays.
    pub(super) fn begin_anew(&mut self) {
        if let Ok(new) = Self::with_debugger(self.world, &self.options, Some(Debugger::default())) {
            let old = std::mem::replace(self, new);
            (self.saves, self.help, self.script) = (old.saves, old.help, old.script);
            self.earlier_advice = old.earlier_advice;
            self.script.start = self.script.text.len();
        }
    }

    pub(super) fn remember_sources(&mut self) {
        if let Some(debugger) = &mut self.debugger {
            debugger.sources = self.page.sources().cloned().collect();
        }
    }

    fn change_asked(&self, verb: &str, rest: &str) -> Result<Change, String> {
        let world = self.world;
        let (name, number) = match rest.rsplit_once([' ', '=']) {
            Some((name, number)) if verb == "SET" && world.named(rest).is_none() => {
                (name.trim_end_matches([' ', '=']), number.parse::<i32>().ok())
            }
            _ => (rest, None),
        };
        let room = world.rooms_called(name).first().map(|&room| Name::Room(room));
        match (verb, if verb == "JUMP" { room } else { world.named(name) }) {
            ("JUMP", Some(Name::Room(room))) => Ok(Change::Room(room)),
            ("FETCH", Some(Name::Object(it))) => Ok(Change::Place(it, Place::Held)),
            ("SET" | "CLEAR", Some(Name::Flag(flag))) => {
                let worn = world[flag].state_of.filter(|&it| world[it].nature.worn == Some(flag));
                match worn.filter(|&it| verb == "SET" && !self.state.holds(it)) {
                    Some(it) => Err(format!("Fetch {} first.", brief(world.object_name(it)))),
                    None => Ok(Change::Flag(flag, verb == "SET")),
                }
            }
            ("SET", Some(Name::Counter(it))) => {
                let (low, high) = (world[it].low, world[it].high);
                let value = number.filter(|value| (low..=high).contains(value));
                let refusal = || format!("{} takes a number from {low} to {high}.", brief(name));
                value.map(|value| Change::Counter(it, value)).ok_or_else(refusal)
            }
            _ => Err(self.no_such(verb, name)),
        }
    }

    fn no_such(&self, verb: &str, name: &str) -> String {
        let Inspection { rooms, flags, counters, things } = self.inspection(usize::MAX);
        let flags = flags.into_iter().map(|it| it.0);
        let (kind, names) = match verb {
            "JUMP" => ("room", rooms),
            "FETCH" => ("object", things.into_iter().map(|it| it.0).collect()),
            "CLEAR" => ("flag", flags.collect()),
            _ => ("flag or counter", flags.chain(counters.into_iter().map(|it| it.0)).collect()),
        };
        let likely = Suggester::new(names.iter().map(String::as_str).collect()).closest(name);
        let likely = likely.map(|it| format!(" Did you mean {it}?")).unwrap_or_default();
        format!("There is no {kind} \"{}\".{likely}", brief(name))
    }

    fn meddle(&mut self, change: Change) {
        let mut state = self.state.clone();
        state.change(Change::Ending(None));
        state.change(change);
        let events = match change {
            Change::Room(_) => game::resume(self.world, &mut state).map(|turn| turn.events),
            _ => Ok(Vec::new()),
        };
        match events {
            Ok(events) => {
                self.leap_to(state, self.opponent.clone());
                self.mode = Mode::Commands;
                self.note_meddling();
                self.page.note("Done.");
                self.tell(events);
            }
            Err(refusal) => self.explain(None, refusal),
        }
    }

    /// At most so many of each kind.
    pub(crate) fn inspection(&self, most: usize) -> Inspection {
        let (world, state) = (self.world, &self.state);
        let name = |name: Name| text::printable(world.spelling(name));
        let place = |object| match state.place(object) {
            Place::Held if state.wears(world, object) => "worn".into(),
            Place::Held => "held".into(),
            Place::Nowhere => "nowhere".into(),
            Place::In(room) => name(Name::Room(room)),
            Place::Inside(holder) => world.inside_words(holder),
            Place::Across(region) => world.region_title(region).replace('`', ""),
        };
        let flags = world.flag_ids().map(|it| (name(Name::Flag(it)), state.is_set(it)));
        let counters = world.counter_ids().map(|it| (name(Name::Counter(it)), state.value(it)));
        let things = world.object_ids().map(|it| (name(Name::Object(it)), place(it)));
        Inspection {
            rooms: world.places().map(|it| name(Name::Room(it))).take(most).collect(),
            flags: flags.take(most).collect(),
            counters: counters.take(most).collect(),
            things: things.take(most).collect(),
        }
    }

    fn state_in_words(&self) -> String {
        let Inspection { flags, counters, things, .. } = self.inspection(usize::MAX);
        let those = |is_set| flags.iter().filter(|it| it.1 == is_set).map(|it| &it.0).join(", ");
        let rows = [
            ("Room", text::printable(self.world.room_id(self.state.room()))),
            ("Set", those(true)),
            ("Clear", those(false)),
            ("Counters", counters.iter().map(|(name, value)| format!("{name}={value}")).join(", ")),
            ("Things", things.iter().map(|(name, place)| format!("{name} ({place})")).join(", ")),
        ];
        let rows = rows.into_iter().filter(|row| !row.1.is_empty());
        rows.map(|(heading, row)| format!("{heading}: {row}")).join("\n")
    }

    fn reasons(&self) -> String {
        let world = self.world;
        let quoted = |span: Span| {
            let file = world.sources.file_at(span.start);
            let row = text::words(world.slice(span)).join(" ");
            format!("{}:{}: {}", file.name, file.position(span.start).0 + 1, brief(&row))
        };
        let mut rows = Vec::new();
        for source in self.debugger.iter().flat_map(|it| &it.sources) {
            rows.extend(source.held_back.iter().map(|&(line, need)| {
                let need = world.need_words(need);
                format!("held back  {}  (needs {need})", quoted(world.syntax(line).span))
            }));
            rows.push(match source.span {
                Some(span) => format!("answered   {}", quoted(span)),
                None => "answered   the game itself, since no line did".into(),
            });
        }
        if rows.is_empty() {
            "No line has answered.".into()
        } else {
            rows.iter().dedup().join("\n")
        }
    }
}
