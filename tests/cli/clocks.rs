//! What a clock is to blame for, and what allowing it to run out excuses.

use serde_json::json;

use crate::harness::{Folder, assert_says, story};

const KEY: &str = "KEY\na key\nNOWHERE\n";
const ALLOWED: &str = "counter: TIME 0..50 # advc: allow(trap)";
const TICK: &str = "*: EACH_TURN: TIME+=1";

#[track_caller]
fn assert_only_trap(folder: &Folder, flags: &str, words: &str) {
    let report = folder.check(flags);
    let traps: Vec<_> = report.all().filter(|it| it["code"] == "trap").collect();
    assert_eq!(traps.len(), 1, "{traps:#?}");
    assert_says(traps[0]["message"].as_str().unwrap(), words);
    assert_eq!(report.0["trap_search"]["other_traps"], "found");
}

/// Makes far too many states to list, without bearing on anything else.
fn vast(entries: &str, rooms: &[&str]) -> Folder {
    let mine = "*: DIG: GOLD+=1; SPEND: GOLD-=1; BRIBE: LOSE/GOLD=999999;";
    let rooms: Vec<_> = rooms.iter().map(|it| it.replace("*:", mine)).collect();
    story(&format!("{entries}; counter: GOLD 0..1000000"), &rooms, KEY)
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

#[test]
fn a_shop_that_shuts_is_a_trap_at_the_shop() {
    for shuts in [3, 48] {
        let shop = format!("1: BUY: /TIME<{shuts} +KEY; OUT: WIN/KEY/TIME<50");
        assert_only_trap(&story(ALLOWED, &[&shop, TICK], KEY), "", "too late for `BUY` in `1`");
    }
    let rooms = ["1: BUY: /TIME<3 +KEY; OUT: WIN/KEY/TIME<50", TICK];
    let report = story(ALLOWED, &rooms, KEY).check("");
    assert_eq!(report.first("trap")["commands"], json!(["WAIT", "WAIT", "WAIT"]));
    assert_only_trap(&vast(ALLOWED, &rooms), "--budget 10000000", "too late for `BUY` in `1`");
}

#[test]
fn a_shop_that_a_turn_shuts_is_a_trap_at_that_turn() {
    let rooms = [
        "1: EAST: 2; OUT: WIN/KEY/FUEL>0",
        "2: WEST: 1; BUY: /!SHUT +KEY",
        "*: EACH_TURN: FUEL-=1; EACH_TURN: /FUEL=20 +SHUT",
    ];
    let entries = "counter: FUEL 0..30 = 30 # advc: allow(trap)";
    assert!(
        !story(entries, &rooms, KEY).run("check . --deny warnings").reports(1).contains("nobody")
    );
    assert_only_trap(&story(entries, &rooms, KEY), "", "because of SHUT");
    assert_only_trap(&vast(entries, &rooms), "--budget 10000000", "because of SHUT");
}

#[test]
fn what_comes_at_one_time_does_not_come_again() {
    for calls in [2, 49] {
        let postman = format!("{TICK}; EACH_TURN: /TIME={calls} +KEY");
        let rooms = ["1: THROW: /KEY -KEY; OUT: WIN/KEY/TIME<50", &postman];
        assert_only_trap(&story(ALLOWED, &rooms, KEY), "", "after THROW here");
    }
    let rooms =
        ["1: THROW: /KEY -KEY; OUT: WIN/KEY/TIME<50", &format!("{TICK}; EACH_TURN: /TIME=2 +KEY")];
    assert_only_trap(&vast(ALLOWED, &rooms), "--budget 10000000", "after THROW here");

    let report = story("counter: TIME 0..50", &rooms, KEY).check("");
    assert_eq!(report.subjects("trap"), ["1", "TIME"]);
}

#[test]
fn a_race_that_only_the_end_decides_is_excused() {
    let rooms = [
        "1: EAST: 2; BUY: /TIME>=10 +KEY",
        "2: WEST: 1; EAST: 3",
        "3: WEST: 2; OUT: WIN/KEY",
        "*: EACH_TURN: TIME+=1; EACH_TURN: LOSE/TIME=50",
    ];
    let verdict = story(ALLOWED, &rooms, KEY).run("check . --deny warnings").ok();
    assert_says(verdict, "nobody can get stuck unless TIME runs out\n");
}

#[test]
fn two_clocks_that_end_together_must_both_be_allowed() {
    let rooms = ["1: OUT: WIN/TIME<50/AIR>0", "*: EACH_TURN: TIME+=1 AIR-=1"];
    let one = story(&format!("{ALLOWED}; counter: AIR 0..50 = 50"), &rooms, "");
    assert_only_trap(&one, "", "AIR can run out");
}
