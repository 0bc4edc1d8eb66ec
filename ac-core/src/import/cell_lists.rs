//! Lists of numbers inside one cell of a CSV file, as Python writes an observation: `[0.5, -1.2]` or `[0.5 -1.2]`.

use crate::base::limits;
use crate::base::row::{Columns, Row, fold};
use crate::model::profile::Form;

/// A row that has, after the file's own columns, one for each element of its lists: `state.0`, `state.1`.
pub(super) struct CellLists {
    pub(super) row: Row,
    /// Each list's column, and how many elements it has.
    lists: Vec<(usize, usize)>,
}

impl CellLists {
    /// For the lists in a file's `first_row` that a draft or the profile has a use for, if there are any.
    pub(super) fn find(columns: &Columns, first_row: &[String], form: &Form) -> Option<Self> {
        let mut names: Vec<String> = columns.names().map(str::to_owned).collect();
        let mut lists = Vec::new();
        for (column, (name, cell)) in columns.names().zip(first_row).enumerate() {
            let len = elements(cell).count();
            if len == 0 || !elements(cell).all(is_value) || names.len() + len > limits::COLUMNS {
                continue;
            }
            let start = fold(name) + ".";
            let is_wanted =
                form.drafting || form.expected.columns.iter().any(|name| fold(name).starts_with(&start));
            if is_wanted && columns.find(&format!("{name}.0")).is_none() {
                names.extend((0..len).map(|place| format!("{name}.{place}")));
                lists.push((column, len));
            }
        }
        (!lists.is_empty()).then(|| Self { row: Row::new(&Columns::new(names)), lists })
    }

    /// Copies a row of the file. Returns false if one of its lists is longer than the first row's.
    pub(super) fn fill(&mut self, source: &Row) -> bool {
        for (column, cell) in source.cells().iter().enumerate() {
            self.row.set_cell(column, cell);
        }
        let (mut next, mut fits) = (source.cells().len(), true);
        for &(column, len) in &self.lists {
            let mut values = elements(source.cell(column).text().unwrap_or_default());
            for place in next..next + len {
                self.row.set_text(place, values.next().unwrap_or_default());
            }
            fits &= values.next().is_none();
            next += len;
        }
        fits
    }
}

/// What lies between the outermost brackets, with those of inner lists taken away. Nothing, if it is no list.
fn elements(cell: &str) -> impl Iterator<Item = &str> {
    let cell = cell.strip_prefix("array(").or(cell.strip_prefix("tensor(")).unwrap_or(cell);
    let end = cell.rfind(']').or(cell.rfind(')')).filter(|_| cell.starts_with(['[', '(']));
    let list = &cell[..end.unwrap_or(0)];
    list.split(|letter: char| letter.is_whitespace() || ",;[]()".contains(letter))
        .filter(|part| !part.is_empty())
}

fn is_value(text: &str) -> bool {
    text.parse::<f64>().is_ok() || text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}
