//! The prover against the exhaustive search.

use std::collections::BTreeSet;

use super::oracle::{Clock, Oracle, Prompt};
use super::small_story::{small_story, small_story_with_kinds, small_story_with_shorthand};
use super::small_world::{SmallWorld, small_world};
use crate::check::{Proof, Traps};
use crate::game::{Action, Event};
use crate::prove::{Budget, Detail, Goal, Lateness, Mark, Prover, Search};
use crate::transcript::{self, Coverage};
use crate::world::{Destination, LineId, Name, RoomId, Trigger, World};
use crate::{Ending, Game, Options, Report, Verdict};

/// Each search by itself, and all together; each with whether the bounds on locks and keys go first.
const LINE_UPS: [(&[Search], bool); 10] = [
    (&Search::ALL, true),
    (&[Search::Zones], false),
    (&[Search::List], false),
    (&[Search::Symbolic], false),
    (&[Search::Plan, Search::Hunt, Search::Symbolic], false),
    (&[Search::Relax, Search::Plan, Search::Tour], false),
    (&[Search::Track], false),
    (&[Search::Explore], false),
    (HUNT, false),
    (TIDY, false),
];
const HUNT: &[Search] = &[Search::Plan, Search::Hunt];

const TIDY: &[Search] = &[Search::Plan, Search::Tidy];

/// What became of one world.
#[cfg_attr(not(test), allow(dead_code, reason = "the fuzz target keeps no count"))]
#[derive(Default)]
pub(super) struct Comparison {
    pub(super) is_winnable: bool,
    pub(super) has_trap: bool,
    /// The hunt alone found one.
    pub(super) is_hunted: bool,
    /// Tidying up alone proved that there is none.
    pub(super) is_tidied: bool,
    pub(super) leaves_behind: bool,
    /// Somebody was proved safe unless an allowed clock runs out.
    pub(super) excuses_a_clock: bool,
}

/// A fuzzer learns from many runs, so each gets a small world and a small budget.
const MOST_FUZZED_PROMPTS: usize = 64;
const FUZZED_BUDGET: u64 = 64;

/// On the small world that `bytes` describe, whatever one line-up of searches claims is what the
/// exhaustive search finds. The first bytes choose the kind of world, the line-up and the budget.
pub fn prover(bytes: &[u8]) {
    let Some((&[kind, line_up, budget], bytes)) = bytes.split_first_chunk() else { return };
    let generators = [small_world, small_story, small_story_with_kinds, small_story_with_shorthand];
    let small = generators[usize::from(kind) % generators.len()](bytes);
    let (world, options) = parsed(&small);
    if let Some(case) = Case::new(&small, &world, &options, MOST_FUZZED_PROMPTS) {
        let line_up = LINE_UPS[usize::from(line_up) % LINE_UPS.len()];
        case.assert_sound(line_up, kind >= 128, FUZZED_BUDGET * u64::from(budget));
    }
}

struct Case<'a> {
    world: &'a World,
    goal: Goal,
    oracle: Oracle<'a>,
    shown: String,
}

pub(super) fn parsed(small: &SmallWorld) -> (World, Options) {
    let world = World::parse("small", &small.rooms, &small.objects, &small.synonyms);
    // Where there is a goal, now and then there are two.
    let has_second = small.goal.is_some() && small.rooms.len().is_multiple_of(3);
    let second = world.places().last().filter(|_| has_second);
    let further_goals = Vec::from_iter(second.map(|room| world.room_id(room).into()));
    (world, Options { goal: small.goal.clone(), further_goals, ..Options::default() })
}

