//! Ditto rows, kinds, containers, doors, regions, topics, texts that vary, and mercy.

use std::fs;

use crate::harness::{Folder, PROJECT, assert_says, story};

fn of_the_lodger(file: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/tests/fixtures/lodger/{file}")).unwrap()
}

fn lodger() -> Folder {
    let folder = Folder::new().with("rooms.txt", of_the_lodger("rooms.txt"));
    folder.with("objects.txt", of_the_lodger("objects.txt"))
}

#[test]
fn a_story_that_uses_them_all_is_won_checked_and_formatted() {
    let folder = lodger();
    assert_says(folder.run_with("play .", of_the_lodger("win.txt")).ok(), "You have won");
    let report = folder.check("");
    assert_eq!(report.0["verdict"], "winnable");
    assert!(report.codes().iter().all(|code| ["trap", "undecided"].contains(code)), "{report:?}");
    folder.run("fmt .").ok();
    assert_says(folder.read("rooms.txt"), "\n:  ");
    assert_says(folder.run_with("play .", of_the_lodger("win.txt")).ok(), "You have won");
}

#[test]
fn containers_and_surfaces_show_and_give_up_what_they_hold() {
    let cases = [
        ("e", "On the card table you see an electric torch and a ginger biscuit."),
        ("u|take sovereign", "You don't see that here."),
        ("u|look in chest", "You would have to open the cabin trunk first."),
        ("u|open chest", "In the cabin trunk you see some overalls and a gold sovereign."),
        ("u|open chest|take coin from chest", "Taken."),
        ("u|open chest|take overalls|drop them|look", "There are some overalls here."),
        ("u|take trunk", "not something you can carry"),
        ("e|take torch|w|u|open trunk|put flashlight into chest", "You put the electric torch in"),
        ("e|take torch|w|u|open trunk|use torch on trunk", "You put the electric torch in"),
        ("e|take torch|w|u|put torch in trunk", "You would have to open"),
        ("e|take torch|w|u|drop torch|open trunk|take torch from trunk", "see that there"),
        ("e|eat biscuit|look", "you see an electric torch."),
        ("e|take torch|put torch on table|undo|i", "an electric torch"),
        ("u|open trunk|take coin|save|undo|restore|i", "a gold sovereign"),
        (
            "e|take torch|w|u|open trunk|put torch in trunk|save|restart|restore",
            "an electric torch",
        ),
    ];
    lodger().assert_answers(&cases);
    let said = lodger().answer("e|take biscuit|w|u|drop biscuit|open trunk|take all from chest");
    assert_eq!(said.trim(), "OVERALLS: Taken.\nSOVEREIGN: Taken.");
}

#[test]
fn a_worn_thing_fills_no_hand_and_comes_off_when_it_goes() {
    let dressed = "u|open trunk|take overalls|put on overalls|take coin|d|e|take torch";
    let cases = [
        ("i", "some overalls (worn)"),
        ("take biscuit", "hands are full"),
        ("take off overalls", "hands are full"),
        ("drop overalls|drop coin|take overalls|wear overalls", "You put on the overalls."),
    ];
    for (commands, answer) in cases {
        assert_says(lodger().answer(&format!("{dressed}|{commands}")), answer);
    }
}

#[test]
fn a_door_opens_on_the_way_if_the_player_could_open_it() {
    let cases = [
        ("d", "You find the cellar door locked."),
        ("unlock door", "nothing that fits"),
        ("e|ask about cellar|w|d", "(first unlocking the cellar door)\nThe cellar"),
        ("e|ask about cellar|w|unlock door with key|d", "(first opening the cellar door)"),
        ("e|ask about cellar|w|open door|close door|lock door|drop key|d", "locked"),
        ("e|ask about cellar|w|go through the door", "The cellar"),
    ];
    lodger().assert_answers(&cases);
    let rooms = ["1: NORTH: 2", "2: SOUTH: 1; PRAY: WIN"];
    let stuck = "DOOR\na door\n1, 2\nis: door\n-----\nOPEN DOOR: /!OILED \"Rusted.\"\n\
        OIL DOOR: +OILED\nSMASH DOOR: -DOOR\n";
    let cases =
        [("n", "open the door first"), ("oil door|n", "Room 2"), ("smash door|n", "Room 2")];
    story("", &rooms, stuck).assert_answers(&cases);
}

#[test]
fn a_region_shares_its_lines_and_can_be_asked_about() {
    lodger().assert_answers(&[("e|ask about cellar|w|d|listen", "Boots cross the floor")]);
    let rooms = ["1: EAST: 2; DIG: WIN/@Wing/RUG@Wing", "2: WEST: 1; DIG: WIN/@Wing/RUG@Wing"];
    let folder = story("region Wing: 2", &rooms, "RUG\na rug\nWing\nis: fixed\n");
    folder.assert_answers(&[("dig", "nothing"), ("e|dig", "You have won")]);
}

#[test]
fn a_person_answers_whatever_holds_the_words_of_a_topic() {
    let rent = "Two pieces";
    let cases = [
        ("e|ask landlady about the rent", rent),
        ("e|tell the woman about my money troubles", rent),
        ("e|ask her about rent", rent),
        ("e|landlady, rent", rent),
        ("e|ask about rent", rent),
        ("e|ask landlady about bees", "'Rent.'"),
        ("e|landlady, west", "'Rent.'"),
        ("e|ask about cellar|ask about cellar", "You have the key"),
        ("e|topics", "You could ask about RENT or CELLAR."),
        ("e|talk to landlady", "You could ask about RENT or CELLAR."),
        ("topics", "nobody here"),
    ];
    lodger().assert_answers(&cases);
    let nan =
        "NAN\nNan\n1\nis: person\n-----\nABOUT BEES: \"Mind the hive.\"\nABOUT HIVE: \"Old.\"\n";
    let folder = story("", &["1: OUT: WIN"], nan);
    folder.assert_answers(&[("topics", "nothing to ask"), ("nan, bees|topics", "about HIVE.")]);
}

