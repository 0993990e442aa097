use std::path::PathBuf;

use clap::ValueEnum;
use itertools::Itertools;

use super::output::{self, Outcome, Status};
use super::watch;
use crate::check::{Options, Report, check, registry};
use crate::diagnostic::Diagnostic;
use crate::load;
use crate::prove::Budget;
use crate::text::count;

/// Find a world's mistakes, and prove that it can be won
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  advc check castle
  advc check submissions --goal 77 --deny warnings --format short")]
pub(super) struct Args {
    /// Rooms files, prefixes, or folders, which are searched with all below them
    #[arg(required = true, value_name = "WORLD")]
    worlds: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Exit with status 1 on warnings too
    #[arg(long, value_parser = ["warnings"], value_name = "warnings")]
    deny: Option<String>,
    /// Leave out the warnings with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = warning_code)]
    allow: Vec<String>,
    /// Entering this room wins, as a WIN line does
    #[arg(long, value_name = "ROOM")]
    goal: Option<String>,
    /// Also find the traps that a player walks into by dropping things
    #[arg(long)]
    drops: bool,
    /// Units of work that the prover may spend on each world
    #[arg(long, value_name = "N", default_value_t = Budget::DEFAULT)]
    budget: u64,
    /// Check again whenever a file is saved
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Human,
    Short,
    Json,
}

/// How one world fared, in the order of the closing summary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Clean,
    Warnings,
    Errors,
    NotChecked,
}

impl Grade {
    fn of(report: &Report) -> Self {
        let grade = |it: &Diagnostic| if it.is_error() { Self::Errors } else { Self::Warnings };
        report.diagnostics.iter().map(grade).max().unwrap_or(Self::Clean)
    }

    fn words(self) -> &'static str {
        match self {
            Self::Clean => "clean",
            Self::Warnings => "with warnings",
            Self::Errors => "with errors",
            Self::NotChecked => "not checked",
        }
    }
}

fn warning_code(code: &str) -> Result<String, crate::Error> {
    Ok(registry::warning(code)?.code.into())
}

pub(super) fn run(args: &Args) -> Outcome {
    if args.watch { watch::watch(&args.worlds, || check_all(args)) } else { check_all(args) }
}

fn check_all(args: &Args) -> Outcome {
    let (goal, allow) = (args.goal.clone(), args.allow.clone());
    let options =
        Options { goal, allow, drops: args.drops, budget: args.budget, ..Options::default() };
    let found = args.worlds.iter().flat_map(|path| load::find_below(path));
    let found = found
        .unique_by(|it| it.as_ref().map(|it| load::shown(it.rooms())).map_err(|it| it.0.clone()))
        .collect_vec();
    let (mut status, mut entries) = (Status::Fine, Vec::new());
    let lowest_failing = if args.deny.is_some() { Grade::Warnings } else { Grade::Errors };
    let mut grades = Vec::new();
    for files in &found {
        let mut check_one = || {
            let files = files.as_ref().map_err(Clone::clone)?;
            let world = files.read()?;
            let report = output::patiently(&world, || check(&world, &options))?;
            let title =
                if found.len() > 1 { load::shown(files.rooms()) } else { world.name().into() };
            let text = match args.format {
                Format::Human => report.human(&title, output::has_colour()),
                Format::Short => report.findings().map(|finding| format!("{finding}\n")).collect(),
                Format::Json => {
                    entries.push(output::json(&report));
                    String::new()
                }
            };
            Ok((text, Grade::of(&report)))
        };
        match check_one() {
            Ok((text, grade)) => {
                output::print(&text)?;
                grades.push(grade);
                status = status.max(Status::faulty_if(grade >= lowest_failing));
            }
            Err(error) => {
                grades.push(Grade::NotChecked);
                status = output::fail(&error);
            }
        }
    }
    match args.format {
        Format::Json if !entries.is_empty() => {
            output::print(&format!("{{\"worlds\":[{}]}}\n", entries.join(",\n")))?;
        }
        Format::Human if found.len() > 1 => {
            let tally = grades.into_iter().sorted().dedup_with_count();
            let kinds =
                tally.map(|(n, grade)| format!("{n} {}", grade.words())).collect_vec().join(", ");
            output::print(&format!("\n{}: {kinds}\n", count(found.len(), "world")))?;
        }
        _ => {}
    }
    Ok(status)
}
