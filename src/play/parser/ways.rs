//! A way by its name: `ENTER INN`, `CLIMB STEPS`, `GO THROUGH DOOR`, `LEAVE`.

use itertools::Itertools;

use super::Scene;
use super::intent::Reading;
use super::sketch::Sketch;
use super::words::{
    CLIMBABLES, Class, DOWNWARD, INWARD, MOVING_VERBS, OUTWARD, PATHS, STAIRS, STEERING_VERBS,
    THIS_PLACE, TRAVELLING, TRAVELLING_RELATIONS, UPWARD, Words, is_particle, stem, stems,
    words_in,
};
use crate::game;
use crate::world::vocabulary::{DIRECTIONS, direction};
use crate::world::{Destination, LineId, Owner, RoomId};

/// The direction that a word speaks of.
fn heading(word: &str) -> Option<&'static str> {
    let word = word.strip_suffix("WARDS").or_else(|| word.strip_suffix("WARD")).unwrap_or(word);
    let classes = [(UPWARD, "UP"), (DOWNWARD, "DOWN"), (INWARD, "IN"), (OUTWARD, "OUT")];
    let by_class = classes.into_iter().find(|(class, _)| class.has(word)).map(|it| it.1);
    by_class.or_else(|| Some(DIRECTIONS[direction(word)?].0))
}

fn is_vertical(way: &str) -> bool {
    matches!(way, "UP" | "DOWN")
}

/// A direction that some line here has.
struct Way {
    name: &'static str,
    /// The one that would fire now, and all that have this direction.
    line: LineId,
    lines: Vec<LineId>,
}

/// What a player has said about where to go.
struct Wish<'a> {
    typed: &'a Sketch,
    headings: Vec<&'static str>,
    nouns: Words,
}

impl Wish<'_> {
    fn names(&self, class: Class) -> bool {
        self.nouns.last().is_some_and(|noun| class.has(noun))
    }

    fn is_to_move(&self, words: &[String]) -> bool {
        let (verb, has_particle) = (&*words[0], words.get(1).is_some_and(|it| is_particle(it)));
        if matches!(verb, "TAKE" | "USE") {
            return self.names(STAIRS)
                || self.names(PATHS)
                || (has_particle && self.nouns.is_empty());
        }
        (MOVING_VERBS.has(verb) && has_particle)
            || ((MOVING_VERBS.has(verb) || STEERING_VERBS.has(verb)) && self.nouns.is_empty())
            || (STEERING_VERBS.has(verb) && has_particle)
            || self.typed.is_any(TRAVELLING)
            || (heading(verb).is_some() && (verb == "OUT" || !self.nouns.is_empty()))
    }

    /// To jump over a well, or to walk past an inn, is not to go there.
    fn goes_elsewhere(&self) -> bool {
        let mut places =
            self.typed.things.iter().filter(|it| heading(&it.written.join(" ")).is_none());
        places.any(|place| match place.relation {
            None => false,
            Some("OVER") => !self.typed.is_any(TRAVELLING),
            Some("FROM" | "OFF") => !self.is_to_leave() && self.headings.is_empty(),
            Some(relation) => !TRAVELLING_RELATIONS.has(relation),
        })
    }

    fn is_to_leave(&self) -> bool {
        self.typed.is("LEAVE") || self.headings.contains(&"OUT")
    }

    fn forbids(&self, way: &str) -> bool {
        let is_opposed = |&said: &&str| {
            said != way && !matches!(said, "IN" | "OUT") && (is_vertical(way) || !is_vertical(said))
        };
        self.headings.iter().any(is_opposed)
    }
}

