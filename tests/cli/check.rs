//! `advc check` as a command: formats, statuses, flags and limits.

use serde_json::json;

use crate::harness::{Folder, assert_says, check, rooms, world};

#[test]
fn a_clean_world_gets_one_line_with_its_counts() {
    let cave =
        world(&["1: UP 2", "2: DOWN 1"], &[("KEY", "1")]).with("Synonyms.txt", "GOLD=NUGGET\n");
    assert_eq!(
        cave.run("check . --deny warnings").ok(),
        "Cave: 2 rooms, 1 object, 1 synonym; no goal\n"
    );
}

#[test]
fn a_world_is_a_folder_a_file_or_a_prefix() {
    let folder = Folder::new()
        .with("w/caveROOMS.TXT", rooms(&["1: OUT 0"]))
        .with("w/CaveItems.txt", "KEY\na key\n1\n");
    for name in ["w", "w/caveROOMS.TXT", "w/Cave", "w/CaveItems.txt"] {
        assert_says(folder.run(&format!("check {name}")).ok(), "1 room, 1 object");
    }
}

#[test]
fn what_is_no_world_says_what_was_expected() {
    let folder = Folder::new().with("notes.txt", "Buy milk.\n");
    assert_says(folder.run("check nowhere").complains(2), "expected a folder, a rooms file");
    assert_says(folder.run("play .").complains(2), "expected a rooms file");
    assert_says(folder.run("check notes.txt").reports(1), "holds no room");
}

#[test]
fn short_and_json_count_columns_in_characters() {
    let cave = world(&["1: ÉÉÉ 9"], &[]);
    let short = cave.run("check . --format short").reports(1);
    assert_eq!(short, "CaveRooms.txt:5:5: error[unknown-room]: there is no room `9`\n");
    let finding = json!({
        "code": "unknown-room", "severity": "error", "message": "there is no room `9`",
        "help": "declare that room, lead to another, or end the game with `0`, `WIN` or `LOSE`",
        "file": "CaveRooms.txt", "line": 5, "column": 5, "subject": "9", "commands": null,
    });
    let entry = json!({
        "path": "CaveRooms.txt", "name": "Cave", "rooms": 1, "objects": 0, "synonyms": 0, "verdict": "no-goal",
        "traps": null, "trap_search": null, "endings": [], "wins": [], "diagnostics": [finding],
    });
    assert_eq!(cave.check("").0, entry);
}

#[test]
fn one_run_reports_every_fault() {
    let report = check(&["1: UP; IN 9; OUT 2/; DOWN 2", "2: UP 1/GHOST"], &[]);
    assert_eq!(report.codes(), ["bad-line", "unknown-room", "bad-line", "unknown-key"]);
}

#[test]
fn warnings_fail_only_when_denied_and_not_allowed() {
    let cave = world(&["1: OUT 0/GHOST"], &[]);
    cave.run("check .").ok();
    cave.run("check . --deny warnings").reports(1);
    cave.run("check . --deny warnings --allow unknown-key").ok();
    assert_says(cave.run("check . --allow unknown-kye").complains(2), "did you mean `unknown-key`");
    assert_says(cave.run("check . --allow unknown-room").complains(2), "is an error");
}

#[test]
fn a_comment_allows_a_warning_on_its_line_below_it_or_in_its_room() {
    let allow = "# advc: allow(unknown-key)";
    let first = format!("1: UP 2; A 0/AAAA {allow}; B 0/BBBB; {allow}; C 0/CCCC; D 0/DDDD");
    let cave = world(&[&first, "2: E 0/EEEE; F 0/FFFF"], &[("KEY", "1")]);
    cave.edit("CaveRooms.txt", "2\nRoom 2", &format!("{allow}\n2\nRoom 2"));
    assert_eq!(cave.check("").subjects("unknown-key"), ["BBBB", "DDDD"]);
}

#[test]
fn allowing_a_cut_off_region_allows_all_its_rooms() {
    let cave = world(&["1: OUT 0", "2: UP 3", "3: DOWN 2", "4: OUT 0"], &[]);
    cave.edit("CaveRooms.txt", "2\nRoom 2", "2 # advc: allow(unreachable-room)\nRoom 2");
    assert_eq!(cave.check("").subjects("unreachable-room"), ["4"]);
}

#[test]
fn a_folder_of_submissions_is_searched_and_summed_up() {
    let class = Folder::new()
        .with("a/src/CaveRooms.txt", rooms(&["1: OUT 0"]))
        .with("a/src/._CaveRooms.txt", "\0\0")
        .with("b/rooms.txt", rooms(&["1: OUT 9"]))
        .with("c/CaveRooms.txt", rooms(&["1: OUT 0/GHOST"]));
    assert_says(
        class.run("check .").reports(1),
        "3 worlds: 1 clean, 1 with warnings, 1 with errors\n",
    );
    let output = class.run("check missing a");
    assert_eq!(output.status, 2);
    assert_says(output.stdout, "2 worlds: 1 clean, 1 not checked");
}

#[test]
fn a_flood_of_errors_or_a_huge_line_gives_a_short_report() {
    let lines: String = (0..5000).map(|n| format!("W{n} Nowhere{n};")).collect();
    let report = world(&[&format!("1: {lines}")], &[]).run("check .").reports(1);
    assert_eq!(report.matches("error[unknown-room]").count(), 20);
    assert_says(report, "… and 4980 more of `unknown-room`");
    let flood = world(&[&format!("1: {}", "N 2;".repeat(200_000))], &[]).check("");
    assert_eq!((flood.codes().len(), flood.codes().last()), (101, Some(&"too-many-faults")));
    let long = world(&[&format!("1: UP {}", "é".repeat(1_000_000))], &[]);
    assert!(long.run("check .").reports(1).len() < 2000);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let cave = Folder::new();
    std::fs::File::create(cave.path("rooms.txt")).unwrap().set_len((128 << 20) + 1).unwrap();
    assert_eq!(cave.check("").codes(), ["too-large"]);
}

#[test]
fn control_characters_never_come_out() {
    let cave = world(&["1: UP \u{1b}[2J\u{9b}; RUB\u{9b} WIN \"\u{7}\""], &[("K\u{1b}Y", "1")]);
    for arguments in [
        "check .",
        "check . --format short",
        "check . --format json",
        "play . --keep-going",
        "map .",
    ] {
        let output = cave.run_with(arguments, "rub\u{9b}\n");
        let all = output.stdout + &output.stderr;
        assert!(!all.contains(|c: char| c.is_control() && c != '\n'), "{arguments}: {all:?}");
    }
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let cave = Folder::of("primer");
    for arguments in
        ["play", "rpsls", "check .", "solve .", "map .", "explain --all", "completions bash"]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let output = cave.command(arguments).stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{arguments}");
    }
}
