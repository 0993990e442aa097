//! Traps that take a needless DROP or PUT, and what the verdict says of them.

use serde_json::json;

use crate::harness::{Folder, Report, assert_says, story, world};

fn things(names: &[&str], place: &str) -> String {
    names.iter().map(|name| format!("{name}\na {}\n{place}\n\n", name.to_lowercase())).collect()
}

#[track_caller]
fn only_message(report: &Report) -> &str {
    assert_eq!(report.codes(), ["left-behind"]);
    report.first("left-behind")["message"].as_str().unwrap()
}

fn chute(comment: &str) -> Folder {
    let rooms = [format!("1: DOWN: 2 {comment}"), "2: OUT: WIN/KEY/ROPE".into()];
    story("", &rooms, &things(&["KEY", "HAT", "ROPE"], "PLAYER"))
}

#[test]
fn a_key_can_be_locked_in_by_default() {
    let cave = world(&["1: IN 2/KEY", "2: OUT 1; PRAY WIN"], &[("KEY", "1")]);
    let (report, commands) = (cave.check(""), json!(["TAKE KEY", "IN", "DROP KEY", "OUT"]));
    assert_eq!(report.first("left-behind")["commands"], commands);
    assert_eq!(report.0["traps"], "found");
    assert_eq!(report.0["trap_search"]["careful_traps"], "none");
    let verdict = cave.run("check . --deny warnings").reports(1);
    assert_says(&verdict, "a careful player cannot get stuck, but one who puts things down can");
    assert!(!verdict.contains("nobody"));

    let with_drops = cave.check("--drops");
    assert_eq!(
        (with_drops.codes(), &with_drops.first("trap")["commands"]),
        (vec!["trap"], &commands)
    );
}

#[test]
fn a_point_of_no_return_is_one_finding_that_lists_what_must_cross() {
    assert_says(only_message(&chute("").check("")), "KEY and ROPE can be left behind by DOWN here");
}

#[test]
fn ways_that_need_the_same_thing_to_come_back_are_one_finding() {
    let rooms =
        ["1: IN 2/LAMP; XYZZY 3/LAMP", "2: OUT 1; UP 3", "3: XYZZY 1; DOWN 2; PRAY WIN/LAMP"];
    let report = world(&rooms, &[("LAMP", "1")]).check("");
    assert_says(only_message(&report), "LAMP can be left behind");
    assert_says(report.first("left-behind")["help"].as_str().unwrap(), "the same goes for `XYZZY`");
}

#[test]
fn a_box_that_snaps_shut_loses_whatever_is_needed_and_can_be_fetched() {
    let objects = things(&["KEY"], "PLAYER")
        + &things(&["GEM", "HAT"], "2")
        + "BOX\na box\n1\nis: container, openable, open, fixed\n-----\nOPEN BOX: \"Stuck.\"\n";
    let report = story("", &["1: EAST: 2; OUT: WIN/KEY/GEM", "2: WEST: 1"], &objects).check("");
    assert_says(only_message(&report), "KEY and GEM can be left behind by CLOSE BOX here");
    assert_eq!(report.first("left-behind")["commands"], json!(["PUT KEY IN BOX", "CLOSE BOX"]));
}

#[test]
fn the_dark_is_one_finding_however_many_rooms_it_fills() {
    let rooms = [
        "1: DOWN: 2; OUT: WIN/KEY/ROPE",
        "2: UP: 1; DOWN: 3; DARK: \"Black.\"",
        "3: UP: 2; DARK: \"Black.\"",
    ];
    let report = story("", &rooms, &things(&["KEY", "HAT", "ROPE"], "1")).check("");
    assert_says(only_message(&report), "KEY and ROPE can be left behind in the dark");
}

#[test]
fn a_fixed_thing_that_a_line_gives_can_be_dropped_for_good() {
    let rooms = ["1: PULL: /!PULLED +PULLED +ANVIL; OUT: WIN/ANVIL"];
    let report = story("", &rooms, "ANVIL\nan anvil\n1\nis: fixed\n").check("");
    assert_says(only_message(&report), "ANVIL can be left behind in `1`");
}

#[test]
fn the_verdict_names_what_is_allowed() {
    let everywhere = "nobody can get stuck unless something is left behind\n";
    assert_says(chute("").run("check . --allow left-behind --deny warnings").ok(), everywhere);
    assert_eq!(chute("").check("--allow left-behind").0["traps"], "none");

    let whole_story = chute("");
    whole_story.edit("rooms.txt", "[story]", "# advc: allow(left-behind)\n[story]");
    assert_says(whole_story.run("check . --deny warnings").ok(), everywhere);

    let here = chute("# advc: allow(left-behind)");
    let verdict = "nobody can get stuck unless something is left behind where that is allowed";
    assert_says(here.run("check . --deny warnings").ok(), verdict);
    assert_says(here.run("publish . -o page.html").ok(), verdict);
    assert_eq!(here.check("").0["traps"], "found");
}

#[test]
fn an_allowance_in_one_place_hides_no_other() {
    let rooms = ["1: DOWN: 2 # advc: allow(left-behind)", "2: DOWN: 3", "3: OUT: WIN/KEY"];
    let folder = story("", &rooms, &things(&["KEY"], "PLAYER"));
    assert_eq!(folder.check("").subjects("left-behind"), ["2"]);
    assert!(!folder.run("check .").ok().contains("nobody"));
}

#[test]
fn a_trap_that_needs_no_drop_is_not_reported_twice() {
    let rooms = ["1: DOWN 2", "2: OUT WIN/KEY"];
    assert_eq!(world(&rooms, &[("KEY", "1")]).check("").codes(), ["trap"]);
}
