//! A story's hints, REWIND, long waits, and words that nothing has shown.

use std::fs;

use advc::{Game, Options};

use crate::harness::{Folder, PROJECT, assert_says, story};
use crate::hunt::planted;

fn quay() -> Folder {
    let rooms = [
        "1: EAST: 2",
        "2: WEST: 1; EAST: 3",
        "3: WEST: 2; IN: 4/FERRY@HERE",
        "4: OUT: 3",
        "*: EACH_TURN: TIDE+=1; EACH_TURN: /TIDE=20 +FERRY@3 \"A ferry comes in.\"",
    ];
    let objects = "FERRY\na ferry\nNOWHERE\nis: fixed\n\nPIE\na pie\n1\nis: edible\n\n\
        BOATMAN\nthe boatman\n4\nis: person\n-----\nGIVE PIE TO BOATMAN: WIN/PIE\n";
    story("counter: TIDE 0..21", &rooms, objects)
}

#[test]
fn hints_are_about_a_deed_and_name_nothing_that_was_not_met() {
    let quay = quay();
    quay.assert_answers(&[
        ("e|e|hint", "something at \"Room 1\" that is worth having"),
        ("e|e|hint|w|hint", "the pie"),
        ("e|e|hint|hint|hint", "Type: GO TO ROOM 1, TAKE PIE"),
        ("take pie|e|e|hint|hint|hint", "for the moment to go in. Type: WAIT 17, IN,"),
        ("take pie|e|e|wait 17|in|hint", "what the boatman might want"),
    ]);
    for asked in ["take pie|hint", "take pie|hint|hint"] {
        let said = quay.answer(asked);
        assert!(
            ["boatman", "ferry", "Room 3", "Room 4"].iter().all(|it| !said.contains(it)),
            "{said}"
        );
    }
}

#[test]
fn a_long_wait_stops_at_a_surprise_and_is_one_step() {
    quay().assert_answers(&[
        ("e|e|wait 100", "A ferry comes in.\n[You stop waiting after 18 turns.]"),
        ("e|e|wait 100|undo|undo", "Undone: E."),
        ("wait 5000", "from 1 to 1000"),
    ]);
    assert_eq!(quay().answer("wait 3"), "Time passes.");
}

#[test]
fn rewind_goes_to_the_last_good_moment_and_can_be_undone() {
    quay().assert_answers(&[
        ("eat pie|e|e|hint", "3 UNDOs will take you back to where it can. REWIND goes there in one step: to just before EAT PIE, at \"Room 1\"."),
        ("eat pie|e|e|rewind", "There is a pie here."),
        ("eat pie|e|e|rewind|undo", "Room 3"),
        ("e|rewind", "no need"),
    ]);
}

#[test]
fn a_loss_that_is_not_proved_still_has_a_way_back() {
    let counters =
        "counter: JUG 0..1999 = 1000; counter: POT 0..1999 = 1000; counter: PAN 0..1999 = 1000";
    let lines = "1: LEFT: /JUG>1/POT<1998 JUG-=2 POT+=2; RIGHT: /POT>1/PAN<1998 POT-=2 PAN+=2; \
        BACK: /PAN>1/JUG<1998 PAN-=2 JUG+=2; SPILL: /!SPILT +SPILT JUG-=1 POT+=1; \
        OUT: WIN/JUG=998/POT=1002/PAN=1000";
    let said = story(counters, &[lines], "").answer("spill|hint");
    assert_says(said, "may be lost. One is known from 1 UNDO back. REWIND");
}

#[test]
fn mercy_speaks_in_a_game_of_full_length() {
    let (folder, _) = planted("away-5");
    let win = fs::read_to_string(format!("{PROJECT}/benches/games/away/win.txt")).unwrap();
    let (until_open, _) = win.split_once("take diary").unwrap();
    let played =
        folder.run_with("play . --seed 0", format!("mercy on\n{until_open}close tin\n")).ok();
    let (before, after) = played.rsplit_once("> close tin").unwrap();
    assert!(after.contains("no longer be won") && !before.contains("no longer be won"), "{after}");
}

#[test]
fn hints_alone_win_a_game_at_three_for_each_line_to_type() {
    let world = advc::load(format!("{PROJECT}/benches/games/heist")).unwrap();
    let mut game = Game::new(&world, &Options::default()).unwrap();
    for _ in 0..60 {
        if game.ending().is_none() {
            game.read();
            game.enter("hint, hint, hint");
            let said = game.read();
            game.enter(said.rsplit_once("Type: ").expect(&said).1.trim());
        }
    }
    assert_says(game.read(), "You have won");
}

#[test]
fn a_word_that_is_shown_too_late_or_never_is_unclued() {
    let codes = |lines: &str, beyond: &str| {
        let rooms = [format!("1: {lines}"), format!("2: OUT: WIN; {beyond}")];
        story("", &rooms, "").check("").codes().join(" ")
    };
    assert_eq!(codes("SAY MELLON: 2", ""), "unclued");
    assert_eq!(codes("FROTZ: 2", "READ WALL: \"Frotz!\""), "unclued");
    assert_eq!(codes("DIAL 7429: 2", ""), "unclued");
    assert_eq!(codes("SAY MELLON: 2; PULL RUG: +MOVED; READ FLOOR: /MOVED \"Mellon.\"", ""), "");
    assert_eq!(codes("DIAL 7429: 2; READ WALL: \"7-4-2-9\"", ""), "");
    assert_eq!(codes("FROTZ | PUSH WALL: 2", ""), "");
    assert_eq!(codes("FROTZ: 2; EAST: 2", ""), "");
}
