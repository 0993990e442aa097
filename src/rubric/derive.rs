//! One short test for each line of a rubric that the world can exercise.

use std::rc::Rc;

use itertools::Itertools;

use super::printout::words;
use super::walks::{self, Move, Walk};
use super::{Check, End, Examiner, Expectation, Probe, Run, Test, given, probe, texts};
use crate::check::Options;
use crate::error::Error;
use crate::play::Game;
use crate::world::World;

/// Candidates that are tried for one check, before the world is taken to have none.
pub(super) const MOST_TRIES: usize = 40;
/// How many of the furthest rooms are visited, to tell this world from one that begins alike.
const TOUR: usize = 12;
/// A test can be blocked only by one before it here.
const FOUNDATIONS: [&str; 6] =
    ["moving", "take", "locked-passage", "unlocked-passage", "forced", "wildcard"];

/// What any interpreter shows first.
pub(crate) fn opening(world: &World) -> String {
    world.start.map(|room| world.description(room)).unwrap_or_default()
}

/// Fails if the game cannot start.
pub(crate) fn derive(world: &World) -> Result<Vec<Test>, Error> {
    let (start, moves) = walks::explore(world, Game::opening(world)?.0);
    let own_game = Examiner::new(|typed: &[String]| {
        let mut game = Game::new(world, &Options::default()).expect("it has just started");
        typed.iter().for_each(|line| game.enter(line));
        Run { output: game.read(), end: End::Clean }
    });
    let (rubric, mut own_game) = (Rubric { world, start, moves }, own_game);
    let mut sound = |wanted: usize, candidates: &mut dyn Iterator<Item = Vec<Check>>| {
        let candidates = candidates.take(MOST_TRIES).filter(|it| is_sound(it, &mut own_game));
        candidates.take(wanted).flatten().collect_vec()
    };
    // A further check must not cost a test the use of a further feature.
    let as_plain_as_the_first = |mut checks: Vec<Check>| {
        let plainest = checks.iter().take(2).flat_map(|it| rubric.features(it)).collect_vec();
        let is_known = |feature: &&str| *feature == "moving" || plainest.contains(feature);
        checks.retain(|check| rubric.features(check).iter().all(is_known));
        checks
    };
    let look = sound(1, &mut rubric.look());
    let take = sound(1, &mut rubric.errands().map(|it| rubric.take(&it)));
    let drop = [
        sound(1, &mut rubric.errands().map(|it| rubric.drop(&it))),
        sound(1, &mut rubric.starting_drop()),
    ]
    .concat();
    let inventory = [
        sound(1, &mut rubric.starting_inventory()),
        sound(1, &mut rubric.errands().map(|it| rubric.inventory(&it))),
    ]
    .concat();
    let verbs = [&look, &inventory, &drop].into_iter().flatten().map(|it| it.any_of[0].clone());
    let verbs = verbs.filter(|it| matches!(it.expectation, Expectation::Shows { .. })).collect();
    let motions = rubric.first_visits().unique_by(|it| it.to.commands.last());
    let motions = motions.map(|it| rubric.arrival(it)).collect();
    let synonyms = [
        as_plain_as_the_first(sound(3, &mut rubric.synonyms(motions, false))),
        sound(3, &mut rubric.synonyms(verbs, false)),
        sound(1, &mut rubric.synonyms(rubric.handlings(), true)),
    ]
    .concat();
    let moving = as_plain_as_the_first(sound(3, &mut rubric.moving()));
    let moving = [moving, sound(TOUR, &mut rubric.tour())].concat();
    let refusals = [sound(1, &mut rubric.refused_move()), sound(TOUR, &mut rubric.dead_ends())];
    let locked = sound(1, &mut rubric.locked_passage());
    let unlocked = sound(1, &mut rubric.unlocked_passage());
    let forced = [
        sound(2, &mut rubric.forced()),
        sound(1, &mut rubric.forced_past_a_lock(&locked)),
        sound(1, &mut rubric.forced_with_a_key(&unlocked)),
    ];
    let tests = [
        ("moving", moving),
        ("refused-move", refusals.concat()),
        ("short-descriptions", as_plain_as_the_first(sound(2, &mut rubric.short_descriptions()))),
        ("look", look),
        ("objects", sound(1, &mut rubric.objects())),
        ("take", take),
        ("drop", drop),
        ("inventory", inventory),
        ("synonyms", synonyms),
        ("locked-passage", locked),
        ("unlocked-passage", unlocked),
        ("forced", forced.concat()),
        ("wildcard", sound(1, &mut rubric.wildcard())),
        ("ending", sound(1, &mut rubric.ending())),
    ];
    let tests = tests.into_iter().filter(|(_, checks)| !checks.is_empty());
    Ok(tests.map(|(name, checks)| rubric.test(name, checks)).collect())
}

