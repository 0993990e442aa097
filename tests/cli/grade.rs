//! `grade` and `test --against`, on an interpreter whose bugs can be switched on.

use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Folder, PROJECT, assert_says, rooms};

static REFERENCE: LazyLock<String> = LazyLock::new(|| {
    let built = format!("{}/reference-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let source = format!("{PROJECT}/tests/reference/interpreter.rs");
    let status = Command::new("rustc").args(["--edition=2024", &source, "-o", &built]).status();
    assert!(status.unwrap().success());
    built
});

fn course() -> Folder {
    let blocks = [
        "1: NORTH 2; EAST 3; DOWN 5",
        "2: SOUTH 1; IN 4/KEY; IN 7; WEST 8",
        "3: WEST 1; UP 9",
        "4: OUT 2; UP 6",
        "5: FORCED 1",
        "6: FORCED 0",
        "7: FORCED 2",
        "8: EAST 2; * 3",
        "9: FORCED 10/CUP; FORCED 3",
        "10: DOWN 3",
    ];
    Folder::new()
        .with("CaveRooms.txt", rooms(&blocks).replace("\nRoom ", "\nPlace "))
        .with(
            "CaveObjects.txt",
            "KEY\na brass key\n3\n\nCUP\na tin cup\n2\n\nMAP\na torn map\nPLAYER\n",
        )
        .with("CaveSynonyms.txt", "N=NORTH\nGRAB=TAKE\nMUG=CUP\n")
        .with("a/.keep", "")
}

/// The names of the tests that fail, and how many there are in all.
fn failures(run: &str, flags: &str) -> (Vec<String>, usize) {
    let output = course().run(&format!("grade Cave --run \"{run}\" --format json {flags} a"));
    let report: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    let tests = report["submissions"][0]["tests"].as_array().unwrap();
    let failed = tests.iter().filter(|test| test["passed"] == false);
    let names: Vec<String> = failed.map(|test| test["name"].as_str().unwrap().into()).collect();
    assert_eq!(output.status, i32::from(!names.is_empty()));
    (names, tests.len())
}

fn reference(switches: &str) -> String {
    format!("'{}' ../Cave {switches}", *REFERENCE)
}

#[test]
fn a_correct_interpreter_passes_whatever_its_habits() {
    let ours = format!("'{}' play ../Cave", env!("CARGO_BIN_EXE_advc"));
    let habits = ["", "shouts", "describes-again", "wants-y", "silent", "; echo bye >/dev/stderr"];
    for run in habits.map(reference).into_iter().chain([ours]) {
        assert_eq!(failures(&run, ""), (vec![], 14), "{run}");
    }
    let asking = format!("'{}' ../ asks-name", *REFERENCE);
    assert_eq!(failures(&asking, "--first Cave").0, [""; 0]);
}

#[test]
fn one_bug_costs_the_tests_that_it_touches() {
    for (bug, lost) in [
        ("always-long", "short-descriptions"),
        ("short-look", "look"),
        ("no-objects", "objects"),
        ("no-inventory", "inventory"),
        ("takes-from-afar", "take"),
        ("drop-destroys", "drop"),
        ("no-take", "take drop unlocked-passage ending"),
        ("loses-the-map", "drop"),
        ("verbs-only", "synonyms"),
        ("forced-open", "forced"),
        ("no-synonyms", "synonyms"),
        ("locks-open", "locked-passage"),
        ("keys-useless", "unlocked-passage ending"),
        ("no-forced", "forced ending"),
        ("no-wildcard", "wildcard"),
        ("crash-on-refusal", "refused-move"),
        ("crash-at-end", "ending"),
        ("no-quit", "ending"),
    ] {
        assert_eq!(failures(&reference(bug), "").0.join(" "), lost, "{bug}");
    }
}

#[test]
fn printing_the_files_a_crash_and_a_hang_fail() {
    for run in ["cat ../Cave*.txt ../Cave*.txt", "cat ../Cave*.txt -", "exit 3", "yes", "sleep 60"]
    {
        assert_eq!(failures(run, "--timeout 1").0.len(), 14, "{run}");
    }
}

#[test]
fn a_failure_shows_the_commands_the_expectation_and_the_output() {
    let report = course().run(&format!("grade Cave --run \"{}\" a", reference("short-look")));
    let failure = "FAILED   a: look\n  typed: NORTH, LOOK\n  \
        expected the description of room `2` (Place 2):\n      This is room 2.\n  \
        its output there:\n      What now? Place 2\n";
    assert_says(report.reports(1), failure);
}

#[test]
fn a_test_says_when_another_failure_blocks_it() {
    let report = course().run(&format!("grade Cave --run \"{}\" a", reference("keys-useless")));
    let report = report.reports(1);
    assert_says(&report, "FAILED   a: unlocked-passage\n");
    assert_says(&report, "BLOCKED  a: ending\n");
    assert_says(&report, "blocked by unlocked-passage, which these commands rely on");
}

#[test]
fn a_larger_world_that_begins_alike_is_not_the_world() {
    for (old, new, lost) in [
        ("DOWN 3", "DOWN 3\nWEST 1", "refused-move"),
        ("This is room 8.", "This is another.", "moving"),
    ] {
        let cave = course();
        for part in ["Rooms", "Objects", "Synonyms"] {
            cave.write(&format!("a/Big{part}.txt"), cave.read(&format!("Cave{part}.txt")));
        }
        cave.edit("a/BigRooms.txt", old, new);
        let run = format!("grade CaveRooms.txt --run \"'{}' Big\" a", *REFERENCE);
        assert_says(cave.run(&run).reports(1), &format!("FAILED   a: {lost}\n"));
    }
}

#[test]
fn a_program_that_does_not_build_or_start_is_told_so_once_and_without_frames() {
    let trace = "Traceback (most recent call last):\n  File \"a.py\", line 1\n    import x\n\
        ModuleNotFoundError: x\n\tat Adventure.main(Adventure.java:3)\n";
    let cave = course().with("a/trace", trace);
    for (flags, said) in [
        ("--run 'cat trace; exit 1'", "did not start"),
        ("--build 'cat trace; exit 1' --run true", "did not build"),
    ] {
        let report = cave.run(&format!("grade Cave {flags} a")).reports(1);
        assert_eq!(report.matches(said).count(), 1, "{report}");
        assert_says(report, "its output there:\n      ModuleNotFoundError: x\n\n");
        let xml = cave.run(&format!("grade Cave {flags} --format junit a")).reports(1);
        assert_says(xml, "failures=\"0\" errors=\"14\" time=\"");
    }
    let build = format!("--build \"cp '{}' built\"", *REFERENCE);
    assert_eq!(failures("./built ../Cave", &build), (vec![], 14));
}

#[test]
fn a_test_that_the_world_cannot_exercise_is_left_out() {
    let tiny =
        Folder::new().with("CaveRooms.txt", rooms(&["1: UP 2", "2: DOWN 1"])).with("a/x", "");
    let sheet = tiny.run(&format!("grade Cave --run \"{}\" --format csv a", reference(""))).ok();
    assert!(
        sheet.starts_with("path,moving,refused-move,short-descriptions,look,ending,passed,total\n"),
        "{sheet}"
    );
}

#[test]
fn a_name_stays_text_in_a_spreadsheet_and_in_xml() {
    let class = course().with("=1+2, \"b\"/x", "").with("<c&>/x", "");
    let grade = |format| {
        class
            .run(&format!(
                "grade Cave --run 'echo \"<\"' --format {format} '=1+2, \"b\"' '<c&>' gone"
            ))
            .reports(1)
    };
    assert_says(grade("csv"), "\n\"'=1+2, \"\"b\"\"\",0,0,");
    let xml = grade("junit");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suites = document.descendants().filter(|node| node.has_tag_name("testsuite"));
    let names: Vec<_> = suites.map(|suite| suite.attribute("name").unwrap()).collect();
    assert_eq!(names, ["=1+2, \"b\"", "<c&>", "gone"]);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_left_running_after_a_hang_or_an_interrupt() {
    let script =
        "sleep 90 & echo $! >> ids; setsid sleep 90 & echo $! >> ids; echo $$ >> ids; : > up; wait";
    for is_interrupted in [false, true] {
        let class = course().with("a/run.sh", script);
        let timeout = if is_interrupted { 60 } else { 2 };
        let mut grader =
            class.command(&format!("grade Cave --run 'sh run.sh' --timeout {timeout} a"));
        let mut grader = grader.stdout(Stdio::null()).spawn().unwrap();
        if is_interrupted {
            assert!(soon(|| class.path("a/up").exists()));
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", grader.id())])
                .status()
                .unwrap();
        }
        grader.wait().unwrap();
        // One that is dead and not yet reaped has no command line.
        let is_gone =
            |id| std::fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty();
        let ids = class.read("a/ids");
        assert!(ids.lines().count() == 3 && soon(|| ids.lines().all(is_gone)), "{ids}");
    }
}

#[cfg(target_os = "linux")]
fn soon(is_so: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_so()
    })
}

