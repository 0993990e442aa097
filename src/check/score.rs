//! A SCORE whose awards pass its top.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::game::Event;
use crate::prove::{Budget, Prover};
use crate::world::{CounterId, Destination, Effect, LineId, Name, World};

pub(super) static SCORE_OVERFLOW: Lint = Lint {
    code: "score-overflow",
    severity: Severity::Warning,
    about: "Some play earns more points than the range of SCORE can hold. The last of them are lost \
        without a word, and the player has full marks too soon. Raise the top of the range, or let \
        an award that can be repeated need a flag that it sets.",
    bad: Example::rooms(
        "[story]\ncounter: SCORE 0..1\n\n1\nHall\nA bare hall.\n-----\nHUM: /!SUNG +SUNG SCORE+=1\nOUT: WIN SCORE+=1\n",
    ),
    good: Example::rooms(
        "[story]\ncounter: SCORE 0..2\n\n1\nHall\nA bare hall.\n-----\nHUM: /!SUNG +SUNG SCORE+=1\nOUT: WIN SCORE+=1\n",
    ),
    ..Lint::PLAIN
};

fn award(world: &World, line: LineId, score: CounterId) -> i32 {
    let points = world[line].effects.iter().map(|effect| match *effect {
        Effect::Add(counter, points) if counter == score => points,
        _ => 0,
    });
    points.fold(0, i32::saturating_add)
}

pub(super) fn report(world: &World, budget: &mut Budget) -> Option<Diagnostic> {
    let score = world
        .story
        .score
        .filter(|&score| world.line_ids().any(|it| award(world, it, score) > 0))?;
    let play = Prover::overflow(world, score, budget).ok()??;
    let fired = play.last_events.iter().filter_map(Event::line);
    let line = fired.filter(|&line| award(world, line, score) > 0).last()?;
    let (name, top) = (world.spelling(Name::Counter(score)), world[score].high);
    let (endings, others): (Vec<_>, Vec<_>) =
        world.line_ids().partition(|&it| matches!(world[it].destination, Destination::End(_)));
    let points = |lines: Vec<LineId>| {
        lines.into_iter().map(|it| i64::from(award(world, it, score).max(0))).collect_vec()
    };
    let sum = i64::from(world[score].start)
        + points(others).iter().sum::<i64>()
        + points(endings).into_iter().max().unwrap_or(0);
    let help = if sum > i64::from(top) {
        format!("the awards come to {sum}; raise the top, or give fewer points")
    } else {
        "some award can be had more than once; let it need a flag that it sets".into()
    };
    let message = format!("play can earn more than the {top} that {name} can hold");
    let found = Diagnostic::new(&SCORE_OVERFLOW, world[score].name, message).subject(name);
    Some(
        found
            .related(world.syntax(line).span, "these points are lost")
            .help(help)
            .witness(play.commands),
    )
}
