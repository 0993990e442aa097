//! Events to text.

use crate::game::{Event, Refusal, View, command};
use crate::text::{self, printable};
use crate::world::{Ending, LineId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    /// A room's paragraphs, which a terminal may wrap anew and set apart.
    Description,
    /// A quoted text of the world.
    Prose,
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
    pub(crate) text: String,
}

/// What has been said and not yet shown.
#[derive(Debug, Default)]
pub(crate) struct Page {
    passages: Vec<Passage>,
    /// Goes before whatever is said next.
    lead: String,
}

impl Page {
    pub(super) fn take(&mut self) -> Vec<Passage> {
        std::mem::take(&mut self.passages)
    }

    pub(super) fn say(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            self.passages.push(Passage { tone, text: std::mem::take(&mut self.lead) + &text });
        }
    }

    pub(super) fn lead_with(&mut self, lead: String) {
        self.lead = lead;
    }

    /// A line of a file that is shown as it is laid out, even if blank.
    pub(super) fn keep_line(&mut self, line: &str) {
        self.passages.push(Passage { tone: Tone::Note, text: printable(line.trim_end()) });
    }

    /// One line of ours, which may quote the world or the player.
    pub(super) fn note(&mut self, line: impl AsRef<str>) {
        self.say(Tone::Note, printable(line.as_ref()));
    }

    pub(super) fn refuses_as_too_large(&mut self, line: &str) -> bool {
        if line.len() > command::LIMIT {
            self.note("That line is longer than the limit of 4 KiB (too-large), and was ignored.");
        }
        line.len() > command::LIMIT
    }

    pub(super) fn narrate(&mut self, world: &World, event: &Event) {
        match event {
            Event::Fired(line) => self.say_text_of(world, *line),
            Event::Entered(view) => self.show(world, view),
            Event::Took(_) => self.note("Taken."),
            Event::Dropped(_) => self.note("Dropped."),
            Event::Ended(ending) => {
                let result = match ending {
                    Ending::Won => "*** You have won. ***",
                    Ending::Lost => "*** You have lost. ***",
                    Ending::Exit => "*** The game is over. ***",
                };
                self.say(Tone::Ending, result);
                self.note("Type UNDO, RESTART or RESTORE to play on; anything else leaves.");
            }
        }
    }

    fn say_text_of(&mut self, world: &World, line: LineId) {
        if let Some(said) = world.motion(line).text {
            self.say(Tone::Prose, text::prose(world.slice(said)));
        }
    }

    pub(super) fn show(&mut self, world: &World, view: &View) {
        if view.in_full {
            self.say(Tone::Description, world.description(view.room));
            view.remarks.iter().for_each(|&remark| self.say_text_of(world, remark));
        } else {
            self.say(Tone::RoomName, printable(world.room_name(view.room).unwrap_or_default()));
        }
        for &object in &view.objects {
            self.say(Tone::Object, format!("There is {} here.", world.object_description(object)));
        }
    }
}

pub(super) fn refusal(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::NotHere => "You don't see that here.",
        Refusal::NotHeld => "You are not carrying that.",
        Refusal::BrokenLine => "That way is broken: it leads to no room. You stay where you are.",
        Refusal::EndlessForcedMoves => {
            "That would start a loop of forced moves that never ends, so it is taken back."
        }
    }
}