/// The verdict, every finding, every witness and the shortest length are those of the exhaustive search.
#[cfg_attr(not(test), allow(dead_code, reason = "it is too slow for the fuzz target"))]
pub(super) fn compare(small: &SmallWorld, starved: u64) -> Comparison {
    let (world, options) = &parsed(small);
    let Some(case) = Case::new(small, world, options, usize::MAX) else {
        return Comparison::default();
    };
    let has_clock = world.counter_ids().any(|counter| !Clock::all(world, counter).is_empty());
    let (mut is_hunted, mut is_tidied) = (false, false);
    for (line_up @ (searches, _), drops) in itertools::iproduct!(LINE_UPS, [false, true]) {
        let is_exact = searches.contains(&Search::List)
            || (searches.contains(&Search::Symbolic) && case.oracle.loops.is_empty() && !has_clock)
            || (searches.contains(&Search::Zones) && !world.is_story());
        let budget = match searches {
            _ if searches == Search::ALL => Budget::DEFAULT,
            // By itself an exact search gets only its part of the budget, and must not run out.
            _ if is_exact => 20 * Budget::DEFAULT,
            TIDY => 2_000_000,
            _ => 200_000,
        };
        let proof = case.assert_sound(line_up, drops, budget);
        is_tidied |= searches == TIDY && !drops && proof.traps() == Some(Traps::None);
        is_hunted |= searches == HUNT && !drops && !proof.findings.traps.is_empty();
        assert!(
            !is_exact || proof.open_questions().is_empty(),
            "{:?} by {searches:?}, drops {drops}, {}",
            proof.open_questions(),
            case.shown
        );
    }
    // Starved of budget, it may give up but never errs.
    case.assert_sound(LINE_UPS[0], false, starved);
    case.assert_shortest_win(options);
    case.assert_toured();
    case.assert_counted();
    let report = crate::check(world, options).expect(&case.shown);
    super::assert_printable(&report.to_string());
    case.assert_true_conclusion(&report);
    let is_winnable = case.oracle.shortest_win().is_some();
    Comparison {
        is_winnable,
        has_trap: !case.oracle.traps(false).is_empty(),
        is_hunted,
        is_tidied,
        leaves_behind: !report.proof.left_behind().is_empty(),
        excuses_a_clock: report.conclusion().contains("runs out"),
    }
}

impl<'a> Case<'a> {
    fn new(
        small: &SmallWorld,
        world: &'a World,
        options: &Options,
        most_prompts: usize,
    ) -> Option<Self> {
        // A choice of needs that can never hold is an error, and may cost the only WIN line.
        let goal = options.goal_in(world).ok().flatten();
        assert!(goal.is_some() || world.has_errors(), "there is no WIN line");
        let goal = goal?;
        let (start, rooms) = (world.start.expect("there are rooms"), goal.rooms.iter().copied());
        let oracle = Oracle::new(world, start, rooms.collect(), most_prompts)?;
        let SmallWorld { rooms, objects, synonyms, .. } = small;
        let shown = format!("goal {:?} in\n{rooms}\n==\n{objects}==\n{synonyms}", small.goal);
        Some(Self { world, goal, oracle, shown })
    }

    fn verdict(&self) -> Verdict {
        if self.oracle.shortest_win().is_some() { Verdict::Winnable } else { Verdict::Unwinnable }
    }

