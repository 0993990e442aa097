//! A long play as an author reads it: by its deeds, with the walking and the waiting folded.

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::prove::Witness;
use crate::world::World;

/// A play of no more commands than this is shown whole.
const MOST_UNFOLDED: usize = 12;
const SHORTEST_FOLD: usize = 3;

/// Adds the play that shows the finding.
pub(super) fn shown_by(found: Diagnostic, world: &World, play: &Witness) -> Diagnostic {
    let commands = play.commands.clone();
    let told = if commands.len() > MOST_UNFOLDED { retell(world, play) } else { commands.clone() };
    found.witness_told_as(commands, &told)
}

fn retell(world: &World, play: &Witness) -> Vec<String> {
    // The last step is the one that matters, so it stands by itself.
    let steps = play.steps().zip(play.rooms().skip(1)).collect_vec();
    let runs = steps.chunk_by(|((_, one), _), ((_, next), _)| {
        one == next || (world.is_only_a_walk(*one) && world.is_only_a_walk(*next))
    });
    let told = runs.flat_map(|run| match *run {
        [.., ((_, action), room)] if run.len() >= SHORTEST_FOLD && world.is_only_a_walk(action) => {
            vec![format!("({} moves to {})", run.len(), world.room_title(room))]
        }
        [(([command], _), _), ..] if run.len() >= SHORTEST_FOLD => {
            vec![format!("{command} ({} times)", run.len())]
        }
        _ => run.iter().flat_map(|((typed, _), _)| typed.to_vec()).collect(),
    });
    told.chain(play.steps().last().into_iter().flat_map(|(typed, _)| typed.to_vec())).collect()
}
