//! Draws each link as a line on a fine lattice, around the boxes and clear of other lines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::{Chart, Compass, Link};
use super::page::{Cell, shifted};

/// A point of the lattice.
pub(super) type Point = [i32; 2];

/// Half a box, and the distance between centres, in steps of the lattice. The gaps are square,
/// so that a diagonal runs from corner to corner.
pub(super) const HALF_BOX: Point = [6, 4];
pub(super) const PITCH: Point = [18, 14];

const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
const TURN: u32 = 14;
const CROSSING: u32 = 50;
const BESIDE_BOX: u32 = 10;
const SHARED_PORT: u32 = 600;
/// Search steps for one careful line, and for all of them. After that, a long line follows the gutters.
const PATIENCE: usize = 60_000;
const ALL_PATIENCE: usize = 400_000;
/// With more rooms than this there is less of it, since every search is longer.
const SMALL_MAP: usize = 200;

pub(super) fn centre(cell: Cell) -> Point {
    [cell[0] * PITCH[0], cell[1] * PITCH[1]]
}

pub(super) struct Line {
    /// From the border of the first end to that of the second: each corner, and points between.
    pub(super) points: Vec<Point>,
    /// The direction in which it leaves each end.
    pub(super) leaves: [Compass; 2],
}

pub(super) struct Lattice {
    boxes: FxHashSet<Cell>,
    pub(super) used: FxHashSet<Point>,
    patience: usize,
    /// The lane of the gutters that was last used.
    lane: i32,
}

/// A point on the border of a box, the way out of it, and what it costs to use.
type Port = (Point, Compass, u32);

impl Lattice {
    pub(super) fn new(cells: &[Cell]) -> Self {
        Self {
            boxes: cells.iter().copied().collect(),
            used: FxHashSet::default(),
            patience: ALL_PATIENCE / if cells.len() > SMALL_MAP { 3 } else { 1 },
            lane: 0,
        }
    }

    /// Steps to the box of the cell that `point` is in; at most 0 on or inside it.
    pub(super) fn clearance(&self, point: Point) -> i32 {
        let cell = [0, 1].map(|axis| (point[axis] + PITCH[axis] / 2).div_euclid(PITCH[axis]));
        let beyond = |axis: usize| (point[axis] - centre(cell)[axis]).abs() - HALF_BOX[axis];
        let clearance = beyond(0).max(beyond(1));
        if clearance > 1 || !self.boxes.contains(&cell) { 2 } else { clearance }
    }

    /// One line for each link. Short compass links choose first.
    pub(super) fn route(&mut self, chart: &Chart, cells: &[Cell]) -> Vec<Line> {
        let urgency = |&index: &usize| {
            let link = &chart.links[index];
            let [a, b] = link.ends.map(|room| cells[room]);
            (
                !link.is_straight(),
                (a[0] - b[0]).abs().max((a[1] - b[1]).abs()),
                link.compass(0).is_none(),
            )
        };
        let order = (0..chart.links.len()).sorted_by_key(urgency);
        let lines = order.map(|index| (index, self.line(&chart.links[index], cells))).collect_vec();
        lines.into_iter().sorted_by_key(|line| line.0).map(|line| line.1).collect()
    }

    fn line(&mut self, link: &Link, cells: &[Cell]) -> Line {
        let [from, to] = [0, 1].map(|end| self.ports(cells[link.ends[end]], link.side(end)));
        let target = centre(cells[link.ends[1]]);
        let line = self.search(&from, &to, target).unwrap_or_else(|| {
            self.lane = self.lane % (PITCH[1] - 2 * HALF_BOX[1] - 1) + 1;
            along_gutters(centre(cells[link.ends[0]]), target, self.lane)
        });
        self.used.extend(&line.points);
        line
    }

