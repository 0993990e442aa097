//! The `[story]` block: whether a file has one, and what is wrong with it.

use super::ast::Story;
use super::grammar::{self, Failure, KEYS, Wanted, is_separator};
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};

pub(crate) static BAD_STORY: Lint = Lint {
    code: "bad-story",
    severity: Severity::Error,
    about: "An entry of the `[story]` block cannot be read, is given twice, or makes no sense. \
        Each is a key, a colon and a value. The keys are `title`, `author`, `intro`, `ifid`, \
        `release`, `blurb`, `cover`, `language`, `start`, `carry`, `mercy`, `counter`, `flag`, \
        `light`, `text`, `rooms`, `objects`, `region NAME`, `reply KEY`, `verb FAMILY` and \
        `formerly NAME`. A blank line ends the block.",
    bad: Example::rooms("[story]\ncounter: FUEL 30\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    good: Example::rooms("[story]\ncounter: FUEL 0..30\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    is_syntax: true,
    garbles: true,
};

pub(crate) static STORY_SYNTAX: Lint = Lint {
    code: "story-syntax",
    severity: Severity::Warning,
    about: "This means something in a story, but the world is classic, where it is only a name or \
        a word to type. A story's rooms file opens with `[story]`, its entries, and a blank line.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nEACH_TURN: HERE \"Drip.\"\n"),
    good: Example::rooms("[story]\n\n1\nHall\nA bare hall.\n-----\nEACH_TURN: HERE \"Drip.\"\n"),
    ..Lint::PLAIN
};

pub(crate) const HOW_TO_MAKE_A_STORY: &str =
    "that needs a story: open the rooms file with a line `[story]` and a blank line";

/// Reads the block if the file opens with one, and from then on reads a story.
pub(super) fn parse(reader: &mut Reader) {
    let mut ahead = reader.rows.clone();
    let Some(first) = ahead.find(|row| !row.is_empty() && !row.starts_with('#')) else { return };
    if reader.grammar.heading(first).is_err()
        || ahead.take_while(|row| !row.is_empty()).any(is_separator)
    {
        return;
    }
    if reader.grammar.is_story {
        let found =
            Diagnostic::new(&BAD_STORY, reader.span(first), "this is a second `[story]` block");
        reader.found.push(found.help("move its entries to the first rooms file"));
        reader.next_written();
        reader.rows.by_ref().take_while(|row| !row.is_empty()).for_each(drop);
        return;
    }
    reader.grammar.is_story = true;
    reader.next_written();
    if let Some(story) = reader.strictly(first, |grammar, input| grammar.story(input)) {
        reader.ast.story = Some(story);
        return;
    }
    let mut entries = Vec::new();
    while let Some(row) = reader.rows.next().filter(|row| !row.is_empty()) {
        if row.starts_with('#') {
            reader.note_comment(Some(row));
            continue;
        }
        match reader.running_on(row, |grammar, input| grammar.entry(input)) {
            Ok(entry) => entries.push(entry),
            Err(failure) => {
                reader.found.push(explain(reader, row, &failure));
                reader.pass_over(row, &failure);
            }
        }
    }
    reader.ast.story = Some(Story { entries });
}

fn explain(reader: &Reader, row: &str, failure: &Failure) -> Diagnostic {
    let found = failure.found;
    let at = |part, message: &str| Diagnostic::new(&BAD_STORY, reader.span(part), message);
    let key = row.split(|c: char| c == ':' || c == '=' || text::is_space(c)).next().unwrap_or(row);
    let form = match &*key.to_lowercase() {
        "carry" => "write `carry: 4`",
        "counter" => "write `counter: FUEL 0..30`, or `counter: FUEL 0..30 = 30` to start it full",
        "flag" => "write one `flag: NAME` for each flag that starts set",
        "light" => "write the needs that give light: `light: /LAMP@NEAR/LIT`",
        "reply" => "write `reply KEY: \"text\"`",
        "verb" => "write `verb OPEN: \"unzip, zip open\"`",
        "region" => "write `region Mine: Adit, Stope`",
        "formerly" => "write `formerly OLDFLAG: +NEWFLAG`",
        "mercy" => "write `mercy: yes`",
        "cover" => "write `cover: cover.png`",
        "rooms" | "objects" => "write the key, a colon and one file: `rooms: cellar.txt`",
        "text" => "write `text: markdown`",
        "start" => "write `start: ROOM`",
        "title" | "author" | "intro" | "ifid" | "release" | "blurb" | "language" => {
            "write the key, a colon and the text: `title: The Well`"
        }
        _ => {
            let unknown = at(key, &format!("`{}` is no key of a story", brief(key)));
            let is_near =
                |known: &&str| strsim::osa_distance(known, &brief(key).to_lowercase()) <= 2;
            return match KEYS.into_iter().find(is_near) {
                Some(likely) => unknown.did_you_mean(likely),
                None => unknown.help(format!("the keys are {}", KEYS.join(", "))),
            };
        }
    };
    match failure.wanted {
        Wanted::ClosingQuote => at(found, "this text has no closing quote")
            .help("a text may run on over lines, but must end with `\"` before a blank one"),
        Wanted::Range => at(row, "this counter needs a one-word name and a range").help(form),
        Wanted::Number => at(found, "expected a whole number").help(form),
        Wanted::End if !grammar::split_comment(found).0.is_empty() => {
            at(found, &format!("`{}` is out of place on this line", brief(found))).help(form)
        }
        _ => at(row, &format!("this `{}` entry cannot be read", brief(key))).help(form),
    }
}
