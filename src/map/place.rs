//! Gives each room a cell of its own.
//!
//! Rooms joined by compass words form a district, laid out so that as many of those words as
//! possible are true. Districts are then set down beside their neighbours.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use super::axis::Axis;
use super::chart::{Chart, Compass, Link};
use super::page::{Cell, Page, shifted};
use super::squeeze::squeeze;

/// Rounds of pulling apart rooms that fell on one cell.
const MOST_ROUNDS: usize = 30;
const POLISHES: usize = 4;
const MOST_ATTEMPTS: usize = 48;
/// Attempts times links squared.
const EFFORT: usize = 300_000;

/// The ends of a link, and where the second should lie from the first.
struct Bearing {
    ends: [usize; 2],
    step: Cell,
    /// Both directions agree on it.
    is_firm: bool,
}

fn bearing(link: &Link) -> Option<Bearing> {
    let (out, back) = (link.compass(0), link.compass(1).map(Compass::opposite));
    let compass = out.or(back).filter(|_| !link.is_twisty())?;
    Some(Bearing { ends: link.ends, step: compass.step(), is_firm: link.is_straight() })
}

/// Small maps are laid out several times, each time in another order, and the best is kept.
pub(super) fn place(chart: &Chart) -> Vec<Cell> {
    if chart.rooms.is_empty() {
        return Vec::new();
    }
    let mut wishes = chart.links.iter().filter_map(bearing).collect_vec();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
    let attempts = (EFFORT / (1 + chart.links.len()).pow(2)).clamp(1, MOST_ATTEMPTS);
    let layouts = (0..attempts).map(|number| {
        // The key is partly random, so it must be drawn only once for each.
        wishes.sort_by_cached_key(|wish| {
            (
                !wish.is_firm,
                !wish.step.contains(&0),
                if number == 0 { 0 } else { generator.next_u64() },
            )
        });
        let page = lay_out(chart, &wishes, number * chart.rooms.len() / attempts);
        squeeze(chart, page.compact())
    });
    layouts.min_by_key(|layout| layout.0).map(|layout| layout.1).unwrap_or_default()
}

fn lay_out<'a>(chart: &'a Chart, wishes: &[Bearing], first: usize) -> Page<'a> {
    let count = chart.rooms.len();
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
    let (paced, spoilt) = pace_out(&districts, wishes);
    let spread =
        if spoilt.is_empty() { Vec::new() } else { spread(&mut axes, &districts, &granted) };
    let shape =
        |room: usize| if spoilt.contains(&districts[room]) { spread[room] } else { paced[room] };
    let mut page = Page::new(chart);
    page.set_down(&districts, &(0..count).map(shape).collect_vec(), first);
    (0..POLISHES).for_each(|_| page.polish());
    page
}

/// Positions within each district if every passage is one step long, and the districts where
/// that cannot be.
fn pace_out(districts: &[usize], wishes: &[Bearing]) -> (Vec<Cell>, FxHashSet<usize>) {
    let both_ways = |&Bearing { ends: [a, b], step, .. }: &Bearing| {
        [(a, (b, step)), (b, (a, step.map(|it| -it)))]
    };
    let steps = wishes.iter().flat_map(both_ways).into_group_map();
    let (mut cells, mut taken, mut spoilt) =
        (vec![None; districts.len()], FxHashSet::default(), FxHashSet::default());
    for first in 0..districts.len() {
        let mut waiting = Vec::from_iter(cells[first].is_none().then_some((first, [0, 0])));
        while let Some((room, cell)) = waiting.pop() {
            let fits = match cells[room] {
                Some(known) => known == cell,
                None => {
                    cells[room] = Some(cell);
                    let onward = steps.get(&room).into_iter().flatten();
                    waiting.extend(onward.map(|&(to, step)| (to, shifted(cell, step))));
                    taken.insert((districts[room], cell))
                }
            };
            spoilt.extend((!fits).then_some(districts[room]));
        }
    }
    (cells.into_iter().flatten().collect(), spoilt)
}

/// Positions within each district, with passages as long as they need to be. A few rooms may still share one.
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
