//! A folder of files, and the binary run inside it.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Folder(TempDir);

/// `"1: EAST 2/KEY; UP 3"` is room 1, named "Room 1", described as "This is room 1."
pub(crate) fn rooms(rooms: &[impl AsRef<str>]) -> String {
    let block = |room: &str| {
        let (id, lines) = room.split_once(':').unwrap();
        let lines: String = lines.split(';').map(|line| format!("{}\n", line.trim())).collect();
        format!("{id}\nRoom {id}\nThis is room {id}.\n-----\n{}", lines.trim_start())
    };
    rooms.iter().map(|room| block(room.as_ref())).collect::<Vec<_>>().join("\n")
}

/// Each object is a name and a place; KEY is described as "a key".
pub(crate) fn world(blocks: &[impl AsRef<str>], objects: &[(&str, &str)]) -> Folder {
    let object =
        |(name, place): &(&str, &str)| format!("{name}\na {}\n{place}\n\n", name.to_lowercase());
    let folder = Folder::new().with("CaveRooms.txt", rooms(blocks));
    if objects.is_empty() {
        folder
    } else {
        folder.with("CaveObjects.txt", objects.iter().map(object).collect::<String>())
    }
}

/// A story: the entries of its block, its rooms as for [`rooms`], and its whole objects file.
pub(crate) fn story(entries: &str, blocks: &[impl AsRef<str>], objects: &str) -> Folder {
    let entries: String = entries.split(';').map(|it| format!("{}\n", it.trim())).collect();
    let text = format!("[story]\n{}\n{}", entries.trim_start(), rooms(blocks));
    Folder::new().with("rooms.txt", text).with("objects.txt", objects)
}

pub(crate) fn check(blocks: &[impl AsRef<str>], objects: &[(&str, &str)]) -> Report {
    world(blocks, objects).check("")
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A copy of one of the project's worlds.
    pub(crate) fn of(name: &str) -> Self {
        let pictures: &[&str] =
            if name == "lighthouse" { &["quay.png", "sisters.png", "light.png"] } else { &[] };
        let files = [&["rooms.txt", "objects.txt", "synonyms.txt"], pictures].concat();
        Self::copied(&format!("worlds/{name}"), &files)
    }

    /// With these `files` of a folder of the project.
    pub(crate) fn copied(source: &str, files: &[&str]) -> Self {
        let read = |file| fs::read(format!("{PROJECT}/{source}/{file}")).unwrap();
        files.iter().fold(Self::new(), |folder, file| folder.with(file, read(file)))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old:?}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_advc"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env("HOME", self.path(".home")).env("XDG_DATA_HOME", self.path(".home"));
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("CLICOLOR");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Output {
        self.run_with(arguments, "")
    }

    pub(crate) fn run_with(&self, arguments: &str, input: impl AsRef<[u8]>) -> Output {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let output = self.command(arguments).stdin(stdin).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Output { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// What the game answers to the last of `commands`, which `|` parts.
    pub(crate) fn answer(&self, commands: &str) -> String {
        let transcript =
            self.run_with("play . --seed 0 --keep-going", commands.replace('|', "\n") + "\n").ok();
        let answer = transcript.rsplit("\n> ").nth(1).unwrap();
        answer.split_once('\n').unwrap_or_default().1.into()
    }

    /// Each of the cases is some commands, and a part of the answer to the last.
    #[track_caller]
    pub(crate) fn assert_answers(&self, cases: &[(&str, &str)]) {
        for (commands, answer) in cases {
            let said = self.answer(commands);
            assert!(said.contains(answer), "{commands}: {said}");
        }
    }

    pub(crate) fn check(&self, flags: &str) -> Report {
        let output = self.run(&format!("check . --format json {flags}"));
        let report = Report(
            serde_json::from_str::<Value>(&output.stdout).expect(&output.stderr)["worlds"][0]
                .take(),
        );
        let has_error = report.all().any(|found| found["severity"] == "error");
        output.reports(i32::from(has_error));
        report
    }
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Each of these asserts that the other stream is empty.
impl Output {
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        self.reports(0)
    }

    #[track_caller]
    pub(crate) fn reports(self, status: i32) -> String {
        assert_eq!((self.status, &*self.stderr), (status, ""), "{}", self.stdout);
        self.stdout
    }

    #[track_caller]
    pub(crate) fn complains(self, status: i32) -> String {
        assert_eq!((self.status, &*self.stdout), (status, ""), "{}", self.stderr);
        self.stderr
    }
}

/// One world of `check --format json`.
#[derive(Debug)]
pub(crate) struct Report(pub(crate) Value);

impl Report {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Value> {
        self.0["diagnostics"].as_array().unwrap().iter()
    }

    pub(crate) fn codes(&self) -> Vec<&str> {
        self.all().map(|found| found["code"].as_str().unwrap()).collect()
    }

    pub(crate) fn subjects(&self, code: &str) -> Vec<&str> {
        let alike = self.all().filter(|found| found["code"] == code);
        alike.map(|found| found["subject"].as_str().unwrap()).collect()
    }

    pub(crate) fn first(&self, code: &str) -> &Value {
        self.all().find(|found| found["code"] == code).unwrap_or_else(|| panic!("{self:#?}"))
    }
}

#[track_caller]
pub(crate) fn assert_says(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "expected {part:?} in:\n{}", text.as_ref());
}
