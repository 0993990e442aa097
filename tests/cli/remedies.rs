//! A finding names what its author must change.

use crate::harness::{Folder, Report, assert_says, story};

fn help(report: &Report, code: &str) -> String {
    report.first(code)["help"].as_str().unwrap().into()
}

#[test]
fn a_lost_thing_is_needed_for_the_line_that_a_win_fires() {
    let rooms = ["Shop: BUY PIE: /!PIE/!SOLD +PIE +SOLD; EAT PIE: /PIE -PIE; FEED DOG: WIN/PIE"];
    let report = story("", &rooms, "PIE\na pie\nNOWHERE\n").check("");
    assert_says(help(&report, "trap"), "still needed for `FEED DOG`");
}

#[test]
fn a_thing_is_needed_for_the_line_that_its_lack_would_refuse() {
    let lighting = "LIGHT FIRE: /!MATCH \"With what?\"; LIGHT FIRE: +WARM";
    let room = format!(
        "Shop: BUY MATCH: /!MATCH/!SOLD +MATCH +SOLD; SNAP MATCH: /MATCH -MATCH; {lighting}; SLEEP: WIN/WARM"
    );
    let report = story("", &[&room], "MATCH\na match\nNOWHERE\n").check("--allow left-behind");
    assert_says(
        help(&report, "trap"),
        "MATCH (which this takes away) is still needed for `LIGHT FIRE`",
    );
}

#[test]
fn a_clock_must_last_for_a_command_and_not_for_the_line_that_steps_it() {
    let rooms = [
        "Hall: EAST: Gate",
        "Gate: ENTER: Yard/TIME>0",
        "Yard: REST: WIN",
        "*: EACH_TURN: /TIME>0 TIME-=1",
    ];
    let report = story("counter: TIME 0..9 = 9", &rooms, "").check("");
    assert_says(help(&report, "trap"), "it must last for `ENTER` in `Gate`");
}

#[test]
fn a_point_of_no_return_lists_all_that_must_cross() {
    let rooms = ["Shore: SAIL: Lake", "Lake: BLOW: /HORN +CALLED; CUT: WIN/KNIFE/CALLED"];
    let report = story("", &rooms, "HORN\na horn\nShore\n\nKNIFE\na knife\nShore\n").check("");
    assert_says(report.first("trap")["message"].as_str().unwrap(), "because of HORN and KNIFE");
}

#[test]
fn the_clock_that_kills_first_is_named() {
    let clock = "*: EACH_TURN: BOMB-=1; EACH_TURN: LOSE/BOMB=0";
    let rooms = ["Office: WEST: Street", "Street: NORTH: Shed", "Shed: TRANSMIT: WIN", clock];
    for start in [1, 2] {
        let report = story(&format!("counter: BOMB 0..9 = {start}"), &rooms, "").check("");
        assert_says(help(&report, "unwinnable"), "BOMB runs out first");
        if start == 1 {
            assert_says(help(&report, "unreachable-room"), "BOMB runs out first");
        }
    }
}

#[test]
fn of_three_needs_the_one_that_cannot_be_met_is_named() {
    let rooms = ["Hall: OPEN SAFE: /KEY +GEM; EACH_TURN: WIN/CUP@NEAR/GEM@NEAR/HAT@NEAR"];
    let things =
        "CUP\na cup\nHall\n\nHAT\na hat\nHall\n\nKEY\na key\nNOWHERE\n\nGEM\na gem\nNOWHERE\n";
    let help = help(&story("", &rooms, things).check(""), "unwinnable");
    assert!(help.contains("GEM") && help.contains("KEY") && !help.contains("CUP"), "{help}");
}

#[test]
fn a_typo_in_the_only_win_line_leaves_the_verdict_open() {
    for line in ["SING: WIN/@Hlal", "SING: WIN/TIME>1", "SING: WINN"] {
        let report = story("", &[format!("Hall: {line}")], "").check("");
        assert_eq!(
            (report.codes().len(), &report.0["verdict"]),
            (1, &"undecided".into()),
            "{line}"
        );
    }
}

fn scored(top: i32) -> Folder {
    let oil = "OIL: /!OILED +OILED SCORE+=3";
    let rooms = [format!("Yard: {oil}; EAST: Cart"), format!("Cart: {oil}; NORTH: WIN SCORE+=1")];
    story(&format!("counter: SCORE 0..{top}"), &rooms, "")
}

#[test]
fn the_top_of_the_score_is_held_to_the_most_that_play_can_earn() {
    assert_says(help(&scored(3).check(""), "score-overflow"), "the most that play can earn is 4");
    assert_eq!(scored(4).check("").codes(), [""; 0]);
    assert_says(
        help(&scored(7).check(""), "score-out-of-reach"),
        "the most that play can earn is 4",
    );
}
