//! The worlds that ship with advc.

use crate::harness::{Folder, PROJECT, assert_says};

#[test]
fn they_are_clean_formatted_and_tested_at_full_coverage() {
    for name in ["primer", "mill", "cloak", "lighthouse"] {
        let run = |verb: &str| Folder::new().run(&format!("{verb} '{PROJECT}/worlds/{name}'")).ok();
        run("check --deny warnings");
        run("fmt --check");
        let report = run("test --coverage");
        assert!(report.contains("coverage:") && !report.contains("no transcript"), "{report}");
    }
}

#[test]
fn the_long_game_has_no_fault_and_its_transcripts_pass() {
    let run = |verb: &str| Folder::new().run(&format!("{verb} '{PROJECT}/worlds/gone-away'")).ok();
    assert_says(run("check --budget 5000000 --deny warnings --allow undecided"), "winnable");
    run("fmt --check");
    run("test");
}

#[test]
fn nobody_can_get_stuck() {
    assert_says(Folder::of("lighthouse").run("check .").ok(), "nobody can get stuck");
    assert_says(Folder::of("mill").run("check . --goal 16").ok(), "nobody can get stuck");
}
