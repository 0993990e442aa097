//! Play through a real pseudo-terminal.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

use crate::harness::Folder;

fn terminal(folder: &Folder, columns: usize, no_color: &str) -> PtySession {
    let mut shell = Command::new("sh");
    let script = format!("stty cols {columns} rows 50 && \"$0\" play . && echo left cleanly");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_advc")]).current_dir(folder.path(""));
    shell.env("TERM", "xterm").env("NO_COLOR", no_color).env_remove("CLICOLOR");
    spawn_command(shell, Some(30_000)).unwrap()
}

/// Waits for the editor, which turns on bracketed paste as it starts to read.
fn keys(terminal: &mut PtySession, keys: &str) {
    terminal.exp_string("\x1b[?2004h").unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
}

#[test]
fn completion_history_and_control_keys() {
    let primer = Folder::of("primer");
    let mut terminal = terminal(&primer, 80, "");
    keys(&mut terminal, "north, eas\t\r");
    terminal.exp_string("\x1b[36mThere is a brass key here.").unwrap();
    keys(&mut terminal, "west\x03");
    keys(&mut terminal, "take k\t\r");
    terminal.exp_string("Taken.").unwrap();
    keys(&mut terminal, "\x1b[A\r");
    terminal.exp_string("already carrying").unwrap();
    keys(&mut terminal, "\x04");
    terminal.exp_string("left cleanly").unwrap();
}

#[test]
fn text_is_wrapped_by_display_width_and_keeps_its_paragraphs() {
    let description = format!("{}\n{}\n\nThe end.", "one two three ".repeat(3), "漢字 ".repeat(8));
    let cave = Folder::new().with("rooms.txt", format!("1\nHall\n{description}\n-----\nOUT 0\n"));
    cave.write("objects.txt", "KEY\na key\n1\n");
    let shown = |columns| {
        // rexpect hands over each byte as a character.
        let bytes = terminal(&cave, columns, "1").exp_string("There is").unwrap().replace('\r', "");
        String::from_utf8(bytes.chars().map(|byte| byte as u8).collect()).unwrap()
    };
    let narrow = "one two three one two three one two\nthree 漢字 漢字 漢字 漢字 漢字 漢字 漢\n字 漢字\n\nThe end.\n";
    assert_eq!(shown(40), narrow);
    assert_eq!(shown(120), description.replacen('\n', "", 1).replace(" \n", "\n") + "\n");
}

#[test]
fn commands_that_are_typed_ahead_or_pasted_are_all_played() {
    let primer = Folder::of("primer");
    let walkthrough = primer.run("solve . --goal 5").stdout.replace('\n', "\r");
    for typed in [walkthrough.clone(), format!("\x1b[200~{walkthrough}\x1b[201~\r")] {
        let mut terminal = terminal(&primer, 80, "1");
        keys(&mut terminal, &typed);
        terminal.exp_string("The game is over").unwrap();
    }
}

#[test]
fn a_drawing_keeps_its_columns_on_a_terminal() {
    let drawing = "   /\\\n  /  \\\n /____\\\nA tent.\n";
    let cave = Folder::new().with("rooms.txt", format!("1\nCamp\n{drawing}-----\nOUT 0\n"));
    terminal(&cave, 80, "1").exp_string(&drawing.replace('\n', "\r\n")).unwrap();
}
