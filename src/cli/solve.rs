use std::path::PathBuf;

use clap::ValueEnum;

use super::output::{self, Outcome, Status};
use crate::check::{Options, Solution, Verdict, solve};
use crate::prove::Budget;
use crate::text::{count, printable};
use crate::world::World;

/// Print a list of commands that wins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  advc solve castle | advc play castle --seed 0")]
pub(super) struct Args {
    /// A folder, a rooms file or a prefix
    world: PathBuf,
    /// Entering this room wins, as a WIN line does
    #[arg(long, value_name = "ROOM")]
    goal: Vec<String>,
    /// The seed of the game that the commands are for
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Units of work to spend on the shortest win; 0 takes the first that is found
    #[arg(long, value_name = "N", default_value_t = Budget::DEFAULT)]
    budget: u64,
    /// One command a line, or JSON
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Human,
    Json,
}

pub(super) fn run(args: &Args) -> Outcome {
    let world = crate::load(&args.world)?;
    if let Some(errors) = output::errors_of(&world, false) {
        output::remark(&format!("{errors}{} has errors, so it cannot be played", world.name()));
        return Ok(Status::Faulty);
    }
    let options = Options { seed: args.seed, budget: args.budget, ..Options::default() }
        .with_goals(&args.goal);
    let solution = output::patiently(&world, || solve(&world, &options))?;
    let is_won = solution.verdict == Verdict::Winnable;
    output::print(&match args.format {
        Format::Human => {
            solution.commands.iter().map(|command| printable(command) + "\n").collect()
        }
        Format::Json => output::json(&solution) + "\n",
    })?;
    if (args.format == Format::Human && !output::is_closed()) || !is_won {
        output::remark(&comment(&world, &solution));
    }
    Ok(Status::faulty_if(!is_won))
}

fn comment(world: &World, solution: &Solution) -> String {
    let length = count(solution.commands.len(), "command");
    match solution.verdict {
        Verdict::Winnable if solution.optimal => format!("{length}: proved the shortest"),
        Verdict::Winnable => format!("{length}: a larger `--budget` may find a shorter win"),
        Verdict::Unwinnable => "this game cannot be won; `advc check` says why".into(),
        Verdict::Undecided => {
            "no win was found, and none was ruled out; try a larger `--budget`".into()
        }
        Verdict::NoGoal if solution.endings.is_empty() => {
            "this world has no WIN line and no ending; name a room with `--goal ROOM`".into()
        }
        Verdict::NoGoal => {
            let endings =
                solution.endings.iter().map(|&room| format!("\n  {}", world.room_title(room)));
            format!("name the ending that wins with `--goal ROOM`:{}", endings.collect::<String>())
        }
    }
}
