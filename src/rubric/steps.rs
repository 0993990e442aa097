//! `test --against`: what each command of a transcript should make another interpreter show.

use std::ops::Range;

use itertools::Itertools;

use super::printout::words;
use super::{Examiner, Expectation, Probe, texts};
use crate::game::Event;
use crate::transcript::Recording;
use crate::world::{ObjectId, RoomId, World};

/// Each stretch costs a run of the program. Only one that fails is tried command by command.
const MOST_STRETCHES: usize = 64;

/// The first command that is answered wrongly, counted from 1 with 0 for the opening, and how.
pub(crate) fn first_failure(
    world: &World,
    recording: &Recording,
    examiner: &mut Examiner,
) -> Option<(usize, String)> {
    let (steps, typed) = (expectations(world, recording), recording.commands.len());
    let mut attempt = |stretch: Range<usize>| {
        merged(&steps[stretch.clone()]).into_iter().try_for_each(|expectation| {
            let commands = recording.commands[..stretch.end - 1].into();
            examiner.probe(&Probe { commands, from: stretch.start.checked_sub(1), expectation })
        })
    };
    let length = typed.div_ceil(MOST_STRETCHES).max(1);
    let stretches = (1..=typed).step_by(length).map(|first| first..(first + length).min(typed + 1));
    std::iter::once(0..1).chain(stretches).find_map(|mut stretch| {
        attempt(stretch.clone()).err()?;
        stretch.find_map(|step| Some((step, attempt(step..step + 1).err()?)))
    })
}

/// For the opening, and then for each command.
fn expectations(world: &World, recording: &Recording) -> Vec<Vec<Expectation>> {
    let mut steps = vec![Vec::new(); recording.commands.len() + 1];
    // The objects that the player has handled, and the room of each that was put down.
    let mut handled: indexmap::IndexMap<ObjectId, Option<RoomId>> = Default::default();
    let mut here = world.start;
    for (typed, event) in &recording.events {
        let step = &mut steps[*typed];
        match event {
            Event::Entered(view) => {
                here = Some(view.room);
                match (view.darkness, view.in_full) {
                    (Some(_), _) => {}
                    // Courses differ on whether a passage counts as visited.
                    _ if world[view.room].has_forced => {
                        step.push(texts::either_description(world, view.room));
                    }
                    (_, true) => {
                        step.push(texts::description(world, view.room));
                        let listed = view.objects.iter().filter(|entry| entry.remark.is_none());
                        step.extend(listed.map(|entry| texts::lying(world, entry.object)));
                        let gone = handled.iter().filter(|it| *it.1 != here);
                        step.extend(gone.map(|it| texts::lying(world, *it.0).reversed()));
                    }
                    (_, false) => step.extend([
                        texts::description(world, view.room).reversed(),
                        texts::short_description(world, view.room),
                    ]),
                }
            }
            Event::Took(object) => _ = handled.insert(*object, None),
            Event::Dropped(object) => _ = handled.insert(*object, here),
            Event::Listed(entries) => {
                let listed = entries.iter().filter(|entry| entry.remark.is_none());
                step.extend(listed.map(|entry| texts::carried(world, entry.object)));
                let left = handled.iter().filter(|it| it.1.is_some() && *it.1 != here);
                step.extend(left.map(|it| texts::carried(world, *it.0).reversed()));
            }
            Event::Ended(_) => step.push(Expectation::CleanEnd),
            Event::Fired(..) | Event::Put(..) | Event::Waited | Event::Scored(_) => {}
        }
    }
    for (step, said) in steps.iter_mut().zip(&recording.answers) {
        // What our own game does not bear out, such as a text with a counter in it, is no test.
        let has = |text: &str| words(said).contains(&words(text));
        step.retain(|expectation| match expectation {
            Expectation::Shows { texts, .. } => {
                texts.iter().any(|text| !words(text).trim().is_empty() && has(text))
            }
            Expectation::Hides { text, .. } => !words(text).trim().is_empty() && !has(text),
            _ => true,
        });
        // Even a command with nothing to show must not crash the program.
        step.push(Expectation::Anything);
    }
    steps
}

/// The expectations of several steps as one list, in which each text has its count.
fn merged(steps: &[Vec<Expectation>]) -> Vec<Expectation> {
    let texts_of = |it: &Expectation| match it {
        Expectation::Shows { texts, .. } => Some(texts.clone()),
        _ => None,
    };
    let counts = steps.iter().flatten().filter_map(texts_of).counts();
    let counted = |it: &Expectation| match it.clone() {
        Expectation::Shows { what, texts, .. } => {
            Expectation::Shows { what, times: counts[&texts], texts }
        }
        other => other,
    };
    steps.iter().flatten().map(counted).collect()
}
