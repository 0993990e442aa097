use std::path::PathBuf;

use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::output::{self, Outcome, Status, Stop};
use super::table::Table;
use super::watch;
use crate::check::{Options, Report, Verdict, check, registry};
use crate::diagnostic::{Diagnostic, Severity};
use crate::error::Error;
use crate::load::{self, Found, Skipped, WorldFiles};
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
    /// Entering the room with this id or name wins, as a WIN line does; may be repeated
    #[arg(long, value_name = "ROOM")]
    goal: Vec<String>,
    /// Also warn of whatever a course's interpreter would not read
    #[arg(long)]
    classic: bool,
    /// Report each way to lose by putting things down as a trap, and not as left-behind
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
    /// One row for each world
    Table,
    Csv,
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
    let found = load::search(&args.worlds);
    let is_world = |found: &&Found| matches!(found, Found::World(_));
    let options = Options {
        allow: args.allow.clone(),
        drops: args.drops,
        budget: args.budget,
        classic: args.classic,
        may_lack_goal: found.iter().filter(is_world).count() > 1,
        ..Options::default()
    };
    let mut roll = Roll::new(args, options.with_goals(&args.goal), found.len() > 1);
    for found in found {
        match found {
            Found::Skipped(skipped) => roll.skip(&skipped),
            Found::World(files) => roll.check(&files).unwrap_or_else(|Stop(Error(reason))| {
                roll.skip(&Skipped { path: files.rooms().into(), reason, is_fault: true });
            }),
        }
    }
    roll.finish()
}

/// What is kept of each world once it has been reported.
struct Roll<'a> {
    args: &'a Args,
    options: Options,
    is_several: bool,
    grades: Vec<Grade>,
    table: Table,
    entries: Vec<String>,
    skipped: Vec<serde_json::Value>,
    without_goal: usize,
    has_met_goal: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    path: &'a str,
    #[serde(flatten)]
    report: &'a Report<'a>,
}

/// A value as JSON spells it; empty for null.
fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

impl<'a> Roll<'a> {
    fn new(args: &'a Args, options: Options, is_several: bool) -> Self {
        let table = Table::new(["path", "rooms", "errors", "warnings", "verdict", "traps"]);
        let (grades, entries, skipped, without_goal, has_met_goal) = Default::default();
        Self {
            args,
            options,
            is_several,
            grades,
            table,
            entries,
            skipped,
            without_goal,
            has_met_goal,
        }
    }

    fn check(&mut self, files: &WorldFiles) -> Result<(), Stop> {
        let (world, path) = (files.read()?, load::shown(files.rooms()));
        let report = output::patiently(&world, || check(&world, &self.options))?;
        match self.args.format {
            Format::Human if self.is_several => {
                output::print(&report.human(&path, output::has_colour(), false))?;
            }
            Format::Human => {
                output::print(&report.human(world.name(), output::has_colour(), true))?
            }
            Format::Short => {
                output::print(&report.findings().map(|it| format!("{it}\n")).join(""))?
            }
            Format::Json => {
                self.entries.push(output::json(&Entry { path: &path, report: &report }))
            }
            Format::Table | Format::Csv => {}
        }
        let counts = [
            world.places().count(),
            report.count(Severity::Error),
            report.count(Severity::Warning),
        ];
        let proved = [word(report.verdict()), word(report.proof.traps())];
        self.table.push([path].into_iter().chain(counts.map(|it| it.to_string())).chain(proved));
        self.grades.push(Grade::of(&report));
        self.without_goal += usize::from(report.verdict() == Verdict::NoGoal);
        self.has_met_goal |= self.options.lack_of_goal(&world).is_none();
        Ok(())
    }

    fn skip(&mut self, skipped: &Skipped) {
        let path = load::shown(&skipped.path);
        if skipped.is_fault {
            output::fail(&Error(skipped.reason.clone()));
            self.grades.push(Grade::NotChecked);
        }
        self.skipped.push(json!({ "path": path, "reason": skipped.reason }));
        self.table.push([&path, "", "", "", "not-checked", ""].map(String::from));
    }

    fn finish(self) -> Outcome {
        output::print(&match self.args.format {
            Format::Json if self.is_several || !self.entries.is_empty() => {
                let (worlds, skipped) = (self.entries.join(",\n"), output::json(&self.skipped));
                format!("{{\"worlds\":[{worlds}],\n\"skipped\":{skipped}}}\n")
            }
            Format::Human if self.is_several => format!("\n{}", self.summary()),
            Format::Table => self.summary(),
            Format::Csv => self.table.csv(),
            _ => String::new(),
        })?;
        let lowest_failing = if self.args.deny.is_some() { Grade::Warnings } else { Grade::Errors };
        match self.grades.iter().max() {
            Some(Grade::NotChecked) => Ok(Status::Unusable),
            _ if !self.has_met_goal => {
                Err(Error("no world has a room that `--goal` names".into()).into())
            }
            worst => Ok(Status::faulty_if(worst >= Some(&lowest_failing))),
        }
    }

    fn summary(&self) -> String {
        let advice = match self.without_goal {
            0 => String::new(),
            some => format!(
                "No goal in {}: name the winning rooms with `--goal ROOM`, by id or by name.\n",
                count(some, "world")
            ),
        };
        let tally = self.grades.iter().sorted().dedup_with_count();
        let kinds = tally.map(|(n, grade)| format!("{n} {}", grade.words())).join(", ");
        format!(
            "{}\n{advice}{}: {kinds}\n",
            self.table.aligned(),
            count(self.grades.len(), "world")
        )
    }
}
