//! `new`, `test`, `fmt`, `explain` and the help.

use std::fs;

use crate::harness::{Folder, assert_says, world};

#[test]
fn a_new_world_passes_everything_and_is_never_overwritten() {
    let folder = Folder::new();
    assert_says(folder.run("new 'my castle'").ok(), "advc play  'my castle'");
    for verb in ["check --deny warnings", "test", "fmt --check"] {
        folder.run(&format!("{verb} 'my castle'")).ok();
    }
    folder.write("my castle/rooms.txt", "mine");
    assert_says(folder.run("new 'my castle'").complains(2), "already exists");
    assert_eq!(folder.read("my castle/rooms.txt"), "mine");
}

fn recorded() -> Folder {
    let cave = world(&["1: UP 2; IN 3", "2: DOWN 1", "3: FORCED 0"], &[]);
    let played = cave.run_with("play . --seed 5", "up\nrpsls\nrock\nno\n\ndown\nlook\n").ok();
    cave.with("tests/a.transcript", format!("# seed: 5\n{played}").replace('\n', " \r\n"))
}

#[test]
fn a_changed_world_fails_with_a_diff_until_blessed() {
    let cave = recorded();
    assert_says(cave.run("test .").ok(), "1 transcript passed");
    cave.edit("CaveRooms.txt", "is room 2", "is a loft");
    assert_says(cave.run("test .").reports(1), " > up\n-This is room 2.\n+This is a loft.\n");
    cave.run("test . --bless").ok();
    cave.run("test .").ok();
    assert_says(cave.read("tests/a.transcript"), "# seed: 5\n");
}

#[test]
fn blessing_never_loses_commands() {
    let cave = recorded();
    let before = cave.read("tests/a.transcript");
    cave.edit("CaveRooms.txt", "UP 2", "UP 3");
    assert_says(cave.run("test . --bless").reports(1), "unplayed");
    assert_eq!(cave.read("tests/a.transcript"), before);
}

#[test]
fn a_description_that_looks_like_a_prompt_is_no_command() {
    let cave = Folder::new().with("rooms.txt", "1\nHall\n# A screen says:\n> out\n-----\nOUT 0\n");
    cave.write("tests/a.transcript", cave.run_with("play .", "look\n").ok());
    cave.run("test .").ok();
}

#[test]
fn generate_fills_the_gaps_that_coverage_lists() {
    let cave = recorded();
    let gaps = cave.run("test . --coverage").ok();
    assert_says(&gaps, "CaveRooms.txt:6: no transcript reaches line `IN 3`");
    assert_says(&gaps, "coverage: 2 of 3 rooms, 2 of 4 lines");
    cave.run("test . --generate").ok();
    assert_says(cave.run("test . --coverage").ok(), "coverage: 3 of 3 rooms, 4 of 4 lines");
    assert_says(Folder::of("primer").run("test .").reports(1), "no transcripts");
}

const UNTIDY: &str = "\n1 \nHall\n  A hall.  \n\n\nWide.\n-----\n  UP  2 / KEY # up\nRUB  WALL :HERE + A \"x\"\n\n\n\n2\nLoft\n-----\nDOWN\t1";
const TIDY: &str = "1\nHall\n  A hall.  \n\n\nWide.\n-----\nUP        2/KEY  # up\nRUB WALL: HERE +A \"x\"\n\n2\nLoft\n-----\nDOWN    1\n";

#[test]
fn fmt_aligns_lines_and_keeps_descriptions_line_ends_and_encoding() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ways: [fn(&str) -> Vec<u8>; 3] =
        [|it| it.into(), |it| it.replace('\n', "\r\n").into(), utf16];
    for save in ways {
        let cave = Folder::new().with("rooms.txt", save(UNTIDY)).with("synonyms.txt", " U = UP\n");
        assert_says(cave.run("fmt . --check").reports(1), "rooms.txt is not formatted");
        assert_eq!(fs::read(cave.path("rooms.txt")).unwrap(), save(UNTIDY));
        cave.run("fmt .").ok();
        assert_eq!(fs::read(cave.path("rooms.txt")).unwrap(), save(TIDY));
        assert_eq!(cave.read("synonyms.txt"), "U=UP\n");
        assert_eq!(cave.run("fmt . --check").ok(), "");
    }
}

#[test]
fn fmt_leaves_a_file_that_it_cannot_read_whole() {
    for (text, why) in [
        (&b"1\nA\n-----\nUP   1\nDOWN\n"[..], "bad-line"),
        (b"1\nCaf\xe9\n-----\nUP   1\n", "not-utf8"),
    ] {
        let cave = Folder::new().with("rooms.txt", text);
        assert_says(cave.run("fmt .").reports(1), why);
        assert_eq!(fs::read(cave.path("rooms.txt")).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn fmt_keeps_permissions_and_symlinks() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let cave = Folder::new().with("real", UNTIDY);
    fs::set_permissions(cave.path("real"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("real", cave.path("rooms.txt")).unwrap();
    cave.run("fmt .").ok();
    assert!(cave.path("rooms.txt").is_symlink());
    assert_eq!(cave.read("real"), TIDY);
    assert_eq!(fs::metadata(cave.path("real")).unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn every_subcommand_has_an_example_and_completes() {
    let folder = Folder::new();
    let script = folder.run("completions fish").ok();
    for name in [
        "play",
        "check",
        "solve",
        "new",
        "test",
        "grade",
        "map",
        "publish",
        "studio",
        "fmt",
        "explain",
        "rpsls",
        "lsp",
        "completions",
    ] {
        assert_says(folder.run(&format!("{name} --help")).ok(), "Example");
        assert_says(&script, &format!("\"{name}\""));
    }
    assert_says(folder.run("explain trap").ok(), "## trap (warning)");
    assert_says(folder.run("explain tarp").complains(2), "did you mean `trap`");
}
