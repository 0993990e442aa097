//! The story format: its rules, its mistakes, and the tools that follow it.

use crate::harness::{Folder, assert_says, story};

const LAMP: &str =
    "LAMP\na lamp\n1\n-----\nLIGHT LAMP: /!LIT +LIT \"Lit.\"\n/LIT \"A lamp burns.\"\n";

#[test]
fn play_opens_with_title_author_and_intro() {
    let folder = story(
        "title: Dawn; author: A. Writer; intro: \"Up you get.\"; start: 2",
        &["1: UP WIN", "2: UP 1"],
        "",
    );
    let opening = folder.run("play .").ok();
    assert!(
        opening.starts_with("Dawn\nby A. Writer\nUp you get.\nRoom 2\nThis is room 2.\n"),
        "{opening}"
    );
}

#[test]
fn a_phrase_is_the_whole_command_in_standard_words() {
    let lines =
        r#"1: RING BELL | PULL THE ROPE: "Dong."; SAY *: "Echo."; GET THE CUP: "Hot."; UP WIN"#;
    let folder = story("", &[lines], "CUP\na cup\n1\n");
    assert_eq!([folder.answer("pull rope"), folder.answer("ring the bell")], ["Dong."; 2]);
    assert_eq!([folder.answer("say"), folder.answer("say a few words")], ["Echo."; 2]);
    assert_eq!(folder.answer("pick up cup"), "Hot.");
    assert_ne!(folder.answer("ring cup"), "Dong.");
}

