//! What players type, mapped onto the commands that a world has.

use crate::harness::{Folder, assert_says, rooms, story, world};

fn kitchen() -> Folder {
    let objects = "BRASS KEY\na brass key\n1\n\nIRON KEY\nan iron key\n2\n\n\
        BOOK\nan illuminated manuscript\n1\n\nWATER\na bottle of water\n1\n\n\
        CUP\na cup\n1\n\nJUG\na jug\n1\n";
    Folder::new().with("rooms.txt", rooms(&["1: UP 2", "2: DOWN 1"])).with("objects.txt", objects)
}

fn held(folder: &Folder, commands: &str) -> Vec<String> {
    folder.answer(&format!("{commands}|i")).lines().skip(1).map(|it| it.trim().into()).collect()
}

#[test]
fn a_thing_is_named_as_the_game_describes_it() {
    let folder = kitchen();
    assert_eq!(held(&folder, "take key"), ["a brass key"]);
    assert_eq!(held(&folder, "take manuscript"), ["an illuminated manuscript"]);
    assert_eq!(held(&folder, "take bottle of water"), ["a bottle of water"]);
    assert_eq!(held(&folder, "pick cup up"), ["a cup"]);
}

#[test]
fn lists_and_pronouns_are_one_command_for_each_thing() {
    let folder = kitchen();
    assert_eq!(held(&folder, "take cup and jug"), ["a cup", "a jug"]);
    assert_eq!(held(&folder, "take cup, jug"), ["a cup", "a jug"]);
    assert_eq!(held(&folder, "take all except jug").len(), 4);
    assert_eq!(held(&folder, "x cup|take it"), ["a cup"]);
    assert_eq!(
        held(&folder, "take book|take cup and jug|drop them"),
        ["an illuminated manuscript"]
    );
}

#[test]
fn a_question_takes_its_answer_or_a_new_command() {
    let folder = kitchen();
    assert_says(folder.answer("take key|up|take key|drop key"), "Which");
    assert_eq!(held(&folder, "take key|up|take key|drop key|iron"), ["a brass key"]);
    assert_eq!(held(&folder, "take|jug"), ["a jug"]);
    assert_says(folder.answer("take|up"), "This is room 2.");
}

#[test]
fn a_gift_may_name_who_gets_it_first() {
    let objects = "HERRING\na herring\nPLAYER\n\nCAT\na cat\n1\n";
    let folder = story("", &["1: GIVE HERRING TO CAT: WIN/HERRING"], objects);
    assert_says(folder.answer("give cat the herring"), "You have won");
}

#[test]
fn one_can_walk_back_by_a_visible_exit_but_not_by_a_secret() {
    let folder = world(&["1: UP 2", "2: DOWN 1; UP 3", "3: XYZZY 2"], &[]);
    assert_says(folder.answer("up|back"), "Room 1");
    assert_says(folder.answer("up|go to room 1"), "Room 1");
    assert!(!folder.answer("up|up|back").contains("Room 2"));
}
