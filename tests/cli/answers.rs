//! Worlds on which a plausible checker or parser gives a wrong answer.

use crate::harness::{Folder, assert_says, check, rooms, story, world};

#[track_caller]
fn assert_walkthrough_wins(folder: &Folder) -> String {
    let commands = folder.run("solve .").stdout;
    assert_says(folder.run_with("play . --seed 0", &commands).ok(), "You have won");
    commands
}

#[test]
fn a_cause_names_what_it_hides_and_allowing_it_brings_that_back() {
    let trap = world(&["1: EAST 2; DOWN 3", "2: UP WIN", "3: UP 1/ROPE"], &[]);
    let report = trap.check("");
    assert_eq!(report.codes(), ["unknown-key"]);
    assert_says(report.first("unknown-key")["message"].as_str().unwrap(), "trap");
    assert_eq!(report.0["traps"], "found");
    assert_eq!(trap.check("--allow unknown-key").codes(), ["trap"]);
    trap.run("check . --allow unknown-key --deny warnings").reports(1);

    let spin = world(&["1: EAST 2; UP WIN", "2: FORCED 1/ROPE; FORCED 3", "3: FORCED 2"], &[]);
    assert_eq!(spin.check("--allow unknown-key").codes(), ["forced-loop"]);
}

#[test]
fn traps_are_a_field_of_their_own() {
    assert_eq!(check(&["1: UP WIN"], &[]).0["traps"], "none");
    assert!(check(&["1: UP 0"], &[]).0["traps"].is_null());
    let allowed = world(&["1: UP WIN; DOWN 2", "2: UP 2"], &[]).check("--allow trap");
    assert_eq!((allowed.codes().len(), &allowed.0["traps"]), (0, &"found".into()));
}

#[test]
fn a_line_that_only_a_synonym_reaches_can_win() {
    let folder =
        world(&["1: IN WIN"], &[]).with("CaveSynonyms.txt", "IN=INVENTORY\nENTER=IN HOUSE\n");
    assert_eq!(folder.check("").0["verdict"], "winnable");
    assert_eq!(assert_walkthrough_wins(&folder), "ENTER\n");
}

#[test]
fn lines_for_each_throw_leave_the_match_to_be_won() {
    let throws = ["ROCK", "PAPER", "SCISSORS", "LIZARD", "SPOCK"];
    let lines = throws.map(|throw| format!("; RPSLS {throw}: HERE")).concat();
    let folder = world(&[format!("1: RPSLS_WON: WIN{lines}")], &[]);
    assert_eq!(folder.check("").0["verdict"], "winnable");
    assert_walkthrough_wins(&folder);
}

