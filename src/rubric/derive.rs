//! One short test for each line of a rubric that the world can exercise.

use std::rc::Rc;

use itertools::Itertools;

use super::examiner::words;
use super::walks::{self, Move, Walk};
use super::{Check, End, Examiner, Expectation, Probe, Run, Test, texts};
use crate::check::{Options, solve};
use crate::error::Error;
use crate::play::Game;
use crate::world::{Destination, ObjectId, Place, Trigger, World};

/// Candidates that are tried for one check, before the world is taken to have none.
const MOST_TRIES: usize = 40;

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
    let look = sound(1, &mut rubric.look());
    let take = sound(1, &mut rubric.errands().map(|it| rubric.take(&it)));
    let drop = sound(1, &mut rubric.errands().map(|it| rubric.drop(&it)));
    let inventory = [
        sound(1, &mut rubric.starting_inventory()),
        sound(1, &mut rubric.errands().map(|it| rubric.inventory(&it))),
    ]
    .concat();
    let verbs = [&look, &inventory, &drop].into_iter().flatten().map(|it| it.any_of[0].clone());
    let verbs = verbs.filter(|it| matches!(it.expectation, Expectation::Shows { .. })).collect();
    let motions = rubric.first_visits().unique_by(|it| it.to.commands.last());
    let motions = motions.map(|it| rubric.arrival(it)).collect();
    let synonyms = [motions, verbs].map(|probes| sound(3, &mut rubric.synonyms(probes))).concat();
    let tests = [
        ("moving", sound(3, &mut rubric.moving())),
        ("refused-move", sound(1, &mut rubric.refused_move())),
        ("short-descriptions", sound(2, &mut rubric.short_descriptions())),
        ("look", look),
        ("objects", sound(1, &mut rubric.objects())),
        ("take", take),
        ("drop", drop),
        ("inventory", inventory),
        ("synonyms", synonyms),
        ("locked-passage", sound(1, &mut rubric.locked_passage())),
        ("unlocked-passage", sound(1, &mut rubric.unlocked_passage())),
        ("forced", sound(2, &mut rubric.forced())),
        ("wildcard", sound(1, &mut rubric.wildcard())),
        ("ending", sound(1, &mut rubric.ending())),
    ];
    let tests = tests.into_iter().filter(|(_, checks)| !checks.is_empty());
    Ok(tests.map(|(name, checks)| Test { name, checks }).collect())
}

/// Whether our own game passes, and there is something to see. Texts that contain each other can
/// spoil a check.
fn is_sound(checks: &[Check], own_game: &mut Examiner) -> bool {
    let mut probes = checks.iter().flat_map(|check| check.any_of.iter().chain(&check.control));
    probes.all(|probe| {
        let text = match &probe.expectation {
            Expectation::Shows { texts, .. } => &texts[0],
            Expectation::Hides { text, .. } => text,
            _ => return true,
        };
        !words(text).trim().is_empty() && own_game.probe(probe).is_ok()
    })
}

/// Of the last command of `walk`.
fn probe(walk: &Walk, expectation: Expectation) -> Probe {
    Probe { commands: walk.commands.clone(), from: walk.commands.len().checked_sub(1), expectation }
}

fn always(probe: Probe) -> Check {
    Check { any_of: vec![probe], control: None }
}

fn given(control: &Probe, probe: Probe) -> Check {
    Check { any_of: vec![probe], control: Some(control.clone()) }
}

/// An object, the walk to where it lies, and that walk gone on: with it taken, and then elsewhere.
struct Errand {
    object: ObjectId,
    there: Rc<Walk>,
    taken: Rc<Walk>,
    away: Rc<Walk>,
}

struct Rubric<'w> {
    world: &'w World,
    start: Rc<Walk>,
    moves: Vec<Move>,
}

