//! Nobody's work is lost, misread, or mended into something else.

use crate::harness::{Folder, assert_says, story};

#[test]
fn words_after_a_destination_become_needs_if_they_name_keys() {
    let objects = "KEY\na key\n1\n\nGOLD LAMP\na lamp\n1\n";
    for (written, meant) in [
        ("Shed needs KEY", "Shed/KEY"),
        ("Shed with the key", "Shed/key"),
        ("Shed if you have KEY and not GOLD LAMP", "Shed/KEY/!GOLD LAMP"),
        ("Shed unless LOCKED", "Shed/!LOCKED"),
        ("Garden Shed requires KEY", "Garden Shed/KEY"),
        ("Shed You take the key along", "Shed \"You take the key along\""),
    ] {
        let rooms = [&format!("1: WEST: {written}"), "Shed: OUT: WIN", "Garden Shed: OUT: WIN"];
        let report = story("", &rooms, objects).check("");
        assert_eq!(report.first("bad-line")["help"], format!("write `WEST: {meant}`"));
    }
}

#[test]
fn an_object_of_two_words_below_anothers_lines_lacks_only_a_blank_line() {
    for (description, place) in [("a gold key", "1"), ("A gold key", "Old Shed"), ("-", "1")] {
        let objects =
            format!("BOX\na box\n1\n-----\nRUB BOX: \"No.\"\nGOLD KEY\n{description}\n{place}\n");
        let rooms = ["1: OUT: WIN; IN: Old Shed", "Old Shed: OUT: 1"];
        assert_eq!(story("", &rooms, &objects).check("").codes(), ["blank-line"], "{objects}");
    }
}

#[test]
fn each_new_story_has_an_identity_of_its_own_which_its_page_declares() {
    let folder = Folder::new();
    let ifids = ["a", "b"].map(|name| {
        folder.run(&format!("new {name}")).ok();
        let rooms = folder.read(&format!("{name}/rooms.txt"));
        rooms.lines().find_map(|row| row.strip_prefix("ifid:")).unwrap().trim().to_string()
    });
    assert!(ifids[0] != ifids[1] && ifids[0].len() == 36, "{ifids:?}");
    let declared = format!("property=\"ifiction:ifid\" content=\"{}\"", ifids[0]);
    assert_says(folder.run("publish a").ok(), &declared);
    for entry in ["ifid: SHORT", "ifid: not an ifid", "language: German"] {
        assert_eq!(story(entry, &["1: OUT: WIN"], "").check("").codes(), ["bad-story"], "{entry}");
    }
}
