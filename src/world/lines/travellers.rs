//! Reads the `route:`, `follows:` and `runs:` rows, and adds the lines that they stand for.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Resolver;
use super::cases::{Case, Formula, Overlap};
use super::company::{Company, Follower, Perch};
use super::expand::MOST_EXPANSIONS;
use super::relay::relay;
use super::routes::{Leg, Route};
use crate::diagnostic::Span;
use crate::syntax::{self, ast::Property, ast::Row};
use crate::text::{self, brief};
use crate::world::nature::bad_kind;
use crate::world::{Condition, Kind, Location, Name, Need, ObjectId, Owner, Place, RoomId};

const LONGEST_STAY: i32 = 10_000;

impl<'a> Resolver<'a> {
    pub(in crate::world) fn add_travellers(&mut self) {
        let moves = |row: &Row| {
            matches!(row.property, Property::Route | Property::Follows | Property::Runs)
        };
        if self.world.perches.is_empty()
            && !self.ast.objects.iter().flat_map(|it| &it.rows).any(moves)
        {
            return;
        }
        self.line = None;
        let written = self.world.line_ids().filter(|&line| !self.world.is_standard(line));
        let changed: FxHashSet<Name> =
            written.flat_map(|line| &self.world[line].effects).map(|it| it.subject()).collect();
        let (mut company, mut routes) = (Company::default(), Vec::new());
        for object in self.world.object_ids() {
            let following =
                self.row(object, Property::Follows).and_then(|row| self.following(object, row));
            let route = self.row(object, Property::Route);
            routes.extend(
                route.and_then(|row| self.route(object, row, following.as_ref().map(|it| &it.0))),
            );
            let is_moved =
                route.is_some() || following.is_some() || changed.contains(&Name::Object(object));
            company.followers.extend(following.map(|(_, cases)| Follower { object, cases }));
            let runs = self.row(object, Property::Runs).and_then(|row| self.runs(object, row));
            if let Some(flag) = self.world[object].nature.occupied {
                let is_anywhere =
                    is_moved || self.world[flag].start || changed.contains(&Name::Flag(flag));
                company.perches.push(Perch::new(self.world, object, flag, runs, is_anywhere));
            }
        }
        let mut shared = company.ways_off_in_the_dark(self.world);
        shared.extend(routes.iter().flat_map(|route| route.lines(self.world)));
        let (limit, mut excess) = (self.world.lines.len() + MOST_EXPANSIONS, None);
        relay(self.world, |world, owner, relay| {
            for id in world.lines_of(owner) {
                relay.next_line();
                let copies = company.copies_of(world, id, limit.saturating_sub(relay.lines.len()));
                relay.lines.extend(copies.unwrap_or_else(|| {
                    excess.get_or_insert(world.syntax(id).span);
                    vec![world[id].clone()]
                }));
            }
            if world.everywhere.map(Owner::Room) == Some(owner) {
                relay.lines.append(&mut shared);
            }
        });
        if let Some(span) = excess {
            let message = "followers and vehicles add more lines than the limit of 200,000";
            self.report(bad_kind(
                span,
                message,
                "each follower doubles the ways out of a room: let fewer follow",
            ));
        }
    }

