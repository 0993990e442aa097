//! Traps in games that have far too many states to know them all, and the walkthrough as a witness.

use crate::harness::{Folder, PROJECT, assert_says};

/// One of the games of the benchmark, with its walkthrough as a transcript.
pub(crate) fn game(name: &str) -> Folder {
    with_its_transcript(copy_of(name))
}

fn copy_of(name: &str) -> Folder {
    let source = format!("benches/games/{name}");
    let files = ["win.txt", "rooms.txt", "objects.txt", "synonyms.txt"];
    let has_synonyms = std::fs::exists(format!("{PROJECT}/{source}/synonyms.txt")).unwrap();
    Folder::copied(&source, &files[..3 + usize::from(has_synonyms)])
}

fn with_its_transcript(folder: Folder) -> Folder {
    let transcript = folder.run_with("play . --seed 0", folder.read("win.txt")).ok();
    folder.with("tests/win.transcript", transcript)
}

/// The game with the mistake that `benches/games/mistakes.json` gives for `name`, and its cause.
pub(crate) fn planted(name: &str) -> (Folder, String) {
    let all = std::fs::read_to_string(format!("{PROJECT}/benches/games/mistakes.json")).unwrap();
    let mistake = &serde_json::from_str::<serde_json::Value>(&all).unwrap()[name];
    let folder = copy_of(name.split('-').next().unwrap());
    for edit in mistake["edits"].as_array().unwrap() {
        let [file, old, new] = [0, 1, 2].map(|at| edit[at].as_str().unwrap());
        folder.edit(file, old, new);
    }
    (with_its_transcript(folder), mistake["cause"].as_str().unwrap().into())
}

#[track_caller]
fn assert_is_found(name: &str) {
    let (trap, _) = found_trap(name);
    assert!(trap["message"].as_str().unwrap().starts_with("after "), "{trap}");
    assert!(trap["commands"].as_array().unwrap().len() <= 130, "{trap}");
}

/// It names the cause that was planted.
#[track_caller]
fn found_trap(name: &str) -> (serde_json::Value, Folder) {
    let (folder, cause) = planted(name);
    let report = folder.check("");
    let trap = report.first("trap");
    let message = trap["message"].as_str().unwrap();
    assert_says(message.split_once("because of").unwrap().1, &cause);
    (trap.clone(), folder)
}

