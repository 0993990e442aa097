//! The rules.

use crate::harness::{Folder, assert_says, rooms, world};

const NO_WAY: &str = "There is no way to move in that direction.";

#[test]
fn a_piped_game_is_a_transcript() {
    let cave = world(&["1: UP 2/KEY; UP 3", "2: DOWN 1", "3: FORCED 1"], &[("KEY", "1")]);
    let typed = "inventory\nup\nwest\ntake key\ninventory\nup\ndrop key\ndown\nup\nquit\nno\nquit\nyes\nlook\n";
    insta::assert_snapshot!(cave.run_with("play .", typed).ok());
}

#[test]
fn end_of_input_leaves_at_any_prompt() {
    for typed in ["", "quit\n", "rpsls\n", "rpsls\nrock\n", "out"] {
        assert!(world(&["1: OUT 0"], &[]).run_with("play .", typed).ok().ends_with(" \n"));
    }
}

#[test]
fn two_words_come_before_one_and_the_room_before_everywhere() {
    let cave = world(
        &[
            r#"1: RUB HERE "room"; RUB WALL: HERE "room wall"; WAVE HERE "waved""#,
            r#"*: RUB WALL: HERE "no"; RUB LAMP: HERE "any lamp"; RUB HERE "no"; SING HERE "la""#,
        ],
        &[],
    );
    let expected = [
        ("rub wall", "room wall"),
        ("rub the lamp", "any lamp"),
        ("rub it", "room"),
        ("wave rod", "waved"),
        ("go sing", "la"),
    ];
    for (typed, said) in expected {
        assert_eq!(cave.answer(typed), said);
    }
}

#[test]
fn a_synonym_applies_once_to_every_word() {
    let cave = world(&[r#"1: RUB LAMP: HERE "shiny"; SHINE HERE "twice""#], &[]);
    cave.write("CaveSynonyms.txt", "POLISH=RUB\nRUB=SHINE\nLANTERN=LAMP\n");
    assert_eq!(cave.answer("polish lantern"), "shiny");
}

#[test]
fn effects_move_objects_and_set_flags() {
    let lines =
        r#"1: /OPEN "It is open."; PULL HERE/!OPEN +OPEN +GEM -KEY "Click."; PULL HERE -OPEN"#;
    let cave = world(&[lines], &[("KEY", "1"), ("GEM", "NOWHERE")]);
    assert_eq!(cave.answer("pull|look"), "This is room 1.\nIt is open.");
    assert_eq!(cave.answer("pull|pull|look"), "This is room 1.");
    assert_eq!(cave.answer("pull|inventory"), "You are carrying:\n  a gem");
}

#[test]
fn a_quoted_text_runs_to_the_last_quote() {
    let cave = world(&[r##"1: READ HERE "It says "#1"." # a comment"##], &[]);
    assert_eq!(cave.answer("read"), r##"It says "#1"."##);
}

#[test]
fn a_keyed_forced_line_fires_as_soon_as_it_holds() {
    let cave = world(&["1: FORCED 2/IDOL; UP 2", "2: DOWN 1"], &[("IDOL", "1")]);
    assert_eq!(cave.answer("take idol"), "Taken.\nThis is room 2.");
}

#[test]
fn the_star_line_comes_after_our_verbs_and_after_the_worlds_own() {
    let cave = world(&[r#"1: * 2; UNDO HERE "ours""#, "2: * 1"], &[]);
    assert_eq!(cave.answer("undo"), "ours");
    assert_says(cave.answer("xyzzy|undo"), "Undone");
    assert_eq!(cave.answer("xyzzy"), "This is room 2.");
}

#[test]
fn forced_and_the_hooks_cannot_be_typed() {
    let cave = world(&["1: RPSLS_WON WIN; FORCED WIN/KEY"], &[("KEY", "1")]);
    assert_eq!([cave.answer("rpsls_won"), cave.answer("forced")], [NO_WAY; 2]);
}

#[test]
fn endless_forced_moves_are_taken_back() {
    let cave = world(&["1: UP 2 +GEM", "2: FORCED 3 +FLAG", "3: FORCED 2 -FLAG"], &[("GEM", "1")]);
    assert_says(cave.answer("up"), "taken back");
    assert_eq!(cave.answer("up|look"), "This is room 1.\nThere is a gem here.");
    assert_says(world(&["1: FORCED 1"], &[]).run("play .").reports(1), "never end");
}

#[test]
fn a_world_with_errors_is_refused_unless_told_to_keep_going() {
    let cave = world(&["1: UP 9; IN 2", "2: OUT 0", "2: OUT 1"], &[]);
    assert_says(cave.run("play .").reports(1), "error[unknown-room]");
    assert_says(cave.answer("up"), "broken");
    assert_eq!(cave.answer("up|in|out"), "Room 1");
}

#[test]
fn a_folder_of_several_worlds_asks_which() {
    let folder = world(&["1: OUT 0"], &[]).with("TinyRooms.txt", rooms(&["7: OUT 0"]));
    assert_says(folder.run_with("play .", "what\ntiny\n").ok(), "This is room 7.");
    assert_says(folder.run_with("play .", "1\n").ok(), "This is room 1.");
    assert_says(folder.run("solve .").complains(2), "TinyRooms.txt");
}

#[test]
fn odd_input_is_answered_and_play_goes_on() {
    let typed = [b"\xff\xfe\n", "up ".repeat(2000).as_bytes(), b"\rup\r\n"].concat();
    let transcript = world(&["1: UP 2", "2: DOWN 1"], &[]).run_with("play .", typed).ok();
    assert_says(&transcript, "too-large");
    assert!(transcript.ends_with("> up\nThis is room 2.\n> \n"));
}

#[test]
fn the_built_in_world_plays_anywhere() {
    assert_says(Folder::new().run_with("play", "read letter\n").ok(), "Have broken my leg");
}
