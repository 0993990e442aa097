//! The hunt for traps, in games that have too many states to know them all.
//!
//! A game that is lost stays lost, so it is enough to judge the end of a long play: a known one with a
//! slip in it, or a random walk. If the relaxation cannot win from there, or the planner does not,
//! `candidate` looks for the move that did it. What the hunt misses proves nothing.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::candidate::{Candidate, Examined, Examiner, FOR_A_GLANCE, FOR_A_WIN};
use super::careful_win::careful_win;
use super::dead_ends::{Abstraction, DeadEndOracle};
use super::queue::CandidateQueue;
use super::random_walk::RandomWalker;
use super::slips::{Course, Slipped, Slips};
use crate::prove::inquiry::Inquiry;
use crate::prove::lower::MoveId;
use crate::prove::relax::{Flow, Relaxation};
use crate::prove::search::{Guide, Progress};
use crate::prove::{Budget, Unsettled};

/// What the hunt spends its budget on. Whichever has work, and has spent least, goes next.
#[derive(Clone, Copy)]
enum Job {
    Slip,
    Walk,
    /// Looks for a win from the end of a play that the relaxation lets pass.
    Glance,
    /// Looks harder for a win from just before a move that is proved fatal.
    Confirm,
    /// Looks along a whole play for the move to blame.
    Examine,
    /// Shortens and reports a trap that is proved. It never waits.
    Convict,
}

/// A play, and the states around the step in it that is likeliest to have done harm.
#[derive(Default)]
struct Position {
    play: Vec<MoveId>,
    step: Option<[Vec<u64>; 2]>,
    /// If it can be won, that win is worth slipping in too.
    is_tight: bool,
}

/// A play whose last move is fatal, the proof of that, and a win from just before.
type Proved = (Vec<MoveId>, Abstraction, Vec<MoveId>);

pub(in crate::prove) struct Hunt<'m> {
    slips: Slips<'m>,
    walker: RandomWalker<'m>,
    flow: Flow<'m>,
    /// The drops that even a careful player may make.
    excused: Vec<MoveId>,
    /// Those that are tried on a play from which no win is found.
    abstractions: Vec<Abstraction>,
    /// How many of the known plays it has learnt.
    learnt: usize,
    /// By job.
    spent: [u64; 6],
    /// Plays that await a glance: those with a slip, and then one random walk.
    unjudged: VecDeque<Position>,
    last_walk: Option<Position>,
    /// The positions that have been judged, by the hash of all in them that does not tick.
    judged: FxHashSet<u64>,
    precedents: Vec<Rc<Guide>>,
    /// Doomed plays that await confirming, and plays that await examining.
    unconfirmed: CandidateQueue,
    unexamined: CandidateQueue,
    proved: Option<Proved>,
    confirmed: Vec<MoveId>,
}

impl<'m> Hunt<'m> {
    pub(in crate::prove) fn new(
        inquiry: &mut Inquiry<'m, '_>,
        budget: &mut Budget,
    ) -> Result<Self, Unsettled> {
        let (model, flow) = (inquiry.model, Flow::new(inquiry.model));
        let (win, excused) = inquiry.with_relaxation(budget, |it, relaxation, budget| {
            careful_win(it, relaxation, budget)
        })?;
        inquiry.findings.excuses_drops = !excused.is_empty();
        let (care, mut slips) = (inquiry.care(&excused), Slips::new(model));
        let zones = (0..model.held).map(|room| flow.zone_of(room)).collect();
        let mut walker = RandomWalker::new(model, care, zones);
        walker.learn(&win, budget)?;
        slips.add(Course::new(model, win, budget)?, (0, 0), care, budget)?;
        Ok(Self {
            slips,
            walker,
            flow,
            excused,
            abstractions: vec![Abstraction::Balance, Abstraction::Flow(Vec::new())],
            learnt: 0,
            spent: [0; 6],
            unjudged: VecDeque::new(),
            judged: FxHashSet::default(),
            precedents: Vec::new(),
            last_walk: None,
            unconfirmed: CandidateQueue::default(),
            unexamined: CandidateQueue::default(),
            proved: None,
            confirmed: Vec::new(),
        })
    }

    /// Goes on for as long as its turn lasts.
    pub(in crate::prove) fn run(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        self.learn(inquiry, budget)?;
        inquiry.with_relaxation(budget, |inquiry, relaxation, budget| {
            loop {
                budget.may_go_on()?;
                let (job, outset) = (self.next_job(), budget.left());
                let done = self.work(job, inquiry, relaxation, budget);
                self.spent[job as usize] += outset - budget.left();
                done?;
            }
        })
    }

