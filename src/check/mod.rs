//! Everything that can be said about a world, in its author's terms.

mod allow;
pub(crate) mod classic;
mod consequences;
mod forced_loop;
mod goal;
mod obstacle;
mod proof;
pub(crate) mod registry;
mod report;
mod solve;
mod trap;
mod unobtainable;
mod unreachable;
mod unwinnable;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use allow::Allowances;
pub(crate) use proof::{Proof, Traps};
pub use report::{Finding, Report, Verdict};
pub use solve::{Solution, solve};

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::prove::Budget;
use crate::world::World;

/// What to ask of [`check`], [`solve`] or a [`Game`](crate::Game). Each reads the fields that
/// bear on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The id or the name of a room. Entering it wins, as a `WIN` line does.
    pub goal: Option<String>,
    /// Count the traps that a player walks into by dropping things.
    pub drops: bool,
    /// The work that the prover may do. The same budget gives the same answers everywhere.
    pub budget: u64,
    /// Codes of warnings to leave out.
    pub allow: Vec<String>,
    /// Decides the computer's throws in RPSLS.
    pub seed: u64,
    /// In RPSLS, an invalid choice loses the round.
    pub forfeit: bool,
    /// Entering one of these wins too.
    pub(crate) further_goals: Vec<String>,
    /// A world that has none of the goals gets a warning, not an [`Error`].
    pub(crate) may_lack_goal: bool,
    /// Warn of what a course's interpreter would not read.
    pub(crate) classic: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: None,
            drops: false,
            budget: Budget::DEFAULT,
            allow: Vec::new(),
            seed: 0,
            forfeit: false,
            further_goals: Vec::new(),
            may_lack_goal: false,
            classic: false,
        }
    }
}

/// Finds every fault of `world`, and proves whether it can be won. Fails only if the goal is no room.
pub fn check<'w>(world: &'w World, options: &Options) -> Result<Report<'w>, Error> {
    check_until(world, options, &Arc::default())
}

/// Like [`check`], but gives up as undecided once `cancelled` is set.
pub(crate) fn check_until<'w>(
    world: &'w World,
    options: &Options,
    cancelled: &Arc<AtomicBool>,
) -> Result<Report<'w>, Error> {
    let goal = options.goal_in(world)?;
    let prove = |world| {
        let budget = &mut Budget::cancellable(options.budget, Arc::clone(cancelled));
        Proof::new(world, goal.clone(), options.drops, budget)
    };
    let proof = prove(world);
    // What is allowed hides nothing, so that is settled first.
    let mut found = world.diagnostics.clone();
    found.extend(goal::report(world, options));
    found.extend(if options.classic { classic::report(world) } else { Vec::new() });
    let allowances = Allowances::new(world, &options.allow, &mut found);
    let repairs = consequences::repairs_to_make(world, &allowances);
    allowances.apply(&mut found);
    if world.start.is_some() && !consequences::leaves_out_play(&mut found) {
        let repaired = (!repairs.is_empty()).then(|| world.repaired(repairs));
        let meant = repaired.as_ref().map(|repaired| (repaired, prove(repaired)));
        let own = consequences::own_findings(world, &proof, meant, &mut found);
        let obstacles = obstacle::Obstacles::new(world, &proof);
        let mut regions = unreachable::report(world, &own, &obstacles, &mut found);
        found.extend(unobtainable::report(world, &own, &mut regions, &allowances));
        found.extend(forced_loop::report(world, &own));
        found.extend(trap::report(world, &own));
        if let Some(goal) = goal.as_ref().filter(|_| own.unwinnable) {
            found.push(unwinnable::report(world, goal, &obstacles, &mut regions));
        }
        found.extend(regions.into_findings());
        found.extend(proof.undecided(world, options.budget));
        allowances.apply(&mut found);
    }
    Ok(Report { world, diagnostics: in_order(found), proof })
}

/// What is known without the prover, as [`check`] would show it.
pub(crate) fn without_proof(world: &World) -> Vec<Diagnostic> {
    let mut found = world.diagnostics.clone();
    found.extend(goal::report(world, &Options::default()));
    Allowances::new(world, &[], &mut found).apply(&mut found);
    in_order(found)
}

/// As the files have them, except that among the traps the shallow come first.
fn in_order(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.sort_by_key(|each| each.span().start);
    let mut traps: Vec<Diagnostic> =
        found.iter().filter(|it| it.is(&trap::TRAP)).cloned().collect();
    traps.sort_by_key(|trap| trap.commands.as_ref().map(Vec::len));
    for (slot, trap) in found.iter_mut().filter(|it| it.is(&trap::TRAP)).zip(traps) {
        *slot = trap;
    }
    found
}