    fn ports(&self, cell: Cell, wanted: Option<Compass>) -> Vec<Port> {
        let [x, y] = HALF_BOX;
        let border = (-x..=x)
            .step_by(2)
            .cartesian_product([-y, y])
            .chain([-x, x].into_iter().cartesian_product([-2, 0, 2]));
        let port = |(dx, dy): (i32, i32)| {
            let outward = [dx / x, dy / y];
            let compass = (0..8).map(Compass).find(|compass| compass.step() == outward)?;
            let point = shifted(centre(cell), [dx, dy]);
            let off_middle = ((dx - outward[0] * x).abs() + (dy - outward[1] * y).abs()) as u32;
            let cost = match wanted {
                Some(wanted) if wanted == compass => 8 * off_middle,
                Some(_) => 130,
                // Middles and corners mean a point of the compass.
                None if off_middle == 0 => 30,
                None => off_middle.abs_diff(2),
            };
            Some((point, compass, cost + if self.used.contains(&point) { SHARED_PORT } else { 0 }))
        };
        border.filter_map(port).collect()
    }

    /// A*, for as long as patience lasts.
    fn search(&mut self, from: &[Port], to: &[Port], target: Point) -> Option<Line> {
        let distance = |point: Point| {
            let [x, y] = [0, 1]
                .map(|axis| ((point[axis] - target[axis]).abs() - HALF_BOX[axis]).max(0) as u32);
            STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
        };
        let limit = self.patience.clamp(100, PATIENCE);
        // By point and heading.
        let mut came_from: FxHashMap<(Point, usize), Option<(Point, usize)>> = FxHashMap::default();
        let first = |&(point, compass, cost): &Port| {
            Reverse((cost + distance(point), Reverse(cost), point, compass.0, None))
        };
        let mut queue: BinaryHeap<_> = from.iter().map(first).collect();
        while let Some(Reverse((_, Reverse(cost), point, heading, before))) =
            queue.pop().filter(|_| came_from.len() < limit)
        {
            let Entry::Vacant(unseen) = came_from.entry((point, heading)) else { continue };
            unseen.insert(before);
            self.patience = self.patience.saturating_sub(1);
            if before.is_some() && self.clearance(point) == 0 {
                let trail =
                    std::iter::successors(Some((point, heading)), |at| came_from[at]).collect_vec();
                let leaves = [Compass(trail[trail.len() - 1].1), Compass(heading).opposite()];
                return Some(Line {
                    points: trail.into_iter().rev().map(|it| it.0).collect(),
                    leaves,
                });
            }
            let turns: &[usize] = if before.is_none() { &[0] } else { &[0, 1, 7, 2, 6] };
            for &turn in turns {
                let compass = Compass((heading + turn) % 8);
                let next = shifted(point, compass.step());
                let toll = match self.clearance(next) {
                    ..=0 => {
                        match to.iter().find(|port| port.0 == next && port.1 == compass.opposite())
                        {
                            Some(port) => port.2,
                            None => continue,
                        }
                    }
                    1 => BESIDE_BOX,
                    _ => 0,
                };
                let length = if compass.0.is_multiple_of(2) { STRAIGHT } else { DIAGONAL };
                let bend = TURN * turn.min(8 - turn).pow(2) as u32;
                let cost =
                    cost + length + bend + toll + CROSSING * u32::from(self.used.contains(&next));
                queue.push(Reverse((
                    cost + distance(next),
                    Reverse(cost),
                    next,
                    compass.0,
                    Some((point, heading)),
                )));
            }
        }
        None
    }
}

/// Between the rows of boxes and then between the columns, where there is never one in the way.
fn along_gutters(from: Point, to: Point, lane: i32) -> Line {
    let [east, south] = [0, 1].map(|axis| if to[axis] < from[axis] { -1 } else { 1 });
    let (x, y) = (from[0] + east * lane, to[1] + lane - HALF_BOX[1]);
    let (top, side) = (from[1] + south * HALF_BOX[1], to[0] - east * HALF_BOX[0]);
    let (row, column) = (top + south * lane, side - east * lane);
    let corners = [[x, top], [x, row], [column, row], [column, y], [side, y]];
    let leaves = [Compass(if south > 0 { 4 } else { 0 }), Compass(if east > 0 { 6 } else { 2 })];
    Line { points: corners.into_iter().dedup().collect(), leaves }
}
