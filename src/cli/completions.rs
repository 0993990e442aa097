use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use super::output::{self, Outcome, Status};

/// Print a script that lets a shell complete advc's arguments
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(advc completions bash)")]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Outcome {
    // Through a buffer, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "advc", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Fine)
}
