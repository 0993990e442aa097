//! Rows of cells, for a person or for a spreadsheet.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    pub(super) fn new<T: Into<String>>(heads: impl IntoIterator<Item = T>) -> Self {
        Self(vec![heads.into_iter().map(Into::into).collect()])
    }

    pub(super) fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.0.push(row.into_iter().map(|cell| printable(&cell)).collect());
    }

    pub(super) fn aligned(&self) -> String {
        let widest =
            |column: usize| self.0.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths = (0..self.0[0].len()).map(widest).collect_vec();
        let pad =
            |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width - cell.width());
        let line = |row: &Vec<String>| row.iter().zip(&widths).map(pad).join("  ");
        self.0.iter().map(|row| format!("{}\n", line(row).trim_end())).collect()
    }

    pub(super) fn csv(&self) -> String {
        // A spreadsheet would run such a cell as a formula.
        let as_text = |cell: &String| {
            let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
            if is_formula { format!("'{cell}") } else { cell.clone() }
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.0 {
            writer.write_record(row.iter().map(as_text)).expect("the rows are of one length");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }
}
