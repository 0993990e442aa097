//! A shortest win may pace up and down, or wait long before it must. A hint waits where waiting matters.

use super::adviser::Step;
use crate::game::{self, Action, State};
use crate::world::command::{Command, Spellings};
use crate::world::{Ending, RoomId, World};

const LONGEST_WAIT: usize = 200;

/// The same deeds, with each wait just before the step that needs it. None if that does not win.
pub(super) fn with_waits_put_off(
    world: &World,
    start: &State,
    steps: &[Step],
) -> Option<Vec<Step>> {
    let wait = Spellings::new(world).of_waiting()?;
    let (mut state, mut timed) = (start.clone(), Vec::new());
    for step in without_dawdling(world, start, steps)? {
        let command = Command::read(world, &step.typed)?;
        let mut waits = 0;
        while game::interpret(world, &state, &command) != Some(step.action)
            || game::apply(world, &mut state, step.action).is_err()
        {
            let action =
                game::interpret(world, &state, &wait.command).filter(|&it| it == Action::Wait)?;
            game::apply(world, &mut state, action)
                .ok()
                .filter(|_| waits < LONGEST_WAIT && state.ending().is_none())?;
            timed.push(Step { typed: wait.typed.clone(), action });
            waits += 1;
        }
        timed.push(step.clone());
        if state.ending().is_some() {
            break;
        }
    }
    (state.ending() == Some(Ending::Won) && timed.len() <= steps.len()).then_some(timed)
}

/// Less the waits, and each walk that comes back to where it began.
fn without_dawdling<'a>(world: &World, start: &State, steps: &'a [Step]) -> Option<Vec<&'a Step>> {
    let (mut state, mut needed) = (start.clone(), Vec::new());
    // The rooms since the last deed, each with how many steps were needed by then.
    let mut walked: Vec<(RoomId, usize)> = vec![(start.room(), 0)];
    for step in steps {
        game::apply(world, &mut state, step.action).ok()?;
        let only_walks = world.is_only_a_walk(step.action);
        if step.action != Action::Wait {
            needed.push(step);
        }
        match walked.iter().position(|it| it.0 == state.room()) {
            Some(at) if only_walks => {
                needed.truncate(walked[at].1);
                walked.truncate(at + 1);
            }
            None if only_walks => walked.push((state.room(), needed.len())),
            Some(at) if step.action == Action::Wait && at + 1 == walked.len() => {}
            _ => walked = vec![(state.room(), needed.len())],
        }
    }
    Some(needed)
}
