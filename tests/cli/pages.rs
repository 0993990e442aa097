//! `publish` and `studio` as commands. `web/tests` drives their pages in a browser.

use crate::harness::{Folder, assert_says, story, world};

#[test]
fn a_published_page_is_one_small_file_in_which_text_stays_text() {
    let line = r#"1: UP: WIN "</script><!-- {{story}} {{title}} <img src=x>""#;
    let folder = story("title: </title><b> {{story}}", &[line], "");
    folder.run("publish . -o game.html").ok();
    let page = folder.read("game.html");
    let largest = Folder::of("lighthouse").run("publish .").ok().len();
    assert!(largest < 1_200_000, "The Gannet Light takes {largest} bytes");
    assert_says(&page, "<title>&lt;/title&gt;&lt;b&gt; {{story}}</title>");
    assert!(!page.contains("<img src=x>") && !page.contains("<!-- {{"));
}

#[test]
fn a_world_with_errors_is_not_published() {
    for (rooms, why) in
        [(&["1: UP 9"][..], "unknown-room"), (&["1: UP 2; DOWN WIN", "2: FORCED 2"], "forced-loop")]
    {
        let cave = world(rooms, &[]);
        assert_says(cave.run("publish . -o game.html").complains(1), why);
        assert!(!cave.path("game.html").exists());
    }
    assert_says(
        world(&["1: UP WIN"], &[]).run("publish . -o CaveRooms.txt").complains(2),
        "a world's file",
    );
}

#[test]
fn the_studio_is_written_with_the_player_inside() {
    let folder = Folder::new();
    folder.run("studio -o studio.html").ok();
    let page = folder.read("studio.html");
    assert!(!page.contains("{{player}}") && page.contains("{{story}}"));
}
