//! SAVE and RESTORE.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Folder, assert_says, rooms, story, world};

const ROOMS: [&str; 3] = ["1: UP 2; PULL HERE +OPEN -ROPE", "2: DOWN 1; IN 3/OPEN", "3: OUT 2"];

fn cave() -> Folder {
    world(&ROOMS, &[("KEY", "1"), ("LAMP", "1"), ("ROPE", "1")])
}

fn files(folder: &Folder) -> Vec<PathBuf> {
    let entries =
        walkdir::WalkDir::new(folder.path(".home")).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("save-"))
        .map(|entry| entry.into_path())
        .collect()
}

#[test]
fn a_version_1_save_opens_for_ever() {
    let cave = cave();
    cave.answer("save old");
    fs::write(&files(&cave)[0], include_str!("../fixtures/save-v1.json")).unwrap();
    assert_eq!(
        cave.answer("restore old"),
        "Restored \"old\".\nThis is room 2.\nThere is a lamp here."
    );
    assert_eq!(cave.answer("restore old|i"), "You are carrying:\n  a key");
    assert_eq!(cave.answer("restore old|in"), "This is room 3.");
    assert_eq!(cave.answer("restore old|exits"), "Exits: DOWN, IN.");
    assert_eq!(cave.answer("restore old|down|go to room 2"), "(UP)\nRoom 2\nThere is a lamp here.");
    assert_eq!(cave.answer("restore old|down"), "Room 1");
    assert_eq!(cave.answer("restore old|rpsls rock"), cave.answer("rpsls rock|rpsls rock"));
}

#[test]
fn a_save_survives_the_authors_edits() {
    let cave = cave();
    cave.answer("take key|take lamp|pull|up|save");
    cave.write("CaveRooms.txt", rooms(&["9: OUT 1", ROOMS[2], ROOMS[1], ROOMS[0]]));
    cave.write("CaveObjects.txt", "GEM\na gem\n2\nROPE\na rope\n1\nKEY\na key\n1\n");
    assert_says(
        cave.answer("restore"),
        "no longer has LAMP.\nThis is room 2.\nThere is a gem here.",
    );
    assert_eq!(cave.answer("restore|in|i"), "You are carrying:\n  a key");
    cave.write("CaveRooms.txt", rooms(&["1: OUT 0"]));
    assert_says(cave.answer("restore"), "made in room 2, which no longer exists");
}

#[test]
fn overwriting_keeps_the_previous_save() {
    let cave = cave();
    cave.answer("up|save Mine|down|save mine");
    assert_says(cave.answer("restore MINE"), "room 1");
    assert_says(cave.answer("restore mine previous"), "room 2");
}

#[test]
fn a_name_is_never_a_path() {
    let cave = cave();
    for name in ["../x", "/x", "a/b", "a\\b", "..", &"x".repeat(300)] {
        assert_says(cave.answer(&format!("save {name}")), "not saved");
    }
    assert!(files(&cave).is_empty());
}

#[test]
fn worlds_of_one_name_keep_their_own_saves() {
    let class =
        Folder::new().with("a/CaveRooms.txt", rooms(&ROOMS)).with("b/CaveRooms.txt", rooms(&ROOMS));
    class.run_with("play a", "save\n").ok();
    assert_says(class.run_with("play ./a/Cave", "restore\n").ok(), "Restored");
    assert_says(class.run_with("play b", "restore\n").ok(), "no saved game");
}

#[test]
fn a_damaged_save_leaves_the_game_and_the_file_alone() {
    let cave = cave();
    cave.answer("save");
    for (text, why) in [
        ("{\"format\": 1, \"ro", "damaged: its end is missing"),
        ("Dear diary", "not a saved game"),
        ("{\"name\": 1}", "not a saved game"),
        ("{\"format\": 2}", "format version 2"),
    ] {
        fs::write(&files(&cave)[0], text).unwrap();
        assert_says(cave.answer("restore"), why);
        assert_eq!(cave.answer("up|restore|look"), "This is room 2.");
        assert_eq!(fs::read_to_string(&files(&cave)[0]).unwrap(), text);
    }
}

