//! A SCORE whose top is not the most that play can earn.

use super::retelling::shown_by;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::game::Event;
use crate::prove::{Budget, Prover, Witness};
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

pub(super) static SCORE_OUT_OF_REACH: Lint = Lint {
    code: "score-out-of-reach",
    severity: Severity::Warning,
    about: "It is proved that no play brings SCORE to the top of its range. SCORE shows that top, so a \
        player will go on looking for points that are not there. Lower the top, or add the missing award.",
    bad: Example::rooms(
        "[story]\ncounter: SCORE 0..3\n\n1\nHall\nA bare hall.\n-----\nHUM: /!SUNG +SUNG SCORE+=1\nOUT: WIN SCORE+=1\n",
    ),
    good: SCORE_OVERFLOW.good,
    ..Lint::PLAIN
};

fn award(world: &World, line: LineId, score: CounterId) -> i32 {
    let points = world[line].effects.iter().map(|effect| match *effect {
        Effect::Add(counter, points) if counter == score => points,
        _ => 0,
    });
    points.fold(0, i32::saturating_add)
}

/// The score of a player who got every award once, and the best ending.
fn sum_of_awards(world: &World, score: CounterId) -> i32 {
    let (endings, others): (Vec<_>, Vec<_>) =
        world.line_ids().partition(|&it| matches!(world[it].destination, Destination::End(_)));
    let points = |line: LineId| award(world, line, score).max(0);
    let best_ending = endings.into_iter().map(points).max().unwrap_or(0);
    others
        .into_iter()
        .map(points)
        .chain([best_ending])
        .fold(world[score].start, i32::saturating_add)
}

/// Where play `is_cut_short` by another fault, points that are out of reach are no news.
pub(super) fn report(world: &World, is_cut_short: bool, budget: &mut Budget) -> Option<Diagnostic> {
    let score = world
        .story
        .score
        .filter(|&score| world.line_ids().any(|it| award(world, it, score) > 0))?;
    let top = world[score].high;
    if let Ok(Some(play)) = budget.share(2, |it| Prover::count_to(world, score, top + 1, it)) {
        return overflow(world, score, &play, budget);
    }
    let is_out_of_reach =
        !is_cut_short && matches!(Prover::count_to(world, score, top, budget), Ok(None));
    is_out_of_reach.then(|| out_of_reach(world, score, budget))
}

fn overflow(
    world: &World,
    score: CounterId,
    play: &Witness,
    budget: &mut Budget,
) -> Option<Diagnostic> {
    let fired = play.last_events.iter().filter_map(Event::line);
    let line = fired.filter(|&line| award(world, line, score) > 0).last()?;
    let (name, top) = (world.spelling(Name::Counter(score)), world[score].high);
    let message = format!("play can earn more than the {top} that {name} can hold");
    let found = Diagnostic::new(&SCORE_OVERFLOW, world[score].name, message)
        .subject(name)
        .related(world.syntax(line).span, "these points are lost")
        .help(how_far_over(world, score, budget));
    Some(shown_by(found, world, play))
}

/// Bisects between what some play earns, and what none does unless an award repeats.
fn how_far_over(world: &World, score: CounterId, budget: &mut Budget) -> String {
    let way_out = "raise the top, or give fewer points";
    let mut earned = world[score].high + 1;
    let mut beyond = sum_of_awards(world, score).saturating_add(1);
    let mut is_earned = |value: i32| {
        budget.share(3, |it| Prover::count_to(world, score, value, it)).map(|play| play.is_some())
    };
    let repeats = if beyond <= earned { Ok(true) } else { is_earned(beyond) };
    if repeats == Ok(true) {
        return "some award can be had more than once; let it need a flag that it sets".into();
    }
    let mut is_proved = repeats.is_ok();
    while beyond - earned > 1 {
        let middle = earned.midpoint(beyond);
        match is_earned(middle) {
            Ok(true) => earned = middle,
            answer => (beyond, is_proved) = (middle, answer.is_ok()),
        }
    }
    match is_proved {
        true => format!("the most that play can earn is {earned}; {way_out}"),
        false => format!("play can earn at least {earned}; {way_out}"),
    }
}

fn out_of_reach(world: &World, score: CounterId, budget: &mut Budget) -> Diagnostic {
    let (name, top) = (world.spelling(Name::Counter(score)), world[score].high);
    let mut lower = (world[score].low..top)
        .rev()
        .map(|value| (value, Prover::count_to(world, score, value, budget)));
    let help = match lower.find(|(_, answer)| !matches!(answer, Ok(None))) {
        Some((most, Ok(_))) => {
            format!("the most that play can earn is {most}; lower the top, or add an award")
        }
        _ => "lower the top, or add an award".into(),
    };
    let message = format!("no play earns all {top} points of {name}");
    Diagnostic::new(&SCORE_OUT_OF_REACH, world[score].name, message).subject(name).help(help)
}
