//! Columns, or rows: which rooms share one, and which come before which.
//!
//! A wish that contradicts the earlier ones is turned down, so there is always a solution.

use petgraph::unionfind::UnionFind;

pub(super) struct Axis {
    /// Rooms that share a coordinate.
    classes: UnionFind<usize>,
    /// For the leader of each class, rooms that must lie further along.
    later: Vec<Vec<usize>>,
    /// The search in which each class was last seen.
    seen: Vec<u32>,
    searches: u32,
}

const SWEEPS: usize = 12;

impl Axis {
    pub(super) fn new(rooms: usize) -> Self {
        let (later, seen) = (vec![Vec::new(); rooms], vec![0; rooms]);
        Self { classes: UnionFind::new(rooms), later, seen, searches: 0 }
    }

    /// Whether `to` must lie at `from`, or further along.
    fn leads(&mut self, from: usize, to: usize) -> bool {
        self.searches += 1;
        let (mut waiting, to) = (vec![from], self.classes.find_mut(to));
        while let Some(room) = waiting.pop() {
            let class = self.classes.find_mut(room);
            if class == to {
                return true;
            }
            if std::mem::replace(&mut self.seen[class], self.searches) != self.searches {
                waiting.extend(&self.later[class]);
            }
        }
        false
    }

    /// Asks that `b` lie after `a`, level with it or before it, by the sign. Returns whether it will.
    pub(super) fn wish(&mut self, a: usize, b: usize, sign: i32) -> bool {
        let (a, b) = (self.classes.find_mut(a), self.classes.find_mut(b));
        let (first, second) = if sign < 0 { (b, a) } else { (a, b) };
        if a == b || self.leads(second, first) || (sign == 0 && self.leads(first, second)) {
            return a == b && sign == 0;
        }
        if sign == 0 {
            self.classes.union(a, b);
            let later = [a, b].map(|class| std::mem::take(&mut self.later[class])).concat();
            self.later[self.classes.find_mut(a)] = later;
        } else {
            self.later[first].push(second);
        }
        true
    }

    /// Coordinates that grant every accepted wish, and keep `neighbours` close together.
    pub(super) fn solve(&mut self, neighbours: &[[usize; 2]]) -> Vec<i32> {
        self.solve_within(neighbours, false)
    }

    /// The same, within the least extent that the wishes allow.
    pub(super) fn solve_tightly(&mut self, neighbours: &[[usize; 2]]) -> Vec<i32> {
        self.solve_within(neighbours, true)
    }

    fn solve_within(&mut self, neighbours: &[[usize; 2]], is_tight: bool) -> Vec<i32> {
        let count = self.later.len();
        let class: Vec<usize> = (0..count).map(|room| self.classes.find_mut(room)).collect();
        let (mut earlier, mut near) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (from, later) in self.later.iter().enumerate() {
            later.iter().for_each(|&room| earlier[class[room]].push(from));
        }
        for [a, b] in
            neighbours.iter().map(|pair| pair.map(|room| class[room])).filter(|[a, b]| a != b)
        {
            near[a].push(b);
            near[b].push(a);
        }
        let mut waiting: Vec<usize> = earlier.iter().map(Vec::len).collect();
        let mut order: Vec<usize> =
            (0..count).filter(|&it| class[it] == it && waiting[it] == 0).collect();
        let (mut at, mut next) = (vec![0; count], 0);
        while let Some(&from) = order.get(next) {
            next += 1;
            for to in self.later[from].iter().map(|&room| class[room]) {
                at[to] = at[to].max(at[from] + 1);
                waiting[to] -= 1;
                order.extend((waiting[to] == 0).then_some(to));
            }
        }
        let last = at.iter().copied().max().unwrap_or(0);
        let (first, last) = if is_tight { (0, last) } else { (i32::MIN, i32::MAX) };
        // Everything now lies as early as it can. Slide each class to the middle of its neighbours.
        for sweep in 0..SWEEPS {
            order.reverse();
            for &it in &order {
                let least = earlier[it].iter().map(|&other| at[other] + 1).max().unwrap_or(first);
                let most =
                    self.later[it].iter().map(|&room| at[class[room]] - 1).min().unwrap_or(last);
                let mut places: Vec<i32> = near[it].iter().map(|&other| at[other]).collect();
                places.sort_unstable();
                // Leaning each way in turn lets a chain of classes drift together.
                let middle = places.len().saturating_sub(usize::from(sweep >= SWEEPS / 2)) / 2;
                at[it] = places.get(middle).map_or(at[it], |&place| place.clamp(least, most));
            }
        }
        class.iter().map(|&class| at[class]).collect()
    }
}