fn commands_of(trap: &serde_json::Value) -> Vec<&str> {
    trap["commands"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

/// The answer to HINT after these commands.
fn hint_after<'a>(folder: &Folder, commands: impl Iterator<Item = &'a str>) -> String {
    let typed: String = commands.chain(["hint"]).map(|it| format!("{it}\n")).collect();
    let played = folder.run_with("play . --seed 0", typed).ok();
    played.rsplit_once("> hint").unwrap().1.into()
}

#[test]
fn things_are_left_where_the_proof_sticks_by_a_player_with_full_hands() {
    for name in ["delve-4", "station-4"] {
        let (trap, _) = found_trap(name);
        assert!(trap["commands"].as_array().unwrap().len() <= 200, "{trap}");
    }
}

#[test]
fn a_boat_is_left_behind_without_banking_every_treasure_first() {
    let report = planted("delve-1").0.check("");
    let trap = report.first("trap");
    assert_says(trap["message"].as_str().unwrap(), "because of BOAT");
    // The glow-worms do the harm, whichever command lets the turn pass.
    assert_eq!(report.codes(), ["undecided", "trap"]);
    assert!(trap["commands"].as_array().unwrap().len() <= 150, "{trap}");
}

#[test]
fn a_hint_knows_that_a_stranded_crowbar_has_lost_the_game() {
    let (trap, folder) = found_trap("heist-1");
    let commands = commands_of(&trap).into_iter();
    assert_says(hint_after(&folder, commands), "can no longer be won. 1 UNDO");
}

#[test]
fn a_hint_is_given_after_the_cake_has_burnt() {
    let win = std::fs::read_to_string(format!("{PROJECT}/benches/games/bakery/win.txt")).unwrap();
    let (until_lit, _) = win.split_once("WAIT").unwrap();
    let commands = until_lit.lines().chain(["WAIT"; 9]);
    assert_says(hint_after(&game("bakery"), commands), "HINT again");
}

/// The score is kept in flags, and only the map says that the ingot cannot be pulled twice.
#[test]
fn three_treasures_do_not_pay_for_four() {
    let folder = Folder::copied(
        "tests/cli/sketches/flag-lamp",
        &["rooms.txt", "objects.txt", "synonyms.txt"],
    );
    let rude = ["NORTH", "NORTH", "WEST", "TALK", "3"];
    assert_eq!(folder.check("").first("trap")["commands"], serde_json::json!(rude));
    assert_says(hint_after(&folder, rude.into_iter()), "can no longer be won");
}

#[test]
fn a_second_slip_is_made_once_a_store_is_used_up() {
    let (trap, _) = found_trap("fair-1");
    assert_says(trap["help"].as_str().unwrap(), "CAPS");
    // The walkthrough's other errands stand between the deeds that matter, and so does a ferry.
    assert!(!commands_of(&trap).contains(&"CUT MOONFLOWER"), "{trap}");
}

#[test]
fn sleep_is_tried_while_a_potion_lasts() {
    found_trap("fair-4");
}

#[test]
fn a_witness_leaves_out_a_long_walkthrough_and_its_waiting() {
    let (trap, _) = found_trap("fair-2");
    assert!(trap["commands"].as_array().unwrap().len() <= 70, "{trap}");
}

#[test]
fn a_fatal_move_is_made_at_its_first_chance() {
    let report = planted("fen-1").0.check("");
    let trap = report.first("trap");
    assert_says(trap["message"].as_str().unwrap(), "POUR DRAUGHT");
    let commands = trap["commands"].as_array().unwrap();
    assert!(!commands.contains(&"POLE TO MOUND".into()), "{trap}");
}

#[test]
fn a_witness_keeps_nothing_that_only_the_rest_of_the_game_needs() {
    let (trap, _) = found_trap("heist-4");
    let commands = trap["commands"].as_array().unwrap();
    assert!(commands.len() <= 12, "{commands:?}");
}

#[test]
fn a_witness_does_not_walk_on_before_a_move_that_can_be_made_anywhere() {
    let (trap, _) = found_trap("heist-3");
    assert!(commands_of(&trap).ends_with(&["DOWN", "DROP TORCH"]), "{trap}");
}

/// Its author meant it to have no trap.
#[test]
fn the_lamp_is_shut_in_a_tin_on_the_floor_of_a_dark_room() {
    let folder = game("away");
    let report = folder.check("");
    let (trap, commands) = (report.first("trap"), commands_of(report.first("trap")));
    assert_says(trap["message"].as_str().unwrap(), "after CLOSE TIN here");
    assert_says(hint_after(&folder, commands.iter().copied()), "can no longer be won. 1 UNDO");
    // The tin is taken in passing, and the lamp is needed for its light.
    assert_eq!(commands.iter().filter(|&&it| it == "ENTER WAGON").count(), 1, "{trap}");
    let help = trap["help"].as_str().unwrap();
    let is_for = |line| help.starts_with(&format!("LAMP (in TIN) is still needed for {line}"));
    assert!(is_for("`NORTH` in `Adit`") || is_for("`TURN BYPASS`"), "{help}");
}

#[test]
fn the_steps_are_blamed_and_not_what_they_lead_to() {
    let report = planted("bakery-4").0.check("");
    assert_says(
        report.0["diagnostics"].to_string(),
        "after DOWN here, the game can no longer be won, because of STEPS\"",
    );
}

#[test]
fn a_crowbar_is_stranded_upstairs() {
    assert_is_found("heist-1");
}

#[test]
fn a_treasure_is_banked_before_its_work_is_done() {
    assert_is_found("delve-2");
}

#[test]
fn cartridges_are_fired_until_too_few_are_left() {
    assert_is_found("delve-3");
}

#[test]
fn a_gift_is_lost_on_full_hands() {
    assert_is_found("bakery-5");
}

#[test]
fn the_first_fatal_move_is_blamed_and_not_a_later_one() {
    let folder = game("heist");
    folder.edit("rooms.txt", "counter: SCORE", "counter: CASH 0..2 = 2\ncounter: SCORE");
    folder.edit("rooms.txt", "WIN/DIADEM", "WIN/DIADEM/PAID/TIPPED/!JAILED");
    let lines = "GAMBLE: /CASH=2 CASH-=1 +GAMBLED\nCHEAT: /GAMBLED/!JAILED +JAILED\n\
        PAY: /CASH>0/!PAID CASH-=1 +PAID\nTIP: /CASH>0/!TIPPED CASH-=1 +TIPPED\nTALK TO SISTER";
    folder.edit("rooms.txt", "TALK TO SISTER", lines);
    let report = folder.check("--budget 60000000");
    let traps: Vec<_> =
        report.all().filter(|it| it["code"] == "trap").map(|it| &it["message"]).collect();
    assert_eq!(traps, ["after GAMBLE here, the game can no longer be won, because of CASH"]);
}

#[test]
fn natural_games_are_won_from_their_data_alone() {
    for name in ["heist", "station", "delve", "bakery"] {
        let folder = game(name);
        std::fs::remove_dir_all(folder.path("tests")).unwrap();
        let solved = folder.run("solve . --budget 0").stdout;
        assert_says(folder.run_with("play . --seed 0", solved).ok(), "You have won");
    }
}

#[test]
fn a_winning_transcript_is_a_witness_whatever_it_undid_or_printed() {
    let folder = game("delve");
    assert_eq!(folder.check("--budget 1000").0["verdict"], "winnable");
    let detour = "> save\n> north\n> restore\n> east\n> undo\n> ";
    folder.write(
        "tests/win.transcript",
        folder.read("tests/win.transcript").replacen("> ", detour, 1),
    );
    assert_eq!(folder.check("--budget 1000").0["verdict"], "winnable");
    folder.edit("rooms.txt", "WIN/SCORE=10", "WIN/SCORE=10/PASTY");
    assert_eq!(folder.check("--budget 1000").0["verdict"], "undecided");
}

#[test]
fn a_published_page_carries_a_win() {
    let page = Folder::of("cloak").run("publish .").ok();
    assert_says(page, r#""name":"win.transcript","role":null,"text":"> "#);
}

#[test]
fn the_tide_takes_what_was_put_down_in_its_way() {
    assert_is_found("heist-5");
}
