//! HINT.

use advc::{Game, Options};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::harness::{Folder, PROJECT, assert_says, world};

fn pit() -> Folder {
    world(&["1: IN 2; DOWN 3", "2: OUT 1", "3: PLUGH WIN/LAMP; IN 4", "4: OUT 3"], &[("LAMP", "2")])
}

#[test]
fn a_hint_goes_from_a_nudge_to_the_thing_to_the_command() {
    assert!(!pit().answer("hint").contains("lamp"));
    assert_says(pit().answer("hint|hint"), "a lamp, at \"Room 2\"");
    assert_eq!(pit().answer("hint|hint|hint"), "Type: IN");
    assert!(!pit().answer("in|take lamp|out|down|hint|hint").contains("PLUGH"));
}

#[test]
fn a_lost_game_is_told_how_many_undos_lead_back() {
    assert_says(pit().answer("in|out|down|in|look|out|hint"), "no longer be won. 3 UNDOs");
    assert_says(pit().answer("down|save|restart|in|restore|in|hint"), "2 UNDOs");
}

#[test]
fn a_classic_world_needs_a_goal() {
    let primer = Folder::of("primer");
    assert_says(primer.answer("hint"), "--goal");
    assert_says(primer.run_with("play . --goal 5", "hint\nhint\nhint\n").ok(), "Type: NORTH");
    assert_says(primer.run("play . --goal 99").complains(2), "no room");
}

/// `ADVC_CROWTHER=path/to/CrowtherRooms.txt` adds a course's numbered Crowther.
#[test]
fn hints_alone_win_from_random_states() {
    let ours = [("lighthouse", None, "You have won"), ("mill", Some("16"), "The mill is yours")];
    let ours =
        ours.map(|(name, goal, victory)| (format!("{PROJECT}/worlds/{name}"), goal, victory));
    let crowther = std::env::var("ADVC_CROWTHER").map(|path| (path, Some("77"), "Hall of Fame"));
    for (path, goal, victory) in ours.into_iter().chain(crowther) {
        let world = advc::load(&path).unwrap();
        let mut options = Options::default();
        options.goal = goal.map(String::from);
        let walkthrough = advc::solve(&world, &options).unwrap().commands;
        for seed in 0..12 {
            let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut any = || dice.next_u64() as usize % walkthrough.len();
            options.seed = seed;
            let mut game = Game::new(&world, &options).unwrap();
            walkthrough[..any()].iter().for_each(|command| game.enter(command));
            for _ in 0..150 {
                game.enter(if any() < 2 { "drop all" } else { &walkthrough[any()] });
                if game.ending().is_some() {
                    game.enter("undo");
                }
            }
            for _ in 0..300 {
                if game.ending().is_none() {
                    game.read();
                    game.enter("hint, hint, hint");
                    let said = game.read();
                    game.enter(
                        said.rsplit_once("Type: ").map_or("undo", |(_, command)| command.trim()),
                    );
                }
            }
            assert!(game.read().contains(victory), "{path}, seed {seed}");
        }
    }
}
