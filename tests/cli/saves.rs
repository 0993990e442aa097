//! SAVE and RESTORE.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Folder, assert_says, rooms, world};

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
