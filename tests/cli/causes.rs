//! A trap is short, and says what was lost.

use serde_json::json;

use crate::harness::{assert_says, story};

#[test]
fn a_trap_names_what_was_used_up_and_what_that_was_for() {
    let rooms = ["1: EAT APPLE: /APPLE -APPLE; UP 2", "2: DOWN 1; FEED HORSE: WIN/APPLE"];
    let folder = story("", &rooms, "APPLE\nan apple\n1\n");
    assert_eq!(folder.check("").first("trap")["commands"], json!(["TAKE APPLE", "EAT APPLE"]));
    let report = folder.run("check .").ok();
    assert_says(report.split_once("help:").unwrap().1, "APPLE");
    assert_says(&report, "FEED HORSE");
}

#[test]
fn a_trap_names_the_flag_or_the_counter_and_not_the_score() {
    let lines = "1: SWEAR: +RUDE SCORE+=1; BET: /COINS>0 COINS-=1; BUY: WIN/!RUDE/COINS>=2";
    let report = story(
        "counter: COINS 0..3 = 3; counter: SCORE 0..9 # advc: allow(score-overflow)",
        &[lines],
        "",
    )
    .check("");
    let helps: Vec<&str> = report.all().map(|it| it["help"].as_str().unwrap()).collect();
    let commands: Vec<_> = report.all().map(|it| &it["commands"]).collect();
    assert_eq!(commands, [&json!(["SWEAR"]), &json!(["BET", "BET"])]);
    assert!(helps[0].contains("RUDE") && helps[1].contains("COINS"), "{helps:?}");
    assert!(!helps.concat().contains("SCORE"));
}

#[test]
fn a_clock_is_one_finding_that_can_be_allowed_alone() {
    let rooms = [
        "1: EAST 2; DOWN 4",
        "2: WEST 1; EAST 3",
        "3: WEST 2; UP: WIN/FUEL>0",
        "4: UP 4",
        "*: EACH_TURN: FUEL-=1",
    ];
    let found = story("counter: FUEL 0..12 = 12", &rooms, "").check("");
    assert_eq!(found.subjects("trap"), ["1", "FUEL"]);
    let allowed = story("counter: FUEL 0..12 = 12 # advc: allow(trap)", &rooms, "").check("");
    assert_eq!(allowed.subjects("trap"), ["1"]);
}

#[test]
fn a_long_way_to_a_trap_is_folded_for_a_person_and_whole_in_json() {
    let mut rooms: Vec<String> = (1..40).map(|id| format!("{id}: NORTH {}", id + 1)).collect();
    rooms.extend(["40: UP WIN; DOWN 41".into(), "41: UP 41".into()]);
    let report = story("", &rooms, "").check("");
    let trap = report.first("trap");
    crate::harness::assert_says(
        trap["help"].as_str().unwrap(),
        "to see it: (39 moves to `40` (Room 40)), DOWN;",
    );
    assert_eq!(trap["commands"].as_array().unwrap().len(), 40);
}

#[test]
fn a_careful_player_drops_only_with_full_hands() {
    let rooms = ["1: DOWN: 2/KEY", "2: DOWN 3", "3: UP: WIN/KEY"];
    assert_eq!(story("carry: 2", &rooms, "KEY\na key\n1\n").check("").codes(), ["left-behind"]);
    assert_eq!(story("carry: 1", &rooms, "KEY\na key\n1\n").check("").codes(), ["trap"]);
}

#[track_caller]
fn assert_blames(report: &crate::harness::Report, cause: &str) {
    let messages: Vec<_> = report.all().map(|it| it["message"].as_str().unwrap()).collect();
    assert!(matches!(messages[..], [only] if only.ends_with(cause)), "{messages:?}");
}

#[test]
fn the_cause_is_what_would_open_the_way_back_and_not_what_lies_beyond_it() {
    let rooms = ["Hall: DOWN: Cellar; PULL: +OPEN", "Cellar: UP: Hall/CROWBAR; PRAY: WIN/OPEN"];
    for entries in ["", "carry: 2"] {
        assert_blames(
            &story(entries, &rooms, "CROWBAR\na crowbar\nHall\n").check(""),
            "because of CROWBAR",
        );
    }
}

#[test]
fn a_pit_is_its_own_cause() {
    let rooms = ["Hall: DOWN: Pit; PULL: +OPEN; OUT: WIN/OPEN", "Pit: SHOUT: \"Nobody comes.\""];
    assert_blames(&story("", &rooms, "").check(""), "because of `Pit`");
}

#[test]
fn a_tide_is_blamed_and_not_a_lamp_that_can_be_filled() {
    let rooms = [
        "Beach: IN: Mouth; FILL: FUEL=9; OUT: WIN/GEM/FUEL>0",
        "Mouth: OUT: Beach; IN: Cave; EACH_TURN: LOSE/TIDE=7",
        "Cave: OUT: Mouth; EACH_TURN: LOSE/TIDE=7",
        "*: EACH_TURN: FUEL-=1 TIDE+=1; EACH_TURN: /TIDE=8 TIDE=0",
    ];
    let report =
        story("counter: FUEL 0..9 = 9; counter: TIDE 0..8", &rooms, "GEM\na gem\nCave\n").check("");
    assert_eq!(report.subjects("trap"), ["TIDE"]);
    assert!(!report.first("trap")["help"].as_str().unwrap().contains("must be clear"));
}
