//! Each mistake gets one diagnostic. A snapshot holds the source and the report together.

use crate::harness::{Folder, rooms};

const TWO: [&str; 2] = ["1: UP 2", "2: DOWN 1"];

#[track_caller]
fn snapshot(name: &str, files: &[(&str, &str)], code: &str) {
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let report = folder.run("check . --deny warnings").reports(1);
    let is_heading = |line: &&str| line.starts_with("error[") || line.starts_with("warning[");
    let headings: Vec<&str> = report.lines().filter(is_heading).collect();
    assert!(headings.len() == 1 && headings[0].contains(&format!("[{code}]")), "{report}");
    let sources: String =
        files.iter().map(|(name, text)| format!("==== {name}\n{text}\n")).collect();
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, format!("{sources}==== advc check\n{report}"));
    });
}

/// `name: code, rooms, other files...`
macro_rules! mistakes {
    ($($name:ident: $code:literal, $rooms:expr $(, $file:literal => $text:expr)*;)*) => {$(
        #[test]
        fn $name() {
            let files = [("CaveRooms.txt", &*$rooms) $(, ($file, $text))*];
            snapshot(stringify!($name), &files, $code);
        }
    )*};
}

mistakes! {
    swapped_words_in_a_room_id: "unknown-room", rooms(&["Yard: IN: LockedHall", "HallLocked: FORCED: Yard"]);
    a_typo_in_a_key: "unknown-key", rooms(&["1: UP 2/LMAP", "2: DOWN 1"]), "CaveObjects.txt" => "LAMP\na lamp\n1\n";
    an_object_in_no_room: "unknown-room", rooms(&["1: UP 2/LAMP", "2: DOWN 1"]), "CaveObjects.txt" => "LAMP\na lamp\n9\n";
    an_id_in_other_case: "case-mismatch", rooms(&["Yard: JUMP: DEATH", "Death: FORCED: EXIT"]);
    a_room_declared_twice: "duplicate-room", rooms(&["1: UP 2", "2: DOWN 1", "2: OUT 1"]);
    a_repeated_word: "dead-line", rooms(&["1: PLUGH 2; PLUGH 1", "2: DOWN 1"]);
    a_second_forced_line: "dead-line", rooms(&["1: UP 2", "2: FORCED 1; FORCED 3", "3: DOWN 1"]);
    an_exit_beside_forced: "dead-line", rooms(&["1: UP 2", "2: DOWN 1; OUT 1; FORCED 1"]);
    a_key_below_its_refusal: "dead-line", rooms(&["1: UP 1; UP 2/KEY", "2: DOWN 1"]), "CaveObjects.txt" => "KEY\na key\n1\n";
    a_line_for_a_verb: "dead-line", rooms(&["1: UP 2; LOOK 2", "2: DOWN 1"]);
    a_synonym_that_hides_exits: "hidden-by-synonym", rooms(&["1: UP 2", "2: BACK 1"]), "CaveSynonyms.txt" => "BACK=OUT\n";
    four_dashes: "bad-separator", rooms(&TWO).replacen("-----", "----", 1);
    glued_dashes: "bad-separator", rooms(&TWO).replacen("\n-----", "-----", 1);
    long_dashes: "bad-separator", rooms(&TWO).replacen("-----", "—–", 1);
    no_dashes: "bad-separator", rooms(&TWO).replacen("-----\n", "", 1);
    no_blank_line: "blank-line", rooms(&TWO).replace("\n\n", "\n");
    a_title: "stray-text", format!("My Cave Game\n\n{}", rooms(&TWO));
    a_truncated_room: "incomplete-room", rooms(&["1: UP 2"]) + "\n2\nLoft\n";
    an_empty_file: "no-rooms", String::new();
    a_key_without_its_slash: "bad-line", rooms(&["1: DOWN 2 KEYS", "2: UP 1"]), "CaveObjects.txt" => "KEYS\nsome keys\n1\n";
    two_words_without_a_colon: "bad-line", rooms(&["1: CLIMB TREE 2", "2: DOWN 1"]);
    an_arrow: "bad-line", rooms(&["1: UP -> 2", "2: DOWN 1"]);
    an_effect_without_here: "bad-line", rooms(&["1: OPEN HATCH: +AJAR; OUT 0/AJAR"]);
    keys_joined_by_a_comma: "unknown-key", rooms(&["1: OUT 0/KEY, NOT LAMP"]), "CaveObjects.txt" => "KEY\na key\n1\nLAMP\na lamp\n1\n";
    a_room_without_its_name: "missing-name", rooms(&TWO).replace("Room 2\n", "");
    an_open_quote: "bad-line", rooms(&["1: UP 2 \"You climb.", "2: DOWN 1"]);
    a_synonym_without_equals: "bad-synonym", rooms(&TWO), "CaveSynonyms.txt" => "Q QUIT\n";
    conflict_markers: "merge-conflict", rooms(&["1: <<<<<<< HEAD; UP 2; =======; IN 2; >>>>>>> main", "2: DOWN 1"]);
    objects_of_five_lines: "bad-object", rooms(&TWO), "CaveObjects.txt" => "KEY\na key\n1\n2\ntrue\nLAMP\na lamp\n2\n1\nfalse\n";
    an_object_declared_twice: "duplicate-object", rooms(&TWO), "CaveObjects.txt" => "KEY\na key\n1\n\nkey\na key\n2\n";
    a_synonym_declared_twice: "duplicate-synonym", rooms(&TWO), "CaveSynonyms.txt" => "D=DOWN\nD=DROP\n";
    a_misnamed_file: "no-objects-file", rooms(&["1: UP 2/KEY; IN 2/ROD", "2: DOWN 1"]), "CavebObjects.txt" => "KEY\na key\n1\n";
    a_key_from_another_engine: "unknown-key", rooms(&["1: UP 2/MINIGAME", "2: UP 3", "3: DOWN 1"]), "CaveObjects.txt" => "GEM\na gem\n3\n";
    an_island_of_rooms: "unreachable-room", rooms(&["1: OUT 0", "2: UP 3", "3: DOWN 2"]);
    a_key_behind_its_own_door: "unobtainable-object", rooms(&["1: UP 2/KEY", "2: DOWN 1"]), "CaveObjects.txt" => "KEY\na key\n2\n";
    a_treasure_in_a_passage: "unobtainable-object", rooms(&["1: UP 2", "2: FORCED 1"]), "CaveObjects.txt" => "GEM\na gem\n2\n";
    a_forced_loop: "forced-loop", rooms(&["1: UP 2", "2: FORCED 3", "3: FORCED 2"]);
    a_flag_whose_key_never_comes: "unwinnable", rooms(&["1: OPEN: HERE/KEY +AJAR; UP 2/AJAR", "2: OUT WIN"]), "CaveObjects.txt" => "KEY\na key\nNOWHERE\n";
    a_drop_without_the_lamp: "trap", rooms(&["1: IN 2; DOWN 3; JUMP 3", "2: OUT 1", "3: OUT WIN/LAMP"]), "CaveObjects.txt" => "LAMP\na lamp\n2\n";
    eating_the_toll: "trap", rooms(&["1: EAT: HERE/CAKE -CAKE; OUT WIN/CAKE"]), "CaveObjects.txt" => "CAKE\na cake\n1\n";
}
