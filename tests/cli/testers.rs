//! SCRIPT, comments and `advc feedback`; ABOUT, VERSION and VERBOSE.

use serde_json::Value;

use crate::harness::{Folder, assert_says, story, world};

fn cellar() -> Folder {
    let entries = "title: Cellar; author: A. Writer; release: 3; blurb: \"Damp.\"; counter: T 0..9";
    let rooms = ["1: DOWN: 2; CLOCK: \"It is {T}.\"; OUT: WIN", "2: UP: 1", "*: EACH_TURN: T+=1"];
    story(entries, &rooms, "")
}

#[test]
fn a_story_tells_of_itself() {
    let folder = cellar();
    assert_eq!(folder.answer("version"), "Cellar\nby A. Writer\nRelease 3\nMade with advc.");
    assert_says(folder.answer("about"), "Release 3\nMade with advc.\nDamp.");
    assert_says(folder.answer("out|about"), "Damp.");
    assert_says(folder.answer("verbose|down|up"), "This is room 1.");
    assert_eq!(folder.answer("verbose|brief|down|up"), "Room 1");
    let own = story("", &["1: ABOUT: \"Mine.\"; OUT: WIN"], "");
    assert_eq!(own.answer("about"), "Mine.");
}

#[test]
fn a_comment_takes_no_turn_at_any_prompt() {
    let folder = cellar();
    assert_eq!(folder.answer("* down, then. up"), "Noted.");
    assert_eq!(folder.answer("* hm|*|clock"), "It is 0.");
    assert_says(folder.answer("out|* lovely|undo"), "Undone");
    assert_eq!(world(&["1: UP WIN"], &[]).answer("* hm"), "Noted.");
}

#[test]
fn script_writes_the_whole_game_and_overwrites_nothing() {
    let folder = Folder::new().with("w/rooms.txt", cellar().read("rooms.txt"));
    for file in ["w.transcript", "w-2.transcript"] {
        let output = folder.run_with("play w", "down\nscript\n* dull\nscript off\nup\n");
        assert_says(output.stderr, file);
        assert_says(folder.read(file), "> down\nRoom 2");
        assert!(folder.read(file).ends_with("> script off\nThe transcript is closed.\n"));
    }
    folder.write("w/tests/a.transcript", folder.read("w.transcript"));
    assert_says(folder.run("test w").ok(), "1 transcript passed");
}

#[test]
fn feedback_is_listed_by_room_and_by_how_often() {
    let folder = cellar();
    let played = |commands: &str| folder.run_with("play .", commands).ok();
    folder.write("pile/a.transcript", played("north\nfrob\ndown\n* too dark\nkick wall\ndance\n"));
    folder.write("pile/b.txt", played("down\nDANCE\nup\nclock\n").replace('\n', "\r\n"));
    let listed: Value =
        serde_json::from_str(&folder.run("feedback . pile --format json").ok()).unwrap();
    let [below, above] = &listed["rooms"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert_eq!((&below["room"], &above["room"]), (&"Room 2".into(), &"Room 1".into()));
    assert_eq!(below["comments"][0]["text"], "too dark");
    assert_eq!(below["not_understood"][0]["command"], "dance");
    assert_eq!(below["not_understood"][0]["times"], 2);
    assert_eq!(above["not_understood"].as_array().unwrap().len(), 1);
    assert_says(folder.run("feedback . pile").ok(), "2 transcripts: 1 comment; 4 of 9 commands");
    assert_eq!(folder.run("feedback . pile/a.transcript missing.txt").status, 2);
}

fn feedback(rooms: &str, commands: &str) -> Value {
    let folder = Folder::new().with("rooms.txt", format!("[story]\n\n{rooms}"));
    folder.write("a.transcript", folder.run_with("play .", commands.replace('|', "\n")).ok());
    let report = folder.run("feedback . a.transcript --format json").ok();
    serde_json::from_str::<Value>(&report).unwrap()["rooms"].take()
}

#[test]
fn a_comment_is_filed_under_its_room_however_alike_another_begins() {
    for (east, west) in [("A cave.\nWet.", "A cave.\nDry."), ("A cave.", "A cave.")] {
        let rooms = format!(
            "1\nHall\nBare.\n-----\nEAST: 2\nWEST: 3\n\n2\nEast\n{east}\n-----\nOUT: 1\n\n3\nWest\n{west}\n-----\nOUT: 1\n"
        );
        assert_eq!(feedback(&rooms, "west|look|* dull")[0]["room"], "West");
    }
}

#[test]
fn a_refusal_that_varies_is_counted_and_nothing_else_is() {
    for refusal in ["{No.|Nope.}", "You {cannot|fail}."] {
        let rooms = format!("1\nHall\nBare.\n-----\nSING: \"You sing.\"\n*: \"{refusal}\"\n");
        let misses = &feedback(&rooms, "frob|frob|sing")[0]["not_understood"];
        assert_eq!((misses.as_array().unwrap().len(), &misses[0]["times"]), (1, &2.into()));
    }
}
