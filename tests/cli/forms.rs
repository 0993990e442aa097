//! Every dialect, and every way of saving a file, plays word for word the same.

use crate::harness::{Folder, assert_says, world};

const ROOMS: &str = "\
1\nHall\nA bare hall.\n-----\nUP 2\nOUT 3/KEY\nOUT 4\n\n\
2\nCafé\nA small café.\n-----\nDOWN 1\n\n\
3\nYard\nFree at last.\n-----\nFORCED 0\n\n\
4\nDoor\nIt is locked.\n-----\nFORCED 1\n";
const OBJECTS: &str = "KEY\na key\n2\n\nGEM\na gem\n2\n";
const SYNONYMS: &str = "GRAB=TAKE\nLEAVE=OUT\n";
const COMMANDS: &str = "out\nup\ngrab key\ndown\nlook\nleave\n";

fn saved(save: impl Fn(&str) -> Vec<u8>) -> Folder {
    let files = [("rooms.txt", ROOMS), ("objects.txt", OBJECTS), ("synonyms.txt", SYNONYMS)];
    files.into_iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, save(text)))
}

#[track_caller]
fn assert_plays_the_same(folder: &Folder, how: &str) {
    let clean = saved(|text| text.into()).run_with("play .", COMMANDS).ok();
    assert_says(&clean, "Free at last.");
    assert_eq!(folder.run_with("play .", COMMANDS).ok(), clean, "{how}");
    assert_eq!(folder.check("").codes(), [""; 0], "{how}");
}

#[test]
fn habits_of_typing_and_saving_change_nothing() {
    for (old, new) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n"),
        ("\n", "\n\t"),
        (" ", "\u{a0}"),
        ("UP ", "up\t"),
        ("\n\n", "\n\n \n\n"),
        ("-----", "------------"),
        ("/", " / "),
        ("=", " = "),
        ("OUT ", "OUT : "),
        ("KEY", "key"),
        ("2\n\nGEM", "2\nGEM"),
    ] {
        assert_plays_the_same(&saved(|text| text.replace(old, new).into()), &format!("{new:?}"));
    }
    assert_plays_the_same(&saved(|text| text.trim_end().into()), "no final newline");
}

#[test]
fn byte_order_marks_are_understood() {
    let units = |text: &str| format!("\u{feff}{text}").encode_utf16().collect::<Vec<u16>>();
    assert_plays_the_same(&saved(|text| format!("\u{feff}{text}").into()), "UTF-8");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_plays_the_same(
            &saved(|it| units(it).into_iter().flat_map(order).collect()),
            "UTF-16",
        );
    }
}

#[test]
fn an_older_encoding_gets_one_warning_with_its_place() {
    let report = saved(|text| text.chars().map(|c| c as u8).collect()).check("");
    assert_eq!(report.codes(), ["not-utf8"]);
    assert_eq!(
        (&report.first("not-utf8")["line"], &report.first("not-utf8")["column"]),
        (&10.into(), &4.into())
    );
}

#[test]
fn the_named_dialect_plays_the_same() {
    let rooms = "\
        Hall\nHall\nA bare hall.\n-----\nUP: Café\nOUT: Yard/KEY\nOUT: Door\n\n\
        Café\nCafé\nA small café.\n-----\nDOWN: Hall\n\n\
        Yard\n-\nFree at last.\n-----\nFORCED: EXIT\n\nDoor\n-\nIt is locked.\n-----\nFORCED: Hall\n";
    let folder = Folder::new().with("CaveRooms.txt", rooms).with("Synonyms.txt", SYNONYMS);
    assert_plays_the_same(
        &folder.with("CaveItems.txt", OBJECTS.replace('2', "Cafe\u{301}")),
        "named",
    );
}

#[test]
fn the_one_file_form_plays_the_same() {
    let table = "\
        1\tHall\tA bare hall.\n2\tCafé\tA small café.\n3\tYard\tFree at last.\n4\tDoor\tIt is locked.\n\n\
        1\tUP\t2\tOUT\t3/KEY\tOUT\t4\n2\tDOWN\t1\n4\tFORCED\t1\n\nKEY\ta key\t2\nGEM\ta gem\t2\n";
    assert_plays_the_same(
        &Folder::new().with("CaveAdv.dat", table).with("Synonyms.dat", SYNONYMS),
        "dat",
    );
}

#[test]
fn ids_may_be_sparse_and_unsorted_and_room_1_is_the_start() {
    let cave = world(&["70: 42 1", "1: 42 70"], &[]);
    assert_eq!(cave.answer("42"), "This is room 70.");
}

#[test]
fn names_may_hold_spaces_marks_and_any_script() {
    let objects = [("RUBIK'S-CUBE", "1"), ("SPIRIT OF ADVENTURE", "1"), ("ÄPFEL", "PLAYER")];
    let cave = world(&["1: СЕВЕР 2/SPIRIT OF ADVENTURE/RUBIK'S-CUBE/ÄPFEL", "2: OUT 1"], &objects);
    assert_eq!(cave.answer("take spirit of adventure|take rubik's-cube|север"), "This is room 2.");
}

#[test]
fn one_word_may_be_an_object_and_a_motion() {
    let cave = world(&["1: WATER 2/WATER", "2: OUT 1"], &[("WATER", "1")]);
    assert_eq!(cave.answer("take water|water"), "This is room 2.");
}

#[test]
fn a_declared_room_keeps_an_id_that_is_one_of_our_keywords() {
    for id in ["0", "EXIT", "WIN", "LOSE", "HERE"] {
        let cave = world(&[&format!("1: OUT {id}"), &format!("{id}: IN 1")], &[]);
        assert_eq!(cave.answer("out"), format!("This is room {id}."));
        assert_eq!(cave.check("").0["verdict"], "no-goal");
    }
}

#[test]
fn a_description_may_hold_blank_lines_and_hashes() {
    let cave = Folder::new().with("rooms.txt", "1\nHall\nOne.\n\n# Two.\n-----\nOUT 0\n");
    assert_eq!(cave.answer("look"), "One.\n\n# Two.");
}