/// Whether our own game passes, and there is something to see. Texts that contain each other can
/// spoil a check.
fn is_sound(checks: &[Check], own_game: &mut Examiner) -> bool {
    let mut probes = checks.iter().flat_map(|check| check.any_of.iter().chain(&check.controls));
    probes.all(|probe| {
        let text = match &probe.expectation {
            Expectation::Shows { texts, .. } => &texts[0],
            Expectation::Hides { text, .. } => text,
            _ => return true,
        };
        !words(text).trim().is_empty() && own_game.probe(probe).is_ok()
    })
}

pub(super) struct Rubric<'w> {
    pub(super) world: &'w World,
    pub(super) start: Rc<Walk>,
    pub(super) moves: Vec<Move>,
}

impl Rubric<'_> {
    fn features(&self, check: &Check) -> Vec<&'static str> {
        walks::features(self.world, &self.start, &check.any_of[0].commands)
    }

    fn test(&self, name: &'static str, mut checks: Vec<Check>) -> Test {
        for check in &mut checks {
            let (used, earlier) = (self.features(check), FOUNDATIONS.into_iter());
            check.relies_on =
                earlier.take_while(|it| *it != name).filter(|it| used.contains(it)).collect();
        }
        Test { name, checks }
    }
    pub(super) fn asking(&self, walk: &Walk, typed: &str, expectation: Expectation) -> Probe {
        probe(&walk.then(self.world, typed), expectation)
    }

    /// The room that a move enters first.
    pub(super) fn arrival(&self, it: &Move) -> Probe {
        let view = &it.views[0];
        let text = if view.in_full { texts::description } else { texts::either_description };
        probe(&it.to, text(self.world, view.room))
    }

    pub(super) fn first_visits(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().filter(|it| it.is_plain && it.views[0].in_full)
    }

    /// One plain move further on, if there is one.
    pub(super) fn onward(&self, walk: &Rc<Walk>) -> Rc<Walk> {
        let plain = walks::moves_from(self.world, walk).into_iter().find(|it| it.is_plain);
        plain.map_or_else(|| Rc::clone(walk), |it| it.to)
    }

    /// Each probe again, with a synonym for one of its verbs, or else for one of its nouns.
    fn synonyms(&self, probes: Vec<Probe>, of_nouns: bool) -> impl Iterator<Item = Vec<Check>> {
        // An interpreter may know the abbreviations without reading the file, so those come last.
        let synonyms = self.world.vocabulary.synonyms().sorted_by_key(|it| (it.0.len() <= 2, *it));
        synonyms.filter_map(move |(word, meaning)| {
            (self.world.vocabulary.object(meaning).is_some() == of_nouns).then_some(())?;
            let reworded = |command: &String| {
                command.split(' ').map(|it| if it == meaning { word } else { it }).join(" ")
            };
            let uses_it = |probe: &&Probe| {
                let is_moving = |command: &String| !command.contains(' ');
                let (last, earlier) = probe.commands.split_last().expect("it probes a command");
                earlier
                    .iter()
                    .filter(|it| !is_moving(it))
                    .chain([last])
                    .any(|it| reworded(it) != *it)
            };
            let plain = probes.iter().find(uses_it)?;
            let commands = plain.commands.iter().map(reworded).collect();
            Some(vec![given(plain, Probe { commands, ..plain.clone() })])
        })
    }
}
