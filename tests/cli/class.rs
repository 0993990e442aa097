//! Checking the worlds of a whole class.

use serde_json::Value;

use crate::harness::{Folder, assert_says, rooms, world};

fn paths(report: &Value, list: &str) -> Vec<String> {
    report[list].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap().into()).collect()
}

fn json(folder: &Folder, arguments: &str) -> (Value, i32) {
    let output = folder.run(&format!("check {arguments} --format json"));
    (serde_json::from_str(&output.stdout).expect(&output.stderr), output.status)
}

#[cfg(target_os = "linux")]
#[test]
fn nobody_vanishes() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    let sound = rooms(&["1: OUT 0"]);
    let class = Folder::new()
        .with("class/a/src/rooms.txt", &sound)
        .with("class/a/docs/notes.txt", "")
        .with("class/b/rooms.txt.txt", &sound)
        .with("class/d/Adventure.py", "")
        .with("class/f.zip", "")
        .with("elsewhere/rooms.txt", &sound);
    std::fs::create_dir(class.path("class/c")).unwrap();
    symlink("../elsewhere", class.path("class/e")).unwrap();
    symlink("..", class.path("class/a/up")).unwrap();
    for name in [b"g\xe8", b"g\xe9"] {
        let folder = class.path("class").join(std::ffi::OsStr::from_bytes(name));
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("rooms.txt"), &sound).unwrap();
    }
    let (report, status) = json(&class, "class");
    let found = ["a/src", "e", "g\\xe8", "g\\xe9"].map(|it| format!("class/{it}/rooms.txt"));
    assert_eq!((paths(&report, "worlds"), status), (found.into(), 2));
    let skipped = ["class/f.zip", "class/b/rooms.txt.txt", "class/c", "class/d"];
    assert_eq!(paths(&report, "skipped"), skipped);
    assert_eq!(json(&class, "class/a").1, 0);
}

#[test]
fn a_rooms_file_that_is_json_is_refused_as_that() {
    let folder = Folder::new().with("rooms.txt", "{\n \"1\": {\"name\": \"Hall\"}\n}\n");
    assert_eq!(folder.check("").codes(), ["not-text"]);
    assert_says(folder.run("check .").stdout, "is JSON");
}

fn class() -> Folder {
    Folder::new()
        .with("=a/rooms.txt", rooms(&["1: UP 77", "77: FORCED 0"]))
        .with("b/rooms.txt", rooms(&["1: UP Top; DOWN 3", "Top: FORCED 0", "3: UP 3"]))
        .with("c/rooms.txt", rooms(&["1: UP 0; DOWN 9"]))
}

#[test]
fn goals_repeat_and_match_names_and_a_world_without_one_is_still_checked() {
    let sheet = class().run("check . --goal 77 --goal 'room top' --format csv").reports(1);
    let expected = "path,rooms,errors,warnings,verdict,traps\n'=a/rooms.txt,2,0,0,winnable,none\n\
        b/rooms.txt,3,0,1,winnable,found\nc/rooms.txt,1,1,1,no-goal,\n";
    assert_eq!(sheet, expected);
    assert_eq!(class().run("check . --goal 78").status, 2);
    let either = world(&["1: UP 2; DOWN 3", "2: UP 2", "3: UP 3"], &[]);
    assert_eq!(either.check("--goal 2 --goal 3").0["traps"], "none");
}

#[test]
fn the_advice_about_a_goal_is_given_once_below_one_table() {
    let report = class().run("check .").reports(1);
    assert_eq!(report.matches("--goal").count(), 1);
    assert_says(report, "path          rooms  errors  warnings  verdict  traps\n=a/rooms.txt  2 ");
}

#[test]
fn a_comment_can_name_the_goal() {
    let cave = world(&["1: UP 2; DOWN 3; # advc: goal(Room 2)", "2: FORCED 0", "3: UP 3"], &[]);
    assert_eq!(cave.check("").codes(), ["trap"]);
    cave.edit("CaveRooms.txt", "goal(Room 2)", "goal(Attic)");
    assert_eq!(cave.check("").codes(), ["unknown-goal"]);
}

const CLASSIC: &str =
    "A\nHall\nA hall.\n-----\nUP:     B/KEY\nOUT:    EXIT\n\nB\nLoft\nA loft.\n-----\nDOWN:   A\n";

#[test]
fn classic_warns_of_what_we_forgive_and_fmt_mends_it() {
    let original = [
        ("rooms.txt", CLASSIC),
        ("objects.txt", "KEY\na key\nA\n"),
        ("synonyms.txt", "N=NORTH\nU=UP\n"),
    ];
    let fresh =
        || original.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    assert_eq!(fresh().check("--classic").codes(), [""; 0]);
    for (file, old, new) in [
        ("rooms.txt", "A\nHall", "\u{feff}A\nHall"),
        ("rooms.txt", "A\nHall", "\nA\nHall"),
        ("rooms.txt", "\n\nB", "\n\n\nB"),
        ("rooms.txt", "\n\nB", "\n \nB"),
        ("rooms.txt", "DOWN:", "DOWN"),
        ("rooms.txt", "DOWN:", "down:"),
        ("rooms.txt", "DOWN:", "DOWN :"),
        ("rooms.txt", "B/KEY", "B / key"),
        ("rooms.txt", "EXIT", "EXIT # away"),
        ("rooms.txt", "\n\nB", "\n\n# above\nB"),
        ("rooms.txt", "loft.\n-----", "loft.\n--------"),
        ("rooms.txt", "\n", "\r"),
        ("objects.txt", "KEY", "Key"),
        ("synonyms.txt", "N=NORTH", "N = NORTH"),
        ("synonyms.txt", "\nU", "\n\nU"),
    ] {
        let folder = fresh();
        folder.edit(file, old, new);
        assert_eq!(folder.check("").codes(), [""; 0], "{new:?}");
        assert_eq!(folder.check("--classic").codes(), ["not-classic"], "{new:?}");
        folder.run("fmt . --classic").ok();
        original.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text, "{new:?}"));
        assert_eq!(folder.path("rooms.txt.comments").exists(), new.contains('#'));
    }
    for extension in ["WIN", "HERE", "EXIT \"Bye.\"", "EXIT/!KEY"] {
        let folder = fresh();
        folder.edit("rooms.txt", "EXIT", extension);
        assert_eq!(folder.check("--classic").codes(), ["not-classic"], "{extension}");
        assert_says(folder.run("fmt . --classic").ok(), "by hand");
    }
}

#[test]
fn a_new_classic_world_is_one_that_a_course_loads() {
    let folder = Folder::new();
    folder.run("new w --classic").ok();
    assert_says(folder.run("check w --classic --goal 5 --deny warnings").ok(), "winnable");
}

#[test]
fn fmt_finds_the_worlds_that_check_finds_and_keeps_two_spaces() {
    let class = Folder::new().with("a/src/rooms.txt", rooms(&["1: NORTHEAST 0; UP 0"]));
    class.run("fmt .").ok();
    assert_says(class.read("a/src/rooms.txt"), "NORTHEAST  0\nUP         0\n");
}
