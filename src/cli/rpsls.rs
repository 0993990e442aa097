use super::console::Console;
use super::output::Outcome;
use crate::play::Match;

#[derive(clap::Args)]
#[group(id = "rounds")]
pub(super) struct Args {
    /// Make the computer's throws repeat [default: random]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// In RPSLS, an invalid choice loses the round
    #[arg(long)]
    pub(super) forfeit: bool,
}

impl Args {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(rand::random)
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    Console::new().hold(&mut Match::new(args.seed(), args.forfeit))
}
