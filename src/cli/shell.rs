//! The user's shell: `sh`, or on Windows `cmd.exe`.

use std::process::Command;

/// Runs `line` as if it were typed.
pub(super) fn command(line: &str) -> Command {
    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt;
        // cmd.exe does not undo the usual escaping. With /S it strips just the outer quotes.
        let mut command = Command::new("cmd");
        command.raw_arg(format!("/S /C \"{line}\""));
        command
    }
    #[cfg(not(windows))]
    {
        let mut command = Command::new("sh");
        command.args(["-c", line]);
        command
    }
}

/// A path as one word of a command that can be pasted.
pub(super) fn quoted(path: &str) -> String {
    let path = if path.starts_with('-') {
        format!(".{}{path}", std::path::MAIN_SEPARATOR)
    } else {
        path.into()
    };
    if cfg!(windows) {
        quoted_for_windows(&path)
    } else {
        shlex::try_quote(&path).unwrap_or_default().into()
    }
}

/// A Windows path never holds a quote, but a backslash at its end would escape ours.
fn quoted_for_windows(path: &str) -> String {
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "\\/:._-".contains(c));
    if is_plain { path.into() } else { format!("\"{}\"", path.trim_end_matches('\\')) }
}

/// What may follow a command without becoming part of it. cmd.exe has no such comments.
pub(super) fn remark(text: &str) -> String {
    if cfg!(windows) { String::new() } else { format!("   # {text}") }
}

#[cfg(test)]
mod tests {
    use super::quoted_for_windows;

    #[test]
    fn windows_paths_get_double_quotes_only_if_they_need_them() {
        assert_eq!(quoted_for_windows(r"games\castle"), r"games\castle");
        assert_eq!(quoted_for_windows(r"My Games\R&D\"), r#""My Games\R&D""#);
    }
}
