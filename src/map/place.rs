//! Gives each room a cell of its own.
//!
//! Rooms joined by compass words form a district, laid out so that as many of those words as
//! possible are true. Districts are then set down beside their neighbours.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::axis::Axis;
use super::chart::{Chart, Compass, Link};

pub(super) type Cell = [i32; 2];

/// Rounds of pulling apart rooms that fell on one cell.
const MOST_ROUNDS: usize = 30;
const POLISHES: usize = 4;

/// The ends of a link, and where the second should lie from the first.
struct Bearing {
    ends: [usize; 2],
    step: Cell,
    /// Both directions agree on it.
    is_firm: bool,
}

fn bearings(link: &Link) -> Vec<Bearing> {
    let (out, back) = (link.compass(0), link.compass(1).map(Compass::opposite));
    let bearing =
        |compass: Compass| Bearing { ends: link.ends, step: compass.step(), is_firm: out == back };
    [out, back].into_iter().flatten().dedup().map(bearing).collect()
}

pub(super) fn place(chart: &Chart) -> Vec<Cell> {
    let count = chart.rooms.len();
    let mut wishes = chart.links.iter().flat_map(bearings).collect_vec();
    wishes.sort_by_key(|wish| (!wish.is_firm, !wish.step.contains(&0)));
    let mut districts = UnionFind::new(count);
    let mut axes = [Axis::new(count), Axis::new(count)];
    let mut granted = Vec::new();
    for (_, alike) in &wishes.iter().chunk_by(|wish| wish.is_firm) {
        let alike = alike.collect_vec();
        // Being on the right side matters more than being exactly in line.
        for (is_level, wish, axis) in itertools::iproduct!([false, true], &alike, 0..2) {
            let ([a, b], sign) = (wish.ends, wish.step[axis]);
            if (sign == 0) == is_level && axes[axis].wish(a, b, sign) {
                districts.union(a, b);
                granted.push(wish.ends);
            }
        }
    }
    let districts = districts.into_labeling();
    let mut page = Page::new(chart);
    page.set_down(&districts, &spread(&mut axes, &districts, &granted));
    (0..POLISHES).for_each(|_| page.polish());
    page.compact()
}

/// Positions within each district. A few rooms may still share one.
fn spread(axes: &mut [Axis; 2], districts: &[usize], neighbours: &[[usize; 2]]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let [x, y] = [0, 1].map(|axis| axes[axis].solve(neighbours));
        cells = x.into_iter().zip(y).map(Cell::from).collect();
        // Each is moved towards its own neighbours, so that their lines need not cross.
        let mut pull = vec![[0; 2]; cells.len()];
        for (&[a, b], axis) in neighbours.iter().cartesian_product(0..2) {
            let towards = (cells[b][axis] - cells[a][axis]).signum();
            pull[a][axis] += towards;
            pull[b][axis] -= towards;
        }
        let (mut owners, mut is_settled) = (FxHashMap::default(), true);
        for (room, &cell) in cells.iter().enumerate() {
            let Some(other) = owners.insert((districts[room], cell), room) else { continue };
            let apart = [0, 1].map(|axis| pull[room][axis] - pull[other][axis]);
            let order = if apart[0].abs() >= apart[1].abs() { [0, 1] } else { [1, 0] };
            let sign = |axis: usize| if apart[axis] < 0 { -1 } else { 1 };
            is_settled &= !order.into_iter().any(|axis| axes[axis].wish(other, room, sign(axis)));
        }
        if is_settled {
            break;
        }
    }
    cells
}

fn shifted(cell: Cell, by: Cell) -> Cell {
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

struct Page<'a> {
    chart: &'a Chart<'a>,
    links_of: Vec<Vec<usize>>,
    cells: Vec<Option<Cell>>,
    taken: FxHashSet<Cell>,
    /// How many straight links run through each cell.
    crossed: FxHashMap<Cell, i32>,
}

impl<'a> Page<'a> {
    fn new(chart: &'a Chart) -> Self {
        let mut links_of = vec![Vec::new(); chart.rooms.len()];
        for (index, link) in chart.links.iter().enumerate() {
            link.ends.iter().for_each(|&room| links_of[room].push(index));
        }
        let (cells, (taken, crossed)) = (vec![None; chart.rooms.len()], Default::default());
        Self { chart, links_of, cells, taken, crossed }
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

    /// How badly `room` would sit at `cell`.
    fn cost(&self, room: usize, cell: Cell) -> i32 {
        let link_cost = |(link, end, other): (&Link, usize, Cell)| {
            let offset = if end == 0 { from_to(cell, other) } else { from_to(other, cell) };
            let [x, y] = offset.map(i32::abs);
            let is_blocked = between(cell, other).take(8).any(|it| self.taken.contains(&it));
            let mut cost = 3 * x.max(y) + x.min(y) + 5 * i32::from(is_blocked);
            for (end, way) in
                link.ways.iter().enumerate().filter_map(|(end, it)| Some((end, it.as_ref()?)))
            {
                let offset = offset.map(|it| if end == 0 { it.signum() } else { -it.signum() });
                let hint = match (
                    way.compass,
                    way.words.first().map(|word| word.to_uppercase()).as_deref(),
                ) {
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

    /// Sets down the start's district, then always one that touches what is there.
    fn set_down(&mut self, districts: &[usize], shape: &[Cell]) {
        let members = (0..districts.len()).into_group_map_by(|&room| districts[room]);
        let (mut waiting, mut rest) = (std::collections::VecDeque::new(), 0..districts.len());
        while let Some(first) = waiting.pop_front().or_else(|| rest.next()) {
            if self.cells[first].is_some() {
                continue;
            }
            let rooms = &members[&districts[first]];
            let anchor = self.anchors(first).next().map_or([0, 0], |(.., cell)| cell);
            let shift = self.best_shift(rooms, shape, from_to(shape[first], anchor));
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
    fn polish(&mut self) {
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
    fn compact(self) -> Vec<Cell> {
        let cells = self.cells.into_iter().flatten().collect_vec();
        let used =
            [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).sorted().dedup().collect_vec());
        let rank = |cell: Cell| {
            [0, 1].map(|axis| used[axis].partition_point(|&it| it < cell[axis]) as i32)
        };
        cells.into_iter().map(rank).collect()
    }
}
