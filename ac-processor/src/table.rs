//! Text in aligned columns.

use std::{collections::BTreeMap, fmt};

use ac_core::{why, words};
use comfy_table::{CellAlignment, presets};

/// Rows of cells. A heading that starts with `>` marks a column of figures, which is aligned to the right.
pub(crate) struct Table(comfy_table::Table);

impl Table {
    pub(crate) fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let headings = Vec::from_iter(headings);
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING);
        table.add_row(headings.iter().map(|heading| heading.as_ref().trim_start_matches('>')));
        for (column, heading) in table.column_iter_mut().zip(&headings) {
            column.set_padding((2, 0));
            if heading.as_ref().starts_with('>') {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        Self(table)
    }

    /// Adds a row, with each cell kept to one line.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.add_row(cells.into_iter().map(|cell| cell.replace('\n', "\\n")));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.0.trim_fmt())
    }
}

/// "44.4%".
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// "hook 67%, jab 33%": the likeliest few actions.
pub(crate) fn odds(odds: &BTreeMap<String, f64>) -> String {
    const MOST: usize = 5;
    let mut odds: Vec<_> = odds.iter().collect();
    odds.sort_by(|a, b| b.1.total_cmp(a.1));
    let show =
        |&(action, &odds): &(&String, &f64)| format!("{} {}", words::excerpt(action), why::percent(odds));
    let shown = odds.iter().take(MOST).map(show).collect::<Vec<_>>().join(", ");
    match odds.len() {
        0 => "no answer".into(),
        1..=MOST => shown,
        all => format!("{shown} and {} more", all - MOST),
    }
}

/// The line that ends a list which shows only the first `most` of `all`. Nothing if those are all.
pub(crate) fn more(all: usize, most: usize, indent: usize) -> String {
    match all.saturating_sub(most) {
        0 => String::new(),
        more => format!("{:indent$}and {} more; --json lists them\n", "", words::thousands(more)),
    }
}
