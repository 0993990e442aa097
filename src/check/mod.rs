//! Everything that can be said about a world, in its author's terms.

mod allow;
pub(crate) mod classic;
mod consequences;
mod directive;
mod forced_loop;
pub(crate) mod goal;
mod hardness;
mod obstacle;
mod options;
mod proof;
pub(crate) mod registry;
mod report;
mod score;
mod search;
mod solve;
mod trap;
mod undecided;
mod unobtainable;
mod unreachable;
mod unwinnable;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use allow::Allowances;
pub use options::Options;
pub use proof::Verdict;
pub(crate) use proof::{Proof, Traps};
pub use report::{Finding, Report};
pub(crate) use search::{Depth, TrapSearch};
pub use solve::{Solution, solve};

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::prove::{Budget, Findings};
use crate::world::World;

/// Finds every fault of `world`, and proves whether it can be won. Fails only if the goal is no room.
pub fn check<'w>(world: &'w World, options: &Options) -> Result<Report<'w>, Error> {
    check_until(world, options, &Arc::default(), &|_| {})
}

/// Like [`check`], but gives up as undecided once `cancelled` is set. Whenever a trap is found,
/// `so_far` is shown all that is known by then.
pub(crate) fn check_until<'w>(
    world: &'w World,
    options: &Options,
    cancelled: &Arc<AtomicBool>,
    so_far: &dyn Fn(Vec<Diagnostic>),
) -> Result<Report<'w>, Error> {
    let goal = options.goal_in(world)?;
    // What is allowed hides nothing, so that is settled first.
    let mut found = world.diagnostics.clone();
    found.extend(goal::report(world, options));
    found.extend(if options.classic { classic::report(world) } else { Vec::new() });
    let allowances = Allowances::new(world, &options.allow, registry::warning, &mut found);
    let repairs = consequences::repairs_to_make(world, &allowances);
    allowances.apply(&mut found);
    let is_playable = world.start.is_some() && !consequences::leaves_out_play(&mut found);

    let budget = |units| Budget::cancellable(units, Arc::clone(cancelled));
    let show_traps = |findings: &Findings| {
        // Until the mended world is proved too, a trap may be only the consequence of a fault.
        if is_playable && repairs.is_empty() {
            let mut known = [found.clone(), trap::report(world, &findings.traps)].concat();
            allowances.apply(&mut known);
            so_far(in_order(known));
        }
    };
    let (drops, whole) = (options.drops, options.budget);
    let mut proof =
        Proof::observed(world, goal.clone(), drops, Some(&show_traps), &mut budget(whole));
    let afterwards = &mut budget(whole / 2);
    if let Some(goal) = &goal {
        search::look_past_clocks(world, goal, &mut proof, &allowances, afterwards);
    }
    if is_playable {
        let prove = |world| Proof::new(world, goal.clone(), drops, &mut budget(whole));
        let repaired = (!repairs.is_empty()).then(|| world.repaired(repairs));
        let meant = repaired.as_ref().map(|repaired| (repaired, prove(repaired)));
        let own = consequences::own_findings(world, &proof, meant, &mut found);
        let obstacles = obstacle::Obstacles::new(world, &proof);
        let mut regions = unreachable::report(world, &own, &obstacles, &mut found);
        found.extend(unobtainable::report(world, &own, &mut regions, &allowances));
        found.extend(forced_loop::report(world, &own));
        found.extend(trap::report(world, own.traps.iter().copied()));
        found.extend(score::report(world, &mut budget(whole / 20)));
        if let Some(goal) = goal.as_ref().filter(|_| own.unwinnable) {
            found.push(unwinnable::report(world, goal, &obstacles, &mut regions));
        }
        found.extend(regions.into_findings());
        found.extend(unwinnable::lost_endings(world, &own.endings, &obstacles, &found));
        // An author who has a trap to mend can do without the trials.
        let for_trials = if proof.findings.traps.is_empty() { whole / 3 } else { 0 };
        found.extend(
            afterwards
                .at_most(for_trials, |it| undecided::report(world, &proof, (options, &goal), it)),
        );
        world.forget_repeats(&mut found);
        allowances.apply(&mut found);
    }
    let search = TrapSearch::new(world, &proof, &allowances);
    Ok(Report { world, diagnostics: in_order(found), proof, search })
}

/// What is known without the prover, as [`check`] would show it.
pub(crate) fn without_proof(world: &World) -> Vec<Diagnostic> {
    let mut found = world.diagnostics.clone();
    found.extend(goal::report(world, &Options::default()));
    Allowances::new(world, &[], registry::warning, &mut found).apply(&mut found);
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
