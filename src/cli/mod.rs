//! The command line: one file for each subcommand.

mod against;
mod check;
mod completions;
mod confinement;
mod console;
mod explain;
mod feedback;
mod fmt;
mod grade;
mod map;
mod new;
mod output;
mod play;
mod program;
mod publish;
mod rpsls;
mod scribe;
mod shell;
mod solve;
mod studio;
mod table;
mod test;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::{Outcome, Status};

/// Check, prove, map and play text adventures that are plain data files.
#[derive(Parser)]
#[command(
    name = "advc",
    version,
    after_help = "\
WORLD is a folder, a rooms file, or a prefix such as worlds/Cave.
Status: 0 fine; 1 the world or a test has errors; 2 wrong usage or an unreadable file.

Example:
  advc new castle && advc check castle && advc play castle"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Check(check::Args),
    Solve(solve::Args),
    New(new::Args),
    Test(test::Args),
    Feedback(feedback::Args),
    Grade(grade::Args),
    Map(map::Args),
    Publish(publish::Args),
    Studio(studio::Args),
    Fmt(fmt::Args),
    Explain(explain::Args),
    /// Play Rock Paper Scissors Lizard Spock
    #[command(after_help = "Example:\n  advc rpsls --seed 7")]
    Rpsls(rpsls::Args),
    /// Run the language server, on stdin and stdout
    #[command(
        after_help = "Example, in Neovim:\n  :lua vim.lsp.start({ cmd = { 'advc', 'lsp' } })"
    )]
    Lsp {
        /// Accepted because some editors pass it; there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    Completions(completions::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome: Outcome = match Cli::parse().command {
        Command::Play(args) => play::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::New(args) => new::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Feedback(args) => feedback::run(&args),
        Command::Grade(args) => grade::run(&args),
        Command::Map(args) => map::run(&args),
        Command::Publish(args) => publish::run(&args),
        Command::Studio(args) => studio::run(&args),
        Command::Fmt(args) => fmt::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Rpsls(args) => rpsls::run(&args),
        Command::Lsp { .. } => Ok(Status::faulty_if(!crate::lsp::serve())),
        Command::Completions(args) => completions::run(&args),
    };
    ExitCode::from(output::settle(outcome) as u8)
}
