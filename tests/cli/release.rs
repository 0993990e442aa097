//! Covers, and `advc publish -o game.zip`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use crate::harness::{Folder, assert_says, story};

/// The start of a PNG of 3 by 2, which is all that is read of one.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x03\0\0\0\x02\x08\x02\0\0\0\0\0\0\0";

fn with_entries(entries: &str) -> Folder {
    story(entries, &["1: EAST: 2", "2: WEST: 1; OUT: WIN"], "")
}

fn released(folder: &Folder) -> BTreeMap<String, String> {
    folder.run("publish . -o game.zip").ok();
    let mut zip = zip::ZipArchive::new(File::open(folder.path("game.zip")).unwrap()).unwrap();
    let count = zip.len();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into(), String::from_utf8_lossy(&bytes).into())
    };

    (0..count).map(read).collect()
}

#[test]
fn a_release_has_all_that_a_competition_wants() {
    let entries =
        "title: A <b> & c; ifid: 12345678-ABCD; blurb: \"Short.\"; language: de; cover: art.png";
    let folder = with_entries(entries).with("art.png", PNG);
    let files = released(&folder);
    assert!(files.keys().eq([
        "cover.png",
        "index.html",
        "map.svg",
        "story.iFiction",
        "walkthrough.txt"
    ]));
    assert_says(&files["index.html"], r#"width="3" height="2" src="data:image/png;base64,iVBOR"#);
    assert_says(folder.run_with("play .", &files["walkthrough.txt"]).ok(), "You have won");
    let record = roxmltree::Document::parse(&files["story.iFiction"]).unwrap();
    let field = |tag| record.descendants().find(|it| it.has_tag_name(tag)).unwrap().text().unwrap();
    let fields = ["ifid", "title", "author", "language", "description", "width"].map(field);
    assert_eq!(fields, ["12345678-ABCD", "A <b> & c", "Anonymous", "de", "Short.", "3"]);
}

#[test]
fn a_page_without_an_ifid_goes_by_its_checksum() {
    let files = released(&with_entries(""));
    let sum = md5::compute(&files["index.html"]);
    assert_says(&files["story.iFiction"], &format!("<ifid>HTML-{sum:X}</ifid>"));
}

#[test]
fn a_bad_cover_is_an_error_that_says_why() {
    let large = [PNG, &vec![0; 2 << 20]].concat();
    let cases: [(&str, &[u8], &str); 5] = [
        ("other.png", PNG, "is not in the story's folder"),
        ("art.png", b"no picture at all, only some words", "is no PNG or JPEG"),
        ("art.png", &PNG[..12], "is no PNG or JPEG"),
        ("art.png", &large, "larger than the limit of 2 MiB"),
        ("../art.png", PNG, "is a path"),
    ];
    for (name, bytes, why) in cases {
        let folder = with_entries(&format!("cover: {name}")).with("art.png", bytes);
        assert_says(folder.check("").first("bad-cover").to_string(), why);
        assert_says(folder.run("publish . -o game.html").complains(1), why);
    }
}

#[test]
fn a_page_holds_no_comment_but_keeps_its_goal() {
    let rooms = "# advc: goal(2) secret\n1 # secret\nHall\n#1 hall.\n-----\n# secret\nUP 2 # secret\n\n2\nLoft\nHay.\n-----\n";
    let folder = Folder::new().with("rooms.txt", rooms).with("synonyms.txt", "# secret\nU=UP\n");
    let page = folder.run("publish .").ok();
    assert!(!page.contains("# secret") && !page.contains(") secret"));
    assert_says(&page, r"# advc: goal(2)\n1 #\nHall\n#1 hall.\n-----\n#\nUP 2 #\n");
}

#[test]
fn a_cover_that_the_treaty_rules_out_is_a_warning() {
    for (width, height, is_fine) in [(120, 240, true), (119, 120, false), (241, 120, false)] {
        let mut png = PNG.to_vec();
        (png[19], png[23]) = (width, height);
        let report = with_entries("cover: a.png").with("a.png", png).check("");
        assert_eq!(report.codes().is_empty(), is_fine, "{width} by {height}");
    }
}

#[test]
fn the_record_keeps_to_the_treatys_escapes_spaces_and_languages() {
    let folder = with_entries("title: It's  A & B; language: ZH-Hant-tw; blurb: \"Say \"hi\".\"");
    let record = &released(&folder)["story.iFiction"];
    for part in ["<title>It's A &amp; B<", "<language>zh-TW<", "Say \"hi\"."] {
        assert_says(record, part);
    }
}

#[cfg(unix)]
#[test]
fn no_link_brings_a_private_file_into_a_page() {
    let private = Folder::new().with("me.png", PNG);
    for (name, entries) in [("a.png", "cover: a.png"), ("help.txt", "")] {
        let folder = with_entries(entries);
        std::os::unix::fs::symlink(private.path("me.png"), folder.path(name)).unwrap();
        assert_says(folder.run("publish . -o game.zip").stderr, "link to a file outside");
        assert!(!folder.path("game.zip").exists());
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input() {
    let folder =
        with_entries("cover: art").with("art", PNG).with("help.txt", "Help.").with("b.png", PNG);
    let rooms = folder.read("rooms.txt");
    std::os::unix::fs::symlink("rooms.txt", folder.path("soft.svg")).unwrap();
    std::fs::hard_link(folder.path("rooms.txt"), folder.path("hard.svg")).unwrap();
    for output in ["art", "b.png", "help.txt", "soft.svg", "hard.svg"] {
        for command in ["publish .", "map ."] {
            assert_says(folder.run(&format!("{command} -o {output}")).complains(2), "cannot write");
        }
    }
    for output in ["b.png", "help.txt", "soft.svg"] {
        folder.run(&format!("studio -o {output}")).complains(2);
    }
    std::fs::create_dir(folder.path("tests")).unwrap();
    std::os::unix::fs::symlink("../rooms.txt", folder.path("tests/a.transcript")).unwrap();
    folder.run("test . --bless").complains(2);
    assert_eq!(folder.read("rooms.txt"), rooms);
}