#[test]
fn any_catches_all_but_the_verbs_about_the_game() {
    let folder = story("", &[r#"1: UP WIN; ANY: "Hush.""#], "");
    assert_eq!([folder.answer("look"), folder.answer("xyzzy")], ["Hush."; 2]);
    assert_ne!(folder.answer("exits"), "Hush.");
}

#[test]
fn counters_stop_at_their_bounds_and_show_in_texts() {
    let lines =
        r#"1: EARN: COINS+=4 "{COINS} now."; SPEND: COINS-=9 "{COINS} left."; UP: WIN/COINS>=7"#;
    let folder = story("counter: COINS 0..7 = 1", &[lines], "");
    assert_eq!(folder.answer("earn|earn"), "7 now.");
    assert_eq!(folder.answer("earn|spend"), "0 left.");
    assert_eq!(folder.answer("earn|earn|undo|undo|earn"), "5 now.");
    assert_eq!(folder.run("solve .").stdout, "EARN\nEARN\nUP\n");
}

#[test]
fn a_score_is_announced_and_shown_at_the_end() {
    let answer = story("counter: SCORE 0..5", &["1: UP: WIN SCORE+=2"], "").answer("up");
    assert_says(&answer, "You have won");
    assert_says(&answer, "2 out of 5");
}

#[test]
fn only_what_changes_something_takes_a_turn() {
    let rooms =
        [r#"1: SING: "La."; HUM: HERE "Mm."; TIME: "{T}"; UP: WIN/T=9"#, "*: EACH_TURN: T+=1"];
    let folder = story("counter: T 0..9", &rooms, "CUP\na cup\n1\n");
    assert_eq!(folder.answer("sing|look|xyzzy|north|i|time"), "0");
    assert_eq!(folder.answer("hum|wait|take cup|drop cup|time"), "4");
}

#[test]
fn the_list_of_each_turn_lines_is_fixed_before_the_first_fires() {
    let rooms = [
        r#"1: EACH_TURN: 2 +A; EACH_TURN: /A "Still."; X"#,
        r#"2: EACH_TURN: "Too soon."; UP WIN"#,
    ];
    let answer = story("", &rooms.map(|it| it.replace("; X", "")), "").answer("wait");
    assert!(answer.contains("Still.") && !answer.contains("Too soon."), "{answer}");
}

#[test]
fn things_are_put_in_rooms_and_with_other_things() {
    let rooms = ["1: HATCH: +CHICK@EGG -EGG; TOSS: 2/EGG +EGG@HERE", "2: UP: WIN/CHICK@1; DOWN 1"];
    let folder = story("", &rooms, "EGG\nan egg\nPLAYER\n\nCHICK\na chick\nNOWHERE\n");
    assert_says(folder.answer("hatch|i"), "a chick");
    assert_says(folder.answer("toss|down"), "There is an egg here.");
}

#[test]
fn darkness_hides_what_lies_there_until_a_light_holds() {
    let rooms = ["1: DOWN 2", r#"2: DARK: "Black."; UP 1; DOWN: WIN/GEM"#];
    let folder = story("light: /LAMP@NEAR/LIT", &rooms, &format!("{LAMP}\nGEM\na gem\n2\n"));
    assert_eq!(folder.answer("down"), "Room 2\nBlack.");
    assert_ne!(folder.answer("down|take gem"), "Taken.");
    assert_eq!(folder.answer("take lamp|light lamp|down|take gem"), "Taken.");
    assert_says(folder.answer("light lamp|look"), "A lamp burns.");
}

#[test]
fn a_carrying_limit_stops_take_but_not_a_gift() {
    let objects = "CUP\na cup\n1\n\nJUG\na jug\n1\n\nWALL\n-\n1\n";
    let folder = story("carry: 1", &["1: BEG: +JUG; UP: WIN/CARRIED=2"], objects);
    assert_says(folder.answer("take cup|take jug"), "hands are full");
    assert_says(folder.answer("take cup|beg|up"), "You have won");
    assert!(!folder.answer("take all").to_lowercase().contains("wall"));
    assert_eq!(folder.check("").codes(), [""; 0]);
}

#[test]
fn a_text_runs_over_lines_and_a_reply_can_be_replaced() {
    let entries = r#"reply taken: "Genommen."; reply won: "Gewonnen!""#;
    let folder = story(entries, &["1: UP: WIN \"One,;two.\""], "CUP\na cup\n1\n");
    assert_eq!(folder.answer("take cup"), "Genommen.");
    assert!(folder.answer("up").starts_with("One,\ntwo.\nGewonnen!\n"));
}

#[test]
fn refusals_tell_their_cases_apart() {
    let folder = story("", &["1: UP 2", "2: UP WIN"], "CUP\na cup\n1\n\nJUG\na jug\n2\n");
    let answers = ["frob cup", "take jug", "open cup", "north", "x me", "listen"];
    let answers: std::collections::HashSet<String> = answers.map(|it| folder.answer(it)).into();
    assert_eq!(answers.len(), 6, "{answers:?}");
    assert_says(folder.answer("frob cup"), "frob");
}

#[test]
fn each_mistake_is_one_finding() {
    for (entries, line, code, says) in [
        ("counter: FUEL 0..9", "A: FULE-=1", "unknown-counter", "`FUEL`"),
        ("counter: FUEL 0..9", "A: /FUEL>9 \"x\"", "impossible-comparison", "0..9"),
        ("", "A: +CUP@Attic", "unknown-place", "Attic"),
        ("", "A *: \"x\"; A B: \"y\"", "dead-line", "A *"),
        ("", "A: \"never closed", "bad-line", "quote"),
        ("", "A * B: \"x\"", "misplaced-line", "*"),
        ("", "A: CARRIED=1", "misused-name", "CARRIED"),
        ("titel: Dawn", "A: \"x\"", "bad-story", "`title`"),
    ] {
        let folder = story(entries, &[format!("1: UP WIN; {line}")], "CUP\na cup\n1\n");
        assert_eq!(folder.check("").codes(), [code], "{line}");
        assert_says(folder.run("check .").stdout, says);
    }
    let classic = crate::harness::world(&["1: UP WIN; A | B: \"x\""], &[]);
    assert_says(classic.run("check .").stdout, "[story]");
}

#[test]
fn a_story_reads_the_same_however_it_was_saved() {
    let original = Folder::of("cloak");
    let commands = original.run("solve .").stdout;
    let played = |folder: &Folder| folder.run_with("play . --seed 0", &commands).ok();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', " \t\r").into(),
        |text| format!("\u{feff}{}", text.trim_end()).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let saved = Folder::new();
        for file in ["rooms.txt", "objects.txt", "synonyms.txt"] {
            saved.write(file, form(&original.read(file)));
        }
        assert_eq!(played(&saved), played(&original));
    }
}

#[test]
fn a_save_keeps_counters_and_places() {
    let lines = r#"1: A: N+=2 +CUP@2; TELL: "{N}"; UP 2"#;
    let folder = story("counter: N 0..5", &[lines, "2: UP: WIN/N=2"], "CUP\na cup\n1\n");
    folder.answer("a|save");
    assert_eq!(folder.answer("restore|tell"), "2");
    assert_says(folder.answer("restore|up"), "a cup");
}