#[test]
fn a_text_that_varies_comes_round() {
    let cases = [("e", "ticks"), ("e|look", "tocks"), ("e|look|x clock|look", "ticks")];
    lodger().assert_answers(&cases);
}

const CAKE: &str = "CAKE\na cake\nPLAYER\nis: edible\n";

#[test]
fn a_finding_names_what_the_author_wrote() {
    let report = story("", &["1: OUT: WIN/CAKE"], CAKE).check("");
    let trap = report.first("trap");
    assert_says(trap["message"].as_str().unwrap(), "after EAT CAKE here");
    assert_says(trap["file"].as_str().unwrap(), "objects.txt");
    assert_eq!(trap["line"], 4);
    let objects = "BOX\na box\n1\nis: container, openable, locked\nkey: KEY\n\nKEY\na key\nBOX\n";
    let report = story("", &["1: OUT: WIN"], objects).check("");
    assert_eq!(report.subjects("unobtainable-object"), ["KEY"]);
}

#[test]
fn mercy_speaks_once_and_only_when_the_game_is_lost() {
    let doomed = "can no longer be won";
    let folder = story("mercy: yes", &["1: OUT: WIN/CAKE; EAST: 2", "2: WEST: 1"], CAKE);
    assert_says(folder.answer("e|eat cake"), doomed);
    for commands in ["e", "drop cake", "eat cake|e", "eat cake|undo", "mercy off|eat cake"] {
        assert!(!folder.answer(commands).contains(doomed), "{commands}");
    }
    assert_says(story("", &["1: OUT: WIN/CAKE"], CAKE).answer("mercy on|eat cake"), doomed);
}

#[test]
fn each_mistake_gets_one_message() {
    let cases = [
        ("", "BOX\na box\n1\nis: contaner\n\nKEY\na key\nBOX\n", "unknown-kind", "`container`"),
        ("", "BOX\na box\n1\nis: openable, lokced\n", "unknown-kind", "`locked`"),
        ("", "BOX\na box\n1\nis: locked\n", "bad-kind", "not openable"),
        ("", "DOOR\na door\n1\nis: door\n", "bad-kind", "two rooms"),
        ("", "BOX\na box\n1\nis: openable\nkey: KYE\n\nKEY\na key\n1\n", "bad-kind", "`KEY`"),
        ("", "BOX\na box\nBOX\nis: container\n", "bad-kind", "inside itself"),
        ("", "COIN\na coin\n1, 2\n", "bad-kind", "several rooms"),
        ("", "BOX\na box\n1\ncaled: tin\n", "bad-object", "`called`"),
        ("", "BOX\na box\n1\n-----\nis: container\n", "unknown-room", "move it up"),
        ("", "BOX\na box\n1\n-----\nis: container, open\n", "unknown-room", "move it up"),
        ("", "BOX\na box\n1\n-----\n: \"No.\"\n", "bad-line", "none stands above"),
        (
            "",
            "BOX\na box\n1\nis: openable\n-----\nRUB: /BOX.OPNE \"Hm.\"\n",
            "unknown-key",
            "BOX.OPEN",
        ),
        ("region Mine:", "", "bad-story", "names no room"),
        ("region Mine: 1, 7", "", "unknown-room", "`7`"),
    ];
    for (entries, objects, code, part) in cases {
        let report = story(entries, &["1: EAST: 2; OUT: WIN", "2: WEST: 1"], objects).check("");
        assert_eq!(report.codes(), [code], "{objects}");
        assert_says(report.first(code).to_string(), part);
    }
}

#[test]
fn a_save_opens_in_a_story_that_has_been_rewritten() {
    let rooms = ["1: STOW: /COIN +COIN@InBox +OPEN; OUT: WIN/OPEN", "InBox: "];
    let folder = story("", &rooms, "COIN\na coin\nPLAYER\n");
    assert_says(folder.answer("stow|save"), "Saved");
    let objects = "COIN\na coin\nPLAYER\n\nBOX\na box\n1\nis: container, openable\n";
    let new = story("formerly OPEN: +BOX.OPEN", &["1: OUT: WIN/BOX.OPEN"], objects);
    ["rooms.txt", "objects.txt"].iter().for_each(|file| folder.write(file, new.read(file)));
    let said = folder.answer("restore");
    assert_says(&said, "In the box you see a coin.");
    assert!(!said.contains("no longer"), "{said}");
}

#[test]
fn each_topic_of_a_line_needs_its_own_about() {
    let help = |phrases: &str| {
        let nan = format!("NAN\nNan\n1\nis: person\n-----\n{phrases}: \"Busy.\"\n");
        let report = story("", &["1: OUT: WIN"], &nan).check("");
        report.all().find(|it| it["code"] == "topic-list").map(|it| it["help"].to_string())
    };
    for phrases in
        ["ABOUT HIVE, BEES", "ABOUT HIVE | BEES", "ABOUT HIVE,BEES", "ABOUT HIVE, ABOUT BEES"]
    {
        assert_says(help(phrases).expect(phrases), "`ABOUT HIVE | ABOUT BEES`");
    }
    for phrases in ["ABOUT HIVE | ABOUT BEES", "ABOUT HIVE | SHOW HIVE TO NAN", "HELLO | ABOUT NAN"]
    {
        assert_eq!(help(phrases), None);
    }
}
