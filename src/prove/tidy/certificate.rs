//! A proof by tidying up, written out so that it can be confirmed without any search.

use super::cube::{Cube, Literal};
use super::limit::Limit;
use crate::prove::lower::{MoveId, Var};
use crate::prove::relax::{Bits, Values};

#[derive(Clone)]
pub(super) struct Certificate {
    /// The values that each variable has at some prompt, and perhaps more. Every cube lies within it.
    pub(super) domain: Values,
    pub(super) tables: Vec<Table>,
    pub(super) limits: Vec<Limit>,
    pub(super) chapters: Vec<ChapterProof>,
}

/// An invariant by cases: every prompt lies in one of the rows.
#[derive(Clone)]
pub(super) struct Table {
    /// Variables, each with all its values cut into classes. A row has one class of each.
    pub(super) classes: Vec<(Var, Vec<Bits>)>,
    pub(super) rows: Vec<Cube>,
}

/// That whoever is in these states can win, or get out of them.
#[derive(Clone)]
pub(super) struct ChapterProof {
    pub(super) facts: Cube,
    /// In the order of play. The first sets out from the whole chapter.
    pub(super) legs: Vec<Leg>,
}

/// That from where the last leg ended, one can get to the target, or out of the chapter, or win.
#[derive(Clone)]
pub(super) struct Leg {
    /// The last leg has none.
    pub(super) target: Option<Cube>,
    /// Sets of states that get there. Each may rely on those before it.
    pub(super) claims: Vec<(Cube, Reason)>,
    pub(super) cases: Vec<Case>,
}

#[derive(Clone)]
pub(super) enum Reason {
    Move(MoveId),
    Cases(Vec<Case>),
}

/// A tree of cases, as a list in preorder.
#[derive(Clone, Copy)]
pub(super) enum Case {
    /// First come the cases in which this holds, and then those in which it does not.
    Split(Literal),
    /// These states are known to get there, or break an invariant.
    Closed,
}