    /// The object's row of this sort, if it is sound.
    fn row(&mut self, object: ObjectId, property: Property) -> Option<&'a Row> {
        let rows = &self.ast.objects[self.world[object].syntax].rows;
        let mut rows = rows.iter().filter(|row| row.property == property);
        let (row, name) = (rows.next()?, brief(self.world.object_name(object)));
        let found = if let Some(second) = rows.next() {
            let message = format!("{name} has a second `{}:`", self.sources.quote(second.key));
            bad_kind(second.span, message, "put it all in one row").related(row.span, "the first")
        } else if row.needs.is_none() {
            bad_kind(
                row.span,
                "the needs of this row cannot be read",
                "write them as in a line: `/FED/!DUSK`",
            )
        } else if matches!(self.world[object].start, Place::Across(_)) {
            bad_kind(
                row.span,
                format!("{name} is in several rooms, and so cannot move"),
                "give it one room",
            )
        } else {
            return Some(row);
        };
        self.report(found);
        None
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>, help: &str) -> Option<T> {
        self.report(bad_kind(span, message, help));
        None
    }

    /// When it would go with the player, and the cases in which its own needs hold.
    fn following(&mut self, object: ObjectId, row: &Row) -> Option<(Formula, Vec<Case>)> {
        if !row.value.is_empty() {
            return self.refuse(
                row.value,
                "this is no need",
                "write `follows: /FED`, or `follows:` alone for always",
            );
        }
        let needs = self.formula(row.needs.as_deref()?)?;
        let cases = self.cases(row.span, &needs, Overlap::Allowed)?;
        let is_here = Need::that(Condition::Object(object, Location::Here));
        Some((Formula::All(vec![needs, Formula::Need(is_here)]), cases))
    }

    fn leg(&mut self, span: Span) -> Option<Leg> {
        let (file, help) = (
            self.sources.file_at(span.start),
            "write each room with the turns spent there: `route: Green 3, Lane 3`",
        );
        let parts = file.slice(span).rsplit_once(text::is_space);
        let Some((room, stay)) =
            parts.and_then(|(room, turns)| Some((room, syntax::number(turns)?)))
        else {
            return self.refuse(
                span,
                format!("`{}` has no number of turns", self.sources.quote(span)),
                help,
            );
        };
        if !(1..=LONGEST_STAY).contains(&stay) {
            return self.refuse(span, "a stay is from 1 to 10,000 turns", help);
        }
        Some(Leg { room: self.room(file.span_of(text::trim(room)))?, stay })
    }

    fn route(
        &mut self,
        object: ObjectId,
        row: &'a Row,
        following: Option<&Formula>,
    ) -> Option<Route<'a>> {
        let legs = self.sources.items(row.value).map(|it| self.leg(it)).collect_vec();
        let needs = self.formula(row.needs.as_deref()?);
        let (legs, needs) = (legs.into_iter().collect::<Option<Vec<Leg>>>()?, needs?);
        let name = self.world.object_name(object).to_string();
        let Some(first) = legs.first() else {
            return self.refuse(
                row.span,
                "this route has no room",
                "write `route: Green 3, Lane 3`",
            );
        };
        if let Place::In(start) = self.world[object].start
            && start != first.room
        {
            let [start, first] = [start, first.room].map(|it| self.world.room_title(it));
            let message =
                format!("{} starts in {start}, and its route begins in {first}", brief(&name));
            return self.refuse(row.value, message, "begin the route where it starts");
        } else if self.world.named(&format!("{name}.ROUTE")).is_some() {
            let message = format!("`{}.ROUTE` is this route's own clock", brief(&name));
            return self.refuse(row.span, message, "give whatever else has that name another");
        }
        let world = &*self.world;
        let holders = world.holders.iter().filter(|&&it| world[it].can_hold(&world[object]));
        let holders = holders.map(|&it| Place::Inside(it));
        let elsewhere = [Place::Nowhere, Place::Held].into_iter().chain(holders);
        let in_a_room = elsewhere
            .map(|it| Need::that(Condition::Object(object, Location::Fixed(it))).negated());
        let parts = [needs, Formula::all(in_a_room)]
            .into_iter()
            .chain(following.cloned().map(Formula::negated));
        let cases = self.cases(row.span, &Formula::All(parts.collect()), Overlap::Forbidden)?;
        Some(Route { object, row, legs, cases })
    }

    fn runs(&mut self, object: ObjectId, row: &Row) -> Option<Vec<RoomId>> {
        let name = brief(self.world.object_name(object));
        if !self.world[object].is(Kind::Vehicle) {
            return self.refuse(
                row.span,
                format!("{name} has `runs:`, but is no vehicle"),
                "add `is: vehicle`",
            );
        }
        let sources = self.sources;
        let rooms_in = |span: Span| match self.world.region_named(self.sources.slice(span)) {
            Some(region) => Some(self.world[region].rooms.clone()),
            None => Some(vec![self.room(span)?]),
        };
        let parts = sources.items(row.value).map(rooms_in).collect_vec();
        let rooms = parts.into_iter().collect::<Option<Vec<_>>>()?.concat();
        match self.world[object].start {
            _ if rooms.is_empty() => {
                self.refuse(row.span, "this names no room", "list rooms, or name a region")
            }
            Place::In(start) if !rooms.contains(&start) => {
                let message = format!(
                    "{name} starts in {}, where it cannot run",
                    self.world.room_title(start)
                );
                self.refuse(row.value, message, "add that room here, or start it in one of these")
            }
            _ => Some(rooms),
        }
    }
}
