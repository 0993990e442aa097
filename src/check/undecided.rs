//! What an author is told when a question stays open.

use itertools::Itertools;

use super::options::Options;
use super::proof::{Proof, Traps, Verdict};
use super::search::TrapSearch;
use crate::diagnostic::{Circumstance, Diagnostic, Example, Lint, Severity};
use crate::prove::{Budget, Doubt, HuntCoverage};
use crate::text::{self, brief, count};
use crate::world::{LineId, Name, World};

const WINNABLE: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nOUT WIN\n");
const MOST_NAMED: usize = 4;

pub(super) static UNDECIDED: Lint = Lint {
    code: "undecided",
    severity: Severity::Warning,
    about: "The prover used up its budget, and the message says which question is still open. \
        What it did report is true. If that question is the traps, the help says what was tried, \
        and which lines are still in doubt and are worth playing through by hand. If it is the win, put a transcript that wins into `tests/`.",
    bad: WINNABLE.when(Circumstance::NoBudget),
    good: WINNABLE,
    ..Lint::PLAIN
};

pub(super) fn report(
    world: &World,
    proof: &Proof,
    search: Option<&TrapSearch>,
    options: &Options,
) -> Option<Diagnostic> {
    let (mut open, start) = (proof.open_questions(), world.room_syntax(world.start?).id);
    let are_drops_undecided = search.is_some_and(TrapSearch::are_drops_undecided);
    open.extend(are_drops_undecided.then_some("whether putting things down can lose the game"));
    if proof.is_faulty {
        let message =
            "advc has a bug: its own checks rejected a play or a proof that its prover found";
        let help = "that was not believed; please report this, with the world's files";
        return Some(Diagnostic::new(&UNDECIDED, start, message).help(help));
    }
    let open = Some(open).filter(|open| !open.is_empty())?;
    let message = format!("the budget ran out before settling {}", text::and_list(open));
    let (findings, mut help) = (proof.unfinished().unwrap_or(&proof.findings), Vec::new());
    let coverage = &findings.coverage;
    if are_drops_undecided || (search.is_some() && !proof.findings.has_every_trap) {
        help.push(tried(world, coverage, proof.traps() == Some(Traps::Undecided)));
        help.extend(in_doubt(world, coverage));
    }
    if are_drops_undecided {
        help.push("`--allow left-behind` asks only about a careful player".into());
    }
    if proof.verdict() == Verdict::Undecided {
        help.push("a transcript in `tests/` that wins would show that it can be".into());
    }
    let more = options.budget.saturating_mul(4).max(Budget::DEFAULT);
    help.push(match coverage.is_thorough() {
        true => format!("`--budget {more}` would hunt further, but seldom finishes such a proof"),
        false => format!("try `--budget {more}`"),
    });
    let found = Diagnostic::new(&UNDECIDED, start, message).label("play starts here");
    Some(help.into_iter().fold(found, Diagnostic::help))
}

fn tried(world: &World, coverage: &HuntCoverage, is_clean: bool) -> String {
    if coverage.plays == 0 {
        return "tried: nothing yet, since the hunt for traps had no turn".into();
    }
    format!(
        "tried: {} through {}, in {} of {}, firing {} of the {} by which a command changes something; {}",
        count(coverage.plays, "play"),
        count(coverage.situations(), "different situation"),
        coverage.rooms(),
        count(world.places().count(), "room"),
        coverage.lines() - coverage.untried_lines().len(),
        count(coverage.lines(), "line"),
        if is_clean { "none could be shown to be lost" } else { "no other trap came to light" }
    )
}

/// The first few, and how many more there are.
fn some_of(items: impl Iterator<Item = String>) -> Option<String> {
    let mut items = items.unique().collect_vec();
    let more = items.split_off(items.len().min(MOST_NAMED)).len();
    items.extend((more > 0).then(|| format!("{more} more")));
    (!items.is_empty()).then(|| text::and_list(items))
}

fn in_doubt(world: &World, coverage: &HuntCoverage) -> impl Iterator<Item = String> {
    let name = |name: Name| brief(world.spelling(name));
    let doubt = |&(line, doubt): &(LineId, Doubt)| {
        let why = match doubt {
            Doubt::TakesAway(it) => format!("takes {} away", name(it)),
            Doubt::Spends(it) => format!("spends {}", name(it)),
            Doubt::ChangesForGood(it) => format!("changes {} for good", name(it)),
            Doubt::OneWay => "leads one way".into(),
        };
        format!("{} ({why})", world.line_title(line))
    };
    let untried = if coverage.plays > 0 { coverage.untried_lines() } else { Vec::new() };
    let astray = coverage.strewn.iter().filter(|it| !coverage.fetched.contains(it));
    let facts = coverage.sticking_point.iter().map(|&need| world.need_words(need)).collect_vec();
    let lists = [
        (
            "in doubt: no way on was found, nor a proof that no play comes there, from",
            Some(text::and_list(facts.iter().take(2 * MOST_NAMED))).filter(|it| !it.is_empty()),
        ),
        ("in doubt: no way back is proved from", some_of(coverage.doubts.iter().map(doubt))),
        (
            "in doubt: it is not proved that a player can always get back",
            some_of(astray.map(|&it| name(Name::Object(it)))),
        ),
        (
            "never fired:",
            some_of(
                untried
                    .iter()
                    .filter(|&&line| !world.is_standard(line))
                    .map(|&line| world.line_title(line)),
            ),
        ),
    ];
    lists.into_iter().filter_map(|(lead, list)| Some(format!("{lead} {}", list?)))
}
