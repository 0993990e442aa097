use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::confinement::Class;
use super::output::{self, Outcome, Status};
use super::program;
use super::table::Table;
use crate::error::Error;
use crate::load::{self, WorldFiles, shown};
use crate::rubric::{self, Test};
use crate::text::{count, markup, printable};

/// Test students' interpreters, with one named test for each line of a rubric
#[derive(clap::Args)]
#[command(after_help = "\
On Linux a program writes only in its own folder and a temporary one, and reads no other submission.
Elsewhere it has your rights: use a container, or an account that has nothing to lose.

Examples:
  advc grade course/Small --run 'python3 adventure.py' submissions/*
  advc grade course/Small --build 'javac *.java' --run 'java Adventure' --first Small --format csv submissions/*")]
pub(super) struct Args {
    /// The world that the programs play: a folder, a rooms file or a prefix
    world: PathBuf,
    /// The submissions
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// The shell command that starts a game, in a submission's folder
    #[arg(long, value_name = "COMMAND")]
    run: String,
    /// A shell command to run once in each folder first, such as a compiler
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    #[command(flatten)]
    running: program::Args,
    /// Let the programs read and write whatever you can
    #[arg(long)]
    unconfined: bool,
    /// How many submissions run side by side [default: one for each core, and at least 4]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZero<usize>>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Csv,
    Json,
    Junit,
}

#[derive(Serialize)]
struct Submission {
    path: String,
    /// Why no test could be run.
    error: Option<String>,
    tests: Vec<Mark>,
}

#[derive(Serialize)]
struct Mark {
    name: &'static str,
    passed: bool,
    /// Empty if it passed.
    message: String,
    /// The failed tests whose features its commands use on the way.
    blocked_by: Vec<&'static str>,
    #[serde(skip)]
    time: Duration,
}

impl Submission {
    fn passed(&self) -> usize {
        self.tests.iter().filter(|mark| mark.passed).count()
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let files = load::find_one(&args.world)?;
    let world = files.read()?;
    if let Some(errors) = output::errors_of(&world, false) {
        output::remark(&format!("{errors}{} has errors, so nothing was graded", world.name()));
        return Ok(Status::Faulty);
    }
    if world.is_story() {
        return Err(Error(format!(
            "{} is a story, and `grade` needs a classic world",
            world.name()
        ))
        .into());
    }
    let tests = rubric::derive(&world)?;
    let submissions =
        grade_all(args, &tests, &rubric::opening(&world), class(args, &files)?.as_ref());
    output::print(&match args.format {
        Format::Human => human(&submissions),
        Format::Csv => sheet(&submissions, &tests).csv(),
        Format::Json => output::json(&json!({ "submissions": submissions })) + "\n",
        Format::Junit => junit(&submissions),
    })?;
    Ok(Status::faulty_if(submissions.iter().any(|it| it.passed() < tests.len())))
}

fn class(args: &Args, world: &WorldFiles) -> std::io::Result<Option<Class>> {
    if args.unconfined {
        return Ok(None);
    }
    let commands = args.build.iter().chain([&args.run]).join(" ");
    let class = Class::new(&args.folders, world.paths(), &commands)?;
    if class.is_none() {
        output::remark(
            "warning: this system has no Landlock, so the programs run with your rights",
        );
    }
    Ok(class)
}

/// The runs of one submission take turns, since they share its folder.
fn grade_all(args: &Args, tests: &[Test], opening: &str, class: Option<&Class>) -> Vec<Submission> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = args.jobs.map_or(cores.max(4), usize::from);
    let (queue, waiting) = crossbeam_channel::unbounded();
    args.folders.iter().unique().enumerate().for_each(|job| _ = queue.send(job));
    let progress = ProgressBar::new((waiting.len() * tests.len()) as u64);
    let work = || {
        waiting
            .try_iter()
            .map(|(at, it)| (at, grade(args, (tests, opening), it, class, &progress)))
            .collect_vec()
    };
    let graded = std::thread::scope(|scope| {
        let workers = (0..jobs.min(args.folders.len())).map(|_| scope.spawn(work)).collect_vec();
        workers.into_iter().flat_map(|it| it.join().expect("grading does not panic")).collect_vec()
    });
    progress.finish_and_clear();
    graded.into_iter().sorted_by_key(|it| it.0).map(|it| it.1).collect()
}

fn grade(
    args: &Args,
    (tests, opening): (&[Test], &str),
    folder: &Path,
    class: Option<&Class>,
    progress: &ProgressBar,
) -> Submission {
    let confinement = class.map(|class| class.confine(folder)).transpose();
    let site = program::Site { folder, confinement: confinement.iter().flatten().next() };
    let (path, mut examiner) = (shown(folder), args.running.examiner(&args.run, site));
    let error = if !folder.is_dir() {
        Some(format!("`{path}` is no folder"))
    } else if let Err(why) = &confinement {
        Some(format!("could not be confined: {why}"))
    } else {
        let built = args.build.iter().try_for_each(|command| args.running.build(command, site));
        built.and_then(|()| examiner.start(opening)).err()
    };
    let mark = |test: &Test| {
        let started = Instant::now();
        let (message, blocked_by) = match error.clone() {
            Some(error) => (error, Vec::new()),
            None => {
                examiner.take(test).err().map(|it| (it.message, it.relies_on)).unwrap_or_default()
            }
        };
        progress.inc(1);
        Mark {
            name: test.name,
            passed: message.is_empty(),
            message,
            blocked_by,
            time: started.elapsed(),
        }
    };
    let mut marks = tests.iter().map(mark).collect_vec();
    let failed = marks.iter().filter(|mark| !mark.passed).map(|mark| mark.name).collect_vec();
    for Mark { message, blocked_by, .. } in &mut marks {
        blocked_by.retain(|name| failed.contains(name));
        if !blocked_by.is_empty() {
            *message +=
                &format!("\nblocked by {}, which these commands rely on", blocked_by.join(" and "));
        }
    }
    Submission { path, error, tests: marks }
}

fn human(submissions: &[Submission]) -> String {
    let (mut lines, mut table) = (Vec::new(), Table::new(["path", "passed", "failed"]));
    for submission in submissions {
        let failed = submission.tests.iter().filter(|mark| !mark.passed).collect_vec();
        for marks in failed.chunk_by(|a, b| a.message == b.message) {
            let names = marks.iter().map(|mark| mark.name).join(", ");
            let names = if submission.error.is_some() { "every test" } else { &names };
            let heading = if marks[0].blocked_by.is_empty() { "FAILED " } else { "BLOCKED" };
            lines.push(format!("{heading}  {}: {names}", submission.path));
            lines.extend(marks[0].message.lines().map(|line| format!("  {line}")));
            lines.push(String::new());
        }
        let share = format!("{} of {}", submission.passed(), submission.tests.len());
        let names = failed.iter().map(|it| it.name).join(", ");
        let names = if submission.error.is_some() { "every test".into() } else { names };
        table.push([submission.path.clone(), share, names]);
    }
    let whole = submissions.iter().filter(|it| it.passed() == it.tests.len()).count();
    let names = submissions[0].tests.iter().map(|mark| mark.name).join(", ");
    let failures = lines.iter().map(|line| printable(line) + "\n").join("");
    let all = count(submissions.len(), "submission");
    format!("{failures}{}\nTests: {names}\n{all}: {whole} passed them all\n", table.aligned())
}

fn sheet(submissions: &[Submission], tests: &[Test]) -> Table {
    let names = tests.iter().map(|test| test.name);
    let mut table = Table::new(["path"].into_iter().chain(names).chain(["passed", "total"]));
    for submission in submissions {
        let marks = submission.tests.iter().map(|mark| usize::from(mark.passed));
        let numbers = marks.chain([submission.passed(), tests.len()]).map(|it| it.to_string());
        table.push([submission.path.clone()].into_iter().chain(numbers));
    }
    table
}

fn junit(submissions: &[Submission]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for submission in submissions {
        let (path, all) = (markup(&submission.path), submission.tests.len());
        let (kind, failures, errors) = match submission.error {
            Some(_) => ("error", 0, all),
            None => ("failure", all - submission.passed(), 0),
        };
        let time = submission.tests.iter().map(|mark| mark.time.as_secs_f64()).sum::<f64>();
        xml += &format!(
            "  <testsuite name=\"{path}\" tests=\"{all}\" failures=\"{failures}\" \
             errors=\"{errors}\" time=\"{time:.3}\">\n"
        );
        for Mark { name, passed, message, time, .. } in &submission.tests {
            let gist = message.lines().find(|line| !line.starts_with("typed: "));
            let (gist, time) = (markup(gist.unwrap_or_default()), time.as_secs_f64());
            let failure = format!("<{kind} message=\"{gist}\">{}</{kind}>", markup(message));
            let failure = if *passed { "" } else { &failure };
            xml += &format!(
                "    <testcase classname=\"{path}\" name=\"{name}\" time=\"{time:.3}\">{failure}</testcase>\n"
            );
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
