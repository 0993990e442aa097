//! Games with far too many states to list, which only the planner can win.

use crate::harness::{Folder, assert_says, story};

fn assert_is_won(game: &Folder) {
    let solved = game.run("solve . --budget 0");
    assert_says(game.run_with("play . --seed 0", solved.stdout).ok(), "You have won");
}

#[test]
fn thirteen_treasures_are_stored_with_six_hands_and_one_lamp() {
    let hoard = Folder::new()
        .with("rooms.txt", include_str!("../../benches/hoard/rooms.txt"))
        .with("objects.txt", include_str!("../../benches/hoard/objects.txt"));
    assert_is_won(&hoard);
}

/// The relaxed plan swims straight to the pearl, and sees no need for the bell or for its price.
#[test]
fn what_only_a_timer_calls_for_is_found_too() {
    let shore =
        (0..12).map(|at| format!("S{at}: WEST S{}; EAST S{}", (at + 11) % 12, (at + 1) % 12));
    let mut rooms: Vec<String> = shore.collect();
    rooms[0] += "; DIVE: W1 AIR=5; SELL PEARL: WIN/PEARL";
    rooms[6] += "; KINDLE: +SPARK";
    rooms.extend((1..7).map(|at| format!("W{at}: DOWN W{}; UP S0", at + 1)));
    rooms.push("W7: UP S0".into());
    rooms.push(
        "*: BREATHE: /BELL@HERE/!USED +USED AIR=5; \
         EACH_TURN: /SPARK/THING0@HERE/THING1@HERE/THING2@HERE/!MADE +MADE +BELL@S9; \
         EACH_TURN: -SPARK; EACH_TURN: /@S0 AIR=5; EACH_TURN: /AIR>0 AIR-=1"
            .into(),
    );
    let drowning = (1..8).map(|at| format!("; EACH_TURN: LOSE/@W{at}/AIR=0"));
    rooms.last_mut().unwrap().extend(drowning);
    let things = (0..12).map(|at| format!("THING{at}\na thing\nS{}\n\n", (at * 5 + 2) % 12));
    let objects = things.collect::<String>() + "BELL\na bell\nNOWHERE\n\nPEARL\na pearl\nW5\n";
    assert_is_won(&story("carry: 4\ncounter: AIR 0..5", &rooms, &objects));
}

/// Several times it goes past a point of no return, and must learn what to take along.
#[test]
fn a_story_of_full_length_is_won_without_its_transcripts() {
    let parts = ["", "village/", "quarry/", "dam/"];
    let files = parts.map(|part| [format!("{part}rooms.txt"), format!("{part}objects.txt")]);
    let names: Vec<&str> =
        files.iter().flatten().map(String::as_str).chain(["synonyms.txt"]).collect();
    let game = Folder::copied("worlds/gone-away", &names);
    let solved = game.run("solve .").stdout;
    assert_says(solved.lines().last().unwrap(), "LETTER");
    assert_says(game.run_with("play . --seed 0", solved).ok(), "You scored");
}
