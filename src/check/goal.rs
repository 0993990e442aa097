//! Which rooms win: those that the user names, or else those of `# advc: goal(ROOM)`.

use std::collections::BTreeSet;

use super::directive::directive;
use super::options::Options;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::error::Error;
use crate::prove::Goal;
use crate::text::{self, brief};
use crate::world::suggest::Suggester;
use crate::world::{RoomId, World};

pub(super) static UNKNOWN_GOAL: Lint = Lint {
    code: "unknown-goal",
    severity: Severity::Warning,
    about: "A goal is the id or the name of a room, and entering that room wins. It is given by \
        `--goal ROOM`, or else by a comment `# advc: goal(ROOM)`. This world has no such room, so \
        it was checked for everything but that.",
    bad: Example::rooms("# advc: goal(Hull)\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    good: Example::rooms("# advc: goal(Hall)\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    ..Lint::PLAIN
};

impl Options {
    /// With each of `goals` as a room that wins.
    pub(crate) fn with_goals(self, goals: &[String]) -> Self {
        let further_goals = goals.iter().skip(1).cloned().collect();
        Self { goal: goals.first().cloned(), further_goals, ..self }
    }

    fn goals(&self) -> impl Iterator<Item = &str> {
        self.goal.iter().chain(&self.further_goals).map(String::as_str)
    }

    /// Says so, if goals are named and the world has none of them.
    pub(crate) fn lack_of_goal(&self, world: &World) -> Option<String> {
        let first = self.goal.as_deref().filter(|_| world.start.is_some())?;
        self.goals().all(|goal| world.rooms_called(goal).is_empty()).then(|| {
            let goals = text::list(self.goals().map(|goal| format!("`{}`", brief(goal))), "or");
            let hint = likely(world, first).map(|it| format!("; did you mean `{}`?", brief(it)));
            format!(
                "the goal {goals} is no room of {}{}",
                brief(world.name()),
                hint.unwrap_or_default()
            )
        })
    }

    pub(crate) fn goal_in(&self, world: &World) -> Result<Option<Goal>, Error> {
        if let Some(lack) = self.lack_of_goal(world).filter(|_| !self.may_lack_goal) {
            return Err(Error(lack));
        }
        let mut rooms: BTreeSet<RoomId> =
            self.goals().flat_map(|goal| world.rooms_called(goal)).collect();
        if rooms.is_empty() {
            rooms.extend(written(world).flat_map(|goal| world.rooms_called(world.slice(goal))));
        }
        Ok(Goal::of(world, rooms))
    }
}

/// Each comment costs a search of the rooms, and nobody needs more.
const MOST_WRITTEN: usize = 32;

pub(crate) fn written(world: &World) -> impl Iterator<Item = Span> {
    let goals = world.ast.comments.iter().filter_map(|&comment| {
        let file = world.sources.file_at(comment.start);
        let inside = directive(file.slice(comment), "goal")?;
        Some(file.span_of(text::trim(inside.rsplit_once(')').map_or(inside, |parts| parts.0))))
    });
    goals.take(MOST_WRITTEN)
}

/// A rooms file that says that these are its goals, and no others.
pub(crate) fn written_into(rooms: &str, goals: &[String]) -> String {
    let is_goal =
        |row: &&str| row.trim_start().starts_with('#') && directive(row.trim(), "goal").is_some();
    let kept = rooms.split_inclusive('\n').filter(|row| !is_goal(row)).map(String::from);
    goals.iter().map(|goal| format!("# advc: goal({goal})\n")).chain(kept).collect()
}

fn likely<'w>(world: &'w World, goal: &str) -> Option<&'w str> {
    let ids = world.places().map(|room| world.room_id(room));
    let names = world.places().filter_map(|room| world.room_name(room));
    Suggester::new(ids.chain(names).collect()).closest(goal)
}

pub(super) fn report(world: &World, options: &Options) -> Vec<Diagnostic> {
    let unknown = written(world).filter(|&goal| world.rooms_called(world.slice(goal)).is_empty());
    let in_comments = unknown.map(|goal| {
        let message = format!("the goal `{}` is no room", world.sources.quote(goal));
        let found = Diagnostic::new(&UNKNOWN_GOAL, goal, message);
        likely(world, world.slice(goal)).into_iter().fold(found, Diagnostic::did_you_mean)
    });
    let named = options.lack_of_goal(world).zip(world.start).map(|(lack, start)| {
        Diagnostic::new(&UNKNOWN_GOAL, world.room_syntax(start).id, lack).label("play starts here")
    });
    in_comments.chain(named).collect()
}
