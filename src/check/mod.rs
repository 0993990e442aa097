//! Everything that can be said about a world, in its author's terms.

mod allow;
pub(crate) mod classic;
mod consequences;
mod directive;
mod forced_loop;
pub(crate) mod goal;
mod left_behind;
mod obstacle;
mod options;
mod passes;
mod possible_trap;
mod proof;
pub(crate) mod registry;
mod report;
mod retelling;
mod score;
mod search;
mod solve;
mod trap;
mod unclued;
mod undecided;
mod unobtainable;
mod unreachable;
mod unwinnable;
mod what_if;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use allow::Allowances;
pub use options::Options;
use passes::Passes;
pub use proof::Verdict;
pub(crate) use proof::{Proof, Traps};
pub use report::{Finding, Report};
pub(crate) use search::{Depth, TrapSearch};
pub use solve::{Solution, solve};

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::prove::Findings;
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

    let show_traps = |findings: &Findings| {
        // Until the mended world is proved too, a trap may be only the consequence of a fault.
        if is_playable && repairs.is_empty() {
            let mut known = [found.clone(), trap::report(world, &findings.traps)].concat();
            allowances.apply(&mut known);
            so_far(in_order(known));
        }
    };
    let passes = Passes { goal: &goal, options, allowances: &allowances, cancelled };
    let proof = passes.prove(world, Some(&show_traps));
    let search = TrapSearch::new(world, &proof, &allowances);
    if is_playable {
        let repaired = (!repairs.is_empty()).then(|| world.repaired(repairs));
        let meant = repaired.as_ref().map(|repaired| (repaired, passes.prove(repaired, None)));
        let own = consequences::own_findings(world, &proof, meant, &mut found);
        let obstacles = obstacle::Obstacles::new(world, &proof);
        let mut regions =
            unreachable::report(world, &own, &obstacles, &mut found, &mut passes.budget(20));
        found.extend(unobtainable::report(world, &own, &mut regions, &allowances));
        found.extend(forced_loop::report(world, &own));
        found.extend(trap::report(world, own.traps.iter().copied()));
        found.extend(left_behind::report(world, own.left_behind.iter().copied()));
        found.extend(possible_trap::report(world, proof.findings.suspects()));
        let is_cut_short = world.has_errors() || repaired.is_some() || own.unwinnable;
        found.extend(score::report(world, is_cut_short, &mut passes.budget(20)));
        let budget = &mut passes.budget(20);
        if let Some(goal) = goal.as_ref().filter(|_| own.unwinnable) {
            found.push(unwinnable::report(world, goal, &obstacles, &mut regions, budget));
        }
        if let Some((goal, win)) =
            goal.as_ref().zip(proof.findings.win.as_ref()).filter(|_| !is_cut_short)
        {
            found.extend(unclued::report(world, goal, win, &mut passes.budget(10)));
        }
        found.extend(regions.into_findings());
        found.extend(unwinnable::lost_endings(world, &own.endings, &obstacles, &found, budget));
        found.extend(undecided::report(world, &proof, search.as_ref(), options));
        world.forget_repeats(&mut found);
        allowances.apply(&mut found);
    }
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
