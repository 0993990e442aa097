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
fn the_help_says_what_was_tried_and_what_is_in_doubt() {
    let report = vast().check("--budget 10000000");
    let help = report.first("undecided")["help"].as_str().unwrap();
    let situations = &report.0["trap_search"]["situations"];
    assert_says(help, &format!("{situations} different situations, in 2 of 2 rooms"));
    assert_says(help, "no way back is proved from `SPEND` in `1` (Room 1) (spends GOLD)");
}
