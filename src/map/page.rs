//! The grid that rooms are set down on, and what makes one arrangement better than another.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::{Chart, Link};

pub(super) type Cell = [i32; 2];

/// With more links than this, looking for crossings takes too long.
const MOST_UNTANGLED: usize = 200;
const CROSSING: i32 = 25;

fn cross([a, b]: [Cell; 2], [c, d]: [Cell; 2]) -> bool {
    let side = |from: Cell, to: Cell, point: Cell| {
        let (along, across) = (from_to(from, to), from_to(from, point));
        (along[0] * across[1] - along[1] * across[0]).signum()
    };
    side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0
}

pub(super) fn shifted(cell: Cell, by: Cell) -> Cell {
    [cell[0] + by[0], cell[1] + by[1]]
}

fn from_to(from: Cell, to: Cell) -> Cell {
    [to[0] - from[0], to[1] - from[1]]
}

/// The offsets at one distance.
fn ring(radius: i32) -> impl Iterator<Item = Cell> {
    (-radius..=radius).flat_map(move |x| {
        let stride = if x.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(stride).map(move |y| [x, y])
    })
}

/// The cells strictly between two that are in line.
fn between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let [x, y] = from_to(from, to);
    let length = if x == 0 || y == 0 || x.abs() == y.abs() { x.abs().max(y.abs()) } else { 0 };
    (1..length).map(move |n| shifted(from, [n * x.signum(), n * y.signum()]))
}

pub(super) struct Page<'a> {
    chart: &'a Chart<'a>,
    links_of: Vec<Vec<usize>>,
    cells: Vec<Option<Cell>>,
    taken: FxHashSet<Cell>,
    /// How many straight links run through each cell.
    crossed: FxHashMap<Cell, i32>,
}

impl<'a> Page<'a> {
    pub(super) fn new(chart: &'a Chart) -> Self {
        let mut links_of = vec![Vec::new(); chart.rooms.len()];
        for (index, link) in chart.links.iter().enumerate() {
            link.ends.iter().for_each(|&room| links_of[room].push(index));
        }
        let (cells, (taken, crossed)) = (vec![None; chart.rooms.len()], Default::default());
        Self { chart, links_of, cells, taken, crossed }
    }

    pub(super) fn with_cells(chart: &'a Chart, cells: &[Cell]) -> Self {
        let mut page = Self::new(chart);
        cells.iter().enumerate().for_each(|(room, &cell)| page.put(room, Some(cell)));
        page
    }

    /// Each link of `room` whose other end is placed: the link, our end of it, and that cell.
    fn anchors(&self, room: usize) -> impl Iterator<Item = (&'a Link, usize, Cell)> {
        self.links_of[room].iter().filter_map(move |&index| {
            let link = &self.chart.links[index];
            let end = usize::from(link.ends[0] != room);
            Some((link, end, self.cells[link.ends[1 - end]]?))
        })
    }

    fn put(&mut self, room: usize, cell: Option<Cell>) {
        for (cell, change) in [(self.cells[room], -1), (cell, 1)] {
            let Some(cell) = cell else { continue };
            _ = if change > 0 { self.taken.insert(cell) } else { self.taken.remove(&cell) };
            for passed in
                self.anchors(room).flat_map(|(.., other)| between(cell, other)).collect_vec()
            {
                *self.crossed.entry(passed).or_default() += change;
            }
        }
        self.cells[room] = cell;
    }

    fn crossings(&self, line: [Cell; 2]) -> i32 {
        let links =
            self.chart.links.iter().take_while(|_| self.chart.links.len() <= MOST_UNTANGLED);
        let lines =
            links.filter_map(|link| Some([self.cells[link.ends[0]]?, self.cells[link.ends[1]]?]));
        lines.filter(|&other| cross(line, other)).count() as i32
    }

    pub(super) fn ugliness(&self) -> i64 {
        let placed = self.cells.iter().enumerate().filter_map(|(room, &cell)| Some((room, cell?)));
        placed.map(|(room, cell)| i64::from(self.cost(room, cell))).sum()
    }