impl Scene<'_> {
    /// The directions that fit best.
    pub(super) fn ways_named(&self, words: &[String], typed: &Sketch) -> Vec<Reading> {
        let nouns =
            typed.things.iter().flat_map(|it| &it.written).filter(|word| heading(word).is_none());
        let headings = words.iter().filter_map(|word| heading(word)).collect();
        let wish = Wish { typed, headings, nouns: nouns.map(|word| stem(word)).collect() };
        if typed.is_negated || !wish.is_to_move(words) || wish.goes_elsewhere() {
            return Vec::new();
        }
        // In a boat, to get out is not to row away.
        if wish.is_to_leave()
            && wish.nouns.is_empty()
            && game::perch(self.world, self.state).is_some()
        {
            return Vec::new();
        }
        let ways = self.ways();
        let fitting = ways
            .iter()
            .filter(|way| !wish.forbids(way.name))
            .map(|way| (self.fitness(&wish, way, &ways), way));
        let best =
            fitting.filter(|it| it.0 > 0).max_set_by_key(|it| it.0).into_iter().map(|it| it.1);
        // Two ways to one room are no choice.
        let goal = |way: &&Way| match self.world[way.line].destination {
            Destination::Room(room) => Ok(room),
            _ => Err(way.line),
        };
        let reading = |way: &Way| {
            let is_said = wish.headings.contains(&way.name);
            Reading {
                words: vec![way.name.into()],
                line: Some(way.line),
                is_obvious: is_said,
                is_certain: is_said,
            }
        };
        best.unique_by(goal).map(reading).collect()
    }

    fn ways(&self) -> Vec<Way> {
        let way = |&(name, _): &(&'static str, &str)| {
            let lines = self
                .phrases()
                .iter()
                .filter(|it| it.words == [name])
                .map(|it| it.line)
                .collect_vec();
            let line =
                self.line_for(&self.command(&[name.into()])).filter(|it| lines.contains(it))?;
            Some(Way { name, line, lines })
        };
        DIRECTIONS.iter().filter_map(way).collect()
    }

    /// Zero if it is not meant.
    fn fitness(&self, wish: &Wish, way: &Way, ways: &[Way]) -> usize {
        if wish.is_to_leave() {
            if self.names_this_place(&wish.nouns) {
                let is_the_only =
                    ways.iter().filter(|it| self.leads_away(it)).map(|it| it.name).eq([way.name]);
                return if way.name == "OUT" { 2 } else { usize::from(is_the_only) };
            }
            // To leave the inn is not to enter it.
            let first = wish.typed.things.first().and_then(|it| it.relation);
            if matches!(first, None | Some("FROM" | "OFF")) && !wish.names(PATHS) {
                return 0;
            }
        }
        let is_shown = wish.nouns.last().is_none_or(|noun| self.shows(noun));
        let is_a_flight = (wish.names(STAIRS) || wish.names(CLIMBABLES))
            && (is_shown || self.words().iter().any(|word| STAIRS.has(&stem(word))));
        let named = self.naming(way, &wish.nouns);
        let is_said = wish.headings.contains(&way.name) && (named > 0 || is_shown || is_a_flight);
        let is_likely = match way.name {
            "UP" => wish.typed.is("CLIMB") && (is_a_flight || wish.nouns.is_empty()),
            "IN" => wish.typed.is("RIDE") && wish.nouns.is_empty(),
            _ => false,
        };
        4 * named
            + 3 * usize::from(is_said)
            + usize::from(is_likely)
            + usize::from(is_vertical(way.name) && is_a_flight)
    }

    fn leads_away(&self, way: &Way) -> bool {
        way.lines
            .iter()
            .any(|&it| !matches!(self.world[it].destination, Destination::Here | Destination::Stay))
    }

    fn names_of_room(&self, room: RoomId) -> Words {
        let name = self.world.room_name(room).unwrap_or_default();
        stems(&format!("{name} {}", self.world.room_id(room)))
    }

    /// Whether the stems name the room, or a thing such as a boat whose own line leads into it.
    pub(super) fn names_this_place(&self, nouns: &[String]) -> bool {
        let (world, room) = (self.world, self.state.room());
        let leads_here = |line: LineId| world[line].destination == Destination::Room(room);
        let entrances =
            world.object_ids().filter(|&it| world.lines_of(Owner::Object(it)).any(leads_here));
        let names = entrances.flat_map(|it| &self.lexicon.names(it).words).map(|word| stem(word));
        let names = names.chain(self.names_of_room(room)).collect_vec();
        nouns.iter().all(|noun| names.contains(noun) || THIS_PLACE.has(noun))
    }

    /// How surely the nouns name this way: by the room beyond, by what the description puts beside
    /// its direction, or by what its lines speak of.
    fn naming(&self, way: &Way, nouns: &[String]) -> usize {
        let Some(head) = nouns.last() else { return 0 };
        // A way that is open leads where it leads now, wherever else it might.
        let is_open = matches!(self.world[way.line].destination, Destination::Room(_));
        let lines = if is_open { std::slice::from_ref(&way.line) } else { &way.lines };
        let rooms = lines.iter().filter_map(|&line| match self.world[line].destination {
            Destination::Room(room) if room != self.state.room() => Some(self.names_of_room(room)),
            _ => None,
        });
        let beyond = rooms.concat();
        let shown = self.shown().join(". ").to_lowercase();
        let is_beside = |stops: &[char], joint: &str| {
            let parts = shown.split(stops).flat_map(|part| part.split(joint)).map(words_in);
            let mut parts = parts.filter(|words| words.iter().any(|word| stem(word) == *head));
            // IN and OUT are mostly prepositions, and a single letter is no direction in prose.
            let is_it =
                |word: &String| word.len() > 1 && word != "IN" && heading(word) == Some(way.name);
            parts.any(|words| words.iter().any(is_it))
        };
        let mut of_lines = way.lines.iter().flat_map(|&line| {
            let names = self
                .objects_of(line)
                .into_iter()
                .flat_map(|it| self.lexicon.names(it).heads.clone());
            names.map(|head| stem(&head)).chain(stems(self.text_of(line)))
        });
        let is_beyond = beyond.contains(head) || beyond.contains(&nouns.concat());
        6 * usize::from(is_beyond)
            + nouns.iter().filter(|noun| is_beyond && beyond.contains(noun)).count()
            + 3 * usize::from(is_beside(&['.', ';', ',', ':'], " and "))
            + usize::from(is_beside(&['.', ';'], "\0"))
            + 2 * usize::from(of_lines.any(|it| it == *head))
    }
}
