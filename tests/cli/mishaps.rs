//! Closed pipes, read-only files, moved folders and the like.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::harness::{Folder, assert_says, rooms, world};

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let status = |folder: &Folder, arguments| {
        let (_, closed) = std::io::pipe().unwrap();
        folder.command(arguments).stdout(closed).output().unwrap().status.code()
    };
    assert_eq!(status(&world(&["1: UP 9"], &[]), "check ."), Some(1));
    let cave = world(&["1: UP 0; DOWN 0; IN 0"], &[]).with("tests/a.transcript", "Wrong.\n");
    assert_eq!(status(&cave, "test . --generate"), Some(1));
    assert!(cave.path("tests/generated-3.transcript").exists());
}

#[test]
fn a_read_only_transcript_is_not_blessed() {
    let cave = world(&["1: UP 0"], &[]).with("tests/a.transcript", "Wrong.\n");
    let mut permissions = fs::metadata(cave.path("tests/a.transcript")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(cave.path("tests/a.transcript"), permissions).unwrap();
    assert_says(cave.run("test . --bless").reports(1), "read-only");
    assert_eq!(cave.read("tests/a.transcript"), "Wrong.\n");
}

#[cfg(unix)]
#[test]
fn fmt_keeps_a_files_owner_and_its_other_names() {
    use std::os::unix::fs::{MetadataExt, chown};
    let cave =
        Folder::new().with("rooms.txt", rooms(&["1: UP 0"])).with("synonyms.txt", "U = UP\n");
    fs::hard_link(cave.path("synonyms.txt"), cave.path("other")).unwrap();
    // Only root can give a file away.
    _ = chown(cave.path("rooms.txt"), Some(4321), Some(4321));
    let owner = || fs::metadata(cave.path("rooms.txt")).map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    assert_says(cave.run("fmt .").ok(), "formatted rooms.txt");
    assert_eq!((owner(), cave.read("other")), (before, "U=UP\n".into()));
}

#[cfg(unix)]
#[test]
fn new_leaves_nothing_in_the_way_when_it_cannot_write() {
    let folder = Folder::new();
    let script = "trap '' XFSZ; ulimit -f 0; \"$0\" new w";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_advc")]).current_dir(folder.path(""));
    assert_eq!(shell.output().unwrap().status.code(), Some(2));
    folder.run("new w").ok();
}

#[test]
fn saves_follow_a_world_that_moves() {
    for is_from_first_release in [false, true] {
        let home =
            Folder::new().with("old/cave/rooms.txt", rooms(&["Hall: UP Loft", "Loft: DOWN Hall"]));
        home.run_with("play old/cave", "up\nsave हिन्दी\n").ok();
        let origins = walkdir::WalkDir::new(home.path(".home")).into_iter().flatten();
        for origin in origins.filter(|it| it.file_name() == "origin.json" && is_from_first_release)
        {
            fs::remove_file(origin.path()).unwrap();
        }
        fs::rename(home.path("old/cave"), home.path("grotto")).unwrap();
        assert_says(home.run_with("play grotto", "restore हिन्दी\n").ok(), "This is room Loft.");
        home.write("other/rooms.txt", rooms(&["1: UP 0"]));
        assert_says(home.run_with("play other", "restore हिन्दी\n").ok(), "no saved game");
    }
}

#[test]
fn a_damaged_save_never_replaces_the_backup_and_restore_names_it() {
    let cave = world(&["1: UP 2", "2: DOWN 1"], &[]);
    cave.answer("up|save|down|save");
    let mut files = walkdir::WalkDir::new(cave.path(".home")).into_iter().flatten();
    fs::write(files.find(|it| it.file_name() == "save-game.json").unwrap().path(), "{").unwrap();
    assert_says(cave.answer("restore"), "RESTORE game previous");
    assert_says(cave.answer("save|restore game previous"), "room 2");
}

struct Watcher(Child, Receiver<String>);

impl Watcher {
    fn new(folder: &Folder, world: &str) -> Self {
        let mut command = folder.command(&format!("check {world} --watch"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (stdout, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn hears(&self, room: u32) {
        let mut lines = std::iter::from_fn(|| self.1.recv_timeout(Duration::from_secs(30)).ok());
        assert!(lines.any(|line| line.contains(&format!("no room `{room}`"))));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn leading_to(room: u32) -> String {
    rooms(&[format!("1: OUT {room}")])
}

#[test]
fn watch_outlives_a_save_by_renaming_and_a_replaced_folder() {
    let home = Folder::new().with("w/rooms.txt", leading_to(7));
    let watcher = Watcher::new(&home, "w");
    watcher.hears(7);
    home.write("swap", leading_to(8));
    fs::rename(home.path("swap"), home.path("w/rooms.txt")).unwrap();
    watcher.hears(8);
    fs::remove_dir_all(home.path("w")).unwrap();
    home.write("w/rooms.txt", leading_to(9));
    watcher.hears(9);
}

#[cfg(unix)]
#[test]
fn watch_sees_through_a_link_and_past_a_folder_of_the_same_name() {
    let home = Folder::new().with("far/real", leading_to(7)).with("w/Cave/picture.png", "");
    std::os::unix::fs::symlink("../far/real", home.path("w/CaveRooms.txt")).unwrap();
    let watcher = Watcher::new(&home, "w/Cave");
    watcher.hears(7);
    home.write("far/real", leading_to(8));
    watcher.hears(8);
}

#[test]
fn a_story_that_cannot_be_read_is_not_judged_as_a_classic_world() {
    let story = Folder::new().with("rooms.txt", "").with("synonyms.txt", "PUT CLOAK=HANG CLOAK\n");
    assert_eq!(story.check("").codes(), ["no-rooms"]);
}
