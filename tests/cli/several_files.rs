//! A story whose rooms and objects lie in further files.

use crate::harness::{Folder, assert_says};

const FIRST: &str = "[story]\nrooms: act2-rooms.txt\nrooms: late/rooms.txt\nobjects: people.txt\n\
    region Below: Cellar, Vault\n\nHall\nThe hall\nBare.\n-----\nDOWN: Cellar\n\n\
    *\n-\n-----\nHUM: /@Hall \"First.\"\n\nBelow\n-\n-----\nSNIFF: /@Cellar \"Damp.\"\n";

fn acts() -> Folder {
    let second = "Cellar\nThe cellar\nCold.\n-----\nUP: Hall\nEAST: Vault\n\n*\n-\n-----\nHUM: \"Second.\"\n";
    let third = "Vault\nThe vault\nLow.\n-----\nWEST: Cellar\nPRAY: WIN/CANDLE\n\nBelow\n-\n-----\nSNIFF: \"Dust.\"\n";
    let folder = Folder::new().with("rooms.txt", FIRST).with("act2-rooms.txt", second);
    let folder =
        folder.with("late/rooms.txt", third).with("objects.txt", "CANDLE\na candle\nHall\n");
    folder.with("people.txt", "NAN\nNan\nVault\nis: person\n")
}

#[test]
fn they_are_one_world_whose_shared_blocks_are_joined_in_order() {
    acts().assert_answers(&[
        ("hum", "First."),
        ("d|hum", "Second."),
        ("d|sniff", "Damp."),
        ("d|e|sniff", "Dust."),
        ("d|e", "Nan is here."),
        ("take candle|d|e|pray", "You have won"),
    ]);
}

#[test]
fn none_is_a_world_of_its_own_and_each_leads_to_the_story() {
    let folder = acts();
    let whole = folder.run("check .").ok();
    assert_eq!(whole.matches("winnable").count(), 1, "{whole}");
    for file in ["act2-rooms.txt", "late/rooms.txt", "people.txt"] {
        assert_eq!(folder.run(&format!("check {file}")).ok(), whole);
    }
}

#[test]
fn each_is_formatted_and_published() {
    let folder = acts();
    folder.run("fmt .").ok();
    assert_says(folder.read("late/rooms.txt"), "WEST:   Cellar");
    folder.run("fmt --check .").ok();
    folder.run("publish . -o game.html").ok();
    assert_says(folder.read("game.html"), "\"name\":\"late/rooms.txt\"");
}

#[test]
fn a_file_that_cannot_be_had_is_the_only_finding() {
    for (entry, why) in [
        ("cellar.txt", "is not in the story's folder"),
        ("../rooms.txt", "is no file within"),
        ("/etc/passwd", "is no file within"),
        ("rooms.txt", "is read already"),
        ("late/rooms.txt", "is named twice"),
    ] {
        let folder = acts();
        folder.edit("rooms.txt", "act2-rooms.txt", entry);
        std::fs::remove_file(folder.path("act2-rooms.txt")).unwrap();
        let report = folder.check("");
        assert_eq!(report.codes(), ["bad-file"], "{entry}");
        assert_says(report.first("bad-file")["message"].as_str().unwrap(), why);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_elsewhere_is_not_followed() {
    let (folder, elsewhere) = (acts(), Folder::new().with("secret.txt", "NAN\nNan\nVault\n"));
    std::fs::remove_file(folder.path("people.txt")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path("secret.txt"), folder.path("people.txt")).unwrap();
    assert_eq!(folder.check("").codes(), ["bad-file"]);
}

#[test]
fn a_room_is_still_declared_only_once() {
    let folder = acts();
    folder.edit("late/rooms.txt", "Below\n-\n", "Hall\n-\n");
    assert!(folder.check("").codes().contains(&"duplicate-room"));
}