    /// The plays that have become known since its last turn. The first is the win, which it has.
    fn learn(
        &mut self,
        inquiry: &mut Inquiry<'m, '_>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, care) = (inquiry.model, inquiry.care(&self.excused));
        while let Some(play) = inquiry.plays.get(self.learnt) {
            if !inquiry.plays[..self.learnt].contains(play) && self.learnt > 0 {
                let (known, mut play) =
                    (Course::new(model, play.clone(), budget)?, Progress::new(&[], &model.start()));
                known.guide.go_on_regardless(model, &mut play, .., care, budget)?;
                let play = play.moves;
                self.walker.learn(&play, budget)?;
                self.slips.add(Course::new(model, play, budget)?, (0, 2), care, budget)?;
            }
            self.learnt += 1;
        }
        for lead in std::mem::take(&mut inquiry.leads) {
            self.walker.learn(&lead, budget)?;
            self.walker.leads.push(Course::new(model, lead, budget)?);
        }
        Ok(())
    }

    fn next_job(&self) -> Job {
        if self.proved.is_some() {
            return Job::Convict;
        }
        // The first round of slips mostly pins a trap down better than an examination could.
        let is_early = self.slips.round() == Some(0);
        let jobs = [
            (Job::Slip, self.slips.round().is_some()),
            (Job::Walk, true),
            (Job::Glance, !self.unjudged.is_empty() || self.last_walk.is_some()),
            (Job::Confirm, !self.unconfirmed.is_empty()),
            (Job::Examine, !is_early && !self.unexamined.is_empty()),
        ];
        let due = jobs.into_iter().filter(|it| it.1).map(|it| it.0);
        due.min_by_key(|&job| self.spent[job as usize]).unwrap_or(Job::Walk)
    }

    fn work(
        &mut self,
        job: Job,
        inquiry: &mut Inquiry<'m, '_>,
        relaxation: &mut Relaxation<'m>,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, care) = (inquiry.model, inquiry.care(&self.excused));
        let oracle = DeadEndOracle::new(inquiry, relaxation, &self.flow);
        let mut examiner =
            Examiner { inquiry, oracle, care, precedents: &mut self.precedents, budget };
        let (unconfirmed, unexamined) = (&mut self.unconfirmed, &mut self.unexamined);
        let doomed = match job {
            Job::Slip => {
                let Some(slipped) =
                    self.slips.next(examiner.oracle.relaxation, care, examiner.budget)?
                else {
                    return Ok(());
                };
                judge_slip(&mut examiner, slipped, &mut self.unjudged)?
            }
            Job::Walk => {
                let walk = self.walker.walk(
                    examiner.oracle.relaxation,
                    &self.confirmed,
                    examiner.budget,
                )?;
                examiner.inquiry.findings.coverage.plays += 1;
                examiner.inquiry.findings.coverage.cover(model, &walk.moves, &walk.states);
                let play = self.walker.play(&walk);
                if !examiner.is_lost(&Abstraction::Relaxation, walk.end())? {
                    self.last_walk = Some(Position { play, ..Position::default() });
                    return self.walker.keep(&walk, examiner.budget);
                }
                Some(Candidate {
                    play,
                    abstraction: Some(Abstraction::Relaxation),
                    is_a_slip: false,
                })
            }
            Job::Glance => {
                let position = self.unjudged.pop_front().or_else(|| self.last_walk.take());
                glance(
                    &mut examiner,
                    position.unwrap_or_default(),
                    (&mut self.judged, &mut self.slips),
                    &self.abstractions,
                )?
            }
            Job::Confirm => {
                if let Some(candidate) = unconfirmed.next(model) {
                    self.proved = confirm(&mut examiner, candidate, FOR_A_WIN / 6, unexamined)?;
                }
                return Ok(());
            }
            Job::Examine => {
                let Some(candidate) = unexamined.next(model) else { return Ok(()) };
                let examined = examiner.examine(candidate)?;
                return self.note(examined, inquiry, budget);
            }
            Job::Convict => {
                let Some((play, abstraction, win)) = self.proved.take() else { return Ok(()) };
                let last = play.last().copied();
                let examined = examiner.convict(play, abstraction, &win)?;
                if matches!(examined, Examined::Nothing) {
                    unconfirmed.count_a_try(last);
                }
                return self.note(examined, inquiry, budget);
            }
        };
        let Some(mut candidate) = doomed else { return Ok(()) };
        let Some(abstraction) = &candidate.abstraction else {
            unexamined.add(candidate);
            return Ok(());
        };
        examiner.cut(&mut candidate.play, abstraction)?;
        if candidate.play.last().is_some_and(|&last| !unconfirmed.is_closed(last)) {
            self.proved = confirm(&mut examiner, candidate, FOR_A_GLANCE / 2, unconfirmed)?;
        }
        Ok(())
    }

    fn note(
        &mut self,
        examined: Examined,
        inquiry: &Inquiry,
        budget: &mut Budget,
    ) -> Result<(), Unsettled> {
        let (model, care) = (inquiry.model, inquiry.care(&self.excused));
        match examined {
            Examined::Trap(id, abstraction) => {
                self.confirmed.push(id);
                if matches!(abstraction, Abstraction::Flow(_))
                    && !self.abstractions.contains(&abstraction)
                {
                    self.abstractions.push(abstraction);
                }
            }
            // To wait at the last moment may show plainly what is hard to prove from afar.
            Examined::Unsure(win, shared) => {
                let course = Course::new(model, win, budget)?;
                if care.allows(model, &course.moves, &course.states) {
                    self.slips.add_dawdling(course, shared, 0);
                }
            }
            Examined::Nothing => {}
        }
        Ok(())
    }
}

