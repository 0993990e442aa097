//! The proof that nobody can get stuck, in games that have far too many states to know them all.

use crate::harness::{Folder, assert_says};
use crate::hunt::{game, planted};

#[track_caller]
fn assert_is_free(folder: &Folder, options: &str) {
    let report = folder.check(options);
    assert_eq!(report.0["traps"], "none");
    assert_eq!(report.0["trap_search"]["depth"], "complete");
}

/// The bones of a game, with no walkthrough. Its first line says what is in it.
fn sketch(name: &str) -> Folder {
    Folder::copied(&format!("tests/cli/sketches/{name}"), &["rooms.txt", "objects.txt"])
}

#[test]
fn puzzles_that_share_nothing_are_left_to_the_diagrams() {
    assert_is_free(&Folder::copied("tests/cli/sketches/puzzles", &["rooms.txt"]), "");
}

#[test]
fn a_follower_does_not_multiply_the_stages() {
    assert_is_free(&sketch("farm"), "");
}

#[test]
fn things_that_are_made_and_used_up_are_counted() {
    assert_is_free(&sketch("raft"), "");
    let wasteful = sketch("raft");
    wasteful.edit("objects.txt", "SPREAD TAR:", "SPILL TAR: /TAR/@Nest -TAR\nSPREAD TAR:");
    assert_eq!(wasteful.check("").0["traps"], "found");
}

#[test]
fn a_long_timetable_is_waited_out() {
    assert_is_free(&sketch("rail"), "");
}

#[test]
fn a_way_that_shuts_for_good_begins_a_new_chapter() {
    assert_is_free(&sketch("tomb"), "--budget 5000000");
    let hasty = sketch("tomb");
    hasty.edit("rooms.txt", "/!SEALED/SCARAB", "/!SEALED");
    assert_eq!(hasty.check("").0["traps"], "found");
}

#[test]
fn a_heist_with_a_tide_a_patrol_and_four_hands_is_free_of_traps() {
    assert_is_free(&game("heist"), "");
}

/// Filling the jugs then changes nothing that matters, but the tide still turns meanwhile.
#[test]
fn a_walkthrough_may_spend_turns_on_what_no_win_needs() {
    let heist = game("heist");
    heist.edit("rooms.txt", "/CAN/!DARK/!RAISED/INCAN=4", "/CAN/!DARK/!RAISED");
    assert_is_free(&heist, "");
}

#[test]
fn a_station_is_free_of_traps() {
    assert_is_free(&game("station"), "");
}

#[test]
fn a_cave_with_a_lamp_and_treasures_is_free_of_traps() {
    assert_is_free(&game("delve"), "");
}

#[test]
fn a_bakery_is_free_of_traps() {
    assert_is_free(&game("bakery"), "");
}

#[test]
fn money_that_just_suffices_is_counted() {
    assert_is_free(&game("bees"), "");
}

#[test]
fn what_is_dropped_in_a_guarded_barrow_can_be_fetched() {
    assert_is_free(&game("fen"), "");
}

#[test]
fn the_gannet_light_is_proved_on_a_small_part_of_the_budget() {
    assert_is_free(&Folder::of("lighthouse"), "--budget 25000000");
}

#[test]
fn a_rare_mistake_is_found_where_the_proof_breaks_down() {
    let (folder, cause) = planted("station-4");
    assert_says(folder.check("").first("trap")["message"].as_str().unwrap(), &cause);
}

#[test]
fn a_game_whose_lamp_may_run_out_is_proved_free_of_other_traps() {
    let with_a_cell = |folder: Folder| {
        let cell = "counter: CELL 0..100 = 100 # advc: allow(trap)\ncounter: SCORE";
        folder.edit("rooms.txt", "counter: SCORE", cell);
        let burning = "EACH_TURN: /LIT CELL-=1\nEACH_TURN: /CELL=0 -LIT\nEACH_TURN: TIDE+=1";
        folder.edit("rooms.txt", "EACH_TURN: TIDE+=1", burning);
        folder.check("")
    };
    let sound = with_a_cell(game("heist"));
    assert_eq!(sound.0["trap_search"]["allowed_clocks"][0], "CELL");
    assert_eq!(sound.0["trap_search"]["other_traps"], "none");
    assert_eq!(with_a_cell(planted("heist-1").0).0["trap_search"]["other_traps"], "found");
}