#[test]
fn a_catch_all_is_fired_with_a_real_word() {
    let folder = world(&[r#"1: WAIT: HERE "x"; *: WIN"#], &[]);
    let word = assert_walkthrough_wins(&folder);
    assert!(word.trim().chars().all(|c| c.is_ascii_alphabetic()), "{word}");
    assert_says(folder.answer("hint|hint|hint"), word.trim());
}

#[test]
fn filler_in_one_name_is_still_filler_elsewhere() {
    let folder = world(
        &[r#"1: UNLOCK DOOR: HERE "Click."; GO FISHING: HERE "Splash."; NORTH 2"#, "2: UP WIN"],
        &[("BOOK OF THE DEAD", "1")],
    );
    assert_eq!(folder.answer("unlock the door"), "Click.");
    assert_eq!(folder.answer("go fishing"), "Splash.");
    assert_eq!(folder.answer("go north"), "This is room 2.");
    assert_eq!(folder.answer("take the book of the dead"), "Taken.");
}

#[test]
fn a_synonym_of_two_words_is_those_two_words() {
    let folder =
        world(&[r#"1: EXAMINE WELL: HERE "Deep.""#], &[]).with("CaveSynonyms.txt", "X=LOOK AT\n");
    assert_eq!([folder.answer("x well"), folder.answer("look at well")], ["Deep."; 2]);
}

#[test]
fn a_comment_with_quotes_stays_a_comment() {
    let folder = world(&[r#"1: KNOCK: HERE "Nobody."  # say "fish""#], &[]);
    assert_eq!(folder.answer("knock"), "Nobody.");
}

#[test]
fn names_are_typed_in_their_own_lower_case() {
    let folder = world(&["1: UP WIN"], &[("İĞNE", "1"), ("ΦΑΚΟΣ", "1"), ("STRASSE", "1")]);
    for typed in ["take iğne", "take φακός", "take straße"] {
        assert_eq!(folder.answer(typed), "Taken.", "{typed}");
    }
}

#[test]
fn marks_of_direction_are_no_part_of_a_word() {
    assert_walkthrough_wins(&world(&["1: \u{202b}צפון\u{202c}: WIN"], &[]));
}

#[test]
fn a_hash_in_a_name_and_dashes_in_a_description_are_one_finding_each() {
    let keys = check(&["1: UP 2/KEY #1", "2: UP WIN/KEY #2"], &[("KEY #1", "1"), ("KEY #2", "2")]);
    assert_eq!(keys.codes(), ["comment-in-name"]);
    let text =
        rooms(&["1: UP WIN"]).replace("room 1.\n", "room 1.\n------------\nA sign says so.\n");
    assert_eq!(Folder::new().with("rooms.txt", text).check("").codes().len(), 1);
}

#[test]
fn a_flag_that_nothing_tests_is_a_warning() {
    assert_eq!(check(&["1: UP: WIN +SEEN"], &[]).codes(), ["untested-flag"]);
    assert_eq!(check(&["1: UP: WIN +SCORE=5"], &[]).codes().len(), 1);
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    let flood = rooms(&["1: UP WIN"]) + &"N 2\n".repeat(250_000);
    assert_says(
        Folder::new().with("rooms.txt", flood).run("check .").reports(1),
        "too-many-faults",
    );
}

#[test]
fn each_win_line_gets_a_verdict() {
    let lines = ["1: NORTH: WIN; SOUTH: WIN/C>=3; SPEND: C-=1"];
    let report = story("counter: C 0..5 = 1", &lines, "").check("");
    assert_eq!(report.codes(), ["unreachable-win"]);
    assert_says(report.first("unreachable-win")["help"].as_str().unwrap(), "C>=3");
    let verdicts: Vec<_> =
        report.0["wins"].as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, ["winnable", "unwinnable"]);
}

#[test]
fn awards_pass_the_top_only_if_one_play_earns_them_all() {
    let lines =
        |need: &str| [format!("1: HUM: /!A +A SCORE+=2; SING: /!B{need} +B SCORE+=2; OUT: WIN")];
    assert_eq!(story("counter: SCORE 0..3", &lines(""), "").check("").codes(), ["score-overflow"]);
    assert_eq!(story("counter: SCORE 0..2", &lines("/!A +A"), "").check("").codes(), [""; 0]);
}

#[test]
fn a_wait_that_only_speaks_stops_the_clock_and_is_warned_of() {
    let lines = [r#"1: WAIT: "You wait."; EACH_TURN: HOUR+=1; OUT: WIN/HOUR=2"#];
    let report = story("counter: HOUR 0..2", &lines, "").check("");
    assert_eq!(report.codes(), ["free-wait", "unwinnable"]);
}

#[test]
fn a_round_is_won_with_whichever_throws_no_line_catches() {
    let caught = r#"1: RPSLS: "no"; RPSLS ROCK: "no"; RPSLS_WON: WIN"#;
    for more in ["; IN: WIN", "", r#"; RPSLS PAPER: "no"; RPSLS LIZARD: "no"; RPSLS SPOCK: "no""#] {
        let folder = story("", &[format!("{caught}{more}")], "");
        assert_eq!(folder.check("").codes(), [""; 0]);
        assert_walkthrough_wins(&folder);
    }
}

#[test]
fn a_synonym_of_several_words_stands_for_the_whole_verb() {
    let folder =
        story("", &["1: RPSLS_WON: WIN"], "").with("synonyms.txt", "PLAY GAME=RPSLS\nRPSLS=WAIT\n");
    assert_says(folder.run_with("play .", "play game\n").ok(), "Here are the rules");
    assert_says(folder.answer("play game rock"), "you chose rock");
    assert_walkthrough_wins(&folder);
}

#[test]
fn a_long_chain_is_told_in_brief_and_a_longer_one_names_the_limit() {
    let things: String = (0..50).map(|it| format!("T{it}\na thing\nA\n\n")).collect();
    let rooms =
        |need: &str| ["A: IN: B; UP: WIN".into(), format!("B: FORCED: B{need} N+=1; OUT: A")];
    let long =
        story("counter: N 0..1000000", &rooms("/N<900000"), &things.replace("\nA\n", "\nB\n"));
    assert!(long.answer("in").lines().count() < 250_000);
    let longer = story("counter: N 0..1000000", &rooms(""), &things);
    assert_says(longer.answer("in"), "the limit of a million");
    assert_says(longer.check("").first("forced-loop")["message"].as_str().unwrap(), "1,000,000");
}

#[test]
fn thousands_of_objects_with_one_command_leave_a_short_win_in_sight() {
    let things: String =
        (0..5000).map(|it| format!("T{it}\na thing\n1\n-----\nRUB: -T{it}\n\n")).collect();
    let folder = story("", &["1: OUT: WIN"], &things);
    assert_eq!(folder.check("--budget 20000000").0["verdict"], "winnable");
    assert_eq!(folder.answer("take all").matches("THING: Taken.").count(), 5000);
}
