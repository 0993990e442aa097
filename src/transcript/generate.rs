//! Transcripts that show whatever the others do not.

use super::{Coverage, Recorder, Recording};
use crate::check::Options;
use crate::error::Error;
use crate::prove::{Budget, Detail, Goal, Mark, Prover, Questions};
use crate::world::World;

/// Plays games until `coverage` holds every line that can fire. Each game sees all that it can
/// before it takes an ending. Also returns whether it is proved that nothing is left.
pub(crate) fn generate(
    world: &World,
    coverage: &mut Coverage,
) -> Result<(Vec<Recording>, bool), Error> {
    let budget = || Budget::new(Budget::DEFAULT);
    let prover = Prover::new(world, Goal::default(), Detail::EveryLine);
    let survey = prover.inquire(Questions::Reach, false, &mut budget()).survey;
    let mut recordings = Vec::new();
    loop {
        let mut recorder = Recorder::new(world, &Options::default(), None)?;
        let is_first = world.start.is_some_and(|start| !coverage.has_room(start));
        let mut is_news = coverage.add(world, &recorder.recording.events) || is_first;
        let Some(mut game) = prover.new_game(0) else { break };
        for may_end in [false, true] {
            loop {
                let is_open =
                    |line| !coverage.has_line(line) && !survey.is_impossible(Mark::Fired(line));
                let (typed, seen) = (game.commands.len(), recorder.recording.events.len());
                prover.explore(&mut game, is_open, may_end, &mut budget());
                game.commands[typed..].iter().for_each(|command| _ = recorder.enter(command));
                if !coverage.add(world, &recorder.recording.events[seen..]) {
                    break;
                }
                is_news = true;
            }
        }
        if !is_news {
            break;
        }
        recordings.push(recorder.finish());
    }
    let is_done = |line| coverage.has_line(line) || survey.is_impossible(Mark::Fired(line));
    Ok((recordings, world.line_ids().all(is_done)))
}
