//! `WAIT 19`: so many turns, or until something happens.

use super::Game;
use crate::game::{self, Event};
use crate::text;
use crate::world::command::Command;
use crate::world::replies::Reply;

const LONGEST_WAIT: usize = 1000;

/// How many turns a command such as `WAIT 5` or `WAIT FOR 5 TURNS` asks for.
pub(super) fn turns_in(command: &Command) -> Option<usize> {
    let words: Vec<&str> =
        command.words.iter().map(String::as_str).filter(|word| *word != "FOR").collect();
    match words[..] {
        ["WAIT", number] | ["WAIT", number, "TURN" | "TURNS" | "MOVES" | "TIMES"] => {
            number.parse().ok()
        }
        _ => None,
    }
}

impl Game<'_> {
    pub(super) fn wait(&mut self, turns: usize) {
        let world = self.world;
        let wait = Command::of_plain_words(world, &["WAIT".into()]);
        if !(1..=LONGEST_WAIT).contains(&turns) {
            return self.refuse_with(Reply::LongWait, &[]);
        }
        for waited in 1..=turns {
            let (seen, events, trail) =
                (game::in_sight(world, &self.state), self.events.len(), self.trail.len());
            self.is_terse = waited > 1;
            self.is_news = false;
            self.carry_out(&wait);
            self.is_terse = false;
            let is_a_change = |event: &Event| {
                matches!(event, Event::Entered(_) | Event::Scored(_) | Event::Ended(_))
            };
            let is_free = self.trail[trail..]
                .iter()
                .all(|it| it.line().is_some_and(|line| !world[line].takes_a_turn()));
            let is_a_surprise = self.is_news
                || self.events[events..].iter().any(is_a_change)
                || seen != game::in_sight(world, &self.state);
            if is_free || self.ending().is_some() {
                return;
            } else if is_a_surprise && waited < turns {
                return self.refuse_with(Reply::StoppedWaiting, &[&text::count(waited, "turn")]);
            }
        }
    }
}
