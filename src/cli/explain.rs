use itertools::Itertools;

use super::output::{self, Outcome, Status};
use crate::check::registry::{self, LINTS};

/// Explain a diagnostic code, with examples
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc explain trap")]
pub(super) struct Args {
    /// A code such as unknown-room [default: list them]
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
        Some(code) => registry::lint(code)?.to_string(),
        None if args.all => format!("{PREFACE}\n{}", LINTS.iter().join("\n")),
        None => LINTS.iter().map(|lint| format!("{:<21}{}\n", lint.code, lint.severity)).collect(),
    })?;
    Ok(Status::Fine)
}