impl Rubric<'_> {
    fn asking(&self, walk: &Walk, typed: &str, expectation: Expectation) -> Probe {
        probe(&walk.then(self.world, typed), expectation)
    }

    /// The room that a move enters first.
    fn arrival(&self, it: &Move) -> Probe {
        let view = &it.views[0];
        let text = if view.in_full { texts::description } else { texts::either_description };
        probe(&it.to, text(self.world, view.room))
    }

    fn first_visits(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().filter(|it| it.is_plain && it.views[0].in_full)
    }

    /// One plain move further on, if there is one.
    fn onward(&self, walk: &Rc<Walk>) -> Rc<Walk> {
        let plain = walks::moves_from(self.world, walk).into_iter().find(|it| it.is_plain);
        plain.map_or_else(|| Rc::clone(walk), |it| it.to)
    }

    fn moving(&self) -> impl Iterator<Item = Vec<Check>> {
        let opening = probe(&self.start, texts::description(self.world, self.start.room()));
        let mut moves = self.first_visits().unique_by(|it| it.to.room()).take(12).collect_vec();
        // The nearest, and then some that take several moves.
        if let Some((_, further)) = moves.split_first_mut() {
            further.reverse();
        }
        moves.into_iter().map(move |it| vec![always(opening.clone()), always(self.arrival(it))])
    }

    fn refused_move(&self) -> impl Iterator<Item = Vec<Check>> {
        self.first_visits().filter_map(|it| {
            let mut lines = self.world.lines_in(it.from.room());
            lines.all(|line| self.world[line].trigger != Trigger::Otherwise).then_some(())?;
            let refused = it.from.then(self.world, it.from.idle_direction(self.world)?);
            let there = texts::description(self.world, it.to.room());
            Some(vec![
                always(probe(&refused, Expectation::AnyAnswer)),
                always(self.asking(&refused, it.to.commands.last()?, there)),
            ])
        })
    }

    fn short_descriptions(&self) -> impl Iterator<Item = Vec<Check>> {
        let revisits = self.moves.iter().filter(|it| it.is_plain && !it.views[0].in_full);
        revisits.unique_by(|it| it.to.room()).map(|it| {
            let long = texts::description(self.world, it.to.room());
            let short = texts::short_description(self.world, it.to.room());
            vec![always(probe(&it.to, long.reversed())), always(probe(&it.to, short))]
        })
    }

    fn look(&self) -> impl Iterator<Item = Vec<Check>> {
        self.first_visits().map(|it| &it.to).chain([&self.start]).map(|walk| {
            vec![always(self.asking(walk, "LOOK", texts::description(self.world, walk.room())))]
        })
    }

    /// Each object that can be walked to, nearest first.
    fn finds(&self) -> impl Iterator<Item = (ObjectId, &Rc<Walk>)> {
        let stops = self.moves.iter().map(|it| &it.to).filter(|it| it.state.ending().is_none());
        let finds = [&self.start].into_iter().chain(stops).flat_map(|walk| {
            walk.state.objects_at(Place::In(walk.room())).into_iter().map(move |it| (it, walk))
        });
        // The room's own text would be taken for the object's.
        finds.unique_by(|find| find.0).filter(|&(object, walk)| {
            let room = words(&self.world.description(walk.room()));
            !room.contains(&words(&self.world.object_description(object)))
        })
    }

    fn objects(&self) -> impl Iterator<Item = Vec<Check>> {
        let finds = self.finds().take(MOST_TRIES).sorted_by_key(|it| it.1.commands.is_empty());
        finds.map(|(object, walk)| {
            let lying = texts::lying(self.world, object);
            let mut checks = vec![always(probe(walk, lying.clone()))];
            // An opening shows nothing that printing the files would not.
            checks
                .extend(walk.commands.is_empty().then(|| always(self.asking(walk, "LOOK", lying))));
            checks
        })
    }

    fn errands(&self) -> impl Iterator<Item = Errand> {
        self.finds().filter_map(|(object, there)| {
            let taken = Rc::new(there.handling(self.world, "TAKE", object));
            let is_quiet = taken.state.holds(object) && taken.room() == there.room();
            let away = (is_quiet && taken.state.ending().is_none()).then(|| self.onward(&taken))?;
            Some(Errand { object, there: Rc::clone(there), taken, away })
        })
    }

    fn is_lying(&self, walk: &Walk, object: ObjectId) -> Probe {
        self.asking(walk, "LOOK", texts::lying(self.world, object))
    }

    fn is_not_lying(&self, walk: &Walk, object: ObjectId) -> Probe {
        self.asking(walk, "LOOK", texts::lying(self.world, object).reversed())
    }

    fn is_carried(&self, walk: &Walk, object: ObjectId) -> Probe {
        self.asking(walk, "INVENTORY", texts::carried(self.world, object))
    }

    /// Some interpreters describe the room after every command, so not where the object lies.
    fn is_not_carried(&self, walk: &Walk, object: ObjectId) -> Option<Probe> {
        let hidden = texts::carried(self.world, object).reversed();
        (walk.state.place(object) != Place::In(walk.room()))
            .then(|| self.asking(walk, "INVENTORY", hidden))
    }

    /// A walk to some room where the object of `errand` is not.
    fn without(&self, errand: &Errand) -> Rc<Walk> {
        if errand.there.commands.is_empty() {
            self.onward(&self.start)
        } else {
            Rc::clone(&self.start)
        }
    }

    fn take(&self, errand: &Errand) -> Vec<Check> {
        let Errand { object, ref there, ref taken, ref away } = *errand;
        let (carried, dropped) =
            (self.is_carried(away, object), away.handling(self.world, "DROP", object));
        let mut checks = vec![
            given(&self.is_lying(there, object), self.is_not_lying(taken, object)),
            Check { any_of: vec![carried.clone(), self.is_lying(&dropped, object)], control: None },
        ];
        let afar = self.without(errand);
        let reached_for = afar.handling(self.world, "TAKE", object);
        if afar.room() != there.room() {
            // An inventory that lists everything is not TAKE's fault.
            let probes =
                self.is_not_carried(&afar, object).zip(self.is_not_carried(&reached_for, object));
            checks.extend(probes.map(|(control, probe)| given(&control, probe)));
        }
        checks
    }

    fn drop(&self, errand: &Errand) -> Vec<Check> {
        let Errand { object, ref there, ref away, .. } = *errand;
        let dropped = Rc::new(away.handling(self.world, "DROP", object));
        let mut checks =
            vec![given(&self.is_lying(there, object), self.is_lying(&dropped, object))];
        let left = self.is_not_carried(&self.onward(&dropped), object);
        checks.extend(left.map(|left| given(&self.is_carried(away, object), left)));
        checks
    }

    fn starting_inventory(&self) -> impl Iterator<Item = Vec<Check>> {
        let held = self.start.state.objects_at(Place::Held).into_iter();
        held.map(|object| vec![always(self.is_carried(&self.start, object))])
    }

    fn inventory(&self, errand: &Errand) -> Vec<Check> {
        let mut checks = vec![always(self.is_carried(&errand.away, errand.object))];
        // With something in hand from the start, a broken TAKE need not cost this test.
        if self.starting_inventory().next().is_some() {
            checks[0].control = Some(self.is_not_lying(&errand.taken, errand.object));
        }
        checks.extend(self.is_not_carried(&self.without(errand), errand.object).map(always));
        checks
    }

    /// Each probe again, with a synonym for one of its words.
    fn synonyms(&self, probes: Vec<Probe>) -> impl Iterator<Item = Vec<Check>> {
        // An interpreter may know the abbreviations without reading the file, so those come last.
        let synonyms = self.world.vocabulary.synonyms().sorted_by_key(|it| (it.0.len() <= 2, *it));
        synonyms.filter_map(move |(word, meaning)| {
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

    fn locked_passage(&self) -> impl Iterator<Item = Vec<Check>> {
        self.moves
            .iter()
            .filter_map(|it| {
                let Destination::Room(behind) = self.world[*it.locked.first()?].destination else {
                    return None;
                };
                it.views.first().filter(|view| view.room != behind)?;
                let shut = probe(&it.to, texts::description(self.world, behind).reversed());
                Some(vec![always(shut), always(self.arrival(it))])
            })
            .chain(self.locked_without_fallback())
    }

    /// A door whose word has no other line, so that trying it is a refused move.
    fn locked_without_fallback(&self) -> impl Iterator<Item = Vec<Check>> {
        let world = self.world;
        let stops = [&self.start].into_iter().chain(self.moves.iter().map(|it| &it.to));
        let stops = stops.filter(|it| it.state.ending().is_none()).unique_by(|it| it.room());
        stops.flat_map(move |walk| {
            let shut = world
                .own_lines(walk.room())
                .filter(|&it| !walk.state.meets(world, &world[it].needs));
            shut.filter_map(move |line| match (world[line].trigger, world[line].destination) {
                (Trigger::Phrase(word), Destination::Room(behind)) => {
                    let tried = walk.then(world, world.vocabulary.text(word));
                    let shut = probe(&tried, texts::description(world, behind).reversed());
                    Some(vec![always(shut), always(probe(&tried, Expectation::AnyAnswer))])
                }
                _ => None,
            })
        })
    }

    fn unlocked_passage(&self) -> impl Iterator<Item = Vec<Check>> {
        let opens = |it: &&Move| {
            !self.world[it.fired[0]].needs.is_empty()
                && it.views.first().is_some_and(|it| it.in_full)
        };
        self.moves.iter().filter(opens).map(|it| vec![always(self.arrival(it))])
    }

    fn forced(&self) -> impl Iterator<Item = Vec<Check>> {
        let is_forced = |it: &&Move| it.views.len() > 1 && it.to.state.ending().is_none();
        // Where a door or a `*` leads into the passage, only what follows is FORCED's doing.
        let passages = self.moves.iter().filter(is_forced).unique_by(|it| it.views[0].room);
        passages.map(|it| {
            let beyond = probe(&it.to, texts::either_description(self.world, it.to.room()));
            vec![given(&self.arrival(it), beyond)]
        })
    }

    fn wildcard(&self) -> impl Iterator<Item = Vec<Check>> {
        let is_caught = |it: &&Move| {
            self.world[it.fired[0]].trigger == Trigger::Otherwise && !it.views.is_empty()
        };
        self.moves.iter().filter(is_caught).map(|it| {
            // In a program that does not quit, the words that follow QUIT set off the `*` as well.
            let caught = self.arrival(it);
            let from_before = caught.from.and_then(|from| from.checked_sub(1));
            let wider = from_before.map(|from| Probe { from: Some(from), ..caught.clone() });
            vec![Check { any_of: [caught].into_iter().chain(wider).collect(), control: None }]
        })
    }

    /// QUIT, and an ending of the world's own if it has one.
    fn ending(&self) -> impl Iterator<Item = Vec<Check>> {
        let world = self.world;
        let ended = self.moves.iter().map(|it| Walk::clone(&it.to));
        let solved = std::iter::once_with(move || {
            let solution = solve(world, &Options { budget: 0, ..Options::default() });
            let commands = solution.map(|it| it.commands).unwrap_or_default();
            commands.iter().fold(Walk::clone(&self.start), |walk, typed| walk.then(world, typed))
        });
        let endings =
            ended.chain(solved).filter(|walk| walk.state.ending().is_some()).map(|walk| {
                let mut on = walk.clone();
                on.commands.push("LOOK".into());
                let over = probe(&on, texts::description(world, walk.room()).reversed());
                vec![always(probe(&walk, Expectation::CleanEnd)), always(over)]
            });
        // Printing the files ends cleanly too, so the program must show that it plays.
        let plays = [
            self.first_visits().map(|it| self.arrival(it)).next(),
            self.look().next().map(|it| it[0].any_of[0].clone()),
        ];
        let plays = Check { any_of: plays.into_iter().flatten().collect(), control: None };
        let quits = [plays, always(probe(&self.start, Expectation::CleanEnd))];
        endings.chain([Vec::new()]).map(move |ending| [&quits[..], &ending].concat())
    }
}
