//! Pushes the rooms of a large map together, so that its text can be read on one sheet.

use itertools::Itertools;

use super::axis::Axis;
use super::chart::Chart;
use super::page::{Cell, Page};

/// Columns and rows that fill a sheet of A4 on its side, in text of a good size.
const SHEET: Cell = [8, 7];
/// A larger map fits no sheet anyway.
const MOST_LINKS: usize = 200;
const ROUNDS: usize = 2;

/// The better of `cells` and what can be made of them, and its cost.
pub(super) fn squeeze(chart: &Chart, cells: Vec<Cell>) -> (i64, Vec<Cell>) {
    let mut best = (cost(chart, &cells), cells);
    for axis in (0..2 * ROUNDS).map(|pass| pass % 2) {
        if overflow(&best.1) > 0 && chart.links.len() <= MOST_LINKS {
            let cells = along(chart, &best.1, axis);
            best = best.min((cost(chart, &cells), cells));
        }
    }
    best
}

/// By how many percent it is too large for the sheet.
fn overflow(cells: &[Cell]) -> i64 {
    let share = |axis: usize| {
        let extent = cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0);
        100 * extent / SHEET[axis]
    };
    i64::from(share(0).max(share(1)) - 100).max(0)
}

fn cost(chart: &Chart, cells: &[Cell]) -> i64 {
    Page::with_cells(chart, cells).ugliness() + overflow(cells) * cells.len() as i64
}

/// Keeps which side of each other the ends of a compass link lie, and the order within each row.
fn along(chart: &Chart, cells: &[Cell], axis: usize) -> Vec<Cell> {
    let mut order = Axis::new(cells.len());
    let bound = chart
        .links
        .iter()
        .filter(|link| !link.is_twisty() && link.side(0).or(link.side(1)).is_some());
    let by_row = (0..cells.len()).sorted_by_key(|&room| (cells[room][1 - axis], cells[room][axis]));
    let beside = by_row.tuple_windows().filter(|&(a, b)| cells[a][1 - axis] == cells[b][1 - axis]);
    for (a, b) in bound.map(|link| link.ends.into()).chain(beside) {
        order.wish(a, b, (cells[b][axis] - cells[a][axis]).signum());
    }
    let at = order.solve_tightly(&chart.links.iter().map(|link| link.ends).collect_vec());
    let moved = |(&cell, at): (&Cell, i32)| if axis == 0 { [at, cell[1]] } else { [cell[0], at] };
    Page::with_cells(chart, &cells.iter().zip(at).map(moved).collect_vec()).compact()
}