#[test]
fn against_blames_the_command_that_went_wrong() {
    let commands = "n|south|east|grab key|west|inventory|north|drop key|look|take key|in|up";
    let cave = course();
    cave.write("tests/a.transcript", cave.run_with("play .", commands.replace('|', "\n")).ok());
    let against = |run: &str| cave.run(&format!("test . --against \"cd a; {run}\" --timeout 2"));
    against(&reference("")).ok();
    against(&reference("describes-again")).ok();
    for (run, blamed) in [
        ("cat ../CaveRooms.txt ../CaveRooms.txt".into(), "command 1, `n`"),
        (reference("no-synonyms"), "command 1, `n`"),
        (reference("no-objects"), "command 1, `n`"),
        (reference("always-long"), "command 2, `south`"),
        (reference("no-inventory"), "command 6, `inventory`"),
        (reference("hangs-on-inventory"), "command 6, `inventory`"),
        (reference("drop-destroys"), "command 9, `look`"),
        (reference("crash-at-end"), "command 12, `up`"),
        ("yes".into(), "was stopped"),
    ] {
        assert_says(against(&run).reports(1), blamed);
    }
}

#[test]
fn keys_on_forced_lines_are_tested_where_the_passages_have_no_text() {
    let rooms = "1\nRoad\nA road.\n-----\nIN 2\nUP 5\n\n2\n-\n-----\nFORCED 3/KEY\nFORCED 5\n\n3\n-\n-----\nFORCED 4\n\n4\nEnd\nYou have won.\n-----\nFORCED 0\n\n5\nHut\nA hut.\n-----\nOUT 1\n";
    let cave = course().with("CaveRooms.txt", rooms).with("CaveObjects.txt", "KEY\na key\n5\n");
    cave.run(&format!("grade Cave --run \"{}\" a", reference(""))).ok();
    let report = cave.run(&format!("grade Cave --run \"{}\" a", reference("forced-open")));
    assert_says(report.reports(1), "a: forced");
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_keeps_to_its_own_folder_unless_it_is_let_out() {
    let script = "cat ../b/work ../c/work > seen; echo > ../out; echo > ../b/out; echo hi > \"$(mktemp)\" && echo > has-temp; true";
    for (flags, is_free) in [("", false), ("--unconfined", true)] {
        let class = course().with("a/make.sh", script).with("b/work", "b").with("c/work", "c");
        let output = class.run(&format!("grade Cave --build 'sh make.sh' --run true {flags} a b"));
        let is_free = is_free || output.stderr.contains("no Landlock");
        assert_eq!(class.read("a/seen"), if is_free { "bc" } else { "" });
        assert_eq!(["out", "b/out"].map(|it| class.path(it).exists()), [is_free; 2]);
        assert!(class.path("a/has-temp").exists());
    }
}
