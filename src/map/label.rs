//! The words along a line, each where it hides least.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::chart::Link;
use super::page::shifted;
use super::route::{Lattice, Line, Point};
use crate::text::clip;

/// A word that is longer is cut, and a key that is goes into a note.
const LONGEST: usize = 12;
/// The cost of hiding a point of a box. Keys that would do so go into a note.
const OVER_BOX: usize = 40;
/// Steps of the lattice to a row of text. A character takes one.
const ROW: i32 = 2;
/// How far along its line a label may slide.
const SLIDE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Key,
    /// The number of a note.
    Note,
    Trap,
}

pub(super) struct Label {
    pub(super) kind: Kind,
    pub(super) rows: Vec<String>,
    /// The middle of the first row.
    pub(super) at: Point,
}

pub(super) struct Labeller<'a> {
    lattice: &'a Lattice,
    covered: FxHashSet<Point>,
    /// Of each lock that is too long for its line: the link, the end it is met from, and its keys.
    pub(super) notes: Vec<(&'a Link, Option<usize>, &'a [String])>,
}

impl<'a> Labeller<'a> {
    pub(super) fn new(lattice: &'a Lattice) -> Self {
        Self { lattice, covered: FxHashSet::default(), notes: Vec::new() }
    }

    pub(super) fn label(&mut self, link: &'a Link, line: &Line) -> Vec<Label> {
        let (mut labels, last) = (Vec::new(), line.points.len() - 1);
        for (end, way) in
            link.ways.iter().enumerate().filter_map(|(end, way)| Some((end, way.as_ref()?)))
        {
            // A line that leaves by the right side of its box needs no word.
            let word = match way.compass {
                Some(compass) if compass == line.leaves[end] => None,
                Some(compass) => Some(compass.abbreviation()),
                None => way.words.first().map(String::as_str),
            };
            let near = if end == 0 { 1 } else { last - 1 };
            let label =
                word.map(|word| self.fit(Kind::Word, vec![clip(word, LONGEST)], line, near).1);
            labels.extend(label.map(|label| self.cover(label)));
        }
        for (end, keys) in link.locks() {
            let near = lock_at(line, end);
            let is_short = keys.len() <= 2 && keys.iter().all(|key| key.width() <= LONGEST);
            let fitted = is_short.then(|| self.fit(Kind::Key, keys.into(), line, near));
            let label = fitted.filter(|fitted| fitted.0 < OVER_BOX).unwrap_or_else(|| {
                self.notes.push((link, end, keys));
                self.fit(Kind::Note, vec![format!("({})", self.notes.len())], line, near)
            });
            labels.push(self.cover(label.1));
        }
        if link.is_trap() {
            let (_, label) = self.fit(Kind::Trap, vec!["trap".into()], line, last / 2);
            labels.push(self.cover(label));
        }
        labels
    }

    fn cover(&mut self, label: Label) -> Label {
        self.covered.extend(area(&label.rows, label.at));
        label
    }

    /// The label at its best spot, and what that spot costs.
    fn fit(&self, kind: Kind, rows: Vec<String>, line: &Line, near: usize) -> (usize, Label) {
        let (reach, height) = (reach(&rows), ROW * (rows.len() as i32 - 1) + 1);
        let nearby = near.saturating_sub(SLIDE)..line.points.len().min(near + SLIDE);
        let beside = [
            [0, -height],
            [reach + 1, 0],
            [-reach - 1, 0],
            [0, 2],
            [reach + 1, -height / 2],
            [-reach - 1, -height / 2],
            [0, -height / 2],
        ];
        let spots = nearby.cartesian_product(beside).map(|(index, by)| {
            let at = shifted(line.points[index], by);
            let hidden = area(&rows, at).map(|point| {
                OVER_BOX * usize::from(self.lattice.clearance(point) < 0)
                    + OVER_BOX * usize::from(self.covered.contains(&point))
                    + 3 * usize::from(self.lattice.used.contains(&point))
            });
            (2 * index.abs_diff(near) + hidden.sum::<usize>(), at)
        });
        let (cost, at) = spots.min_by_key(|spot| spot.0).unwrap_or((0, line.points[0]));
        (cost, Label { kind, rows, at })
    }
}

/// The point of a line where the lock stands that is met from `end`.
pub(super) fn lock_at(line: &Line, end: Option<usize>) -> usize {
    let last = line.points.len() - 1;
    match end {
        Some(0) => (last / 3).min(4),
        Some(_) => last - (last / 3).min(4),
        None => last / 2,
    }
}

/// Steps from the middle of a label to its side.
fn reach(rows: &[String]) -> i32 {
    rows.iter().map(|row| row.width()).max().unwrap_or(0).div_ceil(2) as i32
}

fn area(rows: &[String], [x, y]: Point) -> impl Iterator<Item = Point> + use<> {
    let (reach, bottom) = (reach(rows), y + ROW * (rows.len() as i32 - 1));
    (x - reach..=x + reach).cartesian_product(y - 1..=bottom).map(Point::from)
}
