//! `text: markdown`: emphasis and pictures.

use crate::harness::{Folder, assert_says};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x08\x08\x02\0\0\0\0\0\0\0";

fn gallery(entry: &str, picture: &str) -> Folder {
    let rooms = format!(
        "[story]\n{entry}\n\nHall\nThe hall\n![A grey mare]({picture})\nIt is *very* <b>old</b>, [they say](x).\n-----\n\
        HUM: \"Loud,\n         and **louder**.\"\nPRAY: WIN\n"
    );
    Folder::new().with("rooms.txt", rooms).with("art/mare.png", PNG).with("notes.png", "no picture")
}

#[test]
fn a_transcript_has_plain_text_and_the_words_of_a_picture() {
    let folder = gallery("text: markdown", "art/mare.png");
    folder.assert_answers(&[
        ("look", "A grey mare\nIt is very <b>old</b>, [they say](x)."),
        ("hum", "and louder."),
    ]);
    assert_eq!(folder.check("").codes(), [""; 0]);
}

#[test]
fn without_the_entry_nothing_is_markup() {
    assert_says(
        gallery("", "missing.png").answer("look"),
        "![A grey mare](missing.png)\nIt is *very*",
    );
}

#[test]
fn a_published_page_holds_its_pictures() {
    let folder = gallery("text: markdown", "./art/mare.png");
    folder.run("publish . -o game.html").ok();
    assert_says(
        folder.read("game.html"),
        r#""pictures":[{"name":"art/mare.png","base64":"iVBORw0KGg"#,
    );
}

#[test]
fn a_picture_that_cannot_be_shown_is_an_error() {
    for (name, why) in [
        ("mare.png", "is not in the story's folder"),
        ("notes.png", "is no PNG, JPEG or WebP"),
        ("../mare.png", "is outside"),
        ("https://example.org/mare.png", "is outside"),
        ("large.png", "larger than the limit"),
    ] {
        let folder =
            gallery("text: markdown", name).with("large.png", [PNG, &vec![0; 2 << 20]].concat());
        assert_says(folder.check("").first("bad-picture")["message"].as_str().unwrap(), why);
    }
}

#[test]
fn the_pictures_have_a_limit_together() {
    let names = (0..17).map(|at| format!("{at}.png")).collect::<Vec<_>>();
    let folder = gallery("text: markdown", &names.join(") ![]("));
    names.iter().for_each(|name| folder.write(name, [PNG, &vec![0; 2_000_000]].concat()));
    assert_says(
        folder.check("").first("bad-picture")["message"].as_str().unwrap(),
        "`16.png` brings the pictures past",
    );
}