    /// Whatever is claimed is true.
    fn assert_sound(&self, searches: (&[Search], bool), drops: bool, budget: u64) -> Proof {
        let (world, oracle) = (self.world, &self.oracle);
        let shown = &format!("{searches:?}, drops {drops}, budget {budget}, {}", self.shown);
        let mut prover = Prover::new(world, self.goal.clone(), Detail::WhatChanges);
        (prover.searches, prover.uses_lock_bounds) = searches;
        let proof = Proof::by(&prover, true, drops, &mut Budget::new(budget));
        assert!([self.verdict(), Verdict::Undecided].contains(&proof.verdict()), "{shown}");
        if let Ok(win) = prover.first_win(0, &mut Budget::new(budget)) {
            assert_eq!(win.is_some(), self.verdict() == Verdict::Winnable, "{shown}");
        }
        assert!(!prover.is_faulty(), "{shown}");
        let rooms = world.places().map(|it| (Mark::Entered(it), oracle.entered.contains(&it)));
        let objects = world.object_ids().map(|it| (Mark::Held(it), oracle.held.contains(&it)));
        let loops = world.line_ids().map(|it| (Mark::Looped(it), oracle.loops.contains(&it)));
        let endings =
            world.line_ids().filter(|&line| matches!(world[line].destination, Destination::End(_)));
        for (mark, is_made) in rooms
            .chain(objects)
            .chain(loops)
            .chain(endings.map(|it| (Mark::Fired(it), oracle.fired.contains(&it))))
        {
            assert!(
                if is_made { !proof.rules_out(mark) } else { !proof.reaches(mark) },
                "{mark:?}, {shown}"
            );
            assert!(
                !proof.open_questions().is_empty() || proof.reaches(mark) == is_made,
                "{mark:?}, {shown}"
            );
        }
        for commands in proof.findings.loops.iter().filter_map(|runaway| runaway.commands.as_ref())
        {
            assert!(
                commands.is_empty() || played(world, commands).read().contains("never ends"),
                "{shown}"
            );
        }
        self.assert_true_traps(&proof, drops, shown);
        proof
    }

    fn assert_true_traps(&self, proof: &Proof, drops: bool, shown: &str) {
        let (world, oracle, findings) = (self.world, &self.oracle, &proof.findings);
        let prompt = |commands: &[String]| Prompt::of(world, played(world, commands).state());
        for trap in &findings.traps {
            let (commands, mut typed, mut before) = (&trap.witness.commands, 0, prompt(&[]));
            for (step, action) in trap.witness.steps() {
                before = prompt(&commands[..typed]);
                let is_careless = action.is_drop() && !before.has_full_hands(world);
                let may_be_careless = oracle.counts_drops(drops)
                    || (findings.excuses_drops && !findings.has_every_trap);
                assert!(!is_careless || may_be_careless, "{commands:?}, {shown}");
                typed += step.len();
            }
            assert!(!oracle.can_win_from(&prompt(commands)), "{commands:?}, {shown}");
            assert!(trap.is_exact || !findings.has_every_trap, "{commands:?}, {shown}");
            assert!(!trap.is_exact || oracle.can_win_from(&before), "{commands:?}, {shown}");
        }
        let real = oracle.traps(drops);
        assert!(proof.traps() != Some(Traps::None) || real.is_empty(), "{real:?}, {shown}");
        if findings.has_every_trap {
            // Letting a turn pass is one trap, by whichever idle command.
            let identity = |(action, room): (Action, RoomId)| match action {
                Action::Fire(line)
                    if !world.is_story()
                        || matches!(world[line].destination, Destination::Room(_)) =>
                {
                    Some((action, None))
                }
                _ => (!world.is_story()).then_some((action, Some(room))),
            };
            let by_word = |(action, room): (Action, _)| {
                (action.line().map(|it| (world[it].owner, world[it].trigger)), room)
            };
            let words = |moves: &mut dyn Iterator<Item = (Action, RoomId)>| -> BTreeSet<_> {
                moves.filter_map(identity).map(by_word).collect()
            };
            let found = words(&mut findings.traps.iter().map(|it| (it.action(), it.room())));
            assert!(found.is_subset(&words(&mut real.into_iter())), "{found:?}, {shown}");
            // A timer's one finding stands for every move that only leaves too little time.
            let (mut run_out, mut deadlines) = (Vec::new(), Vec::new());
            for timer in findings.traps.iter().filter_map(|it| it.cause.timer) {
                match timer {
                    (Name::Counter(it), Lateness::RunsOut) => run_out.push(it),
                    (Name::Counter(it), Lateness::Deadline(_)) => deadlines.push(it),
                    _ => {}
                }
            }
            let own = words(&mut oracle.traps_apart_from(&run_out, &deadlines, drops).into_iter());
            assert!(own.is_subset(&found), "{own:?}, {found:?}, {shown}");
        }
    }

