//! A way by its name: `ENTER INN`, `CLIMB STEPS`, `GO THROUGH DOOR`, `LEAVE`.

use itertools::Itertools;

use super::intent::Reading;
use super::sketch::{Sketch, stem, stems};
use super::words_in;
use crate::game;
use crate::play::Game;
use crate::world::command::Command;
use crate::world::vocabulary::{DIRECTIONS, direction};
use crate::world::{Destination, LineId};

const MOVING: [&str; 4] = ["GO", "RIDE", "CLIMB", "LEAVE"];
/// What leads up or down, though the description may not say which.
const FLIGHTS: [&str; 6] = ["STAIR", "STAIRCASE", "STAIRWAY", "STEP", "LADDER", "ROPE"];
/// What one may TAKE or USE, and mean to go.
const PATHS: [&str; 8] = ["PATH", "ROAD", "TRACK", "PASSAGE", "TUNNEL", "DOOR", "BRIDGE", "LIFT"];

/// The direction that a word speaks of.
fn heading(word: &str) -> Option<&'static str> {
    let word = word.strip_suffix("WARDS").or_else(|| word.strip_suffix("WARD")).unwrap_or(word);
    Some(match word {
        "UPSTAIRS" | "ASCEND" | "ABOVE" => "UP",
        "DOWNSTAIRS" | "DESCEND" | "DESCENDS" | "BELOW" => "DOWN",
        "INSIDE" => "IN",
        "OUTSIDE" => "OUT",
        _ => DIRECTIONS[direction(word)?].0,
    })
}

impl Game<'_> {
    /// The directions that fit best.
    pub(super) fn ways_named(&self, words: &[String], typed: &Sketch) -> Vec<Reading> {
        let said = words.iter().filter_map(|word| heading(word)).collect_vec();
        let nouns = typed.words().filter(|word| heading(word).is_none()).cloned().collect_vec();
        let is_one_of = |names: &[&str]| nouns.last().is_some_and(|it| names.contains(&&**it));
        let is_getting =
            words[0] == "TAKE" && words.get(1).is_some_and(|it| super::is_particle(it));
        let is_moving = match &*words[0] {
            "TAKE" | "USE" => is_getting || is_one_of(&FLIGHTS[..5]) || is_one_of(&PATHS),
            "MOVE" | "RUN" | "SLIDE" | "SQUEEZE" | "RETURN" | "JUMP" | "DIVE" | "SWIM" | "WADE" => {
                words.get(1).is_some_and(|it| super::is_particle(it))
            }
            first => typed.is(&MOVING) || (heading(first).is_some() && !nouns.is_empty()),
        };
        if !is_moving {
            return Vec::new();
        }
        let ways =
            self.phrases_in_reach().into_iter().filter_map(|(words, line)| match &words[..] {
                [word] => Some((DIRECTIONS[direction(word)?].0, line)),
                _ => None,
            });
        let ways = ways.into_group_map();
        let open = DIRECTIONS.iter().filter_map(|&(way, _)| {
            let command = Command::of_plain_words(self.world, &[way.into()]);
            let line = game::line_for(self.world, &self.state, &command)?;
            ways.get(way).filter(|lines| lines.contains(&line)).map(|lines| (way, line, lines))
        });
        let open = open.collect_vec();
        let exits = open.iter().filter(|it| self.leads_away(it.2)).count();
        let (scene, here) = (stems(&self.scene().join(" ")), self.names_of_room(self.state.room()));
        let is_in_scene = nouns.last().is_none_or(|noun| scene.contains(noun));
        let is_leaving = typed.is(&["LEAVE"]) || said.contains(&"OUT");
        let is_about_here = nouns.iter().all(|noun| here.contains(noun) || noun == "ROOM");
        let is_flight = is_one_of(&FLIGHTS)
            && (is_in_scene || scene.iter().any(|it| FLIGHTS[..4].contains(&&**it)));
        let fitness = |way: &str, lines: &[LineId]| {
            let is_opposed = |&it: &&str| {
                it != way && !matches!(it, "IN" | "OUT") && {
                    let is_vertical = |it| matches!(it, "UP" | "DOWN");
                    is_vertical(way) || !is_vertical(it)
                }
            };
            if said.iter().any(is_opposed) {
                return 0;
            }
            if is_leaving && is_about_here {
                return if way == "OUT" {
                    2
                } else {
                    usize::from(exits == 1 && self.leads_away(lines))
                };
            }
            let named = self.naming(way, lines, &nouns);
            let is_said = said.contains(&way) && (named > 0 || is_in_scene || is_flight);
            let is_likely = match way {
                "UP" => typed.is(&["CLIMB"]) && (is_flight || nouns.is_empty()),
                "IN" => typed.is(&["RIDE"]) && nouns.is_empty(),
                _ => false,
            };
            let is_vertical = matches!(way, "UP" | "DOWN");
            4 * named
                + 3 * usize::from(is_said)
                + usize::from(is_likely)
                + usize::from(is_vertical && is_flight)
        };
        let fitting = open.iter().map(|(way, line, lines)| (fitness(way, lines), *way, *line));
        let best = fitting.filter(|it| it.0 > 0).max_set_by_key(|it| it.0).into_iter();
        let reading = |(_, way, line): (usize, &str, LineId)| Reading {
            words: vec![way.into()],
            line: Some(line),
            is_obvious: said.contains(&way),
        };
        // Two ways to one room are no choice.
        let goal = |it: &Reading| match it.line.map(|line| self.world[line].destination) {
            Some(Destination::Room(room)) => Ok(room),
            _ => Err(it.line),
        };
        best.map(reading).unique_by(goal).collect()
    }

    fn leads_away(&self, lines: &[LineId]) -> bool {
        lines
            .iter()
            .any(|&it| !matches!(self.world[it].destination, Destination::Here | Destination::Stay))
    }

    fn names_of_room(&self, room: crate::world::RoomId) -> Vec<String> {
        let name = self.world.room_name(room).unwrap_or_default();
        stems(&format!("{name} {}", self.world.room_id(room)))
    }

    /// How surely the nouns name this way: by the room beyond, by what the description puts beside
    /// its direction, or by what its lines speak of.
    fn naming(&self, way: &str, lines: &[LineId], nouns: &[String]) -> usize {
        let Some(head) = nouns.last() else { return 0 };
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
                |word: &String| word.len() > 1 && word != "IN" && heading(word) == Some(way);
            parts.any(|words| words.iter().any(is_it))
        };
        let of_lines = lines.iter().flat_map(|&line| {
            let names = self.objects_of(line).into_iter().map(|it| self.world.object_name(it));
            names.chain([self.text_of(line)]).flat_map(stems).collect_vec()
        });
        let is_beyond = beyond.contains(head) || beyond.contains(&nouns.concat());
        6 * usize::from(is_beyond)
            + nouns.iter().filter(|noun| is_beyond && beyond.contains(noun)).count()
            + 3 * usize::from(is_beside(&['.', ';', ',', ':'], " and "))
            + usize::from(is_beside(&['.', ';'], "\0"))
            + 2 * usize::from({ of_lines }.any(|it| it == *head))
    }
}
