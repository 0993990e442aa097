//! The words that players expect.

use crate::harness::{Folder, assert_says, world};

fn cave() -> Folder {
    let rooms = [
        "1: NORTH 2; XYZZY 3; OUT LOSE",
        "2: SOUTH 1; EAST 3/KEY; EAST HERE \"Locked.\"",
        "3: WEST 2; NE 1",
    ];
    world(&rooms, &[("KEY", "1"), ("LAMP", "1"), ("GEM", "3")])
}

#[test]
fn short_forms_mean_the_long_ones() {
    let cave = cave();
    for (short, long) in [
        ("n", "north"),
        ("i", "inventory"),
        ("l", "look"),
        ("get key", "take key"),
        ("pick up the key", "take key"),
        ("x key", "look at key"),
        ("xyzzy|northeast", "xyzzy|ne"),
    ] {
        assert_eq!(cave.answer(short), cave.answer(long));
    }
    assert_eq!(cave.answer("examine key"), "It is a key.");
}

#[test]
fn a_worlds_own_words_beat_ours() {
    let cave = world(
        &[r#"1: N HERE "own n"; NORTH HERE "north"; G HERE "own g"; GET KEY: HERE "no""#],
        &[("KEY", "1")],
    );
    cave.write("CaveSynonyms.txt", "I=NORTH\n");
    assert_eq!(
        ["n", "i", "look|g", "get key"].map(|it| cave.answer(it)),
        ["own n", "north", "own g", "no"]
    );
}

#[test]
fn all_again_and_several_commands_on_a_line() {
    assert_eq!(cave().answer("take all"), "KEY: Taken.\nLAMP: Taken.");
    assert_eq!(cave().answer("take all|drop all|i"), "You are empty-handed.");
    assert_eq!(cave().answer("n. e,g"), "This is room 2.\nLocked.\nLocked.");
}

#[test]
fn hidden_words_stay_hidden_until_used() {
    assert_eq!(cave().answer("exits"), "Exits: NORTH, OUT.");
    assert_eq!(cave().answer("xyzzy|ne|exits"), "Exits: NORTH, XYZZY (Room 3), OUT.");
    assert!(!cave().answer("xyzzx").contains("XYZZY"));
    assert_says(cave().answer("xyzzy|xyzzx"), "Did you mean XYZZY?");
    assert_says(cave().answer("nroth"), "Did you mean NORTH?");
    assert_says(cave().answer("take lmap"), "Did you mean LAMP?");
    assert_eq!(cave().answer("take gem"), cave().answer("take gen"));
}

#[test]
fn back_uses_no_hidden_word() {
    assert_eq!(cave().answer("xyzzy|w|s|n|back|back"), "Room 2");
    assert_says(world(&["1: UP 2", "2: PLUGH 1"], &[]).answer("up|back"), "no way back");
}

#[test]
fn go_to_walks_known_moves_and_stops_at_a_surprise() {
    let tour = "take key|n|e|ne";
    assert_says(cave().answer(&format!("{tour}|go to room 3")), "(NORTH)\nRoom 2\n(EAST)\nRoom 3");
    assert_says(
        cave().answer(&format!("{tour}|drop key|go to room 3")),
        "Locked.\nThat did not go",
    );
    assert_says(cave().answer("go to room 3"), "not seen");
    assert_says(cave().answer("n|go to room 1"), "(SOUTH)\nRoom 1");
    let secret = world(&["1: NORTH 2", "2: XYZZY 1; EAST 3", "3: WEST 1"], &[]);
    assert_says(secret.answer("n|go to room 1"), "do not know the way");
}

#[test]
fn undo_goes_all_the_way_back_and_restart_can_be_undone() {
    assert_eq!(cave().answer("take all|n|e|undo|undo|undo|look"), cave().answer("look"));
    assert_eq!(cave().answer("n|undo|n"), "This is room 2.");
    assert_eq!(cave().answer("look|undo"), "There is nothing to undo.");
    assert_eq!(cave().answer("take all|n|restart"), cave().answer("look"));
    assert_eq!(cave().answer("take key|restart|undo|i"), "You are carrying:\n  a key");
}

#[test]
fn after_an_ending_only_undo_restart_and_restore_play_on() {
    for way_on in ["undo", "restart", "restore"] {
        assert_eq!(cave().answer(&format!("save|out|{way_on}|n")), "This is room 2.");
    }
    assert!(cave().run_with("play .", "out\nnorth\nnorth\n").ok().ends_with("leaves.\n> north\n"));
}

#[test]
fn help_starts_with_the_worlds_own() {
    let help = cave().with("Help.txt", "Find the gem.\r\n\r\nQuickly.\r\n").answer("help");
    assert!(help.starts_with("Find the gem.\n\nQuickly.\nType a direction"), "{help}");
}