    /// What `check` says by default of who can get stuck is decided, and true.
    fn assert_true_conclusion(&self, report: &Report) {
        let (world, oracle) = (self.world, &self.oracle);
        let shown = &format!("{}, {}", report.conclusion(), self.shown);
        let Some(search) = &report.search else { return };
        let allowed = report.proof.findings.traps.iter().filter_map(|trap| match trap.run_out() {
            Some(Name::Counter(counter)) => Some(Clock::all(world, counter)),
            _ => None,
        });
        let clocks: Vec<Clock> = allowed.flatten().collect();
        for (claim, drops) in [(search.careful_traps, false), (search.other_traps, true)] {
            let is_free = oracle.traps(drops).is_empty();
            match claim {
                Traps::None => assert!(
                    is_free || clocks.iter().any(|&clock| oracle.is_safe_but_for(clock, drops)),
                    "drops {drops}, {shown}"
                ),
                Traps::Found => assert!(!is_free, "drops {drops}, {shown}"),
                Traps::Undecided => panic!("undecided with drops {drops}, {shown}"),
            }
        }
        assert_eq!(
            report.proof.traps() == Some(Traps::None),
            oracle.traps(true).is_empty(),
            "{shown}"
        );
        for witness in report.proof.left_behind().iter().map(|it| &it.trap.witness) {
            let end = Prompt::of(world, played(world, &witness.commands).state());
            assert!(
                witness.actions().any(Action::is_drop) && !oracle.can_win_from(&end),
                "{shown}"
            );
        }
    }

    fn assert_shortest_win(&self, options: &Options) {
        let (shown, shortest) = (&self.shown, self.oracle.shortest_win());
        let solution = crate::solve(self.world, options).expect(shown);
        assert_eq!(solution.verdict, self.verdict(), "{shown}");
        if solution.optimal || !solution.commands.iter().any(|typed| typed == "RPSLS") {
            assert_eq!(solution.optimal.then_some(solution.commands.len()), shortest, "{shown}");
        }
        if let Some(last) = solution.commands.len().checked_sub(1) {
            let mut game = played(self.world, &solution.commands[..last]);
            game.enter(&solution.commands[last]);
            let enters_goal = |event: &_| matches!(event, Event::Entered(view) if self.goal.rooms.contains(&view.room));
            assert!(
                game.events.iter().any(enters_goal) || game.ending() == Some(Ending::Won),
                "{:?}, {shown}",
                solution.commands
            );
        }
    }

    /// What is said of the score rests on this.
    fn assert_counted(&self) {
        for counter in self.world.counter_ids() {
            for value in self.world[counter].low..=self.world[counter].high {
                let play = Prover::count_to(self.world, counter, value, &mut Budget::new(200_000));
                let is_counted = self.oracle.counted.contains(&(counter, value));
                assert!(
                    play.is_err() || play.is_ok_and(|it| it.is_some() == is_counted),
                    "{counter:?} at {value}, {}",
                    self.shown
                );
            }
        }
    }

    /// Generated transcripts show every line that can fire. A remark may show in passing too.
    fn assert_toured(&self) {
        let (world, mut coverage) = (self.world, Coverage::new(self.world));
        if transcript::generate(world, &mut coverage).is_ok() {
            let is_shown =
                |line: LineId| matches!(world[line].trigger, Trigger::Remark | Trigger::Dark);
            let span = |line: LineId| world.syntax(line).span;
            let fired = self.oracle.fired.iter().filter(|&&it| !world.is_standard(it));
            let fired: BTreeSet<_> = fired.map(|&it| span(it)).collect();
            let covered = coverage.written_lines().into_iter().filter(|&it| {
                coverage.has_line(it) && (!is_shown(it) || fired.contains(&span(it)))
            });
            assert_eq!(covered.map(span).collect::<BTreeSet<_>>(), fired, "{}", self.shown);
        }
    }
}

fn played<'w>(world: &'w World, commands: &[String]) -> Game<'w> {
    let mut game = Game::new(world, &Options::default()).expect("a witness starts at a prompt");
    commands.iter().for_each(|command| game.enter(command));
    game
}