    /// How badly `room` would sit at `cell`.
    fn cost(&self, room: usize, cell: Cell) -> i32 {
        let link_cost = |(link, end, other): (&Link, usize, Cell)| {
            let offset = if end == 0 { from_to(cell, other) } else { from_to(other, cell) };
            let [x, y] = offset.map(i32::abs);
            let is_blocked = between(cell, other).take(8).any(|it| self.taken.contains(&it));
            let mut cost = 3 * x.max(y)
                + x.min(y)
                + 8 * i32::from(is_blocked)
                + CROSSING * self.crossings([cell, other]);
            for (end, way) in
                link.ways.iter().enumerate().filter_map(|(end, it)| Some((end, it.as_ref()?)))
            {
                let offset = offset.map(|it| if end == 0 { it.signum() } else { -it.signum() });
                let hint = match (
                    way.compass,
                    way.words.first().map(|word| word.to_uppercase()).as_deref(),
                ) {
                    // In a twisty passage no position is right, and the line's ends tell the way.
                    (Some(compass), _) if link.is_twisty() => compass.step().map(|sign| (sign, 3)),
                    (Some(compass), _) => {
                        compass.step().map(|sign| (sign, if sign == 0 { 40 } else { 1000 }))
                    }
                    (None, Some("UP" | "U")) => [(0, 0), (-1, 2)],
                    (None, Some("DOWN" | "D")) => [(0, 0), (1, 2)],
                    _ => continue,
                };
                cost += (0..2)
                    .filter(|&axis| offset[axis] != hint[axis].0)
                    .map(|axis| hint[axis].1)
                    .sum::<i32>();
            }
            cost
        };
        10 * self.crossed.get(&cell).unwrap_or(&0) + self.anchors(room).map(link_cost).sum::<i32>()
    }

    /// Sets down the district of `first`, then always one that touches what is there.
    pub(super) fn set_down(&mut self, districts: &[usize], shape: &[Cell], first: usize) {
        let members = (0..districts.len()).into_group_map_by(|&room| districts[room]);
        let (mut waiting, mut rest) = (VecDeque::from([first]), 0..districts.len());
        let mut last = [0, 0];
        while let Some(first) = waiting.pop_front().or_else(|| rest.next()) {
            if self.cells[first].is_some() {
                continue;
            }
            let rooms = &members[&districts[first]];
            let anchor = self.anchors(first).next().map_or(last, |(.., cell)| cell);
            let shift = self.best_shift(rooms, shape, from_to(shape[first], anchor));
            last = shifted(shape[first], shift).map(|far| far * 7 / 8);
            for &room in rooms {
                let wanted = shifted(shape[room], shift);
                let free = (0..).flat_map(ring).map(|by| shifted(wanted, by));
                self.put(room, { free }.find(|cell| !self.taken.contains(cell)));
                waiting.extend(
                    self.links_of[room].iter().flat_map(|&link| self.chart.links[link].ends),
                );
            }
        }
    }

    fn best_shift(&self, rooms: &[usize], shape: &[Cell], near: Cell) -> Cell {
        let mut best: Option<(i32, Cell, i32)> = None;
        for radius in 0.. {
            if let Some((_, shift, _)) = best.filter(|&(.., found_at)| radius > found_at + 2) {
                return shift;
            }
            for shift in ring(radius).map(|by| shifted(near, by)) {
                let cells = rooms.iter().map(|&room| (room, shifted(shape[room], shift)));
                if cells.clone().all(|(_, cell)| !self.taken.contains(&cell)) {
                    let cost = cells.map(|(room, cell)| self.cost(room, cell)).sum();
                    if best.is_none_or(|(least, ..)| cost < least) {
                        best = Some((cost, shift, best.map_or(radius, |best| best.2)));
                    }
                }
            }
        }
        near
    }

    /// Moves each room to a better free cell, beside itself or a neighbour, if there is one.
    pub(super) fn polish(&mut self) {
        for room in 0..self.cells.len() {
            let Some(old) = self.cells[room] else { continue };
            self.put(room, None);
            let centres =
                std::iter::once(old).chain(self.anchors(room).take(4).map(|(.., cell)| cell));
            let around =
                centres.flat_map(|centre| (0..2).flat_map(ring).map(move |by| shifted(centre, by)));
            let best = around
                .filter(|cell| !self.taken.contains(cell))
                .min_by_key(|&cell| self.cost(room, cell));
            self.put(room, best);
        }
    }

    /// Without empty rows and columns, and counted from 0.
    pub(super) fn compact(self) -> Vec<Cell> {
        let cells = self.cells.into_iter().flatten().collect_vec();
        let used =
            [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).sorted().dedup().collect_vec());
        let rank = |cell: Cell| {
            [0, 1].map(|axis| used[axis].partition_point(|&it| it < cell[axis]) as i32)
        };
        cells.into_iter().map(rank).collect()
    }
}
