//! A row that starts with a colon has the command of the line above it.

use super::ast::{Ast, Form, Line};
use super::line::BAD_LINE;
use crate::diagnostic::Diagnostic;

pub(super) fn fill(ast: &mut Ast, found: &mut Vec<Diagnostic>) {
    let rooms = ast.rooms.iter_mut().map(|room| &mut room.lines);
    let objects = ast.objects.iter_mut().map(|object| &mut object.lines);
    for lines in rooms.chain(objects).chain(ast.kinds.iter_mut().map(|kind| &mut kind.lines)) {
        let mut above = Form::Remark;
        for line in lines {
            if let Form::Command { command, .. } = &mut line.form
                && command.is_empty()
            {
                match above {
                    Form::Command { command: repeated, .. } => *command = repeated,
                    Form::Unreadable => *line = Line::bare(line.span, Form::Unreadable),
                    Form::Remark | Form::Ending => {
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
