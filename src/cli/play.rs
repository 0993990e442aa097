use std::path::{Path, PathBuf};

use super::console::Console;
use super::output::{self, Outcome, Status, Stop};
use super::rpsls;
use super::scribe::Scribe;
use crate::check::Options;
use crate::load::{self, SaveFolder, WorldFiles};
use crate::play::{Debugger, Game};
use crate::samples::LIGHTHOUSE;
use crate::text::{self, fold};

/// Play a world
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  advc play\n  advc play worlds/mill --seed 7 < commands.txt")]
pub(super) struct Args {
    /// A folder, a rooms file or a prefix [default: the built-in world]
    world: Option<PathBuf>,
    #[command(flatten)]
    rounds: rpsls::Args,
    /// Play a world that has errors; a broken line is a refused move
    #[arg(long)]
    keep_going: bool,
    /// The room that HINT leads to, in a world without a WIN line
    #[arg(long, value_name = "ROOM")]
    goal: Vec<String>,
    /// Add an author's verbs: /why, /state, /jump, /fetch, /set, /clear and /keep
    #[arg(long)]
    debug: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut console = Console::new();
    let (world, help, saves, tests) = match &args.world {
        None => (
            LIGHTHOUSE.world(),
            LIGHTHOUSE.help().map(String::from),
            SaveFolder::named(LIGHTHOUSE.name),
            None,
        ),
        Some(path) => match choose(path, &mut console)? {
            Some(files) => {
                let world = files.read()?;
                let saves = SaveFolder::of(&files, &world);
                (world, files.help()?, saves, Some(files.folder_of_tests()))
            }
            None => return Ok(Status::Fine),
        },
    };
    let can_go_on = args.keep_going && world.start.is_some();
    if let Some(errors) =
        (!can_go_on).then(|| output::errors_of(&world, output::has_colour())).flatten()
    {
        output::print(&errors)?;
        let way_out = if world.start.is_some() { "; `--keep-going` plays it anyway" } else { "" };
        output::say(format!("{} has errors{way_out}", world.name()))?;
        return Ok(Status::Faulty);
    }
    let (seed, forfeit) = (args.rounds.seed(), args.rounds.forfeit);
    let options = Options { seed, forfeit, ..Options::default() }.with_goals(&args.goal);
    options.goal_in(&world)?;
    match Game::with_debugger(&world, &options, args.debug.then(Debugger::default)) {
        Ok(mut game) => {
            (game.help, game.saves) = (help, Box::new(saves));
            if args.debug {
                output::remark("[Type /help for the author's verbs.]");
            }
            console.hold(&mut Scribe::new(game, world.name(), tests))
        }
        Err(broken) => {
            output::say(format!("{broken}; `advc check` shows where"))?;
            Ok(Status::Faulty)
        }
    }
}

/// None if input ends before the player has chosen.
fn choose(path: &Path, console: &mut Console) -> Result<Option<WorldFiles>, Stop> {
    let mut worlds = load::Finder::default().find(path)?;
    if worlds.len() == 1 {
        return Ok(worlds.pop());
    }
    output::say("There are several worlds here:")?;
    for (world, number) in worlds.iter().zip(1..) {
        output::say(format!("  {number}. {}", world.name))?;
    }
    let names = || worlds.iter().map(|world| text::printable(&world.name)).collect();
    while let Some(answer) = console.ask("Which one? ", names)? {
        let answer = fold(text::trim(&answer));
        let by_name = worlds.iter().find(|world| fold(&world.name) == answer);
        let by_number = || worlds.get(answer.parse::<usize>().ok()?.checked_sub(1)?);
        match by_name.or_else(by_number) {
            Some(world) => return Ok(Some(world.clone())),
            None => output::say("Type one of those names, or its number.")?,
        }
    }
    Ok(None)
}
