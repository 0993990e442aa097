//! `advc play --debug`.

use crate::harness::{Folder, assert_says, story};

fn vault() -> Folder {
    let rooms = [
        "1: OPEN: /KEY \"Key.\"; OPEN: /N>2 \"Code.\"; OPEN: \"Shut.\"; PRAY: /LIT \"Amen.\"; EAST: 2",
        "2: FORCED: WIN/LIT; FORCED: 1 \"Back.\"",
        "3: OUT: +LIT",
    ];
    story("counter: N 0..5", &rooms, "KEY\na key\n3\n")
}

fn debug(folder: &Folder, commands: &str) -> String {
    let output = folder.run_with("play . --debug --seed 0", commands.replace('|', "\n") + "\n");
    assert_eq!(output.status, 0, "{output:?}");
    output.stdout.rsplit("\n> ").nth(1).unwrap().into()
}

#[test]
fn why_names_the_line_and_the_need_that_held_back_each_above_it() {
    let folder = vault();
    assert_eq!(
        debug(&folder, "open|/why"),
        "/why\n\
        held back  rooms.txt:8: OPEN: /KEY \"Key.\"  (needs KEY)\n\
        held back  rooms.txt:9: OPEN: /N>2 \"Code.\"  (needs N>=3)\n\
        answered   rooms.txt:10: OPEN: \"Shut.\""
    );
    assert_says(debug(&folder, "pray|/why"), "(needs LIT)\nanswered   the game itself");
    assert_says(debug(&folder, "east|/why"), "FORCED: WIN/LIT  (needs LIT)");
}

#[test]
fn the_state_can_be_seen_changed_and_taken_back() {
    let folder = vault();
    let cases = [
        ("/state", "Room: 1\nClear: LIT\nCounters: N=0\nThings: KEY (3)"),
        ("/fetch key|open", "Key."),
        ("/set n 3|open", "Code."),
        ("/set lit|pray", "Amen."),
        ("/set lit|/clear lit|/state", "Clear: LIT"),
        ("/fetch key|undo|open", "Shut."),
        ("/jump room 3", "There is a key here."),
        ("/set n 9", "from 0 to 5"),
        ("/fetch kye", "Did you mean KEY?"),
        ("/", "/jump ROOM"),
    ];
    for (commands, answer) in cases {
        assert_says(debug(&folder, commands), answer);
    }
    assert_says(folder.answer("/fetch key|open"), "Shut.");
}

#[test]
fn a_game_is_kept_only_if_it_would_replay() {
    let folder = vault();
    assert_says(debug(&folder, "/set lit|east|/keep"), "changed by hand");
    assert_says(debug(&folder, "open|/why|east|/keep"), "played.transcript");
    assert_says(debug(&folder, "look|/keep"), "played-2.transcript");
    assert_says(debug(&folder, "look|/keep ../../out"), "-out.transcript");
    assert!(!folder.read("tests/played.transcript").contains("held back"));
    assert_says(folder.run("test .").ok(), "3 transcripts passed");
}

#[test]
fn why_tells_of_a_topic_and_of_a_door() {
    let objects = "NAN\nNan\n1\nis: person\n-----\nABOUT BEES: /STUNG \"Ouch.\"\n\nDOOR\na door\n1, 2\nis: door, locked\n";
    let hall = story("", &["1: EAST: 2; POKE: +STUNG", "2: OUT: WIN"], objects);
    for asked in ["ask nan about bees", "tell nan about her bees"] {
        assert_says(debug(&hall, &format!("{asked}|/why")), "(needs STUNG");
    }
    assert_says(debug(&hall, "east|/why"), "(needs DOOR.OPEN");
}

#[test]
fn after_a_restart_a_game_that_was_changed_by_hand_can_be_kept() {
    let hall = story("", &["1: EAST: 2", "2: OUT: WIN"], "");
    assert_says(debug(&hall, "/jump 2|restart|east|/keep"), "Kept as");
    assert_says(hall.run("test .").ok(), "1 transcript passed");
}

#[cfg(unix)]
#[test]
fn a_keep_that_fails_leaves_nothing() {
    let hall = story("", &["1: OUT: WIN"], "").with("typed", "look\n".repeat(200) + "/keep\n");
    let script = format!(
        "trap '' XFSZ; ulimit -f 1; '{}' play . --debug <typed",
        env!("CARGO_BIN_EXE_advc")
    );
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script]).current_dir(hall.path("")).output().unwrap();
    assert_says(String::from_utf8_lossy(&output.stdout), "cannot write");
    assert_eq!(std::fs::read_dir(hall.path("tests")).unwrap().count(), 0);
}
