use itertools::Itertools;

use super::output::{self, Outcome, Status};
use crate::check::registry::{self, LINTS};
use crate::world::families;
use crate::world::lines::STANDARD_KINDS;
use crate::world::replies::Reply;

/// Explain a diagnostic code, with examples
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc explain trap")]
pub(super) struct Args {
    /// A code such as unknown-room; or `kinds`, `replies` or `verbs`, which a story can replace or add to [default: list them]
    code: Option<String>,
    /// Print every page, in Markdown
    #[arg(long, conflicts_with = "code")]
    all: bool,
}

const PREFACE: &str = "\
# Diagnostics

Every code that `advc check` can report. `advc explain CODE` prints one of these
pages, and `advc explain --all` prints this file.
";

pub(super) fn run(args: &Args) -> Outcome {
    output::print(&match &args.code {
        Some(code) if code == "replies" => replies(),
        Some(code) if code == "verbs" => verbs(),
        Some(code) if code == "kinds" => STANDARD_KINDS.into(),
        Some(code) => registry::lint(code)?.to_string(),
        None if args.all => format!("{PREFACE}\n{}", LINTS.iter().join("\n")),
        None => LINTS.iter().map(|lint| format!("{:<21}{}\n", lint.code, lint.severity)).collect(),
    })?;
    Ok(Status::Fine)
}

const REPLIES_PREFACE: &str = "\
# Replies

The game's own sentences, as `advc explain replies` prints them. A story replaces one by putting
its line, with other words, into the `[story]` block. A `{blank}` may be moved or left out, and a
`{COUNTER}` added. With synonyms for the verbs (`NIMM=TAKE`, `JA=YES`), these let a story be played
in another language. A refusal that is not replaced gives way to a wider one that is, such as
`no-effect`. The two prompts of RPSLS, and the `{why}` of a failed save, stay in English.
";

const VERBS_PREFACE: &str = "\
# Verbs

The families of verbs that a story's parser knows, as `advc explain verbs` prints them. A player's verb
reaches a line whose verb is of the same family. A story adds to one, in any language, with an entry
such as `verb OPEN: \"unzip, ouvrir\"`.

| Family | Verbs | Also, when two things are named |
|---|---|---|
";

const PREPOSITIONS_PREFACE: &str = "
Prepositions tell a tool from a target. A story adds to them in the same way: `verb WITH: \"avec\"`.

| Family | Words | A player may also use |
|---|---|---|
";

fn verbs() -> String {
    let row = |row: &str| {
        let end = if row.contains('|') { "|" } else { "| |" };
        format!("| {} {end}\n", row.replacen(':', " |", 1))
    };

    let verbs = families::VERBS.lines().map(row).join("");
    let prepositions = families::PREPOSITIONS.lines().map(row).join("");
    format!("{VERBS_PREFACE}{verbs}{PREPOSITIONS_PREFACE}{prepositions}")
}

fn replies() -> String {
    let entry = |reply: &Reply| {
        format!("    reply {}: \"{}\"\n", reply.key(), reply.standard().replace('\n', "\n      "))
    };
    format!("{REPLIES_PREFACE}\n{}", Reply::ALL.iter().map(entry).join(""))
}
