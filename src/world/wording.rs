//! How messages name the parts of a world.

use super::{
    Condition, Interval, LineId, Location, Name, Need, ObjectId, Owner, Place, RegionId, RoomId,
    World,
};
use crate::syntax::ast::Form;
use crate::text::{self, brief};

impl World {
    /// A story's title, or else the world's name.
    pub(crate) fn title(&self) -> String {
        self.story.title.clone().unwrap_or_else(|| text::printable(self.name()))
    }

    /// "`12` (Cistern)", or "`Cistern`".
    pub(crate) fn room_title(&self, room: RoomId) -> String {
        self.room_worded(room, |name| format!(" ({name})"))
    }

    /// The same, for use inside brackets: "`12`, Cistern".
    pub(crate) fn room_aside(&self, room: RoomId) -> String {
        self.room_worded(room, |name| format!(", {name}"))
    }

    /// A number says little, so the name follows it.
    fn room_worded(&self, room: RoomId, word: impl Fn(String) -> String) -> String {
        let id = self.room_id(room);
        let name = self.room_name(room).filter(|_| text::is_number(id)).map(brief);
        format!("`{}`{}", brief(id), name.map(word).unwrap_or_default())
    }

    /// Its name, or else its rooms.
    pub(crate) fn region_title(&self, region: RegionId) -> String {
        let rooms = || text::and_list(self[region].rooms.iter().map(|&it| self.room_title(it)));
        self[region].name.map_or_else(rooms, |name| self.sources.quote(name))
    }

    /// "in CHEST", or "on TABLE".
    pub(crate) fn inside_words(&self, holder: ObjectId) -> String {
        format!("{} {}", self[holder].preposition().to_lowercase(), brief(self.object_name(holder)))
    }

    /// The room's id or the object's name, as it is written.
    pub(crate) fn owner_id(&self, owner: Owner) -> &str {
        match owner {
            Owner::Room(room) => self.room_id(room),
            Owner::Object(object) => self.object_name(object),
        }
    }

    pub(crate) fn owner_title(&self, owner: Owner) -> String {
        match owner {
            Owner::Room(room) => self.room_title(room),
            Owner::Object(object) => brief(self.object_name(object)),
        }
    }

    /// The command of a line as the author wrote it; of several phrases, the first.
    pub(crate) fn command_of(&self, line: LineId) -> String {
        match self.syntax(line).form {
            Form::Command { command, .. } if self.is_story() => {
                let first = text::trim(self.slice(command).split('|').next().unwrap_or_default());
                brief(&self.phrase_for(self.expansion(line).and_then(|it| it.this), command, first))
            }
            Form::Command { command, .. } => self.sources.quote(command),
            Form::Ending => "FORCED".into(),
            Form::Scenery { names } => {
                let first = self.sources.items(names).next().unwrap_or(names);
                format!("EXAMINE {}", self.sources.quote(first).to_uppercase())
            }
            Form::Remark | Form::Clue | Form::Unreadable => {
                self.sources.quote(self.syntax(line).span)
            }
        }
    }

    /// "`UP` in `Sump`", or "`LIGHT LAMP`" for a line that is of no one room.
    pub(crate) fn line_title(&self, line: LineId) -> String {
        let room = self[line].room().filter(|&room| self.everywhere != Some(room));
        let place = room.map(|room| format!(" in {}", self.room_title(room)));
        format!("`{}`{}", self.command_of(line), place.unwrap_or_default())
    }

    /// "KEY", "no LAMP", "FUEL>0".
    pub(crate) fn need_words(&self, need: Need) -> String {
        let words = self.condition_words(need.condition);
        match need.condition {
            _ if need.holds => words,
            Condition::Counter(_, values) | Condition::Carried(values) => match values {
                (i32::MIN, _) => words.replace("<=", ">"),
                (_, i32::MAX) => words.replace(">=", "<"),
                _ => words.replace('=', "!="),
            },
            Condition::Flag(_) | Condition::Object(_, Location::Fixed(Place::Held)) => {
                format!("no {words}")
            }
            _ => format!("not {words}"),
        }
    }

    pub(crate) fn condition_words(&self, condition: Condition) -> String {
        let name = |name: Name| brief(self.spelling(name));
        match condition {
            Condition::Flag(flag) => name(Name::Flag(flag)),
            Condition::Object(object, location) => {
                let place = match location {
                    Location::Fixed(Place::Held) => return name(Name::Object(object)),
                    Location::Fixed(Place::Nowhere) => "NOWHERE".into(),
                    Location::Fixed(Place::In(room)) => name(Name::Room(room)),
                    Location::Here => "HERE".into(),
                    Location::Fixed(Place::Across(region)) => self.region_title(region),
                    Location::With(other) | Location::Fixed(Place::Inside(other)) => {
                        name(Name::Object(other))
                    }
                };
                format!("{}@{place}", name(Name::Object(object)))
            }
            Condition::Near(object) => format!("{}@NEAR", name(Name::Object(object))),
            Condition::PlayerIn(room) => format!("@{}", name(Name::Room(room))),
            Condition::PlayerWithin(region) => format!("@{}", self.region_title(region)),
            Condition::ObjectWithin(object, region) => {
                format!("{}@{}", name(Name::Object(object)), self.region_title(region))
            }
            Condition::Counter(counter, values) => compared(&name(Name::Counter(counter)), values),
            Condition::Carried(values) => compared("CARRIED", values),
            Condition::Dark => "DARK".into(),
        }
    }
}

fn compared(counter: &str, values: Interval) -> String {
    match values {
        (i32::MIN, high) => format!("{counter}<={high}"),
        (low, i32::MAX) => format!("{counter}>={low}"),
        (only, _) => format!("{counter}={only}"),
    }
}
