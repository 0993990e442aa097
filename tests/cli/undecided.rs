//! What is said when the traps are not all known.

use crate::harness::{Folder, assert_says, story};

/// Two counters of a million values each, which no search can list or draw.
fn vast() -> Folder {
    let entries = "counter: DAY 0..1000000; counter: GOLD 0..1000000";
    let rooms = [
        "1: EAST: 2; DIG: GOLD+=1; SPEND: /GOLD>0 GOLD-=1; OUT: WIN/GOLD>2/DAY>2",
        "2: WEST: 1",
        "*: EACH_TURN: DAY+=1",
    ];
    story(entries, &rooms, "")
}

#[test]
fn a_thorough_hunt_reads_differently_from_a_slight_one() {
    let folder = vast();
    for (budget, depth, summary) in [
        (200_000, "slight", "traps are undecided: it was hardly searched"),
        (10_000_000, "thorough", "a thorough hunt found no trap, but that is no proof"),
    ] {
        let report = folder.check(&format!("--budget {budget}"));
        assert_eq!(report.0["traps"], "undecided");
        assert_eq!(report.0["trap_search"]["depth"], depth);
        assert_says(folder.run(&format!("check . --budget {budget}")).ok(), summary);
    }
}

#[test]
fn the_help_says_what_was_tried_what_is_in_doubt_and_what_is_hard() {
    let report = vast().check("--budget 10000000");
    let help = report.first("undecided")["help"].as_str().unwrap();
    let situations = &report.0["trap_search"]["situations"];
    assert_says(help, &format!("{situations} different situations, in 2 of 2 rooms"));
    assert_says(help, "no way back is proved from `SPEND` in `1` (Room 1) (spends GOLD)");
    assert_says(help, "what makes it hard: the ticking of DAY");
}

#[test]
fn a_trial_without_a_feature_says_what_would_settle_it() {
    let rooms = [
        "1: EAST: 2; OUT: WIN",
        "2: WEST: 1; SING: /DAY>5 +SUNG; UP: 1/SUNG",
        "*: EACH_TURN: DAY+=1; EACH_TURN: /DAY=1000000 DAY=0 -SUNG",
    ];
    let report = story("counter: DAY 0..1000000", &rooms, "").check("--budget 3000000");
    assert_says(
        report.first("undecided")["help"].as_str().unwrap(),
        "without the ticking of DAY, it is proved that nobody can get stuck",
    );
}

#[test]
fn an_allowed_clock_leaves_the_other_question_to_answer() {
    let entries = "counter: FUEL 0..9 = 9 # advc: allow(trap)";
    let clock = "*: EACH_TURN: FUEL-=1";
    let sound = story(entries, &["1: OUT: WIN/FUEL>0", clock], "");
    assert_says(sound.run("check .").ok(), "nobody can get stuck unless FUEL runs out");
    let report = sound.check("");
    assert_eq!(report.0["traps"], "found");
    assert_eq!(report.0["trap_search"]["allowed_clocks"][0], "FUEL");
    assert_eq!(report.0["trap_search"]["other_traps"], "none");

    let pitted = story(entries, &["1: OUT: WIN/FUEL>0; DOWN: 2", "2: UP: 2", clock], "");
    assert_eq!(pitted.check("").0["trap_search"]["other_traps"], "found");
    assert!(!pitted.run("check .").ok().contains("nobody"));
    let unallowed = story("counter: FUEL 0..9 = 9", &["1: OUT: WIN/FUEL>0", clock], "");
    assert!(!unallowed.run("check .").ok().contains("nobody"));
}