#[test]
fn a_failed_save_leaves_the_old_one() {
    let cave = cave();
    cave.answer("up|save");
    fs::create_dir(files(&cave)[0].with_file_name("save-game previous.json")).unwrap();
    assert_says(cave.answer("save"), "not saved");
    assert_says(cave.answer("restore"), "room 2");
}

const DOOR: &str = "DOOR\na door\n1, 2\nis: door, locked\n\nCOIN\na coin\nPLAYER\n";

#[test]
fn a_save_holds_only_what_play_changed() {
    let hall = story("", &["1: EAST: 2", "2: WEST: 1"], DOOR);
    hall.answer("save");
    let path = &files(&hall)[0];
    let save = fs::read_to_string(path).unwrap();
    assert!(!save.contains("LOCKED") && !save.contains("COIN"), "{save}");
    hall.edit("objects.txt", ", locked", "");
    assert_says(hall.answer("restore|east"), "This is room 2.");

    // As a released advc wrote it.
    fs::write(path, save.replace("\"flags\": []", "\"flags\": [\"DOOR.LOCKED\"]")).unwrap();
    assert_says(hall.answer("restore|east"), "This is room 2.");
}

#[test]
fn a_thing_that_no_longer_fits_lies_beside_its_holder() {
    let hall = story("", &["1: OUT: WIN"], "BOX\na box\n1\nis: container\n\nBAG\na bag\nPLAYER\n");
    hall.answer("put bag in box|save");
    hall.edit("objects.txt", "PLAYER\n", "PLAYER\nis: container\n");
    assert_says(
        hall.answer("restore"),
        "the bag no longer fits where it was, and is beside the box",
    );
    assert_eq!(hall.answer("restore|take bag"), "Taken.");
}

#[test]
fn a_holder_that_is_sent_into_another_lies_beside_it() {
    let objects = "BOX\na box\n1\nis: container, fixed\n\nGEM\na gem\nBOX\nis: fixed\n\nBAG\na bag\nNOWHERE\nis: container\n";
    for line in ["RUB: +BAG@GEM", "EACH_TURN: /!DONE +BAG@GEM +DONE; RUB: HERE"] {
        let hall = story("", &[format!("1: {line}; OUT: WIN/BAG")], objects);
        assert_eq!(hall.answer("rub|take bag"), "Taken.");
        assert_eq!(hall.check("").0["verdict"], "winnable");
    }
}

#[test]
fn saves_go_by_the_ifid_and_those_from_before_it_are_found() {
    let text = format!("[story]\n\n{}", rooms(&["1: UP: 2", "2: DOWN: 1"]));
    let folder = Folder::new().with("a/rooms.txt", &text);
    folder.run_with("play a", "up\nsave early\n").ok();
    let with_ifid = |ifid: &str| text.replace("[story]", &format!("[story]\nifid: {ifid}"));
    for (world, ifid) in [("a", "ABCD-1234"), ("copy", "ABCD-1234"), ("other", "DCBA-1234")] {
        folder.write(&format!("{world}/rooms.txt"), with_ifid(ifid));
    }
    assert_says(folder.run_with("play a", "restore early\nsave late\n").ok(), "This is room 2.");
    assert_says(folder.run_with("play copy", "restore late\n").ok(), "This is room 2.");
    assert_says(folder.run_with("play other", "restore late\n").ok(), "no saved game");
}

#[test]
fn restart_afresh_forgets_the_routes_until_it_is_undone() {
    let hall = story("", &["1: UP: 2", "2: DOWN: 1"], "");
    assert_says(hall.answer("up|restart|go to room 2"), "(UP)");
    assert!(!hall.answer("up|restart afresh|go to room 2").contains("(UP)"));
    assert_says(hall.answer("up|restart afresh|undo|restart|go to room 2"), "(UP)");
}