/// The play, if the relaxation shows that it ends doomed. Otherwise it is left `unjudged`.
fn judge_slip(
    examiner: &mut Examiner,
    Slipped { mut play, telling, step, has_used_up_a_store }: Slipped,
    unjudged: &mut VecDeque<Position>,
) -> Result<Option<Candidate>, Unsettled> {
    let states = examiner.inquiry.note_marks(&play.moves, examiner.budget)?;
    examiner.inquiry.findings.coverage.plays += 1;
    if play.is_done {
        return Ok(None);
    }
    // A deed that is left out may lead to another ending.
    examiner.inquiry.note_next_moves(&play.moves[..telling], &states[telling], examiner.budget)?;
    if examiner.is_lost(&Abstraction::Relaxation, &play.state)? {
        let abstraction = Some(Abstraction::Relaxation);
        return Ok(Some(Candidate { play: play.moves, abstraction, is_a_slip: true }));
    }
    play.moves.truncate(telling);
    if is_fatal_but_for_a_timer(examiner, &play.moves, &states[..=telling])? {
        let abstraction = Some(Abstraction::Unexcused);
        return Ok(Some(Candidate { play: play.moves, abstraction, is_a_slip: true }));
    }
    let position = Position { play: play.moves, step: Some(step), is_tight: has_used_up_a_store };
    if position.is_tight {
        unjudged.push_front(position)
    } else {
        unjudged.push_back(position)
    }
    Ok(None)
}

/// To excuse a timer hides the loss of what winds it up. So this asks, with none excused, whether the
/// last move is a deed that loses where waiting would not.
fn is_fatal_but_for_a_timer(
    examiner: &mut Examiner,
    play: &[MoveId],
    states: &[Vec<u64>],
) -> Result<bool, Unsettled> {
    let model = examiner.oracle.model;
    let Some((&last, [before, after])) = play.last().zip(states.last_chunk()) else {
        return Ok(false);
    };
    let mut waited = before.clone();
    Ok(!examiner.oracle.excused.is_empty()
        && model[last].has_effects()
        && examiner.is_lost(&Abstraction::Unexcused, after)?
        && model.wait(&mut waited, examiner.budget)?.is_some()
        && !examiner.is_lost(&Abstraction::Unexcused, &waited)?)
}

/// The play, unless its end has been `judged` before or a win from there is soon found.
fn glance(
    examiner: &mut Examiner,
    Position { play, step, is_tight }: Position,
    (judged, slips): (&mut FxHashSet<u64>, &mut Slips),
    abstractions: &[Abstraction],
) -> Result<Option<Candidate>, Unsettled> {
    let model = examiner.oracle.model;
    let end = examiner.end_of(&play)?;
    let lasting = model.live().filter(|&var| !model.is_timer(var)).map(|var| model.get(&end, var));
    if !judged.insert(FxBuildHasher.hash_one(lasting.collect_vec())) {
        return Ok(None);
    }
    let rewound = examiner.oracle.rewound(&end);
    let units = if is_tight { FOR_A_WIN / 3 } else { FOR_A_GLANCE };
    if let Some(rest) = examiner.find_win(&rewound, units)? {
        if is_tight && rewound == end {
            let course = Course::new(model, [&play[..], &rest].concat(), examiner.budget)?;
            if examiner.care.allows(model, &course.moves, &course.states) {
                slips.add(course, (play.len(), 0), examiner.care, examiner.budget)?;
            }
        }
        return Ok(None);
    }
    let (mut proof, is_a_slip) = (None, step.is_some());
    for abstraction in abstractions {
        if proof.is_none() && examiner.is_lost(abstraction, &end)? {
            proof = Some(abstraction.clone());
        }
    }
    if let Some([before, after]) = step.filter(|_| proof.is_none()) {
        let refute = |it: &mut _| examiner.oracle.refute(&end, (&before, &after), it);
        proof = examiner.budget.attempt(2 * FOR_A_GLANCE, refute)?.flatten();
    }
    Ok(Some(Candidate { play, abstraction: proof, is_a_slip }))
}

/// Looks for a win from before the fatal last move of a new trap. Without one, it goes on the `queue`.
fn confirm(
    examiner: &mut Examiner,
    candidate: Candidate,
    units: u64,
    queue: &mut CandidateQueue,
) -> Result<Option<Proved>, Unsettled> {
    if !examiner.is_news(&candidate)? {
        return Ok(None);
    }
    let Some(win) = examiner.win_from_before(&candidate.play, units)? else {
        queue.add(candidate);
        return Ok(None);
    };
    Ok(candidate.abstraction.map(|proof| (candidate.play, proof, win)))
}
