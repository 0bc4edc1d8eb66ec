//! Text in aligned columns.

use std::{collections::BTreeMap, fmt};

use ac_core::{picture, words};
use unicode_width::UnicodeWidthStr;

/// Rows of cells. A heading that starts with `>` marks a column of figures, which is aligned to the right.
pub(crate) struct Table {
    figures: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let read = |heading: &str| (heading.starts_with('>'), heading.trim_start_matches('>').to_owned());
        let (figures, headings) = headings.into_iter().map(|heading| read(heading.as_ref())).unzip();
        Self { figures, rows: vec![headings] }
    }

    /// Adds a row, with each cell kept to one line.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| cell.replace('\n', "\\n")).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
        };
        let widths: Vec<usize> = (0..self.figures.len()).map(|column| width(column).unwrap_or(0)).collect();
        for row in &self.rows {
            let cells = row.iter().zip(&widths).zip(&self.figures).map(|((cell, width), &is_figure)| {
                let padding = " ".repeat(width - cell.width());
                if is_figure { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") }
            });
            writeln!(f, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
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
        |&(action, &odds): &(&String, &f64)| format!("{} {}", words::excerpt(action), picture::percent(odds));
    let shown = odds.iter().take(MOST).map(show).collect::<Vec<_>>().join(", ");
    match odds.len() {
        0 => "no answer".into(),
        1..=MOST => shown,
        all => format!("{shown} and {} more", all - MOST),
    }
}
