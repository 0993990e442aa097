//! Questions about play, and `advc solve`.

use serde_json::{Value, json};

use crate::harness::{Folder, assert_says, check, world};

#[test]
fn a_key_behind_its_own_door_is_unobtainable() {
    let report = check(&["1: EAST 2/KEY", "2: WEST 1; UP 3", "3: DOWN 2"], &[("KEY", "2")]);
    assert_eq!(report.subjects("unobtainable-object"), ["KEY"]);
    assert_eq!(report.subjects("unreachable-room"), ["2", "3"]);
}

#[test]
fn a_passage_that_opens_to_empty_hands_is_open() {
    let report = check(&["1: IN 1/LAMP; IN 2", "2: OUT 1; PRAY WIN"], &[("LAMP", "PLAYER")]);
    assert_eq!((&report.0["verdict"], report.codes()), (&json!("winnable"), vec![]));
}

#[test]
fn two_keys_that_are_never_held_together_do_not_win() {
    let report =
        check(&["1: SWAP HERE/A -A +B; SWAP HERE/B -B +A; OUT WIN/A/B"], &[("A", "1"), ("B", "0")]);
    assert_eq!(report.codes(), ["unwinnable"]);
}

#[test]
fn a_trap_names_its_move_and_the_commands_through_it() {
    let report = check(&["1: IN 2", "2: OUT 1; DOWN 3", "3: OUT WIN/LAMP"], &[("LAMP", "1")]);
    assert_eq!(report.subjects("trap"), ["2"]);
    assert_eq!(report.first("trap")["commands"], json!(["IN", "DOWN"]));
}

#[test]
fn dying_is_no_trap() {
    assert_eq!(check(&["1: JUMP LOSE; DOWN 2; OUT WIN", "2: FORCED 0"], &[]).codes(), [""; 0]);
}

#[test]
fn a_round_can_go_either_way() {
    let report = check(&["1: RPSLS_WON WIN; RPSLS_LOST 2", "2: UP 2"], &[]);
    assert_eq!((&report.0["verdict"], report.codes()), (&json!("winnable"), vec!["trap"]));
}

#[test]
fn no_budget_is_never_a_yes_or_a_no() {
    let report = world(&["1: OUT WIN", "2: OUT 1"], &[]).check("--budget 0");
    assert_eq!((&report.0["verdict"], report.codes()), (&json!("undecided"), vec!["undecided"]));
}

#[test]
fn two_thousand_keys_in_a_row_fit_the_budget() {
    let names: Vec<[String; 2]> = (1..=2000).map(|n| [format!("KEY{n}"), n.to_string()]).collect();
    let mut rooms: Vec<String> =
        (1..=2000).map(|n| format!("{n}: UP {}/KEY{n}; DOWN {}", n + 1, 1.max(n - 1))).collect();
    rooms.push("2001: OUT WIN".into());
    let objects: Vec<_> = names.iter().map(|[name, room]| (&**name, &**room)).collect();
    assert_eq!(world(&rooms, &objects).check("--allow left-behind").codes(), [""; 0]);
}

#[test]
fn the_budget_bounds_the_witnesses_of_many_traps() {
    let mut rooms: Vec<String> =
        (1..=3000).map(|n| format!("{n}: UP {}; DOWN {}; JUMP Pit", n + 1, 1.max(n - 1))).collect();
    rooms.extend(["3001: OUT WIN".into(), "Pit: UP Pit".into()]);
    let report = world(&rooms, &[]).check("--budget 3000000");
    let commands: usize =
        report.all().filter_map(|it| it["commands"].as_array()).map(Vec::len).sum();
    assert_eq!(report.codes()[..2], ["undecided", "trap"]);
    assert!(commands < 100_000);
}

#[test]
fn a_classic_world_lists_its_endings_until_one_is_the_goal() {
    let cave = world(&["1: UP 2; DOWN 3", "2: FORCED 0", "3: FORCED 0"], &[]);
    assert_says(
        cave.run("check .").ok(),
        "`2` (Room 2) and `3` (Room 3): name the winning room with `--goal",
    );
    assert_says(cave.run("solve .").complains(1), "`--goal ROOM`:\n  `2` (Room 2)\n  `3` (Room 3)");
    assert_eq!(cave.check("--goal 3").0["verdict"], "winnable");
    assert_eq!(cave.run("solve . --goal 3").stdout, "DOWN\n");
    assert_eq!(cave.run("solve . --goal 'room 3'").stdout, "DOWN\n");
    assert_says(cave.run("check . --goal 'rom 3'").complains(2), "did you mean `Room 3`");
}

fn solved(folder: &Folder, flags: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("solve . --format json {flags}")).stdout).unwrap()
}

#[test]
fn a_single_ending_is_the_goal_of_solve() {
    let commands = ["NORTH", "EAST", "TAKE KEY", "WEST", "NORTH"];
    let expected = json!({ "verdict": "winnable", "commands": commands, "optimal": true });
    assert_eq!(solved(&Folder::of("primer"), ""), expected);
}

#[test]
fn an_unwinnable_world_has_no_walkthrough() {
    let cave = world(&["1: OUT WIN/KEY"], &[("KEY", "NOWHERE")]);
    assert_says(cave.run("solve .").complains(1), "cannot be won");
    assert_eq!(
        solved(&cave, ""),
        json!({ "verdict": "unwinnable", "commands": [], "optimal": false })
    );
}

#[test]
fn a_walkthrough_wins_with_its_seed_whatever_the_budget() {
    let lighthouse = Folder::of("lighthouse");
    for (seed, budget) in [(0, 0), (1, 0), (2, 0), (3, 100_000_000)] {
        let output = lighthouse.run(&format!("solve . --seed {seed} --budget {budget}"));
        assert!(budget > 0 || !output.stderr.contains("proved the shortest"));
        assert_says(
            lighthouse.run_with(&format!("play . --seed {seed}"), output.stdout).ok(),
            "You have won",
        );
    }
}

#[test]
fn a_walkthrough_is_spelled_around_the_synonyms() {
    let cave = world(&["1: UP 2", "2: * WIN/KEY"], &[("KEY", "1")]);
    cave.write("CaveSynonyms.txt", "UP=DOWN\nCLIMB=UP\nKEY=LOCK\n");
    assert_eq!(solved(&cave, "")["commands"], json!(["TAKE KEY", "CLIMB", "WAIT"]));
}
