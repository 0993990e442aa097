//! A row that starts with a colon has the command of the line above it, and a clue is about that line.

use super::ast::{Ast, Form, Line};
use super::line::BAD_LINE;
use crate::diagnostic::Diagnostic;

pub(super) fn fill(ast: &mut Ast, found: &mut Vec<Diagnostic>) {
    let rooms = ast.rooms.iter_mut().map(|room| &mut room.lines);
    let objects = ast.objects.iter_mut().map(|object| &mut object.lines);
    for lines in rooms.chain(objects).chain(ast.kinds.iter_mut().map(|kind| &mut kind.lines)) {
        let mut above = Form::Remark;
        for line in lines {
            if let Form::Clue = line.form {
                if !matches!(above, Form::Command { .. } | Form::Unreadable) {
                    found.push(nothing_to_hint_at(line));
                }
                continue;
            }
            if let Form::Command { command, .. } = &mut line.form
                && command.is_empty()
            {
                match above {
                    Form::Command { command: repeated, .. } => *command = repeated,
                    Form::Unreadable => *line = Line::bare(line.span, Form::Unreadable),
                    Form::Remark | Form::Scenery { .. } | Form::Clue | Form::Ending => {
                        found.push(nothing_to_repeat(line));
                        *line = Line::bare(line.span, Form::Unreadable);
                    }
                }
            }
            above = line.form;
        }
    }
}

fn nothing_to_repeat(line: &Line) -> Diagnostic {
    Diagnostic::new(&BAD_LINE, line.span, "this line has no command, and none stands above it")
        .label("a colon alone repeats the command of the line above")
        .help("write the command before the colon")
}

fn nothing_to_hint_at(line: &Line) -> Diagnostic {
    Diagnostic::new(&BAD_LINE, line.span, "this clue has no command above it")
        .help("move it below the line that it hints at")
}
