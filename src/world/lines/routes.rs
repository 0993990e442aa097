//! A route is a counter, and EACH_TURN lines in room `*`.
//!
//! The counter has a value for each turn of each stay, and one more after each stay. That one is
//! passed within the turn that reaches it, by the line that moves the object on.

use itertools::Itertools;

use super::cases::Case;
use crate::syntax::ast::{self, Form, Row};
use crate::text::fold;
use crate::world::replies::Reply;
use crate::world::vocabulary::{DIRECTIONS, direction};
use crate::world::{
    Condition, Counter, CounterId, Destination, Effect, Expansion, Line, Location, Name, Need,
    Notice, ObjectId, Owner, Place, RoomId, Trigger, World,
};

pub(super) struct Leg {
    pub(super) room: RoomId,
    pub(super) stay: i32,
}

pub(super) struct Route<'a> {
    pub(super) object: ObjectId,
    pub(super) row: &'a Row,
    pub(super) legs: Vec<Leg>,
    /// In these it goes on. No two hold at once.
    pub(super) cases: Vec<Case>,
}

/// The direction that leads from one room to the other.
fn way(world: &World, from: RoomId, to: RoomId) -> Option<&'static str> {
    let lines =
        world.own_lines(from).filter(|&line| world[line].destination == Destination::Room(to));
    lines.flat_map(|line| world[line].triggers()).find_map(|trigger| match trigger {
        Trigger::Phrase(phrase) => Some(DIRECTIONS[direction(world.vocabulary.text(phrase))?].0),
        _ => None,
    })
}

impl Route<'_> {
    pub(super) fn lines(&self, world: &mut World) -> Vec<Line> {
        let clock = self.declare_clock(world);
        let mut lines = self
            .cases
            .iter()
            .map(|case| self.line(world, case, &[Effect::Add(clock, 1)], None))
            .collect_vec();
        let mut time = 0;
        for (leg, next) in self.legs.iter().circular_tuple_windows() {
            time += leg.stay;
            let is_time = Need::that(Condition::Counter(clock, (time, time)));
            for (needs, notice) in self.sightings(world, leg.room, next.room) {
                let in_the_light = [is_time, Need::that(Condition::Dark).negated()];
                lines.push(self.line(
                    world,
                    &[&in_the_light[..], &needs].concat(),
                    &[],
                    Some(notice),
                ));
            }
            time = (time + 1) % (world[clock].high + 1);
            let moves = Effect::Move(self.object, Location::Fixed(Place::In(next.room)));
            let unseats = world[self.object].nature.occupied.map(|flag| Effect::Flag(flag, false));
            let effects =
                unseats.into_iter().chain([moves, Effect::Set(clock, time)]).collect_vec();
            lines.push(self.line(world, &[is_time], &effects, None));
        }
        lines
    }

    fn declare_clock(&self, world: &mut World) -> CounterId {
        let (clock, spelling) = (
            CounterId::new(world.counters.len()),
            format!("{}.ROUTE", world.object_name(self.object)),
        );
        let high = self.legs.iter().fold(0, |sum: i32, leg| sum.saturating_add(leg.stay + 1)) - 1;
        world.names.insert(fold(&spelling).into(), Name::Counter(clock));
        world.counters.push(Counter {
            name: self.row.span,
            spelling: spelling.into(),
            low: 0,
            high,
            start: 0,
        });
        clock
    }

    /// What the player is told as it moves on, and when. A line may have led it off its route.
    fn sightings(&self, world: &World, from: RoomId, to: RoomId) -> [(Case, Notice); 4] {
        let notice = |reply, way| Notice { reply, thing: self.object, way };
        let [in_from, in_to] = [from, to].map(|room| Need::that(Condition::PlayerIn(room)));
        let [is_here, is_on_route] = [Location::Here, Location::Fixed(Place::In(from))]
            .map(|it| Need::that(Condition::Object(self.object, it)));
        let leaving =
            way(world, from, to).map_or(notice(Reply::Leaves, ""), |way| notice(Reply::Heads, way));
        let arriving = match way(world, to, from) {
            None => notice(Reply::Arrives, ""),
            Some("UP") => notice(Reply::Comes, "DOWN"),
            Some("DOWN") => notice(Reply::Comes, "UP"),
            Some("IN") => notice(Reply::Comes, "OUT"),
            Some("OUT") => notice(Reply::Comes, "IN"),
            Some(way) => notice(Reply::ArrivesFrom, way),
        };
        [
            (vec![is_here, in_to.negated(), in_from], leaving),
            (vec![is_here, in_to.negated(), in_from.negated()], notice(Reply::Leaves, "")),
            (vec![is_here.negated(), in_to, is_on_route], arriving),
            (vec![is_here.negated(), in_to, is_on_route.negated()], notice(Reply::Arrives, "")),
        ]
    }

    fn line(
        &self,
        world: &mut World,
        needs: &[Need],
        effects: &[Effect],
        notice: Option<Notice>,
    ) -> Line {
        let form = Form::Command { command: self.row.key, colon: true, destination: None };
        let expansion = Expansion::standard(ast::Line::bare(self.row.span, form), None);
        Line {
            owner: Owner::Room(world.everywhere.expect("a story with a route has a room `*`")),
            origin: world.expand(Expansion { before: Vec::from_iter(notice), ..expansion }),
            trigger: Trigger::EachTurn,
            alternatives: Box::default(),
            destination: Destination::Stay,
            needs: needs.into(),
            effects: effects.into(),
        }
    }
}
