//! The words along a line, each where it hides least.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::chart::Link;
use super::page::shifted;
use super::route::{Lattice, Line, Point};
use crate::text::clip;

/// Characters to a row, and to a step of the lattice.
const LONGEST: usize = 14;
const PER_STEP: f32 = 2.0;
/// How far along its line a label may slide.
const SLIDE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Key,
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
}

impl<'a> Labeller<'a> {
    pub(super) fn new(lattice: &'a Lattice) -> Self {
        Self { lattice, covered: FxHashSet::default() }
    }

    pub(super) fn label(&mut self, link: &Link, line: &Line) -> Vec<Label> {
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
            labels.extend(
                word.map(|word| self.place(Kind::Word, vec![clip(word, LONGEST)], line, near)),
            );
        }
        if let Some(lock) = link.lock() {
            let rows = lock.split(", ").map(|key| clip(key, LONGEST)).collect();
            labels.push(self.place(Kind::Key, rows, line, last / 2));
        }
        if link.is_trap() {
            labels.push(self.place(Kind::Trap, vec!["trap".into()], line, last / 2));
        }
        labels
    }

    fn place(&mut self, kind: Kind, rows: Vec<String>, line: &Line, near: usize) -> Label {
        let widest = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let (reach, height) = ((widest as f32 / PER_STEP / 2.0).round() as i32, rows.len() as i32);
        let area = |[x, y]: Point| {
            (x - reach..=x + reach).cartesian_product(y..y + height).map(Point::from)
        };
        let nearby = near.saturating_sub(SLIDE)..line.points.len().min(near + SLIDE);
        let beside = [
            [0, -height],
            [0, 1],
            [reach + 1, -height / 2],
            [-reach - 1, -height / 2],
            [0, -height / 2],
        ];
        let spots = nearby.cartesian_product(beside).map(|(index, by)| {
            let at = shifted(line.points[index], by);
            let hidden = area(at).map(|point| {
                40 * usize::from(self.lattice.clearance(point) <= 0)
                    + 30 * usize::from(self.covered.contains(&point))
                    + 6 * usize::from(self.lattice.used.contains(&point))
            });
            (3 * index.abs_diff(near) + hidden.sum::<usize>(), at)
        });
        let at = spots.min_by_key(|spot| spot.0).map_or(line.points[0], |spot| spot.1);
        self.covered.extend(area(at));
        Label { kind, rows, at }
    }
}
